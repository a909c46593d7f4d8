"""Cases in a box that a person believes: real rows, and round numbers. Nothing here is trusted."""

from __future__ import annotations

import math
from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from functools import lru_cache
from itertools import chain

import numpy as np

from npn.data.numbers import is_a_float, real_text
from npn.data.table import Floats, Table
from npn.inspection.boxes.bands import Box, Mask
from npn.inspection.boxes.search import Search
from npn.model.model import Model
from npn.model.ranges import Range
from npn_proofs.engines.scores.axes import Axes, Axis
from npn_proofs.engines.scores.demands import Demand
from npn_proofs.engines.scores.ways import Asked, Way
from npn_proofs.smt.solver import Solver
from npn_proofs.smt.text import Formula, and_, not_, text
from npn_spec.language.given import Given
from npn_spec.language.meaning import Instance
from npn_spec.language.rows import RowSymbol, chosen_row

_REAL_ROWS = 300
_REAL_CASES = 10
_PLACES = 18

Cells = Mapping[str, Fraction]


class BoxRows:
    """The cases of one way. Their real rows are those of the sample for the first chosen row."""

    def __init__(self, way: Way, axes: Axes, asked: Sequence[Asked], solver: Solver) -> None:
        self._way, self._axes, self._solver = way, axes, solver
        self._row = chosen_row(asked[0].term.row)
        self._schema, self._bounds = self._row.of.schema, self._row.of.bounds
        self.has_a_sample = self._bounds.sample is not None
        self._own = {
            position: name
            for position, axis in enumerate(axes.axes)
            if (name := axis.bands.field.name) in self._schema.fields
            and axis.number == way.encoder.number_in(self._row, name)
        }
        """The axes that are cells of that row, with their columns."""

    def real_cases(self, search: Search, demands: Sequence[Demand]) -> Iterator[Instance]:
        """Those in which that row is a real one. Only the other cells are searched."""
        if (sample := self._bounds.sample) is None:
            return
        tried = 0
        for position in self._likeliest(sample, demands)[:_REAL_ROWS]:
            real = sample.row(position)
            box: Box | None = self._axes.box
            for axis, name in self._own.items():
                box = box and self._axes.space.narrowed(box, axis, self._band(axis, real, name))
            if box and (found := next(search.boxes(box), None)):
                wishes = self.wishes(found, real)
                if case := self._way.question.wished(self._solver, wishes, self._way.query):
                    yield case
                if (tried := tried + 1) == _REAL_CASES:
                    return

    def wishes(self, box: Box, real: Cells | None = None) -> Iterator[str]:
        """For a case in the box, the best first. Each cell is the real row's, or else near it."""
        near = dict(real or {})
        own: list[Formula] = []
        others: list[Formula] = []
        for position in sorted(range(len(box)), key=lambda k: k not in self._own):
            axis = self._axes.axes[position]
            (own if position in self._own else others).append(self._wish(axis, box[position], near))
        unread = and_(self._unread_cells(real or {}))
        in_box = self._axes.holding(box)
        wishes = ([unread, *own, *others], [*own, *others], [unread, *own], own)
        return (text(and_([in_box, *each])) for each in wishes)

    def _likeliest(self, sample: Table, demands: Sequence[Demand]) -> list[int]:
        """First the rows that meet what is demanded of that row alone, by the least margin."""
        margins = np.full(sample.height, np.inf)
        for demand in demands:
            if demand.scores and all(x.asked.term.row is self._row for x in demand.scores):
                value = float(demand.constant) + sum(
                    float(factor) * _scores_on_the_sample(x.asked.model, self._row.of)[x.number]
                    for x, factor in demand.scores.items()
                )
                margins = np.minimum(margins, value)
        order = np.argsort(margins, kind="stable")
        return list(order[margins[order] >= 0])

    def _band(self, axis: int, row: Cells, name: str) -> Mask:
        bands = self._axes.axes[axis].bands
        is_empty = row.get(self._schema.marks.get(name, ""))
        return bands.empty if is_empty else 1 << bands.band_of(row[name])

    def _wish(self, axis: Axis, mask: Mask, near: dict[str, Fraction]) -> Formula:
        """One value for the cell, close to that of its column in `near`, which it then becomes."""
        name = axis.bands.field.name
        is_empty = near.get(self._schema.marks.get(name, "")) and mask & axis.bands.empty
        if is_empty or not mask & axis.bands.filled:
            return axis.is_empty
        allowed = self._bounds.of(name)
        target = near.setdefault(name, _middle(allowed))
        options = list(_round_values(axis, mask, target, allowed))
        if not options:
            return True
        near[name] = min(options, key=lambda value: abs(value - target))
        return and_([not_(axis.is_empty), f"(= {axis.number} {real_text(near[name])})"])

    def _unread_cells(self, real: Cells) -> Iterator[Formula]:
        """The cells of the chosen rows that are on no axis."""
        taken = {text(x) for axis in self._axes.axes for x in (axis.number, axis.is_empty)}
        encoder = self._way.encoder
        for row in (x for x in self._way.question.goal.choices if isinstance(x, RowSymbol)):
            for name in row.of.types.keys() & real.keys():
                cell = encoder.number_in(row, name)
                if not {cell, text(encoder(row)[name])} & taken:
                    yield f"(= {cell} {real_text(real[name])})"


def _round_values(axis: Axis, mask: Mask, target: Fraction, allowed: Range) -> Iterator[Fraction]:
    """The target, if it is in these bands. Else from each stretch, a near one with few digits."""
    bands = axis.bands
    if mask >> bands.band_of(target) & 1:
        yield target
        return
    for low, high in bands.runs(mask):
        edge = low[0] if low and target <= low[0] else high[0] if high else target
        steps = (Fraction(1, 10**places) for places in range(_PLACES))
        beside = (k * x for x in steps for k in _beside(edge / x))
        ends = (cut[0] for cut in (low, high) if cut)  # a band may have no other float
        fitting = (x for x in chain(beside, ends) if mask >> bands.band_of(x) & 1 and x in allowed)
        if (value := next(filter(is_a_float, fitting), None)) is not None:
            yield value


def _beside(value: Fraction) -> list[int]:
    whole = math.floor(value)
    return [whole, whole + 1] if whole < value else [whole, whole + 1, whole - 1]


def _middle(allowed: Range) -> Fraction:
    ends = [end for end in (allowed.low, allowed.high) if end is not None]
    middle = sum(ends, Fraction(0)) / max(len(ends), 1)
    return next((x for x in (Fraction(round(middle)), round(middle, 2)) if x in allowed), middle)


@lru_cache(maxsize=4)
def _scores_on_the_sample(model: Model, owner: Given) -> Floats:
    assert owner.bounds.sample is not None
    return model.evaluator.scores(owner.bounds.sample)[0]
