"""The goals of a statement, the polarity of their parts, and the bounds on a chosen set."""

import pickle
from itertools import product

import pytest

from npn_proofs.smt import goals
from npn_proofs.smt.facts import Fact
from npn_proofs.smt.goals import Goal
from npn_proofs.smt.set_bounds import set_bounds
from npn_spec import some_assignment
from npn_spec.language.meaning import Meaning
from tests.proofs.solving.terms import a, b, f, g, goal, i, others, some, statement, x

pytestmark = pytest.mark.trusted


def models(goal):
    """The values of `a` and `b` that meet it, such as "10"."""
    rows = product((0, 1), repeat=2)
    return [f"{m}{n}" for m, n in rows if Meaning(None, {"a": m, "b": n})(goal.truth)]


def names(symbols):
    return [symbol.name for symbol in symbols]


def test_a_counterexample_meets_the_premises_and_breaks_the_conclusion():
    found = goals.counterexample(statement(b, given=[a]))
    assert (names(found.choices), models(found)) == (["a", "b"], ["10"])


def test_an_example_meets_the_premises_and_is_lively():
    found = goals.example(statement(~a, given=[a], lively=b))
    assert (names(found.choices), models(found)) == (["a", "b"], ["11"])


def test_the_clauses_share_one_goal_unless_each_is_to_have_its_own():
    two = statement({"left": a, "right": b}, given=[a | b])
    (whole,) = goals.proof_goals(two)
    assert (whole.about, models(whole)) == ("the conclusion", ["01", "10"])
    assert names(whole.choices) == ["a", "b"]
    assert [(each.about, models(each)) for each in goals.proof_goals(two, by_clause=True)] == [
        ("the clause 'left'", ["01"]),
        ("the clause 'right'", ["10"]),
    ]


def test_a_conclusion_without_a_name_is_not_called_a_clause():
    (only,) = goals.proof_goals(statement(a), by_clause=True)
    assert only.about == "the conclusion"


def test_a_part_helps_by_the_value_that_its_place_in_the_goal_asks_for():
    for truth, helpful in [
        (a, [True]),
        (~a, [False]),
        (~~a, [True]),
        (a & b, [True]),
        (~(b | a), [False]),
        (a.implies(b), [False]),
        (a & b & b, [True]),
        (a | ~a, [True, False]),
        (a == b, [True, False]),
        (a.pick(x, 0) >= 1, [True, False]),
        (some.all(lambda _: a), [True]),
        (some.any(lambda _: a), [True]),
        (~some.all(lambda _: a), [False]),
        (some.where(lambda _: a) <= others, [False]),
        (some.where(lambda _: a) == others, [True, False]),
        (some.where(lambda _: a).has(i), [True, False]),
        (some.where(lambda _: a).size >= 1, [True, False]),
        (f.all_units(lambda _: a), [True]),
        (~f.any_unit(lambda _: a), [False]),
        (some_assignment(lambda _: a), [True]),
        (~some_assignment(lambda _: a), [False]),
        (b, []),
    ]:
        assert [value for value in (True, False) if goal(truth).can_help(a, value)] == helpful


def test_a_fact_helps_by_being_true_and_a_considered_term_either_way():
    sent = Goal((), x >= 0, facts=(Fact([], ~a, []),), considered=(b,))
    assert [(sent.can_help(each, True), sent.can_help(each, False)) for each in (a, b)] == [
        (False, True),
        (True, True),
    ]


def test_a_shared_part_is_looked_at_once():
    truth = a
    for _ in range(60):
        truth = truth & truth
    assert not Goal((a,), truth).can_help(a, False)


def test_a_goal_knows_its_polarities_after_it_was_sent_to_a_worker():
    sent = Goal((a,), ~a, "a part")
    assert sent.can_help(a, False)
    received = pickle.loads(pickle.dumps(sent))
    assert received.can_help(received.choices[0], False)
    assert received.about == "a part"


def test_a_set_is_bounded_only_by_what_must_hold_of_it_and_is_known():
    unknown = g.inputs
    truth = (some >= f.children) & ((some <= f.inputs) & a) & (some >= unknown) & (some <= unknown)
    truth &= (
        (others <= f.children)
        & (others >= f.inputs)
        & ~(some <= f.children)
        & ((some >= f.inputs) | a)
    )
    (lower,), (upper,) = set_bounds(some, truth, set())
    assert lower is f.children
    assert upper is f.inputs


def test_a_bound_may_depend_on_all_that_is_known():
    near = i.parent.children
    (lower,), (upper,) = set_bounds(some, some == near, {"i"})
    assert lower is upper is near
