"""The order of a model's classes: that of numbers, or one that a person gave."""

from __future__ import annotations

import csv
from collections.abc import Sequence

from npn.errors import InvalidInput
from npn.model.conditions import Outcome, label_of
from npn.model.model import Model


def are_numbers(outcomes: Sequence[Outcome]) -> bool:
    return not any(isinstance(each, str) for each in outcomes)


def class_order(model: Model, listed: str | None) -> list[Outcome] | None:
    """The classes from the lowest up, if they have an order. A user may have `listed` them."""
    outcomes = model.classes
    given = None if listed is None else _listed_classes(outcomes, listed)
    if are_numbers(outcomes):
        if given not in (None, sorted(outcomes)):
            raise InvalidInput("the classes are numbers, which have their own order; leave it out")
        return sorted(outcomes)
    return given or list(model.order or ()) or None


def listed_cells(listed: str) -> list[str]:
    """The names in `--order`; none if it is malformed."""
    try:
        (cells,) = csv.reader([listed], skipinitialspace=True)
    except csv.Error:
        return []
    return cells


def _listed_classes(outcomes: Sequence[Outcome], listed: str) -> list[Outcome]:
    by_text = {str(label_of(each)): each for each in outcomes}
    names = [cell if cell in by_text else cell.strip() for cell in listed_cells(listed)]
    if sorted(names) != sorted(by_text) or len(by_text) < len(outcomes):
        raise InvalidInput(
            f"it must name each of {', '.join(map(repr, by_text))} once, from the lowest up, with "
            "commas between them; put a class that has a comma in double quotes"
        )
    return [by_text[name] for name in names]
