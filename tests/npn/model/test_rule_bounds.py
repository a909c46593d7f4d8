"""Bounds on rows with categories and empty cells."""

from dataclasses import replace
from fractions import Fraction

import pandas as pd
import pytest

import npn
from npn.data.table_file import read_table
from npn.model import bounds
from npn.model.conditions import Field
from npn.model.ranges import Bounds, Range
from npn.model.schema import Schema
from tests.proofs.models.examples import listed
from tests.small_rules import AGE, HOME, PAO2
from tests.support import write

pytestmark = pytest.mark.trusted

MAYBE_HOME = replace(HOME, may_be_empty=True)
ENCODING, PLAIN = Schema([HOME, AGE, PAO2]), Schema([AGE])
MARK = "pao2 is empty"
COLUMNS = {"home": [2, 0], "age": [70, 40], "pao2": [55, 0], MARK: [False, True]}
NO_VALUE = Range(Fraction(1), Fraction(0))
NOT_RENT = Range(0, 2, gaps=frozenset([1]))


def sample(**columns):
    cells = {"home": ["other", "own"], "age": [70, 40], "pao2": [55, None]} | columns
    return bounds.table_of(pd.DataFrame(cells), ENCODING)


def refusal(function, *args):
    with pytest.raises(npn.InvalidInput) as error:
        function(*args)
    return str(error.value)


def test_only_numbers_that_are_never_empty_are_plain():
    assert [Schema([each]).is_plain for each in (AGE, HOME, PAO2)] == [True, False, False]


def test_a_frame_or_an_array_gives_the_inputs():
    assert (listed(sample(note=["a", "b"])), sample().height) == (COLUMNS, 2)
    assert listed(bounds.table_of([["other", 70, 55], ["own", 40, None]], ENCODING)) == COLUMNS
    for rows in (pd.DataFrame({"note": ["a"], "age": [3]}), [[3]]):
        assert listed(bounds.table_of(rows, PLAIN)) == {"age": [3]}
    assert listed(bounds.table_of([["rent"]], Schema([HOME]))) == {"home": [1]}
    assert refusal(bounds.table_of, [["boat"]], Schema([HOME])).startswith("within: row 1")


def test_categories_that_look_like_numbers_stay_text(tmp_path):
    codes = Schema([Field("code", "category", ("1", "2"))])
    file = read_table(write(tmp_path / "t.csv", "code\n2\n1\n"))
    for rows in (file, pd.DataFrame({"code": [2, 1]})):
        assert listed(bounds.table_of(rows, codes)) == {"code": [1, 0]}


def test_a_file_gives_the_inputs(tmp_path):
    path = write(tmp_path / "t.csv", "note,home,age,pao2\na,other,70,55\nb,own,40,\n")
    file = read_table(path)
    read = bounds.table_of(file, ENCODING)
    assert (listed(read), read.height) == (COLUMNS, 2)
    assert listed(bounds.table_of(file, PLAIN)) == {"age": [70, 40]}
    never_empty = Schema([HOME, Field("pao2", "real")])
    assert refusal(bounds.table_of, file, never_empty).startswith(f"{path}: row 2")


def test_columns_without_a_header_go_to_all_the_fields_in_order(tmp_path):
    def read(text, encoding, among):
        file = read_table(write(tmp_path / "t.csv", text), has_header=False)
        return listed(bounds.table_of(file, encoding, among))

    assert read("1,70\n", PLAIN, ["unread", "age"]) == {"age": [70]}
    assert read("word,70,55\n", Schema([AGE, PAO2]), ["unread", "age", "pao2"]) == {
        "age": [70],
        "pao2": [55],
        MARK: [False],
    }


def test_a_sample_bounds_the_cells_that_are_not_empty():
    rows = sample()
    found = bounds.sample_bounds(ENCODING, rows, "s.csv")
    assert list(found.ranges.items()) == [
        ("home", NOT_RENT),
        ("age", Range(40, 70)),
        ("pao2", Range(55, 55)),
        (MARK, Range(0, 1)),
    ]
    assert (found.source, found.sample, found.marks) == ("s.csv", rows, {"pao2": MARK})
    assert "pao2" not in bounds.sample_bounds(ENCODING, sample(pao2=[None] * 2), "s.csv").ranges
    assert refusal(bounds.sample_bounds, ENCODING, sample(age=[1.5, 2]), "s.csv").startswith(
        "s.csv"
    )


def test_given_bounds_come_back_as_they_were_written():
    found = bounds.given_bounds(ENCODING, {"Home": {"other", "own"}, "age": (18, None)}, "mine")
    assert found == Bounds({"age": Range(18), "home": NOT_RENT}, "mine", marks={"pao2": MARK})
    assert bounds.bounds_json(found, ENCODING) == {"age": [18, None], "home": ["own", "other"]}


def test_bounds_that_follow_from_the_model_are_not_stored():
    ranges = {"age": Range(0, excludes_low=True), "pao2": Range(high=9)}
    assert bounds.bounds_json(Bounds(ranges, "mine"), ENCODING) == {"pao2": [None, 9]}
    assert bounds.bounds_json(Bounds(ranges), ENCODING) == {}


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({0: (1, 2)}, "ranges go by the names of inputs"),
        ({"home": "own"}, "the range of 'home': expected categories, as in ['own']"),
        ({"home": []}, "the range of 'home': expected categories, as in ['own']"),
        (
            {"home": ["boat"]},
            "the range of 'home': 'home' has no category 'boat', only 'own', 'rent', 'other'",
        ),
    ],
)
def test_a_slip_in_given_bounds_is_refused(given, message):
    assert refusal(bounds.given_bounds, ENCODING, given, "mine") == message


def taken(read=(), denominators=(), **ranges):
    ranges = {MARK if name == "mark" else name: each for name, each in ranges.items()}
    found = bounds.taken_by(Bounds(ranges, "mine"), ENCODING, read, denominators)
    assert (found.source, found.marks) == ("mine", {"pao2": MARK})
    return found.ranges


def test_a_model_narrows_the_bounds_to_the_cells_that_it_takes():
    fewer, never_empty = replace(HOME, categories=("other", "own")), Field("pao2", "real")
    assert taken() == taken([HOME, PAO2]) == {"home": Range(0, 2)}
    assert taken([fewer]) == {"home": NOT_RENT}
    assert taken([fewer], home=Range(1, 2)) == {"home": Range(2, 2)}
    assert taken([fewer], home=Range(1, 1)) == {"home": NO_VALUE}
    assert taken([never_empty])[MARK] == taken([never_empty], mark=Range(0, 0))[MARK] == Range(0, 0)
    assert taken([never_empty], mark=Range(1, 1))[MARK] == NO_VALUE


@pytest.mark.parametrize(
    ("given", "narrowed"),
    [
        (Range(), Range(0, None, excludes_low=True)),
        (Range(high=1), Range(0, 1, excludes_low=True)),
        (Range(high=0), Range(high=0)),
        (Range(-1), Range(-1)),
    ],
)
def test_a_denominator_is_above_zero_unless_its_range_says_otherwise(given, narrowed):
    assert taken(denominators=["age"], age=given)["age"] == narrowed
    assert bounds.positive_texts(Bounds({"age": narrowed})) == ["age > 0"] * narrowed.excludes_low


@pytest.mark.parametrize(
    ("own", "ranges", "refused"),
    [
        (MAYBE_HOME, {}, []),
        (replace(HOME, categories=("own",)), {}, ["rent", "other", None]),
        (replace(HOME, categories=("own",)), {"home": NOT_RENT}, ["other", None]),
        (replace(HOME, categories=("own",)), {"home is empty": Range(0, 0)}, ["rent", "other"]),
        (replace(HOME, categories=("own",)), {"home is empty": Range(1, 1)}, [None]),
    ],
)
def test_the_cells_that_a_model_refuses_are_those_within_the_bounds(own, ranges, refused):
    found = bounds.refused_cells(Bounds(ranges), Schema([MAYBE_HOME]), [own])
    assert list(found) == [("home", each) for each in refused]


def test_a_field_that_is_never_empty_has_only_categories_to_refuse():
    found = bounds.refused_cells(Bounds(), ENCODING, [replace(HOME, categories=("own", "rent"))])
    assert list(found) == [("home", "other")]


def test_bounds_are_restated_by_the_names_of_categories():
    turned = Schema([replace(HOME, categories=("boat", "other", "own", "rent")), AGE, PAO2])
    ranges = {"home": NOT_RENT, "age": Range(1, 2), MARK: Range(0, 0)}
    assert bounds.restated(Bounds(ranges, "mine"), ENCODING, turned) == Bounds(
        ranges | {"home": Range(1, 2)}, "mine", marks={"pao2": MARK}
    )
    assert bounds.restated(Bounds({"home": Range(0, 2)}), ENCODING, turned).ranges == {}


@pytest.mark.parametrize(("emptiness", "ranges"), [((0, 0), {}), ((1, 1), {"pao2": NO_VALUE})])
def test_a_cell_that_must_be_empty_has_no_value_where_it_cannot_be(emptiness, ranges):
    never_empty = Schema([HOME, AGE, Field("pao2", "real")])
    given = Bounds({MARK: Range(*emptiness)})
    assert bounds.restated(given, ENCODING, never_empty).ranges == ranges
    assert bounds.restated(Bounds(), never_empty, ENCODING).ranges == {}


@pytest.mark.parametrize(
    ("emptiness", "texts"),
    [
        ((0, 1), ["pao2 <= 9 or empty"]),
        ((0, 0), ["pao2 is not empty", "pao2 <= 9"]),
        ((1, 1), ["pao2 is empty", "pao2 <= 9 or empty"]),
    ],
)
def test_bounds_read_in_the_words_of_the_cells(emptiness, texts):
    ranges = {MARK: Range(*emptiness), "pao2": Range(high=Fraction(9)), "home": NOT_RENT}
    assert list(bounds.bounds_texts(Bounds(ranges), ENCODING)) == [*texts, "home in {own, other}"]
