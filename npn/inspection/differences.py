"""The search for all the regions in which two models disagree, each with an example."""

from __future__ import annotations

import math
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction

import numpy as np

from npn.data.numbers import exact
from npn.data.table import Bits, Table, first_true
from npn.deadline import check_time, seconds_left, time_limit
from npn.errors import InvalidInput, Undecided
from npn.inspection.answers import RISE, amount_at, rows_that_differ
from npn.inspection.boxes.search import TooHard
from npn.inspection.changes import Changes, changes_between
from npn.inspection.equality import schema_read_by, shared_rows
from npn.inspection.inequalities import Among, Inequality, Row, rows_meeting
from npn.inspection.plausible import Aim, near_target, nearest_rows, usual_values
from npn.inspection.regions import Pair, Region
from npn.inspection.solver_regions import SolverPair
from npn.inspection.tree_regions import TreePair
from npn.inspection.tree_rows import TOO_CLOSE, suits_boxes
from npn.inspection.wording import condition_texts
from npn.model.bounds import positive_texts, taken_by
from npn.model.common_rows import common_fields
from npn.model.library import TooClose
from npn.model.model import Model
from npn.model.ranges import Bounds
from npn.model.schema import Cell, Schema
from npn.model.scores import Amount, Branch, FirstThatHolds, Leaf, Term

_REAL_ROWS_TO_TRY = 5
SECONDS_FOR_FITTED_MODELS = 10


@dataclass(frozen=True)
class Difference:
    """A checked region, and a checked row in it."""

    region: Region
    example: Row
    real_row: int | None = None
    """The position in the sample of the example; or, if the region holds none, of one near it."""
    sample_count: int = 0
    amounts: tuple[Fraction, ...] = ()
    """What each model gives the example, if they give amounts."""


@dataclass
class Differences:
    """All that is known so far. It stays true wherever the search stops."""

    schema: Schema
    """Of the fields that either model reads."""
    bounds: Bounds
    """Those that were given, narrowed to the rows that both models take."""
    refused: Sequence[Sequence[tuple[str, Cell]]]
    """For each model, the cells that it refuses, and the other takes."""
    denominators: Sequence[str]
    """Those of ratios that the bounds keep above 0."""
    listed: list[Difference] = field(default_factory=list)
    is_complete: bool = False
    """Whether it is shown that the models agree outside the listed regions."""
    has_rough_edges: bool = False
    """Whether the list says nothing of rows on which a library's rounding decides."""
    witness: Difference | None = None
    """The first checked row on which they differ, before any region is known."""
    sample_count: int = 0
    sample_changes: tuple[Fraction, Fraction] | None = None
    """For amounts, about the least and the greatest change on those rows of the sample."""
    changes: Changes = field(default_factory=Changes)
    shared: Sequence[Inequality | Among] = ()
    """For a list that is cut short: what is shown of every difference, listed or not."""
    stopped_by: Undecided | None = None

    def texts(self, conditions: Collection[Inequality | Among]) -> list[str]:
        return condition_texts(conditions, self.schema, self.denominators)


def find_differences(
    first: Model,
    second: Model,
    bounds: Bounds,
    max_regions: int,
    on_region: Callable[[int], None] = lambda count: None,
) -> Differences:
    """Compare two models. `bounds` are for `schema_read_by`. `on_region` hears how many are listed.

    Fitted models may be too large to be settled, so without a time limit they get one.
    """
    if bool(first.classes) != bool(second.classes):
        first, second = _as_amount(first), _as_amount(second)
    is_fitted = first.library is not None or second.library is not None
    seconds = SECONDS_FOR_FITTED_MODELS if is_fitted and math.isinf(seconds_left()) else None
    schema = schema_read_by(first, second)
    shared = shared_rows(first, second, schema, bounds)
    # A library asks for its unread columns too.
    fields = common_fields(first.fields, second.fields) if is_fitted else schema.fields.values()
    one, other = first.over(fields), second.over(fields)
    denominators = [*one.denominators, *other.denominators]
    # Regions read best with denominators above 0. But "the same" must hold of the other rows too.
    for within in (taken_by(shared.bounds, schema, (), denominators), shared.bounds):
        positive = [name for name in denominators if within.of(name).is_positive]
        found = Differences(schema, within, shared.refused, positive)
        try:
            with time_limit(seconds):
                kind = TreePair if suits_boxes([one, other], within) else SolverPair
                _Search(kind(one, other, within), found).run(max_regions, on_region)
        except Undecided as error:
            found.stopped_by = error
        if found.witness is not None or found.stopped_by is not None or not positive_texts(within):
            break
    found.listed.sort(key=lambda each: found.texts(each.region.conditions))
    found.listed.sort(
        key=lambda x: (-x.sample_count, (one.classes or RISE).index(x.region.labels[0]))
    )
    return found


def _as_amount(model: Model) -> Model:
    """A rule whose classes are numbers gives amounts too, as a score that was stored so does."""
    read_out = model.read_out
    if not model.classes:
        return model
    if not isinstance(read_out, FirstThatHolds) or any(isinstance(x, str) for x in model.classes):
        raise InvalidInput("one gives classes and the other amounts, so they cannot be compared")
    *leaves, last = (Leaf(exact(each)) for each in read_out.classes)
    term: Term = last
    for signal, leaf in zip(read_out.signals[::-1], leaves[::-1], strict=True):
        term = Branch(signal, leaf, term)
    return replace(model, read_out=Amount(), scores=((term,),), order=None, written=None)


def first_difference(first: Model, second: Model) -> dict[str, Fraction] | None:
    """A checked row on which two models differ; `None` if it is shown that there is none."""
    found = find_differences(first, second, Bounds(), max_regions=0)
    if found.witness is None and found.stopped_by is not None:
        raise found.stopped_by
    return None if found.witness is None else dict(found.witness.example)


class _Search:
    """Take a difference that no region holds yet, grow a region around it, and go on."""

    def __init__(self, pair: Pair, found: Differences) -> None:
        self.pair, self.found = pair, found
        self.sample = pair.bounds.sample or Table({}, 0)
        self.is_taken: Bits = np.zeros(0, bool)
        """Which rows of the sample neither model refuses."""
        self.unlisted: Bits = np.zeros(0, bool)
        """Which rows of the sample are differences that no region holds."""
        if self.sample.height:
            self.is_taken = _rows_within(pair.bounds, self.sample)
            self.unlisted = self.is_taken & rows_that_differ(pair.first, pair.second, self.sample)
        found.sample_count = int(self.unlisted.sum())
        if found.sample_count and not pair.first.classes:
            changed = self.sample.take(np.flatnonzero(self.unlisted))
            changes = pair.second.scores_of(changed)[0] - pair.first.scores_of(changed)[0]
            found.sample_changes = exact(changes.min()), exact(changes.max())
        self.open_labels = list(pair.ways_to_differ)
        """The labels for which something may be left."""
        self.overlapped: set[Region] = set()
        """Those whose example lies in another region too. Only they may be covered."""
        self.doubt: TooClose | None = None
        found.has_rough_edges = pair.has_rough_edges

    def run(self, max_regions: int, on_region: Callable[[int], None]) -> None:
        pair, found = self.pair, self.found
        while (row := self._unlisted_row()) is not None:
            labels = pair.labels_of(row)
            # A library rounds z3's fractions to doubles, which may undo a difference.
            if labels is None or (pair.has_rough_edges and labels[0] == labels[1]):
                raise TooClose(TOO_CLOSE)
            anywhere = Region((), labels)
            pair.check_row(row, anywhere)
            if found.witness is None:
                found.witness = Difference(anywhere, row, amounts=self._amounts(row))
                found.changes = changes_between(pair.first, pair.second)
            if len(found.listed) >= max_regions:
                found.shared = self._shared_conditions() if found.listed else ()
                return
            if pair.can_grow_from(row, labels):
                self._add(pair.region_around(row, labels), row)
                on_region(len(found.listed))
            elif (real_row := first_true(self.unlisted)) is not None:
                self.unlisted[real_row] = False
        if self.doubt is not None:
            raise self.doubt
        if pair.has_rough_edges and found.witness is None and not pair.first.works_as(pair.second):
            raise TooClose(TOO_CLOSE)
        found.is_complete = True

    def _unlisted_row(self) -> Row | None:
        """Real rows come first. Then the labels take turns, so that a short list shows both."""
        real_row = first_true(self.unlisted)
        if real_row is not None:
            return self.sample.row(real_row)
        regions = [each.region for each in self.found.listed]
        labels = [region.labels for region in regions]
        while self.open_labels:
            for label in sorted(self.open_labels, key=labels.count):
                try:
                    if (row := self.pair.row_outside(regions, label)) is not None:
                        return row
                except TooHard:
                    continue
                except TooClose as doubt:
                    self.doubt = doubt
                self.open_labels.remove(label)
        return None

    def _amounts(self, row: Row) -> tuple[Fraction, ...]:
        models = (self.pair.first, self.pair.second)
        return tuple(amount_at(model, row)[0] for model in models if not model.classes)

    def _add(self, region: Region, row: Row) -> None:
        self.pair.check_row(row, region)
        difference = self._with_example(region, row)
        if self.pair.has_rough_edges and self.pair.labels_of(difference.example) != region.labels:
            difference = replace(difference, example=row, real_row=None)
        self.pair.check_row(difference.example, region)
        difference = replace(difference, amounts=self._amounts(difference.example))
        listed = self.found.listed
        listed.append(difference)
        for earlier in listed[:-1]:
            others = [each.region for each in listed if each is not earlier]
            pairs = (earlier, difference), (difference, earlier)
            self.overlapped.update(x.region for x, other in pairs if x.example in other.region)
            if earlier.region in self.overlapped and self.pair.is_covered(earlier.region, others):
                listed.remove(earlier)

    def _with_example(self, region: Region, row: Row) -> Difference:
        sample = self.sample
        if not sample.height:
            return Difference(region, self._moved(row, self._cut_offs(region), region))
        inside = rows_meeting(region.conditions, sample) & self.is_taken
        if inside.any():
            # A row that no earlier region holds says more about this one.
            position = int(np.argmax(inside.astype(int) + (inside & self.unlisted)))
            self.unlisted &= ~inside
            return Difference(region, sample.row(position), position, int(inside.sum()))
        examples = {k: self._moved(row, sample.row(k), region) for k in self._near(region, row)}
        best = min(examples, key=lambda k: self._distance(examples[k], sample.row(k)))
        return Difference(region, examples[best], best)

    def _near(self, region: Region, row: Row) -> list[int]:
        """Real rows that fail the fewest conditions; of those, the nearest to a row inside."""
        met = np.sum([each.holds_in(self.sample) for each in region.conditions], axis=0)
        closest = np.flatnonzero(met == met.max())
        return closest[nearest_rows(self.sample.take(closest), row, _REAL_ROWS_TO_TRY)].tolist()  # type: ignore[no-any-return]

    def _distance(self, row: Row, other: Row) -> Fraction:
        """Each cell that differs counts by the width of its range."""
        distance = Fraction(0)
        for name, allowed in self.pair.bounds.ranges.items():
            if row[name] != other[name] and allowed.low is not None and allowed.high is not None:
                distance += abs(row[name] - other[name]) / (allowed.high - allowed.low or 1)
        return distance

    def _cut_offs(self, region: Region) -> Row:
        """Without a sample, the cut-offs are the only hint of what values are usual."""
        models = (self.pair.first, self.pair.second)
        units = [unit for model in models if model.library is None for unit in model.wiring]
        sums = [each for each in reversed(region.conditions) if isinstance(each, Inequality)]
        # The last to name an input wins. A ratio's own cut-off should be one that the region has.
        units += [x.unit for x in sums if not (x.is_strict and len(x.terms) > 1)]
        return usual_values(self.pair.types, units, self.found.denominators)

    def _moved(self, row: Row, target: Row, region: Region) -> Row:
        """A row of the region, in round numbers, that is as near to the target as is found."""
        bounds = self.pair.bounds
        aims = {
            name: Aim(target[name], type != "real", bounds.of(name))
            for name, type in self.pair.types.items()
        }

        def holds(trial: Row) -> bool:
            check_time()
            return bounds.admit(trial) and trial in region

        return near_target(row, aims, holds)

    def _shared_conditions(self) -> list[Inequality | Among]:
        first, *rest = (each.region.conditions for each in self.found.listed)
        in_all = [condition for condition in first if all(condition in each for each in rest)]
        return [each for each in in_all if self.pair.is_met_by_every_difference(each)]


def _rows_within(bounds: Bounds, sample: Table) -> Bits:
    within = np.ones(sample.height, bool)
    for name, allowed in bounds.ranges.items():
        column = sample.columns[name]
        if allowed.gaps or not all(exact(end) in allowed for end in (column.min(), column.max())):
            is_empty = sample.columns[bounds.marks[name]] if name in bounds.marks else False
            within &= np.array([exact(cell) in allowed for cell in column]) | is_empty
    return within
