"""Among forms of a condition that have one size and one meaning, the one that reads best."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction
from itertools import permutations

from npn.model.conditions import (
    Compare,
    Condition,
    Count,
    Field,
    Flag,
    Not,
    OneOf,
    Switch,
    children,
    columns_of,
    is_and,
    is_or,
    parts_of,
    with_children,
)
from npn.model.rule.tidy import conjunction, conjuncts, disjunction, disjuncts, negation, tidied


def as_written(condition: Condition, fields: Sequence[Field]) -> Condition:
    parts = tuple(as_written(child, fields) for child in children(condition))
    condition = with_children(condition, parts)
    if is_and(condition) or is_or(condition):
        condition = _with_cut_offs_by_group(condition, fields)
    if is_and(condition):
        terms = tuple(_as_an_exception(term, fields) for term in children(condition))
        condition = with_children(condition, terms)
    return in_order(condition, fields) if isinstance(condition, Count) else condition


def in_order(count: Count, fields: Sequence[Field]) -> Count:
    """With its terms in the order of the columns, and then of their bounds."""
    place = {field.name: position for position, field in enumerate(fields)}

    def order_of(term: tuple[int, Condition]) -> tuple[list[int], list[Fraction]]:
        bounds = [part.bound for part in parts_of(term[1]) if isinstance(part, Compare)]
        return [place[name] for name in columns_of(term[1])], bounds

    return Count(tuple(sorted(count.terms, key=order_of)), count.least)


def _with_cut_offs_by_group(gate: Condition, fields: Sequence[Field]) -> Condition:
    """`x > 102 or sex = F and x > 88` as `x > 88 if sex = F, otherwise x > 102`; and the dual."""
    is_any, terms = is_or(gate), children(gate)
    for usual, special in permutations(terms, 2):
        pair = conjuncts(special) if is_any else disjuncts(special)
        if len(pair) != 2:
            continue
        for group, cut_off in permutations(pair):
            narrow, wide = (usual, cut_off) if is_any else (cut_off, usual)
            if _is_a_group(group) and _is_narrower(narrow, wide):
                switch = tidied(Switch(group, wide, narrow), fields)
                others = [term for term in terms if term not in (usual, special)]
                return (disjunction if is_any else conjunction)(switch, *others)
    return gate


def _is_a_group(condition: Condition) -> bool:
    return isinstance(
        condition.condition if isinstance(condition, Not) else condition, Flag | OneOf
    )


def _is_narrower(one: Condition, other: Condition) -> bool:
    """Whether they differ only in their cut-offs, and the first implies the second."""
    if not isinstance(one, Compare) or not isinstance(other, Compare):
        return False
    is_a_floor = one.relation in (">", ">=")
    are_alike = one.weights == other.weights and one.relation[0] == other.relation[0]
    is_tighter = one.bound > other.bound if is_a_floor else one.bound < other.bound
    return are_alike and one.per == other.per and is_tighter


def _as_an_exception(term: Condition, fields: Sequence[Field]) -> Condition:
    """`not a or x < 4` as `not (a and x >= 4)`."""
    ways_out = disjuncts(term)
    has_a_not = any(isinstance(each, Not) for each in ways_out)
    if len(ways_out) > 1 and has_a_not and not any(isinstance(each, Flag) for each in ways_out):
        return Not(negation(term, fields))
    return term
