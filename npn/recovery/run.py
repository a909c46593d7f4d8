"""A whole run: from a sample and a black box to a rechecked rule, and its fidelity."""

from __future__ import annotations

import warnings
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from numbers import Integral
from typing import Any, Literal, TypeAlias

import numpy as np

from npn.data.codes import WideRows, distinct
from npn.deadline import time_limit
from npn.errors import InvalidInput, Undecided
from npn.files import FilePath
from npn.learner.run import Limits
from npn.model.origin import Agreement, Origin
from npn.model.rule.rule import Rule
from npn.model.written import model_of
from npn.oracles.binding import Binding, bind_given
from npn.oracles.classes import Classes
from npn.oracles.fidelity import agreement, independent_rows, ranges_of
from npn.oracles.handover import Handover
from npn.oracles.pins import confirm_pins
from npn.oracles.store import open_store
from npn.recovery import budget, supplied
from npn.recovery.amounts.search import search_amount
from npn.recovery.boundaries import rule_boundaries, sharpened
from npn.recovery.disagreements import Disagreement, Judge
from npn.recovery.questioning import MixedAnswers, Questioned, TooManyClasses
from npn.recovery.search import Found, search

MeasuredOn: TypeAlias = Literal["held-out", "fresh", "learned"]

_ON_NO_ROWS = Agreement(0, 0)
_FEWEST_HELD_OUT = 50
_MOST_LEARNED_FROM = 5_000
_MIXED_ROWS = 1000
_MOST_SEARCHES = 3
_MOST_CORRECTIONS = 500  # the rows that a rule failed, and that the next search is given
_LATEST_ANSWERS = 512
_FAILURES_SHOWN = 5


@dataclass(frozen=True, kw_only=True)
class Recovery:
    """A rule, with what it cost and how far it can be trusted.

    Attributes:
        rule: It has a field to each column that the oracle takes, and its `origin`.
        doubt: Why the rule is only an approximation; `None` if it is recovered.
        on_real_rows: On how many `rows` of the sample it is `right`: those that were held out if
            `measured_on` says so, and else all that were labelled.
        on_mixed_rows: The same for rows whose cells were drawn from the sample's columns
            independently; `None` if the budget left none to ask about.
        fidelity: One of those two as a share.
        measured_rows: Of how many rows.
        measured_on: Which of the two: `"held-out"` real rows if there are any; else the mixed
            ones, which are `"fresh"`; else the real rows that it `"learned"` from.
        queries: The number of rows that the oracle was really asked about.
        reused: The number of answers from the cache or the `labels` that were not asked again.
        answers: The number of different rows on which the rule was rechecked.
        errors: On how many of those it fails.
        failures: A few of them, each with its `row` and the classes of `oracle` and `model`.
        typical_error: For an amount, the mean size of its error on those real and mixed rows.
        worst_error: For an amount, the largest on any row whose number is known.
    """

    rule: Rule
    doubt: str | None
    on_real_rows: Agreement = _ON_NO_ROWS
    on_mixed_rows: Agreement | None = None
    fidelity: float
    measured_rows: int
    measured_on: MeasuredOn
    queries: int
    reused: int = 0
    answers: int
    errors: int
    failures: tuple[Disagreement, ...]
    typical_error: float | None = None
    worst_error: float | None = None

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
        labels: The oracle's classes for `rows`, if they are known. That saves most of their
            queries: the rows that pin a condition and some others are still asked.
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
    if max_size is not None and not (isinstance(max_size, Integral) and max_size > 0):
        raise InvalidInput(f"max_size must be a positive integer, not {max_size!r}")
    limits = Limits(max_queries=max_queries, timeout=timeout, cache=cache)
    warn = partial(warnings.warn, stacklevel=2)
    binding = bind_given(rows, oracle, warn, names=names, classes=Classes())
    listed = None if labels is None else np.atleast_1d(np.asarray(labels, object)).tolist()
    return recover_bound(binding, listed, max_size, limits)


def recover_bound(
    binding: Binding, labels: Sequence[object] | None, max_size: int | None, limits: Limits
) -> Recovery:
    """`recover`, once the sample and the black box are in this package's own forms."""
    names, warn = list(binding.columns), binding.handover.warn
    with (
        time_limit(limits.timeout),
        open_store(limits.cache, names, binding.identity, warn, with_classes=True) as store,
    ):
        subject = budget.within_limits(binding, store, limits)
        handover = budget.settled(subject, binding, is_labelled=labels is not None)
        if labels is not None:
            supplied.trust(subject, subject.classes, labels)
        sample = _labelled_sample(subject)
        # A budget that is too small for the sample may leave nothing for mixed rows.
        holds_out = len(sample) >= 5 * _FEWEST_HELD_OUT or len(sample) < len(subject.sample)
        held_out = len(sample) // 5 if holds_out else 0
        learned, held = np.split(sample, [min(len(sample) - held_out, _MOST_LEARNED_FROM)])

        found = _searched(subject, learned, max_size)
        mixed = _mixed_rows(subject)
        for _ in range(_MOST_SEARCHES - 1):
            wrong = _failures(subject, found.rule)
            if found.doubt is not None or not len(wrong):
                break
            # The rule seemed exact, and is not. What showed that is no longer unseen.
            seen = [learned, held[:_MOST_LEARNED_FROM], wrong[:_MOST_CORRECTIONS]]
            learned, held = np.concatenate(seen), held[:0]
            again = _searched(subject, learned, max_size)
            found = min(again, found, key=lambda each: len(_failures(subject, each.rule)))
            mixed = _mixed_rows(subject)

        found = _confirmed(subject, found)
        if (text := subject.classes.first_text) and subject.classes.count_of_numbers > 2:
            warn(f"the oracle mixes numbers and text, so all are taken for classes: {text}")
        if found.doubt is None:
            _check_unread(subject, binding, handover, found.rule, learned)
        return _rechecked(subject, binding, found, sample, held, mixed)


def guessed_rule(subject: Questioned) -> Rule:
    """A rule to aim another search with. It is not rechecked, and may be only an approximation."""
    rows = subject.sample[budget.shuffled(subject)[:_MOST_LEARNED_FROM]]
    found = _of_either_kind(subject, rows, None)
    with suppress(Undecided):
        return sharpened(found.rule, subject)
    return found.rule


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
    with budget.spending(subject, queries=left - min(_MIXED_ROWS, left // 5), time_share=0.6):
        found = _of_either_kind(subject, rows, max_size)
    if found.doubt is not None:
        return found
    try:
        with budget.spending(subject, queries=subject.queries_left, time_share=0.5):
            return replace(found, rule=sharpened(found.rule, subject))
    except Undecided as reason:
        return replace(found, doubt=f"the cut-offs could not be pinned: {reason}")


def _of_either_kind(subject: Questioned, rows: WideRows, max_size: int | None) -> Found:
    """Few numbers may turn out to be many, and numbers to have a text among them."""
    while True:  # either error changes `subject` for good, so that it cannot come twice
        with suppress(TooManyClasses, MixedAnswers):
            found = search_amount(subject, rows, max_size) if subject.gives_numbers else None
            return found or search(subject, rows, max_size)


def _mixed_rows(subject: Questioned) -> WideRows:
    """They are labelled, and drawn anew after each search, which therefore cannot fit them."""
    rows = independent_rows(
        subject.sample, _MIXED_ROWS, seed=len(subject.known()[0]) or subject.oracle.answer_count
    )
    with budget.spending(subject, queries=_MIXED_ROWS, time_share=0.6):
        return budget.affordable(subject, rows)


def _confirmed(subject: Questioned, found: Found) -> Found:
    """No rule is recovered on the word of a cache or of supplied labels alone."""
    try:
        with budget.spending(subject, queries=np.inf, time_share=0.7):
            confirm_pins(subject.oracle, partial(rule_boundaries, found.rule, subject))
    except Undecided as reason:
        doubt = f"the reused answers that pin it could not be asked again: {reason}"
        return replace(found, doubt=found.doubt or doubt)
    return found


def _failures(subject: Questioned, rule: Rule) -> WideRows:
    """Among all rows whose class is known, whether the search saw them or not."""
    rows = subject.asked_rows()
    return rows[Judge(model_of(rule), subject).errs(rows)]


def _check_unread(
    subject: Questioned, binding: Binding, handover: Handover, rule: Rule, sample: WideRows
) -> None:
    """Refuse a rule that leaves a column unread only because it came in the wrong type."""
    unread = set(binding.columns) - set(model_of(rule).schema_read.fields)
    latest = subject.asked_rows() if rule.adds else subject.known()[0]
    rows = np.concatenate([sample[: 2 * _LATEST_ANSWERS], latest[-_LATEST_ANSWERS:]])
    with budget.spending(subject, queries=subject.queries_left, time_share=0.5):
        handover.check_unread(subject.oracle, unread, subject.narrowed(rows), binding.table)


def _rechecked(
    subject: Questioned,
    binding: Binding,
    found: Found,
    sample: WideRows,
    held: WideRows,
    mixed: WideRows,
) -> Recovery:
    """The verdict rests on the rule's own evaluator, and on nothing that the search has claimed."""
    judge, wrong = Judge(model_of(found.rule), subject), _failures(subject, found.rule)
    shown = distinct(np.concatenate([sample[judge.errs(sample)], wrong]))[:_FAILURES_SHOWN]
    with suppress(Undecided), budget.spending(subject, queries=len(shown), time_share=0.5):
        subject.oracle.confirm(subject.narrowed(shown))
    contradicted = "the oracle contradicts the best rule that was found" if len(wrong) else None
    doubt = found.doubt or contradicted
    real, is_amount = held if len(held) else sample, found.rule.adds and subject.gives_numbers
    on_real, on_mixed = (agreement(judge.errs(x)) for x in (real, mixed))
    assert on_real is not None  # a run has at least one answer
    measured_on: MeasuredOn = "held-out" if len(held) else "fresh" if on_mixed else "learned"
    measured = on_mixed if on_mixed and not len(held) else on_real
    origin = Origin(
        verdict="recovered" if doubt is None else "approximated",
        oracle=binding.identity.name,
        on_real_rows=on_real,
        on_mixed_rows=on_mixed,
        ranges=ranges_of(subject.oracle.codebook, subject.oracle.known_rows(since=0)),
    )
    return Recovery(
        rule=replace(found.rule, origin=origin),
        doubt=doubt,
        on_real_rows=on_real,
        on_mixed_rows=on_mixed,
        fidelity=measured.right / measured.rows,
        measured_rows=measured.rows,
        measured_on=measured_on,
        queries=subject.oracle.queries,
        reused=subject.oracle.reused,
        answers=subject.oracle.answer_count,
        errors=len(wrong),
        failures=judge.disagreements(shown),
        typical_error=float(judge.errors(np.concatenate([real, mixed])).mean())
        if is_amount
        else None,
        worst_error=float(judge.errors(subject.asked_rows()).max()) if is_amount else None,
    )
