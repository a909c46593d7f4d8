"""The arguments of `case.model`."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import npn
from npn.model.ranges import Bounds, Range
from npn_spec.language.models import given_model
from tests.proofs.models.examples import CIRCUIT, OLD
from tests.refusals import refused_naming

pytestmark = pytest.mark.trusted

ENDS = {"sick": Range(0, 1), "age": Range(18, 70), "dose": Range(0.5, 2)}


@pytest.fixture
def load(tmp_path):
    OLD.save(tmp_path / "old.json")
    (tmp_path / "c.bench").write_text(CIRCUIT)
    (tmp_path / "ends.csv").write_text("id,dose,age,sick\na,2,18,1\nb,0.5,70,0\n")
    (tmp_path / "titled.csv").write_text("Patients\n\nsick,age,dose\n0,1,2\n")
    return lambda source, within=None, signal=None: given_model(source, within, signal, tmp_path)


@pytest.mark.parametrize(
    ("source", "name"), [("old.json", "old.json"), (Path("old.json"), "old.json"), (OLD, "network")]
)
def test_a_network_is_unbounded_and_goes_by_its_path(load, source, name):
    model = load(source)
    assert (model.name, model.model.written, model.bounds) == (name, OLD, Bounds())


def test_a_signal_chooses_the_output_of_a_circuit(load):
    model = load("c.bench", signal="z")
    assert (model.signal, model.model.written.output) == ("z", "z")


@pytest.mark.parametrize("source", ["old.json", OLD])
def test_nothing_else_has_a_signal(load, source):
    with refused_naming("signal"):
        load(source, signal="z")


@pytest.mark.parametrize(
    ("within", "bounds"),
    [
        ("ends.csv", Bounds(ENDS, "ends.csv")),
        (Path("ends.csv"), Bounds(ENDS, "ends.csv")),
        ([[0, 70, 2], [1, 18, 0.5]], Bounds(ENDS, "the given rows")),
        ({"age": (1, None)}, Bounds({"age": Range(1, None)}, "the given ranges")),
    ],
)
def test_within_is_a_file_or_rows_or_ranges(load, within, bounds):
    assert load(OLD, within).bounds == bounds


def test_of_a_frame_only_the_columns_of_the_model_are_read(load, tmp_path):
    assert load(OLD, pd.read_csv(tmp_path / "ends.csv")).bounds.ranges == ENDS


def test_rows_that_do_not_fit_are_refused(load):
    with refused_naming("within", "2 columns", "3 inputs"):
        load(OLD, [[0, 1]])


def test_a_doubt_about_the_file_is_a_warning(load):
    with pytest.warns(UserWarning, match=r"titled\.csv: .*line"):
        load(OLD, "titled.csv")


def senior(age):
    return age >= 65


def test_a_function_is_a_black_box_within_the_columns_that_it_reads(load):
    box = load(senior, "ends.csv")
    assert (box.name, box.model) == ("senior", None)
    assert [box.outcome({"age": age}) for age in (64, 65)] == [False, True]
    assert box.bounds == Bounds({"age": ENDS["age"]}, "ends.csv")


def test_a_fitted_model_goes_by_its_class(load):
    class Tree:
        def predict(self, rows):
            return rows[:, 0] > 0

    box = load(Tree(), np.array([[3], [5]]))
    assert (box.name, box.bounds) == ("Tree", Bounds({"x0": Range(3, 5)}, "the given rows"))


@pytest.mark.parametrize("within", ["ends.csv", pd.DataFrame({"age": [1]})])
def test_an_error_names_the_black_box(load, within):
    def tall(height, weight):
        return height > weight

    with pytest.raises(npn.InvalidInput, match=r"^tall is called with"):
        load(tall, within)


@pytest.mark.parametrize("within", [None, {"age": (0, 1)}])
def test_a_black_box_needs_rows(load, within):
    with refused_naming("senior", "within"):
        load(senior, within)


def test_anything_else_is_no_model(load):
    with refused_naming("not int"):
        load(3)
