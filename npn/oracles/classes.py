"""The classes that an oracle names, where its answers need not be truths."""

from __future__ import annotations

import math
import reprlib
from collections.abc import Callable, Iterable
from decimal import Decimal
from enum import Enum
from fractions import Fraction
from functools import partial
from typing import Any

import numpy as np

from npn.data.table import Bits, Floats, Indices
from npn.errors import InvalidInput
from npn.model.conditions import Outcome

MAX_CLASSES = 32
TOLERANCE = 1e-9
"""Two numbers are equal if they differ by this share of their size, or of the usual number's."""
_DIGITS = 13  # that two floats share if they are one class
_PLAIN = {bool, int, float, str}


class Classes:
    """Each class has its position in the order in which they came. True and 1 are one class,
    and so are 0.3 and 0.1 + 0.2. There may be any number of numbers, but not beside a text.

    With `prefers_truths`, a classifier's two classes are false and true, whatever it calls them.
    """

    def __init__(self, known: Iterable[Outcome] = (), *, prefers_truths: bool = False) -> None:
        self.prefers_truths = prefers_truths
        self.found = list(known)
        self.first_text: str | None = None
        """The first answer that is no number, with its row."""
        self._positions = {_key(outcome): position for position, outcome in enumerate(self.found)}

    def position(self, outcome: Outcome, where: Callable[[], str] = lambda: "a row") -> int:
        """`where` is what an error calls the row that has it."""
        if _key(outcome) not in self._positions:
            if isinstance(outcome, str) and self.first_text is None:
                self.first_text = f"{where()} has the answer {reprlib.repr(outcome)}"
            if self.first_text is not None and len(self.found) >= MAX_CLASSES:
                raise InvalidInput(self._too_many())
            self._positions[_key(outcome)] = len(self.found)
            self.found.append(outcome)
        return self._positions[_key(outcome)]

    @property
    def count_of_numbers(self) -> int:
        """How many of the classes are numbers."""
        if self.first_text is None:
            return len(self.found)
        return sum(not isinstance(each, str) for each in self.found)

    def positions(self, answers: Any, count: int, row_name: Callable[[int], str]) -> Indices:
        """Those of one answer to each of `count` rows. `row_name` is what an error calls a row."""
        listed = _listed(answers)
        if not isinstance(listed, list) or len(listed) != count:
            got = len(listed) if isinstance(listed, list) else reprlib.repr(answers)
            raise InvalidInput(f"expected {count} classes, one to a row, but got {got}")
        known = self._positions
        positions = [known.get(each) if type(each) in _PLAIN else None for each in listed]
        for row in [row for row, position in enumerate(positions) if position is None]:
            outcome = as_outcome(listed[row])
            if outcome is None:
                raise InvalidInput(
                    f"{row_name(row)} has the answer {reprlib.repr(listed[row])}; a class is a "
                    "truth, a finite number, a text, or a tuple of truths, whole numbers and "
                    "texts, but no list of scores"
                )
            positions[row] = self.position(outcome, partial(row_name, row))
        return np.array(positions, np.intp)

    def _too_many(self) -> str:
        some = ", ".join(map(reprlib.repr, self.found[:3]))
        if self.count_of_numbers > len(self.found) // 2:
            return f"it mixes numbers and text: {self.first_text}; have it give a number there too"
        return f"there are more than {MAX_CLASSES} classes, such as {some}"


def _key(outcome: Outcome) -> Outcome:
    is_rounded = isinstance(outcome, float) and not outcome.is_integer()
    return float(f"{outcome:.{_DIGITS}g}") if is_rounded else outcome


def are_close(first: Floats, second: Floats, usual_size: float) -> Bits:
    """Whether numbers differ only as the rounding of floats would make them."""
    size = np.maximum(np.maximum(np.abs(first), np.abs(second)), usual_size)
    return np.asarray(np.abs(first - second) <= TOLERANCE * size)


def wants_bits(classes: Classes | None) -> bool:
    """Whether the second of a classifier's two classes is to count as 1."""
    return classes is None or classes.prefers_truths


def _listed(answers: Any) -> Any:
    if isinstance(answers, list | tuple):
        return list(answers)
    array = np.asarray(answers)
    return list(array) if array.ndim and array.dtype in (np.float16, np.float32) else array.tolist()


def as_outcome(answer: object) -> Outcome | None:
    """The class that an answer names, in Python's own types; `None` if it names none.

    That of several outputs is the text of their tuple.
    """
    if isinstance(answer, np.generic | np.ndarray):
        is_narrow = isinstance(answer, np.float16 | np.float32)  # its 0.3 is no 0.30000001
        answer = float(str(answer)) if is_narrow else answer.tolist()
    if isinstance(answer, Enum):
        return as_outcome(answer.value) if isinstance(answer, int | str) else answer.name
    if isinstance(answer, Decimal | Fraction):
        answer = float(answer)
    if isinstance(answer, list | tuple):
        return _joined([as_outcome(each) for each in answer])
    if isinstance(answer, float) and not math.isfinite(answer):
        return None
    return answer if isinstance(answer, int | float | str) else None


def _joined(outputs: list[Outcome | None]) -> Outcome | None:
    if len(outputs) == 1:
        return outputs[0]
    if not outputs or None in outputs or any(isinstance(x, float) and x % 1 for x in outputs):
        return None  # fractions side by side are the scores of classes
    return str(tuple(x if isinstance(x, str) else int(x or 0) for x in outputs))
