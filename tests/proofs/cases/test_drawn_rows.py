"""Rows are drawn until there are enough more, or until it is plain that none will do."""

from fractions import Fraction
from itertools import count

import pytest

from npn_proofs.engines import sampled
from npn_spec.language.case import record
from npn_spec.language.meaning import Instance

pytestmark = pytest.mark.trusted


def body(case):
    n = case.number("n")
    case.given("it is not negative", n >= 0)
    return n >= 0


def instances(numbers):
    return (Instance(None, {"n": Fraction(n)}) for n in numbers)


@pytest.mark.parametrize(
    ("before", "drawn", "draws"),
    [
        pytest.param([0, 1], range(2, 99), 10, id="as many more as are asked for"),
        pytest.param([-1, -2], [-3] * 99, 4, id="none meets the premises"),
        pytest.param([0], [-3] * 99, 50, id="one has met them"),
    ],
)
def test_when_drawing_stops(monkeypatch, before, drawn, draws):
    def first_failure(cases, holds, is_enough, seed, *, draws, shrinks):
        assert not shrinks  # a row is made believable instead
        for number in count():
            if number == draws or is_enough():
                return
            holds(next(cases))

    monkeypatch.setattr(sampled, "_HOPELESS_AFTER", 4)
    monkeypatch.setattr(sampled, "first_failure", first_failure)
    monkeypatch.setattr(sampled, "row_instances", lambda _: instances(drawn))
    statement = record(body)
    tally = sampled.Tally(statement)
    tally.first_failure_among(instances(before))
    sampled._drawn_failure(statement, tally, 10, 0)
    assert tally.tried == len(before) + draws
