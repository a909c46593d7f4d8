"""Functions of a tree that only help to prove facts. No claim is translated into them.

So they are not trusted: whatever they mean, the kernel accepts only true facts about them.
"""

from __future__ import annotations

from fractions import Fraction

from npn_proofs.engines.induction.definitions import (
    A,
    G,
    X,
    has,
    holds,
    is_and,
    is_or,
    summand,
    value,
    weight,
    whole_weight,
)
from npn_proofs.engines.induction.expressions import (
    FALSE,
    LEAF,
    TRUE,
    UNIT,
    ZERO,
    Constant,
    Expression,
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
    define,
    node,
)

_ONE = Constant(Fraction(1))
_KEEPS_THE_SIGN = GAIN >= ZERO

first_input = define(
    "first_input", [], leaf=INPUT, plus=lambda left, _: left, unit=lambda body: body
)

height = define(
    "height",
    [],
    leaf=ZERO,
    plus=lambda left, right: ite(left >= right, left, right),
    unit=lambda body: body + _ONE,
)


def _heavier(left: Expression, right: Expression) -> Expression:
    is_left = summand(LEFT, left) & (~summand(RIGHT, right) | (weight(left) >= weight(right)))
    return ite(is_left, left, right)


heaviest = define("heaviest", [], leaf=INPUT, plus=_heavier, unit=lambda body: body)
"""Of the inputs that a sum or a unit reads directly, if there are any."""

first_off = define(
    "first_off",
    [A],
    leaf=INPUT,
    plus=lambda left, right: ite(equal(value(LEFT, A), whole_weight(LEFT)), right, left),
    unit=lambda body: body,
)
"""Of a gate: an input below a source that is off, if any is."""

first_on = define(
    "first_on",
    [A],
    leaf=INPUT,
    plus=lambda left, right: ite(equal(value(LEFT, A), ZERO), right, left),
    unit=lambda body: body,
)

adds_to = define(
    "adds_to",
    [X],
    leaf=TRUE,
    plus=lambda left, right: ite(has(LEFT, X), left, right),
    unit=lambda body: equal(body, _KEEPS_THE_SIGN),
)
"""A larger contribution of the input x can only raise the tree's value, and not only lower it."""

excites = define("excites", [X], leaf=TRUE, plus=lambda *_: TRUE, unit=lambda _: adds_to(BODY, X))
"""The same for a unit's output."""

unit_adds_to = define(
    "unit_adds_to",
    [G],
    leaf=TRUE,
    plus=lambda left, right: ite(holds(LEFT, G), left, right),
    unit=lambda body: equal(equal(node(UNIT), G) | body, _KEEPS_THE_SIGN),
)
"""The same two for the firing of the unit g."""

unit_excites = define(
    "unit_excites",
    [G],
    leaf=TRUE,
    plus=lambda *_: TRUE,
    unit=lambda _: equal(node(UNIT), G) | unit_adds_to(BODY, G),
)

is_strict = define("is_strict", [], leaf=FALSE, plus=lambda *_: FALSE, unit=lambda _: STRICT)

_IS_A_GATE = is_and(node(UNIT)) | is_or(node(UNIT))

is_formula = define(
    "is_formula",
    [],
    leaf=TRUE,
    plus=lambda left, right: left & right,
    unit=lambda body: body & _IS_A_GATE,
)
"""Each of its units is an AND or an OR."""

odd_unit = define(
    "odd_unit",
    [],
    leaf=node(LEAF),
    plus=lambda left, right: ite(is_formula(LEFT), right, left),
    unit=lambda body: ite(_IS_A_GATE, body, node(UNIT)),
)
"""A unit that is neither, if there is one."""

AIDS = (
    is_strict,
    is_formula,
    odd_unit,
    first_input,
    height,
    heaviest,
    first_off,
    first_on,
    adds_to,
    excites,
    unit_adds_to,
    unit_excites,
)
