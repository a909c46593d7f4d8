import math
import tempfile
from fractions import Fraction
from itertools import product

import numpy as np
import pulp
import pytest
from hypothesis import given
from hypothesis import strategies as st

import npn
from npn.data.containers import sample_of
from npn.errors import InternalError
from npn.separability import cbc, perceptron, proposals
from npn.separability.certificate import Conflict
from npn.separability.means import balancing_multipliers
from npn.separability.perceptron import fit_perceptron
from tests.support import cube, write

pytestmark = pytest.mark.trusted

AND = [0, 0, 0, 1]


def fit(rows, labels):
    """The result, after a check of its own."""
    table, labels = sample_of(rows).table(), np.array(labels, bool)
    result = fit_perceptron(table, labels, "u")
    if isinstance(result, Conflict):
        assert result.holds(table, labels)
    else:
        assert [result.fires(table.row(r)) for r in range(table.height)] == labels.tolist()
    return result


@pytest.mark.parametrize(
    ("low", "high"), [(1700000000, 1700000001), (1.0, 1 + 2**-52), (0.0, 5e-324), (0.3, 0.1 + 0.2)]
)
def test_close_values_are_separated(low, high):
    assert isinstance(fit([[low], [high]], [0, 1]), npn.Unit)
    assert isinstance(fit([[low, 0], [low, 1], [high, 0], [high, 1], [0, 1]], [*AND, 0]), npn.Unit)


def test_an_unused_column_gets_no_weight():
    assert list(fit([[0, 0], [1, 0]], [0, 1]).weights) == ["x0"]


def test_104_functions_of_3_inputs_are_threshold_functions():
    results = [fit(cube(3), labels) for labels in product((0, 1), repeat=8)]
    assert sum(isinstance(result, npn.Unit) for result in results) == 104


def test_a_false_certificate_is_rejected():
    quarter = dict.fromkeys(range(4), Fraction(1, 4))
    assert Conflict(quarter).holds(sample_of(cube(2)).table(), np.array([0, 1, 1, 0], bool))
    assert not Conflict(quarter).holds(sample_of(cube(2)).table(), np.array([0, 0, 1, 1], bool))
    assert not Conflict({}).holds(sample_of(cube(2)).table(), np.array([0, 1, 1, 0], bool))


def test_a_comparator_too_steep_for_floats_is_fitted():
    bits = 60
    rows = [[int(k == j) for k in range(bits)] + [0] for j in range(bits)]
    rows += [[-1] * j + [1] + [0] * (bits - j - 1) + [0] for j in range(bits)]
    assert isinstance(fit([*rows, [0] * (bits + 1)], [1] * 2 * bits + [0]), npn.Unit)


@given(st.lists(st.tuples(*[st.integers(-2, 2)] * 3, st.booleans()), min_size=1, max_size=12))
def test_the_exact_simplex_alone_gives_the_same_verdict(labelled):
    rows, labels = [row[:3] for row in labelled], [row[3] for row in labelled]
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(proposals, "widest_margin", lambda *_: None)
        alone = fit(rows, labels)
    assert type(alone) is type(fit(rows, labels))


def test_a_wrong_proposal_is_not_believed(monkeypatch):
    for margin in (1.0, 0.0):
        wrong = cbc.Proposal(np.array([1.0, -1.0]), 0.0, margin, np.array([0, 1]))
        monkeypatch.setattr(proposals, "widest_margin", lambda *_, wrong=wrong: wrong)
        assert isinstance(fit(cube(2), AND), npn.Unit)


def test_cbc_stopped_by_a_limit_proposes_nothing(tmp_path, monkeypatch):
    points = np.random.default_rng(0).normal(size=(40, 6))
    assert cbc.widest_margin(points, points.sum(axis=1) > 0).margin > 0
    real = pulp.PULP_CBC_CMD.pulp_cbc_path
    limited = write(tmp_path / "cbc", f'#!/bin/sh\nexec "{real}" -maxIterations 1 "$@"\n')
    limited.chmod(0o700)
    monkeypatch.setenv("NPN_CBC", str(limited))
    assert cbc.widest_margin(points, points.sum(axis=1) > 0) is None
    assert isinstance(fit(points, points.sum(axis=1) > 0), npn.Unit)


def test_a_temporary_folder_may_have_a_space(tmp_path, monkeypatch):
    (tmp_path / "my files").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "my files"))
    points = np.random.default_rng(1).normal(size=(9, 2))
    assert cbc.widest_margin(points, points[:, 0] > 0).margin > 0


def test_a_missing_cbc_says_what_to_do(monkeypatch):
    monkeypatch.setenv("NPN_CBC", "no-such-cbc")
    with pytest.raises(npn.InvalidInput, match="set NPN_CBC"):
        fit(cube(2), AND)


def without_the_exact_simplex(monkeypatch):
    monkeypatch.setattr(perceptron, "GordanSystem", lambda _: pytest.fail("it is slow"))


@pytest.mark.parametrize("kind", ["real", "boolean", "one-hot", "tall"])
def test_floats_find_the_rows_of_a_wide_certificate(kind, monkeypatch):
    without_the_exact_simplex(monkeypatch)
    random = np.random.default_rng(0)
    rows = random.normal(size=(2000 if kind == "tall" else 100, 20))
    labels = random.integers(2, size=len(rows))
    if kind == "tall":  # one wrong label, which a round on the first few rows may miss
        labels = rows.sum(axis=1) > 0
        labels[np.argmax(rows.sum(axis=1))] = False
    elif kind != "real":
        rows = rows > 0
    if kind == "one-hot":
        rows = np.column_stack([rows, ~rows[:, :5]])
    assert isinstance(fit(rows, labels), Conflict)


def test_false_multipliers_are_not_believed(monkeypatch):
    monkeypatch.setattr(proposals, "balancing_multipliers", lambda vectors: [1] * len(vectors))
    random = np.random.default_rng(0)
    with pytest.raises(InternalError):
        fit_perceptron(
            sample_of(random.normal(size=(60, 14))).table(), random.random(60) < 0.5, "u"
        )


@pytest.mark.parametrize(
    ("vectors", "expected"),
    [
        ([[2, 0], [-1, 0], [0, 1]], [1, 2, 0]),
        ([[2, 0], [1, 0], [0, 1]], None),
        ([[1, 0], [0, 1]], None),
    ],
)
def test_vectors_balance_only_under_multipliers_of_one_sign(vectors, expected):
    found = balancing_multipliers(np.array(vectors, object))
    assert (found and [m // math.gcd(*found) for m in found]) == expected
