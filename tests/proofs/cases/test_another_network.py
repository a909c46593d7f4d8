"""A case with a second network is stored whole, and read back only within its claim's range."""

import pytest

from npn.errors import InvalidInput
from npn_proofs.cases.instances import Instances, drawings
from npn_spec.language.case import record
from npn_spec.language.meaning import Instance
from tests.spec.language.support import tree

pytestmark = pytest.mark.trusted


def body(case):
    f, g, p = case.network(), case.another_network("g"), case.assignment("p")
    return (f(p) == g(p)) | case.bit("b") | (case.inputs("W") <= [])


BITS = Instances(record(body), ["boolean"])


def unit(*names, strict=()):
    return tree(("u", dict.fromkeys(names, 1), 1), strict=strict, **dict.fromkeys(names, "boolean"))


def case_with(other):
    choices = {"g": other, "p": {"x": 1, "y": 0}, "b": True, "W": frozenset("yx")}
    return Instance(unit("x", "y"), choices)


def test_it_is_read_back_as_it_was_and_shown_as_a_network():
    case = case_with(unit("x", "y"))
    document = BITS.to_json(case)
    assert document["choices"]["b"] is True
    assert document["choices"]["W"] == ["x", "y"]
    assert BITS.to_json(BITS.from_json(document)) == document
    assert "The other network, g" in BITS.text(case)
    assert [each.caption for each in drawings(document)] == ["At p"]


@pytest.mark.parametrize(
    ("other", "why"), [(unit("x", "z"), "the inputs of"), (unit("x", "y", strict="u"), "no strict")]
)
def test_one_with_other_inputs_or_a_strict_unit_over_bits_is_refused(other, why):
    with pytest.raises(InvalidInput, match=why):
        BITS.from_json(BITS.to_json(case_with(other)))
