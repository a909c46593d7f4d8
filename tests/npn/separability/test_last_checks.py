"""Whatever floats propose, or fail to, the answer for one unit is exact."""

from fractions import Fraction

import numpy as np
import pytest

import npn
from npn.data.containers import sample_of
from npn.errors import InternalError
from npn.separability import perceptron, proposals
from npn.separability.certificate import Conflict
from npn.separability.perceptron import fit_perceptron, quick_unit
from tests.support import cube

pytestmark = pytest.mark.trusted

SQUARE = sample_of(cube(2)).table()
AND, XOR = np.array([0, 0, 0, 1], bool), np.array([0, 1, 1, 0], bool)
OR_UNIT = npn.Unit("u", {"x0": 1, "x1": 1}, 1)


def outputs(unit, table):
    return [unit.fires(table.row(k)) for k in range(table.height)]


@pytest.fixture
def without_cbc(monkeypatch):
    """It fails each time. The list has an entry to each."""
    calls = []
    monkeypatch.setattr(proposals, "widest_margin", lambda *_: calls.append("asked"))
    return calls


@pytest.mark.parametrize("wrong", [OR_UNIT, Conflict({0: Fraction(1), 3: Fraction(1)})])
def test_a_wrong_answer_is_never_returned(monkeypatch, wrong):
    monkeypatch.setattr(perceptron, "by_floats", lambda *_, **__: wrong)
    with pytest.raises(InternalError):
        fit_perceptron(SQUARE, AND, "u")


def test_a_quick_unit_is_right_or_there_is_none(monkeypatch):
    assert outputs(quick_unit(SQUARE, AND, "u"), SQUARE) == AND.tolist()
    assert quick_unit(SQUARE, XOR, "u") is None
    monkeypatch.setattr(perceptron, "by_newton", lambda *_: (None, OR_UNIT))
    with pytest.raises(InternalError):
        quick_unit(SQUARE, AND, "u")


@pytest.mark.parametrize("label", [False, True])
def test_rows_of_one_class_get_a_constant(label):
    assert outputs(fit_perceptron(SQUARE, np.full(4, label), "u"), SQUARE) == [label] * 4


@pytest.mark.usefixtures("without_cbc")
def test_exact_arithmetic_alone_finds_a_certificate_for_rows_with_fractions():
    table = sample_of([[0.5, 0], [0.25, 3], [2, 0.1], [3, 3]]).table()
    assert fit_perceptron(table, XOR, "u").rows == [0, 1, 2, 3]


@pytest.mark.usefixtures("without_cbc")
def test_a_unit_of_exact_arithmetic_gets_small_weights_or_else_keeps_its_own(monkeypatch):
    table = sample_of([[0, 0], [0, 101], [103, 0], [103, 101]]).table()
    assert dict(fit_perceptron(table, AND, "u").weights) == {"x0": 1, "x1": 1}
    monkeypatch.setattr(perceptron, "simplest_unit", lambda *_: None)
    assert outputs(fit_perceptron(table, AND, "u"), table) == AND.tolist()


@pytest.mark.parametrize(("width", "is_asked"), [(32, True), (33, False)])
def test_cbc_is_spared_a_table_of_many_columns(without_cbc, width, is_asked):
    table = sample_of([[0] * width, [1] * width]).table()
    fit_perceptron(table, np.array([False, True]), "u")
    assert bool(without_cbc) == is_asked
