"""A report is read whole, or refused with the cause."""

import pytest

from npn.errors import InvalidInput
from npn_proofs.report.reading import Counterexample, Entry, Premise, Support, read_report
from tests.proofs.run.made_up import (
    WITH_WITNESS,
    WITNESS_FILE,
    saying,
    stored_claim,
    stored_report,
)

pytestmark = pytest.mark.trusted


def test_every_field_is_read():
    evidence = [
        {"engine": "bounded", "verdict": "bounded", "text": "trees", "left_out": "more"},
        {"engine": "sampled", "verdict": "undecided", "text": "unread", "held": "9 cases"},
        {"engine": "replay", "verdict": "refuted", "text": "stored witness"},
    ]
    claim = stored_claim(
        formula="p implies q",
        caveat="Only so",
        about="Order: 1 < 2",
        location="my.py, line 1",
        verdict="refuted",
        as_expected=False,
        reason="why",
        uses=["my.other"],
        evidence=evidence,
        premises=["a", "b", "c"],
        necessity={"a": {"text": "needed", **WITH_WITNESS}, "b": {"text": "not needed"}},
        **WITH_WITNESS,
    )
    witness = Counterexample("n = 2", WITNESS_FILE)
    assert read_report(stored_report(claim)).entries == [
        Entry(
            id="my.claim",
            place="Lemma 1",
            statement="It holds.",
            formula="p implies q",
            caveat="Only so",
            about="Order: 1 < 2",
            location="my.py, line 1",
            source="def body(): ...",
            expected="bounded",
            verdict="refuted",
            as_expected=False,
            reason="why",
            uses=["my.other"],
            evidence=[
                Support("bounded", "bounded", "trees", "more"),
                Support("sampled", "undecided", "9 cases", None),
                Support("replay", "refuted", None, None),
            ],
            witness=witness,
            premises={
                "a": Premise("needed", witness),
                "b": Premise("not needed", None),
                "c": Premise("assumed", None),
            },
        )
    ]


def test_what_a_claim_may_lack_is_empty():
    (entry,) = read_report(stored_report(stored_claim())).entries
    assert (entry.formula, entry.caveat, entry.reason, entry.witness) == ("", "", None, None)


def test_control_characters_are_spelled_out():
    claim = stored_claim(place="\x1b", uses=["\x07"], premises=["\x08"])
    (entry,) = read_report(stored_report(claim)).entries
    assert (entry.place, *entry.uses, *entry.premises) == (r"\x1b", r"\x07", r"\x08")


@pytest.mark.parametrize(
    ("document", "message"),
    [
        ([], 'expected a JSON object with "format": "npn-audit-report"'),
        (stored_report(), "the report has no claims"),
        (stored_report() | {"claims": {}}, "'claims' is missing, or of the wrong kind"),
        (stored_report("text"), "claim 1: 'necessity' is missing, or of the wrong kind"),
    ],
)
def test_what_is_no_report_is_refused(document, message):
    with pytest.raises(InvalidInput, match=saying(message)):
        read_report(document)


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"verdict": "fine"}, "'fine' is no verdict"),
        ({"id": "my/../claim"}, "'my/../claim' is no id of a claim"),
        ({"as_expected": "no"}, "'as_expected' is missing, or of the wrong kind"),
        ({"verdict": "tested"}, "'as_expected' is true, but tested is not bounded"),
        ({"verdict": "undecided"}, "'as_expected' is true, but undecided is not bounded"),
        ({"witness": {}}, 'expected a JSON object with "format": "npn-witness"'),
        ({"witness": WITNESS_FILE | {"case": 2}}, "'case' is missing, or of the wrong kind"),
        ({"witness": WITNESS_FILE}, "'witness_text' is missing, or of the wrong kind"),
    ],
)
def test_a_damaged_claim_is_refused_by_its_number(changes, message):
    with pytest.raises(InvalidInput, match=saying(f"claim 2: {message}")):
        read_report(stored_report(stored_claim(), stored_claim(**changes)))
