"""Functions, programs, scikit-learn's estimators and ONNX models as oracles."""

import json
import shlex
import sys

import numpy as np
import pytest
from skl2onnx import to_onnx
from sklearn.base import clone
from sklearn.datasets import load_breast_cancer, load_iris
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import npn
from npn.estimator import NetworkClassifier
from tests.support import run_npn, write

GRID = "on,n,x\n" + "".join(f"{on},{n},{n / 4}\n" for on in (0, 1) for n in range(6))


@pytest.fixture(autouse=True)
def _in_a_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write(tmp_path / "grid.csv", GRID)


@pytest.fixture(scope="module")
def cancer():
    rows, classes = load_breast_cancer(return_X_y=True, as_frame=True)
    names = np.array(["malignant", "benign"])[classes]
    return rows, make_pipeline(StandardScaler(), LogisticRegression()).fit(rows, names)


def test_a_function_gets_booleans_and_integers_as_such(tmp_path):
    box = """def f(on, n, x):
    assert (type(on), type(n), type(x)) == (bool, int, float)
    return on and n > 2
"""
    write(tmp_path / "box.py", box)
    assert run_npn("learn", "grid.csv", "--oracle", "box.py:f").exit_code == 0


def run_program(source, *options):
    command = shlex.join([sys.executable, "-c", f"import sys, time\n{source}"])
    return run_npn("learn", "grid.csv", "--oracle-command", command, *options)


def test_a_program_is_started_once_and_may_be_noisy(tmp_path):
    source = """open("starts", "a").write("x")
for line in sys.stdin:
    print("noise" * 20000, file=sys.stderr)
    on, n, x = line.split(",")
    print(int(on == "1" and int(n) > 2), flush=True)"""
    assert run_program(source, "-o", "net.json").exit_code == 0
    assert npn.load("net.json").predict([[1, 3, 0], [1, 2, 0], [0, 5, 0]]).tolist() == [1, 0, 0]
    assert (tmp_path / "starts").read_text() == "x"


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("input(); sys.exit('no licence')", "ended with code 1 at the row on=0, n=0, x=0\nIts"),
        ("input(); sys.exit('no licence')", "standard error:\nno licence"),
        ("time.sleep(100)", "no answer in 0.5 seconds"),
        ("for line in sys.stdin: print('maybe', flush=True)", "answered 'maybe'"),
        ("for line in sys.stdin: print('1\\n1', flush=True)", "more lines than"),
    ],
)
def test_a_failing_program_is_reported(source, message):
    patience = 0.5 if "sleep" in source else 60
    result = run_program(source, "--oracle-timeout", patience)
    assert result.exit_code == 2
    assert message in result.stderr


def test_no_shell_runs_the_command(tmp_path):
    result = run_npn("learn", "grid.csv", "--oracle-command", "absent; touch made")
    assert (result.exit_code, (tmp_path / "made").exists()) == (2, False)


def test_a_logistic_regression_comes_back_as_one_unit_from_predict(cancer):
    rows, model = cancer
    network = npn.learn(rows, model.predict).network
    assert len(network.units) == 1
    assert (model.classes_[network.predict(rows)] == model.predict(rows)).all()


@pytest.mark.filterwarnings("ignore::DeprecationWarning", "ignore::FutureWarning")
@pytest.mark.parametrize("precision", [np.float32, np.float64])
def test_a_logistic_regression_comes_back_as_one_unit_from_onnx(tmp_path, cancer, precision):
    rows, model = cancer
    if precision is np.float64:  # ONNX cannot name the classes of doubles
        model = clone(model).fit(rows, (model.predict(rows) == "benign") * 1)
    exported = to_onnx(
        model, rows.to_numpy(precision)[:1], options={"zipmap": precision is np.float32}
    )
    (tmp_path / "model.onnx").write_bytes(exported.SerializeToString())
    rows.to_csv("rows.csv", index=False)
    result = run_npn("learn", "rows.csv", "--oracle", "model.onnx", "--json", "-o", "net.json")
    assert json.loads(result.stdout)["units"] == 1
    assert (model.classes_[npn.load("net.json").predict(rows)] == model.predict(rows)).all()


@pytest.mark.parametrize("classes", [["no", "yes"], [-1, 1], [1, 2]])
def test_a_models_own_classes_serve_as_labels(tmp_path, classes):
    rows = np.arange(20).reshape(-1, 1)
    model = LogisticRegression().fit(rows, np.array(classes)[(rows[:, 0] >= 7) * 1])
    assert "x0 >= 7" in str(npn.learn(rows, model, model.predict(rows)).network)
    exported = to_onnx(model, rows[:1], options={"zipmap": False})
    (tmp_path / "model.onnx").write_bytes(exported.SerializeToString())
    write(tmp_path / "rows.csv", "n\n0\n6\n7\n19\n")
    assert "n >= 7" in run_npn("learn", "rows.csv", "--oracle", "model.onnx").stdout
    write(tmp_path / "rows.csv", "n\n0\n6.9\n")
    assert "only int64 values" in run_npn("learn", "rows.csv", "--oracle", "model.onnx").stderr


def test_the_estimator_keeps_names_and_classes_and_can_be_cloned(cancer):
    rows, model = cancer
    fitted = clone(NetworkClassifier(model)).fit(rows)
    assert list(fitted.feature_names_in_) == list(fitted.network_.names) == list(rows)
    assert fitted.score(rows, model.predict(rows)) == 1
    assert set(fitted.predict(rows)) == {"benign", "malignant"}


def test_the_estimator_works_in_a_pipeline():
    rows = np.random.default_rng(0).random((300, 3))
    pipeline = make_pipeline(StandardScaler(), NetworkClassifier(lambda r: r[:, 0] > r[:, 1]))
    labels = np.subtract(*StandardScaler().fit_transform(rows).T[:2]) > 0
    assert pipeline.fit(rows).score(rows, labels) == 1
    assert cross_val_score(pipeline[-1], rows, rows[:, 0] > rows[:, 1], cv=2).min() > 0.9


def test_three_classes_are_refused():
    rows, classes = load_iris(return_X_y=True)
    with pytest.raises(npn.InvalidInput, match="3 classes"):
        npn.learn(rows, LogisticRegression(max_iter=500).fit(rows, classes))


def test_a_missing_extra_gives_the_install_command(monkeypatch):
    monkeypatch.setitem(sys.modules, "onnxruntime", None)
    result = run_npn("learn", "grid.csv", "--oracle", "model.onnx")
    assert (result.exit_code, "pip install onnxruntime" in result.stderr) == (2, True)
