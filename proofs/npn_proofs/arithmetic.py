"""Claims about numbers alone, which one query settles for all values."""

from __future__ import annotations

from npn_proofs import goals
from npn_proofs.encoder import Encoder
from npn_proofs.goals import Goal
from npn_proofs.outcome import Outcome
from npn_proofs.solver import GaveUp, Solver
from npn_spec.language.logic import NumberSymbol
from npn_spec.language.meaning import Instance
from npn_spec.language.statement import Statement


def prove(statement: Statement, solver: Solver) -> Outcome:
    if (found := refute(statement, solver)).counterexample is not None:
        return found
    goal = goals.example(statement)
    if (example := _meet(goal, solver)) is None:
        return Outcome(vacuous="no numbers meet the premises")
    if not example.meaning()(goal.truth):
        return Outcome(undecided="z3's example of the premises failed its exact check")
    return Outcome(counts={"obligations": solver.refutations})


def refute(statement: Statement, solver: Solver) -> Outcome:
    found = (_meet(goal, solver) for goal in goals.proof_goals(statement, by_clause=True))
    return Outcome(counterexample=next(filter(None, found), None))


def _meet(goal: Goal, solver: Solver) -> Instance | None:
    """Values that meet the goal: small whole numbers, if there are such."""
    encoder = Encoder(goal, {})
    unknowns = [encoder(symbol) for symbol in goal.choices]
    encoder.script.require(encoder(goal.truth))
    if (model := solver.solve(str(encoder.script), unknowns)) is None:
        return None
    numbers = [encoder(symbol) for symbol in goal.choices if isinstance(symbol, NumberSymbol)]
    for size in (1, 2, 4, 8):
        limits = [f"(assert (and (is_int {n}) (<= (- {size}.0) {n} {size}.0)))" for n in numbers]
        try:
            plain = solver.propose("\n".join([str(encoder.script), *limits]), unknowns, seconds=2)
        except GaveUp:
            break
        if plain is not None:
            model = plain
            break
    return Instance(None, {symbol.name: model[encoder(symbol)] for symbol in goal.choices})
