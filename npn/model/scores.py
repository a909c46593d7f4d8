"""Scores, and the ways to read a model's answer off its signals and its scores."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, TypeAlias, TypeVar

from npn.model.conditions import Outcome

T = TypeVar("T")

Point: TypeAlias = Mapping[str, Fraction | int]
"""An exact value for each input of a row; and, once they are worked out, for each signal."""


@dataclass(frozen=True, slots=True)
class Leaf:
    """A constant, plus cells times their weights. No such cell is empty where it is reached."""

    constant: Fraction
    weights: tuple[tuple[str, Fraction], ...] = ()


@dataclass(frozen=True, slots=True, eq=False)
class Branch:
    """One term where a signal is 1, and another where it is 0.

    A tree may be deeper than Python can recurse, so it is compared and pickled as a flat list.
    """

    signal: str
    then: Term
    otherwise: Term

    def __eq__(self, other: object) -> bool:
        return self is other or (isinstance(other, Branch) and _flat(self) == _flat(other))

    def __hash__(self) -> int:
        return hash(tuple(_flat(self)))

    def __reduce__(self) -> tuple[Any, ...]:
        return _from_flat, (_flat(self),)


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


def folded(term: Term, of_leaf: Callable[[Leaf], T], of_branch: Callable[[str, T, T], T]) -> T:
    """Work a term out from its leaves up. `of_branch` gets a signal, and the sides' results."""
    done: list[T] = []
    for node in reversed(list(nodes_of(term))):
        if isinstance(node, Leaf):
            done.append(of_leaf(node))
        else:
            done.append(of_branch(node.signal, done.pop(), done.pop()))
    return done[0]


def renamed_term(term: Term, renamed: Callable[[str], str]) -> Term:
    def of_leaf(leaf: Leaf) -> Term:
        return Leaf(leaf.constant, tuple((renamed(x), weight) for x, weight in leaf.weights))

    return folded(term, of_leaf, lambda signal, *sides: Branch(renamed(signal), *sides))


_FlatNode: TypeAlias = str | tuple[int, int, tuple[tuple[str, Fraction], ...]]


def _flat(term: Term) -> list[_FlatNode]:
    """The signal of each branch and the numbers of each leaf, in the order of `nodes_of`."""
    return [
        node.signal
        if isinstance(node, Branch)
        else (*node.constant.as_integer_ratio(), node.weights)
        for node in nodes_of(term)
    ]


def _from_flat(nodes: Sequence[_FlatNode]) -> Term:
    done: list[Term] = []
    for node in reversed(nodes):
        if isinstance(node, str):
            done.append(Branch(node, done.pop(), done.pop()))
        else:
            done.append(Leaf(Fraction(node[0], node[1]), node[2]))
    return done[0]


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
