"""Listing the trees, and the places on them."""

from collections import Counter

import pytest

from npn_proofs.engines.bounded.shapes import INPUT, Size, _trees, placements, shapes, skeleton
from tests.proofs.solving.terms import NESTED, ONE, PAIR, g, i, j, p, some

pytestmark = pytest.mark.trusted


@pytest.fixture(autouse=True)
def _nothing_is_remembered():
    for function in (shapes, _trees, skeleton):
        function.cache_clear()


def nodes(shape):
    return 1 + sum(map(nodes, shape))


def placed(shape, *choices):
    return [" ".join(each.values()) for each in placements(skeleton(shape), choices)]


def test_up_to_the_bound_on_units_a_unit_may_read_one_bit():
    assert shapes(Size(1, "boolean", 3)) == (ONE, (ONE,), ((ONE,),))
    assert shapes(Size(2, "boolean", 2)) == (PAIR, NESTED, (PAIR,))


def test_past_the_bound_a_unit_may_still_read_one_real_input():
    assert shapes(Size(2, "boolean", 1)) == (PAIR,)
    assert shapes(Size(2, "real", 1)) == (PAIR, NESTED, (ONE, ONE))


def test_the_shapes_without_spare_units_are_counted_by_a000669():
    assert [len(shapes(Size(n, "boolean", 1))) for n in range(1, 7)] == [1, 1, 2, 5, 12, 33]


@pytest.mark.parametrize("domain", ["boolean", "real"])
def test_all_shapes_of_up_to_six_nodes_are_counted_by_a000081(domain):
    every = [shape for n in range(1, 6) for shape in shapes(Size(n, domain, 6 - n))]
    assert len(set(every)) == len(every)
    counts = Counter(map(nodes, every))
    assert [counts[n] for n in range(2, 7)] == [1, 2, 4, 9, 20]


def test_a_skeleton_names_its_inputs_from_the_left_and_its_units_from_below():
    tree = skeleton((INPUT, PAIR))
    assert (tree.inputs, tree.network.output) == (("x0", "x1", "x2"), "u2")
    assert {name: (dict(unit.weights), unit.threshold) for name, unit in tree.units.items()} == {
        "u1": ({"x1": 1, "x2": 1}, 0),
        "u2": ({"x0": 1, "u1": 1}, 0),
    }


def test_only_inputs_and_units_are_placed():
    assert list(placements(skeleton(ONE), [some, i, p, g])) == [{"i": "x0", "g": "u1"}]
    assert list(placements(skeleton(ONE), [some, p])) == [{}]


def test_a_placement_is_skipped_only_if_it_mirrors_an_earlier_one():
    assert placed(PAIR, i, j) == ["x0 x0", "x0 x1"]
    assert placed(NESTED, i, j) == ["x0 x0", "x0 x1", "x1 x0", "x1 x1"]
    assert placed((PAIR, PAIR), i, j) == ["x0 x0", "x0 x1", "x0 x2"]
    assert placed((PAIR, PAIR), g, i) == ["u1 x0", "u1 x2", "u3 x0"]
    assert placed(((ONE,),), g) == ["u1", "u2", "u3"]
