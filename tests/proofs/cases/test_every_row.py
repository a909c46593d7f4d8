"""Where a claim about given models has few cases, each is listed; and else none is."""

from fractions import Fraction
from itertools import product

import pytest

import npn
from npn.model.ranges import Range
from npn_proofs.cases.every_row import every_row_instance
from npn_proofs.cases.row_slots import Slot, Slots
from npn_spec.language.case import record
from npn_spec.language.rows import ModelHandle
from tests.proofs.models.examples import given

pytestmark = pytest.mark.trusted


def model(type="integer", **ranges):
    inputs = [npn.Input(name, type) for name in ranges]
    network = npn.Network(inputs, [npn.Unit("u", dict.fromkeys(ranges, 1), 1)], "u")
    return ModelHandle(given("m.json", network, **ranges))


def listed(body):
    cases = every_row_instance(record(body))
    return None if cases is None else [case.choices for case in cases]


@pytest.mark.parametrize(
    ("type", "ends", "count"),
    [
        ("integer", (5000, 5002), 3),
        ("integer", (1, 4096), 4096),
        ("integer", (0, 4096), None),
        ("integer", ("1/2", "8193/2"), 4096),
        ("integer", (None, 3), None),
        ("integer", (3, None), None),
        ("real", (0, 1), None),
    ],
)
def test_only_few_whole_numbers_between_two_ends_are_listed(type, ends, count):
    m = model(type, x=ends)
    cases = every_row_instance(record(lambda case: m(case.row("p", of=m))))
    assert (None if cases is None else sum(1 for _ in cases)) == count


def test_a_chosen_bit_takes_both_truths_with_each_row():
    m = model(x=(1, 2))
    cases = listed(lambda case: m(case.row("p", of=m)) | case.bit("b"))
    assert [(each["p"]["x"], each["b"]) for each in cases] == list(product((1, 2), (False, True)))
    assert {type(each["b"]) for each in cases} == {bool}


def test_an_integer_that_is_put_into_a_row_is_also_tried_around_the_ends_and_the_literals():
    m = model(x=(10, 12))

    def body(case):
        p, n = case.row("p", of=m), case.integer("n")
        return m(p.setting("x", n)) | (n >= 50)

    assert {each["n"] for each in listed(body)} == {9, 10, 11, 12, 13, 49, 50, 51}


@pytest.mark.parametrize(
    ("first", "second", "both"),
    [((1, 5), (3, 9), (1, 9)), ((None, 5), (3, 9), (None, 9)), ((1, 5), (3, None), (1, None))],
)
def test_a_choice_ranges_over_all_the_columns_that_it_is_put_into(first, second, both):
    m = model(x=first, y=second)

    def body(case):
        p, n = case.row("p", of=m), case.integer("n")
        return m(p.setting("x", n).setting("y", n)) | (case.number("r") >= 0) | case.bit("b")

    slots = Slots(record(body))
    assert slots.range_of(Slot("n")) == Range(*both)
    assert slots.range_of(Slot("r")) == Range()
    assert [slots.types[Slot(name)] for name in "nrb"] == ["integer", "real", "boolean"]
    choices = slots.instance({Slot("n"): Fraction(1), Slot("b"): Fraction(1)}).choices
    assert (type(choices["n"]), choices["b"]) == (Fraction, True)
