"""The options of `check` and `hunt` reach the audit. The workers and the clock are stand-ins."""

import json
import signal
from contextlib import nullcontext
from pathlib import Path
from types import SimpleNamespace
from unittest.mock import MagicMock, Mock, call

import click
import pytest

from npn_proofs.cli import running
from npn_proofs.cli.running import Running, progress_shown
from npn_proofs.engines.outcomes import GaveUp
from npn_proofs.run.scope import Scope
from npn_proofs.run.verdicts import Finding
from npn_proofs.smt.solver import Obligation, SolverSettings
from tests.proofs.run.made_up import BOUNDED, Trees, asking, judged
from tests.refusals import refused

pytestmark = pytest.mark.trusted

UNSET = dict.fromkeys(["real_leaves", "timeout", "jobs", "scheduler", "smt_dir"])


def options(**changes):
    made = Running(**UNSET | {"leaves": 3, "units": 5, "seed": 7, "cvc5": False} | changes)
    vars(made)["_start"] = 100
    return made


@pytest.fixture(autouse=True)
def outside(monkeypatch):
    """All that the options lead to. The clock stands at 100."""
    outside = SimpleNamespace(
        local_pool=Mock(return_value=nullcontext("pool")),
        cluster=Mock(return_value=nullcontext("cluster")),
        optional=Mock(),
        signal=Mock(),
        now=100,
    )
    monkeypatch.setattr("npn_proofs.guard.processes.local_pool", outside.local_pool)
    monkeypatch.setattr("npn_proofs.run.executors.cluster", outside.cluster)
    monkeypatch.setattr("loky.cpu_count", lambda: 11)
    monkeypatch.setattr("signal.signal", outside.signal)
    monkeypatch.setattr(running, "optional", outside.optional)
    monkeypatch.setattr(running, "time", SimpleNamespace(monotonic=lambda: outside.now))
    for name in ("FORCE_COLOR", "TTY_COMPATIBLE"):
        monkeypatch.delenv(name, raising=False)
    return outside


def test_the_audit_gets_each_option(outside, tmp_path):
    chosen = options(real_leaves=2, timeout=30, jobs=4, cvc5=True, smt_dir=tmp_path)
    outside.now = 110
    with chosen.audit() as audit:
        assert audit.scope == Scope(leaves=3, real_leaves=2, units=5, seed=7, in_full=True)
        assert audit.settings == SolverSettings(cvc5=True, folder=tmp_path)
        assert (audit.executor, audit.seconds) == ("pool", 20)
    outside.local_pool.assert_called_once_with(4)
    outside.optional.assert_called_once_with("cvc5")


def test_by_default_each_core_has_a_worker_and_there_is_no_limit(outside):
    with options().audit() as audit:
        assert (audit.settings, audit.seconds) == (SolverSettings(), None)
    outside.local_pool.assert_called_once_with(11)
    outside.optional.assert_not_called()


@pytest.mark.parametrize("streams", [True, False])
def test_a_verdict_is_told_at_once_only_if_the_audit_streams(capsys, streams):
    with options().audit(streams=streams) as audit:
        for outcome in (BOUNDED, GaveUp("late")):
            audit.on_verdict(judged({asking("bounded"): outcome}))
    told = "bounded   my.small\nundecided my.small, NOT as expected\n"
    assert capsys.readouterr() == ("", told * streams)


def test_a_cluster_takes_the_place_of_the_local_workers(outside, capsys):
    with options(scheduler="there").audit() as audit:
        assert audit.executor == "cluster"
    assert outside.cluster.call_args.args == ("there",)
    outside.cluster.call_args.kwargs["say"]("Waiting")
    assert capsys.readouterr() == ("", "Waiting\n")


@pytest.mark.parametrize("local", [{"jobs": 2}, {"smt_dir": Path("smt")}])
def test_a_cluster_refuses_the_options_of_local_workers(local):
    message = "--jobs and --smt-dir are for local workers, not --scheduler"
    with refused(message, click.UsageError), options(scheduler="there", **local).audit():
        pass


@pytest.mark.parametrize(("now", "left"), [(110, 20), (140, 1e-9)])
def test_loading_gets_the_time_that_is_left_and_never_none(outside, monkeypatch, now, left):
    monkeypatch.setattr(running, "hard_time_limit", lambda seconds: seconds)
    outside.now = now
    assert options(timeout=30).loading() == left


def test_the_manifest_is_written_beside_the_obligations(tmp_path):
    obligation = Mock(Obligation, file="a.smt2", shows="a", rests_on=())
    findings = [Finding(asking("bounded"), None, Trees("a"), [obligation])]
    options(smt_dir=tmp_path).save_manifest(findings)
    manifest = json.loads((tmp_path / "manifest.json").read_text())
    assert [each["file"] for each in manifest["obligations"]] == ["a.smt2"]


def open_on(*queries):
    return [Finding(asking("bounded"), GaveUp("hard", query), None) for query in queries]


def test_the_first_open_query_of_a_claim_is_saved(tmp_path, capsys):
    options(smt_dir=tmp_path).save_open_queries(open_on(None, "(first)", "(second)"))
    (saved,) = tmp_path.glob("my.small.undecided.*.smt2")
    assert "(first)" in saved.read_text()
    assert capsys.readouterr() == ("", f"Query saved: {saved}\n")


def test_without_a_folder_one_is_made_only_for_an_open_query(tmp_path, monkeypatch):
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    options().save_open_queries(open_on(None))
    assert list(tmp_path.iterdir()) == []
    options().save_open_queries(open_on("(first)"))
    assert len(list(tmp_path.glob("npn-audit-*/*.smt2"))) == 1


def test_a_log_gets_a_line_of_progress_every_five_seconds(outside, capsys):
    with options().audit() as audit:
        for outside.now in (104, 105, 109, 110):
            audit.progress(outside.now * 10, 2000)
    lines = "Checking: 1,050 of 2,000 jobs after 5 s\nChecking: 1,100 of 2,000 jobs after 10 s\n"
    assert capsys.readouterr() == ("", lines)


@pytest.mark.parametrize("is_terminal", [True, False])
def test_only_a_terminal_gets_a_bar(monkeypatch, is_terminal):
    console, make_bar = Mock(return_value=Mock(is_terminal=is_terminal)), MagicMock()
    monkeypatch.setattr("rich.console.Console", console)
    monkeypatch.setattr("rich.progress.Progress", make_bar)
    with progress_shown("jobs") as progress:
        progress(1, 2)
    console.assert_called_once_with(stderr=True)
    make_bar.assert_called_once_with(console=console(), transient=True, disable=not is_terminal)
    bar = make_bar.return_value.__enter__.return_value
    assert bar.method_calls == [
        call.add_task("Checking", total=None),
        call.update(bar.add_task.return_value, completed=1, total=2),
    ]


def test_a_request_to_end_is_taken_as_ctrl_c(outside):
    with progress_shown("jobs"):
        outside.signal.assert_called_once_with(signal.SIGTERM, signal.default_int_handler)


def test_brief_work_needs_no_worker(outside):
    with options().audit(likely_quick_jobs=1) as audit:
        assert audit.executor.submit(abs, -1).result() == 1
    outside.local_pool.assert_not_called()
