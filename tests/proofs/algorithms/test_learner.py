"""One run of a learner, with a learner for each way to be wrong."""

import sys
from dataclasses import replace
from types import SimpleNamespace
from unittest.mock import Mock

import numpy as np
import pytest
from hypothesis.errors import UnsatisfiedAssumption

from npn import Input, Network, Unit
from npn.data.containers import sample_of
from npn.errors import InvalidInput
from npn_proofs.guard.trial import users_checks_on
from npn_proofs.run import learner as module
from npn_proofs.run.learner import learner_claim
from npn_proofs.strategies import every_task
from npn_spec import Task
from tests.proofs.cases.examples import refused, task

pytestmark = pytest.mark.trusted


def network(weights, threshold, kind="real"):
    return Network([Input(name, kind) for name in weights], [Unit("u", weights, threshold)], "u")


TARGET = network({"x0": 1, "x1": -1}, 1)
WHOLE = task(TARGET, (0, 0), (2, 0), (2, 3))
HALVES = task(TARGET, (0, 0), ("1.5", "0.5"))


REFERENCE = "mine.py:learn"
REQUIREMENTS = {
    "queries use only values from their column of the sample": "domain",
    "queries stay within the budget": "budget",
    "the learner returns an npn.Network": "returns",
    "the result is nonoverlapping": "nonoverlapping",
    "the result agrees with the sample": "agrees",
}


@pytest.fixture(autouse=True)
def _as_in_a_new_worker(monkeypatch):
    monkeypatch.setattr(sys, "path", list(sys.path))
    module._learner.cache_clear()


@pytest.fixture
def claim_about(monkeypatch):
    def make(learner, **limits):
        monkeypatch.setattr(module, "load_object", {REFERENCE: learner}.get)
        return learner_claim(REFERENCE, **limits)

    return make


@pytest.fixture
def faults_of(claim_about):
    """For each requirement that the learner breaks, by its short name, how."""

    def run(learner, on=WHOLE, max_queries=None):
        clauses = claim_about(learner, max_queries=max_queries).failed_clauses(replace(on))
        parts = (clause.partition(", but ") for clause in clauses)
        return {REQUIREMENTS[requirement]: how for requirement, _, how in parts}

    return run


def asking(*batches, result=TARGET):
    """A learner that asks about these rows, and hides what the oracle raises."""

    def learner(rows, oracle):
        for batch in batches:
            try:
                oracle(batch)
            except InvalidInput:
                continue
        return result

    return learner


@pytest.mark.parametrize(
    ("on", "rows", "dtype", "labels"),
    [
        (WHOLE, [[0, 0], [2, 0], [2, 3]], np.int64, [0, 1, 0]),
        (HALVES, [[0, 0], [1.5, 0.5]], np.float64, [0, 1]),
    ],
)
def test_a_learner_gets_the_rows_and_the_targets_labels(faults_of, on, rows, dtype, labels):
    got = []

    def learner(rows, oracle):
        got.extend([rows, oracle(rows)])
        return TARGET

    assert faults_of(learner, on) == {}
    assert [(each.tolist(), each.dtype) for each in got] == [(rows, dtype), (labels, np.int64)]


@pytest.mark.parametrize(
    "result",
    [
        network({"x1": -1, "x0": 1}, 1),
        network({"first": 1, "second": -1}, 1),
        network({"x1": 1, "x2": -1}, 1),
    ],
)
def test_inputs_are_matched_by_name_if_all_can_be_and_else_by_position(faults_of, result):
    assert faults_of(asking(result=result)) == {}


def test_the_names_are_by_position_whatever_the_target_calls_its_inputs(faults_of):
    swapped = task(network({"x1": 1, "x0": -1}, 1), *WHOLE.sample)
    assert faults_of(asking(result=TARGET), swapped) == {}


class Pretending(Network):
    is_nonoverlapping = True

    def predict(self, rows):
        return TARGET.predict(rows)


TWICE = [*TARGET.units, Unit("v", {"x0": 1}, 0)]
OVERLAP = "it returned u = x0 - x1 >= 1; v = x0 >= 0; output: "


@pytest.mark.parametrize(
    ("result", "faults"),
    [
        ([TARGET], {"returns": "it returned a list"}),
        (network({"x0": 1}, 1), {"agrees": "its network gives row 3 the label 1"}),
        (network({"x0": 1}, 3), {"agrees": "its network gives row 2 the label 0"}),
        (
            network({"y": 1}, 1),
            {
                "agrees": "its network cannot read the sample: "
                "the rows have 2 columns, but there are 1 inputs"
            },
        ),
        (Network(TARGET.inputs, TWICE, "u"), {"nonoverlapping": OVERLAP + "u"}),
        (
            Pretending(TARGET.inputs, TWICE, "v"),
            {"nonoverlapping": OVERLAP + "v", "agrees": "its network gives row 1 the label 1"},
        ),
    ],
)
def test_a_wrong_result_is_a_fault(faults_of, result, faults):
    assert faults_of(asking(result=result)) == faults


def test_a_query_may_mix_rows_but_takes_each_value_from_its_own_column(faults_of):
    assert faults_of(asking([[0, 3]])) == {}


def test_the_first_value_from_outside_its_column_is_named(faults_of):
    learner = asking([[0, 0], [0, 2]], [[9, 0]])
    assert faults_of(learner) == {"domain": "it asked about x1 = 2"}


def test_a_query_by_name_may_have_other_columns(faults_of):
    assert faults_of(asking(sample_of([[9, 3, 2]], ["id", "x1", "x0"]).table())) == {}


def test_the_columns_are_the_targets_inputs_whatever_their_names(faults_of):
    target = network({"dose": 1}, 1)
    learner = asking([[2]], [[1]], result=target)
    assert faults_of(learner, task(target, [0], [2])) == {"domain": "it asked about dose = 1"}


def test_changing_the_rows_changes_neither_the_domain_nor_the_sample(faults_of):
    def learner(rows, oracle):
        rows[:] = 5
        oracle(rows)
        return network({"x0": 1}, 9)

    assert faults_of(learner) == {
        "domain": "it asked about x0 = 5",
        "agrees": "its network gives row 2 the label 0",
    }


@pytest.mark.parametrize(
    ("budget", "faults"), [(1001, {}), (1000, {"budget": "it asked about over 1,000 rows"})]
)
def test_the_budget_counts_the_rows_of_all_queries(faults_of, budget, faults):
    assert faults_of(asking([[0, 0]] * 1000, [[0, 0]]), max_queries=budget) == faults


def test_a_spent_budget_ends_the_learner_and_is_its_only_fault(faults_of):
    heard = []

    def learner(rows, oracle):
        try:
            oracle(rows)
        except InvalidInput as error:
            heard.append(str(error))
            raise

    assert faults_of(learner, max_queries=0) == {"budget": "it asked about over 0 rows"}
    assert heard == ["the budget of queries is spent"]


def test_what_a_learner_raises_is_a_fault_with_its_line(tmp_path):
    path = tmp_path / "my:learner.py"
    path.write_text("def learn(rows, oracle):\n    raise SystemExit('no')\n")
    assert learner_claim(f"{path}:learn").failed_clauses(WHOLE) == [
        "the learner returns an npn.Network, but it raised SystemExit: no (line 2)"
    ]


def test_a_stray_query_that_ends_the_learner_is_its_only_fault(faults_of):
    assert faults_of(lambda _, oracle: oracle([[7, 0]])[9]) == {"domain": "it asked about x0 = 7"}


def test_a_stray_query_does_not_hide_a_result_that_is_no_network(faults_of):
    assert faults_of(asking([[7, 0]], result=None)) == {
        "domain": "it asked about x0 = 7",
        "returns": "it returned a NoneType",
    }


def test_a_learner_may_skip_a_task(claim_about):
    claim = claim_about(Mock(side_effect=UnsatisfiedAssumption))
    assert users_checks_on(claim, WHOLE).is_skipped


def test_a_right_learner_passes_four_checks(claim_about):
    clauses = [each for each, name in REQUIREMENTS.items() if name != "returns"]
    assert list(claim_about(asking()).body(WHOLE)) == [(True, clause) for clause in clauses]


def test_a_model_is_no_learner(claim_about):
    with refused("mine.py:learn is not a function"):
        claim_about(SimpleNamespace(predict=bool)).prepare()


def test_the_claim_says_what_is_asked_of_the_learner():
    claim = learner_claim(REFERENCE)
    assert (claim.id, claim.place, claim.over) == ("learner", REFERENCE, Task)
    assert claim.summary == (
        "The learner fits each sample with a nonoverlapping network, by fair queries."
    )
    assert claim.expect == "tested"
    assert learner_claim(REFERENCE, every_task(max_inputs=1)).expect == "bounded"


@pytest.mark.parametrize(
    ("limits", "seconds", "kept"),
    [
        ({}, 30, {}),
        ({"max_queries": 0}, 30, {"limits": {"max_queries": 0}}),
        ({"case_timeout": 2.5}, 2.5, {"limits": {"case_timeout": 2.5}}),
        ({"case_timeout": 1e300}, 1e300, {}),
    ],
)
def test_the_claim_keeps_the_limits_that_a_witness_can_hold(limits, seconds, kept):
    claim = learner_claim(REFERENCE, **limits)
    assert (claim.case_timeout, claim.kept) == (seconds, kept)
