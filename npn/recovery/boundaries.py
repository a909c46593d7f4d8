"""Where rows lie to each condition of a rule, and each cut-off pinned more finely than the grid."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Callable, Iterator
from dataclasses import replace
from fractions import Fraction

import numpy as np

from npn.data.codes import WideRows
from npn.data.forms import Form
from npn.data.numbers import exact, roundest_between
from npn.data.table import Bits, Column, Floats, Indices, Table
from npn.model.conditions import (
    ALWAYS,
    NEVER,
    Compare,
    Elementary,
    OneOf,
    Relation,
    cut,
)
from npn.model.fast_units import as_floats
from npn.model.rule.amounts import lines_of
from npn.model.rule.rule import Rule, elementary_conditions_of, outcomes_of, with_replaced
from npn.model.rule.tidy import OPPOSITE
from npn.oracles.pins import Boundary
from npn.recovery.amounts.numbers import total_of
from npn.recovery.questioning import Questioned
from npn.recovery.rounding import bound_between
from npn.recovery.truths import Truths

_PRECISION = Fraction(1, 10**6)  # of the cut-off itself; coarser than the rounding of a float32
_NEAR_ZERO = Fraction(1, 10**9)
_CONTEXTS = 64  # that are tried for one in which a cut-off alone decides


def rule_boundaries(rule: Rule, subject: Questioned, rows: WideRows) -> Iterator[Boundary]:
    """One to each condition. And one to each category and flag, which may have come to matter."""
    truths = Truths(subject.scales, rows)
    for condition in elementary_conditions_of(rule):
        yield _boundary(rule, condition, truths)
    classes = np.zeros(len(rows)) if rule.adds else _classes(rule, truths)
    for scale, codes in zip(subject.scales, rows.T, strict=True):
        if scale.field.type in ("boolean", "category"):
            for number in np.unique(classes):
                yield Boundary(classes == number, codes.astype(np.intp))


def _boundary(rule: Rule, condition: Elementary, truths: Truths) -> Boundary:
    on, off = (_classes(with_replaced(rule, condition, end), truths) for end in (ALWAYS, NEVER))
    matters: Bits = on != off
    if isinstance(condition, OneOf):
        column = [scale.field.name for scale in truths.scales].index(condition.column)
        return Boundary(matters, truths.rows[:, column].astype(np.intp))
    if not isinstance(condition, Compare):
        return Boundary(matters, truths(condition))
    weights, bound = dict(condition.weights), condition.bound
    if condition.per is not None:
        weights[condition.per], bound = -bound, Fraction(0)
    values = as_floats([truths.values(name) for name in weights], len(truths.rows))
    with np.errstate(all="ignore"):
        sums = np.array(list(weights.values()), float) @ values
    return Boundary(matters, truths(condition), np.abs(sums - float(bound)))


def _classes(rule: Rule, truths: Truths) -> Indices | Floats:
    """A number for each row's class; or its points, which is all of an amount that has steps."""
    if rule.adds:
        steps = (tuple(replace(line, per=None) for line in part) for part in rule.adds)
        least, most = rule.limits.least, rule.limits.most
        low, high = -np.inf if least is None else least, np.inf if most is None else most
        return np.clip(total_of(steps, truths), float(low), float(high))
    number = outcomes_of(rule).index
    return truths.first([(when, number(to)) for when, to in rule.cases], number(rule.otherwise))


def sharpened(rule: Rule, subject: Questioned) -> Rule:
    """The rule with each cut-off where the oracle has it. No row of codes changes its class.

    The search leaves a cut-off anywhere between two neighbours on the grid, which outliers make
    coarse. These queries have no codes, and never come from a cache.
    """
    truths = Truths(subject.scales, subject.asked_rows() if rule.adds else subject.known()[0])
    with_rates = {line.per.column for line in lines_of(rule.adds) if line.per}
    for old in elementary_conditions_of(rule):
        is_a_cut = isinstance(old, Compare) and old == cut(
            old.weights[0][0], old.relation, old.bound
        )
        # The cut-offs of a rate would have to move with those of its column's steps.
        if isinstance(old, Compare) and is_a_cut and old.weights[0][0] not in with_rates:
            rule = with_replaced(rule, old, _sharpened_cut(rule, old, subject, truths))
    return rule


def _sharpened_cut(rule: Rule, old: Compare, subject: Questioned, truths: Truths) -> Compare:
    name = old.weights[0][0]
    column = [scale.field.name for scale in subject.scales].index(name)
    values, is_whole = subject.scales[column].values, subject.scales[column].field.type != "real"
    is_strict = old.relation in (">", "<=")  # the bound itself is on the lower side
    first = bisect_left(
        values, True, key=lambda x: exact(x) > old.bound if is_strict else exact(x) >= old.bound
    )
    if not 0 < first < len(values):
        return old
    below, above = exact(values[first - 1]), exact(values[first])
    if is_whole and above - below == 1:
        return old
    pair = _pair_across(rule, old, truths, column, first)
    if pair is None:
        return old
    low_label, high_label = subject.labels(pair)
    if low_label == high_label:  # the rule is wrong on one, which its recheck will find
        return old
    context, form = subject.table(pair[:1]).columns, subject.oracle.forms.get(name, Form())

    def cell(value: Fraction) -> Column:
        return form.nearest(np.array([value], object).astype(values.dtype))

    def is_above(value: Fraction) -> bool:
        row = Table(context | {name: cell(value)}, 1)
        return bool(subject.oracle.ask_afresh(row)[0] != low_label)

    relation, bound = _pinned(below, above, is_above, lambda x: exact(cell(x)[0]), is_whole)
    return cut(name, relation if old.relation in (">", ">=") else OPPOSITE[relation], bound)


def _pair_across(
    rule: Rule, condition: Compare, truths: Truths, column: int, first: int
) -> WideRows | None:
    """Two rows of different classes that differ only in having the codes before and at `first`."""
    rows = truths.rows[_boundary(rule, condition, truths).matters]
    nearest = np.argsort(np.abs(rows[:, column] - (first - 0.5)), kind="stable")[:_CONTEXTS]
    pairs = np.repeat(rows[nearest], 2, axis=0)
    pairs[:, column] = np.tile([first - 1, first], len(nearest))
    classes = _classes(rule, Truths(truths.scales, pairs))
    across = 2 * np.flatnonzero(classes[::2] != classes[1::2])
    return pairs[across[0] : across[0] + 2] if len(across) else None


def _pinned(
    below: Fraction,
    above: Fraction,
    is_above: Callable[[Fraction], bool],
    held: Callable[[Fraction], Fraction],
    is_whole: bool,
) -> tuple[Relation, Fraction]:
    """Guess the roundest cut-off, and ask at it and just beside it, until a guess stands.

    `held` gives the nearest number that the column's type can hold.
    """
    finest = (above - below) / 10

    def narrow_at(value: Fraction) -> None:
        nonlocal below, above
        if below < value < above and below < (value := held(value)) < above:
            below, above = (below, value) if is_above(value) else (value, above)

    while True:
        relation, bound = guess = bound_between(below, above)
        step = Fraction(1) if is_whole else min(abs(bound) * _PRECISION or _NEAR_ZERO, finest)
        if not is_whole:
            step = roundest_between(step / 10, step)
        narrow_at(bound)
        if bound_between(below, above) == guess:
            narrow_at(bound + step if relation == ">" else bound - step)
            if bound_between(below, above) == guess:
                return guess
            third = (above - below) / 3
            if above - below > step:
                narrow_at(roundest_between(below + third, above - third))
            if above - below <= step:
                return bound_between(below, above)
