"""What the circuit formats share: lines of words, with comments and continuations."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from npn.errors import InvalidInput

_QUOTED_CHARACTERS = 40


class Line(NamedTuple):
    """The words of a line, and its number from 1."""

    number: int
    words: list[str]

    @property
    def without_spaces(self) -> str:
        return "".join(self.words)


def lines_of(text: str) -> Iterator[Line]:
    """The lines that have words, without comments, and with a line that ends in \\ continued."""
    words: list[str] = []
    # The empty line at the end closes a last line that is continued.
    for number, line in enumerate([*text.split("\n"), ""], 1):
        content = line.partition("#")[0].rstrip()
        words += content.removesuffix("\\").split()
        if words and not content.endswith("\\"):
            yield Line(number, words)
            words = []


def quoted(text: str) -> str:
    """The start of a file's text, for a message."""
    return repr(text[:_QUOTED_CHARACTERS])


def checked(cells: str, allowed: str, count: int) -> str:
    """The cells, which must be so many of the allowed characters."""
    if len(cells) != count or not set(cells) <= set(allowed):
        raise InvalidInput(f"expected {count} of the characters {allowed}, not {quoted(cells)}")
    return cells
