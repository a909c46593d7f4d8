"""Facts about ANDs and ORs."""

from __future__ import annotations

from npn_proofs.engines.induction import aids
from npn_proofs.engines.induction import definitions as d
from npn_proofs.engines.induction.definitions import (
    A,
    X,
    fed_by,
    fires,
    for_inputs_of,
    has,
    is_unit,
    read_once,
    summand,
    value,
)
from npn_proofs.engines.induction.expressions import (
    ZERO,
    Expression,
    at,
    equal,
    ite,
)
from npn_proofs.engines.induction.theory.proving import (
    T,
    fact_by_induction,
)
from npn_proofs.engines.induction.theory.shape import (
    BRANCH_OF_X,
    SOURCE_OF_X,
)

_IS_POSSIBLE = read_once(T) & for_inputs_of(T, lambda z: d.is_possible(A, z), A)


def _is_on(branch: Expression, x: Expression) -> Expression:
    return ite(is_unit(branch), fires(branch, A), ~(at(A, x) <= ZERO))


_OFF, _ON = aids.first_off(T, A), aids.first_on(T, A)
_HAS_BOTH = fact_by_induction("first off and on", has(T, _OFF) & has(T, _ON))

_SUM_OF_BITS = fact_by_induction(
    "a sum of bits",
    (_IS_POSSIBLE & d.reads_bits(T) & ~(d.lightest(T) <= ZERO)).implies(
        (value(T, A) >= ZERO)
        & (value(T, A) <= d.whole_weight(T))
        & (d.lightest(T) <= d.whole_weight(T))
        & summand(T, X).implies(d.is_boolean(X) & (d.lightest(T) <= d.weight(X)))
        & has(T, X).implies(
            ite(
                _is_on(SOURCE_OF_X, X),
                value(T, A) >= d.lightest(T),
                value(T, A) <= d.whole_weight(T) - d.lightest(T),
            )
        )
        & _is_on(d.source(T, _OFF), _OFF).implies(equal(value(T, A), d.whole_weight(T)))
        & (~_is_on(d.source(T, _ON), _ON)).implies(equal(value(T, A), ZERO))
    ),
    _HAS_BOTH,
)

GATES = fact_by_induction(
    "gates",
    (_IS_POSSIBLE & (d.is_or(T) | d.is_and(T))).implies(
        (has(T, _OFF) & has(T, _ON))
        & fed_by(T, X).implies(d.is_boolean(X) & ~(d.weight(X) <= ZERO))
        & (has(T, X) & d.is_or(T) & _is_on(BRANCH_OF_X, X)).implies(fires(T, A))
        & (has(T, X) & d.is_and(T) & fires(T, A)).implies(_is_on(BRANCH_OF_X, X))
        & _is_on(d.branch(T, _OFF), _OFF).implies(fires(T, A))
        & fires(T, A).implies(_is_on(d.branch(T, _ON), _ON))
    ),
    _SUM_OF_BITS,
    _HAS_BOTH,
)
"""An OR fires just if some source is on, and an AND just if all are."""
