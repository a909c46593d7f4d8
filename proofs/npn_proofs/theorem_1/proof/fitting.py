"""If the bit is the label on every row, then there is a unit for the linear program to find."""

from __future__ import annotations

from npn_proofs.engines.induction.definitions import (
    fed_by,
    fires,
    has,
    is_unit,
    read_once,
    summand,
    value,
)
from npn_proofs.engines.induction.expressions import (
    LEAF,
    PLUS,
    UNIT,
    ZERO,
    Expression,
    all_of,
    at,
    contains,
    equal,
    ite,
    member,
    substitute,
)
from npn_proofs.engines.induction.kernel import (
    INPUT,
    LEFT,
    RIGHT,
    define,
    generalised,
    instance,
    node,
)
from npn_proofs.engines.induction.theory.proving import T
from npn_proofs.theorem_1.figures import SAMPLE, VARIABLES
from npn_proofs.theorem_1.proof.sums import TIMES_ZERO
from npn_proofs.theorem_1.proof.tools import (
    a,
    lemma,
    lemma_by_induction,
    rule,
    together,
    witness,
    x,
)
from npn_proofs.theorem_1.recursion import SPARE, one_unit, solves
from npn_proofs.theorem_1.rows import (
    TARGET,
    f,
    for_rows,
    is_subset,
    output,
    weighted,
)
from npn_proofs.theorem_1.statements import (
    BAR,
    GROUP,
    IS_POSED,
    IS_STRICT,
    ONE,
    SLOPES,
    bit,
    is_a_projection,
    is_well_posed,
    summed,
)
from npn_proofs.theorem_1.words import Input, pointwise, word

_meets = define(
    "meets",
    [GROUP],
    leaf=member(GROUP, INPUT),
    plus=lambda left, right: left | right,
    unit=lambda body: body,
)

_listed = define(
    "listed",
    [GROUP],
    leaf=node(LEAF),
    plus=lambda left, right: ite(
        _meets(LEFT, GROUP), ite(_meets(RIGHT, GROUP), PLUS(left, right), left), right
    ),
    unit=lambda body: body,
)
"""The tree's members of the group as one sum, if it has any."""


@pointwise
def _weights(z: Input) -> Expression:
    return ite(member(GROUP, z), at(SLOPES, z), ZERO)


_LIST, _HAS_SOME = _listed(T, GROUP), _meets(T, GROUP)

_MEMBERS = lemma_by_induction(
    "a list has just the members",
    equal(_HAS_SOME & has(_LIST, x), has(T, x) & member(GROUP, x))
    & equal(has(_LIST, x), summand(_LIST, x)),
    (_meets, _listed, has, summand),
)
_ALL_MEMBERS = rule(_MEMBERS, has(_LIST, x), together(has(T, x), _HAS_SOME))

_ONCE_EACH = lemma_by_induction(
    "a list has each member once",
    read_once(T).implies(read_once(_LIST)),
    (_ALL_MEMBERS, _meets, _listed, read_once),
)

_ADDS_UP = lemma_by_induction(
    "a list adds up the members' shares",
    equal(summed(T, GROUP, SLOPES, a), ite(_HAS_SOME, value(_LIST, weighted(_weights(), a)), ZERO)),
    (_meets, _listed, summed, value, weighted, _weights),
)


@word
def _sum() -> Expression:
    return substitute(ite(_HAS_SOME, _LIST, LEAF(SPARE)), {T: TARGET})


_UNIT = UNIT(_sum(), BAR, IS_STRICT, ONE)

_IS_THE_BIT = lemma(
    "the unit over the group computes the bit",
    (is_a_projection() & is_subset(GROUP, VARIABLES)).implies(
        equal(output(_UNIT, _weights(), a), bit(a))
    ),
    (instance(_ADDS_UP, {T: TARGET}), instance(_MEMBERS, {T: TARGET, x: SPARE})),
    (is_a_projection, _sum, fires, value, weighted, _weights, TIMES_ZERO),
)

FITS = lemma(
    "a unit fits if the bit is the label",
    all_of(
        [IS_POSED, is_subset(GROUP, VARIABLES), for_rows(SAMPLE, lambda b: equal(f(b), bit(b)))]
    ).implies(one_unit.exists()),
    (witness(one_unit, _UNIT, _weights()), generalised(_IS_THE_BIT, a, contains(SAMPLE, a))),
    (_ALL_MEMBERS, instance(_ONCE_EACH, {T: TARGET})),
    (solves, _sum, is_well_posed, _weights, is_unit, read_once, has, fed_by, summand),
)
