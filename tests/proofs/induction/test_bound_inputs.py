"""Where the network is evaluated under "for all inputs", a solver is told only instances."""

import pytest

from npn_proofs.engines.induction.translation import TreeEncoder
from npn_proofs.smt.goals import Goal
from npn_spec.language.logic import TruthSymbol
from npn_spec.language.networks import InputSymbol, Root, Uniform
from tests.proofs.induction.support import shown

pytestmark = pytest.mark.trusted


def test_one_assignment_can_serve_at_every_input():
    f, level = Root(), Uniform(TruthSymbol("b"))
    x, y = InputSymbol("x"), InputSymbol("y")
    encoder = TreeEncoder(Goal((x, y), f.inputs.all(lambda z: z.parent(level))))
    [for_all] = encoder.universals
    assert shown(for_all.holds_of(encoder(x)), for_all.holds_of(encoder(y))) == [
        "(=> all (=> true (fires (parent root x) m)))",
        "(=> all (=> true (fires (parent root x.2) m)))",
    ]
