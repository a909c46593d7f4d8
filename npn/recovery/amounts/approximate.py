"""The last resort for numbers: a small sum of lines, each chosen for the least squared error."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction

import numpy as np

from npn.data.codes import WideRows
from npn.data.numbers import exact, roundest_between
from npn.data.table import Floats
from npn.deadline import no_time_limit
from npn.errors import Undecided
from npn.model.conditions import ALWAYS, Flag, IsEmpty, OneOf, columns_of, cut
from npn.model.rule.amounts import Line, Part, Stretch, size_of_parts
from npn.model.rule.tidy import conjunction
from npn.recovery import budget
from npn.recovery.amounts.numbers import units_of
from npn.recovery.amounts.segments import roundest_near
from npn.recovery.likeness import rows_like
from npn.recovery.questioning import Questioned
from npn.recovery.subject import Scale
from npn.recovery.truths import Truths

_MORE_ROWS = 3000
_MOST_ROWS = 5000
_CUT_OFFS = 16  # to a column
_MOST_CANDIDATES = 3000
_LEAST_GAIN = 0.01  # of the squared error, for a line to be worth its reading
_ONE = Fraction(1)


def approximation(
    subject: Questioned,
    sample: WideRows,
    known: Sequence[Line],
    max_size: int,
    random: np.random.Generator,
) -> list[Part]:
    """`known` has lines that the search for an exact rule has found, to choose from too."""
    rows = sample[:_MOST_ROWS]
    count = int(min(_MORE_ROWS, subject.queries_left, _MOST_ROWS - len(rows)))
    with suppress(Undecided), budget.spending(subject, queries=count, time_share=0.5):
        more = rows_like(subject.scales, sample, count, random) if count else rows[:0]
        rows = np.concatenate([rows, budget.affordable(subject, more)])
    with no_time_limit():  # this much is brief, and without it there would be no answer
        truths = Truths(subject.scales, rows)
        plain = [line for k, x in enumerate(subject.scales) for line in _lines_on(x, rows[:, k])]
        return _Selection(truths, subject.amounts(rows), plain, known).up_to(max_size)


class _Selection:
    """The chosen lines, and what each other could add: the part of it that they do not explain."""

    def __init__(
        self, truths: Truths, numbers: Floats, plain: Sequence[Line], known: Sequence[Line]
    ) -> None:
        self._truths, self._numbers, self._plain = truths, numbers, plain
        self._chosen = [Line(ALWAYS, _ONE)]
        self._basis = np.full((1, len(numbers)), len(numbers) ** -0.5)
        self._candidates: list[Line] = []
        self._new_parts = np.empty((0, len(numbers)))
        self._offer([*(replace(line, points=_ONE) for line in known), *plain])

    def up_to(self, max_size: int) -> list[Part]:
        total = self._numbers.var() * len(self._numbers)
        while True:
            errors = self._unexplained(self._numbers)
            lengths = np.einsum("ij,ij->i", self._new_parts, self._new_parts)
            gains = (self._new_parts @ errors) ** 2 / np.where(lengths > 1e-12, lengths, np.inf)
            room = max_size - size_of_parts(zip(self._chosen))
            gains *= [size_of_parts([(line,)]) <= room for line in self._candidates]
            if not len(gains) or gains.max() <= max(_LEAST_GAIN * errors @ errors, 1e-20 * total):
                return self._fitted()
            self._choose(int(np.argmax(gains >= gains.max() * (1 - 1e-9))))

    def _choose(self, position: int) -> None:
        line, direction = self._candidates[position], self._new_parts[position]
        direction = direction / np.linalg.norm(direction)
        self._chosen.append(line)
        self._basis = np.vstack([self._basis, direction])
        self._new_parts -= np.outer(self._new_parts @ direction, direction)
        if line in self._plain:  # a line may count only where another does
            products = (_both(line, other) for other in self._plain)
            self._offer([each for each in products if each is not None])

    def _offer(self, lines: Sequence[Line]) -> None:
        lines = lines[: _MOST_CANDIDATES - len(self._candidates)]
        if lines:
            values = np.array([self._values(line) for line in lines])
            values /= np.maximum(np.linalg.norm(values, axis=1, keepdims=True), 1e-300)
            self._candidates += lines
            self._new_parts = np.vstack([self._new_parts, self._unexplained(values)])

    def _values(self, line: Line) -> Floats:
        return np.asarray(self._truths(line.when) * units_of(line, self._truths))

    def _unexplained(self, values: Floats) -> Floats:
        return np.asarray(values - values @ self._basis.T @ self._basis)

    def _fitted(self) -> list[Part]:
        """Points are rounded as far as that adds little to the error. The constant comes last."""
        lines, left = self._chosen[::-1], self._numbers
        values = np.array([self._values(line) for line in lines])
        parts: list[Part] = []
        for position, line in enumerate(lines):
            points = np.linalg.lstsq(values[position:].T, left)[0]
            error = np.std(left - points @ values[position:]) + 1e-12 * np.abs(self._numbers).max()
            rounded = roundest_near(
                points[0], 0.1 * error / np.sqrt(np.mean(values[position] ** 2))
            )
            left = left - float(rounded) * values[position]
            parts += [(replace(line, points=rounded),)] if rounded else []
        names = [scale.field.name for scale in self._truths.scales]
        parts.sort(key=lambda part: sorted(map(names.index, _columns(part[0]))) or [len(names)])
        return parts or [(Line(ALWAYS, Fraction(0)),)]


def _lines_on(scale: Scale, codes: WideRows) -> Iterator[Line]:
    """One column's flags, categories, steps and rates."""
    name = scale.field.name
    if scale.field.may_be_empty:
        yield Line(IsEmpty(name), _ONE)
    if scale.field.type == "boolean":
        yield Line(Flag(name), _ONE)
    yield from (Line(OneOf(name, (each,)), _ONE) for each in scale.field.categories)
    filled = np.sort(codes[codes != scale.empty])
    if scale.field.type in ("integer", "real") and len(filled):
        yield Line(ALWAYS, _ONE, Stretch(name))
        marks = np.unique(filled[np.linspace(0, len(filled) - 1, _CUT_OFFS + 1).astype(int)])
        for low, high in zip(scale.values[marks], scale.values[marks[1:]], strict=False):
            bound = roundest_between(exact(low), exact(high))
            yield Line(cut(name, ">=", bound), _ONE)
            yield Line(ALWAYS, _ONE, Stretch(name, bound))


def _both(first: Line, second: Line) -> Line | None:
    if (first.per and second.per) or set(_columns(first)) & set(_columns(second)):
        return None
    return Line(conjunction(first.when, second.when), _ONE, first.per or second.per)


def _columns(line: Line) -> list[str]:
    return [*columns_of(line.when), *([line.per.column] if line.per else [])]
