"""What the words about a network mean, as functions of its tree. These are trusted.

A function builds each, so that a test can build it again with a fault planted in it.
"""

from __future__ import annotations

from collections.abc import Callable

from npn_proofs.engines.induction.expressions import (
    FALSE,
    LEAF,
    PLUS,
    TRUE,
    UNIT,
    ZERO,
    Expression,
    ForAll,
    Function,
    Sort,
    Variable,
    at,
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

# Here `at` is what an input contributes to its parent's sum: its weight times its value.

weight = Function("weight", (Sort.INPUT,), Sort.REAL)
is_boolean = Function("is_boolean", (Sort.INPUT,), Sort.BOOL)

Y = Variable("y", Sort.INPUT)
NEW_THRESHOLD, NEW_GAIN = Variable("new_threshold", Sort.REAL), Variable("new_gain", Sort.REAL)
A, X, G = Variable("a", Sort.ASSIGNMENT), Variable("x", Sort.INPUT), Variable("g", Sort.TREE)


def _passes(total: Expression) -> Expression:
    return ite(STRICT, ~(total <= THRESHOLD), total >= THRESHOLD)


def _of_a_unit(
    name: str, parameters: list[Variable], value: Expression, otherwise: Expression
) -> Definition:
    """A function that needs no recursion, and that only matters at a unit."""
    return define(name, parameters, leaf=otherwise, plus=lambda *_: otherwise, unit=lambda _: value)


def for_inputs_of(
    tree: Expression, holds_of: Callable[[Variable], Expression], *watched: Expression
) -> Expression:
    """For every input of the tree. A solver also tries those at which it reads a `watched` one."""
    z = Variable("z", Sort.INPUT)
    triggers = (has(tree, z), *(at(assignment, z) for assignment in watched))
    return ForAll(z, has(tree, z).implies(holds_of(z)), triggers)


def is_possible(assignment: Expression, x: Expression) -> Expression:
    """The contribution lies between 0 and the weight, and for a boolean input at one end."""
    share, whole = at(assignment, x), weight(x)
    is_between = ((share >= ZERO) & (share <= whole)) | ((share >= whole) & (share <= ZERO))
    return is_between & is_boolean(x).implies(equal(share, ZERO) | equal(share, whole))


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
    return _of_a_unit("total", [A], value(BODY, A), otherwise=ZERO)


def define_summed() -> Definition:
    """The contributions of all the tree's inputs, added up, whatever units lie between."""
    return define(
        "summed",
        [A],
        leaf=at(A, INPUT),
        plus=lambda left, right: left + right,
        unit=lambda body: body,
    )


def define_fires() -> Definition:
    """A unit's output."""
    return _of_a_unit("fires", [A], _passes(value(BODY, A)), otherwise=FALSE)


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
    return _of_a_unit("fed_by", [X], summand(BODY, X), otherwise=FALSE)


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


def define_threshold() -> Definition:
    return _of_a_unit("threshold", [], THRESHOLD, otherwise=ZERO)


def define_gain() -> Definition:
    """A unit's weight in its parent."""
    return _of_a_unit("gain", [], GAIN, otherwise=ZERO)


def define_is_term() -> Definition:
    """The unit g is a term of this sum, with no unit in between."""
    return define(
        "is_term",
        [G],
        leaf=FALSE,
        plus=lambda left, right: left | right,
        unit=lambda _: equal(node(UNIT), G),
    )


def define_above() -> Definition:
    """The unit of the tree that reads the unit g. The top unit counts as its own."""
    return define(
        "above",
        [G],
        leaf=node(LEAF),
        plus=lambda left, right: ite(holds(LEFT, G), left, right),
        unit=lambda body: ite(equal(node(UNIT), G) | is_term(BODY, G), node(UNIT), body),
    )


def define_meeting() -> Definition:
    """The lowest unit with the inputs x and y below it; or, in a sum without one, no unit."""

    def has_both(tree: Expression) -> Expression:
        return has(tree, X) & has(tree, Y)

    return define(
        "meeting",
        [X, Y],
        leaf=node(LEAF),
        plus=lambda left, right: ite(has_both(LEFT), left, ite(has_both(RIGHT), right, node(PLUS))),
        unit=lambda body: ite(is_unit(body), body, node(UNIT)),
    )


def define_source() -> Definition:
    """The term of this sum that has the input x: a leaf or a unit."""
    return define(
        "source",
        [X],
        leaf=node(LEAF),
        plus=lambda left, right: ite(has(LEFT, X), left, right),
        unit=lambda _: node(UNIT),
    )


def define_branch() -> Definition:
    """The source of a unit through which the input x reaches it."""
    return _of_a_unit("branch", [X], source(BODY, X), otherwise=LEAF(X))


def define_toward() -> Definition:
    """That source, if there is one and it is a unit. Else the tree itself."""
    is_lower = has(BODY, X) & is_unit(source(BODY, X))
    return define(
        "toward",
        [X],
        leaf=node(LEAF),
        plus=lambda *_: node(PLUS),
        unit=lambda _: ite(is_lower, source(BODY, X), node(UNIT)),
    )


def define_reads_bits() -> Definition:
    """Each term of this sum is a unit or a boolean input."""
    return define(
        "reads_bits",
        [],
        leaf=is_boolean(INPUT),
        plus=lambda left, right: left & right,
        unit=lambda _: TRUE,
    )


def define_lightest() -> Definition:
    """The least weight of a term of this sum."""
    return define(
        "lightest",
        [],
        leaf=weight(INPUT),
        plus=lambda left, right: ite(left <= right, left, right),
        unit=lambda _: GAIN,
    )


def define_whole_weight() -> Definition:
    """The weights of the terms of this sum, added up."""
    return define(
        "whole_weight",
        [],
        leaf=weight(INPUT),
        plus=lambda left, right: left + right,
        unit=lambda _: GAIN,
    )


def define_is_or() -> Definition:
    """The unit reads only bits. It rests with none on, and fires with the lightest alone."""
    is_so = reads_bits(BODY) & ~_passes(ZERO) & _passes(lightest(BODY))
    return _of_a_unit("is_or", [], is_so, otherwise=FALSE)


def define_is_and() -> Definition:
    """The unit reads only bits. It fires with all on, and rests without even the lightest."""
    whole = whole_weight(BODY)
    is_so = reads_bits(BODY) & _passes(whole) & ~_passes(whole - lightest(BODY))
    return _of_a_unit("is_and", [], is_so, otherwise=FALSE)


def define_changed() -> Definition:
    """The tree with a new threshold and a new gain for the unit g."""
    return define(
        "changed",
        [G, NEW_THRESHOLD, NEW_GAIN],
        leaf=node(LEAF),
        plus=PLUS,
        unit=lambda body: ite(
            equal(node(UNIT), G),
            UNIT(BODY, NEW_THRESHOLD, STRICT, NEW_GAIN),
            UNIT(body, THRESHOLD, STRICT, GAIN),
        ),
    )


value = define_value()
total = define_total()
summed = define_summed()
fires = define_fires()
is_unit = define_is_unit()
has = define_has()
holds = define_holds()
summand = define_summand()
fed_by = define_fed_by()
parent = define_parent()
read_once = define_read_once()
no_negative_gain = define_no_negative_gain()
threshold = define_threshold()
gain = define_gain()
is_term = define_is_term()
above = define_above()
meeting = define_meeting()
source = define_source()
branch = define_branch()
toward = define_toward()
reads_bits = define_reads_bits()
lightest = define_lightest()
whole_weight = define_whole_weight()
is_or = define_is_or()
is_and = define_is_and()
changed = define_changed()

DEFINITIONS = (
    value,
    total,
    summed,
    fires,
    is_unit,
    has,
    holds,
    summand,
    fed_by,
    parent,
    read_once,
    no_negative_gain,
    threshold,
    gain,
    is_term,
    above,
    meeting,
    source,
    branch,
    toward,
    reads_bits,
    lightest,
    whole_weight,
    is_or,
    is_and,
    changed,
)
"""Each stands after those that it uses."""
