"""`--robust` against a grid of all the rows nearby, by the search by boxes and by z3."""

import json
from dataclasses import replace
from fractions import Fraction
from itertools import product
from random import Random

import pytest

import npn
from npn.inspection.boxes import flips
from npn.model.bounds import table_of
from npn.model.scores import Leaf
from npn_proofs.engines import nearby
from npn_spec.language.meaning import Instance
from npn_spec.language.models import given_as
from npn_spec.robustness import radii_of, robustness
from tests.proofs.models.examples import OLD
from tests.proofs.models.test_score_questions import (
    STEPS,
    classifier,
    entry_of,
    lines_of,
    replay,  # noqa: F401
)
from tests.proofs.solving.test_scores import ROWS, amount, random_model, step, with_library

pytestmark = pytest.mark.trusted

KEPT = {"signal": None, "truth_digits": None}
HIGH = classifier(amount(step("high", 1, -1)))


def question(model, rows, radius, signal=None, **named):
    given = given_as("m.txt", model, signal)
    table = table_of(rows, given.schema)
    points = [table.row(k) for k in range(table.height)]
    return robustness(given, points, "rows.csv", radii_of(given, named, radius), KEPT)


def at(*xs):
    return [{"x": x, "y": 0, "bit": 0, "kind": "a"} for x in xs]


def rows_near(row, radius):
    xs = [None] if row["x"] is None else [row["x"] + k / 4 for k in range(-6, 7)]
    grid = product(xs, range(row["y"] - int(radius), row["y"] + int(radius) + 1))
    return [row | {"x": x, "y": y} for x, y in grid if x is None or abs(x - row["x"]) <= radius]


@pytest.mark.parametrize("seed", range(24))
def test_the_rows_that_flip_are_those_with_a_neighbour_of_another_label(seed, monkeypatch):
    random, by_boxes = Random(seed), seed >= 4
    if not by_boxes:
        monkeypatch.setattr(nearby, "is_a_sum_of_trees", lambda model: False)
    model, radius = random_model(random), random.choice([0, 0.5, 1, 1.5])
    rows = random.choices(ROWS, k=14 if by_boxes else 4)
    signal = "1" if seed % 3 == 0 else None
    labels = given_as("", model, signal).model.predict
    flipping = [k for k, x in enumerate(rows, 1) if len(set(labels(rows_near(x, radius)))) > 1]
    entry = entry_of(question(model, rows, radius, signal))
    assert (entry["id"], entry["flipping_rows"], entry["undecided_rows"]) == (
        "robust",
        flipping,
        [],
    )
    assert entry["verdict"] == ("refuted" if flipping else "proved")


def test_a_number_moves_by_its_radius_inclusive_and_an_empty_cell_stays():
    rows = at(0.5, 0.75, 1.5, 1.75, None, 0.75)
    assert entry_of(question(HIGH, rows, 0.5))["flipping_rows"] == [2, 3, 6]
    assert entry_of(question(HIGH, rows, 9, x=0.5))["flipping_rows"] == [2, 3, 6]
    assert entry_of(question(HIGH, rows, None, y=9))["verdict"] == "proved"


def test_a_network_and_a_linear_model_are_asked_too():
    patients = [{"sick": 1, "age": age, "dose": 0} for age in (62, 63, 66, 67)]
    assert entry_of(question(npn.load_model(OLD), patients, 2.5))["flipping_rows"] == [2, 3]
    line = classifier(amount(Leaf(Fraction(-1), (("y", Fraction(1)),))))
    rows = [ROWS[0] | {"y": y} for y in range(4)]
    assert entry_of(question(line, rows, 1))["flipping_rows"] == [2, 3]


@pytest.mark.parametrize(
    ("error", "at_hand", "expected"),
    [(0, True, ([], [])), (0.005, True, ([1], [])), (0, False, ([], [1]))],
)
def test_a_close_call_goes_to_the_library_or_stays_open(error, at_hand, expected):
    close = classifier(amount(step("high", "-0.001", -1)))
    entry = entry_of(
        question(with_library(close, 0.01, lambda _: error, at_hand=at_hand), at(1, 0), 0.5)
    )
    assert (entry["flipping_rows"], entry["undecided_rows"]) == expected
    assert (entry["verdict"] == "proved") == (expected == ([], []))


def test_too_many_close_calls_stay_open(monkeypatch):
    monkeypatch.setattr(flips, "_MOST_CLOSE_CALLS", 1)
    close = with_library(classifier(amount(step("high", "-0.001", -1))), 0.01)
    assert entry_of(question(close, at(1), 0.5))["undecided_rows"] == [1]


def test_rows_that_are_out_of_time_are_left_open():
    entry = entry_of(question(HIGH, at(1, 1.25), 0.5), seconds=1e-9)
    assert (entry["verdict"], entry["undecided_rows"]) == ("undecided", [1, 2])
    assert "1, 2" in lines_of(entry)


def test_a_row_flips_only_by_a_witness_that_replays(monkeypatch):
    monkeypatch.setattr(flips.Flips, "near", lambda _, row, radii: row | {"x": Fraction(2)})
    entry = entry_of(question(HIGH, at(0, 1), 1))
    assert (entry["flipping_rows"], entry["undecided_rows"]) == ([2], [1])


def test_a_row_that_is_not_listed_refutes_nothing():
    claim = question(HIGH, at(0), 0.5)
    original, moved = (claim.rows[0] | {"x": Fraction(x)} for x in (1, 1.5))
    assert claim.unmet_premises(Instance(None, {"original": original, "moved": moved}), ())


def test_its_witness_replays_without_the_rows(replay):  # noqa: F811
    witness = entry_of(question(HIGH, at(0, 0.75), 0.5))["witness"]
    assert replay(witness, HIGH) == (True, False)
    assert replay(witness, replace(HIGH, scores=((step("some", 1),),)))[0] is False
    narrower = json.loads(json.dumps(witness))
    narrower["question"]["radii"]["x"] = "0.1"
    assert replay(narrower, HIGH)[0] is False


@pytest.mark.parametrize(
    ("model", "radius", "named"),
    [
        (STEPS, 1, {}),
        (HIGH, -1, {}),
        (HIGH, "far", {}),
        (HIGH, 1, {"kind": 1}),
        (HIGH, 1, {"z": 1}),
    ],
)
def test_a_question_without_a_meaning_is_refused(model, radius, named):
    with pytest.raises(npn.InvalidInput):
        question(model, at(0), radius, **named)
