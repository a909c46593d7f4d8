"""Whether a file's column is read as numbers or as categories, and which forms stay open."""

from dataclasses import replace
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest

import npn
from npn.data.containers import sample_of
from npn.data.forms import machine_form, with_empty_cells
from npn.data.table_file import read_table
from npn.model.conditions import Field, OneOf, cut
from npn.model.rule.rule import Rule
from npn.oracles.binding import bind, bind_given
from npn.oracles.choice import NamedOracle, model_oracle, python_oracle
from npn.oracles.file_forms import FORM_NAMES, file_handover
from npn.oracles.handover import Handover
from npn.oracles.rows import RowOracle, row_oracle
from tests.refusals import refused_naming

pytestmark = pytest.mark.trusted

READS_X = python_oracle(lambda x: False, "box", ["x"], batch=False)
CODES = npn.load_model(
    Rule((Field("x", "category", ("3", "4")),), ((OneOf("x", ("3",)), True),), False)
)
NUMBERS = npn.load_model(Rule((Field("x", "integer"),), ((cut("x", ">", Fraction(3)), 1),), 0))


@pytest.fixture
def column(tmp_path):
    def read(*cells):
        lines = ["x,n", *(f"{cell},{k + 2}" for k, cell in enumerate(cells))]
        (tmp_path / "rows.csv").write_text("\n".join(lines) + "\n")
        return read_table(tmp_path / "rows.csv", warn=lambda _: None)

    return read


def declaring(kind):
    return NamedOracle(print, ["x"], types={"x": kind})


@pytest.mark.parametrize(
    ("cells", "oracle", "options", "is_text"),
    [
        ([3, 4], READS_X, {}, False),
        ([3, 4], model_oracle(CODES, None), {}, True),
        ([3, 4], NamedOracle(print, ["n"]), {"beside": CODES}, True),
        ([3, 4], model_oracle(CODES, None), {"beside": NUMBERS}, True),
        ([3, 4], declaring("object"), {}, True),
        (["08", "09"], READS_X, {"kinds": {"x": "text"}}, True),
        (["yes", "no"], READS_X, {"kinds": {"x": "text"}}, False),
    ],
)
def test_what_is_said_of_codes_decides_and_leaves_no_doubt(column, cells, oracle, options, is_text):
    doubts = []
    binding = bind(column(*cells), oracle, doubts.append, **options)
    assert (binding.columns["x"].is_text, doubts) == (is_text, [])


def test_a_slip_among_words_for_bits_is_warned_of(column):
    doubts = []
    bind(column("Yes", "no", "nope"), READS_X, doubts.append)
    assert "row 3" in doubts[0]


def test_one_column_of_words_is_enough_for_a_learner_of_numbers_to_refuse(column):
    with refused_naming("'x'"):
        bind(column("a", "b"), NamedOracle(print, ["x", "n"]), print, only_numbers=True)


@pytest.mark.parametrize(("frame", "lack"), [({"x": []}, "no rows"), ({}, "no columns")])
def test_a_sample_needs_rows_and_columns(frame, lack):
    with refused_naming(lack):
        bind(sample_of(pd.DataFrame(frame, index=[] if frame else [0])), READS_X, print)


def test_a_bit_can_be_given_in_every_form(column):
    sample = column(1, 0)
    forms = {x: bind(sample, READS_X, print, kinds={"x": x}).handover.forms for x in FORM_NAMES}
    given = {x: repr(each["x"].write(np.array([True])).tolist()[0]) for x, each in forms.items()}
    assert given == {"text": "'1'", "bool": "True", "int": "1", "float": "1.0", "percent": "100"}


@pytest.mark.parametrize(("cell", "kind"), [(2**53 + 1, "int"), (1e300, "float")])
def test_a_large_number_goes_in_a_form_that_holds_it(column, cell, kind):
    binding = bind(column(cell, 0.5 if kind == "float" else 5), READS_X, print, kinds={"x": kind})
    assert binding.handover.forms["x"].write(binding.columns["x"].values).tolist()[0] == cell


@pytest.mark.parametrize(
    ("cells", "oracle", "other", "last_resort"),
    [
        (["yes"], READS_X, "text", None),
        ([1, 0], READS_X, "int", "text"),
        (["1.0", "0.0"], READS_X, "float", None),
        ([3, 4], READS_X, None, None),
        ([1, 0], NamedOracle(print, ["x"]), None, None),
        (["", ""], NamedOracle(print, ["x", "n"], tells_numbers_apart=True), None, None),
    ],
)
def test_a_form_is_open_only_if_the_oracle_could_tell(column, cells, oracle, other, last_resort):
    handover = bind(column(*cells), oracle, print).handover
    found = [x["x"].name if "x" in x else None for x in (handover.others, handover.last_resorts)]
    assert found == [other, last_resort]


def test_a_column_without_a_value_can_have_any_form(column):
    oracle = NamedOracle(print, ["x", "n"])
    assert list(bind(column("", ""), oracle, print, kinds={"x": "text"}).columns) == ["n"]


def test_a_column_without_a_value_has_no_form_to_try_even_as_numbers(column):
    oracle = NamedOracle(print, ["x", "n"], tells_numbers_apart=True)
    assert not bind(column("", ""), oracle, print, beside=NUMBERS).handover.others


def test_a_column_with_a_type_of_its_own_keeps_it_and_has_no_spelling():
    sample = sample_of(pd.DataFrame({"x": np.float32([0.5, 2]), "n": [3, 4]}))
    columns = sample.columns(["x", "n"])
    form = file_handover(sample, columns, {}, {}, True, print).forms["x"]
    assert form.write(np.array([0.5])).dtype == np.float32
    with refused_naming("'n'", "text"):
        file_handover(sample, columns, {"n": "text"}, {}, True, print)


def test_a_share_that_goes_as_a_percentage_has_not_overflowed(column):
    box = RowOracle(bind(column("50%", "25%"), READS_X, print, kinds={"x": "percent"}))
    assert box.can_take({"x": Fraction(3, 4)})


def test_a_claim_tries_the_words_of_a_file_on_all_its_rows(column):
    box = row_oracle(lambda x, n: False, "box", column(*["yes"] * 33))
    assert box.queries > 2 * 33


def test_categories_and_narrow_integers_beside_gaps_are_held_as_they_are():
    frame = pd.DataFrame({"kind": ["a", "b"], "n": pd.array([3, None], "Int8")})
    binding = bind_given(frame, lambda kind, n: n is None, print)
    narrow = with_empty_cells(machine_form(np.int8), binding.columns["n"])
    box = RowOracle(replace(binding, handover=Handover({"n": narrow})))
    assert [box.can_take(box.sample.row(0) | {"n": Fraction(n)}) for n in (9, 300)] == [True, False]
    assert box.label(box.sample.row(1))
