"""Time limits, on a clock that the test moves."""

import math
import signal
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import pytest

from npn import deadline
from npn.deadline import (
    OutOfTime,
    check_time,
    check_uninterrupted,
    hard_time_limit,
    no_time_limit,
    seconds_left,
    seconds_to_wait,
    time_limit,
)
from tests.refusals import refused_naming

pytestmark = pytest.mark.trusted


@pytest.fixture(autouse=True)
def clock(monkeypatch):
    clock = SimpleNamespace(now=100.0, monotonic=lambda: clock.now)
    monkeypatch.setattr(deadline, "time", clock)
    return clock


@pytest.fixture
def timer(monkeypatch):
    """The settings of the timer, which is not really set: pytest has its own use for it."""
    settings = []
    monkeypatch.setattr(signal, "setitimer", lambda _, *seconds: settings.append(seconds))
    return settings


@pytest.mark.parametrize(("inner", "left"), [(0.5, 0.5), (9, 5), (None, 5)])
def test_the_sooner_of_two_limits_holds(inner, left):
    with time_limit(5):
        with time_limit(inner):
            assert seconds_left() == left
        with no_time_limit():
            assert seconds_left() == math.inf
        assert seconds_left() == 5
    assert seconds_left() == math.inf


@pytest.mark.parametrize("seconds", [0, -1, math.nan, "5"])
def test_a_limit_is_a_positive_number(seconds):
    with refused_naming("timeout", repr(seconds)), time_limit(seconds):
        pass


def test_the_time_is_up_at_the_limit_or_after_the_grace(clock):
    with time_limit(5):
        clock.now += 4.5
        check_time()
        assert (seconds_to_wait(0.25), seconds_to_wait(9)) == (0.25, 0.5)
        clock.now += 0.5
        check_time(grace=0.5)
        check_uninterrupted()
        for late in (check_time, lambda: seconds_to_wait(9)):
            with refused_naming("time limit", error=OutOfTime):
                late()


def test_an_alarm_that_was_swallowed_is_not_forgotten(timer):
    before = signal.getsignal(signal.SIGALRM)
    with hard_time_limit(5):
        assert timer == [(6, 1)]  # a second late, and then each second
        check_uninterrupted()
        with pytest.raises(OutOfTime):
            signal.getsignal(signal.SIGALRM)(signal.SIGALRM, None)
        for check in (check_uninterrupted, check_time):
            with pytest.raises(OutOfTime):
                check()
    check_uninterrupted()
    assert (timer[1:], signal.getsignal(signal.SIGALRM)) == ([(0,)], before)


def left_within(seconds):
    with hard_time_limit(seconds):
        return seconds_left()


def test_where_no_alarm_can_be_set_the_limit_still_holds(timer, monkeypatch):
    assert (left_within(None), left_within(1e12)) == (math.inf, 1e12)
    with ThreadPoolExecutor() as threads:
        assert threads.submit(left_within, 5).result() == 5
    with monkeypatch.context() as windows:
        windows.delattr(signal, "setitimer")
        assert left_within(5) == 5
    assert timer == []
