"""The installed command stops on time and leaves nothing behind, whatever its oracle does.

Every oracle here that is to be stopped would run for hours, so no test reads a clock.
"""

import json
import os
import signal
import sqlite3
import subprocess
import sys
import time
from contextlib import closing
from pathlib import Path

import numpy as np
import psutil
import pytest

import npn
from npn.data.table import Table
from npn.deadline import time_limit
from npn.training import wirings
from npn.training.descent import Descent
from tests.support import BIN, network, run_npn, write

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="only Linux has the supervisor")

PATIENCE = 60
LEARN = "learn", "square.csv"
BOXES = """
import atexit, ctypes, os, subprocess, threading, time

def falls_back(a, b):
    try:
        time.sleep(float(os.environ.get("DELAY", 0)))
        return a and b
    except BaseException:
        return False

def retries(a, b):
    while True:
        try:
            time.sleep(9999)
        except BaseException:
            pass

def stays_in_c(a, b):
    return sum(range(10**15)) > 0

def starts_a_daemon(a, b):
    script = "sleep 9999 & echo $! $PPID > new; mv new pids"
    subprocess.run(script, shell=True, start_new_session=True)
    return stays_in_c(a, b)

def leaves_a_thread(a, b):
    threading.Thread(target=time.sleep, args=[9999]).start()
    return a and b

def chatters(a, b):
    print("Python")
    os.write(1, b"descriptor")
    ctypes.CDLL(None).printf(b"libc")
    os.system("echo child")
    atexit.register(print, "exit")
    return a and b

def moves(a, b):
    os.chdir(os.environ["TMPDIR"])
    return a and b

def exits(a, b): os._exit(1)
def crashes(a, b): ctypes.string_at(0)
"""
WRAPPER = "sleep 9999 & echo $! $$ > $0.new; mv $0.new ${0%/*}/pids; wait\n"


@pytest.fixture(autouse=True)
def _in_a_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "temporary").mkdir()
    monkeypatch.setenv("TMPDIR", str(tmp_path / "temporary"))
    write(tmp_path / "square.csv", "a,b\n0,0\n0,1\n1,0\n1,1\n")
    write(tmp_path / "boxes.py", BOXES)
    write(tmp_path / "hangs.py", "sum(range(10**15))\n")
    write(tmp_path / "wrapper", f"#!/bin/sh\n{WRAPPER}").chmod(0o755)


def installed(*args):
    return subprocess.run([BIN / "npn", *args], capture_output=True, text=True, timeout=PATIENCE)


def eventually(condition):
    for _ in range(PATIENCE * 20):
        if condition():
            return True
        time.sleep(0.05)
    return False


def survivors():
    """Of the processes that have written their ids down, those that still run."""

    def runs(pid):
        try:
            return psutil.Process(pid).status() != psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return False

    return [pid for pid in map(int, Path("pids").read_text().split()) if runs(pid)]


def stored_answers():
    with closing(sqlite3.connect("cache")) as database:
        return database.execute("SELECT * FROM answers").fetchall()


@pytest.mark.parametrize(
    ("oracle", "queries"), [("boxes.py:retries", 1), ("boxes.py:stays_in_c", 1), ("hangs.py:f", 0)]
)
def test_the_limit_holds_whatever_the_oracle_does(oracle, queries):
    ended = installed(*LEARN, "--oracle", oracle, "--timeout", "1", "--json")
    outcome = json.loads(ended.stdout)
    assert (ended.returncode, outcome["verdict"], outcome["queries"]) == (3, "undecided", queries)


@pytest.mark.parametrize("command", [["fit", "--label", "y"], ["decide", "nonzero"]])
def test_the_limit_holds_while_a_file_is_read(command):
    os.mkfifo("endless")
    ended = installed(*command, "endless", "--timeout", "0.1", "--json")
    assert (ended.returncode, json.loads(ended.stdout)["verdict"]) == (3, "undecided")


@pytest.mark.parametrize(
    "exit_code",
    [
        pytest.param(lambda *args: installed(*args).returncode, id="installed"),
        pytest.param(lambda *args: run_npn(*args).exit_code, id="in process"),
    ],
)
def test_an_interrupted_answer_is_not_stored(exit_code, monkeypatch):
    command = *LEARN, "--oracle", "boxes.py:falls_back", "--cache", "cache"
    monkeypatch.setenv("DELAY", "9999")
    assert exit_code(*command, "--timeout", "1") == 3
    assert stored_answers() == []
    monkeypatch.delenv("DELAY")
    assert exit_code(*command) == 0


def test_a_thread_that_the_oracle_leaves_does_not_hold_up_the_result():
    assert (
        installed(*LEARN, "--oracle", "boxes.py:leaves_a_thread", "--timeout", "4").returncode == 0
    )


@pytest.mark.parametrize(
    "oracle", [["--oracle", "boxes.py:starts_a_daemon"], ["--oracle-command", "./wrapper"]]
)
def test_no_process_outlives_the_limit(oracle):
    assert installed(*LEARN, *oracle, "--timeout", "2").returncode == 3
    assert survivors() == []


def test_a_wrappers_child_ends_without_the_supervisor_too():
    assert run_npn(*LEARN, "--oracle-command", "./wrapper", "--timeout", 1).exit_code == 3
    assert eventually(lambda: not survivors())


@pytest.mark.parametrize(("name", "code"), [("SIGINT", 130), ("SIGTERM", -15), ("SIGKILL", -9)])
def test_no_solver_and_no_folder_outlives_a_signal(name, code, monkeypatch):
    monkeypatch.setenv("NPN_CBC", "./wrapper")
    write(Path("xor.csv"), "a,b,y\n0,0,0\n0,1,1\n1,0,1\n1,1,0\n")
    with subprocess.Popen(
        [BIN / "npn", "fit", "xor.csv", "--label", "y", "--timeout", str(2 * PATIENCE)],
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # a shell may ignore it
    ) as command:
        assert eventually(Path("pids").exists)
        assert survivors()
        assert os.listdir("temporary")
        command.send_signal(signal.Signals[name])
        assert command.wait(PATIENCE) == code
    assert eventually(lambda: not survivors() and not os.listdir("temporary"))


def test_nothing_that_an_oracle_prints_reaches_standard_output():
    ended = installed(*LEARN, "--oracle", "boxes.py:chatters", "--json")
    assert json.loads(ended.stdout)["verdict"] == "learned"
    for word in "Python", "descriptor", "libc", "child", "exit":
        assert word in ended.stderr


@pytest.mark.parametrize(
    ("oracle", "cause"), [("exits", "early, with code 1"), ("crashes", "Segmentation fault")]
)
def test_an_oracle_that_ends_the_process_is_no_checked_no(oracle, cause):
    ended = installed(*LEARN, "--oracle", f"boxes.py:{oracle}")
    assert (ended.returncode, ended.stdout) == (2, "")
    assert cause in ended.stderr


@pytest.mark.parametrize(
    ("script", "message"),
    [
        ("head -c 50000000 /dev/zero | tr '\\0' x >&2", "ended with code 0"),
        ("tr '\\0' x < /dev/zero", "answered 'xxx"),
        ("yes 1", "more lines than it was asked about"),
    ],
)
def test_a_programs_flood_is_not_kept(script, message):
    write(Path("flood.sh"), script)
    ended = run_npn(*LEARN, "--oracle-command", "sh flood.sh")
    assert ended.exit_code == 2
    assert message in ended.stderr
    assert len(ended.stderr) < 21_000


def test_a_large_net_is_not_encoded_past_the_limit(monkeypatch):
    monkeypatch.setattr("npn.model.smt.Session.require", lambda *_: pytest.fail("it was encoded"))
    with pytest.raises(npn.Undecided, match="time limit"):
        npn.decide.nonzero(network(("u", {"a": 1}, 1), a="boolean"), timeout=1e-9)


def test_a_descent_is_not_set_up_past_the_limit():
    table = Table({"a": np.array([False, True])}, 2)
    cascade = wirings.cascade([npn.Input("a", "boolean")], 2)
    with time_limit(1e-9), pytest.raises(npn.Undecided, match="time limit"):
        Descent(cascade, table, table.columns["a"])


def test_an_oracle_that_changes_folder_does_not_move_our_files():
    write(Path("moves.py"), f"{BOXES}\nmoves(0, 0)\n")
    result = installed(*LEARN, "--oracle", "moves.py:moves", "-o", "net.json", "--cache", "c.db")
    assert result.returncode == 0
    assert Path("net.json").exists()
    assert Path("c.db").exists()


@pytest.mark.parametrize("closed", [">&-", "2>&-"])
def test_a_closed_stream_loses_only_what_was_meant_for_it(closed):
    arguments = *LEARN, "--oracle", "boxes.py:chatters", "-o", "net.json"
    command = ["sh", "-c", f'"$@" {closed}', "sh", BIN / "npn", *arguments]
    result = subprocess.run(command, capture_output=True, text=True, timeout=PATIENCE)
    assert (result.returncode, Path("net.json").exists()) == (0, True)
    assert "descriptor" not in result.stdout
