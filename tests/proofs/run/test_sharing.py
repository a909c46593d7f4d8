"""Workers start only for work that pays for them."""

import threading
from unittest.mock import Mock

import pytest

from npn_proofs.run import sharing
from npn_proofs.run.sharing import HereAtFirst

pytestmark = pytest.mark.trusted


@pytest.mark.parametrize(
    ("durations", "sent"),
    [([0.1] * 30, 0), ([60] + [0.1] * 29, 0), ([60] * 3, 0), ([60] * 4, 2), ([1] * 30, 28)],
)
def test_only_jobs_that_promise_to_take_long_go_to_workers(durations, sent, monkeypatch):
    done = []
    monkeypatch.setattr(sharing, "time", Mock(process_time=lambda: sum(done)))
    start_workers = Mock()
    executor = HereAtFirst(len(durations), start_workers, lambda *_: None)
    for seconds in durations:
        executor.submit(done.append, seconds)
    assert start_workers.call_count == bool(sent)
    assert (len(done), start_workers.return_value.submit.call_count) == (
        len(durations) - sent,
        sent,
    )


def test_progress_is_shown_while_a_job_runs_here(monkeypatch):
    monkeypatch.setattr(sharing, "_TICK_SECONDS", 0.001)
    told, ticks = [], threading.Semaphore(0)
    executor = HereAtFirst(2, None, lambda *counts: (told.append(counts), ticks.release()))
    assert executor.submit(lambda: all(ticks.acquire(timeout=60) for _ in range(3))).result()
    assert set(told) == {(0, 2)}
