"""What a query writes only once is the same thing wherever it stands."""

import pytest

from npn_proofs.engines.bounded.encoding import ShapeEncoder
from npn_proofs.engines.bounded.shapes import skeleton
from npn_proofs.engines.bounded.solving import rule_out
from npn_proofs.smt.goals import Goal
from npn_spec.language.networks import InputSymbol, Root
from npn_spec.language.quantifiers import some_assignment
from tests.support import solver

pytestmark = pytest.mark.trusted

f, i = Root(), InputSymbol("i")
PAIR = ((), ())


def is_met(truth, domain):
    return rule_out(Goal((), truth), PAIR, domain, solver()) is not None


def encoder_of(truth, *choices):
    return ShapeEncoder(Goal(choices, truth), skeleton(PAIR), "boolean", {})


@pytest.mark.parametrize("domain", ["boolean", "real"])
def test_a_term_under_a_quantifier_gets_a_point_for_each_input(domain):
    def can_be_on_alone(x):
        return some_assignment(lambda a: f.inputs.all(lambda y: (y == x) == (a[y] >= 1)))

    assert is_met(f.inputs.all(can_be_on_alone), domain)


def test_placements_share_the_point_that_the_solver_picks():
    truth = some_assignment(lambda a: f.is_justified(i, by=a))
    encoder = encoder_of(truth, i)
    assert encoder.bind({"i": "x0"})(truth) != encoder.bind({"i": "x1"})(truth)
    assert len(encoder.points) == 1


def test_a_sets_condition_is_written_once_and_only_for_the_inputs_that_need_it():
    relevant = f.inputs.where(lambda x: some_assignment(lambda a: f.is_justified(x, by=a)))
    truth = relevant >= [i]
    encoder = encoder_of(truth, i)
    assert encoder.bind({"i": "x0"})(truth) == encoder.bind({"i": "x0"})(truth)
    assert len(encoder.points) == 1
