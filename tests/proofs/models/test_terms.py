"""Each operation on a model or a row builds the term that it stands for, or is refused."""

from fractions import Fraction

import numpy as np
import pytest

import npn
from npn.oracles.rows import row_oracle
from npn_spec.language import rows
from npn_spec.language.logic import TRUE, NumberSymbol
from npn_spec.language.rows import IntegerSymbol, given_of, is_whole, models_in
from tests.proofs.models.examples import INPUTS, OLD, cells, given, model_and_row
from tests.refusals import refused_naming

pytestmark = pytest.mark.trusted


def test_a_network_labels_any_row_exactly_and_admits_those_in_bounds():
    model = given(age=(0, 64))
    assert (model.model.written, model.types) == (OLD, {each.name: each.type for each in INPUTS})
    ages = cells(age=64), cells(age=65)
    assert [(model.admits(row), model.outcome(row)) for row in ages] == [
        (True, False),
        (False, True),
    ]
    third = given(inside=npn.Network(INPUTS, [npn.Unit("u", {"dose": 3}, 2)], "u"))
    assert [third.outcome(cells(dose=d)) for d in ("2/3", "1/2", "4/7")] == [True, False, False]


def test_a_black_box_labels_rows_past_its_bounds_and_at_the_nearest_float():
    asked = []
    oracle = row_oracle(lambda x0: asked.append(x0) or x0 > 1, "box", np.array([[0.5], [2]]))
    box = given("box", oracle, x0=(0.5, 2))
    rows = [{"x0": Fraction(x)} for x in (1, 2, 3, "4/3")]
    assert [box.admits(row) for row in rows] == [True, True, False, False]
    assert [box.outcome(row) for row in rows] == [False, True, True, True]
    assert (box.model, asked) == (None, [0.5, 1, 2, 3, 4 / 3])


def test_a_cell_has_the_type_of_its_column_however_that_is_spelled():
    model, p = model_and_row()
    terms = [p[name] for name in ("Sick", "age", "DOSE")]
    assert [(type(each), each.column) for each in terms] == [
        (rows.Bit, "sick"),
        (rows.Cell, "age"),
        (rows.Cell, "dose"),
    ]
    assert all(each.row is p for each in terms)
    assert model.inputs == INPUTS


def test_a_setting_keeps_its_row_and_its_value():
    model, p = model_and_row()
    n, x = IntegerSymbol("n"), NumberSymbol("x")
    for column, value, kept in [("sick", True, TRUE), ("age", n, n), ("dose", x, x)]:
        changed = p.setting(column.upper(), value)
        assert (changed.row is p, changed.column, changed.value is kept) == (True, column, True)
    label = model(changed.setting("age", 3))
    assert (label.model, label.row.value.value) == (given_of(model), 3)
    assert rows.chosen_row(label.row) is p


def test_a_number_is_whole_only_if_its_form_shows_it():
    _, p = model_and_row()
    n, x, sick = IntegerSymbol("n"), NumberSymbol("x"), p["sick"]
    whole = [n, p["age"], n + 2, 3 * n, sick.pick(n, 1), abs(n - p["age"])]
    others = [x, p["dose"], n + 0.5, x + n, 0.5 * n, sick.pick(x, 1), sick.pick(1, x)]
    assert list(map(is_whole, whole + others)) == [True] * len(whole) + [False] * len(others)


@pytest.mark.parametrize(
    ("say", "message"),
    [
        (lambda m, p: p[0], "not by 0"),
        (lambda m, p: m(3), "case.row"),
        (lambda m, p: given_of(OLD), "Network"),
        (lambda m, p: m != m, "compare labels"),
        (lambda m, p: p.setting("sick", 2), "'sick' is boolean"),
        (lambda m, p: p.setting("dose", p["sick"]), "'dose' is real"),
        (lambda m, p: p.setting("age", p["dose"]), "case.integer"),
    ],
)
def test_what_makes_no_sense_is_refused(say, message):
    with refused_naming(message):
        say(*model_and_row())


def test_an_unknown_column_gets_the_nearest_name():
    with pytest.raises(npn.InvalidInput, match=r"^old\.json: .* the nearest is 'age'"):
        model_and_row()[1]["aeg"]


def test_a_model_takes_the_rows_of_another_only_if_the_inputs_are_the_same():
    (old, p), (new, q) = model_and_row(), model_and_row("new.json", row="q")
    assert models_in(new(p), old(q), old(p)) == [given_of(new), given_of(old)]
    assert models_in(p["age"]) == [given_of(old)]
    _, r = model_and_row("few.json", npn.Network(INPUTS[1:], OLD.units, "old"))
    with refused_naming("old.json", "few.json", "'sick'"):
        old(r)
