"""A table reaches an oracle in one way: by name, whatever its format, order and command."""

import json
import sqlite3
import sys
from contextlib import closing
from fractions import Fraction
from itertools import product
from pathlib import Path

import lightgbm
import numpy as np
import pandas as pd
import polars as pl
import pytest
import xgboost

import npn
from npn.data.table_file import read_table
from npn.estimator import NetworkClassifier
from npn.oracles import choice
from npn.oracles.classes import Classes
from npn.oracles.program import split_command
from npn.oracles.rows import row_oracle
from tests.support import run_npn, write

LIBRARIES = ["lightgbm", "lightgbm's booster", "xgboost", "xgboost's booster"]
FORMATS = ["csv", "parquet", "xlsx"]


@pytest.fixture(autouse=True)
def _in_a_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def command(monkeypatch):
    """Run a command of `npn` with a Python object for its oracle."""

    def run(oracle, *arguments):
        monkeypatch.setattr(choice, "load_object", lambda _: oracle)
        return run_npn(*arguments, "--oracle", "box.py:oracle")

    return run


def saved(frame, ending):
    writers = {"csv": frame.to_csv, "parquet": frame.to_parquet, "xlsx": frame.to_excel}
    writers[ending](f"rows.{ending}", index=False)
    return f"rows.{ending}"


def table(**columns):
    """Every combination of these cells."""
    return pd.DataFrame(product(*columns.values()), columns=list(columns))


def fitted(library, rows, labels):
    if library.startswith("lightgbm"):
        loose = {"min_data_per_group": 1, "cat_smooth": 1, "min_child_samples": 1}
        model = lightgbm.LGBMClassifier(
            n_estimators=5, learning_rate=1, n_jobs=1, verbose=-1, **loose
        ).fit(rows, labels)
        return model.booster_ if library.endswith("booster") else model
    model = xgboost.XGBClassifier(
        n_estimators=5, learning_rate=1, enable_categorical=True, n_jobs=1
    )
    model.fit(rows, labels)
    return model.get_booster() if library.endswith("booster") else model


def written_by(result):
    assert result.exit_code == 0, result.stderr
    return npn.load_model("model.json")


@pytest.mark.parametrize("library", LIBRARIES)
def test_a_boosted_model_gets_its_columns_by_name_on_every_route(library, command):
    rows = table(age=range(40, 60), visits=range(40, 60, 4)).rename(columns={"age": "age in years"})
    truth = (rows["age in years"] >= 50).tolist()
    oracle, other = fitted(library, rows, truth), rows[["visits", "age in years"]]
    path = saved(other, "csv")
    models = [
        npn.learn(other, oracle).network,
        npn.learn(other.to_numpy(), oracle, names=list(other)).network,
        npn.recover(other, oracle).rule,
        NetworkClassifier(oracle).fit(other).network_,
        written_by(command(oracle, "learn", path, "-o", "model.json")),
        written_by(command(oracle, "recover", path, "-o", "model.json")),
    ]
    for model in models:
        assert set(model.names) == set(rows)
        assert model.predict(rows).tolist() == truth
    assert command(oracle, "compare", "model.json", path, "--max-queries", 300).exit_code == 0
    for sample in (other, read_table(path)):
        box = row_oracle(oracle, "box", sample)
        assert box.labels(map(box.sample.row, range(len(rows)))) == truth


def test_a_learned_network_keeps_the_order_of_the_users_columns():
    rows = table(age=range(40, 60), visits=range(5))
    other = rows[["visits", "age"]]
    network = npn.learn(other, fitted("lightgbm", rows, rows.age >= 50)).network
    assert network.predict(other.to_numpy()).tolist() == (rows.age >= 50).tolist()


def test_the_sql_of_a_rule_runs_on_the_table_that_it_came_from():
    rows = pd.DataFrame({"Age in years": 4 * [*range(40, 60)]})
    truth = (rows["Age in years"] >= 50).tolist()
    for oracle in (fitted("lightgbm", rows, truth), lambda age_in_years: age_in_years >= 50):
        npn.export(npn.recover(rows, oracle).rule, "rule.sql")
        with closing(sqlite3.connect(":memory:")) as database:
            rows.to_sql("input_rows", database)
            assert [row[-1] for row in database.execute(Path("rule.sql").read_text())] == truth


def test_a_cache_serves_though_its_columns_are_spelled_otherwise():
    def oracle(a, b):
        return a > 2 * b

    rows = table(a=range(9), b=range(4))
    first = npn.recover(rows, oracle, cache="answers.db")
    again = npn.recover(rows.rename(columns={"b": "B"}), oracle, cache="answers.db")
    assert again.reused > 0
    assert again.rule.predict(rows).tolist() == first.rule.predict(rows).tolist()
    with pytest.raises(npn.InvalidInput, match="cache"):
        npn.recover(rows.assign(c=1), lambda a, b, c: a > b, cache="answers.db")


@pytest.mark.parametrize("library", LIBRARIES)
@pytest.mark.parametrize(
    "kinds", [("east", "north", "west"), (10, 20, 30), ("1", "2", "3"), ("no", "yes")]
)
def test_native_categories_come_from_a_csv_file_as_from_a_frame(library, kinds, command):
    rows = table(age=range(44, 56), kind=2 * kinds).astype({"kind": "category"})
    truth = ((rows.kind == kinds[1]) & (rows.age >= 50)).tolist()
    oracle, path = fitted(library, rows, truth), saved(rows[["kind", "age"]], "csv")
    rule = written_by(command(oracle, "recover", path, "-o", "model.json"))
    assert rule.predict(rows).tolist() == truth
    plain = rows.astype({"kind": type(kinds[0])})
    for frame in (rows, plain, pl.from_pandas(plain)):
        assert npn.recover(frame, oracle).rule.predict(rows).tolist() == truth


@pytest.mark.parametrize("library", ["lightgbm", "xgboost"])
def test_a_native_category_may_be_empty_but_not_all_strange(library, command):
    rows = table(age=range(44, 56), kind=2 * ["a", "b", None]).astype({"kind": "category"})
    truth = ((rows.kind == "b") & (rows.age >= 50)).tolist()
    oracle = fitted(library, rows, truth)
    rule = written_by(command(oracle, "recover", saved(rows, "csv"), "-o", "model.json"))
    assert rule.predict(rows).tolist() == truth
    with pytest.raises(npn.InvalidInput, match="'kind'"):
        npn.recover(rows.assign(kind="A"), oracle)


@pytest.mark.parametrize("library", ["lightgbm's booster", "xgboost's booster"])
def test_a_booster_gives_classes_and_its_predict_gives_numbers(library):
    rows = table(age=range(30), visits=range(4))
    classes = (rows.age // 10).tolist()
    assert npn.recover(rows, fitted(library, rows, classes)).rule.predict(rows).tolist() == classes
    chances = fitted(library, rows, rows.age >= 15).predict
    low, high = npn.recover(rows[["visits", "age"]], chances).rule.predict(rows.iloc[[3, -1]])
    assert 0 < low < 0.5 < high < 1


@pytest.mark.parametrize("ending", FORMATS)
@pytest.mark.parametrize("texts", [("01", "02", "10"), ("02139", "10001"), ("F", "M ")])
def test_a_text_reaches_the_oracle_as_it_is_written(ending, texts, command):
    def oracle(code, age):
        return age >= (50 if code == texts[1] else 55)

    rows = table(code=texts, age=range(45, 60))
    path = saved(rows, ending)
    rule = written_by(command(oracle, "recover", path, "-o", "model.json"))
    assert rule.predict(rows).tolist() == list(map(oracle, rows.code, rows.age))
    learned = command(oracle, "learn", path, "-o", "model.json")
    if texts[1] == "10001":  # as numbers, these codes fit a network, and the oracle gets their text
        labels = written_by(learned).predict(rows.astype(int))
        assert labels.tolist() == list(map(oracle, rows.code, rows.age))
    else:
        assert learned.exit_code == 2
        assert "'code'" in learned.stderr


def test_codes_with_leading_zeros_may_be_given_as_numbers(command):
    write(Path("rows.csv"), "hour\n" + "".join(f"{hour:02}\n" for hour in range(24)))
    result = command(lambda hour: hour >= 9, "learn", "rows.csv", "--give", "hour=int")
    assert "hour >= 9" in result.stdout


def test_a_model_of_numbers_gets_numbers_though_they_have_leading_zeros(command):
    rows = pd.DataFrame({"hour": 4 * [*range(24)]})
    write(Path("rows.csv"), "hour\n" + "".join(f"{hour:02}\n" for hour in range(24)))
    assert (
        "hour >= 9" in command(fitted("xgboost", rows, rows.hour >= 9), "learn", "rows.csv").stdout
    )


def test_a_cell_that_no_float_holds_is_named_by_its_row(command):
    write(Path("rows.csv"), f"age,bmi\n70,20.5\n30,{2**62}\n")
    result = command(lambda age, bmi: bmi > 30, "recover", "rows.csv")
    assert result.exit_code == 2
    assert all(part in result.stderr for part in ("row 2", "'bmi'", str(2**62)))


@pytest.mark.parametrize(
    ("platform", "script"), [("win32", r"tools\serve.py"), ("linux", "toolsserve.py")]
)
def test_a_backslash_in_a_command_is_kept_on_windows(monkeypatch, platform, script):
    with monkeypatch.context() as patch:
        patch.setattr(sys, "platform", platform)
        words = split_command(r'"C:\My Python\python" tools\serve.py #1')
    assert words == [r"C:\My Python\python", script, "#1"]


@pytest.mark.trusted
@pytest.mark.parametrize("is_file", [False, True])
def test_a_black_box_in_a_claim_gets_categories_and_empty_cells_and_gives_classes(is_file):
    rows = pd.DataFrame({"kind": ["y1", "x1", None], "age": [30.5, None, 50]})
    sample = read_table(saved(rows, "csv")) if is_file else rows
    box = row_oracle(lambda kind, age: f"{kind} {age}", "box", sample, classes=Classes())
    assert [(x.categories, x.may_be_empty) for x in box.fields] == [
        (("x1", "y1"), True),
        ((), True),
    ]
    points = [box.sample.row(k) for k in range(3)]
    points.append(points[0] | {"kind": Fraction(0), "age": Fraction(7, 4)})
    assert box.labels(points) == ["y1 30.5", "x1 None", "None 50.0", "x1 1.75"]
    assert box.can_take(points[1] | {"age": Fraction(1, 3)})  # the cell is empty
    assert not box.can_take(points[0] | {"age": Fraction(1, 3)})


@pytest.mark.trusted
def test_new_rows_go_to_a_black_box_in_one_batch():
    sizes = []
    box = row_oracle(lambda rows: sizes.append(len(rows)) or rows[:, 0] > 2, "box", [[0], [9]])
    assert box.labels({"x0": Fraction(x)} for x in (0, 5, 1, 5)) == [False, True, False, True]
    assert sizes == [1, 2]


# One table, in every format and order, by every command

CELLS = {
    "whole": [3, 8, 20, 41],
    "real": [0.5, 1.25, 2.0, 7.5],
    "truth": [False, True],
    "word": ["no", "yes"],
    "category": ["own", "rent, shared", "Łódź"],
    "code": ["01", "02", "10"],
    "gappy": [1.5, 4.0, None],
}
NUMBERS = ["whole", "real", "truth", "word"]


def random_task(seed):
    """A frame, and a rule on its cells that reads each of its columns."""
    random = np.random.default_rng(seed)
    kinds = random.choice(NUMBERS if seed % 2 else list(CELLS), 3, replace=False).tolist()
    columns = {f"The {kind}": CELLS[kind] for kind in kinds}
    chosen = {name: cells[1 + random.integers(len(cells) - 1) :] for name, cells in columns.items()}
    least = random.integers(1, 4)

    def holds(name, cell):
        is_ordered = name in ("The whole", "The real")
        return cell >= chosen[name][0] if is_ordered else cell in chosen[name][-1:]

    def oracle(**row):
        return sum(holds(name, cell) for name, cell in row.items()) >= least

    return table(**columns), oracle, [kind for kind in kinds if kind not in NUMBERS]


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore:the columns .* showed no effect")
@pytest.mark.parametrize("seed", range(8))
def test_one_table_gives_one_rule_in_every_format_and_order_by_every_command(seed, command):
    rows, oracle, beyond_learn = random_task(seed)
    records = rows.astype(object).where(rows.notna(), None).to_dict("records")
    truth = [oracle(**row) for row in records]
    random = np.random.default_rng(seed)

    def shuffled():
        return rows[random.permutation(list(rows))]

    def check(model):
        assert set(model.names) == set(rows)
        assert model.predict(rows).tolist() == truth

    first = npn.recover(shuffled(), oracle).rule
    check(first)
    first.save("first.json")
    if beyond_learn:
        with pytest.raises(npn.InvalidInput, match="|".join(beyond_learn)):
            npn.learn(shuffled(), oracle)
    else:
        check(npn.learn(shuffled(), oracle).network)
    for ending in FORMATS:
        path = saved(shuffled(), ending)
        check(written_by(command(oracle, "recover", path, "-o", "model.json")))
        assert run_npn("diff", "first.json", "model.json").exit_code == 0
        compared = command(oracle, "compare", "first.json", path, "--json", "--max-queries", 400)
        assert json.loads(compared.stdout)["verdict"] == "none-found"
        learned = command(oracle, "learn", path, "-o", "model.json")
        if beyond_learn:
            assert learned.exit_code == 2
            assert any(kind in learned.stderr for kind in beyond_learn)
        else:
            check(written_by(learned))
