"""The search for all the regions in which two networks disagree, each with an example."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from fractions import Fraction

import numpy as np

from npn.data.table import Bits, Table, first_true
from npn.deadline import check_time
from npn.errors import Undecided
from npn.explain.changes import Changes, changes_between
from npn.explain.conditions import Condition, Row, Types, condition_texts, rows_meeting
from npn.explain.regions import Pair, Region
from npn.explain.solving import label_of
from npn.network.believable import Aim, near_target, nearest_rows
from npn.network.model import Network, evaluate, used_inputs, used_units
from npn.network.parts import Input, without_zeros
from npn.network.ranges import Bounds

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

    types: Types
    """Of the inputs that either network reads."""
    listed: list[Difference] = field(default_factory=list)
    is_complete: bool = False
    """Whether z3 has shown that the networks agree outside the listed regions."""
    witness: Difference | None = None
    """The first checked row on which they differ, before any region is known."""
    sample_count: int = 0
    changes: Changes = field(default_factory=Changes)
    shared: Sequence[Condition] = ()
    """For a list that is cut short: what z3 has shown of every difference, listed or not."""
    stopped_by: Undecided | None = None


def inputs_read(first: Network, second: Network) -> list[Input]:
    """Those that are wired to either output, in the first network's order."""
    read = {*used_inputs(first), *used_inputs(second)}
    return [each for each in first.inputs if each in read]


def find_differences(
    first: Network, second: Network, bounds: Bounds, max_regions: int
) -> Differences:
    """Compare two networks that have the same inputs. `bounds` are for `inputs_read` alone."""
    inputs = inputs_read(first, second)
    first, second = (Network(inputs, used_units(each), each.output) for each in (first, second))
    found = Differences({each.name: each.type for each in inputs})
    try:
        _Search(Pair(first, second, found.types, bounds), found).run(max_regions)
    except Undecided as error:
        found.stopped_by = error
    found.listed.sort(key=lambda each: condition_texts(each.region.conditions, found.types))
    found.listed.sort(key=lambda each: (-each.sample_count, each.region.first_label))
    return found


class _Search:
    """Take a difference that no region holds yet, grow a region around it, and go on."""

    def __init__(self, pair: Pair, found: Differences) -> None:
        self.pair, self.found = pair, found
        self.sample = pair.bounds.sample or Table({}, 0)
        self.unlisted: Bits = np.zeros(0, bool)
        """Which rows of the sample are differences that no region holds."""
        if self.sample.height:
            self.unlisted = evaluate(pair.first, self.sample) != evaluate(pair.second, self.sample)
        found.sample_count = int(self.unlisted.sum())
        self.open_labels = [0, 1]
        """The labels of the first network for which z3 has not yet said that nothing is left."""

    def run(self, max_regions: int) -> None:
        pair, found = self.pair, self.found
        while (row := self._unlisted_row()) is not None:
            anywhere = Region((), label_of(pair.first, row))
            pair.check_row(row, anywhere)
            if found.witness is None:
                found.witness = Difference(anywhere, row)
                found.changes = changes_between(pair.first, pair.second, found.types)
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
        labels = [region.first_label for region in regions]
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
        inside = rows_meeting(region.conditions, sample)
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
                distance += abs(row[name] - other[name]) / (allowed.high - allowed.low)
        return distance

    def _cut_offs(self, region: Region) -> Row:
        """Without a sample, the cut-offs are the only hint of what values are usual."""
        units = [*self.pair.first.units, *self.pair.second.units]
        units += [condition.unit for condition in reversed(region.conditions)]
        targets = dict.fromkeys(self.found.types, Fraction(0))
        for unit in map(without_zeros, units):
            for name, weight in unit.weights.items():
                if len(unit.weights) == 1 and self.found.types.get(name) in ("integer", "real"):
                    cut_off = unit.threshold / weight
                    is_real = self.found.types[name] == "real"
                    targets[name] = cut_off if is_real else Fraction(round(cut_off))
        return targets

    def _moved(self, row: Row, target: Row, region: Region) -> Row:
        """A row of the region, in round numbers, that is as near to the target as is found."""
        bounds = self.pair.bounds
        aims = {
            name: Aim(target[name], type != "real", bounds.of(name))
            for name, type in self.found.types.items()
        }

        def holds(trial: Row) -> bool:
            check_time()
            return bounds.admit(trial) and trial in region

        return near_target(row, aims, holds)

    def _shared_conditions(self) -> list[Condition]:
        first, *rest = (each.region.conditions for each in self.found.listed)
        in_all = [condition for condition in first if all(condition in each for each in rest)]
        return [each for each in in_all if self.pair.is_met_by_every_difference(each)]
