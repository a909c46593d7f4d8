"""The jobs of the bounded engine."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from npn_proofs.engines.bounded.coverage import Shapes
from npn_proofs.engines.bounded.shapes import Shape, Size, shapes
from npn_proofs.engines.bounded.solving import propose, rule_out
from npn_proofs.engines.outcomes import Counterexample, Coverage, GaveUp, Held, Outcome, Vacuous
from npn_proofs.smt import goals
from npn_proofs.smt.solver import Solver
from npn_spec.language.statement import Statement

_SHAPES_PER_JOB = 32
_MOST_JOBS_PER_SIZE = 2000


class Batch(NamedTuple):
    """Some of the shapes of one size."""

    size: Size
    shapes: Sequence[Shape]


def batches(size: Size) -> list[Batch]:
    """All the shapes of a size, in pieces that are each worth a job."""
    every = shapes(size)
    step = max(_SHAPES_PER_JOB, len(every) // _MOST_JOBS_PER_SIZE)
    return [Batch(size, every[start : start + step]) for start in range(0, len(every), step)]


def prove(statement: Statement, batch: Batch, solver: Solver) -> Outcome:
    """Show that these shapes hold no counterexample, whatever order a loop takes."""
    if not goals.has_loop(statement.premise & statement.conclusion):
        return refute(statement, batch, solver)
    proof_goals = goals.proof_goals(statement)
    for shape in batch.shapes:
        for goal in proof_goals:
            if rule_out(goal, shape, batch.size.domain, solver) is not None:
                # Hoare's rule allows more than the loop does, so this may be no counterexample.
                outcome = refute(statement, Batch(batch.size, [shape]), solver)
                if isinstance(outcome, Counterexample):
                    return outcome
                return GaveUp("a loop's invariant is too weak, or is not kept")
    if any(goals.has_loop(goal.truth) for goal in proof_goals):
        return GaveUp("a loop inside a loop or a set is checked in one order only")
    return Held(_covered(statement, batch), solver.obligations)


def refute(statement: Statement, batch: Batch, solver: Solver) -> Outcome:
    """Look for a counterexample, with each loop unrolled in the order of the inputs."""
    goal = goals.counterexample(statement)
    for shape in batch.shapes:
        found = rule_out(goal, shape, batch.size.domain, solver, tidy=True)
        if found is not None:
            return Counterexample(found)
    coverage = _covered(statement, batch, in_one_order=goals.has_loop(goal.truth))
    return Held(coverage, solver.obligations)


def refute_smallest(statement: Statement, sizes: Sequence[Size], solver: Solver) -> Outcome:
    """`refute` on all shapes of these sizes in turn, as one job."""
    coverage: Coverage = Shapes()
    for size in sizes:
        outcome = refute(statement, Batch(size, shapes(size)), solver)
        if not isinstance(outcome, Held):
            return outcome
        coverage = coverage.plus(outcome.coverage)
    return Held(coverage, solver.obligations)


def show_satisfiable(statement: Statement, sizes: Sequence[Size], solver: Solver) -> Outcome:
    """Find a case that meets the premises, and recheck it. Without one, a pass says nothing."""
    goal = goals.example(statement)
    for size in sizes:
        for shape in shapes(size):
            found = propose(goal, shape, size.domain, solver)
            if found is None:
                continue
            if not found.meaning()(goal.truth):
                return GaveUp("z3's example of the premises failed its exact check")
            return Held(Shapes(premises_met_at=size.leaves))
    most = {size.domain: size.leaves for size in sorted(sizes)}
    networks = (f"{domain} network of up to {leaves} leaves" for domain, leaves in most.items())
    return Vacuous(f"no {' or '.join(networks)} meets the premises")


def _covered(statement: Statement, batch: Batch, *, in_one_order: bool = False) -> Shapes:
    checked = Counter({batch.size: len(batch.shapes)})
    return Shapes(checked, None, in_one_order, bool(statement.other_networks))
