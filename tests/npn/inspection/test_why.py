"""`npn predict --why`: its reasons against brute force, its checks against falsehoods."""

import random
from dataclasses import replace
from fractions import Fraction

import pytest

import npn
from npn.deadline import OutOfTime
from npn.errors import InternalError
from npn.inspection.reasons import Reasons
from npn.inspection.solver_reasons import SolverReasons
from npn.model.smt import Session
from tests.npn.explained import GRIDS, every_row, labels_of, random_inputs, random_network
from tests.support import EXAMPLES, network, run_npn, write

LUNG = EXAMPLES / "lung-2021.json"


@pytest.fixture
def why(tmp_path):
    def run(model, rows, *options):
        model.save(tmp_path / "model.json")
        rows = write(tmp_path / "rows.csv", rows)
        return run_npn("predict", tmp_path / "model.json", rows, "--why", *options)

    return run


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(30))
def test_reasons_agree_with_brute_force(seed):
    draw = random.Random(seed)
    inputs = random_inputs(draw)
    model, rows = random_network(inputs, draw), every_row(inputs)
    labelled = list(zip(rows, labels_of(model, rows), strict=True))
    reasons = Reasons(npn.load_model(model))
    for row, label in draw.sample(labelled, 12):
        reason = reasons.of(row)
        opposed = [other for other, its in labelled if its != label]
        changes = [{name for name in row if other[name] != row[name]} for other in opposed]
        forcing = set(reason.forcing)
        assert reason.label == label
        assert all(change & forcing for change in changes)
        assert all(any(change & forcing == {cell} for change in changes) for cell in forcing)
        if not opposed:
            assert reason.flip is None
            continue
        flipped = row | reason.flip
        assert len(reason.flip) == min(map(len, changes))
        smallest = [sorted(change) for change in changes if len(change) == len(reason.flip)]
        assert list(reason.flip) == max(smallest)
        assert labels_of(model, [flipped]) == [1 - label]
        for each in (each for each in inputs if each.name in reason.flip):
            old, new = row[each.name], flipped[each.name]
            nearer = [value for value in GRIDS[each.type] if abs(value - old) < abs(new - old)]
            assert set(labels_of(model, [flipped | {each.name: v} for v in nearer])) == {label}


@pytest.mark.parametrize("seed", range(10))
def test_no_row_on_a_grid_belies_a_reason_about_sums(seed):
    draw = random.Random(seed)
    inputs = random_inputs(draw)
    model, rows = random_network(inputs, draw, sums=True), every_row(inputs)
    labelled = list(zip(rows, labels_of(model, rows), strict=True))
    reasons = Reasons(npn.load_model(model))
    for row, label in draw.sample(labelled, 6):
        reason = reasons.of(row)
        for other in (other for other, its in labelled if its != label):
            change = {name for name in row if other[name] != row[name]}
            assert change & set(reason.forcing)
            assert len(change) >= len(reason.flip)


def cells(**values):
    return {name: Fraction(value) for name, value in values.items()}


ROW = cells(age=60, pack_years=10, years_quit=3)
SCREENED = cells(age=60, pack_years=40, years_quit=3)


def check_exactly(reasons, reason):
    reasons.check_exactly(ROW, reason)


def check_by_solver(reasons, reason):
    with reasons._search._about(ROW):
        reasons._search._check_by_solver(reason)


@pytest.mark.parametrize(
    ("check", "falsehood"),
    [
        (check_exactly, {"label": 1, "forcing": {}, "flip": None}),
        (check_exactly, {"flip": cells(pack_years=19)}),
        (check_exactly, {"flip": cells(pack_years="20.5")}),
        (check_exactly, {"forcing": {"pack_years": ROW}}),
        (check_exactly, {"forcing": {"pack_years": SCREENED, "age": SCREENED}}),
        (check_by_solver, {"forcing": {"age": SCREENED}}),
        (check_by_solver, {"forcing": {}}),
        (check_by_solver, {"flip": cells(pack_years=20, age=61)}),
        (check_by_solver, {"flip": None}),
    ],
)
def test_a_false_reason_is_caught(check, falsehood):
    reasons = Reasons(npn.load_model(LUNG))
    true = reasons.of(ROW)
    check(reasons, true)
    with pytest.raises(InternalError):
        check(reasons, replace(true, **falsehood))


@pytest.mark.parametrize("flip", [cells(age=61), cells(pack_years=20, age=61)])
def test_a_search_that_goes_wrong_prints_nothing(flip, why, monkeypatch):
    monkeypatch.setattr(SolverReasons, "_smallest_flip", lambda *_: flip)
    ran = why(npn.load(LUNG), "age,pack_years,years_quit\n60,10,3\n")
    assert (ran.exit_code, ran.stdout) == (2, "")


def test_like_rows_share_z3s_work_but_not_their_cells(why, monkeypatch):
    calls, ask = [], Session.solve
    monkeypatch.setattr(Session, "solve", lambda *args: calls.append(1) or ask(*args))
    header = "age,pack_years,years_quit\n"
    why(npn.load(LUNG), header + "52,40,3\n")
    for_one_row = len(calls)
    ran = why(npn.load(LUNG), header + "52,40,3\n79,25,0\n")
    assert len(calls) == 2 * for_one_row
    assert "row 2: 1\n  forced by: age=79, pack_years=25, years_quit=0\n" in ran.stdout


@pytest.mark.parametrize(
    ("type", "low", "high", "old", "new"),
    [
        ("integer", 50, 80, "52", "49"),
        ("integer", 50, 80, "79", "81"),
        ("integer", 50, 80, "99", "80"),
        ("real", 36, 38, "37.6", "38.1"),
        ("real", 36, 38, "38", "38.1"),
        ("real", 36, 38, "30.123456", "36"),
        ("real", "1/3", 1, "0", "0.334"),
        ("real", "1/3", "1/3", "0", "1/3"),
        ("real", 0, 1700000000, "1699999999", "1700000001"),
    ],
)
def test_new_values_are_nearest_and_round(type, low, high, old, new, why):
    units = ("a", {"x": 1}, low), ("b", {"x": -1}, f"-{high}"), ("c", {"a": 1, "b": 1}, 2)
    assert f"flipped by: x {old} -> {new}\n" in why(network(*units, x=type), f"x\n{old}\n").stdout


def test_a_constant_label_needs_no_cell(why):
    units = ("a", {"x": 1}, 1), ("b", {"x": -1}, 0), ("c", {"a": 1, "b": 1}, 1)
    assert "flipped by: no change" in why(network(*units, x="integer"), "x\n3\n").stdout
    assert "flipped by: x 3 -> 0.99\n" in why(network(*units, x="real"), "x\n3\n").stdout
    assert "forced by: no cell" in why(network(("u", {}, 0), x="real"), "x\n3\n").stdout


def test_a_fraction_in_an_integer_column_is_explained_with_a_warning(why):
    ran = why(network(("u", {"x": 1}, 21), x="integer"), "x\n20.5\n")
    assert ran.stdout == "row 1: 0\n  forced by: x=20.5\n  flipped by: x 20.5 -> 21\n"
    assert "takes it to be real" in ran.stderr


def test_why_goes_with_explain(why):
    ran = why(network(("u", {"x": 1}, 2), x="integer"), "x\n5\n", "--explain", "--timeout", 600)
    assert ran.stdout.endswith("  flipped by: x 5 -> 1\n  fires +3  u = x >= 2\n")


def test_out_of_time_keeps_the_rows_that_were_done(why, monkeypatch):
    in_time = Reasons.of

    def late_for_seven(self, row):
        if row["x"] == 7:
            raise OutOfTime
        return in_time(self, row)

    model = network(("u", {"x": 1}, 2), x="integer")
    assert why(model, "x\n5\n", "--timeout", 1e-9).exit_code == 3
    monkeypatch.setattr(Reasons, "of", late_for_seven)
    ran = why(model, "x\n5\n7\n")
    assert (ran.exit_code, ran.stdout.count("row ")) == (3, 1)
    assert "after 1 of 2 rows" in ran.stderr


def test_an_unknown_column_gets_the_nearest_name(why):
    ran = why(npn.load(LUNG), "age,pack_yaers,years_quit\n1,2,3\n")
    assert (ran.exit_code, "the nearest is 'pack_yaers'" in ran.stderr) == (2, True)


def test_a_scorecard_that_takes_many_changes():
    """With z3's own cardinality constraint, this takes minutes."""
    points = {f"b{k}": 1 + k % 5 for k in range(30)}
    model = network(("u", points, 45), **dict.fromkeys(points, "boolean"))
    assert len(Reasons(npn.load_model(model)).of(dict.fromkeys(points, Fraction(0))).flip) == 10
