"""A whole run: from a sample and a black box to a rechecked network."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

from npn.errors import InvalidInput, Undecided
from npn.learner.events import Observer, ignore
from npn.learner.problem import Problem, Variable
from npn.learner.recursion import Method, repaired
from npn.network.model import Network, evaluate
from npn.network.native import as_table, container_like
from npn.network.parts import Input
from npn.network.table import Bits, Table, observed_type
from npn.oracles.black_box import BlackBox, by_batch
from npn.oracles.domain import encode, first_occurrences
from npn.oracles.labels import as_labels
from npn.oracles.membership import MembershipOracle

MAX_COLUMNS = 10_000
MAX_CELLS = 500_000_000


@dataclass(frozen=True, kw_only=True)
class Result:
    network: Network
    queries: int
    """The number of rows that the oracle was really asked about."""
    guarantee: Literal["sample", "pac", "exact"]
    """`sample`: right on every row of the sample. `pac`: probably nearly right on new rows."""


def learn(
    rows: object,
    oracle: Callable[[Any], object],
    labels: object = None,
    names: Sequence[str] | None = None,
) -> Result:
    """Find a nonoverlapping network that agrees with `oracle` on all `rows`.

    `rows` is a 2-D array-like or a data frame. `oracle` is given batches of the same kind, made
    only of values that occur in each column, and returns a label to a row. `labels`, if given,
    are trusted after a spot check. `names` names an array's columns, by default x0, x1, ...

    Raises `NotRepresentable` if the oracle's answers rule out every such network.
    """
    if not callable(oracle):
        raise InvalidInput("the oracle must be a function of a batch of rows, as `predict` is")
    if isinstance(names, str):
        raise InvalidInput("names must be a list of names, not one string")
    table = as_table(rows, None if names is None else list(names))
    if names is not None and tuple(names) != table.names:
        raise InvalidInput("a data frame names its own columns; rename them, and leave out names")
    known = None if labels is None else as_labels(labels, table.height, lambda r: f"row {r + 1}")
    return learn_table(table, by_batch(oracle, container_like(rows)), known)


def learn_table(
    table: Table,
    black_box: BlackBox,
    labels: Bits | None = None,
    *,
    method: Method = repaired,
    observer: Observer = ignore,
) -> Result:
    problem = first_problem(table, black_box, labels, observer)
    inputs = [Input(name, observed_type(column)) for name, column in table.columns.items()]
    network = method(problem, inputs)
    recheck(network, problem)
    return Result(network=network, queries=problem.oracle.queries, guarantee="sample")


def first_problem(
    table: Table, black_box: BlackBox, labels: Bits | None, observer: Observer
) -> Problem:
    check_size(table.height, len(table.names))
    domain, rows = encode(table)
    oracle = MembershipOracle(black_box, domain)
    if labels is not None:
        oracle.trust(rows, labels)
    sample = rows[first_occurrences(rows)]
    variables = tuple(
        Variable(name, column, low=0, high=len(values) - 1)
        for column, (name, values) in enumerate(domain.values.items())
    )
    return Problem(oracle, observer, np.zeros_like(rows[0]), variables, sample, oracle(sample))


def check_size(rows: int, columns: int) -> None:
    if not rows or not columns:
        raise InvalidInput(f"the sample has no {'columns' if rows else 'rows'}")
    if columns > MAX_COLUMNS or rows * columns > MAX_CELLS:
        raise InvalidInput(
            f"a sample of {rows:,} rows and {columns:,} columns is past the limit of "
            f"{MAX_COLUMNS:,} columns or {MAX_CELLS:,} cells"
        )


def recheck(network: Network, problem: Problem) -> None:
    predicted = evaluate(network, problem.values(problem.sample))
    if not network.is_nonoverlapping or (predicted != problem.labels).any():
        raise Undecided("the learned network failed its final check; this is a bug in npn")
