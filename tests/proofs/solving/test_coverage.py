"""The bounded engine states only the sizes that it finished."""

from collections import Counter

import pytest

from npn_proofs.engines.bounded import coverage
from npn_proofs.engines.bounded.coverage import Shapes
from npn_proofs.engines.bounded.shapes import Size

pytestmark = pytest.mark.trusted

TREES = "more leaves; and past 1 units, trees in which some unit reads just one bit"


def checked(domain, *counts):
    """So many shapes of 1, 2, ... leaves. All are 1, 1, 2, 5 if boolean, and 1, 3, 10 if real."""
    sizes = {Size(leaves, domain, 1): count for leaves, count in enumerate(counts, start=1)}
    return Shapes(+Counter(dict(reversed(sizes.items()))))


def test_whole_sizes_are_stated_with_their_number_of_shapes():
    whole = checked("boolean", 1, 1, 2)
    assert whole.text == "4 boolean shapes up to 3 leaves"
    assert whole.reach == "up to 3 boolean leaves"
    assert whole.counts == {"shapes": 4, "finished_boolean_leaves": 3}


def test_nothing_counts_from_the_first_size_that_lacks_a_shape():
    two_leaves = {"shapes": 2, "finished_boolean_leaves": 2}
    assert checked("boolean", 1, 1, 1, 5).counts == two_leaves
    assert checked("boolean", 1, 1, 0, 5).counts == two_leaves
    assert checked("boolean", 1, 1, 3, 5).counts == two_leaves
    gap = checked("real", 0, 3)
    assert (gap.text, gap.counts) == ("no whole size", {"shapes": 0})


def test_a_single_leaf_counts_only_if_it_is_finished():
    assert Shapes(Counter({Size(1, "boolean", 2): 1})).counts == {"shapes": 0}


def test_each_domain_has_its_own_reach():
    both = checked("boolean", 1, 1, 2).plus(checked("real", 1, 3, 9))
    assert both.text == "up to 3 boolean or 2 real leaves"
    assert both.counts == {"shapes": 8, "finished_boolean_leaves": 3, "finished_real_leaves": 2}


def test_thousands_are_set_apart(monkeypatch):
    monkeypatch.setattr(coverage, "shapes", lambda size: range(1234))
    assert checked("real", 1234).text == "1,234 real shapes up to 1 leaves"


def test_the_jobs_of_one_size_add_up():
    assert checked("real", 1, 2).plus(checked("real", 0, 1)) == checked("real", 1, 3)


def test_what_one_job_says_of_premises_or_loops_is_kept_in_the_sum():
    for one in (Shapes(premises_met_at=2), Shapes(in_one_order=True)):
        assert one.plus(Shapes()) == Shapes().plus(one) == one
    assert Shapes(premises_met_at=2).counts == {"shapes": 0, "premises_met_at_leaves": 2}


def test_what_is_left_out_is_said_of_the_least_bound_on_units():
    mixed = Counter({Size(1, "boolean", 3): 3, Size(2, "boolean", 1): 1})
    assert Shapes().left_out is None
    assert Shapes(mixed).left_out == TREES
    assert Shapes(mixed, in_one_order=True).left_out == f"all but one order of each loop; {TREES}"
