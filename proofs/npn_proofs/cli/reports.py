"""Where a report goes, and the exit code that it gives."""

from __future__ import annotations

import sys
from dataclasses import dataclass
from typing import NoReturn

import click

from npn.cli.exits import Exit
from npn.cli.options import file_option, together
from npn.files import json_text, write_text

view_options = together(
    file_option("--junit", metavar="FILE", help="Write the report as JUnit XML."),
    file_option("--markdown", metavar="FILE", help="Write it as Markdown, for a CI job's page."),
    file_option("--html", metavar="FILE", help="Write it as one self-contained page."),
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
    json: str | None = None

    def finish(self, document: object) -> NoReturn:
        from npn_proofs.report.html import html_text
        from npn_proofs.report.junit import junit_text
        from npn_proofs.report.markdown import markdown_text
        from npn_proofs.report.reading import read_report
        from npn_proofs.report.terminal import print_report

        report = read_report(document)
        if "-" not in vars(self).values():
            print_report(report)
        if self.json is not None:
            write(self.json, json_text(document) + "\n")
        views = (self.junit, junit_text), (self.markdown, markdown_text), (self.html, html_text)
        for destination, view in views:
            if destination is not None:
                write(destination, view(report))
        verdicts = {entry.verdict for entry in report.surprises}
        sys.exit(Exit.UNDECIDED if verdicts == {"undecided"} else Exit.NO if verdicts else Exit.YES)


def write(destination: str, text: str) -> None:
    if destination == "-":
        click.echo(text, nl=False)
    else:
        write_text(destination, text)
