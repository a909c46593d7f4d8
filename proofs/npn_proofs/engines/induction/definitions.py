"""What the words about a network mean, as functions of its tree. These are trusted.

A function builds each, so that a test can build it again with a fault planted in it.
"""

from __future__ import annotations

from collections.abc import Callable

from npn_proofs.engines.induction.expressions import (
    FALSE,
    LEAF,
    TRUE,
    UNIT,
    ZERO,
    Expression,
    ForAll,
    Function,
    Sort,
    Variable,
    equal,
    ite,
)
from npn_proofs.engines.induction.kernel import (
    BODY,
    GAIN,
    INPUT,
    LEFT,
    RIGHT,
    STRICT,
    THRESHOLD,
    Definition,
    define,
    node,
)

at = Function("at", (Sort.ASSIGNMENT, Sort.INPUT), Sort.REAL)
"""What an input contributes to its parent's sum under an assignment: its weight times its value."""

A, X, G = Variable("a", Sort.ASSIGNMENT), Variable("x", Sort.INPUT), Variable("g", Sort.TREE)


def _passes(total: Expression) -> Expression:
    return ite(STRICT, ~(total <= THRESHOLD), total >= THRESHOLD)


def _of_a_unit(
    name: str, parameter: Variable, value: Expression, otherwise: Expression
) -> Definition:
    """A function that needs no recursion, and that only matters at a unit."""
    return define(
        name, [parameter], leaf=otherwise, plus=lambda *_: otherwise, unit=lambda _: value
    )


def for_inputs_of(
    tree: Expression, holds_of: Callable[[Variable], Expression], *watched: Expression
) -> Expression:
    """For every input of the tree. A solver also tries those at which it reads a `watched` one."""
    z = Variable("z", Sort.INPUT)
    triggers = (has(tree, z), *(at(assignment, z) for assignment in watched))
    return ForAll(z, has(tree, z).implies(holds_of(z)), triggers)


def define_value() -> Definition:
    """What a tree hands to its parent."""
    return define(
        "value",
        [A],
        leaf=at(A, INPUT),
        plus=lambda left, right: left + right,
        unit=lambda body: ite(_passes(body), GAIN, ZERO),
    )


def define_total() -> Definition:
    """The weighted sum that a unit receives."""
    return _of_a_unit("total", A, value(BODY, A), otherwise=ZERO)


def define_fires() -> Definition:
    """A unit's output."""
    return _of_a_unit("fires", A, _passes(value(BODY, A)), otherwise=FALSE)


def define_is_unit() -> Definition:
    """The top of the tree is a unit."""
    return define("is_unit", [], leaf=FALSE, plus=lambda *_: FALSE, unit=lambda _: TRUE)


def define_has() -> Definition:
    """The input x occurs in the tree."""
    return define(
        "has",
        [X],
        leaf=equal(X, INPUT),
        plus=lambda left, right: left | right,
        unit=lambda body: body,
    )


def define_holds() -> Definition:
    """The unit g occurs in the tree, perhaps at its top."""
    return define(
        "holds",
        [G],
        leaf=FALSE,
        plus=lambda left, right: left | right,
        unit=lambda body: equal(node(UNIT), G) | body,
    )


def define_summand() -> Definition:
    """The input x is a term of this sum, with no unit in between."""
    return define(
        "summand",
        [X],
        leaf=equal(X, INPUT),
        plus=lambda left, right: left | right,
        unit=lambda _: FALSE,
    )


def define_fed_by() -> Definition:
    """The unit reads the input x directly."""
    return _of_a_unit("fed_by", X, summand(BODY, X), otherwise=FALSE)


def define_parent() -> Definition:
    """The lowest unit of the tree above the input x."""
    return define(
        "parent",
        [X],
        leaf=node(LEAF),
        plus=lambda left, right: ite(has(LEFT, X), left, right),
        unit=lambda body: ite(summand(BODY, X), node(UNIT), body),
    )


def define_read_once() -> Definition:
    """No input occurs twice."""
    return define(
        "read_once",
        [],
        leaf=TRUE,
        plus=lambda left, right: left & right & for_inputs_of(LEFT, lambda z: ~has(RIGHT, z)),
        unit=lambda body: body,
    )


def define_no_negative_gain() -> Definition:
    """No unit has a negative weight in its parent."""
    return define(
        "no_negative_gain",
        [],
        leaf=TRUE,
        plus=lambda left, right: left & right,
        unit=lambda body: body & (GAIN >= ZERO),
    )


value = define_value()
total = define_total()
fires = define_fires()
is_unit = define_is_unit()
has = define_has()
holds = define_holds()
summand = define_summand()
fed_by = define_fed_by()
parent = define_parent()
read_once = define_read_once()
no_negative_gain = define_no_negative_gain()

DEFINITIONS = (
    value,
    total,
    fires,
    is_unit,
    has,
    holds,
    summand,
    fed_by,
    parent,
    read_once,
    no_negative_gain,
)
