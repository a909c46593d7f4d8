"""A smaller condition that says the same of the rows that matter.

A part of a condition *matters* on a row if the whole would change with it. Elsewhere it is free to
become anything, which is how cases come to share their parts.
"""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from npn.data.labels import is_one_class
from npn.data.table import Bits
from npn.deadline import check_time
from npn.model.conditions import (
    ALWAYS,
    NEVER,
    Condition,
    Count,
    Not,
    Switch,
    children,
    columns_of,
    is_and,
    is_or,
    is_plain,
    parts_of,
    size_of,
)
from npn.model.rule.tidy import (
    conjunction,
    conjuncts,
    disjunction,
    disjuncts,
    negation,
    tidied,
    unfolded,
)
from npn.recovery.phrasing import as_written
from npn.recovery.points import ladders_of, smallest_table
from npn.recovery.truths import Truths


class Simplifier:
    """Each result agrees with its argument on the `truths`' rows, wherever it `matters`."""

    def __init__(self, truths: Truths) -> None:
        self._truths = truths
        self._fields = [scale.field for scale in truths.scales]

    def __call__(self, condition: Condition, matters: Bits) -> Condition:
        condition = self._with_small_points(condition, matters)
        while True:
            smaller = self._pruned(condition, matters)
            if size_of(smaller) >= size_of(condition):
                return as_written(condition, self._fields)
            condition = smaller

    # Points

    def _with_small_points(self, condition: Condition, matters: Bits) -> Condition:
        """The learner's units, as gates, counts, or tables with the smallest points."""
        if is_one_class(self._truths(condition)[matters]):
            return self._constant(condition, matters)
        condition = self._truths.with_each_child(condition, matters, self._with_small_points)
        if not isinstance(condition, Count):
            return tidied(condition, self._fields)
        least = condition.least - sum(points for points, term in condition.terms if term == ALWAYS)
        terms = tuple(each for each in condition.terms if each[1] not in (ALWAYS, NEVER))
        is_rising = all(points > 0 for points, _ in terms)
        plain = unfolded(ladders_of(terms, self._truths), least) if is_rising else None
        if plain is not None and not _is_a_table(plain):
            return plain
        table = smallest_table(
            terms, self._truths(condition).astype(np.intp), self._truths, matters
        )
        if table is None:
            return plain or tidied(condition, self._fields)
        return unfolded(ladders_of(table.terms, self._truths), table.cut_offs[0])

    # Parts that can go, or be shared

    def _constant(self, condition: Condition, matters: Bits) -> Condition:
        return ALWAYS if self._truths(condition)[matters].any() else NEVER

    def _pruned(self, condition: Condition, matters: Bits) -> Condition:
        check_time()
        wanted = self._truths(condition)[matters]
        if is_one_class(wanted):
            return self._constant(condition, matters)
        for part in sorted(parts_of(condition), key=size_of):
            if part is not condition and (self._truths(part)[matters] == wanted).all():
                return part
        pruned = self._truths.with_each_child(condition, matters, self._pruned)
        if pruned != condition:
            pruned = tidied(pruned, self._fields) if not _is_whole_table(pruned) else pruned
        if not isinstance(pruned, Switch):
            return self._factored(pruned)
        forms = [
            self._pruned(form, matters) if isinstance(form, Count) else form
            for form in self._other_forms(pruned)
            if (self._truths(form)[matters] == wanted).all()
        ]
        return min([*forms, pruned], key=size_of)

    def _other_forms(self, switch: Switch) -> Iterator[Condition]:
        """What the two cases may come to. Each has to be checked."""
        then, otherwise = switch.then, switch.otherwise
        is_so, is_not = switch.when, negation(switch.when, self._fields)
        if (merged := _merged(switch)) is not None:
            yield tidied(merged, self._fields)
        yield disjunction(conjunction(is_so, then), otherwise)
        yield disjunction(conjunction(is_not, otherwise), then)
        yield conjunction(disjunction(is_not, then), otherwise)
        yield conjunction(disjunction(is_so, otherwise), then)

    def _factored(self, condition: Condition) -> Condition:
        """`a and b or a and c` as `a and (b or c)`, if all clauses share a term; and the dual."""
        for outer, inner, join_outer, join_inner in (
            (disjuncts, conjuncts, disjunction, conjunction),
            (conjuncts, disjuncts, conjunction, disjunction),
        ):
            clauses = [inner(clause) for clause in outer(condition)]
            shared = [term for term in clauses[0] if all(term in each for each in clauses)]
            if len(clauses) > 1 and shared:
                rests = (join_inner(*(t for t in each if t not in shared)) for each in clauses)
                return join_inner(*shared, join_outer(*rests))
        return condition


def _is_a_table(condition: Condition) -> bool:
    return any(
        isinstance(part, Count) and not is_plain(part) for part in (condition, *children(condition))
    )


def _is_whole_table(condition: Condition) -> bool:
    """A score that has lost no term. Its ladders are known to be better left as they are."""
    is_a_score = isinstance(condition, Count) and not (is_and(condition) or is_or(condition))
    return is_a_score and not {ALWAYS, NEVER}.intersection(children(condition))


def _merged(switch: Switch) -> Condition | None:
    """The switch moved inwards, past what its two cases share."""
    when, then, otherwise = switch.when, switch.then, switch.otherwise
    for split, join in ((conjuncts, conjunction), (disjuncts, disjunction)):
        shared = [term for term in split(then) if term in split(otherwise)]
        if shared:
            rests = (
                join(*(t for t in split(each) if t not in shared)) for each in (then, otherwise)
            )
            return join(*shared, Switch(when, *rests))
    if not isinstance(then, Count) or not isinstance(otherwise, Count):
        return None
    if then.least != otherwise.least or is_or(then) or is_and(then):
        return None
    # Terms with the same points on the same columns are paired. Others count in their own case.
    terms, unpaired = [], list(otherwise.terms)
    for points, term in then.terms:
        alike = [(p, t) for p, t in unpaired if p == points and columns_of(t) == columns_of(term)]
        partner = (points, term) if (points, term) in alike else next(iter(alike), (0, NEVER))
        if alike:
            unpaired.remove(partner)
        terms.append((points, Switch(when, term, partner[1])))
    terms += [(points, Switch(Not(when), term, NEVER)) for points, term in unpaired]
    return Count(tuple(terms), then.least)
