"""Under "for all inputs", only an assignment that depends on the bound input is refused."""

from npn_proofs.engines.induction.translation import TreeEncoder
from npn_proofs.smt.goals import Goal
from npn_spec.language.logic import TruthSymbol
from npn_spec.language.networks import Root, Uniform
from tests.trusted.induction.support import shown


def test_one_assignment_can_serve_at_every_input():
    f, level = Root(), Uniform(TruthSymbol("b"))
    truth = f.inputs.all(lambda z: z.parent(level))
    assert shown(TreeEncoder(Goal((), truth))(truth)) == [
        "(forall ((z Input)) (! (=> (has root z) (=> true (fires (parent root z) m)))"
        " :pattern ((has root z))))"
    ]
