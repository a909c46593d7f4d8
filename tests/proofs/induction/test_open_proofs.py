"""An open proof tries terms of its own, and then says what it could not rule out."""

import pytest

from npn_proofs.engines.induction.engine import Lemma, prove
from npn_proofs.engines.outcomes import GaveUp, Held
from npn_proofs.smt.solver import Tactic
from npn_spec import ONES, named
from npn_spec.language.case import record
from tests.support import solver


def proof(body, *uses, persists=True):
    return prove(record(body), solver(Tactic.TRIGGERS_ONLY, seconds=60), uses, persists=persists)


def passes_up(case):
    case.network()
    g, x, p = case.unit("G"), case.input("x"), case.assignment("p")
    case.by_induction(on=g)
    case.given("below", g.inputs.has(x))
    case.given("passed-up", g.all_units(lambda h: h(p).implies(h.parent(p))))
    case.given("starts", x.parent(p))
    return g(p)


def passes_up_from_a_raised_input(case):
    """The used claim is needed at an assignment that is no choice."""
    f, x, q = case.network(), case.input("x"), case.assignment("q")
    raised = q.setting(x, 1)
    case.given("passed-up", f.all_units(lambda h: h(raised).implies(h.parent(raised))))
    return x.parent(raised).implies(f(raised))


@pytest.mark.slow
def test_a_claim_that_needs_a_term_considered_is_proved_without_being_told():
    lemma = Lemma("my.up", record(passes_up))
    assert isinstance(proof(passes_up_from_a_raised_input, lemma, persists=False), GaveUp)
    assert isinstance(proof(passes_up_from_a_raised_input, lemma), Held)


def test_a_false_claim_stays_open_and_shows_the_situation_in_its_own_names():
    def body(case):
        f, g, x, p = case.network(), case.unit("G"), case.input("x"), case.assignment("p")

        @named
        def agrees(unit):
            return unit(p) == f(p)

        case.given("below", g.inputs.has(x))
        case.given("fires", g(p) & g(ONES))
        return agrees(g)

    lines = [line.strip() for line in proof(body).advice.splitlines()]
    assert {"not agrees(G)", "G(p)", "not f(p)", "x in inputs(G)", "G != f"} <= set(lines)
    assert any("below, fires" in line for line in lines)
    assert any("p[x := 0]" in line for line in lines)
