"""A fitted model's library has the last word on a row that its rounding could decide."""

from dataclasses import replace
from fractions import Fraction

import numpy as np
import pytest

from npn.data.table import Table
from npn.model.conditions import Field
from npn.model.library import Answers, Library, TooClose
from npn.model.model import Model
from npn.model.schema import Schema
from npn.model.scores import Above, Amount, Greatest, Leaf

pytestmark = pytest.mark.trusted

X = Leaf(Fraction(0), (("x", Fraction(1)),))
ABOVE_10, GREATEST = Above(Fraction(10), ("low", "high")), Greatest(("ten", "x", "zero"))


def fitted(read_out, asked=None):
    """Its scores are x; or 10, x and 0. Its library adds 1 to x, and may be off by 1 on each."""
    terms = [Leaf(Fraction(10)), X, Leaf(Fraction(0))] if read_out == GREATEST else [X]

    def ask(cells):
        asked.append(cells["x"].tolist())
        x = cells["x"].astype(float) + 1
        if read_out == GREATEST:
            scores = np.array([0 * x + 10, x, 0 * x])
            return Answers(scores, scores.argmax(axis=0))
        return Answers(x[None], (x > 10).astype(int) if read_out.classes else None)

    library = Library("Sloppy", (Leaf(Fraction(1)),) * len(terms), None if asked is None else ask)
    return Model((Field("x", "real"),), {}, (), read_out, tuple(zip(terms)), library=library)


@pytest.mark.parametrize(
    ("read_out", "close"), [(ABOVE_10, [9.5, 10.5]), (GREATEST, [8.5, 9.5, 10.5, 11.5])]
)
def test_the_library_is_asked_about_the_close_rows_only(read_out, close):
    asked = []
    model, (low, high) = fitted(read_out, asked), read_out.classes[:2]
    assert model.predict([[7.5], [12.5]]).tolist() == [low, high]
    rows = [[x + 0.5] for x in range(7, 13)]
    assert model.predict(rows).tolist() == [low, low, high, high, high, high]
    assert asked == [close]


def test_without_the_library_a_close_row_gets_no_label():
    assert fitted(ABOVE_10).predict([[8], [12]]).tolist() == ["low", "high"]
    with pytest.raises(TooClose, match="row 2"):
        fitted(ABOVE_10).predict([[8], [9.5]])


def test_scores_whose_bounds_touch_are_close():
    model = replace(fitted(GREATEST), library=None)
    table, scores = Table({"x": np.array([8, 7])}, 2), np.array([[10.0, 10], [8, 7], [0, 0]])
    positions, is_close = model.likely_positions(table, scores, np.ones((3, 2)))
    assert (positions.tolist(), is_close.tolist()) == ([0, 0], [True, False])
    assert model.positions(table).tolist() == [0, 0]


def test_an_amount_is_the_librarys_if_that_is_at_hand():
    asked = []
    model = fitted(Amount(), asked)
    assert model.predict([[1], [5]]).tolist() == [2, 6]
    assert model.predict(np.empty((0, 1))).tolist() == []
    assert asked == [[1, 5]]
    assert model.answer_at({"x": 5}) == (None, [6])
    assert fitted(Amount()).predict([[1], [5]]).tolist() == [1, 5]
    assert fitted(Amount()).answer_at({"x": 5}) == (None, [5])


def test_the_answer_at_a_point_is_the_librarys():
    assert fitted(GREATEST, []).answer_at({"x": 10}) == ("x", [10, 11, 0])


@pytest.mark.parametrize(("read_out", "reach"), [(ABOVE_10, 1), (GREATEST, 2)])
@pytest.mark.parametrize("x", range(7, 14))
def test_without_the_library_a_close_point_gets_no_answer(read_out, reach, x):
    if abs(x - 10) <= reach:
        with pytest.raises(TooClose):
            fitted(read_out).answer_at({"x": x})
    else:
        scores = [x] if read_out == ABOVE_10 else [10, x, 0]
        assert fitted(read_out).answer_at({"x": x}) == (read_out.classes[x > 10], scores)


def test_a_model_without_a_library_is_exact():
    model = replace(fitted(ABOVE_10), library=None)
    assert model.rounding(0) == Leaf(Fraction(0))
    assert model.answer_at({"x": 10}) == ("low", [10])
    assert model.can_settle_close_calls
    assert fitted(ABOVE_10, []).can_settle_close_calls
    assert not fitted(ABOVE_10).can_settle_close_calls


def test_the_library_follows_a_column_to_its_new_name():
    model = fitted(Amount(), []).over([Field("age", "real")], {"x": "age"})
    assert model.predict([{"age": 3}]).tolist() == [4]


def test_the_library_gets_floats_texts_and_gaps():
    kind, size = Field("kind", "category", ("a", "b", "c")), Field("size", "real", (), True)
    schema = Schema([kind, size, Field("unread", "real", (), True)])
    columns = {"kind": [-1, 1, 3], "size": [0.5, 2, 3], "size is empty": [False, True, False]}
    cells = schema.library_cells(Table({k: np.array(x) for k, x in columns.items()}, 3))
    assert cells["kind"].tolist() == ["a", "b", "c"]
    assert cells["size"].tolist() == [0.5, None, 3]
    assert len(cells["unread"]) == 3
