"""The report as JUnit XML: a wrong verdict is a failure, and no verdict an error."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Mapping
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from npn_proofs.report.reading import Entry, Report

_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def junit_text(report: Report, seconds: Mapping[str, float] | None = None) -> str:
    """`seconds` has the time of each claim, by its id. A saved report has none."""
    counts = Counter(map(_tag, report.entries))
    totals = {
        "failures": counts["failure"],
        "errors": counts["error"],
        "skipped": counts["skipped"],
    }
    root = Element("testsuites")
    suite = SubElement(root, "testsuite", name="npn-audit", tests=str(len(report.entries)))
    suite.attrib |= {name: str(count) for name, count in totals.items()}
    if report.made_with:
        properties = SubElement(suite, "properties")
        for name, value in report.made_with.items():
            SubElement(properties, "property", name=name, value=value)
    if seconds:
        suite.set("time", f"{sum(seconds.values()):.3f}")
    for entry in report.entries:
        case = SubElement(suite, "testcase", classname=entry.id.partition(".")[0], name=entry.id)
        if seconds:
            case.set("time", f"{seconds[entry.id]:.3f}")
        if (tag := _tag(entry)) is not None:
            message = f"cited: {entry.reason}" if tag == "skipped" else entry.headline
            SubElement(case, tag, message=message).text = entry.details
        SubElement(case, "system-out").text = "\n".join([entry.verdict, *entry.lines])
    indent(root)
    text = _NOT_XML.sub("\ufffd", tostring(root, "unicode"))
    return f'<?xml version="1.0" encoding="utf-8"?>\n{text}\n'


def _tag(entry: Entry) -> str | None:
    if entry.as_expected:
        return "skipped" if entry.verdict == "cited" else None
    return "error" if entry.verdict == "undecided" else "failure"
