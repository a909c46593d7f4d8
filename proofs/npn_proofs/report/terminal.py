"""The report on standard output."""

from __future__ import annotations

from collections.abc import Sequence
from textwrap import indent

from rich.console import Console
from rich.table import Table
from rich.text import Text

from npn_proofs.report.wording import evidence_text, necessity_text, scope_text, summary_text
from npn_proofs.verdicts import Finding
from npn_spec.claims import Claim

_ENGINES = {"sampled": "Hypothesis", "bounded": "z3 shapes", "induction": "Induction"}


def _console() -> Console:
    console = Console(markup=False, highlight=False, emoji=False)
    console.width = console.width if console.is_terminal else 120
    return console


def _print_table(
    console: Console, headers: Sequence[str], rows: Sequence[Sequence[str | Text]]
) -> None:
    table = Table(box=None, pad_edge=False)
    for header in headers:
        table.add_column(header, no_wrap=header != headers[-1], overflow="fold")
    for row in rows:
        table.add_row(*row)
    with console.capture() as captured:
        console.print(table)
    console.file.write("".join(f"{line.rstrip()}\n" for line in captured.get().splitlines()))


def print_claims(claims: Sequence[Claim]) -> None:
    rows = []
    for claim in claims:
        premises = f"\nGiven: {', '.join(claim.premises)}" if claim.premises else ""
        rows.append([claim.id, claim.expect, claim.summary + premises])
    _print_table(_console(), ["Claim", "Expected", "Statement"], rows)


def print_findings(findings: Sequence[Finding]) -> None:
    console = _console()
    rows: list[list[str | Text]] = []
    for finding in findings:
        verdict = Text(finding.verdict, style="green" if finding.as_expected else "bold red")
        rows.append([finding.claim.id, verdict, "\n".join(_evidence_lines(finding))])
    _print_table(console, ["Claim", "Verdict", "Evidence"], rows)
    for finding in findings:
        if not finding.as_expected:
            console.print(
                f"\n{finding.claim.id} is {finding.verdict}; expected {finding.claim.expect}.",
                style="bold red",
            )
            if finding.witness is not None:
                console.print(f"\n{indent(str(finding.witness), '  ')}", soft_wrap=True)
    console.print(f"\n{summary_text(findings)}", soft_wrap=True)


def _evidence_lines(finding: Finding) -> list[str]:
    if finding.verdict not in ("proved", "bounded", "tested"):
        return [evidence_text(finding)]
    by_engine: dict[str, list[str]] = {}
    for each in finding.evidence:
        by_engine.setdefault(_ENGINES.get(each.inquiry.engine, ""), []).append(scope_text(each))
    lines = [f"{name}{': ' * bool(name)}{', '.join(scopes)}" for name, scopes in by_engine.items()]
    return lines + [
        f"Premise {name}: {necessity_text(each)}"
        for name, each in finding.necessity.items()
        if each.witness is None
    ]
