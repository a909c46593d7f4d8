"""The claims of `npn-audit verify`: made from its options, and made again from a witness."""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple, get_args

from npn.errors import InvalidInput
from npn.files import fields, located
from npn.formats.circuits.truth import Digits
from npn.formats.load import Loader
from npn.model.bounds import given_bounds
from npn_proofs.cases.rows import StoredModel, stored_models
from npn_spec.language.given import Given
from npn_spec.language.models import given_as, read_model
from npn_spec.questions import (
    Bounding,
    Effect,
    Question,
    effect_question,
    equality_question,
    order_of,
)


def questions(
    model: Given,
    asked: Iterable[tuple[Effect, str]],
    others: Iterable[Given],
    within: Bounding,
    loader: Loader,
    order: str | None = None,
) -> list[Question]:
    """One for each effect of a column, and one for each model that this one should equal."""
    kept: dict[str, Any] = {"signal": loader.signal, "truth_digits": loader.truth_digits}
    if order is not None:
        order_of(model, order)  # a wrong one is refused even if no question needs it
        kept["order"] = order
    made: dict[str, Question] = {}
    if effects := dict.fromkeys((effect, model.column(name)) for effect, name in asked):
        bounded = model.within(within(model.schema))
        for effect, column in effects:
            question = effect_question(bounded, effect, column, kept, taken=made)
            made[question.id] = question
    for other in others:
        question = equality_question(model, other, within, kept, taken=made)
        made[question.id] = question
    return list(made.values())


@dataclass(frozen=True)
class AskedAgain:
    claim: Question
    paths: Sequence[str]
    """Where its models were found. It is empty if one is missing."""
    notes: Sequence[str]


def asked_again(witness: Mapping[str, Any], paths: Sequence[str], folder: Path) -> AskedAgain:
    """A witness's question, about its models as they are today.

    They are at `paths`, or else where the witness says: from here, or from its own `folder`.
    """
    with located("question"):
        question = witness["question"]
        order, signal, digits, within, ranges, asks, of = fields(
            {"order": None, **question} if isinstance(question, dict) else question,
            order=object,
            signal=object,
            truth_digits=object,
            within=str,
            ranges=dict,
            asks=str,
            of=str,
        )
        if not isinstance(signal, str | None) or digits not in (None, *get_args(Digits)):
            raise InvalidInput("its signal or its truth_digits are of the wrong kind")
        if not isinstance(order, str | None):
            raise InvalidInput("'order' must be a string")
    stored, loader = stored_models(witness.get("case")), Loader(signal, digits, lambda _: None)
    if asks not in ("equals", *get_args(Effect)) or len(stored) != 1 + (asks == "equals"):
        raise InvalidInput(f"{asks!r} is no question about {len(stored)} models")
    if len(paths) > len(stored):
        raise InvalidInput(f"it has {len(stored)} models, but {len(paths)} are given")
    found = [_Found(read_model(path, loader), path) for path in paths]
    found += [_looked_for(then, loader, folder) for then in stored[len(paths) :]]
    first, *others = (each.model for each in found)
    with located(f"{first.name} no longer fits this witness"):
        bounding = partial(given_bounds, given=ranges, source=within)
        (claim,) = questions(first, [] if others else [(asks, of)], others, bounding, loader, order)
    notes = [
        f"There is no {each.model.name} here, so this is the copy that the witness holds; "
        "for today's model, add --model."
        for each in found
        if each.path is None
    ]
    places = [] if notes else [str(each.path) for each in found]
    return AskedAgain(replace(claim, id=str(witness.get("claim"))), places, notes)


class _Found(NamedTuple):
    model: Given
    path: str | Path | None
    """`None` if the model is the witness's own copy."""


def _looked_for(then: StoredModel, loader: Loader, folder: Path) -> _Found:
    for path in (then.name, folder / then.name):
        if os.path.isfile(path):
            return _Found(replace(read_model(str(path), loader), name=then.name), path)
    if then.held is None:
        raise InvalidInput(f"it holds no copy of {then.name}")
    return _Found(given_as(then.name, then.held), None)
