"""The report as one page that needs no network and runs no script."""

from __future__ import annotations

from jinja2 import Environment, PackageLoader, StrictUndefined

from npn_proofs.cases.kinds import drawings
from npn_proofs.report.graph import DOT_RADIUS, graphs
from npn_proofs.report.reading import Report


def html_text(report: Report) -> str:
    templates = Environment(
        loader=PackageLoader("npn_proofs.report", "page"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    return templates.get_template("report.html").render(
        report=report,
        by_id={entry.id: entry for entry in report.entries},
        graphs=graphs({entry.id: entry.uses for entry in report.entries}),
        drawings=drawings,
        dot_radius=DOT_RADIUS,
    )
