"""Catching the places where Python itself would decide part of a claim.

A term can take over `==` and `&`, but it never hears of these:

- `i is j` is false for two symbols, though both may stand for one input.
- `[i] == [i, j]` is false by length, though the two are one set where i is j.
- `if i.is_boolean:` is always taken, since without its `()` that is a method.
- `pd.isna(row["age"])` is false, since a library is shown the symbol and not the cell.
- `{"a": first, "a": second}` has lost its first clause before the body returns.

So while a body is recorded, it and its helpers run as a copy that shows us the operands of each
comparison, and builds dicts that remember what they lose. pytest treats `assert` in the same way.
A function whose source cannot be found runs as it is, unless it has an `is`.
"""

from __future__ import annotations

import ast
import dis
import inspect
import linecache
import sys
import traceback
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from functools import lru_cache, partial
from numbers import Number
from pathlib import Path
from types import BuiltinFunctionType, CodeType, FrameType, FunctionType, MethodType
from typing import Any, NamedTuple, Self, TypeVar

import numpy as np

from npn.errors import InvalidInput
from npn_spec.language import logic
from npn_spec.language.base import Term, subterms
from npn_spec.language.categories import Category
from npn_spec.language.helpers import Reach, is_installed, is_own, with_nested
from npn_spec.language.rows import reads_an_empty_cell

T = TypeVar("T")

_PLAIN_VALUES = (True, 0.0, "", None)  # a bool is an int too
_ARE_NOT_ABOUT_A_VALUE = (callable, hasattr, eval, exec)

_left_operands: dict[tuple[int, int, int], object] = {}


class Line(NamedTuple):
    file: str
    number: int | None


@contextmanager
def watched(body: object) -> Iterator[None]:
    """Inside this context, `body` and the functions that it can reach run their watched copies."""
    originals = {function: function.__code__ for function in Reach(body).functions}
    try:
        for function, code in originals.items():
            function.__code__ = _watched_copy(code)
        yield
    finally:
        _left_operands.clear()
        for function, code in originals.items():
            function.__code__ = code


def refuse_lost_clauses(clauses: Mapping[Any, Any], body: object) -> None:
    """Only in the dict that a body returns is an overwritten truth a lost clause."""
    if isinstance(clauses, WatchedDict) and clauses.lost:
        key, stack = clauses.lost[0]
        line = own_lines(stack, body)[-1].number
        raise InvalidInput(f"two clauses are named {key!r}; line {line} drops the first")


def lines_of(frames: Iterable[traceback.FrameSummary]) -> list[Line]:
    return [Line(frame.filename, frame.lineno) for frame in frames]


def own_lines(lines: Iterable[Line], body: object) -> list[Line]:
    """Those that are the user's, and not a library's."""
    return [line for line in lines if is_own(line.file, body)]


# What the watched copies call.


def operand(value: T, frame: FrameType, comparison: tuple[int, int], before: str | None) -> T:
    """Pass on one operand of the comparison at this line and column, which follows `before`."""
    place = (id(frame), *comparison)
    if before is not None:
        _check_comparison(_left_operands[place], before, value)
    _left_operands[place] = value
    return value


def called(function: Any) -> Any:
    """Pass on what is about to be called. A library's function is watched from outside."""
    if isinstance(function, FunctionType):
        is_foreign = is_installed(function.__code__.co_filename)
    else:
        is_foreign = isinstance(function, BuiltinFunctionType) or function is type
    if is_foreign and function not in _ARE_NOT_ABOUT_A_VALUE:
        return partial(_call_a_library, function)
    return WatchedDict if function is dict else function


def _call_a_library(function: Callable[..., T], /, *arguments: Any, **named: Any) -> T:
    """A plain yes or no about a symbolic value would be the same for all that it stands for."""
    answer = function(*arguments, **named)
    first = next(iter([*arguments, *named.values()]), None)
    if isinstance(first, logic.Truth | logic.Number | Category):
        if function.__name__ == "isinstance":
            is_decided = not answer and any(isinstance(x, arguments[1]) for x in _PLAIN_VALUES)
        else:
            is_decided = isinstance(answer, bool | np.bool_ | type)
        if is_decided:
            raise InvalidInput(
                f"Python itself decides {function.__name__}(), whatever the symbol stands for; "
                'write a comparison, or row.is_empty("name")'
            )
    return answer


def matched(subject: T, *, only_asks_for_none: bool) -> T:
    """Pass on the subject of a `match` whose cases use `is`, or ask for a plain type."""
    may_be_none = isinstance(subject, Term) and reads_an_empty_cell(subject)
    if may_be_none if only_asks_for_none else _is_symbolic(subject):
        raise InvalidInput("Python itself decides `match`; write .implies() or .pick()")
    return subject


def uncalled(attribute: T) -> T:
    """Pass on an attribute that is read and not called. A term's method needs its brackets."""
    if (
        isinstance(attribute, MethodType)
        and isinstance(attribute.__self__, Term)
        and not inspect.signature(attribute).parameters
    ):
        raise InvalidInput("Python itself takes a method for true; call it, as in i.is_boolean()")
    return attribute


def reraise_a_refusal() -> None:
    """Called first in each `except`, or a body could swallow the refusal of its own branch."""
    error = sys.exception()
    if isinstance(error, InvalidInput):
        raised_in = Path(traceback.extract_tb(error.__traceback__)[-1].filename)
        if raised_in.parent == Path(__file__).parent:
            raise error


class WatchedDict(dict[Any, Any]):
    """A dict that notes each term that is overwritten by another."""

    def __init__(self, *parts: Any, **named: Any) -> None:
        self.lost: list[tuple[object, list[Line]]] = []
        """Each key that lost a term, and the calls in which it did, from the outermost."""
        for part in parts:
            self.update(part)
        self.update(named)

    def __setitem__(self, key: Any, value: Any) -> None:
        """`d[key] &= more` and its like revise a term, so they lose none that they contain."""
        self._store(key, value, kept=subterms(value) if isinstance(value, Term) else [])

    def _store(self, key: Any, value: Any, kept: Iterable[object]) -> None:
        old = self.get(key)
        if isinstance(old, Term) and not any(term is old for term in kept):
            self.lost.append((key, lines_of(traceback.extract_stack())))
        super().__setitem__(key, value)

    def update(self, other: Any = (), /, **named: Any) -> None:
        if isinstance(other, WatchedDict):
            self.lost += other.lost
        pairs = dict(other).items() if hasattr(other, "keys") else other
        for key, value in [*pairs, *named.items()]:
            self._store(key, value, kept=[value])

    def copy(self) -> WatchedDict:
        return WatchedDict(self)

    def __or__(self, other: Any) -> WatchedDict:
        return WatchedDict(self, other)

    def __ror__(self, other: Any) -> WatchedDict:
        return WatchedDict(other, self)

    def __ior__(self, other: Any) -> Self:
        self.update(other)
        return self


def _check_comparison(left: object, operator: str, right: object) -> None:
    if operator in ("Is", "IsNot"):
        other = left if _means_empty(right) else right if _means_empty(left) else None
        if isinstance(other, Term) and reads_an_empty_cell(other):
            raise InvalidInput('Python itself decides `is None`; write row.is_empty("name")')
        is_decided = all(
            _is_symbolic(side) or isinstance(side, Number | str) for side in (left, right)
        )
        if is_decided and (_is_symbolic(left) or _is_symbolic(right)):
            raise InvalidInput(
                "Python itself decides `is`, whatever the symbols stand for; write == or !=, "
                "or for each pair of a list, itertools.combinations"
            )
    elif _holds_terms(left) and _holds_terms(right):
        raise InvalidInput(
            "Python itself compares two lists, by length and position; "
            "to compare them as sets, make one a set, as in (f.inputs & [i]) == [i, j]"
        )


def _means_empty(value: object) -> bool:
    return value is None or type(value).__name__ in ("NAType", "NaTType")  # those of pandas


def _is_symbolic(value: object) -> bool:
    return isinstance(value, Term) or _holds_terms(value)


def _holds_terms(value: object) -> bool:
    """Whether this is one of Python's own containers, with a term somewhere inside."""
    if isinstance(value, dict):
        value = list(value.values())
    return isinstance(value, list | tuple) and any(map(_is_symbolic, value))


# Making the copies.


class _Rewriter(ast.NodeTransformer):
    def __init__(self) -> None:
        self._called: set[ast.expr] = set()

    def visit_Compare(self, node: ast.Compare) -> ast.AST:
        """`a < b` becomes `operand(a, frame, place, None) < operand(b, frame, place, "Lt")`."""
        self.generic_visit(node)
        frame = _expression("__import__('sys')._getframe()")
        place = _expression(f"{node.lineno}, {node.col_offset}")
        node.left = _call("operand", node.left, frame, place, ast.Constant(None))
        node.comparators = [
            _call("operand", right, frame, place, ast.Constant(type(operator).__name__))
            for operator, right in zip(node.ops, node.comparators, strict=True)
        ]
        return node

    def visit_Match(self, node: ast.Match) -> ast.AST:
        self.generic_visit(node)
        patterns = [part for case in node.cases for part in ast.walk(case.pattern)]
        asked = {str(p.value) for p in patterns if isinstance(p, ast.MatchSingleton)}
        asked |= {ast.unparse(p.cls) for p in patterns if isinstance(p, ast.MatchClass)}
        if asked := asked & {"None", "True", "False", "bool", "int", "float", "str"}:
            node.subject = call = _call("matched", node.subject)
            call.keywords = [ast.keyword("only_asks_for_none", ast.Constant(asked == {"None"}))]
        return node

    def visit_Dict(self, node: ast.Dict) -> ast.AST:
        """`{k: v, **more}` becomes `WatchedDict({k: v}, more)`."""
        self.generic_visit(node)
        parts = [
            value if key is None else ast.Dict([key], [value])
            for key, value in zip(node.keys, node.values, strict=True)
        ]
        return ast.copy_location(_call("WatchedDict", *parts), node)

    def visit_DictComp(self, node: ast.DictComp) -> ast.AST:
        """`{k: v for ...}` becomes `WatchedDict([(k, v) for ...])`."""
        self.generic_visit(node)
        pairs = ast.ListComp(ast.Tuple([node.key, node.value], ast.Load()), node.generators)
        return ast.copy_location(_call("WatchedDict", pairs), node)

    def visit_Call(self, node: ast.Call) -> ast.AST:
        self._called.add(node.func)
        self.generic_visit(node)
        # Without arguments, such as `locals()` and `globals()` look at their caller.
        if node.args or node.keywords or ast.unparse(node.func) == "dict":
            node.func = _call("called", node.func)
        return node

    def visit_Attribute(self, node: ast.Attribute) -> ast.AST:
        self.generic_visit(node)
        is_only_read = isinstance(node.ctx, ast.Load) and node not in self._called
        return ast.copy_location(_call("uncalled", node), node) if is_only_read else node

    def visit_pattern(self, node: ast.pattern) -> ast.AST:
        """A pattern may hold a dotted name, but no call."""
        return node

    visit_MatchValue = visit_MatchClass = visit_MatchMapping = visit_pattern

    def visit_ExceptHandler(self, node: ast.ExceptHandler) -> ast.AST:
        self.generic_visit(node)
        node.body.insert(0, ast.Expr(_call("reraise_a_refusal")))
        return node


def _call(name: str, *arguments: ast.expr) -> ast.Call:
    """A call of a function of this module, which needs no name in the user's own."""
    function = _expression(f"__import__('sys').modules[{__name__!r}].{name}")
    return ast.Call(function, list(arguments), [])


def _expression(source: str) -> ast.expr:
    expression = ast.parse(source, mode="eval").body
    for part in ast.walk(expression):
        for position in part._attributes:
            delattr(part, position)  # so that it takes the line of the code round it
    return expression


def _watched_copy(code: CodeType) -> CodeType:
    linecache.checkcache(code.co_filename)
    source = "".join(linecache.getlines(code.co_filename))
    plain, rewritten = (
        [each for each in codes if _identity(each) == _identity(code)]
        for codes in _compiled(source, code.co_filename)
    )
    if len(rewritten) == 1:
        return rewritten[0]
    # Lambdas on one line have one name, but they stand in the same order in both versions.
    for original, copy in zip(plain, rewritten, strict=True):
        if original.replace(co_flags=code.co_flags) == code:
            return copy
    steps = (step for each in with_nested(code) for step in dis.get_instructions(each))
    if any(step.opname == "IS_OP" or step.opname.endswith("_NONE") for step in steps):
        raise InvalidInput(
            f"Python itself may decide the `is` in {code.co_name}, whose source cannot be read; "
            "put it into a file, or write == or row.is_empty()"
        )
    return code


def _identity(code: CodeType) -> tuple[object, ...]:
    """Python 3.11 names a lambda after its comprehension, which in the copy is that of a list."""
    name = code.co_qualname.replace("<dictcomp>", "<listcomp>")
    arguments = code.co_varnames[: code.co_argcount]
    return name, code.co_firstlineno, code.co_freevars, arguments


@lru_cache(maxsize=64)
def _compiled(source: str, file: str) -> list[list[CodeType]]:
    """The code of everything that the file defines: as it is, and rewritten. None of it is run."""
    try:
        trees = ast.parse(source), ast.fix_missing_locations(_Rewriter().visit(ast.parse(source)))
        return [list(with_nested(compile(each, file, "exec", dont_inherit=True))) for each in trees]
    except SyntaxError:  # a notebook's cell need not be Python
        return [[], []]
