"""Step 4: where there is a bottom unit, the search finds a decomposition.

Take its most influential member. Figure 7 or 8 succeeds with that, unless it is a bit that
overrules the others. Then they are a smaller bottom unit, or one bit, which makes a pair with it.
"""

from __future__ import annotations

from npn_proofs.engines.induction.expressions import all_of, equal, member, substitute
from npn_proofs.engines.induction.kernel import instance
from npn_proofs.engines.induction.theory.proving import T
from npn_proofs.theorem_1.figures import (
    decomposition,
    is_boolean,
    partner,
    position,
)
from npn_proofs.theorem_1.proof.figure_7 import FIGURE_7_FINDS
from npn_proofs.theorem_1.proof.figure_8 import FIGURE_8_FINDS
from npn_proofs.theorem_1.proof.loops import LOOPS_END
from npn_proofs.theorem_1.proof.preparation import ARE_INPUTS
from npn_proofs.theorem_1.proof.structure import HAS_A_BOTTOM_UNIT
from npn_proofs.theorem_1.proof.sums import COUNT_BOUNDS, fewer
from npn_proofs.theorem_1.proof.tools import (
    i,
    j,
    lemma,
    lemma_by_induction,
    witness,
    x,
)
from npn_proofs.theorem_1.proof.unit import (
    AN_OVERRULING_BIT_CAN_GO,
    AT_A_UNIT,
    HAS_A_MOST_INFLUENTIAL,
    STRONGEST,
    is_valid,
    only_one_in,
)
from npn_proofs.theorem_1.rows import TARGET, adding, is_subset, one_of, only
from npn_proofs.theorem_1.statements import (
    BAR,
    DECOMPOSITION,
    GROUP,
    IS_STRICT,
    ONE,
    SLOPES,
    THE_REST,
    X,
    bottom_unit,
    counted,
    is_a_bottom_unit,
    is_at_most_a_bit,
    is_most_influential,
    is_well_posed,
    length,
)
from npn_proofs.theorem_1.words import STEPS

_PAIR = adding(only(i), j)
_IS_A_PAIR = all_of([~equal(i, j), member(GROUP, i), member(GROUP, j), is_subset(GROUP, _PAIR)])

_A_PAIR_FINDS = lemma(
    "a unit of two members is found as a pair",
    all_of([AT_A_UNIT, _IS_A_PAIR, position(i) <= position(j)]).implies(decomposition.exists()),
    (witness(decomposition, i, _PAIR), witness(partner, i, _PAIR, j), is_valid(i, _PAIR)),
    is_a_bottom_unit,
)

_OTHERS = THE_REST[GROUP]
_BOTH_ORDERS = [(X, one_of(_OTHERS)), (one_of(_OTHERS), X)]

_IS_A_PAIR_OR_MORE = lemma(
    "a bit and at most one other bit make a pair",
    all_of([AT_A_UNIT, member(GROUP, X), is_boolean(X), is_at_most_a_bit(_OTHERS)]).implies(
        all_of(substitute(_IS_A_PAIR, {i: first, j: second}) for first, second in _BOTH_ORDERS)
    ),
    only_one_in(_OTHERS, member(GROUP, x)),
    (is_a_bottom_unit, is_at_most_a_bit),
)

_FOUND_OR_SMALLER = lemma(
    "there is a decomposition, or a smaller bottom unit",
    (AT_A_UNIT & is_most_influential(X)).implies(
        decomposition.exists()
        | (
            substitute(is_a_bottom_unit(), THE_REST)
            & (counted(TARGET, _OTHERS) + ONE <= counted(TARGET, GROUP))
        )
    ),
    (LOOPS_END, instance(FIGURE_7_FINDS, {i: X}), instance(FIGURE_8_FINDS, {i: X})),
    [instance(_A_PAIR_FINDS, {i: first, j: second}) for first, second in _BOTH_ORDERS],
    (AN_OVERRULING_BIT_CAN_GO, fewer(_OTHERS, GROUP, X), instance(ARE_INPUTS, {x: X})),
    (_IS_A_PAIR_OR_MORE, is_a_bottom_unit, is_most_influential),
)

_IS_FOUND = lemma_by_induction(
    "there is a decomposition, by induction on the unit's size",
    (AT_A_UNIT & ~(length(T) <= counted(TARGET, GROUP))).implies(decomposition.exists()),
    (instance(_FOUND_OR_SMALLER, {X: STRONGEST}), HAS_A_MOST_INFLUENTIAL, length, COUNT_BOUNDS),
    also_at=[{each: substitute(new, {X: STRONGEST}) for each, new in THE_REST.items()}],
)

_CHOSEN = dict(zip([GROUP, SLOPES, BAR, IS_STRICT], bottom_unit.values(), strict=False))

FITS_OR_SPLITS = lemma(
    "one unit fits, or the search finds a decomposition",
    DECOMPOSITION,
    (HAS_A_BOTTOM_UNIT, instance(_IS_FOUND, {T: STEPS, **_CHOSEN})),
    (bottom_unit, is_well_posed, COUNT_BOUNDS),
)
