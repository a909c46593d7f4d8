"""A user's code runs in a process that is replaced when it hangs or dies."""

import math
import os
import pickle
import random
import signal
import sys
import threading
from concurrent.futures import BrokenExecutor
from dataclasses import replace
from functools import partial
from unittest.mock import Mock

import cloudpickle
import hypothesis
import pytest
from click import echo
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.errors import StopTest

from npn.deadline import OutOfTime, check_time, time_limit
from npn.errors import InvalidInput
from npn_proofs.guard import runner
from npn_proofs.guard.runner import Runner
from npn_proofs.guard.trial import DIED, HUNG, FaultyClaim, Trial, users_checks_on
from tests.proofs.cases.examples import claim_that
from tests.refusals import refused, refused_naming

pytestmark = pytest.mark.trusted


def users(holds=bool, case_timeout=10, **more):
    return claim_that(holds, int, case_timeout=case_timeout, **more)


def die(*_):
    raise BrokenExecutor


def test_our_own_claim_runs_right_here_and_may_raise(workers):
    run = Runner(claim_that(lambda n: 1 / n > 0, int))
    assert (run(1), workers.started) == (Trial(2), 0)
    with pytest.raises(ZeroDivisionError):
        run(0)


def test_one_worker_gets_the_claim_and_every_case_and_ends_with_the_runner(workers):
    with Runner(users()) as run:
        assert [run(4), run(5)] == [Trial(1)] * 2
    assert (workers.claim.id, workers.cases) == ("runs", [4, 5])
    assert (workers.started, workers.alive) == (1, 0)


@pytest.mark.parametrize(("case_timeout", "wait"), [(10, 10), (2, 2), (math.inf, 1e6)])
def test_the_import_and_the_case_each_have_their_own_time(workers, case_timeout, wait):
    Runner(users(case_timeout=case_timeout))(0)
    assert workers.waits == [60, wait]


def test_a_worker_is_replaced_only_after_a_hang_or_its_death(workers):
    workers.seconds = lambda n: 99 * (n == 1)
    workers.trial = lambda n: die() if n == 2 else Trial(1)
    assert list(map(Runner(users(case_timeout=2.0)), range(5))) == [
        Trial(1),
        Trial(1, ("the code ends, but it still ran after 2 seconds",), HUNG),
        Trial(1, ("the code returns, but its process died",), DIED),
        Trial(1),
        Trial(1),
    ]
    assert (workers.started, workers.alive) == (3, 1)


def test_the_audits_own_limit_is_no_hang_even_just_short_of_the_claims(workers):
    workers.seconds = lambda n: 9.9
    with time_limit(9.5), pytest.raises(OutOfTime):
        Runner(users())(0)
    assert workers.alive == 0


@pytest.mark.parametrize(("case_timeout", "sent"), [(10, [0]), (None, [])])
def test_no_case_is_run_once_the_time_is_up(workers, case_timeout, sent):
    run = Runner(users(case_timeout=case_timeout))
    run(0)
    with time_limit(1):
        workers.now += 1
        with pytest.raises(OutOfTime):
            run(1)
    assert workers.cases == sent


@pytest.mark.parametrize("trouble", [{"load": die}, {"seconds_to_load": 61}])
@pytest.mark.parametrize(("location", "named"), [("", "my.py:learn"), ("my.py, line 1",) * 2])
def test_an_import_that_hangs_or_dies_is_bad_input(workers, monkeypatch, trouble, location, named):
    vars(workers).update(trouble)
    monkeypatch.setattr(type(users()), "location", location)
    with refused_naming(named, "hangs", error=FaultyClaim):
        Runner(replace(users(), place="my.py:learn"))(0)
    assert workers.alive == 0


def test_an_import_that_outlasts_the_audit_is_not_bad_input(workers):
    workers.seconds_to_load = 6
    with time_limit(5), pytest.raises(OutOfTime):
        Runner(users())(0)


def test_an_import_that_failed_is_not_blamed_on_the_next_case(workers):
    workers.load = Mock(side_effect=FaultyClaim("no such file"))
    run = Runner(users())
    for n in range(2):
        with refused("no such file"):
            run(n)


def test_a_case_that_cannot_be_sent_runs_here_with_its_prints_kept_off_the_output(workers, capsys):
    trial = Runner(users(lambda lock: echo("thinking") or lock.locked()))(threading.Lock())
    assert (trial.failed, workers.started) == (("it holds",), 0)
    assert capsys.readouterr() == ("", "thinking\n")


def test_a_claim_that_cannot_be_sent_runs_here_and_fails_if_it_raises(workers):
    lock = threading.Lock()
    assert Runner(users(lambda _: lock.release()))(0).cause == "RuntimeError"
    assert workers.started == 0


def test_a_case_that_does_not_survive_the_way_runs_here(workers, monkeypatch):
    monkeypatch.setattr(runner, "hard_time_limit", limit := Mock(wraps=time_limit))
    assert runner._run(b"no pickle", 0) is None
    workers.trial = lambda _: None
    assert Runner(users())(1) == Trial(2)
    limit.assert_called_once_with(10)


def test_code_that_runs_here_hangs_by_its_own_limit_and_not_by_the_audits(workers):
    def waits(_):
        workers.now += 11
        check_time()

    hung = Trial(1, ("the code ends, but it still ran after 10 seconds",), HUNG)
    assert Runner(users(waits))(threading.Lock()) == hung
    with time_limit(5), pytest.raises(OutOfTime):
        Runner(users(waits))(threading.Lock())


@pytest.mark.parametrize("handler", [signal.SIG_IGN, signal.default_int_handler])
def test_an_interrupt_is_the_codes_fault_only_where_ctrl_c_is_not_heard(monkeypatch, handler):
    monkeypatch.setattr(signal, "getsignal", {signal.SIGINT: handler}.get)

    def run(error):
        try:
            return users_checks_on(users(Mock(side_effect=error)), 0).cause
        except (StopTest, KeyboardInterrupt):  # left to itself, the latter would end pytest
            return "raised"

    assert (run(pytest.fail.Exception), run(StopTest(0))) == ("Failed", "raised")
    is_ignored = handler is signal.SIG_IGN
    assert run(KeyboardInterrupt) == ("KeyboardInterrupt" if is_ignored else "raised")


@hypothesis.settings(max_examples=1)
@hypothesis.given(st.data())
def test_a_case_that_goes_on_drawing_is_not_sent(data):
    assert runner._pickled([data]) is None
    assert runner._pickled([object.__new__(type(data.conjecture_data))]) is None


# In the other process


@pytest.fixture
def load(capfd, monkeypatch):
    """`capfd` puts back the output that a worker redirects."""
    monkeypatch.setattr(runner, "_loaded", [])
    return lambda claim: runner._load(cloudpickle.dumps(claim))


def run_there(case):
    return runner._run(pickle.dumps(case), 0)


def test_the_worker_runs_the_loaded_claim_on_each_case(load):
    load(users(lambda n: hypothesis.assume(n != 2) and n == 1))
    passed, skipped, failed = map(run_there, [1, 2, 3])
    assert (passed, skipped, failed.failed) == (Trial(2), Trial(is_skipped=True), ("it holds",))


def test_what_the_code_prints_there_is_kept_off_the_output(load, capfd, monkeypatch):
    load(users(lambda _: os.write(1, b"thinking") > 0))
    with monkeypatch.context() as patch:
        patch.setattr(sys, "stdout", buffered := Mock())
        run_there(0)
    assert capfd.readouterr() == ("", "thinking")
    buffered.flush.assert_called_once_with()


def test_code_that_cannot_be_loaded_is_a_fault_of_the_claim(load):
    def prepare():
        raise InvalidInput("no such file")

    with refused("no such file", FaultyClaim):
        load(users(prepare=prepare))


def test_each_case_runs_once_and_meets_the_same_random_numbers():
    drawn = []
    for _ in range(2):
        runner._as_a_test(lambda: drawn.append(random.random()))
    assert drawn == [drawn[0]] * 2


def test_a_faulty_claim_is_not_run_again():
    work = Mock(side_effect=FaultyClaim("it yields no check"))
    with refused("it yields no check", FaultyClaim):
        runner._as_a_test(work)
    work.assert_called_once_with()


def test_the_users_own_settings_of_hypothesis_do_not_reach_a_case(request):
    request.addfinalizer(partial(settings.load_profile, settings.get_current_profile_name()))
    settings.register_profile("a user's", max_examples=9, deadline=1)
    settings.load_profile("a user's")
    inside = runner._as_a_test(settings)
    assert (inside.max_examples, inside.deadline, inside.database) == (1, None, None)
