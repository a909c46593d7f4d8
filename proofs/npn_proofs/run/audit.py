"""What an audit does: check claims, and hunt for one counterexample."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from concurrent.futures import Executor
from dataclasses import dataclass, field, replace

from npn.deadline import no_time_limit, time_limit
from npn_proofs.engines.outcomes import Verdict
from npn_proofs.run.executors import InProcess
from npn_proofs.run.jobs import Rounds
from npn_proofs.run.plan import plan_check, plan_hunt, plan_settling
from npn_proofs.run.pool import Progress, run_rounds
from npn_proofs.run.scope import Scope
from npn_proofs.run.verdicts import Finding, Judgement, gather, judge
from npn_proofs.smt.solver import SolverSettings
from npn_proofs.witnesses.witness import stored_witnesses
from npn_spec.claims import Claim, SymbolicClaim


@dataclass(frozen=True, kw_only=True)
class Audit:
    scope: Scope = field(default_factory=Scope)
    settings: SolverSettings = field(default_factory=SolverSettings)
    executor: Executor = field(default_factory=InProcess)
    seconds: float | None = None
    """For the engines. What they have found by then is still replayed and judged."""
    progress: Progress = lambda done, planned: None
    on_verdict: Callable[[Judgement], None] = lambda judgement: None
    """Is told of each claim as soon as its jobs have ended."""

    def check(self, claims: Sequence[Claim]) -> list[Judgement]:
        return self._judged(claims, plan_check(claims, stored_witnesses(claims), self.scope))

    def settle(self, claims: Sequence[SymbolicClaim]) -> list[Judgement]:
        """`check` by one engine, for claims about given models whose premises are our own."""
        return self._judged(claims, plan_settling(claims, self.scope.seed))

    def hunt(self, claim: Claim, dropped: tuple[str, ...] = ()) -> Finding:
        """A counterexample; or else an engine that did not finish; or else the main search."""
        planned = [plan_hunt(claim, dropped, stored_witnesses([claim]), self.scope)]
        with time_limit(self.seconds):
            (answers,) = run_rounds(planned, self.executor, self.settings, self.progress)
        findings = [gather(claim, inquiry, each) for inquiry, each in answers.outcomes.items()]
        for verdict in (Verdict.REFUTED, Verdict.UNDECIDED):
            for finding in findings:
                if finding.verdict is verdict:
                    return finding
        return findings[0]

    def _judged(self, claims: Sequence[Claim], planned: Sequence[Rounds]) -> list[Judgement]:
        by_id, judged = {claim.id: claim for claim in claims}, dict[str, Judgement]()
        with time_limit(self.seconds):
            for id, outcomes, seconds in run_rounds(
                planned, self.executor, self.settings, self.progress
            ):
                with no_time_limit():
                    judged[id] = replace(judge(by_id[id], outcomes), seconds=seconds)
                self.on_verdict(judged[id])
        return [judged.get(claim.id) or judge(claim, {}) for claim in claims]
