"""Replaying a stored witness, with the claim, the learner or the models that it is about."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from npn.errors import InvalidInput
from npn.files import FilePath, located
from npn_proofs.run.learner import learner_claim
from npn_proofs.witnesses.questions import asked_again
from npn_proofs.witnesses.witness import Witness, from_json, stored_limits
from npn_spec import catalog


@dataclass(frozen=True)
class Sources:
    """Where to find what a witness is about. It never names code to run by itself."""

    claims: Sequence[FilePath] = ()
    learner: str | None = None
    models: Sequence[str] = ()
    folder: Path = Path()
    """That of the witness."""
    program: str | None = None
    """The command of its first model, if that is a program."""


def replayed(
    document: Any, sources: Sources, limits: Mapping[str, Any], place: str
) -> tuple[Witness, Sources]:
    """The witness with its replay done, and the sources with the paths of the models that it used.

    `limits` take the place of a learner's stored ones, and `place` is what errors call the witness.
    """
    known = [*catalog.built_in_claims(), *catalog.claims_from(sources.claims)]
    notes: Sequence[str] = []
    with located(place):
        limits = stored_limits(document) | dict(limits)
        if "question" in document:
            asked = asked_again(document, sources.models, sources.folder, sources.program)
            known, notes = [asked.claim], asked.notes
            sources = replace(sources, models=asked.paths)
        elif sources.models or sources.program:
            raise InvalidInput("only a witness of verify can be given a model")
        if sources.learner is not None:
            known.append(learner_claim(sources.learner, **limits))
        witness = from_json(document, known)
    witness = replace(witness, changes=(*notes, *witness.changes))
    witness.refutes()
    return witness, sources
