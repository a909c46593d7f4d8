"""Nothing that holds only of denominators above 0 passes for a fact about every row."""

from fractions import Fraction

import pytest
from click.testing import CliRunner

import npn
from npn.cli import main
from npn.model.conditions import Compare, Field

RATIO = Compare((("debt", Fraction(1)),), "<=", Fraction(1, 2), per="income")
MULTIPLIED_OUT = Compare((("debt", Fraction(2)), ("income", Fraction(-1))), "<=", Fraction(0))


@pytest.fixture(autouse=True)
def rules(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    fields = (Field("debt", "integer"), Field("income", "integer"))
    for name, condition in (("ratio.json", RATIO), ("sum.json", MULTIPLIED_OUT)):
        npn.Rule(fields, ((condition, True),), False).save(name)


@pytest.mark.parametrize("command", ["diff", "decide equivalent"])
@pytest.mark.parametrize(
    ("pair", "code"),
    [("ratio.json sum.json", 1), ("sum.json ratio.json", 1), ("ratio.json ratio.json", 0)],
)
def test_a_difference_below_zero_is_a_difference(command, pair, code):
    result = CliRunner().invoke(main, f"{command} {pair}")
    assert result.exit_code == code
    assert "income" in result.stdout or code == 0


def test_why_names_the_sign_that_its_cells_rest_on(tmp_path):
    (tmp_path / "row.csv").write_text("debt,income\n-3,2\n")
    assert "income > 0" in CliRunner().invoke(main, "predict ratio.json row.csv --why").stdout
