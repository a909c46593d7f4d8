"""The two things that an audit does: check claims, and hunt for one counterexample."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Executor
from functools import partial

from npn.errors import InvalidInput
from npn_proofs import arithmetic
from npn_proofs.bounded import engine as bounded
from npn_proofs.bounded.shapes import shapes
from npn_proofs.jobs import Inquiry, Job
from npn_proofs.outcome import Outcome
from npn_proofs.plan import exhaustive_job, plan, runs_job, solver_job
from npn_proofs.pool import run_jobs
from npn_proofs.scope import Scope
from npn_proofs.solver import SolverSettings
from npn_proofs.verdicts import Evidence, Finding, gather, judge
from npn_proofs.witnesses.witness import stored_witnesses
from npn_spec.claims import Claim, RunClaim, SymbolicClaim

Progress = Callable[[int], Callable[[], None]]
"""Given the number of jobs, returns what to call as each ends."""

HUNT_CASES = 1000


def _silent(_: int) -> Callable[[], None]:
    return lambda: None


def check(
    claims: Sequence[Claim],
    scope: Scope,
    settings: SolverSettings,
    executor: Executor,
    progress: Progress = _silent,
) -> list[Finding]:
    jobs = plan(claims, stored_witnesses(claims), scope)
    outcomes: dict[Inquiry, list[Outcome]] = {}
    for job, results in zip(
        jobs, run_jobs(jobs, executor, settings, progress(len(jobs))), strict=True
    ):
        for inquiry, outcome in zip(job.inquiries, results, strict=True):
            outcomes.setdefault(inquiry, []).append(outcome)
    return [judge(claim, outcomes) for claim in claims]


def hunt(
    claim: Claim,
    dropped: tuple[str, ...],
    scope: Scope,
    settings: SolverSettings,
    executor: Executor,
    progress: Progress = _silent,
) -> Evidence:
    """Search one size at a time, so that the first counterexample has the fewest leaves."""
    rounds = list(_hunt_rounds(claim, dropped, scope))
    advance = progress(sum(map(len, rounds)))
    outcomes: list[Outcome] = []
    for jobs in rounds:
        outcomes += [outcome for (outcome,) in run_jobs(jobs, executor, settings, advance)]
        if any(each.counterexample is not None or each.undecided for each in outcomes):
            break
    return gather(claim, rounds[0][0].inquiries[0], outcomes)


def _hunt_rounds(claim: Claim, dropped: tuple[str, ...], scope: Scope) -> Iterator[list[Job]]:
    if isinstance(claim, RunClaim):
        if isinstance(claim.over, type):
            yield [runs_job([claim], stored_witnesses(), scope.seed, HUNT_CASES)]
        else:
            yield [exhaustive_job(claim, claim.over)]
        return
    if not isinstance(claim, SymbolicClaim):
        raise InvalidInput(f"{claim.id} is cited; there is nothing to search")
    statement = claim.statement.without(dropped)
    if not statement.has_network:
        inquiry = Inquiry(claim.id, "arithmetic", dropped=dropped)
        yield [solver_job(inquiry, partial(arithmetic.prove, statement))]
        return
    inquiry = Inquiry(claim.id, "hunt", scope.described(claim), dropped)
    for leaves, domain in scope.sizes(claim):
        batches = bounded.batched(shapes(leaves, domain))
        yield [solver_job(inquiry, partial(bounded.refute, statement, b, domain)) for b in batches]
    yield [solver_job(inquiry, partial(bounded.check_premises, statement, scope.sizes(claim)))]
