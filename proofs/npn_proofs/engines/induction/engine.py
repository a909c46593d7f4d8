"""Proving a statement: a theorem for each of its goals, and every obligation behind them."""

from __future__ import annotations

from npn_proofs.engines.induction.instances import likely_facts
from npn_proofs.engines.induction.kernel import Step, Theorem, by_solver, obligations
from npn_proofs.engines.induction.printing import query_text
from npn_proofs.engines.induction.translation import TreeEncoder
from npn_proofs.engines.outcomes import Everything, GaveUp, Held, Outcome
from npn_proofs.smt.goals import Goal, proof_goals
from npn_proofs.smt.solver import NoAnswer, Obligation, Solver
from npn_spec.language.statement import Statement


def prove(statement: Statement, solver: Solver) -> Outcome:
    """This engine finds no counterexamples. A statement that it cannot prove is left open."""
    theorems = []
    for goal in proof_goals(statement, by_clause=True):
        try:
            theorems.append(_impossibility_of(goal, solver))
        except NoAnswer as error:
            return _left_open(goal.about, error)
    discharged: dict[Step, Obligation] = {}
    for step in obligations(*theorems):
        rests_on = [discharged[earlier] for earlier in step.after]
        try:
            if solver.solve(step.query, step.shows, rests_on=rests_on) is not None:
                raise NoAnswer("z3 has a model", step.query)
        except NoAnswer as error:
            return _left_open(step.shows, error)
        discharged[step] = solver.obligations[-1]
    return Held(Everything("networks"), solver.obligations)


def _impossibility_of(goal: Goal, solver: Solver) -> Theorem:
    """From only the facts that z3 needs, which keeps the obligation in reach of other solvers."""
    encoder = TreeEncoder(goal)
    formula = encoder.impossibility()
    facts = list(likely_facts(encoder))
    needed = solver.needed(query_text([~formula, *(fact.formula for fact in facts)]), len(facts))
    return by_solver(goal.about, formula, [facts[position] for position in needed])


def _left_open(part: str, error: NoAnswer) -> GaveUp:
    is_stuck = "incomplete" in str(error)
    why = "the facts at hand do not settle it" if is_stuck else str(error)
    return GaveUp(f"induction leaves {part} open: {why}", error.query)
