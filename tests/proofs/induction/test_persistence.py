"""The attempts that a proof makes once the usual ones have failed, and what it then advises."""

from types import SimpleNamespace

import pytest

from npn import deadline
from npn_proofs.engines.induction import engine, instances
from npn_proofs.engines.induction.engine import Lemma, prove
from npn_proofs.engines.induction.reach import Reach
from npn_proofs.engines.outcomes import GaveUp, Held
from npn_proofs.smt.solver import NoAnswer, Obligation
from npn_spec.language.case import record
from npn_spec.language.logic import NumberSymbol

pytestmark = pytest.mark.trusted

NARROW, WIDE, WIDEST = Reach
PROVED, DRY, SLOW = [], None, "z3 answered unknown: timeout"
A, B, C = map(NumberSymbol, "abc")
STATEMENT = record(lambda case: case.number("n") >= 7)
USUAL = [(NARROW, "", 120), (WIDE, "", 120), (WIDEST, "", 10)]
OWN = [(WIDE, "a", 120), (WIDE, "b", 120)]


class Scripted:
    """In place of a solver and the clock. Each attempt gets the next answer, in so many seconds."""

    def __init__(self):
        self.answers, self.seconds, self.now = [], {}, 1000
        self.attempts, self.encoders, self.impasses, self.obligations = [], [], [], []

    def offered_facts(self, encoder, reach):
        self.encoders.append(encoder)
        self.attempts.append((reach, "".join(each.name for each in encoder.goal.considered)))
        return []

    def needed(self, query, optional, seconds):
        self.attempts[-1] += (seconds,)
        self.now += self.seconds.get(len(self.attempts), 0)
        if (answer := self.answers.pop(0)) == SLOW:
            raise NoAnswer(SLOW, query)
        return answer

    def solve(self, query, shows, *, rests_on):
        self.obligations.append(Obligation(shows, shows, ()))

    def advice_on(self, impasse, solver):
        self.impasses.append(impasse)
        return "some advice"

    def outcome(self, *answers, uses=()):
        self.answers = list(answers)
        outcome = prove(STATEMENT, self, uses, persists=True)
        assert self.answers == []
        return outcome

    def tried_and_untried(self):
        (impasse,) = self.impasses
        return ["".join(each.name for each in terms) for terms in (impasse.tried, impasse.untried)]


@pytest.fixture
def script(monkeypatch):
    script = Scripted()
    monkeypatch.setattr(instances, "offered_facts", script.offered_facts)
    monkeypatch.setattr(engine, "terms_to_consider", lambda *_: [[A], [B], [C]])
    monkeypatch.setattr(engine, "advice_on", script.advice_on)
    for module in (engine, deadline):
        monkeypatch.setattr(module, "time", SimpleNamespace(monotonic=lambda: script.now))
    return script


@pytest.mark.parametrize("failures", range(5))
def test_terms_of_its_own_come_after_a_short_widest_attempt_and_any_proof_ends_it(script, failures):
    assert isinstance(script.outcome(*[DRY] * failures, PROVED), Held)
    assert script.attempts == [*USUAL, *OWN][: failures + 1]


def test_the_widest_attempt_gets_its_full_time_only_if_it_was_cut_short(script):
    assert isinstance(script.outcome(DRY, DRY, SLOW, DRY, DRY, PROVED), Held)
    assert script.attempts == [*USUAL, *OWN, (WIDEST, "", 120)]


@pytest.mark.parametrize(
    ("first", "second", "tried", "untried"), [(DRY, DRY, "ab", "c"), (SLOW, DRY, "b", "ac")]
)
def test_a_term_was_considered_in_vain_only_if_the_facts_ran_out(
    script, first, second, tried, untried
):
    outcome = script.outcome(DRY, DRY, DRY, first, second)
    assert (type(outcome), outcome.advice) == (GaveUp, "some advice")
    assert script.tried_and_untried() == [tried, untried]


def test_its_own_terms_share_twenty_seconds(script):
    script.seconds = {4: 20}
    assert isinstance(script.outcome(DRY, DRY, DRY, DRY), GaveUp)
    assert script.tried_and_untried() == ["a", "bc"]


@pytest.mark.parametrize(
    ("seconds", "shown"), [({1: 3, 2: 3, 3: 3}, 2), ({3: 4}, 1), ({1: 50, 2: 4, 3: 4}, 0)]
)
def test_advice_is_from_the_widest_attempt_that_can_soon_be_repeated(script, seconds, shown):
    script.seconds = seconds
    script.outcome(*[DRY] * 5)
    assert script.impasses[0].encoder is script.encoders[shown]


def test_where_a_used_claim_got_stuck_is_no_advice_on_this_one(script, monkeypatch):
    monkeypatch.setattr(script, "solve", lambda *_, **__: {})
    lemma = Lemma("my.lemma", record(lambda case: case.number("m") >= 1))
    outcome = script.outcome(DRY, *[DRY] * 5, PROVED, uses=[lemma])
    assert (type(outcome), outcome.advice) == (GaveUp, "")
