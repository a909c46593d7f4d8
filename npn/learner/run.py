"""A whole run: from a sample and a black box to a rechecked network."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from numbers import Integral, Real
from typing import Any, Literal

import numpy as np

from npn.data.codes import Codes, encode, first_occurrences
from npn.data.containers import as_table, container_like
from npn.data.labels import as_labels
from npn.data.table import Bits, Table, observed_type
from npn.deadline import time_limit
from npn.errors import InvalidInput, Undecided
from npn.files import FilePath
from npn.learner.events import Observer, Started, ignore
from npn.learner.frugal.loop import Frugal, disagreements
from npn.learner.guarantee import HeldOut, error_bound
from npn.learner.paper.recursion import Method
from npn.learner.problem import Problem, Variable
from npn.network.model import Network, evaluate, used_inputs
from npn.network.parts import Input
from npn.oracles.black_box import BlackBox, by_batch
from npn.oracles.membership import MembershipOracle
from npn.oracles.models import as_bits, model_classes, predictor
from npn.oracles.store import open_store

MAX_COLUMNS = 10_000
MAX_CELLS = 500_000_000


@dataclass(frozen=True, kw_only=True)
class Result:
    network: Network
    queries: int
    """The number of rows that the oracle was really asked about."""
    guarantee: Literal["sample", "pac", "exact"]
    """Right on every row learned from; probably nearly right on new rows too; right on all rows."""
    disagreements: int = 0
    """How many of the oracle's answers outside the sample the network gets wrong."""
    is_one_class: bool = False
    """Whether all rows of the sample have the same label."""
    held_out: HeldOut | None = None

    @property
    def dropped(self) -> tuple[str, ...]:
        """The inputs that the network does not read."""
        read = set(used_inputs(self.network))
        return tuple(each.name for each in self.network.inputs if each not in read)


@dataclass(frozen=True, kw_only=True)
class Limits:
    """What a run may spend, and where it keeps what it has paid for."""

    max_queries: int | None = None
    timeout: float | None = None
    cache: FilePath | None = None

    def __post_init__(self) -> None:
        budget = self.max_queries
        if budget is not None and not (isinstance(budget, Integral) and budget > 0):
            raise InvalidInput(f"max_queries must be a positive integer, not {budget!r}")


NO_LIMITS = Limits()


def learn(
    rows: object,
    oracle: Any,
    labels: object = None,
    names: Sequence[str] | None = None,
    refine: bool = False,
    *,
    holdout: float = 0,
    confidence: float = 0.95,
    max_queries: int | None = None,
    timeout: float | None = None,
    cache: FilePath | None = None,
) -> Result:
    """Find a nonoverlapping network that agrees with `oracle` on all `rows`.

    `rows` is a 2-D array-like or a data frame. `oracle`, a function or a fitted classifier, is
    given batches of the same kind, made only of values that occur in each column, and returns a
    label to a row. `labels`, if given, are trusted after a spot check. `names` names an array's
    columns, by default x0, x1, ...

    `refine` allows queries between those values, to pin each boundary. `holdout` is the share of
    the rows to set aside for a bound on the error at `confidence`. `cache` is a SQLite file that
    keeps the oracle's answers from run to run.

    Raises `NotRepresentable` if the oracle's answers rule out every such network, and `Undecided`
    once `max_queries` or `timeout` seconds are spent.
    """
    if isinstance(names, str):
        raise InvalidInput("names must be a list of names, not one string")
    table = as_table(rows, None if names is None else list(names))
    if names is not None and tuple(names) != table.names:
        raise InvalidInput("a data frame names its own columns; rename them, and leave out names")
    known = None
    if labels is not None:
        bits = as_bits(labels, model_classes(oracle))
        known = as_labels(bits, table.height, lambda row: f"row {row + 1}")
    return learn_table(
        table,
        by_batch(predictor(oracle), container_like(rows)),
        known,
        method=Frugal(refine=bool(refine)),
        holdout=holdout,
        confidence=confidence,
        limits=Limits(max_queries=max_queries, timeout=timeout, cache=cache),
    )


def learn_table(
    table: Table,
    black_box: BlackBox,
    labels: Bits | None = None,
    *,
    method: Method | None = None,
    holdout: float = 0,
    confidence: float = 0.95,
    limits: Limits = NO_LIMITS,
    observer: Observer = ignore,
) -> Result:
    check_size(table.height, len(table.names))
    is_held = _held_out(table.height, holdout, confidence)
    method = method or Frugal()
    inputs = [Input(name, observed_type(column)) for name, column in table.columns.items()]
    with time_limit(limits.timeout), open_store(limits.cache, table.names) as store:
        budget = limits.max_queries or math.inf
        # Not even the values of the rows that are held out may guide the learner.
        seen = table.take(np.flatnonzero(~is_held)) if holdout else table
        codebook, rows = encode(seen, fill=isinstance(method, Frugal) and method.refine)
        oracle = MembershipOracle(black_box, codebook, store=store, max_queries=budget)
        if labels is not None:
            oracle.trust(rows, labels[~is_held], row_numbers=np.flatnonzero(~is_held) + 1)
        problem = first_problem(oracle, rows, observer)
        after_sample = len(oracle)
        network = method(problem, inputs)
        recheck(network, problem)
        wrong = disagreements(partial(evaluate, network), oracle, after_sample, math.inf)
        held_out = None
        if holdout:
            unseen = table.take(np.flatnonzero(is_held))
            truth = oracle.at_values(unseen) if labels is None else labels[is_held]
            errors = int((evaluate(network, unseen) != truth).sum())
            bound = error_bound(unseen.height, errors, confidence)
            held_out = HeldOut(
                rows=unseen.height, errors=errors, confidence=confidence, error_bound=bound
            )
    return Result(
        network=network,
        queries=oracle.queries,
        guarantee="pac" if holdout else "sample",
        disagreements=len(wrong),
        is_one_class=bool(problem.labels.all() or not problem.labels.any()),
        held_out=held_out,
    )


def _held_out(height: int, share: float, confidence: float) -> Bits:
    if not isinstance(confidence, Real) or not 0 < confidence < 1:
        raise InvalidInput(f"the confidence must lie between 0 and 1, not {confidence!r}")
    if not isinstance(share, Real) or not 0 <= share < 1:
        raise InvalidInput(f"the share to hold out must lie between 0 and 1, not {share!r}")
    if share and not 0 < round(share * height) < height:
        raise InvalidInput(f"holding out {share} of {height} rows leaves none on one side")
    return np.random.default_rng(0).permutation(height) < round(share * height)


def first_problem(oracle: MembershipOracle, rows: Codes, observer: Observer) -> Problem:
    sample = rows[first_occurrences(rows)]
    variables = tuple(
        Variable(name, column, low=0, high=len(values) - 1)
        for column, (name, values) in enumerate(oracle.codebook.values.items())
    )
    empty = Problem(
        oracle, observer, np.zeros_like(rows[0]), variables, sample[:0], np.empty(0, bool)
    )
    observer(Started(empty))
    return replace(empty, sample=sample, labels=oracle(sample))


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
