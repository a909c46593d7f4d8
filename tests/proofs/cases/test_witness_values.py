"""A witness shows the values that a reader needs, and asks no black box again to find them."""

from fractions import Fraction
from unittest.mock import Mock

import pytest

from npn_proofs.witnesses import witness
from npn_proofs.witnesses.witness import Witness
from npn_spec import claim
from npn_spec.claims import SymbolicClaim
from npn_spec.language.meaning import Instance
from tests.proofs.cases.examples import claim_that

pytestmark = pytest.mark.trusted


@pytest.fixture(autouse=True)
def _values(monkeypatch):
    """Stand-ins for the wording of the case and of its values."""
    values = Mock(of_clause=lambda name: [f"sides of {name}"], of_named_parts=lambda: ["parts"])
    kind = Mock(text=lambda _: "case", from_json=lambda case: case, to_json=lambda case: case)
    monkeypatch.setattr(witness, "Values", lambda *_: values)
    monkeypatch.setattr(witness, "kind_of", lambda _: kind)


def test_values_stand_below_each_clause_that_fails_and_only_there():
    small = claim("small")(lambda case: {"small": case.number("n") < 5})
    fails, holds = (Witness(small, (), Instance(None, {"n": Fraction(n)})) for n in (7, 0))
    assert str(fails).splitlines() == ["case", "", "Fails: small", "sides of small", "parts"]
    assert str(holds) == "case"
    assert str(Witness(claim_that(bool, [0]), (), 0)).splitlines()[2:] == ["Fails: it holds"]


@pytest.mark.parametrize(
    ("black_boxes", "parts", "has_values"),
    [([], [], True), ([None], ["a"], True), ([None], [], False), ([None, "a box"], ["a"], False)],
)
def test_given_models_have_values_only_for_named_parts(black_boxes, parts, has_values):
    statement = Mock(models=[Mock(black_box=each) for each in black_boxes], parts=parts)
    found = Witness(Mock(SymbolicClaim, statement=statement), (), "case", observed=("it holds",))
    assert ("parts" in str(found)) is has_values
