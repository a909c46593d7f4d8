import json
import socket
import subprocess
import sys
import time

import pytest

from npn_proofs.run import executors
from tests.cluster import loopback_cluster
from tests.support import BIN, EXAMPLES, run_audit

CHECK = ["check", "hgm.lemma-7", "hgm.lemma-9", "my", "--claims", EXAMPLES / "my_claims.py"]


def check_while_killing(victim, cluster, *options):
    command = [BIN / "npn-audit", *CHECK, *options, "--scheduler", cluster.address, "--json", "-"]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as run:
        while not any("libz3" in each.path for each in cluster.workers[0].memory_maps()):
            assert run.poll() is None
            time.sleep(0.02)
        victim.kill()
        assert run.poll() is None
        return json.loads(run.communicate()[0]), run.returncode


@pytest.mark.slow
def test_losing_a_worker_changes_nothing_in_the_report():
    with loopback_cluster(2) as cluster:
        report, code = check_while_killing(cluster.workers[0], cluster)
        assert not any("libz3" in each.path for each in cluster.scheduler.memory_maps())
    assert code == 0
    assert report == json.loads(run_audit(*CHECK, "--json", "-").stdout)


def test_losing_the_scheduler_leaves_claims_undecided():
    with loopback_cluster(1) as cluster:
        report, code = check_while_killing(cluster.scheduler, cluster, "--leaves", "8")
    verdicts = {claim["id"]: claim["verdict"] for claim in report["claims"]}
    assert (code, verdicts["hgm.lemma-7"], verdicts["my.raising"]) == (3, "undecided", "undecided")


@pytest.mark.parametrize("how", ["kill", "terminate", "suspend"])
def test_no_job_is_left_waiting_however_the_scheduler_is_lost(how, monkeypatch):
    with loopback_cluster(0) as cluster, executors.cluster(cluster.address, print) as workers:
        monkeypatch.setattr(executors, "_SILENT_TICKS", 8)
        before = workers.submit(int)
        getattr(cluster.scheduler, how)()
        assert isinstance(before.exception(), executors.SchedulerLost)
        workers.count_workers()  # so that the loss is known, and not only this job's
        assert isinstance(workers.submit(int).exception(), executors.SchedulerLost)


def test_an_address_without_a_scheduler_is_bad_input(monkeypatch):
    monkeypatch.setattr("npn_proofs.run.executors._CONNECT_SECONDS", 0.3)
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        result = run_audit(*CHECK, "--scheduler", f"tcp://127.0.0.1:{deaf.getsockname()[1]}")
    assert result.exit_code == 2
    assert "no Dask scheduler answers" in result.stderr


def test_a_cluster_without_a_worker_says_that_it_waits():
    with loopback_cluster(0) as cluster:
        result = run_audit("check", "hgm.lemma-4", "--scheduler", cluster.address, "--timeout", 3)
    assert result.exit_code == 3
    assert "has no worker; waiting" in result.stderr


UNDER_A_PROFILER = """
import sys, threading, time
from npn_proofs.smt.solver import Solver, SolverSettings

def look_at_frames():
    while True:
        frame = sys._current_frames()[threading.main_thread().ident]
        time.sleep(0.0003)
        del frame  # and with it, the z3 terms of a function that has returned since

threading.Thread(target=look_at_frames, daemon=True).start()
solver = Solver(SolverSettings(), "test")
for n in range(3000):
    query = f"(declare-const x Real) (assert (= (+ x 1) {n}))"
    assert solver.solve(query, "nothing", ["x"]) == {"x": n - 1}
"""


@pytest.mark.slow
def test_z3_survives_a_profiler_like_that_of_dask():
    assert subprocess.run([sys.executable, "-c", UNDER_A_PROFILER], timeout=300).returncode == 0
