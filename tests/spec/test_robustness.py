"""What `--robust` says, on all pairs of a few rows. No solver runs."""

from fractions import Fraction
from itertools import product

import pytest

import npn
from npn.model.conditions import Field
from npn_spec.robustness import radii_of, robustness, statement_at
from tests.refusals import refused_naming
from tests.spec.small_models import AGE, AGES, amount, at, case_of, given, steps

pytestmark = pytest.mark.trusted

DOSE, KIND = Field("dose", "real"), Field("kind", "category", ("a", "b"))


def over(*fields):
    return given(npn.Rule(fields, [], False))


@pytest.mark.parametrize(
    ("field", "cells", "radius"),
    [
        (Field("x", "boolean"), [0, 1], None),
        (Field("x", "boolean", may_be_empty=True), [0, 1, None], None),
        (Field("x", "category", ("a", "b"), may_be_empty=True), ["a", "b", None], None),
        (Field("x", "integer"), [0, 1, 2], None),
        (Field("x", "integer"), [0, 1, 2], 1),
        (Field("x", "real", may_be_empty=True), [0, 1, 2, None], 1),
    ],
)
def test_the_original_is_the_listed_row_and_the_other_is_within_the_radius(field, cells, radius):
    model, radii = over(field), {} if radius is None else {"x": Fraction(radius)}
    for listed in cells:
        statement = statement_at(model, radii, case_of(model, p={"x": listed}).choices["p"])
        for one, other in product(cells, cells):
            is_near = one == other or (radius and None not in (one, other) and abs(one - other) < 2)
            failed = ["listed"] * (one != listed) + ["near"] * (not is_near)
            case = case_of(model, original={"x": one}, moved={"x": other})
            assert case.failed_premises(statement) == failed


def test_every_column_must_be_as_listed_and_near():
    model = over(AGE, KIND)
    rows = [{"age": 1, "kind": kind} for kind in "ab"]
    case = case_of(model, original=rows[0], moved=rows[1])
    statement = statement_at(model, {"age": Fraction(1)}, case.choices["moved"])
    assert case.failed_premises(statement) == ["listed", "near"]


@pytest.mark.parametrize(
    ("source", "expect"),
    [(steps(0, 0, 2, 1), "proved"), (lambda age: [0, 0, 2, 1][age], "tested")],
)
def test_only_a_listed_row_whose_neighbour_has_another_label_refutes_it(source, expect):
    model = given(source, [{"age": 0}, {"age": 3}])
    claim = robustness(model, [at(1), at(3), at(1)], "rows.csv", {"age": Fraction(1)}, {})
    cases = {(p, q): case_of(model, original=at(p), moved=at(q)) for p, q in product(AGES, AGES)}
    admitted = [pair for pair, case in cases.items() if not claim.unmet_premises(case, ())]
    assert [pair for pair in admitted if claim.failed_clauses(cases[pair])] == [(1, 2), (3, 2)]
    assert claim.unmet_premises(cases[0, 2], ()) == ["listed", "near"]
    assert [claim.numbers_of(at(age)) for age in AGES] == [[], [1, 3], [], [2]]
    assert (claim.id, claim.expect, claim.domains) == ("robust", expect, ("boolean", "real"))
    assert (claim.asked["asks"], claim.asked["radii"]) == ("robust", {"age": 1})
    assert claim.formula.endswith("original is a row of rows.csv")


def test_the_formula_speaks_of_empty_cells_only_where_there_may_be_some():
    model = over(AGE, Field("sick", "boolean", may_be_empty=True))
    formula = robustness(model, [], "rows.csv", {"age": Fraction(1)}, {}).formula
    assert '(original["sick"] is empty) = (moved["sick"] is empty)' in formula
    assert "false" not in formula


def test_amounts_have_no_label_to_keep():
    with refused_naming("--robust"):
        robustness(given(amount(0, 1)), [at(0)], "rows.csv", {"age": Fraction(1)}, {})


@pytest.mark.parametrize(
    ("named", "others", "radii", "words"),
    [
        ({}, "0.5", {"age": 0.5, "dose": 0.5}, "each number moves by at most 0.5"),
        ({"AGE": 0}, 2, {"age": 0, "dose": 2}, "age moves by at most 0, dose moves by at most 2"),
        ({"dose": 2}, None, {"dose": 2}, "dose moves by at most 2"),
    ],
)
def test_a_named_radius_comes_before_that_of_all_other_numbers(named, others, radii, words):
    model = over(AGE, DOSE, KIND, Field("sick", "boolean"))
    found = radii_of(model, named, others)
    assert found == radii
    assert robustness(model, [], "rows.csv", found, {}).summary.endswith(f"label if {words}.")


@pytest.mark.parametrize(
    ("field", "named", "others", "word"),
    [
        (KIND, {"kind": 1}, None, "no radius"),
        (KIND, {}, 1, "no column"),
        (AGE, {}, -1, "--radius:"),
    ],
)
def test_a_radius_needs_a_number_and_is_not_negative(field, named, others, word):
    with refused_naming(word):
        radii_of(over(field), named, others)
