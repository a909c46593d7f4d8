"""A typed column: of numbers or of categories, and with empty cells."""

from __future__ import annotations

import unicodedata
from collections.abc import Collection
from dataclasses import dataclass

import numpy as np

from npn.data.table import Bits, Column

NO_NUMBER = {"", "na", "n/a", "#n/a", "<na>", "nan", "null", "none"}
"""What programs write for an empty cell among numbers. Among categories, each is one more."""


@dataclass(frozen=True)
class TypedColumn:
    """A column, apart from its empty cells."""

    values: Column
    """Exact numbers, or `str` for categories. An empty cell has the value of some other row."""
    gaps: Bits
    """Which cells are empty. If all are, the column counts as one of categories."""
    levels: tuple[object, ...] | None = None
    """The categories that a frame or Parquet declares, in its order, with those that no row has."""
    is_ordered: bool = False
    """Whether it declares that this order means something."""

    @property
    def is_text(self) -> bool:
        return bool(len(self.values)) and isinstance(self.values[0], str)

    @property
    def cells(self) -> Column:
        return with_gaps(self.values, self.gaps)


def matching_category(text: str, categories: Collection[str]) -> str | None:
    """The category that is this text; or else the only one that looks the same.

    Blanks at the ends do not show, nor whether an accent is a character of its own.
    """
    if text in categories:
        return text
    alike = [each for each in categories if _as_it_looks(each) == _as_it_looks(text)]
    return alike[0] if len(alike) == 1 else None


def _as_it_looks(text: str) -> str:
    return unicodedata.normalize("NFC", text.strip())


def with_gaps(values: Column, gaps: Bits) -> Column:
    """The values, with `None` in the gaps."""
    if not gaps.any():
        return values
    cells = values.astype(object)
    cells[gaps] = None
    return cells


def gaps_in(cells: Column) -> Bits:
    """Where they have `None`."""
    if cells.dtype != object:
        return np.zeros(len(cells), np.bool_)
    return np.fromiter((cell is None for cell in cells), np.bool_, len(cells))


def filled(cells: Column, gaps: Bits) -> Column:
    """The cells, with the first that is not empty in each gap."""
    if gaps.all() or not gaps.any():
        return cells
    return cells[np.where(gaps, np.argmin(gaps), np.arange(len(cells)))]


def text_column(texts: Column, gaps: Bits | None = None) -> TypedColumn:
    """A column of these texts. An empty one is an empty cell."""
    is_empty = np.asarray(texts == "", np.bool_) | (False if gaps is None else gaps)
    return TypedColumn(filled(np.where(is_empty, "", texts).astype(object), is_empty), is_empty)
