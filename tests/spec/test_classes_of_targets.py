"""What a class of targets is called, and how a function that is no tree is written."""

from dataclasses import replace

import pytest

from npn_spec import run_claim
from npn_spec.every_task import EveryTask
from npn_spec.targets import Targets

pytestmark = pytest.mark.trusted


def targets(width=2, **changes):
    usual = Targets(
        types=("boolean",),
        gates=("threshold",),
        monotone=False,
        sizes=range(width, width + 1),
        sample="table",
    )
    return replace(usual, **changes)


@pytest.mark.parametrize(
    ("changes", "name"),
    [
        ({}, "functions of nonoverlapping networks"),
        ({"monotone": True, "gates": ("and", "or")}, "functions of monotone AND/OR trees"),
        ({"may_overlap": True}, "boolean functions"),
    ],
)
def test_a_class_is_named_for_its_members(changes, name):
    assert targets(**changes).name == name


def test_the_two_functions_of_two_bits_that_are_no_trees_come_last():
    every = EveryTask(targets(may_overlap=True))
    assert [task.labels.tolist() for task in every[14:]] == [[0, 1, 1, 0], [1, 0, 0, 1]]
    assert [unit.name for unit in every[-1].target.units] == ["u1", "u2", "u3"]


def test_a_monotone_function_has_an_and_only_for_each_of_its_lowest_rows():
    for task in EveryTask(targets(4, may_overlap=True, monotone=True))[156:]:
        *ands, _ = task.target.units
        assert not any(a.weights.keys() < b.weights.keys() for a in ands for b in ands)


def test_a_list_of_cases_is_copied_when_its_claim_is_made():
    cases = [1]
    made = run_claim("c", over=cases)(lambda case: [])
    cases.append(2)
    assert list(made.over) == [1]
