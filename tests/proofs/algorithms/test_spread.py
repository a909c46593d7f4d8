"""What a run covered, in words and in counts, and whether that is enough."""

from collections import Counter
from dataclasses import replace

import pytest

from npn_proofs.engines.outcomes import Held, Vacuous
from npn_proofs.engines.spread import EachCase, Measure, TaskCases
from tests.proofs.algorithms.tables import on_bits

pytestmark = pytest.mark.trusted

LIVELY = Measure(inputs=4, gates=3, depth=2, is_one_class=False)


def test_a_task_is_measured():
    task = on_bits(({"a": 1, "b": 1}, 2), ({"c": 1, "d": 1}, 2), ({"u1": 1, "u2": 1}, 1))
    assert Measure.of(task) == LIVELY
    assert Measure.of(replace(task, sample=task.sample[:2])).is_one_class


def test_the_spread_of_the_tasks_is_shown():
    cases = TaskCases.of([LIVELY, Measure(9, 3, 1, False)] + [Measure(5, 3, 1, True)] * 1000)
    assert cases.text == "1,002 cases (4 to 9 inputs, 3 gates, depth 1 to 2; 1,000 with one class)"
    most = {"most_inputs": 9, "most_gates": 3, "most_depth": 2}
    assert cases.counts == {"cases": 1002, "lively": 2, **most, "one_class": 1000}


@pytest.mark.parametrize("dull", [Measure(4, 0, 0, False), LIVELY._replace(is_one_class=True)])
def test_a_run_in_which_half_the_tasks_are_degenerate_is_vacuous(dull):
    one_gate = Measure(2, 1, 1, False)
    assert isinstance(TaskCases.of([one_gate, dull]).judged(2), Vacuous)
    assert isinstance(TaskCases.of([one_gate, one_gate, dull]).judged(2), Held)


@pytest.mark.parametrize(
    ("cases", "text", "left_out"),
    [
        (EachCase(2000, 1000, 0, Counter()), "1,000 of 2,000 cases", None),
        (
            EachCase(2000, 1000, 1000, Counter()),
            "all 2,000 listed cases",
            "1,000 that were skipped or gave no check",
        ),
        (
            EachCase(2082, 2082, 0, Counter({4: 1978, 3: 104})),
            "all 2,082 functions on 3 to 4 inputs (104 + 1,978)",
            None,
        ),
    ],
)
def test_a_list_is_called_whole_only_if_every_case_was_run(cases, text, left_out):
    assert (cases.text, cases.left_out, cases.shortfall) == (text, left_out, None)


def test_the_parts_of_a_list_add_up_and_one_must_have_checked_something():
    idle, busy = EachCase(9, 0, 3, Counter({1: 3})), EachCase(9, 4, 2, Counter({1: 1, 2: 5}))
    assert idle.shortfall == "every case was skipped, or gave no check"
    assert idle.plus(busy) == busy.plus(idle) == EachCase(9, 4, 5, Counter({1: 4, 2: 5}))
    assert busy.counts == {"cases": 4, "unchecked": 2}
