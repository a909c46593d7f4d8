"""A goal on one shape, as SMT-LIB text."""

import re

import pytest

from npn_proofs.engines.bounded.encoding import ShapeEncoder
from npn_proofs.engines.bounded.shapes import skeleton
from npn_proofs.smt.text import share_of
from npn_spec.language.logic import TRUE
from npn_spec.language.loops import loop_completes
from npn_spec.language.networks import NO_INPUT, ONES, ZEROS, Monotone, Uniform, as_inputs
from npn_spec.language.projections import Projection
from tests.proofs.solving.terms import NESTED, ONE, PAIR, a, f, family, g, goal, i, j, p, q, some
from tests.support import solver

pytestmark = pytest.mark.trusted

KNOWN = {
    "p": {"x0": "p0", "x1": "p1"},
    "q": {"x0": "q0", "x1": "q1"},
    "some": {"x0": "in0", "x1": "in1"},
    "a": "a",
    "i": "x0",
    "j": "x1",
    "g": "u1",
}


def encoder_on(shape, domain="boolean", truth=TRUE, values=KNOWN):
    return ShapeEncoder(goal(truth), skeleton(shape), domain, values)


def plain(encoder, formula):
    """With each definition written out, and without the numbers that keep names apart."""
    for name, body in reversed(
        re.findall(r"define-fun (\S+) \(\) Bool (.*)\)", str(encoder.script))
    ):
        formula = re.sub(rf"\b{name}\b", body, formula)
    return re.sub(r"_\d+\b", "", formula)


def encoded(truth, shape, domain="boolean"):
    encoder = encoder_on(shape, domain, truth)
    return plain(encoder, encoder(truth))


def fires(*values):
    """How the one unit over these inputs is written. Tests below say what that text means."""
    point = {f"x{k}": value for k, value in enumerate(values)}
    encoder = encoder_on(((),) * len(values), values={"p": point})
    return plain(encoder, encoder(f(p)))


def maybe_strictly(total, unit="u1"):
    return f"(ite strict_{unit} (> {total} t_{unit}) (>= {total} t_{unit}))"


def fires_maybe_strictly(total):
    return f"(let ((reals {total}) ) {maybe_strictly('reals')})"


def root_fires_maybe_strictly(total, below):
    on, off = (maybe_strictly(each, "u2") for each in ("(+ reals w_u1)", "reals"))
    return f"(let ((reals {total}) (bit0 {below})) (ite bit0 {on} {off}))"


def test_a_boolean_network_leaves_its_weights_and_thresholds_open():
    encoder = encoder_on(NESTED)
    assert encoder.script.lines == [
        "(declare-const w_x1_1 Real)",
        "(declare-const w_x0_2 Real)",
        "(declare-const w_u1_3 Real)",
        "(declare-const t_u1_4 Real)",
        "(declare-const t_u2_5 Real)",
    ]
    assert encoder.is_strict == {"u1": False, "u2": False}
    assert encoder.is_boolean == {"x0": True, "x1": True}


def test_a_real_network_also_leaves_open_what_is_strict_and_what_is_boolean():
    encoder = encoder_on(ONE, "real")
    assert encoder.script.lines[2:] == [
        "(declare-const strict_u1_3 Bool)",
        "(declare-const boolean_x0_4 Bool)",
    ]
    assert encoder(i.is_boolean()) == "boolean_x0_4"


def test_each_term_about_the_parts_of_a_network_has_its_value():
    encoder = encoder_on(NESTED)
    for term, expected in [
        (f, "u2"),
        (j.parent, "u1"),
        (i.parent == f, True),
        (i == j, False),
        (i.weight, "w_x0_2"),
        (Monotone(), "(and (>= w_x1_1 0.0) (>= w_x0_2 0.0) (>= w_u1_3 0.0))"),
        (as_inputs([j]), {"x0": False, "x1": True}),
        (f.inputs, {"x0": True, "x1": True}),
        (g.inputs, {"x0": False, "x1": True}),
        (f.children, {"x0": True, "x1": False}),
        (some - [i], {"x0": False, "x1": "in1"}),
        (some.has(j), "in1"),
        (f.inputs <= some, "(and in0 in1)"),
        (some <= [i], "(not in1)"),
        (ZEROS, {"x0": "0.0", "x1": "0.0"}),
        (Uniform(a), {"x0": "(ite a 1.0 0.0)", "x1": "(ite a 1.0 0.0)"}),
        (p.setting(j, 1), {"x0": "p0", "x1": "1.0"}),
        (p.taking(some, q), {"x0": "(ite in0 q0 p0)", "x1": "(ite in1 q1 p1)"}),
        (p.coincides(q, on=[j]), "(or (= w_x1_1 0.0) (= p1 q1))"),
        (p.coincides(q, on=some - [j]), "(or (not in0) (or (= w_x0_2 0.0) (= p0 q0)))"),
    ]:
        assert encoder(term) == expected


def test_a_chosen_set_is_open_except_where_the_goal_settles_it():
    for truth, members in [
        (TRUE, {"x0": "has_x0_4", "x1": "has_x1_5"}),
        (some >= [i], {"x0": True, "x1": "has_x1_4"}),
        (some <= [i], {"x0": "has_x0_4", "x1": False}),
        (~(some <= [i]), {"x0": "has_x0_4", "x1": "has_x1_5"}),
    ]:
        encoder = encoder_on(PAIR, truth=truth, values={"i": "x0"})
        assert encoder(some) == members
        unknowns = [each for each in members.values() if isinstance(each, str)]
        assert encoder.script.lines[3:] == [f"(declare-const {each} Bool)" for each in unknowns]


def test_over_booleans_a_point_holds_the_values_themselves():
    encoder = encoder_on(ONE, values={})
    assert encoder(p) == {"x0": "(ite x0_3 1.0 0.0)"}
    assert encoder.script.lines[2:] == ["(declare-const x0_3 Bool)"]


def test_a_real_input_contributes_a_share_of_its_weight():
    encoder = encoder_on(ONE, "real", values={})
    assert encoder(p) == {"x0": "x0_5"}
    assert encoder.script.lines[4:] == [
        "(declare-const x0_5 Real)",
        f"(assert {share_of('x0_5', 'w_x0_1', 'boolean_x0_4')})",
    ]


def test_a_family_has_a_point_of_its_own_for_each_input():
    encoder = encoder_on(PAIR, "real", values={"i": "x0", "j": "x1"})
    points = [encoder(family[i]), encoder(family[j])]
    assert points == [{"x0": "x0_7", "x1": "x1_8"}, {"x0": "x0_9", "x1": "x1_10"}]
    assert encoder.points == points


def test_a_unit_adds_the_weight_of_each_unit_below_it_that_fires():
    below = fires_maybe_strictly("p1")
    assert encoded(g(p), NESTED, "real") == below
    assert encoded(f(p), NESTED, "real") == root_fires_maybe_strictly("p0", below)


@pytest.mark.parametrize("count", range(1, 6))
def test_a_unit_over_bits_compares_their_weighted_sum_however_it_is_written(count):
    point = {f"x{k}": f"(ite b{k} 1.0 0.0)" for k in range(count)}
    encoder = encoder_on(((),) * count, values={"p": point})
    encoder.script.lines += [f"(declare-const b{k} Bool)" for k in range(count)]
    terms = " ".join(f"(ite b{k} {encoder.weight[f'x{k}']} 0.0)" for k in range(count))
    written, threshold = encoder(f(p)), encoder.threshold["u1"]
    assert str(encoder.script).count("(>= ") == (2**count if count <= 3 else 1)
    for relation, is_the_same in ((">=", True), (">", False)):
        differ = f"(assert (distinct {written} ({relation} (+ 0.0 {terms}) {threshold})))"
        assert (solver().solve(f"{encoder.script}\n{differ}", "") is None) == is_the_same


def test_each_unit_at_a_point_is_written_once_and_then_named():
    encoder = encoder_on(NESTED)
    assert [encoder(f(p)), encoder(g(p)), encoder(f(p))] == ["d_7", "d_6", "d_7"]
    assert encoder(Projection(f, NO_INPUT, p).equals(g)) == "(= d_7 d_6)"


def test_over_booleans_projections_agree_if_they_do_at_every_corner():
    constant = Projection(f, as_inputs([j]), p).is_constant()
    at_p = fires("p0", "p1")
    corners = f"(= {fires('p0', '0.0')} {at_p}) (= {fires('p0', '1.0')} {at_p})"
    assert encoded(constant, PAIR) == f"(and {corners})"


def test_an_input_that_may_be_free_takes_a_corner_only_if_it_is():
    agree = Projection(f, some, p).is_constant()
    corners = (f"(= {fires(f'(ite in0 {end} p0)')} {fires('p0')})" for end in ("0.0", "1.0"))
    encoder = encoder_on(ONE, truth=agree, values={"some": {"x0": "in0"}, "p": {"x0": "p0"}})
    assert plain(encoder, encoder(agree)) == f"(and {' '.join(corners)})"


def test_over_the_reals_agreement_is_quantified_and_names_nothing_under_the_quantifier():
    agree = Projection(f, f.inputs, p).equals(Projection(g, f.inputs, q))
    encoder = encoder_on(NESTED, "real", agree)
    shares = " ".join(share_of(x, f"w_{x}", f"boolean_{x}") for x in ("x0", "x1"))
    below = fires_maybe_strictly("x1")
    above = root_fires_maybe_strictly("x0", below)
    body = f"(or (not (and {shares})) (= {above} {below}))"
    assert plain(encoder, encoder(agree)) == f"(forall ((x0 Real) (x1 Real)) {body})"
    assert "define-fun" not in str(encoder.script)


def test_over_the_reals_nothing_is_quantified_if_no_input_is_free():
    agree = Projection(g, NO_INPUT, p).equals(Projection(g, NO_INPUT, q))
    sides = map(fires_maybe_strictly, ("p1", "q1"))
    assert encoded(agree, NESTED, "real") == f"(= {' '.join(sides)})"


def test_a_disagreement_needs_only_one_point_which_the_solver_picks():
    differ = ~Projection(g, g.inputs, p).is_constant()
    sides = map(fires_maybe_strictly, ("x1", "p1"))
    assert encoded(differ, NESTED, "real") == f"(not (= {' '.join(sides)}))"


def test_agreement_that_may_help_either_way_is_quantified():
    either_way = Projection(g, g.inputs, p).is_constant() == a
    assert encoded(either_way, NESTED, "real").startswith("(= (forall ((x1 Real)) ")


def test_a_loop_is_unrolled_over_the_inputs_that_it_may_visit():
    def loop(over):
        return loop_completes(
            over=over,
            start=p,
            stop=lambda point, k: f(point),
            step=lambda point, k: point.taking([k], ONES),
            invariant=lambda point, done: TRUE,
        )

    first, second = fires("p0", "p1"), fires("(ite in0 1.0 p0)", "p1")
    assert encoded(loop(some), PAIR) == f"(not (or (and in0 {first}) (and in1 {second})))"
    encoder = encoder_on(PAIR)
    assert encoder(loop(NO_INPUT)) is True
    assert "define-fun" not in str(encoder.script)
