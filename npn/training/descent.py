"""Proposing the open units of an architecture, by damped Newton steps on a smoothed net.

Each unit fires with some probability, and its readers' sums are scaled down by the variance that
this causes. So the loss nears zero only where the net with hard thresholds is right too.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from npn.data.table import Bits, Table
from npn.deadline import check_time
from npn.network.architecture import Architecture, OpenUnit, sources_of
from npn.network.evaluation import FastUnit, as_floats
from npn.network.model import Network
from npn.network.parts import Unit, in_whole_numbers
from npn.separability.rows import LabelledRows

Floats: TypeAlias = NDArray[np.float64]
"""The first axis, where there are several, runs over the starts."""

MAX_NUMBERS = 400
_STEPS = 60
_WORK = 4_000_000


@dataclass
class _SmoothUnit:
    unit: Unit | OpenUnit
    hidden: list[str]
    """The sources that depend on some open unit."""
    known: LabelledRows
    features: Floats
    """For an open unit, its other sources scaled, and 1. For a fixed one, their sum."""
    numbers: slice


class Descent:
    def __init__(self, architecture: Architecture, table: Table, labels: Bits) -> None:
        self._architecture, self._signs = architecture, np.where(labels, 1.0, -1.0)
        self._units: list[_SmoothUnit] = []
        self._size, known = 0, dict(table.columns)
        for unit in architecture.units:
            hidden = [source for source in sources_of(unit) if source not in known]
            columns = {source: known[source] for source in sources_of(unit) if source in known}
            rows, start = LabelledRows(Table(columns, table.height), labels), self._size
            if isinstance(unit, OpenUnit):
                features = np.column_stack([rows.points, np.ones(table.height)])
                self._size += features.shape[1] + len(hidden)
            elif hidden:
                weights, threshold = in_whole_numbers(unit)
                sums = as_floats([np.array([weights[s] for s in columns], object)], len(columns))
                sums = sums @ as_floats(list(columns.values()), table.height)
                features = sums[0] + 0.5 - as_floats([np.array([threshold], object)], 1)[0]
            else:
                known[unit.name] = FastUnit(unit).fires(list(columns.values()), table.height)
                continue
            self._units.append(_SmoothUnit(unit, hidden, rows, features, slice(start, self._size)))

    def proposal(self, random: np.random.Generator) -> Network | None:
        """The best of several starts. It may be wrong on some rows."""
        if not 0 < self._size <= MAX_NUMBERS or self._architecture.output not in self._names:
            return None
        starts = int(np.clip(_WORK // (len(self._signs) * self._size**2), 1, 16))
        numbers = random.normal(size=(starts, self._size)) * random.uniform(0.2, 1.5, (starts, 1))
        with np.errstate(all="ignore"):
            numbers = self._descend(numbers)
            best = numbers[np.argmin(self._mistakes(numbers))]
        if not np.isfinite(best).all():
            return None
        return self._architecture.filled({unit.name: unit for unit in self._exact_units(best)})

    @property
    def _names(self) -> list[str]:
        return [each.unit.name for each in self._units]

    def _descend(self, numbers: Floats) -> Floats:
        damping = np.ones((len(numbers), 1, 1))
        margins, slopes = self._margins(numbers)
        for step in range(_STEPS):
            check_time()
            decay = 0.1 * 0.8**step  # keeps the units soft while they still have far to move
            wrong = _sigmoid(-margins)
            curved = slopes * (wrong * (1 - wrong))[..., None]
            matrix = curved.mT @ slopes + (damping + decay) * np.eye(self._size)
            gradient = (wrong[:, None] @ slopes)[:, 0] - decay * numbers
            if not np.isfinite(matrix).all():
                break
            trial = numbers + np.linalg.solve(matrix, gradient[..., None])[..., 0]
            new_margins, new_slopes = self._margins(trial)
            is_better = _loss(new_margins, trial, decay) < _loss(margins, numbers, decay)
            for old, new in (numbers, trial), (margins, new_margins), (slopes, new_slopes):
                old[is_better] = new[is_better]
            damping *= np.where(is_better, 0.4, 5)[:, None, None]
            if step % 5 == 4 and not self._mistakes(numbers).all():
                break
        return numbers

    def _sums(self, each: _SmoothUnit, numbers: Floats) -> tuple[Floats, Floats]:
        """The sum from the known sources, and the weight of each hidden one."""
        if isinstance(each.unit, OpenUnit):
            own, count = numbers[:, each.numbers], each.features.shape[1]
            return own[:, :count] @ each.features.T, own[:, count:].T[..., None]
        weights = np.array(
            [in_whole_numbers(each.unit)[0][source] for source in each.hidden], object
        )
        sums = np.tile(each.features, (len(numbers), 1))
        return 4 * sums, 4 * as_floats([weights], len(weights)).T[..., None]

    def _mistakes(self, numbers: Floats) -> NDArray[np.int64]:
        bits: dict[str, Bits] = {}
        for each in self._units:
            sums, weights = self._sums(each, numbers)
            total = sums + sum(w * bits[s] for s, w in zip(each.hidden, weights, strict=True))
            bits[each.unit.name] = total >= 0
        return np.asarray((bits[self._architecture.output] != (self._signs > 0)).sum(axis=1))

    def _margins(self, numbers: Floats) -> tuple[Floats, Floats]:
        """Each row's signed margin, and its derivative by each number."""
        chance: dict[str, Floats] = {}
        forward = []
        for each in self._units[: self._names.index(self._architecture.output) + 1]:
            mean, weights = self._sums(each, numbers)
            variance = np.ones_like(mean)
            for source, w in zip(each.hidden, weights, strict=True):
                mean = mean + w * chance[source]
                variance += w * w * chance[source] * (1 - chance[source]) / 2
            margin = mean / np.sqrt(variance)
            chance[each.unit.name] = _sigmoid(margin)
            forward.append((each, weights, mean, variance))
        slopes = np.zeros((*margin.shape, self._size))
        by_margin = {name: np.zeros_like(margin) for name in chance}
        by_margin[self._architecture.output] += self._signs
        for each, weights, mean, variance in reversed(forward):
            by_mean = by_margin[each.unit.name] / np.sqrt(variance)
            by_variance, by_weights = -by_mean * mean / variance / 2, []
            for source, w in zip(each.hidden, weights, strict=True):
                p = chance[source]
                by_weights.append((by_mean * p + by_variance * w * p * (1 - p))[..., None])
                by_margin[source] += (by_mean * w + by_variance * w * w * (0.5 - p)) * p * (1 - p)
            if isinstance(each.unit, OpenUnit):
                parts = [by_mean[..., None] * each.features, *by_weights]
                slopes[..., each.numbers] = np.concatenate(parts, axis=2)
        return margin * self._signs, slopes

    def _exact_units(self, numbers: Floats) -> Iterator[Unit]:
        for each in self._units:
            if isinstance(each.unit, OpenUnit):
                rows, own = each.known, numbers[each.numbers].tolist()
                count = len(rows.spans)
                weights = [2 * weight for weight in rows.unscaled(own[:count])]
                middles = [low + span / 2 for low, span in zip(rows.lows, rows.spans, strict=True)]
                offset = sum(w * middle for w, middle in zip(weights, middles, strict=True))
                named = zip(
                    [*rows.table.names, *each.hidden], weights + own[count + 1 :], strict=True
                )
                yield Unit(each.unit.name, dict(named), offset - Fraction(own[count]))


def _sigmoid(margins: Floats) -> Floats:
    return 0.5 + 0.5 * np.tanh(margins / 2)


def _loss(margins: Floats, numbers: Floats, decay: float) -> Floats:
    return np.asarray(np.logaddexp(0, -margins).sum(axis=1) + decay / 2 * (numbers**2).sum(axis=1))
