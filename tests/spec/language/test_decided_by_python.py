"""What Python would answer once for all rows, or once for all claims, is refused."""

import functools
import operator

import pandas as pd
import pytest

import npn
from npn_spec import claim

pytestmark = pytest.mark.trusted

RULE = """{"format": "npn-rule", "version": 1, "otherwise": false,
"fields": [{"name": "smoker", "type": "boolean", "may_be_empty": true}],
"cases": [{"class": true, "when": {"empty": "smoker"}}]}"""


@pytest.fixture
def statement_with(tmp_path):
    (tmp_path / "rule.json").write_text(RULE)
    rule = npn.load_rule(tmp_path / "rule.json")

    def statement(test):
        def body(case):
            model = case.model(rule)
            row = case.row("row", of=model)
            return model(row).implies(test(row["smoker"]))

        return claim("mine")(body).statement

    return statement


def matches_none(cell):
    match cell:
        case None:
            return False
    return True


def matches_a_type(cell):
    match cell:
        case bool():
            return False
    return True


@pytest.mark.parametrize(
    "test",
    [
        lambda cell: pd.notna(cell),
        lambda cell: str(cell) != "None",
        lambda cell: f"{cell}" != "None",
        lambda cell: not pd.isna(obj=cell),
        lambda cell: not isinstance(cell, bool),
        lambda cell: type(cell) not in (bool, int),
        lambda cell: operator.is_not(cell, None),
        lambda cell: cell is not pd.NA,
        matches_none,
        matches_a_type,
    ],
)
def test_a_plain_answer_about_a_symbolic_cell_is_refused(statement_with, test):
    with pytest.raises(npn.InvalidInput, match=r"Python itself decides|no text"):
        statement_with(test)


@pytest.mark.parametrize(
    "test",
    [
        lambda cell: cell[0] if isinstance(cell, list) else cell,
        lambda cell: cell() if callable(cell) else cell,
        lambda cell: operator.invert(cell),
    ],
)
def test_an_answer_that_is_right_for_every_value_is_taken(statement_with, test):
    assert statement_with(test).clauses


def test_a_cached_helper_may_not_read_a_name_that_changes():
    limit = 90

    @functools.cache
    def cached():
        return limit

    def body(case):
        return case.number("x") < cached()

    early = claim("early")(body)
    limit = 60
    late = claim("late")(body)
    assert late.statement.clauses
    with pytest.raises(npn.InvalidInput, match="cached, but it reads limit"):
        _ = early.statement
