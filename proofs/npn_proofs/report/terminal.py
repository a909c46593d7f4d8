"""The report on standard output."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from textwrap import indent, wrap

from rich.console import Console
from rich.table import Table
from rich.text import Text

from npn.files import printable
from npn_proofs.report.account import account_text, wants_an_account
from npn_proofs.report.formulas import formula_of
from npn_proofs.report.reading import Entry, Report
from npn_spec.claims import Claim

_LONG_FORMULA = 2000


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


def print_claims(claims: Sequence[Claim], named: Collection[str]) -> None:
    """A long statement is cut short, unless its claim is among those `named`."""
    console = _console()
    for claim in claims:
        console.print(Text.assemble((claim.id, "bold"), f", expected: {claim.expect}"))
        formula = formula_of(claim)
        if len(formula) > _LONG_FORMULA and claim.id not in named:
            more = f"{len(formula) - _LONG_FORMULA:,} more characters: npn-audit list {claim.id}"
            formula = f"{formula[:_LONG_FORMULA]} ...\n({more})"
        for text in filter(None, [claim.summary, claim.caveat, formula]):
            _print_indented(console, printable(text))
        console.print()


def print_report(
    report: Report,
    *,
    with_statements: bool = False,
    as_table: bool = False,
    with_summaries: bool = False,
) -> None:
    console = _console()
    for entry in report.entries:
        if with_statements and entry.formula:
            console.print(entry.id, style="bold")
            _print_indented(console, entry.formula)
            console.print()
    if wants_an_account(report) and not (as_table or with_summaries):
        _print_indented(console, account_text(report), margin="")
    else:
        rows = [_row(entry, with_summaries) for entry in report.entries]
        _print_table(console, ["Claim", "Verdict", "Evidence"], rows)
    for entry in report.surprises:
        console.print(f"\n{entry.headline}", style="bold red", soft_wrap=True)
        if entry.details:
            console.print(f"\n{indent(entry.details, '  ')}", soft_wrap=True)
    console.print(f"\n{report.summary}", soft_wrap=True)


def _row(entry: Entry, with_summary: bool) -> list[str | Text]:
    verdict = Text(entry.verdict, style="green" if entry.as_expected else "bold red")
    lines = [entry.statement, *entry.lines] if with_summary and entry.statement else entry.lines
    return [entry.id, verdict, "\n".join(lines)]


def _print_indented(console: Console, text: str, margin: str = "  ") -> None:
    """A line that is too long goes on further in, so that each premise stays one block."""
    for line in indent(text, margin).splitlines():
        further = " " * (len(line) - len(line.lstrip()) + 6)
        lines = wrap(line, console.width, subsequent_indent=further, break_on_hyphens=False)
        console.print("\n".join(lines), soft_wrap=True)
