"""Answers by enumeration, which share no code with the solvers' encodings."""

from collections.abc import Collection, Iterator, Sequence
from functools import cache
from itertools import combinations, permutations, product
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from npn.model.network.architecture import Architecture, as_architecture, open_units
from npn.model.network.network import Network, signals
from npn.model.units import Unit

Function: TypeAlias = tuple[int, ...]
"""A label for each of `rows`."""

# Every threshold function of k bits has whole weights up to this size (Muroga, "Threshold Logic
# and Its Applications"). A test compares the numbers of functions with OEIS A000609.
_LARGEST_WEIGHT = (0, 1, 1, 2, 3, 5)


def rows(n: int) -> list[tuple[int, ...]]:
    return list(product((0, 1), repeat=n))


def functions(n: int) -> list[Function]:
    return rows(2**n)


def functions_up_to_symmetry(n: int) -> list[Function]:
    """One of each class under negating and reordering the inputs."""
    place = {row: k for k, row in enumerate(rows(n))}
    moves = [
        [place[tuple(row[k] ^ flips[k] for k in order)] for row in place]
        for order, flips in product(permutations(range(n)), place)
    ]
    return sorted({min(tuple(f[k] for k in move) for move in moves) for f in functions(n)})


@cache
def _weights(k: int) -> NDArray[np.int64]:
    sizes = range(-_LARGEST_WEIGHT[k], _LARGEST_WEIGHT[k] + 1)
    return np.array(list(product(sizes, repeat=k)), np.int64)


@cache
def threshold_functions(n: int) -> dict[Function, tuple[list[int], int]]:
    """Each with weights and a threshold that give it."""
    found = {}
    for weights in _weights(n):
        sums = np.array(rows(n), np.int64) @ weights
        for threshold in range(sums.min(), sums.max() + 2):
            found[tuple(map(int, sums >= threshold))] = weights.tolist(), threshold
    return found


def sparsest_signs(sample: Sequence[Sequence[int]], labels: Sequence[int]) -> set[tuple[int, ...]]:
    """The signs of the weights of every consistent unit with the fewest that are not zero."""
    bits, is_positive = np.array(sample), np.array(labels, np.bool_)
    for size in range(bits.shape[1] + 1):
        found: set[tuple[int, ...]] = set()
        for columns in map(list, combinations(range(bits.shape[1]), size)):
            sums = bits[:, columns] @ _weights(size).T
            fits = sums[is_positive].min(0, initial=99) > sums[~is_positive].max(0, initial=-99)
            signs = np.zeros((fits.sum(), bits.shape[1]), int)
            signs[:, columns] = np.sign(_weights(size)[fits])
            found.update(map(tuple, signs.tolist()))
        if found:
            break
    return found


def function_of(net: Network) -> Function:
    points = (dict(zip(net.names, row, strict=True)) for row in rows(len(net.names)))
    return tuple(int(signals(net, point)[net.output]) for point in points)


def nets_of(architecture: Architecture | Network) -> Iterator[Network]:
    """One for each way that its open units can behave."""
    units = open_units(architecture := as_architecture(architecture))
    for numbers in product(*(threshold_functions(len(unit.sources)).values() for unit in units)):
        yield architecture.filled(
            {
                unit.name: Unit(unit.name, dict(zip(unit.sources, weights, strict=True)), threshold)
                for unit, (weights, threshold) in zip(units, numbers, strict=True)
            }
        )


def computable(architecture: Architecture | Network) -> set[Function]:
    """The paper's Comp."""
    return set(map(function_of, nets_of(architecture)))


def smallest_cover(points: frozenset[int], sets: Collection[frozenset[int]]) -> int:
    """How few of the sets hold all the points. Together they must."""
    largest = [each for each in sets if not any(each < other for other in sets)]
    uncovered, size = {points}, 0
    while frozenset() not in uncovered:
        size += 1
        uncovered = {left - each for left in uncovered for each in largest if min(left) in each}
    return size
