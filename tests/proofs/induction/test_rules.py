"""What each rule of the kernel gives, and what it says when it refuses. No solver is run."""

import copy

import pytest

from npn_proofs.engines.induction.expressions import (
    CONSTRUCTORS,
    FALSE,
    LEAF,
    PLUS,
    TRUE,
    UNIT,
    ZERO,
    ForAll,
    Function,
    Sort,
    Variable,
)
from npn_proofs.engines.induction.kernel import (
    FIELDS,
    GAIN,
    Theorem,
    by_induction,
    by_solver,
    define,
    generalised,
    induction_case,
    instance,
    obligations,
)
from tests.proofs.induction.support import assertions_in, refused, shown

pytestmark = pytest.mark.trusted

t, m, n = Variable("t", Sort.TREE), Variable("m", Sort.REAL), Variable("n", Sort.REAL)
P = Function("P", (Sort.TREE,), Sort.BOOL)
f = Function("f", (Sort.REAL,), Sort.REAL)


def cases_of(formula):
    return {each: by_solver(each.name, induction_case(t, formula, each)) for each in CONSTRUCTORS}


def define_size(parameters, **cases):
    fine = {"leaf": m, "plus": lambda left, right: left - right, "unit": lambda body: body * GAIN}
    return define("size", parameters, **fine | cases)


def test_a_definition_has_an_equation_for_each_constructor_and_no_obligation():
    size = define_size(iter([m]))
    assert size.parameters == (m,)
    assert size(t, n) == size.function(t, n)
    assert shown(*(size.equations[each].formula for each in CONSTRUCTORS)) == [
        "(= (size (leaf input) m) m)",
        "(= (size (plus left right) m) (- (size left m) (size right m)))",
        "(= (size (unit body threshold strict gain) m) (* (size body m) gain))",
    ]
    assert obligations(*size.equations.values()) == []


def test_a_case_cannot_use_the_value_that_another_case_was_handed():
    handed = []

    def plus(left, right):
        handed.extend([left, right])
        return left

    with refused(ValueError, "size: the case for unit has a stray variable"):
        define_size([m], plus=plus, unit=lambda _: handed[0])
    assert shown(*handed) == ["size", "size.2"]


def test_a_definition_says_why_it_is_refused():
    with refused(ValueError, "size: the parameters must be distinct variables, and not fields"):
        define_size([m, m])
    with refused(TypeError, "= takes Real, Real"):
        define_size([m], unit=lambda _: TRUE)


def test_an_instance_and_a_generalisation_hold_the_theorem_that_they_came_from():
    fact = by_solver("fact", m <= n)
    particular, general = instance(fact, {m: ZERO}), generalised(fact, m, f(m))
    assert (particular.formula, particular.premises) == (n >= ZERO, (fact,))
    assert (general.formula, general.premises) == (ForAll(m, m <= n, (f(m),)), (fact,))


def test_each_case_of_an_induction_assumes_the_formula_of_just_its_subtrees():
    assert shown(*(induction_case(t, P(t), each) for each in CONSTRUCTORS)) == [
        "(=> true (P (leaf input)))",
        "(=> (and (P left) (P right)) (P (plus left right)))",
        "(=> (P body) (P (unit body threshold strict gain)))",
    ]


def test_an_induction_rests_on_all_three_cases():
    theorem = by_induction(t, P(t), cases_of(P(t)))
    assert theorem.formula == P(t)
    assert [step.shows for step in obligations(theorem)] == ["leaf", "plus", "unit"]


@pytest.mark.parametrize("missing", [LEAF, PLUS, UNIT], ids=lambda each: each.name)
def test_an_induction_cannot_do_without_a_case(missing):
    cases = cases_of(P(t))
    del cases[missing]
    with pytest.raises(KeyError):
        by_induction(t, P(t), cases)
    with refused(ValueError, f"that is not the case for {missing.name}"):
        by_induction(
            t, P(t), cases_of(~P(t)) if missing is LEAF else cases | {missing: cases[LEAF]}
        )


class EqualToAll(Variable):
    """As the formula of a theorem, it would pass for every case of every induction."""

    __hash__ = Variable.__hash__

    def __eq__(self, other):
        return True

    def __invert__(self):
        return FALSE


@pytest.mark.parametrize("variable", [m, LEAF(*FIELDS[LEAF]), EqualToAll("t", Sort.TREE)])
def test_an_induction_is_over_a_variable_for_a_tree(variable):
    with refused(TypeError, "induction is over a variable for a tree"):
        by_induction(variable, P(t), cases_of(P(t)))


def test_an_induction_is_not_about_a_field():
    with refused(ValueError, "the formula of an induction cannot mention a field"):
        by_induction(t, GAIN <= ZERO, cases_of(GAIN <= ZERO))


def test_the_fields_of_a_node_cannot_be_changed():
    with pytest.raises(TypeError):
        FIELDS[LEAF] = FIELDS[LEAF]


def test_a_theorem_states_a_truth_of_the_kernel():
    with refused(TypeError, "a theorem states a truth"):
        by_solver("a number", ZERO)
    with refused(TypeError, "EqualToAll is no expression of the kernel"):
        by_solver("every case", EqualToAll("x", Sort.BOOL))


def test_what_only_compares_equal_to_a_theorem_is_none():
    real = by_solver("true", TRUE)

    class Alike:
        formula = FALSE

        def __hash__(self):
            return hash(real)

        def __eq__(self, other):
            return True

    for forge in (
        lambda: by_solver("false", FALSE, [real, Alike()]),
        lambda: by_solver("false", FALSE, [object.__new__(Theorem)]),
        lambda: type("Mine", (Theorem,), {}),
        Theorem,
    ):
        with refused(TypeError, "only the kernel makes theorems"):
            forge()
    with refused(TypeError, "a theorem cannot be copied or pickled"):
        copy.copy(real)


def test_an_obligation_sets_the_negated_formula_against_the_premises():
    first, second = by_solver("first", m <= n), by_solver("second", n <= ZERO)
    *_, step = obligations(by_solver("both", m <= ZERO, iter([first, second])))
    assert assertions_in(step.query) == ["(not (<= m 0.0))", "(<= m n)", "(<= n 0.0)"]


@pytest.mark.parametrize("shows", [None, ""])
def test_an_obligation_needs_no_description(shows):
    assert [step.shows for step in obligations(by_solver(shows, FALSE))] == [str(shows)]


def test_each_obligation_is_listed_once_and_after_the_nearest_that_it_rests_on():
    base = by_solver("base", m <= n)
    left = by_solver("left", TRUE, [instance(base, {m: ZERO})])
    right = by_solver("right", TRUE, [base])
    steps = obligations(by_solver("top", TRUE, [left, right]), base, by_solver("apart", TRUE))
    assert [(step.shows, [each.shows for each in step.after]) for step in steps] == [
        ("base", []),
        ("left", ["base"]),
        ("right", ["base"]),
        ("top", ["left", "right"]),
        ("apart", []),
    ]
