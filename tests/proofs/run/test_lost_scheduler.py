"""No job waits for ever, though Dask never answers it. The client here is only pretended."""

import asyncio
import sys
import threading
from concurrent.futures import Future
from types import SimpleNamespace
from unittest.mock import AsyncMock, Mock

import pytest

from npn.errors import InvalidInput
from npn_proofs.run import executors
from npn_proofs.run.executors import Cluster, SchedulerLost

pytestmark = pytest.mark.trusted


@pytest.fixture
def client(monkeypatch):
    monkeypatch.setattr(executors, "_TICK_SECONDS", 0.01)
    loop = asyncio.new_event_loop()
    (thread := threading.Thread(target=loop.run_forever)).start()
    client = Mock(status="running", loop=SimpleNamespace(asyncio_loop=loop), job=Future())
    client.scheduler.ncores = AsyncMock(return_value={"a worker": 1})
    client.get_executor().submit.return_value = client.job
    yield client
    loop.call_soon_threadsafe(loop.stop)
    thread.join()
    for task in asyncio.all_tasks(loop):
        task.cancel()
    loop.run_until_complete(asyncio.sleep(0))
    loop.close()


async def silence():
    await asyncio.Event().wait()


@pytest.mark.parametrize("loss", ["disconnected", "refuses", "silent"])
def test_jobs_from_before_and_after_the_loss_fail(client, loss):
    workers = Cluster(client)
    before = workers.submit(int, "11", base=2)
    if loss == "disconnected":
        client.status = "connecting"
    else:
        client.scheduler.ncores = silence if loss == "silent" else AsyncMock(side_effect=OSError)
    workers.watch()
    for job in (before, workers.submit(int)):
        assert isinstance(job.exception(0), SchedulerLost)
    assert [call.args[0]() for call in client.get_executor().submit.call_args_list] == [3]


def test_a_live_scheduler_keeps_its_jobs_and_a_later_loss_takes_no_result(client, monkeypatch):
    monkeypatch.setattr(executors, "_SILENT_TICKS", 10_000)
    workers = Cluster(client)
    job = workers.submit(int)
    assert (workers.count_workers(), job.done()) == (1, False)
    client.job.set_result(7)
    client.close.side_effect = TimeoutError
    workers.shutdown()
    assert job.result(0) == 7
    client.close.assert_called_once_with(timeout=2)


@pytest.mark.parametrize("error", [KeyError, SchedulerLost])
def test_a_job_that_fails_or_that_dask_cancels_has_its_error(client, error):
    job = Cluster(client).submit(int)
    if error is SchedulerLost:
        client.job.cancel()
    else:
        client.job.set_exception(error())
    assert type(job.exception(0)) is error


@pytest.fixture
def connect(client, monkeypatch):
    monkeypatch.setattr(executors, "_SILENT_TICKS", 10_000)
    connect = Mock(return_value=client)
    monkeypatch.setitem(sys.modules, "distributed", SimpleNamespace(Client=connect))
    return connect


@pytest.mark.parametrize("count", [0, 1])
def test_a_cluster_says_if_it_has_no_worker_and_its_end_ends_its_jobs(client, connect, count):
    client.scheduler.ncores.return_value, said = dict.fromkeys(range(count)), []
    with executors.cluster("somewhere", said.append) as workers:
        job = workers.submit(int)
        assert not job.done()
    assert isinstance(job.exception(0), SchedulerLost)
    assert len(said) == 1 - count
    client.close.assert_called_once()
    assert connect.call_args.kwargs["set_as_default"] is False  # the user may have a client too
    client.get_executor.assert_called_with(pure=False)  # or Dask could give an old answer


def test_a_cluster_is_watched_by_a_thread_that_holds_up_no_exit(client, connect):
    before = set(threading.enumerate())
    with executors.cluster("somewhere", print) as workers:
        assert all(each.daemon for each in set(threading.enumerate()) - before)
        job = workers.submit(int)
        client.status = "closed"
        assert isinstance(job.exception(10), SchedulerLost)


def test_an_address_without_a_scheduler_is_bad_input(connect):
    connect.side_effect = OSError
    with pytest.raises(InvalidInput, match="somewhere"), executors.cluster("somewhere", print):
        pass
