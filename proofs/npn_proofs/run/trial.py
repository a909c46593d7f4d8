"""One run of a user's learner, watched from the oracle's side. This runs in a worker process."""

from __future__ import annotations

import os
import sys
from collections.abc import Iterator
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from npn.data.containers import as_table
from npn.data.numbers import number_text
from npn.errors import InvalidInput
from npn.network.model import Network, evaluate
from npn.oracles.python_code import error_text, load_object
from npn_spec.tasks import Task


@cache
def _learner(reference: str) -> Any:
    os.dup2(2, 1)  # what the learner prints is no result
    return load_object(reference)


def load(reference: str) -> None:
    if not callable(_learner(reference)):
        raise InvalidInput(f"{reference} is not a function")


def faults(reference: str, task: Task, max_queries: int | None) -> dict[str, str]:
    """For each requirement that the learner breaks, how."""
    is_whole = all(value.denominator == 1 for row in task.rows for value in row)
    rows = np.array(task.rows, np.int64 if is_whole else np.float64)
    oracle = _Oracle(task, rows, max_queries)
    try:
        network = _learner(reference)(rows.copy(), oracle)
    except BaseException as error:
        raised = error_text(error, reference.rpartition(":")[0])
        return oracle.faults or {"returns": f"it raised {raised}"}
    finally:
        sys.stdout.flush()
    return oracle.faults | dict(_network_faults(network, task, rows))


class _Oracle:
    def __init__(self, task: Task, rows: NDArray[Any], max_queries: int | None) -> None:
        self._target, self._max_queries, self._queries = task.target, max_queries, 0
        self._seen = as_table(rows, task.target.names).columns
        self.faults: dict[str, str] = {}

    def __call__(self, batch: object) -> NDArray[np.int64]:
        table = as_table(batch, self._target.names, only=self._target.names)
        for name, column in table.columns.items():
            if (is_unseen := ~np.isin(column, self._seen[name])).any():
                value = number_text(table.row(int(np.argmax(is_unseen)))[name])
                self.faults.setdefault("domain", f"it asked about {name} = {value}")
        self._queries += table.height
        if self._max_queries is not None and self._queries > self._max_queries:
            self.faults.setdefault("budget", f"it asked about over {self._max_queries:,} rows")
            raise InvalidInput("the budget of queries is spent")
        return evaluate(self._target, table).astype(np.int64)


def _network_faults(network: object, task: Task, rows: NDArray[Any]) -> Iterator[tuple[str, str]]:
    if not isinstance(network, Network):
        yield "returns", f"it returned a {type(network).__name__}"
        return
    network = Network(network.inputs, network.units, network.output)  # without a subclass's methods
    if not network.is_nonoverlapping:
        yield "nonoverlapping", f"it returned {'; '.join(str(network).splitlines())}"
    try:
        by_name = set(network.names) <= set(task.target.names)
        labels = network.predict(as_table(rows, task.target.names) if by_name else rows)
    except InvalidInput as error:
        yield "agrees", f"its network cannot read the sample: {error}"
        return
    if (is_wrong := labels != task.target.predict(rows)).any():
        row = int(np.argmax(is_wrong))
        yield "agrees", f"its network gives row {row + 1} the label {labels[row]}"
