"""The search for all the regions in which two models disagree, each with an example."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from fractions import Fraction

import numpy as np

from npn.data.numbers import exact
from npn.data.table import Bits, Table, first_true
from npn.deadline import check_time
from npn.errors import InvalidInput, Undecided
from npn.inspection.changes import Changes, changes_between
from npn.inspection.equality import schema_read_by, shared_rows
from npn.inspection.inequalities import Among, Inequality, Row, rows_meeting
from npn.inspection.plausible import Aim, near_target, nearest_rows, usual_values
from npn.inspection.regions import Pair, Region
from npn.inspection.wording import condition_texts
from npn.model.bounds import positive_texts, taken_by
from npn.model.model import Model
from npn.model.ranges import Bounds
from npn.model.schema import Cell, Schema

_REAL_ROWS_TO_TRY = 5


@dataclass(frozen=True)
class Difference:
    """A checked region, and a checked row in it."""

    region: Region
    example: Row
    real_row: int | None = None
    """The position in the sample of the example; or, if the region holds none, of one near it."""
    sample_count: int = 0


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
    """Whether z3 has shown that the models agree outside the listed regions."""
    witness: Difference | None = None
    """The first checked row on which they differ, before any region is known."""
    sample_count: int = 0
    changes: Changes = field(default_factory=Changes)
    shared: Sequence[Inequality | Among] = ()
    """For a list that is cut short: what z3 has shown of every difference, listed or not."""
    stopped_by: Undecided | None = None

    def texts(self, conditions: Collection[Inequality | Among]) -> list[str]:
        return condition_texts(conditions, self.schema, self.denominators)


def find_differences(first: Model, second: Model, bounds: Bounds, max_regions: int) -> Differences:
    """Compare two models that give classes. `bounds` are for `schema_read_by`."""
    if not (first.classes and second.classes):
        raise InvalidInput("regions are listed only for models that give classes, not amounts")
    schema = schema_read_by(first, second)
    shared = shared_rows(first, second, schema, bounds)
    one, other = (each.over(schema.fields.values()) for each in (first, second))
    denominators = [*one.denominators, *other.denominators]
    # Regions read best with denominators above 0. But "the same" must hold of the other rows too.
    for within in (taken_by(shared.bounds, schema, (), denominators), shared.bounds):
        positive = [name for name in denominators if within.of(name).is_positive]
        found = Differences(schema, within, shared.refused, positive)
        try:
            _Search(Pair(one, other, within), found).run(max_regions)
        except Undecided as error:
            found.stopped_by = error
        if found.witness is not None or found.stopped_by is not None or not positive_texts(within):
            break
    found.listed.sort(key=lambda each: found.texts(each.region.conditions))
    found.listed.sort(key=lambda x: (-x.sample_count, one.classes.index(x.region.labels[0])))
    return found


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
            self.unlisted = self.is_taken & ~_rows_that_agree(pair, self.sample)
        found.sample_count = int(self.unlisted.sum())
        self.open_labels = list(pair.ways_to_differ)
        """The labels for which z3 has not yet said that nothing is left."""

    def run(self, max_regions: int) -> None:
        pair, found = self.pair, self.found
        while (row := self._unlisted_row()) is not None:
            anywhere = Region((), pair.labels_of(row))
            pair.check_row(row, anywhere)
            if found.witness is None:
                found.witness = Difference(anywhere, row)
                found.changes = changes_between(pair.first, pair.second)
            if len(found.listed) >= max_regions:
                found.shared = self._shared_conditions()
                return
            self._add(pair.region_around(row), row)
        found.is_complete = True

    def _unlisted_row(self) -> Row | None:
        """Real rows come first. Then the labels take turns, so that a short list shows both."""
        real_row = first_true(self.unlisted)
        if real_row is not None:
            return self.sample.row(real_row)
        regions = [each.region for each in self.found.listed]
        labels = [region.labels for region in regions]
        for label in sorted(self.open_labels, key=labels.count):
            row = self.pair.row_outside(regions, label)
            if row is not None:
                return row
            self.open_labels.remove(label)
        return None

    def _add(self, region: Region, row: Row) -> None:
        self.pair.check_row(row, region)
        difference = self._with_example(region, row)
        self.pair.check_row(difference.example, region)
        listed = self.found.listed
        listed.append(difference)
        for earlier in listed[:-1]:
            others = [each.region for each in listed if each is not earlier]
            may_be_covered = any(earlier.example in other for other in others)
            if may_be_covered and self.pair.is_covered(earlier.region, others):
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
        units = [unit for model in models for unit in model.wiring]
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


def _rows_that_agree(pair: Pair, sample: Table) -> Bits:
    one, other = pair.first, pair.second
    same = np.array([[a == b for b in other.read_out.classes] for a in one.read_out.classes])
    return np.asarray(same[one.evaluator.positions(sample), other.evaluator.positions(sample)])


def _rows_within(bounds: Bounds, sample: Table) -> Bits:
    within = np.ones(sample.height, bool)
    for name, allowed in bounds.ranges.items():
        column = sample.columns[name]
        if allowed.gaps or not all(exact(end) in allowed for end in (column.min(), column.max())):
            is_empty = sample.columns[bounds.marks[name]] if name in bounds.marks else False
            within &= np.array([exact(cell) in allowed for cell in column]) | is_empty
    return within
