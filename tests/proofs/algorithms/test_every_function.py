"""`every_function` has each boolean function once, and knows which of them are trees."""

import pickle
from collections import Counter

import pytest

from npn.errors import InvalidInput
from npn_proofs.cases.kinds import drawings
from npn_proofs.cases.tasks import Tasks
from npn_proofs.strategies import every_function, every_task

pytestmark = pytest.mark.trusted


def with_labels(*labels):
    (task,) = (x for x in every_function(max_inputs=3) if tuple(x.labels.tolist()) == labels)
    return task


@pytest.mark.parametrize(
    ("monotone", "functions", "trees"),
    [(False, [4, 16, 256], [4, 14, 104]), (True, [3, 6, 20, 168], [3, 6, 20, 156])],
)
def test_the_counts_are_the_published_ones(monotone, functions, trees):
    every = every_function(max_inputs=len(functions), monotone=monotone)
    tasks = pickle.loads(pickle.dumps(every))[:]
    assert len({tuple(task.labels.tolist()) for task in tasks}) == len(every)
    assert list(Counter(len(task.target.inputs) for task in tasks).values()) == functions
    are_trees = [task for task in tasks if task.target.is_nonoverlapping]
    assert list(Counter(len(task.target.inputs) for task in are_trees).values()) == trees
    assert {every.targets.why_not(task) for task in tasks} == {None}


@pytest.mark.parametrize(("monotone", "most"), [(False, 4), (True, 5)])
def test_too_many_inputs_are_refused(monotone, most):
    assert every_function(max_inputs=most, monotone=monotone).targets.sizes[-1] == most
    with pytest.raises(InvalidInput):
        every_function(max_inputs=most + 1, monotone=monotone)


def test_the_truths_hold_of_a_target_that_is_no_tree():
    xor_of_two = with_labels(0, 0, 1, 1, 1, 1, 0, 0)
    assert [xor_of_two.is_relevant(k) for k in range(3)] == [True, True, False]
    choice = with_labels(0, 1, 0, 1, 0, 0, 1, 1)  # x1 if x0 else x2
    assert (xor_of_two.acts_as_one_bit([0, 1]), choice.acts_as_one_bit([1, 2])) == (True, False)
    with pytest.raises(InvalidInput):
        choice.are_siblings(1, 2)


def test_a_witness_that_is_no_tree_comes_back_only_for_a_class_that_has_it():
    xor = with_labels(0, 1, 1, 0)
    stored = Tasks().to_json(xor)
    assert Tasks(every_function(max_inputs=2).targets).from_json(stored) == xor
    assert len(drawings(stored)) == 1
    for others in (every_task(max_inputs=2), every_function(max_inputs=2, monotone=True)):
        with pytest.raises(InvalidInput):
            Tasks(others.targets).from_json(stored)


def test_each_class_has_a_name_of_its_own():
    classes = [every_function(max_inputs=1, monotone=each) for each in (False, True)]
    for gates in (["and"], ["or"], ["and", "or"], ["threshold"]):
        classes += [every_task(max_inputs=1, gates=gates, monotone=each) for each in (False, True)]
    assert len({each.targets.name for each in classes}) == len(classes)
