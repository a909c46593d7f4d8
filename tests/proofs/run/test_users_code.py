"""The way of a user's claim that runs code: through the plan and the pool, to its report."""

from collections import Counter
from dataclasses import replace
from types import SimpleNamespace

import pytest
from hypothesis import strategies as st

from npn_proofs.cases.shrinking import by_position
from npn_proofs.engines.outcomes import Counterexample, Held
from npn_proofs.engines.spread import EachCase
from npn_proofs.guard.trial import FaultyClaim
from npn_proofs.report.reading import read_report
from npn_proofs.run import plan
from npn_proofs.run.audit import Audit
from npn_proofs.run.jobs import Engine, Inquiry
from npn_proofs.run.plan import plan_check, plan_hunt
from npn_proofs.run.scope import Scope
from npn_proofs.run.verdicts import gather
from npn_proofs.strategies import every_task, tasks
from npn_spec.every_task import EveryTask
from tests.proofs.cases.examples import NETWORK, task
from tests.proofs.run.made_up import (
    WITH_WITNESS,
    WITNESS_FILE,
    stored_report,
    stored_surprise,
    true_at_each_size,
)
from tests.refusals import refused

pytestmark = pytest.mark.trusted

SCOPE = Scope(seed=7)
LISTED, DRAWN = Inquiry("mine", Engine.EXHAUSTIVE), Inquiry("mine", Engine.SAMPLED)


def users(over, id="mine"):
    return replace(true_at_each_size, id=id, over=over, case_timeout=10)


@pytest.fixture
def calls(monkeypatch):
    """For each job of each round, its inquiries and what it asks of the engine."""

    def exhaust(*given, seed):
        assert seed == SCOPE.seed
        return given

    engine = SimpleNamespace(exhaust=exhaust, sample=lambda *given, cases, share: [(*given, cases)])
    monkeypatch.setattr(plan, "runs", engine)
    return lambda *planned: [
        [(*job.inquiries, *job.run(None)) for job in jobs]
        for rounds in planned
        for jobs in rounds
        if jobs
    ]


def test_a_users_list_is_run_and_a_small_class_is_listed(calls):
    few = users(tasks(types=["boolean"], sample="table", max_inputs=2))
    for claim, cases in [(users([1, 2]), [1, 2]), (few, every_task(max_inputs=2))]:
        [[(inquiry, asked)]] = checked = calls(*plan_check([claim], [], SCOPE))
        assert (inquiry, *asked[:2]) == (LISTED, claim, cases)
        assert calls(plan_hunt(claim, (), [], SCOPE)) == checked


@pytest.mark.parametrize(
    ("count", "size", "jobs"),
    [(250, 250, [1]), (2001, 250, [8, 1]), (128_001, 1000, [8] * 16 + [1])],
)
def test_the_parts_of_a_class_hold_each_task_once(calls, monkeypatch, count, size, jobs):
    monkeypatch.setattr(EveryTask, "__len__", lambda _: count)
    rounds = calls(plan_hunt(users(every_task(max_inputs=1)), (), [], SCOPE))
    parts = [part for each in rounds for _, (_, _, part) in each]
    assert [k for part in parts for k in part] == list(range(count))
    assert (len(parts[0]), list(map(len, rounds))) == (size, jobs)


def test_users_claims_share_no_job_and_draw_the_cases_asked_for(calls):
    cases = st.none()
    one, other = users(cases), users(cases, "other")
    assert calls(*plan_check([one, other], [], replace(SCOPE, cases=300))) == [
        [(DRAWN, ([one], [], 7, 300))],
        [(DRAWN._replace(claim="other"), ([other], [], 7, 300))],
    ]


def test_the_hard_cases_of_the_class_come_first(calls, monkeypatch):
    hard = task(NETWORK, (0, 1))
    monkeypatch.setattr(plan, "hard_cases", lambda: [hard])
    for most, first in [(2, [by_position(hard)]), (1, [])]:
        claim = users(tasks(max_inputs=most))
        assert calls(*plan_check([claim], [], SCOPE)) == [[(DRAWN, ([claim], first, 7, 200))]]


def test_a_faulty_claim_ends_the_audit_and_is_no_verdict(monkeypatch):
    def exhaust(*_, seed):
        raise FaultyClaim("it yields a list")

    monkeypatch.setattr(plan.runs, "exhaust", exhaust)
    with refused("it yields a list", FaultyClaim):
        Audit().check([users([1])])


@pytest.mark.parametrize(("checked", "verdict"), [(0, "vacuous"), (1, "bounded")])
def test_some_part_of_a_list_must_have_checked_something(checked, verdict):
    parts = [Held(EachCase(2, n, 1 - n, Counter())) for n in (0, checked)]
    finding = gather(users([1, 2]), LISTED, parts)
    reason = None if checked else "every case was skipped, or gave no check"
    assert (finding.verdict, finding.reason) == (verdict, reason)


def test_a_failure_that_the_engine_has_replayed_is_not_run_again():
    finding = gather(users([1]), LISTED, [Counterexample(1, ("it ends",))])
    assert (finding.verdict, finding.witness.failed_clauses) == ("refuted", ["it ends"])


@pytest.mark.parametrize(
    ("case", "line"),
    [
        ({"value": "unstorable"}, "witness found, replayed"),
        ({"unstorable": "a lock"}, "failing case found; it cannot be stored"),
    ],
)
def test_the_report_says_when_a_case_cannot_be_stored(case, line):
    claim = stored_surprise("refuted", **WITH_WITNESS | {"witness": WITNESS_FILE | {"case": case}})
    assert read_report(stored_report(claim)).entries[0].lines == [line]


@pytest.mark.parametrize("over", [[1], st.none(), every_task(max_inputs=1)], ids=range(3))
@pytest.mark.parametrize("case_timeout", [10, None])
def test_a_job_says_whether_it_imports_a_users_code(over, case_timeout):
    [[job]] = plan_hunt(replace(users(over), case_timeout=case_timeout), (), [], SCOPE)
    assert job.imports_users_code is (case_timeout is not None)


def test_a_users_list_is_never_cut_into_parts(calls):
    claim = users(range(1000))
    assert calls(plan_hunt(claim, (), [], SCOPE)) == [[(LISTED, (claim, range(1000)))]]
