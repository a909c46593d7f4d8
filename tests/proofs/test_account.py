"""The short account of the papers, and what each report says of its making and of repairs."""

from importlib.metadata import version
from types import SimpleNamespace
from xml.etree.ElementTree import fromstring

import pytest

from npn_proofs.report import account
from npn_proofs.report.account import account_text, wants_an_account
from npn_proofs.report.document import report_document
from npn_proofs.report.html import html_text
from npn_proofs.report.junit import junit_text
from npn_proofs.report.markdown import markdown_text
from npn_proofs.report.reading import read_report
from npn_proofs.report.terminal import print_report
from npn_proofs.run.scope import Scope
from npn_proofs.run.verdicts import Judgement
from npn_spec.catalog import built_in_claims
from npn_spec.papers import ERRATA, MAIN_LEMMAS, TITLES, VARIANTS
from tests.proofs.run.made_up import CITED, stored_claim, stored_report, stored_surprise
from tests.support import claim_named

pytestmark = pytest.mark.trusted


def reached(id, verdict, **more):
    return stored_claim(id=id, verdict=verdict, expected=verdict, **more)


def wrong(id, repair, **more):
    return reached(id, "refuted", repair=repair, **{"is_an_erratum": True} | more)


def report_of(*claims):
    return read_report(stored_report(*claims))


MIXED = report_of(
    reached("hgm.lemma-2", "proved", place="Lemma 2", caveat="Only the step"),
    reached("hgm.lemma-4", "proved", place="Lemma 4"),
    reached("hgm.lemma-9.boolean", "proved", caveat="Only bits"),
    reached("hgm.lemma-9.repaired", "proved", caveat="Only a model"),
    reached("hgm.frugal.overruling", "proved", place="our learner"),
    wrong("hgm.lemma-9", "hgm.lemma-9.repaired", place="Lemma 9"),
    wrong("hgm.lemma-8", "hgm.lemma-8.repaired", place="Lemma 8"),
    wrong("hgm.lemma-6", "hgm.absent", place="Lemma 6"),
    wrong("hgm.misread", "hgm.lemma-4", is_an_erratum=False),
    stored_surprise("undecided", id="hgm.lemma-8.repaired", expected="proved"),
    stored_surprise("refuted", id="hgm.lemma-5", expected="proved"),
    reached("hgm.a", "bounded"),
    reached("hgm.b", "tested"),
    reached("hgm.c", "tested"),
    reached("lv.d", "tested"),
    reached("lv.theorem-1.source", "cited"),
)


def test_the_account_says_of_each_claim_no_more_than_its_verdict(monkeypatch):
    known = [SimpleNamespace(id=id) for id in ("hgm.a", "lv.slow", "lv.slower")]
    monkeypatch.setattr(account, "built_in_claims", lambda: known)
    *lines, legend, _ = account_text(MIXED).splitlines()
    assert legend.startswith("* ")
    assert lines == [
        f"{TITLES['hgm']} (hgm)",
        "  Proved: Lemma 4; Lemma 2*; Lemma 9 (boolean*, repaired*); our learner (overruling).",
        "  Wrong as printed, and what takes its place:",
        "    Lemma 9: hgm.lemma-9 -> hgm.lemma-9.repaired* (proved)",
        "    Lemma 8: hgm.lemma-8 -> hgm.lemma-8.repaired (undecided)",
        "    Lemma 6: hgm.lemma-6 -> hgm.absent (not checked)",
        "  Not proved, but checked up to a size (1) and tested on drawn cases (2).",
        "  Refuted, but no fault of the paper: misreadings and short cuts (1).",
        "",
        f"{TITLES['lv']} (lv)",
        "  Not proved, but tested on drawn cases (1).",
        "  Only cited: Theorem 1 (source).",
        "  Not in this run: 2, such as those for --slow.",
        "",
    ]


def many(count, *more):
    ids = [each.id for each in built_in_claims() if each.id.startswith("lv.")]
    return report_of(*(reached(id, "cited") for id in ids[:count]), *more)


def test_only_a_long_report_of_the_papers_alone_gets_an_account():
    reports = many(21), many(20), many(21, stored_claim(id="lv.mine"))
    assert list(map(wants_an_account, reports)) == [True, False, False]
    assert TITLES["hgm"] not in account_text(many(21))
    assert "Not proved" not in account_text(many(21))
    assert "*" not in account_text(many(21))


@pytest.mark.parametrize("option", [None, "as_table", "with_summaries"])
def test_the_table_is_one_option_away_and_a_surprise_is_always_shown(option, capsys):
    report = many(21, stored_surprise("refuted", id="hgm.lemma-4"))
    print_report(report, **{option: True} if option else {})
    out = capsys.readouterr().out
    shown = "Only cited" in out, "Evidence" in out, "It holds." in out
    assert shown == (option is None, option is not None, option == "with_summaries")
    assert "hgm.lemma-4 should be bounded, but is refuted" in out


def test_all_the_claims_together_get_an_account_that_starts_at_the_margin(capsys):
    everything = [reached(each.id, "cited", place="Lemma 1, proof") for each in built_in_claims()]
    print_report(report_of(*everything))
    assert capsys.readouterr().out.startswith("Hancock")
    assert "Only cited: Lemma 1, proof." in account_text(report_of(everything[0]))


def test_a_claim_without_a_sentence_gets_no_blank_line(capsys):
    silent = stored_claim(statement="", caveat="Only bits")
    print_report(report_of(silent), with_summaries=True)
    assert "my.claim  bounded  Only bits" in capsys.readouterr().out


def test_every_refuted_claim_of_the_papers_names_one_that_holds():
    expected = {each.id: each.expect for each in built_in_claims()}
    assert sorted([*ERRATA, *VARIANTS]) == sorted(x for x in expected if expected[x] == "refuted")
    repairs = {expected[each] for each in (ERRATA | VARIANTS).values()}
    assert repairs <= {"proved", "bounded", "tested"}
    assert {id.partition(".")[0] for id in expected} == TITLES.keys()
    assert [claim_named(id).place for id in MAIN_LEMMAS] == [f"Lemma {k}" for k in (4, 5, 7, 10)]


@pytest.mark.parametrize(
    ("id", "repair", "is_an_erratum"),
    [
        ("lv.theorem-9.3", "lv.theorem-9.3.repaired", True),
        ("lv.theorem-9.4.raw", "lv.theorem-9.4", False),
        ("lv.theorem-9.4", "", False),
    ],
)
def test_a_report_keeps_the_repair(id, repair, is_an_erratum):
    (entry,) = read_report(report_document([Judgement(claim_named(id), [], {})], Scope())).entries
    assert (entry.repair, entry.is_an_erratum) == (repair, is_an_erratum)


def test_a_refuted_claim_links_to_its_repair():
    assert 'instead: <a href="#hgm.lemma-9.repaired">' in html_text(MIXED)
    assert MIXED.entries[5].lines[-1] == "See instead: hgm.lemma-9.repaired"
    (still_open,) = report_of(stored_surprise("undecided", repair="my.other")).entries
    assert "my.other" not in str(still_open.lines)


def test_each_file_names_the_versions_and_the_seed():
    report = read_report(report_document([Judgement(CITED, [], {})], Scope(seed=41)))
    packages = "npn-audit", "z3-solver", "cvc5", "hypothesis", "pulp"
    made_with = {each: version(each) for each in packages} | {"seed": "41"}
    properties = fromstring(junit_text(report)).iterfind("testsuite/properties/property")
    assert {each.get("name"): each.get("value") for each in properties} == made_with
    for view in (markdown_text, html_text):
        assert f"pulp {version('pulp')}, seed 41." in view(report)
        assert "Made with" not in view(MIXED)


def test_junit_has_the_times_of_a_fresh_run():
    report = report_of(stored_claim(id="a"), stored_claim(id="b"))
    (suite,) = fromstring(junit_text(report, {"a": 1.5, "b": 0.25}))
    assert [each.get("time") for each in (suite, *suite)] == ["1.750", "1.500", "0.250"]
