"""The exact meaning of claims, which every witness must pass, against plain enumeration."""

from fractions import Fraction
from itertools import product

import pytest
from hypothesis import given
from hypothesis import strategies as st

import npn
from npn_proofs.cases.random_networks import picker
from npn_proofs.cases.random_trees import RandomTrees
from npn_spec import ZEROS, claim
from npn_spec.language.meaning import Instance
from npn_spec.language.representatives import View, representatives
from npn_spec.language.tree import Tree
from tests.support import network

GRID = [Fraction(k, 6) for k in range(7)]


def test_dependence_ranges_over_the_whole_interval():
    @claim("depends")
    def depends_on_y(case):
        f, y = case.network(), case.input("y")
        return case.project(f, onto=f.inputs, at=ZEROS).depends_on(y)

    def depends(x_type):
        tree = Tree(network(("u", {"x": 2, "y": 1}, "3/2"), x=x_type, y="real"))
        return not Instance(tree, {"y": "y"}).failed_clauses(depends_on_y.statement)

    assert depends("real")
    assert not depends("boolean")


@given(st.data())
def test_representatives_show_all_that_a_grid_shows(data):
    tree = RandomTrees("real").build(picker(data.draw))
    free = sorted(data.draw(st.sets(st.sampled_from(tree.inputs), max_size=3)))
    values = {x: [0, 1] if x in tree.booleans else GRID for x in tree.inputs}
    points = st.fixed_dictionaries({x: st.sampled_from(v) for x, v in values.items()})
    views = [View(data.draw(st.sampled_from(list(tree.units))), data.draw(points)) for _ in "pq"]

    def outputs(points):
        return {tuple(tree.fires(unit, at | point) for unit, at in views) for point in points}

    found = representatives(tree, free, views)
    grid = [dict(zip(free, row, strict=True)) for row in product(*(values[x] for x in free))]
    assert outputs(grid) <= outputs(found)
    for point in found:
        assert sorted(point) == free
        assert all(v in (0, 1) if x in tree.booleans else 0 <= v <= 1 for x, v in point.items())


def test_a_strict_unit_does_not_fire_at_a_tie():
    net = network(("u", {"x": 2}, 1), x="real")
    assert Tree(net).fires("u", {"x": Fraction(1, 2)})
    assert not Tree(net, frozenset("u")).fires("u", {"x": Fraction(1, 2)})


def test_a_body_that_branches_on_a_symbol_is_refused_at_its_line():
    @claim("branches")
    def branches(case):
        f = case.network()
        return f(ZEROS) if f.is_bottom_level() else ~f(ZEROS)

    line = branches.body.__code__.co_firstlineno + 3
    with pytest.raises(npn.InvalidInput, match=f"line {line}: branches: .*cannot branch"):
        _ = branches.statement
