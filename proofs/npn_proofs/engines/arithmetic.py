"""Claims about given networks or numbers alone, which one query to a clause settles for all."""

from __future__ import annotations

from npn.data.numbers import real_text
from npn.deadline import time_limit
from npn_proofs.cases.believable_rows import believable, candidate_rows
from npn_proofs.engines.outcomes import Counterexample, Everything, GaveUp, Held, Outcome, Vacuous
from npn_proofs.engines.scores import search as scores
from npn_proofs.engines.scores.grounds import grounds_of
from npn_proofs.smt import goals
from npn_proofs.smt.goals import Goal
from npn_proofs.smt.question import Question
from npn_proofs.smt.solver import Solver
from npn_proofs.smt.text import and_, or_, text
from npn_spec.language.base import subterms
from npn_spec.language.bounds import refused_cells
from npn_spec.language.logic import Number
from npn_spec.language.meaning import Instance
from npn_spec.language.rows import Answer, RowSymbol
from npn_spec.language.statement import Statement

_SMALL_SIZES = (1, 2, 4, 8)
_PLAUSIBLE_SECONDS = 3
_MOST_CELLS_FOR_Z3 = 30  # to choose among wider rows takes it a second


def prove(statement: Statement, solver: Solver) -> Outcome:
    """Show that there is no counterexample, and that the premises can hold."""
    outcome = refute(statement, solver)
    if not isinstance(outcome, Held):
        return outcome
    goal = goals.example(statement)
    example = _case_of(goal, statement, solver)
    if example is None:
        return Vacuous(_why_vacuous(statement, solver))
    if not example.meaning()(goal.truth):
        return GaveUp("z3's example of the premises failed its exact check")
    return outcome


def refute(statement: Statement, solver: Solver, *, tidies: bool = True) -> Outcome:
    """Look for a counterexample. It does not matter here whether the premises can hold.

    Unless it `tidies` one for a reader, the first that is found will do.
    """
    for goal in goals.proof_goals(statement, by_clause=True):
        if scores.has_scores(statement):
            if (lead := scores.find(goal, solver)) is not None:
                is_final = lead.is_plausible or not tidies
                return Counterexample(lead.case if is_final else _plausible(statement, lead.case))
            continue
        question = Question(goal)
        solution = solver.solve(question.query, goal.about, question.unknowns)
        if solution is not None:
            case = question.instance(solution)
            tidied = _near_a_real_row if statement.models else _in_small_numbers
            return Counterexample(tidied(statement, question, case, solver) if tidies else case)
    grounds = grounds_of(statement.models, solver)
    coverage = Everything(_things(statement) + grounds.text, grounds.unconfirmed)
    return Held(coverage, list(solver.obligations))


def _case_of(goal: Goal, statement: Statement, solver: Solver) -> Instance | None:
    if not scores.has_scores(statement):
        return Question(goal).proposed(solver)
    lead = scores.find(goal, solver)
    return None if lead is None else lead.case


def _things(statement: Statement) -> str:
    if not statement.models:
        return "values"
    bounds = [each.bounds for each in statement.models]
    sources = dict.fromkeys(each.source for each in bounds if each.ranges and each.source)
    labels = (each for each in subterms(*statement.terms) if isinstance(each, Answer))
    choosy = dict.fromkeys(each.model.name for each in labels if refused_cells(each))
    limits = {"within {}": sources, "known to {}": choosy}
    said = [form.format(" and ".join(names)) for form, names in limits.items() if names]
    return f"rows {', '.join(said)}".rstrip()


def _why_vacuous(statement: Statement, solver: Solver) -> str:
    things = _things(statement) if statement.models else "numbers"
    if _case_of(Goal(statement.choices, statement.premise), statement, solver) is None:
        return f"no {things} meet the premises"
    if len(statement.models) > 1:
        return f"of the {things}, all that meet the premises are degenerate, or unknown to a model"
    return f"all {things} that meet the premises are degenerate"


# Nothing below is relied on: a counterexample is replayed before it counts.


def _plausible(statement: Statement, case: Instance) -> Instance:
    """Each step asks a library, which may be slow."""
    with time_limit(_PLAUSIBLE_SECONDS):
        return believable(statement, case)


def _in_small_numbers(
    statement: Statement, question: Question, case: Instance, solver: Solver
) -> Instance:
    numbers = [question.encoder(each) for each in statement.choices if isinstance(each, Number)]
    wishes = (
        text(and_(f"(and (is_int {n}) (<= (- {size}.0) {n} {size}.0))" for n in numbers))
        for size in _SMALL_SIZES
    )
    return question.wished(solver, wishes) or case


def _near_a_real_row(
    statement: Statement, question: Question, case: Instance, solver: Solver
) -> Instance:
    """A search by small steps is quick. Where other choices must move too, z3 finds the row."""
    case = believable(statement, case)
    row = next(each for each in statement.choices if isinstance(each, RowSymbol))
    if len(row.of.types) > _MOST_CELLS_FOR_Z3:
        return case
    real_rows = candidate_rows(row.of, case.choices[row.name])
    nearest = next(real_rows, None)
    if nearest in (None, case.choices[row.name]):
        return case
    cell = question.encoder.number_in
    is_real = or_(
        and_(f"(= {cell(row, column)} {real_text(value)})" for column, value in real.items())
        for real in [nearest or {}, *real_rows]
    )
    better = question.wished(solver, [text(is_real)])
    return case if better is None else believable(statement, better)
