"""Saying that there is an assignment."""

from __future__ import annotations

from collections.abc import Callable

from npn.errors import InvalidInput
from npn_spec.language.base import Term, fresh_name, inside_a_quantifier, node, subterms
from npn_spec.language.logic import Product, Truth, as_truth
from npn_spec.language.loops import Completes
from npn_spec.language.networks import (
    Assignment,
    AssignmentSymbol,
    FiresWithThreshold,
    FiresWithWeight,
    Level,
)
from npn_spec.language.projections import Agree


@node
class SomeAssignment(Truth):
    reads_numbers = True
    p: AssignmentSymbol
    condition: Truth

    @property
    def binds(self) -> frozenset[str]:
        return self.p.free


def some_assignment(condition: Callable[[Assignment], Truth]) -> Truth:
    """Whether there is an assignment of which `condition`, a function of one, is true.

    Real inputs range over all of [0, 1]. So that this can be decided exactly, the condition must be
    linear in the assignment, and may not use it in a projection or a further `some_assignment`.

    Example:
        >>> from npn_spec import ONES, claim, some_assignment
        >>> @claim("my.some")
        ... def it_fires_somewhere(case):
        ...     f = case.network()
        ...     return f(ONES).implies(some_assignment(f))
        >>> print(it_fires_somewhere.formula)
        for every network f
          then  f(ones) implies (for some v: f(v))
    """
    p = AssignmentSymbol(fresh_name())
    with inside_a_quantifier():
        truth = as_truth(condition(p))
    for term in subterms(truth):
        if p.name in term.free and (why := _beyond_reach(term, p.name)):
            raise InvalidInput(f"inside some_assignment, its assignment cannot be used {why}")
    return SomeAssignment(p, truth)


def _beyond_reach(term: Term, name: str) -> str | None:
    match term:
        case Agree() | SomeAssignment():
            return "under a further quantifier over assignments"
        case Completes():
            return "in a loop"
        case Product(left, right) if name in left.free and name in right.free:
            return "on both sides of a product"
        case FiresWithWeight(weight=n) | FiresWithThreshold(threshold=n) | Level(n) if (
            name in n.free
        ):
            return "for a weight, a threshold, or the value of an input"
    return None
