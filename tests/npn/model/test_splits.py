"""Tests that only branches read, and the fields and words that two models share."""

from dataclasses import replace
from fractions import Fraction
from itertools import product

import numpy as np
import pytest

from npn.data.table import Table
from npn.model.cells import among_text, cells_text
from npn.model.common_rows import common_fields
from npn.model.conditions import Compare, Field, Flag, IsEmpty, OneOf, cut
from npn.model.descent import can_be_a_split
from npn.model.gaps import columns_with_fractions
from npn.model.model import Model
from npn.model.schema import Schema
from npn.model.scores import Amount, Branch, Leaf
from npn.model.units import Input

pytestmark = pytest.mark.trusted

ONE = Fraction(1)
FIELDS = (Field("n", "integer", may_be_empty=True), Field("k", "category", ("a", "b", "c")))


def test_a_split_is_a_plain_test_of_one_cell():
    splits = [cut("n", ">", ONE), OneOf("k", ("a",)), IsEmpty("n")]
    others = [replace(splits[0], per="n"), Compare((("n", 2),), ">", ONE), IsEmpty("k"), Flag("n")]
    assert [x for x in splits + others if can_be_a_split(x, Schema(FIELDS))] == splits


@pytest.mark.parametrize("height", [12, 0])
def test_rows_go_down_cuts_and_sets_together_as_each_does_alone(height, monkeypatch):
    monkeypatch.setattr("npn.model.descent._WAYS_AT_ONCE", 5)  # fewer than there are rows
    low, middle, high = (Leaf(Fraction(x)) for x in (1, 10, 100))
    tree = Branch("set", Branch("cut", low, middle), Branch("cut", middle, high))
    tests = {"set": OneOf("k", ("b",)), "cut": cut("n", "<", ONE)}
    model = Model(FIELDS, tests, (), Amount(), ((tree,),))
    rows = np.array([*product(range(-1, 3), range(3), [0])])[:height]
    table = Table(dict(zip(["n", "k", "n is empty"], rows.T, strict=True)), height)
    expected = [10 ** int((k != 1) + int(n >= 1)) for n, k, _ in rows]
    assert model.scores_of(table)[0].tolist() == expected


def test_a_column_that_the_table_lacks_has_no_fractions():
    inputs = Input("n", "integer"), Input("m", "integer")
    assert columns_with_fractions(inputs, Table({"n": np.array([0.5])}, 1)) == ["n"]


REAL, WHOLE = Field("n", "real"), Field("n", "integer", refuses_fractions=True)


@pytest.mark.parametrize(
    ("other", "both"),
    [
        (Field("n", "category", ("a",), is_dropped=True), REAL),
        (WHOLE, WHOLE),
        (replace(REAL, is_unnamed=True, holds_numbers=True), REAL),
    ],
)
def test_a_common_field_suits_both_models_in_either_order(other, both):
    assert common_fields([REAL], [other]) == common_fields([other], [REAL]) == (both,)


def test_cells_are_said_by_name():
    assert cells_text({"n": None, "k": "a"}) == "n=empty, k=a"
    assert among_text("k", ["a"]) == "k = a"
