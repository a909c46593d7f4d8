"""The `npn-rule` file format."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import asdict
from decimal import Decimal
from fractions import Fraction
from typing import Any, TypeVar

from npn.data.numbers import exact, number_json
from npn.errors import InvalidInput
from npn.files import check_format, fields, located
from npn.model.conditions import (
    ALWAYS,
    Compare,
    Condition,
    Count,
    Field,
    Flag,
    IsEmpty,
    Not,
    OneOf,
    Outcome,
    Switch,
    all_of,
    any_of,
    at_least,
    children,
    is_and,
    is_or,
    is_plain,
)
from npn.model.network.document import RULE_FORMAT
from npn.model.origin import Origin, origin_entry, without_origin
from npn.model.rule.amounts import NO_LIMITS, Limits, Line, Part, Stretch
from npn.model.rule.checks import MAX_DEPTH, TOO_DEEP

T = TypeVar("T")

VERSION = 1
VERSION_OF_AMOUNTS = 2
"""Only a rule that adds up parts has it, so that an older release still opens any other."""
_KINDS = "flag, empty, in, sum, not, all, any, of, score or if"


def to_document(
    columns: Sequence[Field],
    cases: Sequence[tuple[Condition, Outcome]],
    otherwise: Outcome,
    adds: Sequence[Part],
    limits: Limits,
    origin: Origin | None,
) -> dict[str, Any]:
    """The parts of a rule as the JSON object that its file holds."""
    listed = [{"class": outcome, "when": _json(condition)} for condition, outcome in cases]
    body = (
        {"adds": list(map(_part_json, adds))} if adds else {"cases": listed, "otherwise": otherwise}
    )
    return {
        "format": RULE_FORMAT,
        "version": VERSION_OF_AMOUNTS if adds else VERSION,
        "fields": [_field_json(field) for field in columns],
        **body,
        **{key: number_json(x) for key, x in asdict(limits).items() if x is not None},
        **origin_entry(origin, [field.name for field in columns]),
    }


def _field_json(field: Field) -> dict[str, Any]:
    entry: dict[str, Any] = {"name": field.name, "type": field.type}
    if field.categories:
        entry["categories"] = list(field.categories)
    if field.may_be_empty:
        entry["may_be_empty"] = True
    return entry


def _part_json(part: Part) -> dict[str, Any]:
    if len(part) > 1:
        return {"first_of": [_part_json((line,)) for line in part]}
    (line,) = part
    entry: dict[str, Any] = {"points": number_json(line.points)}
    if line.per is not None:
        ends = {"above": line.per.low, "up_to": line.per.high}
        entry["per"] = line.per.column
        entry |= {key: number_json(end) for key, end in ends.items() if end is not None}
    return entry if line.when == ALWAYS else entry | {"when": _json(line.when)}


def _json(condition: Condition) -> dict[str, Any]:
    inner = [_json(child) for child in children(condition)]
    match condition:
        case Flag(column):
            return {"flag": column}
        case IsEmpty(column):
            return {"empty": column}
        case OneOf(column, categories):
            return {"column": column, "in": list(categories)}
        case Compare(weights, relation, bound, per):
            total = {"sum": {name: number_json(weight) for name, weight in weights}}
            ratio = {} if per is None else {"per": per}
            return {**total, **ratio, "is": relation, "bound": number_json(bound)}
        case Not():
            return {"not": inner[0]}
        case Switch():
            return dict(zip(("if", "then", "else"), inner, strict=True))
    if is_and(condition) or is_or(condition):
        return {"all" if is_and(condition) else "any": inner}
    least = number_json(Fraction(condition.least))
    if is_plain(condition):
        return {"at_least": least, "of": inner}
    points = [number_json(Fraction(each)) for each, _ in condition.terms]
    score = [{"points": each, "for": term} for each, term in zip(points, inner, strict=True)]
    return {"at_least": least, "score": score}


def from_document(
    document: object,
) -> tuple[
    tuple[Field, ...], tuple[tuple[Condition, Outcome], ...], Outcome, tuple[Part, ...], Limits
]:
    """The fields, the cases, the last class, the parts and the limits of a rule's JSON object."""
    is_amount = isinstance(document, dict) and "adds" in document
    check_format(document, RULE_FORMAT, VERSION_OF_AMOUNTS if is_amount else VERSION)
    body: dict[str, type] = {"cases": list, "otherwise": object}
    if isinstance(document, dict) and is_amount:
        document = {"least": None, "most": None, **document}
        body = {"adds": list, "least": object, "most": object}
    _format, _version, field_entries, entries, *last = fields(
        without_origin(document), format=str, version=object, fields=list, **body
    )
    columns = _each("field", _field, field_entries)
    if is_amount:
        limits = Limits(*(None if each is None else _number(each) for each in last))
        return columns, (), 0, _each("part", _part, entries or [{"points": 0}]), limits
    cases = _each("case", _case, entries)
    with located("otherwise"):
        return columns, cases, _outcome(last[0]), (), NO_LIMITS


def _each(what: str, read: Callable[[object], T], entries: Sequence[object]) -> tuple[T, ...]:
    found = []
    for position, entry in enumerate(entries, 1):
        with located(f"{what} {position}"):
            found.append(read(entry))
    return tuple(found)


def _case(entry: object) -> tuple[Condition, Outcome]:
    outcome, condition = fields(entry, **{"class": object, "when": object})
    return _condition(condition, depth=1), _outcome(outcome)


def _part(entry: object) -> Part:
    if isinstance(entry, dict) and "first_of" in entry:
        return _each("line", _line, *fields(entry, first_of=list))
    return (_line(entry),)


def _line(entry: object) -> Line:
    if isinstance(entry, dict):
        entry = {"when": {"all": []}, "per": None, "above": None, "up_to": None, **entry}
    points, when, per, *ends = fields(
        entry, points=object, when=dict, per=object, above=object, up_to=object
    )
    if not isinstance(per, str) and [per, *ends] != [None] * 3:
        raise InvalidInput("a rate names its column in 'per'")
    low, high = (None if end is None else _number(end) for end in ends)
    stretch = None if per is None else Stretch(per, low, high)
    return Line(_condition(when, depth=1), _number(points), stretch)


def _field(entry: object) -> Field:
    if isinstance(entry, dict):
        entry = {"categories": [], "may_be_empty": False, **entry}
    name, kind, categories, may_be_empty = fields(
        entry, name=str, type=str, categories=list, may_be_empty=object
    )
    if not isinstance(may_be_empty, bool):
        raise InvalidInput("'may_be_empty' must be true or false")
    return Field(name, kind, _texts(categories), may_be_empty)


def _condition(entry: object, depth: int) -> Condition:
    if depth > MAX_DEPTH:
        raise InvalidInput(TOO_DEEP)

    def each_of(entries: Sequence[object]) -> list[Condition]:
        return [_condition(each, depth + 1) for each in entries]

    match entry:
        case {"flag": _}:
            return Flag(*fields(entry, flag=str))
        case {"empty": _}:
            return IsEmpty(*fields(entry, empty=str))
        case {"in": _}:
            column, categories = fields(entry, **{"column": str, "in": list})
            return OneOf(column, _texts(categories))
        case {"sum": _, **others}:
            ratio = {"per": str} if "per" in others else {}
            total, relation, bound, *per = fields(
                entry, **{"sum": dict, "is": str, "bound": object, **ratio}
            )
            weights = tuple((name, _number(weight)) for name, weight in total.items())
            return Compare(weights, relation, _number(bound), *per)
        case {"not": _}:
            return Not(*each_of(fields(entry, **{"not": dict})))
        case {"all": _}:
            return all_of(*each_of(*fields(entry, all=list)))
        case {"any": _}:
            return any_of(*each_of(*fields(entry, any=list)))
        case {"of": _}:
            least, entries = fields(entry, at_least=object, of=list)
            return at_least(_whole(least), *each_of(entries))
        case {"score": _}:
            least, entries = fields(entry, at_least=object, score=list)
            lines = [fields(line, **{"points": object, "for": dict}) for line in entries]
            terms = [(_whole(points), _condition(term, depth + 1)) for points, term in lines]
            return Count(tuple(terms), _whole(least))
        case {"if": _}:
            return Switch(*each_of(fields(entry, **{"if": dict, "then": dict, "else": dict})))
    raise InvalidInput(f"a condition is an object with one of the keys {_KINDS}")


def _texts(entries: list[object]) -> tuple[str, ...]:
    if not all(isinstance(entry, str) for entry in entries):
        raise InvalidInput("categories must be strings")
    return tuple(map(str, entries))


def _number(entry: object) -> Fraction:
    if isinstance(entry, bool):
        raise InvalidInput("expected a number, not true or false")
    return exact(entry)


def _whole(entry: object) -> int:
    number = _number(entry)
    if number.denominator != 1:
        raise InvalidInput(f"points and counts are whole numbers, and {entry} is not")
    return int(number)


def _outcome(entry: object) -> Outcome:
    """2 is an int and 2.0 a float, as the oracle gave them."""
    if isinstance(entry, Decimal):
        return _whole(entry) if entry.as_tuple().exponent == 0 else float(entry)
    if not isinstance(entry, int | float | str):
        raise InvalidInput("a class is true, false, a number or a string")
    return entry
