"""Categories, empty cells and classes reach a black box, and come back, as the user has them."""

import sqlite3
import sys
from contextlib import closing
from decimal import Decimal

import numpy as np
import pandas as pd
import polars as pl
import pytest

import npn
from npn.data.containers import sample_of
from npn.data.table_file import read_table
from npn.oracles.binding import bind, bind_given
from npn.oracles.choice import oracle_at, program_oracle, python_oracle
from npn.oracles.classes import Classes
from npn.oracles.store import open_store
from npn.recovery import budget
from npn.recovery.questioning import Questioned
from tests.support import write

COLUMNS = {
    "age": [30, None, 70, 45],
    "temp": [36.5, 38.2, None, 40.0],
    "home": ["own", "rent, shared", None, "NA"],
    "smoker": [True, False, None, True],
}
CSV = 'age,temp,home,smoker\n30,36.5,own,yes\n,38.2,"rent, shared",no\n70,NaN,,\n45,40,NA,yes\n'
DICTS = [dict(zip(COLUMNS, row, strict=True)) for row in zip(*COLUMNS.values(), strict=True)]


def listed(columns):
    return {name: column.cells.tolist() for name, column in columns.items()}


def sample_file(tmp_path, text=CSV, **options):
    return read_table(write(tmp_path / "sample.csv", text), **options)


def file_subject(file, function, kinds=None, **options):
    classes = Classes()
    oracle = python_oracle(function, "f", file.names, classes=classes, **{"batch": False} | options)
    return settled(bind(file, oracle, pytest.fail, kinds=kinds))


def settled(source, store=None):
    subject = Questioned(source, store)
    budget.settled(subject, source, is_labelled=False)
    return subject


def subject_of(rows, oracle, store=None):
    return settled(bind_given(rows, oracle, pytest.fail, classes=Classes()), store)


def random_rows(subject, count=200):
    random = np.random.default_rng(0)
    sizes = [len(scale.values) + scale.field.may_be_empty for scale in subject.scales]
    return random.integers(sizes, size=(count, len(sizes)), dtype=np.uint32)


def classes_of(subject, rows):
    return [subject.outcomes[position] for position in subject.ask(rows).tolist()]


@pytest.mark.parametrize("ending", ["csv", "xlsx", "parquet"])
def test_every_format_gives_the_same_cells(tmp_path, ending):
    path, frame = tmp_path / f"sample.{ending}", pl.DataFrame(COLUMNS)
    if ending == "xlsx":
        frame.to_pandas().to_excel(path, index=False)
    else:
        getattr(frame, f"write_{ending}")(path)
    assert listed(read_table(path).columns(COLUMNS)) == COLUMNS


@pytest.mark.parametrize(
    "rows",
    [
        DICTS,
        pl.DataFrame(COLUMNS),
        pd.DataFrame(COLUMNS),
        pd.DataFrame(COLUMNS).convert_dtypes().astype({"home": "category"}),
    ],
)
def test_every_container_gives_the_same_cells(rows):
    assert listed(sample_of(rows).columns(COLUMNS)) == COLUMNS


def test_a_known_category_keeps_its_spelling_and_no_other_column_may_be_text(tmp_path):
    file = sample_file(tmp_path, "zip,flag,n\n01,yes,\n1,no,x\n")
    cells = listed(file.columns(["zip", "flag"], categories=["zip", "flag"]))
    assert cells == {"zip": ["01", "1"], "flag": ["yes", "no"]}
    with pytest.raises(npn.InvalidInput, match=r"row 2 \(line 3\), column 'n': 'x' is not a"):
        file.columns(["n"], categories=[])


def test_empty_cells_leave_the_decimal_mark_as_it_is(tmp_path):
    file = sample_file(tmp_path, "a;b\n;1.200\n1,5;\n2;3\n")
    assert listed(file.columns("ab")) == {"a": [None, 1.5, 2], "b": [1200, None, 3]}


def test_a_word_for_nothing_is_a_category_beside_yes_and_no(tmp_path):
    file = sample_file(tmp_path, "asked,flag\nyes,TRUE\nnone,NA\n")
    assert listed(file.columns(file.names)) == {"asked": ["yes", "none"], "flag": [True, None]}


def test_a_row_of_totals_gets_a_warning(tmp_path):
    with pytest.raises(pytest.fail.Exception, match="last row looks like a total"):
        file_subject(sample_file(tmp_path, "kind,n\na,1\nb,2\nTotal,3\n"), lambda kind, n: True)


def test_a_slip_among_numbers_is_never_taken_for_a_category_in_silence(tmp_path):
    many = sample_file(tmp_path, "n\n" + "".join(f"{k}\n" for k in range(30)) + "3O\n")
    with pytest.raises(npn.InvalidInput, match=r"row 31 .* '3O'"):
        many.columns(["n"])
    with pytest.raises(pytest.fail.Exception, match="categories, since row 3 has 'O'"):
        file_subject(sample_file(tmp_path, "n\n0\n1\nO\n"), lambda n: True)


@pytest.mark.parametrize("source", ["file", "dicts", "polars", "nullable"])
def test_a_function_gets_the_types_of_the_table_and_none(tmp_path, source):
    seen = {name: set() for name in COLUMNS}

    def function(**row):
        for name, cell in row.items():
            seen[name].add(cell if name == "home" else type(cell))
        return row["home"] or "unknown"

    if source == "file":
        subject = file_subject(sample_file(tmp_path), function, {"smoker": "bool"})
    else:
        frames = {
            "polars": pl.DataFrame(COLUMNS),
            "nullable": pd.DataFrame(COLUMNS).convert_dtypes(),
        }
        subject = subject_of(frames.get(source, DICTS), function)
    assert classes_of(subject, subject.sample) == ["own", "rent, shared", "unknown", "NA"]
    subject.ask(random_rows(subject, 500))
    nothing = type(None)
    assert seen == {
        "age": {int, nothing},
        "temp": {float, nothing},
        "home": set(COLUMNS["home"]),
        "smoker": {bool, nothing},
    }
    types = [(scale.field.type, scale.field.may_be_empty) for scale in subject.scales]
    assert types == [(kind, True) for kind in ("integer", "real", "category", "boolean")]


def test_words_with_gaps_reach_a_function_that_reads_words(tmp_path):
    def function(smoker):
        return {"yes": "high", "no": "low"}.get(smoker, "ask")

    subject = file_subject(sample_file(tmp_path), function)
    assert classes_of(subject, subject.sample) == ["high", "low", "ask", "high"]


def test_codes_that_are_given_as_text_are_categories(tmp_path):
    file = sample_file(tmp_path, "zip\n01\n07\n1\n")
    subject = file_subject(file, lambda zip: zip == "01", {"zip": "text"})
    assert subject.scales[0].field.categories == ("01", "07", "1")
    assert classes_of(subject, subject.sample) == [True, False, False]


def test_a_column_without_any_value_is_passed_on_empty(tmp_path):
    file = sample_file(tmp_path, "note,n\n,1\n,5\n")
    subject = file_subject(file, lambda note, n: note is None and n > 2)
    assert classes_of(subject, subject.sample) == [False, True]


def test_every_whole_number_of_a_wide_range_has_a_code():
    rows = [
        {"income": 1_000, "price": Decimal("0.10")},
        {"income": 1_900_000, "price": Decimal("0.50")},
    ]
    income, _ = subject_of(rows, lambda income, price: income * price > 5).scales
    assert np.array_equal(income.values, np.arange(1_000, 1_900_001))


@pytest.mark.parametrize(
    "frame",
    [
        pd.DataFrame(COLUMNS),
        pd.DataFrame(COLUMNS).convert_dtypes().astype({"home": "category", "temp": "float32"}),
        pl.DataFrame(COLUMNS).cast({"home": pl.Categorical, "temp": pl.Float32}),
    ],
)
def test_a_batch_function_gets_frames_of_the_same_types(frame):
    batches = []

    def function(batch):
        batches.append(batch)
        return [0] * len(batch)

    subject = subject_of(frame, function)
    subject.ask(subject.sample)
    subject.ask(random_rows(subject))
    assert batches[0].equals(frame)
    assert list(batches[1].dtypes) == list(frame.dtypes)


@pytest.mark.parametrize("source", ["frame", "dicts", "file"])
def test_a_pipeline_gets_its_categories_and_nans(tmp_path, source):
    from sklearn.compose import make_column_transformer
    from sklearn.impute import SimpleImputer
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import OneHotEncoder
    from sklearn.tree import DecisionTreeClassifier

    file = sample_file(tmp_path, CSV.replace("NA", "other"))
    frame, labels = pd.read_csv(file.path)[["age", "temp", "home"]], ["a", "b", "c", "a"]
    columns = make_column_transformer(
        (OneHotEncoder(), ["home"]), (SimpleImputer(), ["age", "temp"])
    )
    model = make_pipeline(columns, DecisionTreeClassifier(random_state=0)).fit(frame, labels)
    if source == "file":
        subject = file_subject(file, model)
    else:
        subject = subject_of(frame if source == "frame" else frame.to_dict("records"), model)
    assert classes_of(subject, subject.sample) == labels
    rows = random_rows(subject)
    asked = pd.DataFrame(subject.table(rows).columns).fillna(np.nan)
    assert classes_of(subject, rows) == model.predict(asked).tolist()


def test_a_program_gets_csv_lines_and_names_classes(tmp_path):
    code = "import csv, sys\nfor age, _, home, _ in csv.reader(sys.stdin):\n"
    script = write(
        tmp_path / "serve.py", code + "    print(home if age == '' else age, flush=True)"
    )
    file, classes = sample_file(tmp_path), Classes()
    with program_oracle(f"{sys.executable} {script}", file.names, 30, classes) as oracle:
        subject = Questioned(bind(file, oracle, pytest.fail))
        assert classes_of(subject, subject.sample) == [30, "rent, shared", 70, 45]


def test_an_onnx_model_gets_texts_and_nans_and_names_classes(tmp_path):
    from onnx import TensorProto, helper, save

    def vector(name, kind):
        return helper.make_tensor_value_info(name, kind, [None])

    nodes = [
        helper.make_node("IsNaN", ["age"], ["is_empty"]),
        helper.make_node("Constant", [], ["ask"], value_string="ask"),
        helper.make_node("Where", ["is_empty", "ask", "home"], ["label"]),
    ]
    inputs = [vector("age", TensorProto.FLOAT), vector("home", TensorProto.STRING)]
    graph = helper.make_graph(nodes, "model", inputs, [vector("label", TensorProto.STRING)])
    model = helper.make_model(graph, ir_version=8, opset_imports=[helper.make_opsetid("", 17)])
    save(model, tmp_path / "model.onnx")
    file, classes = sample_file(tmp_path), Classes()
    oracle = oracle_at(str(tmp_path / "model.onnx"), file.names, classes=classes)
    subject = settled(bind(file, oracle, pytest.fail))
    assert classes_of(subject, subject.sample) == ["own", "ask", "", "NA"]


@pytest.mark.parametrize(
    ("function", "outcomes"),
    [
        (lambda n: 1, [False, True]),
        (lambda n: np.float32(0.1) * (n > 2), [0.0, 0.1]),
        (lambda n: np.int64(n // 2), [0, 1, 2]),
        (lambda n: (n > 2, np.bool_(n > 3)), ["(0, 0)", "(1, 0)", "(1, 1)"]),
    ],
)
def test_classes_stay_as_the_oracle_gave_them(function, outcomes):
    subject = subject_of([{"n": n} for n in range(5)], function)
    subject.ask(subject.sample)
    assert repr(subject.outcomes) == repr(outcomes)


def test_a_third_class_makes_numbers_of_what_looked_like_truths():
    subject = subject_of([{"n": n} for n in range(3)], lambda n: n)
    assert subject.ask(subject.sample[:2]).tolist() == [0, 1]
    assert repr(subject.outcomes) == "[False, True]"
    assert subject.ask(subject.sample[::-1]).tolist() == [2, 1, 0]
    assert repr(subject.outcomes) == "[0, 1, 2]"
    assert (subject.known()[1].tolist(), subject.oracle.queries) == ([0, 1, 2], 3)


def test_a_cache_keeps_categories_gaps_and_classes(tmp_path):
    def function(age, temp, home, smoker):
        return 0.5 if age is None else 1 if smoker else home or "1"

    path, runs = tmp_path / "cache.sqlite", []
    for _ in range(2):
        with open_store(path, list(COLUMNS), with_classes=True) as store:
            subject = subject_of(DICTS, function, store)
            runs.append((repr(classes_of(subject, random_rows(subject))), subject.oracle.queries))
    assert runs == [(runs[0][0], 200), (runs[0][0], 8)]
    with closing(sqlite3.connect(path)) as database:
        assert dict(database.execute("SELECT * FROM about"))["version"] == 2
    with (
        pytest.raises(npn.InvalidInput, match="other than 0 and 1"),
        open_store(path, list(COLUMNS)),
    ):
        pass
