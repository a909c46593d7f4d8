"""Claims and witnesses as pytest tests."""

from dataclasses import replace
from pathlib import Path
from types import ModuleType, SimpleNamespace
from unittest.mock import Mock

import pytest

from npn.errors import InvalidInput
from npn_proofs import testing
from npn_proofs.engines.outcomes import GaveUp
from npn_proofs.run.audit import Audit
from npn_proofs.run.scope import Scope
from npn_proofs.testing import claim_tests, failed_clauses
from npn_proofs.witnesses.witness import Witness
from npn_spec import catalog
from tests.proofs.run.made_up import (
    BOUNDED,
    CITED,
    TESTED,
    asking,
    at,
    false_at_two,
    judged,
    saying,
    small,
    true_at_each_size,
)

pytestmark = pytest.mark.trusted

SLOW = replace(true_at_each_size, id="my.slow", slow=True)


def items(*sources):
    (mark,) = claim_tests(*sources).pytestmark
    name, claims = mark.args
    assert (name, mark.kwargs) == ("claim", {"ids": [each.id for each in claims]})
    return claims


def ending(claim):
    """How the claim's item ends, if it does not pass. A skip must not skip the test that asks."""
    try:
        claim_tests(claim)(claim)
    except (pytest.fail.Exception, pytest.skip.Exception) as end:
        return end
    return None


def test_a_true_claim_passes_a_false_one_fails_and_a_cited_one_is_skipped():
    assert ending(true_at_each_size) is None
    failure, skip = ending(false_at_two), ending(CITED)
    assert (type(failure), failure.pytrace) == (pytest.fail.Exception, False)
    assert (type(skip), skip.msg) == (pytest.skip.Exception, "cited: by Karp")


@pytest.mark.parametrize(
    ("outcome", "rest"),
    [
        (at(7), f"refuted.\n\n{Witness(small, (), at(7).case)}"),
        (
            GaveUp("late"),
            "undecided: late.\nHeld so far: Hypothesis: some draws\nHeld so far: z3: trees a",
        ),
    ],
)
def test_a_failure_shows_the_witness_or_what_held(monkeypatch, outcome, rest):
    outcomes = {asking("sampled"): TESTED, asking("bounded"): BOUNDED, asking("induction"): outcome}
    monkeypatch.setattr(Audit, "check", lambda *_: [judged(outcomes)])
    assert ending(small).msg == f"{small.location}: my.small should be bounded, but is {rest}"


@pytest.mark.parametrize(
    ("options", "scope", "seconds"),
    [
        ({}, Scope(), None),
        ({"timeout": 0}, Scope(), None),
        (
            {"leaves": 3, "real_leaves": 2, "units": 1, "seed": 7, "timeout": 5},
            Scope(leaves=3, real_leaves=2, units=1, seed=7),
            5,
        ),
    ],
)
def test_the_options_reach_the_audit(monkeypatch, options, scope, seconds):
    made = []
    monkeypatch.setattr(testing, "Audit", lambda **given: made.append(given))
    claim_tests(small, **options)
    assert made == [{"scope": replace(scope, in_full=True), "seconds": seconds}]


def test_a_slow_claim_is_an_item_only_if_it_is_given_by_itself(monkeypatch):
    monkeypatch.setattr(catalog, "built_in_claims", lambda: [CITED, SLOW, false_at_two])
    assert items("my") == [CITED, false_at_two]
    assert items("my.slow", "my.odd", SLOW) == [SLOW, false_at_two, SLOW]


def test_a_test_without_items_is_refused():
    with pytest.raises(InvalidInput, match=saying("there are no claims to test")):
        claim_tests()


def test_a_file_is_looked_for_in_the_working_folder_and_then_beside_the_caller(
    tmp_path, monkeypatch
):
    (tests := tmp_path / "tests").mkdir()
    for file in (tmp_path / "both.py", tests / "both.py", tests / "beside.py"):
        file.touch()
    module = ModuleType("mine")
    module.__file__ = "mine.py"
    caller = SimpleNamespace(f_code=SimpleNamespace(co_filename=str(tests / "test_mine.py")))
    monkeypatch.setattr(testing, "sys", SimpleNamespace(_getframe={1: caller}.get))
    loaded = []
    monkeypatch.setattr(catalog, "claims_from", lambda paths: loaded.extend(paths) or [small])
    monkeypatch.chdir(tmp_path)
    assert items("both.py", "beside.py", Path("missing.py"), module) == [small] * 4
    assert loaded == ["both.py", tests / "beside.py", Path("missing.py"), "mine.py"]


def test_a_witness_of_a_built_in_claim_names_the_clauses_that_it_breaks():
    assert failed_clauses(Witness(false_at_two, (), 2).to_json()) == ["n is odd"]


@pytest.mark.parametrize(("x", "clauses"), [(7, ["small"]), (5, []), (10, [])])
def test_a_witness_breaks_a_clause_only_if_it_meets_the_premises(monkeypatch, x, clauses):
    monkeypatch.setattr(
        catalog, "claims_from", lambda paths: [{"mine.py": small}[p] for p in paths]
    )
    assert failed_clauses(Witness(small, (), at(x).case).to_json(), claims=["mine.py"]) == clauses


def test_a_learners_witness_is_replayed_under_its_own_limits(monkeypatch):
    claim = replace(false_at_two, id="learner", limits=(("max_queries", 9),))
    monkeypatch.setattr("npn_proofs.run.replay.learner_claim", made := Mock(return_value=claim))
    assert failed_clauses(Witness(claim, (), 2).to_json(), learner="my.py:learn") == ["n is odd"]
    made.assert_called_once_with("my.py:learn", max_queries=9)
