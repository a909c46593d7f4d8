"""Where the work of a command runs, and the options that no other test gives."""

from contextlib import nullcontext
from importlib.metadata import version
from pathlib import Path
from unittest.mock import MagicMock, Mock

import click
import pytest

from npn_proofs.cli import main, running
from npn_proofs.cli.learner import learner_limits
from npn_proofs.cli.reports import report_options
from npn_proofs.cli.running import Running, progress_shown

pytestmark = pytest.mark.trusted


@pytest.fixture(autouse=True)
def _no_handler_is_set(monkeypatch):
    monkeypatch.setattr(running, "signal", Mock())


@pytest.mark.parametrize("jobs", [1, 2])
def test_quick_work_may_go_to_workers_only_if_there_are_several(monkeypatch, jobs):
    monkeypatch.setattr("npn_proofs.run.sharing.HereAtFirst", here_at_first := Mock())
    with Running(jobs=jobs).audit(likely_quick_jobs=5):
        planned, start_workers, _ = here_at_first.call_args.args
    assert (planned, start_workers is not None) == (5, jobs > 1)


def test_even_quick_work_goes_to_a_cluster_that_was_named(monkeypatch):
    monkeypatch.setattr("npn_proofs.run.executors.cluster", lambda *_, say: nullcontext("cluster"))
    with Running(scheduler="there").audit(likely_quick_jobs=5) as audit:
        assert audit.executor == "cluster"


def test_a_terminal_gets_no_lines_of_progress_beside_its_bar(monkeypatch, capsys):
    monkeypatch.setattr("rich.console.Console", Mock(return_value=Mock(is_terminal=True)))
    monkeypatch.setattr("rich.progress.Progress", MagicMock())
    monkeypatch.setattr(running, "time", Mock(monotonic=Mock(side_effect=range(0, 600, 60))))
    with progress_shown("jobs") as progress:
        progress(1, 2)
    assert capsys.readouterr() == ("", "")


def test_the_version_is_that_of_the_package(capsys):
    main.main(["--version"], standalone_mode=False)
    assert capsys.readouterr().out.split()[-1] == version("npn-audit")


def test_a_budget_may_be_zero_and_a_report_may_go_to_standard_output():
    command = click.command()(learner_limits(report_options(lambda **_: None)))
    given = command.make_context("it", ["--max-queries", "0", "--json", "-"]).params
    assert (given["max_queries"], given["json"]) == (0, "-")


@pytest.mark.usefixtures("here")
def test_a_replay_hands_its_program_on(monkeypatch):
    replayed = Mock(return_value=(Mock(changes=(), unmet_premises=[], refutes=bool), None))
    monkeypatch.setattr("npn_proofs.run.replay.replayed", replayed)
    Path("w.json").write_text("{}")
    main.commands["replay"].main(["w.json", "--oracle-command", "serve"], standalone_mode=False)
    assert replayed.call_args.args[1].program == "serve"
