"""A class of targets is read from a user's options, and knows its members."""

from dataclasses import replace

import pytest

from npn_spec.targets import Targets
from tests.proofs.algorithms.tables import on_bits
from tests.refusals import refused

pytestmark = pytest.mark.trusted

AND, OR = ({"a": 1, "b": 1}, 2), ({"a": 1, "b": 1}, 1)
MAJORITY = ({"a": 1, "b": 1, "c": 1}, 2)
FORMULAS = {"gates": ["and", "or"]}


def targets(**options):
    usual = {"types": ["boolean", "real"], "gates": ["threshold"], "monotone": False}
    return Targets.of(**usual | {"min_inputs": 1, "max_inputs": None, "sample": "random"} | options)


def test_the_options_are_put_in_one_form():
    made = targets(types=["real", "boolean", "real"], gates="or", monotone=1, max_inputs=3)
    assert made == Targets(
        types=("boolean", "real"), gates=("or",), monotone=True, sizes=range(1, 4), sample="random"
    )


@pytest.mark.parametrize(
    ("options", "least", "most"),
    [
        ({}, 1, 16),
        ({"min_inputs": 200}, 200, 200),
        ({"max_inputs": 1}, 1, 1),
        ({"sample": "table"}, 1, 16),
        ({"sample": "table", "types": ["real"]}, 1, 10),
    ],
)
def test_the_usual_sizes_give_way_to_the_other_options(options, least, most):
    assert targets(**options).sizes == range(least, most + 1)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"sample": "all"}, "a sample is 'random' or 'table', not 'all'"),
        ({"types": ["text"]}, "'text' is none of the types boolean, integer, real"),
        ({"gates": []}, "no target has no gates; choose among and, or, threshold"),
        ({"min_inputs": 0}, "a target has from 1 to 200 inputs, not 0"),
        ({"max_inputs": 0}, "a target has from 1 to 200 inputs, not 0"),
        ({"max_inputs": 201}, "a target has from 1 to 200 inputs, not 201"),
        ({"max_inputs": 2.0}, "a target has from 1 to 200 inputs, not 2.0"),
        (
            {"max_inputs": 17, "sample": "table"},
            "a target has from 1 to 16 inputs for a whole table, not 17",
        ),
        ({"min_inputs": 3, "max_inputs": 2}, "no target has at least 3 inputs and at most 2"),
    ],
)
def test_a_class_without_a_member_is_refused(options, message):
    with refused(message):
        targets(**options)


@pytest.mark.parametrize(
    ("options", "units", "why"),
    [
        ({}, [({"a": -1, "b": 1, "c": 1}, 1)], None),
        ({"max_inputs": 3}, [AND], "it has 4 inputs"),
        ({"types": ["real"]}, [AND], "a is boolean"),
        ({"monotone": True}, [({"a": 0, "b": "1/2"}, 1)], None),
        ({"monotone": True}, [({"a": 1, "b": "-1/2"}, 1)], "it has a negative weight"),
        (FORMULAS, [MAJORITY], "u1 is no AND or OR"),
        ({"gates": ["and"]}, [OR], "u1 is no AND"),
        ({"gates": ["or"]}, [({"c": -1}, 0), ({"a": 1, "u1": -1}, 0)], None),
        (FORMULAS, [AND, ({"u1": "1/2", "c": -1}, "1/2")], None),
        (FORMULAS, [AND, ({"u1": 0}, 0)], None),
        (FORMULAS, [AND, ({"u1": -1, "c": 1}, 1)], "u2 negates a gate"),
        (FORMULAS, [AND, ({"u1": 1}, 1), ({"u2": -1}, 0)], "u3 negates a gate"),
    ],
)
def test_a_target_outside_the_class_is_told_why(options, units, why):
    assert targets(**options).why_not(on_bits(*units)) == why


ONE_VALUE, NO_TABLE = "a column of its sample has only one value", "its sample is no whole table"


@pytest.mark.parametrize(
    ("options", "rows", "why"),
    [
        ({}, [0], None),
        ({"types": ["boolean"]}, [0, 15], None),
        ({"types": ["boolean"]}, [0, 14], ONE_VALUE),
        ({"sample": "table"}, range(8), ONE_VALUE),
        ({"sample": "table"}, range(16), None),
        ({"sample": "table"}, range(15), NO_TABLE),
        ({"sample": "table"}, [0, *range(15)], NO_TABLE),
        ({"sample": "table"}, [0, *range(16)], NO_TABLE),
    ],
)
def test_a_sample_outside_the_class_is_told_why(options, rows, why):
    task = on_bits(AND)
    sample = tuple(task.sample[k] for k in rows)
    assert targets(**options).why_not(replace(task, sample=sample)) == why
