"""`npn diff`: its regions against brute force, its checks against falsehoods, and its words."""

import random
from dataclasses import replace
from fractions import Fraction

import numpy as np
import pytest

import npn
from npn.data.containers import sample_of
from npn.deadline import OutOfTime
from npn.errors import InternalError
from npn.inspection.differences import find_differences
from npn.inspection.equality import schema_read_by
from npn.inspection.inequalities import inequality
from npn.inspection.regions import Region
from npn.inspection.solver_regions import SolverPair
from npn.inspection.wording import condition_texts
from npn.model.conditions import Field
from npn.model.network.tidy import renamed
from npn.model.ranges import Bounds, Range, bounds_of_sample
from npn.model.schema import Schema
from tests.npn.explained import every_row, labels_of, random_inputs, random_network
from tests.support import EXAMPLES, network, run_npn, write
from tests.targets import balanced

OLD, NEW = EXAMPLES / "lung-2013.json", EXAMPLES / "lung-2021.json"
TYPES = dict.fromkeys(["age", "pack_years", "years_quit"], "integer")


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def models(*sources):
    return map(npn.load_model, sources)


def diff(first, second, *options):
    first.save("a.json")
    second.save("b.json")
    return run_npn("diff", "a.json", "b.json", *options)


def assert_covers_just_the_differences(found, first, second, rows):
    assert found.is_complete
    for row, one, other in zip(rows, labels_of(first, rows), labels_of(second, rows), strict=True):
        said = {each.region.labels[0] for each in found.listed if row in each.region}
        assert said == (set() if one == other else {one})


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(25))
def test_regions_are_exact_and_as_large_as_can_be(seed):
    draw = random.Random(seed)
    inputs = random_inputs(draw)
    first, second = random_network(inputs, draw), random_network(inputs, draw)
    found = find_differences(*models(first, second), Bounds(), 1000)
    rows = every_row(inputs)
    assert_covers_just_the_differences(found, first, second, rows)
    labelled = list(zip(rows, labels_of(first, rows), labels_of(second, rows), strict=True))
    for region in (each.region for each in found.listed):
        wrong = [row for row, a, b in labelled if a == b or a != region.labels[0]]
        for condition in region.conditions:
            rest = tuple(each for each in region.conditions if each != condition)
            step = (
                Fraction(1, 2)
                if "real" in {found.schema.fields[x].type for x, _ in condition.terms}
                else 1
            )
            looser = replace(condition, bound=condition.bound - step)
            assert any(row in Region((*rest, looser), (0, 1)) for row in wrong)
        others = [each.region for each in found.listed if each.region != region]
        assert any(row in region and not any(row in each for each in others) for row in rows)


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(15))
def test_regions_of_sums_are_exact_within_a_sample(seed):
    draw = random.Random(seed)
    inputs = random_inputs(draw)
    first, second = (random_network(inputs, draw, sums=True) for _ in range(2))
    rows, read = every_row(inputs), schema_read_by(*models(first, second)).inputs
    real = draw.sample(rows, 6)
    sample = sample_of(
        [[row[x.name] for x in read] for row in real], [x.name for x in read]
    ).table()
    bounds = bounds_of_sample(read, sample, "sample")
    found = find_differences(*models(first, second), bounds, 1000)
    assert_covers_just_the_differences(found, first, second, list(filter(bounds.admit, rows)))
    for each in found.listed:
        assert each.sample_count == sum(row in each.region for row in real)
        assert (each.example == sample.row(each.real_row)) == (each.sample_count > 0)
        assert each.example in each.region
        assert bounds.admit(each.example)


def lung(bounds=None):
    return SolverPair(npn.load_model(OLD), npn.load_model(NEW), bounds or Bounds())


def box(label=0, **ranges):
    conditions = [inequality({name: 1}, Fraction(low), TYPES) for name, (low, _) in ranges.items()]
    conditions += [
        inequality({name: -1}, Fraction(-top), TYPES) for name, (_, top) in ranges.items()
    ]
    return Region(tuple(conditions), (label, 1 - label))


def smoker(age):
    return {"age": Fraction(age), "pack_years": Fraction(40), "years_quit": Fraction(0)}


def test_a_false_region_is_caught():
    rest = {"pack_years": (20, 99), "years_quit": (0, 15)}
    lung().check_region(box(age=(50, 54), **rest))
    for false in box(age=(50, 55), **rest), box(age=(49, 54), **rest), box(1, age=(50, 54), **rest):
        with pytest.raises(InternalError):
            lung().check_region(false)


def test_a_false_example_is_caught():
    lung().check_row(smoker(52), box(age=(50, 60)))
    for pair, row, region in [
        (lung(), smoker(55), box(age=(50, 60))),  # the two agree
        (lung(), smoker(52), box(age=(53, 54))),
        (lung(), smoker(52), box(1, age=(50, 54))),
        (lung(), smoker("52.5"), box(age=(50, 54))),
        (lung(Bounds({"age": Range(Fraction(53))})), smoker(52), box(age=(50, 54))),
    ]:
        with pytest.raises(InternalError):
            pair.check_row(row, region)


def test_a_list_that_lacks_a_region_is_caught():
    listed = find_differences(*models(OLD, NEW), Bounds(), 9).listed
    regions = [each.region for each in listed]
    assert lung().row_outside(regions, (0, 1)) is None
    assert lung().row_outside(regions[:1], (0, 1)) in regions[1]


def test_a_search_that_goes_wrong_prints_nothing(monkeypatch):
    monkeypatch.setattr(
        SolverPair, "_loosest_whole", lambda _, c, *more: replace(c, bound=c.bound - 1)
    )
    ran = run_npn("diff", OLD, NEW)
    assert (ran.exit_code, ran.stdout) == (2, "")
    assert "failed its check" in ran.stderr


def test_lung_screening_at_a_glance():
    new = npn.load(NEW)
    names = {unit.name: f"v{k}" for k, unit in enumerate(new.units)}
    units = [renamed(unit, names) for unit in [*reversed(new.units[:-1]), new.units[-1]]]
    ran = diff(npn.load(OLD), npn.Network(reversed(new.inputs), units, "v4"))
    assert ran.exit_code == 1
    for text in [
        "age >= 55  ->  age >= 50",
        "pack_years >= 30  ->  pack_years >= 20",
        ". 50 <= age <= 54 and pack_years >= 20 and years_quit <= 15\n",
        ". 50 <= age <= 80 and 20 <= pack_years <= 29 and years_quit <= 15\n",
        "a.json gives 0, b.json gives 1",
        "The list is complete",
    ]:
        assert text in ran.stdout


def test_examples_are_real_rows_or_near_them(tmp_path):
    rows = "id,Age,pack years,years_quit\na,30,5,30\nb,52,41,3\nc,70,33,7\nd,53,60,0\n"
    ran = run_npn("diff", OLD, NEW, "--within", write(tmp_path / "people.csv", rows))
    assert "on 2 of its 4 rows" in ran.stdout
    assert "sample: 2\n   example, row 2: age=52, pack_years=41, years_quit=3\n" in ran.stdout
    assert "sample: 0\n   example, near row 3: age=70, pack_years=29, years_quit=7\n" in ran.stdout


def test_the_same_has_a_scope(tmp_path):
    ran = run_npn("diff", OLD, OLD)
    assert (ran.exit_code, "types allow" in ran.stdout) == (0, True)
    rows = write(tmp_path / "old.csv", "age,pack_years,years_quit\n55,30,0\n90,80,40\n")
    ran = run_npn("diff", OLD, NEW, "--within", rows)
    assert (ran.exit_code, f"within the ranges of {rows}" in ran.stdout) == (0, True)


@pytest.mark.parametrize(
    ("type", "code", "text"), [("integer", 0, "The same"), ("real", 1, "1. 64.5 <= age < 65\n")]
)
def test_inputs_keep_their_types(type, code, text):
    ran = diff(*(network(("u", {"age": 1}, cut), age=type) for cut in (64.5, 65)))
    assert (ran.exit_code, text in ran.stdout) == (code, True)


def test_whole_numbers_of_any_size():
    def rule(cut):
        return network(("u", {"t": 10**30, "b": "1/3"}, cut * 10**30), t="integer", b="boolean")

    assert f"example: t={10**20}, b=" in diff(rule(10**20), rule(10**20 + 1)).stdout


def test_a_vote_is_one_condition():
    bits = dict.fromkeys("abcdefgh", "boolean")
    ran = diff(*(network(("u", dict.fromkeys(bits, 1), k), **bits) for k in (4, 5)))
    assert "in 1 region." in ran.stdout
    assert "1. a + b + c + d + e + f + g + h = 4\n" in ran.stdout


def test_conditions_read_as_they_mean():
    types = {"y": "real", "a b": "real", "n": "integer", "on": "boolean"}
    conditions = [
        inequality({"on": -1}, Fraction(0), types),
        inequality({"n": -2}, Fraction(-7), types),
        inequality({"y": 3}, Fraction(1), types, strict=True),
        inequality({"a b": 3, "y": -6}, Fraction(1), types),
    ]
    texts = ["y > 1/3", '6*y - 3*"a b" <= -1', "n <= 3", "on = 0"]
    assert condition_texts(conditions, Schema(Field(*each) for each in types.items())) == texts


def test_constants_differ_everywhere():
    ran = diff(*(network(("u", {}, k), a="real") for k in (0, 1)))
    assert "1. every row\n   a.json gives 1, b.json gives 0\n" in ran.stdout


def test_other_weights_for_the_same_unit_are_no_change():
    def rule(cut, *top):
        return network(("u", {"x": 1}, cut), ("v", *top), x="integer", b="boolean")

    ran = diff(rule(3, {"u": 1, "b": 1}, 2), rule(4, {"u": 5, "b": 2}, 6))
    assert "b.json:\n  u: x >= 3  ->  x >= 4\n\n" in ran.stdout


def test_a_list_that_is_cut_short_says_so():
    ran = run_npn("diff", OLD, NEW, "--max-regions", 1)
    assert (ran.exit_code, "complete" in ran.stdout) == (1, False)
    assert "cut short" in ran.stdout
    assert "Every difference has age >= 50 and pack_years >= 20 and years_quit <= 15." in ran.stdout
    assert "is complete" in run_npn("diff", OLD, NEW, "--max-regions", 2).stdout


@pytest.mark.parametrize(
    ("late", "calls", "code", "text"),
    [
        ("row_outside", 0, 3, ""),
        ("region_around", 0, 1, "gives 1 on age="),
        ("region_around", 1, 1, "\n1. 50 <= age"),
    ],
)
def test_out_of_time_shows_what_was_found(late, calls, code, text, monkeypatch):
    in_time, allowed = getattr(SolverPair, late), iter(range(calls))

    def until_late(*arguments):
        if next(allowed, None) is None:
            raise OutOfTime
        return in_time(*arguments)

    monkeypatch.setattr(SolverPair, late, until_late)
    ran = run_npn("diff", OLD, NEW)
    assert (ran.exit_code, text in ran.stdout) == (code, True)
    assert "time limit" in ran.output
    assert "complete" not in ran.stdout
    assert "same" not in ran.stdout


def test_the_timeout_is_obeyed():
    assert run_npn("diff", OLD, OLD, "--timeout", 1e-9).exit_code == 3


@pytest.mark.slow
def test_one_threshold_among_a_hundred_inputs():
    """z3 never finishes the seventh region if it takes sums of integers for real numbers."""
    old = balanced(100, "mixed", np.random.default_rng(1))
    unit = old.units[3]
    units = [*old.units[:3], npn.Unit(unit.name, unit.weights, unit.threshold + 9), *old.units[4:]]
    ran = diff(old, npn.Network(old.inputs, units, old.output), "--max-regions", 8)
    assert (ran.exit_code, ran.stdout.count("  ->  ")) == (1, 1)
    assert f"  {unit.name}: " in ran.stdout
    assert "Every difference has" in ran.stdout


def test_circuits(tmp_path):
    ports = "INPUT(a)\nINPUT(b)\nOUTPUT(y)\nOUTPUT(z)\nz = NOT(a)\n"
    first = write(tmp_path / "or.bench", ports + "y = OR(a, b)")
    second = write(tmp_path / "xor.bench", ports + "y = XOR(a, b)")
    assert "1. a = 1 and b = 1\n" in run_npn("diff", first, second, "--signal", "y").stdout
    assert run_npn("diff", first, second, "--signal", "z").exit_code == 0


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([OLD, "gone.json"], "gone.json: No such file"),
        ([OLD, f"{EXAMPLES}/curb65.py:severe"], "npn learn"),
        ([OLD, NEW, "--within", "gone.csv"], "gone.csv: No such file"),
        ([OLD, NEW, "--within", "empty.csv"], "no rows"),
        ([OLD, NEW, "--within", "typo.csv"], "the nearest is 'pack_yaers'"),
        ([OLD, NEW, "--within", "half.csv"], "is integer, but its value is 50.5"),
    ],
)
def test_bad_input_gets_one_message(arguments, message, tmp_path):
    write(tmp_path / "empty.csv", "age,pack_years,years_quit\n")
    write(tmp_path / "typo.csv", "age,pack_yaers,years_quit\n1,2,3\n")
    write(tmp_path / "half.csv", "age,pack_years,years_quit\n50.5,2,3\n")
    ran = run_npn("diff", *arguments)
    assert (ran.exit_code, ran.stdout, ran.stderr.count("\n")) == (2, "", 1)
    assert message in ran.stderr
