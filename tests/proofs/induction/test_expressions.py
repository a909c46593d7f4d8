"""Formulas are well sorted, and substitution keeps their meaning."""

from fractions import Fraction
from types import SimpleNamespace

import pytest

from npn_proofs.engines.induction.expressions import (
    AND,
    FALSE,
    NOT,
    TRUE,
    ZERO,
    Call,
    Constant,
    Expression,
    ForAll,
    Function,
    Sort,
    Variable,
    all_of,
    any_of,
    equal,
    ite,
    substitute,
)
from tests.proofs.induction.support import refused, shown

pytestmark = pytest.mark.trusted

a, b, c, d = (Variable(name, Sort.BOOL) for name in "abcd")
m, n, k = (Variable(name, Sort.REAL) for name in "mnk")
f = Function("f", (Sort.REAL,), Sort.REAL)


@pytest.mark.parametrize(
    ("build", "text", "sort"),
    [
        (lambda: a & b, "(and a b)", Sort.BOOL),
        (lambda: a | b, "(or a b)", Sort.BOOL),
        (lambda: ~a, "(not a)", Sort.BOOL),
        (lambda: a.implies(b), "(=> a b)", Sort.BOOL),
        (lambda: m + n, "(+ m n)", Sort.REAL),
        (lambda: m - n, "(- m n)", Sort.REAL),
        (lambda: m * n, "(* m n)", Sort.REAL),
        (lambda: m <= n, "(<= m n)", Sort.BOOL),
        (lambda: m >= n, "(<= n m)", Sort.BOOL),
        (lambda: equal(m, n), "(= m n)", Sort.BOOL),
        (lambda: ite(a, m, n), "(ite a m n)", Sort.REAL),
        (lambda: ite(a, b, c), "(ite a b c)", Sort.BOOL),
        (lambda: all_of([]), "true", Sort.BOOL),
        (lambda: any_of([]), "false", Sort.BOOL),
        (lambda: all_of([a]), "a", Sort.BOOL),
        (lambda: all_of([a, b, c]), "(and a (and b c))", Sort.BOOL),
        (lambda: any_of(iter([a, b, c, d])), "(or (or a b) (or c d))", Sort.BOOL),
        (lambda: Constant(True), "true", Sort.BOOL),
        (lambda: Constant(Fraction(-2, 3)), "(- (/ 2.0 3.0))", Sort.REAL),
        (lambda: ForAll(m, m <= n), "(forall ((m Real)) (<= m n))", Sort.BOOL),
    ],
)
def test_each_operation_builds_its_formula(build, text, sort):
    assert shown(build()) == [text]
    assert build().sort is sort


@pytest.mark.parametrize(
    ("build", "message"),
    [
        (lambda: a & m, "and takes Bool, Bool"),
        (lambda: AND(a), "and takes Bool, Bool"),
        (lambda: equal(m, a), "= takes Real, Real"),
        (lambda: ite(a, m, b), "ite takes Bool, Real, Real"),
        (lambda: Constant(1), "a constant is a Fraction or a bool"),
        (lambda: Constant(0.5), "a constant is a Fraction or a bool"),
        (lambda: ForAll(ZERO, a), "a quantifier takes a variable and a truth"),
        (lambda: ForAll(m, m), "a quantifier takes a variable and a truth"),
        (
            lambda: substitute(~a, {a: m}),
            "a variable can only be replaced by an expression of its own sort",
        ),
        (lambda: bool(a), "an expression has no truth value in Python"),
    ],
)
def test_an_ill_sorted_formula_is_refused(build, message):
    with refused(TypeError, message):
        build()


@pytest.mark.parametrize("text", ["Bool", "Bool)(assert false"])
def test_text_cannot_stand_for_a_sort(text):
    for build in (
        lambda: Variable("x", text),
        lambda: Function("f", (Sort.BOOL, text), Sort.BOOL),
        lambda: Function("f", (), text),
    ):
        with refused(TypeError, "a sort is a member of Sort"):
            build()


class Mine(Variable):
    pass


@pytest.mark.parametrize("part", [Mine("x", Sort.BOOL), SimpleNamespace(sort=Sort.BOOL)])
def test_a_subclass_or_a_look_alike_is_no_part_of_a_formula(part):
    for build in (
        lambda: NOT(part),
        lambda: ForAll(m, part),
        lambda: ForAll(m, a, (part,)),
        lambda: substitute(a, {a: part}),
    ):
        with refused(TypeError, f"{type(part).__name__} is no expression of the kernel"):
            build()
    with refused(TypeError, "a quantifier takes a variable and a truth"):
        ForAll(part, a)


def test_a_function_or_a_number_has_no_stand_in():
    with refused(TypeError, "only a function of the kernel can be called"):
        Call(SimpleNamespace(**vars(NOT)), (a,))
    with refused(TypeError, "a constant is a Fraction or a bool"):
        Constant(type("Ratio", (Fraction,), {})(1))


def test_parts_cannot_be_held_in_a_list():
    for build in (lambda: Call(NOT, [a]), lambda: ForAll(m, a, [f(m)])):
        with refused(TypeError, "the parts of an expression come in a tuple, which cannot change"):
            build()


def test_expressions_are_equal_only_if_built_alike_from_the_same_symbols():
    assert len({f(m), f(m)}) == 1
    assert hash(f(m)) != hash(f(n))
    assert f(m) != f(Variable("m", Sort.REAL))
    assert f(m) != Function("f", (Sort.REAL,), Sort.REAL)(m)
    assert Constant(False) != Constant(Fraction(0))


def test_the_free_variables_are_those_of_the_parts_and_triggers_but_for_the_bound_one():
    assert Variable("x", Sort.REAL).free != m.free == {m}
    assert TRUE.free == set()
    assert ite(a, m, f(n)).free == {a, m, n}
    assert ForAll(m, m <= n, (f(m + k),)).free == {n, k}
    with pytest.raises(NotImplementedError):
        _ = Expression().free


def test_substitution_replaces_all_the_variables_at_once():
    assert substitute(ite(a, m, f(n)), {m: n, n: m, b: FALSE}) == ite(a, n, f(m))


def test_substitution_reaches_the_body_and_the_triggers_but_not_the_bound_variable():
    formula = ForAll(m, m <= n, (f(m + n),))
    assert substitute(formula, {n: k, m: ZERO}) == ForAll(m, m <= k, (f(m + k),))


def test_a_variable_is_replaced_beside_a_quantifier_that_binds_it_and_not_within():
    formula = (m <= n) & ForAll(m, m <= n, (f(m + n),))
    expected = (f(m) <= k) & ForAll(m, m <= k, (f(m + k),))
    assert substitute(formula, {m: f(m), n: k}) == expected


def test_substitution_shares_what_it_does_not_touch():
    for untouched in (m, ZERO, f(m), ForAll(n, m <= n)):
        assert substitute(untouched, {n: k}) is untouched


def test_substitution_refuses_to_be_captured():
    with refused(ValueError, "the quantifier over m would capture a variable"):
        substitute(ForAll(m, k <= n), {k: ZERO, n: f(m)})
