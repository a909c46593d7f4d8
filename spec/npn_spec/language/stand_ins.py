"""What a verdict says of the models that only stand in for a black box."""

from __future__ import annotations

from collections.abc import Iterator

from npn.errors import InvalidInput
from npn.model.origin import Origin, origin_text
from npn.model.ranges import Range
from npn.model.text import name_text
from npn_spec.language.base import subterms
from npn_spec.language.given import Given
from npn_spec.language.logic import Literal, conjuncts
from npn_spec.language.rows import Answer, Row, Setting, Within, owner_of
from npn_spec.language.statement import Statement

_LISTED_COLUMNS = 3


def origin_of(given: Given) -> Origin | None:
    return None if given.model is None else given.model.origin


def refuse_an_approximation(model: Given, remedy: str) -> None:
    """It is known to differ from its oracle, so what is true of it may be false of that."""
    origin = origin_of(model)
    if origin is not None and origin.verdict == "approximated":
        raise InvalidInput(
            f"{model.name} is {origin_text(origin)}, so a verdict on it says nothing of the "
            f"oracle; to check it as a model of its own, add {remedy}"
        )


def stand_in_texts(statement: Statement) -> list[str]:
    """One for each stand-in that the statement speaks of."""
    texts = []
    for model in statement.models:
        if (origin := origin_of(model)) is not None:
            text = f"{model.name} is {origin_text(origin)}"
            if past := list(dict.fromkeys(_columns_past(statement, model, origin))):
                more = ["..."] if len(past) > _LISTED_COLUMNS else []
                listed = ", ".join([*map(name_text, past[:_LISTED_COLUMNS]), *more])
                text += f"; this reaches past the ranges asked about ({listed})"
            texts.append(text)
    return list(dict.fromkeys(texts))


def _columns_past(statement: Statement, model: Given, origin: Origin) -> Iterator[str]:
    """Those in which no bounds keep the model's rows to what its oracle was asked about."""
    terms = subterms(*statement.terms)
    rows = {id(x.row): x.row for x in terms if isinstance(x, Answer) and x.model is model}
    kept = {id(x.row): x.model for x in conjuncts(statement.premise) if isinstance(x, Within)}
    for name, (low, high) in origin.ranges.items():
        if model.types.get(name) in ("integer", "real"):
            asked = Range(low, high)
            for row in rows.values():
                allowed = _range_of(name, row, kept.get(id(row)))
                if any(end is None or end not in asked for end in (allowed.low, allowed.high)):
                    yield name


def _range_of(column: str, row: Row, keeper: Given | None) -> Range:
    """Where a cell may lie. A premise may say that the row is within the bounds of a `keeper`."""
    if keeper is not None:
        return keeper.bounds.of(column)
    if not isinstance(row, Setting):
        return owner_of(row).bounds.of(column)
    if row.column != column:
        return _range_of(column, row.row, None)
    return Range(row.value.value, row.value.value) if isinstance(row.value, Literal) else Range()
