"""A few signed columns that meet every demand, by a search that leaves no choice out."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple, TypeAlias

from npn.deadline import check_time

Signs: TypeAlias = int
"""A set, as bits: k for a positive weight on column k, and width + k for a negative one."""


class Choice(NamedTuple):
    chosen: Signs
    allowed: Signs
    """Those that the search may still add."""


def choices(demands: list[Signs], width: int, size: int) -> Iterator[Choice]:
    """Sets of at most `size` that have a member in each demand, and no column with both signs.

    The caller answers each by appending a demand that it fails. When they end, no set is left.
    """
    # Each with the demands that it had not met, out of so many as there were then.
    waiting = [(Choice(0, (1 << 2 * width) - 1), list[Signs](), 0)]
    while waiting:
        check_time()
        choice, unmet, seen = waiting.pop()
        chosen, allowed = choice
        unmet = [demand & allowed for demand in unmet + demands[seen:] if not demand & chosen]
        unmet.sort(key=int.bit_count)
        seen = len(demands)
        if not unmet:
            yield choice
            waiting.append((choice, unmet, seen))
        elif unmet[0] and chosen.bit_count() + _disjoint_count(unmet) <= size:
            sign = _most_wanted(unmet)
            both_signs = sign | sign << width | sign >> width
            waiting.append((Choice(chosen, allowed & ~sign), unmet, seen))
            waiting.append((Choice(chosen | sign, allowed & ~both_signs), unmet, seen))


def _disjoint_count(demands: Sequence[Signs]) -> int:
    """The number of some demands that share no member, so that each takes one of its own."""
    count = taken = 0
    for demand in demands:
        if not demand & taken:
            count += 1
            taken |= demand
    return count


def _most_wanted(demands: Sequence[Signs]) -> Signs:
    """The member of the first demand that meets the most of them."""
    members, rest = [], demands[0]
    while rest:
        members.append(rest & -rest)  # the lowest bit
        rest -= members[-1]
    return max(members, key=lambda member: len([1 for demand in demands if demand & member]))
