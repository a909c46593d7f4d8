"""A smaller condition that says the same of the rows that matter.

A part of a condition *matters* on a row if the whole would change with it. Elsewhere it is free to
become anything, which is how cases come to share their parts.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence

import numpy as np

from npn.data.labels import is_one_class
from npn.data.table import Bits
from npn.deadline import check_time
from npn.recovery.points import smallest_points
from npn.recovery.truths import Truths
from npn.rules.parts import (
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
    with_children,
)
from npn.rules.tidy import (
    Ladder,
    conjunction,
    conjuncts,
    disjunction,
    disjuncts,
    negation,
    tidied,
    unfolded,
)


Change = Callable[[Condition, Bits], Condition]


class Simplifier:
    """Each result agrees with its argument on the `truths`' rows, wherever it `matters`."""

    def __init__(self, truths: Truths) -> None:
        self._truths = truths
        self._fields = [scale.field for scale in truths.scales]
        self._place = {field.name: place for place, field in enumerate(self._fields)}

    def __call__(self, condition: Condition, matters: Bits) -> Condition:
        condition = self._with_small_points(condition, matters)
        while True:
            smaller = self._pruned(condition, matters)
            if size_of(smaller) >= size_of(condition):
                return self.in_order(condition)
            condition = smaller

    def in_order(self, condition: Condition) -> Condition:
        """With the terms of each count in the order of the columns."""
        condition = with_children(condition, tuple(map(self.in_order, children(condition))))
        if not isinstance(condition, Count):
            return condition
        return Count(tuple(sorted(condition.terms, key=self._order_of)), condition.least)

    def _order_of(self, term: tuple[int, Condition]) -> tuple[list[int], object]:
        bounds = [getattr(part, "bound", 0) for part in parts_of(term[1])]
        return sorted(self._place[name] for name in columns_of(term[1])), bounds

    def _with_each_child(self, condition: Condition, matters: Bits, change: Change) -> Condition:
        """One at a time, since where one matters depends on what the others have become."""
        parts = list(children(condition))
        for place, part in enumerate(parts):
            on, off = (
                self._truths(with_children(condition, (*parts[:place], end, *parts[place + 1 :])))
                for end in (ALWAYS, NEVER)
            )
            parts[place] = change(part, matters & (on != off))
        return with_children(condition, tuple(parts))

    # Points

    def _with_small_points(self, condition: Condition, matters: Bits) -> Condition:
        """The learner's units, as gates, counts, or tables with the smallest points."""
        if is_one_class(self._truths(condition)[matters]):
            return self._constant(condition, matters)
        condition = self._with_each_child(condition, matters, self._with_small_points)
        if not isinstance(condition, Count):
            return tidied(condition, self._fields)
        labels = self._truths(condition)[matters]
        least, terms = condition.least, []
        for points, term in condition.terms:
            if term == ALWAYS:
                least -= points
            elif term != NEVER:
                terms.append((points, term))
        rising = all(points > 0 for points, _ in terms)
        plain = unfolded(self._ladders(terms), least) if rising else None
        if plain is not None and not _is_a_table(plain):
            return plain
        columns = np.column_stack([self._truths(term)[matters] for _, term in terms])
        guess = np.array([points for points, _ in terms], object)
        found = smallest_points(columns, labels.astype(np.intp), guess)
        if found is None:
            return plain or tidied(condition, self._fields)
        smallest = zip(found.weights, (term for _, term in terms), strict=True)
        return unfolded(self._ladders([each for each in smallest if each[0]]), found.thresholds[0])

    def _ladders(self, terms: Sequence[tuple[int, Condition]]) -> list[Ladder]:
        """A term joins one on the same columns that it implies."""
        ladders: list[Ladder] = []
        for points, term in sorted(terms, key=lambda each: -self._truths(each[1]).sum()):
            for ladder in ladders:
                last = ladder[-1][1]
                is_implied = self._truths(last)[self._truths(term)].all()
                if is_implied and {*columns_of(last)} & {*columns_of(term)}:
                    ladder.append((points, term))
                    break
            else:
                ladders.append([(points, term)])
        return ladders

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
        pruned = self._with_each_child(condition, matters, self._pruned)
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
            rests = (join(*(t for t in split(each) if t not in shared)) for each in (then, otherwise))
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
