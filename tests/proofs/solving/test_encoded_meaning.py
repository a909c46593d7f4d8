"""With a network's numbers filled in, a goal can be met just if it is true of that network."""

from fractions import Fraction
from functools import cache
from itertools import product

import pytest

from npn.data.numbers import real_text
from npn_proofs.engines.bounded.encoding import ShapeEncoder
from npn_proofs.engines.bounded.shapes import other_networks
from npn_proofs.smt.text import equal, not_
from npn_spec.language.logic import TRUE
from npn_spec.language.meaning import Meaning
from npn_spec.language.networks import ONES, ZEROS, NetworkSymbol, Opposite
from npn_spec.language.quantifiers import count_assignments, some_assignment, some_inputs
from tests.proofs.solving.terms import f, g, goal, i, j, p, solver
from tests.spec.language.support import tree

pytestmark = pytest.mark.trusted

other = NetworkSymbol("other")
PLACES = {"i": "x0", "j": "x1", "g": "u1"}
SOLVER = cache(solver)


def networks(domain):
    """`x0 or not x1`, and the other network, `x0 and x1`. Only x0 may be real."""
    types = {"x0": domain, "x1": "boolean"}
    own = tree(("u1", {"x1": -2}, -1), ("u2", {"x0": 3, "u1": 5}, 3), **types)
    return own, tree(("u1", {"x0": 1, "x1": 1}, 2), **types)


def fill_in(encoder, network):
    numbers = [(encoder.weight[name], weight) for name, weight in network.weight.items()]
    numbers += [(encoder.threshold[name], unit.threshold) for name, unit in network.units.items()]
    for unknown, number in numbers:
        encoder.script.require(equal(unknown, real_text(number)))
    for is_strict in encoder.is_strict.values():
        encoder.script.require(not_(is_strict))
    for x, is_boolean in encoder.is_boolean.items():
        encoder.script.require(equal(is_boolean, x in network.booleans))


def can_be_met(truth, domain, point):
    own, another = networks(domain)
    outline = next(key for key, each in other_networks(2, domain).items() if len(each.units) == 1)
    encoder = ShapeEncoder(goal(truth), own, domain, {**PLACES, "other": outline})
    encoder.script.require(encoder(truth))
    fill_in(encoder, own)
    for each in encoder.others.values():
        fill_in(each, another)
    for x, share in encoder(p).items():
        encoder.script.require(equal(share, f"(* {real_text(point[x])} {encoder.at_one[x]})"))
    return SOLVER().propose(str(encoder.script)) is not None


TRUTHS = {
    "the weight of a set": g.inputs.weight == -2,
    "a sum": f.sum(p) == 3 * p[i],
    "a dual": f.dual()(p),
    "a dual at the corners": g.dual()(ONES) & ~g.dual()(ZEROS),
    "an opposite": Opposite(p)[i] + p[i] == 1,
    "a gate, which reads only bits": f.is_or(),
    "a full set": some_inputs(lambda W: W.weight == 1),
    "an empty set": some_inputs(lambda W: W.weight == 0),
    "no such set": some_inputs(lambda W: W.weight == 2),
    "a set for each assignment": ~some_assignment(
        lambda a: ~some_inputs(lambda W: W.has(j) == g(a))
    ),
    "a count": count_assignments(f) == 3,
    "a count of a negation": count_assignments(lambda a: ~f(a)) == 1,
    "a count of what is always so": count_assignments(lambda _: TRUE) == 4,
    "another network": other(p) == f(p),
    "another network, twice": other(ONES) & ~other(p),
    "another network, everywhere": some_assignment(lambda a: other(a) & ~f(a)),
    "another network's units": other.all_units(lambda unit: unit.threshold == 2),
    "a chain downwards": (p[i] >= (middle := p[j])) & (middle >= 0),
    "a chain upwards": (middle >= 0) & (p[i] >= middle),
}


@pytest.mark.parametrize("domain", ["boolean", "real"])
@pytest.mark.parametrize("name", TRUTHS)
def test_either_a_truth_or_its_negation_can_be_met_as_its_meaning_says(name, domain):
    truth, (own, another) = TRUTHS[name], networks(domain)
    ends = (0, 1) if "p" in truth.free else (1,)
    for x0, x1 in product(ends, ends):
        point = {"x0": Fraction(x0), "x1": Fraction(x1)}
        is_so = Meaning(own, {**PLACES, "p": point, "other": another})(truth)
        assert [can_be_met(each, domain, point) for each in (truth, ~truth)] == [is_so, not is_so]


def test_a_gate_with_one_real_input_among_its_bits_is_no_gate():
    mixed = tree(("u1", {"x0": 1, "x1": 1}, 1), x0="real", x1="boolean")
    encoder = ShapeEncoder(goal(f.is_or()), mixed, "real", {})
    encoder.script.require(encoder(f.is_or()))
    fill_in(encoder, mixed)
    assert SOLVER().propose(str(encoder.script)) is None


def test_a_set_that_need_only_exist_is_left_to_the_solver():
    exists, (own, _) = some_inputs(lambda W: W.weight >= 0), networks("boolean")
    for truth, sets in [(exists, 1), (~exists, 4)]:
        assert ShapeEncoder(goal(truth), own, "boolean", {})(truth).count(">=") == sets


def test_a_count_of_a_negation_is_written_so_that_it_cancels_with_that_of_the_truth():
    encoder = ShapeEncoder(goal(TRUE), networks("boolean")[0], "boolean", {})
    assert encoder(count_assignments(lambda a: ~f(a))).count("(- 1.0 (ite ") == 4
