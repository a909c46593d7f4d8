"""What a bottom unit does to the label. With step 3, and Lemma 5 for such a unit."""

from __future__ import annotations

from npn_proofs.engines.induction.definitions import has
from npn_proofs.engines.induction.expressions import (
    ZERO,
    Expression,
    all_of,
    at,
    equal,
    ite,
    member,
    substitute,
)
from npn_proofs.engines.induction.kernel import INPUT, Theorem, define, generalised, instance
from npn_proofs.engines.induction.theory.proving import T
from npn_proofs.theorem_1.figures import (
    HIGH,
    LOW,
    SAMPLE,
    VARIABLES,
    collapsed,
    high,
    is_boolean,
    justifying,
    low,
    violation,
)
from npn_proofs.theorem_1.proof.preparation import (
    ARE_INPUTS,
    ASKING,
    justified,
    same_label,
)
from npn_proofs.theorem_1.proof.sums import (
    LEAVE_OUT,
    MOVE,
    at_most,
    product_is_between,
    the_same,
)
from npn_proofs.theorem_1.proof.tools import (
    Reason,
    a,
    b,
    c,
    i,
    lemma,
    lemma_by_induction,
    p,
    rule,
    u,
    w,
    witness,
    x,
)
from npn_proofs.theorem_1.rows import TARGET, f, is_subset, mixed, one_of, taking
from npn_proofs.theorem_1.statements import (
    GROUP,
    IS_AN_AND,
    IS_AN_OR,
    IS_POSED,
    IS_PREPARED,
    OVERRULING,
    SLOPES,
    THE_REST,
    X,
    acts_through_the_bit,
    agree_outside,
    bit,
    has_usual_values,
    influence,
    is_a_bottom_unit,
    is_a_projection,
    is_at_most_a_bit,
    is_most_influential,
    is_well_posed,
    may_be_asked,
    share,
    total,
)
from npn_proofs.theorem_1.words import Input, Inputs, Row, word

ACTS = IS_PREPARED & is_subset(GROUP, VARIABLES) & acts_through_the_bit()
AT_A_UNIT = IS_PREPARED & is_a_bottom_unit()

MOVING = rule(
    lemma(
        "moving a variable changes a sum by its share",
        (IS_POSED & member(VARIABLES, x)).implies(
            equal(
                total(u, taking(a, x, b)),
                total(u, a) + ite(member(u, x), share(b, x) - share(a, x), ZERO),
            )
        ),
        (MOVE, ARE_INPUTS, is_well_posed),
    ),
    total(u, taking(a, x, b)),
)

_OFF, _ON = taking(justifying(x), x, LOW), taking(justifying(x), x, HIGH)
SHOWS_THE_BIT = lemma(
    "on its justifying row, a member turns the bit on",
    (ACTS & member(GROUP, x)).implies(bit(_ON) & ~bit(_OFF)),
    (justified(x), ASKING, acts_through_the_bit, agree_outside),
)

_SHARES = lemma(
    "a member's share is least when it is low, and greatest when it is high",
    (ACTS & member(GROUP, x) & has_usual_values(a)).implies(
        (share(LOW, x) <= share(a, x)) & (share(a, x) <= share(HIGH, x))
    ),
    (SHOWS_THE_BIT, MOVING, product_is_between(SLOPES, a, x), has_usual_values, low, high),
)


def shares_of(row: Row) -> Theorem:
    return generalised(instance(_SHARES, {a: row}), x, member(GROUP, x))


TOTALS = lemma(
    "a sum of members is least when they are low, and greatest when they are high",
    (ACTS & is_subset(u, GROUP) & has_usual_values(a)).implies(
        (total(u, LOW) <= total(u, a)) & (total(u, a) <= total(u, HIGH))
    ),
    shares_of(a),
    at_most((u, SLOPES, LOW), (u, SLOPES, a)),
    at_most((u, SLOPES, a), (u, SLOPES, HIGH)),
)

_ALL_MIXED = rule(
    lemma(
        "a row that has the whole group from another has its sum",
        is_subset(GROUP, w).implies(equal(total(GROUP, mixed(w, c, p)), total(GROUP, c))),
        the_same((GROUP, SLOPES, mixed(w, c, p)), (GROUP, SLOPES, c)),
    ),
    total(GROUP, mixed(w, c, p)),
)


@word
def when_on(a: Row) -> Expression:
    """The label that the rest of the row gives when the bit is on."""
    return f(mixed(GROUP, HIGH, a))


@word
def when_off(a: Row) -> Expression:
    return f(mixed(GROUP, LOW, a))


LABEL = lemma(
    "the label follows from the bit and the rest of the row",
    (ACTS & may_be_asked(a)).implies(
        equal(f(a), ite(bit(a), when_on(a), when_off(a))) & when_off(a).implies(when_on(a))
    ),
    (when_on, when_off, acts_through_the_bit, agree_outside, ASKING, _ALL_MIXED),
    instance(TOTALS, {u: GROUP}),
)


def same_rest(condition: Expression, first: Row, second: Row) -> Theorem:
    """For two rows that differ only in the group, if the condition holds."""
    are_alike = equal(when_on(first), when_on(second)) & equal(when_off(first), when_off(second))
    return lemma(
        "a change in the group leaves the rest of the row",
        condition.implies(are_alike),
        (when_on, when_off),
        [same_label(mixed(GROUP, end, first), mixed(GROUP, end, second)) for end in (LOW, HIGH)],
    )


LABELS: Reason = [
    rule(LABEL, f(a)),
    rule(same_rest(member(GROUP, x), taking(a, x, b), a), taking(a, x, b)),
    rule(same_rest(is_subset(w, GROUP), mixed(w, b, a), a), mixed(w, b, a)),
    MOVING,
    ASKING,
    is_a_bottom_unit,
]
"""Enough to work out the label of a row that was made by moving some variables."""

_IS_VALID = lemma(
    "the group is a valid decomposition",
    all_of([AT_A_UNIT, member(GROUP, i), is_subset(GROUP, w), is_subset(w, GROUP)]).implies(
        ~violation.exists(i, w)
    ),
    (violation, collapsed, justified(i), LABELS, _ALL_MIXED),
)


def is_valid(variable: Input, inputs: Inputs) -> Theorem:
    return instance(_IS_VALID, {i: variable, w: inputs})


_OVERRULED = lemma(
    "a member that can overrule the others does so on every row",
    (ACTS & member(GROUP, X) & has_usual_values(a)).implies(
        (IS_AN_OR & equal(at(a, X), at(HIGH, X))).implies(bit(a))
        & (IS_AN_AND & equal(at(a, X), at(LOW, X))).implies(~bit(a))
    ),
    shares_of(a),
    at_most((GROUP, SLOPES, taking(LOW, X, HIGH)), (GROUP, SLOPES, a)),
    at_most((GROUP, SLOPES, a), (GROUP, SLOPES, taking(HIGH, X, LOW))),
)


def overruled(by: Input, row: Row) -> Theorem:
    return instance(_OVERRULED, {X: by, a: row})


def _bit_of_the_rest(row: Row) -> Expression:
    return substitute(bit(row), THE_REST)


_WITHOUT_THE_BIT = lemma(
    "where a boolean member does not overrule, the others decide",
    all_of([ACTS, member(GROUP, X), is_boolean(X), IS_AN_OR | IS_AN_AND, may_be_asked(a)]).implies(
        ite(
            equal(at(a, X), ite(IS_AN_OR, at(LOW, X), at(HIGH, X))),
            equal(bit(a), _bit_of_the_rest(a)),
            equal(bit(a), IS_AN_OR),
        )
    ),
    (overruled(X, a), instance(LEAVE_OUT, {u: GROUP, x: X}), instance(ARE_INPUTS, {x: X})),
    (is_well_posed, may_be_asked, has_usual_values, low, high),
)

AN_OVERRULING_BIT_CAN_GO = lemma(
    "without a bit that overrules it, a unit is still one",
    OVERRULING,
    generalised(_WITHOUT_THE_BIT, a, may_be_asked(a)),
    (is_a_bottom_unit, acts_through_the_bit, agree_outside),
)

_THE_ONLY_ONE = lemma(
    "a set that is at most a bit has no second member",
    (is_at_most_a_bit(u) & member(u, x)).implies(equal(x, one_of(u))),
    (witness(one_of, u, x), is_at_most_a_bit, one_of),
)


def only_one_in(inputs: Inputs, trigger: Expression) -> Theorem:
    return generalised(instance(_THE_ONLY_ONE, {u: inputs}), x, trigger)


_strongest = define(
    "strongest",
    [GROUP, SLOPES, SAMPLE],
    leaf=INPUT,
    plus=lambda left, right: ite(
        member(GROUP, left) & (~member(GROUP, right) | (influence(right) <= influence(left))),
        left,
        right,
    ),
    unit=lambda body: body,
)
_BEST = _strongest(T, GROUP, SLOPES, SAMPLE)
STRONGEST = substitute(_BEST, {T: TARGET})

_NONE_IS_STRONGER = lemma_by_induction(
    "some member of a tree is the strongest",
    (has(T, x) & member(GROUP, x)).implies(
        member(GROUP, _BEST) & (influence(x) <= influence(_BEST))
    ),
    (_strongest, has),
)

HAS_A_MOST_INFLUENTIAL = lemma(
    "a bottom unit has a most influential member",
    AT_A_UNIT.implies(is_most_influential(STRONGEST)),
    generalised(instance(_NONE_IS_STRONGER, {T: TARGET}), x, member(GROUP, x)),
    (is_a_bottom_unit, is_at_most_a_bit, is_most_influential, is_a_projection),
)
