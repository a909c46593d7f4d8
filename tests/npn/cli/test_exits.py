"""Exit code 1 is only ever a checked no, and `-o` destroys nothing."""

import json
import os
import pickle
import subprocess
import sys
import tempfile
from pathlib import Path

import click
import pulp
import pytest

import npn
from tests.support import BIN, network, run_audit, run_npn, write

FIT = "fit", "and.csv", "--label", "y"
LEARN = "learn", "and.csv", "--label", "y", "--oracle", "box.py:f"
on_linux = pytest.mark.skipif(sys.platform != "linux", reason="it needs Linux's files")


@pytest.fixture(autouse=True)
def _in_a_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write(tmp_path / "and.csv", "a,b,y\n0,0,0\n0,1,0\n1,0,0\n1,1,1\n")
    write(tmp_path / "xor.csv", "a,b,y\n0,0,0\n0,1,1\n1,0,1\n1,1,0\n")
    write(tmp_path / "box.py", "def f(a, b): return a and b\n")
    network(("u", {"a": 1}, 1), a="boolean").save("net.json")


def raising(error):
    def fail(*_, **__):
        raise error

    return fail


def full_disk():
    return open("/dev/full", "w")


def broken_pipe():
    reader, writer = os.pipe()
    os.close(reader)
    return open(writer, "w")


@on_linux
@pytest.mark.parametrize(
    ("output", "ending"),
    [(full_disk, (2, "Error: No space left on device\n")), (broken_pipe, (141, ""))],
)
@pytest.mark.parametrize(
    "command",
    ["npn --help", "npn show net.json", "npn fit xor.csv --label y", "npn-audit list hgm.lemma-10"],
)
def test_an_output_that_fails_is_no_answer_and_a_closed_pipe_is_quiet(command, output, ending):
    program, *args = command.split()
    with output() as stdout:
        ended = subprocess.run(
            [BIN / program, *args], stdout=stdout, stderr=subprocess.PIPE, text=True, timeout=60
        )
    assert (ended.returncode, ended.stderr) == ending


@on_linux
def test_an_error_that_cannot_be_shown_keeps_its_exit_code():
    with full_disk() as stderr:
        assert subprocess.run([BIN / "npn", "absent"], stderr=stderr, timeout=60).returncode == 2


def test_a_missing_folder_for_temporary_files_is_named(monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", "absent")
    monkeypatch.setenv("NPN_CBC", "never-run")  # so that no earlier solution is remembered
    ended = run_npn("fit", "xor.csv", "--label", "y")
    assert ended.exit_code == 2
    assert "absent" in ended.stderr


@pytest.mark.parametrize(
    ("error", "code", "message"),
    [
        (MemoryError(), 2, "not enough memory"),
        (ZeroDivisionError(), 2, "unexpected ZeroDivisionError(); this is a bug in npn"),
        (EOFError(), 2, "this is a bug in npn"),
        (SystemExit(1), 2, "sys.exit(1)"),
        (SystemExit(0), 2, "sys.exit(0)"),
        (click.ClickException("no file"), 2, "no file"),
        (click.Abort(), 130, "Interrupted"),
    ],
)
def test_no_failure_of_either_command_passes_for_an_answer(error, code, message, monkeypatch):
    monkeypatch.setattr("npn.cli.show.read_model", raising(error))
    monkeypatch.setattr("npn_spec.catalog.built_in_claims", raising(error))
    for ended in run_npn("show", "net.json"), run_audit("list"):
        assert ended.exit_code == code
        assert message in ended.stderr


def test_a_failed_recheck_is_a_bug_and_neither_a_no_nor_a_timeout(monkeypatch):
    monkeypatch.setattr("npn.Model.outcome_at", lambda model, row: False)
    with pytest.raises(npn.InternalError, match="check; this is a bug in npn") as raised:
        npn.decide.nonzero(npn.load("net.json"))
    assert not isinstance(raised.value, npn.Undecided)
    assert str(pickle.loads(pickle.dumps(raised.value))) == str(raised.value)
    ended = run_npn("decide", "nonzero", "net.json", "--json")
    assert (ended.exit_code, ended.stdout) == (2, "")
    assert ended.stderr.endswith("this is a bug in npn\n")


@pytest.mark.parametrize(
    "command",
    [
        [*FIT, "-o", "./and.csv"],
        [*LEARN, "-o", "box.py"],
        [*LEARN, "--cache", "new", "-o", "new"],
        ["learn", "and.csv", "--oracle-command", "python 'box.py'", "-o", "box.py"],
        ["decide", "member", "net.json", "net.json", "-o", "net.json"],
    ],
)
def test_an_output_that_names_an_input_is_refused(command):
    before = {path: path.read_bytes() for path in Path().iterdir()}
    ended = run_npn(*command)
    assert ended.exit_code == 2
    assert "would overwrite" in ended.stderr
    assert {path: path.read_bytes() for path in Path().iterdir()} == before


def test_the_audit_spares_its_inputs_too():
    ended = run_audit("check", "--claims", "box.py", "--json", "box.py")
    assert "--json would overwrite box.py, which is --claims" in ended.stderr


def test_an_output_may_have_the_name_of_a_column():
    write(Path("y"), "old")
    assert run_npn(*FIT, "-o", "y").exit_code == 0


@on_linux
def test_a_file_that_is_replaced_keeps_its_mode():
    Path("net.json").chmod(0o600)
    run_npn(*FIT, "-o", "net.json")
    assert npn.load("net.json").names == ("a", "b")
    assert Path("net.json").stat().st_mode & 0o777 == 0o600


@pytest.mark.parametrize("command", [FIT, LEARN, ("decide", "member", "net.json", "net.json")])
def test_a_dash_sends_the_file_and_nothing_else_to_standard_output(command):
    run_npn(*command, "-o", "saved.json")
    assert run_npn(*command, "-o", "-").stdout == Path("saved.json").read_text()
    assert not Path("-").exists()


def test_a_picture_on_standard_output_is_svg():
    run_npn("show", "net.json", "-o", "net.svg")
    assert run_npn("show", "net.json", "-o", "-").stdout == Path("net.svg").read_text()


@pytest.mark.parametrize(
    "command",
    [[*FIT, "--json", "-o", "-"], [*LEARN, "--cache", "-"], ["export", "net.json", "-o", "-"]],
)
def test_a_dash_is_refused_where_it_can_mean_nothing(command):
    assert run_npn(*command).exit_code == 2
    assert not Path("-").exists()


@on_linux
def test_the_path_of_cbc_may_be_relative(monkeypatch):
    Path("cbc").symlink_to(pulp.PULP_CBC_CMD.pulp_cbc_path)
    monkeypatch.setenv("NPN_CBC", "./cbc")
    ended = run_npn("fit", "xor.csv", "--label", "y", "--json")
    assert json.loads(ended.stdout)["verdict"] == "no-fit"
