"""Where a report goes, and the exit code that it gives. The views here are stand-ins."""

import json
import os

import click
import pytest
from click.testing import CliRunner

from npn.errors import InvalidInput
from npn_proofs.cli.reports import Reports, folder_option, show, write
from npn_proofs.report import html, junit, markdown, terminal
from tests.proofs.run.made_up import (
    WITH_WITNESS,
    WITNESS_FILE,
    stored_claim,
    stored_report,
    stored_surprise,
)

pytestmark = pytest.mark.trusted

GREEN = stored_report(stored_claim())
SUMMARY = "1 bounded: all as expected."
NO_VIEWS = {"junit": None, "markdown": None, "html": None, "witnesses": None, "statements": False}


@pytest.fixture(autouse=True)
def _short_views(monkeypatch):
    def print_report(report, *, with_statements, as_table, with_summaries):
        assert (as_table, with_summaries) == (False, False)
        click.echo(f"{report.summary} Statements: {with_statements}")

    monkeypatch.setattr(terminal, "print_report", print_report)
    monkeypatch.setattr(junit, "junit_text", lambda report, seconds: f"junit: {report.summary}")
    monkeypatch.setattr(markdown, "markdown_text", lambda report: f"markdown: {report.summary}")
    monkeypatch.setattr(html, "html_text", lambda report: f"html: {report.summary}")


def finish(document, **options):
    with pytest.raises(SystemExit) as exit:
        Reports(**NO_VIEWS | options).finish(document)
    return exit.value.code


@pytest.mark.parametrize(
    ("surprises", "code"),
    [
        ([], 0),
        (["refuted"], 1),
        (["vacuous"], 1),
        (["tested"], 1),
        (["undecided"], 3),
        (["undecided", "refuted"], 1),
    ],
)
def test_the_exit_code_is_zero_only_without_surprises(surprises, code):
    assert finish(stored_report(stored_claim(), *map(stored_surprise, surprises))) == code


def test_each_view_goes_to_its_file_and_the_report_is_printed_too(tmp_path, capsys):
    views = ("junit", "markdown", "html")
    finish(GREEN, statements=True, **{name: str(tmp_path / name) for name in (*views, "json")})
    assert capsys.readouterr() == (f"{SUMMARY} Statements: True\n", "")
    assert [(tmp_path / name).read_text() for name in views] == [f"{v}: {SUMMARY}" for v in views]
    text = (tmp_path / "json").read_text()
    assert (json.loads(text), text[-2:]) == (GREEN, "}\n")


@pytest.mark.parametrize("view", ["junit", "markdown", "html"])
def test_a_view_on_standard_output_stands_alone(view, capsys):
    finish(GREEN, **{view: "-"})
    assert capsys.readouterr() == (f"{view}: {SUMMARY}", "")


def test_json_on_standard_output_stands_alone(capsys):
    finish(GREEN, json="-")
    assert json.loads(capsys.readouterr().out) == GREEN


def test_a_witness_is_saved_for_each_surprise_that_has_one(tmp_path, capsys):
    report = stored_report(
        stored_claim(id="known", verdict="refuted", expected="refuted", **WITH_WITNESS),
        stored_surprise("undecided", id="open"),
        stored_surprise("refuted", id="false", **WITH_WITNESS),
    )
    assert finish(report) == finish(report, witnesses=tmp_path) == 1
    (saved,) = tmp_path.iterdir()
    assert (saved.name, json.loads(saved.read_text())) == ("false.json", WITNESS_FILE)
    assert capsys.readouterr().err == f"Witness saved: {saved}\n"


def test_standard_output_gets_utf_8_even_of_a_broken_text(capsysbinary):
    write("-", "é\ud800")
    assert capsysbinary.readouterr().out == b"\xc3\xa9\\ud800"


def test_a_result_cannot_command_the_terminal(capsys):
    show("a\x07b")
    assert capsys.readouterr().out == "a\\x07b\n"


def given_folder(*arguments):
    @click.command()
    @folder_option("--into", help="Save here.")
    def command(into):
        click.echo(repr(into))

    return CliRunner().invoke(command, list(map(str, arguments)))


def test_a_folder_is_made_with_its_parents_and_may_be_there_already(tmp_path):
    folder = tmp_path / "a/b"
    assert [given_folder("--into", folder).output for _ in range(2)] == [f"{folder!r}\n"] * 2
    assert folder.is_dir()


def test_the_folder_is_optional_and_explained():
    assert given_folder().output == "None\n"
    assert "  --into FOLDER  Save here.\n" in given_folder("--help").output


def test_a_file_in_the_folders_way_is_refused(tmp_path):
    (file := tmp_path / "file").touch()
    assert "is a file" in given_folder("--into", file).stderr
    error = given_folder("--into", file / "below").exception
    assert (type(error), str(error)) == (InvalidInput, f"cannot make {file}/below: Not a directory")


def test_a_read_only_folder_is_refused_before_the_work(tmp_path, monkeypatch):
    monkeypatch.setattr(os, "access", lambda _, mode: mode != os.W_OK)  # root may write anywhere
    assert "is not writable" in given_folder("--into", tmp_path).stderr


def test_the_first_witness_goes_to_the_output(tmp_path, capsys):
    later = WITH_WITNESS | {"witness": WITNESS_FILE | {"case": {"n": 3}}}
    refuted = [stored_surprise("refuted", **each) for each in (WITH_WITNESS, later)]
    finish(stored_report(stored_claim(), *refuted), output="-")
    assert json.loads(capsys.readouterr().out) == WITNESS_FILE
    finish(GREEN, output=str(tmp_path / "witness.json"))
    assert list(tmp_path.iterdir()) == []
