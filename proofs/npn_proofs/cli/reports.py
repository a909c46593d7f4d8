"""Where a report goes, and the exit code that it gives."""

from __future__ import annotations

import sys
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, NoReturn

import click

from npn.cli.exits import Exit
from npn.cli.options import F, file_option, together
from npn.errors import InvalidInput
from npn.files import json_text, printable, write_text

if TYPE_CHECKING:
    from npn_proofs.report.reading import Report
    from npn_proofs.run.scope import Scope
    from npn_proofs.run.verdicts import Judgement


def folder_option(name: str, help: str) -> Callable[[F], F]:
    """A folder to write into. It is made before the work that it is to hold."""

    def make(_context: click.Context, _option: click.Parameter, folder: Path | None) -> Path | None:
        try:
            if folder is not None:
                folder.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise InvalidInput(f"cannot make {folder}: {error.strerror}") from None
        return folder

    kind = click.Path(file_okay=False, writable=True, path_type=Path)
    return click.option(name, type=kind, metavar="FOLDER", help=help, callback=make)


witness_option = file_option(
    "-o", "--output", metavar="WITNESS.json", help="Save the counterexample here."
)
view_options = together(
    file_option("--junit", metavar="FILE", help="Write the report as JUnit XML."),
    file_option("--markdown", metavar="FILE", help="Write it as Markdown, for a CI job's page."),
    file_option("--html", metavar="FILE", help="Write it as one self-contained page."),
    folder_option("--witnesses", help="Save the counterexample of each claim that fails here."),
    click.option(
        "--table", is_flag=True, help="Print a line to each claim, however many there are."
    ),
    click.option(
        "--summaries", is_flag=True, help="Print that table, with each claim in a sentence."
    ),
    click.option("--statements", is_flag=True, help="Also print what each claim was recorded as."),
)
report_options = together(
    file_option("--json", metavar="FILE", help="Write the whole report here; - is stdout."),
    view_options,
)


@dataclass(frozen=True)
class Reports:
    junit: str | None
    markdown: str | None
    html: str | None
    witnesses: Path | None
    statements: bool
    table: bool = False
    summaries: bool = False
    json: str | None = None
    output: str | None = None
    """Where the first counterexample goes."""

    def finish_run(self, judgements: Sequence[Judgement], scope: Scope) -> NoReturn:
        from npn_proofs.report.document import report_document

        seconds = {each.claim.id: each.seconds for each in judgements}
        self.finish(report_document(judgements, scope), seconds)

    def finish(self, document: object, seconds: Mapping[str, float] | None = None) -> NoReturn:
        """Show the report in each way that was asked for, and exit with its code."""
        from npn_proofs.report.html import html_text
        from npn_proofs.report.junit import junit_text
        from npn_proofs.report.markdown import markdown_text
        from npn_proofs.report.reading import read_report
        from npn_proofs.report.terminal import print_report

        report = read_report(document)
        if "-" not in (self.json, self.junit, self.markdown, self.html, self.output):
            print_report(
                report,
                with_statements=self.statements,
                as_table=self.table,
                with_summaries=self.summaries,
            )
        if self.json is not None:
            write_json(self.json, document)
        timed_junit = partial(junit_text, seconds=seconds)
        views = (self.junit, timed_junit), (self.markdown, markdown_text), (self.html, html_text)
        for destination, view in views:
            if destination is not None:
                write(destination, view(report))
        witnesses = [entry.witness for entry in report.entries if entry.witness is not None]
        if witnesses and self.output is not None:
            write_json(self.output, witnesses[0].document)
        for entry in report.surprises:
            if self.witnesses is not None and entry.witness is not None:
                write_json(path := str(self.witnesses / f"{entry.id}.json"), entry.witness.document)
                click.echo(f"Witness saved: {path}", err=True)
        sys.exit(_exit_code(report))


def _exit_code(report: Report) -> Exit:
    verdicts = {entry.verdict for entry in report.surprises}
    if not verdicts:
        return Exit.YES
    return Exit.UNDECIDED if verdicts == {"undecided"} else Exit.NO


def write(destination: str, text: str) -> None:
    """Standard output gets the bytes that a file would, whatever the terminal's encoding."""
    if destination == "-":
        click.echo(text.encode(errors="backslashreplace"), nl=False)
    else:
        write_text(destination, text)


def write_json(destination: str, document: object) -> None:
    write(destination, json_text(document) + "\n")


def show(text: str) -> None:
    """Print a result for a reader. It may quote the user's claim."""
    click.echo(printable(text))
