"""Terms on raw columns give what a library's trees and sums give on its features."""

import math
import random
from fractions import Fraction

import numpy as np
import pytest

from npn.errors import InvalidInput
from npn.formats.fitted import trees
from npn.formats.fitted.features import Unreadable, mark_of, raw
from npn.formats.fitted.floats import above, below, rounding_of_sum
from npn.formats.fitted.linear import weighted_sum
from npn.formats.fitted.trees import Builder, Tree, at_most, less_than, within
from npn.model.conditions import Field
from npn.model.model import Model
from npn.model.scores import Amount, nodes_of, term_at

pytestmark = pytest.mark.trusted

FIELD = Field("a", "real", may_be_empty=True)
A = raw(FIELD)
# Each feature, beside the same in plain Python.
FEATURES = [
    (A, lambda x: x),
    (A.then("*", -0.3).as_float32(), lambda x: float(np.float32(x * -0.3))),
    (A.filled(2.0).then("-", 0.1).then("/", 3.0), lambda x: ((x if x == x else 2.0) - 0.1) / 3),
    (A.then("+", 1.0).clipped(0.0, 2.0), lambda x: float(np.clip(x + 1, 0, 2))),
    (A.replaced({0.0: math.nan, 1.0: -2.0}), lambda x: {0: math.nan, 1: -2}.get(x, x)),
    (A.coded({1.0: 2.0, 3.0: 1.0}, 0.0, -1.0), lambda x: {1: 2, 3: 1}.get(x, 0) if x == x else -1),
    (mark_of(A), math.isnan),
]


def random_split(rng):
    feature, nan, bound = rng.randrange(len(FEATURES)), rng.random() < 0.5, rng.randint(-2, 4) / 2
    ranges = [(x, x + rng.choice([0, 0.5])) for x in rng.sample([-1.0, 0.0, 0.5, 1.0, 2.0], 3)]
    split, holds = rng.choice(
        [
            (at_most(feature, bound, nan), lambda y: y <= bound),
            (less_than(feature, bound, nan), lambda y: y < bound),
            (within(feature, ranges, nan), lambda y: any(a <= y <= b for a, b in ranges)),
        ]
    )
    return split, lambda x: nan if math.isnan(y := FEATURES[feature][1](x)) else holds(y)


def model_of(builder, score):
    return Model((FIELD,), builder.tests, (), Amount(), (tuple(score),))


def critical_cells(builder):
    bounds = {float(x.bound) for x in builder.tests.values() if hasattr(x, "bound")}
    bounds.update(k / 2 for k in range(-8, 9))
    return [math.nan, *(cell for x in bounds for cell in (below(x), x, above(x)))]


@pytest.mark.parametrize("seed", range(30))
def test_a_random_tree_sends_each_cell_to_its_leaf(seed):
    rng, builder = random.Random(seed), Builder([each for each, _ in FEATURES])
    splits, goes_left = zip(*(random_split(rng) for _ in range(15)), strict=True)
    nodes = range(31)
    tree = Tree([*splits, *[None] * 16], range(1, 63, 2), range(2, 64, 2), nodes)
    model = model_of(builder, builder.terms([tree]))

    def leaf(cell, node=0):
        return node if node >= 15 else leaf(cell, 2 * node + 2 - goes_left[node](cell))

    cells = critical_cells(builder)
    assert model.predict([[each] for each in cells]).tolist() == list(map(leaf, cells))


@pytest.mark.parametrize(("precision", "dtype"), [("float32", np.float32), ("float64", np.float64)])
@pytest.mark.parametrize("position", [2, 5, 6])
def test_a_weighted_sum_is_within_its_bound(position, precision, dtype):
    feature, plainly = FEATURES[position]
    builder, weight = Builder([feature]), dtype(-0.7)
    score, bound = weighted_sum(builder, [float(weight)], 0.25, precision)
    model = model_of(builder, score)
    for cell in [*critical_cells(builder), 1e15 / 7]:
        exact = Fraction(repr(cell)) if cell == cell else Fraction(0)
        (ours,) = model.scores_at({"a": exact, "a is empty": int(cell != cell)})
        theirs = float(dtype(float(weight) * plainly(cell)) + dtype(0.25))
        limit = term_at(bound, {"a": abs(exact)})
        assert abs(ours - Fraction(theirs)) <= limit < 10 * np.finfo(dtype).eps * (1 + abs(exact))


def test_the_bound_on_a_sum_is_nearly_reached():
    terms = np.float32([1] + [2**-24] * 99)  # each addition loses its whole term
    size = sum(map(Fraction, terms.tolist()))
    error = size - Fraction(float(np.cumsum(terms)[-1]))
    assert error <= rounding_of_sum(100, size, "float32") < error * Fraction(102, 100)


def chain(splits):
    """Each left child is a leaf."""
    count = 2 * len(splits) + 1
    nodes = [node for split in splits for node in (split, None)] + [None]
    return Tree(nodes, range(1, count + 1), range(2, count + 2), range(count))


def test_a_deep_tree_needs_no_recursion_and_equal_tests_have_one_name():
    builder = Builder([A, A])
    bounds = list(map(float, range(1500)))
    first = chain([at_most(0, each, False) for each in bounds])
    second = chain([less_than(1, above(each), False) for each in bounds])
    terms = builder.terms([first, second])
    assert [sum(1 for _ in nodes_of(each)) for each in terms] == [3001, 3001]
    assert len(builder.tests) == 1500


def test_a_tree_that_would_be_copied_too_often_is_refused(monkeypatch):
    monkeypatch.setattr(trees, "MOST_COPIES", 100)
    builder = Builder([raw(Field(name, "real")) for name in "abcdefgh"])
    with pytest.raises(Unreadable):
        builder.terms([chain([within(k, [(1.0, 1.0)], False) for k in range(8)])])


@pytest.mark.parametrize(
    "damage",
    [
        {"lefts": [0, 0, 0]},
        {"lefts": [2, 0, 0]},
        {"rights": [3, 0, 0]},
        {"values": [0, math.inf, 0]},
        {"values": [0]},
        {"splits": [at_most(1, 0.0, True), None, None]},
    ],
)
def test_a_damaged_tree_is_refused(damage):
    with pytest.raises(InvalidInput):
        Builder([A]).terms([chain([at_most(0, 0.0, True)])._replace(**damage)])
