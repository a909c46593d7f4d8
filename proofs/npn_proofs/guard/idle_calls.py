"""A generator that is called without `yield from` never runs, so no run can miss its checks."""

from __future__ import annotations

import ast
import inspect
import textwrap
from collections.abc import Callable, Iterator
from types import FunctionType, ModuleType
from typing import Any

from npn_spec.language.helpers import is_own, with_nested


def idle_call(body: Callable[..., object]) -> str | None:
    """A statement that only calls a generator function, in the body or any of its helpers."""
    functions = [body]
    for function in functions:  # the list grows
        for statement, called in _calls_in(function):
            if statement is not None:
                return statement
            is_a_helper = isinstance(called, FunctionType) and (
                inspect.isgeneratorfunction(called) or is_own(called.__code__.co_filename, body)
            )
            if is_a_helper and called not in functions:
                functions.append(called)
    return None


def _calls_in(function: Any) -> Iterator[tuple[str | None, Any]]:
    """For each call, its text if it is idle; and what it calls, if that is known."""
    try:
        nodes = list(ast.walk(ast.parse(textwrap.dedent(inspect.getsource(function)))))
        names = _names_read_by(inspect.unwrap(function))
    except (AttributeError, OSError, SyntaxError, TypeError, ValueError):  # there is no source
        return
    inner = {node.name for node in nodes if isinstance(node, ast.FunctionDef) and _yields(node)}
    dropped = {node.value for node in nodes if isinstance(node, ast.Expr)}
    for call in (node for node in nodes if isinstance(node, ast.Call)):
        called = _named(call.func, names)
        is_generator = inspect.isgeneratorfunction(called) or ast.unparse(call.func) in inner
        yield ast.unparse(call) if is_generator and call in dropped else None, called


def _names_read_by(function: Any) -> dict[str, Any]:
    """Its variables from outside, those of the functions that it defines included."""
    read = {name for code in with_nested(function.__code__) for name in code.co_names}
    known = {name: value for name, value in function.__globals__.items() if name in read}
    return {**known, **inspect.getclosurevars(function).nonlocals}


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
