"""Which engines check which claims."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial

from npn.errors import Undecided
from npn_proofs import arithmetic
from npn_proofs.bounded import engine as bounded
from npn_proofs.induction import engine as induction
from npn_proofs.jobs import Inquiry, Job
from npn_proofs.outcome import Outcome
from npn_proofs.sampled import engine as sampled
from npn_proofs.sampled import runs
from npn_proofs.scope import MIN_CASES, Scope
from npn_proofs.solver import Solver, SolverSettings
from npn_proofs.witnesses.witness import Witness
from npn_spec.claims import Claim, Domain, RunClaim, SymbolicClaim
from npn_spec.language.statement import Statement

_HUNT_LEAVES = 4


def plan(claims: Sequence[Claim], stored: Sequence[Witness], scope: Scope) -> list[Job]:
    jobs: list[Job] = []
    drawn: dict[object, list[RunClaim]] = {}
    for claim in claims:
        own = [witness for witness in stored if witness.claim.id == claim.id]
        if isinstance(claim, SymbolicClaim):
            jobs += _symbolic_jobs(claim, {witness.dropped for witness in own}, scope)
        elif isinstance(claim, RunClaim) and not isinstance(claim.over, type):
            jobs.append(exhaustive_job(claim, claim.over))
        elif isinstance(claim, RunClaim) and not (claim.expect == "refuted" and own):
            drawn.setdefault(claim.over, []).append(claim)
        jobs += map(_replay_job, own)
    return jobs + [runs_job(group, stored, scope.seed) for group in drawn.values()]


def exhaustive_job(claim: RunClaim, sizes: Sequence[int]) -> Job:
    inquiry = Inquiry(claim.id, "exhaustive", (("largest", max(sizes)),))
    return Job([inquiry], lambda _: runs.exhaust(claim, sizes))


def runs_job(
    claims: list[RunClaim], stored: Sequence[Witness], seed: int, cases: int = MIN_CASES
) -> Job:
    """Every stored case of the right kind is a hard one, so all are tried first."""
    hard = [witness.case for witness in stored if type(witness.case) is claims[0].over]
    inquiries = [Inquiry(claim.id, "sampled") for claim in claims]
    return Job(inquiries, lambda _: runs.sample(claims, hard, seed, cases=cases), weight=3)


def _replay_job(witness: Witness) -> Job:
    inquiry, case = Inquiry(witness.claim.id, "replay", dropped=witness.dropped), witness.case
    return Job([inquiry], lambda _: Outcome(counterexample=case))  # each is replayed when judged


def solver_job(inquiry: Inquiry, work: Callable[[Solver], Outcome], weight: int = 0) -> Job:
    label, engine = f"{inquiry.claim}.{inquiry.engine}", inquiry.engine
    options = {"patterns_only": engine == "induction", "preprocess": engine == "arithmetic"}
    return Job([inquiry], lambda settings: work(Solver(settings, label, **options)), weight)


def _symbolic_jobs(
    claim: SymbolicClaim, witnessed: set[tuple[str, ...]], scope: Scope
) -> Iterator[Job]:
    statement = claim.statement
    if not statement.has_network:
        yield solver_job(Inquiry(claim.id, "arithmetic"), partial(arithmetic.prove, statement), 1)
    elif claim.expect == "refuted":
        search = partial(bounded.hunt, statement, scope.sizes(claim))
        yield solver_job(Inquiry(claim.id, "hunt", scope.described(claim)), search, 1)
    else:
        yield from _network_jobs(claim, scope)
    if claim.expect != "refuted":
        for premise in claim.premises:
            if (premise,) not in witnessed:
                yield _necessity_job(claim, premise, scope)


def _network_jobs(claim: SymbolicClaim, scope: Scope) -> Iterator[Job]:
    statement = claim.statement
    for domain in claim.domains:
        inquiry = Inquiry(claim.id, "sampled", (("domain", domain),))
        yield Job([inquiry], partial(_sample, statement, domain, scope.seed), weight=2)
    for domain in claim.domains:
        leaves = scope.limit(domain)
        inquiry = Inquiry(claim.id, "bounded", (("domain", domain), ("leaves", leaves)))
        for batch in bounded.shape_batches(leaves, domain):
            yield solver_job(inquiry, partial(bounded.prove, statement, batch, domain))
        yield solver_job(inquiry, partial(bounded.show_satisfiable, statement, leaves, domain))
    if claim.expect == "proved":
        yield solver_job(Inquiry(claim.id, "induction"), partial(induction.prove, statement), 1)


def _sample(statement: Statement, domain: Domain, seed: int, _: SolverSettings) -> Outcome:
    return sampled.sample(statement, domain, seed)


def _necessity_job(claim: SymbolicClaim, premise: str, scope: Scope) -> Job:
    """Is the premise needed? A proof without it says no; a counterexample says yes."""
    statement = claim.statement.without([premise])
    if not statement.has_network:
        inquiry = Inquiry(claim.id, "arithmetic", dropped=(premise,))
        return solver_job(inquiry, partial(arithmetic.refute, statement))
    small = Scope(
        leaves=min(scope.leaves, _HUNT_LEAVES), real_leaves=min(scope.real_leaves, _HUNT_LEAVES)
    )
    sizes, label = small.sizes(claim), f"{claim.id}.necessity"
    may_prove = claim.expect == "proved" and "monotone" in statement.premises

    def work(settings: SolverSettings) -> Outcome:
        if may_prove:
            try:
                return induction.prove(
                    statement, Solver(replace(settings, seconds=20), label, patterns_only=True)
                )
            except Undecided:
                pass
        found = bounded.hunt(statement, sizes, Solver(settings, label))
        return replace(found, vacuous=None)  # it is the claim's own jobs that judge that

    return Job([Inquiry(claim.id, "hunt", small.described(claim), (premise,))], work, weight=1)
