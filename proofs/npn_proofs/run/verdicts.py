"""From what the engines found to a verdict on each claim. Nothing unfinished counts as a pass."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import reduce
from typing import TypeAlias

from npn_proofs.engines.outcomes import (
    PASSES,
    Counterexample,
    Coverage,
    GaveUp,
    Held,
    Outcome,
    Vacuous,
    Verdict,
    is_as_expected,
)
from npn_proofs.run.jobs import Engine, Inquiry
from npn_proofs.smt.solver import Obligation
from npn_proofs.witnesses.witness import Witness
from npn_spec.claims import CitedClaim, Claim

Failure: TypeAlias = Witness | GaveUp | Vacuous
"""What keeps an inquiry from being a pass."""
ACCIDENT = "no Check failed, but the code broke; if an exception is meant, name it with raises="


@dataclass(frozen=True)
class Finding:
    """The answer to one inquiry, from all its jobs."""

    inquiry: Inquiry
    failure: Failure | None
    coverage: Coverage | None
    """What did hold, even if the rest did not."""
    obligations: Sequence[Obligation] = ()
    witnesses: Sequence[Witness] = field(default=(), compare=False)
    """Every counterexample that was replayed, where `failure` is only the first."""

    @property
    def verdict(self) -> Verdict:
        match self.failure:
            case None if self.coverage is not None:
                return self.coverage.verdict
            case Witness():
                return Verdict.REFUTED
            case Vacuous():
                return Verdict.VACUOUS
        return Verdict.UNDECIDED

    @property
    def witness(self) -> Witness | None:
        return self.failure if isinstance(self.failure, Witness) else None

    @property
    def reason(self) -> str | None:
        return self.failure.reason if isinstance(self.failure, GaveUp | Vacuous) else None

    @property
    def query(self) -> str | None:
        """The one on which a solver gave up."""
        return self.failure.query if isinstance(self.failure, GaveUp) else None


@dataclass(frozen=True)
class Judgement:
    """All that was found about one claim."""

    claim: Claim
    evidence: Sequence[Finding]
    necessity: Mapping[str, Finding]
    """For each premise, what was found without it."""
    seconds: float = field(default=0, compare=False)
    """That its jobs took, added up."""

    @property
    def verdict(self) -> Verdict:
        if isinstance(self.claim, CitedClaim):
            return Verdict.CITED
        verdicts = {finding.verdict for finding in self.evidence}
        if Verdict.REFUTED in verdicts:
            return Verdict.REFUTED
        for red in (Verdict.VACUOUS, Verdict.UNDECIDED):
            if any(each.verdict == red for each in self.findings):
                return red
        return max(verdicts, key=PASSES.index, default=Verdict.UNDECIDED)

    @property
    def as_expected(self) -> bool:
        return is_as_expected(self.verdict, self.claim.expect) and self._flaw is None

    @property
    def witness(self) -> Witness | None:
        """One that a solver found, if there is such: those are the smallest."""
        findings = sorted(self.evidence, key=lambda each: each.inquiry.engine is Engine.SAMPLED)
        return next((each.witness for each in findings if each.witness is not None), None)

    @property
    def reason(self) -> str | None:
        if isinstance(self.claim, CitedClaim):
            return self.claim.reason
        reasons = (each.reason for each in self.findings if each.verdict == self.verdict)
        return self._flaw or next(reasons, None)

    @property
    def findings(self) -> list[Finding]:
        return [*self.evidence, *self.necessity.values()]

    @property
    def _flaw(self) -> str | None:
        """Why a refutation is not the one that the claim expects."""
        if self.claim.expect != "refuted" or self.witness is None:
            return None
        if self.witness.is_accident:
            return ACCIDENT
        # A stored witness that no longer refutes is red, even if a hunt has found another.
        replays = (each for each in self.findings if each.inquiry.engine is Engine.REPLAY)
        return next((each.reason for each in replays if each.witness is None), None)


def judge(claim: Claim, outcomes: Mapping[Inquiry, Sequence[Outcome]]) -> Judgement:
    own = [gather(claim, each, outcomes[each]) for each in outcomes if each.claim == claim.id]
    own.sort(key=lambda finding: list(Engine).index(finding.inquiry.engine))
    by_dropped = {finding.inquiry.dropped: finding for finding in own}
    necessity = {name: by_dropped[name,] for name in claim.premises if (name,) in by_dropped}
    return Judgement(claim, [finding for finding in own if not finding.inquiry.dropped], necessity)


def gather(claim: Claim, inquiry: Inquiry, outcomes: Sequence[Outcome]) -> Finding:
    """Sum up the jobs of one inquiry, and replay what they call a counterexample."""
    covered = [each.coverage for each in outcomes if not isinstance(each, Counterexample)]
    parts = [coverage for coverage in covered if coverage is not None]
    coverage = reduce(lambda so_far, more: so_far.plus(more), parts) if parts else None
    if coverage is not None and coverage.shortfall is not None:
        outcomes = [*outcomes, Vacuous(coverage.shortfall)]
    replays = [
        _replayed(_witness(claim, inquiry, each), inquiry)
        for each in outcomes
        if isinstance(each, Counterexample)
    ]
    return Finding(
        inquiry,
        failure=_worst_failure(inquiry, replays, outcomes),
        witnesses=[each for each in replays if isinstance(each, Witness)],
        coverage=coverage,
        obligations=[o for each in outcomes if isinstance(each, Held) for o in each.obligations],
    )


def _worst_failure(
    inquiry: Inquiry, replays: Sequence[Witness | GaveUp], outcomes: Sequence[Outcome]
) -> Failure | None:
    # Of an engine's proposals one must refute the claim, but of the stored witnesses all.
    decisive = GaveUp if inquiry.engine is Engine.REPLAY else Witness
    replays = sorted(replays, key=lambda replay: not isinstance(replay, decisive))
    gave_up = [outcome for outcome in outcomes if isinstance(outcome, GaveUp)]
    gave_up.sort(key=lambda outcome: outcome.query is None)  # a query is worth handing to the user
    vacuous = [outcome for outcome in outcomes if isinstance(outcome, Vacuous)]
    failures: list[Failure] = [*replays, *gave_up, *vacuous]
    return failures[0] if failures else None


def _witness(claim: Claim, inquiry: Inquiry, found: Counterexample) -> Witness:
    return Witness(
        claim,
        inquiry.dropped,
        found.case,
        observed=found.observed,
        observed_an_accident=found.is_accident,
        seed=found.seed,
    )


def _replayed(witness: Witness, inquiry: Inquiry) -> Witness | GaveUp:
    is_stored = inquiry.engine is Engine.REPLAY
    which = (
        f"{'the stored witness' if is_stored else 'a proposed counterexample'} for {witness.title}"
    )
    try:
        return witness if witness.refutes() else GaveUp(f"{which} does not refute it")
    except (Exception, SystemExit) as error:
        return GaveUp(f"{which} could not be replayed: {error}")
