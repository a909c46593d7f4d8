"""What makes a rule well formed."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from fractions import Fraction
from typing import get_args

from npn.data.table import check_names
from npn.errors import InvalidInput
from npn.files import located
from npn.model.conditions import (
    Compare,
    Condition,
    Field,
    FieldType,
    Flag,
    IsEmpty,
    OneOf,
    Outcome,
    Relation,
    children,
    columns_of,
    cut,
)
from npn.model.rule.amounts import NO_LIMITS, Limits, Part, Stretch, lines_of
from npn.model.units import check_name

MAX_DEPTH = 60
"""How many conditions may stand one within another."""

TOO_DEEP = f"conditions are nested more than {MAX_DEPTH} deep"


def check_rule(
    fields: Sequence[Field],
    cases: Sequence[tuple[Condition, Outcome]],
    otherwise: Outcome,
    adds: Sequence[Part],
    limits: Limits,
) -> None:
    check_names([field.name for field in fields])
    for field in fields:
        with located(f"field {field.name!r}"):
            _check_field(field)
    by_name = {field.name: field for field in fields}
    for position, (condition, outcome) in enumerate(cases, 1):
        with located(f"case {position}"):
            _check_condition(condition, by_name, depth=1)
            _check_outcome(outcome)
    with located("otherwise"):
        _check_outcome(otherwise)
    if adds and (cases or otherwise != 0):
        raise InvalidInput("a rule has cases or adds up parts, and not both")
    if limits != NO_LIMITS and (not adds or any(line.per for line in lines_of(adds))):
        raise InvalidInput("only a sum of points, without rates, has a least or a most")
    if limits.least is not None and limits.most is not None and limits.least >= limits.most:
        raise InvalidInput("the least of a sum must be below its most")
    for position, part in enumerate(adds, 1):
        with located(f"part {position}"):
            if not part:
                raise InvalidInput("it has no line")
            for line in part:
                _check_condition(line.when, by_name, depth=1)
                if line.per is not None:
                    _check_stretch(line.per, by_name)


def _check_stretch(stretch: Stretch, fields: Mapping[str, Field]) -> None:
    _check_condition(cut(stretch.column, ">", Fraction(0)), fields, depth=1)
    if stretch.low is not None and stretch.high is not None and stretch.low >= stretch.high:
        raise InvalidInput(f"the rate on {stretch.column!r} must end above where it starts")


def _check_field(field: Field) -> None:
    check_name(field.name)
    if field.type not in get_args(FieldType):
        raise InvalidInput(f"the type {field.type!r} is none of {', '.join(get_args(FieldType))}")
    if (field.type == "category") != bool(field.categories):
        raise InvalidInput("a field of the type category lists its categories, and no other does")
    if field.takes_others or field.is_unnamed:
        raise InvalidInput("a rule's field has a name, and lists all its categories")
    for category in field.categories:
        _check_text(category)
    if len(set(field.categories)) < len(field.categories):
        raise InvalidInput("a category is listed twice")


def _check_text(text: object) -> None:
    if not isinstance(text, str) or any("\ud800" <= letter <= "\udfff" for letter in text):
        raise InvalidInput(f"{text!r} is not valid text")


def _check_outcome(outcome: object) -> None:
    if isinstance(outcome, str):
        _check_text(outcome)
    elif not (isinstance(outcome, int) or (isinstance(outcome, float) and math.isfinite(outcome))):
        raise InvalidInput(f"a class is a truth, a finite number or text, not {outcome!r}")


def _check_condition(condition: Condition, fields: Mapping[str, Field], depth: int) -> None:
    if depth > MAX_DEPTH:
        raise InvalidInput(TOO_DEEP)
    if not isinstance(condition, Condition):
        raise InvalidInput(f"{condition!r} is not a condition")
    for child in children(condition):
        _check_condition(child, fields, depth + 1)
    if not isinstance(condition, Flag | IsEmpty | OneOf | Compare):
        return
    if isinstance(condition, Compare):
        _check_comparison(condition)
    for name in columns_of(condition):
        if name not in fields:
            raise InvalidInput(f"{name!r} is not among the fields")
        _check_reading(condition, fields[name])


def _check_comparison(compare: Compare) -> None:
    if compare.relation not in get_args(Relation):
        raise InvalidInput(f"{compare.relation!r} is none of {', '.join(get_args(Relation))}")
    if not compare.weights:
        raise InvalidInput("a sum needs at least one column")
    if len(dict(compare.weights)) < len(compare.weights):
        raise InvalidInput("a column stands twice in one sum")
    if compare.per is not None:
        check_name(compare.per)


def _check_reading(condition: Condition, field: Field) -> None:
    """Refuse an elementary condition that does not suit the field's type."""
    if isinstance(condition, Flag) and field.type != "boolean":
        raise InvalidInput(f"{field.name!r} is not boolean, so it cannot be a flag")
    if isinstance(condition, Compare) and field.type == "category":
        raise InvalidInput(f"{field.name!r} has categories, so it cannot stand in a sum")
    if isinstance(condition, OneOf):
        if field.type != "category":
            raise InvalidInput(f"{field.name!r} has no categories")
        for category in condition.categories:
            if category not in field.categories:
                raise InvalidInput(f"{category!r} is no category of {field.name!r}")
