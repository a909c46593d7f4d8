"""What a run has started or made can be found and ended."""

import os
import subprocess
import tempfile
from pathlib import Path
from unittest.mock import Mock

import psutil
import pytest

from npn.processes import descendants, kill_all, remove_scratch_folders, scratch_folder

pytestmark = pytest.mark.trusted


def test_children_of_children_are_found():
    # Both cats end when their input is closed.
    script = "(cat; :) | (echo started; cat); :"
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen(["sh", "-c", script], **pipes) as shell:
        shell.stdout.readline()
        below = {each.pid for each in psutil.Process(shell.pid).children()}
        assert {shell.pid} < {shell.pid, *below} <= {each.pid for each in descendants(os.getpid())}
    assert descendants(shell.pid) == []


def test_only_processes_that_could_be_killed_are_counted():
    errors = [None, psutil.NoSuchProcess(0), psutil.AccessDenied(), None]
    processes = [Mock(**{"kill.side_effect": error}) for error in errors]
    assert kill_all(processes) == 2
    assert [each.kill.call_count for each in processes] == [1, 1, 1, 1]


def test_only_our_own_scratch_folders_are_removed(tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    (others := tmp_path / "npn-of-another-run").mkdir()
    with scratch_folder() as first, scratch_folder() as second:
        Path(first, "problem.lp").touch()
        Path(f"{second}-file").touch()  # what cannot be removed holds up nothing else
        monkeypatch.setattr(
            Path, "glob", lambda *a, glob=Path.glob: sorted(glob(*a), key=Path.is_dir)
        )
        remove_scratch_folders()
        assert set(tmp_path.iterdir()) == {others, Path(f"{second}-file")}
