"""The terms about structure, values and derived networks, on one shape."""

import pytest

from npn_proofs.smt.text import share_of
from npn_spec import some_assignment
from npn_spec.language.networks import ONES, Level
from tests.proofs.solving.terms import NESTED, ONE, PAIR, a, f, g, i, j, p, q, some, x
from tests.proofs.solving.test_encoding import (
    KNOWN,
    encoded,
    encoder_on,
    fires,
    fires_maybe_strictly,
    plain,
)

pytestmark = pytest.mark.trusted

BOTH = "(+ w_x0 w_x1)"


@pytest.mark.parametrize(
    ("term", "expected"),
    [
        (g.parent, "u2"),
        (f.parent, "u2"),
        (i.lowest_common_ancestor(j), "u2"),
        (j.lowest_common_ancestor(i), "u2"),
        (j.lowest_common_ancestor(j), "u1"),
        (f.toward(j), "u1"),
        (f.toward(i), "u2"),
        (g.toward(j), "u1"),
        (f.holds(g), True),
        (g.holds(f), False),
        (f.all_units(lambda h: h == g), False),
        (g.all_units(lambda h: h == g), True),
        (g.weight, "w_u1_3"),
        (f.weight, "1.0"),
        (g.threshold, "t_u1_4"),
        (some.size, "(+ (ite in0 1.0 0.0) (ite in1 1.0 0.0))"),
    ],
)
def test_a_term_about_structure_has_its_value(term, expected):
    assert encoder_on(NESTED)(term) == expected


def test_a_gate_is_known_by_its_sums_and_reads_only_bits():
    assert encoded(f.is_or(), PAIR) == "(and (not (>= 0.0 t_u1)) (>= w_x0 t_u1) (>= w_x1 t_u1))"
    short = " ".join(f"(not (>= (- {BOTH} {each}) t_u1))" for each in ("w_x0", "w_x1"))
    assert encoded(f.is_and(), PAIR) == f"(and (>= {BOTH} t_u1) {short})"
    for gate in (f.is_and(), f.is_or()):
        assert encoded(gate, NESTED, "real").startswith("(and boolean_x0 (")


def test_a_goal_that_reads_values_holds_them_in_place_of_contributions():
    reads = p[i] >= 1
    assert encoded(reads & (ONES[j] >= 0), PAIR) == "(and (>= p0 1.0) (>= 1.0 0.0))"
    assert encoded(f(p) & reads, ONE) == f"(and {fires('p0')} (>= p0 1.0))"
    assert fires_maybe_strictly("(* w_x0 p0)") in encoded(f(p) & reads, ONE, "real")
    alike = "(or (= w_x0 0.0) (= p0 q0))"
    assert encoded(p.coincides(q, on=[i]) & reads, PAIR) == f"(and {alike} (>= p0 1.0))"
    assert encoded(p.coincides(q, on=[i]), PAIR, "real") == "(= p0 q0)"
    encoder = encoder_on(ONE, "real", reads, values={})
    assert encoder(p) == {"x0": "x0_5"}
    assert encoder.script.lines[-1] == f"(assert {share_of('x0_5', '1.0', 'boolean_x0_4')})"


def test_an_input_takes_the_value_nearest_to_a_number():
    bit, real = "(ite (>= n 0.5) 1.0 0.0)", "(ite (<= n 0.0) 0.0 (ite (>= n 1.0) 1.0 n))"
    encoder = encoder_on(ONE, "real", values={"x": "n"})
    assert encoder(Level(x)) == {"x0": f"(ite boolean_x0_4 {bit} {real})"}


def test_a_derived_network_leaves_the_claims_own_as_it_is():
    own = encoded(g(p), NESTED)
    for variant, text in [
        (g.with_weight(j, x), own.replace("w_x1", "n")),
        (g.with_threshold(g, x), own.replace("t_u1", "n")),
    ]:
        encoder = encoder_on(NESTED, truth=variant(p), values=KNOWN | {"x": "n"})
        assert plain(encoder, encoder(variant(p))) == text
        assert (encoder(j.weight), encoder(g.threshold)) == ("w_x1_1", "t_u1_4")


def test_there_is_an_assignment_needs_one_point_where_only_its_truth_can_help():
    assert encoded(some_assignment(f), ONE) == f"(not (not {fires('(ite x0 1.0 0.0)')}))"


def test_and_otherwise_ranges_over_all():
    corners = f"(not {fires('0.0')}) (not {fires('1.0')})"
    assert encoded(some_assignment(f) == a, ONE) == f"(= (not (and {corners})) a)"
    nowhere = ~some_assignment(f)
    encoder = encoder_on(ONE, "real", nowhere, values={})
    encoder(p)
    rests = f"(not {fires_maybe_strictly('x0')})"
    for_all = f"(forall ((x0 Real)) (or (not {share_of('x0', 'w_x0', 'boolean_x0')}) {rests}))"
    assert plain(encoder, encoder(nowhere)) == f"(not (not (and {rests} {for_all})))"
