"""The usual questions about a model, which `npn-audit verify` asks. Each is an ordinary claim."""

from __future__ import annotations

import re
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, Literal, TypeAlias

from npn.errors import InvalidInput
from npn.files import located
from npn.model.bounds import bounds_json
from npn.model.cells import class_text, having_text
from npn.model.common_rows import common_fields
from npn.model.conditions import Outcome
from npn.model.order import are_numbers, class_order
from npn.model.ranges import Bounds
from npn.model.schema import Schema
from npn.model.text import name_text
from npn_spec.claims import SymbolicClaim
from npn_spec.language.case import Case
from npn_spec.language.given import Given
from npn_spec.language.logic import Truth, all_of
from npn_spec.language.rows import Bit, Cell, ModelHandle, Row, class_of, owner_of

Effect: TypeAlias = Literal["rises", "falls", "ignores"]

Bounding: TypeAlias = Callable[[Schema], Bounds]
"""It gives the bounds for the rows of a question, whose columns may be those of two models."""

_SUMMARIES = {
    "rises": "Raising {}, with all else fixed, never turns the label off.",
    "falls": "Raising {}, with all else fixed, never turns the label on.",
    "ignores": "Changing {}, with all else fixed, never changes the label.",
}
_SUMMARIES_OF_CLASSES = {
    "rises": "Raising {}, with all else fixed, never lowers the class, where {}.",
    "falls": "Raising {}, with all else fixed, never raises the class, where {}.",
}
_LONGEST_ID = 60  # an id also names files
_LISTED_NUMBERS = 8


@dataclass(frozen=True, kw_only=True)
class Question(SymbolicClaim):
    asked: Mapping[str, Any]
    """Enough to ask it again."""
    order: str = ""
    """That of the classes, such as `low < high`, if the question rests on it."""

    @property
    def kept(self) -> Mapping[str, Any]:
        return {"question": self.asked}

    @property
    def source(self) -> str:
        """The user wrote no code, and ours would only distract."""
        return ""

    location = source


def effect_question(
    model: Given, effect: Effect, column: str, kept: Mapping[str, Any], taken: Collection[str] = ()
) -> Question:
    """`kept` says how to read the model again, and `taken` has the ids that are in use."""
    column = model.column(column)
    summary = _SUMMARIES[effect].format(name_text(column))
    if effect != "ignores" and model.field(column).type == "category":
        raise InvalidInput(
            f"{column!r} has categories, which have no order, so it cannot be raised; "
            "ask --ignores, or compare two categories in a claim"
        )
    order: Sequence[Outcome] = ()
    if effect != "ignores" and not model.is_truth:
        order = _needed_order(model, kept.get("order"))
        summary = _SUMMARIES_OF_CLASSES[effect].format(name_text(column), _order_text(order))
    return Question(
        id=_unused_id(effect, column, taken),
        place=model.name,
        summary=summary,
        expect="proved",
        body=partial(_has_effect, model, effect, column, order),
        order=_order_text(order),
        domains=("boolean", "real"),
        asked=_asked(model, kept, effect, column),
    )


def equality_question(
    model: Given,
    other: Given,
    within: Bounding,
    kept: Mapping[str, Any],
    taken: Collection[str] = (),
) -> Question:
    model, other = _side_by_side(model, other, within)
    return Question(
        id=_unused_id("equals", Path(other.name).stem, taken),
        place=model.name,
        summary=f"It gives every row the label that {other.name} does.",
        expect="proved",
        body=partial(_agrees, model, other),
        domains=("boolean", "real"),
        asked=_asked(model, kept, "equals", other.name),
    )


def _side_by_side(first: Given, second: Given, within: Bounding) -> tuple[Given, Given]:
    """The two over the columns of both, so that it does not matter which is the first."""
    with located(f"{first.name} and {second.name}"):
        fields = common_fields(first.inside.fields, second.inside.fields)
    first, second = first.over(fields), second.over(fields)
    bounds = within(first.schema)
    # A proof for the rows that both take would pass for one that they are the same.
    for model, other in ((second, first), (first, second)):
        if cells := model.refuses(first.schema, bounds):
            raise InvalidInput(
                f"{other.name} takes rows where {having_text(*cells[0])}, and {model.name} does "
                "not; `npn diff` compares the other rows, and --within keeps to those of a sample"
            )
    return first.within(bounds), second.within(Bounds())


def _asked(model: Given, kept: Mapping[str, Any], asks: str, of: str) -> dict[str, Any]:
    ranges = bounds_json(model.bounds, model.schema)
    return {**kept, "within": model.bounds.source, "ranges": ranges, "asks": asks, "of": of}


def order_of(given: Given, listed: str | None) -> list[Outcome] | None:
    """Its classes from the lowest up, if they have an order. `--order` may have `listed` them."""
    with located(f"--order, for {given.name}"):
        if given.model is not None and not given.is_truth:
            return class_order(given.model, listed)
        if listed is not None:
            raise InvalidInput("the label is 0 or 1, which needs no order; leave it out")
    return None


def _needed_order(model: Given, listed: str | None) -> list[Outcome]:
    order = order_of(model, listed)
    if order is None:
        raise InvalidInput(
            f"the classes of {model.name} have no order; list them from the lowest up with "
            f"--order, or choose one with --signal: {', '.join(map(class_text, model.classes))}"
        )
    return order


def _order_text(order: Sequence[Outcome]) -> str:
    texts = list(map(class_text, order))
    if len(order) > _LISTED_NUMBERS and are_numbers(order):
        texts[2:-1] = ["..."]
    return " < ".join(texts)


def _has_effect(
    given: Given, effect: Effect, column: str, order: Sequence[Outcome], case: Case
) -> Truth:
    """Of two rows that differ in one cell, one has the higher value: so this covers lowering."""
    model, field = ModelHandle(given), given.field(column)
    before = case.row("original", of=model)
    if effect == "ignores" and (field.categories or field.may_be_empty):
        after = _changed(given, before, column, case)
    else:
        after = _raised(before, column, field.type, case)
    if effect == "ignores":
        return _have_one_label(given, before, given, after)
    lower, higher = (before, after) if effect == "rises" else (after, before)
    if given.is_truth:
        return model(lower).implies(model(higher))  # type: ignore[no-any-return]
    tiers, low, high = order[::-1], class_of(given, lower), class_of(given, higher)
    return all_of(low.is_in(tiers[:k]).implies(high.is_in(tiers[:k])) for k in range(1, len(tiers)))


def _raised(row: Row, column: str, type: str, case: Case) -> Row:
    """An empty cell is not raised, since it is below no value."""
    if type == "boolean":
        may_be_empty = isinstance(row.is_empty(column), Bit)
        is_raised = ~row[column] & ~row.is_empty(column) if may_be_empty else ~row[column]
        after = row.setting(column, True)
    else:
        higher = case.integer("higher") if type == "integer" else case.number("higher")
        is_raised, after = higher > row[column], row.setting(column, higher)
    given = owner_of(row)
    case.given(
        "raised", is_raised & ModelHandle(given).within(after) if given.bounds.ranges else is_raised
    )
    return after


def _changed(given: Given, row: Row, column: str, case: Case) -> Row:
    """The row with any other cell in the column: that of a second row, which may be empty."""
    other = case.row("other", of=ModelHandle(given))
    if given.field(column).type != "boolean":
        case.given("changed", Cell(other, column) != Cell(row, column))
    else:
        is_emptied = other.is_empty(column) != row.is_empty(column)
        case.given("changed", (other[column] != row[column]) | is_emptied)
    return row.setting(column, other[column])


def _agrees(first: Given, second: Given, case: Case) -> Truth:
    row = case.row("example", of=ModelHandle(first))
    return _have_one_label(first, row, second, row)


def _have_one_label(first: Given, row: Row, second: Given, other_row: Row) -> Truth:
    if first.is_truth and second.is_truth:
        return ModelHandle(first)(row) == ModelHandle(second)(other_row)  # type: ignore[no-any-return]
    return class_of(first, row) == class_of(second, other_row)


def _unused_id(verb: str, subject: str, taken: Collection[str]) -> str:
    words = "-".join(re.findall(r"\w+", subject)) or "unnamed"
    wanted = f"{verb}.{words}"[:_LONGEST_ID]
    folded = {id.casefold() for id in taken}  # some file systems ignore the case
    id, number = wanted, 1
    while id.casefold() in folded:
        number += 1
        id = f"{wanted}.{number}"
    return id
