"""Numbers as people write them mean the same with either decimal mark, alone or in a batch."""

import re

import pytest

from npn.data.numerals import NOTATIONS, is_number
from npn.errors import InvalidInput

pytestmark = pytest.mark.trusted

POINT, COMMA = NOTATIONS["."], NOTATIONS[","]
SWAPPED = str.maketrans(".,", ",.")


@pytest.mark.parametrize(
    ("cell", "number"),
    [
        ("-7", -7),
        ("+1,234,567", 1234567),
        ("1 234.5", 1234.5),
        ("1\N{THIN SPACE}234'567\N{RIGHT SINGLE QUOTATION MARK}890", 1234567890),
        ("\N{MINUS SIGN}.5", -0.5),
        ("5.", 5.0),
        ("1.5E-3", 0.0015),
        ("1.1 %", 0.011),
        ("200%", 2.0),
        ("$ 20", 20),
        ("-£20", -20),
        ("+¥20", 20),
        ("20.5 €", 20.5),
        ("Yes", 1),
        ("n", 0),
        (str(2**53 + 1), 2**53 + 1),
    ],
)
def test_what_a_cell_means(cell, number):
    for notation, text in [(POINT, cell), (COMMA, cell.translate(SWAPPED))]:
        assert (type(notation.number(text)), notation.number(text)) == (type(number), number)


def test_groups_of_two_are_known_only_with_commas():
    assert POINT.number("12,34,567") == 1234567
    assert not is_number("12.34.567")


@pytest.mark.parametrize(
    "cell", ["", ".", "1,23,4", "0 123", "1X234", "1$2", "$$2", "$2$", "1_000", "nan", "1e"]
)
def test_what_is_no_number(cell):
    assert not is_number(cell)


@pytest.mark.parametrize(
    ("notation", "cell", "ending"),
    [
        (POINT, "", "is empty"),
        (POINT, "0,5", "a comma, but this file has decimal points"),
        (COMMA, "0.5", "a point, but this file has decimal commas"),
        (POINT, "1e999", "not a finite number"),
        (POINT, "many", "not a finite number"),
        (POINT, "#DIV/0!", "not a finite number"),
        (POINT, "5 kg", "or units"),
    ],
)
def test_a_fault_gets_only_advice_that_fits(notation, cell, ending):
    with pytest.raises(InvalidInput, match=f"{re.escape(ending)}$"):
        notation.number(cell)


@pytest.mark.parametrize(
    ("cells", "numbers"),
    [
        (["1", "2.5"], [1, 2.5]),
        (["1,234", "5"], [1234, 5]),
        (["1,234.5", "1 000"], [1234.5, 1000]),
        ([str(2**53 - 1), str(1 - 2**53)], [2**53 - 1, 1 - 2**53]),
        *((["1", cell], None) for cell in ("1_0", "nan", "inf", "", "0,5", "1,234\n5", "yes")),
        *((["1", str(large)], None) for large in (2**53, -(2**53))),
    ],
)
def test_a_batch_is_read_at_once_only_if_nothing_is_lost(cells, numbers):
    for notation, texts in [(POINT, cells), (COMMA, [x.translate(SWAPPED) for x in cells])]:
        floats = notation.floats(texts)
        assert (floats if floats is None else floats.tolist()) == numbers
