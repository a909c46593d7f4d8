"""A stored case is read back exactly, says if its models have changed, and stays in bounds."""

from fractions import Fraction

import numpy as np
import pytest

import npn
from npn.model.network.document import to_document
from npn.oracles.rows import row_oracle
from npn_proofs.cases.rows import Rows, drawings, stored_models
from npn_spec.language.case import record
from npn_spec.language.meaning import Instance
from npn_spec.language.rows import ModelHandle
from tests.proofs.models.examples import OLD, cells, from_age, given
from tests.refusals import refused, refused_naming

pytestmark = pytest.mark.trusted

CASE = Instance(None, {"p": cells(1, 70, "1/3"), "n": Fraction(20)})
P = {"sick": 1, "age": 70, "dose": "1/3"}
NOT_WITHIN = "it is not within ends.csv, so the claim says nothing of it; run the check again"


def kind(first, *others, column="age"):
    """The first model labels a row of its own, and the last one that row with another age."""

    def body(case):
        p, n = case.row("p", of=ModelHandle(first)), case.integer("n")
        return ModelHandle(first)(p) == ModelHandle([first, *others][-1])(p.setting(column, n))

    return Rows(record(body))


def box(function, columns=1, most=99):
    rows = np.array([[0] * columns, [99] * columns])
    return given("box", row_oracle(function, "box", rows), x0=(0, most))


def test_a_case_is_stored_with_each_network_and_the_rows_that_it_labelled():
    rows = kind(given(), given("new.json"))
    network = to_document(OLD.inputs, OLD.units, OLD.output)
    document = rows.to_json(CASE)
    assert document == {
        "choices": {"p": P, "n": 20},
        "models": [
            {
                "name": "old.json",
                "network": network,
                "rows": [{"name": "p", "cells": P, "label": 1}],
            },
            {
                "name": "new.json",
                "network": network,
                "rows": [{"name": "changed", "cells": P | {"age": 20}, "label": 0}],
            },
        ],
    }
    assert (rows.from_json(document), rows.changes(document)) == (CASE, [])
    assert "n = 20" in rows.text(CASE)


def test_a_network_that_is_not_the_same_has_changed():
    document = kind(given(), given("new.json")).to_json(CASE)
    assert kind(given("moved.json"), given("new.json", from_age(66))).changes(document) == [
        "The model new.json has changed since this witness was made."
    ]
    assert kind(given()).changes(document) == [
        "The claim is about other models than it was when this witness was made."
    ]
    assert kind(given()).from_json(document) == CASE


@pytest.mark.parametrize(
    ("today", "has_changed"),
    [
        (lambda: box(lambda x0: x0 > 30), False),
        (lambda: box(lambda x0: x0 > 30, most=50), False),
        (lambda: box(lambda x0: x0 > 10), True),
        (lambda: box(lambda x0: x0 > 80), True),
        (lambda: box(lambda x0, x1: x0 > 30, columns=2), True),
        (
            lambda: given(
                inside=npn.Network(
                    [npn.Input("x0", "integer")], [npn.Unit("u", {"x0": 1}, 65)], "u"
                )
            ),
            True,
        ),
    ],
)
def test_a_black_box_has_changed_if_a_label_that_it_gave_has(today, has_changed):
    case = Instance(None, {"p": {"x0": Fraction(70)}, "n": Fraction(20)})
    document = kind(box(lambda x0: x0 >= 65), column="x0").to_json(case)
    assert document["models"][0]["network"] is None
    assert bool(kind(today(), column="x0").changes(document)) == has_changed
    assert drawings(document) == []


@pytest.mark.parametrize(
    ("row", "fault"),
    [
        (P | {"sick": 2}, "'sick' is boolean, but its value is 2"),
        (P | {"age": 0.5}, "'age' is integer, but its value is 0.5"),
        (P | {"age": 100}, NOT_WITHIN),
    ],
)
def test_a_row_that_the_claim_does_not_range_over_is_refused(row, fault):
    rows = kind(given(age=(0, 99)))
    document = rows.to_json(CASE)
    assert rows.from_json(document | {"choices": {"p": P | {"sick": 0}, "n": 1}})
    with refused(f"choice 'p': {fault}"):
        rows.from_json(document | {"choices": {"p": row, "n": 20}})


def test_an_integer_must_be_whole():
    rows = kind(given())
    with refused_naming("'n'", "whole"):
        rows.from_json(rows.to_json(CASE) | {"choices": {"p": P, "n": "1/2"}})


def test_narrower_bounds_do_not_mend_a_fault():
    document = kind(given(), given("new.json")).to_json(CASE)
    with refused(f"choice 'p': {NOT_WITHIN}"):
        kind(given(age=(0, 69)), given()).from_json(document)
    with pytest.raises(npn.InvalidInput, match=r"old.json has changed .* not within"):
        kind(given(inside=from_age(1), age=(0, 69)), given()).from_json(document)


def test_a_chosen_row_must_stay_within_the_bounds_of_each_model_that_labels_it():
    def labelled_by(other):
        def body(case):
            p, n = case.row("p", of=ModelHandle(given())), case.integer("n")
            return ModelHandle(other)(p) | (n > 0)

        return Rows(record(body))

    document = labelled_by(given()).to_json(CASE)
    with refused(f"row 'p': {NOT_WITHIN}"):
        labelled_by(given(age=(0, 69))).from_json(document)


def test_a_derived_row_may_have_left_the_bounds():
    document = kind(given(), given()).to_json(CASE)
    assert kind(given(age=(21, 99)), given()).from_json(document) == CASE


def test_each_network_is_drawn_under_each_row_that_it_labelled():
    drawn = drawings(kind(given()).to_json(CASE))
    assert [title for title, _ in drawn] == ["old.json at p", "old.json at changed"]
    assert "age = 20" in drawn[1].svg
    assert drawings({"choices": {}}) == []


@pytest.mark.parametrize(
    ("path", "value", "fault"),
    [
        (["choices"], [], "'choices'"),
        (["models"], {}, "'models'"),
        (["models", 0, "name"], 3, "model 1: .*'name'"),
        (["models", 0, "rows"], {}, "model 1: .*'rows'"),
        (["models", 0, "rows", 0, "name"], 3, "model 1: .*'name'"),
        (["models", 0, "rows", 0, "cells"], [], "model 1: .*'cells'"),
        (["models", 0, "rows", 0, "cells"], {"age": 1}, "model 1: .*'sick'"),
    ],
)
def test_a_damaged_case_is_refused(path, value, fault):
    rows = kind(given())
    holder = document = rows.to_json(CASE)
    for key in path[:-1]:
        holder = holder[key]
    holder[path[-1]] = value
    for read in (stored_models, rows.from_json):
        with pytest.raises(npn.InvalidInput, match=fault):
            read(document)
