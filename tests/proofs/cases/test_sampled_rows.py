"""A claim about given models is tested on every case, or on real rows and then on drawn ones."""

from fractions import Fraction
from itertools import count, islice

import numpy as np
import pytest

from npn_proofs.cases.instances import plain_choice
from npn_proofs.engines import sampled
from npn_proofs.engines.outcomes import Counterexample, Held, Vacuous
from npn_proofs.engines.sampled import RowCases
from npn_spec.language.case import record
from npn_spec.language.meaning import Instance
from npn_spec.language.rows import IntegerSymbol
from tests.proofs.cases.examples import refused
from tests.proofs.models.examples import OLD

pytestmark = pytest.mark.trusted


def box(x0):
    return x0 > 0


def about(*models):
    """It is false just where n is 9999. Its premise wants n >= 0, and it is lively from 10."""

    def body(case):
        for number, model in enumerate(models):
            within = np.array([[0], [1]]) if callable(model) else None
            case.row(f"p{number}", of=case.model(model, within=within))
        n = case.integer("n")
        case.given("natural", n >= 0)
        case.mostly(n >= 10)
        return n != 9999

    return record(body)


def cases(numbers):
    row = {"x0": Fraction(0)}
    return (Instance(None, {"p0": row, "p1": row, "n": Fraction(n)}) for n in numbers)


@pytest.fixture
def outcome_on(monkeypatch):
    """The outcome if the three sources of cases give just these values of n."""

    def run(statement, every=None, real=(), drawn=()):
        def first_failure(strategy, holds, is_enough, seed, *, draws, shrinks):
            assert (seed, shrinks) == (7, False)
            run.draws = draws
            for case in islice(strategy, draws):
                if not holds(case):
                    return case
                if is_enough():
                    break
            return None

        def source(numbers, *expected):
            def give(*asked):
                assert asked == (statement, *expected)
                return None if numbers is None else cases(numbers)

            return give

        monkeypatch.setattr(sampled, "every_row_instance", source(every))
        stages = [("real", cases(real)), ("drawn", islice(cases(drawn), 1000))]
        monkeypatch.setattr(sampled, "search_stages", lambda *_: stages)
        monkeypatch.setattr(sampled, "row_instances", source(drawn))
        monkeypatch.setattr(sampled, "first_failure", first_failure)
        monkeypatch.setattr(sampled, "believable", lambda *asked: asked)
        return sampled.sample_rows(statement, 7)

    return run


def test_a_lively_case_counts_once_and_for_the_first_stage_that_brings_it(outcome_on):
    tried = ("real", 5), ("drawn", 985)
    outcome = outcome_on(about(box), real=range(15), drawn=count())
    assert outcome == Held(RowCases(990, black_boxes=("box",), tried=tried))
    assert outcome.coverage.text == "990 cases (5 real, 985 drawn)"


def test_a_column_of_few_steps_is_not_vacuous():
    def body(case):
        fever = case.model(lambda x0: x0 - 35, within=np.array([[36.5], [38.2]]))
        return fever(case.row("patient", of=fever)) > 0

    assert isinstance(sampled.sample_rows(record(body), 0), Held)


def test_networks_get_two_hundred_and_z3_says_if_they_are_vacuous(outcome_on):
    assert outcome_on(about(OLD), real=[9999], drawn=count()) == Held(RowCases(200))
    assert outcome_on(about(OLD), drawn=[-1]) == Held(RowCases(0))


@pytest.mark.parametrize("source", ["every", "real", "drawn"])
def test_a_false_case_from_any_source_is_made_believable(outcome_on, source):
    statement = about(box)
    outcome = outcome_on(statement, **{source: [10, 9999, 11]})
    assert outcome == Counterexample((statement, *cases([9999])))


def test_one_lively_case_is_enough_only_if_all_were_tried(outcome_on):
    assert isinstance(outcome_on(about(box), every=[10]), Held)
    assert isinstance(outcome_on(about(box), every=[9]), Vacuous)
    assert isinstance(outcome_on(about(box), drawn=range(10, 209)), Vacuous)


@pytest.mark.parametrize(
    ("drawn", "is_found"), [([-1] * 199, True), ([-1] * 200, False), ([0] + [-1] * 300, True)]
)
def test_drawing_stops_if_two_hundred_draws_all_miss_the_premises(outcome_on, drawn, is_found):
    outcome = outcome_on(about(OLD), drawn=[*drawn, 9999])
    assert isinstance(outcome, Counterexample) == is_found


def test_the_coverage_says_what_was_left_out():
    boxes = RowCases(1200, black_boxes=("a", "b"))
    assert boxes.left_out == "all other rows, since z3 cannot see inside a or b"
    assert (boxes.reach, RowCases(1).left_out) == ("in 1,200 cases", None)


def test_a_stored_integer_must_be_whole():
    assert plain_choice(IntegerSymbol("n"), -3) == -3
    with refused("expected a whole number"):
        plain_choice(IntegerSymbol("n"), "1/2")
