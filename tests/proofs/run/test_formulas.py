"""A formula of the kernel, in ordinary notation."""

from fractions import Fraction

import pytest

from npn_proofs.engines.induction.expressions import (
    FALSE,
    LEAF,
    TRUE,
    Constant,
    ForAll,
    Function,
    Sort,
    Variable,
    at,
    contains,
    equal,
    ite,
    member,
)
from npn_proofs.report.formulas import formula_text

pytestmark = pytest.mark.trusted

P, Q = Variable("p", Sort.BOOL), Variable("q", Sort.BOOL)
X, Y = Variable("x", Sort.REAL), Variable("y", Sort.REAL)
Z, ROW = Variable("z", Sort.INPUT), Variable("a", Sort.ASSIGNMENT)
LONG = Function("long" * 10, (Sort.REAL,), Sort.BOOL)


@pytest.mark.parametrize(
    ("formula", "variables", "text"),
    [
        (~(P & Q & P) | Q, "truth p; truth q", "(not (p and q and p)) or q"),
        (~((P | Q) & Q.implies(P)), "truth p; truth q", "not ((p or q) and (q implies p))"),
        (X - (Y - X) >= X * Y / X, "number x; number y", "((x * y) / x) <= (x - (y - x))"),
        (equal(X / Constant(Fraction(1, 2)), X), "number x", "(x / (1/2)) = x"),
        (ite(P, Q, FALSE), "truth p; truth q", "q if p else false"),
        (at(ROW, Z) <= X, "row a; input z; number x", "a[z] <= x"),
        (~member(Variable("w", Sort.SET), Z), "set w; input z", "not (z in w)"),
        (contains(Variable("s", Sort.SAMPLE), ROW), "sample s; row a", "a in s"),
        (equal(Variable("t", Sort.TREE), LEAF(Z)), "tree t; input z", "t = leaf(z)"),
        (~ForAll(Y, X <= Y), "number x", "not (for every number y: x <= y)"),
        (ForAll(Y, P), "truth p", "for every number y: p"),
        (
            Function("or", (Sort.BOOL,) * 2, Sort.BOOL)(P, Q | P),
            "truth p; truth q",
            "or(p, q or p)",
        ),
        (Variable("x", Sort.REAL) >= X, "number x; number x'", "x <= x'"),
        (Function("x", (Sort.REAL,), Sort.BOOL)(X), "number x.number", "x.truth(x.number)"),
    ],
)
def test_each_part_is_printed_without_ambiguity(formula, variables, text):
    assert formula_text(formula) == f"for every {variables}\n  then  {text}"


def test_each_premise_and_conclusion_has_a_line():
    formula = (TRUE & ~FALSE).implies(FALSE.implies(TRUE & FALSE.implies(TRUE)))
    assert formula_text(formula).splitlines() == [
        "always",
        "  given true",
        "  given not false",
        "  given false",
        "  then  true",
        "  then  false implies true",
    ]


def test_a_long_part_that_recurs_is_named():
    both = LONG(X) | LONG(Y)
    assert formula_text(both & ~both & LONG(X)).splitlines()[1:] == [
        "  then  #2",
        "  then  not #2",
        "  then  #1",
        f"  where #1 is {LONG.name}(x)",
        f"  where #2 is #1 or {LONG.name}(y)",
    ]


def test_a_bound_variable_never_leaves_its_quantifier():
    assert "#" not in formula_text(ForAll(X, LONG(X) | LONG(X)))
