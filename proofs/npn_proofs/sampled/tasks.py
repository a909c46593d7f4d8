"""Targets with samples for the learner: how they are drawn, and how a failing one is shrunk."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction

from hypothesis import strategies as st

from npn.data.numbers import exact
from npn.network.model import Network, used_inputs, used_units
from npn.network.parts import Unit
from npn.network.tidy import renamed
from npn_proofs.sampled.networks import build_network, rarely
from npn_proofs.strategies import networks, samples
from npn_spec.tasks import Task


@st.composite
def tasks(draw: st.DrawFn) -> Task:
    random = draw(st.randoms(use_true_random=True))
    is_tiny = rarely(random.choice, 15)
    if is_tiny or rarely(random.choice, 5):
        target = draw(networks(min_inputs=1 if is_tiny else 5, max_inputs=7))
    else:
        target = build_network(random.choice, 5, ("real", "real", "boolean"), with_vote=True)
    rows = draw(samples(target, min_rows=1 if is_tiny else 40, max_rows=8 if is_tiny else 60))
    return Task(target, tuple(tuple(map(exact, row)) for row in rows))


def varied_tasks() -> st.SearchStrategy[Task]:
    """Those that meet the paper's lemmas, and as many of any shape and size."""

    def with_rows(target: Network) -> st.SearchStrategy[Task]:
        rows = samples(target, max_rows=60)
        return rows.map(lambda drawn: Task(target, tuple(tuple(map(exact, r)) for r in drawn)))

    return tasks() | networks().flatmap(with_rows)


def smaller_tasks(task: Task) -> Iterator[Task]:
    """Tasks one step simpler, the boldest first."""
    target, rows = task.target, task.rows
    for column, name in enumerate(target.names):
        for value in sorted({row[column] for row in rows}):
            projection = target.project({name: value})
            if inputs := used_inputs(projection):
                kept = [target.names.index(each.name) for each in inputs]
                network = Network(inputs, used_units(projection), projection.output)
                yield Task(network, tuple(tuple(row[k] for k in kept) for row in rows))
    yield from (Task(network, rows) for network in _without_a_unit(target))
    size = len(rows) // 2
    while size:
        yield from (Task(target, rows[:at] + rows[at + size :]) for at in range(0, len(rows), size))
        size //= 2
    for position, unit in enumerate(target.units):
        for simpler in _smaller_units(unit):
            units = [*target.units[:position], simpler, *target.units[position + 1 :]]
            yield Task(Network(target.inputs, units, target.output), rows)
    for position, row in enumerate(rows):
        for column, value in enumerate(row):
            for number in _smaller_numbers(value):
                changed = (*row[:column], number, *row[column + 1 :])
                yield Task(target, (*rows[:position], changed, *rows[position + 1 :]))


def _without_a_unit(target: Network) -> Iterator[Network]:
    """With a unit of one bit replaced by that bit."""
    numbers = {each.name for each in target.inputs if each.type != "boolean"}
    for unit in target.units:
        if len(unit.weights) == 1 and numbers.isdisjoint(unit.weights):
            names = {unit.name: next(iter(unit.weights))}
            units = [renamed(each, names) for each in target.units if each is not unit]
            yield Network(target.inputs, units, names.get(target.output, target.output))


def _smaller_units(unit: Unit) -> Iterator[Unit]:
    for threshold in _smaller_numbers(unit.threshold):
        yield Unit(unit.name, unit.weights, threshold)
    for source, weight in unit.weights.items():
        for smaller in filter(None, _smaller_numbers(weight)):
            for threshold in (unit.threshold, unit.threshold + smaller - weight):
                yield Unit(unit.name, {**unit.weights, source: smaller}, threshold)


def _smaller_numbers(number: Fraction) -> list[Fraction]:
    def size(n: Fraction) -> tuple[int, Fraction, bool]:
        return n.denominator, abs(n), n < 0

    nearby = {*map(Fraction, (0, 1, int(number), int(number / 2))), -number, number - 1, number + 1}
    return sorted((n for n in nearby if size(n) < size(number)), key=size)
