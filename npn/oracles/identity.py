"""What a result calls an oracle, and how a cache tells it from another.

A fingerprint sees only so much: no data file, no remote service. `npn.oracles.pins` catches the
rest. So it leaves out whatever may differ between two runs of one oracle, such as a count of calls.
"""

from __future__ import annotations

import ast
import dis
import hashlib
import inspect
import io
import linecache
import pickle
import sys
import sysconfig
from collections.abc import Callable, Collection, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from importlib.util import resolve_name
from itertools import chain
from pathlib import Path
from types import CodeType, FunctionType, MethodType, ModuleType
from typing import Any, TypeAlias

from npn.model.written import written_model
from npn.oracles.constants import constants_in
from npn.oracles.program import split_command

_SCRIPTS = (".py", ".sh", ".js", ".mjs", ".ts", ".rb", ".pl", ".php", ".r", ".jl", ".jar", ".ps1")
_LIBRARIES = tuple(sysconfig.get_path(each) for each in ("stdlib", "purelib", "platlib"))

Namespace: TypeAlias = dict[str, Any]
Seen: TypeAlias = dict[int, object]


@dataclass(frozen=True)
class Identity:
    name: str
    """It goes into files that are passed around, so it has no secret in it."""
    traits: Callable[[], Iterator[object]] = lambda: iter(())
    """What its answers depend on. To list that may be slow, and only a cache needs it."""
    constants: Callable[[], list[float]] = list
    """The numbers in its code, if that can be seen."""

    def fingerprint(self) -> str:
        return hashlib.sha256(repr(list(self.traits())).encode()).hexdigest()[:32]


UNNAMED = Identity("a black box")


def of_object(oracle: Any, name: str | None = None) -> Identity:
    """A function or a model, by default under its own name."""
    named = oracle.func if isinstance(oracle, partial) else oracle
    own_name = getattr(named, "__name__", type(named).__name__)
    if isinstance(named, MethodType):
        own_name = f"{type(named.__self__).__name__}.{own_name}"
    return Identity(
        name or own_name,
        lambda: chain(_traits(oracle, {}), _making_of(named)),
        partial(constants_in, oracle, _LIBRARIES),
    )


def _making_of(oracle: Any) -> Iterator[str]:
    """The statements that made it in the module of its code, as in `risk = Model(limit=50)`."""
    oracle = getattr(oracle, "__self__", oracle)
    methods = [oracle, *vars(type(oracle)).values()]
    function = next((each for each in methods if isinstance(each, FunctionType)), None)
    if function is not None and not _is_from_a_library(function):
        module = function.__globals__
        names = [name for name, value in module.items() if value is oracle]
        yield from _definitions(function.__code__.co_filename, module, names, {})


def of_file(path: str) -> Identity:
    return Identity(path, lambda: iter([_digest(Path(path).read_bytes())]))


def of_command(command: str) -> Identity:
    """It is named for its program and its script. Any other argument may be a password."""
    program, *arguments = split_command(command)
    scripts = [x for x in arguments if x.lower().endswith(_SCRIPTS) and _is_file(x)][:1]
    files = [Path(each) for each in (program, *scripts)]

    def traits() -> Iterator[object]:
        yield program, arguments
        yield from (_digest(file.read_bytes()) for file in files if file.is_file())

    return Identity(" ".join(file.name for file in files), traits)


def _is_file(word: str) -> bool:
    with suppress(OSError):  # it may be too long for a path
        return Path(word).is_file()
    return False


def _traits(found: Any, seen: Seen) -> Iterator[object]:
    if id(found) in seen:
        return
    seen[id(found)] = found  # kept, so that no other object gets its id
    if (model := written_model(found)) is not None:
        parts = model.tests, model.units, model.scores, model.read_out
        yield model.names, str(model.written or parts)
    elif isinstance(found, MethodType):
        yield from _traits(found.__self__, seen)
        yield from _traits(found.__func__, seen)
    elif isinstance(found, partial):
        yield from _traits(found.func, seen)
        given = [*enumerate(found.args), *found.keywords.items()]
        yield [(key, value) for key, value in given if isinstance(value, int | float | str)]
    elif isinstance(found, FunctionType):
        yield from _function_traits(found, seen)
    elif hasattr(found, "__wrapped__"):
        yield from _traits(found.__wrapped__, seen)
    elif hasattr(found, "predict") and _is_from_a_library(found.predict):
        yield _state(found)
    else:
        yield getattr(found, "__name__", type(found).__name__)
        for each in [*vars(type(found)).values(), *getattr(found, "__dict__", {}).values()]:
            if _is_worth_following(each):
                yield from _traits(each, seen)


def _function_traits(function: FunctionType, seen: Seen) -> Iterator[object]:
    """Its code, the definitions of the names that it reads, and the helpers and models there."""
    if _is_from_a_library(function):
        yield function.__qualname__
        return
    steps = list(_steps(function.__code__))
    names = [str(value) for step, value in steps if step == "LOAD_GLOBAL"]
    defaults = [*(function.__defaults__ or ()), *(function.__kwdefaults__ or {}).values()]
    yield steps, [each for each in defaults if isinstance(each, int | float | str)]
    yield from _definitions(function.__code__.co_filename, function.__globals__, names, seen)
    reached = [function.__globals__.get(name) for name in names]
    for cell in function.__closure__ or ():
        with suppress(ValueError):  # the variable has no value yet
            reached.append(cell.cell_contents)
    for each in filter(_is_worth_following, reached):
        yield from _traits(each, seen)


def _is_worth_following(found: object) -> bool:
    is_oracle = callable(found) or hasattr(type(found), "predict")
    return is_oracle and not isinstance(found, type | ModuleType)


def _is_from_a_library(function: Any) -> bool:
    code = getattr(inspect.unwrap(function), "__code__", None)
    return code is None or code.co_filename.startswith(_LIBRARIES)


def _steps(code: CodeType) -> Iterator[tuple[str, object]]:
    """Its instructions, which no comment changes, nor a move within the file."""
    for instruction in dis.get_instructions(code):
        value = instruction.argval
        if isinstance(value, CodeType):
            yield from _steps(value)
        else:  # a set is in another order in every run
            is_set = isinstance(value, frozenset)
            yield instruction.opname, sorted(map(repr, value)) if is_set else value


def _definitions(
    file: str, module: Namespace, names: Collection[str] | None, seen: Seen
) -> Iterator[str]:
    """The top-level statements on which the names depend, or with `None` all of them.

    The user's modules that such a statement imports count as a whole.
    """
    linecache.checkcache(file)
    try:
        left = ast.parse("".join(linecache.getlines(file))).body
    except SyntaxError:  # as in a notebook's cell
        return
    wanted = set(names or ())
    while found := [each for each in left if names is None or wanted & _names_set_by(each)]:
        left = [each for each in left if each not in found]
        for statement in found:
            yield ast.dump(statement)
            wanted |= {node.id for node in ast.walk(statement) if isinstance(node, ast.Name)}
            for imported in _own_imports(statement, module):
                if id(imported) not in seen:
                    seen[id(imported)] = imported
                    yield from _definitions(str(imported.__file__), vars(imported), None, seen)


def _names_set_by(node: ast.AST) -> set[str]:
    """Those that a statement defines, imports or assigns to, as in `x = 1` or `x["k"] = 1`."""
    match node:
        case ast.FunctionDef(name=name) | ast.ClassDef(name=name):
            return {name}
        case ast.alias(name=name, asname=alias):
            return {alias or name.partition(".")[0]}
        case ast.If(test=test) if "__main__" in ast.unparse(test):
            return set()
    if isinstance(getattr(node, "ctx", None), ast.Store):
        return {each.id for each in ast.walk(node) if isinstance(each, ast.Name)}
    return set().union(*map(_names_set_by, ast.iter_child_nodes(node)))


def _own_imports(statement: ast.stmt, module: Namespace) -> Iterator[ModuleType]:
    """Only those of an import at the top level, which are loaded in every run."""
    names = []
    if isinstance(statement, ast.Import):
        names = [each.name for each in statement.names]
    elif isinstance(statement, ast.ImportFrom):
        source = "." * statement.level + (statement.module or "")
        with suppress(ImportError):
            source = resolve_name(source, module.get("__package__"))
        names = [source, *(f"{source}.{each.name}" for each in statement.names)]
    for name in names:
        file = getattr(sys.modules.get(name), "__file__", None) or ""
        is_ours = name.partition(".")[0] == "npn"
        if file.endswith(".py") and not file.startswith(_LIBRARIES) and not is_ours:
            yield sys.modules[name]


def _state(model: object) -> str:
    """What a fitted model has learned; or only its type, if it cannot be pickled."""
    pickled = io.BytesIO()
    pickler = pickle.Pickler(pickled, protocol=4)
    pickler.fast = True  # or equal models would differ in which of their parts are shared
    try:
        pickler.dump(model)
    except Exception:
        return type(model).__name__
    return _digest(pickled.getvalue())


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()
