"""Decorators that make a Python function a definition of the kernel.

The function is called once, on a variable for each of its parameters, whose sort is read from the
annotation. If its value also mentions other variables, such as the sample at hand, those become
further, *implicit* parameters, which each use of the word passes on as they are.
"""

from __future__ import annotations

import inspect
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Annotated, NamedTuple, TypeAlias, get_type_hints

from npn_proofs.engines.induction import kernel
from npn_proofs.engines.induction.expressions import (
    FALSE,
    TRUE,
    Expression,
    Function,
    Sort,
    Variable,
    ite,
    substitute,
)
from npn_proofs.engines.induction.kernel import Definition, Theorem

Bit: TypeAlias = Annotated[Expression, Sort.BOOL]
Number: TypeAlias = Annotated[Expression, Sort.REAL]
Input: TypeAlias = Annotated[Expression, Sort.INPUT]
Row: TypeAlias = Annotated[Expression, Sort.ASSIGNMENT]
Inputs: TypeAlias = Annotated[Expression, Sort.SET]
Sample: TypeAlias = Annotated[Expression, Sort.SAMPLE]
Tree: TypeAlias = Annotated[Expression, Sort.TREE]

STEPS = Function("steps", (), Sort.TREE)()
"""What a loop or the recursion may spend: a chain of units, of which each turn takes one."""


@dataclass(frozen=True, eq=False)
class Word:
    """A function of the kernel, with the equation that defines it."""

    function: Function
    implicit: tuple[Variable, ...]
    equation: Theorem

    def __call__(self, *arguments: Expression) -> Expression:
        return self.function(*arguments, *self.implicit)


def word(value_of: Callable[..., Expression]) -> Word:
    """A name for the value that the function returns."""
    own = _variables(value_of)
    return _abbreviation(value_of.__name__, own, value_of(*own))


def pointwise(value_of: Callable[..., Expression]) -> Word:
    """A row, set or sample, by its value at the function's last parameter."""
    *own, element = _variables(value_of)
    value = value_of(*own, element)
    implicit = _others([value], [*own, element])
    function, equation = kernel.collect(value_of.__name__, [*own, *implicit], element, value)
    return Word(function, implicit, equation)


@dataclass(frozen=True, eq=False)
class Choice:
    """Values that meet a condition, if any do. Which they are is left open."""

    functions: Sequence[Function]
    """One for each unknown."""
    own: Sequence[Variable]
    unknowns: Sequence[Variable]
    condition: Expression
    exists: Word
    """The condition, at the chosen values. So it is true just if any values meet it."""
    is_met: Theorem

    def __call__(self, *arguments: Expression) -> Expression:
        """The value of the only unknown."""
        (value,) = self.values(*arguments)
        return value

    def values(self, *arguments: Expression) -> list[Expression]:
        return [function(*arguments, *self.exists.implicit) for function in self.functions]


def choice(condition_on: Callable[..., Expression]) -> Choice:
    """Values for the function's keyword-only parameters at which it is true."""
    name, variables = condition_on.__name__, _variables(condition_on)
    declared = inspect.signature(condition_on).parameters
    own = [each for each in variables if declared[each.name].kind != inspect.Parameter.KEYWORD_ONLY]
    unknowns = variables[len(own) :]
    condition = condition_on(*own, **{each.name: each for each in unknowns})
    parameters = [*own, *_others([condition], variables)]
    functions, is_met = kernel.choose(name, parameters, unknowns, condition)
    chosen = {each: of(*parameters) for each, of in zip(unknowns, functions, strict=True)}
    exists = _abbreviation(f"there_is_{name}", own, substitute(condition, chosen))
    return Choice(functions, own, unknowns, condition, exists, is_met)


class Turn(NamedTuple):
    """One turn of a loop, in terms of the loop's variables."""

    stops: Expression
    result: Expression
    """What the loop gives if it stops."""
    goes_on_with: Sequence[Expression]
    """The variables of the next turn, if it does not."""
    ends: Expression = TRUE
    """That the loops inside this turn end."""


@dataclass(frozen=True, eq=False)
class Loop:
    """Call it with the first values of its variables, for its result."""

    own: Sequence[Variable]
    implicit: Sequence[Variable]
    turn: Turn
    result: Definition
    ending: Definition

    def __call__(self, *start: Expression) -> Expression:
        return self.result(STEPS, *start, *self.implicit)

    def ends(self, *start: Expression) -> Expression:
        """Whether it stops before the steps run out. Otherwise its result means nothing."""
        return self.ending(STEPS, *start, *self.implicit)


def loop(turn_of: Callable[..., Turn]) -> Loop:
    """The loop that repeats the function's turn."""
    name, own = turn_of.__name__, _variables(turn_of)
    turn = turn_of(*own)
    implicit = _others([turn.stops, turn.result, *turn.goes_on_with, turn.ends], own)
    next_turn = [dict(zip(own, turn.goes_on_with, strict=True))]
    result = by_steps(
        name,
        [*own, *implicit],
        next_turn,
        lambda later: ite(turn.stops, turn.result, later),
        out_of_steps=turn.result,
    )
    ending = by_steps(
        f"{name}_ends",
        [*own, *implicit],
        next_turn,
        lambda ends_later: turn.ends & (turn.stops | ends_later),
        out_of_steps=FALSE,
    )
    return Loop(own, implicit, turn, result, ending)


def by_steps(
    name: str,
    parameters: Sequence[Variable],
    calls: Sequence[kernel.Values],
    value: Callable[..., Expression],
    *,
    out_of_steps: Expression,
) -> Definition:
    """A function whose `value` is made from its own values at `calls`, with one step fewer."""
    return kernel.define(
        name,
        parameters,
        leaf=out_of_steps,
        plus=lambda *_: out_of_steps,
        unit=lambda _, *results: value(*results),
        also_at=calls,
    )


def _abbreviation(name: str, own: Sequence[Variable], value: Expression) -> Word:
    implicit = _others([value], own)
    function, equation = kernel.abbreviate(name, [*own, *implicit], value)
    return Word(function, implicit, equation)


def _variables(function: Callable[..., object]) -> list[Variable]:
    annotations = get_type_hints(function, include_extras=True)
    names = inspect.signature(function).parameters
    return [Variable(name, *annotations[name].__metadata__) for name in names]


def _others(values: Sequence[Expression], own: Sequence[Variable]) -> tuple[Variable, ...]:
    free = frozenset[Variable]().union(*(value.free for value in values))
    return tuple(sorted(free - set(own), key=lambda variable: variable.name))
