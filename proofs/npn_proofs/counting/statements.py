"""What is claimed. Each formula holds for all values of its free variables."""

from __future__ import annotations

from collections.abc import Callable
from fractions import Fraction

from npn.reductions import set_splitting as code
from npn_proofs.engines.induction.definitions import fires, for_inputs_of, is_unit, value
from npn_proofs.engines.induction.expressions import (
    LEAF,
    PLUS,
    TRUE,
    UNIT,
    ZERO,
    Constant,
    Expression,
    ForAll,
    Function,
    Sort,
    Variable,
    all_of,
    at,
    equal,
    ite,
    member,
)
from npn_proofs.engines.induction.kernel import (
    BODY,
    GAIN,
    INPUT,
    STRICT,
    THRESHOLD,
    collect,
    define,
    node,
)


def number(whole: int) -> Expression:
    return Constant(Fraction(whole))


ONE = number(1)
TREE = Variable("tree", Sort.TREE)

leaves = define("leaves", [], leaf=ONE, plus=lambda left, right: left + right, unit=lambda n: n)

# Hancock, Golea and Marchand, Section 3. In a nonoverlapping network, each leaf is another input.

units = define(
    "units", [], leaf=ZERO, plus=lambda left, right: left + right, unit=lambda body: body + ONE
)
no_unit_reads_just_a_unit = define(
    "no_unit_reads_just_a_unit",
    [],
    leaf=TRUE,
    plus=lambda left, right: left & right,
    unit=lambda body: body & ~is_unit(BODY),
)

FEW_UNITS = no_unit_reads_just_a_unit(TREE).implies(units(TREE) <= number(2) * leaves(TREE) - ONE)

# Their Section 4. The inputs in `FIXED` are held as in `HELD`. A row has each input's contribution.

FIXED, HELD = Variable("fixed", Sort.SET), Variable("held", Sort.ASSIGNMENT)
ROW, FREE_PART = Variable("row", Sort.ASSIGNMENT), Variable("free_part", Sort.ASSIGNMENT)

is_all_fixed = define(
    "is_all_fixed",
    [FIXED],
    leaf=member(FIXED, INPUT),
    plus=lambda left, right: left & right,
    unit=lambda body: body,
)
fixed_terms = define(
    "fixed_terms",
    [FIXED, HELD],
    leaf=ite(member(FIXED, INPUT), at(HELD, INPUT), ZERO),
    plus=lambda left, right: left + right,
    unit=lambda _: ite(is_all_fixed(BODY, FIXED), value(node(UNIT), HELD), ZERO),
)
"""What a sum gets from its fixed inputs, and from the units that have only fixed ones."""

NEW_THRESHOLD = THRESHOLD - fixed_terms(BODY, FIXED, HELD)
NEW_GAIN = ite(is_all_fixed(BODY, FIXED), ZERO, GAIN)
projected = define(
    "projected",
    [FIXED, HELD],
    leaf=LEAF(INPUT),
    plus=PLUS,
    unit=lambda body: UNIT(body, NEW_THRESHOLD, STRICT, NEW_GAIN),
)
"""The same tree, with those terms moved into the thresholds."""

FIXED_INPUTS_ARE_LEFT_OUT = for_inputs_of(
    TREE,
    lambda z: ite(
        member(FIXED, z),
        equal(at(ROW, z), at(HELD, z)) & equal(at(FREE_PART, z), ZERO),
        equal(at(FREE_PART, z), at(ROW, z)),
    ),
)
PROJECTION = (is_unit(TREE) & FIXED_INPUTS_ARE_LEFT_OUT).implies(
    equal(fires(projected(TREE, FIXED, HELD), FREE_PART), fires(TREE, ROW))
)

# Lin and Vitter, Theorem 1. The elements are the leaves of the tree, which only serves to list
# them. Nothing is known of `is_to_be_split`, so it stands for any family of sets.

is_to_be_split = Function("is_to_be_split", (Sort.SET,), Sort.BOOL)
SET, COLOUR = Variable("s", Sort.SET), Variable("colour", Sort.SET)
ELEMENT = Variable("e", Sort.INPUT)
W_1, W_2 = Variable("w_1", Sort.ASSIGNMENT), Variable("w_2", Sort.ASSIGNMENT)
THETA_1, THETA_2 = Variable("theta_1", Sort.REAL), Variable("theta_2", Sort.REAL)

weight_of_set = define(
    "weight_of_set",
    [W_1, SET],
    leaf=ite(member(SET, INPUT), at(W_1, INPUT), ZERO),
    plus=lambda left, right: left + right,
    unit=lambda body: body,
)


def for_each_set(truth: Expression) -> Expression:
    return ForAll(SET, is_to_be_split(SET).implies(truth), (is_to_be_split(SET),))


def some_member(condition: Callable[[Expression], Expression]) -> Expression:
    return ~for_inputs_of(TREE, lambda z: ~(member(SET, z) & condition(z)))


def splits(colour: Expression) -> Expression:
    """Each set has an element of this colour, and one of the other."""
    return for_each_set(
        some_member(lambda z: member(colour, z)) & some_member(lambda z: ~member(colour, z))
    )


def fits(w_1: Expression, theta_1: Expression, w_2: Expression, theta_2: Expression) -> Expression:
    """The quadrant of these two halfspaces gives each of the `quadrant_examples` its label."""

    def has_label(label: bool, sum_at: Callable[[Expression], Expression]) -> Expression:
        return equal((sum_at(w_1) >= theta_1) & (sum_at(w_2) >= theta_2), Constant(label))

    return all_of(
        [
            has_label(code.LABEL_OF_THE_ORIGIN, lambda _: ZERO),
            for_inputs_of(TREE, lambda z: has_label(code.LABEL_OF_AN_ELEMENT, lambda w: at(w, z))),
            for_each_set(has_label(code.LABEL_OF_A_SET, lambda w: weight_of_set(TREE, w, SET))),
        ]
    )


# The way forward, as in `quadrant_from_splitting`.
_OWN, _OTHER = number(code.OWN_WEIGHT), number(code.OTHER_WEIGHT) * leaves(TREE)
_IS_COLOURED, _THRESHOLD = member(COLOUR, ELEMENT), number(code.THRESHOLD)
first, FIRST = collect("first", [TREE, COLOUR], ELEMENT, ite(_IS_COLOURED, _OWN, _OTHER))
second, SECOND = collect("second", [TREE, COLOUR], ELEMENT, ite(_IS_COLOURED, _OTHER, _OWN))

FORWARD = splits(COLOUR).implies(
    fits(first(TREE, COLOUR), _THRESHOLD, second(TREE, COLOUR), _THRESHOLD)
)

# The way back, as in `splitting_from_quadrant`.
cut_off, CUT_OFF = collect("cut_off", [W_1, THETA_1], ELEMENT, ~(at(W_1, ELEMENT) >= THETA_1))
_NO_SET_IS_EMPTY = for_each_set(some_member(lambda _: TRUE))

BACK = (_NO_SET_IS_EMPTY & fits(W_1, THETA_1, W_2, THETA_2)).implies(splits(cut_off(W_1, THETA_1)))

STATEMENTS = {
    "hgm.section-3.units": FEW_UNITS,
    "hgm.section-4.projection.subtrees": PROJECTION,
    "lv.theorem-1.reduction": FORWARD & BACK,
}
"""By the id of the claim."""

COVERED = {
    "hgm.section-3.units": "networks in which no unit reads just one other unit",
    "hgm.section-4.projection.subtrees": "networks, and sets of fixed inputs",
    "lv.theorem-1.reduction": "families of nonempty sets, over any number of elements",
}
