"""What is claimed of the model: Theorem 1, and the six steps of its proof.

Each holds for all values of its free variables, and whatever the target and the choices are. The
theorem itself needs only the words above it. The others are for the steps.
"""

from __future__ import annotations

from fractions import Fraction

from npn_proofs.engines.induction.definitions import has, is_unit, read_once
from npn_proofs.engines.induction.expressions import (
    ZERO,
    Constant,
    Expression,
    ForAll,
    Sort,
    Variable,
    all_of,
    at,
    equal,
    ite,
    member,
    substitute,
)
from npn_proofs.engines.induction.kernel import INPUT, Values, define
from npn_proofs.theorem_1.figures import (
    HIGH,
    LOW,
    RESTING,
    SAMPLE,
    VARIABLES,
    decomposition,
    idle,
    is_boolean,
    justifying,
    the_search_ends,
)
from npn_proofs.theorem_1.recursion import (
    INNER,
    OUTER,
    PROBLEM,
    RESTED,
    X_I,
    joined_tree,
    joined_weights,
    learned_tree,
    learned_weights,
    one_unit,
    solves,
    succeeds,
)
from npn_proofs.theorem_1.rows import (
    GREATEST,
    LEAST,
    TARGET,
    f,
    for_inputs,
    for_members,
    for_rows,
    is_at_an_end,
    is_between,
    is_subset,
    only,
    taking,
    times,
    without,
)
from npn_proofs.theorem_1.words import (
    STEPS,
    Bit,
    Input,
    Inputs,
    Number,
    Row,
    choice,
    pointwise,
    word,
)

ONE = Constant(Fraction(1))
CONTEXT = Variable("context", Sort.ASSIGNMENT)
"""Where the inputs that are no variables are fixed."""

length = define("length", [], leaf=ZERO, plus=lambda *_: ZERO, unit=lambda rest: rest + ONE)
"""Of a chain of steps."""

leaves = define("leaves", [], leaf=ONE, plus=lambda left, right: left + right, unit=lambda n: n)


@word
def is_well_posed() -> Expression:
    """The target is a nonoverlapping network, of n inputs. There are more than 2n steps."""
    ends_are_in_order = for_inputs(lambda z: at(LEAST, z) <= at(GREATEST, z), LEAST, GREATEST)
    has_enough_steps = ~(length(STEPS) <= leaves(TARGET) + leaves(TARGET))
    return is_unit(TARGET) & read_once(TARGET) & ends_are_in_order & has_enough_steps


@word
def is_a_projection() -> Expression:
    """The variables are inputs of the target, and lie between their ends. The others are fixed."""

    def is_right(b: Row, z: Input) -> Expression:
        return ite(member(VARIABLES, z), is_between(b, z), equal(at(b, z), at(CONTEXT, z)))

    rows_are_right = for_rows(SAMPLE, lambda b: for_inputs(lambda z: is_right(b, z), b))
    return for_members(VARIABLES, lambda z: has(TARGET, z)) & rows_are_right


IS_POSED = is_well_posed() & is_a_projection()

THEOREM_1 = IS_POSED.implies(
    succeeds(STEPS, *PROBLEM)
    & solves(learned_tree(STEPS, *PROBLEM), learned_weights(STEPS, *PROBLEM))
)

# Step 1: the smaller problems are projections of the same target.

IS_PREPARED = IS_POSED & ~idle.exists()
SPLITS = IS_PREPARED & decomposition.exists()

RESTED_AT: Values = {**RESTED, CONTEXT: taking(CONTEXT, idle(), RESTING)}
INNER_AT: Values = {**INNER, CONTEXT: justifying(X_I)}
OUTER_AT: Values = {**OUTER, CONTEXT: justifying(X_I)}

PROJECTION = (IS_POSED & idle.exists()).implies(
    substitute(is_a_projection(), RESTED_AT)
) & SPLITS.implies(all_of(substitute(is_a_projection(), half) for half in (INNER_AT, OUTER_AT)))

# Step 2: a bottom unit. That of a projection may span several of the target's units, so it is
# described by what it does: a `GROUP` of variables acts through one weighted sum.

GROUP, SLOPES = Variable("group", Sort.SET), Variable("slopes", Sort.ASSIGNMENT)
BAR, IS_STRICT = Variable("bar", Sort.REAL), Variable("is_strict", Sort.BOOL)
_SOME, _ROW = Variable("inputs", Sort.SET), Variable("a", Sort.ASSIGNMENT)


def share(a: Row, x: Input) -> Number:
    return times(at(SLOPES, x), at(a, x))


summed = define(
    "summed",
    [_SOME, SLOPES, _ROW],
    leaf=ite(member(_SOME, INPUT), share(_ROW, INPUT), ZERO),
    plus=lambda left, right: left + right,
    unit=lambda body: body,
)


def total(inputs: Inputs, a: Row) -> Number:
    """The shares of these inputs, added up."""
    return summed(TARGET, inputs, SLOPES, a)


def passes(amount: Number) -> Expression:
    return ite(IS_STRICT, ~(amount <= BAR), amount >= BAR)


def bit(a: Row) -> Expression:
    return passes(total(GROUP, a))


@word
def has_usual_values(a: Row) -> Expression:
    """Each variable is between its ends, and at one if the sample has it nowhere else."""
    return for_members(
        VARIABLES, lambda z: is_between(a, z) & is_boolean(z).implies(is_at_an_end(a, z)), a
    )


@word
def agree_outside(inputs: Inputs, a: Row, b: Row) -> Expression:
    return for_inputs(lambda z: member(inputs, z) | equal(at(a, z), at(b, z)), a, b)


@word
def may_be_asked(a: Row) -> Expression:
    return has_usual_values(a) & agree_outside(VARIABLES, a, CONTEXT)


@word
def acts_through_the_bit() -> Expression:
    """A change inside the group can turn the label off only by turning the bit off."""
    a, b = Variable("a", Sort.ASSIGNMENT), Variable("b", Sort.ASSIGNMENT)
    is_a_change = may_be_asked(a) & may_be_asked(b) & agree_outside(GROUP, a, b)
    keeps_the_label = (is_a_change & bit(a).implies(bit(b)) & f(a)).implies(f(b))
    return ForAll(a, ForAll(b, keeps_the_label, (f(a) & f(b),)))


@word
def is_at_most_a_bit(inputs: Inputs) -> Expression:
    return for_members(inputs, lambda z: is_boolean(z) & is_subset(inputs, only(z)))


@word
def is_a_bottom_unit() -> Expression:
    is_proper = is_subset(GROUP, VARIABLES) & ~is_subset(VARIABLES, GROUP)
    return is_proper & ~is_at_most_a_bit(GROUP) & acts_through_the_bit()


def influence(x: Input) -> Number:
    return share(HIGH, x) - share(LOW, x)


@word
def is_most_influential(i: Input) -> Expression:
    return member(GROUP, i) & for_members(GROUP, lambda z: influence(z) <= influence(i))


@choice
def bottom_unit(*, group: Inputs, slopes: Row, bar: Number, is_strict: Bit, i: Input) -> Expression:
    unit = {GROUP: group, SLOPES: slopes, BAR: bar, IS_STRICT: is_strict}
    return substitute(is_a_bottom_unit() & is_most_influential(i), unit)


BOTTOM = IS_PREPARED.implies(one_unit.exists() | bottom_unit.exists())

# Step 3: a bit that overrules its unit can be left out of it.

X = Variable("x", Sort.INPUT)
IS_AN_OR, IS_AN_AND = bit(taking(LOW, X, HIGH)), ~bit(taking(HIGH, X, LOW))
"""That x alone can turn the bit on, or off: the paper's condition (3) or (4) fails."""

THE_REST: Values = {
    GROUP: without(GROUP, only(X)),
    BAR: BAR - ite(IS_AN_OR, share(LOW, X), share(HIGH, X)),
}

OVERRULING = all_of(
    [IS_PREPARED, is_a_bottom_unit(), member(GROUP, X), is_boolean(X), IS_AN_OR | IS_AN_AND]
).implies(substitute(acts_through_the_bit(), THE_REST))

# Steps 4 and 5: the search finds a decomposition, and ends.

DECOMPOSITION = IS_PREPARED.implies(one_unit.exists() | decomposition.exists())
LOOPS = IS_POSED.implies(the_search_ends())

# Step 6: the halves are smaller, and their networks join.

counted = define(
    "counted",
    [_SOME],
    leaf=ite(member(_SOME, INPUT), ONE, ZERO),
    plus=lambda left, right: left + right,
    unit=lambda body: body,
)


@pointwise
def non_boolean(z: Input) -> Expression:
    return member(VARIABLES, z) & ~is_boolean(z)


MEASURE = counted(TARGET, VARIABLES) + counted(TARGET, non_boolean())

INNER_TREE, OUTER_TREE = Variable("inner_tree", Sort.TREE), Variable("outer_tree", Sort.TREE)
INNER_WEIGHTS = Variable("inner_weights", Sort.ASSIGNMENT)
OUTER_WEIGHTS = Variable("outer_weights", Sort.ASSIGNMENT)

HALVES_ARE_SOLVED = substitute(solves(INNER_TREE, INNER_WEIGHTS), INNER) & substitute(
    solves(OUTER_TREE, OUTER_WEIGHTS), OUTER
)
JOINED_TREE = joined_tree(INNER_TREE, OUTER_TREE, OUTER_WEIGHTS)
JOINED_WEIGHTS = joined_weights(INNER_WEIGHTS, OUTER_WEIGHTS)

HALVES = SPLITS.implies(
    all_of(substitute(MEASURE, half) + ONE <= MEASURE for half in (INNER, OUTER))
    & HALVES_ARE_SOLVED.implies(solves(JOINED_TREE, JOINED_WEIGHTS))
)

STATEMENTS = {
    "hgm.theorem-1.repaired.proof": THEOREM_1,
    "hgm.theorem-1.step.projection": PROJECTION,
    "hgm.theorem-1.step.bottom": BOTTOM,
    "hgm.theorem-1.step.overruling": OVERRULING,
    "hgm.theorem-1.step.decomposition": DECOMPOSITION,
    "hgm.theorem-1.step.loops": LOOPS,
    "hgm.theorem-1.step.halves": HALVES,
}
"""By the id of the claim."""
