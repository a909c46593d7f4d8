"""What an audit does: check claims, and hunt for one counterexample."""

from __future__ import annotations

from collections.abc import Sequence
from concurrent.futures import Executor
from dataclasses import dataclass, field

from npn.deadline import time_limit
from npn_proofs.engines.outcomes import Outcome, Verdict
from npn_proofs.run.executors import InProcess
from npn_proofs.run.jobs import Inquiry, Rounds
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

    def check(self, claims: Sequence[Claim]) -> list[Judgement]:
        outcomes = self._run(plan_check(claims, stored_witnesses(claims), self.scope))
        return [judge(claim, outcomes) for claim in claims]

    def settle(self, claims: Sequence[SymbolicClaim]) -> list[Judgement]:
        """`check` by one engine, for claims about given models whose premises are our own."""
        outcomes = self._run(plan_settling(claims, self.scope.seed))
        return [judge(claim, outcomes) for claim in claims]

    def hunt(self, claim: Claim, dropped: tuple[str, ...] = ()) -> Finding:
        """A counterexample; or else an engine that did not finish; or else the main search."""
        outcomes = self._run([plan_hunt(claim, dropped, stored_witnesses([claim]), self.scope)])
        findings = [gather(claim, inquiry, each) for inquiry, each in outcomes.items()]
        for verdict in (Verdict.REFUTED, Verdict.UNDECIDED):
            for finding in findings:
                if finding.verdict is verdict:
                    return finding
        return findings[0]

    def _run(self, planned: Sequence[Rounds]) -> dict[Inquiry, list[Outcome]]:
        with time_limit(self.seconds):
            return run_rounds(planned, self.executor, self.settings, self.progress)
