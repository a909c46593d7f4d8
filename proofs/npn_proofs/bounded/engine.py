"""The jobs of the bounded engine."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from npn_proofs import goals
from npn_proofs.bounded.search import search
from npn_proofs.bounded.shapes import Shape, shapes
from npn_proofs.outcome import Outcome
from npn_proofs.solver import Solver
from npn_spec.claims import Domain
from npn_spec.language.statement import Statement

SHAPES_PER_JOB = 12


def shape_batches(leaves: int, domain: Domain) -> Iterator[list[Shape]]:
    """All shapes up to a size, smallest first."""
    return batched([shape for size in range(1, leaves + 1) for shape in shapes(size, domain)])


def batched(every: list[Shape]) -> Iterator[list[Shape]]:
    size = max(SHAPES_PER_JOB, len(every) // 2000)
    return (every[at : at + size] for at in range(0, len(every), size))


def prove(statement: Statement, batch: Sequence[Shape], domain: Domain, solver: Solver) -> Outcome:
    """Show that these shapes hold no counterexample, whatever order a loop takes."""
    proof_goals = goals.proof_goals(statement)
    for shape in batch:
        if any(search(goal, [shape], domain, solver) for goal in proof_goals):
            found = refute(statement, [shape], domain, solver)
            if found.counterexample is None:
                return Outcome(undecided="a loop's invariant is too weak, or is not kept")
            return found
    if any(goals.has_loop(goal.truth) for goal in proof_goals):
        return Outcome(undecided="a loop inside a loop or a set is checked in one order only")
    return Outcome(counts={"shapes": len(batch), "obligations": solver.refutations})


def refute(statement: Statement, batch: Sequence[Shape], domain: Domain, solver: Solver) -> Outcome:
    """Look for a counterexample, with each loop unrolled in the order of the inputs."""
    found = search(goals.counterexample(statement), batch, domain, solver, tidy=True)
    return Outcome(counterexample=found, counts={} if found else {"shapes": len(batch)})


def hunt(statement: Statement, sizes: Sequence[tuple[int, Domain]], solver: Solver) -> Outcome:
    for leaves, domain in sizes:
        found = refute(statement, shapes(leaves, domain), domain, solver)
        if found.counterexample is not None:
            return found
    return check_premises(statement, sizes, solver)


def check_premises(
    statement: Statement, sizes: Sequence[tuple[int, Domain]], solver: Solver
) -> Outcome:
    """A hunt that found nothing says something only if the premises can hold in some domain."""
    limits = {domain: leaves for leaves, domain in sorted(sizes)}
    for domain, leaves in limits.items():
        if not (found := show_satisfiable(statement, leaves, domain, solver)).vacuous:
            return Outcome(undecided=found.undecided)
    return Outcome(vacuous=f"no network of up to {max(limits.values())} leaves meets the premises")


def show_satisfiable(statement: Statement, leaves: int, domain: Domain, solver: Solver) -> Outcome:
    """Find a case that meets the premises, and recheck it."""
    goal = goals.example(statement)
    for size in range(1, leaves + 1):
        if (found := search(goal, shapes(size, domain), domain, solver)) is not None:
            if not found.meaning()(goal.truth):
                return Outcome(undecided="z3's example of the premises failed its exact check")
            return Outcome(counts={"premises_met_at_leaves": size})
    return Outcome(vacuous=f"no {domain} network of up to {leaves} leaves meets the premises")
