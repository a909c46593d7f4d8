"""Claims about numbers alone, which one query to a clause settles for all values."""

from __future__ import annotations

from npn_proofs.engines.outcomes import Counterexample, Everything, GaveUp, Held, Outcome, Vacuous
from npn_proofs.smt import goals
from npn_proofs.smt.encoder import Encoder
from npn_proofs.smt.goals import Goal
from npn_proofs.smt.solver import Model, NoAnswer, Solver
from npn_spec.language.logic import NumberSymbol
from npn_spec.language.meaning import Instance
from npn_spec.language.statement import Statement

_SMALL_SIZES = (1, 2, 4, 8)
_TIDY_SECONDS = 2


def prove(statement: Statement, solver: Solver) -> Outcome:
    """Show that there is no counterexample, and that the premises can hold."""
    outcome = refute(statement, solver)
    if not isinstance(outcome, Held):
        return outcome
    question = _Question(goals.example(statement))
    model = solver.propose(question.query, question.unknowns)
    if model is None:
        return Vacuous("no numbers meet the premises")
    if not question.instance(model).meaning()(question.goal.truth):
        return GaveUp("z3's example of the premises failed its exact check")
    return outcome


def refute(statement: Statement, solver: Solver) -> Outcome:
    """Look for a counterexample. It does not matter here whether the premises can hold."""
    for goal in goals.proof_goals(statement, by_clause=True):
        question = _Question(goal)
        model = solver.solve(question.query, goal.about, question.unknowns)
        if model is not None:
            return Counterexample(question.instance(question.tidier_model(solver) or model))
    return Held(Everything("values"), solver.obligations)


class _Question:
    """A goal as a query, and the way back from a model of that."""

    def __init__(self, goal: Goal) -> None:
        self.goal, encoder = goal, Encoder({})
        self.unknowns = [str(encoder(symbol)) for symbol in goal.choices]
        self._numbers = [encoder(each) for each in goal.choices if isinstance(each, NumberSymbol)]
        encoder.script.require(encoder(goal.truth))
        self.query = str(encoder.script)

    def instance(self, model: Model) -> Instance:
        named = zip(self.goal.choices, self.unknowns, strict=True)
        return Instance(None, {symbol.name: model[unknown] for symbol, unknown in named})

    def tidier_model(self, solver: Solver) -> Model | None:
        """One in small whole numbers, if z3 soon finds such."""
        for size in _SMALL_SIZES:
            limits = [
                f"(assert (and (is_int {number}) (<= (- {size}.0) {number} {size}.0)))"
                for number in self._numbers
            ]
            query = "\n".join([self.query, *limits])
            try:
                model = solver.propose(query, self.unknowns, _TIDY_SECONDS)
            except NoAnswer:
                return None
            if model is not None:
                return model
        return None
