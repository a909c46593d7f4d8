"""`verify` and `check` on models that libraries have really fitted."""

import json
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from npn_proofs.run.audit import Audit
from npn_spec import claim
from tests.support import DATA, run_audit

xgboost = pytest.importorskip("xgboost")
sklearn = pytest.importorskip("sklearn")

RANDOM = np.random.default_rng(0)
LOANS = pd.DataFrame({"income": RANDOM.integers(10, 99, 200), "owner": RANDOM.integers(0, 2, 200)})
REPAID = (LOANS.income + 20 * LOANS.owner > RANDOM.normal(60, 25, 200)).astype(int)


@pytest.fixture(autouse=True)
def _here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    LOANS.to_csv("loans.csv", index=False)


def boosted(rows=LOANS, **options):
    return xgboost.XGBClassifier(n_estimators=10, max_depth=2, n_jobs=1, **options).fit(
        rows, REPAID
    )


def verify(command):
    result = run_audit("verify", *command.split(), "--json", "-")
    assert result.exit_code in (0, 1), result.stderr
    return {each["id"]: each for each in json.loads(result.stdout)["claims"]}


def verdict_of(body):
    (judgement,) = Audit().check([claim("fitted", expect="tested")(body)])
    return judgement.verdict, judgement


@pytest.mark.slow
@pytest.mark.parametrize("rows", [LOANS, LOANS.to_numpy()], ids=["named", "unnamed"])
def test_a_witness_is_true_of_the_library_and_its_test_passes_once_the_model_is_mended(rows):
    model = boosted(rows)
    model.save_model("m.json")
    (entry,) = verify("m.json --rises income --score --within loans.csv -o w.json").values()
    stored = {row["name"]: row["cells"] for row in entry["witness"]["case"]["models"][0]["rows"]}
    cells = [stored["original"], stored["changed"]]
    assert cells[0] in LOANS.to_dict("records")
    before, after = model.predict(pd.DataFrame(cells).astype(float), output_margin=True)
    assert after < before
    assert run_audit("replay", "w.json", "--pytest", "test_w.py").exit_code == 1
    boosted(rows, monotone_constraints=(1, 0)).save_model("m.json")
    assert subprocess.run([sys.executable, "-m", "pytest", "-q", "test_w.py"]).returncode == 0
    assert verify("m.json --rises income --within loans.csv")["rises.income"]["verdict"] == "proved"


@pytest.mark.slow
def test_workers_give_the_answers_that_this_process_does(monkeypatch):
    boosted().save_model("m.json")
    asked = "m.json --rises income --rises owner --ignores owner --robust loans.csv --radius 2"
    here = verify(f"{asked} --jobs 1")
    monkeypatch.setattr("npn_proofs.run.sharing._WORTH_SHARING_SECONDS", 0)
    assert verify(f"{asked} --jobs 2") == here


def test_a_model_without_names_is_compared_by_position():
    boosted().save_model("named.json")
    boosted(LOANS.to_numpy()).save_model("bare.json")
    for command in ("named.json --equals bare.json", "bare.json --equals named.json --score"):
        assert [each["verdict"] for each in verify(command).values()] == ["proved"]


def test_the_radius_of_one_column_takes_the_place_of_that_for_all():
    model = boosted()
    model.save_model("m.json")
    entry = verify("m.json --robust loans.csv --radius 0 --radius income=3")["robust"]
    labels = [model.predict(LOANS.assign(income=LOANS.income + k)) for k in np.arange(-3, 3.5, 0.5)]
    assert entry["flipping_rows"] == list(np.flatnonzero(np.ptp(labels, axis=0)) + 1) != []


@pytest.mark.parametrize(
    ("kind", "column"), [("trees", "income"), ("trees", "x0"), ("trees", "f0"), ("line", "income")]
)
def test_a_claim_about_a_fitted_object_is_proved_and_its_flags_are_truths(kind, column):
    from sklearn.linear_model import LogisticRegression

    rows = LOANS.to_numpy()
    model = boosted(rows, monotone_constraints=(1, 0)) if kind == "trees" else LogisticRegression()
    model.fit(rows, REPAID)
    within, owner = (LOANS, "owner") if column == "income" else (rows, "x1")

    def body(case):
        f = case.model(model, within=within)
        p, more = case.row("p", of=f), case.number("more")
        case.given("owner", p[owner])
        case.given("raised", more > p[column])
        return f.score(p.setting(column, more)) >= f.score(p)

    verdict, judgement = verdict_of(body)
    assert verdict == "proved"
    assert [x for x, found in judgement.necessity.items() if found.witness] == ["raised"]


def test_a_model_that_cannot_be_read_is_tested_and_its_obstacle_is_named():
    from sklearn.decomposition import PCA
    from sklearn.linear_model import LogisticRegression
    from sklearn.pipeline import make_pipeline

    model = make_pipeline(PCA(), LogisticRegression()).fit(LOANS, REPAID)

    def body(case):
        f = case.model(model, within=LOANS)
        p = case.row("p", of=f)
        return f(p).implies(f(p.setting("owner", True)))

    verdict, judgement = verdict_of(body)
    assert verdict == "tested"
    assert "PCA" in judgement.evidence[0].coverage.left_out


@pytest.mark.parametrize("name", ["score", "robust"])
def test_a_frozen_witness_of_a_fitted_model_still_refutes(name):
    assert run_audit("replay", DATA / f"frozen/fitted-witness-1.{name}.json").exit_code == 1


def test_a_frozen_report_still_shows_the_rows_that_flip():
    path = Path(DATA / "frozen/report-1.robust.json")
    rows = json.loads(path.read_text())["claims"][0]["flipping_rows"]
    assert ", ".join(map(str, rows)) in run_audit("report", path).stdout


def test_equality_with_an_export_of_integers_says_that_fractions_are_left_out():
    to_onnx = pytest.importorskip("skl2onnx").to_onnx
    trees = pytest.importorskip("sklearn.tree")
    for name, type in {"whole": np.int64, "real": np.float32}.items():
        rows = LOANS.to_numpy(type)
        export = to_onnx(trees.DecisionTreeRegressor(max_depth=1).fit(rows, REPAID), rows[:1])
        Path(f"{name}.onnx").write_bytes(export.SerializeToString())
    entries = verify("real.onnx --equals whole.onnx --equals real.onnx --within loans.csv")
    assert "whole numbers" in entries["equals.whole"]["caveat"]
    assert "whole numbers" not in entries["equals.real"]["caveat"]
