"""A worker ends with its pool or its parent. The pool and the system's calls are stand-ins."""

import os
import pickle
import signal
import subprocess
import sys
from contextlib import nullcontext, suppress
from pathlib import Path
from types import SimpleNamespace
from unittest.mock import Mock, call

import pytest

from npn_proofs.guard import processes
from npn_proofs.guard.processes import in_a_new_process, local_pool
from npn_proofs.run.executors import InProcess

pytestmark = pytest.mark.trusted

CACHE = "HYPOTHESIS_STORAGE_DIRECTORY"


@pytest.fixture
def loky(monkeypatch):
    loky = Mock(this_process=SimpleNamespace(daemon=True))
    monkeypatch.setattr("loky.ProcessPoolExecutor", loky.make_pool)
    monkeypatch.setattr("loky.backend.resource_tracker.ensure_running", loky.start_tracker)
    monkeypatch.setattr(
        processes, "multiprocessing", Mock(current_process=lambda: loky.this_process)
    )
    return loky


def test_the_workers_and_their_files_end_with_the_pool_even_after_an_error(loky, monkeypatch):
    monkeypatch.delenv(CACHE)
    with suppress(KeyError), local_pool(3) as pool:
        (workers,), options = loky.make_pool.call_args
        parent, scratch = options["initargs"]
        assert (pool, workers, parent) == (loky.make_pool.return_value, 3, os.getpid())
        assert options["env"] == {CACHE: scratch, "TMPDIR": scratch, "OMP_NUM_THREADS": "1"}
        assert Path(scratch).is_dir()
        raise KeyError
    pool.shutdown.assert_called_once_with(kill_workers=True)
    assert not Path(scratch).exists()


def test_the_workers_share_a_cache_that_the_user_has_named(loky, monkeypatch):
    monkeypatch.setenv(CACHE, "mine")
    with local_pool(1):
        assert loky.make_pool.call_args.kwargs["env"][CACHE] == "mine"


def test_a_daemon_may_start_workers_and_only_their_tracker_is_silenced(loky):
    before, seen = list(sys.warnoptions), []
    loky.start_tracker.side_effect = lambda: seen.extend(sys.warnoptions)
    with local_pool(1):
        assert not loky.this_process.daemon
        assert (sys.warnoptions, seen) == (before, [*before, "ignore:resource_tracker"])


@pytest.mark.parametrize("is_there", [True, False])
def test_work_for_a_new_process_runs_in_the_audits_folder_if_it_can(here, monkeypatch, is_there):
    monkeypatch.setattr(
        processes, "local_pool", pool := Mock(return_value=nullcontext(InProcess()))
    )
    (folder := here / "audit").mkdir()
    monkeypatch.chdir(folder)
    work = in_a_new_process(lambda: Path.cwd().name)
    monkeypatch.chdir(here)
    if not is_there:
        folder.rmdir()
    assert pickle.loads(pickle.dumps(work())) == ("audit" if is_there else here.name)
    pool.assert_called_once_with(1)


def test_a_worker_ignores_ctrl_c_and_ends_with_all_below_it_once_it_is_an_orphan(monkeypatch, here):
    system = Mock()
    system.os.getppid.side_effect = [7, 7, 1]
    system.signal.SIGINT, system.signal.SIG_IGN = signal.SIGINT, signal.SIG_IGN
    for name in ("os", "time", "signal", "gc", "threading", "kill_all", "descendants"):
        monkeypatch.setattr(processes, name, getattr(system, name))
    processes._start_worker(7, "scratch")
    system.signal.signal.assert_called_once_with(signal.SIGINT, signal.SIG_IGN)
    system.threading.Thread.return_value.start.assert_called_once_with()
    watch = system.threading.Thread.call_args.kwargs
    assert watch["daemon"]

    watch["target"](*watch["args"])
    assert system.time.sleep.call_count == 2
    assert system.time.sleep.call_args.args[0] < 1
    assert system.mock_calls[-3:-1] == [
        call.descendants(system.os.getpid.return_value),
        call.kill_all(system.descendants.return_value),
    ]
    program, *words = system.os.execl.call_args.args
    (here / "scratch/cache").mkdir(parents=True)
    (here / "shutil.py").write_text("raise SystemExit('a file of the user was run')")
    for _worker in range(2):
        subprocess.run(words, executable=program, check=True)
    assert not (here / "scratch").exists()
