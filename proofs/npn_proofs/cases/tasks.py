"""A target network with a sample, for claims about a learner."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from fractions import Fraction
from typing import Any

from hypothesis import strategies as st

from npn.data.numbers import exact, number_json
from npn.errors import InvalidInput
from npn.files import fields, located
from npn.network.document import from_document, to_document
from npn.network.model import Network, used_inputs, used_units
from npn.network.parts import Unit
from npn.network.picture import lay_out, svg_text
from npn.network.text import rows_text
from npn.network.tidy import renamed
from npn_proofs.cases.kind import Drawing, DrawnKind
from npn_proofs.cases.random_networks import build_network, networks, rarely, samples
from npn_spec.tasks import Task


class Tasks(DrawnKind[Task]):
    def strategy(self) -> st.SearchStrategy[Task]:
        return tasks()

    def smaller(self, case: Task) -> Iterator[Task]:
        for simpler in (
            _with_an_input_fixed,
            _without_a_unit,
            _with_fewer_rows,
            _with_a_smaller_unit,
            _with_a_smaller_value,
        ):
            yield from simpler(case)

    def to_json(self, case: Task) -> dict[str, Any]:
        target = case.target
        rows = [dict(zip(target.names, map(number_json, row), strict=True)) for row in case.rows]
        return {"network": to_document(target.inputs, target.units, target.output), "sample": rows}

    def from_json(self, document: object) -> Task:
        network, sample = fields(document, network=dict, sample=list)
        with located("network"):
            target = Network(*from_document(network))
            if not (target.is_nonoverlapping and target.inputs):
                raise InvalidInput("the target must be nonoverlapping, and have inputs")
        if not sample:
            raise InvalidInput("the sample has no rows")
        rows = []
        for number, row in enumerate(sample, 1):
            with located(f"row {number} of the sample"):
                rows.append(tuple(map(exact, fields(row, **dict.fromkeys(target.names, object)))))
        task = Task(target, tuple(rows))
        target.predict(task.table)  # refuses a boolean input that is not 0 or 1
        return task

    def text(self, case: Task) -> str:
        labels = case.target.predict(case.table).tolist()
        return f"{case.target}\n\n{rows_text(case.target.names, case.rows, labels)}"


def drawings(document: Mapping[str, Any]) -> list[Drawing]:
    """The target, if the stored case is a task."""
    if "sample" not in document:
        return []
    target = Tasks().from_json(document).target
    return [Drawing("The target", svg_text(lay_out(target.units, target.output), paper=False))]


@st.composite
def tasks(draw: st.DrawFn) -> Task:
    """Mostly targets that meet the premises of the paper's lemmas, with enough rows to show it."""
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


def _with_an_input_fixed(task: Task) -> Iterator[Task]:
    target, rows = task.target, task.rows
    for column, name in enumerate(target.names):
        for value in sorted({row[column] for row in rows}):
            projection = target.project({name: value})
            if inputs := used_inputs(projection):
                kept = [target.names.index(each.name) for each in inputs]
                network = Network(inputs, used_units(projection), projection.output)
                yield Task(network, tuple(tuple(row[k] for k in kept) for row in rows))


def _without_a_unit(task: Task) -> Iterator[Task]:
    """With a unit of one bit replaced by that bit."""
    target = task.target
    numbers = {each.name for each in target.inputs if each.type != "boolean"}
    for unit in target.units:
        if len(unit.weights) == 1 and numbers.isdisjoint(unit.weights):
            names = {unit.name: next(iter(unit.weights))}
            units = [renamed(each, names) for each in target.units if each is not unit]
            yield Task(
                Network(target.inputs, units, names.get(target.output, target.output)), task.rows
            )


def _with_fewer_rows(task: Task) -> Iterator[Task]:
    """Without a half of the rows, then without a quarter, and so on."""
    rows, size = task.rows, len(task.rows) // 2
    while size:
        for start in range(0, len(rows), size):
            yield Task(task.target, rows[:start] + rows[start + size :])
        size //= 2


def _with_a_smaller_unit(task: Task) -> Iterator[Task]:
    target = task.target
    for position, unit in enumerate(target.units):
        for simpler in _smaller_units(unit):
            units = [*target.units[:position], simpler, *target.units[position + 1 :]]
            yield Task(Network(target.inputs, units, target.output), task.rows)


def _with_a_smaller_value(task: Task) -> Iterator[Task]:
    rows = task.rows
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


def _smaller_numbers(number: Fraction) -> list[Fraction]:
    def size(n: Fraction) -> tuple[int, Fraction, bool]:
        return n.denominator, abs(n), n < 0

    nearby = {*map(Fraction, (0, 1, int(number), int(number / 2))), -number, number - 1, number + 1}
    return sorted((n for n in nearby if size(n) < size(number)), key=size)
