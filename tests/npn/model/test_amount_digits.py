"""An amount keeps the digits that its error cannot touch, and scores are there for any read-out."""

from dataclasses import replace
from fractions import Fraction

import numpy as np
import pytest

from npn.model.conditions import Field, cut
from npn.model.evaluation import Evaluator
from npn.model.library import Answers, Library
from npn.model.model import Model
from npn.model.network.network import Network
from npn.model.scores import Amount, Branch, FirstThatHolds, Leaf
from npn.model.units import Input
from npn.model.written import model_text

pytestmark = pytest.mark.trusted

TERM = Branch("t", Leaf(Fraction(1, 2)), Leaf(Fraction(0)))
HALF = Model((Field("x", "real"),), {"t": cut("x", ">", Fraction(0))}, (), Amount(), ((TERM,),))


@pytest.mark.parametrize(
    ("value", "error", "amount"),
    [
        (10.25, 0.25, 10),
        (10.375, 0.25, 10.375),
        (0.251, 0.0024, 0.25),
        (3.0000001e-23, 1e-28, 3.0000001e-23),  # no exact float could scale it
    ],
)
def test_an_amount_is_rounded_only_within_its_error(value, error, amount, monkeypatch):
    monkeypatch.setattr(Evaluator, "scores", lambda *_: np.array([[[value]], [[error]]]))
    assert HALF.predict([[1]]).tolist() == [amount]


def test_a_model_has_its_score_though_a_signal_decides_its_class():
    model = replace(HALF, read_out=FirstThatHolds(("t",), (True, False)))
    assert model.score([[1], [0]]).tolist() == [0.5, 0]


def test_a_model_with_a_score_is_shown_as_it_was_written():
    written = Network([Input("a", "boolean")], [], "a")
    assert model_text(replace(HALF, written=written)) == str(written)


def test_a_library_gets_one_whole_row_for_a_point():
    def ask(cells):
        assert [len(each) for each in cells.values()] == [1, 1]
        return Answers(np.array([[0.5]]), None)

    library = Library("Some", (Leaf(Fraction(0)),), ask)
    model = replace(HALF, fields=(*HALF.fields, Field("unread", "real")), library=library)
    assert model.answer_at({"x": 1}) == (None, [0.5])
