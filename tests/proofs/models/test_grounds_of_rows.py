"""What is said of a row that is settled, and of premises that only degenerate rows meet."""

from fractions import Fraction

import numpy as np
import pytest

from npn.errors import Undecided
from npn.model.conditions import Field, cut
from npn.model.model import Model
from npn.model.ranges import Bounds
from npn.model.scores import Above, Branch, Leaf
from npn.oracles.rows import row_oracle
from npn_proofs.engines import arithmetic, nearby
from npn_spec.language.case import record
from npn_spec.language.given import Given
from npn_spec.language.rows import ModelHandle
from tests.proofs.models.examples import given
from tests.proofs.solving.terms import solver

pytestmark = pytest.mark.trusted

ZERO, ONE = Fraction(0), Fraction(1)


def settled(model):
    return nearby.settle(model, {"x0": ONE}, {"x0": ZERO}, 1, solver(), is_shown=False)


def test_a_row_of_a_sum_of_trees_is_not_said_to_rest_on_z3():
    tree, tests = Branch("low", Leaf(ONE), Leaf(-ONE)), {"low": cut("x0", "<", 9 * ONE)}
    model = Model((Field("x0", "real"),), tests, (), Above(ZERO, (0, 1)), ((tree,),))
    text = settled(Given("trees", model, Bounds())).coverage.text
    assert "leaves" in text
    assert "z3" not in text


def test_no_row_of_a_black_box_is_settled():
    box = given("box", row_oracle(lambda x0: x0 >= 50, "box", np.array([[0], [99]])))
    with pytest.raises(Undecided, match="cannot see inside"):
        settled(box)


@pytest.mark.parametrize("count", [1, 2])
def test_only_among_several_models_may_a_row_be_unknown_to_one(count):
    models = [ModelHandle(given(f"{k}.json")) for k in range(count)]

    def body(case):
        p = case.row("p", of=models[0])
        case.mostly(p["age"] < p["age"])
        return models[0](p) == models[-1](p)

    reason = arithmetic.prove(record(body), solver()).reason
    assert "degenerate" in reason
    assert ("unknown to a model" in reason) == (count > 1)
