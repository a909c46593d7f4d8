"""A long report on the papers, as a short account in words."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence

from npn_proofs.engines.outcomes import Verdict
from npn_proofs.report.reading import Entry, Report
from npn_spec.papers import MAIN_LEMMAS, TITLES

_MOST_IN_A_TABLE = 20  # claims


def wants_an_account(report: Report) -> bool:
    entries = report.entries
    return len(entries) > _MOST_IN_A_TABLE and all(_paper(each) in TITLES for each in entries)


def account_text(report: Report) -> str:
    """A line to each paragraph. It leaves out the claims that are not as expected."""
    verdicts = {each.id: each.verdict for each in report.entries}
    lines: list[str] = []
    for paper, title in TITLES.items():
        own = [each for each in report.entries if _paper(each) == paper and each.as_expected]
        if own:
            lines += [f"{title} ({paper})", *(f"  {x}" for x in _paragraphs(own, verdicts)), ""]
    lines += ["* Less than its name suggests. For each claim's statement, see `npn-audit list`;"]
    return "\n".join([*lines, "for its evidence, add --table or --html FILE."])


def _paragraphs(entries: Sequence[Entry], verdicts: Mapping[str, str]) -> Iterator[str]:
    def those(verdict: Verdict) -> list[Entry]:
        return [each for each in entries if each.verdict == verdict]

    if proved := those(Verdict.PROVED):
        yield f"Proved: {_names(sorted(proved, key=lambda each: each.id not in MAIN_LEMMAS))}."
    if errata := [each for each in those(Verdict.REFUTED) if each.is_an_erratum]:
        yield "Wrong as printed:"
    for each in errata:
        verdict = verdicts.get(each.repair, "not checked in this run")
        yield f"  {each.place} ({each.id}): repaired by {each.repair}, {verdict}."
    counts = {
        "checked up to a size": len(those(Verdict.BOUNDED)),
        "tested on drawn cases": len(those(Verdict.TESTED)),
    }
    if any(counts.values()):
        yield f"Not proved, but {' and '.join(f'{how} ({n})' for how, n in counts.items() if n)}."
    if variants := [each for each in those(Verdict.REFUTED) if not each.is_an_erratum]:
        yield f"Refuted, but no fault of the paper: misreadings and short cuts ({len(variants)})."
    if cited := those(Verdict.CITED):
        yield f"Only cited: {_names(cited)}."


def _names(entries: Sequence[Entry]) -> str:
    """Such as `Lemma 4; Section 4 (negation, scaling)`, where the brackets have parts of ids."""
    parts: dict[tuple[str, bool], list[str]] = {}
    for each in entries:
        topic, _, part = each.id.partition(".")[2].partition(".")
        mark = "*" if each.caveat else ""
        name = topic.replace("-", " ").capitalize() if part else each.place + mark
        parts.setdefault((name, bool(part)), []).append(part + mark)
    return "; ".join(
        f"{name} ({', '.join(some)})" if has_parts else name
        for (name, has_parts), some in parts.items()
    )


def _paper(entry: Entry) -> str:
    return entry.id.partition(".")[0]
