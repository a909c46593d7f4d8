"""Labels that come with the sample, and save a query to each row."""

from __future__ import annotations

import math
from collections.abc import Sequence
from contextlib import suppress
from fractions import Fraction

import numpy as np

from npn.data.numbers import exact
from npn.data.table import WORDS, is_empty
from npn.errors import InvalidInput, OracleError
from npn.model.conditions import Outcome
from npn.oracles.classes import MAX_CLASSES, TOLERANCE, Classes, as_outcome
from npn.recovery.questioning import Questioned


def trust(subject: Questioned, classes: Classes, labels: Sequence[object]) -> None:
    """Take them for answers. One row of each is asked, to see the class as the oracle gives it."""
    if len(labels) != len(subject.sample):
        raise InvalidInput(
            f"expected {len(subject.sample)} labels, one to a row, but got {len(labels)}"
        )
    meanings = [_meaning(label) for label in labels]
    if None in meanings:
        raise InvalidInput(f"row {meanings.index(None) + 1} of the sample has no label")
    are_numbers = all(isinstance(each, Fraction) for each in meanings)
    if len(set(meanings)) > MAX_CLASSES and not are_numbers:
        raise InvalidInput(
            f"the labels have {len(set(meanings)):,} classes, and the limit is {MAX_CLASSES}"
        )
    rows = subject.narrowed(subject.sample)
    positions: dict[object, int] = {}
    for count, meaning in enumerate(dict.fromkeys(meanings)):
        if count >= MAX_CLASSES and isinstance(meaning, Fraction):  # an amount
            is_whole = meaning.denominator == 1
            positions[meaning] = classes.position(int(meaning) if is_whole else float(meaning))
            continue
        row = meanings.index(meaning)
        (positions[meaning],) = subject.oracle(rows[[row]])
        answer = classes.found[positions[meaning]]
        if not _is_meant(answer, meaning):
            raise OracleError(
                f"row {row + 1} of the sample has the label {labels[row]}, but the oracle answers "
                f"{answer} ({subject.table(rows[[row]]).row_text(0)})"
            )
    supplied = np.array([positions[meaning] for meaning in meanings])
    subject.oracle.trust(rows, supplied, row_numbers=np.arange(len(rows)) + 1)


def _is_meant(answer: Outcome, meaning: object) -> bool:
    if isinstance(meaning, Fraction) and not isinstance(answer, str):
        return math.isclose(answer, meaning, rel_tol=TOLERANCE)
    return _meaning(answer) == meaning


def _meaning(label: object) -> object:
    """What a class has in common with its text in a file: 1, 1.0, True and yes are the same."""
    outcome = None if is_empty(label) else as_outcome(label)
    if outcome is None:
        return None
    text = str(outcome).strip()
    with suppress(InvalidInput):
        return exact(WORDS.get(text.lower(), text))
    return text
