"""Each reduction end to end: solve its result with the tools, and map the solution back."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import npn
from npn import decide, reductions
from npn.model.units import in_whole_numbers
from npn.reductions import Examples
from npn_proofs.cases.random_samples import bit_samples, grid_samples
from npn_spec.lv import brute_force, section_4, theorem_4
from tests.support import cube

NAMES = ["x0", "x1", "x2"]
PARITY = Examples(cube(3), cube(3).sum(axis=1) % 2)
weights = st.fixed_dictionaries(dict.fromkeys(NAMES, st.integers(-3, 3)))
thresholds = st.integers(-2, 2) | st.sampled_from([-40, 40])
halfspaces = st.builds(npn.Unit, st.just("n"), weights, thresholds)


def table_of(quadrant):
    rows = cube(3).tolist()
    points = [dict(zip(NAMES, row, strict=True)) for row in rows]
    return Examples(rows, [int(all(half.fires(p) for half in quadrant)) for p in points])


def assert_fits(net, examples):
    assert net.predict(examples.rows).tolist() == examples.labels


@given(st.tuples(halfspaces, halfspaces), st.integers(2, 5))
def test_a_quadrant_gives_a_cascade_and_comes_back(quadrant, units):
    cascade = reductions.cascade_from_quadrant(quadrant, 3, units)
    assert_fits(cascade, reductions.cascade_examples(examples := table_of(quadrant), units))
    assert table_of(reductions.quadrant_from_cascade(cascade, examples)) == examples


def with_unit_negated(cascade, position):
    """The same function, with the weight on this hidden unit turned round."""
    units = list(cascade.units)
    hidden, above = units[position : position + 2]
    whole, threshold = in_whole_numbers(hidden)
    chain = above.weights.get(hidden.name, 0)
    units[position : position + 2] = [
        npn.Unit(hidden.name, {x: -w for x, w in whole.items()}, 1 - threshold),
        npn.Unit(above.name, {**above.weights, hidden.name: -chain}, above.threshold - chain),
    ]
    return npn.Network(cascade.inputs, units, cascade.output)


@settings(max_examples=20)
@given(st.tuples(halfspaces, halfspaces), st.booleans())
def test_a_trained_cascade_gives_a_quadrant_whatever_the_sign_of_its_chain(quadrant, negate):
    examples = table_of(quadrant)
    copies = reductions.cascade_examples(examples)
    cascade = npn.fit(*copies, "cascade").network
    if negate:
        cascade = with_unit_negated(cascade, 0)
    assert_fits(cascade, copies)
    assert table_of(reductions.quadrant_from_cascade(cascade, examples)) == examples


@given(st.tuples(halfspaces, halfspaces), st.integers(3, 5), st.data())
def test_a_long_cascade_comes_back_whichever_units_are_negated(quadrant, units, data):
    examples = table_of(quadrant)
    cascade = reductions.cascade_from_quadrant(quadrant, 3, units)
    for position in data.draw(st.sets(st.integers(0, units - 2), min_size=1)):
        cascade = with_unit_negated(cascade, position)
    assert_fits(cascade, reductions.cascade_examples(examples, units))
    assert table_of(reductions.quadrant_from_cascade(cascade, examples)) == examples


@pytest.mark.parametrize("units", [2, 3])
def test_no_maps_to_no(units):
    with pytest.raises(npn.NoFit):
        npn.fit(*reductions.cascade_examples(PARITY, units), "cascade", units=units)


@given(weights, thresholds, thresholds)
def test_a_slab_gives_a_restricted_cascade_and_comes_back(a, low, high):
    slab = npn.Unit("n1", a, low), npn.Unit("n2", {x: -w for x, w in a.items()}, high)
    cascade = reductions.restricted_cascade_from_slab(slab, 3)
    assert_fits(cascade, reductions.cascade_examples(examples := table_of(slab)))
    first, second = reductions.slab_from_restricted_cascade(cascade, examples)
    assert table_of((first, second)) == examples
    assert all(first.weights[x] == -second.weights[x] for x in NAMES)


@settings(max_examples=25)
@given(bit_samples())
def test_opt_mpd_with_the_real_solver_finds_a_smallest_disjunction(sample):
    examples = Examples(sample.rows, sample.labels)
    every = [tuple(k for k, bit in enumerate(d) if bit) for d in theorem_4._disjunctions(examples)]
    found = reductions.smallest_disjunction(examples)
    assert found in ([each for each in every if len(each) == min(map(len, every))] or [None])


@settings(max_examples=15)
@given(grid_samples(), st.integers(1, 3))
def test_the_rectangle_architecture_trains_just_if_so_many_rectangles_cover(sample, count):
    positives = section_4._positives(sample.labels)
    least = brute_force.smallest_cover(positives, section_4._rectangles(sample))
    architecture = reductions.rectangle_architecture(count)
    try:
        found = npn.fit(sample.rows, sample.labels, "architecture", architecture=architecture)
    except npn.NoFit:
        assert least > count
        return
    rectangles = [list(each.values()) for each in reductions.rectangles_in(found.network)]
    assert least <= len(rectangles) <= count
    inside = [
        any(a <= x <= b and c <= y <= d for (a, b), (c, d) in rectangles) for x, y in sample.rows
    ]
    assert tuple(inside) == sample.labels


literals = st.sampled_from([1, -1, 2, -2, 3, -3])


@pytest.mark.slow
@settings(max_examples=30)
@given(st.lists(st.lists(literals, min_size=1, max_size=3), max_size=5))
def test_the_gadgets_of_theorem_9_answer_quantified_formulas(clauses):
    def holds(*bits):
        return all(any(bits[abs(k) - 1] == (k > 0) for k in clause) for clause in clauses)

    net, bits = reductions.formula_net(clauses, 3), (0, 1)
    is_satisfiable = any(holds(*row) for row in cube(3))
    assert decide.nonzero(net).holds == is_satisfiable
    assert decide.shrinkable(reductions.shrinking_gadget(net), 1).holds != is_satisfiable

    good = [{"x1": x} for x in bits if all(holds(x, *rest) for rest in cube(2))]
    answer = decide.member(*reductions.membership_gadget(net, ["x1"]))
    assert reductions.assignment_in(answer.network) in good if answer else not good

    good = [{"x1": x} for x in bits if all(any(holds(x, y, z) for z in bits) for y in bits)]
    first, second = reductions.noncontainment_gadget(net, ["x1"], ["x2"])
    answer = decide.contains(second, first)
    assert not good if answer else reductions.assignment_in(answer.network) in good
    assert decide.same_power(reductions.union_gadget(first, second), second).holds == answer.holds
