"""An answer that was supplied or stored counts as reused, until the black box gives it again."""

import math
import re
from types import SimpleNamespace

import numpy as np
import pytest

import npn
from npn.data.codes import encode
from npn.data.forms import Form
from npn.data.table import Table
from npn.oracles.black_box import Unreliable
from npn.oracles.classes import Classes
from npn.oracles.membership import SPOT_CHECKS, MembershipOracle
from npn.oracles.store import open_store

pytestmark = pytest.mark.trusted

CHECKED_LABELS, CHECKED_STORED = 16, 8


def ages(values):
    return Table({"age": np.array(values)}, len(values))


CODEBOOK, ROWS = encode(ages(range(100)))
LABELS, NUMBERS = np.arange(100) >= 50, np.arange(1, 101)


class Box:
    """True from the age of 50, but for the ages that it has `flipped`."""

    def __init__(self):
        self.flipped, self.asked = [], []

    def __call__(self, table):
        cells = table.columns["age"]
        self.asked += cells.tolist()
        return (cells >= 50) ^ np.isin(cells, self.flipped)


@pytest.fixture
def box():
    return Box()


@pytest.fixture
def store(tmp_path):
    """It has the answers for the ages below 60, and for 200 and 201."""
    with open_store(tmp_path / "cache.db", ["age"]) as store:
        MembershipOracle(Box(), CODEBOOK, store=store).at_values(ages([*range(60), 200, 201]))
        yield store


def labelled(box, **options):
    oracle = MembershipOracle(box, CODEBOOK, **options)
    oracle.trust(ROWS, LABELS, NUMBERS)
    return oracle


def named_rows(caught):
    return list(map(int, re.findall(r"row (\d+) of the sample", str(caught.value))))


def test_supplied_labels_are_reused_until_they_are_asked_again(box):
    oracle = labelled(box)
    assert oracle(ROWS).tolist() == LABELS.tolist()
    assert (oracle.queries, oracle.calls, oracle.reused) == (CHECKED_LABELS, 1, 84)
    unconfirmed = CODEBOOK.decode(oracle.unconfirmed_rows()).columns["age"]
    assert sorted([*unconfirmed, *box.asked]) == list(range(100))
    oracle.ask_again(ROWS)
    assert (oracle.queries, oracle.reused) == (100 + CHECKED_LABELS, 0)


def test_a_label_that_the_black_box_has_already_given_is_not_reused(box):
    oracle = MembershipOracle(box, CODEBOOK)
    oracle(ROWS)
    oracle.trust(ROWS, LABELS, NUMBERS)
    assert oracle.reused == 0


def test_spot_checks_run_out_and_then_cost_no_call(box):
    oracle = labelled(box)
    for _ in range(2):
        oracle.confirm(ROWS)
        assert (oracle.queries, oracle.calls) == (SPOT_CHECKS, 2)


def test_the_first_few_labels_that_the_black_box_denies_are_named(box):
    oracle = labelled(box)
    box.flipped = [age for age in range(100) if age not in box.asked][3:10]
    with pytest.raises(Unreliable) as caught:
        oracle.ask_again(ROWS[::-1])
    assert named_rows(caught) == [age + 1 for age in box.flipped[:5]]


def test_a_confirmed_label_is_not_named_among_the_denied(box):
    oracle = labelled(box)
    box.flipped = [min(set(range(100)) - set(box.asked)), box.asked[0]]
    with pytest.raises(Unreliable) as caught:
        oracle.ask_again(ROWS[box.flipped])
    assert named_rows(caught) == [box.flipped[0] + 1]


def test_labels_that_differ_from_known_answers_are_named_after_one_more_query(box):
    box.flipped = [7, 70]
    oracle = MembershipOracle(box, CODEBOOK)
    oracle(ROWS)
    with pytest.raises(Unreliable) as caught:
        oracle.trust(ROWS, LABELS, NUMBERS)
    assert (named_rows(caught), box.asked[100:]) == ([8, 71], [7])


def test_equal_rows_must_have_equal_labels(box):
    with pytest.raises(npn.InvalidInput, match="rows 1 and 3"):
        MembershipOracle(box, CODEBOOK).trust(ROWS[[4, 5, 4]], LABELS[[4, 5, 99]], NUMBERS[:3])


def test_a_black_box_that_changes_its_answer_is_blamed_itself(box, store):
    oracle = MembershipOracle(box, CODEBOOK, store=store)
    oracle(ROWS[[90]])
    box.flipped = [90]
    with pytest.raises(Unreliable, match="itself"):
        oracle.ask_again(ROWS[[90]])


def test_stored_answers_are_reused_but_for_the_first_few(box, store):
    oracle = MembershipOracle(box, CODEBOOK, store=store)
    for rows in (ROWS[:5], ROWS):
        oracle(rows)
    assert oracle(ROWS).tolist() == LABELS.tolist()
    assert sorted(box.asked) == [*range(CHECKED_STORED), *range(60, 100)]
    assert oracle.reused == 60 - CHECKED_STORED


def test_a_stale_answer_is_blamed_on_the_store_and_a_wrong_label_on_the_sample(box, store):
    oracle = MembershipOracle(box, CODEBOOK, store=store)
    oracle(ROWS[:60])
    box.flipped = [30, 99]
    with pytest.raises(Unreliable, match=r"cache\.db"):
        oracle.ask_again(ROWS[[30]])
    with pytest.raises(Unreliable) as caught:
        oracle.trust(ROWS[[99]], LABELS[[99]], NUMBERS[:1])
    assert named_rows(caught) == [1]


def test_stored_answers_without_codes_count_as_reused(box, store):
    oracle = MembershipOracle(box, CODEBOOK, store=store)
    assert oracle.at_values(ages([200, 201, 202])).all()
    assert (box.asked, oracle.queries, oracle.reused) == ([202], 1, 2)


def test_held_out_answers_are_not_among_the_unconfirmed_rows(box, store):
    oracle = MembershipOracle(box, CODEBOOK, store=store)
    oracle.held_out_labels(ages(range(20)))
    assert (oracle.reused, len(oracle.unconfirmed_rows())) == (20 - CHECKED_STORED, 0)


def test_each_unusual_form_has_its_own_answers(box):
    oracle = labelled(box)
    oracle.use({"age": Form()})
    assert oracle.answer_count == 100
    oracle.use({"age": Form(name="float")})
    assert (oracle.answer_count, oracle.reused) == (0, 84)
    oracle.use({})
    assert oracle.answer_count == 100


@pytest.mark.parametrize(("budget", "kept"), [(1000, 64), (103, 25), (math.inf, 0)])
def test_some_queries_are_kept_for_asking_again(box, budget, kept):
    assert MembershipOracle(box, CODEBOOK, max_queries=budget).queries_left == budget
    oracle = labelled(box, max_queries=budget)
    oracle.reserved = 3
    assert oracle.queries_left == budget - CHECKED_LABELS - 3 - kept
    oracle.release_queries_for_pins()
    assert oracle.queries_left == budget - CHECKED_LABELS - 3
    if budget < math.inf:
        oracle.reserved = budget
        assert oracle.queries_left == 0


def test_labels_are_truths_unless_the_black_box_has_classes():
    def by_tens(table):
        return table.columns["age"] // 10

    assert MembershipOracle(Box(), CODEBOOK)(ROWS).dtype == np.bool_
    assert MembershipOracle(by_tens, CODEBOOK, classes=Classes())(ROWS[[35]]).tolist() == [3]


@pytest.mark.parametrize(
    ("seconds_a_row", "sizes"), [(0, [1, 4, 16, 19]), (0.125, [1, 4, 9, 9, 9, 8]), (2, [1] * 40)]
)
def test_answers_are_saved_about_once_a_second(store, monkeypatch, seconds_a_row, sizes):
    batches = []
    clock = SimpleNamespace(monotonic=lambda: 100 + seconds_a_row * sum(batches))
    monkeypatch.setattr("npn.oracles.membership.time", clock)

    def box(table):
        batches.append(table.height)
        return np.ones(table.height, bool)

    MembershipOracle(box, CODEBOOK, store=store)(ROWS[60:])
    assert batches == sizes


def test_all_that_the_budget_allows_is_saved(box, store):
    with pytest.raises(npn.Undecided):
        MembershipOracle(box, CODEBOOK, store=store, max_queries=1)(ROWS[60:])
    with pytest.raises(npn.Undecided):
        MembershipOracle(box, CODEBOOK, store=store, max_queries=2)(ROWS[70:])
    saved = [store.get(key) for key in store.keys(ages([60, 61, 70, 71, 72]), {})]
    assert saved == [1, None, 1, 1, None]
