"""The search for the form in which a function reads a column, and what it costs."""

from inspect import signature

import numpy as np
import pytest

import npn
from npn.data.codes import encode
from npn.data.forms import Form, text_form
from npn.data.table import Table
from npn.oracles.black_box import Unreliable, by_row
from npn.oracles.classes import Classes
from npn.oracles.handover import Handover, check_spellings
from npn.oracles.membership import MembershipOracle
from npn.oracles.trial import Trial
from tests.refusals import refused_naming

pytestmark = pytest.mark.trusted

WORDS = Form(lambda bits: np.where(bits, "yes", "no").astype(object), name="text")
FLOATS = Form(lambda values: values.astype(float), name="float")


def asking(function, rows, **options):
    """Its oracle, the rows in codes, and the other forms: words for truths, and floats for `x`."""
    names = list(signature(function).parameters)
    table = Table(dict(zip(names, map(np.array, zip(*rows, strict=True)), strict=True)), len(rows))
    codebook, codes = encode(table)
    others = {name: FLOATS if name == "x" else WORDS for name in names if name != "n"}
    return MembershipOracle(by_row(function), codebook, **options), codes, others


def tried(function, rows):
    oracle, codes, others = asking(function, rows)
    trial = Trial(oracle, codes, {}, others)
    trial.run()
    return trial, oracle


def state(trial, name):
    if name in trial.open:
        return (
            "unclear" if name in trial.unclear else "idle" if name in trial.idle_words else "open"
        )
    return "switched" if name in trial.switched else "kept"


def numbered(value, count):
    return [(value, n) for n in range(count)]


@pytest.mark.parametrize(
    ("function", "rows", "expected"),
    [
        (lambda a, n: a == "yes", numbered(True, 1), "switched"),
        (lambda a, n: a.islower(), numbered(True, 1), "switched"),
        (lambda a, n: a + 0, numbered(True, 1), "kept"),
        (lambda a, n: False, numbered(True, 1), "idle"),
        (lambda a, n: a in ("no", True), numbered(True, 1), "unclear"),
        (lambda a, n: isinstance(a, str), numbered(True, 1), "unclear"),
        # An effect as truths is believed only at the fifth look.
        (lambda a, n: a is True and n < 4, numbered(True, 9), "open"),
        (lambda a, n: a is True and n < 5, numbered(True, 9), "kept"),
        (lambda a, n: a is True if n < 4 else a == "yes", numbered(True, 9), "switched"),
        (lambda x, n: str(x) == "9", [(9, 0), (1, 0), (5, 0)], "kept"),
        (lambda x, n: str(x) == "9.0", [(9, 0), (1, 0), (5, 0)], "switched"),
        (lambda x, n: str(x) == "1.0", [(9, 0), (1, 0), (5, 0)], "switched"),
        # It gives all rows one answer where it cannot read the column.
        (lambda a, n: isinstance(a, str) and n > 0, numbered(True, 2), "switched"),
        (lambda a, n: isinstance(a, bool) and n > 0, numbered(True, 2), "kept"),
        (lambda a, n: isinstance(a, bool) == (n > 0), numbered(True, 2), "unclear"),
        # To fail on one value is not to tell the values apart.
        (lambda a, n: a == "yes" or (a != "no" and 1 // a < 0), numbered(True, 1), "switched"),
        (lambda a, n: a is not True and (a is False or 1 // (a == "yes")), [(True, 0)], "open"),
    ],
)
def test_a_column_gets_the_form_in_which_its_values_are_told_apart(function, rows, expected):
    trial, _ = tried(function, rows)
    assert state(trial, next(iter(signature(function).parameters))) == expected


@pytest.mark.parametrize("words", ["a", "c", "ab", "bc", "abc"])
def test_any_columns_may_be_those_without_whose_words_it_fails(words):
    def function(a, b, c):
        cells = {"a": a, "b": b, "c": c}
        return all(x.islower() if k in words else x + 0 for k, x in cells.items())

    trial, _ = tried(function, [(True, True, True)])
    assert (sorted(trial.switched), trial.open) == (list(words), [])


def test_a_number_without_effect_is_tried_on_32_rows_in_both_forms():
    _, oracle = tried(lambda x, n: False, numbered(3, 50))
    assert oracle.queries == 2 * 32


def test_the_count_of_rows_starts_anew_when_a_column_is_settled():
    rows = [(True, x, n) for n in range(30) for x in (1, 2)]
    trial, _ = tried(lambda a, x, n: a == "yes" if n == 10 else n == 25 and str(x) == "2.0", rows)
    assert trial.switched == ["a", "x"]


def test_words_without_effect_are_tried_on_all_rows_and_in_ever_larger_batches():
    _, oracle = tried(lambda a, n: False, numbered(True, 200))
    assert oracle.queries == 2 * 200
    assert oracle.calls < 200


def test_a_doubtful_column_is_tried_on_all_rows():
    rows = [(x, n) for n in range(25) for x in (1, 2)]
    trial, _ = tried(lambda x, n: str(x) in {0: ("1", "2.0"), 24: ("2.0",)}.get(n, ()), rows)
    assert trial.switched == ["x"]


def test_a_row_on_which_every_form_fails_is_found_in_a_batch_and_asked_once_in_each():
    asked = []

    def function(a, n):
        asked.append((a, n))
        return 1 // (n - 41) > 5

    with refused_naming("ZeroDivisionError", error=npn.OracleError):
        tried(function, numbered(True, 50))
    assert (asked.count((True, 41)), asked.count(("yes", 41))) == (2, 1)  # also in its batch


def test_an_unreliable_oracle_ends_the_trial():
    oracle, codes, others = asking(lambda a: a, [(True,)])

    def box(table):
        if table.columns["a"].dtype == object:
            raise Unreliable("it has changed")
        return table.columns["a"]

    with pytest.raises(Unreliable):
        Trial(MembershipOracle(box, oracle.codebook), codes, {}, others).run()


@pytest.mark.parametrize(
    ("function", "expected"),
    [
        (lambda a, b, c: b == "yes", ["idle", "switched", "idle"]),
        (lambda a, b, c: a is True, ["open", "idle", "idle"]),
    ],
)
def test_only_the_column_that_changes_an_answer_is_judged(function, expected):
    trial, _ = tried(function, [(True, True, True)])
    assert [state(trial, name) for name in "abc"] == expected


def test_values_are_told_apart_at_the_ends_of_their_column():
    trial, _ = tried(lambda x, n: str(x) == "9" or n == 1, [(9, 0), (1, 1), (5, 0)])
    assert state(trial, "x") == "kept"


@pytest.mark.parametrize(
    "function",
    [
        lambda a, n: (2, 0, 1)[n] if isinstance(a, bool) else n % 2,
        lambda a, n: n if isinstance(a, bool) else 5,
        lambda a, n: None if a is True or n else 0,
    ],
    ids=["fewer answers", "an answer of its own", "failures"],
)
def test_a_form_is_not_ruled_out_unless_it_gives_all_rows_one_of_the_usual_answers(function):
    oracle, codes, others = asking(function, numbered(True, 3))
    classes = Classes()
    oracle = MembershipOracle(by_row(function, classes), oracle.codebook, classes=classes)
    trial = Trial(oracle, codes, {}, others)
    trial.run()
    assert state(trial, "a") == "unclear"


@pytest.mark.parametrize(("row", "switched"), [(1, ["a"]), (62, ["a"]), (64, [])])
def test_a_word_and_a_truth_that_matter_only_together_are_sought_on_the_first_rows(row, switched):
    def function(a, b, n):
        return n == row and a == "yes" and b is True

    trial, _ = tried(function, [(True, True, n) for n in range(row + 1)])
    assert trial.switched == switched


def test_a_failure_is_tried_as_it_is_with_all_switched_and_in_32_mixtures():
    oracle, codes, others = asking(lambda a, b, c, d, e, f: None, [(True,) * 6])
    with pytest.raises(npn.OracleError):
        Trial(oracle, codes, {}, others).run()
    assert oracle.queries == 2 + 32


def test_the_trial_ends_when_all_is_settled_or_32_rows_after_the_last_that_was():
    asked = set()
    tried(lambda a, n: asked.add(n) or a == "yes", numbered(True, 40))
    assert asked == {0}
    tried(lambda a, x, n: asked.add(n) or a == "yes", [(True, 3, n) for n in range(40)])
    assert asked == set(range(33))


# What is made of a trial


@pytest.mark.parametrize(("is_labelled", "rows"), [(True, 32), (False, 40)])
def test_labelled_rows_get_a_shorter_trial(is_labelled, rows):
    oracle, codes, others = asking(lambda a, n: False, 2 * numbered(True, 40))
    doubts = []
    left = Handover({}, others, doubts.append).settle(oracle, codes, is_labelled=is_labelled)
    assert (oracle.queries, oracle.forms, left.others, doubts) == (2 * rows, {}, others, [])


def test_a_form_that_stays_unclear_is_refused_with_the_option_that_settles_it():
    oracle, codes, others = asking(lambda a: isinstance(a, str), [(True,)])
    with refused_naming("'a'", "--give 'a=text'"):
        Handover({}, others).settle(oracle, codes, is_labelled=False)


def test_a_search_for_an_effect_that_is_cut_short_is_warned_of():
    oracle, codes, others = asking(lambda a, n: False, numbered(True, 9), max_queries=3)
    doubts = []
    Handover({}, others, doubts.append).check_unread(oracle, ["a"], codes, None)
    assert (len(doubts), "'a=text'" in doubts[0], oracle.forms) == (1, True, {})


SPELLED = [("no", 0), ("yes", 1), ("yes", 2), ("Yes", 3), ("YES", 4)]


def spelled(function):
    """Its oracle, the rows in codes and in values, and the form that has their spellings."""
    oracle, codes, _ = asking(function, [(word != "no", n) for word, n in SPELLED])
    table = oracle.codebook.decode(codes)
    form = text_form(np.array([word for word, _ in SPELLED], object), table.columns["a"])
    return oracle, codes, table, {"a": Form(form.write, name="text", spellings=form.spellings)}


def test_two_spellings_of_one_value_must_get_one_answer():
    oracle, _, table, forms = spelled(lambda a, n: a.lower() == "yes")
    oracle.use(forms)
    check_spellings(oracle, table)
    assert oracle.queries == 2 * 2
    oracle, _, table, forms = spelled(lambda a, n: a == "YES")
    oracle.use(forms | {"n": Form()})
    with refused_naming("YES", "yes", "4"):
        check_spellings(oracle, table)


def test_a_column_is_not_left_unread_because_of_its_spelling():
    oracle, codes, table, others = spelled(lambda a, n: a == "YES")
    handover = Handover({}, others | {"n": FLOATS})
    with refused_naming("YES"):
        handover.check_unread(oracle, ["a", "n"], codes, table)
    handover.for_other_rows().check_unread(oracle, ["a", "n"], codes, table)
    assert handover.for_other_rows().others["a"].spellings is None


def test_with_nothing_open_nothing_is_asked():
    handover = Handover({"x": FLOATS})
    assert handover.settle(None, None, is_labelled=False) == handover


def test_spellings_are_compared_only_for_an_unread_column_that_has_several():
    oracle, codes, table, forms = spelled(lambda a, n: a == "YES")
    Handover(forms, {"n": FLOATS}).check_unread(oracle, ["n"], codes, table)
    with refused_naming("YES"):
        Handover({}, forms).check_unread(oracle, ["a"], codes, table)


def test_a_wrong_form_is_named_before_a_spelling():
    oracle, codes, table, forms = spelled(lambda a, n: a == "YES" or str(n) == "0.0")
    with refused_naming("'n=float'"):
        Handover({}, forms | {"n": FLOATS}).check_unread(oracle, ["a", "n"], codes, table)
