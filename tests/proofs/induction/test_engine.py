"""A statement is proved only once every obligation behind it has been answered `unsat`."""

import pytest

from npn_proofs.engines.induction.engine import Lemma, prove
from npn_proofs.engines.outcomes import Everything, GaveUp, Held
from npn_proofs.smt.solver import NoAnswer, Obligation, Tactic
from npn_spec.language.case import record
from npn_spec.language.networks import ONES, ZEROS
from tests.proofs.induction.support import assertions_in
from tests.support import solver

pytestmark = pytest.mark.trusted

PARENT_CASES = [f"the fact 'parent', for a {kind} node" for kind in ("leaf", "plus", "unit")]
STEPS = [*PARENT_CASES, "the clause 'first'", "the clause 'second'"]


def two_clauses(case):
    case.network()
    return {"first": case.bit("b"), "second": ~case.bit("c")}


class Scripted:
    """It picks the first fact, and answers `unsat` but for the steps that it is told of."""

    def __init__(self, models=(), unknowns=()):
        self.models, self.unknowns = models, unknowns
        self.obligations, self.queries, self.offers = [], {}, []

    def needed(self, query, optional, seconds):
        self.offers.append((assertions_in(query), optional))
        return [0]

    def solve(self, query, shows, *, rests_on):
        self.queries[shows] = query
        if shows in self.unknowns:
            raise NoAnswer("the time ran out", query)
        if shows in self.models:
            return {}
        self.obligations.append(Obligation(shows, shows, tuple(each.file for each in rests_on)))
        return None


def test_a_proof_lists_each_obligation_with_those_that_it_rests_on():
    outcome = prove(record(two_clauses), Scripted())
    facts = [Obligation(shows, shows, ()) for shows in PARENT_CASES]
    clauses = [Obligation(shows, shows, tuple(PARENT_CASES)) for shows in STEPS[3:]]
    assert outcome == Held(Everything("networks"), [*facts, *clauses])


def test_an_obligation_assumes_only_the_facts_that_were_needed():
    def body(case):
        case.network()
        return case.input("x").is_boolean()

    scripted = Scripted()
    prove(record(body), scripted)
    [(offered, optional)] = scripted.offers
    assert (len(offered), optional) == (4, 3)
    assert assertions_in(scripted.queries["the conclusion"]) == offered[:2]


@pytest.mark.parametrize("step", STEPS)
def test_one_obligation_that_is_not_unsat_leaves_the_statement_open(step):
    for scripted, why in [
        (Scripted(models=[step]), "z3 has a model"),
        (Scripted(unknowns=[step]), "the time ran out"),
    ]:
        outcome = prove(record(two_clauses), scripted)
        assert outcome == GaveUp(f"induction leaves open {step}: {why}", scripted.queries[step])


def test_a_goal_on_which_the_facts_run_dry_is_left_open():
    class Stuck(Scripted):
        def needed(self, query, optional, seconds):
            raise NoAnswer("z3 answered unknown: (incomplete quantifiers)", "the query")

    assert prove(record(two_clauses), Stuck()) == GaveUp(
        "induction leaves open the clause 'first': the facts at hand do not settle it", "the query"
    )


class Widening(Scripted):
    """It gives these answers to `needed` in turn, and from then on picks no fact."""

    def __init__(self, *answers):
        super().__init__()
        self.answers, self.seconds = list(answers), set()

    def needed(self, query, optional, seconds):
        self.offers.append(query)
        self.seconds.add(seconds)
        answer = self.answers.pop(0) if self.answers else []
        if isinstance(answer, str):
            raise NoAnswer(answer, "the query")
        return answer


def a_bit(case):
    case.network()
    return case.input("x").is_boolean()


LEMMA = Lemma(
    "my.lemma", record(lambda case: case.number("n") >= 7), [Lemma("my.deep", record(a_bit))]
)


def test_a_used_claim_is_proved_once_and_only_if_the_narrowest_attempt_fails():
    assert [each.shows for each in prove(record(a_bit), Widening(), [LEMMA]).obligations] == [
        "the conclusion"
    ]
    scripted = Widening(None, None, [], [], None)
    statement = record(lambda case: case.number("m") >= 1)
    assert prove(statement, scripted, [LEMMA]).obligations == [
        Obligation(DEEP := "my.deep: the conclusion", DEEP, ()),
        Obligation(USED := "my.lemma: the conclusion", USED, (DEEP,)),
        Obligation("the conclusion", "the conclusion", (USED,)),
    ]
    assert ["7.0" in query for query in scripted.offers] == [False, True, False, True, True, True]
    assert scripted.seconds == {120}


def test_only_the_last_step_of_a_proof_rests_on_a_used_claim():
    *_, leaf, _, _, last = prove(record(a_bit), Widening(None, [], [0]), [LEMMA]).obligations
    assert (leaf.rests_on, last.rests_on) == ((), (*PARENT_CASES, "my.lemma: the conclusion"))


def test_a_considered_term_reaches_the_query():
    def body(case):
        case.consider(ONES)
        return a_bit(case)

    scripted = Widening()
    prove(record(body), scripted)
    assert "(ite true (weight each) 0.0)" in "".join(
        assertions_in(scripted.queries["the conclusion"])
    )


def test_a_model_at_every_reach_leaves_the_last_query_open():
    scripted = Widening(None, None, None)
    assert prove(record(a_bit), scripted) == GaveUp(
        "induction leaves open the conclusion: the facts at hand do not settle it",
        scripted.offers[2],
    )


def test_once_the_time_has_run_out_nothing_more_is_tried_and_no_lemma_is_blamed():
    scripted = Widening("the time ran out")
    assert prove(record(a_bit), scripted, [LEMMA]) == GaveUp(
        "induction leaves open the conclusion: the time ran out", "the query"
    )
    assert len(scripted.offers) == 1


@pytest.mark.parametrize(("given", "outcome"), [("monotone", Held), (None, GaveUp)])
def test_z3_proves_that_only_a_monotone_network_rises(given, outcome):
    def rises(case):
        f = case.network(given=given)
        return f(ZEROS).implies(f(ONES))

    assert isinstance(prove(record(rises), solver(Tactic.TRIGGERS_ONLY, seconds=10)), outcome)
