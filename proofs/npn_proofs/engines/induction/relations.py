"""Guessing the linear relations between a goal's assignments. A bad guess can only lose a proof.

Some follow from how the assignments were made: two that swap some inputs add up to what they did
before. Others the claim states, of the values at each input or of the sums.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from itertools import combinations
from random import Random
from typing import TypeAlias

from flint import fmpz_mat

from npn_proofs.engines.induction import expressions as ex
from npn_proofs.engines.induction.assignments import level
from npn_proofs.engines.induction.definitions import summed, total
from npn_proofs.engines.induction.expressions import Call, Constant, Expression, ForAll

Relation: TypeAlias = tuple[tuple[Fraction, Expression], ...]
"""Assignments with their factors. It may add up to at least 0 at each input."""

_TRIALS_TO_AN_ASSIGNMENT = 12
_FEW = 8  # assignments, of which each pair is compared
_MOST_RELATIONS = 80
_MOST_TO_TRADE = 5  # assignments, which give 90 trades


def likely_relations(
    goal: Expression,
    assignments: Sequence[Expression],
    ones: Expression,
    contributions: Mapping[Expression, Expression],
) -> list[Relation]:
    """`contributions` describes each assignment that is made from others, at any one input."""
    one = Fraction(1)
    pairs = combinations(assignments, 2) if len(assignments) <= _FEW else ()
    forms = [
        *_stated(goal, ones),
        *_by_their_making(assignments, contributions),
        *({first: one, second: -one} for first, second in pairs),
        *({each: one} for each in assignments),
    ]
    relations = (
        tuple((sign * factor, each) for each, factor in form.items() if factor)
        for form in forms
        for sign in (1, -1)
    )
    return list(dict.fromkeys(filter(None, relations)))[:_MOST_RELATIONS]


def trades(assignments: Sequence[Expression]) -> Iterator[Relation]:
    """One or two assignments against two others, which only the goal's premises may relate.

    So two disjoint sets weigh no more than all inputs, and swapping two inputs swaps their weights.
    """
    one, few = Fraction(1), assignments[:_MOST_TO_TRADE]
    for given in combinations(few, 2):
        others = [each for each in few if each not in given]
        for taken in (*combinations(others, 1), *combinations(others, 2)):
            yield (*((one, each) for each in taken), *((-one, each) for each in given))
            if len(taken) == 1:
                yield ((-one, taken[0]), *((one, each) for each in given))


def parts_of(expression: Expression) -> Iterator[Expression]:
    seen, waiting = set(), [expression]
    while waiting:
        if id(part := waiting.pop()) not in seen:
            seen.add(id(part))
            yield part
            if isinstance(part, Call | ForAll):
                waiting += part.arguments if isinstance(part, Call) else [part.body]


def _stated(goal: Expression, ones: Expression) -> Iterator[dict[Expression, Fraction]]:
    """Each comparison of values or of sums. Beside values, a constant counts the `ones`."""
    for part in parts_of(goal):
        if isinstance(part, Call) and part.function is ex.AT_MOST:
            values: dict[Expression, Fraction] = {}
            sums: dict[Expression, Fraction] = {}
            for factor, term in _terms(part.arguments[1] - part.arguments[0], Fraction(1)):
                match term:
                    case Constant(number):
                        values[ones] = values.get(ones, 0) + factor * number
                    case Call(function, (assignment, _)) if function is level:
                        values[assignment] = values.get(assignment, 0) + factor
                    case Call(function, (_, of)) if function in (total.function, summed.function):
                        sums[of] = sums.get(of, 0) + factor
            if all(not isinstance(each, Call) for each in values) and values.keys() - {ones}:
                yield values
            yield sums


def _terms(number: Expression, factor: Fraction) -> Iterator[tuple[Fraction, Expression]]:
    match number:
        case Call(ex.ADD | ex.SUBTRACT as operator, (left, right)):
            yield from _terms(left, factor)
            yield from _terms(right, factor if operator is ex.ADD else -factor)
        case Call(ex.MULTIPLY, (Constant(times), other) | (other, Constant(times))):
            yield from _terms(other, factor * times)
        case _:
            yield factor, number


def _by_their_making(
    assignments: Sequence[Expression], contributions: Mapping[Expression, Expression]
) -> Iterator[dict[Expression, Fraction]]:
    """The equations that hold at each of many imagined inputs."""
    random, count = Random(0), _TRIALS_TO_AN_ASSIGNMENT * len(assignments)
    inputs = [_ImaginedInput(contributions, random) for _ in range(count)]
    solutions, found = fmpz_mat([list(map(x.share_of, assignments)) for x in inputs]).nullspace()
    for column in range(found):
        factors = [int(solutions[row, column]) for row in range(len(assignments))]
        unit = min(abs(each) for each in factors if each)
        yield {a: Fraction(factor, unit) for a, factor in zip(assignments, factors, strict=True)}


class _ImaginedInput:
    """All that the descriptions leave open of one input is drawn at random."""

    def __init__(self, contributions: Mapping[Expression, Expression], random: Random) -> None:
        self._contributions, self._random = contributions, random
        self._drawn: dict[Expression, int] = {}

    def share_of(self, assignment: Expression) -> int:
        if assignment in self._contributions:
            return self._value(self._contributions[assignment])
        return self._drawn.setdefault(assignment, self._random.randrange(1000))

    def _value(self, part: Expression) -> int:
        match part:
            case Constant(value):
                return int(value)
            case Call(ex.at, (assignment, _)):
                return self.share_of(assignment)
            case Call(ex.SUBTRACT, (left, right)):
                return self._value(left) - self._value(right)
            case Call(ex.NOT, (operand,)):
                return not self._value(operand)
            case Call(ex.AND | ex.OR as operator, operands):
                return (all if operator is ex.AND else any)(map(self._value, operands))
            case Call(function, (condition, then, otherwise)) if function.name == "ite":
                return self._value(then if self._value(condition) else otherwise)
            case Call(_, (left, right)) if left.sort is right.sort is ex.Sort.INPUT:
                # The inputs that a claim names mostly differ, so this is at most one of them.
                if right not in self._drawn:
                    is_taken = any(x.sort is right.sort and self._drawn[x] for x in self._drawn)
                    self._drawn[right] = not is_taken and self._random.randrange(3) == 0
                return self._drawn[right]
        most = 2 if part.sort is ex.Sort.BOOL else 1000
        return self._drawn.setdefault(part, self._random.randrange(most))
