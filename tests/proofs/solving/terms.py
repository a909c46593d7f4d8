"""Symbols, statements and tiny shapes for the tests of this folder."""

from npn_proofs.engines.bounded.shapes import INPUT
from npn_proofs.smt.goals import Goal
from npn_proofs.smt.solver import Solver, SolverSettings, Tactic
from npn_spec.language.logic import TRUE, NumberSymbol, TruthSymbol, all_of
from npn_spec.language.loops import loop_completes
from npn_spec.language.networks import (
    AssignmentSymbol,
    FamilySymbol,
    InputsSymbol,
    InputSymbol,
    Root,
    UnitSymbol,
)
from npn_spec.language.statement import Statement

f, g = Root(), UnitSymbol("g")
i, j = InputSymbol("i"), InputSymbol("j")
others, some = InputsSymbol("others"), InputsSymbol("some")
p, q, family = AssignmentSymbol("p"), AssignmentSymbol("q"), FamilySymbol("family")
a, b = TruthSymbol("a"), TruthSymbol("b")
x, y = NumberSymbol("x"), NumberSymbol("y")

ONE = (INPUT,)  # u1(x0)
PAIR = (INPUT, INPUT)  # u1(x0, x1)
NESTED = (INPUT, ONE)  # u2(x0, u1(x1))


def choices_in(*truths):
    free = all_of(truths).free
    return tuple(
        each for each in (g, i, j, others, some, p, q, family, a, b, x, y) if each.name in free
    )


def goal(truth):
    return Goal(choices_in(truth), truth)


def statement(conclusion, given=(), lively=TRUE):
    """`conclusion` is a truth, or a dict of named ones."""
    clauses = conclusion if isinstance(conclusion, dict) else {"conclusion": conclusion}
    premises = {f"premise {number}": premise for number, premise in enumerate(given)}
    choices = choices_in(*clauses.values(), *given, lively)
    return Statement(True, choices, premises, clauses, lively)


def sweep(to, invariant):
    """From `q`, set each input `to` a value, and stop as soon as that would make `f` fire."""
    return loop_completes(
        over=f.inputs,
        start=q,
        stop=lambda point, k: f(point.setting(k, to)),
        step=lambda point, k: point.setting(k, to),
        invariant=invariant,
    )


def solver(tactic=Tactic.PLAIN, seconds=5, **settings):
    return Solver(SolverSettings(seconds, **settings), "test", tactic)


class Scripted:
    """In place of a solver. It gives or raises these answers in turn, and keeps the questions."""

    def __init__(self, *answers):
        self.answers, self.asked, self.obligations = list(answers), [], []

    def solve(self, query, shows, wanted=(), *, expands=False):
        return self._answer(query, shows, wanted)

    def propose(self, query, wanted, seconds=None):
        return self._answer(query, wanted, seconds)

    def _answer(self, *question):
        self.asked.append(question)
        answer = self.answers.pop(0)
        if isinstance(answer, Exception):
            raise answer
        return answer
