"""What a claim takes a black box to answer: truths, texts or numbers, or nothing."""

import math
from fractions import Fraction

import numpy as np
import pytest

import npn
from npn.data.table_file import read_table
from npn.oracles.binding import bind_given
from npn.oracles.black_box import Unreliable, Unusable
from npn.oracles.classes import Classes
from npn.oracles.rows import RowOracle, row_oracle
from tests.refusals import refused_naming

pytestmark = pytest.mark.trusted


def at(n):
    return {"n": Fraction(n)}


def answering(real, others=(), asked=None, **options):
    """Row n has the nth of the answers, and only the `real` ones are in the sample."""
    answers = [*real, *others]

    def function(n):
        if asked is not None:
            asked.append(n)
        return answers[n]

    rows = [{"n": n} for n in range(len(real))]
    return RowOracle(bind_given(rows, function, print, classes=Classes()), **options)


@pytest.mark.parametrize(
    ("real", "classes", "may_count", "rounding"),
    [
        ([False, True], [False, True], False, 0),
        ([True, 0], [False, True], True, 0),
        (["b", "a", "b"], ["a", "b"], False, 0),
        ([0, 2], [], False, 0),
        ([1, 3], [], False, 0),
        ([0.5, -4000], [], False, 4e-6),
        ([None, 7, None], [], False, 0),
    ],
)
def test_the_sample_shows_what_kind_of_answer_it_gives(real, classes, may_count, rounding):
    box = answering(real, may_fail=True)
    assert (repr(box.classes), box.may_count) == (repr(classes), may_count)
    assert box.rounding == pytest.approx(rounding)


def test_without_classes_it_gives_truths_and_need_not_be_asked_about_its_sample():
    box = row_oracle(lambda n: n % 2, "box", [{"n": 2}, {"n": 3}])
    assert (repr(box.classes), box.may_count, box.queries) == ("[False, True]", False, 1)


def test_numbers_beside_texts_are_unusable():
    with refused_naming("'none'", error=Unusable):
        answering([3, "none"]).answer(at(0))


def test_the_search_for_its_kind_ends_after_twenty_failures():
    assert answering([None] * 19 + ["a"], may_fail=True).classes == ["a"]
    assert answering([None] * 20 + ["a"], may_fail=True).classes == [False, True]


@pytest.mark.parametrize(
    ("real", "other", "counts", "answer"),
    [
        ([0], 1, False, True),
        ([1], 0, False, False),
        ([0], 1, True, Fraction(1)),
        ([0], 2, True, Fraction(2)),
        (["a"], "b", False, "b"),
        ([5], 0.1 + 0.2, False, Fraction(3, 10)),
        ([0, 0, 0, -500], 1 / 3, False, Fraction("0.333333333")),
        ([0], 1 / 3, True, Fraction("0.333333333333")),
        (["a"], 1 / 3, True, Fraction("0.333333333333")),
    ],
)
def test_an_answer_is_exact_and_of_the_kind_that_real_rows_get(real, other, counts, answer):
    assert repr(answering(real, [other]).answer(at(len(real)), counts=counts)) == repr(answer)


@pytest.mark.parametrize(
    ("real", "other", "kind"), [(True, 2, "truth"), ("a", 1, "text"), (5, "a", "number")]
)
def test_an_answer_of_another_kind_stops_it(real, other, kind):
    box = answering([real], [other])
    with refused_naming(repr(other), kind, error=Unusable) as caught:
        box.answer(at(1))
    assert box.stopped_by is caught.value


def test_a_row_without_an_answer_is_asked_once_and_stops_only_one_who_needs_its_label():
    asked = []
    box = answering([False], [None], asked)
    assert not box.has_failed(at(1))
    assert (box.failure(at(0)), box.failure(at(1)) is None, box.stopped_by) == (None, False, None)
    with pytest.raises(npn.OracleError) as caught:
        box.label(at(1))
    assert box.stopped_by is caught.value
    assert (box.has_failed(at(1)), box.has_answered(at(1)), asked) == (True, False, [0, 1])


def test_a_bad_answer_is_an_error_and_no_mere_failure():
    box = answering([1], [math.nan])
    with pytest.raises(Unusable) as caught:
        box.failure(at(1))
    assert box.stopped_by is caught.value


def test_only_one_that_may_fail_need_answer_no_row(tmp_path):
    (tmp_path / "rows.csv").write_text("n,m\nyes,1\nno,2\n")
    for rows in ([{"n": 1}], read_table(tmp_path / "rows.csv")):
        binding = bind_given(rows, lambda n: None, print)
        assert not RowOracle(binding, may_fail=True).ask_about_its_sample()
        with pytest.raises(npn.OracleError):
            RowOracle(binding)


def test_known_rows_are_not_asked_again():
    asked = []
    box = answering(["a", "b"], ["c"], asked)
    assert box.ask_about_its_sample()
    asked.clear()
    assert box.labels(map(at, [2, 1, 2])) == ["c", "b", "c"]
    assert (box.labels([at(0)]), box.has_answered(at(2)), asked) == (["a"], True, [2])


def test_a_glance_keeps_no_label():
    box = answering(["a"], ["b", "c"])
    assert box.glance({"n": ([Fraction(2), Fraction(1)], np.array([1, 0, 1]))}) == ["b", "c", "b"]
    assert not box.has_answered(at(1))


@pytest.mark.parametrize(
    ("usual", "first", "again", "is_steady"),
    [
        ("a", "a", "a", True),
        ("a", "a", "b", False),
        (1, 10**6, 10**6 + 1, False),
        (1, 1.5, "a", False),
        (1, "a", 1.5, False),
        (1, -1000.5, -1000.59, True),
        (1, -1000.5, -1000.61, False),
        (1000, 0.5, 0.59, True),
        (1000, 0.5, 0.61, False),
    ],
)
def test_asked_again_only_a_float_may_wobble(usual, first, again, is_steady):
    answers = iter([first, again])
    function = lambda n: next(answers) if n else usual  # noqa: E731
    box = row_oracle(function, "box", [{"n": 0}], classes=Classes())
    box.confirm(at(1))  # it has no answer to confirm yet
    assert box.label(at(1)) == first
    if is_steady:
        box.confirm(at(1))
    else:
        with pytest.raises(Unreliable) as caught:
            box.confirm(at(1))
        assert box.stopped_by is caught.value


def test_a_value_is_rounded_no_more_than_a_float32_would_round_it():
    def asked(dtype, value):
        rows = np.array([[1], [2]], dtype)
        return row_oracle(lambda x0: str(x0), "box", rows, classes=Classes()).label({"x0": value})

    assert asked(np.float64, Fraction(-1000, 3)) == str(-1000 / 3)
    assert asked(np.int64, 2**23 + Fraction(3, 4)) == str(2**23)
    assert asked(np.int64, Fraction(2**23, 2**23 - 1)) == "1"
    with refused_naming("cannot hold", error=npn.OracleError):
        asked(np.int64, Fraction(2**23 + 2, 2**23))


def test_the_kind_of_its_answers_is_found_in_one_batch():
    sizes = []

    def function(rows):
        sizes.append(len(rows))
        return rows[:, 0]

    assert row_oracle(function, "box", [[3], [4], [5]], classes=Classes()).classes == []
    assert sizes == [1, 3]
