"""What a user names as a model, in each of the forms in which a reader may know it."""

from __future__ import annotations

import os
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TypeAlias

from npn.files import located, parse_json, read_bytes, text_of
from npn.formats.circuits.truth import Digits
from npn.model.model import Model


@dataclass(frozen=True)
class Source:
    """A path or an object. A file is read only when asked for, and once, so it may be a pipe."""

    given: object
    signal: str | None
    truth_digits: Digits | None
    warn: Callable[[str], None]

    @property
    def path(self) -> str | None:
        """`None` for an object in memory."""
        return os.fspath(self.given) if isinstance(self.given, str | os.PathLike) else None

    @property
    def suffix(self) -> str:
        assert self.path is not None
        return Path(self.path).suffix.lower()

    @cached_property
    def content(self) -> bytes:
        assert self.path is not None
        return read_bytes(self.path)

    @cached_property
    def text(self) -> str:
        assert self.path is not None
        return text_of(self.content, self.path)

    @cached_property
    def document(self) -> object:
        """The file as JSON, with its numbers as exact decimals."""
        text = self.text
        with located(self.path):
            return parse_json(text)


Reader: TypeAlias = Callable[[Source], Model | None]
"""It gives `None` for a source of another format, and `InvalidInput` for a bad one of its own."""
