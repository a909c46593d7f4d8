"""Cases at the edges of their formats: no part is lost or changed on the way through."""

import pytest

from npn_proofs.cases.instances import Instances
from npn_proofs.cases.kinds import drawings
from npn_proofs.cases.tasks import Tasks
from npn_spec.language.case import record
from tests.proofs.cases.examples import NETWORK, network_document, refused, task

pytestmark = pytest.mark.trusted


def test_a_bit_is_read_back_as_a_truth_and_not_as_a_number():
    kind = Instances(record(lambda case: case.bit("t")), ["real"])
    assert kind.from_json({"choices": {"t": True}}).choices["t"] is True


def test_a_row_with_a_value_too_many_is_not_cut_short():
    with pytest.raises(ValueError, match="longer"):
        Tasks().to_json(task(NETWORK, (0, 0, 0)))


def test_a_family_does_not_hide_the_assignments_before_it():
    point = {"a": 0, "b": 0}
    choices = {"p": point, "each": {"a": point, "b": point}}
    drawn = drawings({"network": network_document(), "strict": [], "choices": choices})
    assert [each.caption for each in drawn] == ["At p", "At each[a]", "At each[b]"]


def test_a_network_that_does_not_say_which_units_are_strict_is_not_drawn_by_guess():
    with refused("'strict' is missing"):
        drawings({"network": network_document(), "choices": {}})
