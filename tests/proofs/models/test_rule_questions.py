"""The options of `verify` on rules with empty cells and classes."""

from dataclasses import replace
from pathlib import Path

import pytest

from npn.model.conditions import Flag, IsEmpty, Not, OneOf, all_of, at_least
from npn.model.rule.rule import Rule
from npn_proofs.engines.outcomes import Counterexample, Held
from npn_spec.language.case import record
from npn_spec.language.meaning import Meaning
from npn_spec.language.models import given_model
from npn_spec.questions import effect_question, equality_question
from tests.proofs.models.examples import settled, unbounded
from tests.refusals import refused_naming
from tests.small_rules import HOME, ILL, RISK, SIGNS, TIERS

pytestmark = pytest.mark.trusted


def given(rule):
    return given_model(rule, None, None, Path())


def question(rule, effect, column):
    return effect_question(given(rule), effect, column, {})


def when(condition):
    return Rule((ILL,), ((condition, True),), False)


@pytest.mark.parametrize(
    ("condition", "effect", "outcome"),
    [
        (IsEmpty("ill"), "rises", Held),
        (IsEmpty("ill"), "ignores", Counterexample),
        (Flag("ill"), "ignores", Counterexample),
        (Flag("ill"), "falls", Counterexample),
        (all_of(Not(Flag("ill")), Not(IsEmpty("ill"))), "rises", Counterexample),
    ],
)
def test_an_empty_truth_can_be_changed_but_not_raised(condition, effect, outcome):
    assert settled(question(when(condition), effect, "ill").statement) is outcome


@pytest.mark.parametrize(
    ("effect", "premise", "pairs"),
    [
        ("rises", "raised", {(0, 0), (0, 1), (0, None)}),
        ("ignores", "changed", {(0, 1), (1, 0), (0, None), (None, 0), (1, None), (None, 1)}),
    ],
)
def test_the_premise_holds_of_just_the_cells_that_it_names(effect, premise, pairs):
    truth = question(when(Flag("ill")), effect, "ill").statement.premises[premise]
    points = {cell: {"ill": cell or 0, "ill is empty": int(cell is None)} for cell in (0, 1, None)}
    assert pairs == {
        (first, second)
        for first in points
        for second in points
        if Meaning(None, {"original": points[first], "other": points[second]})(truth)
    }


def test_a_truth_can_be_changed_to_an_empty_cell():
    statement = question(when(IsEmpty("ill")), "ignores", "ill").statement
    rows = {"original": {"ill": 0, "ill is empty": 0}, "other": {"ill": 0, "ill is empty": 1}}
    assert not Meaning(None, rows)(statement.conclusion)


def test_an_empty_truth_is_false():
    def body(case):
        p = case.row("p", of=case.model(when(Flag("ill"))))
        return p.is_empty("ill").implies(~p["ill"])

    assert settled(record(body)) is Held


def test_a_number_that_may_be_empty_is_changed_under_that_name():
    assert list(question(RISK, "ignores", "pao2").statement.premises) == ["changed"]


@pytest.mark.parametrize(("effect", "verb"), [("rises", "lowers"), ("falls", "raises")])
def test_a_question_about_tiers_gives_their_order(effect, verb):
    assert question(TIERS, effect, "age").summary == (
        f"Raising age, with all else fixed, never {verb} the class, where low < some < high."
    )


@pytest.mark.parametrize("least", [(3, 0), (4, 1)], ids=["the top tier", "the next"])
def test_a_drop_out_of_any_tier_is_found(least):
    cases = zip((at_least(each, *SIGNS) for each in least), ("high", "some"), strict=True)
    assert (
        settled(question(replace(TIERS, cases=tuple(cases)), "falls", "age").statement)
        is Counterexample
    )


def test_categories_cannot_be_raised():
    with refused_naming("'sex'", "--ignores"):
        question(RISK, "rises", "sex")


def test_a_truth_and_classes_are_compared_by_their_names():
    ones = replace(RISK, cases=((SIGNS[0], True), (SIGNS[1], "old")), otherwise=False)
    for first, second in [(RISK, ones), (ones, RISK)]:
        assert (
            settled(equality_question(given(first), given(second), unbounded, {}).statement)
            is Counterexample
        )


def test_rules_that_take_other_categories_are_not_compared():
    every = Rule((HOME,), ((OneOf("home", ("own",)), True),), False)
    fewer = replace(every, fields=(replace(HOME, categories=("own", "other")),))
    with refused_naming("home = rent", "--within"):
        equality_question(given(every), given(fewer), unbounded, {})


def test_the_categories_of_a_field_that_is_not_read_do_not_matter():
    every, fewer = (Rule((each,), (), False) for each in (HOME, replace(HOME, categories=("own",))))
    assert settled(equality_question(given(every), given(fewer), unbounded, {}).statement) is Held
