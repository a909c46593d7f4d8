"""Products, weighted sums and counts."""

from __future__ import annotations

from typing import TypeAlias

from npn_proofs.engines.induction.definitions import has, read_once
from npn_proofs.engines.induction.expressions import (
    ZERO,
    Call,
    Expression,
    ForAll,
    Sort,
    Variable,
    at,
    equal,
    ite,
    member,
)
from npn_proofs.engines.induction.kernel import INPUT, Theorem, by_solver, instance
from npn_proofs.engines.induction.theory.proving import T
from npn_proofs.theorem_1.proof.tools import (
    Reason,
    a,
    b,
    c,
    lemma_by_induction,
    p,
    q,
    rule,
    u,
    w,
    x,
)
from npn_proofs.theorem_1.rows import (
    GREATEST,
    LEAST,
    TARGET,
    for_members,
    is_subset,
    mixed,
    only,
    taking,
    times,
    without,
)
from npn_proofs.theorem_1.statements import (
    ONE,
    SLOPES,
    counted,
    leaves,
    share,
    summed,
)
from npn_proofs.theorem_1.words import Input, Inputs, Number, Row, pointwise

m, n, r, s = (Variable(name, Sort.REAL) for name in "mnrs")
OTHER_SLOPES = Variable("other_slopes", Sort.ASSIGNMENT)


def _of_products(shows: str, formula: Expression, *factors: tuple[Number, Number]) -> Theorem:
    """Only here does a solver learn that `times` multiplies."""
    assert isinstance(times.equation.formula, Call)
    product = times.equation.formula.arguments[0]
    assert isinstance(product, Call)
    variables = [each for each in product.arguments if isinstance(each, Variable)]
    equations = [
        instance(times.equation, dict(zip(variables, pair, strict=True))) for pair in factors
    ]
    return by_solver(shows, formula, equations)


TIMES_ZERO = rule(
    _of_products("a product with 0", equal(m, ZERO).implies(equal(times(m, r), ZERO)), (m, r)),
    times(m, r),
)

_DISTRIBUTES = _of_products(
    "a product of a sum",
    equal(times(m + n, r), times(m, r) + times(n, r)),
    (m + n, r),
    (m, r),
    (n, r),
)

_LOW, _MIDDLE, _HIGH = times(m, n), times(m, r), times(m, s)
_STAYS_BETWEEN = _of_products(
    "a product stays between those of the ends",
    ((n <= r) & (r <= s)).implies(
        ((_LOW <= _MIDDLE) & (_MIDDLE <= _HIGH)) | ((_LOW >= _MIDDLE) & (_MIDDLE >= _HIGH))
    ),
    (m, n),
    (m, r),
    (m, s),
)


def product_is_between(weights: Row, row: Row, z: Input) -> Theorem:
    values = {m: at(weights, z), n: at(LEAST, z), r: at(row, z), s: at(GREATEST, z)}
    return instance(_STAYS_BETWEEN, values)


def slope(rise: Number, start: Number, end: Number) -> Number:
    return rise / (end - start)


LINE = _of_products(
    "a line through two points",
    equal(r, s) | equal(times(slope(m, r, s), s), times(slope(m, r, s), r) + m),
    (slope(m, r, s), s),
    (slope(m, r, s), r),
)


# Weighted sums


def _part(inputs: Inputs, slopes: Row, row: Row, z: Input) -> Number:
    return ite(member(inputs, z), times(at(slopes, z), at(row, z)), ZERO)


_Z = Variable("z", Sort.INPUT)
_ORDER = lemma_by_induction(
    "larger shares make a larger sum",
    ForAll(_Z, _part(u, SLOPES, a, _Z) <= _part(w, OTHER_SLOPES, b, _Z), (member(u, _Z),)).implies(
        summed(T, u, SLOPES, a) <= summed(T, w, OTHER_SLOPES, b)
    ),
    summed,
)

Sum: TypeAlias = tuple[Inputs, Row, Row]
"""The inputs, the slopes and the row."""


def at_most(smaller: Sum, larger: Sum) -> Theorem:
    """One sum is at most the other, if that is so of each input's share."""
    variables = (T, u, SLOPES, a, w, OTHER_SLOPES, b)
    return instance(_ORDER, dict(zip(variables, (TARGET, *smaller, *larger), strict=True)))


def the_same(one: Sum, other: Sum) -> list[Theorem]:
    return [at_most(one, other), at_most(other, one)]


def _is_summed(inputs: Inputs) -> Expression:
    return has(T, x) & member(inputs, x)


def _of_the_target(shows: str, formula: Expression, *reasons: Reason) -> Theorem:
    by_induction = lemma_by_induction(shows, formula, reasons, (summed, counted, has, read_once))
    return instance(by_induction, {T: TARGET})


MOVE = _of_the_target(
    "moving an input changes a sum by its share",
    read_once(T).implies(
        equal(
            summed(T, u, SLOPES, taking(a, x, b)),
            summed(T, u, SLOPES, a) + ite(_is_summed(u), share(b, x) - share(a, x), ZERO),
        )
    ),
)

LEAVE_OUT = _of_the_target(
    "leaving out an input lowers a sum by its share",
    read_once(T).implies(
        equal(
            summed(T, u, SLOPES, a),
            summed(T, without(u, only(x)), SLOPES, a) + ite(_is_summed(u), share(a, x), ZERO),
        )
    ),
)

SPLIT = _of_the_target(
    "the sum of a mixed row has two parts",
    is_subset(w, u).implies(
        equal(
            summed(T, u, SLOPES, mixed(w, c, p)),
            summed(T, w, SLOPES, c) + summed(T, without(u, w), SLOPES, p),
        )
    ),
)

LONE_SLOPE = _of_the_target(
    "a sum with one slope is one share",
    (read_once(T) & for_members(u, lambda z: equal(z, x) | equal(at(SLOPES, z), ZERO))).implies(
        equal(summed(T, u, SLOPES, a), ite(_is_summed(u), share(a, x), ZERO))
    ),
    TIMES_ZERO,
)


@pointwise
def added(slopes: Row, others: Row, z: Input) -> Expression:
    return at(slopes, z) + at(others, z)


@pointwise
def negated(slopes: Row, z: Input) -> Expression:
    return ZERO - at(slopes, z)


ADDED = _of_the_target(
    "sums add up",
    equal(summed(T, u, added(p, q), a), summed(T, u, p, a) + summed(T, u, q, a)),
    added,
    instance(_DISTRIBUTES, {m: at(p, INPUT), n: at(q, INPUT), r: at(a, INPUT)}),
)

NEGATED = _of_the_target(
    "negated slopes negate the sum",
    equal(summed(T, u, negated(p), a), ZERO - summed(T, u, p, a)),
    (negated, TIMES_ZERO),
    instance(_DISTRIBUTES, {m: at(p, INPUT), n: at(negated(p), INPUT), r: at(a, INPUT)}),
)

# Counts

COUNT_BOUNDS = rule(
    _of_the_target(
        "a count is between 0 and the number of inputs",
        (counted(T, u) >= ZERO) & (counted(T, u) <= leaves(T)),
        leaves,
    ),
    counted(TARGET, u),
)

_FEWER = _of_the_target(
    "a smaller set has a smaller count",
    is_subset(u, w).implies(
        counted(T, u) + ite(_is_summed(w) & ~member(u, x), ONE, ZERO) <= counted(T, w)
    ),
)


def fewer(smaller: Inputs, larger: Inputs, lacking: Input) -> Theorem:
    return instance(_FEWER, {u: smaller, w: larger, x: lacking})
