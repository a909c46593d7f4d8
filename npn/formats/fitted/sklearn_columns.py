"""What a pipeline's steps reveal of the raw columns: their types, and the cells that they refuse.

scikit-learn keeps only the columns' names. So each starts as numbers that may be empty, and its
field is settled once all steps have been read.
"""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from npn.data.table import unused_name
from npn.formats.fitted.features import Feature, OfCategories, OfNumbers, Run, Unreadable
from npn.formats.fitted.floats import LARGEST
from npn.model.conditions import OTHERS, Field

_MOST_BANDS = 200


@dataclass
class RawColumn:
    """All that is known of one so far."""

    name: str
    is_unnamed: bool
    is_seen: bool = False
    """Whether any step, or the estimator, is given it."""
    takes_empty: bool = True
    blanks: set[object] = field(default_factory=set)
    """What the steps know an empty cell as: `math.nan`, `None` or the empty text."""
    texts: dict[str, None] = field(default_factory=dict)
    """Those that some step tells from the others, in order."""
    only: list[Any] | None = None
    """The texts or numbers that it is confined to, if a step refuses all others."""
    codes: list[float] | None = None
    """Its numeric codes, if they are to be categories."""

    def numbers(self) -> OfNumbers:
        self.is_seen = True
        return OfNumbers(Field(self.name, "real", may_be_empty=True), math.nan)

    def table(self, texts: Sequence[str], values: Sequence[float]) -> OfCategories:
        """A feature with a value for each of the texts, then for all others, then for no text."""
        self.texts.update(dict.fromkeys(texts))
        categories = (*texts, unused_name(OTHERS, texts))
        own = Field(self.name, "category", categories, may_be_empty=True, takes_others=True)
        return OfCategories(own, values[-1], tuple(values[:-1]))

    def refuse(self, feature: Feature, is_refused: Callable[[float], bool]) -> None:
        """Leave out the cells for which a step refuses the value of this feature."""
        self.takes_empty &= not is_refused(feature.empty)
        if isinstance(feature, OfCategories):
            pairs = zip(feature.field.categories, feature.values, strict=True)
            taken = [text for text, value in pairs if not is_refused(value)]
            if len(taken) < len(feature.values):
                self._confine(taken, is_a_list=is_refused(feature.values[-1]))
        elif any(is_refused(run.value) for run in feature.runs):
            runs = [run for run in feature.runs if not is_refused(run.value)]
            is_a_list = feature.is_a_table and all(run.first == run.last for run in runs)
            cells = sorted({run.first for run in runs})
            values = feature.at(np.array(cells)).tolist()
            taken_cells = [x for x, y in zip(cells, values, strict=True) if not is_refused(y)]
            self._confine(taken_cells, is_a_list=is_a_list)

    def _confine(self, cells: list[Any], *, is_a_list: bool) -> None:
        self.only = [each for each in cells if self.only is None or each in self.only]
        if not is_a_list or not self.only:
            raise Unreadable(f"a step that refuses some cells of {self.name!r}")

    def settled(self) -> Field:
        if len(self.blanks) > 1:
            raise Unreadable(f"a pipeline that knows two kinds of empty cell in {self.name!r}")
        plain = Field(self.name, "real", may_be_empty=self.takes_empty, is_unnamed=self.is_unnamed)
        if self.only == [0, 1]:
            return replace(plain, type="boolean")
        if not (self.only or self.texts or self.codes):
            return replace(plain, is_dropped=not self.is_seen)
        plain = replace(plain, type="category", holds_numbers=not self.texts)
        if self.only is not None:
            return replace(plain, categories=tuple(map(_text_of, self.only)))
        listed = [_text_of(each) for each in self.texts or self.codes or ()]
        categories = (*listed, unused_name(OTHERS, listed))
        return replace(plain, categories=categories, takes_others=True)

    def restated(self, feature: Feature, settled: Field) -> Feature:
        """The same feature, of the `settled` field."""
        if isinstance(feature, OfCategories):
            by_text = dict(zip(feature.field.listed, feature.values, strict=False))
            values = [by_text.get(each, feature.values[-1]) for each in settled.categories]
            return OfCategories(settled, feature.empty, tuple(values))
        if self.texts and len({run.value for run in feature.runs}) == 1 and feature.is_a_table:
            same = (feature.runs[0].value,) * len(settled.categories)  # the mark of an empty cell
            return OfCategories(settled, feature.empty, same)
        if self.texts:
            raise Unreadable(f"a pipeline that takes {self.name!r} both as text and as numbers")
        if settled.type == "category":
            cells = np.array(self._numbers_for(settled.categories))
            return OfCategories(settled, feature.empty, tuple(feature.at(cells).tolist()))
        if settled.type == "boolean":
            off, on = feature.at(np.array([0.0, 1.0])).tolist()
            runs = Run(-LARGEST, 0.0, off), Run(-LARGEST, LARGEST, on)
            return OfNumbers(settled, feature.empty, runs=runs)
        return replace(feature, field=settled)

    def as_fitted(self, cells: NDArray[Any]) -> NDArray[Any]:
        """Cells of its field, as the steps were given them."""
        if not self.is_seen and not self.texts:
            return np.full(len(cells), math.nan)
        if self.texts:
            blank = next(iter(self.blanks), math.nan)
            return np.array([blank if each is None else each for each in cells], object)
        numbers = np.array(self._numbers_for(cells), np.float64)
        if None in self.blanks:
            return np.array([None if math.isnan(x) else x for x in numbers.tolist()], object)
        return numbers

    def _numbers_for(self, cells: Iterable[Any]) -> list[float]:
        other = number_beyond(self.codes or ())
        return [math.nan if x is None else other if x == OTHERS else float(x) for x in cells]


def number_beyond(codes: Iterable[float]) -> float:
    """One that is none of them, to stand for all such."""
    return 2.0 * max(map(abs, codes), default=0) + 1


def codes_as_categories(features: Sequence[Feature]) -> dict[str, list[float]]:
    """The codes of each column of numbers that is only encoded; or none, if they can stay numbers.

    A split on a number's code sends the numbers on both sides of it one way, and so copies a
    subtree. Those copies multiply from column to column.
    """
    codes: dict[str, set[float]] = defaultdict(set)
    others = set()
    for each in features:
        runs = each.runs[:-1] if isinstance(each, OfNumbers) and each.is_a_table else None
        if runs is None or any(run.first != run.last for run in runs):
            others.add(each.field.name)
        else:
            codes[each.field.name].update(run.first for run in runs)
    coded = {name: sorted(own) for name, own in codes.items() if own and name not in others}
    return coded if math.prod(2 * len(own) + 1 for own in coded.values()) > _MOST_BANDS else {}


def _text_of(cell: str | float) -> str:
    return cell if isinstance(cell, str) else repr(cell + 0.0).removesuffix(".0")
