"""Two models are compared on the rows that both take, and the bounds say just which those are."""

from fractions import Fraction
from itertools import product

import pytest

from npn.model.bounds import refused_cells, taken_by
from npn.model.common_rows import spellings
from npn.model.conditions import Field, Flag
from npn.model.formulas import Formulas, within
from npn.model.lowering import truth_model
from npn.model.model import Model
from npn.model.ranges import Bounds, Range
from npn.model.schema import Schema
from npn.model.scores import Above, Amount, Leaf
from npn.model.smt import Session, value_in
from npn.model.written import model_of
from tests.refusals import refused_naming
from tests.small_rules import affordable

pytestmark = pytest.mark.trusted

HALF = Fraction(1, 2)
BIT = Field("x", "boolean")
ENDS = [None, *(Fraction(k, 2) for k in (-9, -2, -1, 0, 1, 2, 3, 4, 9))]
RANGES = [Range(a, b) for a, b in product(ENDS, ENDS) if None in (a, b) or a <= b]
QUARTERS = [Fraction(k, 4) for k in range(-24, 25)]


def test_a_model_that_reads_a_bit_keeps_a_column_of_numbers_to_its_bits():
    schema = Schema([Field("x", "real")])
    for allowed in RANGES:
        kept = taken_by(Bounds({"x": allowed}), schema, [BIT], []).of("x")
        assert [x for x in QUARTERS if x in kept] == [x for x in (0, 1) if x in allowed]


def test_a_column_of_bits_needs_no_bounds():
    assert not taken_by(Bounds(), Schema([BIT]), [BIT], []).ranges


@pytest.mark.parametrize("type", ["integer", "real"])
def test_it_refuses_one_other_number_if_the_bounds_have_any(type):
    schema = Schema([Field("x", type)])
    values = [x for x in QUARTERS if x not in (0, 1) and (type == "real" or x.denominator == 1)]
    for allowed in RANGES:
        others = [("x", x) for x in values if x in allowed]
        refused = list(refused_cells(Bounds({"x": allowed}), schema, [BIT]))
        assert len(refused) == bool(others)
        assert set(refused) <= set(others)


@pytest.mark.parametrize(
    ("allowed", "simplest"), [(Range(), 2), (Range(None, Fraction(1)), -1), (Range(0, 1), HALF)]
)
def test_the_refused_number_is_a_simple_one(allowed, simplest):
    schema = Schema([Field("x", "real")])
    assert list(refused_cells(Bounds({"x": allowed}), schema, [BIT])) == [("x", simplest)]


@pytest.mark.parametrize(
    "allowed",
    [
        Range(),
        Range(HALF, Fraction(3, 2)),
        Range(HALF, excludes_low=True),
        Range(Fraction(-1), Fraction(2), gaps=frozenset({1})),
        Range(Fraction(0), Fraction(1), is_bit=True),
    ],
)
def test_the_formula_of_bounds_admits_the_rows_that_they_do(allowed):
    bounds, session = Bounds({"x": allowed}, marks={"x": "gone"}), Session()
    inputs = {"x": session.fresh("real"), "gone": session.fresh()}
    session.require(within(session, bounds, inputs))
    for x, gone in [*product(QUARTERS[22:33], [False]), (-5, True)]:
        with session.supposing(inputs["x"] == session.number(x), inputs["gone"] == gone):
            assert (session.solve() is not None) == bounds.admit({"x": x, "gone": gone})


def test_a_column_that_is_matched_exactly_is_not_matched_loosely_too():
    assert spellings(["age", "Age"], among=["age"]) == {"age": "age"}
    assert spellings(["age", "Age"], among=["age", "AGE"]) == {"age": "age", "Age": "AGE"}
    assert spellings(["age"], among=["age", "AGE", "Age"]) == {"age": "age"}


def test_a_ratio_follows_its_columns_to_another_spelling():
    model = model_of(affordable("1/2")).over([Field("INCOME", "real"), Field("Debt", "real")])
    assert model.predict([[10, 5], [10, 6]]).tolist() == [1, 0]


def test_a_bit_is_read_from_a_column_of_numbers():
    model, session = truth_model([BIT], Flag("x")).over([Field("x", "integer")]), Session()
    x = session.fresh("integer")
    is_on = Formulas(session, model, {"x": x}).gives(True)
    assert [session.solve(is_on, x == bit) is not None for bit in (0, 1)] == [False, True]


def of_x(read_out):
    """Its score is the cell itself."""
    score = (Leaf(Fraction(0), (("x", Fraction(1)),)),)
    return Model((Field("x", "integer"),), {}, (), read_out, (score,))


def differences(first, second):
    session = Session()
    inputs = {"x": session.fresh("integer")}
    one, other = (Formulas(session, of_x(each), inputs) for each in (first, second))
    session.require(one.differs_from(other))
    return [x for x in range(4) if session.solve(inputs["x"] == x) is not None]


TRUTH = Above(Fraction(1), (False, True))


@pytest.mark.parametrize(
    ("first", "second", "expected"),
    [
        (Amount(), Amount(), []),
        (Amount(), Above(Fraction(1), (0, 3)), [1, 2]),
        (TRUTH, Above(Fraction(2), (False, True)), [2]),
        (TRUTH, Above(Fraction(1), (2, 1)), [0, 1]),
        (Above(Fraction(1), ("a", "b")), Above(Fraction(2), ("a", "b")), [2]),
        (Above(Fraction(1), ("a", "b")), Above(Fraction(1), ("a", "c")), [2, 3]),
    ],
)
def test_two_models_differ_just_where_their_answers_do(first, second, expected):
    assert differences(first, second) == differences(second, first) == expected


def test_an_amount_is_not_compared_with_a_text():
    with refused_naming("amount"):
        differences(Amount(), Above(Fraction(1), (0, "high")))


def test_a_solution_gives_every_unknown_an_exact_value():
    session = Session()
    on, off, third, free = session.fresh(), session.fresh(), *map(session.fresh, ["real"] * 2)
    solution = session.solve(on, session.any_of([off == session.truth(False)]), 3 * third == 1)
    assert [value_in(solution, x) for x in (on, off, third)] == [1, 0, Fraction(1, 3)]
    assert isinstance(value_in(solution, free), Fraction)
