"""An audit joins the plan, the pool and the verdicts."""

import math
from types import SimpleNamespace

import pytest

from npn.deadline import seconds_left
from npn_proofs.engines.outcomes import GaveUp, Vacuous
from npn_proofs.run import audit
from npn_proofs.run.audit import Audit
from npn_proofs.run.jobs import Job
from npn_proofs.run.scope import Scope
from npn_proofs.run.verdicts import judge
from tests.proofs.run.made_up import (
    BOUNDED,
    CITED,
    TESTED,
    asking,
    at,
    false_at_two,
    small,
    true_at_each_size,
)

pytestmark = pytest.mark.trusted

SCOPE = Scope(seed=7)


@pytest.fixture
def planned(monkeypatch):
    """What each plan was made from. Its one job finds that `small` needs the premise `high`."""
    arguments = []
    rounds = [[Job([asking("hunt", "high")], lambda _: [at(10)])]]
    monkeypatch.setattr(audit, "stored_witnesses", lambda chosen: f"stored for {chosen}")
    monkeypatch.setattr(audit, "plan_check", lambda *given: arguments.append(given) or [rounds])
    monkeypatch.setattr(audit, "plan_hunt", lambda *given: arguments.append(given) or rounds)
    return arguments


def test_each_claim_is_judged_in_the_order_given():
    judgements = Audit().check([false_at_two, CITED, true_at_each_size])
    assert [(each.claim.id, each.verdict) for each in judgements] == [
        ("my.odd", "refuted"),
        ("my.cited", "cited"),
        ("my.sizes", "bounded"),
    ]


def test_each_verdict_is_told_with_its_time_and_is_judged_past_the_limit(planned, monkeypatch):
    told = []
    monkeypatch.setattr(audit, "judge", lambda *given: told.append(seconds_left()) or judge(*given))
    (judgement,) = Audit(seconds=50, on_verdict=told.append).check([small])
    assert told == [math.inf, judgement]
    assert 0 < judgement.seconds < 50


def test_a_check_is_planned_from_the_scope_and_the_witnesses_of_its_claims(planned):
    Audit(scope=SCOPE).check([small])
    assert planned == [([small], f"stored for {[small]}", SCOPE)]


def test_a_hunt_gives_one_finding_with_its_witness_replayed(planned):
    finding = Audit(scope=SCOPE).hunt(small, ("high",))
    assert (finding.inquiry, finding.witness.title) == (
        asking("hunt", "high"),
        "my.small without high",
    )
    assert planned == [(small, ("high",), f"stored for {[small]}", SCOPE)]


def test_a_hunt_that_runs_code_starts_from_the_stored_cases(planned):
    Audit(scope=SCOPE).hunt(false_at_two)
    assert planned == [(false_at_two, (), f"stored for {[false_at_two]}", SCOPE)]


@pytest.mark.parametrize(
    ("searched", "drawn", "answer"),
    [
        (BOUNDED, at(7), ("sampled", "refuted")),
        (GaveUp("hard"), at(7), ("sampled", "refuted")),
        (BOUNDED, GaveUp("late"), ("sampled", "undecided")),
        (BOUNDED, Vacuous("few cases"), ("hunt", "bounded")),
        (Vacuous("no case"), TESTED, ("hunt", "vacuous")),
    ],
)
def test_a_hunt_hears_every_engine(monkeypatch, searched, drawn, answer):
    jobs = [Job([asking("hunt"), asking("sampled")], lambda _: [searched, drawn])]
    monkeypatch.setattr(audit, "plan_hunt", lambda *_: [jobs])
    monkeypatch.setattr(audit, "stored_witnesses", list)
    finding = Audit().hunt(small)
    assert (finding.inquiry.engine, finding.verdict) == answer


def test_the_pool_gets_the_executor_the_settings_and_the_time_limit(planned, monkeypatch):
    given = []
    monkeypatch.setattr("npn.deadline.time", SimpleNamespace(monotonic=lambda: 0))
    monkeypatch.setattr(
        audit, "run_rounds", lambda _, *rest: given.extend([*rest, seconds_left()]) or {}
    )
    Audit(executor="workers", settings="settings", progress="bar", seconds=5).check([])
    assert given == ["workers", "settings", "bar", 5]


def test_settling_judges_each_claim_by_its_own_plan(monkeypatch):
    rounds = [[Job([asking("arithmetic")], lambda _: [at(7)])]]
    monkeypatch.setattr(audit, "plan_settling", lambda claims, seed: [rounds for _ in claims])
    (judgement,) = Audit().settle([small])
    assert (judgement.claim, judgement.verdict) == (small, "refuted")
