"""What `npn predict --why` and `--explain` say of a row."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

from npn.cli.options import warn
from npn.data.table import Table, observed_type
from npn.model.bounds import taken_by
from npn.model.cells import cell_text, cells_text, class_text
from npn.model.classifier import Classifier, Point, denominators, elementary_conditions
from npn.model.conditions import Count, Field, Outcome, is_and, is_or
from npn.model.network.network import Network, signals
from npn.model.ranges import Bounds
from npn.model.rule.words import elementary_words
from npn.model.text import explanation_text, name_text
from npn.model.written import model_of

if TYPE_CHECKING:
    from npn.inspection.reasons import Reasons


def workings_text(model: Classifier, row: Point) -> str:
    """Which of a network's units fire; or which of a rule's conditions hold, and its scores."""
    if isinstance(model.model, Network):
        network = model.networks[True]
        return explanation_text(network.units, signals(network, row))
    lines = [
        f"  {'yes' if model.holds(each, row) else 'no ':3}  "
        + elementary_words(each, model.schema.fields, holds=True)
        for each in elementary_conditions(model.model)
    ]
    are_tiers = model_of(model.model).order is not None
    for case, outcome in model.model.cases:
        if isinstance(case, Count) and (are_tiers or not (is_and(case) or is_or(case))):
            points = sum(points for points, term in case.terms if model.holds(term, row))
            lines.append(f"  score {points}; {class_text(outcome)} needs {case.least}")
    return "\n".join(lines) or "  the rule has no conditions"


class Why:
    """The reasons for the rows of one table, in its own cells."""

    def __init__(self, model: Classifier, table: Table) -> None:
        self._model = Classifier(model.model, tuple(_wide_enough(x, table) for x in model.fields))
        self._denominators = denominators(model.model)
        self._reasons: dict[tuple[Outcome, tuple[str, ...]], Reasons] = {}

    def text(self, row: Point) -> str:
        model, cells = self._model, self._model.schema.cells(row)
        reason = self._reasons_for(row).of(row)
        if reason.flip is None:
            return "  forced by: no cell, since every row has this label\n  flipped by: no change"
        forcing = cells_text({name: cells[name] for name in reason.forcing})
        flip = ", ".join(
            f"{name_text(name)} {cell_text(cells[name])} -> {cell_text(cell)}"
            for name, cell in model.schema.cells(reason.flip).items()
        )
        if not model.is_truth:
            flip += f", to {class_text(model.outcome({**row, **reason.flip}))}"
        return f"  forced by: {forcing}\n  flipped by: {flip}"

    def _reasons_for(self, row: Point) -> Reasons:
        """A denominator stays above 0, unless it is not so in the row itself."""
        from npn.inspection.reasons import Reasons

        model, cells = self._model, self._model.schema.cells(row)
        outcome = True if model.is_truth else model.outcome(row)
        positive = tuple(x for x in self._denominators if cells[x] is None or row[x] > 0)
        if (outcome, positive) not in self._reasons:
            bounds = taken_by(Bounds(), model.schema, model.fields, positive)
            self._reasons[outcome, positive] = Reasons(model.networks[outcome], bounds)
        return self._reasons[outcome, positive]


def _wide_enough(field: Field, table: Table) -> Field:
    """`predict` labels a row that has 20.5 for an integer, so such a row needs a reason too."""
    if field.type != "integer" or observed_type(table.columns[field.name]) != "real":
        return field
    warn(f"the input {field.name!r} is integer, but its column is not; --why takes it to be real")
    return replace(field, type="real")
