"""From a statement to the goals that a solver must show impossible."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

from npn_spec.language import logic
from npn_spec.language.base import NUMBERS, Symbol, Term, substitute, subterms
from npn_spec.language.logic import Truth, TruthSymbol
from npn_spec.language.loops import Completes
from npn_spec.language.networks import (
    NO_INPUT,
    AssignmentSymbol,
    InputsSymbol,
    Subset,
    Where,
    fresh_name,
)
from npn_spec.language.statement import Statement


@dataclass(frozen=True)
class Goal:
    """Is there a network, and a value for each choice, that makes `truth` true?"""

    choices: tuple[Symbol, ...]
    truth: Truth

    @cached_property
    def wanted(self) -> dict[int, set[bool]]:
        """For each subterm, by id: which of its truth values can help `truth` to be true."""
        wanted: dict[int, set[bool]] = {}
        stack: list[tuple[Term, bool]] = [(self.truth, True)]
        while stack:
            term, value = stack.pop()
            if value in wanted.setdefault(id(term), set()):
                continue
            wanted[id(term)].add(value)
            if isinstance(term, logic.And | logic.Or | logic.Not):
                stack += [(part, value != isinstance(term, logic.Not)) for part in term.parts]
            else:
                stack += [(part, either) for part in term.parts for either in (True, False)]
        return wanted

    def __reduce__(self) -> tuple[type[Goal], tuple[object, ...]]:
        return Goal, (self.choices, self.truth)  # ids do not survive pickling


def counterexample(statement: Statement) -> Goal:
    return Goal(statement.choices, statement.premise & ~statement.conclusion)


def example(statement: Statement) -> Goal:
    return Goal(statement.choices, statement.premise & statement.lively)


def proof_goals(statement: Statement, *, by_clause: bool = False) -> list[Goal]:
    """Loop-free goals. If none can be met, the statement holds for every order of each loop.

    This is Hoare's rule. One goal to each loop breaks its invariant in a single turn. In the
    others, a loop is replaced by any outcome that its invariant allows.
    """
    goals = []
    for clause in statement.clauses.values() if by_clause else [statement.conclusion]:
        choices, truth = statement.choices, statement.premise & ~clause
        for loop in _loops(truth, statement):
            p, done = AssignmentSymbol(fresh_name()), InputsSymbol(fresh_name())
            completes = TruthSymbol(fresh_name())
            at_start = _invariant(loop, loop.start, NO_INPUT)
            at_end = _invariant(loop, p, loop.over)
            stops = _invariant(loop, p, done) & ~_for_each_turn(loop, p, done, ~loop.stop)
            outcome = at_start.implies((completes & at_end) | (~completes & stops))
            choices = (*choices, p, done, completes)
            truth = substitute(truth, (loop, completes)) & outcome
        goals.append(Goal(choices, truth))
    for loop in _loops(statement.premise & statement.conclusion, statement):
        p, done = AssignmentSymbol(fresh_name()), InputsSymbol(fresh_name())
        kept = loop.stop | _invariant(loop, loop.step, loop.done | [loop.k])
        broken = _invariant(loop, p, done) & ~_for_each_turn(loop, p, done, kept)
        loop_free = [t for t in statement.premises.values() if not has_loop(t)]
        goals.append(Goal((*statement.choices, p, done), logic.all_of([*loop_free, broken])))
    return goals


def has_loop(term: Term) -> bool:
    return any(isinstance(each, Completes) for each in subterms(term))


def _loops(truth: Truth, statement: Statement) -> list[Completes]:
    """The loops to which the rule applies: those that run once, and hold no other."""
    chosen = {symbol.name for symbol in statement.choices} | {NUMBERS}
    return [
        term
        for term in subterms(truth)
        if isinstance(term, Completes)
        and term.free <= chosen
        and not any(map(has_loop, term.parts))
    ]


def _invariant(loop: Completes, p: Term, done: Term) -> Truth:
    return substitute(loop.invariant, (loop.p, p), (loop.done, done))


def _for_each_turn(loop: Completes, p: Term, done: Term, truth: Truth) -> Truth:
    return Subset(loop.over, Where(loop.k, substitute(truth, (loop.p, p), (loop.done, done))))
