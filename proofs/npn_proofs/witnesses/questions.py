"""The claims of `npn-audit verify`: made from its options, and made again from a witness."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, get_args

from npn.data.numbers import number_json
from npn.errors import InvalidInput
from npn.files import fields, located
from npn.formats.circuits import Reading
from npn.formats.circuits.truth import Digits
from npn.network.model import Network
from npn.network.ranges import Bounds, bounds_of_pairs
from npn_proofs.cases.rows import stored_models
from npn_spec.language.rows import Given
from npn_spec.questions import Effect, Question, effect_question, equality_question


def questions(
    model: Given, asked: Iterable[tuple[Effect, str]], others: Iterable[Given], reading: Reading
) -> list[Question]:
    """One for each effect of a column, and one for each model that this one should equal."""
    ranges = {
        column: [None if end is None else number_json(end) for end in (each.low, each.high)]
        for column, each in model.bounds.ranges.items()
    }
    kept = {
        "signal": reading.signal,
        "truth_digits": reading.truth_digits,
        "within": model.bounds.source,
        "ranges": ranges,
    }
    made: dict[str, Question] = {}
    for effect, column in dict.fromkeys((e, model.column(name)) for e, name in asked):
        question = effect_question(model, effect, column, kept, taken=made)
        made[question.id] = question
    for other in others:
        question = equality_question(model, other, kept, taken=made)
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
        signal, digits, within, ranges, asks, of = fields(
            witness["question"],
            signal=object,
            truth_digits=object,
            within=str,
            ranges=dict,
            asks=str,
            of=str,
        )
        if not isinstance(signal, str | None) or digits not in (None, *get_args(Digits)):
            raise InvalidInput("its signal or its truth_digits are of the wrong kind")
    stored, reading = stored_models(witness.get("case")), Reading(signal, digits, lambda _: None)
    if asks not in ("equals", *get_args(Effect)) or len(stored) != 1 + (asks == "equals"):
        raise InvalidInput(f"{asks!r} is no question about {len(stored)} models")
    if len(paths) > len(stored):
        raise InvalidInput(f"it has {len(stored)} models, but {len(paths)} are given")
    models, found, notes = [], [], []
    for position, then in enumerate(stored):
        places = [Path(then.name), folder / then.name]
        path = (
            paths[position] if position < len(paths) else next(filter(Path.is_file, places), None)
        )
        if path is not None:
            name = paths[position] if position < len(paths) else then.name
            models.append(Given(name, reading.network(path), Bounds()))
            found.append(str(path))
        elif then.network is not None:
            models.append(Given(then.name, then.network, Bounds()))
            notes.append(
                f"There is no {then.name} here, so this is the copy that the witness holds; "
                "for today's model, add --model."
            )
        else:
            raise InvalidInput(f"it holds no copy of {then.name}")
    first, *others = models
    with located(f"{first.name} no longer fits this witness"):
        assert isinstance(first.inside, Network)
        first = replace(first, bounds=bounds_of_pairs(first.inside.inputs, ranges, within))
        (claim,) = questions(first, [] if others else [(asks, of)], others, reading)
    return AskedAgain(replace(claim, id=str(witness.get("claim"))), [] if notes else found, notes)
