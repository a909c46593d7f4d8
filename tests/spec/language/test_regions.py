"""Whether some real values meet a condition: by hand, and against z3."""

import operator
from fractions import Fraction
from random import Random

import pytest
import z3

from npn_spec.language.regions import holds_somewhere

pytestmark = pytest.mark.trusted

NAMES = ["x", "y", "z"]


@pytest.mark.parametrize(
    ("condition", "is_met"),
    [
        ("x >= 1", True),
        ("not x <= 1", False),
        ("x <= 0", True),
        ("not x >= 0", False),
        ("not x <= 0 and not x >= 1", True),
        ("3 * x == 1 and x + y == 1 and y * 3 == 2", True),
        ("3 * x == 1 and x + y == 1 and not y * 3 == 2", False),
        ("not x <= y and not y <= z and z >= x", False),
        ("x >= y and y >= z and z >= x", True),
        ("x * half >= half and not x + y >= 1", False),
        ("not x * half <= y and y >= half * half", True),
        ("not x + -x >= 0", False),
        ("not 1 + x + y + z <= 4", False),
    ],
)
def test_a_condition_is_met_even_at_one_point_and_never_outside_the_cube(condition, is_met):
    half = {"half": Fraction(1, 2)}
    assert holds_somewhere(NAMES, lambda values: eval(condition, values | half)) == is_met


def test_each_region_is_run_once():
    runs = []

    def code(values):
        runs.append([values["x"] >= Fraction(n, 3) for n in (1, 2, 0)])
        return False

    assert not holds_somewhere(NAMES, code)
    assert sorted(runs) == [[False, False, True], [True, False, True], [True, True, True]]


@pytest.mark.parametrize("seed", range(2))
def test_z3_gives_the_same_answers(seed):
    random, answers = Random(seed), set()

    def comparison():
        factors = [random.randint(-3, 3) for _ in NAMES]
        compare = random.choice([operator.ge, operator.le, operator.eq])
        return factors, compare, random.randint(-2, 3), random.random() < 0.5

    def literal(values, factors, compare, bound, is_so):
        return (
            compare(sum(k * values[x] for k, x in zip(factors, NAMES, strict=True)), bound) == is_so
        )

    for _ in range(25):
        clauses = [[comparison() for _ in range(random.randint(1, 2))] for _ in range(4)]

        def code(values, clauses=clauses):
            return all(any(literal(values, *each) for each in clause) for clause in clauses)

        reals, solver = {x: z3.Real(x) for x in NAMES}, z3.SimpleSolver()
        solver.add(*(z3.And(x >= 0, x <= 1) for x in reals.values()))
        solver.add(*(z3.Or(*(literal(reals, *each) for each in clause)) for clause in clauses))
        answer = holds_somewhere(NAMES, code)
        assert answer == (solver.check() == z3.sat)
        answers.add(answer)
    assert answers == {True, False}
