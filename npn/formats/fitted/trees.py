"""A library's trees, which split on features, as terms whose tests read the raw columns.

builder = Builder(features)
terms = builder.terms([Tree(splits, lefts, rights, values), ...])
Model(fields, builder.tests, (), read_out, (tuple(terms),), library=...)
"""

from __future__ import annotations

import math
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from itertools import chain
from typing import NamedTuple, TypeAlias

import numpy as np

from npn.deadline import check_time
from npn.errors import InvalidInput
from npn.formats.fitted.features import Feature, OfCategories, OfNumbers, Unreadable
from npn.formats.fitted.floats import LARGEST, above, below
from npn.model.conditions import Elementary, Field, IsEmpty, OneOf, Relation, cut
from npn.model.scores import Branch, Leaf, Term
from npn.model.units import unit_names

MOST_COPIES = 2_000_000
"""Of nodes. A split that sends several runs of numbers one way copies the subtree on that side."""


class Split(NamedTuple):
    """Which values of a feature go left. The side changes just after each of the `edges`."""

    feature: int
    edges: tuple[float, ...]
    """In rising order."""
    lowest_go_left: bool
    nan_goes_left: bool

    def goes_left(self, value: float) -> bool:
        if math.isnan(value):
            return self.nan_goes_left
        return self.lowest_go_left == (bisect_left(self.edges, value) % 2 == 0)


def at_most(feature: int, bound: float, nan_goes_left: bool) -> Split:
    """Left where `value <= bound`."""
    return Split(feature, (bound,), True, nan_goes_left)


def less_than(feature: int, bound: float, nan_goes_left: bool) -> Split:
    """Left where `value < bound`."""
    return within(feature, [(-math.inf, below(bound))] * (bound > -math.inf), nan_goes_left)


def within(feature: int, ranges: Iterable[tuple[float, float]], nan_goes_left: bool) -> Split:
    """Left where `first <= value <= last`, for one of the ranges. A code is `(code, code)`."""
    ordered = sorted((first, last) for first, last in ranges if first <= last)
    edges: list[float] = []
    for first, last in ordered:
        if edges and below(first) <= edges[-1]:
            edges[-1] = max(edges[-1], last)
        else:
            edges += [below(first), last]
    has_lowest = bool(ordered) and ordered[0][0] == -math.inf
    return Split(feature, tuple(edges[has_lowest:]), has_lowest, nan_goes_left)


class Tree(NamedTuple):
    """An entry to each node, in plain lists. The root is the first."""

    splits: Sequence[Split | None]
    """`None` for a leaf."""
    lefts: Sequence[int]
    rights: Sequence[int]
    values: Sequence[float | Fraction]
    """Only those of leaves matter. A float stands for its exact binary value."""

    @property
    def size(self) -> Fraction:
        """The greatest size of a leaf, for `rounding_of_sum`."""
        pairs = zip(self.splits, self.values, strict=True)
        leaves = [value for split, value in pairs if split is None]
        return max(Fraction(max(leaves)), -Fraction(min(leaves)))


class _Cells(NamedTuple):
    """Of one column: the doubles above `low` and up to `high`, and perhaps the empty cell."""

    low: float
    high: float
    has_empty: bool


class _Bands(NamedTuple):
    """A split on raw numbers. The side changes just after each of the doubles `lasts`."""

    field: Field
    lasts: tuple[float, ...]
    lowest_go_left: bool
    empty_goes_left: bool


class _Way(NamedTuple):
    """Where the rows go that meet a test and no earlier one. The last way has no test."""

    test: str | None
    goes_left: bool
    cells: _Cells | None = None


_Known: TypeAlias = Mapping[str, _Cells]
"""By column, the cells that can reach a node."""


class Builder:
    """It makes terms, and keeps the `tests` that they read."""

    def __init__(self, features: Sequence[Feature]) -> None:
        self.features = features
        self.tests: dict[str, Elementary] = {}
        self._free_names = unit_names([each.field.name for each in features])
        self._names: dict[object, str] = {}
        self._bands: dict[Split, _Bands] = {}
        self._ways: dict[Split, list[_Way]] = {}
        self._leaves: dict[float | Fraction, Leaf] = {}
        self._copies = 0

    def terms(self, trees: Sequence[Tree]) -> list[Term]:
        """Give it all the trees at once, so that each feature needs just one bisection."""
        by_feature = defaultdict(list)
        for split in dict.fromkeys(chain.from_iterable(tree.splits for tree in trees)):
            if split is not None:
                by_feature[split.feature].append(split)
        for position, splits in by_feature.items():
            check_time()
            if not 0 <= position < len(self.features):
                raise InvalidInput(f"a tree splits on feature {position}, and there is none such")
            feature = self.features[position]
            if isinstance(feature, OfNumbers):
                self._bands.update(zip(splits, _bands_of(feature, splits), strict=True))
            else:
                self._ways.update((each, self._ways_by_category(feature, each)) for each in splits)
        # To follow what is known of a column takes time, and pays only where subtrees are copied.
        followed = {each.field.name for each in self._bands.values() if len(each.lasts) > 1}
        return [self._term(tree, followed) for tree in trees]

    def name_of(self, test: Elementary) -> str:
        if test not in self._names:
            self._names[test] = self._added(test)
        return self._names[test]

    def cut_after(self, column: str, last: float, *, holds_below: bool) -> str:
        """The name of the test that parts the doubles up to `last` from those above it."""
        key = (column, last, holds_below)
        if key not in self._names:
            relation: Relation
            lower, upper = repr(last), repr(above(last))
            if len(lower) <= len(upper):
                relation, bound = "<=" if holds_below else ">", lower
            else:
                relation, bound = "<" if holds_below else ">=", upper
            self._names[key] = self._added(cut(column, relation, Fraction(bound)))
        return self._names[key]

    def _added(self, test: Elementary) -> str:
        name = next(self._free_names)
        self.tests[name] = test
        return name

    def _term(self, tree: Tree, followed: set[str]) -> Term:
        check_time()
        _check_shape(tree)
        # Nodes in the order in which they are met, each as its leaf or as the ways out of it.
        met: list[Leaf | list[_Way]] = []
        waiting: list[tuple[int, _Known]] = [(0, {})]
        most = len(tree.splits) + MOST_COPIES - self._copies
        while waiting:
            if len(met) >= most:
                raise Unreadable("a model with so many splits on numeric codes")
            node, known = waiting.pop()
            split = tree.splits[node]
            if split is None:
                met.append(self._leaf(tree.values[node]))
                continue
            column = self.features[split.feature].field.name
            ways = self._ways_of(split, known.get(column))
            met.append(ways)
            for _, goes_left, cells in ways:
                now = {**known, column: cells} if cells and column in followed else known
                waiting.append(((tree.lefts if goes_left else tree.rights)[node], now))
        self._copies += max(len(met) - len(tree.splits), 0)
        built: list[Term] = []
        for each in reversed(met):
            if isinstance(each, Leaf):
                built.append(each)
                continue
            for way in reversed(each[:-1]):
                assert way.test is not None
                otherwise = built.pop()
                built.append(Branch(way.test, built.pop(), otherwise))
        return built.pop()

    def _leaf(self, value: float | Fraction) -> Leaf:
        if value not in self._leaves:
            if not math.isfinite(value):
                raise InvalidInput(f"a leaf has the value {value}")
            self._leaves[value] = Leaf(Fraction(value))
        return self._leaves[value]

    def _ways_of(self, split: Split, cells: _Cells | None) -> list[_Way]:
        if cells is not None:
            return self._ways_by_number(self._bands[split], cells)
        if split not in self._ways:
            bands = self._bands[split]
            all_cells = _Cells(-math.inf, LARGEST, bands.field.may_be_empty)
            self._ways[split] = self._ways_by_number(bands, all_cells)
        return self._ways[split]

    def _ways_by_number(self, bands: _Bands, cells: _Cells) -> list[_Way]:
        """An empty cell fails every test, so the last way is a band that goes where it does."""
        column, (low, high, has_empty) = bands.field.name, cells
        if low >= high:
            return [_Way(None, bands.empty_goes_left, cells)]
        start = bisect_left(bands.lasts, above(low))
        ends = [low, *bands.lasts[start : bisect_left(bands.lasts, high)], high]
        goes_left = bands.lowest_go_left == (start % 2 == 0)
        ways = []
        while len(ends) > 2:
            if len(ends) == 3 and has_empty and goes_left == bands.empty_goes_left:
                test = self.cut_after(column, ends[1], holds_below=False)
                ways.append(_Way(test, not goes_left, _Cells(ends[1], ends.pop(), False)))
            else:
                test = self.cut_after(column, ends[1], holds_below=True)
                ways.append(_Way(test, goes_left, _Cells(ends[0], ends[1], False)))
                ends, goes_left = ends[1:], not goes_left
        if has_empty and goes_left != bands.empty_goes_left:
            test = self.name_of(IsEmpty(column))
            ways.append(_Way(test, bands.empty_goes_left, _Cells(high, high, True)))
            has_empty = False
        return [*ways, _Way(None, goes_left, _Cells(ends[0], ends[1], has_empty))]

    def _ways_by_category(self, feature: OfCategories, split: Split) -> list[_Way]:
        field, sides = feature.field, [split.goes_left(value) for value in feature.values]
        usual = 2 * sum(sides) > len(sides)
        if field.may_be_empty:
            usual = split.goes_left(feature.empty)
        others = tuple(x for x, side in zip(field.categories, sides, strict=True) if side != usual)
        if not others:
            return [_Way(None, usual)]
        if len(others) == len(sides):
            return [_Way(self.name_of(IsEmpty(field.name)), usual), _Way(None, not usual)]
        return [_Way(self.name_of(OneOf(field.name, others)), not usual), _Way(None, usual)]


def _bands_of(feature: OfNumbers, splits: Sequence[Split]) -> list[_Bands]:
    """A side can change only where the steps pass an edge, or at an end of a run."""
    edges = list({edge for split in splits for edge in split.edges})
    crossings = dict(zip(edges, feature.crossings(edges).tolist(), strict=True))
    fixed = {LARGEST, *(x for first, last, _ in feature.runs for x in (below(first), last))}
    fixed.discard(-math.inf)
    cells = [*fixed, *crossings.values()]
    values = dict(zip(cells, feature.at(np.array(cells)).tolist(), strict=True))
    bands = []
    for split in splits:
        lasts = sorted(fixed.union(crossings[edge] for edge in split.edges))
        sides = [split.goes_left(values[last]) for last in lasts]
        changes = tuple(lasts[k] for k in range(len(lasts) - 1) if sides[k] != sides[k + 1])
        bands.append(_Bands(feature.field, changes, sides[0], split.goes_left(feature.empty)))
    return bands


def _check_shape(tree: Tree) -> None:
    """No node has two parents, and the root has none. So every way down ends in a leaf."""
    count = len(tree.splits)
    if count and all(len(each) == count for each in tree):
        inner = [node for node, split in enumerate(tree.splits) if split is not None]
        children = [side[node] for side in (tree.lefts, tree.rights) for node in inner]
        if len(set(children)) == len(children) and all(0 < each < count for each in children):
            return
    raise InvalidInput("the nodes of a tree do not form a tree")
