"""From a statement to the goals that a solver must show impossible."""

from __future__ import annotations

from dataclasses import dataclass, fields
from functools import cached_property

from npn_proofs.smt.facts import Fact
from npn_spec.language.base import NUMBERS, Symbol, Term, fresh_name, substitute, subterms
from npn_spec.language.logic import And, Not, Or, Truth, TruthSymbol, all_of
from npn_spec.language.loops import Completes
from npn_spec.language.networks import (
    NO_INPUT,
    Assignment,
    AssignmentSymbol,
    EveryUnit,
    Inputs,
    InputsSymbol,
    Subset,
    Where,
    reads_values,
)
from npn_spec.language.quantifiers import SomeAssignment, SomeSet
from npn_spec.language.statement import Statement


@dataclass(frozen=True)
class Goal:
    """Is there a network, and a value for each choice, that makes `truth` true?"""

    choices: tuple[Symbol, ...]
    truth: Truth
    about: str = "the conclusion"
    """What is established if there is none."""
    facts: tuple[Fact, ...] = ()
    """What is known to be true besides. Only induction makes use of these, and of the next."""
    considered: tuple[Term, ...] = ()

    def can_help(self, term: Truth, value: bool) -> bool:
        """Whether `term` having this value, and not the other, can ever help to meet the goal.

        If "for all x" helps only by being false, a solver may simply pick the x that fails.
        """
        return (id(term), value) in self._helpful

    @cached_property
    def fixed_names(self) -> frozenset[str]:
        """A term that depends only on these has one value, though it stands in a quantifier."""
        return frozenset([NUMBERS, *(symbol.name for symbol in self.choices)])

    @cached_property
    def reads_values(self) -> bool:
        """Whether `truth` needs the inputs' own values, and not only their contributions."""
        return any(map(reads_values, subterms(self.truth)))

    @cached_property
    def _helpful(self) -> set[tuple[int, bool]]:
        helpful: set[tuple[int, bool]] = set()
        waiting: list[tuple[Term, bool]] = [(self.truth, True)]
        waiting += [(fact.truth, True) for fact in self.facts]
        waiting += [(term, either) for term in self.considered for either in (True, False)]
        while waiting:
            term, value = waiting.pop()
            if (id(term), value) in helpful:
                continue
            helpful.add((id(term), value))
            if isinstance(term, And | Or | Where):
                waiting += [(part, value) for part in term.parts]
            elif isinstance(term, Not):
                waiting.append((term.operand, not value))
            elif isinstance(term, Subset):  # a set helps by having, or by lacking, a member
                waiting += [(term.smaller, not value), (term.larger, value)]
            elif isinstance(term, EveryUnit | SomeAssignment | SomeSet):
                waiting.append((term.condition, value))
            else:
                waiting += [(part, either) for part in term.parts for either in (True, False)]
        return helpful

    def __reduce__(self) -> tuple[type[Goal], tuple[object, ...]]:
        return Goal, tuple(getattr(self, each.name) for each in fields(self))  # not the ids


def counterexample(statement: Statement) -> Goal:
    return Goal(statement.choices, statement.premise & ~statement.conclusion)


def example(statement: Statement) -> Goal:
    """Met by a case that shows the claim not to be vacuous."""
    return Goal(statement.choices, statement.premise & statement.lively)


def proof_goals(statement: Statement, *, by_clause: bool = False) -> list[Goal]:
    """Goals without loops. If none can be met, the statement holds for every order of each loop.

    This is Hoare's rule. One goal to each loop breaks its invariant in a single turn. In the
    others, a loop is replaced by any outcome that its invariant allows.
    """
    conclusions = {"the conclusion": statement.conclusion}
    if by_clause and list(statement.clauses) != ["conclusion"]:
        conclusions = {f"the clause {name!r}": each for name, each in statement.clauses.items()}
    goals = []
    for about, conclusion in conclusions.items():
        goal = Goal(statement.choices, statement.premise & ~conclusion, about)
        for loop in _simple_loops(goal.truth, statement):
            goal = _with_any_outcome(goal, loop)
        goals.append(goal)
    loops = _simple_loops(statement.premise & statement.conclusion, statement)
    return goals + [_breaking_the_invariant(loop, statement) for loop in loops]


def has_loop(term: Term) -> bool:
    return any(isinstance(each, Completes) for each in subterms(term))


def _simple_loops(truth: Truth, statement: Statement) -> list[Completes]:
    """The loops to which the rule applies: those that run once, and hold no other."""
    chosen = {symbol.name for symbol in statement.choices} | {NUMBERS}
    loops = [term for term in subterms(truth) if isinstance(term, Completes)]
    return [loop for loop in loops if loop.free <= chosen and not any(map(has_loop, loop.parts))]


def _with_any_outcome(goal: Goal, loop: Completes) -> Goal:
    """The goal with a free bit in place of the loop, tied only by what the invariant says.

    If the invariant holds at the start, then either the loop completes and it holds at the end, or
    the loop stops at some state in which it holds.
    """
    p, done = AssignmentSymbol(fresh_name()), InputsSymbol(fresh_name())
    completes = TruthSymbol(fresh_name())
    at_start = _invariant(loop, loop.start, NO_INPUT)
    at_end = _invariant(loop, p, loop.over)
    stops = _invariant(loop, p, done) & ~_for_each_turn(loop, p, done, ~loop.stop)
    outcome = at_start.implies((completes & at_end) | (~completes & stops))
    truth = substitute(goal.truth, (loop, completes)) & outcome
    return Goal((*goal.choices, p, done, completes), truth, goal.about)


def _breaking_the_invariant(loop: Completes, statement: Statement) -> Goal:
    """Met by a state in which the invariant holds, and a turn after which it does not."""
    p, done = AssignmentSymbol(fresh_name()), InputsSymbol(fresh_name())
    is_kept = loop.stop | _invariant(loop, loop.step, loop.done | [loop.k])
    is_broken = _invariant(loop, p, done) & ~_for_each_turn(loop, p, done, is_kept)
    premises = [premise for premise in statement.premises.values() if not has_loop(premise)]
    truth = all_of([*premises, is_broken])
    return Goal((*statement.choices, p, done), truth, "the invariant of a loop")


def _invariant(loop: Completes, p: Assignment, done: Inputs) -> Truth:
    return substitute(loop.invariant, (loop.p, p), (loop.done, done))


def _for_each_turn(loop: Completes, p: Assignment, done: Inputs, truth: Truth) -> Truth:
    """That `truth` holds in the state (`p`, `done`), whichever input the loop takes next."""
    return Subset(loop.over, Where(loop.k, substitute(truth, (loop.p, p), (loop.done, done))))
