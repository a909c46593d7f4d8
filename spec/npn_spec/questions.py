"""The usual questions about a model, which `npn-audit verify` asks. Each is an ordinary claim."""

from __future__ import annotations

import re
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import partial
from pathlib import Path
from typing import Any, Literal, TypeAlias

from npn.data.numbers import exact, number_text
from npn.errors import InvalidInput
from npn.files import located
from npn.model.bounds import bounds_json
from npn.model.cells import class_text, having_text
from npn.model.common_rows import common_fields
from npn.model.conditions import Outcome
from npn.model.order import are_numbers, class_order, listed_cells
from npn.model.ranges import Bounds
from npn.model.schema import Schema
from npn.model.text import name_text
from npn_spec.claims import SymbolicClaim
from npn_spec.language.case import Case
from npn_spec.language.given import Given
from npn_spec.language.logic import Truth, all_of
from npn_spec.language.rows import Bit, Cell, ModelHandle, Row, class_of, owner_of
from npn_spec.measures import noun_for, number_at, scored_classes, tolerance

Effect: TypeAlias = Literal["rises", "falls", "ignores"]
Limit: TypeAlias = Literal["at-least", "at-most"]
Clauses: TypeAlias = Truth | Mapping[str, Truth]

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
_SUMMARIES_OF_NUMBERS = {
    "rises": "Raising {}, with all else fixed, never lowers the {}.",
    "falls": "Raising {}, with all else fixed, never raises the {}.",
    "ignores": "Changing {}, with all else fixed, never changes the {}.",
}
_ASK_THE_SCORES = "--score asks whether their scores are equal up to rounding"
_LONGEST_ID = 60  # an id also names files
_LISTED_NUMBERS = 8


@dataclass(frozen=True, kw_only=True)
class Question(SymbolicClaim):
    asked: Mapping[str, Any]
    """Enough to ask it again."""
    order: str = ""
    """That of the classes, such as `low < high`, if the question rests on it."""
    if_too_close: str = ""
    """What to ask instead, if a library's rounding leaves this question open."""

    @property
    def kept(self) -> Mapping[str, Any]:
        return {"question": self.asked}

    @property
    def source(self) -> str:
        """The user wrote no code, and ours would only distract."""
        return ""

    location = source


def best_verdict(*models: Given) -> Literal["proved", "tested"]:
    return "tested" if any(each.black_box for each in models) else "proved"


def answers_question(model: Given, kept: Mapping[str, Any]) -> Question:
    if model.black_box is None:
        raise InvalidInput(f"--answers is for a black box, and {model.name} answers every row")
    answers = ModelHandle(replace(model, tells_if_it_answers=True))
    return Question(
        id="answers",
        place=model.name,
        summary="It gives every row an answer, and raises on none.",
        expect="tested",
        body=lambda case: answers(case.row("example", of=answers)),
        domains=("boolean", "real"),
        asked=asked_of(model, kept, "answers", ""),
    )


def effect_question(
    model: Given, effect: Effect, column: str, kept: Mapping[str, Any], taken: Collection[str] = ()
) -> Question:
    """`kept` has the options that a witness must keep, and `taken` the ids that are in use."""
    model, column = model.counting(), model.column(column)
    summary = _SUMMARIES[effect].format(name_text(column))
    if effect != "ignores" and model.field(column).type == "category":
        raise InvalidInput(
            f"{column!r} has categories, which have no order, so it cannot be raised; "
            "ask --ignores, or compare two categories in a claim"
        )
    order: Sequence[Outcome] = ()
    if noun := noun_for(model, score="score" in kept):
        summary = _SUMMARIES_OF_NUMBERS[effect].format(name_text(column), noun)
    elif effect != "ignores" and not model.is_truth:
        order = _needed_order(model, kept.get("order"))
        model = replace(model, listed_classes=tuple(order))
        summary = _SUMMARIES_OF_CLASSES[effect].format(name_text(column), _order_text(order))
    return Question(
        id=_unused_id(effect, column, taken),
        place=model.name,
        summary=summary,
        expect=best_verdict(model),
        body=partial(_moves_its_number, model, effect, column)
        if noun
        else partial(_moves_its_label, model, effect, column, order),
        order=_order_text(order),
        domains=("boolean", "real"),
        asked=asked_of(model, kept, effect, column),
    )


def limit_question(
    model: Given, limit: Limit, written: str, kept: Mapping[str, Any], taken: Collection[str] = ()
) -> Question:
    """That its number is at least, or at most, the one that is `written`."""
    model = model.counting()
    with located(f"--{limit}"):
        value, noun = exact(written), noun_for(model, score="score" in kept)
        if noun is None and (model.is_truth or not are_numbers(model.classes)):
            raise InvalidInput(f"{model.name} gives labels; add --score to ask about a score")
    return Question(
        id=_unused(f"{limit}.{number_text(value).replace('/', '-over-')}", taken),
        place=model.name,
        summary=f"The {noun or 'class'} is {limit.replace('-', ' ')} {number_text(value)}.",
        expect=best_verdict(model),
        body=partial(_keeps_a_limit, model, limit, value, noun is None),
        domains=("boolean", "real"),
        asked=asked_of(model, kept, limit, written),
    )


def equality_question(
    model: Given,
    other: Given,
    within: Bounding,
    kept: Mapping[str, Any],
    taken: Collection[str] = (),
) -> Question:
    are_plain = all(are_numbers(x.classes) and not _has_scored_classes(x) for x in (model, other))
    if are_plain:
        model, other = model.counting(), other.counting()
    model, other = _side_by_side(model, other, within)
    noun, other_noun = (noun_for(each, score="score" in kept) for each in (model, other))
    summary = f"It gives every row the label that {other.name} does."
    body: Callable[[Case], Clauses] = partial(_agrees, model, other)
    caveat = ""
    if are_plain and any(x.black_box and not x.classes for x in (model, other)):
        noun = other_noun = "amount"  # a black box does not say whether its numbers are classes
    if noun or other_noun:
        if not (noun and other_noun) or {*scored_classes(model)} != {*scored_classes(other)}:
            raise InvalidInput(f"{model.name} and {other.name} do not give the same kind of answer")
        most = tolerance(model, other)
        caveat = f"Equal up to {float(most):g}, which allows for rounding" if most else ""
        summary = f"It gives every row the {noun} that {other.name} does"
        summary += f", up to {float(most):g}." if most else "."
        body = partial(_nearly_agrees, model, other, most)
    if whole := [name_text(x.name) for x in model.schema.fields.values() if x.refuses_fractions]:
        note = f"Only whole numbers are compared in {', '.join(whole)}, which an export requires"
        caveat = ". ".join(filter(None, [caveat, note]))
    have_scores = all(each.model is not None and each.model.scores for each in (model, other))
    return Question(
        id=_unused_id("equals", Path(other.name).stem, taken),
        place=model.name,
        summary=summary,
        caveat=caveat,
        if_too_close=_ASK_THE_SCORES if have_scores and not noun else "",
        expect=best_verdict(model, other),
        body=body,
        domains=("boolean", "real"),
        asked=asked_of(model, kept, "equals", other.name),
    )


def _has_scored_classes(given: Given) -> bool:
    return bool(given.classes and given.model is not None and given.model.scores)


def _side_by_side(first: Given, second: Given, within: Bounding) -> tuple[Given, Given]:
    """The two over the columns of both, so that it does not matter which is the first."""
    with located(f"{first.name} and {second.name}"):
        fields = common_fields(first.inside.fields, second.inside.fields)
    for box in (each.black_box for each in (first, second) if each.black_box):
        # It can be asked only about what the columns of its sample hold.
        types = {x.name: x.type for x in box.fields if x.type in ("boolean", "integer")}
        fields = tuple(replace(x, type=types.get(x.name, x.type)) for x in fields)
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


def asked_of(model: Given, kept: Mapping[str, Any], asks: str, of: str) -> dict[str, Any]:
    """The `question` of a witness."""
    ranges = bounds_json(model.bounds, model.schema)
    return {**kept, "within": model.bounds.source, "ranges": ranges, "asks": asks, "of": of}


def order_of(given: Given, listed: str | None) -> list[Outcome] | None:
    """Its classes from the lowest up, if they have an order. `--order` may have `listed` them."""
    with located(f"--order, for {given.name}"):
        if given.model is not None and not given.is_truth:
            return class_order(given.model, listed)
        if listed is None:
            return None
        if are_numbers(given.classes):
            what = "the label is 0 or 1, which needs" if given.classes else "numbers need"
            raise InvalidInput(f"{what} no order; leave it out")
        # A black box may have more classes than its sample shows.
        names = [x if x in given.classes else x.strip() for x in listed_cells(listed)]
        if len(set(names)) < len(names) or not {*given.classes} <= {*names}:
            raise InvalidInput(f"it must name each of {', '.join(map(repr, given.classes))} once")
        return [*names]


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


def _two_rows(given: Given, effect: Effect, column: str, case: Case) -> tuple[Row, Row]:
    """Of two rows that differ in one cell, one has the higher value: so this covers lowering."""
    field, before = given.field(column), case.row("original", of=ModelHandle(given))
    if effect == "ignores" and (field.categories or field.may_be_empty):
        return before, _changed(given, before, column, case)
    return before, _raised(before, column, field.type, case)


def _moves_its_number(given: Given, effect: Effect, column: str, case: Case) -> Clauses:
    before, after = _two_rows(given, effect, column, case)
    if effect == "ignores":
        return _for_each_score(
            given, lambda of: number_at(given, before, of) == number_at(given, after, of)
        )
    old, new = number_at(given, before), number_at(given, after)
    return old <= new if effect == "rises" else old >= new


def _keeps_a_limit(
    given: Given, limit: Limit, value: Fraction, is_of_the_class: bool, case: Case
) -> Truth:
    row = case.row("example", of=ModelHandle(given))
    number = ModelHandle(given)(row) if is_of_the_class else number_at(given, row)
    return number >= value if limit == "at-least" else number <= value


def _nearly_agrees(first: Given, second: Given, most: Fraction, case: Case) -> Clauses:
    row = case.row("example", of=ModelHandle(first))

    def is_close(of: Outcome | None) -> Truth:
        one, other = number_at(first, row, of), number_at(second, row, of)
        return (one <= other + most) & (other <= one + most)

    return _for_each_score(first, is_close)


def _for_each_score(given: Given, say: Callable[[Outcome | None], Truth]) -> Clauses:
    classes = [each for each in scored_classes(given) if each is not None]
    return {f"the score of {class_text(each)}": say(each) for each in classes} or say(None)


def _moves_its_label(
    given: Given, effect: Effect, column: str, order: Sequence[Outcome], case: Case
) -> Truth:
    model, (before, after) = ModelHandle(given), _two_rows(given, effect, column, case)
    if effect == "ignores":
        return have_one_label(given, before, given, after)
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
    return have_one_label(first, row, second, row)


def have_one_label(first: Given, row: Row, second: Given, other_row: Row) -> Truth:
    if not first.classes or (first.is_truth and second.is_truth):
        return ModelHandle(first)(row) == ModelHandle(second)(other_row)  # type: ignore[no-any-return]
    return class_of(first, row) == class_of(second, other_row)


def _unused_id(verb: str, subject: str, taken: Collection[str]) -> str:
    words = "-".join(re.findall(r"\w+", subject)) or "unnamed"
    return _unused(f"{verb}.{words}", taken)


def _unused(wanted: str, taken: Collection[str]) -> str:
    wanted = wanted[:_LONGEST_ID]
    folded = {id.casefold() for id in taken}  # some file systems ignore the case
    id, number = wanted, 1
    while id.casefold() in folded:
        number += 1
        id = f"{wanted}.{number}"
    return id
