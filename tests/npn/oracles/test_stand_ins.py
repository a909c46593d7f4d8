"""A learned or recovered model rests on the oracle as it is now, and says how good it is."""

import json
import sqlite3
import sys
from contextlib import closing
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression

import npn
from npn.estimator import NetworkClassifier
from npn.formats.python_code import load_object
from npn.model.origin import Agreement
from npn.oracles.identity import of_command, of_object
from tests.support import cube, run_npn, write

RANDOM = np.random.default_rng(0)
PEOPLE = pd.DataFrame(
    {
        "age": RANDOM.integers(18, 91, 300),
        "debt": RANDOM.integers(0, 61, 300),
        "smoker": RANDOM.integers(2, size=300),
    }
)
BOTH = pytest.mark.parametrize("find", [npn.learn, npn.recover])


@pytest.fixture(autouse=True)
def in_a_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def service(settings):
    """Its settings are out of a fingerprint's sight, as those of a remote service are."""

    def decide(rows):
        is_old = (rows.age >= settings.get("age", 50)) & (rows.debt <= settings.get("debt", 30))
        return is_old & (rows.smoker <= settings.get("smoker", 1)) | (
            rows.debt > settings.get("ruin", 99)
        )

    return decide


def model_of(result):
    return result.rule if isinstance(result, npn.Recovery) else result.network


@BOTH
@pytest.mark.parametrize(
    "change", [{"age": 51}, {"age": 49}, {"debt": 31}, {"smoker": 0}, {"ruin": 55}], ids=str
)
def test_a_change_that_no_fingerprint_sees_is_caught(find, change):
    find(PEOPLE, service({}), cache="c.db")
    with pytest.raises(npn.OracleError, match=r"cache c\.db"):
        find(PEOPLE, service(change), cache="c.db")


def test_a_change_of_one_rare_category_is_caught():
    rows = [{"age": age, "job": job} for age in range(20, 70) for job in "abcdefghijklmnopqrst"]
    risky = {"a", "b"}

    def decide(age, job):
        return job in risky and age >= 30

    npn.recover(rows, decide, cache="c.db")
    risky.remove("b")
    with pytest.raises(npn.OracleError, match=r"cache c\.db"):
        npn.recover(rows, decide, cache="c.db")


@BOTH
def test_a_resumed_run_saves_most_queries_and_gives_the_same_model(find):
    first, second = (find(PEOPLE, service({}), cache="c.db") for _ in range(2))
    assert model_of(first) == model_of(second)
    assert first.reused == 0
    assert second.queries < first.queries / 4
    assert second.queries + second.reused == first.queries


@BOTH
def test_another_oracle_gets_its_own_answers_and_the_first_keeps_its(find):
    def old(rows):
        return rows.age >= 50

    def new(rows):
        return rows.age >= 53

    find(PEOPLE, old, cache="c.db")
    with pytest.warns(UserWarning, match=r"c\.db"):
        result = find(PEOPLE, new, cache="c.db")
    assert result.reused == 0
    assert model_of(result).predict(PEOPLE).tolist() == new(PEOPLE).tolist()
    for oracle in (old, new):
        again = find(PEOPLE, oracle, cache="c.db")
        assert again.reused > again.queries


@BOTH
def test_labels_that_are_wrong_only_at_a_cut_off_are_named(find):
    labels = service({"age": 49})(PEOPLE)
    first = np.flatnonzero(labels != service({})(PEOPLE)) + 1
    with pytest.raises(npn.OracleError, match=f"row ({'|'.join(map(str, first))}) of the sample"):
        find(PEOPLE, service({}), labels)


def test_no_verdict_is_green_without_the_queries_to_ask_again():
    npn.recover(PEOPLE, service({}), cache="c.db")
    npn.learn(PEOPLE, service({}), cache="c.db")
    assert npn.recover(PEOPLE, service({}), cache="c.db", max_queries=9).verdict == "approximated"
    with pytest.raises(npn.Undecided):
        npn.learn(PEOPLE, service({}), cache="c.db", max_queries=10)


def test_a_reader_of_the_cache_stops_no_run_and_costs_no_answer():
    npn.learn(PEOPLE[:20], service({}), cache="c.db")
    with closing(sqlite3.connect("c.db")) as reader:
        reader.execute("BEGIN")
        reader.execute("SELECT * FROM answers").fetchone()
        first = npn.learn(PEOPLE, service({}), cache="c.db")
    assert npn.learn(PEOPLE, service({}), cache="c.db").queries < first.queries / 3


def test_a_reader_of_a_cache_in_the_old_journal_mode_stops_no_run():
    npn.learn(PEOPLE[:20], service({}), cache="c.db")
    with closing(sqlite3.connect("c.db")) as reader:
        reader.execute("PRAGMA journal_mode = DELETE")
        reader.execute("BEGIN")
        reader.execute("SELECT * FROM answers").fetchone()
        with pytest.warns(UserWarning, match="locked"):
            result = npn.learn(PEOPLE, service({}), cache="c.db")
    assert result.network == npn.learn(PEOPLE, service({})).network


def test_a_fingerprint_follows_the_code_and_not_its_comments_or_its_counters(tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    monkeypatch.setattr(sys, "path", [*sys.path])
    code = (
        "LIMIT = 50\ncalls = 0\ndef helper(x): return x >= LIMIT\n"
        "def f(age):\n    global calls\n    calls += 1\n    return helper(age)\n"
    )

    def fingerprint(name, text, calls=0):
        function = load_object(f"{write(tmp_path / f'{name}.py', text)}:f")
        for _ in range(calls):
            function(1)
        return of_object(function).fingerprint()

    first = fingerprint("a", code)
    assert fingerprint("b", f"# a note\n{code}BUDGET = 9\n", calls=3) == first
    assert fingerprint("c", code.replace("50", "53")) != first
    assert fingerprint("d", code.replace(">=", ">")) != first


def test_a_fingerprint_follows_what_a_model_has_learned():
    models = [LogisticRegression().fit(PEOPLE, PEOPLE.age >= age) for age in (50, 50, 53)]
    first, same, other = (of_object(model).fingerprint() for model in models)
    assert first == same != other


def test_a_command_is_named_without_its_secrets(tmp_path):
    script = write(tmp_path / "serve.py", "print(1)")
    command = f"/opt/bin/python -u {script} --token hunter2"
    first = of_command(command).fingerprint()
    assert of_command(command).name == "python serve.py"
    write(script, "print(0)")
    assert of_command(command).fingerprint() != first


@pytest.mark.parametrize("outliers", [[1e12], [-1e15, 1e9, 1e30], [*10.0 ** np.arange(3, 60)]])
@pytest.mark.parametrize("condition", ["> 30", ">= 30", "< 27.25", "<= 27.25"])
def test_outliers_move_no_cut_off(outliers, condition):
    values = [*np.random.default_rng(1).uniform(16, 45, 60).round(2), *outliers]
    rows = [{"bmi": float(x), "age": None if k % 5 else k} for k, x in enumerate(values)]
    result = npn.recover(rows, eval(f"lambda bmi, age: bmi {condition}"))
    assert (str(result.rule), result.verdict) == (f"bmi {condition}", "recovered")


def test_a_cut_off_among_huge_whole_numbers_is_exact():
    rows = [{"cents": 10**k + 7} for k in range(18)]
    result = npn.recover(rows, lambda cents: cents >= 123_456_789_012_347)
    around = [{"cents": 123_456_789_012_346}, {"cents": 123_456_789_012_347}]
    assert result.rule.predict(around).tolist() == [0, 1]


def test_learn_says_how_far_a_cut_off_is_open():
    rows = pd.DataFrame({"age": [20, 41, 58, 80]})
    assert npn.learn(rows, lambda x: x.age >= 50).open_cut_offs == (("age", 41, 58),)
    assert npn.learn(rows, lambda x: x.age >= 50, refine=True).open_cut_offs == ()
    assert npn.learn(rows.assign(age=[20, 49, 50, 80]), lambda x: x.age >= 50).open_cut_offs == ()
    rows.to_csv("few.csv", index=False)
    with open("box.py", "w") as file:
        file.write("def f(age): return age < 50")
    text = run_npn("learn", "few.csv", "--oracle", "box.py:f").stdout
    assert all(part in text for part in ("--refine", "41", "58"))


def test_both_fidelities_of_a_forests_rule_are_those_that_we_measure():
    random = np.random.default_rng(0)
    rows = (random.normal(size=(400, 1)) + 0.05 * random.normal(size=(400, 4))).round(2)
    forest = RandomForestClassifier(9, max_features=1, random_state=0)
    forest.fit(rows, rows.sum(axis=1) > 0)
    result = npn.recover(rows, forest, max_size=1, max_queries=6000)
    mixed = np.column_stack([random.choice(column, 20_000) for column in rows.T])
    for reported, own in ((result.on_real_rows, rows), (result.on_mixed_rows, mixed)):
        share = np.mean(result.rule.predict(own) == forest.predict(own))
        assert reported.right / reported.rows == pytest.approx(share, abs=0.05)
    assert result.on_mixed_rows.right / result.on_mixed_rows.rows < 0.9 < result.fidelity
    origin = result.rule.origin
    assert (origin.verdict, origin.oracle) == ("approximated", "RandomForestClassifier")
    assert origin.on_mixed_rows == result.on_mixed_rows


@pytest.mark.parametrize(
    ("options", "code"),
    [("1", 0), ("0.6 --max-size 1", 0), ("0.9 --max-size 1", 1), ("1 --max-size 1", 1), ("nan", 2)],
)
def test_min_fidelity_goes_by_the_lower_of_the_two(tmp_path, options, code):
    write(tmp_path / "same.csv", "a,b\n" + "0,0\n1,1\n" * 20)
    write(tmp_path / "box.py", "def f(a, b): return a and b")
    command = "recover", "same.csv", "--oracle", "box.py:f", "--json", "--min-fidelity"
    result = run_npn(*command, *options.split())
    assert result.exit_code == code
    if code == 1:
        outcome = json.loads(result.stdout)
        assert outcome["on_real_rows"] == {"right": 40, "rows": 40, "fidelity": 1}
        assert outcome["on_mixed_rows"]["fidelity"] == pytest.approx(0.75, abs=0.05)


def test_every_way_to_learn_gives_an_origin_that_is_saved():
    def adult(rows):
        return np.asarray(rows)[:, 0] >= 18

    ages = np.arange(5, 60)[:, None]
    networks = [
        npn.learn(ages, adult).network,
        npn.learn(ages, adult, refine=True).network,
        NetworkClassifier(adult).fit(ages).network_,
        npn.learn_pac(lambda n: np.resize(ages, (n, 1)), adult, epsilon=0.5, delta=0.5).network,
    ]
    for network in networks:
        network.save("net.json")
        origin = npn.load("net.json").origin
        assert (origin.verdict, origin.oracle) == ("learned", "adult")
        assert origin.on_mixed_rows == Agreement(200, 200)
        assert dict(origin.ranges) == {"x0": (Fraction(5), Fraction(59))}
    target = npn.learn(cube(2), lambda rows: rows.all(axis=1)).network
    assert npn.learn_exactly(target).network.origin.verdict == "learned"
