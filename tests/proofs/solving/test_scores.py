"""The engine for scores against brute force, by both of its searches, with and without rounding."""

from dataclasses import replace
from fractions import Fraction
from itertools import product
from random import Random

import numpy as np
import pytest

import npn
from npn.deadline import OutOfTime
from npn.inspection.boxes import search as boxes
from npn.model.conditions import Count, Field, OneOf, cut
from npn.model.library import Answers, Library, TooClose
from npn.model.model import Model
from npn.model.rule.rule import Rule
from npn.model.scores import Above, Amount, Branch, Greatest, Leaf
from npn_proofs.engines import arithmetic
from npn_proofs.engines.outcomes import Counterexample, Held, Vacuous
from npn_proofs.engines.scores import by_boxes, plausible, search
from npn_proofs.smt.solver import Solver, SolverSettings
from npn_spec.language.case import record

pytestmark = pytest.mark.trusted

ONE = Fraction(1)
FIELDS = (
    Field("x", "real", may_be_empty=True),
    Field("y", "integer"),
    Field("bit", "boolean"),
    Field("kind", "category", ("a", "b", "c")),
)
XS, YS = [0, 0.5, 1, 1.5, 2], [0, 1, 2]
ROWS = [
    dict(zip(("x", "y", "bit", "kind"), cells, strict=True))
    for cells in product([None, *XS], YS, (0, 1), "abc")
]
WITHIN = {"x": (0, 2), "y": (0, 2)}
TESTS = {
    "low": cut("x", "<", ONE),
    "high": cut("x", ">", ONE),
    "some": cut("y", ">=", ONE),
    "many": cut("y", ">=", 2 * ONE),
    "first": OneOf("kind", ("a",)),
    "ends": OneOf("kind", ("a", "c")),
}


def random_tree(random, depth=2):
    if depth == 0:
        return Leaf(Fraction(random.randint(-2, 2), 2))
    sides = [random_tree(random, random.randint(0, depth - 1)) for _ in range(2)]
    return Branch(random.choice([*TESTS, "bit"]), *sides)


def random_model(random):
    read_out = random.choice([Above(Fraction(0), (0, 1)), Greatest((0, 1, 2))])
    count = 3 if isinstance(read_out, Greatest) else 1
    scores = [[random_tree(random) for _ in range(random.randint(1, 3))] for _ in range(count)]
    return Model(FIELDS, TESTS, (), read_out, tuple(map(tuple, scores)))


def with_library(model, slack, error=lambda cells: 0, *, at_hand=True):
    """A library that adds `error` to each exact score."""

    def ask(cells):
        rows = [dict(zip(cells, row, strict=True)) for row in zip(*cells.values(), strict=True)]
        scores = np.atleast_2d(model.score(rows).T) + [error(row) for row in rows]
        if isinstance(model.read_out, Above):
            return Answers(scores, (scores[0] > model.read_out.cut_off).astype(int))
        return Answers(scores, scores.argmax(axis=0) if model.classes else None)

    rounding = (Leaf(Fraction(slack)),) * len(model.scores)
    return replace(model, library=Library("Rough", rounding, ask if at_hand else None))


def settled(say, *models, within=WITHIN):
    def body(case):
        handles = [case.model(each, within=within) for each in models]
        return say(case, *handles, case.row("p", of=handles[0]))

    statement = record(body)
    outcome = arithmetic.prove(statement, Solver(SolverSettings(), "test"))
    if isinstance(outcome, Counterexample):
        assert outcome.case.meaning()(statement.premise & ~statement.conclusion)
    return outcome


def score_of(model, row):
    return model.score(row, 0 if len(model._given.model.scores) > 1 else None)


def raised(case, m, p):
    q = p.setting("x", higher := case.number("higher"))
    case.given("raised", (higher > p["x"]) & m.within(q))
    return q


def owner_rises(case, m, p):
    case.given("owner", (p["kind"] == "a") & (p["y"] + 2 * p["x"] <= 3))
    return score_of(m, raised(case, m, p)) >= score_of(m, p)


def two_rows(case, m, p):
    q = case.row("q", of=m)
    case.given("alike", (q["x"] == p["x"]) & (q["bit"] == p["bit"]) & (q["y"] >= p["y"]))
    case.given("kinds", (q["kind"] == p["kind"]) & (p["kind"] != "b"))
    return m(q) >= m(p)


def pairs(column, values):
    return [(p, p | {column: v}) for p in ROWS for v in values]


RAISED = [(p, q) for p, q in pairs("x", XS) if p["x"] is not None and q["x"] > p["x"]]
CLAIMS = [
    (
        lambda case, m, p: m(raised(case, m, p)) >= m(p),
        lambda label, score: all(label(q) >= label(p) for p, q in RAISED),
    ),
    (
        owner_rises,
        lambda label, score: all(
            score(q) >= score(p) for p, q in RAISED if p["kind"] == "a" and p["y"] + 2 * p["x"] <= 3
        ),
    ),
    (
        lambda case, m, p: m(p.setting("kind", "b")) == m(p),
        lambda label, score: all(label(p) == label(q) for p, q in pairs("kind", "b")),
    ),
    (
        lambda case, m, p: abs(score_of(m, p.setting("x", None)) - score_of(m, p)) <= 1,
        lambda label, score: all(abs(score(p) - score(q)) <= 1 for p, q in pairs("x", [None])),
    ),
    (
        lambda case, m, p: 2 * score_of(m, p) < p["bit"].pick(3, 1),
        lambda label, score: all(2 * score(p) < (3 if p["bit"] else 1) for p in ROWS),
    ),
    (
        lambda case, m, p: score_of(m, p) <= p["y"],
        lambda label, score: all(score(p) <= p["y"] for p in ROWS),
    ),
    (
        two_rows,
        lambda label, score: all(
            label(q) >= label(p) for p, q in pairs("y", YS) if q["y"] >= p["y"] and p["kind"] != "b"
        ),
    ),
]


def answers_of(model):
    labels, scores = model.predict(ROWS), model.score(ROWS).reshape(len(ROWS), -1)[:, 0]
    places = {tuple(row.values()): place for place, row in enumerate(ROWS)}
    return (lambda row, x=x: x[places[tuple(row.values())]] for x in (labels, scores))


@pytest.mark.parametrize("uses_boxes", [True, False])
@pytest.mark.parametrize("seed", range(42))
def test_a_claim_is_proved_just_if_it_holds_of_every_row(seed, uses_boxes, monkeypatch):
    if not uses_boxes:
        monkeypatch.setattr(search, "is_a_sum_of_trees", lambda model: False)
    model, (say, holds) = random_model(Random(seed)), CLAIMS[seed % len(CLAIMS)]
    assert type(settled(say, model)) is (Held if holds(*answers_of(model)) else Counterexample)


@pytest.mark.parametrize("seed", range(21))
def test_no_claim_is_proved_that_the_librarys_rounding_breaks(seed):
    model, (say, holds) = random_model(Random(seed)), CLAIMS[seed % len(CLAIMS)]
    label, score = answers_of(model)
    shift = 2.0**-10 * Random(seed).choice([-1, 1])
    rough = with_library(model, 2.0**-9, lambda row: shift)
    is_above = isinstance(model.read_out, Above)
    is_true = holds(
        lambda p: score(p) + shift > 0 if is_above else label(p), lambda p: score(p) + shift
    )
    try:
        outcome = settled(say, rough)
    except npn.Undecided:
        assert is_true or seed % len(CLAIMS) == 5  # z3 tries only one close call
    else:
        assert type(outcome) is (Held if is_true else Counterexample)


def step(signal, then, otherwise=0):
    return Branch(signal, Leaf(Fraction(then)), Leaf(Fraction(otherwise)))


def amount(*terms):
    return Model(FIELDS, TESTS, (), Amount(), (terms,))


def rises(case, m, p):
    return m(p.setting("y", 2)) >= m(p)


@pytest.mark.parametrize("uses_boxes", [True, False])
@pytest.mark.parametrize("at_hand", [True, False])
def test_terms_that_each_rise_prove_more_than_the_slack_would(uses_boxes, at_hand, monkeypatch):
    if not uses_boxes:
        monkeypatch.setattr(search, "is_a_sum_of_trees", lambda model: False)
    each_rises = amount(step("some", 1), step("many", 1), step("low", 5))
    outcome = settled(rises, with_library(each_rises, 100, at_hand=at_hand))
    assert "Rough" in outcome.coverage.text
    only_the_sum = amount(step("many", 1), step("many", -1), step("low", 5))
    assert type(settled(rises, only_the_sum)) is Held
    with pytest.raises(npn.Undecided):
        settled(rises, with_library(only_the_sum, 0.001, at_hand=at_hand))


def test_a_close_call_is_tried_on_the_library_or_stays_open():
    model = amount(step("many", 1))

    def at_most_one(case, m, p):
        return m(p) <= 1

    assert type(settled(at_most_one, with_library(model, 0.01))) is Held
    assert (
        type(settled(at_most_one, with_library(model, 0.01, lambda row: 0.001))) is Counterexample
    )
    for exact in (model, amount(step("many", "1.001"))):
        with pytest.raises(npn.Undecided):
            settled(at_most_one, with_library(exact, 0.01, at_hand=False))
    beyond = with_library(amount(step("many", "1.02")), 0.01, at_hand=False)
    assert type(settled(at_most_one, beyond)) is Counterexample


@pytest.mark.parametrize(
    "limit", [(search, "_MOST_CLOSE_CALLS"), (by_boxes, "_SPLITS_FOR_CLOSE_CALLS")]
)
def test_too_many_close_calls_stay_open(limit, monkeypatch):
    def agree(case, first, second, p):
        return first(p) == second(p)

    tied = replace(amount(step("many", 1), step("low", -1)), read_out=Above(Fraction(0), (0, 1)))
    twins = with_library(tied, 0.01), with_library(tied, 0.02)
    assert type(settled(agree, *twins)) is Held
    monkeypatch.setattr(*limit, 0)
    with pytest.raises(npn.Undecided):
        settled(agree, *twins)


def test_a_linear_models_slack_grows_with_its_cells():
    model = amount(Leaf(Fraction(0), (("y", ONE),)))
    rounding = (Leaf(Fraction(0), (("y", Fraction(1, 100)),)),)
    rough = replace(model, library=Library("Rough", rounding))
    within = {"y": (-10, 10)}
    for sign in (1, -1):
        outcome = settled(lambda case, m, p, s=sign: s * m(p) <= 10.1, rough, within=within)
        assert type(outcome) is Held
        with pytest.raises(npn.Undecided):
            settled(lambda case, m, p, s=sign: s * m(p) <= 10.09, rough, within=within)


def test_two_models_are_one_only_if_their_parts_and_their_libraries_are():
    def agree(case, first, second, p):
        return first(p) == second(p)

    model = amount(step("many", 1), step("low", 2))
    first, twin = (with_library(model, 0.01, at_hand=False) for _ in range(2))
    assert type(settled(agree, first, twin)) is Held
    with pytest.raises(npn.Undecided):
        settled(agree, first, replace(twin, library=replace(twin.library, name="Other")))
    assert type(settled(agree, model, amount(step("many", 1), step("high", 2)))) is Counterexample


def test_premises_that_no_row_meets_by_its_score_are_vacuous():
    def say(case, m, p):
        case.given("large", m(p) > 1)
        return p["bit"]

    assert type(settled(say, amount(step("many", 1)))) is Vacuous


def test_a_witness_starts_from_a_real_row_and_moves_by_a_round_amount():
    model = Model(FIELDS, TESTS, (), Above(Fraction(0), (False, True)), ((step("high", 0, 1),),))
    sample = [{"x": x, "y": 1, "bit": 1, "kind": "c"} for x in (2, 0.125)]
    found = settled(lambda case, m, p: m(raised(case, m, p)) | ~m(p), model, within=sample)
    assert found.case.choices == {
        "p": {"x": Fraction(1, 8), "x is empty": 0, "y": 1, "bit": 1, "kind": 2},
        "higher": 2,
    }


@pytest.mark.parametrize(
    "say", [lambda case, m, p: m(p) * p["y"] >= 0, lambda case, m, p: m(p.setting("x", m(p))) >= 0]
)
def test_what_is_no_sum_of_scores_is_left_open(say):
    with pytest.raises(npn.Undecided):
        settled(say, amount(step("many", 1)))


def test_a_search_that_runs_out_of_time_gives_the_bound_that_it_reached(monkeypatch):
    def at_the_first_split(*_):
        raise OutOfTime

    monkeypatch.setattr(boxes.Search, "_split_for", at_the_first_split)
    with pytest.raises(OutOfTime, match=r"at most 3\b"):
        settled(lambda case, m, p: m(p) <= 2.5, amount(step("low", 1), step("high", 2)))


@pytest.mark.parametrize("seed", range(12))
def test_a_long_card_of_tiers_is_settled_by_its_terms_as_by_every_row(seed):
    random = Random(seed)
    cuts = [cut("y", ">=", Fraction(k, 15)) for k in range(1, 26)]
    others = [(random.randint(-2, 9), each) for each in TESTS.values()]
    terms = (*((random.randint(0, 1), each) for each in cuts), *others)
    cases = ((Count(terms, random.randint(15, 25)), 2), (Count(terms, random.randint(0, 14)), 1))
    card, (say, holds) = Rule(FIELDS, cases, 0), CLAIMS[[0, 2, 6][seed % 3]]
    labels = dict(zip(map(str, ROWS), card.predict(ROWS), strict=True))
    assert search.with_scores(npn.load_model(card)).scores
    is_true = holds(lambda row: labels[str(row)], None)
    assert type(settled(say, card)) is (Held if is_true else Counterexample)


@pytest.mark.parametrize("finds_round_cases", [True, False])
def test_a_band_of_one_float_is_not_cleared_by_the_answer_for_its_neighbour(
    monkeypatch, finds_round_cases
):
    def stump(cut_off):
        tests, tree = {"t": cut("x", ">", Fraction(cut_off))}, Branch("t", Leaf(ONE), Leaf(-ONE))
        return with_library(Model(FIELDS, tests, (), Above(Fraction(0), (0, 1)), ((tree,),)), 0)

    def agree(case, first, second, p):
        return first(p) == second(p)

    models = stump("1.5"), stump("1.5000000000000002")
    if finds_round_cases:
        assert isinstance(settled(agree, *models), Counterexample)
        return
    between = Fraction("1.5000000000000001")  # as a float, it is 1.5
    monkeypatch.setattr(plausible, "_round_values", lambda *_: [between])
    with pytest.raises(TooClose):
        settled(agree, *models)


@pytest.mark.parametrize("is_empty", [True, False])
def test_only_a_filled_cell_adds_to_the_rounding(is_empty):
    def is_on(case, m, p):
        case.given("cell", p.is_empty("x") if is_empty else ~p.is_empty("x"))
        return m(p) == 1

    score = Leaf(ONE, (("x", Fraction(0)),))
    library = Library("Rough", (Leaf(Fraction(0), (("x", ONE),)),))
    model = Model(FIELDS, {}, (), Above(Fraction(0), (0, 1)), ((score,),), library=library)
    if is_empty:
        assert isinstance(settled(is_on, model), Held)
    else:
        with pytest.raises(TooClose):
            settled(is_on, model)
