"""From what a user names to a model, or to the reason why it is none."""

import pickle
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest

import npn
from npn.formats import load
from npn.formats.fitted.features import Unreadable
from npn.formats.load import IsABlackBox, Loader, load_circuit, load_model
from npn.model.written import model_of
from tests.refusals import refused, refused_naming

pytestmark = [pytest.mark.trusted, pytest.mark.usefixtures("here")]

NOT = npn.Network([npn.Input("a", "boolean")], [npn.Unit("y", {"a": -1}, 0)], "y")


@pytest.fixture(autouse=True)
def own_path(monkeypatch):
    monkeypatch.setattr(sys, "path", list(sys.path))


@pytest.mark.parametrize("name", ["not.json", "not.py", "not.py:model"])
def test_a_network_is_read_under_any_name_or_from_memory(name):
    NOT.save(name)
    assert [load_model(each).written for each in (name, Path(name), NOT)] == [NOT] * 3
    assert Loader().network(name) == NOT


def test_a_network_may_be_named_in_a_file_of_code():
    NOT.save("not.json")
    Path("code.py").write_text("import npn\nmodel = npn.load('not.json')")
    assert load_model("code.py:model").written == NOT


def test_each_new_model_is_held_against_its_library_once(monkeypatch):
    monkeypatch.setattr(load, "check_against_library", (checked := []).append)
    model = load_model(NOT)
    assert checked == [model]
    assert load_model(model) is model is model_of(NOT)
    assert checked == [model]


@pytest.mark.parametrize("read", [load_model, load_circuit])
def test_the_doubt_about_a_circuit_is_a_warning_to_the_caller(read):
    Path("c.TRUTH").write_text("01")
    with pytest.warns(UserWarning, match="^c.TRUTH: read as a binary") as caught:
        assert read("c.TRUTH").predict([[0], [1]]).tolist() == [1, 0]
    assert caught[0].filename == __file__
    assert len(load_circuit("c.TRUTH", truth_digits="hex").inputs) == 3


def test_load_circuit_takes_only_circuits():
    with refused_naming("'octal'"):
        load_circuit("c.truth", truth_digits="octal")
    with refused_naming("not.json: ", ".blif, .pla"):
        load_circuit("not.json")


@pytest.mark.parametrize(
    ("name", "content"),
    [("m.PKL", b""), ("m.pickle", b""), ("m.joblib", b""), ("m.json", pickle.dumps(1))],
)
def test_a_pickle_is_known_by_its_name_or_its_start(name, content):
    if content:
        Path(name).write_bytes(content)
    with refused_naming(f"{name} is a pickle", f"joblib.load({name!r})"):
        load_model(name)


@pytest.mark.parametrize("name", ["m.py", "package.module:function"])
def test_a_name_of_code_explains_why_it_is_no_model(name):
    Path("m.py").write_text("x = 1")
    for read in (load_model, Loader().network):
        with refused_naming(f"{name} is a black box", "npn learn"):
            read(name)


@pytest.mark.parametrize(("text", "cause"), [("x = 1", "line 1"), ("[]", "expected a JSON object")])
def test_a_damaged_file_is_named_once(text, cause):
    Path("m.json").write_text(text)
    with pytest.raises(npn.InvalidInput, match=f"^m.json: {cause}"):
        load_model("m.json")
    with refused_naming("No such file"):
        load_model("gone.json")


def test_what_can_only_be_asked_is_a_black_box():
    Path("code.py").write_text("def rule(a): ...")
    for given, name in [
        ("code.py:rule", "code.py:rule: rule"),
        (abs, "abs"),
        (SimpleNamespace(predict=abs), "SimpleNamespace"),
    ]:
        with pytest.raises(IsABlackBox, match=f"^{name} is a black box"):
            load_model(given)
    with refused("expected a path or a model, not int"):
        load_model(7)


def test_a_model_with_a_part_that_cannot_be_read_is_a_black_box(monkeypatch):
    def read(_source):
        raise error

    error = Unreadable("the step PCA")
    monkeypatch.setattr(load, "READERS", [read])
    with refused(f"m.onnx: {error}", IsABlackBox):
        load_model("m.onnx")


@pytest.mark.parametrize(
    ("name", "text", "kind"),
    [
        ("m.onnx", "damaged", "onnx"),
        ("m.json", '{"gradient_booster": {}}', "xgboost"),
        ("m.txt", "tree\nversion=v4", "lightgbm"),
    ],
)
def test_a_librarys_file_goes_to_its_own_reader(monkeypatch, name, text, kind):
    monkeypatch.setitem(sys.modules, kind, None)  # which would take long to import
    Path(name).write_text(text)
    with pytest.raises(npn.InvalidInput, match=f"(?i)(as|needs|this) (an? )?{kind}"):
        load_model(name)


def test_an_estimator_goes_to_its_own_reader(monkeypatch):
    base = type("BaseEstimator", (), {"__module__": "sklearn.base"})
    monkeypatch.setitem(sys.modules, "sklearn.base", SimpleNamespace(BaseEstimator=base))
    monkeypatch.setattr("npn.formats.fitted.sklearn.read_estimator", lambda _: model_of(NOT))
    assert load_model(base()).written == NOT
