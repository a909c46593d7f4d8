"""The ways to break a claim about scores take turns, and none is lost or cleared by doing so."""

from itertools import chain, count, groupby, repeat

import pytest

from npn.inspection.boxes.search import TooHard
from npn.model.library import TooClose
from npn_proofs.engines.scores import search
from npn_proofs.smt.goals import counterexample
from npn_spec.language.case import record
from tests.proofs.solving.test_scores import WITHIN, amount, step, with_library
from tests.support import solver

pytestmark = pytest.mark.trusted

STAIRS = amount(step("some", 1), step("many", 1))  # its amount is y


def found(say, *models, within=WITHIN):
    """The lead that breaks a claim about one row, if any."""

    def body(case):
        handles = [case.model(each, within=within) for each in models]
        return say(*handles, case.row("p", of=handles[0]))

    return search.find(counterexample(record(body)), solver())


@pytest.fixture
def change_leads(monkeypatch):
    """Put `change(number of the way, its leads)` in place of the leads of each way."""

    def use(change):
        real, numbers = search._leads, count()
        monkeypatch.setattr(search, "_leads", lambda *way: change(next(numbers), real(*way)))

    return use


def is_one(m, p):
    """It is broken in two ways, each by a plain row."""
    return m(p) == 1


def endless():
    yield from repeat(None, 100 * search._STEPS_TO_A_TURN)
    pytest.fail("one way had all the time")


def test_an_endless_way_does_not_hide_a_plain_case_of_a_later_one(change_leads):
    change_leads(lambda number, leads: leads if number else endless())
    assert found(is_one, STAIRS).case.choices["p"]["y"] in (0, 2)


@pytest.mark.parametrize("steps", [1, 2, 3])
@pytest.mark.parametrize("delay", [0, 5])
def test_a_way_that_is_interrupted_is_searched_to_its_end(steps, delay, change_leads, monkeypatch):
    monkeypatch.setattr(search, "_STEPS_TO_A_TURN", steps)
    change_leads(lambda _, leads: chain(repeat(None, delay), leads))
    lead = found(lambda m, p: (m(p) >= 0) & (m(p) < 2), STAIRS)
    assert lead.case.choices["p"]["y"] == 2


def test_every_way_has_all_its_steps_by_turns_with_only_a_few_open(change_leads, monkeypatch):
    steps, open_ways, most_open = [], set(), 0

    def six_steps(number, _):
        nonlocal most_open
        open_ways.add(number)
        most_open = max(most_open, len(open_ways))
        for _ in range(6):
            steps.append(number)
            yield None
        open_ways.remove(number)

    monkeypatch.setattr(search, "_STEPS_TO_A_TURN", 2)
    monkeypatch.setattr(search, "_WAYS_AT_ONCE", 2)
    change_leads(six_steps)
    assert found(lambda m, p: (m(p) < 0) & (m(p) < 1) & (m(p) < 2), STAIRS) is None
    assert sorted(steps) == sorted([0, 1, 2] * 6)
    assert [len(list(turn)) for _, turn in groupby(steps)][:2] == [2, 2]
    assert (most_open, open_ways) == (2, set())


@pytest.mark.parametrize("hard_way", [0, 1])
@pytest.mark.parametrize("delay", [0, 5])
def test_a_way_that_is_given_up_leaves_the_claim_open(hard_way, delay, change_leads, monkeypatch):
    def leads(number, _):
        yield from repeat(None, delay if number == hard_way else 3)
        if number == hard_way:
            raise TooHard("cut short")

    monkeypatch.setattr(search, "_STEPS_TO_A_TURN", 2)
    change_leads(leads)
    with pytest.raises(TooClose):
        found(is_one, STAIRS)


def test_the_close_calls_of_a_way_are_counted_across_its_turns(monkeypatch):
    def say(m, p):
        return m(p) <= 2

    rough = with_library(STAIRS, 1.5)  # so y = 1 and y = 2 are close calls
    monkeypatch.setattr(search, "_STEPS_TO_A_TURN", 1)
    monkeypatch.setattr(search, "_MOST_CLOSE_CALLS", 2)
    assert found(say, rough) is None
    monkeypatch.setattr(search, "_MOST_CLOSE_CALLS", 1)
    with pytest.raises(TooClose):
        found(say, rough)
