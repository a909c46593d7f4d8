"""Spending only a part of the queries and the time, so that the steps after it have theirs."""

from __future__ import annotations

import math
from collections.abc import Iterator
from contextlib import contextmanager, suppress

import numpy as np

from npn.data.codes import WideRows, distinct
from npn.data.table import Indices
from npn.deadline import seconds_left, time_limit
from npn.errors import Undecided
from npn.learner.run import Limits
from npn.oracles.binding import Binding
from npn.oracles.handover import Handover, check_spellings
from npn.oracles.store import AnswerStore
from npn.oracles.trial import FEW_ROWS
from npn.recovery.questioning import Questioned

QUERIES_BEYOND_THE_SAMPLE = 28_900
_INSTANT = 1e-9  # seconds
_GROWTH = 4  # of the batches, so that a bad oracle is refused after few rows


def within_limits(binding: Binding, store: AnswerStore | None, limits: Limits) -> Questioned:
    subject = Questioned(binding, store)
    usual = len(distinct(subject.sample)) + QUERIES_BEYOND_THE_SAMPLE
    subject.oracle.max_queries = limits.max_queries or usual
    return subject


@contextmanager
def spending(subject: Questioned, *, queries: float, time_share: float) -> Iterator[None]:
    """Allow the work inside so many queries, and this share of the time that is left."""
    oracle, reserved, left = subject.oracle, subject.oracle.reserved, seconds_left()
    oracle.reserved += max(oracle.queries_left - queries, 0)
    try:
        with time_limit(None if left == math.inf else max(time_share * left, _INSTANT)):
            yield
    finally:
        oracle.reserved = reserved


def affordable(subject: Questioned, rows: WideRows) -> WideRows:
    """The first of the rows: as many as can be labelled before the queries or the time run out."""
    done, size = 0, 1
    with suppress(Undecided):
        while done < len(rows):
            count = int(max(1, min(size, subject.queries_left)))
            subject.labels(rows[done : done + count])
            done, size = done + count, min(_GROWTH * size, subject.rows_in_time())
    return rows[:done]


def shuffled(subject: Questioned) -> Indices:
    """The positions of the sample's rows, in an order that is the same in every run."""
    return np.random.default_rng(0).permutation(len(subject.sample))


def settled(subject: Questioned, binding: Binding, *, is_labelled: bool) -> Handover:
    """Find the forms in which the oracle reads the columns, with up to half of the budget."""
    half = subject.queries_left // 2
    rows = subject.sample[shuffled(subject)[: int(max(FEW_ROWS, half // 4))]]
    handover = binding.handover
    with spending(subject, queries=half, time_share=0.3):
        try:
            handover = handover.settle(
                subject.oracle, subject.narrowed(rows), is_labelled=is_labelled
            )
            check_spellings(subject.oracle, binding.table)
        except Undecided as reason:
            handover.warn(
                "the check of the type in which the oracle takes each column was cut short: "
                f"{reason}; --give settles a type"
            )
            subject.oracle.use(handover.forms)
    return handover
