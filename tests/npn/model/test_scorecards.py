"""A model that counts points has, as scores, the very same signals."""

from fractions import Fraction
from itertools import product

import pytest

import npn
from npn.model.conditions import Count, Field, Flag, Not, all_of, any_of, cut
from npn.model.rule.rule import Rule
from npn.model.scorecards import as_scores
from npn.model.scores import Branch, nodes_of

pytestmark = pytest.mark.trusted


def network(*units, numbers=()):
    """Each unit is a name, weights and a threshold. What they read of no unit is an input."""
    sources = dict.fromkeys(x for _, weights, _ in units for x in weights)
    names = [x for x in sources if x not in [name for name, _, _ in units]]
    inputs = [npn.Input(x, "integer" if x in numbers else "boolean") for x in names]
    return npn.load_model(npn.Network(inputs, [npn.Unit(*x) for x in units], units[-1][0]))


def check_on_all_rows(model):
    scores = as_scores(model)
    ranges = [range(2) if x.type == "boolean" else range(-3, 4) for x in model.fields]
    for row in product(*ranges):
        point = dict(zip(model.names, map(Fraction, row), strict=True))
        signals = model.signals_at(point)
        expected = [signals[name] == 1 for name in model.read_out.signals]
        assert [score > 0 for score in scores.scores_at(point)] == expected


@pytest.mark.parametrize("threshold", range(-3, 5))
def test_a_score_is_above_0_just_where_its_unit_fires(threshold):
    inner = ("u", {"a": 2, "b": -1, "c": 1, "d": -2}, threshold)
    check_on_all_rows(network(inner, ("out", {"u": 1.5, "a": -0.5}, 1)))
    check_on_all_rows(network(inner))


@pytest.mark.parametrize("weight", [-2, -0.5, 0.5, 2])
def test_a_unit_on_one_number_is_a_test(weight):
    test = ("u", {"n": weight, "m": 0}, 1)
    check_on_all_rows(network(test, numbers="nm"))
    check_on_all_rows(network(test, ("out", {"u": 1, "a": 1}, 2), numbers="nm"))


def test_each_case_of_a_rule_has_a_score_with_a_term_to_each_line():
    a, b, high = Flag("a"), Flag("b"), cut("n", ">", Fraction(1))
    card = Count(((2, all_of(a, high)), (-1, any_of(a, Not(b))), (1, high)), 1)
    fields = Field("a", "boolean"), Field("b", "boolean"), Field("n", "integer")
    model = npn.load_model(Rule(fields, ((card, "x"), (b, "y")), "z"))
    check_on_all_rows(model)
    assert [len(score) - 1 for score in as_scores(model).scores] == [3, 1]


@pytest.mark.parametrize(("weight", "threshold"), [(1, 2), (-1, 0)])
def test_a_line_asks_no_test_once_it_is_settled(weight, threshold):
    model = network(("u", {"a": weight, "b": weight}, threshold), ("out", {"u": 1}, 1))
    ((_, line),) = as_scores(model).scores
    assert [x.signal for x in nodes_of(line) if isinstance(x, Branch)] == ["a", "b"]


def test_there_are_none_for_a_sum_of_numbers_or_a_model_that_has_scores():
    assert as_scores(network(("u", {"n": 1, "a": 1}, 1), numbers="n")) is None
    assert as_scores(as_scores(network(("u", {"a": 1}, 1)))) is None


def chain(length, bottom):
    """A line of so many units, of which the lowest is an "or" of these inputs."""
    copies = [(f"u{k + 1}", {f"u{k}": 1}, 1) for k in range(length)]
    return network(("u0", dict.fromkeys(bottom, 1), 1), *copies)


@pytest.mark.parametrize(
    ("length", "width", "is_a_tree"),
    [(1, 64, True), (1, 65, False), (3, 16, True), (3, 17, False), (7, 1, True), (8, 1, False)],
)
def test_a_line_that_is_too_wide_or_too_deep_is_no_tree(length, width, is_a_tree):
    model = chain(length, [f"x{k}" for k in range(width)])
    assert (as_scores(model) is not None) == is_a_tree


def test_a_line_with_too_many_branches_is_no_tree():
    most = ("u", {f"x{k}": 1 for k in range(8)}, 4)
    assert as_scores(network(most, ("out", {"u": 1}, 1))) is None
