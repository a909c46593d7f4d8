"""From what the engines found to a verdict on each claim. Nothing unfinished counts as a pass."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal, TypeAlias

from npn_proofs.jobs import Inquiry
from npn_proofs.outcome import Outcome
from npn_proofs.witnesses.witness import Witness
from npn_spec.claims import CitedClaim, Claim

Verdict: TypeAlias = Literal[
    "proved", "bounded", "tested", "refuted", "cited", "vacuous", "undecided"
]

_SHOWS: Mapping[str, Verdict] = {
    "sampled": "tested",
    "bounded": "bounded",
    "exhaustive": "bounded",
    "hunt": "bounded",
    "induction": "proved",
    "arithmetic": "proved",
}
_STRENGTH = ["tested", "bounded", "proved"]


@dataclass(frozen=True, kw_only=True)
class Evidence:
    inquiry: Inquiry
    counts: Mapping[str, int]
    witness: Witness | None
    vacuous: str | None
    undecided: str | None
    query: str | None

    @property
    def is_unbounded(self) -> bool:
        """Whether what was shown holds at every size."""
        engine = self.inquiry.engine
        return _SHOWS.get(engine) == "proved" or (engine == "hunt" and "obligations" in self.counts)

    @property
    def scope_text(self) -> str:
        """What the engine covered."""
        scope, counts = dict(self.inquiry.scope), self.counts
        domain = f"{scope['domain']} " if "domain" in scope else ""
        if self.is_unbounded:
            return "all values" if self.inquiry.engine == "arithmetic" else "all networks"
        match self.inquiry.engine:
            case "replay":
                return "stored witness"
            case "sampled":
                return f"{counts.get('cases', 0)} {domain}cases"
            case "bounded":
                return f"{counts.get('shapes', 0)} {domain}shapes up to {scope['leaves']} leaves"
            case "exhaustive":
                sizes = counts.get("sizes", 0)
                return f"{f'{sizes} sizes up to' if sizes > 1 else 'size'} {scope['largest']:,}"
        limits = {"boolean": scope.get("leaves"), "real": scope.get("real_leaves")}
        return f"up to {' or '.join(f'{n} {kind}' for kind, n in limits.items() if n)} leaves"

    @property
    def verdict(self) -> Verdict:
        if self.witness is not None:
            return "refuted"
        if self.undecided is not None:
            return "undecided"
        return "vacuous" if self.vacuous is not None else _SHOWS[self.inquiry.engine]


@dataclass(frozen=True)
class Finding:
    claim: Claim
    evidence: Sequence[Evidence]
    necessity: Mapping[str, Evidence]
    """For each premise, what was found without it."""

    @property
    def verdict(self) -> Verdict:
        if isinstance(self.claim, CitedClaim):
            return "cited"
        verdicts = {each.verdict for each in self.evidence}
        stale = any(e.inquiry.engine == "replay" and e.undecided for e in self._everything)
        if "refuted" in verdicts and not (stale and self.claim.expect == "refuted"):
            return "refuted"
        if "vacuous" in verdicts:
            return "vacuous"
        if stale or not verdicts or any(each.undecided for each in self._everything):
            return "undecided"
        return max(verdicts, key=_STRENGTH.index)

    @property
    def as_expected(self) -> bool:
        verdict, expected = self.verdict, self.claim.expect
        if verdict in _STRENGTH and expected in _STRENGTH:
            return _STRENGTH.index(verdict) >= _STRENGTH.index(expected)
        return verdict == expected

    @property
    def witness(self) -> Witness | None:
        """The first one that a solver found: those are the smallest."""
        found = sorted(self.evidence, key=lambda each: each.inquiry.engine == "sampled")
        return next((each.witness for each in found if each.witness is not None), None)

    @property
    def reason(self) -> str | None:
        if isinstance(self.claim, CitedClaim):
            return self.claim.reason
        return next(
            (e.undecided or e.vacuous for e in self._everything if e.verdict == self.verdict), None
        )

    @property
    def queries(self) -> list[str]:
        """Those on which a solver gave up."""
        return [each.query for each in self._everything if each.query is not None]

    @property
    def _everything(self) -> list[Evidence]:
        return [*self.evidence, *self.necessity.values()]


def judge(claim: Claim, outcomes: Mapping[Inquiry, Sequence[Outcome]]) -> Finding:
    found = [
        gather(claim, inquiry, each)
        for inquiry, each in outcomes.items()
        if inquiry.claim == claim.id
    ]
    without = {each.inquiry.dropped: each for each in found}
    necessity = {name: without[name,] for name in claim.premises if (name,) in without}
    return Finding(claim, [each for each in found if not each.inquiry.dropped], necessity)


def gather(claim: Claim, inquiry: Inquiry, outcomes: Sequence[Outcome]) -> Evidence:
    """Sum up the jobs of one inquiry, and replay what they call a counterexample."""
    counts: Counter[str] = Counter()
    for outcome in outcomes:
        counts.update(outcome.counts)
    stopped = next((o for o in outcomes if o.query), None) or next(
        (o for o in outcomes if o.undecided), None
    )
    undecided = None if stopped is None else stopped.undecided
    case = next((o.counterexample for o in outcomes if o.counterexample is not None), None)
    witness = None if case is None else Witness(claim, inquiry.dropped, case)
    if witness is not None and (fault := _replay_fault(witness)):
        source = "the stored witness" if inquiry.engine == "replay" else "a proposed counterexample"
        undecided = f"{source} for {witness.title} {fault}"
        witness = None
    return Evidence(
        inquiry=inquiry,
        counts=dict(counts),
        witness=witness,
        vacuous=next((o.vacuous for o in outcomes if o.vacuous), None),
        undecided=undecided,
        query=None if stopped is None else stopped.query,
    )


def _replay_fault(witness: Witness) -> str | None:
    try:
        return None if witness.refutes() else "does not refute it"
    except Exception as error:
        return f"could not be replayed: {error}"
