"""The points that decide a claim about real inputs, against a grid on random networks."""

from fractions import Fraction
from itertools import product

from hypothesis import given
from hypothesis import strategies as st

from npn_proofs.cases.random_networks import picker
from npn_proofs.cases.random_trees import RandomTrees
from npn_spec.language.representatives import View, representatives

GRID = [Fraction(k, 6) for k in range(7)]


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
