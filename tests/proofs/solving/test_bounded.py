"""The bounded engine asks about every shape and placement, and counts what it asked about."""

from collections import Counter
from dataclasses import replace
from fractions import Fraction

import pytest

from npn_proofs.engines.bounded import engine, solving
from npn_proofs.engines.bounded.coverage import Shapes
from npn_proofs.engines.bounded.engine import Batch
from npn_proofs.engines.bounded.shapes import INPUT, Size, shapes
from npn_proofs.engines.outcomes import Counterexample, GaveUp, Held, Vacuous
from npn_proofs.smt.goals import Goal
from npn_proofs.smt.solver import NoAnswer
from npn_spec.language.logic import FALSE, TRUE
from npn_spec.language.networks import ONES, ZEROS, AssignmentSymbol, InputSymbol, Monotone
from npn_spec.language.quantifiers import some_assignment
from tests.proofs.solving.terms import (
    NESTED,
    ONE,
    PAIR,
    Scripted,
    f,
    g,
    goal,
    i,
    j,
    p,
    q,
    solver,
    some,
    statement,
)

pytestmark = pytest.mark.trusted

ONE_LEAF, TWO_LEAVES = Size(1, "boolean", 1), Size(2, "boolean", 2)
RISES = statement(f(ZEROS).implies(f(ONES)), given=[Monotone()])
AT_AN_END = p.coincides(ZEROS, on=[i]) | p.coincides(ONES, on=[i])


def whole(size):
    return Batch(size, shapes(size))


@pytest.fixture
def untidied(monkeypatch):
    monkeypatch.setattr(solving, "tidiest_solution", lambda *_: None)


@pytest.mark.parametrize(
    ("count", "lengths"), [(1, [1]), (32, [32]), (70, [32, 32, 6]), (80_000, [40] * 2000)]
)
def test_batches_hold_every_shape_once(count, lengths, monkeypatch):
    monkeypatch.setattr(engine, "shapes", {ONE_LEAF: range(count)}.get)
    batches = engine.batches(ONE_LEAF)
    assert [(each.size, len(each.shapes)) for each in batches] == [(ONE_LEAF, n) for n in lengths]
    assert [shape for each in batches for shape in each.shapes] == list(range(count))


def test_a_true_claim_has_an_obligation_for_each_shape():
    outcome = engine.prove(RISES, whole(TWO_LEAVES), solver())
    assert outcome.coverage == Shapes(Counter({TWO_LEAVES: 3}))
    assert [each.shows for each in outcome.obligations] == [
        "the conclusion, on u1(x0, x1)",
        "the conclusion, on u2(x0, u1(x1))",
        "the conclusion, on u2(u1(x0, x1))",
    ]


@pytest.mark.parametrize(("factor", "leaves", "kind"), [(2, 3, Held), (3, 1, Counterexample)])
def test_products_that_cancel_do_not_stall_the_solver_and_hide_no_counterexample(
    factor, leaves, kind
):
    r = AssignmentSymbol("r")
    between = f.inputs.all(lambda x: p[x] + q[x] == factor * r[x])
    convex = statement(f(r), given=[between, f(p) & f(q)])
    convex = replace(convex, choices=(*convex.choices, r))
    batch = Batch(Size(leaves, "real", 1), [(INPUT,) * leaves])
    assert isinstance(engine.prove(convex, batch, solver(seconds=20)), kind)


def test_a_batch_counts_only_its_own_shapes():
    outcome = engine.prove(RISES, Batch(TWO_LEAVES, [NESTED]), Scripted(None))
    assert outcome.coverage == Shapes(Counter({TWO_LEAVES: 1}))


def asked_about(truth, answers, domain="boolean"):
    script = Scripted(*[None] * answers)
    assert solving.rule_out(goal(truth), NESTED, domain, script) is None
    return [(shows, query.splitlines()[-1]) for query, shows, _ in script.asked]


def test_one_query_covers_every_placement_that_the_shape_leaves_open():
    places = "i = x0, j = x0; i = x0, j = x1; i = x1, j = x0; i = x1, j = x1"
    assert asked_about((i != j) & (i.weight >= 0), 1) == [
        (
            f"the conclusion, on u2(x0, u1(x1)), {places}",
            "(assert (or (>= w_x0_2 0.0) (>= w_x1_1 0.0)))",
        )
    ]


def test_many_placements_take_several_queries_unless_the_shape_settles_some(monkeypatch):
    monkeypatch.setattr(solving, "_PLACEMENTS_TO_A_QUERY", 1)
    assert asked_about((i != j) & (i.weight >= 0), 2) == [
        ("the conclusion, on u2(x0, u1(x1)), i = x0, j = x1", "(assert (>= w_x0_2 0.0))"),
        ("the conclusion, on u2(x0, u1(x1)), i = x1, j = x0", "(assert (>= w_x1_1 0.0))"),
    ]


@pytest.mark.parametrize(
    "hard",
    [i.weight * i.weight >= 2, ~some_assignment(lambda at: f(at.setting(i, 1)))],
    ids=["nonlinear", "quantified"],
)
def test_a_hard_formula_gets_a_query_to_each_placement(hard, monkeypatch):
    asked = asked_about(hard, 2, "real")
    assert [shows.split("), ")[-1] for shows, _ in asked] == ["i = x0", "i = x1"]
    monkeypatch.setattr(solving, "_PLACEMENTS_TO_A_QUERY", 1)
    assert asked == asked_about(hard, 2, "real")


@pytest.mark.usefixtures("untidied")
def test_a_false_claim_with_real_quantifiers_is_refuted():
    def raises(x):
        return some_assignment(lambda at: f(at.setting(x, 1)) & ~f(at.setting(x, 0)))

    k = InputSymbol("k")
    is_met = (i != j) & raises(i) & raises(j) & ~raises(k) & (k.parent == f) & (i.parent != f)
    found = solving.rule_out(Goal((i, j, k), is_met), (INPUT, INPUT, ONE), "real", solver())
    assert found.meaning()(is_met)


def test_each_placement_settles_the_members_of_a_set_for_itself():
    is_just_i = some == [i]
    assert asked_about(is_just_i & (some.size >= 2), 1)[0][1] == (
        "(assert (or (>= 1.0 2.0) (>= 1.0 2.0)))"
    )
    only_below = goal(is_just_i & some.all(lambda x: x.parent != f))
    assert solving.rule_out(only_below, NESTED, "boolean", solver()).choices["some"] == {"x1"}


def test_a_goal_that_is_met_is_not_ruled_out_for_want_of_its_case():
    script = Scripted({}, None)
    with pytest.raises(NoAnswer, match=r"^z3 met the goal at some placement, but at none") as error:
        solving.rule_out(goal(TRUE), ONE, "boolean", script)
    assert error.value.query == script.asked[0][0]


@pytest.mark.usefixtures("untidied")
def test_a_claim_that_fails_only_on_the_last_shape_and_placement_is_refuted():
    claim = statement((g != f) | (f.children != []))
    case = engine.prove(claim, whole(TWO_LEAVES), solver()).case
    assert (case.choices, case.tree.parent["u1"]) == ({"g": "u2"}, "u2")
    assert case.failed_clauses(claim) == ["conclusion"]


@pytest.mark.usefixtures("untidied")
def test_a_claim_that_holds_of_booleans_alone_is_refuted_over_the_reals():
    claim = statement(AT_AN_END)
    assert isinstance(engine.prove(claim, whole(ONE_LEAF), solver()), Held)
    case = engine.prove(claim, whole(Size(1, "real", 1)), solver()).case
    assert 0 < case.choices["p"]["x0"] < 1


def test_a_counterexample_is_tidied():
    case = engine.refute(statement(i.weight <= Fraction(13, 2)), whole(ONE_LEAF), solver()).case
    assert case.tree.weight == {"x0": 7}


def test_a_case_is_not_tidied_unless_that_is_asked_for():
    script = Scripted({}, *[{"w_x0_1": Fraction(1, 3), "t_u1_2": 0}] * 2)
    for find in (solving.rule_out, solving.propose):
        assert find(goal(TRUE), ONE, "boolean", script).tree.weight == {"x0": Fraction(1, 3)}


def test_a_search_of_several_sizes_covers_them_all():
    outcome = engine.refute_smallest(RISES, [ONE_LEAF, TWO_LEAVES], solver())
    assert outcome.coverage == Shapes(Counter({ONE_LEAF: 1, TWO_LEAVES: 3}))
    assert len(outcome.obligations) == 4


@pytest.mark.usefixtures("untidied")
def test_a_search_of_several_sizes_ends_at_the_first_counterexample():
    sizes = [ONE_LEAF, TWO_LEAVES, Size(3, "boolean", 1)]
    assert engine.refute_smallest(statement(i == j), sizes, solver()).case.tree.inputs == (
        "x0",
        "x1",
    )


def test_the_premises_are_met_on_the_first_size_that_can():
    claim = statement(TRUE, given=[i.parent != j.parent], lively=f(p))
    outcome = engine.show_satisfiable(claim, [ONE_LEAF, TWO_LEAVES], solver())
    assert outcome == Held(Shapes(premises_met_at=2))


def test_premises_may_need_real_inputs():
    claim, asked = statement(TRUE, given=[~AT_AN_END]), solver()
    assert isinstance(engine.show_satisfiable(claim, [Size(1, "real", 1)], asked), Held)
    assert engine.show_satisfiable(claim, [ONE_LEAF], asked) == Vacuous(
        "no boolean network of up to 1 leaves meets the premises"
    )
    assert asked.obligations == []


def test_a_proposal_may_come_from_a_later_placement():
    only_below = goal((i.weight > j.weight) & (i.parent != f) | (i.weight > i.weight))
    assert solving.propose(only_below, NESTED, "boolean", solver()).choices == {
        "i": "x1",
        "j": "x0",
    }
    assert solving.propose(only_below, PAIR, "boolean", solver()) is None


def test_a_vacuous_claim_is_told_how_far_each_domain_was_searched():
    sizes = [ONE_LEAF, Size(1, "real", 1), TWO_LEAVES]
    assert engine.show_satisfiable(statement(TRUE, given=[FALSE]), sizes, Scripted()) == Vacuous(
        "no boolean network of up to 2 leaves or real network of up to 1 leaves meets the premises"
    )


def test_an_example_of_the_premises_is_checked_exactly():
    wrong = Scripted({"w_x0_1": -1, "t_u1_2": 0})
    outcome = engine.show_satisfiable(RISES, [ONE_LEAF], wrong)
    assert outcome == GaveUp("z3's example of the premises failed its exact check")


QUARTER = Fraction(1, 4)
FALSE_BY_A_VALUE = {
    # If a point held weight times value, each of these would seem to hold.
    "value": statement(p[i] <= 0, given=[i.weight <= 0]),
    "level": statement(
        f(ZEROS.setting(i, i.weight)),
        given=[~i.is_boolean(), i.weight >= QUARTER, f.threshold < QUARTER],
    ),
    "weight": statement(f.with_weight(i, 0)(ONES) == f(ONES)),
}


@pytest.mark.parametrize("term", FALSE_BY_A_VALUE)
@pytest.mark.usefixtures("untidied")
def test_a_real_input_keeps_its_own_value_where_a_term_needs_it(term):
    outcome = engine.prove(FALSE_BY_A_VALUE[term], Batch(Size(1, "real", 1), [ONE]), solver())
    assert isinstance(outcome, Counterexample)
