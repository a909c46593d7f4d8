"""A user's learner as a claim that runs code. The learner is loaded only where it is run."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cache, partial
from typing import Any

import numpy as np
from hypothesis.errors import UnsatisfiedAssumption
from numpy.typing import NDArray

from npn.data.containers import sample_of
from npn.data.numbers import exact, number_text
from npn.errors import InvalidInput
from npn.formats.python_code import error_text, load_object
from npn.model.network.network import Network
from npn_proofs.witnesses.witness import NO_LIMIT
from npn_spec import Check, Task
from npn_spec.every_task import EveryTask
from npn_spec.run_claims import CASE_SECONDS, RunClaim


def learner_claim(
    reference: str,
    over: object = Task,
    *,
    max_queries: int | None = None,
    case_timeout: float | None = None,
) -> RunClaim:
    """To replay a witness, leave out `over`: any task will then do."""
    limits = {"max_queries": max_queries, "case_timeout": case_timeout}
    return RunClaim(
        id="learner",
        place=reference,
        summary="The learner fits each sample with a nonoverlapping network, by fair queries.",
        expect="bounded" if isinstance(over, EveryTask) else "tested",
        body=partial(_checks, reference, max_queries),
        prepare=partial(_learner, reference),
        over=over,
        case_timeout=case_timeout or CASE_SECONDS,
        limits=tuple((k, v) for k, v in limits.items() if v is not None and v < NO_LIMIT),
    )


@cache
def _learner(reference: str) -> Any:
    learner = load_object(reference)
    if not callable(learner):
        raise InvalidInput(f"{reference} is not a function")
    return learner


def _checks(reference: str, max_queries: int | None, task: Task) -> Iterator[Check]:
    oracle, raised = _Oracle(task, max_queries), None
    try:
        result = _learner(reference)(task.rows, oracle)
    except UnsatisfiedAssumption:
        raise
    except BaseException as error:
        result, raised = None, error_text(error, reference.rpartition(":")[0])
    yield _unless(oracle.stray, "queries use only values from their column of the sample")
    yield _unless(oracle.excess, "queries stay within the budget")
    if raised is not None and (oracle.stray or oracle.excess):
        return
    if not isinstance(result, Network):
        instead = f"it raised {raised}" if raised else f"it returned a {type(result).__name__}"
        yield _unless(instead, "the learner returns an npn.Network")
        return
    network = Network(result.inputs, result.units, result.output)  # without a subclass's methods
    overlap = None if network.is_nonoverlapping else "; ".join(str(network).splitlines())
    yield _unless(overlap and f"it returned {overlap}", "the result is nonoverlapping")
    yield _unless(_disagreement(network, task), "the result agrees with the sample")


def _unless(fault: str | None, requirement: str) -> Check:
    return Check(fault is None, requirement if fault is None else f"{requirement}, but {fault}")


class _Oracle:
    """The task's own, watched for a value that the sample lacks and for a spent budget."""

    def __init__(self, task: Task, max_queries: int | None) -> None:
        self._task, self._max_queries = task, max_queries
        self._seen = {
            name: set(column.tolist())
            for name, column in sample_of(task.rows, task.target.names).table().columns.items()
        }
        self.stray: str | None = None
        self.excess: str | None = None

    def __call__(self, batch: object) -> NDArray[np.int64]:
        names = self._task.target.names
        table = sample_of(batch, names).table(names)
        for name, column in table.columns.items():
            if self.stray is None and (unseen := set(column.tolist()) - self._seen[name]):
                self.stray = f"it asked about {name} = {number_text(exact(min(unseen)))}"
        if self._max_queries is not None and self._task.queries + table.height > self._max_queries:
            self.excess = f"it asked about over {self._max_queries:,} rows"
            raise InvalidInput("the budget of queries is spent")
        labels: NDArray[np.int64] = self._task.oracle(table)
        return labels


def _disagreement(network: Network, task: Task) -> str | None:
    table = sample_of(task.rows).table()  # over x0, x1, ..., since the learner sees no other names
    try:
        by_name = set(network.names) <= set(table.names)
        labels = network.predict(table if by_name else task.rows)
    except InvalidInput as error:
        return f"its network cannot read the sample: {error}"
    if not (is_wrong := labels != task.labels).any():
        return None
    row = int(np.argmax(is_wrong))
    return f"its network gives row {row + 1} the label {labels[row]}"
