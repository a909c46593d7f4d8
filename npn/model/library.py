"""The library that fitted a model. It works in floats, and has the last word on each row."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import partial
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from npn.data.table import Floats, Indices, Table
from npn.errors import Undecided
from npn.model.fast_units import as_floats
from npn.model.scores import Leaf


class TooClose(Undecided):
    """Only the library could tell, and it is not at hand."""


class Answers(NamedTuple):
    """What the library gives some rows."""

    scores: Floats
    """A row of them to each of the model's scores."""
    positions: Indices | None
    """Of each row's class, among those of the read-out. `None` if it gives amounts."""


Asking: TypeAlias = Callable[[Mapping[str, NDArray[Any]]], Answers]


@dataclass(frozen=True)
class Library:
    """How its arithmetic departs from the exact model's.

    Its tests are the model's, exactly. It adds the terms of a score in one order for all rows, and
    each step is monotone. Of two classes, it gives the second wherever its score is high enough.
    """

    name: str
    """For a reader, such as `XGBoost`. Two equal models of one name give the same answers."""
    rounding: tuple[Leaf, ...]
    """For each score, a bound on its error: a constant, plus weights times the cells' sizes.

    The class is one that scores within these bounds of the exact ones would give.
    """
    ask: Asking | None = field(default=None, compare=False)
    """It takes a column to each field: floats or texts, and `None` for an empty cell.

    It is `None` itself if the library is not at hand.
    """

    def errors(self, table: Table) -> Floats:
        """`rounding` for each score on each row, rounded up."""
        errors = np.zeros((len(self.rounding), table.height))
        for error, bound in zip(errors, self.rounding, strict=True):
            weights = [(name, float(w)) for name, w in bound.weights if name in table.columns]
            cells = as_floats([table.columns[name] for name, _ in weights], table.height)
            error += float(bound.constant) + np.array([w for _, w in weights]) @ abs(cells)
        return errors * (1 + 2.0**-30)

    def renamed(self, names: Mapping[str, str]) -> Library:
        """For rows whose columns have other names, which are given by the library's own."""
        rounding = tuple(
            Leaf(each.constant, tuple((names[name], weight) for name, weight in each.weights))
            for each in self.rounding
        )
        return Library(self.name, rounding, self.ask and partial(_ask_renamed, self.ask, names))


def _ask_renamed(
    ask: Asking, names: Mapping[str, str], cells: Mapping[str, NDArray[Any]]
) -> Answers:
    return ask({own: cells[other] for own, other in names.items()})
