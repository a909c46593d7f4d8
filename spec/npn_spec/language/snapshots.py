"""A value as it is at one moment, to get back after it has been changed in place."""

from __future__ import annotations

import io
import pickle
from contextlib import suppress
from functools import lru_cache
from types import FunctionType, MethodType, ModuleType
from typing import Any

_PROTOCOL = 5
_OUR_PACKAGES = ("npn", "npn_spec", "npn_proofs")

_WRITTEN_BY_CLAIMS: dict[int, tuple[object, object]] = {}
"""For each value that claims have changed, by its id: its state before them, and after."""


class Snapshot:
    """Data is copied, by `pickle`. Code is not, and nor is what has no copy, such as a lock.

    These pickles never leave the process that made them.
    """

    def __init__(self, value: object) -> None:
        self.value = value
        self.kept: list[object] = []
        """The parts that were not copied. Each stands in the copy as its place in this list."""
        self._copy = self._pickled()

    def as_it_was(self) -> object:
        """The value itself, unless it has changed: then a copy of what it was."""
        if self._copy is None:
            return self.value
        now = Snapshot(self.value)._state
        if now == self._state or _WRITTEN_BY_CLAIMS.get(id(self.value)) == (self._state, now):
            return self.value
        return _Reader(self._copy, self.kept).load()

    def excuse_changes(self) -> None:
        """Call it once a claim has run on the value. Claims may share a log, or a cache."""
        now = Snapshot(self.value)._state
        if now != self._state:
            _WRITTEN_BY_CLAIMS[id(self.value)] = self._state, now

    @property
    def _state(self) -> object:
        return self._copy, list(map(id, self.kept))

    def _pickled(self) -> bytes | None:
        stream = io.BytesIO()
        try:
            _Writer(stream, self.kept).dump(self.value)
        except RecursionError:
            return None
        return _shared(stream.getvalue())


@lru_cache(maxsize=256)
def _shared(copy: bytes) -> bytes:
    """Many claims read one large table, and need only one copy of it."""
    return copy


def _kept_at(place: int) -> object:
    """A name for pickles to use. `_Reader` gives it its meaning."""
    raise NotImplementedError


class _Writer(pickle.Pickler):
    def __init__(self, stream: io.BytesIO, kept: list[object]) -> None:
        super().__init__(stream, _PROTOCOL)
        self._kept = kept

    def reducer_override(self, value: Any) -> Any:
        if value is _kept_at:
            return NotImplemented
        if isinstance(value, MethodType):
            return MethodType, (value.__func__, value.__self__)
        if not _needs_no_copy(value):
            with suppress(Exception):
                recipe = value.__reduce_ex__(_PROTOCOL)
                if not isinstance(recipe, str):  # a text would name it, and not copy it
                    return recipe
        self._kept.append(value)
        return _kept_at, (len(self._kept) - 1,)


def _needs_no_copy(value: object) -> bool:
    """Code has variables of its own; a bare object is a mark; and our values cannot change."""
    is_ours = str(type(value).__module__).partition(".")[0] in _OUR_PACKAGES
    is_fixed = is_ours and not hasattr(type(value), "fit")
    return is_fixed or type(value) is object or isinstance(value, FunctionType | type | ModuleType)


class _Reader(pickle.Unpickler):
    def __init__(self, copy: bytes, kept: list[object]) -> None:
        super().__init__(io.BytesIO(copy))
        self._kept = kept

    def find_class(self, module: str, name: str) -> Any:
        return self._kept.__getitem__  # all else that has a name is among the kept
