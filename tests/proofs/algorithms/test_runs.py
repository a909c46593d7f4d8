"""Claims that run code: on each of some sizes, or on drawn cases."""

import pytest

from npn.deadline import OutOfTime
from npn_proofs.engines import runs
from npn_proofs.engines.drawing import Cases
from npn_proofs.engines.outcomes import Counterexample, GaveUp, Held, Vacuous
from npn_proofs.engines.spread import EachSize
from tests.proofs.cases.examples import claim_that

pytestmark = pytest.mark.trusted


def out_of_time(_):
    raise OutOfTime


@pytest.mark.parametrize(
    ("sizes", "text", "counts"),
    [
        ([1000], "size 1,000", {"sizes": 1, "largest": 1000}),
        ([2000, 3], "2 sizes up to 2,000", {"sizes": 2, "largest": 2000}),
    ],
)
def test_sizes_describe_themselves(sizes, text, counts):
    assert (EachSize(sizes).text, EachSize(sizes).counts) == (text, counts)


@pytest.mark.parametrize(
    ("holds", "sizes", "outcome"),
    [
        (lambda n: n < 4, [1, 2, 3], Held(EachSize([1, 2, 3]))),
        (lambda n: n < 3, [1, 2, 3], Counterexample(3)),
        (lambda n: n != 2 or None, [1, 2, 3], Vacuous("the size 2 gave nothing to check")),
        (lambda n: True, [], Vacuous("there is no size to try")),
        (
            lambda n: [True][n],
            [0, 1],
            GaveUp("the claim's body raised IndexError: list index out of range"),
        ),
        (out_of_time, [1], GaveUp("the time ran out")),
    ],
)
def test_every_size_must_be_checked_and_hold(holds, sizes, outcome):
    assert runs.exhaust_sizes(claim_that(holds, sizes), sizes) == outcome


@pytest.fixture
def outcomes(numbers):
    def run(*conditions, drawn, first=(), **options):
        numbers.drawn = drawn
        return runs.sample([claim_that(each, int) for each in conditions], first, 7, **options)

    return run


def test_cases_are_drawn_until_each_claim_has_had_enough(outcomes, draw_in_order):
    found = outcomes(lambda n: True, lambda n: n >= 50 or None, drawn=range(300))
    assert found == [Held(Cases(200)), Held(Cases(200))]
    assert (draw_in_order.drawn, draw_in_order.asked) == (250, {"seed": 7, "draws": 4000})


def test_a_hunt_may_ask_for_more_cases(outcomes):
    assert outcomes(lambda n: True, drawn=range(300), cases=210) == [Held(Cases(210))]
    assert outcomes(lambda n: True, drawn=range(205), cases=210) == [Held(Cases(205))]


def test_repeats_and_cases_without_a_check_do_not_count(outcomes):
    assert outcomes(lambda n: n > 0 or None, first=[1, 2], drawn=[0, 2, 3, 3]) == [
        Vacuous("the premises held in 3 distinct cases, fewer than 200", Cases(3))
    ]


def test_a_failure_stops_its_own_claim_and_is_shrunk(outcomes):
    found = outcomes(lambda n: n < 500, lambda n: True, first=[505], drawn=range(300))
    assert found == [Counterexample(500), Held(Cases(200))]


def test_a_failure_on_the_last_case_is_no_pass(outcomes):
    assert outcomes(lambda n: n != 199, drawn=range(300)) == [Counterexample(199)]


def test_a_crash_is_no_pass_and_no_smaller_counterexample(outcomes):
    assert outcomes(out_of_time, drawn=range(300)) == [GaveUp("the time ran out")]
    assert outcomes(lambda n: n < 5 and out_of_time(n), drawn=[7]) == [Counterexample(5)]


def test_shrinking_takes_the_first_step_that_still_fails():
    steps = {9: [8, 0, 7], 7: [1], 0: []}
    assert runs.shrink(9, steps.get, lambda n: n != 8) == 0


def test_shrinking_goes_on_from_the_step_that_helped_and_then_starts_over():
    steps, tried = {"a": "xb", "b": "cy", "c": "z"}, []
    assert runs.shrink("a", steps.get, lambda case: tried.append(case) or case in steps) == "c"
    assert "".join(tried) == "xbycz"


def test_a_smaller_case_on_which_our_claim_crashes_is_not_shrunk_further(outcomes):
    assert outcomes(lambda n: 1 / (n - 5) > 9, drawn=[7]) == [Counterexample(6)]
