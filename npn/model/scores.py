"""Scores, and the ways to read a model's answer off its signals and its scores."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from fractions import Fraction
from typing import TypeAlias

from npn.model.conditions import Outcome

Point: TypeAlias = Mapping[str, Fraction | int]
"""An exact value for each input of a row; and, once they are worked out, for each signal."""


@dataclass(frozen=True, slots=True)
class Leaf:
    """A constant, plus cells times their weights. No such cell is empty where it is reached."""

    constant: Fraction
    weights: tuple[tuple[str, Fraction], ...] = ()


@dataclass(frozen=True, slots=True)
class Branch:
    """One term where a signal is 1, and another where it is 0."""

    signal: str
    then: Term
    otherwise: Term


Term: TypeAlias = Leaf | Branch
"""A line of a points table is one branch, and marginal rates are a chain of them. A linear model is
one leaf, and each tree of an ensemble is one term."""

Score: TypeAlias = tuple[Term, ...]
"""The sum of its terms."""


def nodes_of(term: Term) -> Iterator[Term]:
    waiting = [term]
    while waiting:
        node = waiting.pop()
        yield node
        if isinstance(node, Branch):
            waiting += [node.otherwise, node.then]


def names_read_by(term: Term) -> Iterator[str]:
    """The signals of its branches, and the cells of its leaves."""
    for node in nodes_of(term):
        yield from [node.signal] if isinstance(node, Branch) else (x for x, _ in node.weights)


def renamed_term(term: Term, renamed: Callable[[str], str]) -> Term:
    if isinstance(term, Leaf):
        return Leaf(term.constant, tuple((renamed(x), weight) for x, weight in term.weights))
    then, otherwise = (renamed_term(each, renamed) for each in (term.then, term.otherwise))
    return Branch(renamed(term.signal), then, otherwise)


def leaf_at(term: Term, values: Point) -> Leaf:
    while isinstance(term, Branch):
        term = term.then if values[term.signal] else term.otherwise
    return term


def term_at(term: Term, values: Point) -> Fraction:
    leaf = leaf_at(term, values)
    return leaf.constant + sum(weight * values[name] for name, weight in leaf.weights)


@dataclass(frozen=True)
class FirstThatHolds:
    """The class of the first signal that is 1, or else the last class."""

    signals: tuple[str, ...]
    classes: tuple[Outcome, ...]
    """One more than there are signals. A class may stand several times."""


@dataclass(frozen=True)
class Above:
    """The second class if the one score is above the cut-off, and else the first."""

    cut_off: Fraction
    classes: tuple[Outcome, ...]


@dataclass(frozen=True)
class Greatest:
    """The class of the greatest score. Of equal ones, the first wins."""

    classes: tuple[Outcome, ...]


@dataclass(frozen=True)
class Amount:
    """The one score itself."""

    classes: tuple[Outcome, ...] = ()


ReadOut: TypeAlias = FirstThatHolds | Above | Greatest | Amount
