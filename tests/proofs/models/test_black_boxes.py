"""A black box is asked about exactly the row of the case, in the form that its sample has."""

import sys
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest

import npn
from npn.data.table_file import read_table
from npn.errors import InvalidInput
from npn.oracles.rows import row_oracle
from tests.proofs.models.examples import INPUTS, cells
from tests.refusals import refused

pytestmark = pytest.mark.trusted

FRAME = pd.DataFrame({"sick": [True, False], "age": [70, 20], "dose": [0.5, 2.0], "id": ["a", "b"]})


@pytest.fixture
def file(tmp_path):
    def read(text):
        (tmp_path / "rows.csv").write_text(text)
        return read_table(tmp_path / "rows.csv")

    return read


def test_a_function_gets_its_own_columns_in_their_types_and_each_row_once(capsys):
    asked = []

    def box(sick, age, dose):
        sys.stdout.write("thinking\n")
        asked.append([(type(value), value) for value in (sick, age, dose)])
        return age >= 65

    oracle = row_oracle(box, "box", FRAME)
    assert oracle.schema.inputs == INPUTS
    rows = cells(0, 64, 1), cells(0, 65, "1/10"), cells(0, 64, 1)
    assert [oracle.label(row) for row in rows] == [False, True, False]
    assert asked == [
        [(bool, True), (int, 70), (float, 0.5)],
        [(bool, False), (int, 64), (float, 1.0)],
        [(bool, False), (int, 65), (float, 0.1)],
    ]
    assert tuple(capsys.readouterr()) == ("", 3 * "thinking\n")


def test_it_can_take_only_what_its_columns_can_hold():
    frame = pd.DataFrame({"grade": pd.Categorical([2, 4]), "dose": [0.5, 2.0]})
    oracle = row_oracle(lambda grade, dose: grade > dose, "box", frame)
    rows = [(2, "1/10"), (3, "1/10"), (2, "1/3"), (4, 3)]
    answers = [oracle.can_take({"grade": Fraction(g), "dose": Fraction(d)}) for g, d in rows]
    assert answers == [True, False, False, True]


def test_a_whole_number_of_any_size_is_exact():
    oracle = row_oracle(lambda x0: x0 % 2, "box", np.array([[2**60], [2**61]]))
    assert oracle.label({"x0": Fraction(2**60 + 1)})


class Fitted:
    def __init__(self, **attributes):
        vars(self).update(attributes)

    def predict(self, rows, options=None):
        self.got = rows
        return [1] * len(rows)


@pytest.mark.parametrize(
    ("attributes", "container", "width"),
    [
        ({}, pd.DataFrame, 3),
        ({"n_features_in_": 3}, np.ndarray, 3),
        ({"n_features_in_": 1, "feature_names_in_": ["age"]}, pd.DataFrame, 1),
    ],
)
def test_a_fitted_model_gets_rows_as_it_was_fitted_to_them(attributes, container, width):
    model = Fitted(**attributes)
    row_oracle(model, "model", FRAME.drop(columns="id"))
    assert (type(model.got), model.got.shape) == (container, (1, width))


def test_a_fitted_model_gets_the_very_types_of_its_frame():
    model = Fitted(n_features_in_=1, feature_names_in_=["grade"])
    row_oracle(model, "model", pd.DataFrame({"grade": pd.Categorical([2, 4])}))
    assert model.got["grade"].dtype == "category"


@pytest.mark.parametrize(
    ("box", "names"),
    [
        (lambda rows: rows["age"] > 0, ["sick", "age"]),
        (lambda rows, least=0, **_: rows["age"] > least, ["sick", "age"]),
        (lambda AGE: AGE > 0, ["age"]),
        (lambda **row: row["age"] > 0, ["sick", "age"]),
    ],
)
def test_one_parameter_that_is_no_column_takes_all_the_rows(box, names):
    oracle = row_oracle(box, "box", FRAME[["sick", "age"]])
    assert [each.name for each in oracle.schema.inputs] == names


def test_a_function_that_does_not_tell_its_parameters_takes_an_array():
    assert row_oracle(max, "max", np.array([[0], [1]])).label({"x0": 1})


def test_a_file_gives_its_words_to_a_function_that_reads_them(file, capsys):
    def box(smoker):
        sys.stdout.write("thinking\n")
        return smoker == "yes"

    oracle = row_oracle(box, "box", file("smoker,id\nyes,a\nno,b\n"))
    assert [oracle.label({"smoker": Fraction(bit)}) for bit in (0, 1)] == [False, True]
    assert capsys.readouterr().out == ""


def test_the_words_of_a_file_are_tried_on_all_its_rows(file):
    rows = file("smoker,age\n" + "".join(f"yes,{age}\n" for age in range(300)) + "no,0\n")
    for age in (7, 211):
        oracle = row_oracle(lambda smoker, age, at=age: smoker == "yes" and age == at, "box", rows)
        assert oracle.label({"smoker": Fraction(1), "age": Fraction(age)})


def test_a_function_of_an_array_gets_one_from_a_file(file):
    oracle = row_oracle(lambda rows: rows[:, 1] > 2, "box", file("a,b\n1,5\n2,0\n"))
    row = {"a": Fraction(1), "b": Fraction(3)}
    assert oracle.can_take(row)
    assert oracle.label(row)


def test_the_columns_of_an_array_take_the_names_of_the_parameters():
    oracle = row_oracle(lambda height, weight: height > weight, "box", np.array([[3, 4]]))
    assert oracle.sample.row(0) == {"height": 3, "weight": 4}


def test_words_that_show_no_effect_get_a_warning(file):
    with pytest.warns(UserWarning, match="showed no effect"):
        row_oracle(lambda a, b: True, "box", file("a,b\nyes,no\nno,yes\n"))


def test_a_form_that_the_file_leaves_open_gets_advice_that_a_claim_can_follow(file):
    with pytest.raises(
        npn.InvalidInput, match=r"^the oracle's .*; here, give the rows as a data frame$"
    ):
        row_oracle(lambda a: isinstance(a, float) == (a > 2), "box", file("a\n2.0\n3\n"))


def test_a_black_box_that_cannot_be_asked_is_refused_at_once():
    with pytest.raises(npn.InvalidInput, match="no column"):
        row_oracle(lambda: True, "box", FRAME)
    with refused("the sample has no rows"):
        row_oracle(lambda age: True, "box", FRAME.head(0))
    with pytest.raises(npn.InvalidInput, match=r"^box is called with"):
        row_oracle(lambda age, height: True, "box", FRAME)
    with pytest.raises(npn.OracleError, match="ZeroDivisionError"):
        row_oracle(lambda age: age / 0, "box", FRAME)


def test_a_misspelt_parameter_is_named_without_advice_for_the_command_line():
    with pytest.raises(InvalidInput, match=r"^box is called .*'aeg', given the columns [^.]*$"):
        row_oracle(lambda aeg, other: aeg, "box", FRAME)
