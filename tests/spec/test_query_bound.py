"""The bound on the repaired algorithm's queries holds on runs, and a lower one does not."""

from itertools import islice

import pytest

from npn_spec.hgm import theorem_1
from npn_spec.traces import repaired_trace
from tests.spec.test_planted_faults import tasks

CLAIM = theorem_1.queries_are_few
TASKS = list(islice(tasks(), 30))


def test_it_is_the_sum_of_the_steps():
    for k in range(1, 9):
        for m in (1, 2, 50):
            elimination, justifying = m * sum(range(k + 1)), 2 * m * k
            validity = 2 * m * (k + k * (k - 1) + sum(range(k)))
            corners = k * (k - 1) * 4 * (1 + k - 2)
            siblings = k * sum(4 + 6 * sum(range(d + 1)) for d in range(1, k))
            steps = elimination + justifying + validity + corners + siblings
            assert theorem_1.most_queries_of_an_invocation(k, m) == steps


def test_it_holds_and_each_query_after_the_samples_belongs_to_an_invocation():
    for task in TASKS:
        assert not CLAIM.failed_clauses(task)
        trace = repaired_trace(task)
        first = trace.asked[: trace.asked_before[0]]
        assert sum(batch.height for batch in first) == len(set(map(tuple, task.rows)))


@pytest.mark.parametrize("too_low", [lambda k, m: k * m, lambda k, _: k**3])
def test_a_bound_that_is_too_low_fails(monkeypatch, too_low):
    monkeypatch.setattr(theorem_1, "most_queries_of_an_invocation", too_low)
    assert any(CLAIM.failed_clauses(task) for task in TASKS)
