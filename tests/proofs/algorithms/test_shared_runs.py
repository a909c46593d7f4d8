"""Several jobs divide the drawn tasks among them, and only all together must have enough."""

from dataclasses import replace

import pytest

from npn_proofs.cases.tasks import Tasks
from npn_proofs.engines import runs
from npn_proofs.engines.outcomes import GaveUp, Vacuous
from npn_proofs.engines.spread import Measure, TaskCases
from npn_proofs.run.audit import Audit
from npn_proofs.run.scope import Scope
from npn_spec import Check, Task
from tests.support import claim_named, network

pytestmark = pytest.mark.trusted

GATE = network(("u", {"a": 1, "b": 1}, 2), a="boolean", b="boolean")
LIVELY = [Task(GATE, ((0, 0), (1, 1), *[(0, 1)] * k)) for k in range(40)]
LIVELY = [Task(GATE, (*each.sample, *[(1, 0)] * k)) for each in LIVELY for k in range(8)]


def claim_with(body):
    return replace(claim_named("hgm.invariant.unit"), body=body, origin=None)


@pytest.fixture
def drawing(monkeypatch):
    """These tasks, each of them twice, in place of those that Hypothesis would draw."""

    def drawing(tasks):
        def draw_until(_strategy, visit, is_enough, _seed, *, draws):
            for task in tasks[:draws]:
                for _ in range(0 if is_enough() else 2):
                    visit(task)

        monkeypatch.setattr(runs, "draw_until", draw_until)
        monkeypatch.setattr("npn_proofs.run.audit.stored_witnesses", lambda _: [])

    return drawing


def judged(body, **scope):
    (judgement,) = Audit(scope=Scope(**scope)).check([claim_with(body)])
    return judgement


@pytest.mark.parametrize(("cases", "run"), [(None, 200), (201, 204)])
def test_no_task_is_run_or_counted_twice(drawing, cases, run):
    seen = []
    drawing(LIVELY)
    judgement = judged(lambda task: seen.append(task) or [Check(True, "holds")], cases=cases)
    assert judgement.verdict == "tested"
    assert judgement.evidence[0].coverage.count == len(seen) == len(set(seen)) == run


def test_too_few_in_all_are_vacuous(drawing):
    drawing(LIVELY[:199])
    judgement = judged(lambda task: [Check(True, "holds")])
    assert judgement.verdict == "vacuous"
    assert "fewer than 200" in judgement.reason


def test_a_failure_in_any_share_refutes(drawing, monkeypatch):
    monkeypatch.setattr(Tasks, "smaller", lambda *_: [])
    drawing(LIVELY[:12])
    for bad in LIVELY[:12]:
        judgement = judged(lambda task, bad=bad: [Check(task != bad, "holds")])
        assert judgement.witness.case == bad


@pytest.mark.parametrize(
    ("body", "kind"),
    [(lambda task: [], Vacuous), (lambda task: 1 / 0, GaveUp)],
)
def test_a_share_without_a_case_or_with_a_crash_is_no_pass(drawing, body, kind):
    drawing(LIVELY)
    (outcome,) = runs.sample([claim_with(body)], [], 0, share=runs.Share(0, 2))
    assert (type(outcome), outcome.coverage) == (kind, None)


def test_the_counts_give_the_largest_of_each_measure():
    counts = TaskCases.of([Measure(2, 1, 1, False), Measure(5, 4, 3, False)]).counts
    assert [counts[f"most_{name}"] for name in ("inputs", "gates", "depth")] == [5, 4, 3]


def test_too_few_cases_of_ours_in_one_job_are_vacuous_and_no_fault_of_a_strategy(drawing):
    drawing([])
    (outcome,) = runs.sample([claim_with(lambda task: [])], [], 0)
    assert "premises held in 0" in outcome.reason
