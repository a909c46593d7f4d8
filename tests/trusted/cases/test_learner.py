"""The audit of a learner, with a worker and a clock that are only pretended."""

import math
from concurrent.futures import BrokenExecutor
from contextlib import contextmanager
from types import SimpleNamespace

import pytest

from npn import Input, Network, Unit, deadline
from npn.deadline import OutOfTime, time_limit
from npn.errors import InvalidInput
from npn_proofs.engines.drawing import Cases
from npn_proofs.run import learner, trial
from npn_proofs.run.jobs import Engine, Inquiry
from npn_proofs.run.learner import Learner
from tests.trusted.cases.examples import NETWORK, refused, task

REFERENCE = "mine.py:learn"
WRONG = {"agrees": "it is wrong"}


def numbered(n, name="x0"):
    """The task whose one value is `n`."""
    return task(Network([Input(name, "integer")], [Unit("u1", {name: 1}, 1)], "u1"), [n])


def number_of(task):
    return int(task.rows[0][0])


class Workers:
    """Stands for the pool and the clock. A test says what the learner does on each number."""

    def __init__(self):
        self.now, self.started, self.alive = 0, 0, 0
        self.tasks, self.waits, self.budgets = [], [], set()
        self.faults, self.seconds = lambda n: {}, lambda n: 0
        self.load, self.seconds_to_load = lambda: None, 0

    @contextmanager
    def pool(self, size):
        assert size == 1
        self.started += 1
        self.alive += 1
        yield self
        self.alive -= 1
        self.now += 1  # to end a process takes time too

    def submit(self, function, reference, *arguments):
        assert (reference, self.alive > 0) == (REFERENCE, True)
        if function is trial.load:
            return self._future(self.seconds_to_load, self.load)
        assert function is trial.faults
        task, budget = arguments
        self.tasks.append(task)
        self.budgets.add(budget)
        return self._future(self.seconds(number_of(task)), lambda: self.faults(number_of(task)))

    def _future(self, seconds, answer):
        def result(wait):
            self.waits.append(wait)
            self.now += min(seconds, wait)
            if seconds > wait:
                raise TimeoutError
            return answer()

        return SimpleNamespace(result=result)

    @property
    def numbers(self):
        return list(map(number_of, self.tasks))


@pytest.fixture
def workers(monkeypatch):
    pretended = Workers()
    monkeypatch.setattr(learner, "local_pool", pretended.pool)
    monkeypatch.setattr(deadline, "time", SimpleNamespace(monotonic=lambda: pretended.now))
    return pretended


@pytest.fixture
def audit(monkeypatch, workers, draw_in_order):
    """Audit on the tasks with these numbers. The step to a smaller task is to take one off."""

    def smaller(task):
        return [numbered(number_of(task) - 1, "other")] if number_of(task) else []

    def run(*, hard=(), drawn=(), cases=3, progress=lambda done, total: None):
        monkeypatch.setattr(learner, "hard_cases", lambda: [numbered(n, "other") for n in hard])
        monkeypatch.setattr(learner, "varied_tasks", lambda: map(numbered, drawn))
        monkeypatch.setattr(learner, "smaller_tasks", smaller)
        monkeypatch.setattr(learner, "draw_until", draw_in_order)
        with Learner(REFERENCE) as audited:
            (finding,) = audited.audit(cases, 7, progress).evidence
        assert (finding.inquiry, workers.alive) == (Inquiry("learner", Engine.SAMPLED), 0)
        return finding

    return run


def die(*_):
    raise BrokenExecutor


# The claim


def test_the_claim_says_what_is_asked_of_the_learner():
    claim = Learner(REFERENCE).claim
    assert (claim.id, claim.place, claim.expect) == ("learner", REFERENCE, "tested")
    assert claim.summary == (
        "The learner fits each sample with a nonoverlapping network, by fair queries."
    )


@pytest.mark.parametrize(
    ("limits", "kept"),
    [
        ({}, ()),
        ({"max_queries": 0, "case_timeout": 2.5}, (("max_queries", 0), ("case_timeout", 2.5))),
        ({"case_timeout": 1e300}, ()),
    ],
)
def test_the_claim_keeps_the_limits_that_a_witness_can_hold(limits, kept):
    assert Learner(REFERENCE, **limits).claim.limits == kept


@pytest.mark.parametrize(
    ("name", "requirement"),
    [
        ("returns", "the learner returns an npn.Network"),
        ("ends", "the learner ends in time"),
        ("agrees", "the result agrees with the sample"),
        ("nonoverlapping", "the result is nonoverlapping"),
        ("domain", "queries use only values from their column of the sample"),
        ("budget", "queries stay within the budget"),
    ],
)
def test_each_fault_fails_its_own_clause(workers, name, requirement):
    workers.faults = lambda n: {name: "not so"}
    assert Learner(REFERENCE).claim.failed_clauses(numbered(0)) == [f"{requirement}, but not so"]


# One task


def test_a_task_is_run_once_within_the_budget_and_with_names_by_position(workers):
    audited = Learner(REFERENCE, max_queries=9)
    assert [audited.faults(task(NETWORK, (1, 2))) for _ in range(2)] == [{}, {}]
    units = [Unit("u1", {"x1": 2}, 1), Unit("u2", {"x0": 1, "u1": 1}, 1)]
    renamed = Network([Input("x0", "boolean"), Input("x1", "real")], units, "u2")
    assert (workers.tasks, workers.budgets) == ([task(renamed, (1, 2))], {9})


@pytest.mark.parametrize(("case_timeout", "wait"), [(None, 10), (2, 2), (math.inf, 1e6)])
def test_the_import_and_the_task_each_have_their_own_time(workers, case_timeout, wait):
    Learner(REFERENCE, case_timeout=case_timeout).faults(numbered(0))
    assert workers.waits == [60, wait]


def test_a_worker_is_replaced_only_after_a_hang_or_its_death(workers):
    workers.seconds = lambda n: 99 * (n == 1)
    workers.faults = lambda n: die() if n == 2 else {}
    audited = Learner(REFERENCE, case_timeout=2.0)
    assert [audited.faults(numbered(n)) for n in range(5)] == [
        {},
        {"ends": "it still ran after 2 seconds"},
        {"returns": "its process died"},
        {},
        {},
    ]
    assert (workers.started, workers.alive) == (3, 1)


def test_the_audits_own_limit_is_no_hang_even_just_short_of_the_learners(workers):
    workers.seconds = lambda n: 9.9
    with time_limit(9.5), pytest.raises(OutOfTime):
        Learner(REFERENCE).faults(numbered(0))
    assert workers.alive == 0


def test_no_task_is_handed_over_once_the_time_is_up(workers):
    audited = Learner(REFERENCE)
    audited.faults(numbered(0))
    with time_limit(1):
        workers.now += 1
        with pytest.raises(OutOfTime):
            audited.faults(numbered(1))
    assert workers.numbers == [0]


@pytest.mark.parametrize("trouble", [{"load": die}, {"seconds_to_load": 61}])
def test_an_import_that_hangs_or_dies_is_bad_input(workers, trouble):
    vars(workers).update(trouble)
    with refused("importing mine.py:learn hangs, or ends Python"):
        Learner(REFERENCE).faults(numbered(0))
    assert workers.alive == 0


def test_an_import_that_outlasts_the_audit_is_not_bad_input(workers):
    workers.seconds_to_load = 6
    with time_limit(5), pytest.raises(OutOfTime):
        Learner(REFERENCE).faults(numbered(0))


def test_an_import_that_failed_is_not_blamed_on_the_next_task(workers):
    def load():
        raise InvalidInput("no such file")

    workers.load = load
    audited = Learner(REFERENCE)
    for n in range(2):
        with refused("no such file"):
            audited.faults(numbered(n))


# The audit


def test_a_right_learner_is_tested_on_the_hard_tasks_first(audit, workers, draw_in_order):
    shown = []
    finding = audit(hard=[5], drawn=[5, 1, 1, 2, 3], progress=lambda *state: shown.append(state))
    assert (finding.verdict, finding.coverage, workers.numbers) == ("tested", Cases(3), [5, 1, 2])
    assert shown == [(1, 3), (1, 3), (2, 3), (2, 3), (3, 3)]
    assert draw_in_order.asked == {"seed": 7, "draws": 60}


def test_too_few_distinct_tasks_are_no_pass(audit):
    finding = audit(drawn=[1, 2, 1, 2])
    assert finding.verdict == "vacuous"
    assert finding.reason == "the premises held in 2 distinct cases, fewer than 3"


@pytest.mark.parametrize(
    ("tasks", "count"), [({"hard": range(9)}, 4), ({"drawn": range(9), "cases": 9}, 4)]
)
def test_running_out_of_time_is_no_pass(audit, workers, tasks, count):
    workers.seconds = lambda n: 0.5
    with time_limit(2):
        finding = audit(**tasks)
    assert (finding.verdict, finding.reason) == ("undecided", "the time ran out")
    assert finding.coverage == Cases(count)


def test_nothing_is_drawn_once_the_time_is_up(audit, workers, draw_in_order):
    workers.seconds = lambda n: 0.5
    with time_limit(1):
        audit(drawn=range(9), cases=9)
    assert draw_in_order.drawn == 2


def test_the_first_failure_ends_the_search_and_is_shrunk(audit, workers, draw_in_order):
    workers.faults = lambda n: WRONG if n >= 4 else {}
    finding = audit(hard=[0, 6, 9], drawn=[1], cases=9)
    assert (finding.verdict, finding.witness.case) == ("refuted", numbered(4))
    assert (workers.numbers, draw_in_order.drawn) == ([0, 6, 5, 4, 3], 0)
    assert workers.waits == [60, 10, 10, 10, 10, 10]


def test_a_failure_on_the_last_task_is_no_pass(audit, workers):
    workers.faults = lambda n: WRONG if n == 2 else {}
    assert audit(drawn=range(9)).witness.case == numbered(2)


def test_shrinking_keeps_to_the_requirement_that_was_broken(audit, workers):
    workers.faults = lambda n: WRONG if n >= 4 else {"domain": "it strays"}
    assert audit(hard=[6]).witness.case == numbered(4)


def test_shrinking_ends_after_a_minute_with_the_best_so_far(audit, workers):
    workers.faults, workers.seconds = lambda n: WRONG, lambda n: 8
    assert audit(hard=[50]).witness.case == numbered(43)


def test_a_hang_is_shrunk_with_short_waits_and_then_given_its_full_time(audit, workers):
    workers.seconds = lambda n: 99 * (n >= 4)
    assert audit(hard=[5]).witness.case == numbered(4)
    assert [wait for wait in workers.waits if wait < 50] == [10, 1, 1, 10]


def test_a_smaller_task_that_is_only_slow_is_no_witness_of_a_hang(audit, workers):
    workers.seconds = lambda n: 99 if n == 2 else 5
    assert audit(hard=[2]).witness.case == numbered(2)


def test_a_smaller_hang_that_there_is_no_time_to_confirm_is_no_witness(audit, workers):
    workers.seconds = lambda n: 99
    with time_limit(20):
        assert audit(hard=[2]).witness.case == numbered(2)
