"""The points that some terms give for one column, as bands that do not overlap."""

from __future__ import annotations

import math
from collections.abc import Sequence
from fractions import Fraction
from itertools import groupby, pairwise
from typing import NamedTuple

import numpy as np

from npn.model.conditions import Compare, Condition, Field, Flag, IsEmpty, OneOf, parts_of
from npn.model.lowering import truth_model
from npn.model.rule.words import Cut, elementary_words, range_words, word
from npn.model.schema import Cell, Schema

Terms = Sequence[tuple[int, Condition]]


class Band(NamedTuple):
    words: str
    points: int


class _Piece(NamedTuple):
    """Numbers between which no term tells apart, with one of them."""

    lower: Cut | None
    upper: Cut | None
    example: Fraction


def bands_of(field: Field, terms: Terms) -> list[Band]:
    """Every cell is in just one. Numbers ascend, and the empty cell comes last."""
    fields = {field.name: field}
    if field.type == "category":
        points = _points(field, terms, field.categories)
        by_points: dict[int, tuple[str, ...]] = {}
        for category, each in zip(field.categories, points, strict=True):
            by_points[each] = (*by_points.get(each, ()), category)
        bands = [
            Band(elementary_words(OneOf(field.name, categories), fields, holds=True), each)
            for each, categories in by_points.items()
        ]
    elif field.type == "boolean":
        off, on = _points(field, terms, [Fraction(0), Fraction(1)])
        is_on = elementary_words(Flag(field.name), fields, holds=True)
        bands = [Band(f"{is_on} = 0", off), Band(is_on, on)]
    else:
        bands = _number_bands(field, terms)
    if field.may_be_empty:
        is_empty = elementary_words(IsEmpty(field.name), fields, holds=True)
        bands.append(Band(is_empty, *_points(field, terms, [None])))
    return bands


def _number_bands(field: Field, terms: Terms) -> list[Band]:
    pieces = _pieces(field, _cut_offs(terms))
    points = _points(field, terms, [piece.example for piece in pieces])
    bands = []
    for each, group in groupby(zip(pieces, points, strict=True), key=lambda pair: pair[1]):
        run = [piece for piece, _ in group]
        lower, upper = run[0].lower, run[-1].upper
        if lower and upper:
            bands.append(Band(range_words(lower, upper), each))
        else:
            bands.append(Band(str(lower or upper or f"{word(field.name)} is not empty"), each))
    return bands


def _cut_offs(terms: Terms) -> list[Fraction]:
    """The numbers at which some comparison changes."""
    found = set()
    for part in (part for _, term in terms for part in parts_of(term)):
        if isinstance(part, Compare):
            ((_, weight),) = part.weights
            if part.per is not None:  # the column over itself
                found.add(Fraction(0))
            elif weight:
                found.add(part.bound / weight)
    return sorted(found)


def _pieces(field: Field, cut_offs: Sequence[Fraction]) -> list[_Piece]:
    """Each cut-off, and each stretch between two. Those of whole numbers include their ends."""
    name, pieces = field.name, []
    for low, high in pairwise([None, *cut_offs, None]):
        if field.type == "integer":
            lower = None if low is None else Cut(name, ">=", Fraction(math.floor(low) + 1))
            upper = None if high is None else Cut(name, "<=", Fraction(math.ceil(high) - 1))
        else:
            lower = None if low is None else Cut(name, ">", low)
            upper = None if high is None else Cut(name, "<", high)
        if not (lower and upper):
            example = lower.bound + 1 if lower else upper.bound - 1 if upper else Fraction(0)
            pieces.append(_Piece(lower, upper, example))
        elif lower.bound <= upper.bound:
            pieces.append(_Piece(lower, upper, (lower.bound + upper.bound) / 2))
        if high is not None and (field.type == "real" or high.denominator == 1):
            pieces.append(_Piece(Cut(name, ">=", high), Cut(name, "<=", high), high))
    return pieces


def _points(field: Field, terms: Terms, cells: Sequence[Cell]) -> list[int]:
    schema = Schema([field])
    table = schema.table({field.name: np.array(cells, object)}, len(cells))
    totals = np.zeros(len(cells), object)
    for points, term in terms:
        totals[truth_model([field], term).evaluator.labels(table) == 1] += points
    return list(totals)
