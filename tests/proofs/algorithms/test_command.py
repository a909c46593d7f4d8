"""What `npn-audit learner` asks of a stand-in audit."""

import json
from contextlib import nullcontext
from pathlib import Path
from types import SimpleNamespace
from unittest.mock import Mock

import pytest
from click.testing import CliRunner

from npn_proofs import cli
from npn_proofs.cli.running import Running
from npn_proofs.run.audit import Audit
from npn_proofs.run.scope import Scope
from npn_proofs.run.verdicts import Finding, Judgement
from npn_proofs.strategies import every_task, tasks
from npn_proofs.witnesses.witness import Witness
from tests.proofs.run.made_up import Trees, asking, at, small

pytestmark = pytest.mark.trusted


def run(options=""):
    return CliRunner().invoke(cli.main, f"learner l.py:f {options}", catch_exceptions=False)


@pytest.fixture(autouse=True)
def asked(monkeypatch, tmp_path):
    asked = SimpleNamespace(finding=Finding(asking("hunt"), None, Trees("a")))

    def audit(running):
        asked.running = running
        return nullcontext(Audit())

    def check(audit, claims):
        (asked.claim,) = claims
        return [Judgement(small, [asked.finding], {})]

    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(Running, "audit", audit)
    monkeypatch.setattr(Audit, "check", check)
    monkeypatch.setattr("npn_proofs.report.terminal.print_report", Mock())
    return asked


def test_the_options_are_passed_on_and_the_witness_is_saved(asked):
    witness = Witness(small, (), at(7).case)
    asked.finding = Finding(asking("hunt"), witness, None)
    options = "--max-queries 9 --case-timeout 2 --cases 300 --seed 7 --timeout 600 --jobs 3"
    assert run(f"{options} -o w.json --json r.json").exit_code == 1
    assert (asked.claim.place, asked.running.cases) == ("l.py:f", 300)
    assert dict(asked.claim.limits) == {"max_queries": 9, "case_timeout": 2}
    assert (asked.running.timeout, asked.running.jobs) == (600, 3)
    assert json.loads(Path("w.json").read_text()) == witness.to_json()
    assert Scope(**json.loads(Path("r.json").read_text())["scope"]) == Scope(seed=7, cases=300)


def test_a_learner_that_passes_leaves_no_witness(asked):
    assert run("-o w.json").exit_code == 0
    assert not Path("w.json").exists()
    assert (asked.claim.over.targets, asked.running.cases) == (tasks().targets, None)


def test_the_options_name_a_class(asked):
    sizes = "--min-inputs 2 --max-inputs 3"
    run(f"--types Real,integer --gates 'AND, or' --monotone {sizes} --sample table")
    named = {"types": ["integer", "real"], "gates": ["and", "or"], "sample": "table"}
    expected = tasks(monotone=True, min_inputs=2, max_inputs=3, **named)
    assert asked.claim.over.targets == expected.targets


@pytest.mark.parametrize("more", ["", "--max-inputs 3", "--max-inputs 9"])
def test_an_exhaustive_audit_lists_the_class(asked, more):
    run(f"--exhaustive 3 --monotone {more}")
    assert asked.claim.over == every_task(max_inputs=3, monotone=True)


def test_an_exhaustive_audit_cannot_pass_the_most_inputs():
    result = run("--exhaustive 3 --max-inputs 2")
    message = "Error: --exhaustive asks for more inputs than --max-inputs allows"
    assert (result.exit_code, result.stderr.splitlines()[-1]) == (2, message)
