"""The search for rows on which a saved model and a black box differ."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass

import numpy as np

from npn.data.codes import WideRows, distinct
from npn.data.numbers import exact, number_text
from npn.data.table import simple_name
from npn.deadline import check_time
from npn.errors import Undecided
from npn.learner.run import Limits
from npn.model.conditions import Compare
from npn.model.model import Model
from npn.oracles.binding import Binding
from npn.recovery import budget
from npn.recovery.challenge import challenging_rows
from npn.recovery.disagreements import Disagreement, Judge
from npn.recovery.questioning import Questioned
from npn.recovery.subject import Scale, ordinary_code

_ROUNDS = (2_000, 6_000, 20_000)
"""The rows of each. A round that finds a disagreement is the last."""
_LEAST_SEARCH = 100
_MOST_SIMPLIFIED = 24
_MOST_SHOWN = 5


@dataclass(frozen=True, kw_only=True)
class Comparison:
    """Counts are of different rows."""

    tried: int
    differing: int
    sample_tried: int
    sample_differing: int
    shown: tuple[Disagreement, ...]
    queries: int
    untested: tuple[str, ...]
    """The categories and cut-offs of a model that the sample does not reach."""


def compare_bound(binding: Binding, model: Model, limits: Limits) -> Comparison:
    """Raises `Undecided` if none is found before the time is up, or the queries allow no search."""
    subject = budget.within_limits(binding, None, limits)
    judge = Judge(model, subject)
    judge.predict(subject.sample)  # so that an error names the sample's row
    budget.settled(subject, binding, is_labelled=False)
    whole_sample, random = distinct(subject.sample), np.random.default_rng(0)
    with budget.spending(subject, queries=subject.queries_left, time_share=0.9):
        tried = sample = budget.affordable(subject, whole_sample)
        for count in _ROUNDS:
            if judge.errs(tried).any():
                break
            check_time()
            if len(sample) < len(whole_sample):
                raise Undecided("the budget of queries is not enough for the sample")
            if tried is sample and subject.queries_left < _LEAST_SEARCH:
                raise Undecided(f"a search needs {_LEAST_SEARCH} queries beyond the sample")
            count = int(min(count, subject.queries_left))
            if count:
                rows = challenging_rows(subject.scales, sample, judge.predict, count, random)
                tried = distinct(np.concatenate([tried, budget.affordable(subject, rows)]))
        wrong = tried[judge.errs(tried)]
        if not len(wrong):
            check_time()  # a search that the clock has cut short is no pass
    shown = _simplest(subject, judge, wrong[:_MOST_SIMPLIFIED])
    with suppress(Undecided):
        subject.oracle.confirm(subject.narrowed(shown))
    return Comparison(
        tried=len(tried),
        differing=len(wrong),
        sample_tried=len(sample),
        sample_differing=int(judge.errs(sample).sum()),
        shown=judge.disagreements(shown),
        queries=subject.oracle.queries,
        untested=tuple(_untested(model, subject.scales)),
    )


def _untested(model: Model, scales: Sequence[Scale]) -> Iterator[str]:
    scale_of = {simple_name(scale.field.name): scale for scale in scales}
    for field in model.schema_read.fields.values():
        own = scale_of[simple_name(field.name)].field
        missing = [each for each in field.categories if each not in own.categories]
        yield from (f"{field.name} = {each}" for each in missing)
        if field.may_be_empty and not own.may_be_empty:
            yield f"{field.name} is empty"
    for part in model.tests.values():
        if isinstance(part, Compare) and len(part.weights) == 1 and part.per is None:
            ((name, weight),) = part.weights
            values = scale_of[simple_name(name)].values
            if weight and not exact(values[0]) <= part.bound / weight <= exact(values[-1]):
                yield f"{name} near {number_text(part.bound / weight)}"


def _simplest(subject: Questioned, judge: Judge, wrong: WideRows) -> WideRows:
    """A few rows on which the two still differ, with as many ordinary cells as can be.

    No two of them are unusual in just the same columns.
    """
    columns = zip(subject.scales, subject.sample.T, strict=True)
    ordinary = np.array([ordinary_code(codes, scale) for scale, codes in columns])
    rows = wrong.copy()
    with suppress(Undecided), budget.spending(subject, queries=np.inf, time_share=0.5):
        for column in [*range(len(ordinary))] * 2:  # one change may allow another
            changed = rows.copy()
            changed[:, column] = ordinary[column]
            still_differ = judge.errs(changed)
            rows[still_differ] = changed[still_differ]
    unusual = rows != ordinary
    _, kinds = np.unique(unusual, axis=0, return_index=True)
    return rows[sorted(kinds, key=lambda row: (unusual[row].sum(), row))[:_MOST_SHOWN]]
