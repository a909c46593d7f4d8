"""Targets from text, and truth tables that are worked out with none of the code under test."""

from itertools import product

from npn import Input, Network, Unit
from npn_spec import Task


def target(*units, **types):
    """Each unit is (weights, threshold), and they are named u1, u2, ... Inputs a to d are bits."""
    made = [Unit(f"u{k}", *unit) for k, unit in enumerate(units, 1)]
    inputs = [Input(name, types.get(name, "boolean")) for name in "abcd"]
    return Network(inputs, made, made[-1].name)


def on_bits(*units, **types):
    return Task(target(*units, **types), tuple(product((0, 1), repeat=4)))


def label(network, row):
    values = dict(zip(network.names, row, strict=True))
    for unit in network.units:
        total = sum(weight * values[source] for source, weight in unit.weights.items())
        values[unit.name] = int(total >= unit.threshold)
    return values[network.output]


def domains(task):
    columns = zip(task.target.inputs, zip(*task.sample, strict=True), strict=True)
    return [[0, 1] if each.type == "boolean" else sorted(set(cells)) for each, cells in columns]


def truth_table(task):
    return {row: label(task.target, row) for row in product(*domains(task))}


def functions_left(table, group):
    """How many different functions of the other columns are left, once the group is set."""
    left = {}
    for row, value in table.items():
        left.setdefault(tuple(row[k] for k in group), []).append(value)
    return len(set(map(tuple, left.values())))
