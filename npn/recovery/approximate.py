"""A small rule that is right on most rows like the sample's: a greedy tree of conditions."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from npn.data.labels import is_one_class
from npn.data.numbers import exact
from npn.data.table import Bits, Floats, Indices
from npn.deadline import check_time
from npn.model.conditions import (
    ALWAYS,
    NEVER,
    Compare,
    Condition,
    Elementary,
    Flag,
    IsEmpty,
    OneOf,
    Switch,
    children,
    parts_of,
    size_of,
    with_children,
)
from npn.model.fast_units import as_floats
from npn.model.rule.tidy import OPPOSITE
from npn.recovery.classes import Listing
from npn.recovery.rounding import bound_between, to_digits
from npn.recovery.truths import Truths
from npn.separability.newton import logistic_direction

_LENGTHS_OF_SUMS = (2, 3, 5, 8, 12, 20, 32)
_ROWS_TO_A_WEIGHT = 10
_DIGITS = 3
_REFITS = 6
_MOST_ROWS = 3000  # that are fitted by a new sum


class _Split(NamedTuple):
    worth: float
    """The impurity that it removes, for each condition and weight."""
    condition: Elementary


@dataclass(eq=False)
class _Node:
    rows: Indices
    commonest: int
    split: _Split | None
    """The best, whether or not it has been made."""
    branches: tuple[_Node, _Node] | None = None


def grown_rules(known: Truths, classes: Indices, max_size: int, thrift: float) -> Iterator[Listing]:
    """Ever larger trees, for as long as they stay within the size. They are not simplified.

    What a condition gains is divided by its size to the power of `thrift`. So at 0 long sums win,
    and at infinity none is tried.
    """
    grower = _Grower(known, classes, max_size, thrift)
    root = grower.node(np.arange(len(classes)))
    leaves, size = [root], 0
    while True:
        check_time()
        yield _listing(root, leaves)
        splits = [
            (leaf.split, leaf)
            for leaf in leaves
            if leaf.split and size + size_of(leaf.split.condition) <= max_size
        ]
        if not splits:
            return
        split, leaf = max(splits, key=lambda each: each[0].worth)
        holds = known(split.condition)[leaf.rows]
        leaf.branches = grower.node(leaf.rows[holds]), grower.node(leaf.rows[~holds])
        leaves = [*(each for each in leaves if each is not leaf), *leaf.branches]
        size += size_of(split.condition)


def refitted(listing: Listing, known: Truths, classes: Indices) -> Listing:
    """With each sum fitted again to the rows whose class it decides, for as long as that helps.

    A tree fits its first sum before it has the others, which may since have taken over a part.
    """
    grower = _Grower(known, classes, 0, np.inf)

    def is_right(candidate: Listing) -> Bits:
        return np.asarray(known.first(*candidate) == classes)

    for _ in range(_REFITS):
        before = listing
        parts = (part for condition, _ in listing.cases for part in parts_of(condition))
        for old in dict.fromkeys(x for x in parts if isinstance(x, Compare) and len(x.weights) > 1):
            if_on, if_off = (is_right(_with(listing, old, end)) for end in (ALWAYS, NEVER))
            rows = np.flatnonzero(if_on != if_off)
            candidates = [_with(listing, old, new) for new in grower.like(old, rows, if_on[rows])]
            listing = max([listing, *candidates], key=lambda each: is_right(each).sum())
        if listing == before:
            break
    return listing


def _with(listing: Listing, old: Condition, new: Condition) -> Listing:
    def changed(part: Condition) -> Condition:
        return new if part == old else with_children(part, tuple(map(changed, children(part))))

    return listing._replace(cases=tuple((changed(each), to) for each, to in listing.cases))


def _listing(root: _Node, leaves: Sequence[_Node]) -> Listing:
    """The class with the most leaves comes last, and needs no condition. Of two, that is 0."""

    def gives(node: _Node, number: int) -> Condition:
        if node.branches is None or node.split is None:
            return ALWAYS if node.commonest == number else NEVER
        return Switch(node.split.condition, *(gives(each, number) for each in node.branches))

    numbers = [leaf.commonest for leaf in leaves]
    *first, last = sorted(set(numbers), key=numbers.count)
    if sorted([*first, last]) == [0, 1]:
        first, last = [1], 0
    return Listing(tuple((gives(root, number), number) for number in first), last)


class _Grower:
    def __init__(self, known: Truths, classes: Indices, max_size: int, thrift: float) -> None:
        self._known, self._classes, self._thrift = known, classes, thrift
        self._lengths = [
            length for length in _LENGTHS_OF_SUMS if length < max_size and thrift < np.inf
        ]
        fields = [scale.field for scale in known.scales]
        self._numbers = [field for field in fields if field.type != "category"]
        values = [known.values(field.name) for field in self._numbers]
        self._values = as_floats(values, len(classes)).T
        for place, field in enumerate(self._numbers):
            self._values[known(IsEmpty(field.name)), place] = np.nan
        self._categories = [field for field in fields if field.type == "category"]
        self._ready: list[Elementary] = [IsEmpty(x.name) for x in fields if x.may_be_empty]
        self._ready += [Flag(field.name) for field in fields if field.type == "boolean"]

    def node(self, rows: Indices) -> _Node:
        counts = np.bincount(self._classes[rows])
        splits = list(self._splits(rows)) if counts.max() < len(rows) else []
        best = max(splits, key=lambda split: split.worth, default=None)
        return _Node(rows, int(counts.argmax()), best if best and best.worth > 1e-9 else None)

    def like(self, old: Compare, rows: Indices, labels: Bits) -> list[Compare]:
        """A sum over the same columns for these labels, and its opposite; if one can be fitted."""
        places = np.array([k for k, x in enumerate(self._numbers) if x.name in dict(old.weights)])
        values = self._values[rows][:, places]
        if is_one_class(labels) or not (values.std(axis=0) > 0).all():
            return []
        weights, _ = _regression(values, labels, places)
        found = self._best_bound(rows, np.eye(2)[labels.astype(np.intp)], weights)
        return [*found, *(replace(each, relation=OPPOSITE[each.relation]) for each in found)]

    def _splits(self, rows: Indices) -> Iterator[_Split]:
        classes = self._classes[rows]
        is_commonest = classes == np.bincount(classes).argmax()
        one_hot = np.eye(classes.max() + 1)[classes]
        conditions = [*self._ready, *self._sets_of_categories(rows, is_commonest)]
        for place, field in enumerate(self._numbers):
            if field.type != "boolean":
                conditions += self._best_bound(rows, one_hot, {place: Fraction(1)})
        for weights in self._sums(rows, is_commonest):
            conditions += self._best_bound(rows, one_hot, weights)
        for condition in conditions:
            inside = one_hot[self._known(condition)[rows]].sum(axis=0)
            gain = float(_gain(inside, one_hot.sum(axis=0)))
            yield _Split(gain / size_of(condition) ** self._thrift, condition)

    def _sets_of_categories(self, rows: Indices, is_commonest: Bits) -> Iterator[Elementary]:
        """With the categories in the order of their share of one class, each first few."""
        for field in self._categories:
            shares = {}
            for category in field.categories:
                members = self._known(OneOf(field.name, (category,)))[rows]
                shares[category] = is_commonest[members].sum() / max(members.sum(), 1)
            in_order = sorted(shares, key=shares.__getitem__)
            for count in range(1, len(in_order)):
                yield OneOf(field.name, tuple(x for x in field.categories if x in in_order[:count]))

    def _sums(self, rows: Indices, labels: Bits) -> Iterator[dict[int, Fraction]]:
        """Logistic regressions, each on the heaviest columns of the one before."""
        step = 1 + len(rows) // _MOST_ROWS
        values, labels = self._values[rows[::step]], labels[::step]
        places = np.flatnonzero(values.std(axis=0) > 0)  # false of a column with an empty cell
        rarer = min(labels.sum(), (~labels).sum())
        if len(places) < 2 or not self._lengths or rarer < _ROWS_TO_A_WEIGHT:
            return
        weights, heaviest_first = _regression(values[:, places], labels, places)
        for length in sorted({min(each, len(places)) for each in self._lengths}, reverse=True):
            if length < len(heaviest_first):
                places = np.sort(heaviest_first[:length])
                weights, heaviest_first = _regression(values[:, places], labels, places)
            if length * _ROWS_TO_A_WEIGHT <= len(rows):
                yield weights

    def _best_bound(
        self, rows: Indices, one_hot: Floats, weights: dict[int, Fraction]
    ) -> list[Compare]:
        sums = self._values[rows][:, list(weights)] @ np.array(list(weights.values()), float)
        order = np.flatnonzero(~np.isnan(sums))
        order = order[np.argsort(-sums[order])]
        falls = np.flatnonzero(np.diff(sums[order]) < 0)
        if not len(falls):
            return []
        best = falls[_gain(one_hot[order].cumsum(axis=0)[falls], one_hot.sum(axis=0)).argmax()]
        relation, bound = bound_between(exact(sums[order[best + 1]]), exact(sums[order[best]]))
        terms = [(self._numbers[place].name, weight) for place, weight in weights.items()]
        return [Compare(tuple(sorted(terms, key=lambda term: term[1] != 1)), relation, bound)]


def _regression(
    values: Floats, labels: Bits, places: Indices
) -> tuple[dict[int, Fraction], Indices]:
    """Rounded weights for the columns at these places, and the places from the heaviest down."""
    spreads = values.std(axis=0)
    direction, _ = logistic_direction((values - values.mean(axis=0)) / spreads, labels)
    order = np.argsort(-np.abs(direction))
    weights = direction / spreads
    rounded = (to_digits(weight / (weights[order[0]] or 1), _DIGITS) for weight in weights)
    return {k: w for k, w in zip(places.tolist(), rounded, strict=True) if w}, places[order]


def _gain(inside: Floats, whole: Floats) -> Floats:
    """The fall in Gini's impurity, times the rows, from these counts of each class."""

    def purity(counts: Floats) -> Floats:
        return np.asarray((counts**2).sum(axis=-1) / np.maximum(counts.sum(axis=-1), 1))

    return purity(inside) + purity(whole - inside) - purity(whole)
