"""What each command asks of a stand-in audit, and the exit code that it makes of the answer."""

import json
from contextlib import nullcontext
from dataclasses import replace
from pathlib import Path
from unittest.mock import Mock

import pytest
from click import echo
from click.testing import CliRunner

from npn_proofs import cli
from npn_proofs.cli.running import Running
from npn_proofs.engines.outcomes import GaveUp, Vacuous
from npn_proofs.report import terminal
from npn_proofs.run.replay import Sources
from npn_proofs.run.verdicts import Finding, Judgement
from npn_proofs.witnesses.witness import Witness
from npn_spec import catalog
from tests.proofs.run.made_up import (
    CITED,
    Draws,
    Trees,
    asking,
    at,
    false_at_two,
    small,
    stored_claim,
    stored_report,
    stored_surprise,
    true_at_each_size,
)

pytestmark = pytest.mark.trusted

MINE = "--claims mine.py"
SLOW = replace(true_at_each_size, id="my.slow", slow=True)
WITNESS = Witness(small, (), at(7).case)


def run(command):
    result = CliRunner().invoke(cli.main, command.split(), catch_exceptions=False)
    return result.exit_code, result.stdout, result.stderr


def found(failure=None, coverage=None):
    return Finding(asking("hunt"), failure, coverage)


def saved(name):
    return json.loads(Path(name).read_text())


@pytest.fixture(autouse=True)
def audit(monkeypatch, tmp_path):
    """The stand-in, in an empty folder where mine.py holds `small` and a slow claim."""
    audit = Mock()
    audit.check.return_value = [Judgement(small, [found(coverage=Trees("a"))], {})]
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(Running, "audit", lambda *on, **how: audit.opened(*on, **how))
    audit.opened.return_value = nullcontext(audit)
    monkeypatch.setattr(Running, "save_manifest", audit.save_manifest)
    monkeypatch.setattr(Running, "save_open_queries", audit.save_open_queries)
    monkeypatch.setattr(terminal, "print_report", Mock())
    monkeypatch.setattr(terminal, "print_claims", audit.print_claims)
    monkeypatch.setattr(type(small), "location", "mine.py, line 1")
    in_files = {(): [], ("mine.py",): [small, SLOW]}
    monkeypatch.setattr(catalog, "claims_from", lambda files: in_files[files])
    return audit


@pytest.mark.parametrize(
    ("arguments", "claims"),
    [
        ("", [CITED, false_at_two, true_at_each_size]),
        ("my.odd", [false_at_two]),
        (MINE, [small]),
        (f"{MINE} --slow", [small, SLOW]),
        (f"{MINE} my.slow my.odd", [false_at_two, SLOW]),
    ],
)
def test_check_runs_the_claims_that_were_asked_for(audit, arguments, claims):
    assert run(f"check {arguments}")[0] == 0
    audit.check.assert_called_once_with(claims)
    (running,), how = audit.opened.call_args
    assert (running.scope.in_full, how) == ("--slow" in arguments, {"streams": len(claims) > 1})


def test_slow_keeps_a_size_that_was_given(audit):
    run("check --slow --leaves 3")
    assert audit.opened.call_args.args[0].scope.leaves == 3


def test_check_names_the_slow_claims_that_it_leaves_out(monkeypatch):
    slow = [SLOW, replace(SLOW, id="my.slower")]
    monkeypatch.setattr(catalog, "built_in_claims", lambda: [CITED, *slow])
    assert run("check") == (0, "", "Left out without --slow: my.slow, my.slower\n")
    monkeypatch.setattr(catalog, "built_in_claims", lambda: slow)
    code, _, error = run("check")
    assert (code, error.splitlines()[-1]) == (2, "Error: all of these claims are slow; add --slow")


def test_what_a_users_file_prints_is_no_result(monkeypatch):
    monkeypatch.setattr(catalog, "claims_from", lambda _: echo("loading") or [small])
    monkeypatch.setattr(catalog, "record_all", lambda _: echo("recording"))
    assert run(f"check {MINE}") == (0, "", "loading\nrecording\n")


def test_check_records_the_claims_before_it_runs_any(audit, monkeypatch):
    faulty = replace(small, body=lambda case: 1, surroundings=None)
    monkeypatch.setattr(catalog, "claims_from", lambda _: [faulty])
    assert run(f"check {MINE}")[0] == 2
    audit.check.assert_not_called()


def test_check_reports_each_judgement_with_the_scope(audit):
    held, gave_up = found(coverage=Trees("a")), found(GaveUp("hard"))
    audit.check.return_value = [Judgement(SLOW, [held], {}), Judgement(small, [gave_up], {})]
    assert run("check --leaves 2 --json r.json")[0] == 3
    assert [each["verdict"] for each in saved("r.json")["claims"]] == ["bounded", "undecided"]
    assert saved("r.json")["scope"]["leaves"] == 2
    audit.save_manifest.assert_called_once_with([held, gave_up])
    audit.save_open_queries.assert_called_once_with([gave_up])


def test_list_shows_the_chosen_claims(audit):
    assert run(f"list my.small {MINE}")[0] == 0
    audit.print_claims.assert_called_once_with([small], named=("my.small",))
    assert run(f"list {MINE} --json c.json")[0] == 0
    assert [each["id"] for each in saved("c.json")["claims"]] == ["my.small", "my.slow"]


UNDECIDED = "Undecided: mine.py, line 1: hard"


@pytest.mark.parametrize(
    ("finding", "result"),
    [
        (found(WITNESS), (1, f"Counterexample to my.small:\n\n{WITNESS}\n", "")),
        (found(Vacuous("never"), Draws()), (1, "Vacuous: never.\n", "")),
        (found(GaveUp("hard")), (3, "", f"{UNDECIDED}\n")),
        (
            found(GaveUp("hard"), Trees("a")),
            (3, "", f"{UNDECIDED}; no counterexample so far: as far as a\n"),
        ),
        (found(None, Draws()), (0, "No counterexample: some draws.\n", "")),
        (
            found(None, Trees("a")),
            (0, "No counterexample: as far as a.\nLeft out: other trees.\n", ""),
        ),
    ],
)
def test_hunt_exits_with_0_only_after_a_search_that_was_finished(audit, finding, result):
    audit.hunt.return_value = finding
    assert run(f"hunt my.small {MINE} --drop high") == result
    audit.hunt.assert_called_once_with(small, ("high",))
    audit.save_manifest.assert_called_once_with([finding])
    if result[0] == 3:
        audit.save_open_queries.assert_called_once_with([finding])


def test_hunt_saves_its_witness_and_prints_the_claims_caveat(audit):
    witness = replace(WITNESS, claim=replace(small, caveat="As printed"))
    audit.hunt.return_value = found(witness)
    assert run(f"hunt my.small {MINE} -o w.json")[1].endswith("Fails: small\n\nAs printed.\n")
    assert saved("w.json") == witness.to_json()


@pytest.mark.parametrize(
    ("x", "code", "text"),
    [
        (7, 1, f"Refutes my.small:\n\n{WITNESS}"),
        (3, 0, "Does not refute my.small: every clause holds on it."),
        (10, 0, "Does not refute my.small: it does not meet the premise high."),
    ],
)
def test_replay_exits_with_1_only_if_the_witness_still_refutes(x, code, text):
    Path("w.json").write_text(json.dumps(Witness(small, (), at(x).case).to_json()))
    assert run(f"replay w.json {MINE}") == (code, f"{text}\n", "")


def test_replay_names_each_unmet_premise_and_keeps_prints_out_of_its_result(monkeypatch):
    witness = Mock(title="it", unmet_premises=["a", "b"], refutes=lambda: False, changes=())
    monkeypatch.setattr(
        "npn_proofs.run.replay.replayed", lambda *_, **__: (witness, echo("running"))
    )
    Path("w.json").write_text("{}")
    text = "Does not refute it: it does not meet the premise a, b.\n"
    assert run("replay w.json") == (0, text, "running\n")


@pytest.mark.parametrize(
    ("x", "text"),
    [
        (7, f"Still refutes my.small:\n\n{WITNESS}"),
        (
            3,
            "Does not refute my.small: every clause holds on it.\n"
            "The fault is mended for this case. Run the check again to see that it is for all.",
        ),
    ],
)
def test_replay_first_says_what_has_changed(monkeypatch, x, text):
    witness = Witness(small, (), at(x).case, changes=("It has moved.",))
    monkeypatch.setattr("npn_proofs.run.replay.replayed", again := Mock(return_value=(witness, 0)))
    Path("saved").mkdir()
    Path("saved/w.json").write_text("{}")
    assert run("replay saved/w.json --model m.json")[1] == f"It has moved.\n{text}\n"
    sources = Sources((), None, ("m.json",), Path("saved"))
    again.assert_called_once_with({}, sources, {}, place="saved/w.json")


@pytest.fixture
def learner(monkeypatch):
    """A stand-in for `learner_claim`, which gives `small`."""
    monkeypatch.setattr("npn_proofs.run.replay.learner_claim", learner := Mock(return_value=small))
    return learner


def test_replay_holds_a_learner_to_the_stored_limits_unless_others_are_given(learner, monkeypatch):
    pytest_text = Mock(return_value="a test")
    monkeypatch.setattr("npn_proofs.witnesses.export.pytest_text", pytest_text)
    limits = {"max_queries": 5, "case_timeout": 2}
    Path("w.json").write_text(json.dumps(WITNESS.to_json() | {"limits": limits}))
    assert run("replay w.json --learner l.py:f --max-queries 9 --pytest t.py")[0] == 1
    learner.assert_called_once_with("l.py:f", max_queries=9, case_timeout=2)
    witness, *others = pytest_text.call_args.args
    assert (witness.to_json(), others) == (WITNESS.to_json(), [Path(), (), "l.py:f", ()])
    assert Path("t.py").read_text() == "a test"


@pytest.mark.parametrize(("entry", "code"), [(stored_claim(), 0), (stored_surprise("refuted"), 1)])
def test_report_exits_as_its_run_did(entry, code):
    Path("r.json").write_text(json.dumps(stored_report(entry)))
    assert run("report r.json")[0] == code
