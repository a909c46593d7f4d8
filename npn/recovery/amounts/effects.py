"""The effect of one group of columns, as rates and a table of points."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import partial
from itertools import product

import numpy as np

from npn.data.codes import WideRow, WideRows, distinct
from npn.data.table import Floats, Indices
from npn.model.conditions import (
    ALWAYS,
    Condition,
    IsEmpty,
    Not,
    Outcome,
)
from npn.model.rule.amounts import Line, Part
from npn.model.rule.tidy import conjunction
from npn.oracles.classes import MAX_CLASSES, are_close
from npn.recovery.amounts.numbers import Group, Numbers
from npn.recovery.amounts.segments import Segment, rates_and_bands, roundest_near, segments_of
from npn.recovery.amounts.settings import (
    Choice,
    Setting,
    any_of_settings,
    choice_of,
    choice_of_bands,
)
from npn.recovery.answers import Answers, NotExact
from npn.recovery.exact import ExactSearch
from npn.recovery.subject import Scale

_FIRST_VALUES = 40  # of a column, from the sample; the challenge finds what lies between them
_MOST_SETTINGS = 32  # of the columns beside one that is followed for each
_MOST_NUMERIC = 3  # columns of numbers in a group that has a rate
_FIRST_ROWS = 200
_CHALLENGE = 800  # of one group; the whole rule gets a larger one

Band = tuple[Condition, Fraction]


@dataclass(frozen=True)
class Effect:
    """The oracle's number where all other columns are at the base: the rates, plus one band."""

    rates: tuple[Line, ...]
    bands: tuple[Band, ...]
    """The first that holds counts, and one always does."""
    are_disjoint: bool = True

    @property
    def parts(self) -> list[Part]:
        table = tuple(Line(when, points) for when, points in self.bands)
        return [*((rate,) for rate in self.rates), table]


class GroupSearch:
    """It can be shown more rows, on which its last effect was wrong."""

    def __init__(self, group: Group, numbers: Numbers, random: np.random.Generator) -> None:
        self._group, self._numbers, self._random = group, numbers, random
        self._shown = numbers.sample[:0]
        self._by_classes: tuple[_AsClasses, ExactSearch] | None = None

    def effect(self, wrong: WideRows) -> Effect:
        self._shown = np.concatenate([self._shown, wrong])
        return self.followed() or self._as_classes()

    def followed(self) -> Effect | None:
        """Along one column of numbers, if the group's other columns have few settings."""
        scales = self._numbers.scales
        numeric = [k for k in self._group if _has_a_range(scales[k])]
        if len(self._group) > 1 and self._count_of_values() <= 3:
            return None
        choices = {k: choice_of(scales[k]) for k in self._group if k not in numeric}
        if 1 < len(numeric) <= _MOST_NUMERIC and self._by_classes is None:
            # A rate may depend on the bands of other numbers.
            banded = {k: bands for k in numeric if (bands := self._bands_of(k)) is not None}
            choices |= banded
            numeric = [k for k in numeric if k not in banded]
            if not numeric:
                return None
        settings = math.prod(len(each.codes) for each in choices.values())
        if len(numeric) > 1 or (settings > _MOST_SETTINGS and len(self._group) > 1):
            return None
        return self._for_each_setting(numeric[0] if numeric else None, choices)

    def _bands_of(self, column: int) -> Choice | None:
        """Those between its steps on a few rows; `None` if it has a slope there."""
        rows = self._rows()
        by_size = rows[np.argsort(self._numbers(rows))]
        starts = set()
        for row in [by_size[0], by_size[-1], *self._numbers.alone(self._group, self._shown)]:
            try:
                segments = self._segments(column, row)
            except NotExact:
                return None
            if any(segment.slope for segment in segments):
                return None
            starts |= {segment.first for segment in segments}
        return choice_of_bands(self._numbers.scales[column], sorted(starts))

    def _rows(self) -> WideRows:
        rows = np.concatenate([self._numbers.sample[:_FIRST_ROWS], self._shown])
        return distinct(self._numbers.alone(self._group, rows))

    def _count_of_values(self) -> int:
        return len(np.unique(self._numbers(self._rows())))

    def _for_each_setting(self, column: int | None, choices: Mapping[int, Choice]) -> Effect:
        """Follow the one column of numbers, if there is one, for each setting of the others."""
        others = list(choices.values())
        rates: dict[Line, list[Setting]] = {}
        tables: dict[tuple[Band, ...], list[Setting]] = {}
        for setting in product(*(each.codes for each in others)):
            row = self._numbers.base.copy()
            row[list(choices)] = setting
            effect = self._along(column, row)
            tables.setdefault(effect.bands, []).append(setting)
            for rate in effect.rates:
                rates.setdefault(rate, []).append(setting)
        return Effect(
            tuple(replace(rate, when=any_of_settings(others, own)) for rate, own in rates.items()),
            tuple(
                (conjunction(any_of_settings(others, own), when), points)
                for bands, own in tables.items()
                for when, points in bands
            ),
        )

    def _along(self, column: int | None, row: WideRow) -> Effect:
        numbers = self._numbers
        if column is None:
            return Effect((), ((ALWAYS, tidy(numbers(row[None])[0], numbers)),))
        scale = numbers.scales[column]
        rates, bands = rates_and_bands(scale, self._segments(column, row))
        if scale.field.may_be_empty:
            is_empty = IsEmpty(scale.field.name)
            bands = [(Not(is_empty) if when == ALWAYS else when, points) for when, points in bands]
            emptied = self._with_codes(row, column, np.array([scale.empty]))
            bands.append((is_empty, tidy(emptied[0], numbers)))
        return Effect(tuple(rates), tuple(bands))

    def _segments(self, column: int, row: WideRow) -> list[Segment]:
        scale, seen = self._numbers.scales[column], np.unique(self._numbers.sample[:, column])
        codes = {
            *seen[:: len(seen) // _FIRST_VALUES + 1].tolist(),
            *self._shown[:, column].tolist(),
        }
        ask = partial(self._with_codes, row, column)
        return segments_of(scale, codes - {scale.empty}, ask, self._numbers.noise)

    def _with_codes(self, row: WideRow, column: int, codes: Indices) -> Floats:
        rows = np.tile(row, (len(codes), 1))
        rows[:, column] = codes
        return self._numbers(rows)

    def _as_classes(self) -> Effect:
        """Each of its few numbers is a class, for the search that recovers any rule."""
        rows = self._rows()[:, self._group]
        if self._by_classes is None:
            subject = _AsClasses(self._group, self._numbers, rows)
            answers = Answers(subject, most_rows=self._numbers.queries_left)
            self._by_classes = subject, ExactSearch(answers, rows, self._random, _CHALLENGE)
        subject, search = self._by_classes
        subject.ask(rows)
        listing = search.run()
        cases = [*listing.cases, (ALWAYS, listing.otherwise)]
        bands = tuple((when, tidy(subject.values[k], self._numbers)) for when, k in cases)
        return Effect((), bands, are_disjoint=False)


class _AsClasses:
    """A `Subject` over the columns of one group."""

    def __init__(self, group: Group, numbers: Numbers, first_rows: WideRows) -> None:
        self._group, self._numbers = group, numbers
        self.scales = [numbers.scales[column] for column in group]
        self.values: list[float] = []
        self._known: dict[tuple[int, ...], int] = {}
        self._arrays = first_rows[:0], np.empty(0, np.intp)
        for value in np.unique(numbers(self._whole(first_rows))):  # so that the least is the first
            self._class_of(value)

    @property
    def outcomes(self) -> Sequence[Outcome]:
        return self.values

    @property
    def queries_left(self) -> float:
        return self._numbers.queries_left

    def ask(self, rows: WideRows) -> Indices:
        values, places = np.unique(self._numbers(self._whole(rows)), return_inverse=True)
        classes = np.array([self._class_of(value) for value in values], np.intp)[places]
        self._known.update(zip(map(tuple, rows.tolist()), classes.tolist(), strict=True))
        return classes

    def known(self) -> tuple[WideRows, Indices]:
        if len(self._arrays[0]) < len(self._known):
            rows = np.array(list(self._known), np.uint32)
            self._arrays = rows, np.array(list(self._known.values()), np.intp)
        return self._arrays

    def _whole(self, rows: WideRows) -> WideRows:
        whole = np.tile(self._numbers.base, (len(rows), 1))
        whole[:, self._group] = rows
        return whole

    def _class_of(self, value: float) -> int:
        close = are_close(np.array(self.values), np.array(value), self._numbers.subject.usual_size)
        if close.any():
            return int(close.argmax())
        if len(self.values) == MAX_CLASSES:
            names = ", ".join(repr(scale.field.name) for scale in self.scales)
            raise NotExact(f"{names} act together, and not by a table of points")
        self.values.append(float(value))
        return len(self.values) - 1


def tidy(number: float, numbers: Numbers) -> Fraction:
    return roundest_near(number, float(numbers.noise(np.array(number))))


def _has_a_range(scale: Scale) -> bool:
    return scale.field.type in ("integer", "real")
