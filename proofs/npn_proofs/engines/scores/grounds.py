"""What a proof about models with scores rests on, in words for the verdict's line."""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple

from npn.inspection.boxes.trees import is_a_sum_of_trees
from npn_proofs.smt.solver import Solver
from npn_spec.language.given import Given


class Grounds(NamedTuple):
    text: str = ""
    """It follows the words for the rows."""
    unconfirmed: str | None = None
    """What cvc5 was asked to confirm, and cannot."""


def grounds_of(given: Iterable[Given], solver: Solver, *, has_premises: bool = True) -> Grounds:
    models = [each.model for each in given if each.model is not None and each.model.scores]
    if not models:
        return Grounds()
    has_trees = all(map(is_a_sum_of_trees, models))
    if not has_trees:
        method = "cancelling and z3"
    elif has_premises:
        method = "cancelling and bounds on the leaves, and z3 for the premises"
    else:
        method = "bounds on the leaves"
    libraries = dict.fromkeys(
        f"{each.library.name} ({'' if each.library.ask else 'not '}at hand)"
        for each in models
        if each.library is not None
    )
    rounding = f"; with the rounding of {' and '.join(libraries)}" if libraries else ""
    is_partial = has_trees and solver.is_confirmed
    unconfirmed = "cvc5 cannot confirm the bounds on the leaves" if is_partial else None
    return Grounds(f", by {method}{rounding}", unconfirmed)
