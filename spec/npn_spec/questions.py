"""The usual questions about a model, which `npn-audit verify` asks. Each is an ordinary claim."""

from __future__ import annotations

import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, Literal, TypeAlias

from npn.decide.answer import check_same_types
from npn.files import located
from npn.network.text import name_text
from npn_spec.claims import SymbolicClaim
from npn_spec.language.case import Case
from npn_spec.language.logic import Truth
from npn_spec.language.rows import Given, Model, Row

Effect: TypeAlias = Literal["rises", "falls", "ignores"]

_SUMMARIES = {
    "rises": "Raising {}, with all else fixed, never turns the label off.",
    "falls": "Raising {}, with all else fixed, never turns the label on.",
    "ignores": "Changing {}, with all else fixed, never changes the label.",
}
_LONGEST_ID = 60  # an id also names files


@dataclass(frozen=True, kw_only=True)
class Question(SymbolicClaim):
    asked: Mapping[str, Any]
    """Enough to ask it again."""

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
    return Question(
        id=_unused_id(effect, column, taken),
        place=model.name,
        summary=_SUMMARIES[effect].format(name_text(column)),
        expect="proved",
        body=partial(_has_effect, model, effect, column),
        domains=("boolean", "real"),
        asked={**kept, "asks": effect, "of": column},
    )


def equality_question(
    model: Given, other: Given, kept: Mapping[str, Any], taken: Collection[str] = ()
) -> Question:
    with located(f"{model.name} and {other.name}"):
        check_same_types(model.types, other.types)
    return Question(
        id=_unused_id("equals", Path(other.name).stem, taken),
        place=model.name,
        summary=f"It gives every row the label that {other.name} does.",
        expect="proved",
        body=partial(_agrees, model, other),
        domains=("boolean", "real"),
        asked={**kept, "asks": "equals", "of": other.name},
    )


def _has_effect(given: Given, effect: Effect, column: str, case: Case) -> Truth:
    """Of two rows that differ in one cell, one has the higher value: so this covers lowering."""
    model = Model(given)
    before = case.row("original", of=model)
    after = _raised(before, column, given.types[column], case)
    if effect == "rises":
        return model(before).implies(model(after))
    if effect == "falls":
        return model(after).implies(model(before))
    return model(before) == model(after)


def _raised(row: Row, column: str, type: str, case: Case) -> Row:
    if type == "boolean":
        case.given("raised", ~row[column])
        return row.setting(column, True)
    higher = case.integer("higher") if type == "integer" else case.number("higher")
    case.given("raised", higher > row[column])
    return row.setting(column, higher)


def _agrees(first: Given, second: Given, case: Case) -> Truth:
    row = case.row("example", of=Model(first))
    return Model(first)(row) == Model(second)(row)


def _unused_id(verb: str, subject: str, taken: Collection[str]) -> str:
    words = "-".join(re.findall(r"\w+", subject)) or "unnamed"
    wanted = f"{verb}.{words}"[:_LONGEST_ID]
    folded = {id.casefold() for id in taken}  # some file systems ignore the case
    id, number = wanted, 1
    while id.casefold() in folded:
        number += 1
        id = f"{wanted}.{number}"
    return id
