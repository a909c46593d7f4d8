"""Step 5: the loops of Figures 6 and 8 end, whichever variable they are run for."""

from __future__ import annotations

from collections.abc import Callable

from npn_proofs.engines.induction.expressions import Expression, at, equal, member
from npn_proofs.engines.induction.kernel import BODY, Theorem, Values, generalised, instance
from npn_proofs.engines.induction.theory.proving import T
from npn_proofs.theorem_1.figures import (
    VARIABLES,
    and_sibling_test,
    figure_8,
    movable,
    or_sibling_test,
    start_of_step_3c,
    the_search_ends,
    with_a_new_sibling,
)
from npn_proofs.theorem_1.proof.preparation import ARE_INPUTS
from npn_proofs.theorem_1.proof.sums import COUNT_BOUNDS, fewer
from npn_proofs.theorem_1.proof.tools import (
    Reason,
    lemma,
    lemma_by_induction,
    rule,
    witness,
    x,
)
from npn_proofs.theorem_1.rows import TARGET, is_subset, one_of, without
from npn_proofs.theorem_1.statements import (
    LOOPS,
    ONE,
    counted,
    is_a_projection,
    is_well_posed,
    length,
)
from npn_proofs.theorem_1.words import STEPS, Input, Inputs, Loop, Row, pointwise


def loop_ends(
    of: Loop,
    invariant: Callable[..., Expression],
    left: Callable[..., Inputs],
    taken: Input,
    *reasons: Reason,
) -> Theorem:
    """A loop ends if each turn has `taken` an input of the target from the set that is `left`.

    Both functions take the loop's variables. The `reasons` are for one turn.
    """
    name, turn = of.result.function.name, of.turn
    before, after = left(*of.own), left(*turn.goes_on_with)
    holds = is_well_posed() & invariant(*of.own)
    goes_on = invariant(*turn.goes_on_with) & (
        counted(TARGET, after) + ONE <= counted(TARGET, before)
    )
    one_turn = lemma(
        f"a turn of {name} makes progress",
        holds.implies(turn.ends & (turn.stops | goes_on)),
        reasons,
        fewer(after, before, taken),
    )
    has_steps = ~(length(T) <= counted(TARGET, before))
    in_time = lemma_by_induction(
        f"{name} ends in as many turns as inputs are left",
        (holds & has_steps).implies(of.ending(T, *of.own, *of.implicit)),
        (one_turn, of.ending, length, COUNT_BOUNDS),
        also_at=[_next_turn(of)],
    )
    ends = holds.implies(of.ends(*of.own))
    ending = lemma(f"{name} ends", ends, instance(in_time, {T: STEPS}), is_well_posed, COUNT_BOUNDS)
    return rule(ending, of.ends(*of.own))


def loop_gives(
    of: Loop,
    shows: str,
    invariant: Callable[..., Expression],
    outcome: Callable[..., Expression],
    *reasons: Reason,
) -> Theorem:
    """Hoare's rule. The `outcome` takes the loop's result, and then its first variables."""
    turn, later = of.turn, of.result(T, *of.turn.goes_on_with, *of.implicit)
    holds = invariant(*of.own)
    at_the_end = (holds & turn.ends & turn.stops).implies(outcome(turn.result, *of.own))
    carries_back = outcome(later, *turn.goes_on_with).implies(outcome(later, *of.own))
    goes_on = invariant(*turn.goes_on_with) & carries_back
    on_the_way = (holds & turn.ends & ~turn.stops).implies(goes_on)
    has_ended = of.ending(T, *of.own, *of.implicit)
    for_any_steps = lemma_by_induction(
        shows,
        (holds & has_ended).implies(outcome(of.result(T, *of.own, *of.implicit), *of.own)),
        lemma(f"{shows}: the last turn", at_the_end, reasons),
        instance(lemma(f"{shows}: another turn", on_the_way, reasons), {T: BODY}),
        (of.result, of.ending),
        also_at=[_next_turn(of)],
    )
    return rule(instance(for_any_steps, {T: STEPS}), of(*of.own))


def _next_turn(of: Loop) -> Values:
    return dict(zip(of.own, of.turn.goes_on_with, strict=True))


_VARIABLES_ARE_INPUTS = rule(ARE_INPUTS, member(VARIABLES, x))


def _test_ends(test: Loop) -> Theorem:
    _, _, to_move, _ = test.own
    return loop_ends(
        test,
        lambda _i, _j, to_move, _p: is_a_projection() & is_subset(to_move, VARIABLES),
        lambda _i, _j, to_move, _p: to_move,
        one_of(to_move),
        (one_of, _VARIABLES_ARE_INPUTS),
    )


@pointwise
def disagreements(p: Row, q: Row, z: Input) -> Expression:
    return ~equal(at(p, z), at(q, z))


_STEP_3C_ENDS = loop_ends(
    with_a_new_sibling,
    lambda *_: is_a_projection(),
    lambda _i, _w, _c, p, q: disagreements(p, q),
    movable(*with_a_new_sibling.own),
    (movable, disagreements, _VARIABLES_ARE_INPUTS),
)


def _only_grows(result: Inputs, _i: Input, w: Inputs, *_: Row) -> Expression:
    return is_subset(w, result) & is_subset(result, VARIABLES)


def _holds_variables(_i: Input, w: Inputs, *_: Row) -> Expression:
    return is_subset(w, VARIABLES)


_STEP_3C_GROWS = loop_gives(
    with_a_new_sibling, "step 3c only adds a variable", _holds_variables, _only_grows, movable
)

FIGURE_8_GROWS = loop_gives(
    figure_8, "Figure 8 only adds variables", _holds_variables, _only_grows, _STEP_3C_GROWS
)

_, _W = figure_8.own
_NEW = without(with_a_new_sibling(*start_of_step_3c(*figure_8.own)), _W)

_FIGURE_8_ENDS = loop_ends(
    figure_8,
    lambda i, w: is_a_projection() & _holds_variables(i, w),
    lambda _i, w: without(VARIABLES, w),
    one_of(_NEW),
    (_STEP_3C_ENDS, _STEP_3C_GROWS, _VARIABLES_ARE_INPUTS, one_of),
    generalised(witness(one_of, _NEW, x), x, member(_W, x)),
)

LOOPS_END = lemma(
    "every loop of the search ends",
    LOOPS,
    (the_search_ends, _FIGURE_8_ENDS, _test_ends(or_sibling_test), _test_ends(and_sibling_test)),
)
