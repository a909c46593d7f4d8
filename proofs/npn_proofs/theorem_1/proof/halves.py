"""Steps 1 and 6: the smaller problems are projections, and their networks solve the whole."""

from __future__ import annotations

from npn_proofs.engines.induction import definitions
from npn_proofs.engines.induction.definitions import (
    A,
    fires,
    for_inputs_of,
    has,
    is_unit,
    read_once,
    summand,
    value,
)
from npn_proofs.engines.induction.expressions import (
    LEAF,
    PLUS,
    UNIT,
    ZERO,
    Expression,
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
    INPUT,
    LEFT,
    RIGHT,
    Theorem,
    Values,
    generalised,
    instance,
)
from npn_proofs.engines.induction.theory.outputs import LOCAL
from npn_proofs.engines.induction.theory.proving import B, H, T
from npn_proofs.engines.induction.theory.shape import SOURCES
from npn_proofs.theorem_1.figures import (
    HIGH,
    LOW,
    RESTING,
    SAMPLE,
    VARIABLES,
    collapsed,
    decomposition,
    figure_7,
    high,
    idle,
    inner_row,
    is_boolean,
    is_trivial,
    justifying,
    low,
    partner,
    the_search_ends,
    violation,
)
from npn_proofs.theorem_1.proof.loops import FIGURE_8_GROWS, LOOPS_END
from npn_proofs.theorem_1.proof.preparation import ARE_INPUTS, justified
from npn_proofs.theorem_1.proof.sums import TIMES_ZERO, fewer, r, s
from npn_proofs.theorem_1.proof.tools import (
    Reason,
    a,
    b,
    c,
    j,
    lemma,
    lemma_by_induction,
    rule,
    witness,
    x,
)
from npn_proofs.theorem_1.recursion import (
    INNER,
    OUTER,
    RESTED,
    X_I,
    W,
    grafted,
    inner_sample,
    outer_sample,
    rested_sample,
    solves,
    with_gain,
)
from npn_proofs.theorem_1.rows import (
    f,
    is_subset,
    one_of,
    only,
    output,
    taking,
    times,
    weighted,
    without,
)
from npn_proofs.theorem_1.statements import (
    HALVES,
    HALVES_ARE_SOLVED,
    INNER_AT,
    INNER_TREE,
    INNER_WEIGHTS,
    IS_POSED,
    JOINED_TREE,
    JOINED_WEIGHTS,
    MEASURE,
    ONE,
    OUTER_AT,
    OUTER_TREE,
    OUTER_WEIGHTS,
    PROJECTION,
    RESTED_AT,
    SPLITS,
    is_a_projection,
    is_well_posed,
    non_boolean,
)
from npn_proofs.theorem_1.words import Input, Inputs, Tree, word

_A = justifying(X_I)

_IS_A_SPLIT = lemma(
    "W holds x_i and only variables, and is not trivial",
    SPLITS.implies(
        all_of([member(W, X_I), is_subset(W, VARIABLES), ~is_trivial(X_I, W), contains(SAMPLE, _A)])
    ),
    (decomposition, partner, figure_7, FIGURE_8_GROWS, LOOPS_END, the_search_ends, justified(X_I)),
)


def _is_a_projection(shows: str, when: Expression, problem: Values, *reasons: Reason) -> Theorem:
    formula = when.implies(substitute(is_a_projection(), problem))
    return lemma(f"{shows} is a projection", formula, reasons, is_a_projection, is_well_posed)


_DROPS = IS_POSED & idle.exists()

ARE_PROJECTIONS = lemma(
    "each smaller problem is a projection",
    PROJECTION,
    _is_a_projection(
        "the problem without an idle variable", _DROPS, RESTED_AT, rested_sample, idle
    ),
    _is_a_projection("the inner half", SPLITS, INNER_AT, inner_sample, _IS_A_SPLIT),
    _is_a_projection(
        "the outer half", SPLITS, OUTER_AT, (outer_sample, _IS_A_SPLIT, collapsed, low, high)
    ),
)

# The measure


def _is_smaller(
    shows: str, when: Expression, problem: Values, lost: Input, *reasons: Reason
) -> Theorem:
    """It has `lost` a variable, or else x_i has become boolean."""
    not_boolean = substitute(non_boolean(), problem)
    return lemma(
        f"{shows} is smaller",
        when.implies(substitute(MEASURE, problem) + ONE <= MEASURE),
        (fewer(problem[VARIABLES], VARIABLES, lost), fewer(not_boolean, non_boolean(), X_I)),
        (reasons, non_boolean, is_boolean, rule(ARE_INPUTS, member(VARIABLES, x))),
    )


def _one_of(inputs: Inputs) -> Reason:
    return one_of, generalised(witness(one_of, inputs, x), x, member(W, x))


_OUTSIDE, _HIDDEN = without(VARIABLES, W), without(W, only(X_I))

RESTED_IS_SMALLER = _is_smaller(
    "the problem without an idle variable", _DROPS, RESTED, idle(), (idle, rested_sample)
)
_INNER_IS_SMALLER = _is_smaller(
    "the inner half",
    SPLITS,
    INNER,
    one_of(_OUTSIDE),
    (_one_of(_OUTSIDE), _IS_A_SPLIT, inner_sample),
)
_OUTER_IS_SMALLER = _is_smaller(
    "the outer half",
    SPLITS,
    OUTER,
    one_of(_HIDDEN),
    (_one_of(_HIDDEN), _IS_A_SPLIT, outer_sample, collapsed, low, high),
)

# The networks

_LOCAL = LOCAL.theorem
_RESTED_ROW = taking(b, idle(), RESTING)

RESTED_SOLVES = lemma(
    "a network for the problem without an idle variable solves the whole",
    (idle.exists() & substitute(solves(H, c), RESTED)).implies(solves(H, c)),
    generalised(
        lemma(
            "a network that ignores an idle variable gives a row and the rested row one label",
            (equal(at(c, idle()), ZERO) & contains(SAMPLE, b)).implies(
                equal(output(H, c, b), output(H, c, _RESTED_ROW))
                & contains(rested_sample(), _RESTED_ROW)
            ),
            instance(_LOCAL, {T: H, A: weighted(c, b), B: weighted(c, _RESTED_ROW)}),
            (weighted, TIMES_ZERO, rested_sample),
        ),
        b,
        contains(SAMPLE, b),
    ),
    (solves, idle),
)

_GRAFTED = grafted(T, x, H, r)

_GRAFT_HAS = lemma_by_induction(
    "a graft has the subtree's inputs in place of x",
    equal(has(_GRAFTED, j), (has(T, j) & ~equal(j, x)) | (has(T, x) & has(H, j))),
    (grafted, has),
)
_GRAFTS_HAVE = rule(_GRAFT_HAS, has(_GRAFTED, j))


@word
def _are_apart(tree: Tree) -> Expression:
    return for_inputs_of(tree, lambda z: equal(z, x) | ~has(H, z))


_HAS_J = {kind: instance(each, {definitions.X: j}) for kind, each in has.equations.items()}
_INPUTS_OF_THE_NODE = [
    instance(_HAS_J[LEAF], {j: INPUT}),
    generalised(_HAS_J[PLUS], j, has(LEFT, j), has(RIGHT, j)),
    generalised(_HAS_J[UNIT], j, has(BODY, j)),
]
"""In a case of an induction, a solver is to work out which those are."""

_GRAFT_IS_A_NETWORK = lemma_by_induction(
    "a graft reads each input once",
    is_unit(T).implies(is_unit(_GRAFTED))
    & all_of([read_once(T), read_once(H), _are_apart(T)]).implies(read_once(_GRAFTED)),
    (grafted, has, read_once, is_unit, _are_apart, _GRAFTS_HAVE, _INPUTS_OF_THE_NODE),
)


@word
def _agree_but_at_x(tree: Tree) -> Expression:
    return for_inputs_of(tree, lambda z: equal(z, x) | equal(at(a, z), at(b, z)))


_GRAFT_COMPUTES = lemma_by_induction(
    "a graft computes the same, if the subtree gives what x gave",
    all_of([read_once(T), _agree_but_at_x(T), equal(at(b, x), r + value(H, a))]).implies(
        equal(value(T, b), value(_GRAFTED, a) + ite(summand(T, x), r, ZERO))
        & is_unit(T).implies(equal(fires(T, b), fires(_GRAFTED, a)))
    ),
    (grafted, has, read_once, is_unit, value, fires, summand, _agree_but_at_x),
    _INPUTS_OF_THE_NODE,
    rule(instance(SOURCES, {definitions.X: x}), summand(T, x)),
)

_REGAINED = with_gain(T, s)
_ONLY_THE_GAIN_CHANGES = lemma_by_induction(
    "a new gain changes nothing else",
    is_unit(T).implies(
        equal(value(_REGAINED, a), ite(fires(T, a), s, ZERO))
        & equal(has(_REGAINED, j), has(T, j))
        & equal(read_once(_REGAINED), read_once(T))
    ),
    (with_gain, is_unit, value, fires, has, read_once),
)

_OFF, _ON = (times(at(OUTER_WEIGHTS, X_I), at(end, X_I)) for end in (LOW, HIGH))
_THE_GRAFT = {T: OUTER_TREE, x: X_I, H: with_gain(INNER_TREE, _ON - _OFF), r: _OFF}
_JOINED_ROW = weighted(JOINED_WEIGHTS, b)
_INNER_ROW, _OUTER_ROW = inner_row(X_I, W, b), collapsed(X_I, W, b)
_THE_SUBTREE = generalised(
    instance(_ONLY_THE_GAIN_CHANGES, {T: INNER_TREE, s: _ON - _OFF, a: _JOINED_ROW}),
    j,
    has(_THE_GRAFT[H], j),
)

_ARE_IN_THE_HALVES = lemma(
    "a row gives one to each half",
    (SPLITS & contains(SAMPLE, b)).implies(
        contains(inner_sample(), _INNER_ROW)
        & contains(outer_sample(), _OUTER_ROW)
        & equal(f(_OUTER_ROW), f(b))
    ),
    (inner_sample, outer_sample, decomposition, witness(violation, X_I, W, b)),
)

_WITH_NEW_GAIN = instance(
    _ONLY_THE_GAIN_CHANGES, {T: INNER_TREE, s: _ON - _OFF, a: _JOINED_ROW, j: X_I}
)

_GIVES_THE_LABEL = lemma(
    "the joined network gives a row its label",
    all_of([SPLITS, HALVES_ARE_SOLVED, contains(SAMPLE, b)]).implies(
        equal(output(JOINED_TREE, JOINED_WEIGHTS, b), f(b))
    ),
    instance(_LOCAL, {T: INNER_TREE, A: _JOINED_ROW, B: weighted(INNER_WEIGHTS, _INNER_ROW)}),
    instance(
        _GRAFT_COMPUTES, {**_THE_GRAFT, a: _JOINED_ROW, b: weighted(OUTER_WEIGHTS, _OUTER_ROW)}
    ),
    (_ARE_IN_THE_HALVES, _WITH_NEW_GAIN, _IS_A_SPLIT),
    (solves, _agree_but_at_x, weighted, collapsed),
)

HALVES_JOIN = lemma(
    "the halves are smaller, and their networks join",
    HALVES,
    (_INNER_IS_SMALLER, _OUTER_IS_SMALLER, generalised(_GIVES_THE_LABEL, b, contains(SAMPLE, b))),
    (instance(_GRAFT_IS_A_NETWORK, _THE_GRAFT), _GRAFTS_HAVE, _THE_SUBTREE, _WITH_NEW_GAIN),
    (_IS_A_SPLIT, solves, _are_apart),
)
