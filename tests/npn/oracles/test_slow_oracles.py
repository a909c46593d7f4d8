"""Budgets, the cache, and oracles that cannot be relied on."""

import sqlite3
import subprocess
import time
from contextlib import closing

import numpy as np
import pytest

import npn
from tests import targets
from tests.support import BIN, cube, lookup, run_npn, write

RANDOM = np.random.default_rng(0)
TARGET = targets.balanced(12, "mixed", RANDOM)
ROWS = targets.draw_rows(TARGET.inputs, 200, RANDOM)


def recording(asked):
    def oracle(rows):
        asked.extend(map(tuple, rows.tolist()))
        return TARGET.predict(rows)

    return oracle


def test_a_budget_is_never_overspent():
    asked = []
    with pytest.raises(npn.Undecided, match="budget of 300"):
        npn.learn(ROWS, recording(asked), max_queries=300)
    assert len(asked) <= 300


def test_a_time_limit_ends_the_run():
    def slow(rows):
        time.sleep(0.05)
        return TARGET.predict(rows)

    with pytest.raises(npn.Undecided, match="time limit"):
        npn.learn(ROWS, slow, timeout=0.1)


def test_a_run_resumes_from_its_cache_and_gives_the_same_network(tmp_path):
    before, after = [], []
    with pytest.raises(npn.Undecided):
        npn.learn(ROWS, recording(before), cache=tmp_path / "c", max_queries=500)
    result = npn.learn(ROWS, recording(after), cache=tmp_path / "c")
    assert (len(before), result.queries) == (500, len(after))
    assert len(set(before) & set(after)) == 500 - result.reused < 125
    assert result.network == npn.learn(ROWS, TARGET.predict).network
    again = npn.learn(ROWS, recording([]), cache=tmp_path / "c")
    assert again.queries < again.reused / 3


def test_a_killed_run_repeats_few_stored_queries(tmp_path):
    write(tmp_path / "rows.csv", "a,b\n" + "".join(f"{k},{k * 7 % 40}\n" for k in range(40)))
    box = """import os
def f(a, b):
    with open("log", "a") as log:
        log.write(f"{a},{b}\\n")
        if log.tell() > 200 and not os.path.exists("resumed"):
            os.kill(os.getpid(), 9)
    return a + 2 * b > 50
"""
    write(tmp_path / "box.py", box)
    command = [BIN / "npn", "learn", "rows.csv", "--oracle", "box.py:f", "--cache", "cache"]
    assert subprocess.run(command, cwd=tmp_path).returncode == -9
    with closing(sqlite3.connect(tmp_path / "cache")) as database:
        stored = {row for (row,) in database.execute("SELECT row FROM answers")}
    (tmp_path / "log").rename(tmp_path / "resumed")
    assert subprocess.run(command, cwd=tmp_path).returncode == 0
    assert len(stored & set((tmp_path / "log").read_text().split())) < len(stored) / 2


def test_a_cache_of_other_columns_or_another_oracle_is_refused(tmp_path):
    both = lookup([0, 0, 0, 1])
    npn.learn(cube(2), both, cache=tmp_path / "c")
    with pytest.raises(npn.InvalidInput, match=r'made for the columns \["x0", "x1"\]'):
        npn.learn(cube(2), both, names=["a", "b"], cache=tmp_path / "c")
    with pytest.raises(npn.OracleError, match="label 0 for the row x0=0, x1=1"):
        npn.learn(cube(2), lookup([0, 1, 0, 1]), cache=tmp_path / "c")


def test_a_file_that_is_no_cache_is_left_alone(tmp_path):
    notes = write(tmp_path / "notes.txt", "my notes\n")
    with pytest.raises(npn.InvalidInput, match="cannot use this as a query cache"):
        npn.learn(ROWS, TARGET.predict, cache=notes)
    assert notes.read_text() == "my notes\n"


def test_an_oracle_that_contradicts_itself_is_reported_with_the_row():
    answers = iter([lookup([0, 1, 1, 0]), lookup([0, 1, 1, 1])])
    with pytest.raises(npn.OracleError, match=r"contradicts itself.* x0=1, x1=1 had the label 0"):
        npn.learn(cube(2), lambda rows: next(answers)(rows))


def test_the_command_stops_an_oracle_that_hangs(tmp_path):
    rows = write(tmp_path / "rows.csv", "a\n0\n1\n")
    box = write(tmp_path / "box.py", "import time\ndef f(a): time.sleep(1000)\n")
    assert run_npn("learn", rows, "--oracle", f"{box}:f", "--timeout", 0.3).exit_code == 3
