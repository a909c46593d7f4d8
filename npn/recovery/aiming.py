"""Rows on which two versions of a rule are likely to differ. To make them costs no query."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from fractions import Fraction
from itertools import product

import numpy as np

from npn.data.codes import WideRows
from npn.data.numbers import exact
from npn.data.table import Bits, Column, Indices, simple_name
from npn.model.conditions import Compare
from npn.model.fast_units import as_floats
from npn.model.model import Model
from npn.oracles.identity import Identity
from npn.recovery.questioning import Questioned
from npn.recovery.subject import Scale
from npn.recovery.truths import Truths

_MOST_CUT_OFFS = 150  # of one model; a forest has thousands
_CONTEXTS_TRIED, _CONTEXTS_ASKED = 300, 10  # for each cut-off
_MOST_PLACES = 9
_ROUND_VALUES = 1000  # the most that a column is swept through
_TIE = 1e-9  # of the size of a sum's terms

CutOff = tuple[int, Fraction]
"""The position of a column, and a number."""


def cut_offs_of(model: Model, scales: Sequence[Scale]) -> Iterator[CutOff]:
    """Those of its tests that read one column."""
    columns = [simple_name(scale.field.name) for scale in scales]
    for test in model.tests.values():
        if isinstance(test, Compare) and len(test.weights) == 1 and test.per is None:
            ((name, weight),) = test.weights
            if weight and simple_name(name) in columns:
                yield columns.index(simple_name(name)), test.bound / weight


def cut_offs_in_code(sides: Sequence[Identity], scales: Sequence[Scale]) -> list[CutOff]:
    """Each number that the code of just one side names, in every column."""
    counts = Counter(number for side in sides for number in side.constants())
    numbers = [exact(number) for number, count in counts.items() if count == 1]
    return list(product(range(len(scales)), numbers))


def chosen_cut_offs(cut_offs: Iterable[CutOff], scales: Sequence[Scale]) -> list[CutOff]:
    """Not too many, and only those that the sample reaches."""
    reached = sorted(
        (column, bound)
        for column, bound in set(cut_offs)
        if scales[column].field.type in ("integer", "real")
        and exact(scales[column].values[0]) <= bound <= exact(scales[column].values[-1])
    )
    return reached[:: 1 + len(reached) // _MOST_CUT_OFFS]


def values_beside(cut_offs: Sequence[CutOff], subject: Questioned) -> Mapping[str, Column]:
    """At each cut-off and a step to either side, in as many places as its column is written."""
    beside = {}
    for column in {column for column, _ in cut_offs}:
        scale, codes = subject.scales[column], subject.sample[:, column]
        step = _precision(scale.values[np.unique(codes[codes != scale.empty])])
        values = []
        for bound in (bound for own, bound in cut_offs if own == column):
            values += [step * (math.ceil(bound / step) - 1), step * (math.floor(bound / step) + 1)]
            values += [bound] if scale.field.type == "real" else [Fraction(math.floor(bound))]
        beside[scale.field.name] = np.array(values, object).astype(scale.values.dtype)
    return beside


def _precision(seen: Column) -> Fraction:
    """The coarsest of 1, 0.1, ... of which all are multiples."""
    denominator = math.lcm(*(exact(each).denominator for each in seen))
    places = next((k for k in range(_MOST_PLACES) if 10**k % denominator == 0), _MOST_PLACES)
    return Fraction(1, 10**places)


def rows_at_cut_offs(
    cut_offs: Sequence[CutOff],
    subject: Questioned,
    contexts: WideRows,
    predict: Callable[[WideRows], Indices],
    random: np.random.Generator,
) -> WideRows:
    """Rows with a cell at or beside a cut-off, above all where the model's answer turns on it."""
    found = [contexts[:0]]
    for column, bound in cut_offs:
        scale = subject.scales[column]
        near = values_beside([(column, bound)], subject)[scale.field.name]
        codes = np.searchsorted(scale.values, near)
        codes = np.unique(np.clip([*codes, codes[2] - 1, codes[2] + 1], 0, len(scale.values) - 1))
        rows = contexts[random.integers(len(contexts), size=_CONTEXTS_TRIED)]
        ends = predict(_with_each(rows, column, codes[[0, -1]])).reshape(-1, 2)
        turning = rows[ends[:, 0] != ends[:, 1]][: _CONTEXTS_ASKED - 2]
        found.append(_with_each(np.concatenate([turning, rows])[:_CONTEXTS_ASKED], column, codes))
    return random.permutation(np.concatenate(found))


def _with_each(rows: WideRows, column: int, codes: Indices) -> WideRows:
    changed = np.repeat(rows, len(codes), axis=0)
    changed[:, column] = np.tile(codes, len(rows))
    return changed


def swept_rows(
    scales: Sequence[Scale], contexts: WideRows, count: int, random: np.random.Generator
) -> WideRows:
    """Each round value of each column in turn, since a clause may hold at just one of them."""
    cells = [(column, code) for column, x in enumerate(scales) for code in _round_codes(x)]
    columns, codes = np.resize(random.permutation(cells), (count, 2)).T
    rows = contexts[random.integers(len(contexts), size=count)]
    rows[np.arange(count), columns] = codes
    return rows


def _round_codes(scale: Scale) -> Indices:
    if len(scale.values) <= _ROUND_VALUES or scale.values.dtype.kind not in "if":
        return np.arange(len(scale.values))[:: 1 + len(scale.values) // (_ROUND_VALUES + 1)]
    values = scale.values.astype(float)
    step = 10.0 ** math.ceil(math.log10(values[-1] / _ROUND_VALUES - values[0] / _ROUND_VALUES))
    is_round = np.abs(values / step - np.round(values / step)) < _TIE
    return np.union1d(np.flatnonzero(is_round), [0, len(values) - 1])


def ties_with_a_sum(model: Model, scales: Sequence[Scale], rows: WideRows) -> Bits:
    """Where a sum or a ratio of fractions is at its bound, so that a function's floats decide."""
    fields = {simple_name(scale.field.name): scale.field for scale in scales}
    truths, ties = Truths(scales, rows), np.zeros(len(rows), np.bool_)
    for test in (each for each in model.tests.values() if isinstance(each, Compare)):
        weights, bound = dict(test.weights), test.bound
        if test.per is not None:
            weights[test.per], bound = -bound, Fraction(0)
        read = [fields[name] for name in map(simple_name, weights) if name in fields]
        if len(read) == len(weights) > 1 and any(field.type == "real" for field in read):
            cells = as_floats([truths.values(field.name) for field in read], len(rows))
            terms = np.array(list(weights.values()), float)[:, None] * cells
            ties |= np.abs(terms.sum(axis=0) - float(bound)) <= _TIE * np.abs(terms).sum(axis=0)
    return ties
