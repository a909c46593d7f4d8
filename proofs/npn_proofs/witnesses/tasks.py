"""A target with its sample, in a witness file and on the screen."""

from __future__ import annotations

from typing import Any

from npn.data.numbers import exact, number_json
from npn.errors import InvalidInput
from npn.files import fields, located
from npn.network.document import from_document, to_document
from npn.network.model import Network
from npn.network.text import rows_text
from npn_spec.tasks import Task


def to_json(task: Task) -> dict[str, Any]:
    target = task.target
    return {
        "network": to_document(target.inputs, target.units, target.output),
        "sample": [
            dict(zip(target.names, map(number_json, row), strict=True)) for row in task.rows
        ],
    }


def from_json(document: object) -> Task:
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


def text(task: Task) -> str:
    labels = task.target.predict(task.table).tolist()
    return f"{task.target}\n\n{rows_text(task.target.names, task.rows, labels)}"
