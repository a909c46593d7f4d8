"""Pinning a cut-off between two neighbours of the domain, where a wide column leaves a gap."""

from __future__ import annotations

from bisect import bisect_left
from fractions import Fraction

import numpy as np

from npn.data.numbers import exact, roundest_between
from npn.data.table import Column, Table, observed_type
from npn.learner.frugal.draft import Draft
from npn.learner.frugal.node import Node
from npn.network.evaluation import FastUnit
from npn.network.parts import Unit

_STEPS = 10_000  # across the middle half of a real column, which no outlier can widen


def sharpen_cut_offs(draft: Draft, sample: Table) -> None:
    """No row of the domain changes its label."""
    for node in draft.root.bottom_up():
        name, *others = node.fast.unit.weights or [""]
        if not others and name in sample.columns and sample.columns[name].dtype.kind in "if":
            node.fast = FastUnit(_sharpened(node, name, _resolution(sample.columns[name])))


def _resolution(column: Column) -> Fraction:
    if observed_type(column) != "real":
        return Fraction(1)
    seen = np.unique(column)
    return (exact(seen[-1 - len(seen) // 4]) - exact(seen[len(seen) // 4])) / _STEPS


def _sharpened(node: Node, name: str, resolution: Fraction) -> Unit:
    unit, oracle = node.fast.unit, node.problem.oracle
    sign, values = 1 if unit.weights[name] > 0 else -1, oracle.codebook.values[name]
    context = oracle.codebook.decode(node.problem.context[None]).columns

    def fires(signed: Fraction) -> bool:
        cell = np.array([sign * signed], object).astype(values.dtype)
        return bool(oracle.at_values(Table(context | {name: cell}, 1))[0])

    rising = values[::sign]
    first = bisect_left(rising, True, key=lambda value: unit.fires({name: exact(value)}))
    off, on = (sign * exact(value) for value in rising[first - 1 : first + 1])
    if on - off <= resolution or fires(off) or not fires(on):
        return unit
    while on - off > resolution:
        third = (on - off) / 3
        middle = roundest_between(off + third, on - third)  # whole, if the ends are
        middle = middle if values.dtype.kind == "i" else exact(float(middle))
        if not off < middle < on:
            break
        off, on = (off, middle) if fires(middle) else (middle, on)
    return Unit(unit.name, {name: sign}, roundest_between(off, on))
