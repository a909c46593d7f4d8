"""What `recover` and `compare` promise, whatever the search for a rule finds."""

import json
import time
from fractions import Fraction

import numpy as np
import pytest

import npn
from npn import deadline
from npn.model.conditions import Field, OneOf, all_of, cut
from npn.recovery import run
from npn.recovery.search import Found
from tests.support import cube, run_npn, write

FIELDS = (
    Field("age", "integer"),
    Field("income", "integer"),
    Field("plan", "category", ("a", "b", "c")),
)
CODE = """
def eligible(age, income, plan):
    return age >= 65 and income <= 41_234 and plan != "c"

def one_step(age, income, plan):
    return age >= 65 and income <= 41_235 and plan != "c"

def rare_clause(age, income, plan):
    return eligible(age, income, plan) or (plan == "c" and age == 30 and income > 70_000)

def tier(age, income, plan):
    return "senior" if age >= 65 else "poor" if income < 20_000 else "other"

def score(age, income, plan):
    return age / income

def fails_between(age, income, plan):
    return 1 / (age - 50) > 0

def any_row(**row):
    return True
"""


def people(count=400):
    random = np.random.default_rng(0)
    ages = random.choice([age for age in range(18, 91) if age != 50], count).tolist()
    columns = (
        ages,
        random.integers(5_000, 90_000, count).tolist(),
        random.choice([*"abc"], count).tolist(),
    )
    return [
        dict(zip(("age", "income", "plan"), row, strict=True)) for row in zip(*columns, strict=True)
    ]


def eligible(age, income, plan):
    return age >= 65 and income <= 41_234 and plan != "c"


def rule_with(top):
    parts = (
        cut("age", ">=", Fraction(65)),
        cut("income", "<=", Fraction(top)),
        OneOf("plan", ("a", "b")),
    )
    return npn.Rule(FIELDS, ((all_of(*parts), True),), False)


def csv_text(rows):
    return "".join(",".join(map(str, cells)) + "\n" for cells in [rows[0], *map(dict.values, rows)])


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write(tmp_path / "code.py", CODE)
    write(tmp_path / "people.csv", csv_text(people()))
    rule_with(41_234).save("rule.json")


def searching(monkeypatch, *rules):
    """In place of the search, each of these in turn is claimed to be exact. Returns its samples."""
    samples = []

    def search(subject, sample, max_size):
        subject.ask(sample)
        samples.append(sample)
        return Found(rule=rules[min(len(samples), len(rules)) - 1], doubt=None)

    monkeypatch.setattr(run, "search", search)
    return samples


def test_a_fifth_of_the_sample_is_kept_from_the_search(monkeypatch):
    samples = searching(monkeypatch, rule_with(41_234))
    result = npn.recover(people(), eligible)
    assert [len(each) for each in samples] == [320]
    assert (result.verdict, result.measured_on, result.measured_rows) == (
        "recovered",
        "held-out",
        80,
    )


def test_a_wrong_rule_is_never_called_recovered_whatever_the_search_claims(monkeypatch):
    searching(monkeypatch, rule_with(50_000))
    result = npn.recover(people(), eligible)
    assert (result.verdict, result.measured_on) == ("approximated", "fresh")
    assert 0.9 < result.fidelity < 1
    assert len(result.failures) == 5
    for failure in result.failures:
        assert failure.oracle == eligible(**failure.row) != failure.model
        assert result.rule.predict([failure.row]).tolist() == [failure.model]


def test_rows_that_fault_a_rule_are_learned_from_and_then_measure_nothing(monkeypatch):
    samples = searching(monkeypatch, rule_with(50_000), rule_with(41_234))
    result = npn.recover(people(), eligible)
    assert len(np.unique(samples[1], axis=0)) > 400  # the sample, and the mixed rows that it failed
    assert (result.verdict, result.measured_on) == ("recovered", "fresh")
    assert (result.on_real_rows.rows, result.on_mixed_rows.rows) == (400, 1000)


def test_several_outputs_of_one_circuit_are_one_rule(tmp_path):
    lines = ["INPUT(a)", "INPUT(b)", "INPUT(c)", "OUTPUT(sum)", "OUTPUT(carry)", "half = XOR(a, b)"]
    lines += ["sum = XOR(half, c)", "ab = AND(a, b)", "on = AND(half, c)", "carry = OR(ab, on)"]
    path = write(tmp_path / "adder.bench", "\n".join(lines))
    outputs = [npn.load_circuit(path, signal) for signal in ("carry", "sum")]
    result = npn.recover(cube(3), lambda rows: np.stack([x.predict(rows) for x in outputs], axis=1))
    assert (result.verdict, result.measured_on, result.queries) == ("recovered", "fresh", 8)
    expected = [str(divmod(total, 2)) for total in cube(3).sum(axis=1).tolist()]
    assert result.rule.predict(cube(3)).tolist() == expected


@pytest.mark.parametrize("budget", [1, 2, 30, 450])
def test_a_small_budget_still_ends_in_a_rule(budget):
    asked = []

    def counting(**row):
        asked.append(row)
        return eligible(**row)

    result = npn.recover(people(), counting, max_queries=budget)
    assert result.queries == len(asked) <= budget
    assert result.verdict == "approximated" or budget == 450


def test_a_slow_oracle_still_ends_in_a_rule_within_the_time(monkeypatch):
    class Clock:
        now = time.monotonic()
        monotonic = classmethod(lambda clock: clock.now)

    def slow(**row):
        Clock.now += 100
        return eligible(**row)

    monkeypatch.setattr(deadline, "time", Clock)
    start = Clock.now
    result = npn.recover(people(), slow, timeout=10_000)
    assert result.verdict == "approximated"
    assert result.measured_on != "learned"
    assert Clock.now - start <= 10_000


def test_labels_save_queries_and_false_ones_are_refused(monkeypatch, tmp_path):
    searching(monkeypatch, rule_with(41_234))
    rows = [row | {"y": "yes" if eligible(**row) else "no"} for row in people()]
    write(tmp_path / "labelled.csv", csv_text(rows))
    command = "recover", "labelled.csv", "--label", "y", "--json", "--oracle"
    outcome = json.loads(run_npn(*command, "code.py:eligible").stdout)
    assert outcome["verdict"] == "recovered"
    assert 300 < outcome["reused"] < 400 - 18
    refused = run_npn(*command, "code.py:any_row")
    assert refused.exit_code == 2
    assert "but the oracle answers True" in refused.stderr


def test_a_rule_of_several_classes_is_saved_and_serves_as_an_oracle():
    first = run_npn("recover", "people.csv", "--oracle", "code.py:tier", "-o", "tier.json")
    assert "Recovered: right on all" in first.stdout
    assert "No effect seen: plan." in first.stdout
    again = run_npn("recover", "people.csv", "--oracle", "tier.json", "--json")
    assert first.stdout.startswith(json.loads(again.stdout)["text"])


@pytest.mark.parametrize(
    ("oracle", "more", "message"),
    [
        ("fails_between", None, "That need not be a row of the sample"),
        ("any_row", lambda k: f"P{k}", "'more' looks like an identifier or free text"),
        ("any_row", lambda k: f"P{k % 65}", "has 65 categories, and the limit is 64"),
    ],
)
def test_bad_input_is_named(tmp_path, oracle, more, message):
    if more:
        write(
            tmp_path / "people.csv",
            csv_text([x | {"more": more(k)} for k, x in enumerate(people())]),
        )
    result = run_npn("recover", "people.csv", "--oracle", f"code.py:{oracle}")
    assert (result.exit_code, result.stdout) == (2, "")
    assert message in result.stderr
    assert ("--ignore" in result.stderr) == bool(more)


def test_a_function_that_returns_nothing_is_pointed_to_the_search_for_such_rows():
    with pytest.raises(npn.OracleError, match=r"(?s)None.*the row .*--answers"):
        npn.recover(people(), lambda **row: None)


@pytest.mark.parametrize("answer", [float("nan"), (0.2, 0.8), {"class": 1}])
def test_an_answer_that_is_no_class_is_refused(answer):
    with pytest.raises(npn.OracleError, match="a class is a truth"):
        npn.recover(people(), lambda **row: answer)


def test_learn_points_to_recover(tmp_path):
    write(tmp_path / "xor.py", "def either(a, b):\n    return a != b")
    for more in ([], ["--json"]):
        refused = run_npn("learn", "--oracle", "xor.py:either", "--exact", *more)
        assert (refused.exit_code, "`npn recover`" in refused.stdout) == (1, True)
    assert "`npn recover`" in run_npn("learn", "people.csv", "--oracle", "code.py:tier").stderr
    with pytest.raises(npn.InvalidInput, match=r"`npn\.recover`"):
        npn.learn([[1], [None]], lambda rows: rows[:, 0])
    with pytest.raises(npn.NotRepresentable, match=r"`npn\.recover`"):
        npn.learn(cube(2), lambda rows: rows[:, 0] != rows[:, 1])
    with pytest.raises(npn.OracleError, match="`npn recover`"):
        npn.learn([[1], [2]], lambda rows: rows[:, 0])


def compared(oracle, *more, model="rule.json"):
    result = run_npn("compare", model, "people.csv", "--oracle", oracle, "--json", *more)
    return result.exit_code, json.loads(result.stdout)


def test_a_model_does_not_differ_from_its_source():
    code, outcome = compared("code.py:eligible", "--max-queries", 3_000)
    assert (code, outcome["verdict"], outcome["sample_tried"]) == (0, "none-found", 400)
    assert 400 < outcome["tried"] == outcome["queries"] <= 3_000


def test_a_cut_off_that_has_moved_by_one_step_is_found():
    code, outcome = compared("code.py:one_step")
    assert (code, outcome["sample_differing"]) == (1, 0)
    shown = {(x["row"]["income"], x["oracle"], x["model"]) for x in outcome["disagreements"]}
    assert shown == {(41_235, 1, 0)}


def test_a_new_rare_clause_is_found():
    code, outcome = compared("code.py:rare_clause")
    assert (code, outcome["disagreements"][0]["row"]["age"]) == (1, 30)


def test_a_column_that_the_oracle_no_longer_takes_is_still_varied(tmp_path):
    write(tmp_path / "new.py", "def f(age, income):\n    return age >= 65 and income <= 41_234")
    code, outcome = compared("new.py:f")
    assert (code, outcome["disagreements"][0]["row"]["plan"]) == (1, "c")


def test_a_network_is_compared_too():
    npn.Network([npn.Input("age", "integer")], [npn.Unit("u", {"age": 1}, 65)], "u").save(
        "net.json"
    )
    assert compared("net.json", "--max-queries", 600, model="net.json")[0] == 0
    assert compared("rule.json", model="net.json")[0] == 1


@pytest.mark.parametrize("budget", [100, 400])
def test_a_comparison_that_cannot_ask_the_sample_and_search_is_no_pass(budget):
    code, outcome = compared("code.py:eligible", "--max-queries", budget)
    assert (code, outcome["verdict"]) == (3, "undecided")


def test_a_real_cut_off_that_has_lost_its_strictness_is_found(tmp_path):
    write(tmp_path / "real.csv", "x,y\n" + "".join(f"{k * 7.31},{k % 9}\n" for k in range(300)))
    write(tmp_path / "real.py", "def f(x, y):\n    return x <= 1000")
    fields = Field("x", "real"), Field("y", "integer")
    npn.Rule(fields, ((cut("x", "<", Fraction(1000)), True),), False).save("real.json")
    ran = run_npn("compare", "real.json", "real.csv", "--oracle", "real.py:f", "--json")
    assert json.loads(ran.stdout)["disagreements"][0]["row"]["x"] == 1000


def test_what_the_sample_does_not_reach_is_named(tmp_path):
    rows = [row for row in people() if row["plan"] != "b" and row["age"] < 60]
    write(tmp_path / "people.csv", csv_text(rows))
    _, outcome = compared("code.py:eligible", "--max-queries", 600)
    assert outcome["untested"] == ["plan = b", "age near 65"]


def test_predict_drops_no_row_that_may_be_all_empty_cells(tmp_path):
    fields = [Field(name, "integer", may_be_empty=True) for name in "ab"]
    both = all_of(*(cut(name, ">", Fraction(0)) for name in "ab"))
    npn.Rule(tuple(fields), ((both, True),), False).save("gaps.json")
    write(tmp_path / "gaps.csv", "a,b\n1,1\n,\n1,1\n")
    write(tmp_path / "numbered.csv", "n,a,b\n1,1,1\n2,,\n3,1,1\n")
    assert "line 3 may be a row" in run_npn("predict", "gaps.json", "gaps.csv").stderr
    assert run_npn("predict", "gaps.json", "numbered.csv").stdout.split() == ["1", "0", "1"]
