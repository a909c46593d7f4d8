"""Pinning a cut-off more finely than the codebook can.

A *cut-off* is a unit over one number, such as `age >= 65`. The codebook's grid has a limited number
of steps, so one outlier makes it coarse, and the cut-off may lie anywhere between two neighbours.
This is the one place where the learner asks about values that have no code.
"""

from __future__ import annotations

from bisect import bisect_left
from fractions import Fraction

import numpy as np

from npn.data.forms import Form
from npn.data.numbers import exact, roundest_between
from npn.data.table import Column, Table, observed_type
from npn.learner.frugal.draft import Draft
from npn.learner.frugal.node import Node
from npn.model.fast_units import FastUnit
from npn.model.units import Unit

_STEPS = 10_000  # across the middle half of a real column, which no outlier can widen


def sharpen_cut_offs(draft: Draft, sample: Table) -> None:
    """Move each cut-off to where the oracle has it. No row of codes changes its label."""
    numbers = {name for name, column in sample.columns.items() if column.dtype.kind in "if"}
    for node in draft.root.bottom_up():
        sources = list(node.fitted.unit.weights)
        if len(sources) == 1 and sources[0] in numbers:
            (name,) = sources
            node.fitted = FastUnit(_sharpened(node, name, _resolution(sample.columns[name])))


def _resolution(column: Column) -> Fraction:
    """How closely a cut-off on this column is worth knowing."""
    if observed_type(column) != "real":
        return Fraction(1)
    seen = np.unique(column)
    quarter = len(seen) // 4
    return (exact(seen[-1 - quarter]) - exact(seen[quarter])) / _STEPS


def _sharpened(node: Node, name: str, resolution: Fraction) -> Unit:
    """The node's cut-off on the input `name`, bisected down to `resolution`.

    Values are multiplied by the sign of the weight here, so that the unit fires on the larger ones.
    """
    unit, oracle = node.fitted.unit, node.problem.oracle
    sign = 1 if unit.weights[name] > 0 else -1
    values = oracle.codebook.values[name]
    context = oracle.codebook.decode(node.problem.context[None]).columns

    def cell(signed_value: Fraction) -> Column:
        return np.array([sign * signed_value], object).astype(values.dtype)

    def should_fire(signed_value: Fraction) -> bool:
        row = Table(context | {name: cell(signed_value)}, 1)
        # An answer without a code could not be asked again later, so none is taken from a cache.
        ask = oracle.at_values if oracle.codebook.has_codes(row).all() else oracle.ask_afresh
        return bool(ask(row)[0])

    off_to_on = values if sign > 0 else values[::-1]
    first_on = bisect_left(off_to_on, True, key=lambda value: unit.fires({name: exact(value)}))
    off, on = sign * exact(off_to_on[first_on - 1]), sign * exact(off_to_on[first_on])
    if on - off <= resolution:
        return unit
    if should_fire(off) or not should_fire(on):  # the oracle's cut-off is not in this gap
        return unit
    while on - off > resolution:
        # People choose round cut-offs, so ask about a round number near the middle.
        third = (on - off) / 3
        middle = roundest_between(off + third, on - third)  # whole, if the ends are
        middle = sign * exact(oracle.forms.get(name, Form()).nearest(cell(middle))[0])
        if not off < middle < on:  # the column's type holds no value between them
            break
        if should_fire(middle):
            on = middle
        else:
            off = middle
    return Unit(unit.name, {name: sign}, roundest_between(off, on))
