"""The rows on which two models are compared: those of a table that could serve both."""

from __future__ import annotations

from collections.abc import Collection, Iterable
from dataclasses import replace

from npn.data.table import column_positions, simple_name, unused_name
from npn.errors import InvalidInput
from npn.model.conditions import OTHERS, Field

_NARROWEST_FIRST = ("boolean", "integer", "real", "category")


def common_fields(first: Iterable[Field], second: Iterable[Field]) -> tuple[Field, ...]:
    """The fields of the first and then those of the second, each with every cell that either has.

    Names match as those of a table's columns do, and the first's spelling is kept. `Model.over`
    makes either model read such rows, and `bounds.taken_by` keeps out those that it refuses.
    """
    fields = {field.name: field for field in first}
    others = {field.name: field for field in second}
    spelled = spellings(others, among=fields)
    for name, other in others.items():
        if name in spelled:
            fields[spelled[name]] = _with_cells_of_both(fields[spelled[name]], other)
        else:
            fields[name] = other
    return tuple(fields.values())


def spellings(names: Collection[str], among: Collection[str]) -> dict[str, str]:
    """For each of the names that has a match `among` the others, that match."""
    free = [name for name in among if name not in names]
    simple = set(map(simple_name, free))
    loose = [name for name in names if name not in among and simple_name(name) in simple]
    matches = (free[position] for position in column_positions(free, loose))
    return {name: name for name in names if name in among} | dict(zip(loose, matches, strict=True))


def _with_cells_of_both(one: Field, other: Field) -> Field:
    if one.is_dropped or other.is_dropped:
        return replace(other if one.is_dropped else one, name=one.name)
    if (one.type == "category") != (other.type == "category"):
        raise InvalidInput(
            f"{one.name!r} is {one.type} in the first, but {other.type} in the second, "
            "so no row can serve both"
        )
    listed = tuple(dict.fromkeys(one.listed + other.listed))
    takes_others = one.takes_others or other.takes_others
    is_whole = one.refuses_fractions or other.refuses_fractions
    return Field(
        one.name,
        "integer" if is_whole else max(one.type, other.type, key=_NARROWEST_FIRST.index),
        (*listed, unused_name(OTHERS, listed)) if takes_others else listed,
        one.may_be_empty or other.may_be_empty,
        takes_others,
        one.is_unnamed and other.is_unnamed,
        one.holds_numbers and other.holds_numbers,
        refuses_fractions=is_whole,
    )


def same_texts(categories: Collection[str], own: Field, wider: Field) -> tuple[str, ...]:
    """The categories of a `wider` field for the texts that these, of the `own` field, stand for."""
    if not own.takes_others or own.categories == wider.categories:
        return tuple(categories)
    listed, rest = set(own.listed), own.categories[-1] in categories
    return tuple(x for x in wider.categories if (x in categories if x in listed else rest))
