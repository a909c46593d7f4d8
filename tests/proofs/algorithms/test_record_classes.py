"""Only a record that its class can make again is stored."""

from dataclasses import dataclass, field
from enum import Enum
from types import SimpleNamespace

import pytest

from npn.errors import InvalidInput
from npn_proofs.cases.values import Values

pytestmark = pytest.mark.trusted


@dataclass
class HalfDerived:
    size: int
    total: int = field(init=False, default=0)


class Side(Enum):
    LEFT = 1


class NoRecord:
    pass


def values():
    """For a claim in this file, which names the classes above."""
    return Values(SimpleNamespace(over=None, body=values))


def test_a_record_with_any_part_that_cannot_be_passed_is_not_stored():
    assert "unstorable" in values().to_json(HalfDerived(1))


def test_a_witness_can_make_an_enum_but_no_object_of_any_other_class():
    assert values().from_json(values().to_json(Side.LEFT)) is Side.LEFT
    with pytest.raises(InvalidInput):
        values().from_json({"value": {"record": ["NoRecord", {}]}})
