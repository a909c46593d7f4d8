"""A whole run: from a sample and a black box to a rechecked network."""

from __future__ import annotations

import math
import warnings
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from numbers import Integral
from typing import Any, Literal

import numpy as np

from npn.data.codes import WideRows, distinct, encode
from npn.data.labels import as_bits, as_labels, is_one_class
from npn.data.table import Bits, Table
from npn.deadline import time_limit
from npn.errors import InvalidInput, NotRepresentable, OracleError, Undecided
from npn.files import FilePath
from npn.learner.events import Challenge, Challenged, Started, ignore
from npn.learner.frugal.loop import Frugal
from npn.learner.guarantee import HeldOut, measured, rows_to_hold_out
from npn.learner.method import Method
from npn.learner.open_cut_offs import OpenCutOff, open_cut_offs
from npn.learner.problem import Event, Observer, Problem, input_variables
from npn.learner.recheck import recheck
from npn.model.network.network import Network, evaluate, used_inputs
from npn.model.origin import Agreement, Origin
from npn.model.units import observed_inputs
from npn.oracles.binding import bind_given
from npn.oracles.black_box import BlackBox, Unreliable
from npn.oracles.fidelity import agreement, independent_rows, ranges_of
from npn.oracles.fitted import model_classes
from npn.oracles.handover import AS_THEY_ARE, Handover, check_spellings
from npn.oracles.identity import UNNAMED, Identity
from npn.oracles.membership import MembershipOracle
from npn.oracles.pins import confirm_pins, network_boundaries
from npn.oracles.store import open_store

MAX_COLUMNS = 10_000
MAX_CELLS = 500_000_000
_MIXED_ROWS = 200
_LATEST_ANSWERS = 512  # the challenge ends with so many rows that move the unread inputs


@dataclass(frozen=True, kw_only=True)
class Result:
    """A learned network, with what it cost and what is promised of it.

    Attributes:
        network: It is nonoverlapping, and has an input to each column that the oracle takes. Its
            `origin` has its fidelity on real rows and on mixed ones.
        queries: The number of rows that the oracle was really asked about.
        guarantee: `"sample"` if it is right on every row learned from; `"pac"` if it is probably
            nearly right on new rows too; `"exact"` if it is right on all rows.
        disagreements: How many of the oracle's answers outside the sample it gets wrong.
        is_one_class: Whether all rows of the sample have the same label, and so show little.
        held_out: Its error on the rows that were set aside, if any were.
        challenge: The `rows` on which the learner tried to show its own network wrong, the `errors`
            that it found there, and why that was `cut_short`, if it was. `None` if it did not try.
        reused: The number of answers from the cache or the `labels` that were not asked again.
        open_cut_offs: Without `refine`, the `column` of each cut-off that may lie anywhere between
            two values, `below` and `above`.
    """

    network: Network
    queries: int
    guarantee: Literal["sample", "pac", "exact"]
    disagreements: int = 0
    is_one_class: bool = False
    held_out: HeldOut | None = None
    challenge: Challenge | None = None
    reused: int = 0
    open_cut_offs: tuple[OpenCutOff, ...] = ()

    @property
    def dropped(self) -> tuple[str, ...]:
        """The inputs of which no effect was seen, so that the network does not read them."""
        return _unread(self.network)


def _unread(network: Network) -> tuple[str, ...]:
    read = set(used_inputs(network))
    return tuple(each.name for each in network.inputs if each not in read)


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
    """Find a nonoverlapping network that agrees with a black box on a sample.

    Args:
        rows: The sample: a 2-D array-like, or a pandas or polars frame.
        oracle: The black box: a function that returns a label, 0 or 1, for each row of a batch; or
            a fitted classifier, whose second class counts as 1. It is given frames if `rows` is
            one, and else arrays, with the same types. Its rows are made only of values that occur
            in each column. A model that names its columns gets those, in its own order.
        labels: The oracle's labels for `rows`, if they are known. That saves most of their
            queries: the rows that pin a condition and some others are still asked.
        names: The names of an array's columns, by default x0, x1, ... A frame has its own.
        refine: Whether the oracle may also be asked about values between those in a column, to
            pin each boundary.
        holdout: The share of the rows to set aside, for a bound on the error.
        confidence: The probability with which that bound is to hold.
        max_queries: The most rows that the oracle may be asked about.
        timeout: The most seconds to spend. A call of the oracle is not interrupted.
        cache: A SQLite file that keeps the oracle's answers from run to run.

    Returns:
        The network, which has been rechecked on every row that it was learned from.

    Raises:
        NotRepresentable: The oracle's answers rule out every nonoverlapping network. `recover`
            finds rules beyond those.
        Undecided: The queries or the time ran out, or the learner got stuck without such answers.
        OracleError: The oracle raised, gave no labels, or contradicted a known label.
        InvalidInput: The sample or an argument cannot be used.

    Example:
        >>> import numpy as np, npn
        >>> rows = np.random.default_rng(0).integers(2, size=(200, 4))
        >>> def two_of_three(batch):
        ...     return batch[:, :3].sum(axis=1) >= 2
        >>> result = npn.learn(rows, two_of_three, names=["a", "b", "c", "d"])
        >>> print(result.network)
        u1 = a + b + c >= 2
        output: u1
        >>> result.guarantee, result.dropped
        ('sample', ('d',))
    """
    warn = partial(warnings.warn, stacklevel=2)
    binding = bind_given(rows, oracle, warn, names=names, for_learning=True)
    known_labels = None
    if labels is not None:
        known_labels = as_labels(as_bits(labels, model_classes(oracle)), binding.sample.height)
    try:
        return learn_table(
            binding.table,
            binding.black_box,
            known_labels,
            identity=binding.identity,
            handover=binding.handover,
            method=Frugal(refine=bool(refine)),
            holdout=holdout,
            confidence=confidence,
            limits=Limits(max_queries=max_queries, timeout=timeout, cache=cache),
        )
    except NotRepresentable as refusal:
        refusal.add_note("`npn.recover` also finds ranges, bands and inputs that are read twice.")
        raise


def learn_table(
    table: Table,
    black_box: BlackBox,
    labels: Bits | None = None,
    *,
    identity: Identity | None = None,
    handover: Handover = AS_THEY_ARE,
    method: Method | None = None,
    holdout: float = 0,
    confidence: float = 0.95,
    limits: Limits = NO_LIMITS,
    observer: Observer = ignore,
) -> Result:
    """`learn` by any method, once the sample and the black box are in this package's own forms.

    Without the oracle's `identity` the network gets no origin, and no query is spent on one.
    """
    check_size(table.height, len(table.names))
    is_held = rows_to_hold_out(table.height, holdout, confidence)
    method = method or Frugal()
    challenge = None

    def observe(event: Event) -> None:
        nonlocal challenge
        if isinstance(event, Challenged):
            challenge = event.challenge
        observer(event)

    with (
        time_limit(limits.timeout),
        open_store(limits.cache, table.names, identity or UNNAMED, handover.warn) as store,
    ):
        # Not even the values of the rows that are held out may guide the learner.
        seen = table.take(np.flatnonzero(~is_held)) if holdout else table
        codebook, rows = encode(seen, with_grid=method.asks_between_values, forms=handover.forms)
        budget = limits.max_queries or math.inf
        oracle = MembershipOracle(
            black_box, codebook, forms=handover.forms, store=store, max_queries=budget
        )
        observe(Started(_empty_problem(oracle, rows, observe)))
        handover = handover.settle(oracle, rows, is_labelled=labels is not None)
        if labels is not None:
            oracle.trust(rows, labels[~is_held], row_numbers=np.flatnonzero(~is_held) + 1)
        problem = first_problem(oracle, rows, observe)
        # Asked first, so that the challenge may use up the time and the queries that are left.
        unseen = table.take(np.flatnonzero(is_held))
        truth = oracle.held_out_labels(unseen) if labels is None else labels[is_held]
        check_spellings(oracle, table)
        after_sample = oracle.answer_count

        network = method(problem, observed_inputs(table))

        recheck(network, problem)
        confirm_pins(
            oracle,
            lambda rows: (x for _, x in network_boundaries(network, codebook.decode(rows))),
        )
        if handover.others:
            # Supplied labels are the oracle's answers in the right form, whichever that is.
            since = max(after_sample, oracle.answer_count - _LATEST_ANSWERS)
            asked = [oracle.known_rows(since=since), *([rows] if labels is None else [])]
            handover.check_unread(oracle, _unread(network), np.concatenate(asked), table)
        held_out = measured(evaluate(network, unseen), truth, confidence) if holdout else None
        still_open = () if method.asks_between_values else open_cut_offs(network, oracle)
        if identity is not None:
            real, errors = (held_out.rows, held_out.errors) if held_out else (table.height, 0)
            origin = Origin(
                verdict="learned",
                oracle=identity.name,
                on_real_rows=Agreement(real - errors, real),
                on_mixed_rows=_on_mixed_rows(network, oracle, rows),
                ranges=ranges_of(codebook, rows),
            )
            network = replace(network, origin=origin)
        wrong = oracle.disagreements(partial(evaluate, network), since=after_sample)
    return Result(
        network=network,
        queries=oracle.queries,
        guarantee="pac" if holdout else "sample",
        disagreements=len(wrong),
        is_one_class=is_one_class(problem.labels),
        held_out=held_out,
        challenge=challenge,
        reused=oracle.reused,
        open_cut_offs=still_open,
    )


def _on_mixed_rows(
    network: Network, oracle: MembershipOracle, sample: WideRows
) -> Agreement | None:
    """Nothing that is promised needs these rows, so no limit or failure on them ends the run."""
    count = int(min(_MIXED_ROWS, oracle.queries_left))
    rows = independent_rows(sample, count, seed=oracle.answer_count)
    try:
        with suppress(Undecided):
            return agreement(oracle(rows) != evaluate(network, oracle.codebook.decode(rows)))
    except Unreliable:
        raise
    except OracleError:
        pass
    return None


def first_problem(oracle: MembershipOracle, rows: WideRows, observer: Observer) -> Problem:
    """The whole target as a problem: a variable to each column, and these rows for its sample."""
    sample = distinct(rows)
    return replace(_empty_problem(oracle, rows, observer), sample=sample, labels=oracle(sample))


def _empty_problem(oracle: MembershipOracle, rows: WideRows, observer: Observer) -> Problem:
    no_context = np.zeros_like(rows[0])
    return Problem.of(oracle, observer, no_context, input_variables(oracle.codebook))


def check_size(rows: int, columns: int) -> None:
    """Refuse a sample that is empty, or too large to learn from."""
    if not rows or not columns:
        raise InvalidInput(f"the sample has no {'columns' if rows else 'rows'}")
    if columns > MAX_COLUMNS or rows * columns > MAX_CELLS:
        raise InvalidInput(
            f"a sample of {rows:,} rows and {columns:,} columns is past the limit of "
            f"{MAX_COLUMNS:,} columns or {MAX_CELLS:,} cells"
        )
