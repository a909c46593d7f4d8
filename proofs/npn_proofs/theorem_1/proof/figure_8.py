"""Lemma 11: Figure 8 finds a decomposition from a member that overrules, and is not boolean."""

from __future__ import annotations

from npn_proofs.engines.induction.expressions import (
    Expression,
    all_of,
    equal,
    ite,
    member,
    substitute,
)
from npn_proofs.engines.induction.kernel import generalised, instance
from npn_proofs.theorem_1.figures import (
    HIGH,
    LOW,
    collapsed,
    decomposition,
    figure_8,
    is_boolean,
    justifying,
    movable,
    start_of_step_3c,
    the_search_ends,
    varies,
    violation,
    with_a_new_sibling,
)
from npn_proofs.theorem_1.proof.loops import loop_gives
from npn_proofs.theorem_1.proof.preparation import ASKING, justified, same_label
from npn_proofs.theorem_1.proof.sums import SPLIT, the_same
from npn_proofs.theorem_1.proof.tools import (
    Reason,
    a,
    b,
    c,
    i,
    j,
    lemma,
    p,
    q,
    rule,
    u,
    w,
    witness,
    x,
)
from npn_proofs.theorem_1.proof.unit import (
    AT_A_UNIT,
    LABEL,
    LABELS,
    MOVING,
    TOTALS,
    overruled,
    same_rest,
    when_off,
    when_on,
)
from npn_proofs.theorem_1.rows import f, is_subset, mixed, only, taking, without
from npn_proofs.theorem_1.statements import (
    GROUP,
    IS_AN_AND,
    IS_AN_OR,
    SLOPES,
    X,
    has_usual_values,
    is_a_bottom_unit,
    may_be_asked,
    passes,
    total,
)
from npn_proofs.theorem_1.words import Input, Inputs, Row


def _holds_members(i: Input, w: Inputs) -> Expression:
    overrules = substitute(IS_AN_OR | IS_AN_AND, {X: i})
    return all_of([AT_A_UNIT, overrules, member(w, i), is_subset(w, GROUP)])


def _invariant(i: Input, w: Inputs, c: Row, p: Row, q: Row) -> Expression:
    """f_p and f_q are not constant, and differ at c."""
    are_rows = may_be_asked(c) & may_be_asked(p) & may_be_asked(q)
    differ = ~equal(f(mixed(w, c, p)), f(mixed(w, c, q)))
    return all_of([_holds_members(i, w), are_rows, varies(w, p), varies(w, q), differ])


_REST = without(GROUP, w)
_IN_TWO_PARTS = rule(SPLIT, total(u, mixed(w, c, p)))


def _reaches(inside: Row, outside: Row) -> Expression:
    return passes(total(w, inside) + total(_REST, outside))


_PROJECTED = lemma(
    "f_p compares the sum over W with what the other members leave to it",
    all_of([_holds_members(i, w), may_be_asked(p), has_usual_values(c)]).implies(
        equal(f(mixed(w, c, p)), ite(_reaches(c, p), when_on(p), when_off(p)))
        & when_off(p).implies(when_on(p))
        & (total(w, LOW) <= total(w, c))
        & (total(w, c) <= total(w, HIGH))
    ),
    (LABELS, instance(LABEL, {a: p}), _IN_TWO_PARTS, instance(TOTALS, {u: w, a: c})),
)

_MOVES: Reason = [
    rule(same_rest(member(GROUP, x), taking(a, x, b), a), taking(a, x, b)),
    (MOVING, ASKING, varies, is_a_bottom_unit),
]

_PROJECTIONS = (rule(_PROJECTED, f(mixed(w, c, p))), _MOVES)

_NEVER_STUCK = lemma(
    "on a member, p or q can always take the other's value",
    (_invariant(i, w, c, p, q) & member(_REST, j)).implies(
        varies(w, taking(p, j, q)) | varies(w, taking(q, j, p))
    ),
    [
        overruled(i, mixed(w, end, moved))
        for end in (LOW, HIGH)
        for moved in (taking(p, j, q), taking(q, j, p))
    ],
    (_PROJECTIONS, _IN_TWO_PARTS),
)

_CAN_MOVE = lemma(
    "p and q differ on a member, so there is a move",
    _invariant(i, w, c, p, q).implies(movable.exists(i, w, c, p, q)),
    generalised(_NEVER_STUCK, j, member(_REST, j)),
    generalised(witness(movable, i, w, c, p, q, j), j, member(_REST, j)),
    (the_same((_REST, SLOPES, p), (_REST, SLOPES, q)), _PROJECTIONS),
)

_ADDS_A_MEMBER = loop_gives(
    with_a_new_sibling,
    "step 3c adds a member",
    _invariant,
    lambda grown, _i, w, *_: is_subset(w, grown) & is_subset(grown, GROUP) & ~is_subset(grown, w),
    rule(_CAN_MOVE, movable.exists(i, w, c, p, q)),
    rule(instance(_PROJECTED, {i: with_a_new_sibling.own[0]}), f(mixed(w, c, p))),
    (_MOVES, movable),
)

_A, _B = justifying(i), violation(i, w)
_STARTS = lemma(
    "a row on which W fails starts step 3c",
    (_holds_members(i, w) & violation.exists(i, w)).implies(_invariant(*start_of_step_3c(i, w))),
    (violation, collapsed, justified(i), _PROJECTIONS),
    same_label(_B, mixed(w, _B, _B)),
    same_label(collapsed(i, w, _B), mixed(w, collapsed(i, w, _B), _B)),
    [same_label(taking(_A, i, end), mixed(w, collapsed(i, w, _B), _A)) for end in (LOW, HIGH)],
    [same_label(taking(_A, i, end), mixed(w, taking(_A, i, end), _A)) for end in (LOW, HIGH)],
)

_ENDS_VALID = loop_gives(
    figure_8,
    "Figure 8 ends with a valid set of members",
    _holds_members,
    lambda found, i, _w: is_subset(found, GROUP) & ~violation.exists(i, found),
    (rule(_STARTS, violation.exists(i, w)), _ADDS_A_MEMBER, is_a_bottom_unit),
)

FIGURE_8_FINDS = lemma(
    "Figure 8 finds a decomposition",
    all_of([_holds_members(i, only(i)), ~is_boolean(i), the_search_ends()]).implies(
        decomposition.exists()
    ),
    (witness(decomposition, i, figure_8(i, only(i))), _ENDS_VALID),
    (the_search_ends, is_a_bottom_unit),
)
