"""A loop over inputs, as in Figure 6."""

from __future__ import annotations

from collections.abc import Callable

from npn_spec.language.base import fresh_name, inside_a_quantifier, node
from npn_spec.language.logic import Truth
from npn_spec.language.networks import (
    Assignment,
    AssignmentSymbol,
    Input,
    Inputs,
    InputsSymbol,
    InputSymbol,
)


@node
class Completes(Truth):
    """Whether this loop runs to its end:

        p = start
        for k in over:
            if stop: return False
            p = step
        return True

    `invariant`, about `p` and the inputs `done` so far, helps proofs and is no part of the meaning.
    """

    over: Inputs
    start: Assignment
    p: AssignmentSymbol
    k: InputSymbol
    done: InputsSymbol
    stop: Truth
    step: Assignment
    invariant: Truth

    @property
    def binds(self) -> frozenset[str]:
        return self.p.free | self.k.free | self.done.free


def loop_completes(
    *,
    over: Inputs,
    start: Assignment,
    stop: Callable[[Assignment, Input], Truth],
    step: Callable[[Assignment, Input], Assignment],
    invariant: Callable[[Assignment, Inputs], Truth],
) -> Truth:
    p, k = AssignmentSymbol(fresh_name()), InputSymbol(fresh_name())
    done = InputsSymbol(fresh_name())
    with inside_a_quantifier():
        return Completes(over, start, p, k, done, stop(p, k), step(p, k), invariant(p, done))
