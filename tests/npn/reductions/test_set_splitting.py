"""From set splitting to QUADRANT, on to cascades, and all the way back."""

from itertools import combinations

import pytest

import npn
from npn import reductions

TRIANGLE = [{0, 1}, {1, 2}, {0, 2}]


def subsets(items):
    return [set(each) for size in range(len(items) + 1) for each in combinations(items, size)]


def splits(colour, sets):
    return all(each & colour and each - colour for each in sets)


def fits(network, examples):
    return list(network.predict(examples.rows)) == list(examples.labels)


def trained(examples):
    try:
        return npn.fit(*examples, "cascade").network
    except npn.NoFit:
        return None


def test_just_the_colours_that_split_give_a_quadrant_and_they_come_back():
    for sets in combinations([each for each in subsets(range(4)) if len(each) > 1], 2):
        for colour in subsets(range(4)):
            quadrant = reductions.quadrant_from_splitting(colour, 4)
            if splits(colour, sets):
                assert reductions.splitting_from_quadrant(quadrant, sets, 4) == colour
            else:
                with pytest.raises(npn.InvalidInput):
                    reductions.splitting_from_quadrant(quadrant, sets, 4)


@pytest.mark.parametrize(
    ("sets", "elements"),
    [
        (TRIANGLE, 3),
        (TRIANGLE[:2], 3),
        ([{0, 1, 2}, {0, 1}], 3),
        ([], 1),
        ([{0, 1}, {1, 2}, {2, 3}, {0, 3}], 4),
        ([{0, 1}, {1, 2}, {2, 3}, {0, 3}, {0, 2}], 4),
    ],
)
def test_a_2_cascade_can_be_trained_just_if_the_sets_split(sets, elements):
    examples = reductions.quadrant_examples(sets, elements)
    cascade = trained(reductions.cascade_examples(examples))
    assert (cascade is not None) == any(splits(each, sets) for each in subsets(range(elements)))
    if cascade is not None:
        quadrant = reductions.quadrant_from_cascade(cascade, examples)
        assert splits(reductions.splitting_from_quadrant(quadrant, sets, elements), sets)


def test_colours_go_to_a_3_cascade_and_back():
    sets = [{0, 1}, {1, 2, 3}, {0, 3}]
    examples = reductions.quadrant_examples(sets, 4)
    for_two = reductions.cascade_examples(examples)
    two = reductions.cascade_from_quadrant(reductions.quadrant_from_splitting({0, 2}, 4), 4)
    three = reductions.longer_cascade(two, for_two)
    assert fits(three, reductions.longer_cascade_examples(for_two))
    quadrant = reductions.quadrant_from_cascade(
        reductions.shorter_cascade(three, for_two), examples
    )
    assert splits(reductions.splitting_from_quadrant(quadrant, sets, 4), sets)


@pytest.mark.parametrize(
    ("sets", "elements"),
    [([set()], 2), ([[1, 1]], 2), ([{0, 2}], 2), (["ab"], 2), ([0, 1], 2), ([], 0), ([], 1.5)],
)
def test_what_is_no_instance_is_refused(sets, elements):
    with pytest.raises(npn.InvalidInput):
        reductions.quadrant_examples(sets, elements)
