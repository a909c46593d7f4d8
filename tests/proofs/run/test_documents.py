"""The JSON that an audit writes."""

import json
from dataclasses import replace
from unittest.mock import ANY

import pytest

from npn_proofs.engines.outcomes import GaveUp, Held
from npn_proofs.report.document import claims_document, obligations_document, report_document
from npn_proofs.run.scope import Scope
from npn_proofs.smt.solver import Obligation
from npn_proofs.witnesses.witness import Witness
from tests.proofs.run.made_up import BOUNDED, PROVED, TESTED, Trees, asking, at, judged, small

pytestmark = pytest.mark.trusted

FIRST, SECOND = Obligation("1.smt2", "a fact", ()), Obligation("2.smt2", "a goal", ("1.smt2",))
SMALL = {
    "id": "my.small",
    "place": "Lemma 1",
    "statement": "A digit is small.",
    "formula": small.formula,
    "caveat": "",
    "expected": "bounded",
    "uses": ["my.cited"],
    "premises": ["low", "high"],
}


def reported(outcomes):
    (claim,) = report_document([judged(outcomes)], Scope())["claims"]
    return json.loads(json.dumps(claim))


def witness_at(x, *dropped):
    witness = Witness(small, dropped, at(x).case)
    return {"witness": witness.to_json(), "witness_text": str(witness)}


def test_the_list_of_claims():
    assert claims_document([replace(small, caveat="Only digits")]) == {
        "format": "npn-audit-claims",
        "version": 1,
        "claims": [SMALL | {"caveat": "Only digits"}],
    }


def test_the_report_of_a_pass():
    judgement = judged({asking("bounded", leaves=3): Held(Trees("abc"), [FIRST, SECOND])})
    evidence = {
        "engine": "bounded",
        "leaves": 3,
        "trees": 3,
        "obligations": 2,
        "verdict": "bounded",
        "text": "trees abc",
        "held": "trees abc",
        "left_out": "other trees",
    }
    claim = SMALL | {
        "location": small.location,
        "source": small.source,
        "verdict": "bounded",
        "as_expected": True,
        "reason": None,
        "evidence": [evidence],
        "witness": None,
        "witness_text": None,
        "necessity": {},
    }
    assert report_document([judgement], Scope(leaves=3, real_leaves=2, units=1, seed=7)) == {
        "format": "npn-audit-report",
        "version": 1,
        "made_with": ANY,
        "scope": {
            "leaves": 3,
            "real_leaves": 2,
            "units": 1,
            "seed": 7,
            "cases": None,
            "in_full": False,
        },
        "claims": [claim],
    }


@pytest.mark.parametrize(
    ("outcome", "expected"),
    [
        (at(7), {"verdict": "refuted", "as_expected": False, **witness_at(7)}),
        (GaveUp("late"), {"verdict": "undecided", "as_expected": False, "reason": "late"}),
        (TESTED, {"verdict": "tested", "as_expected": False}),
    ],
)
def test_a_surprise_is_reported_with_its_cause(outcome, expected):
    claim = reported({asking("sampled"): outcome})
    assert {key: claim[key] for key in expected} == expected


@pytest.mark.parametrize(
    ("engine", "outcome", "verdict", "text", "held"),
    [
        ("hunt", BOUNDED, "bounded", "as far as a", "as far as a"),
        ("bounded", GaveUp("late", coverage=Trees("a")), "undecided", "trees a", "trees a"),
        ("bounded", GaveUp("late"), "undecided", "", None),
        ("replay", at(7), "refuted", "stored witness", None),
    ],
)
def test_evidence_says_only_what_held(engine, outcome, verdict, text, held):
    (evidence,) = reported({asking(engine): outcome})["evidence"]
    assert (evidence["verdict"], evidence["text"], evidence["held"]) == (verdict, text, held)


@pytest.mark.parametrize(
    ("outcome", "necessity"),
    [
        (at(10), {"needed": True, "text": "needed", **witness_at(10, "high")}),
        (PROVED, {"needed": False, "text": "not needed", "searched": None}),
        (BOUNDED, {"needed": False, "text": "not needed as far as a", "searched": {"leaves": 3}}),
        (GaveUp("late"), {"needed": None, "text": "undecided", "reason": "late"}),
        (GaveUp("late", None, Trees("a")), {"needed": None, "text": "undecided", "reason": "late"}),
    ],
)
def test_a_premise_is_called_needless_only_by_a_search_that_finished(outcome, necessity):
    claim = reported({asking("hunt", "high", leaves=3): outcome})
    assert claim["necessity"] == {"high": necessity}


def test_the_manifest_says_what_each_obligation_supports():
    judgement = judged({asking("hunt", "low"): Held(Trees("a"), [FIRST, SECOND])})
    common = {"claim": "my.small", "dropped": ["low"], "engine": "hunt", "verdict": "bounded"}
    assert obligations_document(judgement.findings) == {
        "format": "npn-obligations",
        "version": 1,
        "obligations": [
            {"file": "1.smt2", **common, "shows": "a fact", "rests_on": []},
            {"file": "2.smt2", **common, "shows": "a goal", "rests_on": ["1.smt2"]},
        ],
    }
