"""Facts about sums of contributions: what holds between assignments at each input, holds summed."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import lru_cache, reduce
from operator import add

from npn_proofs.engines.induction import aids
from npn_proofs.engines.induction import definitions as d
from npn_proofs.engines.induction.assignments import level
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
    summed,
    total,
    value,
    weight,
)
from npn_proofs.engines.induction.expressions import (
    ZERO,
    Constant,
    Expression,
    Sort,
    Variable,
    all_of,
    at,
    equal,
    ite,
)
from npn_proofs.engines.induction.kernel import Theorem, generalised, instance
from npn_proofs.engines.induction.theory.outputs import LOCAL
from npn_proofs.engines.induction.theory.proving import B, T, fact_by_induction
from npn_proofs.engines.induction.theory.shape import ITSELF, SOURCES


def passes(amount: Expression, threshold: Expression, unit: Expression) -> Expression:
    return ite(aids.is_strict(unit), ~(amount <= threshold), amount >= threshold)


EXACT_FIRING = fact_by_induction(
    "exact firing", is_unit(T).implies(equal(fires(T, A), passes(total(T, A), d.threshold(T), T)))
)

_EACH_SOURCE = generalised(SOURCES, X, summand(T, X))


def _same(z: Expression) -> Expression:
    return equal(at(A, z), at(B, z))


def _is_summed(amount: Callable[[Expression], Expression], is_direct: Expression) -> Expression:
    """The amount moves as the sum of all contributions does, if only direct sources move."""
    return is_direct.implies(equal(amount(A) - summed(T, A), amount(B) - summed(T, B)))


_SAME_SUM = fact_by_induction(
    "the same sum", for_inputs_of(T, _same, A).implies(equal(summed(T, A), summed(T, B)))
)

_DIRECT_TERMS = fact_by_induction(
    "direct terms",
    read_once(T).implies(
        for_inputs_of(T, lambda z: summand(T, z)).implies(equal(value(T, A), summed(T, A)))
        & _is_summed(lambda a: value(T, a), for_inputs_of(T, lambda z: summand(T, z) | _same(z), A))
    ),
    _EACH_SOURCE,
    ITSELF,
    LOCAL.theorem,
    _SAME_SUM,
)

_READS_ONLY_INPUTS = for_inputs_of(T, lambda z: fed_by(T, z))
_ONLY_SOURCES_MOVE = for_inputs_of(T, lambda z: fed_by(T, z) | _same(z), A)

ONE_UNIT = fact_by_induction(
    "one unit",
    (read_once(T) & is_unit(T) & _READS_ONLY_INPUTS).implies(equal(total(T, A), summed(T, A))),
    instance(_DIRECT_TERMS, {B: A}),
)
"""A unit that reads only inputs receives the sum of their contributions."""

DIRECT_SOURCES = fact_by_induction(
    "direct sources",
    (read_once(T) & is_unit(T)).implies(_is_summed(lambda a: total(T, a), _ONLY_SOURCES_MOVE)),
    _DIRECT_TERMS,
)

ONE_INPUT = fact_by_induction(
    "one input of a sum",
    (read_once(T) & has(T, X) & for_inputs_of(T, lambda z: equal(z, X) | _same(z), A)).implies(
        equal(summed(T, A) - at(A, X), summed(T, B) - at(B, X))
    ),
    _SAME_SUM,
)


def linearity(
    tree: Expression, terms: Sequence[tuple[Fraction, Expression]], *, by_values: bool
) -> Theorem:
    """If assignments, times their factors, add up to at least 0 at each input, so do their sums.

    That may be said of the contributions; or, `by_values`, of the inputs' own values too.
    """
    theorem, variables = _linearity(tuple(factor for factor, _ in terms), by_values)
    assignments = (assignment for _, assignment in terms)
    return instance(theorem, {T: tree, **dict(zip(variables, assignments, strict=True))})


@lru_cache(maxsize=256)
def _linearity(factors: tuple[Fraction, ...], by_values: bool) -> tuple[Theorem, list[Variable]]:
    """Proved anew for each list of factors, since with unknown ones it would not be linear."""
    variables = [Variable("a", Sort.ASSIGNMENT) for _ in factors]

    def combined(amount: Callable[[Expression], Expression]) -> Expression:
        pairs = zip(factors, variables, strict=True)
        return reduce(add, (Constant(factor) * amount(a) for factor, a in pairs))

    def holds_at(z: Expression) -> Expression:
        of_contributions = combined(lambda a: at(a, z)) >= ZERO
        if not by_values:
            return of_contributions
        values, w = combined(lambda a: level(a, z)), weight(z)
        are_weighted = all_of(equal(at(a, z), w * level(a, z)) for a in variables)
        has_its_sign = ((values >= ZERO) & (w >= ZERO)) | ((values <= ZERO) & (w <= ZERO))
        return of_contributions | (are_weighted & has_its_sign)

    at_each = for_inputs_of(T, holds_at, variables[0])
    formula = at_each.implies(combined(lambda a: summed(T, a)) >= ZERO)
    return fact_by_induction("linearity", formula), variables
