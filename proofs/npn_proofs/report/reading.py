"""Reading an `npn-audit-report`. Every view of an audit is made from this, fresh or stored."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from npn.errors import InvalidInput
from npn.files import check_format, located, printable
from npn_proofs.engines.outcomes import PASSES, Verdict, is_as_expected
from npn_proofs.run.jobs import Engine
from npn_spec.claims import ID_PATTERN

_ENGINE_NAMES: Mapping[str, str] = {
    Engine.SAMPLED: "Hypothesis: ",
    Engine.SEARCH: "Search: ",
    Engine.BOUNDED: "z3: ",
    Engine.ARITHMETIC: "z3: ",
    Engine.SCORES: "Scores: ",
    Engine.INDUCTION: "Induction: ",
}
_LISTED_ROWS = 12


class Counterexample(NamedTuple):
    text: str
    document: Mapping[str, Any]
    """The content of its `npn-witness` file."""


class Premise(NamedTuple):
    text: str
    witness: Counterexample | None


_ASSUMED = Premise("assumed", None)


class Support(NamedTuple):
    """One item of a claim's `evidence`."""

    engine: str
    verdict: str
    held: str | None
    """What it covered without finding a fault, even if it did not finish."""
    left_out: str | None


@dataclass(frozen=True, kw_only=True)
class Entry:
    id: str
    place: str
    statement: str
    formula: str
    caveat: str
    about: str
    """The order of the classes, and the models that only stand in for a black box."""
    location: str
    source: str
    expected: str
    verdict: str
    as_expected: bool
    reason: str | None
    uses: Sequence[str]
    evidence: Sequence[Support]
    witness: Counterexample | None
    repair: str = ""
    """For a claim that is false, the one that holds in its place."""
    is_an_erratum: bool = False
    """Whether it is the paper itself that says what is false."""
    advice: str = ""
    """What an open proof could not rule out, and what may help it."""
    flipping_rows: Sequence[object] = ()
    undecided_rows: Sequence[object] = ()
    """These two are of `--robust`."""
    premises: Mapping[str, Premise]

    @property
    def headline(self) -> str:
        """What to say of a claim whose verdict is not as expected."""
        where = f"{self.location}: " if self.location else ""
        why = f": {self.reason}" if self.reason else ""
        about = f" {self.about}." if self.about else ""
        if self.verdict == self.expected:
            return f"{where}{self.id} is {self.verdict}, but not in the way that it expects{why}."
        return f"{where}{self.id} should be {self.expected}, but is {self.verdict}{why}.{about}"

    @property
    def details(self) -> str:
        """What stands below the headline: the counterexample, or an open proof's advice."""
        return self.advice if self.witness is None else self.witness.text

    @property
    def evidence_lines(self) -> list[str]:
        if self.verdict == Verdict.REFUTED:
            engines = {each.engine for each in self.evidence if each.verdict == Verdict.REFUTED}
            found = "stored witness" if engines == {Engine.REPLAY} else "witness found"
            is_stored = self.witness is None or "unstorable" not in self.witness.document["case"]
            line = f"{found}, replayed" if is_stored else "failing case found; it cannot be stored"
            return [line, *self._row_lines, *filter(None, [self.caveat])]
        if self.verdict == Verdict.UNDECIDED:
            held = (f"Held so far: {line}" for line in self._held_lines)
            return [self.reason or "", *self._row_lines, *held]
        if self.verdict not in PASSES:
            return [self.reason or ""]
        left_out = [each.left_out for each in self.evidence if each.verdict == self.verdict]
        notes = [f"Left out: {note}" for note in dict.fromkeys(left_out) if note]
        return [*self._held_lines, *notes, *filter(None, [self.caveat])]

    @property
    def _row_lines(self) -> list[str]:
        lists = {"Rows that flip": self.flipping_rows, "Rows left open": self.undecided_rows}
        return [
            f"{title} ({len(rows):,}): {printable(', '.join(map(str, rows[:_LISTED_ROWS])))}"
            + (", ..." if len(rows) > _LISTED_ROWS else "")
            for title, rows in lists.items()
            if rows
        ]

    @property
    def _held_lines(self) -> list[str]:
        by_engine: dict[str, list[str]] = {}
        for each in self.evidence:
            if each.held:
                by_engine.setdefault(_ENGINE_NAMES.get(each.engine, ""), []).append(each.held)
        return [name + ", ".join(dict.fromkeys(texts)) for name, texts in by_engine.items()]

    @property
    def lines(self) -> list[str]:
        """The evidence, and each premise that was not shown to be needed, if that was asked."""
        premises = self.premises.items() if self.verdict in PASSES else ()
        idle = [(name, each) for name, each in premises if not each.witness and each != _ASSUMED]
        notes = [f"Premise {name}: {each.text}" for name, each in idle]
        if self.repair and self.verdict == Verdict.REFUTED:
            notes.append(f"See instead: {self.repair}")
        return [*filter(None, [self.about]), *self.evidence_lines, *notes]


@dataclass(frozen=True)
class Report:
    entries: Sequence[Entry]
    made_with: Mapping[str, str] = field(default_factory=dict)
    """The version of each package, and the seed, as far as the report has them."""

    @property
    def making(self) -> str:
        parts = ", ".join(f"{name} {value}" for name, value in self.made_with.items())
        return f"Made with {parts}." if parts else ""

    @property
    def surprises(self) -> list[Entry]:
        return [entry for entry in self.entries if not entry.as_expected]

    @property
    def summary(self) -> str:
        verdicts = Counter(entry.verdict for entry in self.entries)
        counts = ", ".join(f"{verdicts[each]} {each}" for each in Verdict if each in verdicts)
        if self.surprises:
            return f"{counts}: {len(self.surprises)} NOT as expected."
        return f"{counts}: all as expected."


def read_report(document: object) -> Report:
    check_format(document, "npn-audit-report", 1)
    entries = []
    for number, claim in enumerate(_field(document, "claims", list), 1):
        with located(f"claim {number}"):
            entries.append(_entry(claim))
    if not entries:
        raise InvalidInput("the report has no claims")
    made_with = _field(document, "made_with", dict | None) or {}
    if "seed" in (scope := _field(document, "scope", dict | None) or {}):
        made_with = {**made_with, "seed": scope["seed"]}
    return Report(entries, {printable(k): printable(str(v)) for k, v in made_with.items()})


def _entry(claim: object) -> Entry:
    texts = ["id", "place", "statement", "location", "source", "expected", "verdict"]
    necessity = _field(claim, "necessity", dict)
    entry = Entry(
        **{key: _field(claim, key, str) for key in texts},
        formula=_field(claim, "formula", str | None) or "",
        caveat=_field(claim, "caveat", str | None) or "",
        about=_field(claim, "about", str | None) or "",
        as_expected=_field(claim, "as_expected", bool),
        reason=_field(claim, "reason", str | None),
        uses=[printable(str(id)) for id in _field(claim, "uses", list)],
        evidence=[_support(each) for each in _field(claim, "evidence", list)],
        witness=_witness(claim),
        repair=_field(claim, "repair", str | None) or "",
        is_an_erratum=_field(claim, "is_an_erratum", bool | None) or False,
        advice=_field(claim, "advice", str | None) or "",
        flipping_rows=_field(claim, "flipping_rows", list | None) or (),
        undecided_rows=_field(claim, "undecided_rows", list | None) or (),
        premises={
            printable(name): _premise(necessity.get(name))
            for name in map(str, _field(claim, "premises", list))
        },
    )
    if entry.verdict not in list(Verdict):
        raise InvalidInput(f"{entry.verdict!r} is no verdict")
    if not re.fullmatch(ID_PATTERN, entry.id):
        raise InvalidInput(f"{entry.id!r} is no id of a claim")
    if entry.as_expected and not is_as_expected(entry.verdict, entry.expected):
        raise InvalidInput(f"'as_expected' is true, but {entry.verdict} is not {entry.expected}")
    return entry


def _support(item: object) -> Support:
    engine, verdict, text = (_field(item, key, str) for key in ("engine", "verdict", "text"))
    held = text if verdict in PASSES else _field(item, "held", str | None)
    return Support(engine, verdict, held, _field(item, "left_out", str | None))


def _premise(necessity: object) -> Premise:
    if necessity is None:
        return _ASSUMED
    return Premise(_field(necessity, "text", str), _witness(necessity))


def _witness(holder: object) -> Counterexample | None:
    if (witness := _field(holder, "witness", dict | None)) is None:
        return None
    check_format(witness, "npn-witness", 1)
    _field(witness, "case", dict)
    return Counterexample(_field(holder, "witness_text", str), witness)


def _field(document: object, key: str, kind: Any) -> Any:
    """A key that is missing counts as null. Text comes out fit to print."""
    if not isinstance(document, dict) or not isinstance(document.get(key), kind):
        raise InvalidInput(f"{key!r} is missing, or of the wrong kind")
    value = document.get(key)
    return printable(value) if isinstance(value, str) else value
