"""Saying that there is an assignment or a set, and counting assignments."""

from __future__ import annotations

from collections.abc import Callable

from npn.errors import InvalidInput
from npn_spec.language.base import Term, fresh_name, inside_a_quantifier, node, subterms
from npn_spec.language.logic import Number, Product, Truth, as_truth
from npn_spec.language.loops import Completes
from npn_spec.language.networks import (
    Assignment,
    AssignmentSymbol,
    FiresChanged,
    Inputs,
    InputsSymbol,
    Level,
)
from npn_spec.language.projections import Agree

MAX_COUNTED_INPUTS = 12
_AS_A_NUMBER = "for a weight, a threshold, or the value of an input"


@node
class SomeAssignment(Truth):
    reads_numbers = True
    p: AssignmentSymbol
    condition: Truth

    @property
    def binds(self) -> frozenset[str]:
        return self.p.free


@node
class SomeSet(Truth):
    members: InputsSymbol
    condition: Truth

    @property
    def binds(self) -> frozenset[str]:
        return self.members.free


@node
class Count(Number):
    """The number of assignments `p` of 0s and 1s that meet the `condition`."""

    p: AssignmentSymbol
    condition: Truth

    @property
    def binds(self) -> frozenset[str]:
        return self.p.free


def some_inputs(condition: Callable[[Inputs], Truth]) -> Truth:
    """Whether there is a set of inputs, perhaps empty, of which `condition` is true.

    Example:
        >>> from npn_spec import claim, some_inputs
        >>> @claim("my.light")
        ... def some_set_is_light(case):
        ...     case.network()
        ...     return some_inputs(lambda W: W.weight <= 0)
        >>> print(some_set_is_light.formula)
        for every network f
          then  for some set S: weight(S) <= 0
    """
    members = InputsSymbol(fresh_name())
    with inside_a_quantifier():
        return SomeSet(members, as_truth(condition(members)))


def count_assignments(condition: Callable[[Assignment], Truth]) -> Number:
    """How many assignments of 0s and 1s meet `condition`, a function of one.

    A real input counts at its two ends. Induction refuses a count, so it is at best `bounded`.

    Example:
        >>> from npn_spec import ONES, claim, count_assignments
        >>> @claim("my.count")
        ... def it_has_a_winner(case):
        ...     f = case.network()
        ...     return f(ONES).implies(count_assignments(f) >= 1)
        >>> print(it_has_a_winner.formula)
        for every network f
          then  f(ones) implies count(boolean v: f(v)) >= 1
    """
    p = AssignmentSymbol(fresh_name())
    with inside_a_quantifier():
        return Count(p, as_truth(condition(p)))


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
        case FiresChanged() if any(name in n.free for n in (*term.weights, *term.thresholds)):
            return _AS_A_NUMBER
        case Level(number) if name in number.free:
            return _AS_A_NUMBER
    return None
