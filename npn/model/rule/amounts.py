"""The lines of a rule that gives an amount: points, and rates between cut-offs."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import TypeAlias

from npn.data.numbers import number_text
from npn.model.conditions import ALWAYS, Condition, Count, Field, IsEmpty, Not, all_of, cut, size_of
from npn.model.lowering import Lowering
from npn.model.rule.phrases import Phrase, Phrasing
from npn.model.rule.words import word
from npn.model.scores import Branch, Leaf, Term

_NOTHING = Leaf(Fraction(0))


@dataclass(frozen=True)
class Stretch:
    """How far a cell reaches from `low` toward `high`. Without `low`, it counts from 0, either way.

    That of an empty cell is 0.
    """

    column: str
    low: Fraction | None = None
    high: Fraction | None = None


@dataclass(frozen=True)
class Line:
    """Where the condition holds, it adds its points: once, or for each unit of a stretch."""

    when: Condition
    points: Fraction
    per: Stretch | None = None


Part: TypeAlias = tuple[Line, ...]
"""Only the first of its lines that holds counts. Most parts have just one."""


@dataclass(frozen=True)
class Limits:
    """A floor and a cap on a sum of points, which then has no rates."""

    least: Fraction | None = None
    most: Fraction | None = None


NO_LIMITS = Limits()


def lines_of(parts: Iterable[Part]) -> list[Line]:
    return [line for part in parts for line in part]


def with_conditions(
    parts: Iterable[Part], changed: Callable[[Condition], Condition]
) -> tuple[Part, ...]:
    return tuple(tuple(replace(x, when=changed(x.when)) for x in part) for part in parts)


def size_of_parts(parts: Iterable[Part]) -> int:
    """Their conditions, with one more for each rate and each of its cut-offs."""
    lines = lines_of(parts)
    rates = sum(3 - [x.per.low, x.per.high].count(None) for x in lines if x.per is not None)
    return size_of(*(line.when for line in lines)) + rates


def term_of(part: Part, lowering: Lowering, fields: Mapping[str, Field]) -> Term:
    term: Term = _NOTHING
    for line in reversed(part):
        own = Leaf(line.points) if line.per is None else _rate(line, lowering, fields)
        term = own if line.when == ALWAYS else Branch(lowering.signal(line.when), own, term)
    return term


def limited(
    terms: Sequence[Term], parts: Iterable[Part], limits: Limits, lowering: Lowering
) -> tuple[Term, ...]:
    """The terms of the parts, which count only between the limits; and one for the limits."""
    lines = [
        (line.points, all_of(*(Not(earlier.when) for earlier in part[:k]), line.when))
        for part in parts
        for k, line in enumerate(part)
    ]
    scale = math.lcm(*(points.denominator for points, _ in lines))
    at_a_limit: Term = _NOTHING
    for sign, limit in ((-1, limits.least), (1, limits.most)):
        if limit is not None:
            whole = tuple((int(sign * points * scale), when) for points, when in lines)
            reached = lowering.signal(Count(whole, math.ceil(sign * limit * scale)))
            terms = [Branch(reached, _NOTHING, term) for term in terms]
            at_a_limit = Branch(reached, Leaf(limit), at_a_limit)
    return (*terms, at_a_limit)


def _rate(line: Line, lowering: Lowering, fields: Mapping[str, Field]) -> Term:
    assert line.per is not None
    name, low, high = line.per.column, line.per.low, line.per.high
    start = Fraction(0) if low is None else low
    term: Term = Leaf(-line.points * start, ((name, line.points),))
    if low is not None:
        term = Branch(lowering.signal(cut(name, ">", low)), term, _NOTHING)
    elif fields[name].may_be_empty:
        term = Branch(lowering.signal(IsEmpty(name)), _NOTHING, term)
    if high is not None:
        most = Leaf(line.points * (high - start))
        term = Branch(lowering.signal(cut(name, ">", high)), most, term)
    return term


def amount_phrase(
    fields: Iterable[Field],
    parts: Iterable[Part],
    limits: Limits,
    added: Mapping[Line, Fraction] | None = None,
) -> Phrase:
    """With `added`, each line has what it adds for one row, and a rate is said in its words."""
    parts = list(parts)
    phrasing = Phrasing(fields, [line.when for line in lines_of(parts)])

    def phrase(line: Line) -> Phrase:
        if line.per is None:
            return phrasing.phrase(line.when)
        times = "" if added is None else f"{number_text(line.points)} for "
        rate = Phrase("words", times + _stretch_words(line.per))
        return (
            rate if line.when == ALWAYS else Phrase("if", parts=(rate, phrasing.phrase(line.when)))
        )

    def table(heading: str, rows: list[tuple[Phrase, str]]) -> Phrase:
        return Phrase("table", heading, tuple(x for x, _ in rows), tuple(x for _, x in rows))

    rows = []
    for part in parts:
        own = [(phrase(line), number_text(added[line] if added else line.points)) for line in part]
        rows += own if len(own) == 1 else [(table("the first that holds of", own), "")]
    ends = {"at least": limits.least, "at most": limits.most}
    but = " and ".join(f"{words} {number_text(x)}" for words, x in ends.items() if x is not None)
    return table(f"the sum, but {but}, of" if but else "the sum of", rows)


def _stretch_words(stretch: Stretch) -> str:
    ends = {"above": stretch.low, "up to": stretch.high}
    limits = (f" {words} {number_text(end)}" for words, end in ends.items() if end is not None)
    return f"each unit of {word(stretch.column)}{''.join(limits)}"
