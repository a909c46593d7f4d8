"""The choices of a claim about given models, as a flat list of typed and bounded numbers."""

from fractions import Fraction

import numpy as np
import pytest

from npn.model.ranges import Range
from npn.oracles.rows import row_oracle
from npn_proofs.cases.row_slots import Column, Slot, Slots, as_slots
from npn_spec.language.case import record
from npn_spec.language.meaning import Instance
from npn_spec.language.rows import ModelHandle
from tests.proofs.models.examples import cells, given

pytestmark = pytest.mark.trusted


def slots_with(**ranges):
    """`n` is put into two columns, and `t` and `x` into none."""
    model = ModelHandle(given(**ranges))

    def body(case):
        p, n = case.row("p", of=model), case.integer("n")
        changed = p.setting("age", n).setting("dose", n).setting("sick", True)
        return model(changed) | case.bit("t") | (case.number("x") > 0)

    return Slots(record(body))


def test_each_choice_has_its_type_and_the_columns_that_it_is_put_into():
    slots = slots_with()
    assert [slots.types[Slot(name)] for name in "ntx"] == ["integer", "boolean", "real"]
    assert {column.name for column in slots.columns_of(Slot("n"))} == {"age", "dose"}
    assert (slots.columns_of(Slot("x")), slots.range_of(Slot("x"))) == ([], Range())


@pytest.mark.parametrize(
    ("age", "dose", "both"),
    [((1, 5), (3, 9), (1, 9)), ((None, 5), (3, 9), (None, 9)), ((1, 5), (3, None), (1, None))],
)
def test_a_choice_ranges_over_all_that_its_columns_do(age, dose, both):
    slots = slots_with(age=age, dose=dose)
    assert slots.range_of(Slot("n")) == Range(*both)
    assert slots.range_of(Slot("p", "age")) == Range(*age)


@pytest.mark.parametrize("truth", [False, True])
def test_a_case_comes_back_from_its_values(truth):
    slots = slots_with()
    case = Instance(None, {"p": cells(1, 70, "1/3"), "n": 4, "t": truth, "x": Fraction(1, 2)})
    again = slots.instance(slots.values(case))
    assert again == case
    assert again.choices["t"] is truth


def test_a_network_has_cut_offs_and_a_black_box_shows_none():
    box = given("box", row_oracle(lambda x0: x0 >= 50, "box", np.array([[0], [99]])))
    assert Column(given(), "age").cut_offs == [65]
    assert Column(box, "x0").cut_offs == []


def test_a_row_has_a_slot_to_each_cell():
    slots = [Slot("p", name) for name in ("sick", "age", "dose")]
    assert slots_with().cells("p") == slots
    assert as_slots("p", cells(1, 70, 2)) == dict(zip(slots, (1, 70, 2), strict=True))
