"""The five-bit step end to end: train or build a cascade, and map it forward and back."""

from itertools import combinations

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import npn
from npn.model.network.network import signals
from npn.model.units import boolean_inputs
from npn.reductions import (
    Examples,
    cascade_examples,
    longer_cascade,
    longer_cascade_examples,
    longer_cascades,
    quadrant_from_cascade,
    shorter_cascade,
)
from tests.npn.reductions.test_reductions import NAMES, assert_fits, table_of, with_unit_negated
from tests.support import cube, network

AND, XOR = (Examples(cube(2).tolist(), labels) for labels in ([0, 0, 0, 1], [0, 1, 1, 0]))
BITS = {"x0": "boolean", "x1": "boolean"}
ONE_UNIT = network(("u", {"x0": 1, "x1": 1}, 2), **BITS)
numbers = st.fractions(-3, 3, max_denominator=3)


@st.composite
def cascades(draw):
    units = []
    for k in range(draw(st.integers(1, 9))):
        sources = NAMES + [unit.name for unit in units[-1:]]
        units.append(npn.Unit(f"n{k}", {x: draw(numbers) for x in sources}, draw(numbers)))
    return npn.Network(boolean_inputs(NAMES), units, units[-1].name)


def examples_of(cascade):
    return Examples(cube(3).tolist(), cascade.predict(cube(3)).tolist())


def assert_comes_back(longer, examples):
    shorter = shorter_cascade(longer, examples)
    assert len(shorter.units) == len(longer.units) - 1
    assert_fits(shorter, examples)
    return shorter


def test_the_copies_are_those_of_the_manual():
    rows, labels = longer_cascade_examples(Examples([[0], [1]], [0, 1]))
    assert sorted(rows) == [tuple(row) for row in cube(6) if sum(row[1:]) < 5]
    assert labels == [[1, 0, own, 1, 0][sum(added)] for own, *added in rows]


@settings(max_examples=30)
@given(cascades(), st.data())
def test_any_cascade_goes_forward_and_comes_back_whichever_units_are_negated(cascade, data):
    examples = examples_of(cascade)
    longer = longer_cascade(cascade, examples)
    assert len(longer.units) == len(cascade.units) + 1
    assert_fits(longer, longer_cascade_examples(examples))
    for position in data.draw(st.sets(st.integers(0, len(cascade.units) - 1))):
        longer = with_unit_negated(longer, position)
    assert_comes_back(longer, examples)


@pytest.mark.parametrize(("examples", "units"), [(AND, 2), (XOR, 3)])
def test_a_trained_cascade_comes_back_whatever_the_signs_of_its_chain(examples, units):
    trained = npn.fit(*longer_cascade_examples(examples), "cascade", units=units).network
    assert len(trained.units) == units
    signs = set()
    for negations in cube(units - 1):
        cascade = trained
        for position in np.flatnonzero(negations):
            cascade = with_unit_negated(cascade, position)
        chain = zip(cascade.units, cascade.units[1:], strict=False)
        signs.add(tuple(above.weights[below.name] > 0 for below, above in chain))
        assert_comes_back(cascade, examples)
    assert len(signs) == 2 ** (units - 1)


def test_no_maps_to_no():
    with pytest.raises(npn.NoFit):
        npn.fit(*longer_cascade_examples(XOR), "cascade", units=2)


@pytest.mark.parametrize("pair", list(combinations(range(1, 6), 2)))
def test_a_pair_at_which_the_top_unit_does_the_work_is_passed_over(pair):
    examples = Examples([[0], [1]], [0, 1])
    right = longer_cascade(network(("u", {"x0": 1}, 1), x0="boolean"), examples)
    in_pair = {f"x{k}": 1 if k in pair else -1 for k in range(1, 6)}
    silent_there = npn.Unit("hidden", {x: -w for x, w in in_pair.items()} | {right.output: 5}, 4)
    top = npn.Unit("top", in_pair | {"x0": 1, "hidden": 100}, 3)
    assert_comes_back(npn.Network(right.inputs, [*right.units, silent_there, top], "top"), examples)


def test_two_steps_from_theorem_2_lead_back_to_a_quadrant():
    quadrant = npn.Unit("a", {"x0": 1, "x1": 1}, 1), npn.Unit("b", {"x0": -1, "x1": -1}, -1)
    examples = table_of(quadrant)
    for_two = cascade_examples(examples)
    for_three = longer_cascade_examples(for_two)
    three = longer_cascade(npn.fit(*for_two, "cascade").network, for_two)
    four = with_unit_negated(with_unit_negated(longer_cascade(three, for_three), 2), 0)
    two = shorter_cascade(assert_comes_back(four, for_three), for_two)
    assert table_of(quadrant_from_cascade(two, examples)) == examples


@settings(max_examples=10)
@given(cascades())
def test_the_outputs_of_the_hidden_units_are_a_certificate(cascade):
    """Membership in NP: from them alone, one linear program to a unit gives a cascade."""
    examples, units = examples_of(cascade), []
    guesses = [signals(cascade, dict(zip(NAMES, row, strict=True))) for row in examples.rows]
    for name in (unit.name for unit in cascade.units):
        sources = NAMES + [unit.name for unit in units[-1:]]
        rows = [[guess[x] for x in sources] for guess in guesses]
        found = npn.fit(rows, [guess[name] for guess in guesses], "perceptron", names=sources)
        (unit,) = found.network.units
        units.append(npn.Unit(name, unit.weights, unit.threshold))
    assert_fits(npn.Network(cascade.inputs, units, cascade.output), examples)


def test_inputs_may_be_left_out_or_stand_in_any_order():
    first = Examples(AND.rows, [0, 0, 1, 1])
    for cascade in (
        network(("u", {"x0": 1}, 1), x1="real", x0="real"),
        network(("x1", {"x0": -1}, 0), ("u", {"x1": -1}, 0), x0="boolean"),
    ):
        assert_comes_back(longer_cascade(cascade, first), first)


SKIPPING = network(("a", {"x0": 1}, 1), ("b", {"x1": 1}, 1), ("c", {"a": 1, "b": 1}, 2), **BITS)


@pytest.mark.parametrize("way", [longer_cascade, shorter_cascade])
@pytest.mark.parametrize(
    ("cascade", "examples", "message"),
    [
        (ONE_UNIT, XOR, "does not fit"),
        (ONE_UNIT, Examples([[0, 2]], [1]), "are bits"),
        (SKIPPING, AND, "reads more than the inputs and the unit before"),
        (npn.Network(SKIPPING.inputs, SKIPPING.units[:2], "a"), AND, "is its last unit"),
        (npn.Network(SKIPPING.inputs, [], "x0"), AND, "is its last unit"),
        (network(("u", {"age": 1}, 1), age="real"), AND, "age"),
        (None, AND, "expected a network"),
    ],
)
def test_bad_input_is_refused(way, cascade, examples, message):
    with pytest.raises(npn.InvalidInput, match=message):
        way(cascade, examples)


def test_too_many_copies_are_refused(monkeypatch):
    monkeypatch.setattr(longer_cascades, "MAX_CELLS", 4 * 31 * 7)
    assert len(longer_cascade_examples(AND).rows) == 4 * 31
    with pytest.raises(npn.InvalidInput, match="more than 868 bits"):
        longer_cascade_examples(Examples([*AND.rows, [0, 0]], [*AND.labels, 0]))
