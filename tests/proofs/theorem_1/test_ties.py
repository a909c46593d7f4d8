"""The model does what the learner's code does, step by step; and a fault in either is noticed."""

from collections import Counter
from dataclasses import replace

import pytest

from npn.learner.decomposition import Decomposition
from npn.learner.paper import candidates, preparation, printed, recursion, sibling_growth
from npn.learner.paper import sibling_tests as tests
from npn.learner.problem import Problem
from tests.proofs.theorem_1 import ties
from tests.proofs.theorem_1.learner import Run, run_of
from tests.proofs.theorem_1.model import fresh_model
from tests.proofs.theorem_1.tasks import hard_tasks, random_tasks

pytestmark = pytest.mark.trusted

# Each tie must meet all of these kinds of case.
KINDS = {
    ties.labels: {"label 0", "label 1"},
    ties.elimination: {"none is idle", "a constant", "rows change"},
    ties.orientation: {"rises", "falls", "boolean", "not boolean"},
    ties.validity: {"trivial", "valid", "invalid"},
    ties.figure_6: {"OR passes", "OR fails", "AND passes", "AND fails"},
    ties.figure_7: {"alone", "siblings", "the repair adds one"},
    ties.step_3c: {"none is found", "one is found", "several moves"},
    ties.figure_8: {"adds 0", "adds 1", "adds 2", "valid", "gives up"},
    ties.figure_5: {"splits", "does not split"},
    ties.halves: {"a lone number", "a group", "on a stand-in"},
    ties.networks: {"splits 0", "splits 1", "splits 2"},
}


def tasks():
    return [*hard_tasks(), *random_tasks(6, inputs=3, rows=5), *random_tasks(7, inputs=6, rows=12)]


def compared(tie, model, runs, given=None):
    return Counter(kind for run in runs for kind in tie(ties.Tie(model, run, given)))


@pytest.mark.parametrize("tie", KINDS)
def test_the_model_and_the_learner_agree(tie):
    assert set(compared(tie, fresh_model(), map(run_of, tasks()))) == KINDS[tie]


def _no_pairs(*_):
    return iter(())


def _unmoved(found):
    return found.problem.projected(found.outer_variables, found.justifying)


def _all_but_the_first_row(problem, test, first_row=Problem.first_row):
    row = first_row(replace(problem, sample=problem.sample[1:], labels=problem.labels[1:]), test)
    return None if row is None else row + 1


@pytest.mark.parametrize(
    ("tie", "owner", "name", "fault"),
    [
        (ties.elimination, preparation, "_first_row_that_needs", lambda *_: None),
        (ties.elimination, Problem, "first_row", _all_but_the_first_row),
        (ties.orientation, preparation, "oriented", lambda problem, *_: problem),
        (ties.orientation, preparation, "justifying_assignment", lambda p, _: p.sample[0]),
        (
            ties.validity,
            Decomposition,
            "is_trivial",
            lambda d: d.members.sum() in (1, len(d.problem)),
        ),
        (ties.figure_6, tests, "or_sibling_test", lambda _p, _i, others, _s: others >= 0),
        (ties.figure_6, tests, "and_sibling_test", tests.or_sibling_test),
        (ties.figure_7, tests, "find_decomp_1", printed.printed_decomp_1),
        (ties.figure_8, sibling_growth, "new_sibling", lambda *_: None),
        (ties.figure_5, candidates, "pairs", _no_pairs),
        (ties.halves, Decomposition, "outer", lambda found, _: _unmoved(found)),
        (ties.networks, recursion, "repaired", recursion.Recursion(printed.printed_candidates)),
    ],
)
def test_a_fault_in_the_learner_breaks_its_tie(monkeypatch, tie, owner, name, fault):
    monkeypatch.setattr(owner, name, fault)
    with pytest.raises(AssertionError):
        compared(tie, fresh_model(), map(Run, tasks()))


@pytest.mark.parametrize(
    ("tie", "symbol", "fault"),
    [
        (ties.labels, lambda m: m.times.function, lambda weight, value: abs(weight) * value),
        (ties.elimination, lambda m: m.rested_sample.function, lambda sample, _: sample),
        (ties.orientation, lambda m: m.falls.function, lambda *_: False),
        (ties.validity, lambda m: m.is_boolean.function, lambda *_: True),
        (ties.figure_6, lambda m: m.one_of.exists.function, lambda _: False),
        (ties.figure_7, lambda m: m.and_sibling_test.result.function, lambda *_: True),
        (ties.step_3c, lambda m: m.varies.function, lambda *_: True),
        (ties.figure_5, lambda m: m.partner.exists.function, lambda *_: False),
        (ties.halves, lambda m: m.inner_sample.function, lambda sample, _: sample),
        (ties.networks, lambda m: m.with_gain.function, lambda tree, _: tree),
    ],
)
def test_a_fault_in_the_model_breaks_its_tie(tie, symbol, fault):
    model = fresh_model()
    with pytest.raises(AssertionError):
        compared(tie, model, map(run_of, tasks()), {symbol(model): fault})
