"""The search gives back the rule that was written, and not just one that fits the sample."""

import math
from random import Random

import numpy as np
import pytest
from sklearn.datasets import load_wine
from sklearn.ensemble import AdaBoostClassifier
from sklearn.tree import DecisionTreeClassifier

import npn
from npn.model.rule.rule import Rule
from npn.model.rule.tidy import tidied
from tests.npn.random_rules import classes, holds, random_rows, random_rule


def rows_of(count, seed):
    random = Random(seed)
    return [
        {
            "age": random.randint(18, 95),
            "temp": round(random.gauss(37.4, 1), 1),
            "debt": random.randint(500, 6000),
            "income": random.randint(2000, 12000),
            "kids": random.randint(0, 6),
            "oxygen": random.choice([None, random.randint(40, 110), random.randint(40, 110)]),
            "home": random.choice(["own", "rent", "other"]),
            "smoker": int(random.random() < 0.3),
            "fell": int(random.random() < 0.2),
        }
        for _ in range(count)
    ]


SAMPLE, FRESH = rows_of(400, 0), rows_of(4000, 1)


def points(age, temp, home, smoker):
    by_age = 0 if age < 45 else 1 if age < 65 else 3
    return by_age + 2 * (temp > 38) + {"own": 0, "rent": 1, "other": 2}[home] + smoker


def tiers(age, temp, home, smoker):
    total = points(age, temp, home, smoker)
    return "high" if total >= 6 else "middle" if total >= 3 else "low"


def triage(temp, age, fell, kids):
    if temp < 35.5:
        return "red"
    return "orange" if fell and age >= 80 else "yellow" if kids >= 5 else "green"


WRITTEN = [
    (lambda age, temp: 50 <= age <= 80 and temp > 38, "50 <= age <= 80 and temp > 38"),
    (lambda debt, income: debt / income <= 0.43, "debt / income <= 0.43"),
    (lambda debt, income: debt / income < 0.5, "debt / income < 0.5"),
    (lambda home, oxygen: home != "own" or oxygen is None, "oxygen is empty or home in"),
    (lambda oxygen, fell: oxygen is not None and oxygen < 60 and fell, "oxygen < 60"),
    (lambda age, smoker, fell: age + 15 * smoker + 7 * fell >= 70, "age + 15 * smoker + 7 * fell"),
    (lambda income, kids: income <= math.ceil(3000 + 800 * kids), "income <= 800 * kids + 3000"),
    (
        lambda temp, age, smoker, fell: (
            (temp < 36 or temp > 38) + (age >= 65) + (smoker or fell) >= 2
        ),
        "at least 2 of",
    ),
    (lambda age, smoker, temp: age >= (50 if smoker else 65) and temp > 37, "if smoker"),
    (lambda age, smoker: (age >= 60) != smoker, "age"),
    (
        lambda age, kids, fell, income: (
            income >= 3000 and not (fell and 30 <= age <= 35 and kids > 5)
        ),
        "30 <= age <= 35",
    ),
    (lambda age, temp, home, smoker: points(age, temp, home, smoker) >= 4, "points"),
    (tiers, "score >= 6 then high"),
    (triage, "if temp < 35.5 then red"),
]


def answers(function, rows):
    names = function.__code__.co_varnames[: function.__code__.co_argcount]
    return [function(*(row[name] for name in names)) for row in rows]


@pytest.mark.parametrize(("function", "words"), WRITTEN, ids=[words for _, words in WRITTEN])
def test_a_written_rule_comes_back_in_its_own_words(function, words):
    result = npn.recover(SAMPLE, function)
    assert (result.verdict, result.fidelity) == ("recovered", 1)
    assert words in str(result.rule)
    assert result.rule.predict(FRESH).tolist() == answers(function, FRESH)


def test_a_table_has_the_smallest_whole_points():
    def in_tens(age, temp, home, smoker):
        return 10 * points(age, temp, home, smoker) + 200 >= 235

    ((table, _),) = npn.recover(SAMPLE, in_tens).rule.cases
    assert (sum(each for each, _ in table.terms), table.least) == (8, 4)


@pytest.mark.slow
def test_a_curved_boundary_is_approximated_closely():
    def is_heavy(debt, income):
        return debt / (income / 100) ** 2 >= 0.7

    result = npn.recover(SAMPLE, is_heavy)
    assert result.verdict == "approximated"
    assert result.failures
    assert np.mean(result.rule.predict(FRESH) == answers(is_heavy, FRESH)) > 0.98


def test_an_oracle_that_rounds_on_ties_keeps_its_plain_rule_and_is_not_called_recovered():
    rows = [{"a": a / 10, "b": b / 10} for a in range(10) for b in range(10)]
    result = npn.recover(rows, lambda a, b: a + b >= 0.8)  # in floats, 0.1 + 0.7 falls short
    assert (result.verdict, result.size) == ("approximated", 3)
    assert "rounds floats" in result.doubt


@pytest.mark.parametrize(
    ("model", "count"),
    [(DecisionTreeClassifier(max_depth=3), 3), (AdaBoostClassifier(n_estimators=6), 2)],
)
def test_a_small_tree_and_boosted_stumps_come_out_exactly(model, count):
    rows, labels = load_wine(return_X_y=True)
    rows = rows[:, [0, 6, 9, 11, 12]]
    model.set_params(random_state=0).fit(rows, labels % count)
    result = npn.recover(rows, model)
    fresh = np.random.default_rng(0).uniform(rows.min(axis=0), rows.max(axis=0), (5000, 5))
    fresh[:, 4] = fresh[:, 4].round()  # the sample has only whole numbers there
    assert result.verdict == "recovered"
    assert (result.rule.predict(fresh) != model.predict(fresh)).sum() <= 1


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(6))
def test_a_random_rule_is_recovered_only_if_it_is_right(seed):
    random = Random(seed)
    target = random_rule(random)
    rows = random_rows(random, target, 2300)
    result = npn.recover(rows[:300], lambda **row: classes(target, [row])[0])
    right = np.mean(result.rule.predict(rows) == target.predict(rows))
    assert right >= (0.999 if result.verdict == "recovered" else 0.9)


@pytest.mark.parametrize("seed", range(40))
def test_tidying_changes_no_meaning(seed):
    random = Random(seed)
    rule = random_rule(random)
    rows = random_rows(random, rule, 60)
    for condition, _ in rule.cases:
        tidy = tidied(condition, rule.fields)
        Rule(rule.fields, ((tidy, True),), False)
        assert [holds(tidy, row) for row in rows] == [holds(condition, row) for row in rows]


def drawn(count, **draw):
    random = Random(0)
    return [{name: cell(random) for name, cell in draw.items()} for _ in range(count)]


def test_a_sum_that_runs_into_a_cut_off_keeps_its_weights():
    rows = drawn(1000, age=lambda r: r.randint(18, 80), years=lambda r: r.randint(0, 45))
    result = npn.recover(rows, lambda age, years: (age >= 55 and age + years >= 85) or years >= 40)
    assert result.verdict == "recovered"
    assert "age + years >= 85" in str(result.rule)


def test_a_sum_over_a_denominator_is_a_ratio_and_warns_of_one_that_is_zero():
    rows = drawn(300, **dict.fromkeys(["rent", "loans", "pay"], lambda r: r.randint(100, 4000)))
    rule = npn.recover(rows, lambda rent, loans, pay: (rent + loans) / pay <= 0.8).rule
    assert str(rule) == "(rent + loans) / pay <= 0.8"
    with pytest.warns(UserWarning, match="row 2, column 'pay': a denominator"):
        rule.predict([rows[0], {"rent": 1, "loans": 1, "pay": 0}])


def test_a_few_huge_values_do_not_blur_a_cut_off():
    rows = [*drawn(500, pay=lambda r: round(r.lognormvariate(10, 1), 2)), {"pay": 3e6}]
    assert str(npn.recover(rows, lambda pay: pay < 12570).rule) == "pay < 12570"
