"""Running a query. z3 answers; on request cvc5 must agree with each `unsat`."""

from __future__ import annotations

import hashlib
import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from enum import Enum, auto
from fractions import Fraction
from pathlib import Path
from typing import Any, TypeAlias

from npn.deadline import seconds_left
from npn.errors import Undecided
from npn.files import write_text
from npn_proofs.smt.text import Formula, text

Solution: TypeAlias = dict[str, Fraction | bool]
"""The value of each term that was asked for, by its text."""


@dataclass(frozen=True)
class SolverSettings:
    seconds: float = 600
    """The limit for one query. An enclosing `npn.deadline.time_limit` may end it sooner."""
    cvc5: bool = False
    folder: Path | None = None
    """Where to write each obligation."""


class Tactic(Enum):
    PLAIN = auto()
    """For many small queries."""
    PREPROCESSED = auto()
    """For one large query, on which simplifying first saves much."""
    TRIGGERS_ONLY = auto()
    """Quantifiers are instantiated only at their triggers, so a false goal soon gives `unknown`."""


_TRIES_OF_A_QUANTIFIER = (Tactic.PLAIN, 1), (Tactic.PREPROCESSED, 10)
"""With their seconds. Instances are mostly quicker, but may never end. Preprocessing removes it."""


@dataclass(frozen=True)
class Obligation:
    """A query that was answered `unsat`, and on which a verdict rests."""

    file: str
    """Its name in the folder of obligations. It depends on the query's whole text."""
    shows: str
    rests_on: tuple[str, ...]
    """The files of the obligations behind the facts that this query assumes."""


class NoAnswer(Undecided):
    """A solver did not settle this query."""

    def __init__(self, reason: str, query: str) -> None:
        super().__init__(reason)
        self.query = query


class Solver:
    """It has a z3 context of its own, and changes none of z3's global options."""

    def __init__(self, settings: SolverSettings, label: str, tactic: Tactic = Tactic.PLAIN) -> None:
        import z3  # not at the top, since a witness must replay without it

        from npn.model.smt import answer_of, new_context

        self._z3, self._context, self._answer_of = z3, new_context(), answer_of
        self._settings, self._label, self._tactic = settings, label, tactic
        self._incremental = z3.SimpleSolver(ctx=self._context)
        self.obligations: list[Obligation] = []
        self.seconds = settings.seconds
        """The limit for one query, and so for any search that stands in for one."""
        self.is_confirmed = settings.cvc5

    def solve(
        self,
        query: str,
        shows: str,
        wanted: Sequence[str] = (),
        rests_on: Sequence[Obligation] = (),
        *,
        expands: bool = False,
    ) -> Solution | None:
        """The values of the terms `wanted` in a solution of `query`, or `None` if it has none.

        Then the query joins `obligations`, with what it `shows` and what it `rests_on`.
        If it `expands`, z3 first has a second with the equations solved and the products expanded.
        """
        solution = None if expands and self._cancels_out(query) else self.propose(query, wanted)
        if solution is None:
            if self._settings.cvc5:
                self._have_cvc5_confirm(query)
            if self._settings.folder is not None:
                save_query(self._settings.folder, self._label, query)
            supports = tuple(dict.fromkeys(each.file for each in rests_on))
            self.obligations.append(Obligation(_file_name(self._label, query), shows, supports))
        return solution

    def _cancels_out(self, query: str) -> bool:
        """z3's usual search over products of unknowns may stall where the terms just cancel."""
        z3, context = self._z3, self._context
        expand = z3.With(z3.Tactic("simplify", context), som=True)
        solver = z3.Then("simplify", "solve-eqs", expand, "smt", ctx=context).solver()
        solver.add(*self._parse(query))
        solver.set(timeout=self._milliseconds(query, 1), ctrl_c=False)
        return bool(self._answer_of(solver) == z3.unsat)

    def propose(
        self, query: str, wanted: Sequence[str] = (), seconds: float = math.inf
    ) -> Solution | None:
        """Like `solve`, for a query on whose `unsat` no pass will rest."""
        if self._tactic is Tactic.PLAIN and "(forall " in query:
            for tactic, most in _TRIES_OF_A_QUANTIFIER:
                with suppress(NoAnswer):
                    return self._solution(query, wanted, min(seconds, most), tactic)
        return self._solution(query, wanted, seconds, self._tactic)

    def _solution(
        self, query: str, wanted: Sequence[str], seconds: float, tactic: Tactic
    ) -> Solution | None:
        with self._holding(query, tactic) as solver:
            if not self._has_model(solver, query, seconds):
                return None
            model = solver.model()
        # z3's parser takes only whole commands, so each term is read as one side of an equation.
        equations = self._parse("\n".join([query, *(f"(assert (= {t} {t}))" for t in wanted)]))
        terms = [equation.arg(0) for equation in equations[len(equations) - len(wanted) :]]
        values = [self._value(model.eval(term, model_completion=True), query) for term in terms]
        return dict(zip(wanted, values, strict=True))

    def probing(self, query: str) -> Callable[[Formula], bool]:
        """A quick test of whether the query has a solution with one more formula, for advice."""
        solver = self._z3.SimpleSolver(ctx=self._context)
        solver.from_string(query)

        def is_possible(formula: Formula) -> bool:
            solver.push()
            solver.from_string(f"(assert {text(formula)})")
            answer = self._has_model(solver, query)
            solver.pop()
            return answer

        return is_possible

    def needed(self, query: str, optional: int, seconds: float = math.inf) -> list[int] | None:
        """Which of the query's last `optional` assertions are enough, with the rest, for `unsat`.

        They are counted from 0; `None` if not even all are. This is only advice: the smaller query
        has to be solved again.
        """
        assertions = self._parse(query)
        required = len(assertions) - optional
        with self._holding("", self._tactic) as solver:
            solver.add(*assertions[:required])
            for position, assertion in enumerate(assertions[required:]):
                solver.assert_and_track(assertion, str(position))
            if self._has_model(solver, query, seconds):
                return None
            return sorted(int(tracker.decl().name()) for tracker in solver.unsat_core())

    def candidate(self, query: str, shown: int) -> list[bool] | None:
        """The left sides of the query's first `shown` equations, where z3 stopped. Only advice.

        If its instances ran out, those values need not meet the query.
        """
        assertions = self._parse(query)
        with self._holding("", self._tactic) as solver:
            solver.add(*assertions)
            with suppress(NoAnswer):
                self._has_model(solver, query)
            try:
                model = solver.model()
            except self._z3.Z3Exception:
                return None
        values = (model.eval(each.arg(0), model_completion=True) for each in assertions[:shown])
        return [bool(self._z3.is_true(value)) for value in values]

    @contextmanager
    def _holding(self, query: str, tactic: Tactic) -> Iterator[Any]:
        """A z3 solver that holds the query's assertions, and no others."""
        if tactic is Tactic.PREPROCESSED:  # z3 stops preprocessing after a `push`
            solver = self._z3.Solver(ctx=self._context)
            solver.add(*self._parse(query))
            yield solver
            return
        self._incremental.push()
        try:
            self._incremental.add(*self._parse(query))
            yield self._incremental
        finally:
            self._incremental.pop()

    def _parse(self, query: str) -> list[Any]:
        return list(self._z3.parse_smt2_string(query, ctx=self._context))

    def _has_model(self, solver: Any, query: str, seconds: float = math.inf) -> bool:
        solver.set(
            timeout=self._milliseconds(query, seconds),
            mbqi=self._tactic is not Tactic.TRIGGERS_ONLY,
            ctrl_c=False,  # or z3 would swallow Ctrl-C, and answer `unknown`
        )
        answer = self._answer_of(solver)
        if answer == self._z3.unknown:
            self._milliseconds(query)  # raises if the cause is that the time ran out
            raise NoAnswer(f"z3 answered unknown: {solver.reason_unknown()}", query)
        return bool(answer == self._z3.sat)

    def _value(self, value: Any, query: str) -> Fraction | bool:
        if self._z3.is_bool(value):
            return bool(self._z3.is_true(value))
        if not self._z3.is_rational_value(value):
            raise NoAnswer("z3's model is irrational, and cannot be rechecked", query)
        return Fraction(value.as_string())

    def _have_cvc5_confirm(self, query: str) -> None:
        answer = _ask_cvc5(query, self._milliseconds(query))
        if answer != "unsat":
            raise NoAnswer(f"z3 answered unsat, but cvc5 answered {answer}", query)

    def _milliseconds(self, query: str, seconds: float = math.inf) -> int:
        """How long the query may take. Raises `NoAnswer` if the run's own time is up."""
        milliseconds = int(1000 * min(seconds, self._settings.seconds, seconds_left()))
        if milliseconds <= 0:
            raise NoAnswer("the time ran out", query)
        return milliseconds


def save_query(folder: Path, label: str, query: str) -> Path:
    path = folder / _file_name(label, query)
    write_text(path, _standalone(query))
    return path


def _file_name(label: str, query: str) -> str:
    return f"{label}.{hashlib.sha256(query.encode()).hexdigest()[:16]}.smt2"


def _standalone(query: str) -> str:
    return f"(set-logic ALL)\n{query}\n(check-sat)\n"


def _ask_cvc5(query: str, milliseconds: int) -> str:
    import cvc5

    solver = cvc5.Solver(cvc5.TermManager())
    solver.setOption("tlimit-per", str(milliseconds))
    parser = cvc5.InputParser(solver)
    parser.setStringInput(cvc5.InputLanguage.SMT_LIB_2_6, _standalone(query), "query")
    answer = ""
    while not (command := parser.nextCommand()).isNull():
        answer = command.invoke(solver, parser.getSymbolManager())
    return answer.strip()
