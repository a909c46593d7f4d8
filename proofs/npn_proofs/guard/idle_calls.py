"""A generator that is called without `yield from` never runs, so no run can miss its checks."""

from __future__ import annotations

import ast
import inspect
import textwrap
from collections.abc import Callable
from types import ModuleType
from typing import Any


def idle_call(body: Callable[..., object], seen: tuple[object, ...] = ()) -> str | None:
    """A statement that only calls a generator function, in the body or one that it yields from."""
    try:
        nodes = list(ast.walk(ast.parse(textwrap.dedent(inspect.getsource(body)))))
        variables = inspect.getclosurevars(body)
    except (OSError, SyntaxError, TypeError, ValueError):  # there is no source to read
        return None
    names = {**variables.globals, **variables.nonlocals}
    inner = {node.name for node in nodes if isinstance(node, ast.FunctionDef) and _yields(node)}
    for node in nodes:
        if not (isinstance(node, ast.Expr | ast.YieldFrom) and isinstance(node.value, ast.Call)):
            continue
        called = _named(node.value.func, names)
        is_generator = inspect.isgeneratorfunction(called)
        if isinstance(node, ast.Expr) and (is_generator or ast.unparse(node.value.func) in inner):
            return ast.unparse(node)
        if is_generator and called not in seen and (found := idle_call(called, (*seen, called))):
            return found
    return None


def _yields(function: ast.AST) -> bool:
    """Whether it does so itself, and not only in a function that it defines."""
    parts = (each for each in ast.iter_child_nodes(function) if type(each) is not ast.FunctionDef)
    return any(isinstance(each, ast.Yield | ast.YieldFrom) or _yields(each) for each in parts)


def _named(node: ast.expr, names: dict[str, Any]) -> Any:
    """What `name` or `module.name` stands for, if that is known."""
    if isinstance(node, ast.Attribute) and isinstance(
        owner := _named(node.value, names), ModuleType
    ):
        return vars(owner).get(node.attr)
    return names.get(node.id) if isinstance(node, ast.Name) else None
