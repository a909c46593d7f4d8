"""A weaker theorem would stay proved. So what it says is held word for word."""

from pathlib import Path

import pytest

from npn_proofs.theorem_1 import figures, recursion, rows, statements, words
from tests.proofs.theorem_1.unfolded import definitions, unfolded

pytestmark = pytest.mark.trusted

FROZEN = Path(__file__).with_name("frozen.txt")


def test_the_theorem_and_its_steps_say_what_they_said():
    assert unfolded(statements.STATEMENTS) == FROZEN.read_text(encoding="utf-8")


def test_only_the_target_its_columns_and_the_steps_are_left_arbitrary():
    blocks = unfolded(statements.STATEMENTS).split("\n\n")
    arbitrary = {each[3:].partition("(")[0] for each in blocks if each.split()[-1] == "arbitrary"}
    constants = (rows.TARGET, rows.WEIGHTS, rows.LEAST, rows.GREATEST, words.STEPS)
    assert arbitrary == {each.function.name for each in constants} | {figures.position.name}


def test_each_kind_of_definition_is_found():
    found = definitions()
    assert found[recursion.succeeds.function] == [
        each.formula for each in recursion.succeeds.equations.values()
    ]
    for word in (statements.is_well_posed, rows.taking):
        assert found[word.function] == [word.equation.formula]
    for function in figures.decomposition.functions:
        assert found[function] == [figures.decomposition.is_met.formula]


if __name__ == "__main__":
    FROZEN.write_text(unfolded(statements.STATEMENTS), encoding="utf-8")
