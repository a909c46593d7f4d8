"""Facts about what a tree computes, most of which compare two assignments `A` and `B`."""

from __future__ import annotations

from collections.abc import Callable

from npn_proofs.engines.induction import aids
from npn_proofs.engines.induction import definitions as d
from npn_proofs.engines.induction.definitions import (
    A,
    G,
    X,
    fed_by,
    fires,
    for_inputs_of,
    has,
    holds,
    is_unit,
    no_negative_gain,
    read_once,
    summand,
    total,
    value,
)
from npn_proofs.engines.induction.expressions import (
    ZERO,
    Expression,
    at,
    equal,
    ite,
)
from npn_proofs.engines.induction.kernel import (
    generalised,
)
from npn_proofs.engines.induction.theory.proving import (
    B,
    Property,
    T,
    fact_by_induction,
    fact_of_two_assignments,
)
from npn_proofs.engines.induction.theory.shape import (
    G_HAS_AN_INPUT,
    ITSELF,
    SOURCES,
    SUBNETWORK,
)


def _same(z: Expression) -> Expression:
    return equal(at(A, z), at(B, z))


def _at_most(z: Expression) -> Expression:
    return at(A, z) <= at(B, z)


def _moves(is_up: Expression, z: Expression) -> Expression:
    return ite(is_up, at(A, z) <= at(B, z), at(A, z) >= at(B, z))


def _keeps_firing(unit: Expression) -> Expression:
    return fires(unit, A).implies(fires(unit, B))


def _moves_with(amount: Property, x: Expression) -> Expression:
    """From `A` to `B`, the amount changes by just what the contribution of `x` does."""
    return equal(amount(A) - at(A, x), amount(B) - at(B, x))


_RISES = (value(T, A) <= value(T, B)) & _keeps_firing(T)
_STAYS = equal(value(T, A), value(T, B)) & equal(fires(T, A), fires(T, B))
_HOLDS_G = read_once(T) & holds(T, G)

LOCAL = fact_of_two_assignments(
    "local", lambda every: every(_same).implies(_STAYS), is_symmetric=True
)
"""A tree depends on its own inputs alone."""

THROUGH_ONE_BIT = fact_of_two_assignments(
    "through one bit",
    lambda every: (
        _HOLDS_G & equal(fires(G, A), fires(G, B)) & every(lambda z: has(G, z) | _same(z))
    ).implies(_STAYS),
    LOCAL.theorem,
    SUBNETWORK,
    is_symmetric=True,
)
"""The rest of a network sees a subnetwork only through its output."""

WEIGHTLESS = fact_of_two_assignments(
    "weightless",
    lambda every: (
        _HOLDS_G & equal(d.gain(G), ZERO) & every(lambda z: has(G, z) | _same(z))
    ).implies(ite(equal(T, G), equal(value(T, A), value(T, B)), _STAYS)),
    LOCAL.theorem,
    SUBNETWORK,
    needs=(d.gain,),
    is_symmetric=True,
)
"""And not at all if its weight is 0."""

MONOTONE = fact_of_two_assignments(
    "monotone",
    lambda every: (no_negative_gain(T) & every(_at_most)).implies(_RISES),
    needs=(no_negative_gain,),
    is_basic=True,
    compares_any_two=True,
)
"""Raising contributions cannot lower the output."""

CONTEXT = fact_of_two_assignments(
    "context",
    lambda every: (
        _HOLDS_G & no_negative_gain(T) & _keeps_firing(G) & every(lambda z: has(G, z) | _at_most(z))
    ).implies(_RISES),
    MONOTONE.theorem,
    SUBNETWORK,
    needs=(no_negative_gain,),
    is_basic=True,
)
"""Nor can turning a subnetwork on, whatever happens inside it."""


def _either_way(of_the_value: Callable[[Property], Expression]) -> Expression:
    """A unit of negative weight turns things round, so induction needs both directions."""
    return of_the_value(lambda is_up: is_up).implies(value(T, A) <= value(T, B)) & of_the_value(
        lambda is_up: ~is_up
    ).implies(value(T, A) >= value(T, B))


_SIGNED_VALUE = fact_by_induction(
    "signed value",
    read_once(T).implies(
        _either_way(lambda way: for_inputs_of(T, lambda z: _moves(way(aids.adds_to(T, z)), z), A))
    ),
)

SIGNED = fact_of_two_assignments(
    "signed",
    lambda every: (read_once(T) & every(lambda z: _moves(aids.excites(T, z), z))).implies(
        _keeps_firing(T)
    ),
    _SIGNED_VALUE,
    is_for_signs=True,
)
"""Each input has one direction in which it cannot turn a unit off, whatever the signs."""


def _turns(is_up: Expression) -> Expression:
    return ite(is_up, _keeps_firing(G), fires(G, B).implies(fires(G, A)))


_SIGNED_CONTEXT_VALUE = fact_by_induction(
    "signed context, for values",
    _HOLDS_G.implies(
        _either_way(
            lambda way: (
                _turns(way(aids.unit_adds_to(T, G)))
                & for_inputs_of(T, lambda z: has(G, z) | _moves(way(aids.adds_to(T, z)), z), A)
            )
        )
    ),
    _SIGNED_VALUE,
    SUBNETWORK,
    G_HAS_AN_INPUT,
)

SIGNED_CONTEXT = fact_of_two_assignments(
    "signed context",
    lambda every: (
        _HOLDS_G
        & _turns(aids.unit_excites(T, G))
        & every(lambda z: has(G, z) | _moves(aids.excites(T, z), z))
    ).implies(_keeps_firing(T)),
    _SIGNED_CONTEXT_VALUE,
    is_for_signs=True,
)
"""So has each subnetwork."""

LINEAR = fact_of_two_assignments(
    "linear",
    lambda every: (read_once(T) & every(lambda z: equal(z, X) | _same(z))).implies(
        summand(T, X).implies(_moves_with(lambda a: value(T, a), X))
        & fed_by(T, X).implies(_moves_with(lambda a: total(T, a), X))
    ),
    LOCAL.theorem,
    SOURCES,
    is_basic=True,
    is_symmetric=True,
)
"""A direct source moves its unit's sum by just its own change."""

THRESHOLD = fact_by_induction("threshold", (total(T, A) <= total(T, B)).implies(_keeps_firing(T)))
"""A unit that fires still does with a larger sum."""

FIRING = fact_by_induction(
    "firing",
    is_unit(T).implies(
        (~(total(T, A) <= d.threshold(T))).implies(fires(T, A))
        & fires(T, A).implies(total(T, A) >= d.threshold(T))
        & equal(value(T, A), ite(fires(T, A), d.gain(T), ZERO))
    ),
)
"""How a unit's output hangs on its threshold and its weight."""

_AT_ZERO = fact_by_induction(
    "at zero",
    for_inputs_of(T, lambda z: summand(T, z) & equal(at(A, z), ZERO), A).implies(
        read_once(T).implies(equal(value(T, A), ZERO))
    ),
    generalised(SOURCES, X, summand(T, X)),
    ITSELF,
)

AT_ZERO = fact_by_induction(
    "a sum at zero",
    (read_once(T) & for_inputs_of(T, lambda z: fed_by(T, z) & equal(at(A, z), ZERO), A)).implies(
        equal(total(T, A), ZERO)
    ),
    _AT_ZERO,
)
