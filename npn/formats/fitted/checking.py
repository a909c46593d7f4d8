"""Holding a model that has been read against the library that fitted it."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import islice
from random import Random
from typing import TypeAlias

import numpy as np

from npn.data.numbers import exact
from npn.data.table import cell_text, first_true
from npn.errors import NpnError
from npn.formats.fitted.features import Unreadable
from npn.formats.fitted.floats import above, below
from npn.model.conditions import Compare, Elementary, Field, OneOf, columns_of
from npn.model.fast_units import nearest_float
from npn.model.model import Model
from npn.model.scores import Branch, Term

ROWS = 600
_LARGEST_CELL = 1e30  # libraries refuse a cell that overflows a float32
_DEEPEST = 30  # so that one deep tree does not take all the rows

_Cell: TypeAlias = float | str | None
_Row: TypeAlias = dict[str, _Cell]


def check_against_library(model: Model, rows: int = ROWS) -> None:
    """Refuse the model if its library, where that is at hand, answers one of some rows otherwise.

    The rows reach a split, and there lie at its cut-off, at the doubles beside it, are empty, or
    have an unseen category. They are the same at each load.
    """
    library = model.library
    if library is None or library.ask is None:
        return
    probes = list(islice(_probes(model, Random(0)), rows))
    cells = {name: np.array([row[name] for row in probes], object) for name in model.names}
    table = model.schema.table(cells, len(probes))
    try:
        answers = library.ask(cells)
    except (NpnError, MemoryError):
        raise
    except Exception as error:
        cause = str(error).partition("\n")[0]
        raise Unreadable(f"a model on which {library.name} fails ({cause})") from error
    scores, errors = model.evaluator.scores(table)
    is_wrong = np.ones(table.height, np.bool_)
    if answers.scores.shape == scores.shape:
        is_near = abs(answers.scores - scores) <= errors + library.errors(table)
        is_wrong[:] = ~is_near.all(axis=0)
    if model.classes:
        positions, is_close = model.likely_positions(table, scores, errors)
        is_wrong |= ~is_close & (positions != answers.positions)
    if (wrong := first_true(is_wrong)) is not None:
        row = ", ".join(f"{name}={cell_text(cell)}" for name, cell in probes[wrong].items())
        raise Unreadable(f"a model to which {library.name} gives another answer than npn at {row}")


def _probes(model: Model, random: Random) -> Iterator[_Row]:
    """Each walk starts from a row that has kept the cells of earlier walks."""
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
