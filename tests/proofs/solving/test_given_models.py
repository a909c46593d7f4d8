"""Claims about given networks, which one query to a clause settles."""

from fractions import Fraction

import pytest

import npn
from npn.data.containers import sample_of
from npn.model.conditions import cut
from npn.model.ranges import bounds_of_sample
from npn.model.rule.rule import Rule
from npn_proofs.engines import arithmetic
from npn_proofs.engines.outcomes import Everything, Held, Vacuous
from npn_proofs.smt.text import Script
from npn_spec.language.case import record
from npn_spec.language.given import Given
from npn_spec.language.rows import ModelHandle
from tests.proofs.models.examples import INPUTS, OLD, cells, given, settled
from tests.proofs.solving.terms import solver
from tests.small_rules import PAO2, affordable

pytestmark = pytest.mark.trusted

ROWS = [[0, 20, 1], [1, 70, 2], [0, 90, 3]]
SAMPLE = bounds_of_sample(INPUTS, sample_of(ROWS, OLD.names).table(), "rows.csv")
SAMPLED = Given("m", npn.load_model(OLD), SAMPLE)


def outcome(say, model):
    def body(case):
        return say(case, ModelHandle(model), case.row("p", of=ModelHandle(model)))

    return arithmetic.prove(record(body), solver())


def test_a_definition_gets_a_name_of_its_own():
    script = Script()
    assert script.define("model", "((x Bool)) Bool x") == "model_1"
    assert str(script) == "(define-fun model_1 ((x Bool)) Bool x)"


@pytest.mark.parametrize(
    ("first", "second", "things"),
    [
        (given(), given(), "rows"),
        (given(), given(age=(0, 9)), "rows within ends.csv"),
        (given(age=(0, 99)), given(age=(0, 9)), "rows within ends.csv"),
        (SAMPLED, given(age=(0, 50)), "rows within rows.csv and ends.csv"),
    ],
)
def test_a_proof_names_the_bounds_of_every_model(first, second, things):
    proved = outcome(lambda case, old, p: old(p) == ModelHandle(second)(p), first)
    assert proved.coverage == Everything(things)


LOW = npn.Network([npn.Input("pao2")], [npn.Unit("low", {"pao2": -1}, -60)], "low")
MAY_LACK_PAO2 = Rule((PAO2,), ((cut("pao2", "<=", Fraction(60)), True),), False)


def rows_proved_of(say):
    return arithmetic.prove(record(say), solver()).coverage.things


@pytest.mark.parametrize(("within", "is_proved"), [(None, False), ({"income": (0, None)}, True)])
def test_a_denominator_has_only_the_bounds_that_it_is_given(within, is_proved):
    def more_debt_never_helps(case):
        loan = case.model(affordable("0.43"), within=within)
        p = case.row("p", of=loan)
        return loan(p.setting("debt", p["debt"] + 1)).implies(loan(p))

    assert (settled(record(more_debt_never_helps)) is Held) == is_proved


def test_a_proof_names_a_model_that_refuses_some_rows_of_another():
    def alike(case):
        rule, network = case.model(MAY_LACK_PAO2), case.model(LOW)
        p = case.row("p", of=rule)
        return rule(p) == network(p)

    def alike_on_the_networks_rows(case):
        rule, network = case.model(MAY_LACK_PAO2), case.model(LOW)
        p = case.row("p", of=network)
        return rule(p) == network(p)

    def with_all_three(case):
        loan = case.model(affordable("0.43"))
        old = ModelHandle(given(age=(0, 9)))
        is_young = ~old(case.row("q", of=old))
        return alike(case) & loan(case.row("r", of=loan).setting("debt", 0)) & is_young

    assert rows_proved_of(alike) == "rows known to network"
    assert rows_proved_of(alike_on_the_networks_rows) == "rows"
    assert rows_proved_of(with_all_three) == ("rows within ends.csv, known to network")


def test_a_counterexample_has_every_cell_in_its_type():
    def say(case, old, p):
        return ~(p["sick"] & (3 * p["dose"] == 1) & (2 * p["age"] > 128) & (p["age"] < 66))

    assert outcome(say, given()).case.choices == {"p": cells(1, 65, "1/3")}


def test_a_counterexample_is_a_real_row_even_if_another_choice_must_move_with_it(monkeypatch):
    monkeypatch.setattr(arithmetic, "_MOST_CELLS_FOR_Z3", len(INPUTS))

    def say(case, old, p):
        case.given("tied", case.number("x") == p["age"] + 100 * p["dose"])
        return ~old(p) | ~p["sick"]

    case = outcome(say, SAMPLED).case
    assert case.choices == {"p": cells(1, 70, 2), "x": 270}


def test_it_is_near_a_real_row_if_none_fails():
    case = outcome(lambda case, old, p: p["age"] != 71, SAMPLED).case
    assert [*case.choices["p"].values()] in [[sick, 71, dose] for sick, _, dose in ROWS]


def impossible(case, old, p):
    case.given("no age", p["age"] > p["age"])
    return old(p)


def degenerate(case, old, p):
    case.mostly(p["age"] > p["age"])
    return old(p) == old(p)


@pytest.mark.parametrize(
    ("say", "model", "why"),
    [
        (impossible, given(), "no rows meet the premises"),
        (impossible, given(age=(0, 9)), "no rows within ends.csv meet the premises"),
        (degenerate, given(), "all rows that meet the premises are degenerate"),
    ],
)
def test_a_claim_that_speaks_of_no_row_is_vacuous(say, model, why):
    assert outcome(say, model) == Vacuous(why)
