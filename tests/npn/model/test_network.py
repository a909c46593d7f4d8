import pickle
from fractions import Fraction

import numpy as np
import pandas as pd
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

import npn
from npn.data.numbers import exact, roundest_between
from npn.model.network.network import signals
from npn_proofs.strategies import networks, samples
from tests.support import network

pytestmark = pytest.mark.trusted

SUM = network(("u", {"a": 1, "b": 1}, "0.3"), a="real", b="real")


def by_definition(net, row):
    return signals(net, dict(zip(net.names, map(exact, row), strict=True)))[net.output]


@pytest.mark.parametrize(
    ("row", "label"),
    [
        ([0.1, 0.2], 1),
        ([0.3, 0.0], 1),
        ([0.29999999999999993, 0.0], 0),
        ([0.3, -1e-300], 0),
        ([1e308, 1e308], 1),
        ([1e17, -1e17], 0),
        ([Fraction(1, 10**400), Fraction(3, 10) - Fraction(1, 10**400)], 1),
        ([10**400, -(10**400)], 0),
    ],
)
def test_ties_are_decided_exactly(row, label):
    assert SUM.predict([row]).tolist() == [label]


def test_a_float32_means_what_it_prints_as():
    tie = network(("u", {"a": -1}, "-0.3"), a="real")
    assert tie.predict(np.array([[0.3]], np.float32)).tolist() == [1]


def test_large_integers_keep_their_last_digit():
    net = network(("u", {"a": 1}, 2**60 + 1), a="integer")
    assert net.predict([[2**60], [2**60 + 1]]).tolist() == [0, 1]


numbers = st.floats(allow_nan=False, allow_infinity=False) | st.integers() | st.fractions()


@given(st.lists(st.tuples(numbers, numbers), min_size=1, max_size=5), st.integers(-1, 1))
def test_prediction_is_exact_next_to_any_threshold(terms, side):
    weights = {f"x{k}": weight for k, (weight, _) in enumerate(terms)}
    total = sum(exact(weight) * exact(value) for weight, value in terms)
    unit = ("u", weights, total + side * Fraction(1, 10**700))
    net = network(unit, **dict.fromkeys(weights, "real"))
    assert net.predict([[value for _, value in terms]]).tolist() == [int(side <= 0)]


@given(st.data())
def test_prediction_follows_the_definition(data):
    net = data.draw(networks())
    rows = data.draw(samples(net))
    assert net.predict(rows).tolist() == [by_definition(net, row) for row in rows]


@given(st.data())
def test_a_projection_agrees_with_its_network(data):
    net = data.draw(networks())
    row = dict(zip(net.names, data.draw(samples(net, max_rows=1))[0], strict=True))
    fixed = data.draw(st.sets(st.sampled_from(net.names)))
    projection = net.project({name: row[name] for name in fixed})
    assert set(projection.names) == set(net.names) - fixed
    rest = [row[name] for name in projection.names]
    assert by_definition(projection, rest) == by_definition(net, row.values())


@given(st.data())
def test_the_normal_form_is_monotone_and_agrees_on_its_domain(data):
    net = data.draw(networks())
    rows = data.draw(samples(net))
    form = npn.monotone_normal_form(net, dict(zip(net.names, zip(*rows, strict=True), strict=True)))
    scaled = [list(form.normalise(dict(zip(net.names, r, strict=True))).values()) for r in rows]
    assert all(w >= 0 for unit in form.network.units for w in unit.weights.values())
    assert all(0 <= value <= 1 for row in scaled for value in row)
    assert form.network.predict(scaled).tolist() == net.predict(rows).tolist()


def test_a_chain_5000_deep_loads_evaluates_and_prints(tmp_path):
    units = [(f"u{k + 1}", {f"u{k}": -1}, 0) for k in range(5000)]
    network(*units, u0="boolean").save(tmp_path / "chain.json")
    chain = npn.load(tmp_path / "chain.json")
    assert chain.predict([[0], [1]]).tolist() == [0, 1]
    assert str(chain).splitlines()[-2:] == ["u5000 = u4999 <= 0", "output: u5000"]
    assert pickle.loads(pickle.dumps(chain)) == chain


def test_rules_read_as_a_person_would_write_them():
    net = network(
        ("u1", {"age": 1}, 65),
        ("u2", {"pulse rate": -1}, -60),
        ("u3", {"u1": "3/2", "u2": -1}, "1/3"),
        **{"age": "real", "pulse rate": "integer"},
    )
    assert str(net).splitlines() == [
        "u1 = age >= 65",
        'u2 = "pulse rate" <= 60',
        "u3 = 1.5*u1 - u2 >= 1/3",
        "output: u3",
    ]


def test_a_network_cannot_be_changed():
    with pytest.raises(AttributeError):
        SUM.output = "a"
    with pytest.raises(TypeError):
        SUM.units[0].weights["a"] = 2


@pytest.mark.parametrize("frame", [pd.DataFrame, pl.DataFrame])
def test_a_frame_is_matched_by_name(frame):
    net = network(("u", {"a": 1, "b": -1}, 1), a="real", b="real")
    assert net.predict(frame({"id": ["p", "q"], "b": [0, 5], "a": [1, 2]})).tolist() == [1, 0]


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ([[0, float("nan")]], "row 1, column 'b': nan is not a finite"),
        ([[0, 1], [float("inf"), 1]], "row 2, column 'a': inf is not a finite"),
        ([[0, 1], [1]], "row 2 has 1 values, but row 1 has 2"),
        ([[0, "high"]], "row 1, column 'b': 'high' is text"),
        ([[0, 1, 2]], "3 columns, but there are 2 inputs"),
        ([0, 1], "two dimensions"),
        (pd.DataFrame({"a": [1]}), "no column 'b'"),
    ],
)
def test_bad_rows_are_named(rows, message):
    with pytest.raises(npn.InvalidInput, match=message):
        SUM.predict(rows)


@given(st.fractions(), st.fractions().filter(lambda gap: gap > 0))
def test_the_roundest_number_lies_in_its_interval(low, gap):
    assert low < roundest_between(low, low + gap) <= low + gap
