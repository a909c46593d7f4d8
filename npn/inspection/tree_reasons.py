"""The reason for a row's label under sums of trees. Each search has only so much effort."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import cache

from npn.errors import Undecided
from npn.inspection.answers import label_at
from npn.inspection.boxes.bands import Box
from npn.inspection.boxes.search import Need, Search, TooHard
from npn.inspection.inequalities import Row
from npn.inspection.reason import Reason
from npn.inspection.tree_rows import TreeRows, ways_out, with_axis
from npn.model.conditions import Outcome
from npn.model.library import TooClose
from npn.model.model import Model
from npn.model.ranges import Bounds

_EFFORT = 60  # splits of a box, in one search
_MOST_SETS = 150  # of cells that are tried as a flip


class TreeReasons:
    def __init__(self, model: Model, bounds: Bounds) -> None:
        self._model, self._rows = model, TreeRows([model], model.schema_read, bounds)
        self._names = list(model.schema_read.fields)
        self._escapes = cache(self._ways_out_of)

    def of(self, row: Row, label: Outcome) -> Reason:
        own = self._rows.box_of(row)
        gains = [_Gains(need, own) for need, _ in self._escapes(label)]
        box, forcing = own, {}
        # The cells that matter least get the first chance to go.
        for axis in sorted(range(len(own)), key=lambda k: sum(x.of_axis[k] for x in gains)):
            wider = with_axis(box, axis, self._rows.whole[axis])
            try:
                if (other := self._other(wider, row, label)) is None:
                    box = wider
                    continue
            except (TooHard, TooClose):
                other = None
            forcing[axis] = other
        cells = {self._names[axis]: forcing[axis] for axis in sorted(forcing)}
        if not cells:
            return Reason(label, cells, None)
        flipped, is_smallest = self._fewest_changes(row, label, gains, list(forcing.values()))
        flip = flipped and self._changes(row, self._nearer(flipped, row, label))
        return Reason(label, cells, flip, is_smallest)

    def _ways_out_of(self, label: Outcome) -> list[tuple[Need, Search]]:
        """A row of another class meets one of these needs."""
        model = self._model
        needs = [
            [self._rows.need(model, demand) for demand in way] for way in ways_out(model, label)
        ]
        return [(each[-1], Search(self._rows.space, each)) for each in needs]

    def _other(self, box: Box, row: Row, label: Outcome) -> Row | None:
        """A row of the box with another label; `None` if there surely is none."""

        def is_other(found: Row) -> bool:
            return label_at(self._model, found) not in (label, None)

        doubt: Undecided | None = None
        for _, search in self._escapes(label):
            try:
                if (found := self._rows.row(search, box, row, is_other, _EFFORT)) is not None:
                    return found
            except (TooHard, TooClose) as error:
                doubt = error
        if doubt is not None:
            raise doubt
        return None

    def _fewest_changes(
        self, row: Row, label: Outcome, gains: Sequence[_Gains], known: Sequence[Row | None]
    ) -> tuple[Row | None, bool]:
        """A row with another label, and whether none differs from this one in fewer cells."""
        own, whole = self._rows.box_of(row), self._rows.whole
        tried: set[frozenset[int]] = set()
        fewest = len(own)  # no smaller set is in doubt
        for size in range(1, len(own) + 1):
            for axes in (each for gain in gains for each in gain.sets_of(size)):
                if len(tried) == _MOST_SETS:
                    undone = [self._undone(each, row, label) for each in known if each]
                    best = min(undone, key=lambda x: self._distance(x, row), default=None)
                    return best, bool(best) and self._distance(best or row, row) <= min(
                        fewest, size
                    )
                if axes in tried:
                    continue
                tried.add(axes)
                box = tuple(whole[k] if k in axes else own[k] for k in range(len(own)))
                try:
                    if (found := self._other(box, row, label)) is not None:
                        return found, size <= fewest
                except (TooHard, TooClose):
                    fewest = min(fewest, size)
        return next(filter(None, known), None), False

    def _undone(self, changed: Row, row: Row, label: Outcome) -> Row:
        """Without each change that the others can do without."""
        for axis, own in enumerate(self._rows.box_of(row)):
            box = self._rows.box_of(changed)
            if box[axis] != own:
                changed = self._tried(with_axis(box, axis, own), row, label) or changed
        return changed

    def _nearer(self, changed: Row, row: Row, label: Outcome) -> Row:
        """Each changed number goes to the nearest band that still gives another label."""
        for axis, bands in enumerate(self._rows.axes):
            box, own = self._rows.box_of(changed), self._rows.box_of(row)[axis]
            if box[axis] == own or bands.field.categories:
                continue
            home = bands.band_of(row[bands.field.name])
            allowed = self._rows.whole[axis] & bands.filled
            too_near, far_enough = -1, len(bands.cuts) + 1
            while far_enough - too_near > 1:
                reach = (too_near + far_enough) // 2
                mask = ((2 << home + reach) - (1 << max(home - reach, 0))) & allowed
                if found := self._tried(with_axis(box, axis, mask), row, label):
                    changed, far_enough = found, reach
                else:
                    too_near = reach
        return changed

    def _tried(self, box: Box, row: Row, label: Outcome) -> Row | None:
        try:
            return self._other(box, row, label) if all(box) else None
        except (TooHard, TooClose):
            return None

    def _changes(self, row: Row, changed: Row) -> Row:
        """The inputs of the cells that differ."""
        marks = self._rows.schema.marks
        cells = ([name, marks[name]] if name in marks else [name] for name in self._names)
        differing = (cell for cell in cells if any(row[x] != changed[x] for x in cell))
        return {name: changed[name] for cell in differing for name in cell}

    def _distance(self, changed: Row, row: Row) -> int:
        return len(self._changes(row, changed).keys() & self._names)


class _Gains:
    """For each axis, the most that a change of its cell can add to the sum of a need.

    What a leaf gains is shared among the cells that must change to reach it. So several cells
    together gain no more than the sum of theirs. In a table of points, they gain just that.
    """

    def __init__(self, need: Need, own: Box) -> None:
        self.of_axis = [Fraction(0)] * len(own)
        self._lack, self._is_strict = need.least - need.slack, need.is_strict
        for term in need.terms:
            leaves = [({k for k, mask in path if not own[k] & mask}, x) for path, x in term]
            now = next(value for axes, value in leaves if not axes)
            self._lack -= now
            shares: dict[int, Fraction] = defaultdict(Fraction)
            for axes, value in leaves:
                if axes and value > now:
                    share = (value - now) / len(axes)
                    shares.update({axis: max(share, shares[axis]) for axis in axes})
            for axis, gain in shares.items():
                self.of_axis[axis] += gain

    def sets_of(self, size: int) -> Iterator[frozenset[int]]:
        """The sets of so many axes that may gain enough, the likeliest first."""
        ranked = sorted(range(len(self.of_axis)), key=lambda k: (-self.of_axis[k], -k))
        return map(frozenset, self._chosen(ranked, size, self._lack))

    def _chosen(self, ranked: list[int], size: int, lack: Fraction) -> Iterator[list[int]]:
        if size == 0:
            yield []
            return
        for start in range(len(ranked) - size + 1):
            first, *rest = ranked[start:]
            most = sum(self.of_axis[axis] for axis in ranked[start : start + size])
            if most < lack or (most == lack and self._is_strict):
                return
            yield from (
                [first, *x] for x in self._chosen(rest, size - 1, lack - self.of_axis[first])
            )
