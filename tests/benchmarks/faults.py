"""How soon the audit catches planted faults, beside a plain Hypothesis test of the same checks."""

import os
from functools import partial
from itertools import combinations, count
from unittest import mock

import hypothesis
from hypothesis import strategies as st

import npn
from npn.data.numbers import exact
from npn.deadline import hard_time_limit
from npn_proofs.engines import runs
from npn_proofs.engines.outcomes import MIN_CASES
from npn_proofs.run.audit import Audit
from npn_proofs.run.learner import learner_claim
from npn_proofs.strategies import every_task, networks, samples, tasks
from npn_spec import Check, Task, run_claim
from npn_spec.run_claims import CASE_SECONDS
from npn_spec.targets import USUAL_INPUTS
from tests.benchmarks.measure import header, row
from tests.benchmarks.planted import IN_OUR_LEARNER, IN_THE_EXAMPLE, formulas
from tests.support import DATA

FAULTS = {fault.name: fault for fault in [*IN_OUR_LEARNER, *IN_THE_EXAMPLE]}
FORMULAS = {"types": ["boolean"], "gates": ["and", "or"], "monotone": True}


def our_checks(task):
    """Those of `npn-audit learner`."""
    return learner_claim(f"{DATA / 'learners.py'}:repaired").body(task)


def example_checks(task):
    """Those of the how-to, and that the learned network fits the sample."""
    for _, branches, below in formulas.gates(task.rows, task.oracle):
        yield Check(task.acts_as_one_bit(below), "a gate's inputs act through one bit")
        for x, y in combinations([each for each in branches if isinstance(each, int)], 2):
            yield Check(task.are_siblings(x, y), "those that it reads are siblings")
    yield Check(task.queries <= 4 * len(task.target.inputs) ** 2 + 2, "the queries are quadratic")
    learned = formulas.learn(task.rows, task.oracle)
    yield Check((learned.predict(task.rows) == task.labels).all(), "the network fits")


def with_fault(name, checks, task):
    with FAULTS[name].planted():
        yield from checks(task)


@st.composite
def plain_formulas(draw):
    """A tree of ANDs and ORs, from Hypothesis's own strategy for trees."""

    def gates(branches):
        return st.tuples(st.booleans(), st.lists(branches, min_size=2))

    tree = draw(gates(st.recursive(st.none(), gates, max_leaves=USUAL_INPUTS // 2)).filter(_fits))
    names = iter(draw(st.permutations([f"x{k}" for k in range(_leaves(tree))])))
    numbers, units = count(1), []

    def add(node):
        if node is None:
            return next(names)
        is_and, branches = node
        weights = {add(branch): 1 for branch in branches}
        units.append(npn.Unit(f"u{next(numbers)}", weights, len(weights) if is_and else 1))
        return units[-1].name

    output = add(tree)
    return npn.Network([npn.Input(f"x{k}", "boolean") for k in range(_leaves(tree))], units, output)


def _leaves(tree):
    return 1 if tree is None else sum(map(_leaves, tree[1]))


def _fits(tree):
    return _leaves(tree) <= USUAL_INPUTS


def audited(body, over):
    """The number of the first case that fails, if one does. Nothing is shrunk."""
    claim, count_it = run_claim("planted", over=over)(body), runs._Tally._count
    with (
        mock.patch.object(runs, "_SHRINK_SECONDS", 0),
        mock.patch.object(runs._Tally, "_count", autospec=True, side_effect=count_it) as counted,
    ):
        (judgement,) = Audit().check([claim])
    assert judgement.verdict in ("refuted", "tested", "bounded"), judgement.reason
    trials = [call.args[-1] for call in counted.call_args_list]
    return next((number for number, trial in enumerate(trials, 1) if trial.failed), None)


def plainly_tested(body, targets):
    """The same for a plain test, which has as many cases as the default audit."""
    failures = []

    @hypothesis.seed(0)
    @hypothesis.settings(
        max_examples=MIN_CASES,
        database=None,
        deadline=None,
        phases=[hypothesis.Phase.generate],
        suppress_health_check=list(hypothesis.HealthCheck),
    )
    @hypothesis.given(st.data())
    def test(data):
        target = data.draw(targets)
        task = Task(target, tuple(tuple(map(exact, each)) for each in data.draw(samples(target))))
        failures.append(True)
        with hard_time_limit(CASE_SECONDS):
            assert all(check.holds for check in body(task))
        failures[-1] = False

    try:
        test()
    except Exception:
        return failures.index(True) + 1
    return None


def timed(function, *args):
    """In seconds of the processor, those of the processes that it starts included."""
    start = sum(os.times()[:4])
    return function(*args), sum(os.times()[:4]) - start


def compare(faults, checks, drawn, listed, plain):
    """Prints a row to each fault, and gives what caught it. The sound code must pass both tests."""
    assert audited(checks, drawn) is None
    assert plainly_tested(checks, plain) is None
    for fault in faults:
        with fault.planted():  # one that no longer applies must not pass for caught
            pass
        body = partial(with_fault, fault.name, checks)
        way, (case, seconds) = "default", timed(audited, body, drawn)
        if case is None:
            way, (case, more) = "exhaustive", timed(audited, body, listed)
            seconds += more
        plain_case, plain_seconds = timed(plainly_tested, body, plain)
        row(fault.name, way, case or "missed", seconds, plain_case or "missed", plain_seconds)
        yield case is not None, case is not None and way == "default", plain_case is not None


def faults():
    header("Fault", "Audit", "Case", "CPU s", "Plain test's case", "CPU s")
    row("**In our learner**", *[""] * 5)
    small, plain = every_task(max_inputs=5, monotone=True), networks(max_inputs=USUAL_INPUTS)
    caught = list(compare(IN_OUR_LEARNER, our_checks, tasks(), small, plain))
    row("**In the example**", *[""] * 5)
    drawn, small = tasks(**FORMULAS), every_task(max_inputs=5, **FORMULAS)
    caught += compare(IN_THE_EXAMPLE, example_checks, drawn, small, plain_formulas())
    in_all, by_default, plainly = map(sum, zip(*caught, strict=True))
    print(f"\nOf {len(caught)} faults, the audit catches {in_all}, and {by_default} by default.")
    print(f"The plain test catches {plainly}.")
    assert in_all == len(caught)


BENCHMARKS = {"faults": faults}
