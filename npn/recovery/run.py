"""A whole run: from a sample and a black box to a rechecked rule, and its fidelity."""

from __future__ import annotations

import warnings
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from numbers import Integral
from typing import Any, Literal, TypeAlias

import numpy as np

from npn.data.codes import WideRows, distinct
from npn.deadline import time_limit
from npn.errors import InvalidInput, Undecided
from npn.files import FilePath
from npn.learner.run import Limits
from npn.oracles.handover import Handover
from npn.oracles.store import open_store
from npn.recovery import budget, supplied
from npn.recovery.disagreements import Disagreement, Judge
from npn.recovery.likeness import rows_like
from npn.recovery.questioning import Questioned
from npn.recovery.search import Found, search
from npn.recovery.sources import Source, python_source, read_columns
from npn.rules.model import Rule

MeasuredOn: TypeAlias = Literal["held-out", "fresh", "learned"]

_FEWEST_HELD_OUT = 50
_MOST_LEARNED_FROM = 5_000
_FRESH_ROWS = 500
_DRAWS_FOR_FRESH_ROWS = 20_000
_MOST_SEARCHES = 3
_MOST_CORRECTIONS = 500  # the rows that a rule failed, and that the next search is given
_LATEST_ANSWERS = 512
_FAILURES_SHOWN = 5


@dataclass(frozen=True, kw_only=True)
class Recovery:
    """A rule, with what it cost and how far it can be trusted.

    Attributes:
        rule: It has a field to each column that the oracle takes.
        doubt: Why the rule is only an approximation; `None` if it is recovered.
        fidelity: The share of the measured rows on which it agrees with the oracle.
        measured_rows: How many rows that was.
        measured_on: Which rows: `"held-out"` ones of the sample; or `"fresh"` ones, which mix its
            columns. The search saw neither. Only if no such row could be asked, they are those
            that it `"learned"` from.
        queries: The number of rows that the oracle was really asked about.
        answers: The number of different rows on which the rule was rechecked.
        errors: On how many of those it fails.
        failures: A few of them, each with its `row` and the classes of `oracle` and `model`.
    """

    rule: Rule
    doubt: str | None
    fidelity: float
    measured_rows: int
    measured_on: MeasuredOn
    queries: int
    answers: int
    errors: int
    failures: tuple[Disagreement, ...]

    @property
    def verdict(self) -> Literal["recovered", "approximated"]:
        """`"recovered"` if the rule agrees with every answer, and no search could fault it."""
        return "recovered" if self.doubt is None else "approximated"

    @property
    def size(self) -> int:
        """The number of the rule's conditions and weights."""
        return self.rule.size


def recover(
    rows: object,
    oracle: Any,
    labels: object = None,
    names: Sequence[str] | None = None,
    *,
    max_size: int | None = None,
    max_queries: int | None = None,
    timeout: float | None = None,
    cache: FilePath | None = None,
) -> Recovery:
    """Find the rule that a black box follows, or else a small one that comes near it.

    Args:
        rows: The sample: a pandas or polars frame, a list of dicts, or a 2-D array-like. Its cells
            may be numbers, texts, or empty.
        oracle: The black box: a function with a keyword to each column, which gets a text as `str`
            and an empty cell as `None`; or a fitted model, or a function of one batch, which gets
            rows like `rows`. A class is a truth, a number, a text, or a tuple of several outputs.
        labels: The oracle's classes for `rows`, if they are known. They are trusted after a spot
            check, which saves a query to each row.
        names: The names of an array's columns, by default x0, x1, ... A frame has its own.
        max_size: The most conditions and weights that the rule may have.
        max_queries: The most rows that the oracle may be asked about. By default it is 28,900 more
            than the sample has.
        timeout: The most seconds to spend. A call of the oracle is not interrupted.
        cache: A SQLite file that keeps the oracle's answers from run to run.

    Returns:
        The rule and its verdict. If the queries or the time run short, it is `"approximated"`.

    Raises:
        OracleError: The oracle raised, named no class or too many, or contradicted a known label.
        InvalidInput: The sample or an argument cannot be used.
        Undecided: The budget did not suffice to label any row, or to check the `labels`.

    Example:
        >>> import npn
        >>> rows = [{"age": age, "plan": plan} for age in range(90) for plan in ("basic", "plus")]
        >>> result = npn.recover(rows, lambda age, plan: age >= 65 and plan == "plus")
        >>> result.verdict, result.size
        ('recovered', 2)
        >>> result.rule.predict([{"age": 70, "plan": "plus"}, {"age": 64, "plan": "plus"}]).tolist()
        [1, 0]
    """
    if isinstance(names, str):
        raise InvalidInput("names must be a list of names, not one string")
    if max_size is not None and not (isinstance(max_size, Integral) and max_size > 0):
        raise InvalidInput(f"max_size must be a positive integer, not {max_size!r}")
    limits = Limits(max_queries=max_queries, timeout=timeout, cache=cache)
    warn = partial(warnings.warn, stacklevel=2)
    source = python_source(rows, oracle, None if names is None else list(names), warn)
    listed = None if labels is None else np.atleast_1d(np.asarray(labels, object)).tolist()
    return recover_source(source, listed, max_size, limits)


def recover_source(
    source: Source, labels: Sequence[object] | None, max_size: int | None, limits: Limits
) -> Recovery:
    """`recover`, once the sample and the black box are in this package's own forms."""
    names = list(source.columns)
    with time_limit(limits.timeout), open_store(limits.cache, names, with_classes=True) as store:
        subject = budget.within_limits(source, store, limits)
        handover = budget.settled(subject, source, is_labelled=labels is not None)
        if labels is not None:
            supplied.trust(subject, source.classes, labels)
        sample = _labelled_sample(subject)
        # A budget that is too small for the sample may leave nothing for fresh rows.
        holds_out = len(sample) >= 5 * _FEWEST_HELD_OUT or len(sample) < len(subject.sample)
        held_out = len(sample) // 5 if holds_out else 0
        learned, held = np.split(sample, [min(len(sample) - held_out, _MOST_LEARNED_FROM)])

        found = _searched(subject, learned, max_size)
        measured, measured_on = _rows_to_measure(subject, held, found)
        for _ in range(_MOST_SEARCHES - 1):
            wrong = _failures(subject, found.rule)
            if found.doubt is not None or not len(wrong):
                break
            # The rule seemed exact, and is not. What showed that is no longer unseen.
            seen = [learned, measured[:_MOST_LEARNED_FROM], wrong[:_MOST_CORRECTIONS]]
            learned = np.concatenate(seen)
            again = _searched(subject, learned, max_size)
            found = min(again, found, key=lambda each: len(_failures(subject, each.rule)))
            measured, measured_on = _rows_to_measure(subject, held[:0], found)

        if found.doubt is None:
            _check_unread(subject, source, handover, found.rule, learned)
        return _rechecked(subject, found, sample, measured, measured_on)


def _labelled_sample(subject: Questioned) -> WideRows:
    """Its rows in random order, or as many as leave the search its part of the budget."""
    left = subject.queries_left
    queries = max(1, left // 2, left - budget.QUERIES_BEYOND_THE_SAMPLE)
    rows = subject.sample[budget.shuffled(subject)]
    subject.oracle(subject.narrowed(rows[:1]))  # without one answer there is no rule
    with budget.spending(subject, queries=queries - 1, time_share=0.5):
        return budget.affordable(subject, rows)


def _searched(subject: Questioned, rows: WideRows, max_size: int | None) -> Found:
    left = subject.queries_left
    with budget.spending(subject, queries=left - min(_FRESH_ROWS, left // 5), time_share=0.6):
        return search(subject, rows, max_size)


def _rows_to_measure(
    subject: Questioned, held: WideRows, found: Found
) -> tuple[WideRows, MeasuredOn]:
    """Labelled rows that the search has not seen, if there are any."""
    unseen = subject.unknown(held)
    if len(unseen) < _FEWEST_HELD_OUT:
        with budget.spending(subject, queries=_FRESH_ROWS, time_share=0.6):
            fresh = budget.affordable(subject, _fresh_rows(subject, is_exact=found.doubt is None))
        if len(fresh) > len(unseen):
            return fresh, "fresh"
    return (unseen, "held-out") if len(unseen) else (subject.known()[0], "learned")


def _fresh_rows(subject: Questioned, *, is_exact: bool) -> WideRows:
    """Each cell is that of some row of the sample. Where those run out, any cell may come.

    An approximation is only meant for rows like the sample's, so it gets such rows first.
    """
    random = np.random.default_rng(len(subject.known()[0]))
    count = 0 if is_exact else 2 * _FRESH_ROWS
    found = subject.unknown(distinct(rows_like(subject.scales, subject.sample, count, random)))
    every_code = [
        np.arange(scale.empty + scale.field.may_be_empty, dtype=np.uint32)
        for scale in subject.scales
    ]
    for columns in (list(subject.sample.T), every_code):
        if len(found) < _FEWEST_HELD_OUT:
            drawn = [random.choice(column, _DRAWS_FOR_FRESH_ROWS) for column in columns]
            found = subject.unknown(distinct(np.concatenate([found, np.stack(drawn, axis=1)])))
    return found[:_FRESH_ROWS]


def _failures(subject: Questioned, rule: Rule) -> WideRows:
    """Among all rows whose class is known, whether the search saw them or not."""
    rows = subject.oracle.known_rows(since=0).astype(np.uint32)
    return rows[Judge(rule, subject).errs(rows)]


def _check_unread(
    subject: Questioned, source: Source, handover: Handover, rule: Rule, sample: WideRows
) -> None:
    """Refuse a rule that leaves a column unread only because it came in the wrong type."""
    unread = set(source.columns) - set(read_columns(rule))
    rows = np.concatenate([sample[: 2 * _LATEST_ANSWERS], subject.known()[0][-_LATEST_ANSWERS:]])
    with budget.spending(subject, queries=subject.queries_left, time_share=0.5):
        handover.check_unread(subject.oracle, unread, subject.narrowed(rows), source.table)


def _rechecked(
    subject: Questioned, found: Found, sample: WideRows, measured: WideRows, on: MeasuredOn
) -> Recovery:
    """The verdict rests on the rule's own evaluator, and on nothing that the search has claimed."""
    judge, wrong = Judge(found.rule, subject), _failures(subject, found.rule)
    shown = distinct(np.concatenate([sample[judge.errs(sample)], wrong]))[:_FAILURES_SHOWN]
    with suppress(Undecided), budget.spending(subject, queries=len(shown), time_share=0.5):
        subject.oracle.confirm(subject.narrowed(shown))
    contradicted = "the oracle contradicts the best rule that was found" if len(wrong) else None
    return Recovery(
        rule=found.rule,
        doubt=found.doubt or contradicted,
        fidelity=float((~judge.errs(measured)).mean()),
        measured_rows=len(measured),
        measured_on=on,
        queries=subject.oracle.queries,
        answers=subject.oracle.answer_count,
        errors=len(wrong),
        failures=judge.disagreements(shown),
    )
