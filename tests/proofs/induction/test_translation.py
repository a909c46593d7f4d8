"""The formula that each term becomes, and what is assumed of the variables in it."""

from fractions import Fraction

import pytest

from npn.errors import Undecided
from npn_proofs.engines.induction.assignments import Mixture
from npn_proofs.engines.induction.translation import TreeEncoder
from npn_proofs.smt.goals import Goal
from npn_spec import some_assignment
from npn_spec.language.logic import FALSE, TRUE, NumberSymbol, TruthSymbol
from npn_spec.language.loops import loop_completes
from npn_spec.language.networks import (
    ONES,
    AssignmentSymbol,
    FamilySymbol,
    InputsSymbol,
    InputSymbol,
    Level,
    Monotone,
    Root,
    Uniform,
    UnitSymbol,
    as_inputs,
)
from npn_spec.language.projections import Agree, Projection
from tests.proofs.induction.support import refused, shown

pytestmark = pytest.mark.trusted

f, g, W = Root(), UnitSymbol("g"), InputsSymbol("W")
x, y = InputSymbol("x"), InputSymbol("y")
p, q = AssignmentSymbol("p"), AssignmentSymbol("q")
m, n = NumberSymbol("m"), NumberSymbol("n")
b, c = TruthSymbol("b"), TruthSymbol("c")

HAS_X, HAS_Y, HOLDS_G = "(has root x)", "(has root x.2)", "(holds root g)"
ONCE_PER_INPUT = "induction cannot take a set that evaluates the network for each input"


def encoded(truth):
    encoder = TreeEncoder(Goal((), truth))
    encoder.impossibility()
    return encoder


def translated(truth):
    """The truth, and then the assumptions but for the one about the root."""
    encoder = encoded(truth)
    return shown(encoder(truth), *encoder.assumptions[1:])


def for_all_inputs(body, z="z"):
    return f"(forall (({z} Input)) (! (=> (has root {z}) {body}) :pattern ((has root {z}))))"


def at_each_input(assignment, body):
    return f"(forall ((each Input)) (! {body} :pattern ((at {assignment} each))))"


def is_any(assignment):
    share, whole = f"(at {assignment} each)", "(weight each)"
    upwards = f"(and (<= 0.0 {share}) (<= {share} {whole}))"
    downwards = f"(and (<= {whole} {share}) (<= {share} 0.0))"
    at_an_end = f"(=> (is_boolean each) (or (= {share} 0.0) (= {share} {whole})))"
    return at_each_input(assignment, f"(and (or {upwards} {downwards}) {at_an_end})")


def is_uniform(assignment, level):
    return at_each_input(assignment, f"(= (at {assignment} each) (ite {level} (weight each) 0.0))")


def is_mix(assignment, where, inside, outside):
    share = f"(ite {where} (at {inside} each) (at {outside} each))"
    return at_each_input(assignment, f"(= (at {assignment} each) {share})")


def test_a_goal_is_impossible_if_it_contradicts_what_its_variables_stand_for():
    assert shown(TreeEncoder(Goal((x,), x.is_boolean())).impossibility()) == [
        "(not (and (and (is_unit root) (read_once root)) (and (has root x) (is_boolean x))))"
    ]


@pytest.mark.parametrize(
    ("truth", "text"),
    [
        (TRUE, "true"),
        (FALSE, "false"),
        (b & ~c, "(and bit (not bit.2))"),
        (b | c | b, "(or (or bit bit.2) bit)"),
        (b == ~c, "(= bit (not bit.2))"),
        (m >= Fraction(1, 3), "(<= (/ 1.0 3.0) number)"),
        (m >= type("Ratio", (Fraction,), {})(2), "(<= 2.0 number)"),
        (m + 1 >= 2 * n, "(<= (* 2.0 number) (+ number.2 1.0))"),
        (b.pick(1, 2) >= 0, "(<= 0.0 (ite bit 1.0 2.0))"),
    ],
)
def test_truths_and_numbers_assume_nothing(truth, text):
    assert translated(truth) == [text]


@pytest.mark.parametrize(
    ("truth", "lines"),
    [
        (x == y, ["(= x x.2)", HAS_X, HAS_Y]),
        (g == f, ["(= g root)", HOLDS_G]),
        (x.parent == g, ["(= (parent root x) g)", HAS_X, HOLDS_G]),
        (x.weight >= 0, ["(<= 0.0 (weight x))", HAS_X]),
        (Monotone(), [f"(and (no_negative_gain root) {for_all_inputs('(<= 0.0 (weight z))')})"]),
        (W.has(x), ["(set x)", HAS_X]),
        (W.has(x) & InputsSymbol("V").has(x), ["(and (set x) (set.2 x))", HAS_X]),
        (as_inputs([]).has(x), ["false", HAS_X]),
        (as_inputs([x, y]).has(x), ["(or (= x x) (= x x.2))", HAS_X, HAS_Y]),
        (f.inputs.has(x), ["true", HAS_X]),
        (g.inputs.has(x), ["(has g x)", HOLDS_G, HAS_X]),
        (g.children.has(x), ["(= (parent root x) g)", HAS_X, HOLDS_G]),
        (W.where(lambda z: z.is_boolean()).has(x), ["(and (set x) (is_boolean x))", HAS_X]),
    ],
)
def test_places_and_sets_are_those_of_the_root(truth, lines):
    assert translated(truth) == lines


def test_a_subset_is_quantified_unless_only_its_failure_can_help():
    subset, at_z = g.inputs >= W, for_all_inputs("(=> (set z) (has g z))")
    assert translated(subset) == [at_z, HOLDS_G]
    assert translated(subset == b) == [f"(= {at_z} bit)", HOLDS_G]
    assert translated(subset & ~subset) == [f"(and {at_z} (not {at_z}))", HOLDS_G]
    assert translated(~subset) == ["(not (=> (set x) (has g x)))", HOLDS_G, HAS_X]


def test_a_quantifier_inside_another_is_never_replaced_by_one_input():
    none_is_alone = W.all(lambda z: ~W.all(lambda other: other == z))
    inner = for_all_inputs("(=> (set z.2) (= z.2 z))", "z.2")
    assert translated(none_is_alone) == [for_all_inputs(f"(=> (set z) (not {inner}))")]


def test_assignments_coincide_where_their_contributions_do():
    same, assumed = p.coincides(q, on=W), [is_any("a"), is_any("a.2")]
    assert translated(same) == [for_all_inputs("(=> (set z) (= (at a z) (at a.2 z)))"), *assumed]
    assert translated(~same) == [
        "(not (=> (set x) (= (at a x) (at a.2 x))))",
        *assumed,
        HAS_X,
    ]


@pytest.mark.parametrize(
    ("truth", "lines"),
    [
        (g(p), ["(fires g a)", HOLDS_G, is_any("a")]),
        (f(ONES), ["(fires root m)", is_uniform("m", "true")]),
        (
            f(p.taking(W, q)),
            ["(fires root m)", is_any("a"), is_any("a.2"), is_mix("m", "(set each)", "a", "a.2")],
        ),
        (
            f(p.setting(x, b)),
            [
                "(fires root m)",
                is_uniform("m.2", "bit"),
                is_any("a"),
                HAS_X,
                is_mix("m", "(= each x)", "m.2", "a"),
            ],
        ),
    ],
)
def test_each_assignment_is_a_variable_with_its_contributions_described(truth, lines):
    assert translated(truth) == lines


def test_assignments_that_are_built_alike_share_a_variable():
    truth = f(p.taking(W, q)) & g(p.taking(W, q)) & f(q.taking(W, p))
    assert translated(truth)[0] == "(and (and (fires root m) (fires g m)) (fires root m.2))"


def test_the_encoder_notes_how_each_assignment_was_made():
    listed, mixed = p.setting(x, 1), p.taking(W, q)
    encoder = encoded(f(listed) & f(mixed) & g(listed))
    assert encoder.evaluated == [encoder(listed), encoder(mixed)]
    assert encoder.assignments.constants == {encoder(ONES)}
    assert encoder.assignments.mixtures == {
        encoder(listed): Mixture(encoder(ONES), encoder(p), (encoder(x),)),
        encoder(mixed): Mixture(encoder(q), encoder(p), None),
    }


def test_agreement_that_helps_is_assumed_at_two_corners():
    assert translated(Projection(f, W, p).is_constant()) == [
        "all",
        is_uniform("m", "false"),
        is_any("a"),
        is_mix("m.2", "(set each)", "m", "a"),
        is_uniform("m.3", "true"),
        is_mix("m.4", "(set each)", "m.3", "a"),
        "(=> all (and (= (fires root m.2) (fires root a)) (= (fires root m.4) (fires root a))))",
    ]


@pytest.mark.parametrize("onto", [W, as_inputs([])])
def test_disagreement_that_helps_is_assumed_at_some_point_of_the_left_projection(onto):
    assert translated(~Agree(Projection(f, W, p), Projection(g, onto, q))) == [
        "(not all)",
        is_any("a"),
        is_any("a.2"),
        is_mix("m", "(set each)", "a", "a.2"),
        HOLDS_G,
        is_any("a.3"),
        is_mix("m.2", "(set each)", "a", "a.3"),
        "(or all (not (= (fires root m) (fires g m.2))))",
    ]


def test_agreement_that_can_help_either_way_is_tied_both_ways():
    lines = translated(Projection(f, W, p).is_constant() == b)
    assert [line.split(" (")[0] for line in lines[1:] if " all " in line] == [
        "(or all",
        "(=> all",
    ]


@pytest.mark.parametrize(
    "condition",
    [
        lambda z: f(p.setting(z, 1)),
        lambda z: f(p.setting(x, z.is_boolean())),
        lambda z: Projection(z.parent, W, p).is_constant(),
        lambda z: W.where(lambda other: f(p.setting(other, 1))).has(z),
    ],
)
def test_one_variable_never_stands_for_something_at_each_input(condition):
    for truth in (f(p.taking(W.where(condition), q)), W.where(condition).size >= 1):
        with refused(Undecided, ONCE_PER_INPUT):
            encoded(truth)
    assert translated(W.all(condition))[0] == "all"
    assert encoded(~W.all(condition)).evaluated


@pytest.mark.parametrize(
    "condition",
    [
        lambda z: Uniform(z.is_boolean())[x] >= 1,
        lambda z: Level(z.weight)[x] >= 1,
        lambda z: p.setting(z, 1)[x] >= 1,
        lambda z: z.parent(p),
        lambda z: z.parent.children.size >= 2,
        lambda z: z.parent.all_units(lambda h: h.is_or()),
        lambda z: some_assignment(lambda a: a[z] >= 1),
        lambda z: f.with_weight(z, 1)(p),
        lambda z: f.with_threshold(z.parent, 1)(p),
    ],
)
def test_nothing_with_a_variable_of_its_own_can_depend_on_a_bound_input(condition):
    with refused(Undecided, ONCE_PER_INPUT):
        encoded(f(p.taking(W.where(condition), q)))


def test_families_and_loops_are_refused():
    with refused(Undecided, "induction cannot take an assignment for each input"):
        encoded(f(FamilySymbol("a")[x]))
    loop = loop_completes(
        over=W, start=p, stop=lambda *_: b, step=lambda *_: q, invariant=lambda *_: TRUE
    )
    with refused(Undecided, "induction cannot take a loop inside a loop or a set"):
        encoded(loop)
