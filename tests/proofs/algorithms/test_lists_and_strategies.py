"""Claims over a list of cases, over a user's own strategy, and over tasks."""

from collections import Counter
from dataclasses import replace

import pytest
from hypothesis import strategies as st

from npn.deadline import OutOfTime, time_limit
from npn_proofs.cases.values import Unstorable
from npn_proofs.engines import runs
from npn_proofs.engines.drawing import Cases
from npn_proofs.engines.outcomes import Counterexample, GaveUp, Held
from npn_proofs.engines.spread import EachCase, Measure, TaskCases
from npn_proofs.guard.trial import FaultyClaim, Trial
from npn_proofs.strategies import every_task
from tests.proofs.cases.examples import claim_that
from tests.refusals import refused_naming

pytestmark = pytest.mark.trusted

RIGHT, WRONG, SKIPPED = Trial(1), Trial(1, ("it is right",)), Trial(is_skipped=True)
TREES = "functions of nonoverlapping networks"


def users(over):
    return claim_that(bool, over, case_timeout=10)


def exhausted(cases, part=None):
    return runs.exhaust(users(cases), cases, part or range(len(cases)))


def test_a_job_runs_its_own_part_of_the_list(workers):
    workers.trial = {"b": RIGHT, "c": SKIPPED, "d": SKIPPED, "e": Trial(), "f": Trial()}.get
    assert exhausted(list("abcdefg"), range(1, 6)) == Held(EachCase(7, 1, 4, Counter()))
    assert (workers.cases, workers.alive) == (list("bcdef"), 0)


def test_the_functions_of_a_class_are_counted_by_their_inputs(workers):
    covered = EachCase(18, 18, 0, Counter({1: 4, 2: 14}), TREES)
    assert exhausted(every_task(max_inputs=2)) == Held(covered)


def test_the_first_listed_case_that_fails_is_confirmed_and_ends_the_job(workers):
    workers.trial = lambda case: RIGHT if case == "a" else WRONG
    assert exhausted(list("abc")) == Counterexample("b", WRONG.failed)
    assert (workers.cases, workers.started, workers.alive) == (list("abb"), 2, 0)


def test_a_list_that_is_not_finished_in_time_is_no_pass(workers):
    workers.seconds = lambda _: 1
    with time_limit(2):
        outcome = exhausted(every_task(max_inputs=1))
    assert outcome == GaveUp("the time ran out", coverage=EachCase(4, 2, 0, Counter({1: 2}), TREES))


def test_a_body_that_never_yields_is_bad_input_only_if_that_is_so_on_the_whole_list(workers):
    workers.trial = lambda _: Trial()
    assert exhausted([1, 2], range(1)) == Held(EachCase(2, 0, 1, Counter()))
    with refused_naming(users([]).location, "no check", "2 cases", error=FaultyClaim):
        exhausted([1, 2])


def test_a_listed_case_that_cannot_be_stored_is_still_reported(workers):
    workers.trial = lambda _: WRONG
    assert exhausted([range(3)]) == Counterexample(Unstorable("range(0, 3)"), WRONG.failed)


def sampled(strategy, *, first=(), seed=7, cases=5):
    (outcome,) = runs.sample([users(strategy)], first, seed, cases=cases)
    return outcome


def test_a_strategy_is_drawn_from_by_the_seed_until_there_are_enough_distinct_cases(workers):
    assert [sampled(st.integers(), seed=seed) for seed in (7, 7, 8)] == [Held(Cases(5))] * 3
    assert workers.cases[:5] == workers.cases[5:10] != workers.cases[10:]
    assert len(set(workers.cases[:5])) == 5


def test_a_strategy_is_given_up_after_twenty_draws_to_each_case_wanted(workers):
    workers.trial = lambda _: SKIPPED
    assert sampled(st.integers(), cases=1).coverage == Cases(0)
    assert 10 < len(workers.cases) <= 20


def test_hypothesis_shrinks_a_value_within_its_way_to_fail(workers):
    workers.trial = lambda n: WRONG if n >= 10 else WRONG._replace(cause="another")
    assert sampled(st.integers(0, 99), first=[77]).case >= 10
    workers.trial = lambda n: WRONG if n >= 10 else RIGHT
    assert sampled(st.integers(0, 99), cases=50) == Counterexample(10, WRONG.failed)


def test_a_smaller_value_that_cannot_be_stored_is_reported_as_that(workers):
    workers.trial = lambda case: WRONG if len(case) >= 10 else RIGHT
    outcome = sampled(st.integers(0, 99).map(range), cases=50)
    assert outcome == Counterexample(Unstorable("range(0, 10)"), WRONG.failed)


def test_a_failure_that_does_not_come_again_is_kept(workers):
    workers.trial = lambda _: WRONG if len(workers.cases) == 1 else RIGHT
    assert "not so in a new process" in sampled(st.integers()).observed[0]


def test_a_failure_that_there_is_no_time_to_shrink_is_kept(workers):
    workers.trial, workers.seconds = lambda _: WRONG, lambda _: 1
    with time_limit(1):
        assert sampled(st.just(3)) == Counterexample(3, WRONG.failed)


def raising(error):
    def fail(_):
        raise error

    return st.none().map(fail)


def test_a_strategy_that_raises_is_bad_input(workers):
    with refused_naming(users([]).location, "strategy", "KeyError: 1", error=FaultyClaim):
        sampled(raising(KeyError(1)))


def test_a_strategy_that_outlasts_the_audit_is_not_bad_input(workers):
    with pytest.raises(OutOfTime):
        sampled(raising(OutOfTime()))


def test_the_spread_is_judged_only_if_every_case_is_a_task(workers):
    tasks = every_task(max_inputs=1)[:2]
    outcome = sampled(st.nothing(), first=tasks, cases=2)
    assert outcome.reason == "only 0 of 2 cases were not degenerate"
    assert outcome.coverage == TaskCases.of(list(map(Measure.of, tasks)))
    assert sampled(st.nothing(), first=[*tasks, 1], cases=3) == Held(Cases(3))


def test_one_of_our_own_claims_that_never_yields_is_vacuous():
    claim = replace(users(st.nothing()), body=lambda _: [], case_timeout=None)
    assert runs.sample([claim], [1], 7)[0].coverage == Cases(0)


def test_nothing_more_is_drawn_once_there_are_enough_cases(workers):
    drawn = []
    sampled(st.integers().map(lambda n: drawn.append(n) or n), cases=2)
    assert len(set(drawn)) == 2


def test_without_a_part_the_whole_list_is_run(workers):
    assert runs.exhaust(users([1, 2]), [1, 2]) == Held(EachCase(2, 2, 0, Counter()))
