"""Step 2: a projection that no unit fits has a bottom unit.

On the rows that may be asked, a leaf is affine in the variables, and so is a sum of affine trees.
So is a unit over an affine sum, if that reads at most one variable, which is boolean. Take a lowest
unit that is not affine: its sum is, and reads more than a bit.
"""

from __future__ import annotations

from npn_proofs.engines.induction.aids import unit_excites
from npn_proofs.engines.induction.definitions import (
    G,
    fires,
    gain,
    has,
    holds,
    is_unit,
    threshold,
    value,
)
from npn_proofs.engines.induction.expressions import (
    FALSE,
    LEAF,
    PLUS,
    UNIT,
    ZERO,
    Expression,
    ForAll,
    Sort,
    Variable,
    all_of,
    at,
    contains,
    equal,
    ite,
    member,
    substitute,
)
from npn_proofs.engines.induction.kernel import (
    BODY,
    GAIN,
    INPUT,
    LEFT,
    RIGHT,
    STRICT,
    THRESHOLD,
    Values,
    define,
    generalised,
    instance,
    node,
)
from npn_proofs.engines.induction.theory.outputs import SIGNED_CONTEXT
from npn_proofs.engines.induction.theory.proving import H, T
from npn_proofs.theorem_1.figures import SAMPLE, VARIABLES
from npn_proofs.theorem_1.proof.fitting import FITS
from npn_proofs.theorem_1.proof.preparation import (
    ARE_INPUTS,
    ASKING,
    justified,
    on_the_target,
)
from npn_proofs.theorem_1.proof.sums import (
    ADDED,
    LINE,
    LONE_SLOPE,
    NEGATED,
    TIMES_ZERO,
    added,
    m,
    negated,
    r,
    s,
    slope,
    the_same,
)
from npn_proofs.theorem_1.proof.tools import (
    Reason,
    a,
    b,
    lemma,
    lemma_by_induction,
    p,
    q,
    rule,
    together,
    u,
    witness,
    x,
)
from npn_proofs.theorem_1.proof.unit import (
    ACTS,
    HAS_A_MOST_INFLUENTIAL,
    SHOWS_THE_BIT,
    STRONGEST,
    only_one_in,
)
from npn_proofs.theorem_1.recursion import one_unit
from npn_proofs.theorem_1.rows import (
    GREATEST,
    LEAST,
    TARGET,
    WEIGHTS,
    f,
    for_inputs,
    is_subset,
    one_of,
    times,
    weighted,
)
from npn_proofs.theorem_1.statements import (
    BAR,
    BOTTOM,
    CONTEXT,
    GROUP,
    IS_POSED,
    IS_STRICT,
    SLOPES,
    acts_through_the_bit,
    agree_outside,
    bit,
    bottom_unit,
    has_usual_values,
    is_a_bottom_unit,
    is_at_most_a_bit,
    is_well_posed,
    may_be_asked,
    passes,
    summed,
)
from npn_proofs.theorem_1.words import (
    Input,
    Number,
    Row,
    Tree,
    choice,
    pointwise,
    word,
)


@word
def is_affine_with(tree: Tree, slopes: Row, base: Number) -> Expression:
    row = Variable("row", Sort.ASSIGNMENT)
    is_so = equal(
        value(tree, weighted(WEIGHTS, row)), base + summed(TARGET, VARIABLES, slopes, row)
    )
    reads_its_own = for_inputs(lambda z: has(tree, z) | equal(at(slopes, z), ZERO), slopes)
    return reads_its_own & ForAll(row, may_be_asked(row).implies(is_so), (may_be_asked(row),))


@choice
def affine(tree: Tree, *, slopes: Row, base: Number) -> Expression:
    return is_affine_with(tree, slopes, base)


@pointwise
def lone(x: Input, amount: Number, z: Input) -> Expression:
    return ite(equal(z, x), amount, ZERO)


@pointwise
def support(slopes: Row, z: Input) -> Expression:
    return member(VARIABLES, z) & ~equal(at(slopes, z), ZERO)


def _one_share(slopes: Row, of: Input) -> Reason:
    is_lone = instance(LONE_SLOPE, {u: VARIABLES, SLOPES: slopes, x: of})
    return generalised(is_lone, a, may_be_asked(a)), instance(ARE_INPUTS, {x: of}), is_well_posed


_OWN_SLOPE = lone(x, at(WEIGHTS, x))
_FIXED_SHARE = ite(member(VARIABLES, x), ZERO, times(at(WEIGHTS, x), at(CONTEXT, x)))
_LEAF_IS_AFFINE = lemma(
    "a leaf is affine",
    IS_POSED.implies(affine.exists(LEAF(x))),
    (witness(affine, LEAF(x), _OWN_SLOPE, _FIXED_SHARE), _one_share(_OWN_SLOPE, x)),
    (is_affine_with, lone, has, value, weighted, may_be_asked, agree_outside),
)

(_G_SLOPES, _G_BASE), (_H_SLOPES, _H_BASE) = affine.values(G), affine.values(H)
_SUM_IS_AFFINE = lemma(
    "a sum of affine trees is affine",
    (affine.exists(G) & affine.exists(H)).implies(affine.exists(PLUS(G, H))),
    witness(affine, PLUS(G, H), added(_G_SLOPES, _H_SLOPES), _G_BASE + _H_BASE),
    rule(ADDED, summed(TARGET, u, added(p, q), a)),
    (affine, is_affine_with, added, has, value),
)

_GAIN = Variable("gain", Sort.REAL)
_OVER_G, _READ = UNIT(G, BAR, IS_STRICT, _GAIN), one_of(support(_G_SLOPES))
_START, _END = at(LEAST, _READ), at(GREATEST, _READ)


def _value_at(end: Number) -> Number:
    its_share = ite(member(VARIABLES, _READ), times(at(_G_SLOPES, _READ), end), ZERO)
    return ite(passes(_G_BASE + its_share), _GAIN, ZERO)


_RISE = _value_at(_END) - _value_at(_START)
_SLOPE = ite(one_of.exists(support(_G_SLOPES)), slope(_RISE, _START, _END), ZERO)
_READS_A_BIT = all_of([IS_POSED, affine.exists(G), is_at_most_a_bit(support(_G_SLOPES))])

_HAS_TWO_VALUES = lemma(
    "a unit over one bit has a value for each of its ends",
    (_READS_A_BIT & may_be_asked(a)).implies(
        equal(value(_OVER_G, weighted(WEIGHTS, a)), _value_at(at(a, _READ)))
    ),
    (_one_share(_G_SLOPES, _READ), only_one_in(support(_G_SLOPES), member(VARIABLES, x))),
    (affine, is_affine_with, support, value),
)

_UNIT_IS_AFFINE = lemma(
    "a unit over one bit is affine",
    _READS_A_BIT.implies(affine.exists(_OVER_G)),
    witness(affine, _OVER_G, lone(_READ, _SLOPE), _value_at(_START) - times(_SLOPE, _START)),
    generalised(_HAS_TWO_VALUES, a, may_be_asked(a)),
    (_one_share(lone(_READ, _SLOPE), _READ), instance(LINE, {m: _RISE, r: _START, s: _END})),
    (affine, is_affine_with, is_at_most_a_bit, support, one_of, lone, has, TIMES_ZERO),
    (may_be_asked, has_usual_values),
)

_body = define("body", [], leaf=node(LEAF), plus=lambda *_: node(PLUS), unit=lambda _: BODY)
_is_strict = define("is_strict", [], leaf=FALSE, plus=lambda *_: FALSE, unit=lambda _: STRICT)

_lowest = define(
    "lowest",
    [VARIABLES, SAMPLE, CONTEXT],
    leaf=node(LEAF),
    plus=lambda left, right: ite(affine.exists(LEFT), right, left),
    unit=lambda body: ite(affine.exists(BODY), node(UNIT), body),
)
"""A unit that is not affine, though its sum is."""

_LOWEST = _lowest(T, VARIABLES, SAMPLE, CONTEXT)
_LOWEST_SLOPES, _ = affine.values(_body(_LOWEST))

_HAS_A_LOWEST = lemma_by_induction(
    "a tree that is not affine has a lowest unit that is not",
    (IS_POSED & ~affine.exists(T)).implies(
        all_of([holds(T, _LOWEST), is_unit(_LOWEST), affine.exists(_body(_LOWEST))])
        & ~is_at_most_a_bit(support(_LOWEST_SLOPES))
    ),
    instance(_LEAF_IS_AFFINE, {x: INPUT}),
    instance(_SUM_IS_AFFINE, {G: LEFT, H: RIGHT}),
    instance(_UNIT_IS_AFFINE, {G: BODY, BAR: THRESHOLD, IS_STRICT: STRICT, _GAIN: GAIN}),
    (_lowest, _body, holds, is_unit),
)

_PARTS = lemma_by_induction(
    "a unit is made of its parts",
    is_unit(T).implies(equal(T, UNIT(_body(T), threshold(T), _is_strict(T), gain(T)))),
    (is_unit, _body, threshold, _is_strict, gain),
)

_SLOPES, _BASE = affine.values(_body(G))
_AS_IT_IS: Values = {
    GROUP: support(_SLOPES),
    SLOPES: _SLOPES,
    BAR: threshold(G) - _BASE,
    IS_STRICT: _is_strict(G),
}
"""The unit `G`, over the variables."""

_TURNED: Values = {
    GROUP: support(_SLOPES),
    SLOPES: negated(_SLOPES),
    BAR: _BASE - threshold(G),
    IS_STRICT: ~_is_strict(G),
}
"""Its negation, for a `G` that can only turn the label off."""

_HAS_AN_AFFINE_SUM = is_unit(G) & affine.exists(_body(G))
_FIRES = fires(G, weighted(WEIGHTS, a))
_IS_A_BIT = generalised(
    lemma(
        "a unit over an affine sum is a bit of the variables",
        (_HAS_AN_AFFINE_SUM & may_be_asked(a)).implies(
            equal(_FIRES, substitute(bit(a), _AS_IT_IS))
            & equal(~_FIRES, substitute(bit(a), _TURNED))
        ),
        the_same((VARIABLES, _SLOPES, a), (support(_SLOPES), _SLOPES, a)),
        (instance(NEGATED, {u: support(_SLOPES), p: _SLOPES}), instance(_PARTS, {T: G})),
        (affine, is_affine_with, support, fires, TIMES_ZERO),
    ),
    a,
    may_be_asked(a),
)

_IS_A_CHANGE = agree_outside(support(_SLOPES), a, b)
_TURNS_ON = _FIRES.implies(substitute(_FIRES, {a: b}))
_TURNS_OFF = substitute(_FIRES, {a: b}).implies(_FIRES)
_EXCITES = unit_excites(TARGET, G)
_IS_LOWEST = all_of([is_well_posed(), holds(TARGET, G), _HAS_AN_AFFINE_SUM])

_PUSHES_ONE_WAY = lemma(
    "the label follows a unit over an affine sum in one direction",
    all_of([_IS_LOWEST, _IS_A_CHANGE, ite(_EXCITES, _TURNS_ON, _TURNS_OFF), f(a)]).implies(f(b)),
    (on_the_target(SIGNED_CONTEXT.theorem, a, b), instance(_PARTS, {T: G})),
    (is_well_posed, affine, is_affine_with, support, agree_outside, has, f, weighted),
)

_ACTS = lemma(
    "the inputs of a unit over an affine sum act through its bit, or through the negation",
    _IS_LOWEST.implies(
        ite(
            _EXCITES,
            substitute(acts_through_the_bit(), _AS_IT_IS),
            substitute(acts_through_the_bit(), _TURNED),
        )
    ),
    (rule(_PUSHES_ONE_WAY, together(f(a), f(b))), _IS_A_BIT, acts_through_the_bit),
)

_IS_THE_LABEL = lemma(
    "a bit over all the variables is the label",
    all_of([ACTS, is_subset(VARIABLES, GROUP), member(GROUP, x), contains(SAMPLE, b)]).implies(
        equal(f(b), bit(b))
    ),
    (SHOWS_THE_BIT, justified(x), ASKING, acts_through_the_bit, may_be_asked, agree_outside),
)

_IS_ONE_OR_A_PART = lemma(
    "a group that acts through a bit is the whole problem, or a bottom unit",
    (ACTS & ~is_at_most_a_bit(GROUP)).implies(one_unit.exists() | bottom_unit.exists()),
    rule(_IS_THE_LABEL, together(member(GROUP, x), contains(SAMPLE, b))),
    (FITS, HAS_A_MOST_INFLUENTIAL, witness(bottom_unit, GROUP, SLOPES, BAR, IS_STRICT, STRONGEST)),
    (is_a_bottom_unit, is_at_most_a_bit),
)

_AFFINE_TOP_FITS = lemma(
    "if the top unit has an affine sum, one unit fits",
    (IS_POSED & affine.exists(_body(TARGET))).implies(one_unit.exists()),
    [instance(each, {G: TARGET}) for each in (instance(FITS, _AS_IT_IS), _IS_A_BIT)],
    (ASKING, is_well_posed, support, f),
)

_AT_THE_LOWEST = {G: substitute(_LOWEST, {T: _body(TARGET)})}

HAS_A_BOTTOM_UNIT = lemma(
    "one unit fits, or there is a bottom unit",
    BOTTOM,
    (_AFFINE_TOP_FITS, instance(_HAS_A_LOWEST, {T: _body(TARGET)}), instance(_PARTS, {T: TARGET})),
    instance(_ACTS, _AT_THE_LOWEST),
    [instance(instance(_IS_ONE_OR_A_PART, way), _AT_THE_LOWEST) for way in (_AS_IT_IS, _TURNED)],
    (is_well_posed, holds, support),
)
