"""What a claim demands of the scores, which models count as having some, and what a proof names."""

from dataclasses import replace
from fractions import Fraction
from types import SimpleNamespace

import pytest

import npn
from npn.model.conditions import Field
from npn.model.model import Model
from npn.model.scorecards import MOST_TERMS_FOR_Z3
from npn.model.scores import FirstThatHolds, Leaf
from npn.model.units import Unit
from npn_proofs.engines.scores.demands import demands_of, paired
from npn_proofs.engines.scores.grounds import grounds_of
from npn_proofs.engines.scores.ways import with_scores
from tests.proofs.solving.test_score_parts import THREE_CLASSES, TREES, TWO_CLASSES, way_for
from tests.proofs.solving.test_scores import ONE, amount, step, with_library
from tests.support import solver

pytestmark = pytest.mark.trusted


@pytest.mark.parametrize(
    ("number", "factors", "constant", "unknowns"),
    [
        (lambda score, y: (score + 1) * 2, [2], 2, 0),
        (lambda score, y: 3 * (score - 1), [3], -3, 0),
        (lambda score, y: (score - score) * score + 5, [], 5, 0),
        (lambda score, y: score + y * y, [1], 0, 1),
    ],
)
def test_a_comparison_is_multiplied_out(number, factors, constant, unknowns):
    (demand,) = demands_of(way_for(lambda m, p, q: number(m(p), p["y"]) >= 0, TREES))
    assert (list(demand.scores.values()), demand.constant) == (factors, constant)
    assert len(demand.unknowns) == unknowns


def test_a_score_times_a_cell_is_left_open():
    with pytest.raises(npn.Undecided):
        demands_of(way_for(lambda m, p, q: m(p) * p["y"] >= 0, TREES))


def test_a_class_that_is_a_number_counts_as_that_number():
    way = way_for(lambda m, p, q: (m(p) == 1) & (m.score(p) >= 5 * m(p)), TWO_CLASSES)
    assert demands_of(way)[-1].constant == -5


@pytest.mark.parametrize(
    ("premise", "count"),
    [
        (lambda m, p, q: (m(p) >= 1) & (m(q) <= 2), 3),
        (lambda m, p, q: (m(p) >= 1) & (m(q) >= 2), 2),
        (lambda m, p, q: (m(p) >= 1) & (m(p) <= 2), 2),
    ],
)
def test_two_demands_are_added_only_if_that_leaves_scores_which_cancel(premise, count):
    assert len(demands_of(way_for(premise, TREES))) == count


def test_only_the_same_score_of_models_with_one_outline_is_paired():
    def pairs(premise, *models):
        return paired(demands_of(way_for(premise, *models))[-1])[0]

    assert pairs(lambda m, p, q: m(p) >= m(q), TREES)
    assert not pairs(lambda m, n, p, q: m(p) >= n(p), TREES, amount(step("low", 1)))
    assert not pairs(lambda m, p, q: m.score(p, 0) >= m.score(q, 1), THREE_CLASSES)


@pytest.mark.parametrize("extra", [0, 1])
def test_a_card_is_taken_as_scores_just_if_some_unit_is_too_long_for_z3(extra):
    names = [f"b{k}" for k in range(MOST_TERMS_FOR_Z3 + extra)]
    units = Unit("short", {"b0": 1, "b1": 1}, 1), Unit("long", dict.fromkeys(names, 1), 3)
    fields = tuple(Field(name, "boolean") for name in names)
    card = Model(fields, {}, units, FirstThatHolds(("short", "long"), (0, 1, 2)))
    assert (with_scores(card) is not None) == bool(extra)


def test_a_black_box_has_no_scores():
    assert with_scores(None) is None


LINEAR = amount(Leaf(Fraction(0), (("y", ONE),)))
NO_SCORES = [None, replace(TREES, scores=())]


def grounds(*models, cvc5=False, **more):
    return grounds_of([SimpleNamespace(model=x) for x in models], solver(cvc5=cvc5), **more)


def test_the_grounds_name_just_the_methods_and_libraries_that_a_proof_rests_on():
    def named(*models, **more):
        text = grounds(*models, **more).text
        return {word for word in ("leaves", "z3", "rounding", "Rough", "not at") if word in text}

    assert grounds(*NO_SCORES, cvc5=True) == ("", None)
    assert named(TREES, *NO_SCORES) == {"leaves", "z3"}
    assert grounds(TREES, has_premises=False).text.endswith("leaves")
    assert named(TREES, LINEAR) == {"z3"}
    assert named(with_library(LINEAR, 1)) == {"z3", "rounding", "Rough"}
    assert "not at" in named(with_library(LINEAR, 1, at_hand=False))


def test_bounds_on_leaves_are_said_to_be_unconfirmed_if_cvc5_was_asked():
    assert grounds(TREES, cvc5=True).unconfirmed
    assert not grounds(TREES).unconfirmed
    assert not grounds(LINEAR, cvc5=True).unconfirmed
