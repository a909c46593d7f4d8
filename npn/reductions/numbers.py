"""The numbers of the reductions to cascades.

Everything here runs on fractions and on a claim's symbols alike, so what z3 proves is this code.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NamedTuple


class Link(NamedTuple):
    """A unit of a cascade. It reads `own` times the original inputs' sum, in halfspace `half`."""

    half: int
    own: Any
    extra: Sequence[Any]
    """The weights of the added bits."""
    chain: Any
    threshold: Any


def theorem_2_links(theta_1: Any, theta_2: Any, big_a: Any, big_b: Any) -> list[Link]:
    return [
        Link(0, 1, [-big_a - abs(theta_1)] * 2, 0, theta_1),
        Link(1, 1, [2 * big_b] * 2, 3 * big_b - theta_2, 3 * big_b),
    ]


def theorem_3_links(theta_1: Any, theta_2: Any, big_a: Any) -> list[Link]:
    return [
        Link(0, 1, [-2 * big_a] * 2, 0, theta_1),
        Link(1, 1, [2 * big_a] * 2, 3 * big_a - theta_2, 3 * big_a),
    ]


def parity_links(size: int, theta_1: Any, theta_2: Any, scale: Any) -> list[Link]:
    """A cascade of any size from 2. Each sum must be less than `scale` from its threshold.

    With s added bits set, each unit settles the outermost two values of s that are left, and
    passes on the previous unit's output in between. The last two also have room for a halfspace.
    """
    bits = 2 * size - 2
    links = [
        Link(0, 1, [-2 * scale] * bits, (2 * bits - 3) * scale, theta_1),
        Link(1, 1, [2 * scale] * bits, (2 * bits - 1) * scale, theta_2 + (2 * bits - 1) * scale),
    ]
    for low in range(1, size - 1):
        high, sign = bits - 1 - low, 1 if low % 2 else -1
        links.insert(0, Link(0, 0, [sign] * bits, high - low - 1, high if sign > 0 else -low))
    return links


def label_of_copy(added_bits: Sequence[int]) -> bool | None:
    """Of a row's copy with these bits added. `None` means the row's own label."""
    return sum(added_bits) % 2 == 0 if any(added_bits) else None


def candidate_quadrants(thresholds: Sequence[Any], chains: Sequence[Any]) -> list[tuple[Any, ...]]:
    """Pairs of halfspaces, each a unit's position and a threshold, of which one pair fits.

    A pair is a unit with its predecessor off, and the next with its predecessor on; or the last
    unit twice. `chains[k]` is unit k's weight on its predecessor, and must not be negative.
    """
    last = len(thresholds) - 1
    pairs = [((k, thresholds[k]), (k + 1, thresholds[k + 1] - chains[k + 1])) for k in range(last)]
    return [((last, thresholds[last]), (last, thresholds[last])), *pairs]
