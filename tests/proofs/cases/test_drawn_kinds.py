"""The cases of claims that run code: stored, read back, refused and shown."""

import pytest

from npn.model.picture import lay_out, svg_text
from npn_proofs.cases import random_samples, tasks
from npn_proofs.cases.kinds import drawings, kind_of
from npn_proofs.cases.samples import Samples
from npn_spec.claims import cited
from npn_spec.samples import BitSample, GridSample
from npn_spec.tasks import Task
from tests.proofs.cases.examples import NETWORK, claim_that, network_document, refused, task, typed

pytestmark = pytest.mark.trusted

TASK = task(NETWORK, (0, "1/3"), (1, 0), (0, 7))
STORED_TASK = {
    "network": network_document(),
    "sample": [{"a": 0, "b": "1/3"}, {"a": 1, "b": 0}, {"a": 0, "b": 7}],
}
GRID = GridSample(((0, 4), (3, 1)), (1, 0))


def kind_over(over):
    return kind_of(claim_that(bool, over))


@pytest.mark.parametrize(
    ("over", "case", "stored", "text"),
    [
        ([2, 5], 5, {"n": 5}, "n = 5"),
        (
            BitSample,
            BitSample(((1,),), (0,)),
            {"rows": [[1]], "labels": [0]},
            "x0  label\n 1      0",
        ),
        (
            GridSample,
            GRID,
            {"rows": [[0, 4], [3, 1]], "labels": [1, 0]},
            "x0  x1  label\n 0   4      1\n 3   1      0",
        ),
        (
            Task,
            TASK,
            STORED_TASK,
            "low = 2*b >= 1\ntop = a + low >= 1\noutput: top\n\n"
            "a    b  label\n0  1/3      0\n1    0      1\n0    7      1",
        ),
    ],
)
def test_a_case_is_stored_read_back_and_shown(over, case, stored, text):
    kind = kind_over(over)
    assert kind.to_json(case) == stored
    assert repr(kind.from_json(stored)) == repr(case)
    assert kind.text(case) == text


@pytest.mark.parametrize("size", [3, 6, "5/2"])
def test_a_size_that_is_not_listed_is_refused(size):
    with refused(f"the claim does not range over n = {size}"):
        kind_over([2, 5]).from_json({"n": size})


@pytest.mark.parametrize(
    ("over", "rows", "labels", "expected"),
    [
        (BitSample, [[2]], [0], "a list of whole numbers from 0 to 1"),
        (BitSample, [1], [0], "a list of whole numbers from 0 to 1"),
        (GridSample, [[0, 5]], [0], "a list of whole numbers from 0 to 4"),
        (GridSample, [[0, -1]], [0], "a list of whole numbers from 0 to 4"),
        (GridSample, [[0, "0.5"]], [0], "a list of whole numbers from 0 to 4"),
        (GridSample, [[0, 0]], [2], "a list of whole numbers from 0 to 1"),
        (BitSample, [], [], "rows of one length, from 1 to 5"),
        (BitSample, [[]], [0], "rows of one length, from 1 to 5"),
        (BitSample, [[0] * 6], [0], "rows of one length, from 1 to 5"),
        (BitSample, [[0], [0, 1]], [0, 1], "rows of one length, from 1 to 5"),
        (BitSample, [[0], [0]], [0, 1], "distinct rows, and a label for each"),
        (BitSample, [[0], [1]], [0], "distinct rows, and a label for each"),
    ],
)
def test_a_sample_outside_its_range_is_refused(over, rows, labels, expected):
    with refused(f"expected {expected}"):
        kind_over(over).from_json({"rows": rows, "labels": labels})


@pytest.mark.parametrize(
    "changes",
    [
        {"units": [{"name": name, "weights": {"a": 1}, "threshold": 1} for name in ("u", "top")]},
        {"inputs": [], "units": [{"name": "top", "weights": {}, "threshold": 1}]},
    ],
)
def test_a_target_that_overlaps_or_has_no_input_is_refused(changes):
    with refused("network: the target must be nonoverlapping, and have inputs"):
        kind_over(Task).from_json(STORED_TASK | {"network": network_document(**changes)})


def test_a_task_without_rows_is_refused():
    with refused("the sample has no rows"):
        kind_over(Task).from_json(STORED_TASK | {"sample": []})


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ({"a": 2, "b": 0, "unread": 0}, "'a' is boolean, but its value is 2"),
        ({"a": 0, "b": "0.5", "unread": 0}, "'b' is integer, but its value is 1/2"),
        ({"a": 0, "b": 0, "unread": -1}, "'unread' is boolean, but its value is -1"),
        ({"a": 0, "b": 0}, "'unread' is missing"),
    ],
)
def test_a_row_that_is_no_input_of_the_target_is_refused(row, message):
    network = network_document(inputs=typed(a="boolean", b="integer", unread="boolean"))
    sample = [{"a": 1, "b": -3, "unread": 0}, row]
    with refused(f"row 2 of the sample: {message}"):
        kind_over(Task).from_json({"network": network, "sample": sample})


def test_a_task_is_drawn_as_its_target_and_a_sample_is_not_drawn():
    svg = svg_text(lay_out(NETWORK.units, "top"), paper=False)
    assert drawings(STORED_TASK) == [("The target", svg)]
    assert drawings(kind_over(GridSample).to_json(GRID)) == []


def test_each_kind_draws_from_its_own_generator(monkeypatch):
    monkeypatch.setattr(tasks, "tasks", lambda: "tasks")
    assert kind_over(Task).strategy() == "tasks"
    assert Samples(GridSample, lambda: "grids").strategy() == "grids"
    assert kind_over(GridSample).draw is random_samples.grid_samples
    assert kind_over(BitSample).draw is random_samples.bit_samples


@pytest.mark.parametrize("case", [TASK, GRID])
def test_smaller_cases_differ_and_stay_in_the_range(case):
    kind = kind_over(type(case))
    smaller = list(kind.smaller(case))
    assert smaller
    assert case not in smaller
    assert [kind.from_json(kind.to_json(each)) for each in smaller] == smaller


def test_a_cited_claim_has_no_cases():
    with refused("theirs is cited, and so has no witnesses"):
        kind_of(cited("theirs", place="", summary="", reason=""))
