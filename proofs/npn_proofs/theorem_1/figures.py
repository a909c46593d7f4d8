"""A model of Section 4 and of Figures 5 to 8, repaired, on the problem at hand.

A problem is its `VARIABLES` and its `SAMPLE`. Rows are wide: each has the fixed inputs too. Where
the learner takes the first row or input that will do, the model takes any.
"""

from __future__ import annotations

from itertools import product

from npn_proofs.engines.induction.expressions import (
    Expression,
    Function,
    Sort,
    Variable,
    all_of,
    at,
    contains,
    equal,
    ite,
    member,
)
from npn_proofs.theorem_1.rows import (
    GREATEST,
    LEAST,
    adding,
    f,
    for_inputs,
    for_members,
    for_rows,
    is_at_an_end,
    is_between,
    is_subset,
    mixed,
    one_of,
    only,
    taking,
    without,
)
from npn_proofs.theorem_1.words import (
    Input,
    Inputs,
    Row,
    Sample,
    Turn,
    choice,
    loop,
    pointwise,
    word,
)

VARIABLES, SAMPLE = Variable("variables", Sort.SET), Variable("sample", Sort.SAMPLE)

position = Function("position", (Sort.INPUT,), Sort.REAL)
"""Of an input's column, in any order."""

# Section 4: npn/learner/paper/preparation.py


@choice
def resting(_variables: Inputs, _sample: Sample, *, row: Row) -> Expression:
    """Where each variable would be fixed. The learner takes its only value, or one of its ends."""
    return for_inputs(lambda z: is_between(row, z), row)


RESTING = resting(VARIABLES, SAMPLE)


@choice
def idle(*, x: Input) -> Expression:
    """A variable that can rest on every row."""
    changes_no_label = for_rows(SAMPLE, lambda b: equal(f(taking(b, x, RESTING)), f(b)))
    return member(VARIABLES, x) & changes_no_label


@choice
def justifying(x: Input, *, a: Row) -> Expression:
    return contains(SAMPLE, a) & ~equal(f(taking(a, x, LEAST)), f(taking(a, x, GREATEST)))


@word
def falls(x: Input) -> Expression:
    return f(taking(justifying(x), x, LEAST))


@pointwise
def low(z: Input) -> Expression:
    """The paper's 0."""
    return ite(falls(z), at(GREATEST, z), at(LEAST, z))


@pointwise
def high(z: Input) -> Expression:
    """The paper's 1."""
    return ite(falls(z), at(LEAST, z), at(GREATEST, z))


LOW, HIGH = low(), high()


@word
def is_boolean(x: Input) -> Expression:
    return for_rows(SAMPLE, lambda b: is_at_an_end(b, x))


# Section 6.1: npn/learner/decomposition.py


def inner_row(i: Input, w: Inputs, b: Row) -> Row:
    return mixed(w, b, justifying(i))


@word
def collapsed(i: Input, w: Inputs, b: Row) -> Expression:
    """The row with W as in x_i's justifying row, but for x_i, which carries what W gave."""
    rest = mixed(w, justifying(i), b)
    return ite(f(inner_row(i, w, b)), taking(rest, i, HIGH), taking(rest, i, LOW))


@choice
def violation(i: Input, w: Inputs, *, b: Row) -> Expression:
    """A row of the sample on which equation (2) fails."""
    return contains(SAMPLE, b) & ~equal(f(collapsed(i, w, b)), f(b))


def is_trivial(i: Input, w: Inputs) -> Expression:
    return is_subset(VARIABLES, w) | (is_subset(w, only(i)) & is_boolean(i))


# Figures 6 and 7: npn/learner/paper/sibling_tests.py

OR, AND, ONLY_I, ONLY_J = "0111", "0001", "0011", "0101"
"""The labels at (x_i, x_j) = (0, 0), (0, 1), (1, 0) and (1, 1)."""


def shows(pattern: str, i: Input, j: Input, p: Row) -> Expression:
    corners = (taking(taking(p, j, x_j), i, x_i) for x_i, x_j in product((LOW, HIGH), repeat=2))
    return all_of(
        f(corner) if label == "1" else ~f(corner)
        for corner, label in zip(corners, pattern, strict=True)
    )


def _sibling_test_turn(pattern: str, end: Row, i: Input, j: Input, to_move: Inputs, p: Row) -> Turn:
    k, has_moved_all = one_of(to_move), ~one_of.exists(to_move)
    trial = taking(p, k, end)
    return Turn(
        stops=has_moved_all | shows(ONLY_J, i, j, trial),
        result=has_moved_all,
        goes_on_with=(i, j, without(to_move, only(k)), ite(shows(pattern, i, j, trial), trial, p)),
    )


@loop
def or_sibling_test(i: Input, j: Input, to_move: Inputs, p: Row) -> Turn:
    """Figure 6."""
    return _sibling_test_turn(OR, LOW, i, j, to_move, p)


@loop
def and_sibling_test(i: Input, j: Input, to_move: Inputs, p: Row) -> Turn:
    """Its dual."""
    return _sibling_test_turn(AND, HIGH, i, j, to_move, p)


def start_of_a_test(i: Input, j: Input) -> tuple[Expression, ...]:
    return i, j, without(VARIABLES, adding(only(i), j)), justifying(j)


@word
def joins(i: Input, j: Input) -> Expression:
    """Step 2 of Figure 7. The last case is the first repair."""
    by_or = shows(OR, i, j, justifying(j)) & or_sibling_test(*start_of_a_test(i, j))
    by_and = shows(AND, i, j, justifying(j)) & and_sibling_test(*start_of_a_test(i, j))
    return by_or | by_and | shows(ONLY_I, i, j, justifying(j))


@pointwise
def figure_7(i: Input, j: Input) -> Expression:
    return equal(j, i) | (member(VARIABLES, j) & joins(i, j))


# Figure 8: npn/learner/paper/sibling_growth.py


@word
def varies(w: Inputs, p: Row) -> Expression:
    """The test that f_p is not constant."""
    return f(mixed(w, HIGH, p)) & ~f(mixed(w, LOW, p))


@choice
def movable(_i: Input, w: Inputs, _c: Row, p: Row, q: Row, *, j: Input) -> Expression:
    """A variable on which p and q differ, and on which one can take the other's value."""
    differs = member(VARIABLES, j) & ~member(w, j) & ~equal(at(p, j), at(q, j))
    return differs & (varies(w, taking(p, j, q)) | varies(w, taking(q, j, p)))


@loop
def with_a_new_sibling(i: Input, w: Inputs, c: Row, p: Row, q: Row) -> Turn:
    """Step 3c. It gives W with the variable whose move changes a label at c, or W as it was."""
    j, can_move = movable(i, w, c, p, q), movable.exists(i, w, c, p, q)
    p_moves = varies(w, taking(p, j, q))
    new_p, new_q = ite(p_moves, taking(p, j, q), p), ite(p_moves, q, taking(q, j, p))
    keeps_p = equal(f(mixed(w, c, new_p)), f(mixed(w, c, p)))
    keeps_q = equal(f(mixed(w, c, new_q)), f(mixed(w, c, q)))
    return Turn(
        stops=~can_move | ~(keeps_p & keeps_q),
        result=ite(can_move, adding(w, j), w),
        goes_on_with=(i, w, c, new_p, new_q),
    )


def start_of_step_3c(i: Input, w: Inputs) -> tuple[Expression, ...]:
    """Step 3b."""
    b = violation(i, w)
    c = ite(equal(f(inner_row(i, w, b)), f(b)), collapsed(i, w, b), b)
    return i, w, c, justifying(i), b


@loop
def figure_8(i: Input, w: Inputs) -> Turn:
    """It starts with x_i alone in W."""
    is_done = is_subset(VARIABLES, w) | ~violation.exists(i, w)
    grown = with_a_new_sibling(*start_of_step_3c(i, w))
    return Turn(
        stops=is_done | is_subset(grown, w),
        result=w,
        goes_on_with=(i, grown),
        ends=is_done | with_a_new_sibling.ends(*start_of_step_3c(i, w)),
    )


# Figure 5: npn/learner/paper/candidates.py


@choice
def partner(i: Input, w: Inputs, *, j: Input) -> Expression:
    """The later variable that makes W a pair. To try those is the second repair."""
    is_later = ~equal(i, j) & (position(i) <= position(j))
    return member(VARIABLES, j) & is_later & equal(w, adding(only(i), j))


@choice
def decomposition(*, i: Input, w: Inputs) -> Expression:
    """A candidate that is non-trivial and valid."""
    is_candidate = equal(w, figure_7(i)) | equal(w, figure_8(i, only(i))) | partner.exists(i, w)
    return member(VARIABLES, i) & is_candidate & ~is_trivial(i, w) & ~violation.exists(i, w)


@word
def the_search_ends() -> Expression:
    """Every loop ends that Figure 5 could start."""

    def tests_end(i: Input, j: Input) -> Expression:
        start = start_of_a_test(i, j)
        return or_sibling_test.ends(*start) & and_sibling_test.ends(*start)

    return for_members(
        VARIABLES,
        lambda i: figure_8.ends(i, only(i)) & for_members(VARIABLES, lambda j: tests_end(i, j)),
    )
