"""The claims of `npn-audit verify`: made from its options, and made again from a witness."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache, partial
from pathlib import Path
from typing import Any, NamedTuple, get_args, get_type_hints

from npn.cli.options import TableOptions
from npn.data.table_file import TableFile
from npn.errors import InvalidInput
from npn.files import fields, located
from npn.formats.circuits.truth import Digits
from npn.formats.load import Loader
from npn.model.bounds import given_bounds
from npn.oracles.program import SECONDS_TO_A_LINE
from npn_proofs.cases.rows import StoredModel, stored_models, stored_point
from npn_proofs.witnesses.black_boxes import Opener
from npn_spec.language.given import Given
from npn_spec.language.models import given_as, read_model, with_names
from npn_spec.questions import (
    Bounding,
    Effect,
    Limit,
    Question,
    answers_question,
    effect_question,
    equality_question,
    limit_question,
    order_of,
)
from npn_spec.robustness import radii_of, robustness

_NAMES_CODE = re.compile(r"(?is).*(\.py|:[\w.]*)")
_READING = {name: kind for name, kind in get_type_hints(TableOptions).items() if name != "ignore"}
"""The options with which a black box's sample was read, and their kinds."""


def questions(
    model: Given,
    asked: Iterable[tuple[Effect | Limit, str]],
    others: Iterable[Given],
    within: Bounding,
    loader: Loader,
    order: str | None = None,
    *,
    score: bool = False,
    answers: bool = False,
    asking: Mapping[str, Any] | None = None,
) -> list[Question]:
    """One for each effect of a column, each limit, and each model that this one should equal.

    `asking` is what a witness keeps of how a black box is asked.
    """
    kept = kept_of(loader) | dict(asking or {}) | ({"score": True} if score else {})
    if order is not None:
        order_of(model, order)  # a wrong one is refused even if no question needs it
        kept["order"] = order
    made: dict[str, Question] = {}
    if answers:
        made["answers"] = answers_question(model.within(within(model.schema)), kept)
    spelled = ((asks, of if asks in get_args(Limit) else model.column(of)) for asks, of in asked)
    if distinct := dict.fromkeys(spelled):
        bounded = model.within(within(model.schema))
        for asks, of in distinct:
            if asks == "at-least" or asks == "at-most":
                question = limit_question(bounded, asks, of, kept, taken=made)
            else:
                question = effect_question(bounded, asks, of, kept, taken=made)
            made[question.id] = question
    for other in others:
        question = equality_question(model, other, within, kept, taken=made)
        made[question.id] = question
    return list(made.values())


def kept_of(loader: Loader) -> dict[str, Any]:
    """What a witness needs, to read its models again."""
    return {"signal": loader.signal, "truth_digits": loader.truth_digits}


@dataclass(frozen=True)
class AskedAgain:
    claim: Question
    paths: Sequence[str]
    """Where its models were found. It is empty if one is missing."""
    notes: Sequence[str]


def asked_again(
    witness: Mapping[str, Any], paths: Sequence[str], folder: Path, program: str | None = None
) -> AskedAgain:
    """A witness's question, about its models as they are today.

    They are at `paths`, or else where the witness says: from here, or from its own `folder`.
    The first may be a `program` instead.
    """
    with located("question"):
        kept = _checked_question(witness["question"])
    asks, of, within = kept["asks"], kept["of"], kept["within"]
    stored = stored_models(witness.get("case"))
    loader = Loader(kept["signal"], kept["truth_digits"], lambda _: None)
    known = ("equals", "robust", "answers", *get_args(Effect), *get_args(Limit))
    if asks not in known or len(stored) != 1 + (asks == "equals"):
        raise InvalidInput(f"{asks!r} is no question about {len(stored)} models")
    if (given := len(paths) + bool(program)) > len(stored):
        raise InvalidInput(f"it has {len(stored)} models, but {given} are given")
    rows = partial(_sample_at, str(kept["sample"] or within), folder, _table_options(kept))
    opener = Opener(
        loader, cache(rows), [*map(str, kept["give"])], bool(kept["batch"]), may_fail=True
    )
    found = [_Found(opener.program(program, SECONDS_TO_A_LINE), program)] if program else []
    found += [_Found(opener.model(path), path) for path in paths]
    found += [_looked_for(then, loader, folder) for then in stored[given:]]
    columns = [list(then.rows[0].cells) if then.rows else [] for then in stored]
    first, *others = map(with_names, (each.model for each in found), columns)
    with located(f"{first.name} no longer fits this witness"):
        claim: Question
        if asks == "robust":  # of the listed rows, the witness holds the one that it is about
            row = stored_point(witness["case"]["choices"].get("original"), first)
            claim = robustness(first, [row], of, radii_of(first, kept["radii"]), kept_of(loader))
        else:
            bounding = partial(given_bounds, given=kept["ranges"], source=within)
            answers = asks == "answers"
            asked = [] if others or answers else [(asks, of)]
            (claim,) = questions(
                first,
                asked,
                others,
                bounding,
                loader,
                kept["order"],
                score=kept["score"],
                answers=answers,
            )
    notes = [
        f"There is no {each.model.name} here, so this is the copy that the witness holds; "
        "for today's model, add --model."
        for each in found
        if each.path is None
    ]
    places = [] if notes else [str(each.path) for each in found]
    return AskedAgain(replace(claim, id=str(witness.get("claim"))), places, notes)


def _checked_question(question: object) -> dict[str, Any]:
    """With the usual value for each key that a witness may leave out."""
    kinds: dict[str, type] = {"give": list, "batch": object, "ignore": list, "sample": object}
    kinds |= {"order": object, "score": object, "radii": dict, "signal": object}
    kinds |= {"truth_digits": object, "within": str, "ranges": dict, "asks": str, "of": str}
    usual: dict[str, object] = {"give": [], "batch": False, "ignore": [], "sample": None}
    usual |= {"order": None, "score": False, "radii": {}}
    kinds |= dict.fromkeys(_READING, object)
    usual |= dict.fromkeys(_READING)
    values = fields(usual | question if isinstance(question, dict) else question, **kinds)
    kept = dict(zip(kinds, values, strict=True))
    digits = (None, *get_args(Digits))
    if not isinstance(kept["signal"], str | None) or kept["truth_digits"] not in digits:
        raise InvalidInput("its signal or its truth_digits are of the wrong kind")
    if not isinstance(kept["order"], str | None) or not isinstance(kept["score"], bool):
        raise InvalidInput("'order' must be a string, and 'score' true or false")
    return kept


def _table_options(kept: Mapping[str, Any]) -> TableOptions:
    for name, kind in _READING.items():
        if not isinstance(kept[name], kind | None):
            raise InvalidInput(f"question: {name!r} is of the wrong kind")
    return TableOptions(tuple(map(str, kept["ignore"])), **{name: kept[name] for name in _READING})


def _sample_at(name: str, folder: Path, options: TableOptions) -> TableFile:
    """A black box gets its values in the forms that its sample has, so a replay needs that too."""
    return options.read(name if os.path.isfile(name) else str(folder / name), names_are_known=True)


class _Found(NamedTuple):
    model: Given
    path: str | Path | None
    """`None` if the model is the witness's own copy."""


def _looked_for(then: StoredModel, loader: Loader, folder: Path) -> _Found:
    """A witness may come from anyone, so code that it names is never run."""
    for path in () if _NAMES_CODE.fullmatch(then.name) else (then.name, folder / then.name):
        if os.path.isfile(path):
            return _Found(replace(read_model(str(path), loader), name=then.name), path)
    if then.held is None:
        raise InvalidInput(f"it holds no copy of {then.name}; name that model with --model")
    return _Found(given_as(then.name, then.held), None)
