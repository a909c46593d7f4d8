"""A statement is tested only on distinct cases whose premises held, whatever is drawn."""

from fractions import Fraction

import pytest

from npn_proofs.engines import sampled
from npn_proofs.engines.drawing import Cases
from npn_proofs.engines.outcomes import Counterexample, Held, Vacuous
from npn_spec.language.case import record
from npn_spec.language.meaning import Instance
from npn_spec.language.tree import Tree
from tests.proofs.cases.examples import NETWORK

pytestmark = pytest.mark.trusted


@record
def below_1000(case):
    n = case.number("n")
    case.given("positive", n > 0)
    case.mostly(n > 50)
    return (n > 0) & (n < 1000)


@record
def fires_or_not(case):
    f, p = case.network(), case.assignment("p")
    return f(p) | ~f(p)


@pytest.fixture
def outcome_on(monkeypatch):
    """The engine's outcome if just these instances are drawn."""

    def first_failure(drawn, holds, is_enough, seed, draws):
        assert seed == 7
        for instance in drawn:
            if not holds(instance):
                return instance
            if is_enough():
                break
        return None

    def run(statement, drawn, *cases):
        def instances(*asked):
            assert asked == (statement, "real")
            return drawn

        monkeypatch.setattr(sampled, "first_failure", first_failure)
        monkeypatch.setattr(sampled, "instances", instances)
        return sampled.sample(statement, "real", 7, *cases)

    return run


def numbers(*values):
    return [Instance(None, {"n": Fraction(n)}) for n in values]


def test_two_hundred_cases_are_enough(outcome_on):
    assert outcome_on(below_1000, numbers(*range(1, 300))) == Held(Cases(200, 150, "real"))


def test_a_false_case_is_a_counterexample(outcome_on):
    assert outcome_on(below_1000, numbers(1, 1000)) == Counterexample(*numbers(1000))


def test_repeats_and_cases_that_miss_a_premise_do_not_count(outcome_on):
    assert outcome_on(below_1000, numbers(0, -1, 60, 60, 1)) == Vacuous(
        "the premises held in 2 distinct cases, fewer than 200", Cases(2, 1, "real")
    )


def test_cases_differ_by_their_tree_or_by_any_value_but_not_by_the_order_of_keys(outcome_on):
    plain, strict = Tree(NETWORK), Tree(NETWORK, frozenset({"top"}))
    drawn = [
        Instance(plain, {"p": {"a": 0, "b": 1}}),
        Instance(plain, {"p": {"b": 1, "a": 0}}),
        Instance(plain, {"p": {"a": 1, "b": 0}}),
        Instance(strict, {"p": {"a": 1, "b": 0}}),
    ]
    assert outcome_on(fires_or_not, drawn).coverage == Cases(3, 3, "real")


def test_more_cases_may_be_asked_for_but_fewer_are_no_pass(outcome_on):
    drawn = numbers(*range(1, 300))
    assert outcome_on(below_1000, drawn, 250).coverage.count == 250
    assert isinstance(outcome_on(below_1000, drawn, 199), Vacuous)
