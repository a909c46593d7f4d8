"""Bounds on rows that have categories and empty cells, as ranges of the inputs that encode them."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import replace
from fractions import Fraction
from typing import Any

from npn.data.column import matching_category
from npn.data.numbers import exact, number_json
from npn.data.table import Table, column_positions
from npn.data.table_file import TableFile
from npn.errors import InvalidInput
from npn.files import located
from npn.model.cells import among_text
from npn.model.common_rows import same_texts, spellings
from npn.model.conditions import Field
from npn.model.ranges import Bounds, Range, bounds_of_pairs, bounds_of_sample
from npn.model.schema import Cell, Schema
from npn.model.text import name_text

_NEVER_EMPTY = Range(Fraction(0), Fraction(0))
_NO_VALUE = Range(Fraction(1), Fraction(0))


def table_of(rows: object, schema: Schema, among: Collection[str] = ()) -> Table:
    """The inputs of all the fields, from a `TableFile`, a frame or an array.

    A file's columns are matched with the names that the fields are `among`, if those are given.
    """
    if isinstance(rows, TableFile):
        return schema.table_of(rows.select(among) if among and not schema.unnamed else rows, ())
    with located("within"):
        return schema.table_of(rows, list(schema.fields))


def sample_bounds(schema: Schema, sample: Table, source: str) -> Bounds:
    """The categories that the sample has, its ranges, and empty cells where it has some."""
    ranges = dict(bounds_of_sample(schema.inputs, sample, source).ranges)
    for name, field in schema.fields.items():
        column = sample.columns[name]
        if name in schema.marks:
            column = column[~sample.columns[schema.marks[name]]]
        if not len(column):
            del ranges[name]
            if field.is_dropped:
                del ranges[schema.marks[name]]
        elif field.categories:
            ranges[name] = _positions(field, [field.categories[k] for k in set(column.tolist())])
        else:
            ranges[name] = Range(exact(column.min()), exact(column.max()))
    in_order = {each.name: ranges[each.name] for each in schema.inputs if each.name in ranges}
    return Bounds(in_order, source, sample, schema.marks)


def given_bounds(schema: Schema, given: Mapping[str, Any], source: str) -> Bounds:
    """From the ends of some inputs' ranges; or, for a field of categories, a list of those."""
    if not all(isinstance(name, str) for name in given):
        raise InvalidInput("ranges go by the names of inputs")
    names = [each.name for each in schema.inputs]
    spelled = (names[position] for position in column_positions(names, given))
    pairs, sets = dict(zip(spelled, given.values(), strict=True)), {}
    for name, field in schema.with_categories.items():
        if name in pairs:
            listed = pairs.pop(name)
            with located(f"the range of {name!r}"):
                if not isinstance(listed, list | tuple | set) or not listed:
                    raise InvalidInput(f"expected categories, as in [{field.categories[0]!r}]")
                sets[name] = _positions(field, [known_category(field, each) for each in listed])
    ranges = {**bounds_of_pairs(schema.inputs, pairs, source).ranges, **sets}
    return Bounds(ranges, source, marks=schema.marks)


def bounds_json(bounds: Bounds, schema: Schema) -> dict[str, list[Any]]:
    """What `given_bounds` reads. Those that have no source follow from the model alone."""
    categories = schema.with_categories
    return {
        name: categories_in(allowed, categories[name])
        if name in categories
        else [None if end is None else number_json(end) for end in (allowed.low, allowed.high)]
        for name, allowed in bounds.ranges.items()
        if bounds.source and not allowed.excludes_low
    }


def known_category(field: Field, category: object) -> str:
    found = matching_category(category, field.categories) if isinstance(category, str) else None
    if found is None:
        listed = ", ".join(map(repr, field.categories))
        raise InvalidInput(f"{field.name!r} has no category {category!r}, only {listed}")
    return found


def categories_in(allowed: Range, field: Field) -> list[str]:
    return [each for position, each in enumerate(field.categories) if position in allowed]


def _positions(field: Field, categories: Collection[str]) -> Range:
    kept = [position for position, each in enumerate(field.categories) if each in categories]
    if not kept:
        return _NO_VALUE
    gaps = frozenset(range(kept[0], kept[-1])).difference(kept)
    return Range(Fraction(kept[0]), Fraction(kept[-1]), gaps=gaps)


def taken_by(
    bounds: Bounds, schema: Schema, read: Iterable[Field], denominators: Iterable[str]
) -> Bounds:
    """The bounds, narrowed to real categories, and to the rows that a model takes.

    It `read`s some fields, and refuses a cell that those lack. A denominator is kept above 0,
    unless it was given a lower bound.
    """
    own, ranges = _as_spelled_in(schema, read), dict(bounds.ranges)
    for name, field in own.items():
        if field.type == "boolean" and schema.fields[name].type != "boolean":
            bits = [Fraction(bit) for bit in (0, 1) if bit in bounds.of(name)]
            ranges[name] = Range(bits[0], bits[-1], is_bit=True) if bits else _NO_VALUE
    for name, field in schema.with_categories.items():
        reader = own.get(name, field)
        known = same_texts(reader.categories, reader, field)
        ranges[name] = _positions(field, {*categories_in(bounds.of(name), field)} & {*known})
    for name, mark in schema.marks.items():
        if name in own and not own[name].may_be_empty:
            ranges[mark] = _NEVER_EMPTY if 0 in bounds.of(mark) else _NO_VALUE
    for name in denominators:
        allowed = bounds.of(name)
        if allowed.low is None and (allowed.high is None or allowed.high > 0):
            ranges[name] = Range(Fraction(0), allowed.high, excludes_low=True)
    return replace(bounds, ranges=ranges, marks=schema.marks)


def refused_cells(
    bounds: Bounds, schema: Schema, read: Iterable[Field]
) -> Iterator[tuple[str, Cell]]:
    """The cells within the bounds that the fields which a model `read`s lack; of numbers, one."""
    for name, own in _as_spelled_in(schema, read).items():
        mark = schema.marks.get(name)
        if mark is None or 0 in bounds.of(mark):
            allowed = categories_in(bounds.of(name), schema.fields[name])
            known = same_texts(own.categories, own, schema.fields[name])
            yield from ((name, each) for each in allowed if each not in known)
            if own.type == "boolean":
                numbers = _numbers_but_bits(bounds.of(name), schema.fields[name])
                yield from ((name, each) for each in numbers[:1])
        if mark is not None and not own.may_be_empty and 1 in bounds.of(mark):
            yield name, None


def _as_spelled_in(schema: Schema, fields: Iterable[Field]) -> dict[str, Field]:
    by_name = {field.name: field for field in fields if not field.is_dropped}
    return {new: by_name[old] for old, new in spellings(by_name, among=schema.fields).items()}


def _numbers_but_bits(allowed: Range, field: Field) -> list[Fraction]:
    """Some values in the range that are neither 0 nor 1, if it has any."""
    ends = [end for end in (allowed.low, allowed.high) if end is not None]
    tried = [Fraction(2), Fraction(-1), *(Fraction(end // 1 + k) for end in ends for k in (0, 1))]
    if field.type == "real":
        tried += [*ends, sum(ends, Fraction(0)) / 2]
    return [x for x in tried if field.type != "boolean" and x in allowed and x not in (0, 1)]


def restated(bounds: Bounds, old: Schema, new: Schema) -> Bounds:
    """The bounds on the inputs of `old`, for those of `new`, which has the same names and types."""
    ranges = {}
    for name, field in old.fields.items():
        allowed, emptiness = bounds.of(name), bounds.of(old.marks.get(name, name))
        if not field.categories:
            ranges[name] = allowed
        elif len(kept := categories_in(allowed, field)) < len(field.categories):
            wider = new.fields[name]
            ranges[name] = _positions(wider, same_texts(kept, field, wider))
        if name in old.marks and name in new.marks:
            ranges[new.marks[name]] = emptiness
        elif name in old.marks and 0 not in emptiness:
            ranges[name] = _NO_VALUE
    ranges = {name: allowed for name, allowed in ranges.items() if allowed != Range()}
    return Bounds(ranges, bounds.source, marks=new.marks)


def positive_texts(bounds: Bounds) -> list[str]:
    """What `taken_by` has asked of denominators."""
    return [f"{name_text(x)} > 0" for x, allowed in bounds.ranges.items() if allowed.excludes_low]


def bounds_texts(bounds: Bounds, schema: Schema) -> Iterator[str]:
    """Such as `18 <= age <= 95`, `sex in {F, M}` and `pao2 is not empty`."""
    marked = {mark: name for name, mark in schema.marks.items()}
    for name, allowed in bounds.ranges.items():
        if name in marked:
            if not (0 in allowed and 1 in allowed):
                yield f"{name_text(marked[name])} is {'' if 1 in allowed else 'not '}empty"
            continue
        field, mark = schema.fields[name], schema.marks.get(name)
        is_of_numbers = not field.categories
        text = (
            allowed.text(name) if is_of_numbers else among_text(name, categories_in(allowed, field))
        )
        yield f"{text} or empty" if mark is not None and 1 in bounds.of(mark) else text
