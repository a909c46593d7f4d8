"""The same condition, in the form in which a person would write it."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import accumulate
from typing import TypeAlias

from npn.model.conditions import (
    ALWAYS,
    NEVER,
    Compare,
    Condition,
    Count,
    Field,
    Not,
    OneOf,
    Relation,
    Switch,
    all_of,
    any_of,
    at_least,
    columns_of,
    is_and,
    is_or,
)

Ladder: TypeAlias = list[tuple[int, Condition]]
"""Terms with points above 0, of which each can hold only if those before it do."""

OPPOSITE: Mapping[Relation, Relation] = {"<": ">=", "<=": ">", ">": "<=", ">=": "<"}


def tidied(condition: Condition, fields: Sequence[Field]) -> Condition:
    """With negations pushed in, constants gone, and sums as gates or counts where they are such."""
    match condition:
        case Not(inner):
            return negation(tidied(inner, fields), fields)
        case Count(terms, least):
            ladders = []
            for points, term in terms:
                term = tidied(term, fields)
                if term in (ALWAYS, NEVER):
                    least -= points if term == ALWAYS else 0
                elif points < 0:
                    least -= points
                    ladders.append([(-points, negation(term, fields))])
                elif points > 0:
                    ladders.append([(points, term)])
            return unfolded(ladders, least)
        case Switch(when, then, otherwise):
            when, then, otherwise = (tidied(each, fields) for each in (when, then, otherwise))
            return _switch(when, then, otherwise, fields)
    return condition


def negation(condition: Condition, fields: Sequence[Field]) -> Condition:
    """The opposite of a tidy condition, also on rows with empty cells."""
    match condition:
        case Not(inner):
            return inner
        case Count(terms, least):
            opposites = [[(points, negation(term, fields))] for points, term in terms]
            return unfolded(opposites, sum(points for points, _ in terms) - least + 1)
        case Switch(when, then, otherwise):
            return Switch(when, negation(then, fields), negation(otherwise, fields))
    names = columns_of(condition)
    read = [field for field in fields if field.name in names]
    if any(field.may_be_empty for field in read):
        return Not(condition)
    if isinstance(condition, Compare):
        return replace(condition, relation=OPPOSITE[condition.relation])
    if isinstance(condition, OneOf):
        others = tuple(each for each in read[0].categories if each not in condition.categories)
        return OneOf(condition.column, others) if others else NEVER
    return Not(condition)


def _switch(
    when: Condition, then: Condition, otherwise: Condition, fields: Sequence[Field]
) -> Condition:
    if when == ALWAYS or then == otherwise:
        return then
    if when == NEVER:
        return otherwise
    if isinstance(when, Not):
        when, then, otherwise = when.condition, otherwise, then
    if otherwise in (ALWAYS, NEVER) and then not in (ALWAYS, NEVER):
        if otherwise == NEVER:
            return conjunction(when, then)
        return disjunction(negation(when, fields), then)
    if then == ALWAYS:
        return disjunction(when, otherwise)
    if then == NEVER:
        return conjunction(negation(when, fields), otherwise)
    return Switch(when, then, otherwise)


def conjunction(*conditions: Condition) -> Condition:
    """Their "and", as one flat gate."""
    terms = dict.fromkeys(term for each in conditions for term in conjuncts(each))
    return NEVER if NEVER in terms else next(iter(terms)) if len(terms) == 1 else all_of(*terms)


def disjunction(*conditions: Condition) -> Condition:
    """Their "or", as one flat gate."""
    terms = dict.fromkeys(term for each in conditions for term in disjuncts(each))
    return ALWAYS if ALWAYS in terms else next(iter(terms)) if len(terms) == 1 else any_of(*terms)


def conjuncts(condition: Condition) -> list[Condition]:
    if isinstance(condition, Count) and is_and(condition):
        return [term for _, term in condition.terms]
    return [condition]


def disjuncts(condition: Condition) -> list[Condition]:
    if isinstance(condition, Count) and is_or(condition):
        return [term for _, term in condition.terms]
    return [condition]


def unfolded(ladders: Sequence[Ladder], least: int) -> Condition:
    """That the ladders' points reach `least`: as gates round a count, if that is what it is.

    A term that settles the sum by itself is taken out, again and again. If a sum with unequal
    points is left, it is a table, and gets back all terms but those that it always needs.
    """
    ladders = [ladder for ladder in ladders if ladder]
    gates: list[tuple[bool, list[Condition]]] = []
    """Each is an "and" or not, and has the next for its last term."""
    table, table_gates = _count(ladders, least), 0
    while 0 < least <= _most(ladders):
        needed, ladders, least = _without_the_needed(ladders, least)
        if needed and not gates:
            table, table_gates = _count(ladders, least), 1
        enough, ladders = ([], ladders) if least <= 0 else _without_the_enough(ladders, least)
        gates += [(is_all, terms) for is_all, terms in [(True, needed), (False, enough)] if terms]
        if not needed and not enough:
            break
    result = _as_a_plain_count(ladders, least)
    taken_out = {name for _, terms in gates for term in terms for name in columns_of(term)}
    if result is None or taken_out.intersection(columns_of(result)):
        result, gates = table, gates[:table_gates]
    for is_all, terms in reversed(gates):
        result = (conjunction if is_all else disjunction)(*terms, result)
    return result


def _count(ladders: Sequence[Ladder], least: int) -> Count:
    return Count(tuple(term for ladder in ladders for term in ladder), least)


def _most(ladders: Sequence[Ladder]) -> int:
    return sum(points for ladder in ladders for points, _ in ladder)


def _without_the_needed(
    ladders: Sequence[Ladder], least: int
) -> tuple[list[Condition], list[Ladder], int]:
    """The terms without which the sum falls short; and the sum that is left once they hold."""
    spare, needed, rest = _most(ladders) - least, [], []
    for ladder in ladders:
        rungs = sum(_most([ladder[rung:]]) > spare for rung in range(len(ladder)))
        if rungs:
            needed.append(ladder[rungs - 1][1])
            least -= _most([ladder[:rungs]])
        rest.append(ladder[rungs:])
    return needed, [ladder for ladder in rest if ladder], least


def _without_the_enough(
    ladders: Sequence[Ladder], least: int
) -> tuple[list[Condition], list[Ladder]]:
    """The terms that reach `least` alone; and the sum that is left if none of them holds."""
    enough, rest = [], []
    for ladder in ladders:
        rungs = sum(total < least for total in accumulate(points for points, _ in ladder))
        if rungs < len(ladder):
            enough.append(ladder[rungs][1])
        rest.append(ladder[:rungs])
    return enough, [ladder for ladder in rest if ladder]


def _as_a_plain_count(ladders: Sequence[Ladder], least: int) -> Condition | None:
    """A constant, or "at least k of" the terms, if it matters only how many of them hold."""
    if least <= 0 or least > _most(ladders):
        return ALWAYS if least <= 0 else NEVER
    if any(len(ladder) > 1 for ladder in ladders):
        return None
    points = sorted(ladder[0][0] for ladder in ladders)
    needed = 1 + sum(total < least for total in accumulate(points))
    if sum(points[::-1][: needed - 1]) >= least:
        return None
    return at_least(needed, *(ladder[0][1] for ladder in ladders))
