"""Claims about numbers alone."""

from fractions import Fraction

import pytest

from npn_proofs.engines import arithmetic
from npn_proofs.engines.outcomes import Counterexample, Everything, GaveUp, Vacuous
from npn_proofs.smt.solver import NoAnswer
from npn_spec.language.meaning import Instance
from tests.proofs.solving.terms import Scripted, a, solver, statement, x, y

pytestmark = pytest.mark.trusted

UNTIDY, TIDY = {"number_1": Fraction(-1, 7)}, {"number_1": -3}


def test_each_clause_of_a_true_claim_is_an_obligation():
    claim = statement({"sum": x + y >= y, "size": abs(x) == x}, given=[x >= 0])
    outcome = arithmetic.prove(claim, solver())
    assert outcome.coverage == Everything("values")
    assert [each.shows for each in outcome.obligations] == ["the clause 'sum'", "the clause 'size'"]


def test_a_false_last_clause_is_refuted_in_whole_numbers():
    claim = statement({"true": x >= 2, "false": a | (x >= 4)}, given=[x > 2])
    outcome = arithmetic.prove(claim, solver())
    assert outcome == Counterexample(Instance(None, {"a": False, "x": 3}))


def test_premises_that_cannot_hold_prove_nothing_but_do_not_matter_to_a_search():
    claim = statement(x > x, given=[x > 0, x < 0])
    assert arithmetic.prove(claim, solver()) == Vacuous("no numbers meet the premises")
    assert arithmetic.refute(claim, solver()).coverage == Everything("values")


def test_an_example_of_the_premises_is_checked_exactly():
    script = Scripted(None, UNTIDY)
    outcome = arithmetic.prove(statement(x >= 0, given=[x >= 1]), script)
    assert "(>= number_1 1.0)" in script.asked[-1][0]
    assert outcome == GaveUp("z3's example of the premises failed its exact check")


@pytest.mark.parametrize(
    ("tidier", "value"),
    [
        ([None, None, TIDY], -3),
        ([None] * 4, Fraction(-1, 7)),
        ([NoAnswer("slow", "")], Fraction(-1, 7)),
    ],
)
def test_a_counterexample_is_tidied_if_that_is_quick_and_else_kept(tidier, value):
    script = Scripted(UNTIDY, *tidier)
    outcome = arithmetic.refute(statement(x >= 0), script)
    assert outcome == Counterexample(Instance(None, {"x": value}))
    query = "(declare-const number_1 Real)\n(assert (not (>= number_1 0.0)))"
    limit = "(assert (and (is_int number_1) (<= (- {0}.0) number_1 {0}.0)))"
    attempts = [(f"{query}\n{limit.format(size)}", ["number_1"], 2) for size in (1, 2, 4, 8)]
    assert script.asked == [(query, "the conclusion", ["number_1"]), *attempts[: len(tidier)]]
