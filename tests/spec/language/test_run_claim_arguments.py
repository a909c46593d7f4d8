"""What `run_claim` takes, and which checks a run has made."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pytest

import npn
from npn_spec import Check, run_claim
from npn_spec.run_claims import MAX_LISTED_CASES, checks_made
from npn_spec.tasks import Task
from tests.refusals import refused_naming

pytestmark = pytest.mark.trusted


def body(case):
    yield Check(case > 0, "positive")


@pytest.mark.parametrize(
    ("raises", "kept"), [(KeyError, (KeyError,)), ((KeyError, OSError), (KeyError, OSError))]
)
def test_one_exception_or_several_may_refute_a_claim(raises, kept):
    assert run_claim("mine", over=[1], expect="refuted", raises=raises)(body).raises == kept


@pytest.mark.parametrize("raises", [KeyError("key"), int, (KeyError, "key")])
def test_only_a_class_of_exceptions_can_be_raised(raises):
    with refused_naming("mine", "raises"):
        run_claim("mine", over=[1], expect="refuted", raises=raises)


def test_an_exception_never_lets_a_claim_hold():
    with refused_naming("mine", "refuted"):
        run_claim("mine", over=[1], raises=KeyError)


@pytest.mark.parametrize("over", [[], (), range(0)])
def test_a_list_needs_a_case(over):
    with refused_naming("mine", "cases"):
        run_claim("mine", over=over)


def test_the_checks_that_are_made_are_noted_only_inside():
    with checks_made() as made:
        inside = Check(holds=True, clause="inside")
    Check(holds=True, clause="outside")
    assert made == [inside]


def test_a_sequence_that_makes_its_cases_on_demand_may_be_longer_than_a_list():
    class Numbers(Sequence):
        def __len__(self):
            return MAX_LISTED_CASES + 1

        def __getitem__(self, position):
            return range(len(self))[position]

    assert len(run_claim("mine", over=Numbers())(body).over) > MAX_LISTED_CASES


def test_the_surroundings_of_a_claim_are_neither_compared_nor_shown():
    made = run_claim("mine", over=[1])(body)
    assert replace(made, surroundings=None) == made
    assert "surroundings" not in repr(made)


def test_a_task_gives_no_labels_for_no_rows():
    target = npn.Network([npn.Input("x", "boolean")], [npn.Unit("u", {"x": 1}, 1)], "u")
    assert len(Task(target, [[0], [1]]).oracle(np.empty((0, 1)))) == 0
