"""A query says what its expressions say, whatever their symbols are called."""

import pytest

from npn_proofs.engines.induction.expressions import (
    CONSTRUCTORS,
    FALSE,
    TRUE,
    ZERO,
    ForAll,
    Function,
    Sort,
    Variable,
    equal,
)
from npn_proofs.engines.induction.kernel import by_solver, node
from npn_proofs.engines.induction.printing import query_text
from tests.proofs.induction.support import open_steps, refused, shown

pytestmark = pytest.mark.trusted

m, n = Variable("m", Sort.REAL), Variable("n", Sort.REAL)
f = Function("f", (Sort.REAL,), Sort.REAL)


def lines_after_the_sorts(assertions):
    return query_text(assertions).removeprefix(query_text([]) + "\n").split("\n")


def test_a_query_declares_its_functions_and_free_variables_and_then_asserts_in_order():
    related = Function("related", (Sort.REAL, Sort.BOOL), Sort.BOOL)
    constant = Function("constant", (), Sort.REAL)
    assertions = [ForAll(m, related(m, TRUE)), related(n, FALSE), constant() <= ZERO]
    assert lines_after_the_sorts(iter(assertions)) == [
        "(declare-fun related.1 (Real Bool) Bool)",
        "(declare-const n.1 Real)",
        "(declare-fun constant.1 () Real)",
        "(assert (forall ((m.1 Real)) (related.1 m.1 true)))",
        "(assert (related.1 n.1 false))",
        "(assert (<= constant.1 0.0))",
    ]


def test_a_variable_that_is_bound_in_one_place_and_free_in_another_is_declared():
    assert lines_after_the_sorts([ForAll(m, m <= m), m <= ZERO])[0] == "(declare-const m.1 Real)"


def test_each_trigger_is_a_pattern_of_its_own():
    assert shown(ForAll(m, m <= n, (f(m), f(f(m))))) == [
        "(forall ((m Real)) (! (<= m n) :pattern ((f m)) :pattern ((f (f m)))))"
    ]


def test_a_name_is_printed_as_letters_and_a_number_of_its_own():
    names = ["x", "x", "x.1", "x__", "Big_z", "true", "", "é) (", "x"]
    symbols = [Variable(name, Sort.BOOL) for name in names]
    printed = ["x.1", "x.2", "x__.1", "x__.2", "Big_z.1", "true.1", "_.1", "____.1", "x.3", "x.1"]
    lines = lines_after_the_sorts([*symbols, symbols[0]])
    assert lines[len(names) :] == [f"(assert {name})" for name in printed]


def test_only_expressions_are_printed():
    with refused(TypeError, "str is no expression of the kernel"):
        query_text(["false"])


def test_symbols_of_one_name_stay_apart():
    other_m, other_f = Variable("m", Sort.REAL), Function("f", (Sort.REAL,), Sort.REAL)
    assert open_steps(by_solver("variables", equal(m, other_m))) == ["variables"]
    assert open_steps(by_solver("functions", equal(f(m), other_f(m)))) == ["functions"]
    assert open_steps(by_solver("itself", equal(f(m), f(m)))) == []


@pytest.mark.parametrize("name", ["true", "not", "x))(assert false)(assert (and", ""])
def test_a_name_is_never_syntax(name):
    for truth in (Variable(name, Sort.BOOL), Function(name, (Sort.BOOL,), Sort.BOOL)(FALSE)):
        assert open_steps(by_solver("anything", truth)) == ["anything"]


def test_z3_knows_the_constructors_as_those_of_a_datatype():
    leaf, plus, unit = map(node, CONSTRUCTORS)
    differ = ~equal(leaf, plus) & ~equal(plus, unit) & ~equal(unit, leaf)
    assert open_steps(by_solver("they differ", differ)) == []


def test_a_quantifier_without_triggers_joins_the_next():
    k = Variable("k", Sort.INPUT)
    assert shown(
        ForAll(k, ForAll(m, ForAll(n, m <= n, (f(m) + f(n),)))),
        ForAll(m, ForAll(n, m <= n)),
        ForAll(m, ForAll(n, m <= n), (f(m),)),
        ForAll(k, ForAll(m, ForAll(n, m <= n), (f(m),))),
    ) == [
        "(forall ((k Input) (m Real) (n Real)) (! (<= m n) :pattern ((f m) (f n))))",
        "(forall ((m Real) (n Real)) (<= m n))",
        "(forall ((m Real)) (! (forall ((n Real)) (<= m n)) :pattern ((f m))))",
        "(forall ((k Input) (m Real)) (! (forall ((n Real)) (<= m n)) :pattern ((f m))))",
    ]


def test_a_variable_is_not_bound_twice_by_one_quantifier():
    assert shown(ForAll(m, ForAll(n, ForAll(m, m <= n)))) == [
        "(forall ((m Real) (n Real)) (forall ((m Real)) (<= m n)))"
    ]


def test_quantifiers_are_not_joined_across_a_negation():
    assert shown(ForAll(m, ~ForAll(n, m <= n))) == [
        "(forall ((m Real)) (not (forall ((n Real)) (<= m n))))"
    ]


def test_a_trigger_with_operators_is_one_pattern_of_the_calls_in_it_each_once():
    assert shown(ForAll(m, m <= n, (~(f(m) <= f(m + n) * f(m)), f(f(m))))) == [
        "(forall ((m Real)) (! (<= m n) :pattern ((f m) (f (+ m n))) :pattern ((f (f m)))))"
    ]


def test_z3_uses_a_joined_quantifier_and_gets_no_more_from_it():
    rises = ForAll(m, ForAll(n, (m <= n).implies(f(m) <= f(n)), (f(m) + f(n),)))
    for conclusion, is_true in ((f(m) <= f(n), True), (f(n) <= f(m), False)):
        theorem = by_solver("it", (rises & (m <= n)).implies(conclusion))
        assert (open_steps(theorem) == []) == is_true


@pytest.mark.parametrize("sort", Sort)
def test_z3_knows_each_sort_and_not_that_it_has_only_one_value(sort):
    one, other = Variable("one", sort), Variable("other", sort)
    assert open_steps(by_solver("it", equal(one, one))) == []
    assert open_steps(by_solver("it", equal(one, other))) == ["it"]
