"""Facts about a formula: a tree whose units are all ANDs and ORs. Each part can decide it."""

from __future__ import annotations

from collections.abc import Callable

from npn_proofs.engines.induction import aids
from npn_proofs.engines.induction import definitions as d
from npn_proofs.engines.induction.definitions import (
    A,
    G,
    X,
    fires,
    for_inputs_of,
    has,
    holds,
    is_unit,
    lightest,
    read_once,
    value,
    weight,
    whole_weight,
)
from npn_proofs.engines.induction.expressions import FALSE, TRUE, ZERO, Expression, at, equal, ite
from npn_proofs.engines.induction.kernel import Theorem, by_solver
from npn_proofs.engines.induction.theory.proving import T, fact_by_induction
from npn_proofs.engines.induction.theory.shape import SUBNETWORK

_ODD = aids.odd_unit(T)

FORMULA = fact_by_induction(
    "formula",
    (aids.is_formula(T) | (holds(T, _ODD) & ~d.is_and(_ODD) & ~d.is_or(_ODD)))
    & (aids.is_formula(T) & holds(T, G)).implies(aids.is_formula(G)),
)
"""To see that a tree is one, it is enough to look at one unit."""


def _is_at(is_on: Expression, z: Expression) -> Expression:
    return equal(at(A, z), ite(is_on, weight(z), ZERO))


def _gives(is_on: Expression) -> Expression:
    """Every term of the sum is on, or every term off; and so is the unit, if it is one."""
    return equal(value(T, A), ite(is_on, whole_weight(T), ZERO)) & is_unit(T).implies(
        equal(fires(T, A), is_on)
    )


def _all_at(is_on: Expression) -> Expression:
    return for_inputs_of(T, lambda z: _is_at(is_on, z), A).implies(_gives(is_on))


_IS_POSITIVE = ~(lightest(T) <= ZERO)
_WEIGHTS = fact_by_induction("weights", _IS_POSITIVE.implies(lightest(T) <= whole_weight(T)))

ENDS = fact_by_induction(
    "the ends of a formula", aids.is_formula(T).implies(_all_at(TRUE) & _all_at(FALSE)), _WEIGHTS
)
"""It fires with every input on, and rests with none."""


def lets_decide(tree: Expression, x: Expression, z: Expression) -> Expression:
    """Whether the input `z` has to be on for `x` to decide: it does where they meet at an AND."""
    return d.is_and(d.meeting(tree, x, z))


def _deciding(
    name: str, is_placed: Expression, is_own: Callable[[Expression], Expression], is_on: Expression
) -> Theorem:
    """A part with the input `X` decides, if each input that is not its own `lets_decide`.

    In a sum, two inputs may meet at no unit. So induction takes it once for each gate above.
    """
    source = whole_weight(d.source(T, X))

    def below(is_and: Expression) -> Expression:
        def is_set(z: Expression) -> Expression:
            meets_inside = is_unit(d.meeting(T, X, z))
            return is_own(z) | _is_at(ite(meets_inside, lets_decide(T, X, z), is_and), z)

        others = ite(is_and, whole_weight(T) - source, ZERO)
        return for_inputs_of(T, is_set, A).implies(
            equal(value(T, A), others + ite(is_on, source, ZERO))
            & is_unit(T).implies(equal(fires(T, A), is_on))
        )

    is_so = aids.is_formula(T) & read_once(T) & is_placed
    in_a_sum = fact_by_induction(
        f"{name}, in a sum",
        is_so.implies(below(TRUE) & below(FALSE)),
        ENDS,
        SUBNETWORK,
        _SOURCE_WEIGHT,
        _MEETS_AT_A_UNIT,
    )
    is_set = for_inputs_of(T, lambda z: is_own(z) | _is_at(lets_decide(T, X, z), z), A)
    formula = (is_so & is_unit(T) & is_set).implies(equal(fires(T, A), is_on))
    return by_solver(f"the fact {name!r}", formula, [in_a_sum, _MEETS_AT_A_UNIT])


_OWN = whole_weight(d.source(T, X))
_SOURCE_WEIGHT = fact_by_induction(
    "the weight of a source",
    _IS_POSITIVE.implies((lightest(T) <= _OWN) & (whole_weight(T) >= _OWN)),
    _WEIGHTS,
)
_MEETS_AT_A_UNIT = fact_by_induction(
    "meeting at a unit", is_unit(T).implies(for_inputs_of(T, lambda z: is_unit(d.meeting(T, X, z))))
)

_X_IS_ON = ~equal(at(A, X), ZERO)
_X_IS_A_BIT = ~(weight(X) <= ZERO) & _is_at(_X_IS_ON, X)

INPUT_DECIDES = _deciding(
    "an input decides", has(T, X) & _X_IS_A_BIT, lambda z: equal(z, X), _X_IS_ON
)
UNIT_DECIDES = _deciding(
    "a unit decides", holds(T, G) & has(G, X), lambda z: has(G, z), fires(G, A)
)

BITS = fact_by_induction(
    "the inputs of a formula",
    (aids.is_formula(T) & has(T, X) & (is_unit(T) | (d.reads_bits(T) & _IS_POSITIVE))).implies(
        d.is_boolean(X) & ~(weight(X) <= ZERO)
    ),
    _WEIGHTS,
)
