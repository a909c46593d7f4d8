"""What a claim's body reaches outside itself: the user's other functions and variables."""

from __future__ import annotations

import dis
import inspect
import sysconfig
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property, partial
from pathlib import Path
from types import CodeType, FunctionType, MethodType, ModuleType
from weakref import WeakKeyDictionary

import npn
from npn.errors import InvalidInput
from npn_spec.language.base import Term

_LIBRARIES = [
    Path(__file__).parents[1],
    Path(npn.__file__).parent,
    *(Path(sysconfig.get_path(name)) for name in ("stdlib", "purelib", "platlib")),
]

_variables_at_first: WeakKeyDictionary[FunctionType, dict[str, object]] = WeakKeyDictionary()
"""For each body, what its outer variables held when it was made a claim."""


def refuse_a_changed_variable(body: object) -> None:
    """Bodies made in a loop run after it has ended, and would all see its variable's last value."""
    if not isinstance(body, FunctionType):
        return
    for earlier, at_first in list(_variables_at_first.items()):
        if earlier.__code__ is body.__code__:
            for name, value in _outer_variables(earlier).items():
                if at_first.get(name, value) is not value:
                    raise InvalidInput(
                        f"each claim made of {body.__name__} would see the last value of {name}; "
                        f"give it its own, as in def {body.__name__}(case, {name}={name})"
                    )
    _variables_at_first[body] = _outer_variables(body)


def _outer_variables(function: FunctionType) -> dict[str, object]:
    """The globals that it names, and the variables of the functions round it."""
    steps = (step for code in with_nested(function.__code__) for step in dis.get_instructions(code))
    names = {step.argval for step in steps if step.opname in ("LOAD_GLOBAL", "LOAD_NAME")}
    found = {name: function.__globals__[name] for name in names if name in function.__globals__}
    for position, cell in enumerate(function.__closure__ or ()):
        with suppress(ValueError):  # the variable is not yet set
            found[function.__code__.co_freevars[position]] = cell.cell_contents
    return found


def with_nested(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from with_nested(constant)


def is_own(file: str, body: object) -> bool:
    """The files of Python, of packages and of this project are not, unless the body is in one."""
    if isinstance(body, FunctionType | MethodType) and file == body.__code__.co_filename:
        return True
    is_generated = file.startswith(("<frozen", "<string>"))
    return not is_generated and not any(map(Path(file).is_relative_to, _LIBRARIES))


def functions_reached_from(body: object) -> list[FunctionType]:
    """The user's own functions that `body` names, and those that they name in turn."""
    found: dict[int, object] = {}
    waiting = [body]
    while waiting:
        value = waiting.pop()
        if id(value) not in found and _may_be_a_helper(value, body):
            found[id(value)] = value
            waiting += _named_by(value)
    return [value for value in found.values() if isinstance(value, FunctionType)]


def _may_be_a_helper(value: object, body: object) -> bool:
    if not isinstance(value, FunctionType | ModuleType | type):
        return not isinstance(value, Term)
    try:
        file = inspect.getfile(value)
    except (TypeError, OSError):
        return isinstance(value, type)
    return is_own(file, body)


def _named_by(value: object) -> list[object]:
    """What a helper leads on to: the names that a function uses, or the members of a holder."""
    match value:
        case FunctionType():
            used = _outer_variables(value).values()
            return [*used, *(value.__defaults__ or ()), *(value.__kwdefaults__ or {}).values()]
        case ModuleType() | type():
            return [*vars(value).values(), *getattr(value, "__bases__", ())]
        case partial():
            return [value.func, *value.args, *value.keywords.values()]
        case property():
            return [value.fget]
        case cached_property():
            return [value.func]
        case MethodType():
            return [value.__func__, value.__self__]
        case staticmethod() | classmethod():
            return [value.__func__]
        case dict():
            return list(filter(callable, value.values()))
        case list() | tuple():
            return list(filter(callable, value))
    return [type(value), inspect.getattr_static(value, "__wrapped__", None)]
