"""A witness refutes only by a replay, and its file is read strictly."""

import json
from dataclasses import replace
from fractions import Fraction

import pytest

from npn_proofs.witnesses import witness
from npn_proofs.witnesses.witness import Witness, from_json, load_witness, stored_limits
from npn_spec import claim
from npn_spec.language.meaning import Instance
from npn_spec.language.tree import Tree
from npn_spec.run_claims import RunClaim
from tests.proofs.cases.examples import NETWORK, claim_that, refused
from tests.support import claim_named

pytestmark = pytest.mark.trusted


@claim("small")
def small(case):
    n = case.number("n")
    case.given("positive", n > 0)
    case.given("modest", n < 10)
    return {"not -1": n != -1, **{f"below {k}": n < k for k in (1, 2, 3, 4)}}


def at(n, *dropped):
    return Witness(small, dropped, Instance(None, {"n": Fraction(n)}))


def document(**changes):
    return {
        "format": "npn-witness",
        "version": 1,
        "claim": "small",
        "dropped": ["modest"],
        "fails": ["below 1", "below 2", "below 3"],
        "case": {"choices": {"n": 10}},
    } | changes


@pytest.mark.parametrize(
    ("proposed", "unmet", "failed", "refutes"),
    [
        (at(1), [], ["below 1"], True),
        (at("1/2"), [], [], False),
        (at(-1), ["positive"], ["not -1"], False),
        (at(-1, "modest"), ["positive"], ["not -1"], False),
        (at(-1, "positive"), [], ["not -1"], True),
        (at(-2, "positive"), [], [], False),
    ],
)
def test_to_refute_is_to_meet_each_kept_premise_and_fail_a_clause(proposed, unmet, failed, refutes):
    fresh = replace(proposed)
    assert (fresh.unmet_premises, fresh.failed_clauses, fresh.refutes()) == (unmet, failed, refutes)


def test_a_proposed_case_outside_the_claims_range_refutes_nothing():
    with refused("the claim does not range over n = 3"):
        Witness(claim_that(lambda n: n < 3, [1, 2]), (), 3).refutes()
    fires = claim("fires")(lambda case: case.network()(case.assignment("p")))
    with refused("choice 'p': 'b' is -1, which is outside its domain"):
        Witness(fires, (), Instance(Tree(NETWORK), {"p": {"a": 0, "b": -1}})).refutes()


def test_a_proposed_float_is_replayed_exactly():
    @claim("adds")
    def adds(case):
        return case.number("n") + 1 > case.number("m")

    assert not Witness(adds, (), Instance(None, {"n": 1e30, "m": 1e30})).refutes()


def test_the_title_names_what_was_dropped():
    assert at(1).title == "small"
    assert at(1, "positive", "modest").title == "small without positive and modest"


def test_the_text_has_the_case_and_the_first_three_clauses_that_fail():
    assert str(at(5)) == "n = 5\n\nFails: below 1\nFails: below 2\nFails: below 3"
    assert str(at(0)) == "n = 0"


def test_the_text_keeps_the_spaces_and_letters_at_its_ends():
    @claim("spaced")
    def spaced(case):
        return {"X ": case.number("X") > 0}

    assert str(Witness(spaced, (), Instance(None, {"X": 0}))) == "X = 0\n\nFails: X "


def test_a_witness_is_stored_and_read_back(tmp_path):
    assert at(10, "modest").to_json() == document()
    path = tmp_path / "witness.json"
    path.write_text(json.dumps(document(dropped=["modest", "modest"])))
    assert load_witness(path, [claim_that(bool, [1]), small]) == at(10, "modest")


def test_what_the_file_says_fails_is_not_believed():
    assert not from_json(document(case={"choices": {"n": "0.5"}}), [small]).refutes()


def test_a_witness_keeps_the_limits_of_its_claim():
    limited = claim_that(bool, [0], limits=(("max_queries", 7),))
    stored = Witness(limited, (), 0).to_json()
    assert stored == document(
        claim="runs", dropped=[], limits={"max_queries": 7}, fails=["it holds"], case={"n": 0}
    )
    assert from_json(stored, [limited]) == Witness(limited, (), 0)


@pytest.mark.parametrize(
    ("stored", "read"),
    [
        (document(), "{}"),
        (document(limits={"max_queries": 0}), "{'max_queries': 0}"),
        (document(limits={"case_timeout": "1/4"}), "{'case_timeout': 0.25}"),
    ],
)
def test_limits_are_read_as_plain_numbers(stored, read):
    assert repr(stored_limits(stored)) == read


@pytest.mark.parametrize(
    "limits", [[], {"memory": 1}, {"max_queries": -1}, {"case_timeout": int(1e300)}]
)
def test_other_limits_are_refused(limits):
    with refused("'limits' may hold a number from 0 up for max_queries and case_timeout"):
        from_json(document(limits=limits), [small])


@pytest.mark.parametrize(
    ("stored", "message"),
    [
        ([], 'expected a JSON object with "format": "npn-witness"'),
        (document(version=2), "npn-witness version 2 is unknown; this release reads 1"),
        (
            document(format="npn-audit-report"),
            "this is a report; to get a witness for each claim that failed, "
            "run npn-audit report on it with --witnesses FOLDER",
        ),
        (document(dropped="modest"), "'dropped' must be a list"),
        (document(claim="x"), "its claim 'x' is not among those loaded; add --claims FILE.py"),
        (
            document(claim="learner"),
            "its claim 'learner' is not among those loaded; add --learner FILE.py:FUNCTION",
        ),
        (
            document(dropped=["modest", "mode"]),
            "there is no premise of small named 'mode'; the nearest are modest, positive",
        ),
    ],
)
def test_a_doctored_file_is_refused(stored, message):
    with refused(message):
        from_json(stored, [small])


def test_the_stored_witnesses_of_a_slow_claim_are_read_only_if_it_is_chosen(tmp_path, monkeypatch):
    slow, quick = replace(small, id="a", slow=True), replace(small, id="ab")
    for id in ("ab", "a"):
        (tmp_path / f"{id}.without-modest.json").write_text(json.dumps(document(claim=id)))
    (tmp_path / "notes.txt").write_text("no witness")
    monkeypatch.setattr(witness, "STORED", tmp_path)
    monkeypatch.setattr(witness.catalog, "built_in_claims", lambda: (slow, quick))
    assert [each.claim for each in witness.stored_witnesses()] == [quick]
    assert [each.claim for each in witness.stored_witnesses([slow])] == [slow]
    assert [each.claim for each in witness.stored_witnesses([slow, quick])] == [slow, quick]


def test_each_stored_witness_is_read_for_its_own_claim_and_else_only_if_that_runs_code():
    every = witness.stored_witnesses()
    hard = {each.title for each in every if isinstance(each.claim, RunClaim)}
    assert {each.title for each in witness.stored_witnesses([])} == hard != set()
    for id in ("hgm.lemma-8", "hgm.lemma-8.dual", "hgm.lemma-9"):
        own = {each.title for each in every if each.claim.id == id}
        assert {each.title for each in witness.stored_witnesses([claim_named(id)])} == hard | own
