"""The numbers of the step from a cascade to one with a unit more, as in docs/lin-vitter.md.

Five bits are appended to each row. Whatever the top unit's weights on them, there is a pair of bits
at which it can only repeat or negate the unit below. So the other units must fit the rows alone.

Everything here runs on fractions and on a claim's symbols alike, so what z3 proves is this code.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import reduce
from itertools import compress, product
from operator import or_
from typing import Any, TypeAlias

from npn.reductions.numbers import Link

BITS = 5
LABEL_BY_COUNT = {0: True, 1: False, 2: None, 3: True, 4: False}
"""A copy's label, by how many of its added bits are set. `None` means the row's own label."""

Added: TypeAlias = tuple[int, ...]
"""The bits that are appended to one copy of a row."""


def copies(bits: int = BITS) -> dict[Added, bool | None]:
    """The label of each copy that the step makes of a row."""
    every = product((0, 1), repeat=bits)
    return {added: LABEL_BY_COUNT[sum(added)] for added in every if sum(added) in LABEL_BY_COUNT}


def pairs(bits: int = BITS) -> list[Added]:
    """The copies that keep the row's own label."""
    return [added for added, label in copies(bits).items() if label is None]


def weight_of(added: Added, weights: Sequence[Any]) -> Any:
    """What these bits add to the sum of a unit that has these weights on them."""
    return sum(compress(weights, added))


def longer_links(links: Sequence[Link], reach: Any) -> list[Link]:
    """The way forward. The top unit's sum over the original inputs is at most `reach` in size.

    That unit now rests with fewer than two bits set, fires with more, and is as it was with two.
    The unit above it fires if three times its output reaches the number of set bits.
    """
    *lower, top = links
    big = reach + abs(top.chain) + abs(top.threshold) + 1
    return [
        *(link._replace(extra=[0] * BITS) for link in lower),
        top._replace(extra=[big] * BITS, threshold=top.threshold + 2 * big),
        Link(half=0, own=0, extra=[-1] * BITS, chain=3, threshold=0),
    ]


def lies_between(pair: Added, weights: Sequence[Any]) -> Any:
    """Whether some always positive copy weighs no more, and some always negative one no less."""
    own, labels = weight_of(pair, weights), copies(len(weights))
    positive = [weight_of(added, weights) for added in labels if labels[added] is True]
    negative = [weight_of(added, weights) for added in labels if labels[added] is False]
    # `any` would ask a symbol whether it is true.
    has_a_lighter = reduce(or_, (weight <= own for weight in positive))
    has_a_heavier = reduce(or_, (weight >= own for weight in negative))
    return has_a_lighter & has_a_heavier


def ways_back(links: Sequence[Link], pair: Added, gap: Any) -> Iterator[tuple[Any, list[Link]]]:
    """Two cascades without the top unit and with the added bits fixed, and when each one applies.

    Where the unit below the top rests, its sum must be at least `gap` short of its threshold.
    """
    *lower, hidden = (_with_bits_fixed(link, pair) for link in links[:-1])
    top = links[-1]
    is_between = lies_between(pair, top.extra)
    yield is_between & (top.chain >= 0), [*lower, hidden]
    yield is_between & (top.chain < 0), [*lower, _negated(hidden, gap)]


def _with_bits_fixed(link: Link, added: Added) -> Link:
    return link._replace(extra=[], threshold=link.threshold - weight_of(added, link.extra))


def _negated(link: Link, gap: Any) -> Link:
    return link._replace(own=-link.own, chain=-link.chain, threshold=gap - link.threshold)
