"""The rows on which a model that has been read is held against its library."""

from __future__ import annotations

from collections.abc import Iterator
from random import Random
from typing import TypeAlias

from npn.data.numbers import exact
from npn.formats.fitted.floats import above, below
from npn.model.conditions import Compare, Elementary, Field, OneOf, columns_of
from npn.model.fast_units import nearest_float
from npn.model.model import Model
from npn.model.scores import Branch, Term

_LARGEST_CELL = 1e30  # libraries refuse a cell that overflows a float32
_DEEPEST = 30  # so that one deep tree does not take all the rows

_Cell: TypeAlias = float | str | None
_Row: TypeAlias = dict[str, _Cell]


def probes_of(model: Model) -> Iterator[_Row]:
    """Endless. Each walk starts from a row that has kept the cells of earlier walks."""
    random = Random(0)
    terms = [term for score in model.scores for term in score if isinstance(term, Branch)]
    row = {field.name: _any_cell(field, random) for field in model.fields}
    while True:
        field = random.choice(model.fields)
        row = {**row, field.name: _any_cell(field, random)}
        yield row
        if terms:
            walked = list(_walk(model, random.choice(terms), row, random))
            yield from walked
            row = walked[-1] if walked else row


def _any_cell(field: Field, random: Random) -> _Cell:
    if field.may_be_empty and random.random() < 0.1:
        return None
    if field.categories:
        return random.choice(field.categories)
    return round(random.gauss(0, 10), 2) if field.type == "real" else float(random.randrange(2))


def _walk(model: Model, node: Term, row: _Row, random: Random) -> Iterator[_Row]:
    """Down a random path: at each split, the rows that reach it and are critical for it."""
    path: list[tuple[Elementary, bool]] = []
    while isinstance(node, Branch) and node.signal in model.tests and len(path) < _DEEPEST:
        test = model.tests[node.signal]
        if len(columns_of(test)) != 1:
            return
        (column,) = columns_of(test)
        earlier = [(each, side) for each, side in path if columns_of(each) == (column,)]
        cells = [
            cell
            for cell in _critical_cells(test, model.schema.fields[column], random)
            if all(_holds(each, cell) == side for each, side in earlier)
        ]
        yield from ({**row, column: cell} for cell in cells)
        row = {**row, column: random.choice(cells or [row[column]])}
        path.append((test, _holds(test, row[column])))
        node = node.then if path[-1][1] else node.otherwise


def _critical_cells(test: Elementary, field: Field, random: Random) -> list[_Cell]:
    cells: list[_Cell] = [None] * field.may_be_empty
    if isinstance(test, OneOf):
        some = random.choice(test.categories), random.choice(field.categories)
        return [*cells, *dict.fromkeys([*some, field.categories[-1]])]
    if isinstance(test, Compare) and field.type == "real":
        bound = nearest_float(test.bound)
        beside = above(bound) if test.relation in ("<=", ">") else below(bound)
        return [*cells, bound, beside] if abs(bound) < _LARGEST_CELL else cells
    return [*cells, _any_cell(field, random)]


def _holds(test: Elementary, cell: _Cell) -> bool:
    """It only steers the walk."""
    if isinstance(test, OneOf):
        return cell in test.categories
    if isinstance(test, Compare) and cell is not None:
        value = exact(cell)
        return (
            "=" in test.relation
            if value == test.bound
            else (value < test.bound) == ("<" in test.relation)
        )
    return cell is None and not isinstance(test, Compare)
