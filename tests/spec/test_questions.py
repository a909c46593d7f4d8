"""Each question of `verify` is refuted by just the rows that a plain loop finds. No solver runs."""

from dataclasses import replace
from fractions import Fraction
from itertools import product
from operator import ge, le

import pytest

import npn
from npn.model.bounds import given_bounds
from npn.model.conditions import Field, OneOf
from npn.model.ranges import Bounds
from npn_spec.questions import (
    answers_question,
    effect_question,
    equality_question,
    limit_question,
    order_of,
)
from tests.refusals import refused_naming
from tests.spec.small_models import (
    AGE,
    AGES,
    amount,
    at,
    case_of,
    given,
    is_refuted_by,
    rounded,
    steps,
    three_classes,
    two_classes,
)

pytestmark = pytest.mark.trusted

SCORE = {"score": True}
THREE = three_classes((1, 0), (0, 1), (0, -2))
BREAKS = {
    "rises": lambda old, new: new < old,
    "falls": lambda old, new: new > old,
    "ignores": lambda old, new: new != old,
}


def looking_up(*answers):
    """A black box with one answer to each age."""
    return lambda age: answers[age]


def refuting_ages(question):
    (model, *_), statement = question.statement.models, question.statement
    return [age for age in AGES if is_refuted_by(statement, case_of(model, example=at(age)))]


def equality(first, second, kept=None, within=None):
    def bounds(schema):
        return given_bounds(schema, within, "ends.csv") if within else Bounds()

    first, second = given(first, name="old.json"), given(second, name="v2/new.json")
    return equality_question(first, second, bounds, kept or {})


# One column moves


@pytest.mark.parametrize("effect", BREAKS)
@pytest.mark.parametrize(
    ("source", "kept", "heights"),
    [
        (steps(False, True, False), {}, [0, 1, 0, 0]),
        (steps(1, 5, 3, 1), {}, [1, 5, 3, 1]),
        (steps("low", "high", "mid", "low"), {"order": "low,mid,high"}, [0, 2, 1, 0]),
        (looking_up("low", "high", "mid", "low"), {"order": "low,mid,high"}, [0, 2, 1, 0]),
        (looking_up(1.5, 4, 2, 1.5), {}, [1.5, 4, 2, 1.5]),
        (two_classes(9, -1), SCORE, [9, 8, 7, 6]),
    ],
)
def test_an_effect_is_refuted_by_each_raise_that_moves_the_answer_the_wrong_way(
    effect, source, kept, heights
):
    model = given(source)
    question = effect_question(model, effect, "AGE", kept)
    for old, new in product(AGES, AGES):
        is_broken = new > old and BREAKS[effect](heights[old], heights[new])
        case = case_of(model, original=at(old), higher=new)
        assert is_refuted_by(question.statement, case) == is_broken
    assert (question.id, question.domains) == (f"{effect}.age", ("boolean", "real"))
    assert question.expect == ("tested" if callable(source) else "proved")
    assert question.kept["question"] == kept | {
        "within": model.bounds.source,
        "ranges": {"age": [0, 3]} if callable(source) else {},
        "asks": effect,
        "of": "age",
    }


def test_a_cell_is_raised_only_within_the_bounds():
    model = given(amount(0, -1), {"age": (0, 2)})
    statement = effect_question(model, "rises", "age", {}).statement
    refuting = [is_refuted_by(statement, case_of(model, original=at(0), higher=k)) for k in AGES]
    assert refuting == [False, True, True, False]


@pytest.mark.parametrize(
    ("source", "kept", "effect", "words"),
    [
        (steps(False, True), {}, "rises", "never turns the label off"),
        (steps("a", "b"), {}, "ignores", "never changes the label"),
        (steps(2, 1), {}, "falls", "never raises the class, where 1 < 2"),
        (amount(0, 1), {}, "rises", "never lowers the amount"),
        (amount(0, 1), {}, "falls", "never raises the amount"),
        (THREE, SCORE, "ignores", "never changes the score"),
    ],
)
def test_the_summary_of_an_effect_says_what_may_not_move(source, kept, effect, words):
    assert effect_question(given(source), effect, "age", kept).summary.endswith(f"{words}.")


def test_each_score_that_moves_with_an_ignored_column_is_named():
    model = given(THREE)
    question = effect_question(model, "ignores", "age", SCORE)
    failed = question.failed_clauses(case_of(model, original=at(0), higher=1))
    assert failed == ["the score of b", "the score of c"]
    only_one = effect_question(given(THREE, signal="b"), "ignores", "age", SCORE)
    assert list(only_one.statement.clauses) == ["conclusion"]


def test_a_function_that_gave_only_0_and_1_may_give_2():
    model = given(looking_up(0, 1, 2, 1), [{"age": 0}, {"age": 3}])
    case = case_of(model, original=at(2), higher=3)
    assert effect_question(model, "rises", "age", {}).failed_clauses(case)
    assert refuting_ages(limit_question(model, "at-most", "1", {})) == [2]


def test_a_black_box_may_give_any_class_that_the_order_lists():
    model = given(looking_up("low", "top", "high", "high"), [{"age": 0}, {"age": 3}])
    question = effect_question(model, "rises", "age", {"order": "low, high , top"})
    assert question.failed_clauses(case_of(model, original=at(1), higher=2))
    assert question.order == "low < high < top"


def test_a_class_of_a_black_box_may_end_in_a_space():
    assert order_of(given(looking_up("a ", "b", "b", "b")), "b,a ") == ["b", "a "]


@pytest.mark.parametrize(
    ("answers", "listed", "reason"),
    [
        ("abab", "a", "each of"),
        ("abab", "a,b,a", "each of"),
        ([0, 1, 0, 1], "0,1", "label is 0 or 1"),
        ([0, 1, 2, 3], "0,1,2,3", "numbers need"),
    ],
)
def test_an_order_that_does_not_fit_a_black_box_is_refused(answers, listed, reason):
    with refused_naming("--order", reason):
        order_of(given(looking_up(*answers)), listed)


def test_the_texts_of_a_black_box_have_no_order_of_their_own():
    with refused_naming("--order", "--signal"):
        effect_question(given(looking_up(*"abab")), "rises", "age", {})


# A limit


@pytest.mark.parametrize(("limit", "keeps"), [("at-least", ge), ("at-most", le)])
@pytest.mark.parametrize(
    ("source", "kept", "noun", "numbers"),
    [
        (amount(0, 1), {}, "amount", [0, 1, 2, 3]),
        (two_classes(3, -1), SCORE, "score", [3, 2, 1, 0]),
        (two_classes(1, -1, (1, 8)), {}, "class", [8, 1, 1, 1]),
        (steps(2, 3, 1), {}, "class", [2, 3, 1, 1]),
    ],
)
def test_a_limit_is_refuted_by_each_row_past_it(limit, keeps, source, kept, noun, numbers):
    question = limit_question(given(source), limit, "2.0", kept)
    assert refuting_ages(question) == [age for age in AGES if not keeps(numbers[age], 2)]
    assert question.summary == f"The {noun} is {limit.replace('-', ' ')} 2."
    assert (question.id, question.expect) == (f"{limit}.2", "proved")
    assert (question.asked["of"], question.domains) == ("2.0", ("boolean", "real"))


def test_the_id_of_a_limit_can_name_a_file():
    question = limit_question(given(amount(0, 1)), "at-most", "1/3", {}, ["AT-MOST.1-over-3"])
    assert question.id == "at-most.1-over-3.2"


@pytest.mark.parametrize(
    ("source", "written"), [(steps(False, True), "1"), (steps("a", "b"), "1"), (amount(0, 1), "a")]
)
def test_a_limit_needs_numbers(source, written):
    with refused_naming("--at-most:"):
        limit_question(given(source), "at-most", written, {})


# Two models


@pytest.mark.parametrize(
    ("first", "second", "kept", "noun", "ages"),
    [
        (steps(False, True), steps(False, False, True), {}, "label", [1]),
        (steps(*"abc"), steps(*"acc"), {}, "label", [1]),
        (steps(1, 2), steps(1, 2, 3), {}, "label", [2, 3]),
        (steps(False, True), steps(False, "a", True), {}, "label", [1]),
        (two_classes(1, 1), two_classes(1, 2), {}, "label", []),
        (two_classes(1, 1), two_classes(1, 2), SCORE, "score", [1, 2, 3]),
        (THREE, three_classes((1, 0), (0, 1), (-4, 0)), SCORE, "score", [0, 1, 3]),
        (amount(0, 1), amount(1, 0), {}, "amount", [0, 2, 3]),
        (looking_up(*"abca"), looking_up(*"abba"), {}, "label", [2]),
        (looking_up(0, 1, 1, 1), steps(False, True, False), {}, "amount", [2, 3]),
        (looking_up(0, 1, 1, 1), two_classes(0, 1), {}, "label", []),
        (looking_up(False, True, True, False), steps(False, True), {}, "label", [3]),
        (looking_up(5, 6, 7, 7), steps(5, 7), {}, "amount", [1]),
        (looking_up(0, 1, 1, 1), amount(0, 1), {}, "amount", [2, 3]),
    ],
)
def test_equality_is_refuted_by_each_row_that_differs(first, second, kept, noun, ages):
    for question in (equality(first, second, kept), equality(second, first, kept)):
        assert refuting_ages(question) == ages
        assert question.summary == f"It gives every row the {noun} that v2/new.json does."
        assert (question.id, question.caveat) == ("equals.new", "")
        assert question.expect == ("tested" if callable(first) else "proved")


def test_numbers_may_differ_by_their_rounding_and_the_verdict_says_so():
    exact, rough = amount(0, 0), rounded(amount(-3, 2), ["0.5"])
    for question in (equality(exact, rough), equality(rough, exact)):
        assert refuting_ages(question) == [0, 3]
        assert question.summary.endswith("does, up to 1.")
        assert question.caveat.startswith("Equal up to 1,")


@pytest.mark.parametrize(
    ("first", "second", "kept"),
    [
        (amount(0, 1), steps(1, 2), {}),
        (looking_up(5, 6, 7, 7), steps("a", "b"), {}),
        (THREE, two_classes(0, 1), SCORE),
    ],
)
def test_answers_of_different_kinds_are_not_compared(first, second, kept):
    for pair in [(first, second), (second, first)]:
        with refused_naming("same kind"):
            equality(*pair, kept)


def test_the_scores_are_offered_only_where_both_have_some_and_labels_were_asked():
    scored = two_classes(0, 1)
    others = [(scored, {}), (scored, SCORE), (steps(False, True), {}), (lambda age: age > 0, {})]
    offer, *rest = (equality(scored, other, kept).if_too_close for other, kept in others)
    assert "--score" in offer
    assert not any(rest)


def test_the_verdict_says_where_only_whole_numbers_were_compared():
    fields = (replace(AGE, refuses_fractions=True), Field("dose", "real"))
    export = replace(amount(0, 1), fields=fields)
    note = equality(amount(0, 1), export).caveat
    assert note.startswith("Only whole numbers are compared in age,")
    assert equality(rounded(amount(0, 1), [1]), export).caveat.endswith(f"rounding. {note}")


@pytest.mark.parametrize(
    ("cells", "other", "common"),
    [
        ([0, 1], Field("age", "real"), "boolean"),
        ([0, 2], Field("age", "real"), "integer"),
        ([0.5, 2], AGE, "real"),
        ([0.5, 2], replace(AGE, refuses_fractions=True), "integer"),
    ],
)
def test_a_black_box_is_compared_on_what_its_columns_hold(cells, other, common):
    box = given(lambda age: age > 0, [{"age": cell} for cell in cells])
    fitted = given(replace(two_classes(0, 1), fields=(other,)))
    models = equality_question(fitted, box, lambda _: Bounds(), {}).statement.models
    assert [each.field("age").type for each in models] == [common, common]


def test_a_category_that_only_one_model_takes_is_refused_unless_the_bounds_leave_it_out():
    wide, narrow = (
        npn.Rule([Field("kind", "category", tuple(kinds))], [(OneOf("kind", ("a",)), True)], False)
        for kinds in ("abc", "ab")
    )
    for pair in [(wide, narrow), (narrow, wide)]:
        with refused_naming("kind = c"):
            equality(*pair)
        assert equality(*pair, within={"kind": ["a"]}).asked["ranges"] == {"kind": ["a"]}


# An answer to each row


def test_answering_is_refuted_by_each_row_on_which_a_black_box_raises():
    question = answers_question(given(lambda age: Fraction(6, age - 2) > 0), {})
    assert refuting_ages(question) == [2]
    assert (question.id, question.expect) == ("answers", "tested")
    assert (question.asked["asks"], question.asked["of"]) == ("answers", "")
    assert question.domains == ("boolean", "real")
    with refused_naming("--answers"):
        answers_question(given(amount(0, 1)), {})
