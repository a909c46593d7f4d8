"""No failure of a command ends with the code of an answer."""

import io
import os
import sys

import click
import pytest
from click.testing import CliRunner

from npn.cli.exits import Commands, Exit, Seconds
from npn.errors import InternalError, InvalidInput, Undecided

pytestmark = pytest.mark.trusted


def group_of(action):
    return Commands(commands=[click.Command("go", callback=action)])


def raising(error):
    def action():
        raise error

    return group_of(action)


def exit_on_a_broken_pipe():
    error = SystemExit(1)
    error.__context__ = BrokenPipeError()
    return error


@pytest.mark.parametrize(
    ("error", "code", "message"),
    [
        (SystemExit(Exit.YES), 0, ""),
        (SystemExit(Exit.NO), 1, ""),
        (click.exceptions.Exit(1), 1, ""),
        (SystemExit(0), 2, "Error: code that was run called sys.exit(0)"),
        (click.ClickException("bad"), 2, "Error: bad"),
        (InvalidInput("bad\x1b"), 2, "Error: bad\\x1b"),
        (MemoryError(), 2, "Error: there is not enough memory"),
        (OSError(5, "broken", "a.csv"), 2, "Error: a.csv: broken"),
        (OSError("broken"), 2, "Error: broken"),
        (Undecided("late"), 3, "Undecided: late"),
        (KeyboardInterrupt(), 130, "Interrupted."),
        (click.Abort(), 130, "Interrupted."),
        (BrokenPipeError(), 141, ""),
        (exit_on_a_broken_pipe(), 141, ""),
    ],
)
def test_each_ending_has_its_code_and_one_line(error, code, message):
    result = CliRunner().invoke(raising(error), ["go"])
    assert (result.exit_code, result.stdout, result.stderr.strip()) == (code, "", message)


@pytest.mark.parametrize(
    ("error", "cause"), [(InternalError("odd"), "odd"), (KeyError(7), "unexpected KeyError(7)")]
)
def test_a_bug_shows_its_traceback(error, cause):
    result = CliRunner().invoke(raising(error), ["go"])
    *traceback, last = result.stderr.splitlines()
    assert (result.exit_code, last) == (2, f"Error: {cause}; this is a bug in npn")
    assert traceback[0].startswith("Traceback")
    assert traceback[1].startswith("  File")


def test_an_error_with_a_code_of_its_own_is_no_answer():
    error = RuntimeError()
    error.code = Exit.YES
    assert CliRunner().invoke(raising(error), ["go"]).exit_code == 2


def test_a_letter_that_the_terminal_lacks_is_spelled_out():
    result = CliRunner(charset="latin-1").invoke(group_of(lambda: sys.stdout.write("é€")), ["go"])
    assert (result.exit_code, result.stdout) == (0, "é\\u20ac")


def test_any_stream_may_stand_for_standard_output(monkeypatch):
    monkeypatch.setattr(sys, "stdout", io.StringIO())
    assert group_of(lambda: 7).main(["go"], standalone_mode=False) == 7


@pytest.mark.parametrize("name", ["__stdout__", "__stderr__"])
def test_what_could_not_be_written_does_not_fail_again_at_exit(monkeypatch, name):
    source, sink = os.pipe()
    os.close(source)
    with open(sink, "w") as stream:  # closing it writes what is left
        stream.write("unread")
        monkeypatch.setattr(sys, name, stream)
        assert CliRunner().invoke(raising(BrokenPipeError()), ["go"]).exit_code == 141


def test_a_time_limit_is_a_positive_number():
    command = click.Command("go", params=[click.Option(["--wait"], type=Seconds())])
    codes = [CliRunner().invoke(command, ["--wait", x]).exit_code for x in ("0", "-1", "nan", "a")]
    assert (codes, Seconds()("0.5")) == ([2, 2, 2, 2], 0.5)
    assert {"--wait", "SECONDS"} <= set(CliRunner().invoke(command, ["--help"]).stdout.split())
