"""The proof of the statements. The kernel makes each theorem, and a solver has to agree."""

from __future__ import annotations

from collections.abc import Callable

from npn_proofs.counting import statements as said
from npn_proofs.counting.statements import (
    COLOUR,
    ELEMENT,
    FIXED,
    FREE_PART,
    HELD,
    ONE,
    ROW,
    SET,
    THETA_1,
    THETA_2,
    TREE,
    W_1,
    W_2,
    fixed_terms,
    is_all_fixed,
    leaves,
    no_unit_reads_just_a_unit,
    number,
    projected,
    units,
    weight_of_set,
)
from npn_proofs.engines.induction.definitions import A, X, fires, for_inputs_of, has, is_unit, value
from npn_proofs.engines.induction.expressions import (
    CONSTRUCTORS,
    ZERO,
    Expression,
    Function,
    at,
    equal,
    ite,
    member,
)
from npn_proofs.engines.induction.kernel import (
    BODY,
    GAIN,
    INPUT,
    LEFT,
    RIGHT,
    THRESHOLD,
    Theorem,
    by_induction,
    by_solver,
    generalised,
    induction_case,
    instance,
)
from npn_proofs.engines.induction.theory.proving import unfoldings


def _for_every_tree(
    shows: str, formula: Expression, more: Callable[[Function], list[Theorem]] = lambda _: []
) -> Theorem:
    """By induction. `more` gives further equations for each kind of node."""
    cases = {}
    for constructor in CONSTRUCTORS:
        own = (leaves, units, no_unit_reads_just_a_unit, weight_of_set)
        equations = [each.equations[constructor] for each in own] + more(constructor)
        equations += unfoldings(constructor, {has.function, is_unit.function})
        # So that the solver tries a leaf's own input, where something holds of each.
        equations.append(instance(has.equations[constructor], {X: INPUT}))
        case = induction_case(TREE, formula, constructor)
        cases[constructor] = by_solver(f"{shows}, for a {constructor.name} node", case, equations)
    return by_induction(TREE, formula, cases)


_ROOM_FOR_A_UNIT = _for_every_tree(
    "a sum leaves room for the unit that reads it",
    no_unit_reads_just_a_unit(TREE).implies(
        units(TREE) <= number(2) * leaves(TREE) - ite(is_unit(TREE), ONE, number(2))
    ),
)


def _of_a_projection(constructor: Function) -> list[Theorem]:
    """What a node computes, and what the node computes that `projected` puts in its place."""
    new_node = {each: projected(each, FIXED, HELD) for each in (LEFT, RIGHT, BODY)}
    new_node |= {THRESHOLD: said.NEW_THRESHOLD, GAIN: said.NEW_GAIN, A: FREE_PART}
    return [each.equations[constructor] for each in (is_all_fixed, fixed_terms, projected)] + [
        instance(each.equations[constructor], values)
        for each in (value, fires)
        for values in ({A: ROW}, {A: HELD}, new_node)
    ]


_WHAT_IS_LEFT = value(projected(TREE, FIXED, HELD), FREE_PART)
_NOTHING_IS_LOST = _for_every_tree(
    "a projection's sums lack just the fixed terms",
    said.PROJECTION
    & said.FIXED_INPUTS_ARE_LEFT_OUT.implies(
        equal(_WHAT_IS_LEFT + fixed_terms(TREE, FIXED, HELD), value(TREE, ROW))
        & is_all_fixed(TREE, FIXED).implies(equal(value(TREE, ROW), value(TREE, HELD)))
    ),
    _of_a_projection,
)

_WEIGHT = weight_of_set(TREE, W_1, SET)
_IS_A_MEMBER = has(TREE, ELEMENT) & member(SET, ELEMENT)

_HAS_A_LEAF = _for_every_tree("a tree has a leaf", leaves(TREE) >= ONE)

_OUTWEIGHS = _for_every_tree(
    "with no weight below -1, a set weighs at least what a member does, less n",
    for_inputs_of(TREE, lambda z: at(W_1, z) >= number(-1)).implies(
        (_WEIGHT + leaves(TREE) >= ZERO)
        & _IS_A_MEMBER.implies(_WEIGHT + leaves(TREE) >= at(W_1, ELEMENT))
    ),
)

_ALL_ARE_CUT_OFF = for_inputs_of(TREE, lambda z: member(SET, z).implies(~(at(W_1, z) >= THETA_1)))
_CUTS_OFF_THE_SUM = _for_every_tree(
    "a halfspace that holds the origin and cuts off each member of a set cuts off their sum",
    ((THETA_1 <= ZERO) & _ALL_ARE_CUT_OFF).implies(
        (_WEIGHT <= ZERO) & _IS_A_MEMBER.implies(~(_WEIGHT >= THETA_1))
    ),
)


def _at_each_element(theorem: Theorem) -> Theorem:
    return generalised(theorem, ELEMENT, has(TREE, ELEMENT))


def _at_each_set(theorem: Theorem) -> Theorem:
    return generalised(_at_each_element(theorem), SET, said.is_to_be_split(SET))


_FORWARD = by_solver(
    "colours that split the sets give a quadrant",
    said.FORWARD,
    [
        _HAS_A_LEAF,
        _at_each_element(said.FIRST),
        _at_each_element(said.SECOND),
        _at_each_set(instance(_OUTWEIGHS, {W_1: said.first(TREE, COLOUR)})),
        _at_each_set(instance(_OUTWEIGHS, {W_1: said.second(TREE, COLOUR)})),
    ],
)
_BACK = by_solver(
    "a quadrant gives colours that split the sets",
    said.BACK,
    [
        _at_each_element(said.CUT_OFF),
        _at_each_set(_CUTS_OFF_THE_SUM),
        _at_each_set(instance(_CUTS_OFF_THE_SUM, {W_1: W_2, THETA_1: THETA_2})),
    ],
)

THEOREMS = {
    "hgm.section-3.units": by_solver("at most 2n - 1 units", said.FEW_UNITS, [_ROOM_FOR_A_UNIT]),
    "hgm.section-4.projection.subtrees": by_solver(
        "a projection fires as the network does", said.PROJECTION, [_NOTHING_IS_LOST]
    ),
    "lv.theorem-1.reduction": by_solver("both ways", said.FORWARD & said.BACK, [_FORWARD, _BACK]),
}
