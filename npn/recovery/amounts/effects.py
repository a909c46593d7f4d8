"""The effect of one group of columns, as rates and a table of points."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import product

import numpy as np

from npn.data.codes import WideRow, WideRows, distinct
from npn.data.table import Floats, Indices
from npn.model.conditions import (
    ALWAYS,
    Condition,
    Flag,
    IsEmpty,
    Not,
    OneOf,
    Outcome,
)
from npn.model.rule.amounts import Line, Part
from npn.model.rule.tidy import conjunction, disjunction
from npn.oracles.classes import MAX_CLASSES, are_close
from npn.recovery.amounts.numbers import Group, Numbers
from npn.recovery.amounts.segments import rates_and_bands, roundest_near, segments_of
from npn.recovery.answers import Answers, NotExact
from npn.recovery.exact import ExactSearch
from npn.recovery.subject import Scale

_FIRST_VALUES = 40  # of a column, from the sample; the challenge finds what lies between them
_MOST_SETTINGS = 32  # of the flags and categories beside a column that is followed for each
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
        self._scales = [numbers.scales[column] for column in group]
        self._shown = numbers.sample[:0]
        self._by_classes: tuple[_AsClasses, ExactSearch] | None = None

    def effect(self, wrong: WideRows) -> Effect:
        self._shown = np.concatenate([self._shown, wrong])
        numeric = [k for k in self._group if _has_a_range(self._numbers.scales[k])]
        settings = math.prod(
            _count(self._numbers.scales[k]) for k in self._group if k not in numeric
        )
        is_simple = len(numeric) <= 1 and settings <= _MOST_SETTINGS
        if len(self._group) == 1 or (is_simple and self._count_of_values() > 3):
            return self._for_each_setting(numeric[0] if numeric else None)
        return self._as_classes()

    def _rows(self) -> WideRows:
        rows = np.concatenate([self._numbers.sample[:_FIRST_ROWS], self._shown])
        return distinct(self._numbers.alone(self._group, rows))

    def _count_of_values(self) -> int:
        return len(np.unique(self._numbers(self._rows())))

    def _for_each_setting(self, column: int | None) -> Effect:
        """Follow the one column of numbers, if there is one, for each setting of the others."""
        others = [k for k in self._group if k != column]
        scales = [self._numbers.scales[k] for k in others]
        alike: dict[Effect, list[tuple[int, ...]]] = {}
        for setting in product(*(range(_count(scale)) for scale in scales)):
            row = self._numbers.base.copy()
            row[others] = setting
            alike.setdefault(self._along(column, row), []).append(setting)
        rates: list[Line] = []
        bands: list[Band] = []
        for effect, settings in alike.items():
            when = _any_of_the_settings(scales, settings)
            rates += [replace(rate, when=when) for rate in effect.rates]
            bands += [(conjunction(when, own), points) for own, points in effect.bands]
        return Effect(tuple(rates), tuple(bands))

    def _along(self, column: int | None, row: WideRow) -> Effect:
        numbers = self._numbers
        if column is None:
            return Effect((), ((ALWAYS, tidy(numbers(row[None])[0], numbers)),))

        def ask(codes: Indices) -> Floats:
            rows = np.tile(row, (len(codes), 1))
            rows[:, column] = codes
            return numbers(rows)

        scale = numbers.scales[column]
        seen = np.unique(numbers.sample[:, column])
        codes = {
            *seen[:: len(seen) // _FIRST_VALUES + 1].tolist(),
            *self._shown[:, column].tolist(),
        }
        segments = segments_of(scale, codes - {scale.empty}, ask, numbers.noise)
        rates, bands = rates_and_bands(scale, segments)
        if scale.field.may_be_empty:
            is_empty = IsEmpty(scale.field.name)
            bands = [(Not(is_empty) if when == ALWAYS else when, points) for when, points in bands]
            bands.append((is_empty, tidy(ask(np.array([scale.empty]))[0], numbers)))
        return Effect(tuple(rates), tuple(bands))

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


def _count(scale: Scale) -> int:
    return len(scale.values) + scale.field.may_be_empty


def _any_of_the_settings(scales: Sequence[Scale], settings: list[tuple[int, ...]]) -> Condition:
    """The codes of the first column that go with the same settings of the rest are said at once."""
    if not scales:
        return ALWAYS
    rests: dict[int, list[tuple[int, ...]]] = {}
    for code, *rest in settings:
        rests.setdefault(code, []).append(tuple(rest))
    codes: dict[Condition, list[int]] = {}
    for code, own in rests.items():
        codes.setdefault(_any_of_the_settings(scales[1:], own), []).append(code)
    return disjunction(*(conjunction(_among(scales[0], x), rest) for rest, x in codes.items()))


def _among(scale: Scale, codes: list[int]) -> Condition:
    """That a flag or a category has one of these codes."""
    field, filled = scale.field, [code for code in codes if code != scale.empty]
    if len(codes) == _count(scale):
        return ALWAYS
    ways: list[Condition] = [IsEmpty(field.name)] if scale.empty in codes else []
    if field.categories and filled:
        ways.append(OneOf(field.name, tuple(field.categories[code] for code in filled)))
    elif filled == [1]:
        ways.append(Flag(field.name))
    elif filled == [0] and (ways or not field.may_be_empty):
        return Not(Flag(field.name))
    elif filled:
        is_off = [] if 1 in filled else [Not(Flag(field.name))]
        ways.append(conjunction(Not(IsEmpty(field.name)), *is_off))
    return disjunction(*ways)
