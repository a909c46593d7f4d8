"""Each step of the engine for scores by itself, above all those that drop a case for good."""

from dataclasses import replace
from fractions import Fraction

import pytest

import npn
from npn.inspection.boxes.bands import Bands, Space
from npn.inspection.boxes.pieces import Summand, pieces_of
from npn.inspection.boxes.search import Need, Search, TooHard
from npn.inspection.boxes.trees import is_a_sum_of_trees
from npn.model.conditions import Compare, cut
from npn.model.library import Library
from npn.model.scores import Above, Greatest, Leaf
from npn.model.units import Unit
from npn_proofs.engines.outcomes import Counterexample, Held
from npn_proofs.engines.scores import by_boxes
from npn_proofs.engines.scores.axes import Axes
from npn_proofs.engines.scores.demands import Demand, ScoreOf, demands_of, unlike_rows
from npn_proofs.engines.scores.ways import WayEncoder, ways_to_meet
from npn_proofs.smt.goals import example
from npn_proofs.smt.question import Question
from npn_spec.language.case import record
from tests.proofs.solving.test_scores import (
    FIELDS,
    ONE,
    TESTS,
    amount,
    settled,
    step,
    with_library,
)
from tests.support import solver

pytestmark = pytest.mark.trusted

ZERO = Fraction(0)
TREES = amount(step("low", 1), step("high", 2), step("first", 4), step("bit", 8))
TWO_CLASSES = replace(TREES, read_out=Above(ONE, (0, 1)))
THREE_CLASSES = replace(TREES, read_out=Greatest((0, 1, 2)), scores=TREES.scores * 3)


def way_for(premise, *models):
    """The first way to meet a premise about two rows."""

    def body(case):
        handles = [case.model(each) for each in models]
        rows = [case.row(name, of=handles[0]) for name in "pq"]
        case.given("premise", premise(*handles, *rows))
        return rows[0]["bit"]

    return next(ways_to_meet(Question(example(record(body)), WayEncoder()), solver()))


# Boxes


@pytest.mark.parametrize(
    ("highs", "least", "more", "is_hopeless"),
    [
        ([1, 2], 3, {}, False),
        ([1, 2], 3, {"is_strict": True}, True),
        ([1, 2], 4, {}, True),
        ([1, 2], 4, {"slack": ONE}, False),
        ([0, -1], -5, {}, False),
        ([0, -1], -5, {"needs_a_gain": True}, True),
        ([1, -1], -5, {"needs_a_gain": True}, False),
        ([1, None], -5, {}, True),
    ],
)
def test_a_need_is_hopeless_only_if_its_greatest_terms_fail_it(highs, least, more, is_hopeless):
    terms = [[] if x is None else [((), Fraction(x - 1)), ((), Fraction(x))] for x in highs]
    assert Need(terms, Fraction(least), **more).is_hopeless == is_hopeless


THIRDS = Bands(FIELDS[1], [cut("y", ">=", ONE), cut("y", ">=", 2 * ONE)])


@pytest.mark.parametrize(
    ("axis", "mask", "box"),
    [(0, 0b010, (0b010, 0b110)), (1, 0b010, (0b011, 0b010)), (1, 0b1000, None)],
)
def test_narrowing_one_of_two_ordered_axes_narrows_the_other(axis, mask, box):
    space = Space([THIRDS, THIRDS], [(0, 1)])
    assert space.narrowed((0b111, 0b111), axis, mask) == box
    assert space.narrowed((0b110, 0b111), 1, 0b001) is None


def test_cuts_are_in_the_order_of_their_numbers():
    values = [Fraction(k, 7) for k in (-9, -1, 2, 3, 5, 20)]
    bands = Bands(FIELDS[0], [cut("x", ">=", each) for each in values[::-1]])
    assert [value for value, _ in bands.cuts] == values


@pytest.mark.parametrize(("factor", "values"), [(-1, [0]), (1, [0, 2]), (2, [0, 3]), (-2, [-1, 0])])
def test_a_tree_cancels_itself_only_with_the_opposite_factor(factor, values):
    tree, conditions = [step("some", 1)], {"some": (0, 0b110)}
    first, second = (Summand(Fraction(each), tree, conditions) for each in (1, factor))
    (pieces,) = pieces_of(Space([THIRDS]), (0b111,), first, second)
    assert sorted(value for _, value in pieces) == values


def test_a_search_ends_at_its_effort():
    tree = Summand(ONE, [step("some", 1)], {"some": (0, 0b110)})
    space = Space([THIRDS])
    search = Search(space, [Need(list(pieces_of(space, (0b111,), tree)), ONE)])
    assert list(search.boxes((0b111,), 1)) == [(0b110,)]
    with pytest.raises(TooHard):
        list(search.boxes((0b111,), 0))


@pytest.mark.parametrize(
    "change",
    [
        {"scores": ()},
        {"units": (Unit("u", {"bit": 1}, 1),)},
        {"tests": TESTS | {"sum": Compare((("x", ONE), ("y", ONE)), "<", ONE)}},
        {"scores": ((step("low", 1), Leaf(ZERO, (("y", ONE),))),)},
        {
            "scores": TREES.scores * 2,
            "library": Library("Rough", (Leaf(ONE), Leaf(ONE, (("y", ONE),)))),
        },
    ],
)
def test_boxes_take_nothing_but_sums_of_trees(change):
    assert is_a_sum_of_trees(TREES)
    assert not is_a_sum_of_trees(replace(TREES, **change))


# Axes


def axes_for(premise):
    way = way_for(lambda m, p, q: (m(p) > m(q)) & premise(p, q), TREES)
    first, second = sorted(way.encoder.asked.values(), key=lambda each: each.term.row.name)
    axes = Axes(way, [first, second], solver())
    return axes, axes.of(first), axes.of(second)


def test_cells_share_an_axis_or_have_an_order_just_if_the_premises_say_so():
    axes, p, q = axes_for(lambda p, q: (p["kind"] == q["kind"]) & (p["x"] > q["x"]))
    assert (p["kind"], axes.space.orders) == (q["kind"], [(q["x"], p["x"])])
    assert len({p["x"], q["x"], p["bit"], q["bit"]}) == 4
    axes, p, q = axes_for(lambda p, q: (p["x"] == q["x"]) & (p["bit"] == q["bit"]))
    assert (p["x"], p["bit"], axes.space.orders) == (q["x"], q["bit"], [])
    axes, _, _ = axes_for(lambda p, q: (p["x"] <= q["x"]) | p.is_empty("x"))
    assert axes.space.orders == []


def test_the_box_has_just_the_bands_that_the_premises_leave():
    axes, p, q = axes_for(
        lambda p, q: (p["x"] == 1) & (p["kind"] != "b") & p["bit"] & ~(q["x"] <= 1)
    )
    assert [axes.box[each] for each in (p["x"], p["kind"], p["bit"])] == [0b0010, 0b101, 0b10]
    assert [axes.box[each] for each in (q["x"], q["kind"], q["bit"])] == [0b1100, 0b111, 0b11]


@pytest.mark.parametrize("wrong", ["_follows", "_possible_bands"])
def test_a_box_that_misses_a_case_is_noticed(wrong, monkeypatch):
    if wrong == "_follows":
        monkeypatch.setattr(Axes, wrong, lambda self, fact: not self._facts.append(fact))
    else:
        monkeypatch.setattr(f"{Axes.__module__}.{wrong}", lambda axis, _: axis.bands.filled)
    with pytest.raises(npn.InternalError):
        axes_for(lambda p, q: True)


# Demands


@pytest.fixture(scope="module")
def scores():
    """One score on two rows; another of that model; and the first of another model."""
    other = replace(THREE_CLASSES, read_out=Greatest((3, 4, 5)))
    way = way_for(lambda m, n, p, q: (m(p) > m(q)) & (n(q) == 3), THREE_CLASSES, other)
    p, q = (each for each in way.encoder.asked.values() if 0 in each.model.classes)
    (foreign,) = (each for each in way.encoder.asked.values() if 3 in each.model.classes)
    return {"p": ScoreOf(p, 0), "q": ScoreOf(q, 0), "1": ScoreOf(q, 1), "n": ScoreOf(foreign, 0)}


@pytest.mark.parametrize(
    ("form", "is_strict", "of", "is_a_gain"),
    [
        ({"p": 2, "q": -2}, True, "scores", True),
        ({"p": 2, "q": -2}, True, "labels by a cut-off", True),
        ({"p": 1, "q": -1, None: Fraction(-1, 2)}, False, "scores", True),
        ({"p": 1, "q": -1}, False, "scores", False),
        ({"p": 1, "q": -1, None: Fraction(1, 2)}, True, "scores", False),
        ({"p": 1, "q": -1}, True, "anything", False),
        ({"p": 2, "q": -1}, True, "scores", False),
        ({"p": 1, "q": 1}, True, "scores", False),
        ({"p": 1, "1": -1}, True, "scores", False),
        ({"p": 1, "n": -1}, True, "scores", False),
        ({"p": 1, "q": -1, "number_1": 1}, True, "scores", False),
    ],
)
def test_only_one_score_that_is_greater_on_one_row_needs_a_gain(
    scores, form, is_strict, of, is_a_gain
):
    demand = Demand({scores.get(key, key): Fraction(x) for key, x in form.items()}, is_strict, of)
    assert demand.gain == ((scores["p"], scores["q"]) if is_a_gain else None)


@pytest.mark.parametrize(
    ("premise", "model", "has_a_gain"),
    [
        (lambda m, p, q: m(p) > m(q), TWO_CLASSES, True),
        (lambda m, p, q: (m(p) > 3) & (m(q) <= 3), TREES, True),
        (lambda m, p, q: (m(p) >= 3) & (m(q) < 3), TREES, True),
        (lambda m, p, q: (m(p) >= 3) & (m(q) <= 3), TREES, False),
        (lambda m, p, q: (m(p) == 1) & (m.score(q) <= 1), TWO_CLASSES, False),
        (lambda m, p, q: m(p) > m(q), THREE_CLASSES, False),
    ],
)
def test_two_demands_add_up_to_a_gain_only_if_they_are_of_one_kind(premise, model, has_a_gain):
    demands = demands_of(way_for(premise, model))
    assert len(demands[0].scores) > 1  # the sum, in which the terms cancel, stands first
    assert any(each.gain for each in demands) == has_a_gain


def test_a_label_demands_its_side_of_the_cut_off():
    (demand,) = demands_of(way_for(lambda m, p, q: m(p) == 1, TWO_CLASSES))
    assert (list(demand.scores.values()), demand.constant, demand.is_strict) == ([1], -1, True)


def test_only_rows_of_two_classes_of_one_model_must_differ_in_a_term():
    other = replace(THREE_CLASSES, read_out=Greatest((3, 4, 5)))
    assert len(unlike_rows(way_for(lambda m, p, q: m(p) > m(q), THREE_CLASSES))) == 1
    assert not unlike_rows(way_for(lambda m, p, q: m(p) == m(q), THREE_CLASSES))
    assert not unlike_rows(way_for(lambda m, p, q: m(p) > m(q), TWO_CLASSES))
    way = way_for(lambda m, n, p, q: (m(p) == 0) & (n(q) == 5), THREE_CLASSES, other)
    assert not unlike_rows(way)


# Close calls


def test_one_row_speaks_for_a_box_only_if_every_term_is_constant_there():
    axes, p, _ = axes_for(lambda p, q: True)
    asked = next(each for each, _ in axes._of_cell)
    box = list(axes.box)
    box[p["kind"]], box[p["bit"]] = 0b110, 0b01
    for x, is_constant in [(0b1010, True), (0b0001, True), (0b0011, False)]:
        box[p["x"]] = x
        assert by_boxes._is_constant(asked, axes, tuple(box)) == is_constant


def test_terms_that_cancel_in_one_row_of_a_box_do_not_clear_the_others():
    """The library errs just where y is 2, in a term that both rows share."""
    model = amount(step("bit", 1), step("bit", -1), step("many", 5))
    rough = with_library(model, 0.01, lambda row: -0.001 * (row["bit"] and row["y"] == 2))

    def say(case, m, p):
        return m(p.setting("bit", True)) >= m(p)

    try:
        assert type(settled(say, rough)) is not Held
    except npn.Undecided:
        assert type(settled(say, model)) is Held


def test_a_rule_and_a_model_with_scores_can_stand_in_one_claim():
    rule = npn.Rule(FIELDS, ((TESTS["low"], True),), False)

    def say(case, m, is_low, p):
        return is_low(p).implies(m(p) >= 1)

    assert type(settled(say, amount(step("low", 1)), rule)) is Held
    assert type(settled(say, amount(step("high", 1)), rule)) is Counterexample
