"""The search for rows on which a black box differs from a model, or from another black box.

A rule is recovered of each black box, but only to aim the search. No answer of such a rule counts.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass

import numpy as np

from npn.data.codes import WideRows, distinct
from npn.data.forms import Form
from npn.data.numbers import exact, number_text
from npn.data.table import Column, simple_name
from npn.deadline import check_time, no_time_limit, seconds_left, time_limit
from npn.errors import Undecided
from npn.learner.run import Limits
from npn.model.model import Model
from npn.model.written import model_of
from npn.oracles.binding import Binding
from npn.recovery import budget
from npn.recovery.aiming import (
    chosen_cut_offs,
    cut_offs_in_code,
    cut_offs_of,
    rows_at_cut_offs,
    swept_rows,
    ties_with_a_sum,
    values_beside,
)
from npn.recovery.challenge import challenging_rows, mixed_rows
from npn.recovery.disagreements import Disagreement, Judge
from npn.recovery.questioning import Questioned
from npn.recovery.run import guessed_rule
from npn.recovery.subject import Scale, ordinary_code

_FIRST_ROWS, _LAST_ROWS = 2_000, 20_000
_ROWS_FOR_THE_RULES = 10_000  # on which only the two rules are compared, which costs no query
_RULE_SHARE = 0.45  # of the queries that are left, for the rule of one side
_INSTANT = 1e-9  # seconds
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
    has_tolerance: bool
    """Whether the answers are numbers that count as equal if they are close."""
    untested: tuple[str, ...]
    """The categories and cut-offs of a model that the sample does not reach."""


def compare_bound(binding: Binding, other: Model | Binding, limits: Limits) -> Comparison:
    """Two black boxes must be bound to the same columns. The limit on queries holds for each.

    Raises `Undecided` if none is found before the time is up, or the queries allow no search.
    """
    search = _Search(binding, other, limits)
    with time_limit(None if seconds_left() == np.inf else max(0.9 * seconds_left(), _INSTANT)):
        wrong = search.run()
    subject, judge = search.subject, search.judge
    shown = _simplest(subject, judge, wrong[:_MOST_SIMPLIFIED])
    for box in search.boxes:
        with suppress(Undecided):
            box.oracle.confirm(box.narrowed(shown))
    return Comparison(
        tried=len(search.tried),
        differing=len(wrong),
        sample_tried=search.sample_tried,
        sample_differing=search.sample_differing,
        shown=judge.disagreements(shown),
        queries=sum(box.oracle.queries for box in search.boxes),
        has_tolerance=subject.gives_numbers and bool(subject.usual_size),
        untested=tuple(_untested(other, subject.scales)) if isinstance(other, Model) else (),
    )


class _Search:
    """It asks both sides about one batch of rows after another, until they differ on some."""

    def __init__(self, binding: Binding, other: Model | Binding, limits: Limits) -> None:
        self._random = np.random.default_rng(0)
        bindings = [binding, other] if isinstance(other, Binding) else [binding]
        self._identities = [each.identity for each in bindings]
        self._saved = other if isinstance(other, Model) else None
        self.boxes = [budget.within_limits(each, None, limits) for each in bindings]
        self.subject = self.boxes[0]
        if isinstance(other, Binding):
            values = _common_values(*self.boxes)
            for box in self.boxes:
                box.recode(values)
        self.tried = self.subject.sample[:0]
        self.sample_tried = self.sample_differing = 0
        self.judge = Judge(self._saved or self.boxes[1], self.subject)
        if self._saved is not None:
            self.judge.predict(self.subject.sample)  # so that an error names the sample's row
        for box, own in zip(self.boxes, bindings, strict=True):
            budget.settled(box, own, is_labelled=False)

    def run(self) -> WideRows:
        """The rows of the first batch that has any on which they differ."""
        whole_sample = distinct(self.subject.sample)
        wrong = self._differing(whole_sample)
        self.sample_tried, self.sample_differing = len(self.tried), len(wrong)
        if len(wrong):
            return wrong
        check_time()
        if len(self.tried) < len(whole_sample):
            raise Undecided("the budget of queries is not enough for the sample")
        if self._queries_left < _LEAST_SEARCH:
            raise Undecided(f"a search needs {_LEAST_SEARCH} queries beyond the sample")
        for rows in self._batches():
            if len(wrong := self._differing(rows)):
                break
            check_time()  # a search that the clock has cut short is no pass
        return wrong

    def _batches(self) -> Iterator[WideRows]:
        models = [] if self._saved is None else [self._saved]
        yield self._challenge(models, _FIRST_ROWS)
        for box in reversed(self.boxes):
            # To find a rule is to ask on both sides of each of its boundaries.
            with (
                suppress(Undecided),
                budget.spending(box, queries=_RULE_SHARE * self._queries_left, time_share=0.4),
            ):
                models.append(model_of(guessed_rule(box)))
            yield box.asked_rows()
        scales = self.subject.scales
        cut_offs = [chosen_cut_offs(cut_offs_of(model, scales), scales) for model in models]
        if models:
            named = cut_offs_in_code(self._identities, scales)
            cut_offs[-1] += chosen_cut_offs(named, scales)
        self._add_values(values_beside([x for own in cut_offs for x in own], self.subject))
        for model, own in zip(models, cut_offs, strict=True):
            predict = Judge(model, self.subject).predict
            yield rows_at_cut_offs(own, self.subject, self.tried, predict, self._random)
        if len(models) == 2:
            rows = self._challenge(models, _ROWS_FOR_THE_RULES, is_free=True)
            first, second = (Judge(model, self.subject) for model in models)
            yield rows[first.differs_from(second, rows)][:_FIRST_ROWS]
        count = int(min(_LAST_ROWS, self._queries_left) // 2)
        yield swept_rows(self.subject.scales, self.tried, count, self._random)
        yield self._challenge(models, _LAST_ROWS)

    def _challenge(self, models: Sequence[Model], count: int, *, is_free: bool = False) -> WideRows:
        scales, sample = self.subject.scales, self.subject.sample
        count = int(count if is_free else min(count, self._queries_left))
        if not models or not count:
            return mixed_rows(scales, sample, count, self._random)
        predictors = [Judge(model, self.subject).predict for model in models]
        share = max(count // len(models), 1)
        rows = [challenging_rows(scales, sample, x, share, self._random) for x in predictors]
        return self._random.permutation(np.concatenate(rows))

    def _differing(self, rows: WideRows) -> WideRows:
        if self._saved is not None and self.sample_tried:
            rows = rows[~ties_with_a_sum(self._saved, self.subject.scales, rows)]
        rows = distinct(rows)
        for box in self.boxes:
            with budget.spending(box, queries=np.inf, time_share=1 / len(self.boxes)):
                rows = budget.affordable(box, rows)
        self.tried = distinct(np.concatenate([self.tried, rows]))
        with no_time_limit():  # the answers are all known
            return rows[self.judge.errs(rows)]

    def _add_values(self, more: Mapping[str, Column]) -> None:
        """Give codes to those of these values that lie in range, and that both sides can take."""
        values = dict(self.subject.oracle.codebook.values)
        for name, new in more.items():
            held = np.clip(new, values[name][0], values[name][-1])
            for box in self.boxes:
                held = held[box.oracle.forms.get(name, Form()).nearest(held) == held]
            values[name] = np.union1d(values[name], held)
        tried = self.subject.table(self.tried)
        for box in self.boxes:
            box.recode(values)
        self.tried = self.subject.oracle.codebook.encode(tried).astype(np.uint32)

    @property
    def _queries_left(self) -> float:
        return min(box.queries_left for box in self.boxes)


def _common_values(first: Questioned, second: Questioned) -> dict[str, Column]:
    """One side may take fewer of a column's values, as a float32 does. Both take the sample's."""
    theirs = second.oracle.codebook.values
    return {
        name: own if np.array_equal(own, theirs[name]) else np.intersect1d(own, theirs[name])
        for name, own in first.oracle.codebook.values.items()
    }


def _untested(model: Model, scales: Sequence[Scale]) -> Iterator[str]:
    scale_of = {simple_name(scale.field.name): scale for scale in scales}
    for field in model.schema_read.fields.values():
        own = scale_of[simple_name(field.name)].field
        missing = [each for each in field.categories if each not in own.categories]
        yield from (f"{field.name} = {each}" for each in missing)
        if field.may_be_empty and not own.may_be_empty:
            yield f"{field.name} is empty"
    for column, bound in cut_offs_of(model, scales):
        values = scales[column].values
        if not exact(values[0]) <= bound <= exact(values[-1]):
            yield f"{scales[column].field.name} near {number_text(bound)}"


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
