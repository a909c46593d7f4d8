"""Each view of a report shows every verdict, marks each surprise, and takes no text for markup."""

import re
from dataclasses import replace
from types import SimpleNamespace
from xml.etree.ElementTree import fromstring

import pytest

from npn_proofs.report.html import html_text
from npn_proofs.report.junit import junit_text
from npn_proofs.report.markdown import markdown_text
from npn_proofs.report.reading import Report, read_report
from npn_proofs.report.terminal import print_claims, print_report
from tests.proofs.run.made_up import WITH_WITNESS, stored_claim, stored_report, stored_surprise

pytestmark = pytest.mark.trusted

HELD = [{"engine": "bounded", "verdict": "bounded", "text": "trees"}]
REPORT = read_report(
    stored_report(
        stored_claim(id="my.a", evidence=HELD, caveat="Only bits", formula="x < y"),
        stored_claim(id="my.b", verdict="cited", expected="cited", reason="by Karp"),
        stored_surprise("refuted", id="my.c", **WITH_WITNESS),
        stored_surprise("undecided", id="my.d", reason="late"),
    )
)
PASSED, CITED, REFUTED, UNDECIDED = REPORT.entries


@pytest.fixture(autouse=True)
def _in_a_log(monkeypatch):
    for name in ("FORCE_COLOR", "TTY_COMPATIBLE", "NO_COLOR"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("COLUMNS", "50")


@pytest.fixture
def _on_a_terminal(_in_a_log, monkeypatch):
    monkeypatch.setenv("FORCE_COLOR", "1")
    monkeypatch.setenv("TERM", "xterm")


def test_junit_has_a_failure_for_a_wrong_verdict_and_an_error_for_none():
    text = junit_text(Report([*REPORT.entries, REFUTED]))
    (suite,) = root = fromstring(text.encode())
    assert [root.tag, suite.tag, *{each.tag for each in suite}] == [
        "testsuites",
        "testsuite",
        "testcase",
    ]
    counts = {"tests": "5", "failures": "2", "errors": "1", "skipped": "1"}
    assert suite.attrib == {"name": "npn-audit", **counts}
    assert suite[0].attrib == {"classname": "my", "name": "my.a"}
    assert suite[0].findtext("system-out") == "bounded\nz3: trees\nOnly bits"
    assert [[(x.tag, x.get("message"), x.text) for x in case[:-1]] for case in suite[:4]] == [
        [],
        [("skipped", "cited: by Karp", None)],
        [("failure", REFUTED.headline, "n = 2")],
        [("error", UNDECIDED.headline, None)],
    ]
    assert sum(line.lstrip().startswith("<testcase") for line in text.splitlines()) == 5


def test_junit_stays_xml_whatever_a_reason_holds():
    text = junit_text(Report([replace(CITED, reason="a\x00\ufffe<b")]))
    assert fromstring(text.encode()).find(".//skipped").get("message") == "cited: a\ufffd\ufffd<b"


def test_markdown_has_the_surprises_and_then_a_row_to_each_claim():
    assert markdown_text(REPORT).split("\n") == [
        *["## npn-audit", "", REPORT.summary, ""],
        *[f"**{REFUTED.headline}**", "", "    n = 2", ""],
        *[f"**{UNDECIDED.headline}**", ""],
        "| Claim | Verdict | Evidence |",
        "|---|---|---|",
        "| my.a | bounded | z3: trees; Only bits |",
        "| my.b | cited | by Karp |",
        "| my.c | ❌ **refuted** | witness found, replayed |",
        "| my.d | ❌ **undecided** | late |",
        "",
    ]


def test_a_reason_cannot_add_a_cell_a_row_or_a_symbol_to_markdown():
    text = markdown_text(Report([replace(CITED, reason="a | b\n:ok")]))
    assert text.splitlines()[-1] == r"| my.b | cited | a \| b \:ok |"


def test_the_page_marks_each_surprise_and_escapes_what_a_claim_says():
    page = html_text(Report([replace(PASSED, statement="<script>"), UNDECIDED]))
    assert re.findall(r'<h3><span class="verdict (\w+)">(\w+)', page) == [
        ("bounded", "bounded"),
        ("surprise", "undecided"),
    ]
    assert "<p>&lt;script&gt;</p>" in page
    assert f'<ul>\n  <li><a href="#my.d">{UNDECIDED.headline}</a></li>\n</ul>' in page


TABLE = [
    "Claim  Verdict    Evidence",
    "my.a   bounded    z3: trees",
    "                  Only bits",
    "my.b   cited      by Karp",
    "my.c   refuted    witness found, replayed",
    "my.d   undecided  late",
]


def test_a_log_gets_the_table_each_surprise_and_the_summary(capsys):
    rest = ["", REFUTED.headline, "", "  n = 2", "", UNDECIDED.headline, "", REPORT.summary, ""]
    print_report(REPORT)
    assert capsys.readouterr().out.split("\n") == [*TABLE, *rest]
    print_report(REPORT, with_statements=True)
    assert capsys.readouterr().out.split("\n") == ["my.a", "  x < y", "", *TABLE, *rest]


@pytest.mark.usefixtures("_on_a_terminal")
def test_on_a_terminal_only_a_surprise_is_red_and_no_result_is_broken_or_restyled(capsys):
    witness = REFUTED.witness._replace(text="[bold]x[/bold] :smile: 12 " * 3 + "'end'")
    entries = [PASSED, CITED, replace(REFUTED, witness=witness, reason="why " * 9), UNDECIDED]
    print_report(report := Report(entries), with_statements=True)
    shown = capsys.readouterr().out
    bold, green, red = "\x1b[1m", "\x1b[32m", "\x1b[1;31m"
    for part in (f"{bold}my.a", f"{green}bounded", f"{red}refuted", red + entries[2].headline):
        assert part in shown
    assert {f"  {witness.text}", report.summary} <= set(shown.splitlines())


def test_only_the_evidence_is_folded_to_fit_and_none_of_it_is_lost(capsys):
    print_report(Report([replace(CITED, id="my." + "b" * 70, reason="x" * 100)]))
    _, *rows, _, _ = capsys.readouterr().out.splitlines()
    assert rows[0].split()[:2] == ["my." + "b" * 70, "cited"]
    assert (len(rows[0]), "".join(row.split()[-1] for row in rows)) == (120, "x" * 100)


def listed(capsys, formula, named=()):
    claim = SimpleNamespace(id="a", expect="proved", summary="So.", caveat="", formula=formula)
    print_claims([claim], named)
    return capsys.readouterr().out.split("\n")


def test_a_long_statement_is_cut_short_unless_it_is_named(capsys):
    formula = "\n".join(["x" * 99] * 20) + "y"  # 2,000 characters
    lines = ["a, expected: proved", "  So.", *(f"  {line}" for line in formula.split())]
    assert listed(capsys, formula) == [*lines, "", ""]
    assert listed(capsys, f"{formula}\nz", named=["a"]) == [*lines, "  z", "", ""]
    *_, last, note, _, _ = listed(capsys, f"{formula}z")
    assert (last, note) == (f"{lines[-1]} ...", "  (1 more characters: npn-audit list a)")


@pytest.mark.usefixtures("_on_a_terminal")
def test_a_line_too_long_for_the_terminal_goes_on_further_in_and_keeps_its_words(capsys):
    start = "  given " + "x" * 33
    heading, _, *lines, _, _ = listed(capsys, f"{start} left-hand side")
    assert heading.startswith("\x1b[1ma\x1b[0m")
    assert lines == [f"  {start}", " " * 10 + "left-hand side"]
    wide = "語 " * 20 + "語"  # it fits by its characters, though not by its cells
    assert listed(capsys, wide)[2] == f"  {wide}"
