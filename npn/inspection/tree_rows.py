"""What the searches for differences and reasons ask of sums of trees, in which z3 would drown."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

from npn.inspection.boxes.bands import Bands, Box, Mask, Space
from npn.inspection.boxes.pieces import Piece, Summand, pieces_of
from npn.inspection.boxes.search import Need, Search
from npn.inspection.boxes.trees import Trees, is_a_sum_of_trees
from npn.inspection.inequalities import Row
from npn.model.conditions import Outcome
from npn.model.library import TooClose
from npn.model.model import Model
from npn.model.ranges import Bounds
from npn.model.schema import Schema
from npn.model.scorecards import MOST_TERMS_FOR_Z3, as_scores
from npn.model.scores import Above, FirstThatHolds

_MOST_CLOSE_CALLS = 60
_PLACES = 330  # of decimals, which reach the smallest double

TOO_CLOSE = "some rows are so close to a tie that the library's rounding decides"


class Demand(NamedTuple):
    """That a model's scores, times these factors, add up to at least `least`, or to more."""

    factors: Mapping[int, int]
    least: Fraction
    is_strict: bool

    @property
    def opposite(self) -> Demand:
        factors = {number: -factor for number, factor in self.factors.items()}
        return Demand(factors, -self.least, not self.is_strict)


def demands_for(model: Model, position: int) -> list[Demand]:
    """Where all are met, the read-out takes the class at this position."""
    read_out, zero = model.read_out, Fraction(0)
    if isinstance(read_out, Above):
        is_above = Demand({0: 1}, read_out.cut_off, True)
        return [is_above if position else is_above.opposite]
    if isinstance(read_out, FirstThatHolds):
        holds = [Demand({number: 1}, zero, True) for number in range(len(read_out.signals))]
        return [*(each.opposite for each in holds[:position]), *holds[position:][:1]]
    rivals = (each for each in range(len(read_out.classes)) if each != position)
    return [Demand({position: 1, rival: -1}, zero, rival < position) for rival in rivals]


def ways_to(model: Model, label: Outcome) -> list[list[Demand]]:
    """A row of this class meets all the demands of one way."""
    return [demands_for(model, k) for k, x in enumerate(model.read_out.classes) if x == label]


def ways_out(model: Model, label: Outcome) -> list[list[Demand]]:
    """A row of any other class meets all the demands of one way."""
    own, *more = ways_to(model, label)
    if not more:
        return [[each.opposite] for each in own]
    return [way for other in model.classes if other != label for way in ways_to(model, other)]


@lru_cache(maxsize=8)
def _as_trees(model: Model) -> Model | None:
    sums = as_scores(model) or model
    return sums if is_a_sum_of_trees(sums) else None


def suits_boxes(models: Sequence[Model], bounds: Bounds) -> bool:
    """Whether all are sums of trees, and one is fitted or too long for z3."""
    views = [view for model in models if (view := _as_trees(model)) is not None]
    is_long = any(len(score) > MOST_TERMS_FOR_Z3 for view in views for score in view.scores)
    is_fitted = any(model.library is not None for model in models)
    has_holes = any(allowed.is_bit for allowed in bounds.ranges.values())
    return len(views) == len(models) and (is_long or is_fitted) and not has_holes


class TreeRows:
    """The rows within some bounds as boxes, with an axis to each field of the schema."""

    def __init__(self, models: Sequence[Model], schema: Schema, bounds: Bounds) -> None:
        self.schema, self._bounds = schema, bounds
        self._views = {model: _as_trees(model) or model for model in models}
        trees = Trees(list(self._views.values()))
        self.axes = [trees.bands.get(x) or Bands(x, ()) for x in schema.fields.values()]
        self.space = Space(self.axes)
        self.whole: Box = tuple(map(self._allowed, self.axes))
        places = {name: place for place, name in enumerate(schema.fields)}
        self._conditions = {x: trees.conditions(view, places) for x, view in self._views.items()}
        self._pieces: dict[tuple[Model, int], list[list[Piece]]] = {}

    # Sums

    def summand(self, model: Model, number: int, factor: int, terms: Iterable[int]) -> Summand:
        """Some terms of one score, by their positions."""
        score = self._views[model].scores[number]
        return Summand(Fraction(factor), [score[k] for k in terms], self._conditions[model])

    def terms(self, model: Model, number: int) -> list[list[Piece]]:
        """Those of one score."""
        if (model, number) not in self._pieces:
            every = range(len(self._views[model].scores[number]))
            summand = self.summand(model, number, 1, every)
            self._pieces[model, number] = list(pieces_of(self.space, self.whole, summand))
        return self._pieces[model, number]

    def need(self, model: Model, demand: Demand) -> Need:
        """It holds wherever the library's scores may meet the demand."""
        factors = demand.factors.items()
        terms = [term for k, factor in factors for term in times(factor, self.terms(model, k))]
        return Need(self.merged(terms), demand.least, demand.is_strict, slack_of(model, demand))

    def merged(self, terms: Iterable[Sequence[Piece]]) -> list[Sequence[Piece]]:
        """The same sum, with one term for all that read only one axis, so bounds are tight."""
        others: list[Sequence[Piece]] = []
        on_axis: dict[int, list[Sequence[Piece]]] = defaultdict(list)
        for term in terms:
            axes = {axis for path, _ in term for axis, _ in path}
            (on_axis[axes.pop()] if len(axes) == 1 else others).append(term)
        for axis, alike in on_axis.items():
            sums = {self.whole[axis]: Fraction(0)}
            for term in alike:
                own = [(_meet(mask for _, mask in path), value) for path, value in term]
                sums = {a & b: x + y for a, x in sums.items() for b, y in own if a & b}
            others.append([(((axis, mask),), value) for mask, value in sums.items()])
        return others

    # Rows

    def row(
        self, search: Search, box: Box, near: Row, is_wanted: Callable[[Row], bool], effort: float
    ) -> Row | None:
        """A row of the box that `is_wanted`, which only rows that meet the search's needs can be.

        Raises:
            TooHard: The effort is spent.
            TooClose: None was found, but rounding may make one.
        """
        is_in_doubt, close_calls, waiting = False, 0, [box]
        while waiting:
            for found in search.boxes(waiting.pop(), effort):
                row = self.row_in(found, near)
                if row is not None and is_wanted(row):
                    return row
                if (close_calls := close_calls + 1) > _MOST_CLOSE_CALLS:
                    raise TooClose(TOO_CLOSE)
                if row is None or not self._can_speak_for_its_leaves(row):
                    is_in_doubt = True
                else:
                    waiting += self._halves(found)
        if is_in_doubt:
            raise TooClose(TOO_CLOSE)
        return None

    def box_of(self, row: Row) -> Box:
        """The rows that no test tells from this one."""
        marks = self.schema.marks
        return tuple(
            x.empty if row.get(marks.get(x.field.name, "")) else 1 << x.band_of(row[x.field.name])
            for x in self.axes
        )

    def row_in(self, box: Box, near: Row) -> dict[str, Fraction] | None:
        """Each cell is that of `near`, or else a round value close to it, if there is one."""
        row = {each.name: near.get(each.name, Fraction(0)) for each in self.schema.inputs}
        for bands, mask, own in zip(self.axes, box, self.box_of(row), strict=True):
            name = bands.field.name
            if own & mask and (own == bands.empty or row[name] in self._bounds.of(name)):
                continue
            values = list(self._round_values(bands, mask, row[name]))
            if not values and not mask & bands.empty:
                return None
            row[name] = min(((abs(x - row[name]), x) for x in values), default=(0, row[name]))[1]
            if bands.empty:
                row[self.schema.marks[name]] = Fraction(not values)
        return row

    def _round_values(self, bands: Bands, mask: Mask, target: Fraction) -> Iterator[Fraction]:
        """From each stretch of these bands, a value with few digits at the end near the target."""
        allowed = self._bounds.of(bands.field.name)
        for low, high in bands.runs(mask):
            lows = [x for x in (low and low[0], allowed.low) if x is not None]
            highs = [x for x in (high and high[0], allowed.high) if x is not None]
            edge = min([max([target, *lows]), *highs])
            # Rounding should not add much to the way here.
            reach = max(abs(edge - target), abs(edge) / 100) or Fraction(1)
            for places in range(_PLACES if bands.field.type == "real" else 1):
                step = Fraction(1, 10**places)
                beside = (step * (round(edge / step) + k) for k in (0, 1, -1))
                fitting = [x for x in beside if mask >> bands.band_of(x) & 1 and x in allowed]
                if fitting and (bands.field.type != "real" or abs(fitting[0] - edge) <= reach):
                    yield fitting[0]
                    break

    def _can_speak_for_its_leaves(self, row: Row) -> bool:
        """Whether it is known what the models give all rows that reach the same leaves."""
        are_doubles = all(abs(x) < 1e300 and Fraction(repr(float(x))) == x for x in row.values())
        return are_doubles and all(model.can_settle_close_calls for model in self._views)

    def _halves(self, box: Box) -> list[Box]:
        """Two parts of it; or none, if all its rows reach the same leaves."""
        scores = ((x, k) for x, view in self._views.items() for k in range(len(view.scores)))
        for term in (term for score in scores for term in self.terms(*score)):
            reached = next(path for path, _ in term if all(box[k] & mask for k, mask in path))
            for axis, mask in reached:
                if box[axis] & ~mask:
                    return [with_axis(box, axis, box[axis] & side) for side in (mask, ~mask)]
        return []

    def _allowed(self, bands: Bands) -> Mask:
        field, mark = bands.field, self.schema.marks.get(bands.field.name)
        allowed = self._bounds.of(field.name)
        filled = bands.meeting(allowed)
        if field.type in ("boolean", "category"):
            filled = sum(1 << k for k in range(len(bands.cuts) + 1) if k in allowed)
        if mark is None:
            return filled
        emptiness = self._bounds.of(mark)
        return (filled if 0 in emptiness else 0) | (bands.empty if 1 in emptiness else 0)


def slack_of(model: Model, demand: Demand) -> Fraction:
    return sum((model.rounding(number).constant for number in demand.factors), Fraction(0))


def times(factor: int, terms: Sequence[Sequence[Piece]]) -> Sequence[Sequence[Piece]]:
    """The factor is 1 or -1."""
    return terms if factor == 1 else [[(path, -value) for path, value in term] for term in terms]


def values_in(box: Box, term: Sequence[Piece]) -> set[Fraction]:
    """All that the term takes in the box, and maybe more."""
    return {value for path, value in term if all(box[axis] & mask for axis, mask in path)}


def with_axis(box: Box, axis: int, mask: Mask) -> Box:
    return (*box[:axis], mask, *box[axis + 1 :])


def _meet(masks: Iterable[Mask]) -> Mask:
    common = -1
    for mask in masks:
        common &= mask
    return common
