"""A counterexample is made plainer only for a reader, and only if it is not plain already."""

import pytest

from npn_proofs.engines import arithmetic
from npn_proofs.engines.outcomes import Counterexample, Everything, GaveUp, Held, Vacuous
from npn_proofs.engines.scores.leads import Lead
from npn_spec.language.case import record
from npn_spec.language.rows import ModelHandle
from tests.proofs.models.examples import given
from tests.proofs.solving.terms import solver

pytestmark = pytest.mark.trusted


def about_a_row(case):
    old = ModelHandle(given())
    return (case.number("n") > 0) | old(case.row("p", of=old))


@pytest.mark.parametrize(
    ("is_plausible", "options", "shown"),
    [(False, {}, "tidied"), (True, {}, "found"), (False, {"tidies": False}, "found")],
)
def test_a_case_from_the_scores(monkeypatch, is_plausible, options, shown):
    monkeypatch.setattr(arithmetic.scores, "has_scores", lambda _: True)
    monkeypatch.setattr(arithmetic.scores, "find", lambda *_: Lead("found", True, is_plausible))
    monkeypatch.setattr(arithmetic, "believable", lambda *_: "tidied")
    assert arithmetic.refute(record(about_a_row), solver(), **options) == Counterexample(shown)


def test_scores_that_give_no_case_at_all_make_a_claim_vacuous(monkeypatch):
    monkeypatch.setattr(arithmetic.scores, "has_scores", lambda _: True)
    monkeypatch.setattr(arithmetic.scores, "find", lambda *_: None)
    assert isinstance(arithmetic.prove(record(about_a_row), solver()), Vacuous)


@pytest.mark.parametrize(("tidies", "has_real_row"), [(True, True), (True, False), (False, False)])
def test_a_case_from_z3_is_tidied_once_if_no_real_row_is_nearer(monkeypatch, tidies, has_real_row):
    tidied = []
    monkeypatch.setattr(arithmetic, "believable", lambda _, case: tidied.append(case) or case)
    monkeypatch.setattr(arithmetic, "candidate_rows", lambda _, row: iter([row] * has_real_row))
    monkeypatch.setattr(arithmetic.Question, "wished", lambda *_: pytest.fail("z3 was asked again"))
    outcome = arithmetic.refute(record(about_a_row), solver(), tidies=tidies)
    assert tidied == [outcome.case] * tidies


def test_all_the_numbers_are_made_small_and_whole_together():
    def body(case):
        x, y = case.number("x"), case.number("y")
        return case.bit("b") | (x != 0) | (2 * y <= 5) | (2 * y >= 7)

    assert arithmetic.refute(record(body), solver()).case.choices == {"x": 0, "y": 3, "b": False}


def test_an_outcome_claims_nothing_that_it_was_not_told():
    found, open = Counterexample("case"), GaveUp("why")
    assert (found.seed, found.is_accident, open.was_hurried, open.advice) == (0, False, False, "")
    assert open == GaveUp("why", advice="some advice")
    assert Held(Everything("rows", "the leaves")).coverage.left_out == "the leaves"
