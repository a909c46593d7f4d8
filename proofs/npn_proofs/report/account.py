"""A long report on the papers, as a short account in words."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence

from npn_proofs.engines.outcomes import Verdict
from npn_proofs.report.reading import Entry, Report
from npn_spec.catalog import built_in_claims
from npn_spec.papers import MAIN_LEMMAS, TITLES

_MOST_IN_A_TABLE = 20  # claims
_LEGEND = "* Less than its name suggests: `npn-audit list ID` gives the statement and its caveat."


def wants_an_account(report: Report) -> bool:
    ids = {each.id for each in report.entries}
    return len(ids) > _MOST_IN_A_TABLE and ids <= {each.id for each in built_in_claims()}


def account_text(report: Report) -> str:
    """A line to each paragraph. It leaves out the claims that are not as expected."""
    by_id = {each.id: each for each in report.entries}
    absent = Counter(_paper(each.id) for each in built_in_claims() if each.id not in by_id)
    lines: list[str] = []
    for paper, title in TITLES.items():
        if own := [each for each in report.entries if _paper(each.id) == paper]:
            paragraphs = list(_paragraphs([each for each in own if each.as_expected], by_id))
            if absent[paper]:
                paragraphs.append(f"Not in this run: {absent[paper]}, such as those for --slow.")
            lines += [f"{title} ({paper})", *(f"  {each}" for each in paragraphs), ""]
    lines += [_LEGEND] if any("*" in line for line in lines) else []
    return "\n".join([*lines, "For every claim and its evidence, add --table or --html FILE."])


def _paragraphs(entries: Sequence[Entry], by_id: Mapping[str, Entry]) -> Iterator[str]:
    def those(verdict: Verdict) -> list[Entry]:
        return [each for each in entries if each.verdict == verdict]

    if proved := those(Verdict.PROVED):
        yield f"Proved: {_names(sorted(proved, key=lambda each: each.id not in MAIN_LEMMAS))}."
    if errata := [each for each in those(Verdict.REFUTED) if each.is_an_erratum]:
        yield "Wrong as printed, and what takes its place:"
    for each in errata:
        repair = by_id.get(each.repair)
        state = " (not checked)" if repair is None else f"{_mark(repair)} ({repair.verdict})"
        yield f"  {each.place}: {each.id} -> {each.repair}{state}"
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
        is_of_the_paper = topic[-1].isdigit()  # as `lemma-4` is, and `frugal` is not
        name = topic.replace("-", " ").capitalize() if part and is_of_the_paper else each.place
        parts.setdefault((name, bool(part)), []).append(part + _mark(each))
    return "; ".join(
        f"{name} ({', '.join(some)})" if has_parts else name + some[0]
        for (name, has_parts), some in parts.items()
    )


def _mark(entry: Entry) -> str:
    return "*" if entry.caveat else ""


def _paper(id: str) -> str:
    return id.partition(".")[0]
