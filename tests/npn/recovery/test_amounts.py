"""`recover` on an oracle that gives a number. The scores are invented, and are no advice."""

import json
import math
from fractions import Fraction
from random import Random

import numpy as np
import pandas as pd
import pytest

import npn
from npn.model.conditions import ALWAYS, Flag, IsEmpty, Not, OneOf, all_of, any_of, cut
from npn.model.rule.amounts import Line, Stretch, lines_of
from tests.support import run_npn, write


def people(count, seed):
    random = np.random.default_rng(seed)
    columns = {
        "age": random.integers(18, 96, count),
        "weight": random.uniform(40, 130, count).round(1),
        "income": random.uniform(0, 150_000, count).round(2),
        "home": random.choice(["own", "rent", "other"], count),
        "lab": np.where(random.random(count) < 0.2, np.nan, random.uniform(0, 10, count).round(1)),
    }
    return pd.DataFrame(columns | {name: random.random(count) < 0.1 for name in "abcdefghi"})


SAMPLE = people(400, 0)
ENDS = {
    name: (SAMPLE[name].min(), SAMPLE[name].max()) for name in ("age", "weight", "income", "lab")
}
FRESH = people(2000, 1)
FRESH = FRESH.assign(**{name: FRESH[name].clip(*ends) for name, ends in ENDS.items()})


def answers(oracle, names):
    rows = FRESH[list(names)].astype(object).where(FRESH.notna(), None).to_dict("records")
    return [oracle(**row) for row in rows]


def recovered(oracle, **options):
    result = npn.recover(SAMPLE, oracle, **options)
    assert (result.verdict, result.errors) == ("recovered", 0)
    expected = answers(oracle, result.rule.names)
    assert result.rule.predict(FRESH).tolist() == pytest.approx(expected, abs=1e-6)
    return result.rule


def line(when, points, *per):
    return Line(when, Fraction(str(points)), Stretch(*per) if per else None)


def tax(income):
    return 0.2 * min(max(income - 12_000, 0), 38_000) + 0.4 * max(income - 50_000, 0)


@pytest.mark.parametrize(
    ("oracle", "lines"),
    [
        (
            lambda a, b, c, d, e, f, g, h, i: a + b + c + d + e + f + g + h + i,
            [line(Flag(name), 1) for name in "abcdefghi"],
        ),
        (
            lambda a, b, c, weight: 0.1 * a + 1.5 * (b or c) + 0.2 * (weight > 100),
            [
                line(Flag("a"), 0.1),
                line(any_of(Flag("b"), Flag("c")), 1.5),
                line(cut("weight", ">", 100), 0.2),
            ],
        ),
        (
            lambda age, home, a: age - 10 * (home == "own") + 30 * a,
            [line(ALWAYS, 1, "age"), line(OneOf("home", ("own",)), -10), line(Flag("a"), 30)],
        ),
        (
            lambda income, a: tax(income) - 500 * a + 7,
            [
                line(ALWAYS, 0.2, "income", 12_000, 50_000),
                line(ALWAYS, 0.4, "income", 50_000),
                line(Flag("a"), -500),
                line(ALWAYS, 7),
            ],
        ),
        (
            lambda lab, a: (7 if lab is None else 2 * min(lab, 8)) + a,
            [line(ALWAYS, 2, "lab", None, 8), line(IsEmpty("lab"), 7), line(Flag("a"), 1)],
        ),
        (
            lambda a, b, c, d, e: 5 * (a and b and c) + d + e,
            [line(all_of(*map(Flag, "abc")), 5), line(Flag("d"), 1), line(Flag("e"), 1)],
        ),
        (lambda a, b: 2 * (not a) + (not b), [line(Not(Flag("a")), 2), line(Not(Flag("b")), 1)]),
        (
            lambda income, age: income * (0.01 if age < 30 else 0.015 if age < 60 else 0.01),
            [
                line(any_of(cut("age", "<", 30), cut("age", ">=", 60)), 0.01, "income"),
                line(all_of(cut("age", ">=", 30), cut("age", "<", 60)), 0.015, "income"),
            ],
        ),
        (
            lambda weight, a: (1 + a) * min(weight, 70) + 3 * max(weight - 70, 0),
            [
                line(Not(Flag("a")), 1, "weight", None, 70),
                line(Flag("a"), 2, "weight", None, 70),
                line(ALWAYS, 3, "weight", 70),
            ],
        ),
        (lambda a, b: -2 * a - b, [line(Flag("a"), -2), line(Flag("b"), -1)]),
        (lambda weight: 2.5 * weight + 3, [line(ALWAYS, 2.5, "weight"), line(ALWAYS, 3)]),
    ],
)
def test_the_card_has_the_sources_own_points(oracle, lines):
    assert set(lines_of(recovered(oracle).adds)) == set(lines)


@pytest.mark.parametrize(
    "oracle",
    [
        lambda income, home, a: tax(income) * (0.5 if home == "own" else 1) + a,
        lambda income, a: (0.1 * income if income >= 30_000 else 0) + a,
        lambda age, weight, a: max(age // 30, 2 * (weight > 110)) + 4 * a,
        lambda age, weight, a, b: 3 * (weight / age > 2) + a + b,
        lambda lab, a, b: (1 + a) * (0 if lab is None else (lab > 3) + (lab > 6) + 1) + b,
        lambda income, lab, a: income * (0.3 if lab is None else 0.1 * (lab > 4.2)) + a,
        lambda age, weight: age / 7 + weight / 3,
        lambda age, a, b: 9 * (age == 41) + a + b,
    ],
)
def test_columns_that_act_together_and_odd_shapes_are_recovered(oracle):
    assert recovered(oracle).adds


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(12))
def test_a_random_card_is_recovered(seed):
    random = Random(seed)
    points = {name: random.choice([0, 0.5, 1, 2, -3]) for name in "abcdefghi"}
    homes = dict(zip(["own", "rent", "other"], random.sample(range(9), 3), strict=True))
    steps = [(random.randint(20, 90), random.randint(-4, 4)) for _ in range(3)]
    kinks = [(random.randint(450, 1200) / 10, random.randint(-9, 9) / 4) for _ in range(2)]

    def card(age, weight, home, **flags):
        bands = sum(step * (age >= since) for since, step in steps)
        rates = sum(rate * max(weight - since, 0) for since, rate in kinks)
        return homes[home] + bands + rates + sum(points[x] * flags[x] for x in points)

    recovered(card)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("least", "most", "minus"), [(None, 4, 0), (0, None, 2), (0, 7.5, 1), (None, 12, 0)]
)
def test_a_floor_and_a_cap_are_the_sources_own(least, most, minus, tmp_path):
    def card(age, a, b, c, d, e, f, g, h):
        total = a + 2 * b + 1.5 * c + 2 * d + 2 * e + 2 * f - minus * g + h + (age > 65)
        return float(np.clip(total, least, most))

    rule = recovered(card)
    assert (rule.limits.least, rule.limits.most) == (least, most)
    assert line(Flag("c"), 1.5) in lines_of(rule.adds)
    rule.save(tmp_path / "rule.json")
    assert npn.load_rule(tmp_path / "rule.json") == rule


def test_a_few_numbers_that_nothing_adds_up_to_stay_classes():
    tiers = recovered(lambda a, b, c, age: min(2, (a + b + c + (age > 65) + 1) // 2))
    fee = recovered(lambda weight: 5 if weight < 50 else 9 if weight < 80 else 20)
    assert tiers.cases and fee.cases  # noqa: PT018


@pytest.mark.parametrize(
    ("oracle", "options", "worst"),
    [
        (lambda income, a: round(tax(income) + a, 2), {}, 0.0051),
        (lambda weight, age: math.sqrt(weight * age), {}, 5),
        (lambda age, a, b: age + 10 * a + b, {"max_size": 2}, 1),
        (lambda age, a, b: age + 10 * a + b, {"max_queries": 150}, 1),
    ],
)
def test_an_approximation_gives_its_true_errors(oracle, options, worst):
    result = npn.recover(SAMPLE, oracle, **options)
    assert result.verdict == "approximated"
    assert result.rule.size <= options.get("max_size", 40)
    errors = np.abs(result.rule.predict(FRESH) - answers(oracle, result.rule.names))
    assert result.typical_error == pytest.approx(errors.mean(), rel=0.3, abs=1e-9)
    assert 0.7 * errors.max() - 1e-9 <= result.worst_error <= worst


@pytest.mark.parametrize("odd", [math.nan, math.inf, "n/a"])
def test_an_answer_that_is_no_number_is_named_with_its_row(odd):
    with pytest.raises(npn.OracleError, match="age=95"):
        npn.recover(SAMPLE, lambda age, weight: odd if age == 95 else age + weight)


def test_a_text_among_a_few_numbers_makes_them_classes_and_is_named():
    with pytest.warns(UserWarning, match="age=95"):
        rule = npn.recover(SAMPLE, lambda age, a: "n/a" if age == 95 else 2 * (age > 50) + a).rule
    assert rule.predict([{"age": 95, "a": 0}, {"age": 60, "a": 1}]).tolist() == ["n/a", 3]


def test_labels_and_a_cache_save_queries_and_a_changed_oracle_is_noticed(tmp_path):
    def old(income, a):
        return tax(income) + a

    first = npn.recover(SAMPLE, old, cache=tmp_path / "cache")
    again = npn.recover(SAMPLE, old, cache=tmp_path / "cache")
    assert (again.rule, again.verdict) == (first.rule, "recovered")
    assert again.queries < first.queries / 3
    labels = [round(old(*row), 6) for row in SAMPLE[["income", "a"]].itertuples(index=False)]
    assert recovered(old, labels=labels) == first.rule
    with pytest.raises(npn.OracleError, match="label"):
        npn.recover(SAMPLE, lambda income, a: tax(income) + 2 * a, labels=labels)


def test_the_command_states_the_tolerance_and_saves_a_model_like_any_other(here):
    SAMPLE[["age", "a"]].to_csv("sample.csv", index=False)
    write(here / "box.py", "def f(age, a): return 2 * (age > 65) + 0.5 * a")
    recover = ["recover", "sample.csv", "--oracle", "box.py:f"]
    assert "1e-09" in run_npn(*recover, "-o", "rule.json").stdout
    assert json.loads(run_npn(*recover, "--json").stdout)["worst_error"] == 0
    write(here / "rows.csv", "age,a\n70,1\n20.5,0\n")
    assert run_npn("predict", "rule.json", "rows.csv").stdout.split() == ["2.5", "0.0"]
    write(here / "rows.csv", "age,a\n65.5,1\n")
    assert run_npn("predict", "rule.json", "rows.csv").exit_code == 2
    assert run_npn("compare", "rule.json", *recover[1:]).exit_code == 0
    write(here / "new.py", "def f(age, a): return 2 * (age > 66) + 0.5 * a")
    assert run_npn("compare", "rule.json", "sample.csv", "--oracle", "new.py:f").exit_code == 1
