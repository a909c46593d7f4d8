"""Sweeping rows along their columns, to find where a black box's answer changes.

To ask is far quicker than to judge a case exactly. So very many rows are asked about, and only the
steps that show something new are proposed.
"""

from __future__ import annotations

import math
import time
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from fractions import Fraction
from typing import NamedTuple, TypeAlias

import numpy as np

from npn.data.table import Bits, Floats
from npn.deadline import check_time
from npn.errors import InvalidInput
from npn.model.conditions import Field
from npn.model.order import are_numbers
from npn.oracles.classes import are_close
from npn_proofs.cases.random_values import literals_of
from npn_proofs.cases.row_grid import EMPTY, Grid, GridRows, scale_of
from npn_proofs.cases.row_slots import Cells
from npn_spec.language import rows as terms
from npn_spec.language.base import subterms
from npn_spec.language.given import Given
from npn_spec.language.statement import Statement

Hints: TypeAlias = Mapping[str, Sequence[Fraction]]
"""For some columns, values at which the answer is thought to change."""

_ROWS_TO_A_ROUND = 30_000
_SECONDS = 30  # after which no more columns are swept; only a slow black box takes so long
_SHARE_OF_THE_MOVED = 0.5  # of a round's rows, for the columns that the claim changes
_ALL_VALUES_UP_TO = 130
_WHOLE_SWEEP_UP_TO = 5_000
_SPREAD_VALUES = 12
_MOST_CONSTANTS = 60
_MOST_BISECTED = 150
_STEPS_OF_A_KIND = 40  # to a round, shared like its rows. A premise may leave out most
_DRAWN_NEARBY = 40


class Step(NamedTuple):
    """Two rows that differ in one column."""

    column: str
    here: Cells
    there: Cells


def notable_steps(
    owner: Given, statement: Statement, hints: Hints, seed: int, rounds: int
) -> Iterator[Step]:
    """Each in both directions. The rows are those of the `owner`, which has a sample."""
    sweeper = _Sweeper(owner, statement, hints, seed)
    start, grid = time.monotonic(), sweeper.grid
    for number in range(rounds):
        for column in sweeper.columns:
            check_time()
            if time.monotonic() - start > _SECONDS:
                return
            for pair in sweeper.sweep(column, is_first=number == 0):
                here, there = map(grid.point, pair)
                yield Step(grid.fields[column].name, here, there)
                yield Step(grid.fields[column].name, there, here)


class _Sweeper:
    def __init__(self, owner: Given, statement: Statement, hints: Hints, seed: int) -> None:
        self.grid, self._random = Grid(owner), np.random.default_rng(abs(seed))
        self._models: list[Given] = []
        for model in statement.models:
            with suppress(InvalidInput):  # it has other columns
                self._models.append(model.for_rows_of(owner))
        named: list[float | Fraction] = [*literals_of(statement), *_constants(self._models)]
        self._gives_texts = [not are_numbers(each.classes) for each in self._models]
        self._values = [
            self._first_values(k, [*hints.get(field.name, ()), *named])
            for k, field in enumerate(self.grid.fields)
        ]
        changed = {x.column for x in subterms(*statement.terms) if isinstance(x, terms.Setting)}
        self._moved = [k for k, field in enumerate(self.grid.fields) if field.name in changed]
        self.columns = list(dict.fromkeys([*self._moved, *range(len(self.grid.fields))]))
        self._seen: Counter[bytes] = Counter()
        self._wanted = 0
        """How many steps of each kind this sweep has proposed, and how many it may."""
        self._notable = self.grid.real[:1]
        """Rows at which something new was seen. Later sweeps start from them too."""
        self._extremes = self._notable
        self._reach = np.full((2, len(self._models)), np.inf) * [[1], [-1]]

    def _first_values(self, column: int, named: Sequence[float | Fraction]) -> set[int]:
        """Each value of a short range; else the ends, a spread, and those around the cut-offs."""
        real = np.unique(self.grid.real[:, column])
        filled = real[real != EMPTY]
        if self.grid.fields[column].categories or not len(filled):
            return set(real.tolist())
        low, high = int(filled[0]), int(filled[-1])
        values = set(real[:1].tolist())
        if high - low <= _ALL_VALUES_UP_TO:
            return values | set(range(low, high + 1))
        for marks in (named, self.grid.cut_offs(column, self._models)):
            inside = [x for x in self.grid.beside(column, marks) if low <= x <= high]
            values.update(inside[: 3 * _MOST_CONSTANTS])
        spread = filled[np.linspace(0, len(filled) - 1, _SPREAD_VALUES).astype(int)]
        return values | {low + 1, high - 1, *spread.tolist()}

    def sweep(self, column: int, *, is_first: bool) -> list[GridRows]:
        """The pairs of rows that show something new."""
        values, share = sorted(self._values[column]), 1 / len(self.columns)
        if column in self._moved:
            share += _SHARE_OF_THE_MOVED / len(self._moved)
        self._seen.clear()
        self._wanted = math.ceil(_STEPS_OF_A_KIND * share)
        count = int(np.clip(_ROWS_TO_A_ROUND * share / len(values), 2, 1000))
        pairs = self._along(column, self._starts(count), values)
        filled = [each for each in values if each != EMPTY]
        if is_first and filled and not self.grid.fields[column].categories:
            every = range(filled[0], filled[-1] + 1)  # a fault at one value hides from bisection
            if len(values) < len(every) <= _WHOLE_SWEEP_UP_TO:
                pairs += self._along(column, self._starts(1), every)
        if pairs:
            self._notable = np.concatenate([self._notable, *pairs])
        return pairs

    def _starts(self, count: int) -> GridRows:
        """Real, notable and extreme rows, with none, a few or all of their cells drawn anew."""
        random = self._random
        pools = self.grid.real, self._notable, self._extremes[-4:]
        drawn = np.stack([random.choice(pool, count) for pool in pools])
        rows = drawn[random.choice(3, count, p=[0.45, 0.45, 0.1]), np.arange(count)]
        rates = random.choice([0, 1 / rows.shape[1], 0.3, 1], count)
        for column, values in enumerate(self._values):
            is_new = random.random(count) < rates
            rows[is_new, column] = random.choice(sorted(values), is_new.sum())
        return np.asarray(rows)

    def _along(self, column: int, starts: GridRows, values: Sequence[int]) -> list[GridRows]:
        rows = np.repeat(starts, len(values), axis=0)
        rows[:, column] = np.tile(values, len(starts))
        answers = self.grid.answers(self._models, rows)
        lower = np.flatnonzero(np.arange(len(rows)) % len(values) < len(values) - 1)
        sides = np.stack([lower, lower + 1], axis=1)
        pairs, ends = rows[sides], answers[sides]
        found = self._new_among(column, pairs, ends) + self._extreme_among(rows, answers)
        if self.grid.fields[column].categories:
            return found
        return found + self._bisected(column, pairs, ends)

    def _bisected(self, column: int, pairs: GridRows, ends: Floats) -> list[GridRows]:
        """Narrow some changes down to one step. Each half is looked at, since it may turn back."""
        is_wide = (pairs[:, 0, column] != EMPTY) & (pairs[:, 1, column] > pairs[:, 0, column] + 1)
        changing = np.flatnonzero(is_wide & _differ(ends[:, 0], ends[:, 1]).any(axis=1))
        chosen = self._random.permutation(changing)[:_MOST_BISECTED]
        pairs, ends, found = pairs[chosen], ends[chosen], []
        while len(pairs):
            middle = pairs[:, 0].copy()
            middle[:, column] = (pairs[:, 0, column] + pairs[:, 1, column]) // 2
            answers = self.grid.answers(self._models, middle)
            halves = np.stack([pairs, pairs]), np.stack([ends, ends])
            for whole, new in zip(halves, (middle, answers), strict=True):
                whole[0, :, 1] = whole[1, :, 0] = new
            found += self._new_among(column, *map(np.concatenate, halves))
            with np.errstate(invalid="ignore"):
                jumps = np.nan_to_num(np.abs(halves[1][:, :, 1] - halves[1][:, :, 0]), nan=1)
            greater = jumps.max(axis=2).argmax(axis=0), np.arange(len(pairs))
            pairs, ends = halves[0][greater], halves[1][greater]
            is_narrow = pairs[:, 1, column] <= pairs[:, 0, column] + 1
            if len(self._values[column]) < 3 * _ALL_VALUES_UP_TO:
                self._values[column].update(pairs[is_narrow, :, column][:8].ravel().tolist())
            pairs, ends = pairs[~is_narrow], ends[~is_narrow]
        return found

    def _new_among(self, column: int, pairs: GridRows, ends: Floats) -> list[GridRows]:
        """A few of each kind. The kind is how the answers move, and how the models compare."""
        is_asked = ~np.isinf(ends).any(axis=(1, 2))
        pairs, ends = pairs[is_asked], ends[is_asked]
        before, after = ends[:, 0], ends[:, 1]
        traits = [np.isnan(before), np.isnan(after), _differ(before, after), before < after]
        traits[-1] &= traits[-2]
        traits += [_differ(side, side[:, :1]) for side in (before, after)]
        traits.append(pairs[:, :1, column] == EMPTY)
        for side in (before, after):  # of classes, each change is a kind of its own
            traits.append(np.where(self._gives_texts, np.nan_to_num(side), 0))
        kinds = np.ascontiguousarray(np.concatenate(traits, axis=1), np.int8)
        keys = kinds.view(f"V{kinds.shape[1]}").ravel()
        found = []
        for kind in np.unique(keys):
            wanted = self._wanted - self._seen[kind.tobytes()]
            chosen = self._random.permutation(np.flatnonzero(keys == kind))[: max(wanted, 0)]
            self._seen[kind.tobytes()] += len(chosen)
            found += list(pairs[chosen])
        return found

    def _extreme_among(self, rows: GridRows, answers: Floats) -> list[GridRows]:
        """The rows with the least or the greatest answer so far."""
        found = []
        for side, sign in enumerate((1, -1)):
            signed = np.where(np.isfinite(answers), sign * answers, np.inf)
            for model, best in enumerate(signed.argmin(axis=0)):
                if signed[best, model] < sign * self._reach[side, model]:
                    self._reach[side, model] = answers[best, model]
                    self._extremes = np.concatenate([self._extremes, rows[[best]]])
                    found.append(rows[[best, best]])
        return found


def _differ(first: Floats, second: Floats) -> Bits:
    with np.errstate(invalid="ignore"):
        return ~are_close(first, second, 1e-3) & ~(np.isnan(first) & np.isnan(second))


def _constants(models: Sequence[Given]) -> list[float]:
    boxes = (each.black_box for each in models if each.black_box)
    return list(dict.fromkeys(x for box in boxes for x in box.binding.identity.constants()))


def moved_rows(
    given: Given, rows: Sequence[Cells], radii: Mapping[str, Fraction], seed: int
) -> Iterator[list[Cells]]:
    """For each row of the model's sample: itself, and perhaps one nearby with another answer."""
    assert given.black_box is not None
    own, fields = given.black_box.sample.columns, given.schema.fields
    grid = Grid(given, {k: max(scale_of(own[k]), _scale_for(x, radii)) for k, x in fields.items()})
    random, named = np.random.default_rng(abs(seed)), _constants([given])
    reach = np.array(
        [
            int(min(radii.get(x.name, 0) * k, 2**60))
            for x, k in zip(grid.fields, grid.scales, strict=True)
        ]
    )
    marks = [np.array(grid.beside(k, named), object) for k in range(len(reach))]
    for row, start in zip(rows, grid.real, strict=True):
        far = np.where(start == EMPTY, 0, reach)
        moves = [0 * far]
        for k in np.flatnonzero(far):
            near = [x - start[k] for x in marks[k].tolist() if abs(x - int(start[k])) < far[k]]
            moves += [np.eye(len(far), dtype=np.int64)[k] * x for x in (*near, -far[k], far[k])]
        moves += list(random.choice([-1, 1], (_DRAWN_NEARBY, len(far))) * far)
        moves += list(random.integers(-far, far + 1, (_DRAWN_NEARBY, len(far))))
        answers = grid.answers([given], start + moves)
        with np.errstate(invalid="ignore"):
            others = np.flatnonzero(_differ(answers, answers[:1]) & ~np.isinf(answers))
        _, firsts = np.unique(answers[others], return_index=True)
        proposed = []
        for tried in [*others[np.sort(firsts)], len(moves) - 1]:
            point = grid.point(start + moves[tried])
            moved = (x.name for x, move in zip(grid.fields, moves[tried], strict=True) if move)
            proposed.append({**row, **{name: point[name] for name in moved}})
        yield [*proposed, row]


def _scale_for(field: Field, radii: Mapping[str, Fraction]) -> int:
    return scale_of(np.array([float(radii.get(field.name, 0))])) if field.type == "real" else 1
