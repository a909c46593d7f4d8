"""Section 4: a variable that is not idle has a justifying row. And which rows may be asked."""

from __future__ import annotations

from npn_proofs.engines.induction.definitions import A, has
from npn_proofs.engines.induction.expressions import Expression, all_of, at, contains, equal, member
from npn_proofs.engines.induction.kernel import Theorem, generalised, instance
from npn_proofs.engines.induction.theory.outputs import LOCAL, SIGNED
from npn_proofs.engines.induction.theory.proving import B, T
from npn_proofs.theorem_1.figures import (
    HIGH,
    LOW,
    RESTING,
    SAMPLE,
    VARIABLES,
    falls,
    high,
    idle,
    is_boolean,
    justifying,
    low,
    resting,
)
from npn_proofs.theorem_1.proof.sums import product_is_between
from npn_proofs.theorem_1.proof.tools import a, b, c, lemma, rule, w, witness, x
from npn_proofs.theorem_1.rows import (
    GREATEST,
    LEAST,
    TARGET,
    WEIGHTS,
    f,
    for_inputs,
    is_between,
    is_subset,
    mixed,
    taking,
    weighted,
)
from npn_proofs.theorem_1.statements import (
    IS_PREPARED,
    agree_outside,
    has_usual_values,
    is_a_projection,
    is_well_posed,
    may_be_asked,
)
from npn_proofs.theorem_1.words import Input, Row


def on_the_target(fact: Theorem, first: Row, second: Row) -> Theorem:
    """A fact about all trees and two assignments, for the target at two rows."""
    return instance(fact, {T: TARGET, A: weighted(WEIGHTS, first), B: weighted(WEIGHTS, second)})


_SAME_LABEL = lemma(
    "equal rows have one label",
    for_inputs(lambda z: equal(at(a, z), at(b, z)), a).implies(equal(f(a), f(b))),
    (on_the_target(LOCAL.theorem, a, b), f, weighted),
)


def same_label(first: Row, second: Row) -> Theorem:
    return instance(_SAME_LABEL, {a: first, b: second})


_AT_LEAST, _AT_C, _AT_GREATEST = (taking(b, x, row) for row in (LEAST, c, GREATEST))
_ENDS_AGREE = equal(f(_AT_LEAST), f(_AT_GREATEST))

_UNATE = lemma(
    "a label that both ends give holds between them",
    (is_well_posed() & is_between(c, x) & _ENDS_AGREE).implies(equal(f(_AT_C), f(_AT_LEAST))),
    [on_the_target(SIGNED.theorem, end, _AT_C) for end in (_AT_LEAST, _AT_GREATEST)],
    [on_the_target(SIGNED.theorem, _AT_C, end) for end in (_AT_LEAST, _AT_GREATEST)],
    (product_is_between(WEIGHTS, c, x), is_well_posed, f, weighted),
)

_CAN_REST = lemma(
    "a row that the ends of a variable do not justify lets it rest anywhere",
    all_of([is_well_posed(), is_between(b, x), is_between(c, x), _ENDS_AGREE]).implies(
        equal(f(_AT_C), f(b))
    ),
    (_UNATE, instance(_UNATE, {c: b}), same_label(taking(b, x, b), b)),
)

ARE_INPUTS = lemma(
    "the variables are inputs of the target",
    (is_a_projection() & member(VARIABLES, x)).implies(has(TARGET, x)),
    is_a_projection,
)

RESTS_BETWEEN = lemma(
    "a variable rests between its ends",
    is_well_posed().implies(is_between(RESTING, x)),
    (witness(resting, VARIABLES, SAMPLE, LEAST), resting, is_well_posed),
)

IS_JUSTIFIED = lemma(
    "a variable that is not idle has a justifying row",
    (IS_PREPARED & member(VARIABLES, x)).implies(justifying.exists(x)),
    (witness(idle, x), RESTS_BETWEEN, is_a_projection),
    generalised(witness(justifying, x, b), b, contains(SAMPLE, b)),
    generalised(instance(_CAN_REST, {c: RESTING}), b, contains(SAMPLE, b)),
)

_SHOWN_BY = justifying(x)
_JUSTIFIED = lemma(
    "on its justifying row, a variable gives the label 0 when low, and 1 when high",
    (IS_PREPARED & member(VARIABLES, x)).implies(
        contains(SAMPLE, _SHOWN_BY) & ~f(taking(_SHOWN_BY, x, LOW)) & f(taking(_SHOWN_BY, x, HIGH))
    ),
    (IS_JUSTIFIED, justifying, low, high, falls),
    [
        same_label(taking(_SHOWN_BY, x, oriented), taking(_SHOWN_BY, x, end))
        for oriented in (LOW, HIGH)
        for end in (LEAST, GREATEST)
    ],
)


def justified(variable: Input) -> Theorem:
    return instance(_JUSTIFIED, {x: variable})


def _of_asking(shows: str, formula: Expression) -> Theorem:
    words = (may_be_asked, has_usual_values, agree_outside, is_boolean, low, high)
    return lemma(shows, formula, words, is_well_posed, is_a_projection)


ASKING = [
    _of_asking(
        "the ends are usual values",
        is_well_posed().implies(has_usual_values(LOW) & has_usual_values(HIGH)),
    ),
    rule(
        _of_asking(
            "a row of the sample may be asked",
            (is_a_projection() & contains(SAMPLE, a)).implies(may_be_asked(a)),
        ),
        contains(SAMPLE, a),
    ),
    rule(
        _of_asking(
            "a row that may be asked has usual values", may_be_asked(a).implies(has_usual_values(a))
        ),
        may_be_asked(a),
    ),
    rule(
        _of_asking(
            "a row may still be asked when a variable has moved",
            (may_be_asked(a) & member(VARIABLES, x) & has_usual_values(b)).implies(
                may_be_asked(taking(a, x, b))
            ),
        ),
        taking(a, x, b),
    ),
    rule(
        _of_asking(
            "a row may still be asked when several variables have moved",
            (may_be_asked(a) & is_subset(w, VARIABLES) & has_usual_values(b)).implies(
                may_be_asked(mixed(w, b, a))
            ),
        ),
        mixed(w, b, a),
    ),
]
"""Every row that the figures build may be asked."""
