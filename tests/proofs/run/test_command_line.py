"""What the commands accept, and what they take if an option is left out. Nothing is run."""

from dataclasses import asdict

import click
import pytest

from npn_proofs.cli import main
from npn_proofs.cli.running import Running

pytestmark = pytest.mark.trusted

RANGES = {
    "--leaves": (1, 12),
    "--real-leaves": (1, 9),
    "--units": (1, 8),
    "--cases": (200, 1_000_000),
    "--jobs": (1, 256),
}


def parsed(line):
    name, *words = line.split()
    return main.commands[name].make_context(name, words).params


def is_accepted(line):
    try:
        parsed(line)
    except click.UsageError:
        return False
    return True


def test_a_number_is_accepted_just_within_its_range():
    for option, (least, most) in RANGES.items():
        tried = (least - 1, least, most, most + 1)
        assert [n for n in tried if is_accepted(f"check {option} {n}")] == [least, most]
    assert [n for n in (-1, 0) if is_accepted(f"learner l.py:f --max-queries {n}")] == [0]


def test_the_options_of_a_run_have_the_defaults_that_the_help_shows():
    usual = asdict(Running())
    del usual["_start"]
    assert usual.items() <= parsed("check").items()
    check = main.commands["check"]
    helps = {each.name: each.get_help_record(click.Context(check)) for each in check.params}
    for name in ("leaves", "units", "seed"):
        assert f"default: {getattr(Running().scope, name)}" in helps[name][1]


def test_each_option_reaches_its_command_under_the_name_that_it_reads():
    views = "--junit j --markdown m --html h --statements"
    viewed = {"junit": "j", "markdown": "m", "html": "h", "statements": True}
    lines = {
        f"check a b --claims c --claims d --slow --cvc5 --scheduler s {views}": viewed
        | {"patterns": ("a", "b"), "files": ("c", "d"), "slow": True, "cvc5": True},
        "list --json": {"json": "-"},
        "list --json out": {"json": "out", "patterns": ()},
        "hunt a --drop b --drop c --output w": {"id": "a", "drop": ("b", "c"), "output": "w"},
        "replay w --model a --model b --oracle-command c --pytest t --learner l": {
            "models": ("a", "b"),
            "oracle_command": "c",
            "test_file": "t",
            "reference": "l",
        },
        "verify --score --as-is --answers": {"score": True, "as_is": True, "answers": True},
    }
    for line, wanted in lines.items():
        assert wanted.items() <= parsed(line).items()
    assert set(main.commands) == {"check", "list", "hunt", "replay", "report", "verify", "learner"}


@pytest.mark.usefixtures("here")
def test_a_program_cannot_be_written_into_a_test():
    line = "w.json --oracle-command serve --pytest t.py"
    with pytest.raises(click.UsageError, match="--pytest"):
        main.commands["replay"].main(line.split(), standalone_mode=False)
