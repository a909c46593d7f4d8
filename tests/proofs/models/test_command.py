"""`verify` hands each option on, and ends with the exit code of its verdicts."""

import json
from pathlib import Path

import click
import pytest
from click.testing import CliRunner

import npn
from npn_proofs.cli.verify import _column_option
from npn_proofs.cli.verify import verify as command
from tests.proofs.models.examples import CIRCUIT, OLD, from_age

pytestmark = pytest.mark.trusted


@pytest.fixture
def verify(here):
    OLD.save("old.json")
    from_age(66).save("new.json")
    Path("c.bench").write_text(CIRCUIT)
    Path("t.truth").write_text("0110\n")
    Path("young.csv").write_text("sick,age,dose\n0,18,1\n1,64,2\n")
    return lambda line: CliRunner().invoke(command, line.split(), catch_exceptions=False)


def outcome(result):
    claims = json.loads(result.stdout)["claims"]
    return result.exit_code, {each["id"]: each["verdict"] for each in claims}


def test_each_question_is_one_claim(verify):
    asked = "--rises age --falls age --ignores dose --equals new.json --equals new.json"
    assert outcome(verify(f"old.json {asked} --json -")) == (
        1,
        {
            "rises.age": "proved",
            "falls.age": "refuted",
            "ignores.dose": "proved",
            "equals.new": "refuted",
        },
    )


def test_no_worker_is_started(verify, monkeypatch):
    monkeypatch.setattr("npn_proofs.guard.processes.local_pool", None)
    assert verify("old.json --rises age").exit_code == 0


def test_a_sample_bounds_the_rows_and_the_queries_are_saved(verify):
    result = verify("old.json --equals new.json --within young.csv --smt-dir smt")
    assert (result.exit_code, result.stderr) == (0, "")
    assert "z3: all rows within young.csv" in result.stdout
    assert "equals.new" in Path("smt/manifest.json").read_text()


def test_the_options_of_a_table_are_followed(verify):
    Path("bare.csv").write_text("0,18,1\n1,64,2\n")
    assert verify("old.json --falls age --within bare.csv --no-header").exit_code == 0


def test_a_column_that_the_model_does_not_read_needs_no_warning(verify):
    Path("indexed.csv").write_text(",sick,age,dose\n0,0,18,1\n1,1,64,2\n")
    result = verify("old.json --falls age --within indexed.csv")
    assert (result.exit_code, result.stderr) == (0, "")


def test_the_options_of_a_circuit_are_followed_and_stated(verify):
    assert verify("c.bench --signal y --rises a").exit_code == 0
    result = verify("c.bench --signal z --rises a -o w.json --json -")
    assert 'c is the output "z" of c.bench' in json.loads(result.stdout)["claims"][0]["formula"]
    assert json.loads(Path("w.json").read_text())["question"]["signal"] == "z"
    assert verify("t.truth --truth-digits hex --ignores x3").exit_code == 1
    assert "t.truth" in verify("t.truth --ignores x0").stderr


def test_a_signal_may_be_for_the_other_model_alone(verify):
    npn.load_circuit("c.bench", "y").save("and.json")
    result = verify("and.json --equals c.bench --signal y --json -")
    assert outcome(result) == (0, {"equals.c": "proved"})
    assert json.loads(result.stdout)["claims"][0]["formula"].count("is the output") == 1


@pytest.mark.parametrize(
    ("line", "message"),
    [
        (
            "old.json",
            "ask something: --rises, --falls, --ignores, --equals, --at-least, --at-most, "
            "--robust or --answers",
        ),
        ("old.json --robust rows.csv", "--robust and --radius go together"),
        ("old.json --rises age --radius 1", "--robust and --radius go together"),
        (
            "old.json --rises age --signal y",
            "--signal chooses an output of a circuit, or a class of a rule",
        ),
    ],
)
def test_options_that_make_no_sense_are_refused(verify, line, message):
    result = verify(line)
    assert (result.exit_code, result.stderr.splitlines()[-1]) == (2, f"Error: {message}")


def test_an_option_for_a_column_repeats_and_has_its_help():
    (option,) = click.command()(_column_option("--rises", "Its help.")(lambda rises: None)).params
    assert (option.multiple, option.metavar, option.help) == (True, "COLUMN", "Its help.")
