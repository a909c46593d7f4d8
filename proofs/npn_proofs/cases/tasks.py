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
from npn.network.model import Network
from npn.network.picture import lay_out, svg_text
from npn.network.text import rows_text
from npn_proofs.cases.kind import Drawing, DrawnKind
from npn_proofs.cases.random_tasks import tasks
from npn_proofs.cases.shrinking import smaller_tasks
from npn_spec.tasks import Task


class Tasks(DrawnKind[Task]):
    def strategy(self) -> st.SearchStrategy[Task]:
        return tasks()

    def smaller(self, case: Task) -> Iterator[Task]:
        return smaller_tasks(case)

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
                rows.append(_row(row, target))
        return Task(target, tuple(rows))

    def text(self, case: Task) -> str:
        labels = case.target.predict(case.table).tolist()
        return f"{case.target}\n\n{rows_text(case.target.names, case.rows, labels)}"


def drawings(document: Mapping[str, Any]) -> list[Drawing]:
    """The target, if the stored case is a task."""
    if "sample" not in document:
        return []
    target = Tasks().from_json(document).target
    return [Drawing("The target", svg_text(lay_out(target.units, target.output), paper=False))]


def _row(document: object, target: Network) -> tuple[Fraction, ...]:
    row = tuple(map(exact, fields(document, **dict.fromkeys(target.names, object))))
    for column, each in enumerate(target.inputs):
        value = row[column]
        fits = {"boolean": value in (0, 1), "integer": value.denominator == 1, "real": True}
        if not fits[each.type]:
            raise InvalidInput(f"{each.name!r} is {each.type}, but its value is {value}")
    return row
