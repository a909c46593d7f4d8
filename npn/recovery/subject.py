"""What the search is given: columns in codes, and a black box that names a class for each row."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from npn.data.codes import WideRows
from npn.data.table import Column, Indices
from npn.model.conditions import Field, Outcome


@dataclass(frozen=True, eq=False)
class Scale:
    """The cells of one column that may be asked about. A cell's code is its position here."""

    field: Field
    values: Column
    """Ascending. For a boolean 0 and 1, and for categories their positions. For numbers, those of
    the sample and a fine grid between its ends."""

    @property
    def empty(self) -> int:
        """The code of an empty cell, if the field may have one."""
        return len(self.values)


def ordinary_code(codes: WideRows, scale: Scale) -> int:
    """The commonest category, or the middle number."""
    if scale.field.type in ("boolean", "category"):
        return int(np.bincount(codes).argmax())
    filled = np.sort(codes[codes != scale.empty])
    return int(filled[len(filled) // 2]) if len(filled) else scale.empty


class Subject(Protocol):
    """A black box with a memory and a budget. Rows have a `uint32` code to each scale."""

    @property
    def scales(self) -> Sequence[Scale]: ...

    @property
    def outcomes(self) -> Sequence[Outcome]:
        """The classes so far. The list grows when an answer names a new one."""

    @property
    def queries_left(self) -> float: ...

    def ask(self, rows: WideRows) -> Indices:
        """The position of each row's class. Only new rows cost queries.

        Raises `Undecided` if the queries or the time run out.
        """

    def known(self) -> tuple[WideRows, Indices]:
        """All distinct rows that `ask` has been given, in that order, with their classes."""
