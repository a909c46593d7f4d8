"""The search by boxes against brute force, on sums of random trees over every kind of column."""

from fractions import Fraction
from itertools import product
from random import Random

import pytest

import npn
from npn.inspection.boxes.bands import Bands, Space, is_on_one_column
from npn.inspection.boxes.pieces import Summand, pieces_of
from npn.inspection.boxes.search import Need, Search
from npn.model.conditions import Compare, Field, Flag, IsEmpty, OneOf, columns_of, cut
from npn.model.ranges import Range
from npn.model.scores import Branch, Leaf
from tests.npn.random_rules import RELATIONS, holds

pytestmark = pytest.mark.trusted

HALVES = [Fraction(k, 2) for k in range(-1, 4)]
FIELDS = [
    Field("real", "real", may_be_empty=True),
    Field("whole", "integer"),
    Field("bit", "boolean"),
    Field("kind", "category", ("a", "b", "c"), may_be_empty=True),
]
CELLS = {
    "real": [None, *(Fraction(k, 4) for k in range(-3, 8))],
    "whole": [-1, 0, 1, 2],
    "bit": [0, 1],
    "kind": [None, "a", "b", "c"],
}


def random_test(random):
    field = random.choice(FIELDS)
    if random.random() < 0.1:
        return IsEmpty(field.name)
    if field.categories:
        return OneOf(field.name, tuple(random.sample(field.categories, random.randint(0, 3))))
    if field.type == "boolean" and random.random() < 0.5:
        return Flag(field.name)
    weight = Fraction(random.choice([1, 1, -1, 2]))
    bound = weight * random.choice(HALVES)
    return Compare(((field.name, weight),), random.choice(list(RELATIONS)), bound)


def random_tree(random, tests, depth):
    if depth == 0 or random.random() < 0.15:
        return Leaf(Fraction(random.randint(-3, 3), random.choice([1, 2, 3])))
    sides = [random_tree(random, tests, depth - 1) for _ in range(2)]
    return Branch(random.choice(list(tests)), *sides)


def value_of(tree, tests, row):
    while isinstance(tree, Branch):
        tree = tree.then if holds(tests[tree.signal], row) else tree.otherwise
    return tree.constant


def bit_of(bands, cell):
    if cell is None:
        return bands.empty
    return 1 << bands.band_of(bands.field.categories.index(cell) if isinstance(cell, str) else cell)


def bands_for(tests):
    return [Bands(x, [t for t in tests if columns_of(t) == (x.name,)]) for x in FIELDS]


@pytest.mark.parametrize("seed", range(10))
def test_a_test_holds_on_just_its_bands_and_every_band_has_a_cell(seed):
    random = Random(seed)
    tests = [random_test(random) for _ in range(20)]
    for bands in bands_for(tests):
        name = bands.field.name
        for test, cell in product(tests, CELLS[name]):
            if columns_of(test) == (name,):
                assert bool(bands.where(test) & bit_of(bands, cell)) == holds(test, {name: cell})
        assert sum({bit_of(bands, cell) for cell in CELLS[name]}) == bands.all


def test_bands_as_stretches_of_numbers_and_back():
    one, two = Fraction(1), Fraction(2)
    bands = Bands(FIELDS[0], [cut("real", "<", one), cut("real", ">", one), cut("real", ">=", two)])
    assert list(bands.runs(bands.all)) == [(None, None)]
    assert list(bands.runs(0b1010)) == [((one, False), (one, True)), ((two, False), None)]
    assert list(bands.runs(0b10110)) == [((one, False), (two, False))]
    ranges = [Range(), Range(one, one), Range(one, two), Range(None, one), Range(two, one)]
    assert [bands.meeting(each) for each in ranges] == [0b1111, 0b10, 0b1110, 0b11, 0]


def test_cuts_that_only_fractions_tell_apart_keep_their_order():
    close = [1 + Fraction(k, 10**30) for k in (2, 0, 1)]
    bands = Bands(FIELDS[0], [cut("real", ">=", each) for each in close])
    assert [bands.band_of(each) for each in close] == [3, 1, 2]


def test_a_sum_of_cells_is_no_test_for_bands():
    one = Fraction(1)
    assert all(map(is_on_one_column, [Flag("a"), cut("a", "<", one)]))
    others = [(("a", one), ("b", one)), (("a", Fraction(0)),)]
    assert not any(is_on_one_column(Compare(weights, "<", one)) for weights in others)
    assert not is_on_one_column(Compare((("a", one),), "<", one, per="b"))


@pytest.mark.parametrize("seed", range(60))
def test_the_boxes_hold_just_the_pairs_of_rows_that_meet_the_needs(seed):
    """The second row has another cell in one column, which may have to be no lower."""
    random = Random(seed)
    tests = {f"t{k}": random_test(random) for k in range(8)}
    trees = [random_tree(random, tests, 3) for _ in range(random.randint(1, 4))]
    others = random.choice([trees, trees, [random_tree(random, tests, 2) for _ in trees]])
    bands, names, moved = bands_for(tests.values()), list(CELLS), random.randrange(4)
    is_raised = moved < 3 and random.random() < 0.7
    space = Space([*bands, bands[moved]], [(moved, 4)] * is_raised)
    box = tuple(x.filled if is_raised and x is bands[moved] else x.all for x in space.axes)
    axes = {name: names.index(columns_of(test)[0]) for name, test in tests.items()}
    before = {name: (k, bands[k].where(tests[name])) for name, k in axes.items()}
    after = {name: (4 if k == moved else k, mask) for name, (k, mask) in before.items()}
    factor = Fraction(random.choice([-1, -1, -1, 2]))
    first, second = Summand(Fraction(1), trees, before), Summand(factor, others, after)
    leasts, is_strict = [random.choice([0, 0, *HALVES]) for _ in range(2)], random.random() < 0.5
    needs = [
        Need(list(pieces_of(space, box, first, second)), leasts[0], is_strict),
        Need(list(pieces_of(space, box, second)), leasts[1] - 2),
    ]
    found = list(Search(space, needs).boxes(box))
    for cells in random.sample(list(product(*CELLS.values(), CELLS[names[moved]])), 150):
        if is_raised and (None in (cells[moved], cells[4]) or cells[moved] > cells[4]):
            continue
        row = dict(zip(names, cells, strict=False))
        own = factor * sum(value_of(x, tests, row | {names[moved]: cells[4]}) for x in others)
        both = own + sum(value_of(x, tests, row) for x in trees)
        is_met = (both > leasts[0] if is_strict else both >= leasts[0]) and own >= leasts[1] - 2
        bits = list(map(bit_of, space.axes, cells))
        assert sum(all(map(int.__and__, bits, each)) for each in found) == is_met


BIT = Space([Bands(FIELDS[2], [])])


def step(off, on):
    return [(((0, 0b01),), Fraction(off)), (((0, 0b10),), Fraction(on))]


def boxes(*terms, least=0, **more):
    return sorted(Search(BIT, [Need(terms, Fraction(least), **more)]).boxes((0b11,)))


def test_a_sum_within_the_slack_is_kept_though_it_is_too_small():
    assert boxes(step(-2, -1)) == []
    assert boxes(step(-2, -1), slack=Fraction(1)) == [(0b10,)]
    assert boxes(step(1, 2)) == [(0b11,)]
    assert boxes(step(1, 2), slack=Fraction(3, 2)) == [(0b01,), (0b10,)]


def test_no_slack_helps_where_a_gain_is_needed_and_no_term_gains():
    more = {"is_strict": True, "slack": Fraction(5), "needs_a_gain": True}
    assert boxes(step(0, -1), step(0, 0), **more) == []
    assert boxes(step(0, -1), step(0, Fraction(1, 10**40)), **more) == [(0b10,)]


def test_values_with_no_common_scale_are_rounded_up():
    thirds = [step(0, Fraction(1, 3**k)) for k in (1, 50)]
    assert boxes(*thirds, least=Fraction(1, 3) + Fraction(1, 3**50)) == [(0b10,)]
    assert boxes(*thirds, least=Fraction(1, 3) + Fraction(1, 10**9)) == []


def test_a_sum_of_no_terms_is_zero():
    assert (boxes(), boxes(is_strict=True)) == ([(0b11,)], [])


def test_numbers_that_a_machines_integers_cannot_add_are_undecided():
    with pytest.raises(npn.Undecided):
        boxes(step(0, 2**62))


def test_an_unfinished_search_bounds_what_it_has_left():
    search = Search(BIT, [Need([step(3, 4)], Fraction(0), slack=Fraction(7, 2))])
    assert [search.most(0) for _ in search.boxes((0b11,))] == [4, 3]
    assert search.most(0) is None
