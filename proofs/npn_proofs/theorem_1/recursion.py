"""A model of Figure 4: drop an idle variable, or split and join, or fit one unit.

It follows npn/learner/paper/recursion.py. A tree cannot be empty, so a problem also has a `SPARE`
input, which a unit over no variables reads with the weight 0.
"""

from __future__ import annotations

from npn_proofs.engines.induction.definitions import (
    X,
    fed_by,
    for_inputs_of,
    is_unit,
    read_once,
    summand,
)
from npn_proofs.engines.induction.expressions import (
    FALSE,
    LEAF,
    PLUS,
    UNIT,
    ZERO,
    Expression,
    Sort,
    Variable,
    at,
    equal,
    ite,
    member,
    substitute,
)
from npn_proofs.engines.induction.kernel import (
    BODY,
    GAIN,
    INPUT,
    STRICT,
    THRESHOLD,
    Values,
    define,
    node,
)
from npn_proofs.theorem_1.figures import (
    HIGH,
    LOW,
    RESTING,
    SAMPLE,
    VARIABLES,
    collapsed,
    decomposition,
    idle,
    inner_row,
    justifying,
    the_search_ends,
)
from npn_proofs.theorem_1.rows import (
    LEAST,
    adding,
    f,
    for_inputs,
    for_members,
    for_rows,
    mixed,
    only,
    output,
    some_row,
    taking,
    times,
    without,
)
from npn_proofs.theorem_1.words import (
    Row,
    Tree,
    by_steps,
    choice,
    pointwise,
    word,
)

SPARE = Variable("spare", Sort.INPUT)
PROBLEM = (VARIABLES, SAMPLE, SPARE)


@word
def solves(tree: Tree, weights: Row) -> Expression:
    """The network is nonoverlapping, reads only the variables, and gives each row its label."""
    reads_no_other = for_inputs_of(tree, lambda z: member(VARIABLES, z) | equal(z, SPARE))
    weighs_no_other = for_inputs(
        lambda z: member(VARIABLES, z) | equal(at(weights, z), ZERO), weights
    )
    fits = for_rows(SAMPLE, lambda b: equal(output(tree, weights, b), f(b)))
    return is_unit(tree) & read_once(tree) & reads_no_other & weighs_no_other & fits


@choice
def one_unit(*, tree: Tree, weights: Row) -> Expression:
    """Step 2: the linear program finds a unit that fits, if there is one."""
    return solves(tree, weights) & for_inputs_of(tree, lambda z: fed_by(tree, z))


# The three smaller problems

X_I, W = decomposition.values()


@pointwise
def rested_sample(row: Row) -> Expression:
    return some_row(SAMPLE, lambda b: equal(row, taking(b, idle(), RESTING)))


@pointwise
def inner_sample(row: Row) -> Expression:
    return some_row(SAMPLE, lambda b: equal(row, inner_row(X_I, W, b)))


@pointwise
def outer_sample(row: Row) -> Expression:
    return some_row(SAMPLE, lambda b: equal(row, collapsed(X_I, W, b)))


RESTED: Values = {VARIABLES: without(VARIABLES, only(idle())), SAMPLE: rested_sample()}
INNER: Values = {VARIABLES: W, SAMPLE: inner_sample(), SPARE: X_I}
OUTER: Values = {VARIABLES: adding(without(VARIABLES, W), X_I), SAMPLE: outer_sample(), SPARE: X_I}

# Joining the halves

_NEW_GAIN, _OFFSET = Variable("new_gain", Sort.REAL), Variable("offset", Sort.REAL)
_SUBTREE = Variable("subtree", Sort.TREE)

with_gain = define(
    "with_gain",
    [_NEW_GAIN],
    leaf=node(LEAF),
    plus=lambda *_: node(PLUS),
    unit=lambda _: UNIT(BODY, THRESHOLD, STRICT, _NEW_GAIN),
)
"""A unit, with a new weight in its parent."""

grafted = define(
    "grafted",
    [X, _SUBTREE, _OFFSET],
    leaf=ite(equal(INPUT, X), _SUBTREE, node(LEAF)),
    plus=PLUS,
    unit=lambda body: UNIT(body, THRESHOLD - ite(summand(BODY, X), _OFFSET, ZERO), STRICT, GAIN),
)
"""The tree with a subtree in place of the input x, whose parent's threshold falls by an offset."""


def joined_tree(inner: Tree, outer: Tree, outer_weights: Row) -> Tree:
    """The inner network gives its parent what x_i gave: one amount when off, another when on."""
    off, on = (times(at(outer_weights, X_I), at(end, X_I)) for end in (LOW, HIGH))
    return grafted(outer, X_I, with_gain(inner, on - off), off)


def joined_weights(inner: Row, outer: Row) -> Row:
    return mixed(W, inner, outer)


# Figure 4. Each of the three functions takes the steps that are left, and a problem.


def _by_case(dropping: Expression, splitting: Expression, fitting: Expression) -> Expression:
    return ite(idle.exists(), dropping, ite(decomposition.exists(), splitting, fitting))


_GETS_THROUGH = for_members(VARIABLES, justifying.exists) & the_search_ends()
_CALLS = (RESTED, INNER, OUTER)
_UNIT_TREE, _UNIT_WEIGHTS = one_unit.values()

succeeds = by_steps(
    "succeeds",
    PROBLEM,
    _CALLS,
    lambda rested, inner, outer: _by_case(
        rested, _GETS_THROUGH & inner & outer, _GETS_THROUGH & one_unit.exists()
    ),
    out_of_steps=FALSE,
)
"""Every loop and every call ends, and no call fails for want of a justifying row or a unit."""

learned_weights = by_steps(
    "learned_weights",
    PROBLEM,
    _CALLS,
    lambda rested, inner, outer: _by_case(rested, joined_weights(inner, outer), _UNIT_WEIGHTS),
    out_of_steps=LEAST,
)

_OUTER_WEIGHTS = substitute(learned_weights(BODY, *PROBLEM), OUTER)

learned_tree = by_steps(
    "learned_tree",
    PROBLEM,
    _CALLS,
    lambda rested, inner, outer: _by_case(
        rested, joined_tree(inner, outer, _OUTER_WEIGHTS), _UNIT_TREE
    ),
    out_of_steps=LEAF(SPARE),
)
