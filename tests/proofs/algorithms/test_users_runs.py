"""The audit of a user's code: what is counted, how a failure is shrunk, and how it is confirmed."""

import pytest

from npn.deadline import time_limit
from npn_proofs.engines import runs
from npn_proofs.engines.drawing import Cases
from npn_proofs.engines.outcomes import Counterexample, GaveUp, Held, Vacuous
from npn_proofs.guard.trial import FaultyClaim, Trial
from tests.proofs.cases.examples import claim_that
from tests.refusals import refused, refused_naming

pytestmark = pytest.mark.trusted

RIGHT, WRONG, SKIPPED = Trial(1), Trial(1, ("it is right",), "line 1"), Trial(is_skipped=True)
HANGS = ("the code ends, but it still ran after 10 seconds",)
CLAIM = claim_that(bool, int, case_timeout=10)


def from_four_on(n):
    return WRONG if n >= 4 else RIGHT


@pytest.fixture
def audit(workers, numbers):
    def run(*, hard=(), drawn=(), cases=3):
        numbers.drawn = drawn
        (outcome,) = runs.sample([CLAIM], hard, 7, cases=cases)
        assert workers.alive == 0
        return outcome

    return run


def test_right_code_is_tested_on_the_hard_cases_first(audit, workers, draw_in_order):
    assert audit(hard=[5], drawn=[5, 1, 1, 2, 3]) == Held(Cases(3))
    assert (workers.cases, draw_in_order.asked) == ([5, 1, 2], {"seed": 7, "draws": 60})


def test_too_few_distinct_cases_are_no_pass(audit):
    reason = "its strategy gave 2 distinct cases, fewer than 3; "
    reason += "if there are no more, give over a list of them"
    assert audit(drawn=[1, 2, 1, 2]) == Vacuous(reason, Cases(2))


@pytest.mark.parametrize("unchecked", [SKIPPED, Trial()])
def test_the_strategy_is_not_blamed_for_cases_that_gave_no_check(audit, workers, unchecked):
    workers.trial = lambda n: RIGHT if n else unchecked
    reason = "the premises held in 2 distinct cases, fewer than 3"
    assert audit(drawn=range(3)) == Vacuous(reason, Cases(2))


def test_a_strategy_without_a_case_is_bad_input(audit):
    with refused_naming(CLAIM.location, "no case", error=FaultyClaim):
        audit()


def test_a_case_that_is_skipped_or_gives_no_check_is_not_counted(audit, workers):
    workers.trial = lambda n: {0: SKIPPED, 1: Trial()}.get(n, RIGHT)
    assert (audit(drawn=range(9)), workers.cases) == (Held(Cases(3)), [0, 1, 2, 3, 4])


def test_a_body_that_skips_every_case_is_vacuous(audit, workers):
    workers.trial = lambda n: SKIPPED
    assert isinstance(audit(drawn=range(9)), Vacuous)


def test_a_body_that_never_yields_is_bad_input(audit, workers):
    workers.trial = lambda n: Trial()
    with refused_naming(CLAIM.location, "no check", "9 cases", error=FaultyClaim):
        audit(drawn=range(9))


def test_a_faulty_claim_ends_the_audit_and_its_worker(audit, workers):
    def trial(_):
        raise FaultyClaim("it yields a list")

    workers.trial = trial
    with refused("it yields a list", FaultyClaim):
        audit(drawn=range(9))
    assert workers.alive == 0


@pytest.mark.parametrize("source", ["hard", "drawn"])
def test_running_out_of_time_is_no_pass(audit, workers, source):
    workers.seconds = lambda n: 0.5
    with time_limit(2):
        outcome = audit(**{source: range(9)}, cases=9)
    assert outcome == GaveUp("the time ran out", coverage=Cases(4))


def test_drawing_stops_once_the_time_is_up(audit, workers, draw_in_order):
    workers.seconds = lambda n: 0.5
    with time_limit(1):
        audit(drawn=range(9), cases=9)
    assert (workers.cases, draw_in_order.drawn) == ([0, 1], 3)


def test_the_first_failure_is_shrunk_and_confirmed_in_a_new_process(audit, workers, draw_in_order):
    workers.trial = from_four_on
    assert audit(hard=[0, 6, 9], drawn=[1], cases=9) == Counterexample(4, WRONG.failed)
    assert (workers.cases, draw_in_order.drawn) == ([0, 6, 5, 4, 3, 4], 0)
    assert workers.waits == [60, 10, 10, 10, 10, 10, 60, 10]


def test_a_failure_on_the_last_case_is_no_pass(audit, workers):
    workers.trial = lambda n: WRONG if n == 2 else RIGHT
    assert audit(drawn=range(9)).case == 2


def test_shrinking_keeps_to_the_way_in_which_it_failed(audit, workers):
    workers.trial = lambda n: WRONG if n >= 4 else Trial(1, ("it strays",), "line 2")
    assert audit(hard=[6]).case == 4


def test_shrinking_ends_after_a_minute_with_the_best_so_far(audit, workers):
    workers.trial, workers.seconds = lambda n: WRONG, lambda n: 1
    assert audit(hard=[100]).case == 39


def test_a_hang_is_shrunk_with_short_waits_and_then_given_its_full_time(audit, workers):
    workers.seconds = lambda n: 99 * (n >= 4)
    assert audit(hard=[5]) == Counterexample(4, HANGS)
    assert [wait for wait in workers.waits if wait < 50] == [10, 1, 1, 10]


def test_a_smaller_case_that_is_only_slow_is_no_witness_of_a_hang(audit, workers):
    workers.seconds = lambda n: 99 if n == 2 else 5
    assert audit(hard=[2]) == Counterexample(2, HANGS)


def test_a_smaller_hang_that_there_is_no_time_to_confirm_is_no_witness(audit, workers):
    workers.seconds = lambda n: 99
    with time_limit(20):
        assert audit(hard=[2]) == Counterexample(2, HANGS)


def test_a_failure_that_a_new_process_does_not_repeat_is_reported_with_that_doubt(audit, workers):
    twice = Trial(2, ("a holds", "b holds"))
    workers.trial = lambda n: twice if workers.started == 1 else RIGHT
    doubt = " (not so in a new process: the code may keep state, or depend on chance or time)"
    assert audit(hard=[0]) == Counterexample(0, (f"a holds{doubt}", "b holds"))
    assert workers.cases == [0, 0]
