"""A place at which a "for all" may fail is one at which the others can be used."""

import pytest

from npn_proofs.engines.induction.translation import TreeEncoder
from npn_proofs.smt.goals import Goal
from npn_spec import some_assignment
from npn_spec.language.networks import Assignment
from tests.proofs.induction.test_translation import f

pytestmark = pytest.mark.trusted


def test_an_assignment_that_is_said_to_exist_is_known():
    truth = some_assignment(lambda a: f(a))
    encoder = TreeEncoder(Goal((), truth))
    assert len(encoder.known[Assignment]) == 1
