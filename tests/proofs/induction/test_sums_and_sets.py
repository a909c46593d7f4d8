"""Sums, duals, sets that exist and repeated changes, as the induction engine states them."""

import pytest

from npn.errors import InternalError, Undecided
from npn_proofs.engines.induction import expressions as ex
from npn_proofs.engines.induction.assignments import EACH, Mixture
from npn_proofs.engines.induction.translation import TreeEncoder
from npn_proofs.smt.goals import Goal
from npn_spec.language import networks as terms
from npn_spec.language.quantifiers import count_assignments, some_inputs
from npn_spec.language.rows import IntegerSymbol
from tests.proofs.induction.support import refused, shown
from tests.proofs.induction.test_quantifiers import made
from tests.proofs.induction.test_translation import (
    HAS_X,
    HOLDS_G,
    ONCE_PER_INPUT,
    W,
    b,
    encoded,
    f,
    g,
    is_any,
    is_mix,
    is_uniform,
    m,
    n,
    p,
    q,
    translated,
    x,
)

pytestmark = pytest.mark.trusted

OTHER = terms.NetworkSymbol("other")


def test_the_opposite_of_an_assignment_has_each_input_at_one_minus_its_value():
    opposite = terms.Opposite(p)
    lines = translated(opposite[x] >= 0)
    assert lines[0] == "(<= 0.0 (level m x))"
    assert lines[3:5] == made("m", "(- (weight each) (at a each))", "(- 1.0 (level a each))")
    encoder = encoded(f(opposite))
    new, old = encoder(opposite), encoder(p)
    assert encoder.assignments.mixtures == {new: Mixture(old, old, None)}
    assert shown(encoder.assignments.contributions[new]) == ["(- (weight each) (at a each))"]


def test_a_sets_weight_is_what_it_contributes_at_one_with_the_other_inputs_at_zero():
    assert translated(W.weight >= 0) == [
        "(<= 0.0 (summed root m))",
        is_uniform("m.2", "true"),
        is_uniform("m.3", "false"),
        is_mix("m", "(set each)", "m.2", "m.3"),
    ]


def test_a_unit_whose_sum_is_read_counts_as_evaluated():
    truth = g.sum(p) >= 0
    assert translated(truth) == ["(<= 0.0 (total g a))", HOLDS_G, is_any("a")]
    encoder = encoded(truth)
    assert (encoder.evaluated, encoder.evaluated_units) == ([encoder(p)], [encoder(g)])


def test_there_is_a_set_has_a_new_witness_or_fails_of_any():
    exists = some_inputs(lambda members: members.has(x))
    assert translated(exists) == ["(not all)", HAS_X, "(or all (not (not (set x))))"]
    encoder = encoded(exists)
    assert (encoder.universals, len(encoder.known[terms.Inputs])) == ([], 1)

    encoder = TreeEncoder(Goal((x, W), ~exists))
    [universal] = encoder.universals
    encoder.assume_instance(universal, [encoder(W)])
    assert shown(*encoder.assumptions[1:]) == [HAS_X, "(=> true (=> all (not (set x))))"]


@pytest.mark.parametrize(
    "condition",
    [
        lambda z: z.parent.children.weight >= 0,
        lambda z: z.parent.sum(p) >= 0,
        lambda z: terms.Opposite(p.setting(z, 1))[x] >= 1,
    ],
)
def test_no_sum_or_opposite_can_depend_on_a_bound_input(condition):
    with refused(Undecided, ONCE_PER_INPUT):
        encoded(f(p.taking(W.where(condition), q)))


@pytest.mark.parametrize(
    ("term", "name"),
    [
        (OTHER, "another_network"),
        (OTHER(p), "another_network"),
        (OTHER.is_or(), "another_network"),
        (count_assignments(f), "count_assignments"),
        (IntegerSymbol("k"), "an integer"),
        (terms.FamilySymbol("A"), "an assignment for each input"),
        (terms.FamilySymbol("A")[x], "an assignment for each input"),
    ],
)
def test_what_induction_cannot_take_is_refused_by_name(term, name):
    with pytest.raises(Undecided, match=name):
        encoded(b)(term)


def test_changes_in_a_row_are_merged_only_if_they_are_of_one_unit():
    merged = f.with_weight(g, m).with_threshold(g, n)(p)
    assert translated(merged)[0] == "(fires (changed root g number number.2) a)"

    encoder = encoded(f.with_threshold(g, 1).with_threshold(f, 2).with_threshold(f, 3)(p))
    root_by_then = "(changed root g 1.0 (gain g))"
    assert [shown(*change) for change in encoder.changes] == [
        ["root", "g", "1.0", "(gain g)"],
        [root_by_then, root_by_then, "3.0", f"(gain {root_by_then})"],
    ]


@pytest.mark.parametrize(
    ("truth", "is_on"),
    [(b, "(= (at a each) (weight each))"), (p[x] >= 0, "(= (level a each) 1.0)")],
)
def test_the_inputs_that_are_on_in_an_assignment_make_a_set(truth, is_on):
    encoder = encoded(truth)
    encoder.know_where_it_is_on(encoder(p))
    assert shown(*(members(EACH) for members in encoder.known[terms.Inputs])) == [is_on]


def test_only_assignments_that_are_in_range_can_be_mixed_into_a_new_one():
    encoder = TreeEncoder(Goal((p, q), b))
    encoder.know_a_mixture(ex.TRUE, encoder(p), encoder(q))
    encoder.know_a_mixture(ex.FALSE, encoder(p), encoder(p))
    _, _, mixed, _ = encoder.known[terms.Assignment]
    assert encoder.assignments.mixtures[mixed] == Mixture(encoder(p), encoder(q), None)
    stranger = ex.Variable("stranger", ex.Sort.ASSIGNMENT)
    for pair in [(encoder(p), stranger), (stranger, encoder(p))]:
        with pytest.raises(InternalError, match="outside the claim's range"):
            encoder.know_a_mixture(ex.TRUE, *pair)
