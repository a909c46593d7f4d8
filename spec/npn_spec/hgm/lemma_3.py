"""The sample size. Logarithms are bounded in interval arithmetic, so no rounding decides."""

from collections.abc import Iterator
from functools import cache
from itertools import combinations, product
from math import comb, factorial
from typing import Any

from mpmath import iv

from npn.learner.pac import sample_size
from npn_spec import Check, run_claim

_SIZES = [*range(2, 301), *(10**power for power in range(3, 13))]


def log(x: Any) -> Any:
    return iv.log(x) / iv.log(2)


def vc_bound(n: int) -> Any:
    return 13 * n * log(2 * iv.e * n) + 4 * n * log(log(4 * n))


@run_claim(
    "hgm.lemma-3",
    over=_SIZES,
    place="Lemma 3",
    expect="bounded",
    uses=["hgm.lemma-2", "hgm.lemma-3.graph-count", "hgm.section-3.units"],
)
def vc_dimension_arithmetic(n: int) -> Iterator[Check]:
    """The VC dimension is at most 13n log(2en) + 4n log log(4n), within the stated bound."""
    units, numbers, log_graphs = 2 * n - 1, 4 * n - 2, (n - 1) * log(4 * n)
    m = log_graphs + numbers * log(log_graphs) + 2 * numbers * log(units * iv.e)
    m = iv.mpf(int(m.b) + 1)  # a count of points
    log_dichotomies = log_graphs + numbers * log(units * iv.e * m / numbers)
    stated = 13 * n * log(2 * iv.e * n) + 4 * n * log(4 * n)
    # A comparison of overlapping intervals gives None.
    yield Check((m >= numbers) is True, "Lemma 2 applies to m points")
    yield Check((m > log_dichotomies) is True, "m points cannot be shattered")
    yield Check((m <= vc_bound(n)) is True, "m is within the bound of the proof")
    yield Check((vc_bound(n) <= stated) is True, "the proof's bound is within the stated one")


def trees(inputs: tuple[int, ...]) -> Iterator[object]:
    """Every underlying graph over these inputs, each of which may have a one-input unit."""
    if len(inputs) == 1:
        yield from (inputs[0], frozenset(inputs))
        return
    for blocks in _partitions(inputs):
        if len(blocks) > 1:
            yield from map(frozenset, product(*(list(trees(block)) for block in blocks)))


def _partitions(items: tuple[int, ...]) -> Iterator[list[tuple[int, ...]]]:
    if not items:
        yield []
    for size in range(len(items)):
        for others in combinations(items[1:], size):
            rest = tuple(item for item in items[1:] if item not in others)
            yield from ([(items[0], *others), *blocks] for blocks in _partitions(rest))


@cache
def count_trees(n: int) -> int:
    """Split off the subtree that holds the first input; the others form a forest."""
    if n == 1:
        return 2
    forests = {size: count_trees(size) * (1 if size == 1 else 2) for size in range(1, n)}
    return sum(comb(n - 1, k - 1) * count_trees(k) * forests[n - k] for k in range(1, n))


def _first_count(n: int) -> int:
    """Binary trees, times orders of the inputs, times choices of the units to merge."""
    binary_trees = comb(2 * n - 2, n - 1) // n
    return int(binary_trees * factorial(n) * 2 ** (n - 2))


@run_claim("hgm.lemma-3.graph-count", over=range(2, 101), place="Lemma 3, proof", expect="bounded")
def graphs_are_few(n: int) -> Iterator[Check]:
    """There are at most (4n)^(n-1) underlying graphs."""
    if n <= 5:
        yield Check(len(set(trees(tuple(range(n))))) == count_trees(n), "the count is right")
    if n >= 4:
        yield Check(count_trees(n) <= _first_count(n), "the proof's first count is enough")
    yield Check(count_trees(n) <= (4 * n) ** (n - 1), f"{count_trees(n)} is within the bound")


@run_claim("hgm.lemma-3.first-count", over=range(2, 6), place="Lemma 3, proof", expect="refuted")
def first_count_covers_all_graphs(n: int) -> Iterator[Check]:
    """Binary trees, orders of the inputs and choices of merges account for every graph.

    They fall short only for n = 2 and 3.
    """
    bound = _first_count(n)
    count = len(set(trees(tuple(range(n)))))
    yield Check(count <= bound, f"there are at most {bound} graphs, but there are {count}")


@run_claim(
    "hgm.corollary-1",
    over=range(1, 101),
    place="Corollary 1",
    expect="bounded",
    uses=["hgm.lemma-1", "hgm.lemma-3"],
)
def sample_size_is_lemma_1_at_lemma_3(n: int) -> Iterator[Check]:
    """npn.sample_size is Lemma 1's size at Lemma 3's bound, for three pairs of error and risk."""
    for epsilon, delta in (("0.5", "1e-200"), ("0.1", "0.05"), ("0.001", "0.001")):
        e, d = iv.mpf(epsilon), iv.mpf(delta)
        terms = [4 / e * log(2 / d), 8 * vc_bound(n) / e * log(13 / e)]
        size = sample_size(n, epsilon=float(epsilon), delta=float(delta))
        is_least = all((size >= t) is True for t in terms) and any(size - 1 < t for t in terms)
        yield Check(is_least, f"{size} rows is the least for epsilon {epsilon}, delta {delta}")
