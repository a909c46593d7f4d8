"""Reading an `npn-audit-report`. Every view of an audit is made from this, fresh or stored."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from npn.errors import InvalidInput
from npn.files import check_format, located

_ENGINES = {"sampled": "Hypothesis: ", "bounded": "z3: ", "induction": "Induction: "}
_PASSES = ("proved", "bounded", "tested")
VERDICTS = (*_PASSES, "refuted", "cited", "vacuous", "undecided")


class Counterexample(NamedTuple):
    text: str
    case: Mapping[str, Any]


class Premise(NamedTuple):
    text: str
    witness: Counterexample | None


class Support(NamedTuple):
    engine: str
    verdict: str
    text: str


@dataclass(frozen=True, kw_only=True)
class Entry:
    id: str
    place: str
    statement: str
    location: str
    source: str
    expected: str
    verdict: str
    as_expected: bool
    reason: str | None
    uses: Sequence[str]
    evidence: Sequence[Support]
    witness: Counterexample | None
    premises: Mapping[str, Premise]

    @property
    def headline(self) -> str:
        where = f"{self.location}: " * bool(self.location)
        why = f": {self.reason}" * bool(self.reason)
        return f"{where}{self.id} should be {self.expected}, but is {self.verdict}{why}."

    @property
    def evidence_lines(self) -> list[str]:
        if self.verdict == "refuted":
            engines = {each.engine for each in self.evidence if each.verdict == "refuted"}
            return [f"{'stored witness' if engines == {'replay'} else 'witness found'}, replayed"]
        if self.verdict not in _PASSES:
            return [self.reason or ""]
        by_engine: dict[str, list[str]] = {}
        for each in self.evidence:
            by_engine.setdefault(_ENGINES.get(each.engine, ""), []).append(each.text)
        return [name + ", ".join(texts) for name, texts in by_engine.items()]

    @property
    def lines(self) -> list[str]:
        """The evidence, and each premise that has no witness."""
        premises = self.premises.items() if self.verdict in _PASSES else ()
        idle = [f"Premise {name}: {each.text}" for name, each in premises if not each.witness]
        return self.evidence_lines + idle


@dataclass(frozen=True)
class Report:
    entries: Sequence[Entry]

    @property
    def surprises(self) -> list[Entry]:
        return [entry for entry in self.entries if not entry.as_expected]

    @property
    def summary(self) -> str:
        verdicts = Counter(entry.verdict for entry in self.entries)
        counts = ", ".join(f"{verdicts[each]} {each}" for each in VERDICTS if each in verdicts)
        surprises = len(self.surprises)
        return f"{counts}: {f'{surprises} NOT as expected' if surprises else 'all as expected'}."


def read_report(document: object) -> Report:
    check_format(document, "npn-audit-report", 1)
    entries = []
    for number, claim in enumerate(_field(document, "claims", list), 1):
        with located(f"claim {number}"):
            entries.append(_entry(claim))
    if not entries:
        raise InvalidInput("the report has no claims")
    return Report(entries)


def _entry(claim: object) -> Entry:
    texts = ["id", "place", "statement", "location", "source", "expected", "verdict"]
    necessity = _field(claim, "necessity", dict)
    entry = Entry(
        **{key: _field(claim, key, str) for key in texts},
        as_expected=_field(claim, "as_expected", bool),
        reason=_field(claim, "reason", str | None),
        uses=list(map(str, _field(claim, "uses", list))),
        evidence=[
            Support(*(_field(each, key, str) for key in Support._fields))
            for each in _field(claim, "evidence", list)
        ],
        witness=_witness(claim),
        premises={
            name: Premise(_field(necessity[name], "text", str), _witness(necessity[name]))
            if name in necessity
            else Premise("assumed", None)
            for name in map(str, _field(claim, "premises", list))
        },
    )
    if entry.verdict not in VERDICTS:
        raise InvalidInput(f"{entry.verdict!r} is no verdict")
    return entry


def _witness(holder: object) -> Counterexample | None:
    if (witness := _field(holder, "witness", dict | None)) is None:
        return None
    check_format(witness, "npn-witness", 1)
    return Counterexample(_field(holder, "witness_text", str), _field(witness, "case", dict))


def _field(document: object, key: str, kind: Any) -> Any:
    if not isinstance(document, dict) or not isinstance(document.get(key), kind):
        raise InvalidInput(f"{key!r} is missing, or of the wrong kind")
    return document.get(key)
