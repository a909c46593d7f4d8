"""Splits, and the terms that are made of them: right on each cell, with no needless branch."""

import math
import random
from fractions import Fraction
from itertools import combinations, product

import pytest

from npn.errors import InvalidInput
from npn.formats.fitted import trees
from npn.formats.fitted.features import OfCategories, OfNumbers, Run, Unreadable, raw
from npn.formats.fitted.floats import LARGEST, above, below
from npn.formats.fitted.trees import Builder, Split, Tree, at_most, less_than, within
from npn.model.conditions import Field, IsEmpty, OneOf, cut
from npn.model.scores import Branch, Leaf, nodes_of

pytestmark = pytest.mark.trusted

INF, NAN = math.inf, math.nan
FULL, GAPPED = Field("a", "real"), Field("a", "real", may_be_empty=True)
RELATIONS = {"<": float.__lt__, "<=": float.__le__, ">": float.__gt__, ">=": float.__ge__}


def holds(test, cell):
    if isinstance(test, IsEmpty):
        return cell != cell
    if isinstance(test, OneOf):
        return cell in test.categories
    return RELATIONS[test.relation](cell, float(test.bound))


def way_down(builder, term, cell):
    """The sides that are taken, and the leaf's value."""
    sides = []
    while isinstance(term, Branch):
        sides.append(holds(builder.tests[term.signal], cell))
        term = term.then if sides[-1] else term.otherwise
    return tuple(sides), term.constant


def count_leaves(term):
    return sum(isinstance(each, Leaf) for each in nodes_of(term))


def full_tree(splits):
    """Level by level. The value of a leaf is its position."""
    count = 2 * len(splits) + 1
    nodes = [*splits, *[None] * (len(splits) + 1)]
    return Tree(nodes, range(1, 2 * count, 2), range(2, 2 * count + 1, 2), range(count))


def test_ranges_may_overlap_touch_be_endless_or_be_empty():
    ranges = [(-INF, 0.0), (1.0, 1.0), (above(1.0), 2.0), (0.0, 3.0), (2.0, 1.0), (3.0, INF)]
    ranges.append((1.5, 1.5))
    cells = [-INF, INF, *(x for k in range(4) for x in (below(k), k, above(k), k + 0.5))]
    for some in (each for count in range(4) for each in combinations(ranges, count)):
        split = within(0, some, False)
        wanted = [any(first <= x <= last for first, last in some) for x in cells]
        assert list(map(split.goes_left, cells)) == wanted
        assert list(split.edges) == sorted(set(split.edges))


@pytest.mark.parametrize("bound", [-INF, -LARGEST, 0.0, INF])
def test_a_strict_bound_may_be_endless(bound):
    for value in (-INF, -LARGEST, below(0.0), 0.0, LARGEST, INF):
        assert less_than(0, bound, True).goes_left(value) == (value < bound)


@pytest.mark.parametrize(("leaves", "size"), [([1.0, -3.0], 3), ([2.0, -1.0], 2)])
def test_the_size_of_a_tree_is_that_of_its_greatest_leaf(leaves, size):
    assert full_tree([at_most(0, 0.0, True)])._replace(values=[99.0, *leaves]).size == size


@pytest.mark.parametrize("field", [FULL, GAPPED])
def test_a_tree_on_bands_gives_each_cell_its_leaf_and_has_no_leaf_that_none_reaches(field):
    rng, edges = random.Random(0), [0.0, 1.0, above(1.0), 2.0, 3.0]
    cells = [-LARGEST, *edges, *map(above, edges), LARGEST] + [NAN] * field.may_be_empty
    for _ in range(40):
        splits = [
            Split(0, tuple(sorted(rng.sample(edges, count))), *rng.choices([False, True], k=2))
            for count in [*rng.choices(range(4), k=6), 2]
        ]
        builder = Builder([raw(field)])
        (term,) = builder.terms([full_tree(splits)])
        for cell in cells:
            node = 0
            while node < len(splits):
                node = 2 * node + (1 if splits[node].goes_left(cell) else 2)
            assert way_down(builder, term, cell)[1] == node
        assert len({way_down(builder, term, cell) for cell in cells}) == count_leaves(term)


@pytest.mark.parametrize(
    ("field", "split", "tests"),
    [
        (GAPPED, at_most(0, 0.1, False), [("<=", "0.1")]),
        (GAPPED, at_most(0, 0.1, True), [(">", "0.1")]),
        (GAPPED, less_than(0, 0.1, False), [("<", "0.1")]),
        (GAPPED, less_than(0, 0.1, True), [(">=", "0.1")]),
        (FULL, at_most(0, 0.1, True), [("<=", "0.1")]),
        (FULL, at_most(0, 2.0**52, True), [("<=", 2**52)]),
        (FULL, at_most(0, INF, False), []),
    ],
)
def test_a_cut_off_is_one_test_with_the_shorter_number(field, split, tests):
    builder = Builder([raw(field)])
    builder.terms([full_tree([split])])
    assert list(builder.tests.values()) == [cut("a", how, Fraction(x)) for how, x in tests]


def test_a_tree_of_plain_cut_offs_keeps_its_shape_as_its_export_does():
    falling = OfNumbers(FULL, NAN, runs=(Run(-LARGEST, 0.0, 1.0), Run(-LARGEST, LARGEST, 0.0)))
    for feature in raw(FULL), raw(FULL).clipped(0.0, 1.0), falling:
        (term,) = Builder([feature]).terms([full_tree([at_most(0, 0.5, True)] * 3)])
        assert count_leaves(term) == 4


@pytest.mark.parametrize("may_be_empty", [False, True])
def test_a_split_on_categories_is_at_most_one_test(may_be_empty):
    field = Field("town", "category", tuple("wxyz"), may_be_empty)
    for *values, empty in product([0.0, 1.0], repeat=5):
        builder = Builder([OfCategories(field, empty, tuple(values))])
        term, again = builder.terms([full_tree([at_most(0, x, True)]) for x in (0.5, 0.7)])
        wanted = dict(zip("wxyz", values, strict=True)) | ({NAN: empty} if may_be_empty else {})
        assert {x: way_down(builder, term, x)[1] - 1 for x in wanted} == wanted
        assert term == again
        assert count_leaves(term) == len(set(wanted.values()))
        for test in builder.tests.values():
            if not may_be_empty:  # it names the fewer; and of as many, those that go left
                named = [wanted[x] for x in test.categories]
                assert named == [0, 0] or len(named) == 1
            else:
                assert isinstance(test, IsEmpty) == (len(set(values)) == 1)


def test_the_limit_on_copies_counts_those_of_all_trees_and_nothing_else(monkeypatch):
    copying = full_tree([within(0, [(1.0, 1.0)], False)])  # one more leaf
    pruned = full_tree([at_most(0, INF, False)])  # one leaf fewer
    plain = full_tree([at_most(0, 0.0, False)])
    monkeypatch.setattr(trees, "MOST_COPIES", 2)
    assert len(Builder([raw(FULL)]).terms([plain, copying, pruned, copying, plain])) == 5
    with pytest.raises(Unreadable):
        Builder([raw(FULL)]).terms([pruned, copying, copying, copying])


@pytest.mark.parametrize(
    "damage",
    [
        {"splits": [], "lefts": [], "rights": [], "values": []},
        {"splits": [at_most(-1, 0.0, True), None, None]},
    ],
)
def test_a_tree_without_nodes_or_on_a_negative_feature_is_refused(damage):
    with pytest.raises(InvalidInput):
        Builder([raw(FULL)]).terms([full_tree([at_most(0, 0.0, True)])._replace(**damage)])


def test_the_time_is_checked_for_each_feature_and_each_tree(monkeypatch):
    checks = []
    monkeypatch.setattr(trees, "check_time", lambda: checks.append(True))
    Builder([raw(FULL)] * 2).terms([full_tree([at_most(k, 0.0, True)]) for k in (0, 1, 1)])
    assert len(checks) == 2 + 3
