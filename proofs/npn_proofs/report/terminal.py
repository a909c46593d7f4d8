"""The report on standard output."""

from __future__ import annotations

from collections.abc import Sequence
from textwrap import indent

from rich.console import Console
from rich.table import Table
from rich.text import Text

from npn_proofs.report.reading import Report
from npn_spec.claims import Claim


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


def print_report(report: Report) -> None:
    console = _console()
    rows: list[list[str | Text]] = []
    for entry in report.entries:
        verdict = Text(entry.verdict, style="green" if entry.as_expected else "bold red")
        rows.append([entry.id, verdict, "\n".join(entry.lines)])
    _print_table(console, ["Claim", "Verdict", "Evidence"], rows)
    for entry in report.surprises:
        console.print(f"\n{entry.headline}", style="bold red", soft_wrap=True)
        if entry.witness is not None:
            console.print(f"\n{indent(entry.witness.text, '  ')}", soft_wrap=True)
    console.print(f"\n{report.summary}", soft_wrap=True)
