"""Claims about given networks or numbers alone, which one query to a clause settles for all."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from fractions import Fraction

from npn.data.numbers import real_text
from npn_proofs.cases.believable_rows import believable, candidate_rows
from npn_proofs.engines.outcomes import Counterexample, Everything, GaveUp, Held, Outcome, Vacuous
from npn_proofs.smt import goals
from npn_proofs.smt.goals import Goal
from npn_proofs.smt.models import ModelEncoder
from npn_proofs.smt.solver import NoAnswer, Solution, Solver
from npn_proofs.smt.text import and_, or_, text
from npn_spec.language.base import Symbol, subterms
from npn_spec.language.bounds import refused_cells
from npn_spec.language.logic import Number
from npn_spec.language.meaning import Instance
from npn_spec.language.rows import Label, RowSymbol
from npn_spec.language.statement import Statement

_SMALL_SIZES = (1, 2, 4, 8)
_TIDY_SECONDS = 2
_MOST_CELLS_FOR_Z3 = 30  # to choose among wider rows takes it a second


def prove(statement: Statement, solver: Solver) -> Outcome:
    """Show that there is no counterexample, and that the premises can hold."""
    outcome = refute(statement, solver)
    if not isinstance(outcome, Held):
        return outcome
    question = _Question(goals.example(statement))
    example = question.proposed(solver)
    if example is None:
        return Vacuous(_why_vacuous(statement, solver))
    if not example.meaning()(question.goal.truth):
        return GaveUp("z3's example of the premises failed its exact check")
    return outcome


def refute(statement: Statement, solver: Solver) -> Outcome:
    """Look for a counterexample. It does not matter here whether the premises can hold."""
    for goal in goals.proof_goals(statement, by_clause=True):
        question = _Question(goal)
        solution = solver.solve(question.query, goal.about, question.unknowns)
        if solution is not None:
            tidied = _near_a_real_row if statement.models else _in_small_numbers
            return Counterexample(tidied(statement, question, question.instance(solution), solver))
    return Held(Everything(_things(statement)), solver.obligations)


def _things(statement: Statement) -> str:
    if not statement.models:
        return "values"
    bounds = [each.bounds for each in statement.models]
    sources = dict.fromkeys(each.source for each in bounds if each.ranges and each.source)
    labels = (each for each in subterms(*statement.terms) if isinstance(each, Label))
    choosy = dict.fromkeys(each.model.name for each in labels if refused_cells(each))
    limits = {"within {}": sources, "known to {}": choosy}
    said = [form.format(" and ".join(names)) for form, names in limits.items() if names]
    return f"rows {', '.join(said)}".rstrip()


def _why_vacuous(statement: Statement, solver: Solver) -> str:
    things = _things(statement) if statement.models else "numbers"
    if _Question(Goal(statement.choices, statement.premise)).proposed(solver) is None:
        return f"no {things} meet the premises"
    if len(statement.models) > 1:
        return f"of the {things}, all that meet the premises are degenerate, or unknown to a model"
    return f"all {things} that meet the premises are degenerate"


class _Question:
    """A goal as a query, and the way back from a solution of that."""

    def __init__(self, goal: Goal) -> None:
        self.goal, self.encoder = goal, ModelEncoder({})
        self._terms = {symbol.name: self._terms_of(symbol) for symbol in goal.choices}
        self.unknowns = [term for terms in self._terms.values() for term in terms.values()]
        self.encoder.script.require(self.encoder(goal.truth))
        self.query = str(self.encoder.script)

    def _terms_of(self, symbol: Symbol) -> Mapping[str, str]:
        """The text of each cell of a row, or of a choice that is one value."""
        if isinstance(symbol, RowSymbol):
            return {column: text(cell) for column, cell in self.encoder(symbol).items()}
        return {symbol.name: str(self.encoder(symbol))}

    def instance(self, solution: Solution) -> Instance:
        choices: dict[str, object] = {}
        for symbol in self.goal.choices:
            terms = self._terms[symbol.name]
            if isinstance(symbol, RowSymbol):
                choices[symbol.name] = {x: Fraction(solution[term]) for x, term in terms.items()}
            else:
                choices[symbol.name] = solution[terms[symbol.name]]
        return Instance(None, choices)

    def proposed(self, solver: Solver) -> Instance | None:
        solution = solver.propose(self.query, self.unknowns)
        return None if solution is None else self.instance(solution)

    def wished(self, solver: Solver, wishes: Iterable[str]) -> Instance | None:
        """A case that also meets one of the wishes: the first for which z3 soon finds such."""
        for wish in wishes:
            try:
                query = f"{self.query}\n(assert {wish})"
                solution = solver.propose(query, self.unknowns, _TIDY_SECONDS)
            except NoAnswer:
                return None
            if solution is not None:
                return self.instance(solution)
        return None


# Nothing below is relied on: a counterexample is replayed before it counts.


def _in_small_numbers(
    statement: Statement, question: _Question, case: Instance, solver: Solver
) -> Instance:
    numbers = [question.encoder(each) for each in statement.choices if isinstance(each, Number)]
    wishes = (
        text(and_(f"(and (is_int {n}) (<= (- {size}.0) {n} {size}.0))" for n in numbers))
        for size in _SMALL_SIZES
    )
    return question.wished(solver, wishes) or case


def _near_a_real_row(
    statement: Statement, question: _Question, case: Instance, solver: Solver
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
