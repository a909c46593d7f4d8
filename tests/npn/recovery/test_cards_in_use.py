"""A rule that gives an amount, through the commands that take any model."""

import json
import re
import runpy
import sqlite3

import pandas as pd
import pytest

from npn.errors import InvalidInput
from npn.inspection.differences import find_differences
from npn.model.ranges import Bounds
from npn.model.rule.rule import rule_from
from npn.model.written import model_of
from tests.support import run_npn, write

FIELDS = [{"name": "pay", "type": "integer"}, {"name": "a", "type": "boolean"}]
RICH = {"sum": {"pay": 1}, "is": ">", "bound": 500}
BOTH = {"all": [{"flag": "a"}, RICH]}
TABLE = {"first_of": [{"points": 7, "when": BOTH}, {"points": 3}]}
RATE = {"points": "0.2", "per": "pay", "above": 100, "up_to": 600}


def card(*adds):
    return {"format": "npn-rule", "version": 2, "fields": FIELDS, "adds": list(adds)}


def sizes(old, new):
    found = find_differences(model_of(rule_from(old)), model_of(rule_from(new)), Bounds(), 20)
    assert found.is_complete
    return {each.region.size for each in found.listed}


@pytest.mark.parametrize(
    ("new", "size"),
    [
        (card(TABLE, RATE, {"points": "-1.5", "when": BOTH}), (1.5, 1.5)),
        (card(TABLE, RATE | {"points": "0.45"}), (0.25, 125)),
        (card(TABLE, RATE, {"points": 2, "per": "pay", "above": 900}), (2, None)),
    ],
)
def test_diff_gives_the_size_of_a_change(new, size):
    assert sizes(card(TABLE, RATE), new) == {size}


def test_a_stored_rule_with_numbers_for_classes_is_compared_with_a_card():
    cases = {"cases": [{"class": 7, "when": BOTH}], "otherwise": 3}
    stored = {"format": "npn-rule", "version": 1, "fields": FIELDS, **cases}
    assert sizes(stored, card(TABLE)) == set()
    assert sizes(card(TABLE, {"points": 2, "when": BOTH}), stored) == {(2, 2)}


@pytest.mark.parametrize("option", ["--why", "--explain"])
def test_the_reason_for_an_amount_is_what_each_line_adds(here, option):
    write(here / "card.json", json.dumps(card(TABLE, RATE)))
    for row, added in (("550,1", ["7", "90"]), ("50,1", ["3"])):
        write(here / "rows.csv", f"pay,a\n{row}\n")
        said = run_npn("predict", "card.json", "rows.csv", option).stdout
        assert re.findall(r"(?m)  (\d+)$", said) == added


def test_its_exports_give_the_same_amounts(here):
    write(here / "card.json", json.dumps(card(TABLE, RATE)))
    rows, expected = pd.DataFrame({"pay": [50, 550, 550, 900], "a": [1, 1, 0, 0]}), [3, 97, 93, 103]
    for name in ("card.py", "card.sql"):
        assert run_npn("export", "card.json", "-o", name).exit_code == 0
    assert list(map(runpy.run_path("card.py")["predict"], rows.to_dict("records"))) == expected
    database = sqlite3.connect(":memory:")
    rows.to_sql("input_rows", database, index=False)
    assert [row[-1] for row in database.execute((here / "card.sql").read_text())] == expected
    database.close()


def test_limits_hold_the_sum_and_are_refused_beside_a_rate():
    held = card(TABLE, {"points": "-2.5", "when": {"flag": "a"}}) | {"least": 1, "most": "4.25"}
    rows = [{"pay": 0, "a": 1}, {"pay": 0, "a": 0}, {"pay": 900, "a": 1}]
    assert rule_from(held).predict(rows).tolist() == [1, 3, 4.25]
    for bad in (card(RATE) | {"most": 4}, held | {"least": 5}):
        with pytest.raises(InvalidInput):
            rule_from(bad)
