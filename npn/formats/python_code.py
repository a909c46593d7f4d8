"""Finding a user's function from `FILE.py:FUNCTION` or `package.module:FUNCTION`."""

from __future__ import annotations

import importlib
import importlib.util
import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from functools import reduce
from pathlib import Path
from types import ModuleType
from typing import Any

from npn.deadline import OutOfTime
from npn.errors import InvalidInput


def load_object(reference: str) -> Any:
    """The function or the model that a reference names. The name may be dotted."""
    place, _, name = reference.rpartition(":")
    if not place or not name:
        raise InvalidInput(f"{reference}: name the function too, as in FILE.py:FUNCTION")
    module = load_module(place)
    try:
        found = reduce(getattr, name.split("."), module)
    except AttributeError:
        raise InvalidInput(f"{place} defines no {name!r}") from None
    if not callable(found) and not hasattr(found, "predict"):
        raise InvalidInput(f"{name!r} in {place} is not a function")
    return found


def load_module(place: str) -> ModuleType:
    """Import a file or a module as `python` would run it: with its neighbours importable."""
    is_file = place.endswith(".py")
    if is_file and not Path(place).is_file():
        raise InvalidInput(f"{place}: No such file")
    folder = str(Path(place).resolve().parent if is_file else Path.cwd())
    if folder not in sys.path:
        sys.path.append(folder)  # last, so that a user's random.py cannot replace the real one
    try:
        return _import_file(Path(place)) if is_file else importlib.import_module(place)
    except OutOfTime:
        raise
    except (Exception, SystemExit) as error:
        raise InvalidInput(f"importing {place} raised {error_text(error, place)}") from error


class OwnImports:
    """Code that runs within it keeps its neighbours to itself, however often it is entered.

    Two versions of a function, in two folders, may each import a `rates.py` of their own.
    """

    def __init__(self) -> None:
        self._folders: list[str] = []
        self._modules: dict[str, ModuleType] = {}

    @contextmanager
    def __call__(self) -> Iterator[None]:
        path, names = list(sys.path), set(sys.modules)
        sys.path += self._folders
        sys.modules.update(self._modules)
        try:
            yield
        finally:
            self._folders = [each for each in sys.path if each not in path]
            new = {name: sys.modules[name] for name in sys.modules.keys() - names}
            own = {name for name, module in new.items() if self._is_a_neighbour(name, module)}
            self._modules = {x: sys.modules.pop(x) for x in new if x.partition(".")[0] in own}
            sys.path[:] = path  # only now, since a namespace package finds its folders by it

    def _is_a_neighbour(self, name: str, module: ModuleType) -> bool:
        if name in self._modules:
            return True
        places = getattr(module, "__path__", None) or [getattr(module, "__file__", None) or ""]
        return any(str(Path(x).parent) in self._folders for x in places)


def error_text(error: BaseException, file: str) -> str:
    """The error, with the last line of `file` that it passed through."""
    frames = traceback.extract_tb(error.__traceback__)
    lines = [each.lineno for each in frames if Path(each.filename) == Path(file).absolute()]
    text = f"{type(error).__name__}: {error}".removesuffix(": ")
    return f"{text} (line {lines[-1]})" if lines else text


def _import_file(path: Path) -> ModuleType:
    spec = importlib.util.spec_from_file_location(f"_npn_user_{path.stem}", path.absolute())
    assert spec is not None  # the name ends in .py
    assert spec.loader is not None
    module = importlib.util.module_from_spec(spec)
    sys.modules[spec.name] = module  # dataclasses and pickle look a module up there
    spec.loader.exec_module(module)
    return module
