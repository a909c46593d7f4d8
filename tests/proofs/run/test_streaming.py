"""What is told early must be final, and a report gives the sizes that were really searched."""

from collections import Counter
from dataclasses import replace

import pytest

from npn_proofs.cli import main
from npn_proofs.cli.running import Running
from npn_proofs.engines.bounded.coverage import Shapes
from npn_proofs.engines.bounded.shapes import Size, shapes
from npn_proofs.engines.outcomes import GaveUp, Held
from npn_proofs.report.document import report_document
from npn_proofs.run import plan
from npn_proofs.run.executors import InProcess
from npn_proofs.run.jobs import Job
from npn_proofs.run.pool import run_rounds
from npn_proofs.run.scope import Scope
from npn_proofs.run.verdicts import Judgement
from npn_proofs.smt.solver import SolverSettings
from tests.proofs.run.made_up import BOUNDED, CITED, PROVED, asking, judged
from tests.proofs.run.test_cross_check import itself

pytestmark = pytest.mark.trusted


def test_a_claim_is_not_answered_while_a_hurried_job_waits_for_its_second_try():
    tries = iter([GaveUp("hurried", was_hurried=True), PROVED])
    hurried = Job([asking("induction")], lambda _: [next(tries)])
    other = Job([asking("bounded")._replace(claim="other")], lambda _: [BOUNDED])
    answers = run_rounds([[[hurried]], [[other]]], InProcess(), SolverSettings(), lambda *_: None)
    assert [list(each.outcomes.values()) for each in answers] == [[[BOUNDED]], [[PROVED]]]


def test_only_check_streams(capsys):
    with Running().audit(likely_quick_jobs=1) as audit:
        audit.on_verdict(judged({}))
    assert capsys.readouterr().err == ""


def test_the_table_and_the_sentences_are_flags():
    context = main.commands["check"].make_context("check", ["--table", "--summaries", "my"])
    assert [context.params[x] for x in ("table", "summaries", "patterns")] == [True, True, ("my",)]


def test_a_time_is_no_part_of_a_judgement_and_a_cited_claim_takes_none():
    cited = Judgement(CITED, [], {})
    assert (cited.seconds, cited) == (0, replace(cited, seconds=5))


def test_an_unfinished_search_reports_the_leaves_that_it_was_asked_for():
    one = Size(1, "boolean", 1)
    late = GaveUp("late", coverage=Shapes(Counter({one: len(shapes(one))})))
    judgement = judged({asking("bounded", domain="boolean", leaves=6): late})
    (evidence,) = report_document([judgement], Scope())["claims"][0]["evidence"]
    assert (evidence["leaves"], evidence["finished_boolean_leaves"]) == (6, 1)


def met_at(leaves, domain):
    return asking("bounded", domain=domain), Held(Shapes(premises_met_at=leaves))


PROOF = asking("induction"), PROVED


@pytest.mark.parametrize(
    ("results", "is_needless"),
    [
        ([met_at(6, "boolean"), PROOF, met_at(3, "real"), met_at(None, "real")], True),
        ([met_at(1, "boolean"), PROOF, met_at(4, "real"), met_at(None, "real")], False),
        ([PROOF, (asking("bounded", domain="real"), BOUNDED)], False),
        ([(asking("induction"), GaveUp("open")), met_at(1, "real")], False),
        ([(asking("bounded"), PROVED), met_at(1, "real")], False),
    ],
)
def test_a_size_is_spared_by_a_proof_and_a_smaller_case_in_its_domain(results, is_needless):
    assert plan._is_needless(Size(4, "real", 4), results) == is_needless


def test_a_claim_that_expects_no_proof_has_no_job_that_can_be_spared():
    rounds, _ = plan.plan_check([replace(itself, expect="bounded")], [], Scope(units=1))
    assert not any(job.is_spared_by for jobs in rounds for job in jobs)
