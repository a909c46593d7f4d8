"""What a task says of its target is what the truth table says."""

from fractions import Fraction
from itertools import combinations, product
from random import Random

import numpy as np
import pytest

from npn import Input, Network, Unit
from npn_proofs.strategies import every_task
from npn_spec import Task, structure
from tests.proofs.algorithms.tables import (
    domains,
    functions_left,
    on_bits,
    target,
    truth_table,
)
from tests.refusals import refused_naming

pytestmark = pytest.mark.trusted

VALUES = {"boolean": [0, 1], "integer": [-2, 0, 1, 3], "real": [Fraction(k, 4) for k in (-3, 1, 6)]}
WEIGHTS = [-2, -1, Fraction(-1, 2), 1, Fraction(3, 2), 2, 3]


def random_task(seed):
    """Any tree over bits and numbers, perhaps with unread inputs, or with constant units."""
    random = Random(seed)
    inputs = [Input(f"x{k}", random.choice(list(VALUES))) for k in range(random.randint(2, 5))]
    loose = {each.name: VALUES[each.type] for each in inputs if random.random() < 0.95}
    units = []
    while len(loose) > 1 or not units:
        sources = random.sample(list(loose), min(random.choice([1, 2, 2, 3]), len(loose)))
        weights = {source: random.choice(WEIGHTS) for source in sources}
        terms = [[weights[source] * each for each in loose.pop(source)] for source in sources]
        sums = sorted(set(map(sum, product(*terms))))
        units.append(Unit(f"u{len(units)}", weights, random.choice(sums[1:] * 9 + sums[:1])))
        loose[units[-1].name] = [0, 1]
    rows = [tuple(random.choice(VALUES[each.type]) for each in inputs) for _ in range(5)]
    return Task(Network(inputs, units, units[-1].name), tuple(rows))


def groups_of(task):
    columns = range(len(task.target.inputs))
    return [group for size in range(len(columns) + 1) for group in combinations(columns, size)]


def test_relevance_and_one_bit_are_those_of_the_truth_table():
    met = set()
    for task in map(random_task, range(60)):
        table = truth_table(task)
        for group in groups_of(task):
            met.add(left := min(functions_left(table, group), 3))
            assert task.acts_as_one_bit(iter(group)) is (left <= 2), (task, group)
            assert len(group) != 1 or task.is_relevant(*group) is (left > 1), (task, group)
        assert task.queries == 0
    assert met == {1, 2, 3}


def test_a_row_justifies_a_column_if_the_truth_table_differs_at_its_two_ends():
    met = set()
    for task in map(random_task, range(30)):
        table = truth_table(task)
        for row, array in zip(task.sample, task.rows, strict=True):
            for k, values in enumerate(domains(task)):
                low, high = (table[*row[:k], end, *row[k + 1 :]] for end in (values[0], values[-1]))
                met.add(low != high)
                assert task.justifies(row, k) is task.justifies(array, k) is (low != high)
        assert task.queries == 0
    assert met == {False, True}


def test_a_row_is_justified_in_exact_numbers():
    large = 2**60
    task = on_bits(({"b": 1, "c": 1}, large + 1), a="real", b="integer")
    assert task.justifies([0.5, large, 0, 0], 2)


def with_numbers(task):
    """The same formula, where each input is a number with a cut-off of its own."""
    names, units = task.target.names, task.target.units
    cut_offs = [Unit(name, {f"n{name}": -2}, -1) for name in names]
    inputs = [Input(f"n{name}", "real") for name in names]
    rows = tuple((value,) * len(names) for value in VALUES["real"])
    return Task(Network(inputs, [*cut_offs, *units], task.target.output), rows)


@pytest.mark.parametrize("form", [lambda task: task, with_numbers], ids=["bits", "numbers"])
def test_under_ands_and_ors_siblings_are_the_relevant_pairs_that_act_as_one_bit(form):
    met = set()
    for task in map(form, every_task(min_inputs=4, max_inputs=4, gates=["and", "or"])[::29]):
        table = truth_table(task)
        for pair in combinations(range(4), 2):
            are_relevant = all(functions_left(table, [k]) > 1 for k in pair)
            met.add(expected := are_relevant and functions_left(table, pair) == 2)
            assert task.are_siblings(*pair) is expected, (task.target, pair)
    assert met == {False, True}


AND, OR = ({"a": 1, "b": 1}, 2), ({"a": 1, "b": 1}, 1)


@pytest.mark.parametrize(
    ("units", "types", "pairs"),
    [
        ([AND, ({"u1": 1, "c": 1}, 2)], {}, "ab ac bc"),
        ([OR, ({"u1": 1, "c": -1}, 0), ({"u2": 1, "d": 1}, 2)], {}, "ab ac bc"),
        ([AND, ({"u1": 1, "c": 1}, 1), ({"u2": 1, "d": 1}, 2)], {}, "ab"),
        ([AND, ({"u1": 1}, 1), ({"u2": 1, "c": 1}, 2)], {}, "ab ac bc"),
        ([AND, ({"u1": "1/2", "c": 1}, "3/2")], {}, "ab ac bc"),
        ([AND, ({"u1": 0}, 0), ({"u2": 1, "c": 1}, 2)], {}, "ab"),
        ([AND, ({"u1": -1, "c": 1}, 1)], {}, "ab"),
        ([AND, ({"u1": -1}, 0), ({"u2": 1, "c": 1}, 2)], {}, "ab"),
        ([({"a": -1}, 0), ({"u1": 1, "b": 1, "c": 1}, 2)], {}, "ab ac bc"),
        ([AND, ({"u1": 1, "c": 1}, 2)], {"c": "real"}, "ab"),
        ([AND, ({"u1": 1, "c": 1, "d": 1}, 2)], {"a": "real"}, "ab cd"),
        ([({"a": 1}, 1)], {}, ""),
    ],
)
def test_siblings_feed_one_gate_of_the_target(units, types, pairs):
    task = on_bits(*units, **types)
    found = [(i, j) for i, j in product(range(4), repeat=2) if i <= j and task.are_siblings(i, j)]
    assert " ".join("abcd"[i] + "abcd"[j] for i, j in found) == pairs


def test_a_gate_is_an_and_or_an_or_just_if_its_truth_table_is():
    for weights in product([-2, 1, 3], [-1, 2], [1, 2]):
        sums = [np.dot(weights, row) for row in product((0, 1), repeat=3)]
        for threshold in (Fraction(k, 2) for k in range(-8, 17)):
            unit = Unit("u", dict(zip("abc", weights, strict=True)), threshold)
            kind = {1: "and", 7: "or"}.get(sum(int(s) >= threshold for s in sums), "threshold")
            assert structure.kind_of_gate(unit, "abc") == kind
            assert structure.kind_of_gate(unit, "ab") == "threshold"


@pytest.mark.parametrize(
    ("units", "gates", "depth"),
    [
        ([({}, 0)], [], 0),
        ([AND, ({"c": 1}, 1)], [], 0),
        ([AND, ({"u1": -1}, 0)], ["u1"], 1),
        ([AND, ({"c": 1, "d": 1}, 1), ({"u1": 1, "u2": 1}, 1)], ["u1", "u2", "u3"], 2),
        ([AND, ({"c": 1, "u1": 1}, 1), ({"u2": 1, "d": 1}, 1)], ["u1", "u2", "u3"], 3),
    ],
)
def test_only_used_units_of_several_sources_count_as_gates(units, gates, depth):
    network = target(*units)
    assert [unit.name for unit in structure.gates(network)] == gates
    assert structure.depth(network) == depth


@pytest.mark.parametrize("column", [-1, 4, "a", 1.0, True])
def test_a_column_is_a_position(column):
    task = on_bits(AND)
    for ask in (
        task.is_relevant,
        lambda k: task.justifies([0] * 4, k),
        lambda k: task.acts_as_one_bit([k]),
        lambda k: task.are_siblings(0, k),
    ):
        with refused_naming("0 to 3", repr(column)):
            ask(column)


def test_a_position_may_be_one_of_numpy():
    assert on_bits(AND).are_siblings(*np.arange(2)) is True
