"""Models with other columns, with scores, or with very long numbers."""

from fractions import Fraction

import pytest

import npn
from npn.inspection.differences import find_differences
from npn.inspection.reasons import Reasons
from npn.model.conditions import Field
from npn.model.ranges import Bounds
from npn.model.scores import Above, Leaf
from tests.support import network, run_npn


def diff(folder, first, second):
    first.save(folder / "a.json")
    second.save(folder / "b.json")
    return run_npn("diff", folder / "a.json", folder / "b.json")


@pytest.mark.parametrize(
    ("weights", "cut", "types", "text"),
    [
        ({"BMI": 1}, 30.5, {"BMI": "real"}, "30.5 <= bmi < 31"),
        ({"bmi": 1, "smoker": 99}, 31, {"bmi": "integer", "smoker": "boolean"}, "smoker=1"),
    ],
)
def test_models_are_compared_over_the_columns_of_both(weights, cut, types, text, tmp_path):
    whole = network(("u", {"bmi": 1}, 31), bmi="integer")
    ran = diff(tmp_path, whole, network(("u", weights, cut), **types))
    assert (ran.exit_code, text in ran.stdout) == (1, True)


def test_numbers_too_long_to_multiply_out_are_refused(tmp_path):
    long = network(("u", {"x": 10**3900, "y": Fraction(1, 3**8000)}, 1), x="real", y="real")
    ran = diff(tmp_path, long, network(("u", {"x": 1}, 3), x="real"))
    assert (ran.exit_code, "4,000 digits" in ran.stderr) == (2, True)


def test_scores_have_regions_and_reasons():
    def above(cut):
        score = (Leaf(Fraction(0), (("x", Fraction(2)),)),)
        return npn.Model((Field("x", "integer"),), {}, (), Above(Fraction(cut), (0, 1)), (score,))

    (found,) = find_differences(above(4), above(8), Bounds(), 9).listed
    assert [x for x in range(9) if {"x": x} in found.region] == [3, 4]
    assert Reasons(above(8)).of({"x": Fraction(0)}).flip == {"x": 5}
