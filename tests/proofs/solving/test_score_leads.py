"""When a lead breaks a claim about scores, when it clears its box, and when it leaves a doubt."""

from dataclasses import replace
from fractions import Fraction

import pytest

from npn.deadline import OutOfTime
from npn.inspection.boxes.search import Search
from npn.model.conditions import cut
from npn.model.library import TooClose
from npn.model.model import Model
from npn.model.scores import Above, Amount, Branch, Greatest, Leaf
from npn_proofs.engines.scores import by_boxes, plausible, search
from npn_proofs.engines.scores.leads import Lead
from npn_spec.language.meaning import Instance
from tests.proofs.solving.test_score_parts import way_for
from tests.proofs.solving.test_score_turns import STAIRS, found
from tests.proofs.solving.test_scores import FIELDS, ONE, TESTS, amount, step, with_library

pytestmark = pytest.mark.trusted

ZERO = Fraction(0)
ROUGH = with_library(STAIRS, 0.25)
ABSENT = with_library(STAIRS, 0.25, at_hand=False)
SAMPLE = [{"x": 0.125, "y": y, "bit": 1, "kind": "c"} for y in (0, 2)]


def y_of(lead):
    return lead.case.choices["p"]["y"]


def case_with(y, bit=0):
    cells = {"x": 0, "x is empty": 0, "y": y, "bit": bit, "kind": 0}
    return Instance(None, {"p": {name: Fraction(value) for name, value in cells.items()}})


def labels(model):
    return replace(model, read_out=Above(ONE, (0, 1)))


@pytest.fixture
def by_z3(monkeypatch):
    monkeypatch.setattr(search, "is_a_sum_of_trees", lambda model: False)


# One lead, on the models


@pytest.mark.parametrize(
    ("say", "models", "y", "verdict"),
    [
        (lambda m, p: m(p) < 2, [ROUGH], 2, "broken"),
        (lambda m, p: m(p) < 2, [ROUGH], 1, "cleared"),
        (lambda m, p: m(p) < 2, [ABSENT], 2, "open"),
        (lambda m, p: m(p) < 2, [ABSENT], 1, "open"),
        (lambda m, p: m(p) < 1.5, [ABSENT], 2, "broken"),
        (lambda m, p: m(p) <= 1.75, [ABSENT], 2, "open"),
        (lambda m, p: m(p) <= p["y"], [with_library(STAIRS, 0.25, lambda _: 0.25)], 2, "broken"),
        (lambda m, p: m(p) < p["y"], [ABSENT], 2, "open"),
        (lambda m, p: (m(p) < 1) | (m(p) < 2), [ABSENT], 2, "open"),
        (lambda m, p: (m(p) < 1) | (m(p) < 2), [ROUGH], 1, "cleared"),
        (
            lambda m, n, p: (m(p) < 1) | (n(p) < 2),
            [ROUGH, with_library(ABSENT, 1, at_hand=False)],
            2,
            "open",
        ),
        (lambda m, p: (m(p) < 2) | ~p["bit"], [ROUGH], 2, "open"),
        (lambda m, p: m(p) == 0, [labels(STAIRS)], 1, "cleared"),
        (lambda m, p: (m(p) == 0) | ~p["bit"], [labels(STAIRS)], 2, "open"),
    ],
)
def test_a_lead_clears_its_box_only_if_the_models_surely_deny_it(
    say, models, y, verdict, monkeypatch
):
    lead = Lead(case_with(y), is_typical=True)
    monkeypatch.setattr(search, "_leads", lambda *_: iter([lead]))
    if verdict == "open":
        with pytest.raises(TooClose):
            found(say, *models)
    else:
        assert found(say, *models) is (lead if verdict == "broken" else None)


# By boxes


def test_no_fault_in_the_choice_of_a_round_row_can_clear_a_box(monkeypatch):
    """Only y = 2 breaks the claim. A row with y = 0 says nothing of that box."""
    monkeypatch.setattr(
        plausible.BoxRows,
        "wishes",
        lambda rows, *_: [f"(= {rows._way.encoder.number_in(rows._row, 'y')} 0.0)"],
    )
    assert y_of(found(lambda m, p: m(p) < 2, STAIRS)) == 2


def test_a_lead_is_round_and_is_final_unless_a_real_row_could_be_nearer():
    model = amount(step("high", 1))
    lead = found(lambda m, p: m(p) < 1, model, within={"x": (0, 100)})
    assert (lead.case.choices["p"]["x"], lead.is_plausible) == (50, True)
    assert found(lambda m, p: m(p) < 2, STAIRS, within=SAMPLE).is_plausible
    assert not found(lambda m, p: m(p) != 1, STAIRS, within=SAMPLE).is_plausible


def test_a_real_row_that_is_a_close_call_and_breaks_nothing_leaves_no_doubt():
    assert found(lambda m, p: m(p) <= 2, ROUGH, within=SAMPLE) is None


def test_a_real_row_that_only_an_absent_library_could_label_is_no_counterexample():
    absent = with_library(labels(amount(step("many", 1))), 0.25, at_hand=False)
    with pytest.raises(TooClose):
        found(lambda m, p: m(p) == 0, absent, within=SAMPLE)


def test_one_row_clears_a_box_only_if_each_model_is_constant_there():
    """The second model errs only where its leaves, which differ too little to split, are higher."""
    tiny = Fraction(1, 10**40)
    nearly_flat = amount(step("many", 2 * tiny, tiny))
    rough = with_library(nearly_flat, 0.01, lambda row: 0.01 * (row["y"] == 2))
    with pytest.raises(TooClose):
        found(lambda m, n, p: m(p) + n(p) <= 0.005, amount(step("bit", 0)), rough)


def test_one_row_clears_a_box_only_if_each_of_its_cells_is_a_float():
    rough = with_library(amount(step("low", 1), step("many", 1)), 0.25)
    with pytest.raises(TooClose):
        found(lambda m, p: (3 * p["x"] == 1).implies(m(p) <= 2), rough)


def test_only_a_search_among_close_calls_of_a_difference_is_cut_short(monkeypatch):
    def agree(m, n, p):
        return m(p) <= n(p)

    twins = [with_library(labels(STAIRS), slack) for slack in (0.25, 0.125)]
    assert found(agree, *twins) is None
    monkeypatch.setattr(by_boxes, "_SPLITS_FOR_CLOSE_CALLS", 0)
    assert found(lambda m, p: m(p) <= 2, ROUGH) is None
    assert y_of(found(lambda m, p: m(p) <= m(p.setting("y", 1)), ROUGH)) == 2
    with pytest.raises(TooClose):
        found(agree, *twins)


def test_without_a_library_a_bound_has_no_slack():
    assert found(lambda m, p: (3 * p["x"] == 1).implies(m(p) <= 1), amount(step("low", 1))) is None


@pytest.mark.parametrize("gain", [0, 0.25, -0.25])
def test_two_rows_differ_in_class_only_if_they_differ_in_a_term(gain):
    scores = (Leaf(ONE),), (step("bit", 1 + gain, 1),), (Leaf(-ONE),)
    tied = Model(FIELDS, TESTS, (), Greatest((0, 1, 2)), scores)

    def say(m, p):
        return m(p.setting("bit", True)) <= m(p.setting("bit", False))

    if gain:
        assert (found(say, tied) is not None) == (gain > 0)
    else:
        assert found(say, with_library(tied, 0.25, at_hand=False)) is None


@pytest.mark.parametrize(
    ("say", "ending"),
    [
        (lambda m, p: 2 * m(p) <= 3, "is at most 2"),
        (lambda m, p: 2 * m(p) >= 1, "is at least 0"),
        (lambda m, p: m(p) <= m(p.setting("y", 1)), "by at most 1"),
        (lambda m, p: m(p) - m(p) > 0, "reached"),
    ],
)
def test_a_search_that_is_out_of_time_says_what_bound_it_has(say, ending, monkeypatch):
    def out_of_time(*_):
        raise OutOfTime

    monkeypatch.setattr(Search, "_split_for", out_of_time)
    with pytest.raises(OutOfTime, match=f"{ending}$"):
        found(say, STAIRS)


# By z3


def test_boxes_are_not_used_if_any_demand_has_a_cell_or_any_model_is_linear():
    assert (
        found(lambda m, p: (m(p) <= p["y"]) | (m(p) < 0), with_library(STAIRS, 0, at_hand=False))
        is None
    )
    linear = amount(Leaf(ZERO, (("y", ONE),)))
    assert y_of(found(lambda m, n, p: m(p) + n(p) < 4, STAIRS, linear)) == 2


@pytest.mark.usefixtures("by_z3")
def test_z3_prefers_a_row_that_breaks_the_claim_however_it_is_rounded():
    tests = {"from": cut("y", ">=", 37 * ONE), "to": cut("y", "<=", 37 * ONE)}
    peak = Model(FIELDS, tests, (), Amount(), ((Branch("from", step("to", 1), Leaf(ZERO)),),))
    lead = found(lambda m, p: m(p) <= 0, with_library(peak, 0.75, at_hand=False), within={})
    assert (y_of(lead), lead.is_plausible) == (37, False)


@pytest.mark.usefixtures("by_z3")
def test_z3_allows_just_the_rounding_times_its_factor_and_one_row_clears_no_other():
    assert found(lambda m, p: 4 * m(p) <= 9, ROUGH) is None
    with pytest.raises(TooClose):
        found(lambda m, p: 4 * m(p) <= 8.9, ROUGH)


def test_a_class_that_stands_twice_is_given_by_either_of_its_scores():
    scores = (Leaf(ZERO),), (step("some", 1, -1),), (step("many", 2, -1),)
    model = Model(FIELDS, TESTS, (), Greatest((0, 1, 0)), scores)
    assert y_of(found(lambda m, p: (m(p) != 0) | (p["y"] == 0), model)) == 2


def test_terms_that_cancel_prove_a_claim_though_the_scores_are_too_large_to_search():
    huge = amount(step("low", 2**70), step("many", 1))
    assert found(lambda m, p: (m(p) <= 0) | (m(p.setting("y", 2)) > 0), huge) is None


def test_a_case_that_only_an_absent_library_could_label_does_not_meet_a_way():
    way = way_for(lambda m, p, q: m(p) == 0, labels(ABSENT))
    for y, is_met in [(0, True), (1, False)]:
        row = case_with(y, bit=1).choices["p"]
        assert way.is_met_by(Instance(None, {"p": row, "q": row})) == is_met
