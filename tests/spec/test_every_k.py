"""Conjecture 1's claims: cvc5 confirms them, and each fault in the code they run refutes one."""

import inspect
from dataclasses import replace
from types import ModuleType

import pytest

from npn.reductions import five_bits
from npn_proofs.engines import arithmetic
from npn_proofs.engines.outcomes import Counterexample, Held
from npn_proofs.smt.solver import Tactic
from npn_proofs.witnesses.witness import Witness, stored_witnesses
from npn_spec import claim
from npn_spec.language.logic import all_of, any_of
from npn_spec.lv import every_k
from npn_spec.lv.cascades import margin, output
from tests.support import claim_named, solver

STEP, MEMBERSHIP, FOUR_BITS = (
    claim_named(f"lv.conjecture-1.{name}") for name in ("every-k", "membership", "four-bits")
)


def settled(claim, **settings):
    return arithmetic.prove(claim.statement, solver(Tactic.PREPROCESSED, **settings))


def failed_clauses(claim):
    """Those of a counterexample to the claim, recorded anew."""
    claim = replace(claim, surroundings=None)  # or it would undo the planted fault
    outcome = settled(claim)
    assert isinstance(outcome, Counterexample)
    assert Witness(claim, (), outcome.case).refutes()
    return claim.failed_clauses(outcome.case)


def with_fault(module, right, wrong):
    source, faulty = inspect.getsource(module), ModuleType("faulty")
    assert source.count(right) == 1
    exec(source.replace(right, wrong), vars(faulty))
    return faulty


@pytest.mark.parametrize("claim", [STEP, MEMBERSHIP], ids=lambda claim: claim.id)
def test_cvc5_confirms_every_clause(claim):
    outcome = settled(claim, cvc5=True)
    assert isinstance(outcome, Held)
    assert len(outcome.obligations) == len(claim.statement.clauses)


@pytest.mark.parametrize("claim", [STEP, MEMBERSHIP, FOUR_BITS], ids=lambda claim: claim.id)
def test_a_stored_witness_shows_each_premise_to_be_needed(claim):
    witnesses = [each for each in stored_witnesses() if each.claim is claim]
    expected = [(premise,) for premise in claim.premises] or [()]
    assert sorted(each.dropped for each in witnesses) == sorted(expected)
    assert all(each.refutes() for each in witnesses)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("right", "wrong", "clause"),
    [
        ("extra=[0] * BITS", "extra=[1] * BITS", "forward, a lower unit is unchanged"),
        (" + abs(top.chain)", "", "forward, each copy gets its label"),
        ("abs(top.threshold) + 1", "abs(top.threshold)", "forward, each copy gets its label"),
        ("chain=3", "chain=4", "forward, each copy gets its label"),
        ("4: False}", "4: False, 5: True}", "forward, each copy gets its label"),
        ("BITS = 5", "BITS = 4", "back, some way applies"),
        ("weight <= own", "weight < own", "back, some way applies"),
        ("[*lower, hidden]", "[hidden, hidden]", "back, a lower unit is as at the pair"),
        ("has_a_lighter & has_a_heavier", "has_a_lighter", "back, the example gets its label"),
        ("has_a_lighter & has_a_heavier", "has_a_heavier", "back, the example gets its label"),
        ("_negated(hidden, gap)]", "hidden]", "back, the example gets its label"),
        ("chain=-link.chain", "chain=link.chain", "back, the example gets its label"),
        ("gap - link.threshold", "-link.threshold", "back, the example gets its label"),
    ],
)
def test_a_fault_in_the_reduction_refutes_the_step(monkeypatch, right, wrong, clause):
    monkeypatch.setattr(every_k, "five_bits", with_fault(five_bits, right, wrong))
    assert clause in failed_clauses(STEP)


@pytest.mark.parametrize(
    ("right", "wrong", "clause"),
    [
        ("above <= -1", "above <= 0", "a solution gives the guess"),
        ("chain=scale * unit.chain", "chain=unit.chain", "a true guess has a solution"),
    ],
)
def test_a_fault_in_the_linear_program_refutes_membership(right, wrong, clause):
    faulty = with_fault(every_k, right, wrong)
    assert clause in failed_clauses(faulty.guessed_outputs_leave_linear_programs)


@pytest.mark.parametrize("sign", [1, -1])
@pytest.mark.parametrize("label", [True, False])
def test_the_premises_allow_either_label_with_either_sign_of_the_chain(sign, label):
    chosen = {symbol.name: symbol for symbol in STEP.statement.choices}
    wanted = (sign * chosen["top_chain"] > 0) & (chosen["is_positive"] == label)
    narrowed = replace(STEP.statement, lively=wanted)
    assert isinstance(arithmetic.prove(narrowed, solver(Tactic.PREPROCESSED)), Held)


@pytest.mark.parametrize("units", [2, 4])
def test_the_way_back_holds_for_whole_cascades_with_no_bit_standing_for_the_chain(units):
    @claim("my.whole")
    def whole(case):
        names = [f"u{k}" for k in range(units)]
        links, sums = every_k._any_units(case, names, five_bits.BITS)
        label, gap, ways = case.bit("label"), case.number("gap"), []
        is_right = (
            output(links, sums, added) == (label if fixed is None else fixed)
            for added, fixed in five_bits.copies().items()
        )
        case.given("fits", all_of(is_right))
        for n, pair in enumerate(five_bits.pairs()):
            above = margin(links[-2], sums, pair, output(links[:-2], sums, pair))
            case.given(f"gap-{n}", (gap > 0) & ((above >= 0) | (above <= -gap)))
            ways += five_bits.ways_back(links, pair, gap)
        return any_of(applies for applies, _ in ways) & all_of(
            applies.implies(output(shorter, sums, ()) == label) for applies, shorter in ways
        )

    assert isinstance(settled(whole), Held)
