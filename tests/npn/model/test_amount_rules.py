"""A rule that adds up parts: its meaning, its text and its file."""

import json
from dataclasses import replace

import pytest

import npn
from npn.model.conditions import ALWAYS
from npn.model.rule.rule import rule_document, rule_from
from tests.refusals import refused_naming
from tests.support import DATA

pytestmark = pytest.mark.trusted

FILE = DATA / "frozen" / "rule-2.json"
RULE = npn.load_rule(FILE)
ROW = {"age": 0, "smoker": 0, "pao2": 0, "home": "own", "debt": 0, "income": 1}


@pytest.mark.parametrize(
    ("cells", "added"),
    [
        ({}, 0),
        ({"age": -7}, -7),
        ({"smoker": 1}, 1.5),
        ({"pao2": -5}, 10),
        ({"pao2": 60.5}, -120),
        ({"pao2": None}, 3),
        ({"pao2": None, "debt": 3}, 4),
        ({"income": 100}, 0),
        ({"income": 100.5}, 0.1),
        ({"income": 300.5}, 40),
        ({"income": 200, "home": "rent"}, 0),
    ],
)
def test_each_line_adds_what_it_says(cells, added):
    assert RULE.predict([ROW | cells]).tolist() == [15 + added]


def test_the_cell_behind_an_empty_mark_counts_for_nothing():
    model = npn.load_model(RULE)
    assert model.outcome_at(ROW | {"home": 0, "pao2": 9, "pao2 is empty": 1}) == 18


def test_it_reads_as_a_card_and_is_saved_as_it_was_read(tmp_path):
    assert [" ".join(each.split()) for each in str(RULE).splitlines()] == [
        "the sum of:",
        "each unit of age 1",
        "smoker 1.5",
        "each unit of pao2 up to 60 -2",
        "each unit of income above 100 up to 300, if home = own 0.2",
        "the first that holds of:",
        "debt / income > 2 4",
        "pao2 is empty 3",
        "always 15",
    ]
    assert RULE.size == 10
    assert "each unit of age" in RULE._repr_svg_()
    RULE.save(tmp_path / "again.json")
    assert json.loads((tmp_path / "again.json").read_text()) == json.loads(FILE.read_text())


def test_a_sum_of_no_parts_is_zero():
    assert rule_from(rule_document(RULE) | {"adds": []}).predict([ROW]).tolist() == [0]


@pytest.mark.parametrize(
    ("part", "named"),
    [
        ({"points": 1, "per": "home"}, "'home'"),
        ({"points": 1, "per": "height"}, "'height'"),
        ({"points": 1, "above": 3}, "'per'"),
        ({"points": 1, "per": "age", "above": 3, "up_to": 3}, "'age'"),
        ({"points": True}, "number"),
        ({"points": 1, "when": {"flag": "age"}}, "'age'"),
        ({"first_of": []}, "line"),
    ],
)
def test_a_bad_part_is_named(part, named):
    with refused_naming("part 2", named):
        rule_from(rule_document(RULE) | {"adds": [{"points": 1}, part]})


@pytest.mark.parametrize("change", [{"cases": ((ALWAYS, 1),)}, {"otherwise": 1}])
def test_it_has_no_classes(change):
    with refused_naming("cases"):
        replace(RULE, **change)


def test_the_frozen_sample_with_a_floor_and_a_cap_opens_whole():
    rule = npn.load_rule(FILE.with_name("rule-2.limits.json"))
    assert rule.predict([[0, 1], [1, 1], [1, 0]]).tolist() == [0, 1, 2]
