"""Whether a sum of trees gives another class to some row near a given one."""

from __future__ import annotations

import math
from collections.abc import Iterator, Mapping
from contextlib import suppress
from fractions import Fraction
from functools import lru_cache

from npn.data.numbers import is_a_float
from npn.inspection.boxes.bands import Bands, Box, Mask, Space
from npn.inspection.boxes.pieces import Piece, Summand, pieces_of
from npn.inspection.boxes.search import Need, Search
from npn.inspection.boxes.trees import trees_of
from npn.model.conditions import Outcome
from npn.model.library import TooClose
from npn.model.model import Model
from npn.model.ranges import Range
from npn.model.scores import Above

Cells = Mapping[str, Fraction]

_MOST_CLOSE_CALLS = 200  # to a row; an ensemble may have more of them than can ever be tried
_PLACES = 18
_TOO_CLOSE = "some rows nearby are so close to a tie that the library's rounding decides"


class Flips:
    """The searches of one model that has classes. Each is built once, and serves every row."""

    def __init__(self, model: Model) -> None:
        self._model, trees = model, trees_of((model,))
        fields = model.schema_read.fields
        self._space = Space([trees.bands[each] for each in fields.values()])
        self._conditions = trees.conditions(model, {name: k for k, name in enumerate(fields)})
        self._searches: dict[tuple[int, Outcome], Search] = {}
        self._terms: dict[tuple[int, int], list[list[Piece]]] = {}

    def near(self, row: Cells, radii: Mapping[str, Fraction]) -> Cells | None:
        """A row of another class, in which each number has moved by at most its radius.

        Raises:
            TooClose: None was found, but the library's rounding may give one.
        """
        own, _ = self._model.answer_at(row)
        assert own is not None
        reach = {x.field.name: _reach(x, row, radii) for x in self._space.axes}
        around = tuple(self._bands_within(x, row, reach[x.field.name]) for x in self._space.axes)
        is_in_doubt = False
        for count, box in enumerate(self._boxes_of_other_classes(own, around), 1):
            moved, is_settled = self._row_in(box, row, reach), False
            with suppress(TooClose):
                if moved is not None and self._model.answer_at(moved)[0] != own:
                    return moved
                # The library has spoken for the whole box only if all its rows reach these leaves.
                is_settled = moved is not None and self._is_constant(box)
            is_in_doubt |= not is_settled or count == _MOST_CLOSE_CALLS
            if count == _MOST_CLOSE_CALLS:
                break
        if is_in_doubt:
            raise TooClose(_TOO_CLOSE)
        return None

    def _bands_within(self, bands: Bands, row: Cells, reach: Range) -> Mask:
        mark = self._model.schema.marks.get(bands.field.name)
        return bands.empty if mark is not None and row[mark] else bands.meeting(reach)

    def _boxes_of_other_classes(self, own: Outcome, around: Box) -> Iterator[Box]:
        for position, outcome in enumerate(self._model.read_out.classes):
            if outcome != own:
                if (position, own) not in self._searches:
                    self._searches[position, own] = Search(self._space, self._needs(position, own))
                yield from self._searches[position, own].boxes(around)

    def _needs(self, position: int, own: Outcome) -> list[Need]:
        """That the class at this position wins against each that is the row's `own`."""
        read_out = self._model.read_out
        errors = [self._model.rounding(k).constant for k in range(len(self._model.scores))]
        if isinstance(read_out, Above):
            sign = 1 if position else -1
            return [Need(self._times(sign, 0), sign * read_out.cut_off, position == 1, errors[0])]
        return [
            Need(
                self._times(1, position) + self._times(-1, rival),
                Fraction(0),
                is_strict=rival < position,
                slack=errors[position] + errors[rival],
            )
            for rival, outcome in enumerate(read_out.classes)
            if outcome == own
        ]

    def _times(self, sign: int, score: int) -> list[list[Piece]]:
        if (sign, score) not in self._terms:
            everywhere = tuple(each.all for each in self._space.axes)
            self._terms[sign, score] = list(self._pieces(sign, score, everywhere))
        return self._terms[sign, score]

    def _pieces(self, sign: int, score: int, box: Box) -> Iterator[list[Piece]]:
        summand = Summand(Fraction(sign), self._model.scores[score], self._conditions)
        return pieces_of(self._space, box, summand)

    def _is_constant(self, box: Box) -> bool:
        return all(
            len({value for _, value in term}) == 1
            for score in range(len(self._model.scores))
            for term in self._pieces(1, score, box)
        )

    def _row_in(self, box: Box, row: Cells, reach: Mapping[str, Range]) -> Cells | None:
        """Only the cells that lie outside the box move. `None` if one finds no float there."""
        moved = dict(row)
        for bands, mask in zip(self._space.axes, box, strict=True):
            name = bands.field.name
            if mask != bands.empty and not mask >> bands.band_of(row[name]) & 1:
                fitting = (
                    value
                    for value in _roundest_first(bands, mask, reach[name])
                    if value in reach[name]
                    and mask >> bands.band_of(value) & 1
                    and is_a_float(value)
                )
                if (value := next(fitting, None)) is None:
                    return None
                moved[name] = value
        return moved


@lru_cache(maxsize=2)
def flips_of(model: Model) -> Flips:
    """Many rows are asked about the same model."""
    return Flips(model)


def _reach(bands: Bands, row: Cells, radii: Mapping[str, Fraction]) -> Range:
    name = bands.field.name
    radius = radii.get(name, Fraction(0))
    radius = Fraction(math.floor(radius)) if bands.field.type == "integer" else radius
    return Range(row[name] - radius, row[name] + radius)


def _roundest_first(bands: Bands, mask: Mask, reach: Range) -> Iterator[Fraction]:
    """Numbers at and beside the ends of these bands, and of the range."""
    edges = [cut[0] for run in bands.runs(mask) for cut in run if cut is not None]
    for places in range(_PLACES):
        step = Fraction(1, 10**places)
        yield from ((edge // step + k) * step for edge in edges for k in (0, 1, -1))
    yield from (end for end in (*edges, reach.low, reach.high) if end is not None)
