"""Choosing which instances of the theory's facts to offer. A bad choice can only lose a proof."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import permutations

from npn_proofs.goals import Goal, proof_goals
from npn_proofs.induction import theory
from npn_proofs.induction.kernel import Theorem
from npn_proofs.induction.translation import ROOT, TreeEncoder
from npn_proofs.outcome import Outcome
from npn_proofs.solver import GaveUp, Solver
from npn_spec.language.networks import InputSymbol, UnitSymbol
from npn_spec.language.statement import Statement

_FEW = 8


def prove(statement: Statement, solver: Solver) -> Outcome:
    for name, query in obligations(statement, solver).items():
        if solver.solve(query) is not None:
            raise GaveUp(f"the facts at hand do not settle the obligation {name}", query)
    return Outcome(counts={"obligations": solver.refutations})


def obligations(statement: Statement, solver: Solver) -> dict[str, str]:
    """Every query that the statement rests on, those behind the theory's facts included.

    Each holds only the instances that z3 needed, which keeps it in reach of other solvers.
    """
    queries: dict[str, str] = {}
    for number, goal in enumerate(proof_goals(statement, by_clause=True), 1):
        encoder, name = TreeEncoder(goal), f"goal-{number}"
        encoder.script.require(encoder(goal.truth))
        facts = list(_instances(encoder, goal))
        bare = theory.THEORY.refutation(name, encoder.script.lines, [])[name]
        needed = [facts[k] for k in solver.needed(bare, [fact.formula for fact in facts])]
        queries |= theory.THEORY.refutation(name, encoder.script.lines, needed)
    return queries


def _instances(encoder: TreeEncoder, goal: Goal) -> Iterator[Theorem]:
    yield theory.PARENT.at(f"(parent {ROOT} x)", t=ROOT)
    inputs = [encoder(symbol) for symbol in goal.choices if isinstance(symbol, InputSymbol)]
    units = [encoder(symbol) for symbol in goal.choices if isinstance(symbol, UnitSymbol)]
    units = units or [f"(parent {ROOT} {x})" for x in inputs[:1]]
    for g in units:
        yield theory.SUBNETWORK.at(t=ROOT, g=g)
        yield theory.SOURCES.at(f"(fed_by {g} x)", t=g)
    for a, b in permutations(encoder.evaluated, 2):
        from_a, from_b = encoder.origins[a], encoder.origins[b]
        if not units:
            yield theory.MONOTONE.at(t=ROOT, a=a, b=b)
        elif not from_a or not from_b:
            yield from (theory.MONOTONE.at(t=g, a=a, b=b) for g in units)
        elif from_a & from_b:
            yield from (fact for g in units for fact in _between(encoder, g, a, b, inputs))


def _between(encoder: TreeEncoder, g: str, a: str, b: str, inputs: list[str]) -> Iterator[Theorem]:
    yield theory.THRESHOLD.at(t=g, a=a, b=b)
    (base, in_a), (base_b, in_b) = (encoder.changes.get(x, (x, frozenset())) for x in (a, b))
    changed = [*inputs, *sorted((in_a | in_b) - set(inputs))]
    if base == base_b and len(changed) <= 3:
        x1, x2, x3 = (changed * 3)[:3]
        yield theory.NEARBY.at(t=ROOT, g=g, a=a, b=b, c=base, x1=x1, x2=x2, x3=x3)
        return
    yield theory.MONOTONE.at(t=g, a=a, b=b)
    yield theory.CONTEXT.at(t=ROOT, g=g, a=a, b=b)
    if len(encoder.evaluated) <= _FEW and a < b:
        yield from (theory.LINEAR.at(t=g, x=x, a=a, b=b) for x in inputs)
