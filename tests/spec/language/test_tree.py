"""The networks that claims range over, and the points that stand for all values of their inputs."""

from fractions import Fraction
from itertools import product

import pytest

import npn
from npn_spec.language.representatives import View, representatives
from npn_spec.language.tree import Tree
from tests.spec.language.support import refused, tree

pytestmark = pytest.mark.trusted

NO_TREE = "the network must be one tree that holds every input and unit"
GRID = [Fraction(k, 4) for k in range(5)]


@pytest.mark.parametrize(
    ("units", "strict", "message"),
    [
        ([("u", {"x": 1}, 1)], (), NO_TREE),
        ([("v", {"y": 1}, 1), ("u", {"x": 1}, 1)], (), NO_TREE),
        ([("v", {"x": 1, "y": 1}, 1), ("u", {"v": 1, "x": 1}, 1)], (), NO_TREE),
        (
            [("v", {}, 1), ("u", {"v": 1, "x": 1, "y": 1}, 1)],
            (),
            "every unit must read an input or another unit",
        ),
        ([("u", {"x": 1, "y": 1}, 1)], ["x"], "only a unit can be strict"),
    ],
)
def test_what_is_no_tree_is_refused(units, strict, message):
    with refused(message):
        tree(*units, strict=strict, x="real", y="real")


def test_an_input_alone_is_no_tree():
    with refused(NO_TREE):
        Tree(npn.Network([npn.Input("x", "boolean")], [], "x"))


def test_a_tree_knows_its_parts():
    net = tree(("v", {"x": 2}, 1), ("u", {"v": -1, "y": 3}, 0), x="real", y="boolean")
    assert (net.inputs, list(net.units), net.booleans) == (("x", "y"), ["v", "u"], {"y"})
    assert net.parent == {"x": "v", "v": "u", "y": "u"}
    assert net.weight == {"x": 2, "v": -1, "y": 3}
    assert net.below == {"x": {"x"}, "y": {"y"}, "v": {"x"}, "u": {"x", "y"}}


@pytest.mark.parametrize(
    ("strict", "fired"), [((), [0, 1, 1]), (["v"], [0, 0, 1]), ("uv", [0] * 3)]
)
def test_a_strict_unit_does_not_fire_at_a_tie(strict, fired):
    net = tree(("v", {"x": 2}, 1), ("u", {"v": 1}, 1), strict=strict, x="real")
    assert [net.fires("u", {"x": x}) for x in (0, Fraction(1, 2), 1)] == fired


def outputs(net, views, points):
    return [tuple(net.fires(unit, at | point) for unit, at in views) for point in points]


def assert_as_on_a_grid(net, free, views):
    """The grid is fine enough to show all that these small networks can do."""
    found = representatives(net, free, views)
    values = {x: [0, 1] if x in net.booleans else GRID for x in free}
    grid = [dict(zip(free, row, strict=True)) for row in product(*values.values())]
    assert set(outputs(net, views, found)) == set(outputs(net, views, grid))
    for point in found:
        assert sorted(point) == sorted(free)
        assert all(v in (0, 1) if x in net.booleans else 0 <= v <= 1 for x, v in point.items())


@pytest.mark.parametrize("strict", [(), "u"], ids=["weak", "strict"])
def test_representatives_show_all_that_one_unit_can_do_in_three_views(strict):
    views = [View("u", {"z": z}) for z in (0, Fraction(1, 2), 1)]
    for x, y in [(1, 0), (-1, 0), (1, -2), (2, 1), (0, 0)]:
        for threshold in range(-2, 5):
            unit = ("u", {"x": x, "y": y, "z": 1}, threshold)
            assert_as_on_a_grid(
                tree(unit, strict=strict, x="real", y="real", z="real"), "xy", views
            )


@pytest.mark.parametrize("strict", [(), "v", "uw"], ids=["weak", "v", "uw"])
def test_representatives_show_all_that_units_inside_a_tree_can_do_together(strict):
    units = [
        ("v", {"x": 2, "a": 1}, 2),
        ("w", {"b": -1, "c": 2}, 0),
        ("u", {"v": 2, "w": -3, "d": 1}, 0),
    ]
    net = tree(*units, strict=strict, x="real", **dict.fromkeys("abcd", "boolean"))
    for first, second in product("uvw", repeat=2):
        views = [View(first, {"a": 0, "c": 1}), View(second, {"a": 1, "c": 0})]
        assert_as_on_a_grid(net, "xbd", views)
