"""Terms whose parts are of two kinds: bits beside reals, and loops beside other loops."""

import pytest

from npn_proofs.engines import arithmetic
from npn_proofs.smt.goals import has_loop, proof_goals
from npn_proofs.smt.models import ModelEncoder
from npn_spec.language.logic import FALSE, TRUE
from tests.proofs.models.examples import model_and_row
from tests.proofs.solving.terms import PAIR, Scripted, a, f, statement, x, y
from tests.proofs.solving.test_encoding import encoded
from tests.proofs.solving.test_loops import idle

pytestmark = pytest.mark.trusted


def test_every_input_of_a_gate_must_be_a_bit():
    text = encoded(f.is_or(), PAIR, "real")
    assert "(and boolean_x0 boolean_x1" in text


def test_a_bit_becomes_a_number_before_a_solver_sees_it_as_one():
    _, row = model_and_row()
    encoder = ModelEncoder({"p": {"sick": "s", "dose": "d"}})
    assert [encoder.number_in(row, x) for x in ("sick", "dose")] == ["(ite s 1.0 0.0)", "d"]


def test_hoares_rule_is_used_on_a_loop_that_reads_only_some_choices():
    goals = proof_goals(statement(idle(lambda p, k: FALSE) | a))
    assert [has_loop(goal.truth) for goal in goals] == [False, False]


def test_it_is_not_used_on_a_loop_that_holds_another():
    inner = idle(lambda p, k: TRUE)
    conclusion, *invariants = proof_goals(statement(idle(lambda p, k: inner)))
    assert has_loop(conclusion.truth)
    assert len(invariants) == 1


def test_each_number_and_no_bit_is_wished_to_be_small():
    class AllOnes(Scripted):
        def solve(self, query, shows, wanted):
            return dict.fromkeys(wanted, 1)

    script = AllOnes(*[None] * 4)
    arithmetic.refute(statement(~a | (x > y)), script)
    wish = script.asked[0][0].splitlines()[-1]
    assert wish.startswith("(assert (and ")
    assert wish.count("is_int") == 2
