"""Work that stays here: when it is just not worth sharing, and what shows its progress."""

import threading
from unittest.mock import Mock

import pytest

from npn_proofs.run import sharing
from npn_proofs.run.sharing import HereAtFirst

pytestmark = pytest.mark.trusted


@pytest.mark.parametrize(
    ("seconds", "may_share", "jobs_here"), [(10, True, 4), (10.25, True, 2), (60, False, 4)]
)
def test_workers_start_only_if_allowed_and_for_over_twenty_seconds_of_work(
    monkeypatch, seconds, may_share, jobs_here
):
    done = []
    monkeypatch.setattr(sharing, "time", Mock(process_time=lambda: sum(done)))
    executor = HereAtFirst(4, Mock() if may_share else None, Mock())
    for _ in range(4):
        executor.submit(done.append, seconds)
    assert len(done) == jobs_here


def test_progress_is_told_at_once_and_each_second_by_a_thread_that_ends_with_the_job(monkeypatch):
    monkeypatch.setattr(sharing, "threading", threads := Mock(threading))
    HereAtFirst(2, None, progress := Mock()).submit(int)
    progress.assert_called_once_with(0, 2)
    threads.Thread.return_value.join.assert_called_once_with()
    ticker, wait = threads.Thread.call_args.kwargs, threads.Event.return_value.wait
    ticker["target"]()
    assert (ticker["daemon"], wait.call_args.args[0] <= 1) == (True, True)
