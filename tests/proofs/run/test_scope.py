"""How far an audit looks."""

import pytest

from npn.errors import InvalidInput
from npn_proofs.run.scope import Scope
from tests.proofs.run.made_up import saying

pytestmark = pytest.mark.trusted


@pytest.mark.parametrize(("leaves", "real_leaves", "units"), [(1, 1, 1), (12, 9, 8), (2, 5, 3)])
def test_options_within_the_limits_are_kept(leaves, real_leaves, units):
    expected = Scope(leaves=leaves, real_leaves=real_leaves, units=units, seed=7, in_full=True)
    assert Scope.of(leaves, real_leaves, units, 7) == expected


def test_real_leaves_are_by_default_four_or_as_few_as_the_leaves():
    assert [Scope.of(leaves, None, 1, 0).real_leaves for leaves in (3, 4, 5)] == [3, 4, 4]


@pytest.mark.parametrize(("leaves", "real_leaves"), [(0, 1), (13, 1), (1, 0), (1, 10)])
def test_leaves_past_a_limit_are_refused(leaves, real_leaves):
    with pytest.raises(InvalidInput, match=saying("leaves go from 1 to 12, real ones to 9")):
        Scope.of(leaves, real_leaves, 1, 0)


@pytest.mark.parametrize("units", [0, 9])
def test_units_past_a_limit_are_refused(units):
    with pytest.raises(InvalidInput, match=saying("units go from 1 to 8")):
        Scope.of(1, 1, units, 0)


def test_every_size_up_to_its_domains_limit_is_listed_smallest_first():
    assert Scope(leaves=3, real_leaves=2, units=5).sizes(["real", "boolean"]) == [
        (1, "boolean", 5),
        (1, "real", 5),
        (2, "boolean", 5),
        (2, "real", 5),
        (3, "boolean", 5),
    ]
