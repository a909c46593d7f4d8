"""What a rule is made of: the fields of a row, and conditions on them.

An elementary condition is false of a row in which a cell that it reads is empty.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from fractions import Fraction
from typing import Literal, TypeAlias

FieldType: TypeAlias = Literal["boolean", "integer", "real", "category"]
Relation: TypeAlias = Literal["<", "<=", ">", ">="]

Outcome: TypeAlias = bool | int | float | str
"""A class, as the oracle gave it."""


@dataclass(frozen=True)
class Field:
    """A column, with the cells that it may have."""

    name: str
    type: FieldType
    categories: tuple[str, ...] = ()
    may_be_empty: bool = False
    takes_others: bool = field(default=False, repr=False)
    """Whether the last category stands for every text that is not listed before it."""
    is_unnamed: bool = field(default=False, repr=False)
    """Whether the model knows only its position. `Schema.names_in` says how it is then found."""
    holds_numbers: bool = field(default=False, repr=False)
    """Whether its categories are numeric codes, so that 1.0 is 1."""
    is_dropped: bool = field(default=False, repr=False)
    """Whether a pipeline drops it unseen. It may hold anything, so it is read as empty."""
    refuses_fractions: bool = field(default=False, repr=False)
    """Whether an integer cannot even be asked about 1.5, so that it is compared as an integer."""

    @property
    def listed(self) -> tuple[str, ...]:
        """The categories that stand for themselves."""
        return self.categories[:-1] if self.takes_others else self.categories


OTHERS = "(any other)"
"""What the category is called that stands for all that are not listed."""


@dataclass(frozen=True)
class Flag:
    """A boolean cell is 1."""

    column: str


@dataclass(frozen=True)
class IsEmpty:
    column: str


@dataclass(frozen=True)
class OneOf:
    column: str
    categories: tuple[str, ...]


@dataclass(frozen=True)
class Compare:
    """A weighted sum of cells against a bound. Most often it is one cell, with the weight 1."""

    weights: tuple[tuple[str, Fraction], ...]
    relation: Relation
    bound: Fraction
    per: str | None = None
    """For a ratio, its denominator. Where that cell is 0, the sum is compared with 0."""


@dataclass(frozen=True)
class Not:
    condition: Condition


@dataclass(frozen=True)
class Count:
    """The points of the conditions that hold add up to at least `least`.

    With one point each, that is "and", "or" or "at least k of".
    """

    terms: tuple[tuple[int, Condition], ...]
    least: int


@dataclass(frozen=True)
class Switch:
    """One of two conditions, by a third."""

    when: Condition
    then: Condition
    otherwise: Condition


Elementary: TypeAlias = Flag | IsEmpty | OneOf | Compare
Condition: TypeAlias = Elementary | Not | Count | Switch

ALWAYS, NEVER = Count((), 0), Count((), 1)


def at_least(least: int, *conditions: Condition) -> Count:
    return Count(tuple((1, each) for each in conditions), least)


def all_of(*conditions: Condition) -> Count:
    return at_least(len(conditions), *conditions)


def any_of(*conditions: Condition) -> Count:
    return at_least(1, *conditions)


def cut(column: str, relation: Relation, bound: Fraction) -> Compare:
    """One cell against a cut-off."""
    return Compare(((column, Fraction(1)),), relation, bound)


def is_plain(count: Count) -> bool:
    """Whether each term has one point."""
    return all(points == 1 for points, _ in count.terms)


def is_and(condition: Condition) -> bool:
    return (
        isinstance(condition, Count)
        and is_plain(condition)
        and condition.least == len(condition.terms)
    )


def is_or(condition: Condition) -> bool:
    return isinstance(condition, Count) and is_plain(condition) and condition.least == 1


def children(condition: Condition) -> tuple[Condition, ...]:
    match condition:
        case Not(inner):
            return (inner,)
        case Count(terms, _):
            return tuple(term for _, term in terms)
        case Switch(when, then, otherwise):
            return when, then, otherwise
    return ()


def with_children(condition: Condition, new: tuple[Condition, ...]) -> Condition:
    """The condition with these in place of its `children`."""
    match condition:
        case Not():
            return Not(*new)
        case Count(terms, least):
            points = (points for points, _ in terms)
            return Count(tuple(zip(points, new, strict=True)), least)
        case Switch():
            return Switch(*new)
    return condition


def parts_of(condition: Condition) -> Iterator[Condition]:
    """The condition and all those within it, each after its own parts."""
    for child in children(condition):
        yield from parts_of(child)
    yield condition


def columns_of(condition: Condition) -> tuple[str, ...]:
    """Those that it reads, in the order in which they first come."""
    if isinstance(condition, Compare) and len(condition.weights) == 1 and not condition.per:
        return (condition.weights[0][0],)  # a forest has a great many of these
    names: list[str] = []
    for part in parts_of(condition):
        if isinstance(part, Compare):
            names += [name for name, _ in part.weights] + ([part.per] if part.per else [])
        elif isinstance(part, Flag | IsEmpty | OneOf):
            names.append(part.column)
    return tuple(dict.fromkeys(names))


def with_columns_renamed(test: Elementary, renamed: Callable[[str], str]) -> Elementary:
    if not isinstance(test, Compare):
        return replace(test, column=renamed(test.column))
    weights = tuple((renamed(name), weight) for name, weight in test.weights)
    return replace(test, weights=weights, per=test.per and renamed(test.per))


def size_of(*conditions: Condition) -> int:
    """The elementary conditions and the weights that a reader has to take in.

    A sum has a weight for each cell, and a table of points one for each term. A table that stands
    under several cut-offs counts once.
    """
    size, tables = 0, set()
    waiting = list(conditions)
    while waiting:
        condition = waiting.pop()
        if isinstance(condition, Count):
            is_a_score = not (is_and(condition) or is_or(condition))
            if is_a_score and condition.terms in tables:
                continue
            if is_a_score:
                tables.add(condition.terms)
            size += 0 if is_plain(condition) else len(condition.terms)
        elif isinstance(condition, Compare):
            size += 1 if len(condition.weights) == 1 else 1 + len(condition.weights)
        elif not isinstance(condition, Not | Switch):
            size += 1
        waiting += children(condition)
    return size


def label_of(outcome: Outcome) -> int | float | str:
    """0 or 1 for a truth, and else the class as the oracle gave it."""
    return int(outcome) if isinstance(outcome, bool) else outcome
