"""A row's own cells, and its class, in words."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from npn.data.numbers import number_text
from npn.model.conditions import Outcome, label_of
from npn.model.rule.words import word
from npn.model.schema import Cell
from npn.model.text import caption_text, name_text


def cell_text(cell: Cell) -> str:
    if cell is None:
        return "empty"
    return word(cell) if isinstance(cell, str) else number_text(cell)


def cells_text(cells: Mapping[str, Cell]) -> str:
    return ", ".join(f"{name_text(name)}={cell_text(cell)}" for name, cell in cells.items())


def among_text(column: str, categories: Sequence[str]) -> str:
    listed = ", ".join(map(cell_text, categories))
    return name_text(column) + (f" = {listed}" if len(categories) == 1 else f" in {{{listed}}}")


def having_text(column: str, cell: Cell) -> str:
    """Such as `sex = F` or `pao2 is empty`."""
    return f"{name_text(column)} {'is' if cell is None else '='} {cell_text(cell)}"


def class_text(outcome: Outcome) -> str:
    """As `predict` gives it, but always on one line."""
    return caption_text(str(label_of(outcome)))
