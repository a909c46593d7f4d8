"""Why a row has its label: cells that force it, and the fewest that change it."""

from __future__ import annotations

from npn.deadline import check_time
from npn.errors import InternalError
from npn.inspection.answers import label_at
from npn.inspection.inequalities import Row, has_types
from npn.inspection.reason import Reason
from npn.inspection.solver_reasons import SolverReasons
from npn.inspection.tree_reasons import TreeReasons
from npn.inspection.tree_rows import suits_boxes
from npn.model.conditions import Outcome
from npn.model.library import TooClose
from npn.model.model import Model
from npn.model.ranges import Bounds


class Reasons:
    """Explains rows of a model with classes. A row has a value for each input that it reads.

    Only rows within the `bounds` count. An input and its mark are one cell.
    """

    def __init__(self, model: Model, bounds: Bounds | None = None) -> None:
        self._model, self._schema = model, model.schema_read
        self._types = {each.name: each.type for each in self._schema.inputs}
        ranges = {k: x for k, x in (bounds or Bounds()).ranges.items() if k in self._types}
        self._bounds = Bounds(ranges, marks=self._schema.marks)
        search = TreeReasons if suits_boxes([model], self._bounds) else SolverReasons
        self._search = search(model, self._bounds)

    def of(self, row: Row) -> Reason:
        """A checked reason."""
        check_time()
        if (label := label_at(self._model, row)) is None:
            raise TooClose("the row is so close to a tie that the library's rounding decides")
        reason = self._search.of(row, label)
        self.check_exactly(row, reason)
        return reason

    def check_exactly(self, row: Row, reason: Reason) -> None:
        """By evaluation: the label is right, the flip flips it, and each forcing cell is needed."""
        if label_at(self._model, row) != reason.label:
            raise InternalError("a reason is for the wrong label")
        if reason.flip is not None and not self._flips({**row, **reason.flip}, reason.label):
            raise InternalError("a change that should flip a label failed its exact check")
        marks = self._schema.marks
        for cell, witness in reason.forcing.items():
            others = {x: row[x] for k in reason.forcing if k != cell for x in (k, marks.get(k, k))}
            if witness is not None and not self._flips({**witness, **others}, reason.label):
                raise InternalError("a set of cells that should be minimal failed its exact check")

    def _flips(self, row: Row, label: Outcome) -> bool:
        is_admitted = has_types(row, self._types) and self._bounds.admit(row)
        return is_admitted and label_at(self._model, row) not in (label, None)
