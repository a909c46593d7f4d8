"""What a claim's body reaches outside itself: the user's other functions, and their variables."""

from __future__ import annotations

import builtins
import dis
import gc
import sys
import sysconfig
from collections.abc import Iterator
from dataclasses import dataclass
from functools import _lru_cache_wrapper, cache, lru_cache
from pathlib import Path
from types import CellType, CodeType, FunctionType, MethodType, ModuleType
from typing import TypeAlias

import npn.errors
from npn_spec.language.snapshots import Snapshot

_OURS = [Path(__file__).parents[1], Path(npn.__file__).parent]
_LIBRARIES = [
    *_OURS,
    *(Path(sysconfig.get_path(name)) for name in ("stdlib", "purelib", "platlib")),
]
_READ_ANY_GLOBAL = {"globals", "eval", "exec"}
_DEFAULTS = ("__defaults__", "__kwdefaults__")

UNSET = object()
"""What a variable holds before it is first given a value."""


@dataclass(frozen=True, eq=False)
class Global:
    """A variable of the module in which a function was written."""

    function: FunctionType
    name: str

    def get(self) -> object:
        return self.function.__globals__.get(self.name, UNSET)

    def set(self, value: object) -> None:
        if value is UNSET:
            del self.function.__globals__[self.name]
        else:
            self.function.__globals__[self.name] = value


@dataclass(frozen=True, eq=False)
class Enclosed:
    """A variable of a function round another."""

    function: FunctionType
    name: str

    def get(self) -> object:
        try:
            return self._cell.cell_contents
        except ValueError:
            return UNSET

    def set(self, value: object) -> None:
        if value is UNSET:
            del self._cell.cell_contents
        else:
            self._cell.cell_contents = value

    @property
    def _cell(self) -> CellType:
        assert self.function.__closure__ is not None
        return self.function.__closure__[self.function.__code__.co_freevars.index(self.name)]


@dataclass(frozen=True, eq=False)
class Attribute:
    """An attribute of one of the user's modules, classes or functions."""

    holder: object
    name: str

    def get(self) -> object:
        if self.name in _DEFAULTS:
            return getattr(self.holder, self.name)
        return vars(self.holder).get(self.name, UNSET)

    def set(self, value: object) -> None:
        if value is UNSET:
            delattr(self.holder, self.name)
        else:
            setattr(self.holder, self.name, value)


Variable: TypeAlias = Global | Enclosed | Attribute


class Reach:
    """All that some `roots` lead to, by the names in their code and through the objects they hold.

    It stops at the code of libraries, which `is_own` tells from that of the user.
    """

    def __init__(self, body: object, *other_roots: object) -> None:
        self.functions: list[FunctionType] = []
        self.variables: dict[tuple[int, str], tuple[Variable, Snapshot]] = {}
        """Each by its namespace and name, with what it holds now."""
        self.cached: list[FunctionType] = []
        """The functions whose results `functools` remembers."""
        self.body = Snapshot(body)
        waiting = [*self.body.kept, *(x for root in other_roots for x in Snapshot(root).kept)]
        seen: dict[int, object] = {}
        while waiting:
            value = waiting.pop()
            if id(value) in seen:
                continue
            seen[id(value)] = value
            if not _is_own_code(value, body):
                waiting += _wrapped_by(value)
                self.cached += _wrapped_by(value) if _is_a_cache(value) else ()
                continue
            if isinstance(value, FunctionType):
                self.functions.append(value)
                waiting += _imported_by(value)
            waiting += value.__bases__ if isinstance(value, type) else ()
            for key, variable in _variables_of(value):
                if key not in self.variables:
                    snapshot = Snapshot(variable.get())
                    self.variables[key] = variable, snapshot
                    waiting += snapshot.kept


def is_own(file: str, body: object) -> bool:
    """The files of Python, of packages and of this project are not, unless the body is in one."""
    if isinstance(body, FunctionType | MethodType) and file == body.__code__.co_filename:
        return True
    return not _is_of_a_library(file)


@cache
def is_installed(file: str) -> bool:
    """Whether it is a file of Python or of a package, which knows nothing of terms."""
    return _is_of_a_library(file) and not any(map(Path(file).is_relative_to, _OURS))


@cache
def _is_of_a_library(file: str) -> bool:
    is_generated = file.startswith(("<frozen", "<string>"))
    return is_generated or any(map(Path(file).is_relative_to, _LIBRARIES))


def _is_own_code(value: object, body: object) -> bool:
    if isinstance(value, FunctionType):
        return is_own(value.__code__.co_filename, body)
    if isinstance(value, ModuleType):
        file = vars(value).get("__file__")
        folders = [file] if file else vars(value).get("__path__", ())  # a package may have no file
        return any(is_own(each, body) for each in folders)
    if isinstance(value, type):
        module = sys.modules.get(value.__module__)
        return module is None or value.__module__ == "__main__" or _is_own_code(module, body)
    return False


def _is_a_cache(value: object) -> bool:
    return isinstance(value, _lru_cache_wrapper) and value.cache_info().maxsize != 0


def _wrapped_by(value: object) -> list[FunctionType]:
    """The functions inside a wrapper, such as a property, or what a library's decorator made."""
    if isinstance(value, type | ModuleType):
        return []
    inside = [*gc.get_referents(value), getattr(value, "__dict__", {}).get("__wrapped__")]
    return [each for each in inside if isinstance(each, FunctionType)]


def _variables_of(holder: object) -> Iterator[tuple[tuple[int, str], Variable]]:
    """Those that a function reads, and the attributes of a function, a class or a module."""
    owner = vars(holder) if isinstance(holder, ModuleType) else holder  # as for a `Global`
    names = _named_in(dict(vars(holder)))
    if isinstance(holder, FunctionType):
        names += _DEFAULTS
        for name in _globals_read_by(holder):
            yield (id(holder.__globals__), name), Global(holder, name)
        for name in holder.__code__.co_freevars:
            yield (id(holder.__closure__), name), Enclosed(holder, name)
    for name in names:
        yield (id(owner), name), Attribute(holder, name)


def _globals_read_by(function: FunctionType) -> frozenset[str]:
    """A helper that is defined further down may read any global, and so may `globals()`."""
    named = _operands(function.__code__, "LOAD_GLOBAL", "LOAD_NAME")
    defined = function.__globals__.keys()
    if named & _READ_ANY_GLOBAL or named - defined - vars(builtins).keys():
        return named.union(_named_in(function.__globals__))
    return named


def _named_in(namespace: dict[str, object]) -> list[str]:
    """Without Python's own bookkeeping, such as `__builtins__`, but with such as `__call__`."""
    return [
        name
        for name, value in namespace.items()
        if not name.startswith("__") or isinstance(value, FunctionType)
    ]


def _imported_by(function: FunctionType) -> list[object]:
    """The modules that it imports inside itself, as far as they have been loaded."""
    names = _operands(function.__code__, "IMPORT_NAME")
    package = function.__globals__.get("__package__")
    spellings = [*names, *(f"{package}.{name}".removesuffix(".") for name in names)]
    return [sys.modules[name] for name in spellings if name in sys.modules]


@lru_cache(maxsize=16384)
def _operands(code: CodeType, *operations: str) -> frozenset[str]:
    steps = (step for each in with_nested(code) for step in dis.get_instructions(each))
    return frozenset(step.argval for step in steps if step.opname in operations)


def with_nested(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from with_nested(constant)
