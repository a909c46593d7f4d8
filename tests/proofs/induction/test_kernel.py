"""Every way to get a theorem that is not one must fail."""

import copy
import dataclasses
import pickle
from fractions import Fraction

import pytest

from npn_proofs.engines.induction.definitions import A, X, has, is_unit, read_once, value
from npn_proofs.engines.induction.expressions import (
    CONSTRUCTORS,
    FALSE,
    LEAF,
    PLUS,
    TRUE,
    UNIT,
    ZERO,
    Constant,
    ForAll,
    Sort,
    Variable,
    equal,
)
from npn_proofs.engines.induction.kernel import (
    BODY,
    GAIN,
    INPUT,
    LEFT,
    Theorem,
    by_induction,
    by_solver,
    define,
    generalised,
    induction_case,
    instance,
    node,
    obligations,
)
from npn_proofs.engines.induction.theory import proving, shape
from npn_proofs.engines.induction.theory.proving import T
from tests.proofs.induction.support import open_steps

pytestmark = pytest.mark.trusted


def cases_of(formula):
    words = proving.words_in(formula)
    return {
        each: by_solver(
            each.name, induction_case(T, formula, each), proving.unfoldings(each, words)
        )
        for each in CONSTRUCTORS
    }


def test_a_true_fact_has_an_obligation_for_each_constructor_and_none_is_open():
    assert len(obligations(shape.SOURCES)) == 3
    assert open_steps(shape.SOURCES) == []


@pytest.mark.parametrize(
    ("formula", "failing"),
    [
        (FALSE, ["leaf"]),
        (~is_unit(T), ["unit"]),
        (read_once(T), ["plus"]),
        (~has(T, X), ["leaf"]),
    ],
)
def test_a_false_fact_leaves_just_its_own_case_open(formula, failing):
    assert open_steps(by_induction(T, formula, cases_of(formula))) == failing


def test_two_theorems_of_one_name_keep_their_own_obligations():
    bad = by_solver("same", FALSE)
    worse = by_solver("same", FALSE, [bad])
    assert worse.premises == (bad,)
    first, second = obligations(worse)
    assert (first.after, second.after) == ((), (first,))
    assert open_steps(worse) == ["same"]


def test_an_obligation_is_not_lost_behind_other_rules():
    bad = by_solver("bad", has(T, X))
    hidden = generalised(instance(bad, {T: LEFT}), X)
    assert open_steps(hidden) == ["bad"]


@pytest.mark.parametrize(
    "forge",
    [
        Theorem,
        lambda: dataclasses.replace(shape.SOURCES, formula=FALSE),
        lambda: copy.copy(shape.SOURCES),
        lambda: copy.deepcopy(shape.SOURCES),
        lambda: pickle.dumps(shape.SOURCES),
        lambda: setattr(shape.SOURCES, "formula", FALSE),
        lambda: object.__setattr__(shape.SOURCES, "formula", FALSE),
        lambda: type("Mine", (Theorem,), {}),
        lambda: object.__new__(Theorem).formula,
        lambda: obligations(object.__new__(Theorem)),
        lambda: by_solver("false", FALSE, [type("Alike", (), {"formula": FALSE})()]),
        lambda: instance(type("Alike", (), {"formula": FALSE})(), {}),
    ],
)
def test_a_theorem_cannot_be_forged(forge):
    with pytest.raises((TypeError, AttributeError)):
        forge()


def test_induction_needs_the_very_case_for_each_constructor():
    formula = ~is_unit(T)
    cases = cases_of(formula)
    with pytest.raises(KeyError):
        by_induction(T, formula, {LEAF: cases[LEAF], PLUS: cases[PLUS]})
    for constructor in CONSTRUCTORS:
        with pytest.raises(ValueError, match=f"not the case for {constructor.name}"):
            by_induction(T, formula, cases | {constructor: by_solver("true", TRUE)})


def test_induction_refuses_a_formula_about_a_field():
    """Or "every tree has the input `INPUT`" would follow, case by case."""
    formula = has(T, INPUT)
    assert all(open_steps(case) == [] for case in cases_of(formula).values())
    with pytest.raises(ValueError, match="cannot mention a field"):
        by_induction(T, formula, cases_of(formula))


def test_an_instance_cannot_be_captured_or_change_its_sort():
    n, m = Variable("n", Sort.REAL), Variable("m", Sort.REAL)
    some_differs = by_solver("true", ~ForAll(m, equal(n, m)))
    with pytest.raises(ValueError, match="capture"):
        instance(some_differs, {n: m})
    with pytest.raises(TypeError, match="own sort"):
        instance(some_differs, {n: TRUE})
    assert instance(some_differs, {m: ZERO}).formula == some_differs.formula


@pytest.mark.parametrize(
    ("parameters", "cases", "message"),
    [
        ([], {"leaf": value(node(LEAF), A)}, "stray variable"),
        ([], {"leaf": GAIN}, "stray variable"),
        ([A], {"plus": lambda *_: value(BODY, A)}, "stray variable"),
        ([A, A], {}, "distinct variables"),
        ([GAIN], {}, "not fields"),
        ([ZERO], {}, "distinct variables"),
    ],
)
def test_a_definition_that_might_be_inconsistent_is_refused(parameters, cases, message):
    fine = {"leaf": ZERO, "plus": lambda left, right: left + right, "unit": lambda body: body}
    with pytest.raises(ValueError, match=message):
        define("f", parameters, **fine | cases)


def test_a_definition_recurses_on_the_subtrees():
    one = Constant(Fraction(1))
    leaves = define("leaves", [], leaf=one, plus=lambda a, b: a + b, unit=lambda body: body)
    formula = leaves(T) >= one
    cases = {
        each: by_solver(each.name, induction_case(T, formula, each), [leaves.equations[each]])
        for each in CONSTRUCTORS
    }
    assert open_steps(by_induction(T, formula, cases)) == []
    assert leaves.equations[UNIT].formula == equal(leaves(node(UNIT)), leaves(BODY))
