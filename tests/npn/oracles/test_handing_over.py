"""Which cells reach a black box, and in which form. These are the quick tests of the binding."""

from functools import partial

import numpy as np
import pandas as pd
import pytest

import npn
from npn.data.codes import Codebook
from npn.data.table import Table
from npn.data.table_file import read_table
from npn.model.conditions import Field, OneOf
from npn.model.rule.rule import Rule
from npn.oracles.binding import bind, bind_given
from npn.oracles.choice import NamedOracle, python_oracle
from npn.oracles.fitted import as_array
from npn.oracles.membership import MembershipOracle
from npn.oracles.rows import RowOracle, row_oracle
from tests.refusals import refused_naming

pytestmark = pytest.mark.trusted


@pytest.fixture
def file(tmp_path):
    def read(*lines):
        (tmp_path / "rows.csv").write_text("\n".join(lines) + "\n")
        return read_table(tmp_path / "rows.csv", warn=lambda _: None)

    return read


def column(file, cells):
    return file("x,n", *(f"{cell},{k + 2}" for k, cell in enumerate(cells)))


def bound(sample, function=lambda x: False, doubts=None, **options):
    oracle = python_oracle(function, "box", sample.names, batch=False)
    return bind(sample, oracle, ([] if doubts is None else doubts).append, **options)


def labels(binding):
    box = RowOracle(binding)
    return box.labels(map(box.sample.row, range(box.sample.height)))


@pytest.mark.parametrize(
    ("cells", "kind", "given"),
    [
        (["1", "0"], "text", ["1", "0"]),
        (["1", "0"], "bool", [True, False]),
        (["1", "0"], "int", [1, 0]),
        (["3", "4"], "int", [3, 4]),
        (["3", "4"], "float", [3.0, 4.0]),
        (["3", "4"], "text", ["3", "4"]),
        (["yes", "no"], "text", ["yes", "no"]),
        (["08", "09"], "int", [8, 9]),
        (["50%", "25%"], "float", [0.5, 0.25]),
        (["50%", "25%"], "percent", [50, 25]),
        (["3", ""], "int", [3, None]),
    ],
)
def test_a_column_goes_in_the_form_that_the_user_chose(file, cells, kind, given):
    seen = []
    labels(bound(column(file, cells), lambda x: bool(seen.append(x)), kinds={"x": kind}))
    assert set(map(repr, seen)) == set(map(repr, given))


@pytest.mark.parametrize(
    ("cells", "kinds", "fault"),
    [
        (["3", "4"], {"x": "bool"}, "bool"),
        (["0.5", "4"], {"x": "int"}, "int"),
        (["1", 2**53], {"x": "float"}, "row 2"),
        (["1", -(2**53)], {"x": "float"}, "row 2"),
        (["50%", "25%"], {}, "percent"),
    ],
)
def test_a_form_that_would_change_a_value_or_guess_at_it_is_refused(file, cells, kinds, fault):
    with refused_naming("'x'", fault):
        bound(column(file, cells), kinds=kinds)


@pytest.mark.parametrize(
    ("declared", "cells", "kind"),
    [("float32", ["3", "4"], "f"), ("number", ["08", "09"], "i"), ("object", ["1", "0"], "O")],
)
def test_a_column_goes_in_the_type_that_the_oracle_declares(file, declared, cells, kind):
    kinds = set()

    def box(table):
        kinds.add(table.columns["x"].dtype.kind.replace("U", "O"))
        return np.zeros(table.height, np.bool_)

    labels(bind(column(file, cells), NamedOracle(box, ["x"], types={"x": declared}), print))
    assert kinds == {kind}


def fails_on_words(x):
    return x + 0 > 0


@pytest.mark.parametrize(
    ("cells", "function"),
    [
        (["yes", "no"], lambda x: x == "yes"),
        (["yes", "no"], lambda x: x.startswith("y")),
        (["yes", "no"], lambda x: bool(x)),
        (["yes", "no"], lambda x: x is True),
        (["yes", "no"], fails_on_words),
        (["1", "0"], lambda x: x is True),
        (["1", "0"], lambda x: str(x) == "1"),
        (["3.0", "4.0"], lambda x: str(x) == "3.0"),
        (["3.0", "4.0"], lambda x: len(range(x)) == 3),
    ],
)
def test_the_form_that_a_function_reads_is_found(file, cells, function):
    assert labels(bound(column(file, cells), function)) == [True, False]


WORDS = [f"{a},{b},{c}" for a in ("yes", "no") for b in ("yes", "no") for c in ("yes", "no")]


@pytest.mark.parametrize(
    "function",
    [
        lambda a, b, c: a is True and b.startswith("y") and c + 0 == 1,
        lambda a, b, c: a == "yes" and b == "yes" and c == "yes",
    ],
)
def test_each_column_of_words_has_its_own_form(file, function):
    assert labels(bound(file("a,b,c", *WORDS), function)) == [True] + [False] * 7


def test_a_word_and_a_truth_that_matter_only_together_are_found(file):
    found = labels(bound(file("a,b,c", *WORDS), lambda a, b: a == "yes" and b is True))
    assert found == [True] * 2 + [False] * 6


def test_a_word_that_matters_on_one_row_of_many_is_found(file):
    sample = file("x,n", *(f"{'yes' if n % 2 else 'no'},{n}" for n in range(150)))
    assert sum(labels(bound(sample, lambda x, n: x == "yes" and n == 77))) == 1


def test_a_function_that_reads_both_forms_but_differently_is_refused(file):
    with refused_naming("'x'", "type"):
        labels(bound(column(file, ["yes", "no"]), lambda x: x in ("no", True)))


def test_a_function_that_fails_in_every_form_fails(file):
    with refused_naming("ZeroDivisionError", error=npn.OracleError):
        labels(bound(column(file, ["yes", "no"]), lambda x: 1 / 0))


def test_words_without_an_effect_in_either_form_are_warned_of(file):
    doubts = []
    labels(bound(file("a,b,c", *WORDS), lambda a, b, c: c is True, doubts))
    (doubt,) = doubts
    assert ("'a'" in doubt, "'b'" in doubt, "'c'" in doubt) == (True, True, False)


@pytest.mark.parametrize("is_read", [False, True])
def test_a_column_is_not_left_unread_because_it_had_the_wrong_form(file, is_read):
    binding = bound(column(file, ["1", "0"]), lambda x: is_read and x == "1")
    codebook = Codebook({"x": np.array([False, True])}, frozenset())
    oracle = MembershipOracle(binding.black_box, codebook, forms=binding.handover.forms)
    rows = codebook.encode(binding.table)
    left = binding.handover.settle(oracle, rows, is_labelled=False)
    check = partial(left.check_unread, oracle, rows=rows, table=binding.table)
    check(unread=[])
    if is_read:
        with refused_naming("'x'", "text"):
            check(unread=["x"])
    else:
        check(unread=["x"])
    assert oracle.forms == left.forms


@pytest.mark.parametrize(
    ("cells", "parts"),
    [
        (["a", "b", "c"], []),
        (["1", "a", "b"], []),
        (["1", "oops"], ["row 2 has 'oops'"]),
        (["08", "09"], ["'08'"]),
        (["a", "b", "Total"], ["total"]),
        (["total", "b", "total"], []),
    ],
)
def test_categories_that_may_be_a_slip_are_warned_of(file, cells, parts):
    doubts = []
    bound(column(file, cells), doubts=doubts)
    assert len(doubts) == len(parts)
    assert all(part in doubt for part, doubt in zip(parts, doubts, strict=True))


@pytest.mark.parametrize("cells", [["a", "b"], ["3", ""]])
def test_a_learner_of_numbers_refuses_words_and_gaps(file, cells):
    with refused_naming("`npn recover`"):
        bound(column(file, cells), only_numbers=True)
    frame = pd.DataFrame({"x": [cell or None for cell in cells]})
    with refused_naming("`npn.recover`"):
        bind_given(frame, lambda x: False, print, for_learning=True)


def test_a_learner_of_numbers_reads_a_code_as_one(file):
    assert bound(column(file, ["08", "09"]), only_numbers=True).table.columns["x"].tolist() == [
        8,
        9,
    ]


def test_a_model_says_that_codes_are_categories_and_a_strange_one_is_refused_at_once(file):
    rule = Rule((Field("x", "category", ("1", "2")),), ((OneOf("x", ("1",)), True),), False)
    assert labels(bound(column(file, ["1", "2"]), rule)) == [True, False]
    with refused_naming("row 2", "'3'"):
        bound(column(file, ["1", "3"]), rule)
    beside = bound(column(file, ["1", "2"]), lambda n: False, beside=npn.load_model(rule))
    assert {name: x.is_text for name, x in beside.columns.items()} == {"n": False, "x": True}


def test_a_sample_needs_rows_and_some_cell_that_is_not_empty(file):
    with refused_naming("empty"):
        bound(column(file, ["", ""]))
    with refused_naming("no rows"):
        bind_given(pd.DataFrame({"x": []}), lambda x: False, print)
    with refused_naming("no column"):
        bind(column(file, ["1"]), NamedOracle(print, []), print)


def test_a_column_without_a_value_is_only_passed_on(file):
    binding = bound(column(file, ["", ""]), lambda x, n: x is None and n == 2)
    assert (list(binding.columns), labels(binding)) == (["n"], [True, False])


def test_names_are_a_list_and_only_for_rows_that_have_none():
    with refused_naming("list"):
        bind_given([[1]], lambda x: False, print, names="x")
    with refused_naming("data frame"):
        bind_given(pd.DataFrame({"y": [1]}), lambda x: False, print, names=["x"])


AGE_OVER_DOSE = npn.Network(
    [npn.Input("age"), npn.Input("dose")], [npn.Unit("u", {"age": 1, "dose": -1}, 0)], "u"
)


@pytest.mark.parametrize(
    ("options", "names", "expected"),
    [
        ({}, ["age", "dose"], [True, False]),
        ({"names": ["p", "q"]}, ["p", "q"], [True, False]),
        ({"for_learning": True}, ["x0", "x1"], [True, False]),
        ({"names": ["dose", "age"]}, ["age", "dose"], [False, True]),
        ({"names": ["dose", "age"], "for_learning": True}, ["dose", "age"], [False, True]),
    ],
)
def test_an_array_goes_by_position_unless_it_shares_a_name(options, names, expected):
    binding = bind_given(np.array([[5, 2], [2, 5]]), AGE_OVER_DOSE, print, **options)
    assert (list(binding.columns), labels(binding)) == (names, expected)


def test_an_array_of_another_width_is_refused():
    with refused_naming("3 columns", "2 inputs"):
        bind_given([[1, 2, 3]], AGE_OVER_DOSE, print, names=["p", "q", "r"])


def test_a_black_box_knows_which_rows_it_has_answered():
    box = row_oracle(lambda x: x > 5, "box", pd.DataFrame({"x": [3, 9]}))
    assert not box.has_answered(box.sample.row(1))
    box.ask_about_its_sample()
    assert box.has_answered(box.sample.row(1))


@pytest.mark.parametrize(
    ("first", "second", "row", "kind"),
    [
        ([True], [True], [1, 1], "i"),
        ([2**53], [1], [2**53, 1], "i"),
        ([3], [0.5], [3, 0.5], "f"),
        ([3], [2.0**60], [3, 2.0**60], "f"),
        ([2**53], [0.5], [2**53, 0.5], "O"),
        ([-(2**53) - 1], [0.5], [-(2**53) - 1, 0.5], "O"),
    ],
)
def test_an_array_is_of_a_type_that_changes_no_value(first, second, row, kind):
    array = as_array(Table({"a": np.array(first), "b": np.array(second)}, 1))
    assert (array.tolist(), array.dtype.kind) == ([row], kind)
