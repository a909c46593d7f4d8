"""What a chosen set must hold and may hold, so that engines can construct it."""

from __future__ import annotations

from collections.abc import Set

from npn_spec.language.logic import Truth, conjuncts
from npn_spec.language.networks import Inputs, InputsSymbol, Subset


def set_bounds(
    symbol: InputsSymbol, truth: Truth, known: Set[str]
) -> tuple[list[Inputs], list[Inputs]]:
    """The sets that `symbol` must contain, and those that must contain it, if `truth` is to hold.

    Only sets that depend on nothing but the `known` symbols are listed.
    """
    subsets = [part for part in conjuncts(truth) if isinstance(part, Subset)]
    lower = [s.smaller for s in subsets if s.larger is symbol and s.smaller.free <= known]
    upper = [s.larger for s in subsets if s.smaller is symbol and s.larger.free <= known]
    return lower, upper
