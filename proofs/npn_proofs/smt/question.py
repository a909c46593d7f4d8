"""A goal about given models or numbers as one query."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from fractions import Fraction

from npn_proofs.smt.goals import Goal
from npn_proofs.smt.models import ModelEncoder
from npn_proofs.smt.solver import NoAnswer, Solution, Solver
from npn_proofs.smt.text import text
from npn_spec.language.base import Symbol
from npn_spec.language.meaning import Instance
from npn_spec.language.rows import RowSymbol

_TIDY_SECONDS = 2


class Question:
    """A goal as a query, and the way back from a solution of that."""

    def __init__(self, goal: Goal, encoder: ModelEncoder | None = None) -> None:
        self.goal, self.encoder = goal, encoder or ModelEncoder({})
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

    def wished(self, solver: Solver, wishes: Iterable[str], query: str = "") -> Instance | None:
        """A case that also meets one of the wishes: the first for which z3 soon finds such."""
        for wish in wishes:
            try:
                wishful = f"{query or self.query}\n(assert {wish})"
                solution = solver.propose(wishful, self.unknowns, _TIDY_SECONDS)
            except NoAnswer:
                return None
            if solution is not None:
                return self.instance(solution)
        return None
