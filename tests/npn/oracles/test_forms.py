"""An oracle gets each value in the type and spelling that the user's table had."""

import json
import runpy
import shlex
import sys
from decimal import Decimal
from pathlib import Path

import numpy as np
import onnx
import pandas as pd
import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from skl2onnx import to_onnx
from skl2onnx.common.data_types import StringTensorType
from sklearn.linear_model import SGDClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder
from sklearn.tree import DecisionTreeClassifier

import npn
from npn.estimator import NetworkClassifier
from npn.learner.guarantee import rows_to_hold_out
from tests.support import run_npn, write

WORDS = ("no", "yes")
PEOPLE = [(age, a, b) for age in range(20, 90, 3) for a in WORDS for b in WORDS]


def tenths(numbers):
    return [number / 10 for number in numbers]


def decimals(numbers):
    return [Decimal(number) / 10 for number in numbers]


def words(numbers):
    return [("No", "Yes")[number % 2] for number in numbers]


COLUMNS = [
    *((pd, list, kind) for kind in ("int8", "Int64", "int64[pyarrow]", "Sparse[int]", "category")),
    *((pd, tenths, kind) for kind in ("float16", "float32", "Float32", "float64", object)),
    *((pd, words, kind) for kind in (object, "string", pd.CategoricalDtype(["Yes", "No"]))),
    (pd, decimals, object),
    *((pl, list, kind) for kind in (pl.UInt8, pl.Int128)),
    *((pl, words, kind) for kind in (pl.String, pl.Categorical, pl.Enum(["Yes", "No"]))),
    (pl, tenths, pl.Float32),
    (pl, decimals, pl.Decimal(10, 1)),
]


@pytest.fixture(autouse=True)
def _in_a_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    save("words.csv", PEOPLE)
    save("bits.csv", [(age, WORDS.index(a), WORDS.index(b)) for age, a, b in PEOPLE])


def save(name, rows, header="age,smoker,insured"):
    write(Path(name), "\n".join([header, *(",".join(map(str, row)) for row in rows)]) + "\n")


@pytest.mark.parametrize(("library", "cells", "dtype"), COLUMNS)
@settings(max_examples=6, deadline=None, derandomize=True)
@given(numbers=st.lists(st.integers(0, 99), min_size=4, max_size=12), refine=st.booleans())
def test_the_result_agrees_with_the_oracle_on_the_users_own_frame(
    library, cells, dtype, numbers, refine
):
    frame = library.DataFrame({"x": library.Series(cells(numbers), dtype=dtype)})
    pivot = frame["x"].to_list()[0]

    def oracle(rows):
        assert rows["x"].dtype == frame["x"].dtype
        if dtype is object:
            assert {type(cell) for cell in rows["x"]} == {type(pivot)}
        return [cell >= pivot for cell in rows["x"].to_list()]

    assert npn.learn(frame, oracle, refine=refine).network.predict(frame).tolist() == oracle(frame)


def test_refining_float32_asks_only_what_float32_holds():
    inputs = [npn.Input("x0", "real"), npn.Input("x1", "real")]
    target = npn.Network(inputs, [npn.Unit("u", {"x0": 3, "x1": -2}, "48.85")], "u")
    rows = np.random.default_rng(0).uniform(48.8, 48.9, (50, 2)).astype(np.float32)
    network = npn.learn(rows, target.predict, refine=True).network
    assert (network.predict(rows) == target.predict(rows)).all()


def test_durations_are_refused():
    with pytest.raises(npn.InvalidInput, match="duration"):
        npn.learn(pd.DataFrame({"wait": pd.to_timedelta([1, 2], "s")}), len)


def test_two_spellings_are_refused_only_if_the_oracle_tells_them_apart():
    frame = pd.DataFrame({"smoker": ["yes", "no", "Yes"]})
    fitted = NetworkClassifier(lambda rows: rows.smoker.str.lower() == "yes").fit(frame)
    assert fitted.predict(frame).tolist() == [1, 0, 1]
    with pytest.raises(npn.InvalidInput, match="spell each value"):
        npn.learn(frame, lambda rows: rows.smoker == "yes")


def learn_rule(rule, *options, sample="words.csv"):
    source = f"""def f(age, smoker, insured):
    with open("calls", "a") as calls:
        calls.write("x")
    return {rule}
"""
    write(Path("box.py"), source)
    return run_npn("learn", sample, "--oracle", "box.py:f", "-o", "net.json", *options)


def learned_labels():
    return npn.load("net.json").predict(pd.read_csv("bits.csv")).tolist()


@pytest.mark.parametrize(
    ("sample", "smokes", "is_insured"),
    [
        ("words.csv", "bool(smoker)", "insured is True"),
        ("words.csv", "2 * smoker > 1", "insured == 'yes'"),
        ("words.csv", "smoker == 'yes'", "insured != 'no'"),
        ("words.csv", "smoker is True", "insured == 'yes'"),
        ("words.csv", "smoker.lower() == 'yes'", "{'yes': 1, 'no': 0}[insured]"),
        ("words.csv", "(smoker == 'yes' if smoker else False)", "bool(insured)"),
        ("bits.csv", "smoker is True", "bool(insured)"),
        ("bits.csv", "str(smoker) == '1'", "insured == 1"),
    ],
)
def test_a_function_gets_each_column_in_the_form_that_it_reads(sample, smokes, is_insured):
    result = learn_rule(f"age >= 70 or ({smokes} and {is_insured})", "--json", sample=sample)
    assert result.exit_code == 0, result.stderr
    assert learned_labels() == [age >= 70 or a == b == "yes" for age, a, b in PEOPLE]
    assert json.loads(result.stdout)["queries"] == len(Path("calls").read_text())


def test_a_word_that_matters_on_one_age_is_found():
    assert learn_rule("age >= 89 and smoker == 'yes'").exit_code == 0
    assert learned_labels() == [age >= 89 and a == "yes" for age, a, _ in PEOPLE]


def test_answers_in_one_form_are_not_cached_for_another():
    rule = "age >= 70 or smoker == 'yes'"
    learn_rule(rule, "--cache", "c.db", "--give", "smoker=bool")
    assert learned_labels() == [age >= 70 for age, _, _ in PEOPLE]
    assert learn_rule(rule, "--cache", "c.db").exit_code == 0
    assert learned_labels() == [age >= 70 or a == "yes" for age, a, _ in PEOPLE]


def test_a_function_that_reads_both_forms_differently_gets_advice_that_works():
    rule = "smoker in ('yes', False)"
    assert "--give 'smoker=text'" in learn_rule(rule).stderr
    assert learn_rule(rule, "--give", "smoker=text").exit_code == 0
    assert learned_labels() == [a == "yes" for _, a, _ in PEOPLE]


@pytest.mark.parametrize("smokes", ["smoker == '1'", "str(smoker) == '1'"])
def test_a_bit_that_is_unread_for_its_type_gets_advice_that_works(smokes):
    save("many.csv", [(age, age % 2, 0) for age in range(400)])
    rule = f"age >= 399 and {smokes}"
    refused = learn_rule(rule, sample="many.csv")
    assert refused.exit_code == 2
    assert "--give 'smoker=text'" in refused.stderr
    assert learn_rule(rule, "--give", "smoker=text", sample="many.csv").exit_code == 0
    assert npn.load("net.json").predict([[399, 1, 0], [397, 1, 0]]).tolist() == [1, 0]


def test_a_word_that_matters_only_outside_the_sample_is_found():
    save("young.csv", [(age, WORDS[age < 40 and age % 2], age % 7) for age in range(20, 90)])
    result = learn_rule("insured >= 4 or (age >= 70 and smoker == 'yes')", sample="young.csv")
    assert "--give 'smoker=text'" in result.stderr


def test_the_last_look_at_an_unread_column_does_not_cost_the_result():
    queries = json.loads(learn_rule("age >= 70", "--json", sample="bits.csv").stdout)["queries"]
    result = learn_rule("age >= 70", "--max-queries", str(queries - 1), sample="bits.csv")
    assert result.exit_code == 0
    assert "in another form was cut short" in result.stderr


def test_a_run_that_ends_in_the_trial_of_forms_still_has_its_count():
    outcome = json.loads(learn_rule("age >= 70", "--max-queries", "5", "--json").stdout)
    assert (outcome["verdict"], outcome["queries"]) == ("undecided", 5)


@pytest.mark.parametrize("odd_rows", [1, 60])
def test_a_function_that_reads_only_one_of_two_spellings_is_refused(odd_rows):
    save("odd.csv", [(20, "Yes", "no")] * odd_rows + PEOPLE)
    assert "spell each value" in learn_rule("age >= 70 or smoker == 'yes'", sample="odd.csv").stderr


def test_a_spelling_of_held_out_rows_alone_is_checked_too():
    is_held = rows_to_hold_out(40, 0.25, 0.95)
    frame = pd.DataFrame({"smoker": np.where(is_held, "Yes", WORDS * 20)})
    with pytest.raises(npn.InvalidInput, match="spell each value"):
        npn.learn(frame, lambda rows: rows.smoker == "yes", holdout=0.25)


@pytest.mark.parametrize("cells", [("no", "yes", "2", "3"), ("1", "1", "yes", "yes")])
def test_words_may_stand_among_numbers(cells):
    save("mixed.csv", [(age, cell, 0) for age in (20, 70) for cell in cells])
    result = learn_rule("age >= 70 or smoker >= 2", sample="mixed.csv")
    assert result.exit_code == 0, result.stderr
    frame = pd.DataFrame({"age": [20, 70], "smoker": 1, "insured": 0})
    assert npn.load("net.json").predict(frame).tolist() == [0, 1]


@pytest.mark.parametrize("read", ["int", "('no', 'yes').index"])
def test_a_program_may_answer_0_to_a_column_that_it_cannot_read(read):
    source = f"""import sys
for line in sys.stdin:
    age, *bits = line.strip().split(",")
    try:
        smoker, _ = map({read}, bits)
        print(int(int(age) >= 70 or smoker), flush=True)
    except ValueError:
        print(0, flush=True)"""
    command = shlex.join([sys.executable, "-c", source])
    result = run_npn("learn", "words.csv", "--oracle-command", command, "-o", "net.json")
    assert result.exit_code == 0, result.stderr
    assert learned_labels() == [age >= 70 or a == "yes" for age, a, _ in PEOPLE]


def test_a_form_that_would_change_a_value_is_refused():
    save("large.csv", [(2**60 + 1, 0, 0)])
    result = learn_rule("age > 0", "--give", "age=float", sample="large.csv")
    assert "cannot be given as float" in result.stderr


@pytest.mark.parametrize(("form", "limit"), [("percent", 50), ("float", 0.5)])
def test_percentages_need_their_form_to_be_given(form, limit):
    save("shares.csv", [(f"{age}%", 0, 0) for age in range(40, 60)])
    assert f"--give 'age={form}'" in learn_rule(f"age >= {limit}", sample="shares.csv").stderr
    result = learn_rule(f"age >= {limit}", "--give", f"age={form}", sample="shares.csv")
    assert "age >= 0.5\n" in result.stdout


@pytest.mark.parametrize(
    "smokes", ["int(smoker)", "smoker == 'yes'", "{'yes': 1, 'no': 0}[smoker]"]
)
def test_a_program_gets_bits_or_words(smokes):
    source = f"""import sys
for line in sys.stdin:
    age, smoker, _ = line.split(",")
    print(int(int(age) >= 70 or {smokes}), flush=True)"""
    command = shlex.join([sys.executable, "-c", source])
    assert (
        run_npn("learn", "words.csv", "--oracle-command", command, "-o", "net.json").exit_code == 0
    )
    assert learned_labels() == [age >= 70 or a == "yes" for age, a, _ in PEOPLE]


@pytest.mark.parametrize(
    ("sample", "step"),
    [
        ("words.csv", "OneHotEncoder(handle_unknown='ignore')"),
        ("bits.csv", "SimpleImputer(strategy='most_frequent')"),
    ],
)
def test_a_pipeline_gets_the_types_that_it_was_fitted_to(sample, step):
    source = f"""import pandas as pd
from sklearn.compose import make_column_transformer
from sklearn.impute import SimpleImputer
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder
from sklearn.tree import DecisionTreeClassifier
rows = pd.read_csv({sample!r})
labels = (rows.age >= 50) & rows.smoker.isin(["yes", 1])
columns = make_column_transformer(({step}, ["smoker", "insured"]), remainder="passthrough")
model = make_pipeline(columns, DecisionTreeClassifier()).fit(rows, labels)
"""
    write(Path("fitted.py"), source)
    assert run_npn("learn", sample, "--oracle", "fitted.py:model", "-o", "net.json").exit_code == 0
    assert learned_labels() == runpy.run_path("fitted.py")["labels"].tolist()


def save_onnx(signature, body):
    text = f'<ir_version: 8, opset_import: ["" : 17]> model {signature} => (bool[?,1] y) {{{body}}}'
    onnx.save(onnx.parser.parse_model(text), "model.onnx")


def test_an_onnx_input_gets_the_column_of_its_name_in_batches_of_its_size():
    save_onnx("(float[8,1] age)", "c = Constant<value_float=50.0>() y = GreaterOrEqual(age, c)")
    assert "age >= 50" in run_npn("learn", "bits.csv", "--oracle", "model.onnx", "--refine").stdout
    save("debts.csv", [[0], [99]], "debt")
    assert (
        "'age' is given the column 'debt'"
        in run_npn("learn", "debts.csv", "--oracle", "model.onnx").stderr
    )


@pytest.mark.filterwarnings("ignore")
def test_an_onnx_input_of_strings_gets_bits_as_they_are_written():
    rows = pd.read_csv("bits.csv", dtype=str)[["smoker", "insured"]]
    model = make_pipeline(OneHotEncoder(handle_unknown="ignore"), DecisionTreeClassifier())
    model.fit(rows.to_numpy(), (rows.smoker == "1").astype(int))
    types = [("X", StringTensorType([None, 2]))]
    onnx.save(to_onnx(model, initial_types=types, options={"zipmap": False}), "model.onnx")
    result = run_npn("learn", "bits.csv", "--oracle", "model.onnx", "--ignore", "age")
    assert "output: smoker" in result.stdout


@pytest.mark.filterwarnings("ignore")
def test_an_onnx_model_may_keep_its_classes_in_a_constant():
    rows = pd.read_csv("bits.csv").to_numpy(np.float32)
    model = SGDClassifier(random_state=0).fit(rows, np.where(rows[:, 0] > 50, "yes", "no"))
    onnx.save(to_onnx(model, rows[:1], options={"zipmap": False}), "model.onnx")
    assert run_npn("learn", "bits.csv", "--oracle", "model.onnx", "-o", "net.json").exit_code == 0
    assert learned_labels() == (model.predict(rows) == "yes").tolist()
