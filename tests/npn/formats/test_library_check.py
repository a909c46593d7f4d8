"""A model that has been read is refused if its library answers otherwise."""

import math
from dataclasses import replace
from fractions import Fraction

import numpy as np
import pytest

from npn.errors import Undecided
from npn.formats.fitted.checking import check_against_library
from npn.formats.fitted.features import Unreadable
from npn.formats.fitted.floats import above
from npn.model.conditions import OTHERS, Field, OneOf, cut
from npn.model.library import Answers, Library
from npn.model.model import Model
from npn.model.scores import Above, Amount, Branch, Greatest, Leaf

pytestmark = pytest.mark.trusted

FIELDS = (
    Field("pay", "real", may_be_empty=True),
    Field("town", "category", ("x", "y", OTHERS), takes_others=True),
)
TESTS = {"in x": OneOf("town", ("x",)), "low": cut("pay", "<=", Fraction(1000))}
TREE = Branch("in x", Branch("low", Leaf(Fraction(1)), Leaf(Fraction(2))), Leaf(Fraction(4)))
LOW_OR_HIGH = Above(Fraction(3), ("low", "high"))


def tree(pay, town):
    return 4 if town != "x" else 1 if pay is not None and pay <= 1000 else 2


def model_with(ask, read_out=None, rounding=0, scores=((TREE,),)):
    library = Library("Lib", (Leaf(Fraction(rounding)),) * len(scores), ask)
    return Model(FIELDS, TESTS, (), read_out or Amount(), scores, library=library)


def asking(*scores, position=lambda pay, town: 0):
    def ask(cells):
        rows = list(zip(cells["pay"], cells["town"], strict=True))
        given = [[score(*row) for row in rows] for score in scores]
        return Answers(np.array(given, float), np.array([position(*row) for row in rows]))

    return ask


def passes(model):
    try:
        check_against_library(model, rows=80)
    except Unreadable:
        return False
    return True


def test_a_model_whose_library_is_not_at_hand_passes():
    assert passes(model_with(None))
    assert passes(replace(model_with(None), library=None))


def test_the_library_is_asked_once_about_the_same_600_rows():
    asked = []

    def ask(cells):
        asked.append({name: column.tolist() for name, column in cells.items()})
        return asking(tree)(cells)

    for _ in range(2):
        check_against_library(model_with(ask))
    first, second = asked
    assert first == second
    assert len(first["pay"]) == 600


@pytest.mark.parametrize(
    "row", [(1000.0, "x"), (above(1000.0), "x"), (None, "x"), (None, OTHERS)], ids=str
)
def test_one_wrong_row_at_a_split_is_found_and_named(row):
    model = model_with(asking(lambda *cells: tree(*cells) + (cells == row)))
    with pytest.raises(Unreadable, match=r"at pay=[^,]*, town='[^']+' cannot"):
        check_against_library(model)


@pytest.mark.parametrize(
    ("error", "is_near"), [(0.25, True), (-0.25, True), (0.26, False), (math.nan, False)]
)
def test_each_score_must_be_within_the_rounding(error, is_near):
    ask = asking(tree, lambda *_: error)
    scores = (TREE,), (Leaf(Fraction(0)),)
    assert passes(model_with(ask, Greatest(("a", "b")), 0.25, scores)) == is_near


def test_an_amount_may_be_off_by_the_whole_bound_and_has_no_class():
    def ask(cells):
        _, errors = model.evaluator.scores(model.schema.table(cells, len(cells["pay"])))
        return Answers(errors, None)

    model = model_with(ask, scores=((Leaf(Fraction(0)),),))
    assert passes(model)


def test_the_rounding_of_our_own_floats_is_allowed_for():
    terms = tuple(Leaf(Fraction(each)) for each in (2**60, 1, -(2**60)))
    terms = tuple(Branch("in x", each, Leaf(Fraction(0))) for each in terms)
    assert passes(model_with(asking(lambda pay, town: town == "x"), scores=(terms,)))


def test_another_number_of_scores_is_refused():
    assert not passes(model_with(asking(tree, tree)))


def test_the_class_must_be_the_same_but_near_a_tie():
    assert passes(model_with(asking(tree, position=lambda *row: int(tree(*row) > 3)), LOW_OR_HIGH))
    assert not passes(model_with(asking(tree), LOW_OR_HIGH))
    assert passes(model_with(asking(tree), LOW_OR_HIGH, rounding=1))


@pytest.mark.parametrize(
    ("raised", "wanted", "words"),
    [
        (ValueError("first\nsecond"), Unreadable, r"fails \(first\)"),
        (Undecided("late"), Undecided, "^late"),
        (MemoryError("full"), MemoryError, "^full"),
    ],
)
def test_only_a_failure_of_the_library_itself_makes_the_model_unreadable(raised, wanted, words):
    def ask(_):
        raise raised

    with pytest.raises(wanted, match=words):
        check_against_library(model_with(ask), rows=1)
