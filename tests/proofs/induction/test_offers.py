"""What z3 is asked when it picks the facts for a goal."""

from types import SimpleNamespace

import pytest

from npn_proofs.engines.induction import instances
from npn_proofs.engines.induction.engine import prove
from npn_proofs.engines.induction.expressions import Sort, Variable
from npn_proofs.engines.outcomes import GaveUp
from npn_spec.language.case import record
from tests.proofs.induction.support import assertions_in

pytestmark = pytest.mark.trusted


def test_the_goal_is_assumed_to_be_met_and_each_group_of_facts_to_hold_whole(monkeypatch):
    group = [SimpleNamespace(formula=Variable(name, Sort.BOOL)) for name in ("one", "two")]
    monkeypatch.setattr(instances, "offered_facts", lambda *_: [group])
    asked = []
    solver = SimpleNamespace(needed=lambda query, *_: asked.append(assertions_in(query)))
    assert isinstance(prove(record(lambda case: case.bit("b")), solver), GaveUp)
    is_met = "(and (and (is_unit root) (read_once root)) (and true (not bit)))"
    assert asked == [[f"(not (not {is_met}))", "(and one two)"]] * 3
