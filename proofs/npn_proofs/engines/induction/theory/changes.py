"""Facts about a tree in which the unit `G` has a new threshold and a new weight."""

from __future__ import annotations

from collections.abc import Callable

from npn_proofs.engines.induction import definitions as d
from npn_proofs.engines.induction.definitions import (
    NEW_GAIN,
    NEW_THRESHOLD,
    A,
    G,
    fires,
    holds,
    is_unit,
    no_negative_gain,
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
    instance,
)
from npn_proofs.engines.induction.theory.outputs import LOCAL
from npn_proofs.engines.induction.theory.proving import (
    B,
    T,
    fact_by_induction,
    fact_of_two_assignments,
)
from npn_proofs.engines.induction.theory.shape import SUBNETWORK
from npn_proofs.engines.induction.theory.sums import passes


def _changed(tree: Expression) -> Expression:
    return d.changed(tree, G, NEW_THRESHOLD, NEW_GAIN)


def _at_g(holds_of: Callable[[Expression, Expression], Expression]) -> Expression:
    return holds_of(_changed(G), G)


def _is_higher(new: Expression, old: Expression) -> Expression:
    return value(new, A) >= value(old, A)


def _is_lower(new: Expression, old: Expression) -> Expression:
    return value(new, A) <= value(old, A)


_NEW, _IS_G = _changed(T), equal(T, G)
_FIRES_STILL = fires(T, A).implies(fires(_NEW, A))
_RESTS_STILL = fires(_NEW, A).implies(fires(T, A))

CHANGE = fact_by_induction(
    "change",
    (no_negative_gain(T) & _at_g(_is_higher)).implies(_is_higher(_NEW, T) & (_IS_G | _FIRES_STILL))
    & (no_negative_gain(T) & _at_g(_is_lower)).implies(_is_lower(_NEW, T) & (_IS_G | _RESTS_STILL))
    & (~holds(T, G)).implies(equal(_NEW, T))
    & (_at_g(_is_higher) & _at_g(_is_lower)).implies(
        equal(value(_NEW, A), value(T, A)) & (_IS_G | (_FIRES_STILL & _RESTS_STILL))
    ),
)

_ITSELF_CHANGED = d.changed(T, T, NEW_THRESHOLD, NEW_GAIN)
_CHANGED_UNIT = fact_by_induction(
    "changed unit",
    is_unit(T).implies(
        (d.threshold(T) >= NEW_THRESHOLD).implies(fires(T, A).implies(fires(_ITSELF_CHANGED, A)))
        & (d.threshold(T) <= NEW_THRESHOLD).implies(fires(_ITSELF_CHANGED, A).implies(fires(T, A)))
        & equal(value(_ITSELF_CHANGED, A), ite(fires(_ITSELF_CHANGED, A), NEW_GAIN, ZERO))
        & equal(value(T, A), ite(fires(T, A), d.gain(T), ZERO))
        & equal(fires(_ITSELF_CHANGED, A), passes(d.total(T, A), NEW_THRESHOLD, T))
        & equal(fires(T, A), passes(d.total(T, A), d.threshold(T), T))
    ),
)
CHANGED_UNIT = instance(_CHANGED_UNIT, {T: G})


def _is_alike(new: Expression, old: Expression) -> Expression:
    return equal(value(new, A), value(old, B))


MAKES_UP = fact_of_two_assignments(
    "a change makes up for another assignment",
    lambda every: (
        d.read_once(T)
        & holds(T, G)
        & _at_g(_is_alike)
        & every(lambda z: d.has(G, z) | equal(at(A, z), at(B, z)))
    ).implies(_is_alike(_NEW, T) & (_IS_G | equal(fires(_NEW, A), fires(T, B)))),
    LOCAL.theorem,
    SUBNETWORK,
    CHANGE,
    needs=(d.changed,),
)
"""If the changed unit gives at `A` what the old one gives at `B`, so does the whole tree."""
