"""A weaker statement would stay proved. So what each says is held word for word."""

from pathlib import Path

import pytest

from npn_proofs.counting.statements import COVERED, STATEMENTS
from tests.proofs.theorem_1.unfolded import unfolded

pytestmark = pytest.mark.trusted

FROZEN = Path(__file__).with_name("frozen.txt")


def test_the_statements_say_what_they_said():
    assert unfolded(STATEMENTS) == FROZEN.read_text(encoding="utf-8")


def test_each_says_what_it_covers():
    assert COVERED.keys() == STATEMENTS.keys()


if __name__ == "__main__":
    FROZEN.write_text(unfolded(STATEMENTS), encoding="utf-8")
