"""Which engines check which claims, and in what order."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import chain, groupby

from npn.deadline import time_limit
from npn.errors import InvalidInput, Undecided
from npn.model.library import TooClose
from npn_proofs.cases.kinds import is_over_sizes, listed_cases
from npn_proofs.cases.shrinking import by_position
from npn_proofs.engines import arithmetic, nearby, runs, sampled
from npn_proofs.engines.bounded import engine as bounded
from npn_proofs.engines.bounded.coverage import Shapes
from npn_proofs.engines.bounded.shapes import Size
from npn_proofs.engines.induction import engine as induction
from npn_proofs.engines.induction.engine import Lemma
from npn_proofs.engines.outcomes import MIN_CASES, Counterexample, GaveUp, Held, Outcome
from npn_proofs.engines.scores.search import has_scores
from npn_proofs.run import kernel_claims
from npn_proofs.run.jobs import Engine, Inquiry, Job, Results, Rounds
from npn_proofs.run.scope import LEAVES, Scope
from npn_proofs.smt.facts import over_its_domains
from npn_proofs.smt.solver import NoAnswer, Solver, SolverSettings, Tactic
from npn_proofs.witnesses.hard_cases import hard_cases
from npn_proofs.witnesses.witness import Witness
from npn_spec import catalog
from npn_spec.claims import Claim, Domain, KernelClaim, SymbolicClaim
from npn_spec.every_task import EveryTask
from npn_spec.language.statement import Statement
from npn_spec.papers import MAIN_LEMMAS
from npn_spec.questions import Question
from npn_spec.robustness import Robustness
from npn_spec.run_claims import RunClaim
from npn_spec.targets import Targets
from npn_spec.tasks import Task

_FIRST_LOOK_LEAVES = 3
"""Most false claims fail on a tree this small, so those are tried before any other work."""
_NECESSITY_LEAVES = 4
_NECESSITY_PROOF_SECONDS = 20
_HUNT_CASES = 1000
_CASES_TO_A_JOB, _PARTS_TO_A_ROUND, _MOST_PARTS = 250, 8, 128
_ROWS_TO_A_JOB = 10
_SHARES = [runs.Share(number, 4) for number in range(4)]
"""The runs of our learners are the longest work. A fixed split keeps results the same anywhere."""
_TACTICS = {
    Engine.INDUCTION: Tactic.TRIGGERS_ONLY,
    Engine.ARITHMETIC: Tactic.PREPROCESSED,
    Engine.SCORES: Tactic.PREPROCESSED,
}


def plan_check(claims: Sequence[Claim], stored: Sequence[Witness], scope: Scope) -> list[Rounds]:
    """All the work of checking these claims. A long job that is not split starts first."""
    planned: list[Rounds] = []
    sharing_cases: dict[object, list[RunClaim]] = {}
    for claim in claims:
        own = [witness for witness in stored if witness.claim.id == claim.id]
        if isinstance(claim, SymbolicClaim):
            planned.append(_symbolic_rounds(claim, {witness.dropped for witness in own}, scope))
        elif isinstance(claim, RunClaim) and listed_cases(claim) is not None:
            planned.append(_exhaustive_rounds(claim, scope.seed))
        elif isinstance(claim, RunClaim) and not own:
            sharing_cases.setdefault(claim.over if claim.is_ours else claim.id, []).append(claim)
        planned.append([[_replay_job(witness) for witness in own]])
    cases = scope.cases or MIN_CASES
    if ours := sharing_cases.pop(Task, None):  # after the first rounds, which give early verdicts
        planned.append([[_runs_job(ours, stored, scope.seed, cases, share) for share in _SHARES]])
    longest = [_runs_job(group, stored, scope.seed, cases) for group in sharing_cases.values()]
    if ids := [claim.id for claim in claims if isinstance(claim, KernelClaim)]:
        longest.append(_kernel_job(ids))
    return [*([[job]] for job in longest), *planned]


def plan_settling(claims: Sequence[SymbolicClaim], seed: int = 0) -> list[Rounds]:
    """Only the jobs that settle these claims about given models. Each stands by itself."""
    jobs: list[Job] = []
    for claim in claims:
        if isinstance(claim, Robustness) and _has_a_black_box(claim):
            jobs.append(_nearby_search_job(claim, seed))
        elif _has_a_black_box(claim):
            jobs.append(_rows_job(claim, (), Scope(seed=seed)))
        elif isinstance(claim, Robustness):
            jobs += (_nearby_job(claim, k) for k in range(0, len(claim.rows), _ROWS_TO_A_JOB))
        else:
            jobs.append(_settling_job(claim, (), arithmetic.prove))
    return [[[job]] for job in jobs]


def plan_hunt(
    claim: Claim, dropped: tuple[str, ...], stored: Sequence[Witness], scope: Scope
) -> Rounds:
    """The search for one counterexample. It asks each engine that can find one in a check."""
    if isinstance(claim, RunClaim):
        if listed_cases(claim) is None:
            return [[_runs_job([claim], stored, scope.seed, scope.cases or _HUNT_CASES)]]
        return _exhaustive_rounds(claim, scope.seed)
    if isinstance(claim, KernelClaim):
        raise InvalidInput(f"{claim.id} has a written proof and no cases to search; use check")
    if not isinstance(claim, SymbolicClaim):
        raise InvalidInput(f"{claim.id} is cited; there is nothing to search")
    own = [each for each in stored if each.claim.id == claim.id and {*each.dropped} <= {*dropped}]
    replays = [_replay_job(replace(witness, dropped=dropped)) for witness in own]
    # The search by size comes first, since its counterexample is a smallest.
    return chain(
        _symbolic_hunt(claim, dropped, scope),
        [replays, _second_opinion(claim, dropped, scope)],
    )


# Claims in the language


def _symbolic_rounds(claim: SymbolicClaim, witnessed: set[tuple[str, ...]], scope: Scope) -> Rounds:
    """`witnessed` holds the premises that a stored witness already shows to be needed."""
    scope = scope.narrowed_to(claim.statement)
    if () in witnessed:  # it is known to be false, and only a smaller witness is left to find
        return _symbolic_hunt(claim, (), scope)
    necessity = [
        _necessity_job(claim, name, scope) for name in claim.premises if (name,) not in witnessed
    ]
    if claim.statement.has_network:
        return _network_rounds(claim, necessity, scope)
    return [*_symbolic_hunt(claim, (), scope), _second_opinion(claim, (), scope) + necessity]


def _second_opinion(claim: SymbolicClaim, dropped: tuple[str, ...], scope: Scope) -> list[Job]:
    """Drawn cases, for a claim that z3 searches too. They may be larger than z3's."""
    if claim.statement.has_network:
        return [_sampled_job(claim, dropped, domain, scope) for domain in claim.domains]
    is_plain = not _has_a_black_box(claim) and not has_scores(claim.statement)
    has_networks_only = claim.statement.models and is_plain
    return [_rows_job(claim, dropped, scope)] if has_networks_only else []


def _network_rounds(
    claim: SymbolicClaim, necessity: list[Job], scope: Scope
) -> Iterator[list[Job]]:
    """A first look at each tiny size; then the bulk of the work; then each larger size in turn."""
    statement, sizes = claim.statement, scope.sizes(claim.domains)
    is_cross_checked = claim.expect == "proved" and claim.id not in MAIN_LEMMAS
    surely = scope.cross_check.sizes(claim.domains) if is_cross_checked else sizes

    def inquiry(domain: Domain) -> Inquiry:
        asked = ("domain", domain), ("leaves", scope.limit(domain)), ("units", scope.units)
        return Inquiry(claim.id, Engine.BOUNDED, asked)

    def shape_jobs(chosen: Sequence[Size]) -> list[Job]:
        return [
            _solver_job(inquiry(size.domain), partial(bounded.prove, statement, batch))
            for size in chosen
            for batch in bounded.batches(size)
        ]

    yield from map(shape_jobs, _by_leaves([s for s in surely if s.leaves <= _FIRST_LOOK_LEAVES]))
    drawn, proofs = _second_opinion(claim, (), scope), []
    if claim.expect == "proved":
        to_prove = over_its_domains(claim)
        proof = partial(induction.prove, to_prove, uses=lemmas_of(claim), persists=True)
        proofs.append(_solver_job(Inquiry(claim.id, Engine.INDUCTION), proof))
    for domain in claim.domains:
        example = partial(bounded.show_satisfiable, statement, scope.sizes([domain]))
        proofs.append(_solver_job(inquiry(domain), example))
    middle = shape_jobs([size for size in surely if _FIRST_LOOK_LEAVES < size.leaves <= LEAVES])
    if surely == sizes:
        yield drawn + proofs + necessity + middle
        yield from map(shape_jobs, _by_leaves([size for size in sizes if size.leaves > LEAVES]))
        return
    yield proofs + middle
    # The drawn cases wait, since their counterexample would end the search for a smallest.
    larger = [
        replace(job, is_spared_by=partial(_is_needless, size))
        for size in sizes
        if size not in surely
        for job in shape_jobs([size])
    ]
    yield drawn + necessity + larger


def _is_needless(size: Size, results: Results) -> bool:
    """Whether induction has proved the claim, and a smaller tree meets its premises."""
    held = [
        (inquiry, outcome.coverage) for inquiry, outcome in results if isinstance(outcome, Held)
    ]
    is_proved = any(inquiry.engine is Engine.INDUCTION for inquiry, _ in held)
    return is_proved and any(
        (shapes.premises_met_at or size.leaves) < size.leaves
        for inquiry, shapes in held
        if isinstance(shapes, Shapes) and ("domain", size.domain) in inquiry.asked
    )


def _symbolic_hunt(claim: SymbolicClaim, dropped: tuple[str, ...], scope: Scope) -> Rounds:
    if claim.statement.has_network:
        return _hunt_rounds(claim, dropped, scope.narrowed_to(claim.statement))
    if _has_a_black_box(claim):
        return [[_rows_job(claim, dropped, scope)]]
    return [[_settling_job(claim, dropped, arithmetic.prove)]]


def _hunt_rounds(
    claim: SymbolicClaim, dropped: tuple[str, ...], scope: Scope
) -> Iterator[list[Job]]:
    """One size at a time, so that the first counterexample has the fewest leaves."""
    statement, sizes = claim.statement.without(dropped), scope.sizes(claim.domains)
    inquiry = _hunt_inquiry(claim, dropped, scope)
    for size in sizes:
        batches = bounded.batches(size)
        yield [_solver_job(inquiry, partial(bounded.refute, statement, each)) for each in batches]
    yield [_solver_job(inquiry, partial(bounded.show_satisfiable, statement, sizes))]


def _hunt_inquiry(claim: SymbolicClaim, dropped: tuple[str, ...], scope: Scope) -> Inquiry:
    names = {"boolean": "leaves", "real": "real_leaves"}
    limits = [(names[domain], scope.limit(domain)) for domain in claim.domains]
    return Inquiry(claim.id, Engine.HUNT, (*limits, ("units", scope.units)), dropped)


def _by_leaves(sizes: Sequence[Size]) -> list[list[Size]]:
    return [list(alike) for _, alike in groupby(sizes, key=lambda size: size.leaves)]


def _necessity_job(claim: SymbolicClaim, premise: str, scope: Scope) -> Job:
    """Is the premise needed? A proof without it says no, and a counterexample says yes."""
    statement = claim.statement.without([premise])
    if _has_a_black_box(claim):
        return _rows_job(claim, (premise,), scope)
    if not statement.has_network:
        return _settling_job(claim, (premise,), arithmetic.refute)
    most = _FIRST_LOOK_LEAVES if statement.other_networks else _NECESSITY_LEAVES
    small = scope.at_most(most, most)
    to_prove = over_its_domains(claim).without([premise]) if claim.expect == "proved" else None
    work = partial(
        _necessity, statement, small.sizes(claim.domains), f"{claim.id}.necessity", to_prove
    )
    return Job([_hunt_inquiry(claim, (premise,), small)], work, asks_a_solver=True)


def _necessity(
    statement: Statement,
    sizes: Sequence[Size],
    label: str,
    to_prove: Statement | None,
    settings: SolverSettings,
) -> list[Outcome]:
    """A proof is quicker than the search, unless it fails. So tiny trees get the first look."""

    def search(chosen: Sequence[Size]) -> Outcome:
        return bounded.refute_smallest(statement, chosen, Solver(settings, label))

    tiny = [size for size in sizes if size.leaves <= _FIRST_LOOK_LEAVES]
    if to_prove is not None and isinstance(search(tiny), Held):
        with suppress(Undecided), time_limit(_NECESSITY_PROOF_SECONDS):
            proof = induction.prove(to_prove, Solver(settings, label, Tactic.TRIGGERS_ONLY))
            if isinstance(proof, Held):
                return [proof]
    return [search(sizes)]


def lemmas_of(claim: Claim) -> list[Lemma]:
    """The claims that it uses and that should be proved. Its proof will see if they are."""
    return [
        Lemma(each.id, over_its_domains(each), lemmas_of(each))
        for each in catalog.used_by(claim)
        if isinstance(each, SymbolicClaim) and each.expect == "proved"
    ]


def _sampled_job(
    claim: SymbolicClaim, dropped: tuple[str, ...], domain: Domain, scope: Scope
) -> Job:
    inquiry = Inquiry(claim.id, Engine.SAMPLED, (("domain", domain),), dropped)
    statement, cases = claim.statement.without(dropped), scope.cases or MIN_CASES
    return Job([inquiry], lambda _: [sampled.sample(statement, domain, scope.seed, cases)])


def _has_a_black_box(claim: SymbolicClaim) -> bool:
    return any(model.black_box is not None for model in claim.statement.models)


def _rows_job(claim: SymbolicClaim, dropped: tuple[str, ...], scope: Scope) -> Job:
    statement, cases = claim.statement.without(dropped), scope.cases or MIN_CASES
    if not _has_a_black_box(claim):
        inquiry = Inquiry(claim.id, Engine.SAMPLED, dropped=dropped)
        return Job([inquiry], lambda _: [sampled.sample_rows(statement, scope.seed, cases=cases)])

    def refute(about_rules: Statement) -> Outcome:
        """No verdict rests on this solver, so it has none of the user's settings."""
        solver = Solver(SolverSettings(), claim.id, Tactic.PREPROCESSED)
        return arithmetic.refute(about_rules, solver, tidies=False)

    return Job(
        [Inquiry(claim.id, Engine.SEARCH, dropped=dropped)],
        lambda _: [sampled.sample_rows(statement, scope.seed, refute=refute, cases=cases)],
        stays_here=True,
    )


def _settling_job(
    claim: SymbolicClaim, dropped: tuple[str, ...], settle: Callable[[Statement, Solver], Outcome]
) -> Job:
    statement = claim.statement.without(dropped)
    advice = claim.if_too_close if isinstance(claim, Question) else ""

    def work(solver: Solver) -> Outcome:
        try:
            return settle(statement, solver)
        except TooClose as error:
            return GaveUp("; ".join(filter(None, [str(error), advice])))

    return _solver_job(_settling_inquiry(claim, dropped), work)


def _settling_inquiry(claim: SymbolicClaim, dropped: tuple[str, ...] = ()) -> Inquiry:
    engine = Engine.SCORES if has_scores(claim.statement) else Engine.ARITHMETIC
    return Inquiry(claim.id, engine, dropped=dropped)


def _nearby_job(claim: Robustness, start: int) -> Job:
    """For a few rows from `start` on. Each has an outcome, so a hard one hides no other."""
    inquiry, model, radii = _settling_inquiry(claim), claim.model, claim.radii
    rows = claim.rows[start : start + _ROWS_TO_A_JOB]

    def work(settings: SolverSettings) -> list[Outcome]:
        solver = Solver(settings, f"{inquiry.claim}.{inquiry.engine}", _TACTICS[inquiry.engine])
        outcomes: list[Outcome] = []
        for number, row in enumerate(rows, start + 1):
            is_first = not any(isinstance(each, Counterexample) for each in outcomes)
            try:
                outcomes.append(nearby.settle(model, radii, row, number, solver, is_shown=is_first))
            except Undecided as error:
                query = error.query if isinstance(error, NoAnswer) else None
                outcomes.append(GaveUp(f"row {number}: {error}", query))
        return outcomes

    return Job([inquiry] * len(rows), work, asks_a_solver=True)


def _nearby_search_job(claim: Robustness, seed: int) -> Job:
    inquiries = [Inquiry(claim.id, Engine.SEARCH)] * len(claim.rows)
    return Job(inquiries, lambda _: nearby.search(claim, seed), stays_here=True)


def _solver_job(inquiry: Inquiry, work: Callable[[Solver], Outcome]) -> Job:
    label, tactic = f"{inquiry.claim}.{inquiry.engine}", _TACTICS.get(inquiry.engine, Tactic.PLAIN)
    return Job(
        [inquiry], lambda settings: [work(Solver(settings, label, tactic))], asks_a_solver=True
    )


# Claims in the kernel


def _kernel_job(ids: Sequence[str]) -> Job:
    """One for all, since their proofs share obligations."""

    def work(settings: SolverSettings) -> list[Outcome]:
        return kernel_claims.prove(ids, Solver(settings, "kernel", Tactic.TRIGGERS_ONLY))

    return Job([Inquiry(id, Engine.INDUCTION) for id in ids], work, asks_a_solver=True)


# Claims that run code, and stored witnesses


def _exhaustive_rounds(claim: RunClaim, seed: int) -> Iterator[list[Job]]:
    """A class is cut into parts. A few go to a round, so that a failure soon ends the work."""
    inquiries, cases = [Inquiry(claim.id, Engine.EXHAUSTIVE)], listed_cases(claim)
    if is_over_sizes(claim):
        yield [Job(inquiries, lambda _: [runs.exhaust_sizes(claim, claim.over)])]
        return
    if not isinstance(cases, EveryTask):
        # Each worker makes a user's list anew, perhaps in another order. Parts could miss a case.
        yield [_run_job(claim, inquiries, lambda _: [runs.exhaust(claim, claim.over, seed=seed)])]
        return

    def job(part: range) -> Job:
        return _run_job(claim, inquiries, lambda _: [runs.exhaust(claim, cases, part, seed=seed)])

    count = len(cases)
    size = max(_CASES_TO_A_JOB, count // _MOST_PARTS)
    parts = [range(start, min(start + size, count)) for start in range(0, count, size)]
    for start in range(0, len(parts), _PARTS_TO_A_ROUND):
        yield list(map(job, parts[start : start + _PARTS_TO_A_ROUND]))


def _runs_job(
    claims: list[RunClaim],
    stored: Sequence[Witness],
    seed: int,
    cases: int,
    share: runs.Share | None = None,
) -> Job:
    """Every stored case of the right kind is a hard one, so all are tried first."""
    hard = [witness.case for witness in stored if type(witness.case) is claims[0].over]
    if isinstance(targets := getattr(claims[0].over, "targets", None), Targets):
        hard = [by_position(task) for task in hard_cases() if targets.why_not(task) is None]
    inquiries = [Inquiry(claim.id, Engine.SAMPLED) for claim in claims]
    return _run_job(
        claims[0], inquiries, lambda _: runs.sample(claims, hard, seed, cases=cases, share=share)
    )


def _run_job(
    claim: RunClaim, inquiries: list[Inquiry], work: Callable[[SolverSettings], Sequence[Outcome]]
) -> Job:
    return Job(inquiries, work, imports_users_code=not claim.is_ours)


def _replay_job(witness: Witness) -> Job:
    """It only hands the case on. Like any counterexample, that is replayed when it is judged."""
    inquiry, case = Inquiry(witness.claim.id, Engine.REPLAY, dropped=witness.dropped), witness.case
    return Job([inquiry], lambda _: [Counterexample(case)])
