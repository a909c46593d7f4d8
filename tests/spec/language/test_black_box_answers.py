"""What a claim learns from a black box: its classes, its answers, and when it is asked."""

from dataclasses import replace
from fractions import Fraction
from itertools import count

import numpy as np
import pytest

import npn
from npn.formats.fitted.features import Unreadable
from npn.formats.load import IsABlackBox
from npn.model.conditions import Field
from npn_spec.language.case import record
from npn_spec.language.models import choosing, obstacle_in
from npn_spec.language.notation import statement_text
from npn_spec.language.rows import ModelHandle, RowSymbol, class_of
from tests.refusals import refused_naming
from tests.spec.small_models import AGES, at, case_of, given, steps

pytestmark = pytest.mark.trusted


def tier(age):
    return "low" if age < 2 else "high" if age < 9 else "top"


def flags(age):
    return int(age > 1) + int(age > 8)


def is_old(age):
    return age > 1


def half(age):
    return age / 2


def fragile(age):
    return 1 / (age - 9) > 0


def answering(model):
    return replace(model, tells_if_it_answers=True)


@pytest.mark.parametrize(
    ("source", "signal", "classes", "answers"),
    [
        (is_old, None, [False, True], [(False, []), (True, [])]),
        (tier, None, ["high", "low"], [("low", []), ("high", [])]),
        (tier, "low", [False, True], [(True, []), (False, [])]),
        (half, None, [], [(None, [0]), (None, [1.5])]),
        (half, "1.50", [False, True], [(False, []), (True, [])]),
    ],
)
def test_it_gives_truths_texts_or_numbers_and_a_signal_chooses_one(
    source, signal, classes, answers
):
    model = given(source, signal=signal)
    assert (model.classes, model.is_truth) == (classes, classes == [False, True])
    assert [model.answer(at(age)) for age in (0, 3)] == answers


@pytest.mark.parametrize(("source", "signal"), [(tier, "top"), (tier, "1"), (half, "low")])
def test_a_signal_must_be_a_class_of_the_sample_or_a_number(source, signal):
    with refused_naming(repr(signal)):
        given(source, signal=signal)


def test_a_truth_has_no_class_to_choose():
    model = given(is_old)
    assert choosing(model, "y") is model


def test_only_the_numbers_0_and_1_of_a_function_are_counted():
    model = given(flags)
    assert (model.counting().classes, model.counting().score(at(9), 0)) == ([], 2)
    fitted, chosen = replace(model, obstacle="a kernel"), replace(model, signal="1")
    for other in (given(is_old), given(steps(0, 1)), fitted, chosen):
        assert other.counting() is other


def test_only_a_part_that_cannot_be_read_is_an_obstacle():
    error = IsABlackBox("it is one")
    assert obstacle_in(error) is None
    error.__context__ = Unreadable("a kernel")
    assert obstacle_in(error).startswith("a kernel")


def test_listed_classes_are_all_that_it_may_give():
    wide, narrow = (
        replace(given(tier), listed_classes=listed)
        for listed in [("low", "high", "top"), ("low", "high")]
    )
    assert (wide.classes, wide.outcome(at(9))) == (["low", "high", "top"], "top")
    with refused_naming("--order", error=npn.OracleError):
        narrow.outcome(at(9))


def test_it_has_a_label_only_for_a_row_that_it_was_asked_about():
    model = given(fragile)
    assert not any(x.has_a_label_for(at(age)) for x in (model, answering(model)) for age in (8, 9))
    assert [answering(model).outcome(at(age)) for age in (8, 9)] == [True, False]
    assert [model.has_a_label_for(at(age)) for age in (8, 9)] == [True, False]
    assert answering(model).has_a_label_for(at(9))
    assert answering(given(half)).classes == [False, True]


def test_a_rule_has_a_label_for_each_row_whose_categories_it_knows():
    rule = npn.Rule([Field("kind", "category", ("a", "b"))], [], False)
    model = given(rule, {"kind": ["a"]})
    assert [model.has_a_label_for({"kind": Fraction(k)}) for k in (0, 1, 2)] == [True, True, False]


def test_rows_are_asked_in_one_call_and_a_failure_waits_until_it_is_needed():
    sizes = []

    def batches(rows):
        sizes.append(len(rows))
        assert rows.max() < 9
        return rows[:, 0] > 1

    model = given(batches, np.array([[0], [3]]))
    model.ask_at_once({"x0": Fraction(x)} for x in (4, 5, 6))
    assert sizes[-1] == 3
    model.ask_at_once([{"x0": Fraction(9)}])
    given(steps(0, 1)).ask_at_once([at(0)])


def test_an_answer_that_changes_is_not_confirmed():
    calls = count()
    model = given(lambda age: age > 8 and next(calls) == 0)
    assert model.outcome(at(9))
    answering(model).confirm(at(9))
    given(steps(0, 1)).confirm(at(9))
    with refused_naming("contradicts", error=npn.OracleError):
        model.confirm(at(9))


def test_it_reads_the_categories_of_another_models_row_by_name():
    box = given(lambda kind: kind == "a", [{"kind": "a"}, {"kind": "b"}])
    owner = given(npn.Rule([Field("kind", "category", ("c", "b", "a"))], [], False))
    model = box.for_rows_of(owner)
    assert [model.outcome({"kind": Fraction(k)}) for k in (1, 2)] == [False, True]
    assert box.for_rows_of(owner) is model
    assert box.for_rows_of(box) is box
    model.confirm({"kind": Fraction(0)})  # it cannot have been asked about that one


def test_two_black_boxes_may_agree_on_a_class_that_no_real_row_has():
    first, second = given(tier), given(lambda age: tier(age + 1))
    row = RowSymbol("p", first)
    agree = ModelHandle(first)(row) == ModelHandle(second)(row)
    assert [case_of(first, p=at(age)).meaning()(agree) for age in (0, 1, 9)] == [True, False, True]


def test_a_black_box_may_agree_with_a_rule_on_such_a_class_too():
    box, rule = given(tier), given(steps("low", "top"))
    row = RowSymbol("p", box)
    assert case_of(box, p=at(9)).meaning()(class_of(box, row) == class_of(rule, row))


def test_the_two_classes_of_a_classifier_are_false_and_true():
    class Classifier:
        classes_ = np.array(["no", "yes"])

        def predict(self, rows):
            return self.classes_[(rows[:, 0] > 1).astype(int)]

    assert given(Classifier(), np.array([[0], [3]])).classes == [False, True]


def test_a_class_is_compared_with_a_name_and_with_the_class_of_a_rule():
    box, rule = given(tier), given(steps("low", "high"))
    row = RowSymbol("p", box)
    is_low, agree = class_of(box, row) == "low", class_of(box, row) == class_of(rule, row)
    meanings = [case_of(box, p=at(age)).meaning() for age in AGES]
    assert [each(is_low) for each in meanings] == [True, True, False, False]
    assert [each(agree) for each in meanings] == [True, False, True, True]
    with refused_naming("in common"):
        class_of(box, row).__eq__(class_of(given(is_old), row))


@pytest.mark.parametrize(
    ("model", "say", "lines"),
    [
        (lambda: given(half), lambda m, p: m(p) >= 1, ["half(p) >= 1", "half is a black box"]),
        (
            lambda: given(tier),
            lambda m, p: ~(m(p) == m(p.setting("age", 1))),
            ['not (tier(p) = tier(p["age" := 1]))', "tier is a black box"],
        ),
        (
            lambda: given(tier, signal="low"),
            lambda m, p: m(p),
            ["tier(p)", "tier is a black box", 'tier is true of the rows that it gives "low"'],
        ),
        (
            lambda: answering(given(tier)),
            lambda m, p: m(p),
            ["tier(p)", "tier is a black box", "tier is true of the rows that it answers"],
        ),
    ],
)
def test_the_statement_says_what_the_label_of_a_black_box_stands_for(model, say, lines):
    handle = ModelHandle(model())
    statement = record(lambda case: say(handle, case.row("p", of=handle)))
    printed = statement_text(statement, is_boolean=False).splitlines()[2:-1]
    assert [line.split(maxsplit=1)[1] for line in printed] == lines
