"""A number that reads an empty cell is empty, and equals only another that is."""

import operator
from itertools import product

import pytest

import npn
from npn.model.conditions import Field
from npn_spec.language.base import substitute
from npn_spec.language.case import record
from npn_spec.language.notation import statement_text
from npn_spec.language.rows import RowSymbol
from tests.spec.small_models import AGE, case_of, given

pytestmark = pytest.mark.trusted

FIELDS = [*(Field(name, "real", may_be_empty=True) for name in "xy"), AGE, Field("bit", "boolean")]
RULE = npn.Rule([*FIELDS, Field("kind", "category", ("a", "b"))], [], False)
ROWS = [
    {"x": x, "y": y, "age": 1, "bit": bit, "kind": "a"}
    for x, y, bit in product([None, 0, 1], [None, 1], [0, 1])
]


def total(row):
    return None if None in (row["x"], row["y"]) else row["x"] + row["y"]


NUMBERS = [
    (lambda p: p["age"], lambda row: 1),
    (lambda p: p["y"], lambda row: row["y"]),
    (lambda p: p["x"] + p["y"], total),
    (
        lambda p: p["bit"].pick(p["x"] + p["y"], p["x"]),
        lambda row: total(row) if row["bit"] else row["x"],
    ),
]


@pytest.mark.parametrize("compare", [operator.eq, operator.ge, operator.lt])
def test_a_comparison_is_that_of_the_cells(compare):
    p = RowSymbol("p", given(RULE))
    meanings = [case_of(p.of, p=row).meaning() for row in ROWS]
    for (left, left_at), (right, right_at) in product(NUMBERS, NUMBERS):
        truth = compare(left(p), right(p))
        for row, meaning in zip(ROWS, meanings, strict=True):
            pair = left_at(row), right_at(row)
            can_compare = compare is operator.eq or None not in pair
            assert meaning(truth) == (can_compare and compare(*pair))


def text_of(say):
    def body(case):
        model = case.model(RULE)
        return say(model, case.row("p", of=model))

    return statement_text(record(body), is_boolean=False)


def test_two_empty_numbers_are_spoken_of_only_if_both_may_be():
    assert " or " not in text_of(lambda m, p: (p["x"] == p["age"]) & (p["age"] == p["x"]))


@pytest.mark.parametrize(
    ("column", "value", "text"),
    [
        ("x", lambda p: None, "empty"),
        ("x", lambda p: p["y"], 'p["y"]'),
        ("bit", lambda p: True, "true"),
        ("age", lambda p: p["bit"].pick(1, 2), '1 if p["bit"] else 2'),
        ("kind", lambda p: p["kind"], 'p["kind"]'),
    ],
)
def test_a_setting_is_printed_without_the_mark_of_its_cell(column, value, text):
    printed = text_of(lambda m, p: m(p.setting(column, value(p))))
    assert f'then  rule(p["{column}" := {text}])' in printed


def test_a_setting_keeps_its_column_when_its_row_is_replaced():
    p = RowSymbol("p", given(RULE))
    changed = substitute(p.setting("age", 3), (p, RowSymbol("q", p.of)))
    assert (changed.row.name, changed.column) == ("q", "age")
