"""`predict` and `diff` on rules. What they print is read back, and checked on every row."""

import random
import re
from dataclasses import replace
from fractions import Fraction
from itertools import combinations
from pathlib import Path

import pytest

import npn
from npn.model.conditions import Field, OneOf, cut
from npn.model.rule.rule import Rule
from tests.small_rules import (
    AGE,
    HOME,
    PAO2,
    PATIENTS,
    RELATIONS,
    RISK,
    ROWS,
    TIERS,
    affordable,
    class_of,
    csv_text,
    random_rule,
)
from tests.support import run_npn


@pytest.fixture(autouse=True)
def _here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def predict(rule, rows, *options):
    rule.save("rule.json")
    Path("rows.csv").write_text(rows)
    return run_npn("predict", "rule.json", "rows.csv", *options)


def diff(first, second, *options):
    first.save("a.json")
    second.save("b.json")
    return run_npn("diff", "a.json", "b.json", *options)


def label(rule, row):
    outcome = class_of(rule, row)
    return str(int(outcome)) if isinstance(outcome, bool) else outcome


def cell(text):
    return None if text == "empty" else text if text.isalpha() else Fraction(text)


def cells(text):
    return {name: cell(value) for name, value in re.findall(r"(\w+)=([^,\n]+)", text)}


def test_a_label_is_a_bit_or_the_class():
    assert predict(RISK, PATIENTS).stdout.split() == ["1", "0", "0", "1"]
    assert predict(TIERS, PATIENTS).stdout.split() == ["high", "low", "some", "some"]
    assert predict(TIERS, PATIENTS, "--signal", "some").stdout.split() == ["0", "0", "1", "1"]
    assert predict(RISK, "F,70,55,tent\n", "--no-header").stdout == "1\n"


@pytest.mark.parametrize(
    ("rows", "options", "message"),
    [
        (PATIENTS + "X,1,1,own\n", [], "rows.csv: row 5, column 'sex': the rule knows no category"),
        (PATIENTS + "F,,1,own\n", [], "row 5, column 'age': the cell is empty"),
        (PATIENTS, ["--signal", "mid"], "no class 'mid', only 'high', 'some', 'low'"),
    ],
)
def test_bad_input_is_named(rows, options, message):
    result = predict(TIERS, rows, *options)
    assert (result.exit_code, result.stdout) == (2, "")
    assert message in result.stderr


def test_reasons_and_workings_are_in_the_users_cells():
    assert predict(TIERS, "sex,age,pao2\nF,70,\n", "--why", "--explain").stdout == (
        "row 1: some\n"
        "  forced by: age=70, pao2=empty\n"
        "  flipped by: pao2 empty -> 59.9, to high\n"
        "  yes  sex = F\n"
        "  yes  age >= 65\n"
        "  no   pao2 < 60\n"
        "  score 2; high needs 3\n"
        "  score 2; some needs 1\n"
    )
    assert "pao2 55 -> 60\n" in predict(RISK, "sex,age,pao2\nF,30,55\n", "--why").stdout


def test_no_flip_takes_a_denominator_below_zero():
    result = predict(affordable("0.43"), "debt,income\n0,100\n-9,-1\n", "--why")
    assert result.stdout.splitlines()[1:3] == [
        "  forced by: debt=0, with income > 0",
        "  flipped by: debt 0 -> 43.1",
    ]
    assert "row 2: 0" in result.stdout
    assert "-> 0\n" not in result.stdout


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(6))
def test_reasons_are_right_and_smallest(seed):
    draw = random.Random(seed)
    rule, rows = random_rule(draw, ["truth", "classes"][seed % 2]), draw.sample(ROWS, 8)
    reports = predict(rule, csv_text(rows), "--why").stdout.split("\nrow ")
    for row, report in zip(rows, reports, strict=True):
        head, forced, flipped = report.splitlines()
        others = [each for each in ROWS if label(rule, each) != label(rule, row)]
        forcing = cells(forced)
        assert head.endswith(f": {label(rule, row)}")
        if not others:
            assert flipped.endswith("no change")
            continue
        assert forcing.items() <= row.items()
        assert not any(forcing.items() <= each.items() for each in others)
        for fewer in combinations(forcing.items(), len(forcing) - 1):
            assert any(set(fewer) <= each.items() for each in others)
        flip = {x: cell(new) for x, new in re.findall(r"(\w+) \S+ -> ([^,]+)", flipped)}
        assert len(flip) == min(sum(row[x] != each[x] for x in row) for each in others)
        assert label(rule, row | flip) != label(rule, row)
        assert seed % 2 == 0 or flipped.endswith(f", to {label(rule, row | flip)}")


def meets(row, text):
    """Whether the row meets a condition as a reader takes it."""
    match text.replace(",", "").replace("{", "").replace("}", "").split():
        case ["every", "row"]:
            return True
        case [name, "is", *rest]:
            return (row[name] is None) == (rest == ["empty"])
        case [name, "in" | "=", *values]:
            return row[name] in map(cell, values)
        case [low, first, name, second, high]:
            mirrored = first.replace("<", ">")
            return meets(row, f"{name} {mirrored} {low}") and meets(row, f"{name} {second} {high}")
    name, relation, bound = text.split()
    return row[name] is not None and RELATIONS[relation](row[name], Fraction(bound))


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(8))
def test_printed_regions_hold_just_the_differences(seed):
    draw = random.Random(seed)
    first, second = (random_rule(draw, ["truth", "classes"][seed % 2]) for _ in range(2))
    rows, options = ROWS, ["--max-regions", "500"]
    if seed >= 6:
        rows = [row for row in ROWS if row["c"] != "q" and row["n"] not in (None, 2)]
        Path("rows.csv").write_text(csv_text(rows))
        options += ["--within", "rows.csv"]
    result = diff(first, second, *options)
    pattern = r"\d+\. (.*)\n +a.json gives (\w+), b.json gives (\w+).*\n +example(.*)"
    regions = [(x.split(" and "), *rest) for x, *rest in re.findall(pattern, result.stdout)]
    assert "The list is complete" in result.stdout
    for row in [*rows, *(ROWS[0] | cells(example) for *_, example in regions)]:
        said = {(a, b) for texts, a, b, _ in regions if all(meets(row, x) for x in texts)}
        labels = label(first, row), label(second, row)
        assert said == (set() if labels[0] == labels[1] else {labels})


def living(categories, accepted):
    return Rule((replace(HOME, categories=categories),), ((OneOf("home", accepted), True),), False)


def test_categories_go_by_their_names():
    own = living(("own", "rent", "other"), ("own",))
    assert diff(own, living(("other", "own", "rent"), ("own",))).exit_code == 0
    result = diff(own, living(("rent", "own", "other"), ("rent",)))
    assert (result.exit_code, re.findall(r"\d\. (.*)", result.stdout)) == (
        1,
        ["home = rent", "home = own"],
    )


def test_a_row_that_only_one_takes_is_a_difference():
    own, fewer = living(("own", "rent", "other"), ("own",)), living(("rent", "own"), ("own",))
    result = diff(own, fewer)
    assert (result.exit_code, result.stdout) == (
        1,
        "They differ in the rows that they take: they agree on every row that both take.\n\n"
        "Only a.json takes rows where home = other.\n",
    )
    Path("rows.csv").write_text("home\nown\nrent\n")
    assert diff(own, fewer, "--within", "rows.csv").exit_code == 0
    Path("rows.csv").write_text("home\nown\nother\nrent\n")
    result = diff(living(("own", "rent", "other"), ()), fewer, "--within", "rows.csv")
    assert "and on 1 of its 3 rows" in result.stdout


def test_a_rule_is_compared_with_a_network():
    network = npn.Network([npn.Input("pao2")], [npn.Unit("low", {"pao2": -1}, -60)], "low")
    rule = Rule((PAO2,), ((cut("pao2", "<", Fraction(60)), True),), False)
    said = diff(network, rule).stdout
    assert "Only b.json takes rows where pao2 is empty." in said
    assert "1. pao2 = 60\n" in said
    other = Rule((AGE, Field("pao2", "real")), (), False)
    assert diff(network, other).exit_code == 1


def test_a_ratio_stays_one_and_its_denominator_above_zero():
    said = diff(affordable("0.43"), affordable("0.5")).stdout
    assert "debt / income <= 0.43  ->  debt / income <= 0.5" in said
    assert "1. 0.43 < debt / income <= 0.5\n" in said
    assert "example: debt=50, income=100\n" in said
    assert "They differ in 1 region." in said
    assert said.endswith("allow, with income > 0.\n")
