import numpy as np
import pytest

import npn
from npn.model.network.network import signals, used_inputs, used_units
from tests.refusals import refused
from tests.support import network

pytestmark = pytest.mark.trusted


def alarm():
    """A fresh one, since a network keeps what it has worked out."""
    return network(
        ("idle", {"spare": 1}, 1),
        ("slow", {"pulse": -1}, -50),
        ("alarm", {"slow": 2, "dizzy": 3}, 5),
        spare="boolean",
        pulse="integer",
        dizzy="boolean",
    )


def test_prediction_and_the_definition_agree():
    labels = alarm().predict([[0, 50, 1], [0, 51, 1], [0, 50, 0]])
    assert (labels.tolist(), labels.dtype) == ([1, 0, 0], np.int64)
    point = {"spare": 0, "pulse": 50, "dizzy": 0}
    assert signals(alarm(), point) == point | {"idle": 0, "slow": 1, "alarm": 0}


def test_what_is_not_wired_to_the_output_is_not_used():
    assert [each.name for each in used_inputs(alarm())] == ["pulse", "dizzy"]
    assert [each.name for each in used_units(alarm())] == ["slow", "alarm"]
    assert alarm().predict([["any text", 50, 1]]).tolist() == [1]


def test_a_boolean_input_takes_only_bits():
    assert alarm().predict(np.ones((1, 3), bool)).tolist() == [1]
    with refused("row 2, column 'dizzy': the input is boolean, but its value is 2"):
        alarm().predict([[0, 50, 1], [0, 50, 2]])


def test_an_input_that_is_read_twice_overlaps():
    assert alarm().is_nonoverlapping
    assert not network(("u", {"a": 1}, 1), ("v", {"a": 1, "u": 1}, 1), a="real").is_nonoverlapping


@pytest.mark.parametrize(
    ("fixed", "units"),
    [
        ({"spare": 0, "pulse": 50}, [("alarm", {"dizzy": 3}, 3)]),
        ({"spare": 0, "pulse": 51}, [("alarm", {"dizzy": 3}, 5)]),
        ({"spare": 0, "pulse": 50, "dizzy": 1}, [("alarm", {}, 0)]),
        ({"spare": 0, "pulse": 50, "dizzy": 0}, [("alarm", {}, 1)]),
    ],
)
def test_fixed_inputs_move_into_thresholds(fixed, units):
    free = {} if "dizzy" in fixed else {"dizzy": "boolean"}
    assert alarm().project(fixed) == network(*units, **free)


def test_only_an_input_can_be_fixed():
    with refused("cannot fix 'slow': it is not an input"):
        alarm().project({"slow": 1})


def test_a_network_comes_back_from_its_file(tmp_path):
    alarm().save(tmp_path / "alarm.json")
    assert npn.load(tmp_path / "alarm.json") == alarm()
    assert (tmp_path / "alarm.json").read_text().endswith("}\n")


def test_a_network_shows_itself():
    assert str(alarm()).endswith("alarm = 2*slow + 3*dizzy >= 5\noutput: alarm")
    assert "pulse" in alarm()._repr_svg_()
