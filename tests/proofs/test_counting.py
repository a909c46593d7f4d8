"""Counts and a second network, on Chow's theorem and on Banzhaf power."""

import json

import pytest

import npn
from npn_proofs.cases.construction import instances
from npn_proofs.engines import sampled
from npn_proofs.engines.bounded import engine as bounded
from npn_proofs.engines.bounded.shapes import Size, other_networks, shapes
from npn_proofs.engines.drawing import first_failure
from npn_proofs.engines.induction import engine as induction
from npn_proofs.engines.outcomes import Held
from npn_proofs.run.scope import Scope
from npn_proofs.smt.solver import Tactic
from npn_proofs.witnesses.witness import from_json
from npn_spec import ONES, catalog, count_assignments
from npn_spec.language.case import record
from npn_spec.language.meaning import Meaning
from npn_spec.language.networks import Root
from tests.spec.language.support import tree
from tests.support import DATA, EXAMPLES, run_audit, solver

VOTING = EXAMPLES / "voting.py"
FROZEN = DATA / "frozen/other-network-witness-1.json"


@pytest.fixture(scope="module")
def claims():
    return {claim.id: claim for claim in catalog.claims_from([VOTING])}


def searched(statement, leaves):
    size = Size(leaves, "boolean", 2)
    return bounded.prove(statement, bounded.Batch(size, shapes(size)), solver())


@pytest.mark.trusted
def test_the_other_networks_are_counted_by_a000311():
    assert [len(other_networks(n, "boolean")) for n in range(1, 5)] == [1, 1, 4, 26]
    assert len(other_networks(3, "real")) == 4 * 2**3


@pytest.mark.parametrize("id", ["my.chow", "my.banzhaf"])
def test_the_theorem_holds_on_three_leaves(claims, id):
    outcome = searched(claims[id].statement, 3)
    assert isinstance(outcome, Held)
    assert ("another network" in outcome.coverage.left_out) == (id == "my.chow")


@pytest.mark.parametrize("id", ["my.chow.fewer", "my.banzhaf.strictly"])
def test_both_engines_refute_its_twin(claims, id):
    statement = claims[id].statement
    strategy, holds = instances(statement, "boolean"), sampled.Tally(statement).holds
    drawn = first_failure(strategy, holds, lambda: False, 0, shrinks=False)
    for case in (searched(statement, 2).case, drawn):
        assert not case.failed_premises(statement)
        assert case.failed_clauses(statement)


def test_chows_theorem_fails_for_trees_whose_inputs_are_paired_differently(claims, monkeypatch):
    monkeypatch.setattr("npn_proofs.engines.bounded.solving.tidiest_solution", lambda *_: None)
    statement, size = claims["my.chow"].statement.without(["units"]), Size(4, "boolean", 1)
    two_pairs = (((), ()), ((), ()))
    case = bounded.refute(statement, bounded.Batch(size, [two_pairs]), solver()).case
    assert not case.failed_premises(statement)
    assert case.failed_clauses(statement)


@pytest.mark.parametrize(
    ("id", "term"), [("my.chow", "another_network"), ("my.banzhaf", "count_assignments")]
)
def test_induction_and_large_sizes_are_refused_by_name(claims, id, term):
    statement = claims[id].statement
    with pytest.raises(npn.Undecided, match=term):
        induction.prove(statement, solver(Tactic.TRIGGERS_ONLY))
    with pytest.raises(npn.InvalidInput, match=term):
        Scope(leaves=7).narrowed_to(statement)
    assert Scope().narrowed_to(statement).leaves == (4 if id == "my.chow" else 5)
    assert Scope(leaves=2).narrowed_to(statement).leaves == 2


@pytest.mark.trusted
def test_a_count_over_too_many_inputs_is_refused():
    names = [f"x{k}" for k in range(13)]
    wide = tree(("u", dict.fromkeys(names, 1), 1), **dict.fromkeys(names, "boolean"))
    with pytest.raises(npn.InvalidInput, match="12 inputs"):
        Meaning(wide, {})(count_assignments(Root()))


@pytest.mark.trusted
@pytest.mark.parametrize(
    "misuse",
    [
        lambda f, g: g.with_threshold(f, 1)(ONES),
        lambda f, g: g.all_units(lambda h: h == f),
        lambda f, g: g.all_units(lambda h: h(ONES) == g(ONES)),
        lambda f, _: f.dual().with_threshold(f, 1)(ONES),
    ],
)
def test_what_has_no_clear_meaning_is_refused(misuse):
    with pytest.raises(npn.InvalidInput):
        record(lambda case: misuse(case.network(), case.another_network("g")))


def test_a_frozen_witness_with_another_network_still_refutes():
    result = run_audit("replay", FROZEN, "--claims", VOTING)
    assert (result.exit_code, result.stdout[:7]) == (1, "Refutes")


@pytest.mark.trusted
@pytest.mark.parametrize(
    "damage",
    [
        lambda other: other["strict"].append(other["network"]["output"]),
        lambda other: other["network"]["inputs"][0].update(type="real"),
        lambda other: other.pop("strict"),
    ],
)
def test_another_network_outside_the_claims_range_is_refused(claims, damage):
    document = json.loads(FROZEN.read_text())
    damage(document["case"]["choices"]["g"])
    with pytest.raises(npn.InvalidInput):
        from_json(document, list(claims.values()))
