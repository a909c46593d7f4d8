"""Terms and bodies from text, so that a table can hold them and each test builds its own."""

from contextlib import contextmanager
from fractions import Fraction

import pytest

import npn
from npn_spec.language import logic, networks
from npn_spec.language.case import Case
from npn_spec.language.loops import loop_completes
from npn_spec.language.quantifiers import count_assignments, some_assignment, some_inputs
from npn_spec.language.tree import Tree

NAMES = {
    **vars(logic),
    **vars(networks),
    "Fraction": Fraction,
    "loop_completes": loop_completes,
    "some_assignment": some_assignment,
    "some_inputs": some_inputs,
    "count_assignments": count_assignments,
}


def symbols():
    case = Case()
    chosen = {"case": case, "f": case.network()}
    for choose, names in [
        (case.unit, "g"),
        (case.input, "ij"),
        (case.inputs, "VW"),
        (case.assignment, "pq"),
        (case.assignment_for_each_input, "A"),
        (case.number, "mn"),
        (case.bit, "abc"),
    ]:
        chosen |= {name: choose(name) for name in names}
    return chosen


def term(expression):
    return eval(expression, NAMES | symbols())


def network(*units, **types):
    """`network(("u", {"a": 1}, 1), a="real")`; the last unit is the output."""
    inputs = [npn.Input(name, type) for name, type in types.items()]
    return npn.Network(inputs, [npn.Unit(*unit) for unit in units], units[-1][0])


def tree(*units, strict=(), **types):
    return Tree(network(*units, **types), frozenset(strict))


@contextmanager
def refused(message):
    """Like `pytest.raises`, but for the whole message."""
    with pytest.raises(npn.InvalidInput) as caught:
        yield
    assert str(caught.value) == message
