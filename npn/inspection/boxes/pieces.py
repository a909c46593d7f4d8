"""The leaves of a tree that a box can reach; and those of two trees that it can reach together."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import TypeAlias

from npn.deadline import check_time
from npn.inspection.boxes.bands import Box, Mask, Space
from npn.model.scores import Branch, Leaf, Term

Condition: TypeAlias = tuple[int, Mask]
"""That the cell of this axis lies in these bands."""

Piece: TypeAlias = tuple[tuple[Condition, ...], Fraction]
"""The conditions on the way to a leaf, from the root down, and the value there."""

_NOTHING = Leaf(Fraction(0))


@dataclass(frozen=True)
class Summand:
    """A score of one row, times a factor."""

    factor: Fraction
    terms: Sequence[Term]
    """Their leaves are constants."""
    conditions: Mapping[str, Condition]
    """Where each signal is 1."""


def pieces_of(
    space: Space, box: Box, first: Summand, second: Summand | None = None
) -> Iterator[list[Piece]]:
    """For each term, pieces that cover the box, in the order of the tree.

    With a `second` summand of as many terms, each term is added to its counterpart. That is what
    cancels: a tree of one row less the same tree of a like row is 0 nearly everywhere.
    """
    second = second or Summand(Fraction(0), [_NOTHING] * len(first.terms), {})
    differing = {x for x, own in first.conditions.items() if second.conditions.get(x) != own}
    are_opposite = first.factor == -second.factor
    for roots in zip(first.terms, second.terms, strict=True):
        check_time()
        pieces: list[Piece] = []
        waiting: list[tuple[Term, Term, Box, tuple[Condition, ...]]] = [(*roots, box, ())]
        while waiting:
            one, other, part, path = waiting.pop()
            if are_opposite and one is other and not _reads_any(one, differing):
                pieces.append((path, _NOTHING.constant))
            elif isinstance(one, Branch):
                is_shared = one is other and one.signal not in differing
                for side, rest, way in _sides(space, one, first, part, path):
                    waiting.append((side, side if is_shared else other, rest, way))
            elif isinstance(other, Branch):
                for side, rest, way in _sides(space, other, second, part, path):
                    waiting.append((one, side, rest, way))
            else:
                pieces.append(
                    (path, _sum(first.factor, one.constant, second.factor, other.constant))
                )
        yield pieces


def _sum(factor: Fraction, one: Fraction, other_factor: Fraction, other: Fraction) -> Fraction:
    """Each value times its factor. Fractions are slow, and most factors are 0, 1 or -1."""
    own = _times(factor, one)
    return own + _times(other_factor, other) if other_factor else own


def _times(factor: Fraction, value: Fraction) -> Fraction:
    return value if factor == 1 else -value if factor == -1 else factor * value


def _reads_any(term: Term, signals: set[str]) -> bool:
    return isinstance(term, Branch) and (
        term.signal in signals
        or _reads_any(term.then, signals)
        or _reads_any(term.otherwise, signals)
    )


def _sides(
    space: Space, branch: Branch, of: Summand, box: Box, path: tuple[Condition, ...]
) -> Iterator[tuple[Term, Box, tuple[Condition, ...]]]:
    """Each side that the box reaches, with the part that does and the path to it."""
    axis, mask = of.conditions[branch.signal]
    for side, bands in ((branch.otherwise, ~mask), (branch.then, mask)):
        if not box[axis] & ~bands:
            yield side, box, path
        elif (part := space.narrowed(box, axis, bands)) is not None:
            yield side, part, (*path, (axis, bands))
