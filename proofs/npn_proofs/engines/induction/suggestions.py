"""Terms that an open proof might `consider`. A bad choice can only lose a proof."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import combinations, permutations, product
from typing import TypeVar

from npn_proofs.smt.goals import Goal
from npn_spec.language.base import NUMBERS, Symbol, Term, subterms
from npn_spec.language.networks import Assignment, Fires, Input, Inputs, Root, Unit
from npn_spec.language.statement import Statement

T = TypeVar("T")
_FEW = 2  # choices of each kind, of which terms are made
_MOST = 6  # terms in one attempt


def terms_to_consider(statement: Statement, goal: Goal) -> Iterator[list[Term]]:
    """In groups, each for one attempt, and the most promising first."""
    inputs, units = _chosen(statement, Input), _chosen(statement, Unit)
    assignments, sets = _chosen(statement, Assignment), _chosen(statement, Inputs)
    children: list[Term] = [g.toward(x) for g, x in product(units or [Root()], inputs)]
    smaller: list[Term] = [w - [x] for w, x in product(sets, inputs)]
    above: list[Term] = [x.lowest_common_ancestor(y) for x, y in combinations(inputs, 2)]
    above += [*(x.parent for x in inputs), *(g.parent for g in units)]
    ends: list[Term] = [p.setting(x, end) for p, x, end in product(assignments, inputs, (0, 1))]
    changed = [*(g.inputs for g in units), *sets, *(x.parent.inputs for x in inputs)]
    steps: list[Term] = [p.taking(w, q) for w in changed for p, q in permutations(assignments, 2)]
    if statement.inducts_on is not None:
        yield from filter(None, [children if isinstance(statement.inducts_on, Unit) else smaller])
    for group in (_built_assignments(statement, goal), above, steps, ends):
        if group:
            yield group[:_MOST]


def _chosen(statement: Statement, kind: type[T]) -> list[T]:
    chosen: list[T] = [each for each in statement.choices if isinstance(each, kind)]
    return chosen[:_FEW]


def _built_assignments(statement: Statement, goal: Goal) -> list[Term]:
    """Those at which the goal evaluates a unit, since a used claim may be needed just there."""
    chosen = {NUMBERS, *(symbol.name for symbol in statement.choices)}
    points = {id(term.at): term.at for term in subterms(goal.truth) if isinstance(term, Fires)}
    return [p for p in points.values() if p.free and p.free <= chosen and not isinstance(p, Symbol)]
