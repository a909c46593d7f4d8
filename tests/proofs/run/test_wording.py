"""What every view says of a claim, and of a whole report."""

import pytest

from npn_proofs.report.reading import read_report
from tests.proofs.run.made_up import (
    WITH_WITNESS,
    stored_claim,
    stored_report,
    stored_surprise,
)

pytestmark = pytest.mark.trusted

PREMISES = {
    "premises": ["a", "b"],
    "necessity": {"a": {"text": "needed", **WITH_WITNESS}, "b": {"text": "not needed"}},
}


def entry(verdict, *evidence, **changes):
    claim = stored_surprise(verdict, evidence=list(evidence), **changes)
    return read_report(stored_report(claim)).entries[0]


def by(engine, verdict, held="", left_out=None):
    return {"engine": engine, "verdict": verdict, "text": held, "held": held, "left_out": left_out}


def test_a_headline_gives_the_place_and_the_reason_where_there_are_such():
    assert entry("tested").headline == "my.claim should be bounded, but is tested."
    assert (
        entry("undecided", location="my.py, line 1", reason="late").headline
        == "my.py, line 1: my.claim should be bounded, but is undecided: late."
    )


def test_a_pass_lists_what_held_by_engine_then_its_limits_then_the_idle_premises():
    evidence = [
        by("sampled", "tested", "200 cases", left_out="what a stronger engine covered"),
        by("bounded", "bounded", "boolean trees", left_out="more leaves"),
        by("bounded", "bounded", "real trees", left_out="more leaves"),
        by("exhaustive", "bounded", "3 sizes"),
    ]
    assert entry("bounded", *evidence, caveat="Only so", **PREMISES).lines == [
        "Hypothesis: 200 cases",
        "z3: boolean trees, real trees",
        "3 sizes",
        "Left out: more leaves",
        "Only so",
        "Premise b: not needed",
    ]


def test_a_proof_leaves_nothing_out():
    evidence = by("bounded", "bounded", "trees", "more"), by("induction", "proved", "all networks")
    assert entry("proved", *evidence).lines == ["z3: trees", "Induction: all networks"]


@pytest.mark.parametrize(
    ("hunt", "caveat", "lines"),
    [
        ("bounded", "", ["stored witness, replayed"]),
        ("refuted", "Only so", ["witness found, replayed", "Only so"]),
    ],
)
def test_a_refutation_says_whether_a_search_found_it(hunt, caveat, lines):
    evidence = by("hunt", hunt), by("replay", "refuted")
    assert entry("refuted", *evidence, caveat=caveat, **PREMISES).lines == lines


@pytest.mark.parametrize(
    ("verdict", "reason", "lines"),
    [
        ("undecided", "late", ["late", "Held so far: z3: trees"]),
        ("undecided", None, ["", "Held so far: z3: trees"]),
        ("vacuous", "never", ["never"]),
        ("cited", None, [""]),
    ],
)
def test_any_other_verdict_gives_its_reason(verdict, reason, lines):
    evidence = by("bounded", "undecided", "trees"), by("induction", "undecided")
    assert entry(verdict, *evidence, reason=reason, **PREMISES).lines == lines


def test_what_two_domains_share_is_said_once():
    nothing = by("bounded", "undecided", "no whole size")
    assert entry("undecided", nothing, nothing).lines[1:] == ["Held so far: z3: no whole size"]


def test_the_summary_counts_the_verdicts_and_the_surprises():
    green = stored_claim(), stored_claim(verdict="proved"), stored_claim()
    assert read_report(stored_report(*green)).summary == "1 proved, 2 bounded: all as expected."
    red = read_report(stored_report(stored_surprise("vacuous"), *green))
    assert red.summary == "1 proved, 2 bounded, 1 vacuous: 1 NOT as expected."


def test_a_premise_whose_need_was_not_asked_about_gets_no_line():
    proof = by("arithmetic", "proved", "all rows")
    assert entry("proved", proof, premises=["a"]).lines == ["z3: all rows"]
