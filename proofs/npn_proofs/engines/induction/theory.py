"""Facts about all trees. Nothing here is trusted: the kernel makes each, and z3 has to agree."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from npn_proofs.engines.induction.definitions import (
    DEFINITIONS,
    A,
    G,
    X,
    at,
    fed_by,
    fires,
    for_inputs_of,
    has,
    holds,
    is_unit,
    no_negative_gain,
    parent,
    read_once,
    summand,
    total,
    value,
)
from npn_proofs.engines.induction.expressions import (
    CONSTRUCTORS,
    PLUS,
    Expression,
    Function,
    Sort,
    Variable,
    all_of,
    any_of,
    equal,
)
from npn_proofs.engines.induction.kernel import (
    LEFT,
    RIGHT,
    Theorem,
    by_induction,
    by_solver,
    generalised,
    induction_case,
    instance,
    node,
)

T = Variable("t", Sort.TREE)
B, C = Variable("b", Sort.ASSIGNMENT), Variable("c", Sort.ASSIGNMENT)
THREE_INPUTS = tuple(Variable("x", Sort.INPUT) for _ in range(3))


def unfoldings(constructor: Function) -> list[Theorem]:
    """The equation of every definition at one kind of node, for all values of its parameters."""
    equations = []
    for definition in DEFINITIONS:
        equation, trigger = (
            definition.equations[constructor],
            definition(node(constructor), *definition.parameters),
        )
        for parameter in definition.parameters:
            equation = generalised(equation, parameter, trigger)
        equations.append(equation)
    return equations


def _by_induction(name: str, formula: Expression, *, for_sums: Sequence[Theorem] = ()) -> Theorem:
    """`formula` for every tree `T`. In the case of `plus`, `for_sums` holds of both its sides."""
    cases = {}
    for constructor in CONSTRUCTORS:
        facts = unfoldings(constructor)
        if constructor is PLUS:
            facts += [instance(fact, {T: side}) for fact in for_sums for side in (LEFT, RIGHT)]
        shows = f"the fact {name!r}, for a {constructor.name} node"
        cases[constructor] = by_solver(shows, induction_case(T, formula, constructor), facts)
    return by_induction(T, formula, cases)


def _same(z: Expression) -> Expression:
    return equal(at(A, z), at(B, z))


def _at_most(z: Expression) -> Expression:
    return at(A, z) <= at(B, z)


def _keeps_firing(unit: Expression) -> Expression:
    return fires(unit, A).implies(fires(unit, B))


def _moves_with(amount: Callable[[Expression], Expression], x: Expression) -> Expression:
    """From `A` to `B`, the amount changes by just what the contribution of `x` does."""
    return equal(amount(A) - at(A, x), amount(B) - at(B, x))


_RISES = (value(T, A) <= value(T, B)) & _keeps_firing(T)

SOURCES = _by_induction("sources", (summand(T, X) | fed_by(T, X)).implies(has(T, X)))
"""A direct source occurs in the tree."""

PARENT = _by_induction(
    "parent",
    has(T, X).implies(
        (summand(T, X) & ~is_unit(T)) | (holds(T, parent(T, X)) & fed_by(parent(T, X), X))
    ),
)
"""Every input of a unit has a parent there, which it feeds."""

SUBNETWORK = _by_induction(
    "subnetwork",
    holds(T, G).implies(
        for_inputs_of(G, lambda z: has(T, z))
        & read_once(T).implies(read_once(G))
        & no_negative_gain(T).implies(no_negative_gain(G))
    ),
)
"""A subnetwork has only inputs of the whole, and inherits its properties."""

LOCAL = _by_induction(
    "local",
    for_inputs_of(T, _same, A).implies(
        equal(value(T, A), value(T, B)) & equal(fires(T, A), fires(T, B))
    ),
)
"""A tree depends on its own inputs alone."""

MONOTONE = _by_induction(
    "monotone", (no_negative_gain(T) & for_inputs_of(T, _at_most, A)).implies(_RISES)
)
"""Raising contributions cannot lower the output."""

_HOLDS_G = read_once(T) & no_negative_gain(T) & holds(T, G)

CONTEXT = _by_induction(
    "context",
    (_HOLDS_G & _keeps_firing(G) & for_inputs_of(T, lambda z: has(G, z) | _at_most(z), A)).implies(
        _RISES
    ),
    for_sums=[MONOTONE, SUBNETWORK],
)
"""The rest of a network sees a subnetwork only through its output, and is monotone in it."""

LINEAR = _by_induction(
    "linear",
    (read_once(T) & for_inputs_of(T, lambda z: equal(z, X) | _same(z), A)).implies(
        summand(T, X).implies(_moves_with(lambda a: value(T, a), X))
        & fed_by(T, X).implies(_moves_with(lambda a: total(T, a), X))
    ),
    for_sums=[LOCAL, SOURCES],
)
"""A direct source moves its unit's sum by just its own change."""

THRESHOLD = _by_induction("threshold", (total(T, A) <= total(T, B)).implies(_keeps_firing(T)))
"""A unit that fires still does with a larger sum."""


def _at_the_three(holds_of: Callable[[Expression], Expression]) -> Expression:
    return all_of(map(holds_of, THREE_INPUTS))


def _is_near_c(assignment: Expression) -> Expression:
    def is_as_in_c(z: Expression) -> Expression:
        return any_of(equal(z, x) for x in THREE_INPUTS) | equal(at(assignment, z), at(C, z))

    return for_inputs_of(T, is_as_in_c, assignment)


def _is_linear_in(x: Expression) -> Expression:
    only_x_moves = _at_the_three(lambda z: equal(z, x) | _same(z))
    return (fed_by(G, x) & only_x_moves).implies(_moves_with(lambda a: total(G, a), x))


NEARBY = by_solver(
    "the fact 'nearby'",
    (_HOLDS_G & _is_near_c(A) & _is_near_c(B)).implies(
        _at_the_three(lambda z: has(G, z).implies(_at_most(z))).implies(_keeps_firing(G))
        & (_at_the_three(lambda z: has(G, z) | _at_most(z)) & _keeps_firing(G)).implies(_RISES)
        & all_of(map(_is_linear_in, THREE_INPUTS[:2]))
    ),
    [
        SUBNETWORK,
        instance(MONOTONE, {T: G}),
        CONTEXT,
        *(instance(LINEAR, {T: G, X: x}) for x in THREE_INPUTS[:2]),
    ],
)
"""The facts above, for assignments that differ from `C` at three inputs at most.

It says nothing new. But its quantifiers each concern one assignment, not a pair, so a solver has
far fewer inputs to invent.
"""
