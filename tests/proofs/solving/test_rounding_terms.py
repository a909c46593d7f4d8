"""The bound on a library's rounding as z3 reads it, and the terms that z3 is not given."""

from fractions import Fraction
from types import SimpleNamespace

import pytest

from npn.errors import Undecided
from npn.model.units import Input
from npn_proofs.smt.models import Function, ModelEncoder, rounding_function
from npn_spec.language.rows import Label, RowSymbol, SameClass, Score
from tests.proofs.models.examples import given
from tests.proofs.solving.terms import solver

pytestmark = pytest.mark.trusted


class Rounded:
    """A model whose score is off by at most 1 + 2|a| + 3|b|. The cell `a` may be empty."""

    schema = SimpleNamespace(marks={"a": "no_a"})

    def rounding(self, score):
        return SimpleNamespace(
            constant=Fraction(1), weights=[("a", Fraction(2)), ("b", Fraction(3))]
        )


@pytest.mark.parametrize(
    ("cells", "bound"), [("(- 5.0) false 7.0", 32), ("5.0 false (- 7.0)", 32), ("5.0 true 7.0", 22)]
)
def test_the_rounding_grows_with_the_size_of_each_cell_that_is_not_empty(cells, bound):
    function = rounding_function(Rounded(), 0)
    assert function.inputs == [Input("a", "real"), Input("no_a", "boolean"), Input("b", "real")]
    query, call = f"(define-fun error {function.definition})", f"(error {cells})"
    assert solver().propose(query, [call]) == {call: bound}


def test_a_truth_counts_as_zero_or_one_where_a_function_takes_a_number():
    encoder, row = ModelEncoder({}), RowSymbol("p", given())
    call = encoder.applied(
        "twice", Function([Input("sick", "real")], "((x Real)) Real (+ x x)"), row
    )
    assert "(ite " in call  # z3 would convert it by itself, but SMT-LIB does not
    assert solver().propose(f"{encoder.script} (assert {encoder(row)['sick']})", [call]) == {
        call: 2
    }


def test_scores_and_the_classes_of_black_boxes_are_refused():
    model = given()
    row = RowSymbol("p", model)
    for term in (Score(model, row), SameClass(Label(model, row), Label(model, row))):
        with pytest.raises(Undecided):
            ModelEncoder({})(term)
