import linecache
import sys
from types import ModuleType

import pytest


@pytest.fixture
def load(monkeypatch):
    """Make a module of some source, as a notebook does of a cell."""

    def load(source, file="/cells/mine.py"):
        monkeypatch.setitem(linecache.cache, file, (0, None, source.splitlines(True), file))
        module = ModuleType("mine")
        module.__file__ = file
        monkeypatch.setitem(sys.modules, "mine", module)
        exec(compile(source, file, "exec"), vars(module))
        return module

    return load
