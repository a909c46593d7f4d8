"""What the learner's oracle remembers, counts and keeps aside."""

import numpy as np
import pytest

import npn
from npn import deadline
from npn.data.codes import encode
from npn.data.forms import Form
from npn.data.table import Table
from npn.oracles import membership
from npn.oracles.black_box import Unreliable
from npn.oracles.classes import Classes
from npn.oracles.membership import MembershipOracle
from npn.oracles.store import open_store
from tests.refusals import refused_naming

pytestmark = pytest.mark.trusted


def table(ages):
    return Table({"age": np.array(ages), "other": np.zeros(len(ages), int)}, len(ages))


CODEBOOK, ROWS = encode(table(range(100)))


def ages_of(rows):
    return CODEBOOK.decode(rows).columns["age"].tolist()


def is_odd(rows):
    return rows.columns["age"] % 2 == 1


@pytest.fixture
def batches():
    return []


@pytest.fixture
def oracle(batches):
    def box(rows):
        batches.append(rows.columns["age"].tolist())
        return is_odd(rows)

    return MembershipOracle(box, CODEBOOK)


def test_each_row_is_asked_once_and_counted(oracle, batches):
    assert oracle(ROWS[[3, 4, 3]]).tolist() == [True, False, True]
    assert oracle(ROWS[[4, 5]]).tolist() == [False, True]
    assert oracle(ROWS[[3]]).tolist() == [True]
    assert (batches, oracle.queries, oracle.calls) == ([[3, 4], [5]], 3, 2)
    assert ages_of(oracle.known_rows(since=1)) == [4, 5]


def test_a_batch_has_a_limited_number_of_cells(oracle, batches, monkeypatch):
    monkeypatch.setattr(membership, "_CELLS_AT_ONCE", 7)
    assert oracle(ROWS[:7]).tolist() == [age % 2 == 1 for age in range(7)]
    assert batches == [[0, 1, 2], [3, 4, 5], [6]]


def test_a_row_without_codes_is_counted_but_not_remembered(oracle, batches):
    assert oracle.at_values(table([201, 2, 200, 3])).tolist() == [True, False, False, True]
    assert oracle.at_values(table([2])).tolist() == [False]
    assert (batches, oracle.queries, oracle.answer_count) == ([[2, 3], [201, 200]], 4, 2)


def test_held_out_answers_cannot_guide_the_learner_but_are_paid_for_once(oracle):
    oracle(ROWS[[1]])
    assert oracle.held_out_labels(table([1, 2, 3])).tolist() == [True, False, True]
    assert ages_of(oracle.known_rows(since=0)) == [1]
    assert (oracle(ROWS[[2, 3]]).tolist(), oracle.queries) == ([False, True], 3)


def test_answers_in_every_form_are_kept_under_new_codes(oracle, batches):
    oracle(ROWS[[3, 4]])
    oracle.use({"age": Form(name="float")})
    oracle.held_out_labels(table([7]))
    oracle.recode(encode(table(range(3, 9)))[0])
    assert (oracle.at_values(table([7])).tolist(), oracle.answer_count) == ([True], 1)
    oracle.use({})
    assert (oracle.at_values(table([3, 4])).tolist(), oracle.answer_count) == ([True, False], 2)
    assert batches == [[3, 4], [7]]


def test_disagreements_are_found_among_the_later_answers_until_there_are_enough(
    oracle, monkeypatch
):
    def never(rows):
        return np.zeros(rows.height, np.bool_)

    monkeypatch.setattr(membership, "_CELLS_AT_ONCE", 4)
    oracle(ROWS[:10])
    assert ages_of(oracle.disagreements(never, since=2)) == [3, 5, 7, 9]
    assert ages_of(oracle.disagreements(never, since=0, enough=2)) == [1, 3]


def test_a_budget_may_be_spent_but_not_overrun(oracle, batches):
    oracle.max_queries = 2
    oracle(ROWS[:2])
    with pytest.raises(npn.Undecided):
        oracle(ROWS[:3])
    assert batches == [[0, 1]]


def test_nothing_is_asked_after_the_time_limit(oracle, batches):
    with deadline.time_limit(1e-12), pytest.raises(deadline.OutOfTime):
        oracle(ROWS)
    assert not batches


def test_an_answer_is_dropped_if_the_black_box_has_caught_the_alarm():
    def box(rows):
        deadline._DEADLINE.set(-np.inf)  # as the alarm does
        return is_odd(rows)

    with deadline.time_limit(None), pytest.raises(deadline.OutOfTime):
        MembershipOracle(box, CODEBOOK)(ROWS)


@pytest.mark.parametrize("rare", [0, 37, 99])
def test_the_spot_check_of_supplied_labels_looks_at_a_rare_class(rare):
    oracle = MembershipOracle(lambda rows: np.zeros(rows.height, np.bool_), CODEBOOK)
    named = f"row {rare + 1} ", "label 1,", "answers 0 ", table([rare]).row_text(0)
    with refused_naming(*named, error=Unreliable):
        oracle.trust(ROWS, np.arange(100) == rare, np.arange(1, 101))


def test_stored_classes_are_read_whatever_their_positions_were(tmp_path):
    def outcomes(ages):
        classes = Classes()

        def box(rows):
            names = [["low", "high", 7][age % 3] for age in rows.columns["age"]]
            return classes.positions(names, rows.height, str)

        with open_store(tmp_path / "cache.db", CODEBOOK.names, with_classes=True) as store:
            oracle = MembershipOracle(box, CODEBOOK, store=store, classes=classes)
            return [*map(oracle.outcome, oracle(ROWS[ages]))], len(classes.found)

    assert outcomes([0, 1]) == (["low", "high"], 2)
    assert outcomes([2, 1, 0]) == ([7, "high", "low"], 3)


def test_a_class_that_changes_is_named():
    labels = iter([0, 1])
    classes = Classes(["low", "high"])
    oracle = MembershipOracle(lambda _: np.array([next(labels)]), CODEBOOK, classes=classes)
    with refused_naming("'low', and now gets 'high'", error=Unreliable):
        oracle.ask_again(ROWS[:1])


def test_at_most_32_known_rows_are_confirmed():
    oracle = MembershipOracle(is_odd, CODEBOOK)
    oracle.confirm(ROWS)
    assert oracle.queries == len(ROWS) + 32


def test_rows_are_given_in_their_forms():
    oracle = MembershipOracle(is_odd, CODEBOOK, forms={"age": Form(lambda ages: ages + 1)})
    assert oracle(ROWS[:2]).tolist() == [True, False]


@pytest.mark.parametrize("rare", [0, 37, 99])
def test_the_spot_check_looks_at_a_rare_class_among_three(rare):
    oracle = MembershipOracle(lambda x: is_odd(x) * 1, CODEBOOK, classes=Classes("abc"))
    labels = np.where(np.arange(100) == rare, 2, np.arange(100) % 2)
    with refused_naming("'c'", error=Unreliable):
        oracle.trust(ROWS, labels, np.arange(1, 101))
