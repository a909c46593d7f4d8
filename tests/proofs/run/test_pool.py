"""Every job gets an outcome, even one that fails, is late or is lost. Time here is simulated."""

import math
from concurrent.futures import BrokenExecutor, Future
from contextvars import Context
from queue import Empty, SimpleQueue
from unittest.mock import MagicMock, Mock

import pytest

from npn.deadline import seconds_left, time_limit
from npn.errors import OracleError
from npn_proofs.engines.outcomes import GaveUp
from npn_proofs.run import pool
from npn_proofs.run.executors import Cluster, InProcess, SchedulerLost
from npn_proofs.run.jobs import Job
from npn_proofs.smt.solver import SolverSettings
from tests.proofs.run.made_up import BOUNDED, PROVED, TESTED, asking, at

pytestmark = pytest.mark.trusted

A, B, C = asking("sampled"), asking("bounded"), asking("induction")
WITHOUT_HIGH = asking("hunt", "high")
LATE = GaveUp("the time ran out")


def job(inquiry, outcome=BOUNDED):
    return Job([inquiry], lambda _: [outcome])


class Simulation:
    """The clock, the workers and the pool's queue. Time passes only while the pool waits."""

    def __init__(self):
        self.now, self.durations, self.told = 0, [], []
        self.settings = "settings"
        self._ends, self._queue = [], SimpleQueue()

    def run(self, *planned, taking=(), limit=None, executor=None):
        """The jobs take these seconds, in the order in which they start; any others take none."""
        self.durations = list(taking)
        with time_limit(limit):
            running = pool.run_rounds(planned, executor or self, self.settings, self._progress)
            self.answers = [(self.now, each) for each in running]
        return {k: outcomes for _, each in self.answers for k, outcomes in each.outcomes.items()}

    def _progress(self, done, planned):
        self.told.append((self.now, done, planned))
        assert len(self.told) < 100, "the pool does not stop"

    def monotonic(self):
        return self.now

    def time(self):
        return 1000 + self.now

    def submit(self, call):
        future = Future()
        seconds = self.durations.pop(0) if self.durations else 0
        self._ends.append((self.now + seconds, future, call()))
        self._ends.sort(key=lambda end: end[0])
        return future

    def put(self, item):
        self._queue.put(item)

    def get(self, timeout):
        if self._queue.empty():
            if not self._ends or self._ends[0][0] > self.now + timeout:
                self.now += timeout
                raise Empty
            self.now, future, outcomes = self._ends.pop(0)
            future.set_result(outcomes)
        return self._queue.get_nowait()


class Submitting:
    """An executor that treats each call in this way."""

    def __init__(self, submit):
        self.submit = submit


@pytest.fixture
def simulation(monkeypatch):
    simulation = Simulation()
    monkeypatch.setattr("npn.deadline.time", simulation)
    monkeypatch.setattr(pool, "time", simulation)
    monkeypatch.setattr(pool, "SimpleQueue", lambda: simulation)
    return simulation


def test_outcomes_stand_in_the_order_of_the_plan_whichever_job_ends_first(simulation):
    both = Job([A, B], lambda _: [PROVED, TESTED])
    outcomes = simulation.run([[job(A, TESTED), job(A)]], [[both]], taking=[3, 2, 1])
    assert outcomes == {A: [TESTED, BOUNDED, PROVED], B: [TESTED]}


def test_a_round_starts_when_the_last_has_ended_and_progress_is_told_each_second(simulation):
    simulation.run([[job(A), job(A)], [job(B)]], [[job(C)]], taking=[0.5, 3, 0.75, 0.25])
    assert simulation.told == [
        (0, 0, 3),
        (0.5, 1, 3),
        (0.75, 2, 3),
        (1.75, 2, 3),
        (2.75, 2, 3),
        (3, 3, 4),
    ]
    assert simulation.now == 3.25


def about(claim):
    return A._replace(claim=claim)


def test_a_claim_is_answered_as_soon_as_all_its_series_have_ended(simulation):
    shared = Job([about("a"), about("b")], lambda _: [TESTED, PROVED])
    planned = [[shared]], [[job(about("a"))], [job(about("a"))]], [[job(about("c"))]]
    simulation.run(*planned, taking=[2, 1, 9, 3], limit=6)
    assert [(now, each.claim, each.outcomes) for now, each in simulation.answers] == [
        (2, "b", {about("b"): [PROVED]}),
        (4, "a", {about("a"): [TESTED, BOUNDED, BOUNDED]}),
        (6.5, "c", {about("c"): [LATE]}),
    ]
    assert simulation.answers[-1][1].seconds == 0


def test_claims_that_share_a_job_share_its_time(simulation):
    def taking(seconds, *inquiries):
        def work(_):
            simulation.now += seconds
            return [TESTED for _ in inquiries]

        return Job(inquiries, work)

    simulation.run([[taking(4, about("a"), about("b"))]], [[taking(3, about("a"))]])
    assert {each.claim: each.seconds for _, each in simulation.answers} == {"a": 5, "b": 2}


@pytest.mark.parametrize(("first", "is_skipped"), [(PROVED, True), (LATE, False)])
def test_earlier_results_may_spare_a_job_and_the_next_round_still_runs(
    simulation, first, is_skipped
):
    larger = Job([B], lambda _: [BOUNDED], is_spared_by=lambda results: (C, PROVED) in results)
    outcomes = simulation.run([[job(A), job(C, first)], [larger], [job(A)]])
    assert (B not in outcomes, len(outcomes[A])) == (is_skipped, 2)


def test_an_empty_round_does_not_end_the_work(simulation):
    assert list(simulation.run([], [[]], [[], [job(A)], [], [job(B)]])) == [A, B]


def test_a_counterexample_makes_its_round_the_last_of_its_own_series(simulation):
    refuted = [[job(A)], [job(A, at(7)), job(B)], [job(C)]]
    other = [[job(WITHOUT_HIGH)]] * 3
    outcomes = simulation.run(refuted, other)
    assert outcomes == {A: [BOUNDED, at(7)], B: [BOUNDED], WITHOUT_HIGH: [BOUNDED] * 3}


def test_a_needed_premise_does_not_end_a_check_but_ends_a_hunt_without_it(simulation):
    assert C in simulation.run([[job(A), job(WITHOUT_HIGH, at(10))], [job(C)]])
    assert C not in simulation.run([[job(WITHOUT_HIGH, at(10))], [job(C)]])


def test_a_job_that_gives_up_does_not_end_the_search_for_a_counterexample(simulation):
    assert simulation.run([[job(A, LATE)], [job(A, at(7))]]) == {A: [LATE, at(7)]}


@pytest.mark.parametrize("error", [OSError(0), SystemExit(0)])
@pytest.mark.parametrize("where", ["in a worker", "as it is submitted"])
def test_a_job_that_crashes_or_exits_gives_up_on_each_inquiry(simulation, error, where):
    def submit(_):
        if where == "as it is submitted":
            raise error
        future = Future()
        future.set_exception(error)
        return future

    failed = GaveUp(f"a worker failed with {type(error).__name__}: 0")
    outcomes = simulation.run([[Job([A, B], None)], [job(C)]], executor=Submitting(submit))
    assert outcomes == {A: [failed], B: [failed], C: [failed]}


def test_a_job_that_is_cancelled_gives_up(simulation):
    cancelled = Future()
    cancelled.cancel()
    outcomes = simulation.run([[job(A)]], executor=Submitting(lambda _: cancelled))
    assert outcomes == {A: [GaveUp("a worker failed with CancelledError: ")]}


@pytest.mark.parametrize("count", [0, 1, 3])
def test_a_job_with_too_few_or_too_many_outcomes_is_not_believed(simulation, count):
    outcomes = simulation.run([[Job([A, B], lambda _: [PROVED] * count)]])
    assert list(outcomes) == [A, B]
    assert all(
        each.reason.startswith("a worker failed with ValueError") for (each,) in outcomes.values()
    )


def test_a_job_that_is_lost_is_late_half_a_second_after_the_limit(simulation):
    outcomes = simulation.run([[job(A), job(B)], [job(C)]], taking=[1, math.inf], limit=2)
    assert outcomes == {A: [BOUNDED], B: [LATE]}
    assert simulation.now == 2.5


def test_a_solver_that_stops_at_the_limit_can_still_hand_back_its_query(simulation):
    stuck = GaveUp("timeout", "(assert p)")
    assert simulation.run([[job(A, stuck)]], taking=[2.25], limit=2) == {A: [stuck]}


def test_a_job_whose_turn_comes_at_the_limit_is_not_run(simulation):
    outcomes = simulation.run([[job(A)], [job(B)], [job(C)]], taking=[1.75, 0.25], limit=2)
    assert outcomes == {A: [BOUNDED], B: [BOUNDED], C: [LATE]}


@pytest.mark.parametrize(
    ("later_rounds", "their_outcomes"),
    [([], {}), ([[], [job(B), job(C)]], {B: [LATE], C: [LATE]})],
)
def test_no_round_goes_missing_if_the_time_runs_out_between_two(
    simulation, later_rounds, their_outcomes
):
    def overrun(_):
        simulation.now += 5
        return [BOUNDED]

    outcomes = simulation.run([[Job([A], overrun)], *later_rounds], limit=2, executor=InProcess())
    assert outcomes == {A: [BOUNDED]} | their_outcomes


@pytest.mark.parametrize(("limit", "left"), [(None, math.inf), (5, 3)])
def test_a_worker_gets_the_settings_and_the_time_that_is_left(simulation, limit, left):
    def submit(call):
        simulation.now += 2
        return InProcess().submit(Context().run, call)  # a worker does not share the time limit

    looking = Job([A], lambda settings: [(settings, seconds_left())])
    outcomes = simulation.run([[looking]], limit=limit, executor=Submitting(submit))
    assert outcomes == {A: [("settings", left)]}


def test_a_worker_with_another_release_does_no_work(simulation, monkeypatch, request):
    def install(release):
        monkeypatch.setattr(pool, "version", {"npn-audit": release}.get)
        pool._release.cache_clear()

    def submit(call):
        install("0.9")
        return InProcess().submit(call)

    request.addfinalizer(pool._release.cache_clear)
    install("1.0")
    outcomes = simulation.run([[job(A)]], executor=Submitting(submit))
    assert outcomes == {A: [GaveUp("a worker has npn-audit 0.9, not 1.0")]}


@pytest.mark.parametrize(("now", "seconds"), [(2, 3), (5, 1e-9)])
def test_a_job_that_stays_here_has_a_hard_limit(simulation, monkeypatch, now, seconds):
    def late_rounds():
        simulation.now = now
        yield [Job([A], lambda _: [BOUNDED], stays_here=True)]

    monkeypatch.setattr(pool, "hard_time_limit", limit := MagicMock())
    outcomes = simulation.run(late_rounds(), limit=5, executor=Submitting(None))
    assert outcomes == {A: [BOUNDED if now < 5 else LATE]}
    limit.assert_called_once_with(seconds)


def test_a_black_box_that_fails_gives_no_verdict(simulation):
    broken = Job([A], Mock(side_effect=OracleError("it is down")))
    assert simulation.run([[broken]]) == {A: [GaveUp("it is down")]}


@pytest.mark.parametrize("is_users", [True, False])
@pytest.mark.parametrize("is_cluster", [True, False])
def test_a_users_code_gets_a_new_process_only_on_a_cluster(
    simulation, monkeypatch, is_users, is_cluster
):
    def anew(call):
        return lambda: call()._replace(outcomes=[("anew", *call().outcomes)])

    monkeypatch.setattr(pool, "in_a_new_process", anew)
    workers = Mock(Cluster if is_cluster else InProcess, submit=InProcess().submit)
    users = Job([A], lambda _: [BOUNDED], imports_users_code=is_users)
    expected = ("anew", BOUNDED) if is_users and is_cluster else BOUNDED
    assert simulation.run([[users]], executor=workers) == {A: [expected]}


@pytest.mark.parametrize("error", [SchedulerLost("lost"), BrokenExecutor("lost")])
def test_no_round_is_planned_once_the_workers_are_lost(simulation, error):
    executor = Submitting(Mock(side_effect=error))
    ((inquiry, [outcome]),) = simulation.run([[job(A)], [job(B)]], executor=executor).items()
    assert (inquiry, outcome.reason == "lost") == (A, isinstance(error, SchedulerLost))


class Queries:
    """Jobs of one query each, on a single worker. It notes the seconds that each try was given."""

    def __init__(self, simulation):
        self.simulation, self.given = simulation, []
        simulation.settings = SolverSettings(seconds=600)

    def needing(self, seconds, inquiry, outcome=BOUNDED):
        def work(settings):
            self.given.append(allowed := min(settings.seconds, seconds_left()))
            self.simulation.now += min(seconds, allowed)
            return [outcome if seconds <= allowed else GaveUp("timeout")]

        return Job([inquiry], work, asks_a_solver=True)

    def run(self, *planned, limit):
        return self.simulation.run(*planned, limit=limit, executor=InProcess())


def test_a_hard_query_starves_no_other_work_and_then_gets_the_rest(simulation):
    queries = Queries(simulation)
    hard, easy = queries.needing(math.inf, A), queries.needing(5, B)
    outcomes = queries.run([[hard], [easy]], [[job(C)]], limit=100)
    assert outcomes == {A: [GaveUp("timeout")], B: [BOUNDED], C: [BOUNDED]}
    assert queries.given == [10, 9, 85]


@pytest.mark.parametrize(
    ("seconds", "limit", "given"),
    [(80, 100, [10, 90]), (2, 5, [1, 4]), (0.5, 1, [1]), (80, None, [600])],
)
def test_a_query_that_needs_more_than_its_share_is_settled(simulation, seconds, limit, given):
    queries = Queries(simulation)
    outcomes = queries.run([[queries.needing(seconds, A)]], limit=limit)
    assert (outcomes, queries.given) == ({A: [BOUNDED]}, given)


@pytest.mark.parametrize(("seconds", "limit", "tries"), [(5, 100, 1), (6, 100, 2), (600, 6000, 1)])
def test_a_job_is_tried_again_only_if_it_was_short_of_time(simulation, seconds, limit, tries):
    queries = Queries(simulation)
    queries.run([[queries.needing(seconds, A, GaveUp("unknown"))]], limit=limit)
    assert len(queries.given) == tries


def test_a_hard_query_is_not_tried_again_once_its_claim_is_refuted(simulation):
    queries = Queries(simulation)
    queries.run([[queries.needing(math.inf, A)], [job(B, at(7))]], limit=100)
    assert queries.given == [10]


def test_a_second_try_waits_until_no_other_work_is_running(simulation):
    queries, tries_so_far = Queries(simulation), []
    last = Job([C], lambda _: tries_so_far.append(len(queries.given)) or [BOUNDED])
    queries.run([[queries.needing(20, A)]], [[job(B)], [job(B)], [last]], limit=100)
    assert (tries_so_far, len(queries.given)) == ([1], 2)


@pytest.mark.parametrize(("left", "tries"), [(0, 1), (0.5, 2)])
def test_a_second_try_needs_time_and_one_inquiry_that_was_short_of_it(simulation, left, tries):
    queries, given = Queries(simulation), []

    def work(settings):
        given.append(settings.seconds)
        simulation.now = 100 - left
        return [BOUNDED, GaveUp("timeout")]

    outcomes = queries.run([[Job([A, B], work, asks_a_solver=True)]], limit=100)
    assert (outcomes[A], len(given)) == ([BOUNDED], tries)


def test_a_job_that_gives_up_at_once_is_not_tried_again_whatever_the_clock_shows(simulation):
    simulation.now, queries = 500, Queries(simulation)
    queries.run([[queries.needing(0, A, GaveUp("unknown"))]], limit=100)
    assert len(queries.given) == 1


def test_one_lost_job_is_enough_to_plan_no_further_round(simulation):
    done = Future()
    done.set_result(pool._Done([BOUNDED], 0))
    executor = Mock(submit=Mock(side_effect=[done, SchedulerLost("lost")]))
    assert set(simulation.run([[job(A), job(B)], [job(C)]], executor=executor)) == {A, B}
