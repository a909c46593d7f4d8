"""A question about classes shows the order that it rests on, and tests every step of it."""

from pathlib import Path

import pytest

import npn
from npn_proofs.engines.outcomes import Counterexample, Held
from npn_spec.language.models import given_model
from npn_spec.questions import effect_question, order_of
from tests.proofs.models.examples import OLD, settled
from tests.proofs.models.test_stand_ins import steps

pytestmark = pytest.mark.trusted


def given(model):
    return given_model(model, None, None, Path())


@pytest.mark.parametrize(
    ("classes", "listed", "shown"),
    [
        (range(8), None, "0 < 1 < 2 < 3 < 4 < 5 < 6 < 7"),
        (range(9), None, "0 < 1 < ... < 8"),
        ("abcdefghi", ",".join("abcdefghi"), " < ".join("abcdefghi")),
    ],
)
def test_only_a_long_order_of_numbers_is_cut_short(classes, listed, shown):
    question = effect_question(given(steps(*classes)), "rises", "age", {"order": listed})
    assert question.order.replace('"', "") == shown
    assert question.order in question.summary


@pytest.mark.parametrize(
    ("classes", "outcome"),
    [((1, 2, 3), Held), ((2, 1, 3), Counterexample), ((1, 3, 2), Counterexample)],
)
def test_a_fall_at_any_step_refutes_a_rise(classes, outcome):
    question = effect_question(given(steps(*classes)), "rises", "age", {})
    assert settled(question.statement) is outcome


@pytest.mark.parametrize("model", [OLD, steps(False, True)])
def test_a_truth_takes_no_order(model):
    assert order_of(given(model), None) is None
    with pytest.raises(npn.InvalidInput, match="--order"):
        order_of(given(model), "0,1")


def test_classes_that_are_written_alike_cannot_be_listed():
    with pytest.raises(npn.InvalidInput, match="--order"):
        order_of(given(steps(1, "1", "a")), "1,a")
