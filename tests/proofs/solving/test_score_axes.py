"""Which cells may share an axis or have an order, and that the box rests on a query of its own."""

from dataclasses import replace

import pytest

import npn
from npn.model.conditions import Field
from npn_proofs.engines.scores import axes as module
from npn_proofs.engines.scores.axes import Axes, Axis
from npn_proofs.smt.solver import Solver
from tests.proofs.solving.test_score_parts import THIRDS, TREES, axes_for, way_for
from tests.proofs.solving.test_scores import FIELDS, amount, step
from tests.support import solver

pytestmark = pytest.mark.trusted


def axes_of_one_row(premise, model, **settings):
    way = way_for(lambda m, p, q: (m(p) > 0) & premise(p), model)
    (asked,) = way.encoder.asked.values()
    axes = Axes(way, [asked], solver(**settings))
    return axes, axes.of(asked)


def test_cells_of_two_columns_have_no_common_axis_or_order_even_if_they_are_equal():
    axes, p = axes_of_one_row(lambda p: p["x"] == p["y"], amount(step("low", 1), step("many", 1)))
    assert p["x"] != p["y"]
    assert axes.space.orders == []


def test_an_empty_cell_has_no_order_whatever_number_lies_under_it():
    empty, filled = Axis(THIRDS, "a", True), Axis(THIRDS, "b", False)
    assert empty.is_at_most(filled) is filled.is_at_most(empty) is False


def test_the_box_keeps_a_category_that_is_left_empty():
    kind = Field("kind", "category", ("a", "b", "c"), may_be_empty=True)
    model = replace(amount(step("first", 1)), fields=(*FIELDS[:3], kind))
    axes, p = axes_of_one_row(lambda p: p.is_empty("kind") | (p["kind"] == "b"), model)
    assert axes.box[p["kind"]] == 0b1010


def test_a_wrong_probe_of_an_order_is_noticed(monkeypatch):
    monkeypatch.setattr(Solver, "probing", lambda *_: lambda formula: False)
    monkeypatch.setattr(module, "_possible_bands", lambda axis, _: axis.bands.all)
    with pytest.raises(npn.InternalError):
        axes_for(lambda p, q: True)


def test_cvc5_can_confirm_the_box_of_a_flag():
    """Unlike z3, it takes no truth for a number."""
    pytest.importorskip("cvc5")
    axes, p = axes_of_one_row(lambda p: p["bit"], TREES, cvc5=True)
    assert axes.box[p["bit"]] == 0b10
