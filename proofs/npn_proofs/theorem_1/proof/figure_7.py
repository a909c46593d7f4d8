"""Lemma 9, repaired: Figure 7 finds the group from its strongest member, unless that overrules."""

from __future__ import annotations

from npn_proofs.engines.induction.expressions import (
    Expression,
    all_of,
    any_of,
    at,
    equal,
    ite,
    member,
    substitute,
)
from npn_proofs.engines.induction.kernel import Theorem, generalised
from npn_proofs.theorem_1.figures import (
    AND,
    HIGH,
    LOW,
    ONLY_I,
    OR,
    VARIABLES,
    and_sibling_test,
    decomposition,
    figure_7,
    joins,
    justifying,
    or_sibling_test,
    shows,
    the_search_ends,
)
from npn_proofs.theorem_1.proof.loops import loop_gives
from npn_proofs.theorem_1.proof.preparation import ASKING, justified
from npn_proofs.theorem_1.proof.sums import the_same
from npn_proofs.theorem_1.proof.tools import i, j, lemma, witness, x
from npn_proofs.theorem_1.proof.unit import (
    AT_A_UNIT,
    LABELS,
    is_valid,
    same_rest,
    shares_of,
)
from npn_proofs.theorem_1.rows import (
    adding,
    for_members,
    is_subset,
    one_of,
    only,
    taking,
    without,
)
from npn_proofs.theorem_1.statements import (
    GROUP,
    IS_AN_AND,
    IS_AN_OR,
    SLOPES,
    X,
    is_a_bottom_unit,
    is_at_most_a_bit,
    is_most_influential,
    may_be_asked,
)
from npn_proofs.theorem_1.words import Input, Inputs, Loop, Row


def _is_balanced(i: Input) -> Expression:
    overrules = substitute(IS_AN_OR | IS_AN_AND, {X: i})
    return all_of([AT_A_UNIT, is_most_influential(i), ~overrules])


def _is_another(i: Input, j: Input) -> Expression:
    return _is_balanced(i) & member(VARIABLES, j) & ~equal(i, j)


def _test_is_right(test: Loop, pattern: str, end: Row, other_end: Row) -> Theorem:
    """An outsider's pattern survives each member's move, which ends only if x_i can overrule."""
    i, j, to_move, p = test.own
    k = one_of(to_move)

    def invariant(i: Input, j: Input, to_move: Inputs, p: Row) -> Expression:
        def has_moved(z: Input) -> Expression:
            return equal(z, i) | member(to_move, z) | equal(at(p, z), at(end, z))

        others = without(VARIABLES, adding(only(i), j))
        return all_of(
            [
                _is_another(i, j) & may_be_asked(p) & is_subset(to_move, others),
                shows(pattern, i, j, p),
                member(GROUP, j) | for_members(GROUP, has_moved),
            ]
        )

    corner = taking(taking(p, j, end), i, other_end)
    return loop_gives(
        test,
        f"{test.result.function.name} passes just the members",
        invariant,
        lambda passes, _i, j, *_: equal(passes, member(GROUP, j)),
        (LABELS, one_of, is_most_influential, shares_of(p)),
        generalised(witness(one_of, to_move, x), x, member(to_move, x)),
        the_same((GROUP, SLOPES, corner), (GROUP, SLOPES, taking(end, i, other_end))),
        [
            same_rest(member(GROUP, k), taking(taking(p, k, end), j, x_j), taking(p, j, x_j))
            for x_j in (LOW, HIGH)
        ],
    )


_A = justifying(j)
_PATTERNS = lemma(
    "a member shows an OR, an AND or x_i alone, and only a member shows x_i alone",
    _is_another(i, j).implies(
        ite(
            member(GROUP, j),
            any_of(shows(pattern, i, j, _A) for pattern in (OR, AND, ONLY_I)),
            ~shows(ONLY_I, i, j, _A),
        )
    ),
    (justified(j), LABELS, is_most_influential, shares_of(_A)),
)

_JOINS = lemma(
    "in Figure 7, just the members join",
    (_is_another(i, j) & the_search_ends()).implies(equal(joins(i, j), member(GROUP, j))),
    _test_is_right(or_sibling_test, OR, LOW, HIGH),
    _test_is_right(and_sibling_test, AND, HIGH, LOW),
    (
        _PATTERNS,
        justified(j),
        ASKING,
        joins,
        the_search_ends,
        is_most_influential,
        is_a_bottom_unit,
    ),
)

_OF_THE_GROUP = generalised(
    lemma(
        "Figure 7 gives the group",
        (_is_balanced(i) & the_search_ends()).implies(
            equal(member(figure_7(i), j), member(GROUP, j))
        ),
        (_JOINS, figure_7, is_a_bottom_unit, is_most_influential),
    ),
    j,
    member(GROUP, j),
    member(figure_7(i), j),
)

FIGURE_7_FINDS = lemma(
    "Figure 7 finds a decomposition",
    (_is_balanced(i) & the_search_ends()).implies(decomposition.exists()),
    _OF_THE_GROUP,
    (witness(decomposition, i, figure_7(i)), is_valid(i, figure_7(i))),
    (is_a_bottom_unit, is_most_influential, is_at_most_a_bit),
)
