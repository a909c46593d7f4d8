"""What a user names is loaded as the kind of oracle that it looks like."""

from contextlib import contextmanager
from pathlib import Path
from unittest.mock import Mock

import numpy as np
import pytest

import npn
from npn.data.table import Table
from npn.formats.load import Loader
from npn.oracles import choice
from npn.oracles.choice import oracle_at, program_oracle
from tests.proofs.models.examples import CIRCUIT, OLD

AGES = Table({"age": np.array([20, 70])}, 2)

pytestmark = [pytest.mark.trusted, pytest.mark.usefixtures("here")]


def test_a_function_gets_a_keyword_to_each_column(monkeypatch):
    monkeypatch.setattr(choice, "load_object", lambda _: lambda age: type(age) is int and age > 65)
    for reference in ("box.py:old", "box.py"):
        oracle = oracle_at(reference, ["age"])
        assert oracle.black_box(AGES).tolist() == [False, True]
        assert oracle.identity.name == reference


def test_any_other_name_is_a_file_even_with_a_colon():
    OLD.save("at:noon.json")
    assert oracle_at("at:noon.json", []).model.written == OLD
    Path("c.bench").write_text(CIRCUIT)
    assert oracle_at("c.bench", [], loader=Loader("z")).model.written.output == "z"


def test_a_missing_file_is_not_taken_for_a_module(monkeypatch):
    monkeypatch.setattr(choice, "load_object", Mock(side_effect=AssertionError))
    with pytest.raises(npn.InvalidInput, match=r"missing\.json"):
        oracle_at("missing.json", [])


def test_a_pickle_is_refused_with_the_way_to_load_it():
    with pytest.raises(npn.InvalidInput, match=r"FILE\.py"):
        oracle_at("model.PKL", [])


def test_an_onnx_file_goes_to_its_reader(monkeypatch):
    monkeypatch.setattr(choice, "OnnxModel", reader := Mock())
    assert oracle_at("model.ONNX", ["age"]).black_box is reader().black_box


def test_a_program_is_started_once_and_again_after_it_fails(monkeypatch):
    events, program = [], Mock(side_effect=["first", npn.OracleError("down"), "second"])

    @contextmanager
    def running(*_):
        events.append("started")
        yield program
        events.append("ended")

    monkeypatch.setattr(choice, "running", running)
    with program_oracle("serve", ["age"], 1) as oracle:
        assert oracle.black_box(AGES) == "first"
        with pytest.raises(npn.OracleError):
            oracle.black_box(AGES)
        assert oracle.black_box(AGES) == "second"
    assert events == ["started", "ended"] * 2
