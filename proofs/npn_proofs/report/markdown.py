"""The report as Markdown, for the page of a CI job."""

from __future__ import annotations

import re

from npn_proofs.report.reading import Report


def markdown_text(report: Report) -> str:
    lines = ["## npn-audit", "", report.summary, ""]
    for entry in report.surprises:
        lines += [f"**{_literal(entry.headline)}**", ""]
        if entry.details:
            lines += [*(f"    {line}" for line in entry.details.splitlines()), ""]
    lines += ["| Claim | Verdict | Evidence |", "|---|---|---|"]
    for entry in report.entries:
        verdict = entry.verdict if entry.as_expected else f"❌ **{entry.verdict}**"
        lines.append(f"| {_literal(entry.id)} | {verdict} | {_literal('; '.join(entry.lines))} |")
    return "\n".join([*lines, "", _literal(report.making)]).rstrip() + "\n"


def _literal(text: str) -> str:
    return re.sub(r"[\\`*_\[\]<>|&~$@#]|:(?=\S)", r"\\\g<0>", " ".join(text.split()))
