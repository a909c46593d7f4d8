"""The terms that get a bit, a number or an assignment of their own, and what is assumed of it."""

from dataclasses import replace

import pytest

from npn.errors import InternalError
from npn_proofs.engines.induction import expressions as ex
from npn_proofs.engines.induction.assignments import Mixture
from npn_proofs.engines.induction.quantifiers import ROOT
from npn_proofs.engines.induction.translation import TreeEncoder
from npn_proofs.smt.facts import Fact
from npn_proofs.smt.goals import Goal
from npn_spec import some_assignment
from npn_spec.language import networks as terms
from npn_spec.language.logic import TRUE, Number, Truth
from npn_spec.language.networks import ONES, ZEROS, FamilySymbol, Level
from npn_spec.language.projections import Projection
from tests.proofs.induction.support import shown
from tests.proofs.induction.test_translation import (
    HAS_X,
    HAS_Y,
    HOLDS_G,
    W,
    b,
    encoded,
    f,
    for_all_inputs,
    g,
    is_any,
    m,
    p,
    q,
    translated,
    x,
    y,
)

pytestmark = pytest.mark.trusted


@pytest.mark.parametrize(
    ("truth", "lines"),
    [
        (g.parent == f, ["(= (above root g) root)", HOLDS_G]),
        (x.lowest_common_ancestor(y) == f, ["(= (meeting root x x.2) root)", HAS_X, HAS_Y]),
        (g.toward(x).holds(f), ["(holds (toward g x) root)", HOLDS_G, HAS_X]),
        (g.weight >= g.threshold, ["(<= (threshold g) (ite (= g root) 1.0 (gain g)))", HOLDS_G]),
        (g.is_and() & f.is_or(), ["(and (is_and g) (is_or root))", HOLDS_G]),
        (
            f.with_threshold(g, m)(p),
            ["(fires (changed root g number (gain g)) a)", HOLDS_G, is_any("a")],
        ),
    ],
)
def test_a_term_about_structure_is_its_definition(truth, lines):
    assert translated(truth) == lines


def described(assignment, *bodies):
    triggers = f":pattern ((at {assignment} each)) :pattern ((level {assignment} each))"
    return [f"(forall ((each Input)) (! {body} {triggers}))" for body in bodies]


def made(assignment, contribution, own):
    sides = f"(at {assignment} each) {contribution}", f"(level {assignment} each) {own}"
    return described(assignment, *(f"(= {each})" for each in sides))


def test_where_a_goal_reads_values_each_contribution_is_the_weight_times_the_value():
    own = "(level a each)"
    in_range = (
        f"(ite (is_boolean each) (or (= {own} 0.0) (= {own} 1.0))"
        f" (and (<= 0.0 {own}) (<= {own} 1.0)))"
    )
    read, _, values, _ = translated(p[x] >= 0)
    assert read == "(<= 0.0 (level a x))"
    assert [values] == described("a", f"(and {in_range} (= (at a each) (* (weight each) {own})))")
    assert translated(ONES[x] >= 0)[1:3] == made(
        "m", "(ite true (weight each) 0.0)", "(ite true 1.0 0.0)"
    )
    assert translated(f(p.taking(W, q)) & (p[x] >= 0))[5:7] == made(
        "m",
        "(ite (set each) (at a.2 each) (at a each))",
        "(ite (set each) (level a.2 each) (level a each))",
    )


def test_a_considered_term_may_be_the_only_one_that_reads_a_value():
    assert "level" in shown(TreeEncoder(Goal((p,), b, considered=(p[x],))).assumptions[1])[0]


def test_an_input_takes_the_value_nearest_to_a_number():
    bit = "(ite (<= (/ 1.0 2.0) number) 1.0 0.0)"
    clamped = "(ite (<= number 0.0) 0.0 (ite (<= 1.0 number) 1.0 number))"
    own, level = f"(ite (is_boolean each) {bit} {clamped})", Level(m)
    assert translated(f(level))[1:] == made("m", f"(* (weight each) {own})", own)
    encoder = encoded(f(level))
    assert encoder.assignments.constants == {encoder(level)}


def test_a_new_weight_changes_one_contribution_which_is_never_an_instance():
    truth = g.with_weight(x, m)(p)
    lines, encoder = translated(truth), encoded(truth)
    share = "(ite (= each x) (* number (level a x)) (at a each))"
    assert [lines[0], *lines[-2:]] == ["(fires g m)", *made("m", share, "(level a each)")]
    [new] = encoder.evaluated
    assert encoder.assignments.mixtures == {new: Mixture(encoder(p), encoder(p), (encoder(x),))}
    assert encoder.known[terms.Assignment] == []


def test_a_changed_unit_is_noted_and_the_old_network_counts_as_evaluated():
    truth = f.with_weight(g, m)(p)
    encoder = encoded(truth)
    assert translated(truth)[0] == "(fires (changed root g (threshold g) number) a)"
    assert shown(*encoder.changes[0]) == ["root", "g", "(threshold g)", "number"]
    assert (encoder.evaluated, encoder.evaluated_units) == ([encoder(p)], [ROOT])


def test_a_size_names_up_to_three_members():
    def step(count, member, z, others):
        def another(name):
            parts = [f"(set {name})", *(f"(not (= {name} {other}))" for other in others)]
            text = parts.pop()
            while parts:
                text = f"(and {parts.pop()} {text})"
            return text

        exactly = f"(and (= size {count}) {for_all_inputs(f'(not {another(z)})', z)})"
        has_more = f"(<= (+ {count} 1.0) size)"
        return [
            f"(has root {member})",
            f"(=> (<= {count} size) (ite {has_more} {another(member)} {exactly}))",
        ]

    assert translated(W.size >= 1) == [
        "(<= 1.0 size)",
        *step(0.0, "x", "z", []),
        *step(1.0, "x.2", "z.2", ["x"]),
        *step(2.0, "x.3", "z.3", ["x", "x.2"]),
        "(<= 0.0 size)",
    ]


def instances(truth, value):
    """What each "for all" of the truth says at that value."""
    encoder = TreeEncoder(Goal((value,), truth))
    before = len(encoder.assumptions)
    for universal in encoder.universals:
        assert not universal.is_a_claim
        encoder.assume_instance(universal, [encoder(value)])
    return shown(*encoder.assumptions[before:])


def test_for_all_units_fails_at_a_new_unit_or_holds_at_any_that_is_in_the_network():
    all_or = x.parent.all_units(lambda unit: unit.is_or())
    at_g = "(=> (holds (parent root x) g) (is_or g))"
    assert translated(~all_or) == ["(not all)", HOLDS_G, HAS_X, f"(or all (not {at_g}))"]
    assert instances(~all_or, g) == []
    assert translated(all_or) == ["all"]
    assert instances(all_or, g)[-1] == f"(=> {HOLDS_G} (=> all {at_g}))"


def test_for_all_inputs_is_treated_alike_where_it_evaluates_the_network():
    each_fires = W.all(lambda z: z.parent(p))
    at_x = "(=> (set x) (fires (parent root x) a))"
    assert instances(each_fires, x)[-1] == f"(=> {HAS_X} (=> all {at_x}))"
    assert translated(each_fires == b)[-1] == f"(or all (not {at_x}))"


def test_there_is_an_assignment_has_a_new_witness_or_fails_at_any():
    somewhere = some_assignment(f)
    witnessed = ["(not all)", is_any("a"), "(or all (not (not (fires root a))))"]
    assert (translated(somewhere), instances(somewhere, p)) == (witnessed, [])
    assert instances(~somewhere, p) == ["(=> true (=> all (not (fires root a))))"]


def test_agreement_holds_at_any_assignment():
    agree = Projection(f, W, ZEROS).equals(g)
    assert "(=> true (=> all (= (fires root m" in instances(agree, p)[-1]


def test_a_bit_is_shared_only_by_one_term_at_the_same_values():
    first, second = (g.all_units(lambda unit: unit.is_or()) for _ in range(2))
    encoder = TreeEncoder(Goal((g,), first & second))
    at_root, again, at_g = (encoder.bind({"g": top})(first) for top in (ROOT, ROOT, encoder(g)))
    assert at_root is again
    assert len({at_root, at_g, encoder(first), encoder(second)}) == 4


def test_instances_are_made_of_choices_considered_terms_and_the_places_of_the_goal():
    considered = (ONES, g.inputs, m + 1)
    encoder = TreeEncoder(
        Goal((x, g, p, b), W.all(lambda z: z.parent == x.parent), considered=considered)
    )
    known = encoder.known
    assert shown(*known[terms.Unit], *known[terms.Input]) == ["root", "g", "(parent root x)", "x"]
    assert shown(*known[terms.Assignment], *known[Number]) == ["a", "m", "(+ number 1.0)"]
    assert shown(*known[Truth]) == ["false", "true", "bit"]
    assert known[terms.Inputs] == [encoder(g.inputs)]
    assert (encoder.evaluated, encoder.evaluated_units) == ([encoder(ONES)], [ROOT])
    new_input, new_unit = ex.Variable("i", ex.Sort.INPUT), ex.Variable("u", ex.Sort.TREE)
    for place in (new_input, new_unit, new_unit):
        encoder.know_a_place(place)
    assert (known[terms.Input][1:], known[terms.Unit][3:]) == ([new_input], [new_unit])


def test_a_used_claim_is_assumed_only_at_known_values_that_are_in_the_network():
    h, z, a = terms.UnitSymbol("h"), terms.InputSymbol("z"), terms.AssignmentSymbol("a")
    facts = Fact([h, z, a], h(a) & (a[z] >= 0), "Gxp"), Fact([FamilySymbol("A")], TRUE, "A")
    encoder = TreeEncoder(Goal((g, x, p), b, facts=facts))
    [universal] = encoder.universals
    assert (universal.is_a_claim, universal.names) == (True, "Gxp")
    encoder.assume_instance(universal, [encoder(g), encoder(x), encoder(p)])
    assert shown(encoder.assumptions[-1]) == [
        f"(=> (and {HOLDS_G} {HAS_X}) (and (fires g a) (<= 0.0 (level a x))))"
    ]
    assert "level" in shown(encoder.assumptions[-2])[0]
    with pytest.raises(
        InternalError, match=r"^an instance was chosen from outside the claim's range;"
    ):
        encoder.assume_instance(universal, [encoder(g), encoder(x), encoder(q)])
    with pytest.raises(ValueError, match="zip"):
        universal.holds_of(encoder(g))
    with pytest.raises(ValueError, match="zip"):
        encoder.assume_instance(replace(universal, holds_of=lambda *_: ex.TRUE), [encoder(g)])
