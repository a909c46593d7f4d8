"""Units, rows and origins read as what they are."""

import pytest

from npn.model.origin import Agreement, Origin, origin_text, stand_in_notes
from npn.model.text import (
    as_shown,
    caption_text,
    condition_text,
    explanation_text,
    name_text,
    rows_text,
)
from npn.model.units import Unit

pytestmark = pytest.mark.trusted


@pytest.mark.parametrize(
    ("weights", "threshold", "usual", "strict"),
    [
        ({}, -1, "1", "1"),
        ({}, 0, "1", "0"),
        ({}, 1, "0", "0"),
        ({"a": -1}, -60, "a <= 60", "a < 60"),
        ({"a": -2, "b": 0}, 1, "-2*a + 0*b >= 1", "-2*a + 0*b > 1"),
        ({"a": 0, "b": -1}, 1, "0*a - b >= 1", "0*a - b > 1"),
    ],
)
def test_a_condition_says_when_its_unit_fires(weights, threshold, usual, strict):
    unit = Unit("u", weights, threshold)
    assert (condition_text(unit), condition_text(unit, strict=True)) == (usual, strict)


def test_a_unit_without_weights_is_not_turned_round():
    assert as_shown(Unit("u", {}, 1)) == ({}, ">=", 1)


def test_an_explanation_has_each_units_margin():
    units = [Unit("u", {"a": 2}, 6), Unit("v", {"a": 2}, 16)]
    assert explanation_text(units, {"a": 3}).splitlines() == [
        "  fires +0   u = 2*a >= 6",
        "  off   -10  v = 2*a >= 16",
    ]
    assert explanation_text([], {}) == ""


def test_only_what_cannot_be_printed_is_escaped():
    assert name_text("é b") == '"é b"'
    assert caption_text("é b") == "é b"
    assert caption_text("a\u202e") == '"a\\u202e"'


def test_rows_stand_in_columns():
    assert rows_text(["a"], [[100]], [1]).splitlines() == ["  a  label", "100      1"]
    assert rows_text(["a"], [[2]], [0], ["r"]).splitlines() == ["   a  label", "r  2      0"]


def test_a_stand_in_tells_only_the_fidelity_that_was_measured():
    measured = Origin("learned", "f", Agreement(0, 0), Agreement(3, 4))
    assert origin_text(measured).endswith("(fidelity 3/4 mixed rows)")
    assert origin_text(Origin("learned", "f")).endswith("not the oracle")
    assert stand_in_notes([("m", None)]) == []
