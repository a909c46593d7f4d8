"""A search by boxes does no needless work, stops in time, and never overflows."""

from fractions import Fraction

import pytest

from npn import deadline
from npn.inspection.boxes.bands import Bands, Space
from npn.inspection.boxes.pieces import Summand, pieces_of
from npn.inspection.boxes.search import Need, Search
from npn.model.conditions import Field, cut
from npn.model.scores import Branch, Leaf
from tests.npn.inspection.test_boxes import BIT, boxes, step

pytestmark = pytest.mark.trusted

ONE = Fraction(1)
THIRDS = Bands(Field("y", "integer"), [cut("y", ">=", ONE), cut("y", ">=", 2 * ONE)])
STUMP = Branch("t", Leaf(ONE), Leaf(2 * ONE))


def test_a_path_has_only_the_conditions_that_the_box_leaves_open():
    summand = Summand(ONE, [STUMP], {"t": (0, 0b110)})
    assert list(pieces_of(Space([THIRDS]), (0b100,), summand)) == [[((), 1)]]


def test_a_side_that_two_rows_share_cancels_in_one_piece():
    tree = Branch("shared", STUMP, Branch("own", Leaf(ONE), Leaf(-ONE)))
    shared = {"shared": (0, 0b110), "t": (0, 0b100)}
    first, second = (
        Summand(factor, [tree], shared | {"own": (axis, 0b001)})
        for factor, axis in [(ONE, 1), (-ONE, 2)]
    )
    (pieces,) = pieces_of(Space([THIRDS] * 3), (0b111,) * 3, first, second)
    assert [piece for piece in pieces if (0, 0b110) in piece[0]] == [(((0, 0b110),), 0)]


def test_a_box_that_just_meets_the_need_everywhere_is_not_split():
    assert boxes(step(0, 1)) == [(0b11,)]


def test_a_box_in_which_any_term_has_no_piece_has_no_row():
    terms = [step(1, 1), step(1, 1)[:1], step(1, 1)]
    assert list(Search(BIT, [Need(terms, ONE)]).boxes((0b10,))) == []


@pytest.mark.parametrize(
    ("box", "found"), [((0b111, 0b001), []), ((0b111, 0b011), [(0b010, 0b010)])]
)
def test_a_half_that_breaks_the_order_of_two_axes_is_dropped(box, found):
    term = [(((0, 0b110),), ONE), (((0, 0b001),), -ONE)]
    search = Search(Space([THIRDS, THIRDS], [(0, 1)]), [Need([term], ONE)])
    assert list(search.boxes(box)) == found


def test_fine_values_beside_a_large_number_do_not_overflow():
    assert boxes(step(0, 1), step(0, Fraction(1, 3**50)), least=10) == []
    assert boxes(step(0, 2**40), step(0, Fraction(1, 3**25)), least=1) == [(0b10,)]


@pytest.mark.parametrize("work", ["listing", "preparing", "searching"])
def test_each_stage_stops_when_the_time_is_up(work, monkeypatch):
    needs = [Need([step(0, 1)], ONE)]
    search = Search(BIT, needs)
    stages = {
        "listing": lambda: list(pieces_of(BIT, (0b11,), Summand(ONE, [Leaf(ONE)], {}))),
        "preparing": lambda: Search(BIT, needs),
        "searching": lambda: list(search.boxes((0b11,))),
    }
    monkeypatch.setattr(deadline, "seconds_left", lambda: -1)
    with pytest.raises(deadline.OutOfTime):
        stages[work]()
