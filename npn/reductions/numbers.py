"""The numbers of the reductions to cascades.

An instance is a sample that a *quadrant* may fit: a row is positive just if a.x >= theta_1 and
b.x >= theta_2. The reductions append bits to each row, in every way. The copy with none set keeps
the row's label, and the others get labels that use up all the power that a cascade has to spare.

Everything here runs on fractions and on a claim's symbols alike, so what z3 proves is this code.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NamedTuple


class Link(NamedTuple):
    """A unit of a cascade."""

    half: int
    """The halfspace whose weights it has on the original inputs: 0 for a, and 1 for b.

    In a cascade that was given, each unit has a halfspace of its own.
    """
    own: Any
    """The factor on those weights, which is 0 if it does not read the original inputs."""
    extra: Sequence[Any]
    """The weights of the added bits."""
    chain: Any
    """The weight of the unit before it."""
    threshold: Any


class Half(NamedTuple):
    """A halfspace with the weights that one unit of a cascade has on the original inputs."""

    unit: int
    """That unit's position."""
    threshold: Any


def theorem_2_links(theta_1: Any, theta_2: Any, big_a: Any, big_b: Any) -> list[Link]:
    """Theorem 2's cascade. `big_a` and `big_b` must exceed the size of a.x and b.x on every row."""
    return [
        Link(half=0, own=1, extra=[-big_a - abs(theta_1)] * 2, chain=0, threshold=theta_1),
        Link(half=1, own=1, extra=[2 * big_b] * 2, chain=3 * big_b - theta_2, threshold=3 * big_b),
    ]


def theorem_3_links(theta_1: Any, theta_2: Any, big_a: Any) -> list[Link]:
    """Theorem 3's cascade, for b = -a. Both thresholds must be above `-big_a`."""
    return [
        Link(half=0, own=1, extra=[-2 * big_a] * 2, chain=0, threshold=theta_1),
        Link(half=1, own=1, extra=[2 * big_a] * 2, chain=3 * big_a - theta_2, threshold=3 * big_a),
    ]


def added_bits(size: int) -> int:
    """How many bits the reduction to a cascade of this many units appends."""
    return 2 * size - 2


def parity_links(size: int, theta_1: Any, theta_2: Any, scale: Any) -> list[Link]:
    """A cascade of any size from 2. Each of a.x and b.x must be less than `scale` from its theta.

    Let s be the number of added bits that are set. Going back from the output, each unit settles
    the outermost two values of s that are left, and passes on the previous unit's output in
    between. The last two also have room for a halfspace each.
    """
    bits = added_bits(size)
    counting = []
    for low in range(size - 2, 0, -1):
        high = bits - 1 - low
        sign, threshold = (1, high) if low % 2 == 1 else (-1, -low)
        counting.append(
            Link(half=0, own=0, extra=[sign] * bits, chain=high - low - 1, threshold=threshold)
        )
    first_chain, last_chain = (2 * bits - 3) * scale, (2 * bits - 1) * scale
    return [
        *counting,
        Link(half=0, own=1, extra=[-2 * scale] * bits, chain=first_chain, threshold=theta_1),
        Link(
            half=1,
            own=1,
            extra=[2 * scale] * bits,
            chain=last_chain,
            threshold=theta_2 + last_chain,
        ),
    ]


def label_of_copy(added_bits: Sequence[int]) -> bool | None:
    """The label of a row's copy with these bits added. `None` means the row's own label."""
    if not any(added_bits):
        return None
    return sum(added_bits) % 2 == 0


def candidate_quadrants(
    thresholds: Sequence[Any], chains: Sequence[Any]
) -> list[tuple[Half, Half]]:
    """Quadrants read off a cascade that fits the reduction's rows, of which one fits the originals.

    Each is a unit with its predecessor off, and the next with its predecessor on; or it is the last
    unit twice. `chains[k]` is unit k's weight on its predecessor, and must not be negative.
    """
    last = len(thresholds) - 1
    last_alone = Half(last, thresholds[last])
    neighbours = [
        (Half(k, thresholds[k]), Half(k + 1, thresholds[k + 1] - chains[k + 1]))
        for k in range(last)
    ]
    return [(last_alone, last_alone), *neighbours]
