"""What `npn predict --why` says of a row."""

from __future__ import annotations

from collections.abc import Hashable
from dataclasses import replace
from typing import TYPE_CHECKING

from npn.cli.options import warn
from npn.data.table import Table, observed_type
from npn.errors import InvalidInput
from npn.inspection.answers import label_at
from npn.inspection.inequalities import Row
from npn.model.bounds import taken_by
from npn.model.cells import cell_text, cells_text, class_text
from npn.model.conditions import Field
from npn.model.library import TooClose
from npn.model.model import Model
from npn.model.ranges import Bounds, Range
from npn.model.text import name_text
from npn.model.written import is_a_card, workings_text

if TYPE_CHECKING:
    from npn.inspection.reasons import Reasons


class Why:
    """The reasons for the rows of one table, in its own cells."""

    def __init__(self, model: Model, table: Table) -> None:
        if not model.classes and not is_a_card(model):
            raise InvalidInput("--why needs a rule, or a model that gives classes; try --explain")
        self._model = model.over(_wide_enough(field, table) for field in model.fields)
        self._card = model
        self._reasons: dict[Hashable, Reasons] = {}

    def text(self, row: Row) -> str:
        model, cells = self._model, self._model.schema.cells(row)
        if not model.classes:  # the reason for an amount is the lines that add up to it
            return workings_text(self._card, row)
        positive = tuple(x for x in model.denominators if cells[x] is None or row[x] > 0)
        negative = tuple(x for x in model.denominators if x not in positive and row[x] < 0)
        try:
            reason = self._reasons_for(positive, negative).of(row)
        except TooClose as error:
            return f"  no reason is known: {error}"
        kept = " and ".join(
            f"{name_text(x)} {'>' if x in positive else '!='} 0"
            for x in (*positive, *negative)
            if x not in reason.forcing
        )
        scope = f", with {kept}" if kept else ""
        if not reason.forcing:
            forcing = f"no cell, since every row has this label{scope}"
            return f"  forced by: {forcing}\n  flipped by: no change"
        forcing = cells_text({name: cells[name] for name in reason.forcing}) + scope
        if unsure := [name_text(name) for name, other in reason.forcing.items() if other is None]:
            forcing += f" (cut short: {', '.join(unsure)} may not be needed)"
        if reason.flip is None:
            return f"  forced by: {forcing}\n  flipped by: no change that was found (cut short)"
        flip = ", ".join(
            f"{name_text(name)} {cell_text(cells[name])} -> {cell_text(cell)}"
            for name, cell in model.schema.cells(reason.flip).items()
        )
        if not model.is_truth:
            label = label_at(model, {**row, **reason.flip})
            assert label is not None  # the flip has been checked
            flip += f", to {class_text(label)}"
        if not reason.is_smallest:
            flip += " (cut short: fewer cells may do)"
        return f"  forced by: {forcing}\n  flipped by: {flip}"

    def _reasons_for(self, positive: tuple[str, ...], negative: tuple[str, ...]) -> Reasons:
        """A denominator does not become 0, and one that is above 0 stays so."""
        from npn.inspection.reasons import Reasons

        model = self._model
        if (positive, negative) not in self._reasons:
            not_zero = Bounds(dict.fromkeys(negative, Range(gaps=frozenset([0]))))
            bounds = taken_by(not_zero, model.schema, model.fields, positive)
            self._reasons[positive, negative] = Reasons(model, bounds)
        return self._reasons[positive, negative]


def _wide_enough(field: Field, table: Table) -> Field:
    """`predict` labels a row that has 20.5 for an integer, so such a row needs a reason too."""
    column = table.columns.get(field.name)
    if field.type != "integer" or column is None or observed_type(column) != "real":
        return field
    warn(f"the input {field.name!r} is integer, but its column is not; --why takes it to be real")
    return replace(field, type="real")
