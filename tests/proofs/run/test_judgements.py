"""All the findings on a claim give its verdict. Nothing unfinished is green."""

import pytest

from npn_proofs.engines.outcomes import GaveUp, Vacuous
from npn_proofs.run.jobs import Engine, Inquiry
from npn_proofs.run.verdicts import judge
from tests.proofs.run.made_up import BOUNDED, CITED, PROVED, TESTED, asking, at, judged

pytestmark = pytest.mark.trusted

LATE, EMPTY = GaveUp("late"), Vacuous("never")
DRAWS, TREES, PROOF = asking("sampled"), asking("bounded"), asking("induction")
HUNT, STORED = asking("hunt"), asking("replay")
WITHOUT_HIGH, STORED_WITHOUT_HIGH = asking("hunt", "high"), asking("replay", "high")
STALE = "the stored witness for my.small does not refute it"
STALE_WITHOUT_HIGH = "the stored witness for my.small without high does not refute it"


@pytest.mark.parametrize(
    ("outcomes", "verdict", "reason"),
    [
        ({}, "undecided", None),
        ({DRAWS: TESTED}, "tested", None),
        ({DRAWS: TESTED, TREES: BOUNDED}, "bounded", None),
        ({DRAWS: TESTED, TREES: BOUNDED, PROOF: PROVED}, "proved", None),
        ({DRAWS: TESTED, TREES: LATE, PROOF: PROVED}, "undecided", "late"),
        ({DRAWS: LATE, TREES: EMPTY, PROOF: PROVED}, "vacuous", "never"),
        ({DRAWS: EMPTY, TREES: at(7), PROOF: PROVED}, "refuted", None),
        ({TREES: BOUNDED, STORED: at(5)}, "undecided", STALE),
        ({TREES: at(7), STORED: at(5)}, "refuted", None),
        ({TREES: BOUNDED, WITHOUT_HIGH: at(10)}, "bounded", None),
        ({TREES: BOUNDED, WITHOUT_HIGH: PROVED}, "bounded", None),
        ({TREES: BOUNDED, WITHOUT_HIGH: LATE}, "undecided", "late"),
        ({TREES: BOUNDED, WITHOUT_HIGH: EMPTY}, "vacuous", "never"),
        ({TREES: BOUNDED, STORED_WITHOUT_HIGH: at(5)}, "undecided", STALE_WITHOUT_HIGH),
        ({WITHOUT_HIGH: PROVED}, "undecided", None),
    ],
)
def test_the_verdict_on_a_claim_that_should_be_bounded(outcomes, verdict, reason):
    judgement = judged(outcomes)
    assert (judgement.verdict, judgement.reason) == (verdict, reason)
    assert judgement.as_expected == (verdict in ("bounded", "proved"))


@pytest.mark.parametrize(
    ("outcomes", "verdict"),
    [
        ({HUNT: at(7)}, "refuted"),
        ({HUNT: LATE, STORED: at(7)}, "refuted"),
        ({HUNT: BOUNDED}, "bounded"),
        ({WITHOUT_HIGH: at(10)}, "undecided"),
    ],
)
def test_the_verdict_on_a_claim_that_should_be_refuted(outcomes, verdict):
    judgement = judged(outcomes, expect="refuted")
    assert (judgement.verdict, judgement.as_expected) == (verdict, verdict == "refuted")


@pytest.mark.parametrize(
    "outcomes", [{HUNT: at(7), STORED: at(5)}, {STORED: at(7), STORED_WITHOUT_HIGH: at(5)}]
)
def test_a_stored_witness_that_no_longer_refutes_is_red(outcomes):
    judgement = judged(outcomes, expect="refuted")
    assert (judgement.verdict, judgement.as_expected) == ("refuted", False)
    assert "stored witness" in judgement.reason


def test_a_cited_claim_needs_no_evidence_and_gives_its_source():
    judgement = judge(CITED, {})
    assert (judgement.verdict, judgement.reason) == ("cited", "by Karp")
    assert judgement.as_expected


def test_what_was_found_on_another_claim_does_not_count():
    assert judged({Inquiry("my.other", Engine.INDUCTION): PROVED}).findings == []


def test_evidence_stands_in_the_order_of_the_engines_and_necessity_in_that_of_the_premises():
    without_low = asking("replay", "low")
    judgement = judged(dict.fromkeys([WITHOUT_HIGH, PROOF, without_low, TREES, DRAWS], LATE))
    in_order = [DRAWS, TREES, PROOF, without_low, WITHOUT_HIGH]
    assert [each.inquiry for each in judgement.findings] == in_order
    assert list(judgement.necessity) == ["low", "high"]


def test_the_witness_is_a_solvers_if_there_is_one():
    assert judged({DRAWS: at(9), TREES: at(6)}).witness.case == at(6).case
    assert judged({DRAWS: at(9), TREES: BOUNDED}).witness.case == at(9).case
    assert judged({TREES: BOUNDED, WITHOUT_HIGH: at(10)}).witness is None
