"""The cases that are one step simpler than a task or a sample, the boldest step first."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction
from typing import TypeAlias

from npn.model.network.network import Network, used_inputs, used_units
from npn.model.network.tidy import renamed
from npn.model.units import Input, Unit
from npn_spec.samples import Sample
from npn_spec.structure import Value
from npn_spec.tasks import Task

Rows: TypeAlias = tuple[tuple[int, ...], ...]
_FEW_ROWS = 20
"""In a longer sample, the time is better spent on dropping rows than on simpler values."""
_STEPS = 8


def smaller_samples(sample: Sample) -> Iterator[Sample]:
    for rows, labels in _one_step_smaller(sample.rows, sample.labels):
        if rows and len(rows[0]) in sample.widths and len(set(rows)) == len(rows):
            yield type(sample)(rows, labels)


def _one_step_smaller(
    rows: Rows, labels: tuple[int, ...]
) -> Iterator[tuple[Rows, tuple[int, ...]]]:
    """Without a row, without a column, or with one value lower."""
    for k in range(len(rows)):
        yield rows[:k] + rows[k + 1 :], labels[:k] + labels[k + 1 :]
    for column in range(len(rows[0])):
        yield tuple(row[:column] + row[column + 1 :] for row in rows), labels
        for k, row in enumerate(rows):
            if row[column]:
                lower = (*row[:column], row[column] - 1, *row[column + 1 :])
                yield (*rows[:k], lower, *rows[k + 1 :]), labels


def smaller_tasks(task: Task, *, keeps_a_table: bool = False) -> Iterator[Task]:
    if keeps_a_table:  # no step may drop a row or change a value, and there are very many of those
        for each in _with_an_input_fixed(task):
            yield Task(each.target, tuple(dict.fromkeys(each.sample)))
        steps = [_without_a_unit, _with_a_smaller_unit]
    else:
        steps = [
            _with_an_input_fixed,
            _without_a_unit,
            _with_fewer_rows,
            _with_a_smaller_unit,
            _with_a_smaller_value,
        ]
    for step in steps:
        yield from step(task)


def by_position(task: Task) -> Task:
    """With the inputs named x0, x1, ..., as a learner will name the columns of an array."""
    target = task.target
    names = {name: f"x{k}" for k, name in enumerate(target.names)}
    names |= {unit.name: f"u{k}" for k, unit in enumerate(target.units, 1)}
    inputs = [Input(names[each.name], each.type) for each in target.inputs]
    units = [renamed(unit, names) for unit in target.units]
    return Task(Network(inputs, units, names[target.output]), task.sample)


def _with_an_input_fixed(task: Task) -> Iterator[Task]:
    """First without the inputs that are then unread too; then with them, as the fault may need."""
    target, rows = task.target, task.sample
    for column, name in enumerate(target.names):
        for value in _a_few(sorted({row[column] for row in rows})):
            projection = target.project({name: value})
            for inputs in dict.fromkeys([tuple(used_inputs(projection)), projection.inputs]):
                if kept := [target.names.index(each.name) for each in inputs]:
                    network = Network(inputs, used_units(projection), projection.output)
                    yield Task(network, tuple(tuple(row[k] for k in kept) for row in rows))


def _a_few(values: list[Value]) -> list[Value]:
    """Both ends, and some between. A long sample has too many to try them all."""
    last = len(values) - 1
    return [values[k] for k in sorted({last * step // _STEPS for step in range(_STEPS + 1)})]


def _without_a_unit(task: Task) -> Iterator[Task]:
    """With a unit of one bit replaced by that bit."""
    target = task.target
    numbers = {each.name for each in target.inputs if each.type != "boolean"}
    for unit in target.units:
        if len(unit.weights) == 1 and numbers.isdisjoint(unit.weights):
            names = {unit.name: next(iter(unit.weights))}
            units = [renamed(each, names) for each in target.units if each is not unit]
            yield Task(
                Network(target.inputs, units, names.get(target.output, target.output)), task.sample
            )


def _with_fewer_rows(task: Task) -> Iterator[Task]:
    """Without a half of the rows, then without a quarter, and so on."""
    rows, size = task.sample, len(task.sample) // 2
    while size:
        for start in range(0, len(rows), size):
            yield Task(task.target, rows[:start] + rows[start + size :])
        size //= 2


def _with_a_smaller_unit(task: Task) -> Iterator[Task]:
    target = task.target
    for position, unit in enumerate(target.units):
        for simpler in _smaller_units(unit):
            units = [*target.units[:position], simpler, *target.units[position + 1 :]]
            yield Task(Network(target.inputs, units, target.output), task.sample)


def _with_a_smaller_value(task: Task) -> Iterator[Task]:
    rows = task.sample
    if len(rows) > _FEW_ROWS:
        return
    for position, row in enumerate(rows):
        for column, value in enumerate(row):
            for number in _smaller_numbers(value):
                changed = (*row[:column], number, *row[column + 1 :])
                yield Task(task.target, (*rows[:position], changed, *rows[position + 1 :]))


def _smaller_units(unit: Unit) -> Iterator[Unit]:
    for threshold in _smaller_numbers(unit.threshold):
        yield Unit(unit.name, unit.weights, threshold)
    for source, weight in unit.weights.items():
        for smaller in filter(None, _smaller_numbers(weight)):
            for threshold in (unit.threshold, unit.threshold + smaller - weight):
                yield Unit(unit.name, {**unit.weights, source: smaller}, threshold)


def _smaller_numbers(number: Fraction | int) -> list[Fraction]:
    def size(n: Fraction) -> tuple[int, Fraction, bool]:
        return n.denominator, abs(n), n < 0

    nearby = map(Fraction, {0, 1, int(number), int(number / 2), -number, number - 1, number + 1})
    return sorted((n for n in nearby if size(n) < size(Fraction(number))), key=size)
