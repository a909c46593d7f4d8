"""Faults planted in the learner's source, each of which a named claim must catch."""

import inspect
import textwrap
from random import Random

import pytest

from npn.data import codes
from npn.learner import decomposition, problem
from npn.learner.paper import candidates, preparation, recursion
from npn.learner.paper import sibling_growth as growth
from npn.learner.paper import sibling_tests as tests
from npn.oracles import membership
from npn_proofs.cases.random_networks import VALUES, build_network
from npn_proofs.witnesses.hard_cases import CASES, stored_task
from npn_proofs.witnesses.witness import stored_witnesses
from npn_spec.tasks import Task
from tests.support import claim_named

D = decomposition.Decomposition
# name: (function, its text, the faulty text, the claim that must catch it)
FAULTS = {
    "repair 1 removed": (
        tests.find_decomp_1, "members |= corners == ONLY_I", "pass", "invariant.figure-7"),
    "repair 2 removed": (
        candidates.repaired_candidates, "yield from pairs(problem, justifying)", "pass",
        "theorem-1.repaired"),
    "AND and OR swapped": (
        tests.tested_siblings, "(OR, or_sibling_test), (AND, and_sibling_test)",
        "(AND, or_sibling_test), (OR, and_sibling_test)", "invariant.figure-7"),
    "OR test raises inputs": (
        tests.or_sibling_test, "problem.low", "problem.high", "invariant.figure-7"),
    "AND test lowers inputs": (
        tests.and_sibling_test, "problem.high", "problem.low", "invariant.figure-7"),
    "sibling test stops on x_i": (
        tests._sibling_test, "corners == ONLY_J", "corners == ONLY_I", "invariant.figure-7"),
    "sibling test never moves": (
        tests._sibling_test, "points[tests[corners == pattern], k] = towards[k]", "pass",
        "invariant.figure-7"),
    "fixpoint skipped": (
        preparation.eliminate, "problem = smaller", "return smaller", "invariant.elimination"),
    "elimination looks at one class": (
        preparation._first_row_that_needs, "!= labels", "> labels", "invariant.elimination"),
    "any row justifies": (
        preparation._justifies, "at_low != at_high", "at_low == at_low", "invariant.justifying"),
    "falling inputs not turned": (
        preparation.prepare, "problem = oriented(problem, i, justifying[i])", "pass",
        "invariant.justifying"),
    "Figure 8 takes a constant projection": (
        growth.new_sibling, "at_low or not at_high", "False", "invariant.figure-8"),
    "Figure 8 gives up": (
        growth.new_sibling, "return int(j)", "return None", "invariant.figure-8"),
    "validity unchecked": (
        candidates.find_decomposition, " and found.is_valid()", "", "invariant.decomposition"),
    "only the first rows checked": (
        problem.Problem.first_row, "while start < len(self.sample)", "while start < 1",
        "invariant.elimination"),
    "trivial decomposition accepted": (
        D.is_trivial, "return True", "return False", "invariant.measure"),
    "inner sample not relabelled": (
        D.inner, "self.inner_labels(self.problem.sample)", "self.problem.labels",
        "invariant.labels"),
    "outer sample not collapsed": (
        D.outer, "self.collapsed(problem.sample)", "problem.sample", "invariant.labels"),
    "stand-in negated": (
        D.outer, "on=x_i.high", "on=x_i.low",
        "theorem-1.repaired"),
    "threshold off by one": (
        recursion.fit_unit, "problem.observer(",
        "fitted = Unit(name, fitted.weights, fitted.threshold + 1); problem.observer(",
        "invariant.unit"),
    "answers forgotten": (
        membership.MembershipOracle.__call__, " if key not in known", "", "invariant.queries"),
    "values invented": (
        codes.encode, "np.unique(column)", "np.unique([*column, column.min() - 1])",
        "invariant.queries"),
}  # fmt: skip


def tasks():
    yield from map(stored_task, CASES)
    yield from (w.case for w in stored_witnesses() if isinstance(w.case, Task))
    random = Random(0)
    for number in range(300):
        net = build_network(random.choice, 7, ["real", "boolean"], with_vote=number % 2 == 0)
        rows = [tuple(random.choice(VALUES[x.type]) for x in net.inputs) for _ in range(60)]
        yield Task(net, tuple(rows))


def plant(monkeypatch, function, old, new):
    source = textwrap.dedent(inspect.getsource(function))
    assert source.count(old) == 1
    namespace = {}
    exec(source.replace(old, new), function.__globals__, namespace)
    monkeypatch.setattr(function, "__code__", namespace[function.__name__].__code__)


@pytest.mark.slow
@pytest.mark.parametrize("fault", FAULTS)
def test_the_fault_is_caught(fault, monkeypatch):
    function, old, new, id = FAULTS[fault]
    claim = claim_named(f"hgm.{id}")
    with monkeypatch.context() as patch:
        plant(patch, function, old, new)
        caught = next(task for task in tasks() if claim.failed_clauses(task))
    assert not claim.failed_clauses(Task(caught.target, caught.rows))


def test_a_crash_is_not_a_catch(monkeypatch):
    plant(monkeypatch, preparation.prepare, "problem = eliminate(problem)", "1 / 0")
    with pytest.raises(RuntimeError, match="the learner crashed"):
        claim_named("hgm.theorem-1.repaired").failed_clauses(stored_task(CASES[0]))
