"""Each checker of an answer, handed something false in each way that it checks."""

from fractions import Fraction
from itertools import product

import numpy as np
import pytest

import npn
from npn.data.containers import sample_of
from npn.learner.evidence import needs_two_bits, pushes_both_ways
from npn.learner.method import Method
from npn.learner.run import learn_table
from npn.separability.certificate import Conflict
from tests.refusals import refused
from tests.support import cube, network

pytestmark = pytest.mark.trusted

XOR = sample_of(cube(2)).table(), np.array([False, True, True, False])


def conflict(multipliers):
    return Conflict({row: Fraction(m) for row, m in multipliers.items()})


def test_a_true_certificate_holds():
    certificate = conflict(dict.fromkeys([3, 0, 2, 1], "1/2"))
    assert certificate.holds(*XOR)
    assert certificate.rows == [0, 1, 2, 3]


@pytest.mark.parametrize(
    ("multipliers", "labels"),
    [
        pytest.param({}, [0, 1, 1, 0], id="no rows"),
        pytest.param(dict.fromkeys(range(4), 0), [0, 1, 1, 0], id="zero multipliers"),
        pytest.param({0: 1, 1: 1, 2: 1, 3: -1}, [0, 1, 1, 1], id="a negative multiplier"),
        pytest.param({1: 1, 2: 1, 3: 1}, [1, 1, 1, 0], id="the classes do not balance"),
        pytest.param({0: 1, 1: 1}, [0, 1, 1, 1], id="the means differ in the last column"),
        pytest.param({0: 1, 2: 1}, [0, 1, 1, 1], id="the means differ in the first column"),
    ],
)
def test_a_false_certificate_does_not(multipliers, labels):
    assert not conflict(multipliers).holds(XOR[0], np.array(labels, bool))


@pytest.mark.parametrize("offset", [0, Fraction(1, 10**40)])
def test_a_certificate_in_unlike_fractions_must_hold_exactly(offset):
    table = sample_of([[Fraction(1, 7)], [Fraction(5, 2)], [Fraction(12, 7) + offset]]).table()
    certificate = conflict({0: "1/15", 1: "2/15", 2: "1/5"})
    assert certificate.holds(table, np.array([True, True, False])) == (offset == 0)


def table_of(function, *values):
    return [(row, int(function(*row))) for row in product(*values)]


def is_evidence(answers):
    rows, labels = zip(*answers, strict=True)
    names = tuple(f"x{k}" for k in range(len(rows[0])))
    return npn.check_evidence(npn.Evidence(names=names, rows=rows, labels=labels))


BIT = (0, 1)


def path(a, b, c, d):
    """Unate, but no tree computes it."""
    return (a and b) or (b and c) or (c and d)


@pytest.mark.parametrize(
    "answers",
    [
        pytest.param(table_of(lambda _, a, b: a != b, [7], BIT, BIT), id="parity"),
        pytest.param(table_of(lambda a: a == 1, range(3)), id="a range"),
        pytest.param(table_of(path, BIT, BIT, BIT, BIT), id="a path"),
        pytest.param(table_of(lambda _, *x: path(*x), [5], *[BIT] * 4), id="a fixed column"),
    ],
)
def test_true_evidence_is_accepted(answers):
    assert is_evidence(answers)


@pytest.mark.parametrize(
    "answers",
    [
        pytest.param([((0, 0), 0), ((0, 0), 1)], id="nothing varies"),
        pytest.param(table_of(lambda *x: sum(x) >= 2, BIT, BIT, BIT), id="one unit"),
        pytest.param(
            table_of(lambda a, b, c, d: (a and b) or (c and d), *[BIT] * 4), id="a group of two"
        ),
        pytest.param(
            table_of(lambda a, b, c, x: 2 * (a + b + c >= 2) + x >= 2, BIT, BIT, BIT, range(3)),
            id="a group of three",
        ),
        pytest.param(
            table_of(lambda x, y: 2 * (x >= 1) + y >= 3, range(4), range(4)), id="a group of one"
        ),
        pytest.param(
            table_of(lambda x, y: 3 * (x >= 1) + y >= 4, range(3), range(6)),
            id="a group of one with three values",
        ),
    ],
)
def test_rows_that_a_network_gives_are_no_evidence(answers):
    assert not is_evidence(answers)


def test_at_most_the_stated_number_of_inputs_may_vary(monkeypatch):
    answers = table_of(path, *[BIT] * 4)
    monkeypatch.setattr("npn.learner.evidence.MAX_BLOCK", 4)
    assert is_evidence(answers)
    monkeypatch.setattr("npn.learner.evidence.MAX_BLOCK", 3)
    assert not is_evidence(answers)


def test_rows_that_differ_elsewhere_show_no_direction():
    assert not pushes_both_ways([((0, 0), 0), ((1, 0), 1), ((0, 1), 1), ((1, 2), 0)], 0)
    assert pushes_both_ways([((0,), 1), ((1,), 0), ((2,), 1)], 0)


def test_one_row_with_both_labels_shows_no_direction():
    for label in BIT:
        assert not pushes_both_ways([((0,), 0), ((0,), 1), ((1,), label)], 0)


def test_two_bits_are_needed_only_where_the_group_changes_the_label():
    rising = [((0, 0), 0), ((1, 0), 1)]
    assert not needs_two_bits([*rising, ((0, 1), 1), ((1, 1), 1)], [0])
    assert needs_two_bits([*rising, ((1, 1), 0), ((2, 1), 1)], [0])
    assert needs_two_bits([((1, 1), 0), ((2, 1), 1), *rising], [0])


def test_evidence_needs_a_label_to_each_row_and_rows_of_one_length():
    for rows, labels in [(((0,), (1,)), (0,)), (((0,), (1, 1)), (0, 1))]:
        with pytest.raises(ValueError, match="zip"):
            npn.check_evidence(npn.Evidence(names=("a",), rows=rows, labels=labels))


class Returns(Method):
    def __init__(self, *units):
        self.units = units

    def __call__(self, first, inputs):
        return network(*self.units, x0="boolean", x1="boolean")


def learn_and_by(method):
    return learn_table(XOR[0], lambda rows: rows.columns["x0"] & rows.columns["x1"], method=method)


def test_a_right_network_passes_the_final_check():
    assert learn_and_by(Returns(("u", {"x0": 1, "x1": 1}, 2))).disagreements == 0


@pytest.mark.parametrize(
    "method",
    [
        pytest.param(Returns(("u", {"x0": 1}, 1)), id="wrong on one row"),
        pytest.param(
            Returns(("u", {"x0": 1}, 1), ("v", {"u": 1, "x0": 1, "x1": 1}, 3)), id="overlapping"
        ),
    ],
)
def test_a_wrong_network_is_never_returned(method):
    message = "the learned network failed its final check; this is a bug in npn"
    with refused(message, npn.InternalError):
        learn_and_by(method)
