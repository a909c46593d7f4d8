"""The rules that make new functions add no contradiction, and `also_at` no false hypothesis."""

from fractions import Fraction

import pytest

from npn_proofs.engines.induction import expressions, kernel
from npn_proofs.engines.induction.expressions import (
    CONSTRUCTORS,
    FALSE,
    LEAF,
    PLUS,
    TRUE,
    UNIT,
    ZERO,
    Constant,
    Expression,
    ForAll,
    Sort,
    Variable,
    at,
    contains,
    equal,
    member,
)
from npn_proofs.engines.induction.kernel import (
    BODY,
    GAIN,
    INPUT,
    LEFT,
    abbreviate,
    by_induction,
    by_solver,
    choose,
    collect,
    define,
    induction_case,
    instance,
    obligations,
)
from tests.proofs.induction.support import open_steps, refused, shown

pytestmark = pytest.mark.trusted

k, m, n = (Variable(name, Sort.REAL) for name in "kmn")
x, y = Variable("x", Sort.INPUT), Variable("y", Sort.INPUT)
a, t, p = Variable("a", Sort.ASSIGNMENT), Variable("t", Sort.TREE), Variable("p", Sort.BOOL)
ONE = Constant(Fraction(1))

STRAY = "new has a stray variable"
NOT_DISTINCT = "new: the parameters must be distinct variables, and not fields"


class Secretive(Variable):
    """It hides that it is free."""

    free = frozenset()


class Alike(Expression):
    sort, free = Sort.BOOL, frozenset()

    def implies(self, other):
        return FALSE


def follows(formula, *premises):
    return open_steps(by_solver("it", formula, premises)) == []


def test_an_abbreviation_has_one_equation_and_no_obligation():
    difference, equation = abbreviate("difference", iter([m, n, x]), m - n)
    assert (difference.takes, difference.gives) == ((Sort.REAL, Sort.REAL, Sort.INPUT), Sort.REAL)
    assert shown(equation.formula) == ["(= (difference m n x) (- m n))"]
    assert obligations(equation) == []


def test_two_abbreviations_of_one_name_do_not_contradict_each_other():
    (yes, is_true), (no, is_false) = abbreviate("new", [], TRUE), abbreviate("new", [], FALSE)
    assert follows(yes() & ~no(), is_true, is_false)
    assert not follows(FALSE, is_true, is_false)


@pytest.mark.parametrize(
    ("element", "value", "sort", "equation"),
    [
        (x, at(a, x) + m, Sort.ASSIGNMENT, "(= (at (new a m) x) (+ (at a x) m))"),
        (x, at(a, x) <= m, Sort.SET, "(= (member (new a m) x) (<= (at a x) m))"),
        (
            Variable("b", Sort.ASSIGNMENT),
            m <= m,
            Sort.SAMPLE,
            "(= (contains (new a m) b) (<= m m))",
        ),
    ],
)
def test_a_collection_is_known_by_its_value_at_each_element(element, value, sort, equation):
    function, theorem = collect("new", iter([a, m]), element, value)
    assert (function.takes, function.gives) == ((Sort.ASSIGNMENT, Sort.REAL), sort)
    assert shown(theorem.formula) == [equation]
    assert obligations(theorem) == []


def test_z3_reads_a_set_and_a_sample_by_their_equations():
    only, has_only = collect("only", [y], x, equal(x, y))
    assert follows(member(only(y), y), instance(has_only, {x: y}))
    assert not follows(member(only(y), x), has_only, instance(has_only, {x: y}))
    low, is_low = collect("low", [x], a, at(a, x) <= ZERO)
    assert follows(contains(low(x), a).implies(at(a, x) <= ONE), is_low)
    assert not follows(contains(low(x), a), is_low)


@pytest.mark.parametrize(
    ("element", "value"),
    [(x, x), (a, ZERO), (m, TRUE), (t, TRUE), (Variable("s", Sort.SET), TRUE), (x, a)],
)
def test_nothing_else_can_be_collected(element, value):
    """Above all no set of sets, which would let Russell's paradox in."""
    with refused(TypeError, "new: that is no assignment, set or sample"):
        collect("new", [], element, value)


def test_a_choice_has_a_function_for_each_unknown_and_no_obligation():
    functions, is_met = choose("new", iter([k]), iter([m, p]), p & (k <= m))
    assert [(each.takes, each.gives) for each in functions] == [
        ((Sort.REAL,), Sort.REAL),
        ((Sort.REAL,), Sort.BOOL),
    ]
    assert shown(is_met.formula) == ["(=> (and p (<= k m)) (and (new k) (<= k (new.2 k))))"]
    assert obligations(is_met) == []


def test_of_a_choice_only_its_condition_is_known():
    (above,), is_met = choose("above", [k], [m], ~(m <= k))
    witnessed = instance(is_met, {m: k + ONE})
    assert follows(~(above(k) <= k), witnessed)
    assert not follows(equal(above(k), k + ONE), witnessed)


def test_a_choice_that_cannot_be_made_says_nothing():
    (between,), is_met = choose("between", [k], [m], ~(m <= k) & (m <= k))
    assert not follows(between(k) <= k, is_met, instance(is_met, {m: between(k)}))


def test_two_unknowns_of_one_sort_are_chosen_apart():
    (low, high), is_met = choose("new", [], [m, n], ~(n <= m))
    witnessed = instance(is_met, {m: ZERO, n: ONE})
    assert follows(~(high() <= low()), witnessed)
    assert not follows(FALSE, witnessed)


@pytest.mark.parametrize(
    ("rule", "arguments", "message"),
    [
        (abbreviate, ([m], m + n), STRAY),
        (abbreviate, ([], GAIN), STRAY),
        (abbreviate, ([], ForAll(m, m <= n)), STRAY),
        (abbreviate, ([m, m], m), NOT_DISTINCT),
        (abbreviate, ([ZERO], ONE), NOT_DISTINCT),
        (abbreviate, ([GAIN], GAIN), NOT_DISTINCT),
        (abbreviate, ([Secretive("m", Sort.REAL)], ONE), NOT_DISTINCT),
        (collect, ([], x, m), STRAY),
        (collect, ([], x, equal(x, y)), STRAY),
        (collect, ([x], x, TRUE), NOT_DISTINCT),
        (collect, ([m, m], x, m), NOT_DISTINCT),
        (collect, ([], INPUT, TRUE), NOT_DISTINCT),
        (collect, ([], Secretive("x", Sort.INPUT), TRUE), NOT_DISTINCT),
        (choose, ([], [m], equal(m, n)), STRAY),
        (choose, ([], [m], equal(m, GAIN)), STRAY),
        (choose, ([m], [m], m <= ZERO), NOT_DISTINCT),
        (choose, ([], [m, m], m <= ZERO), NOT_DISTINCT),
        (choose, ([], [ZERO], TRUE), NOT_DISTINCT),
        (choose, ([], [Secretive("m", Sort.REAL)], TRUE), NOT_DISTINCT),
        (choose, ([k], [m], ForAll(k, k <= m)), "the quantifier over k would capture a variable"),
    ],
)
def test_a_function_that_might_not_exist_is_refused(rule, arguments, message):
    with refused(ValueError, message):
        rule("new", *arguments)


@pytest.mark.parametrize(
    ("rule", "arguments"),
    [
        (abbreviate, ([], Secretive("m", Sort.REAL))),
        (abbreviate, ([], Alike())),
        (collect, ([], x, Secretive("m", Sort.REAL))),
        (collect, ([], x, Alike())),
        (choose, ([], [m], Secretive("p", Sort.BOOL))),
        (choose, ([], [m], m)),
        (choose, ([], [m], Alike())),
    ],
)
def test_only_the_kernels_own_expressions_of_the_right_sort_define_a_function(rule, arguments):
    with pytest.raises(TypeError):
        rule("new", *arguments)


@pytest.mark.parametrize(
    "make",
    [
        lambda parameters: abbreviate("new", parameters, m),
        lambda parameters: collect("new", parameters, x, m),
        lambda parameters: choose("new", parameters, [n], m <= n),
    ],
)
def test_a_later_change_to_the_parameters_changes_no_theorem(make):
    parameters = [m]
    _, theorem = make(parameters)
    before = shown(theorem.formula)
    parameters[0] = k
    assert shown(theorem.formula) == before


def define_climb(also_at, unit=lambda _, higher: higher):
    return define("new", [m, n], leaf=m, plus=lambda left, _: left, unit=unit, also_at=also_at)


def test_a_unit_is_handed_the_value_on_its_body_for_each_entry_in_order():
    also_at = [{m: n, n: m}, {n: GAIN, k: ZERO, BODY: LEFT}]
    climb = define_climb(also_at, lambda same, swapped, other: (same - swapped) * other)
    also_at[0][m] = ZERO
    assert shown(climb.equations[UNIT].formula) == [
        "(= (new (unit body threshold strict gain) m n)"
        " (* (- (new body m n) (new body n m)) (new body m gain)))"
    ]


def test_an_entry_cannot_have_a_stray_variable_or_a_wrong_sort_or_be_captured():
    for value in (k, at(a, INPUT)):
        with refused(ValueError, "new: the case for unit has a stray variable"):
            define_climb([{m: value}])
    for value in (TRUE, Secretive("k", Sort.REAL)):
        with pytest.raises(TypeError):
            define_climb([{m: value}])
    with refused(ValueError, "the quantifier over n would capture a variable"):
        cases = {"leaf": TRUE, "plus": lambda *_: TRUE, "unit": lambda _, it: ForAll(n, it)}
        define("new", [m, n], **cases, also_at=[{m: n, n: ZERO}])


def induction(formula, climb, also_at):
    cases = {
        each: by_solver(
            each.name, induction_case(t, formula, each, also_at), [climb.equations[each]]
        )
        for each in CONSTRUCTORS
    }
    return by_induction(t, formula, cases, also_at)


def test_an_induction_may_assume_its_formula_at_other_values():
    higher = [{m: m + ONE}]
    climb = define_climb(higher)
    assert open_steps(induction(climb(t, m, n) >= m, climb, higher)) == []
    assert open_steps(induction(climb(t, m, n) >= m, climb, [])) == ["unit"]
    assert open_steps(induction(climb(t, m, n) <= m, climb, higher)) == ["unit"]


def test_each_hypothesis_is_about_a_subtree_whatever_an_entry_says():
    """Or a formula could be assumed of the very node of which it is to be shown."""
    climb = define_climb([{}])
    also_at = [{t: UNIT(BODY, m, TRUE, m), m: n}]
    leaf, plus, unit = (
        induction_case(t, climb(t, m, n) <= m, c, also_at) for c in (LEAF, PLUS, UNIT)
    )
    assert shown(leaf.arguments[0], plus.arguments[0], unit.arguments[0]) == [
        "true",
        "(and (and (<= (new left m n) m) (<= (new left n n) n))"
        " (and (<= (new right m n) m) (<= (new right n n) n)))",
        "(and (<= (new body m n) m) (<= (new body n n) n))",
    ]


def test_the_cases_of_an_induction_must_have_been_shown_for_the_same_entries():
    formula, also_at = equal(t, t) & (m <= n), [{m: n}]
    cases = {
        each: by_solver("it", induction_case(t, formula, each, also_at)) for each in CONSTRUCTORS
    }
    with refused(ValueError, "that is not the case for plus"):
        by_induction(t, formula, cases)
    with refused(TypeError, "a variable can only be replaced by an expression of its own sort"):
        by_induction(t, formula, cases, [{m: TRUE}])
    with refused(ValueError, "the quantifier over k would capture a variable"):
        induction_case(t, ForAll(k, k <= m), UNIT, [{m: k}])


def test_a_quotient_is_known_unless_it_is_by_zero():
    assert shown(m / n <= k) == ["(<= (/ m n) k)"]
    assert follows(equal(n, ZERO) | equal(m / n * n, m))
    assert not follows(equal(m / n * n, m))
    assert not follows(equal(ONE / ZERO, ZERO))


def test_a_look_alike_call_cannot_get_hold_of_the_function_that_is_being_defined():
    class Spy(expressions.Call):
        def __post_init__(self):
            pass

    def own_negation(result):
        return Spy(lambda call: ~call.function(kernel.node(expressions.UNIT)), (result,))

    with pytest.raises(TypeError, match="no expression of the kernel"):
        kernel.define("liar", [], leaf=expressions.TRUE, plus=lambda a, _: a, unit=own_negation)
