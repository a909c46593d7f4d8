"""Labelled samples to test claims about training on."""

from __future__ import annotations

from itertools import product

from hypothesis import strategies as st

from npn_spec.samples import BitSample, GridSample


@st.composite
def bit_samples(draw: st.DrawFn) -> BitSample:
    """Mostly labelled by an OR of the first columns.

    The other columns tend to tell the classes apart too, and more cheaply, which tempts an
    algorithm that looks for few weights.
    """
    random = draw(st.randoms(use_true_random=True))
    in_the_or, others = random.choice([(3, 2), (3, 2), (3, 2), (2, 3), (2, 2), (1, 3), (4, 1)])
    chances_by_class = [
        [random.choice([0, 0.5, 0.5, 1, 1]) for _ in range(others)] for _ in range(2)
    ]
    # Each row sets one column of the OR, or with None no column. Every column gets its turn.
    extra = random.choices([None, None, *range(in_the_or)], k=5)
    labels = {}
    for column in [*range(in_the_or), *extra, None]:
        first = [
            column is not None and (k == column or random.random() < 0.05) for k in range(in_the_or)
        ]
        rest = [random.random() < chance for chance in chances_by_class[any(first)]]
        is_mislabelled = random.random() < 0.01
        labels[tuple(map(int, first + rest))] = int(any(first) != is_mislabelled)
    return BitSample(tuple(labels), tuple(labels.values()))


@st.composite
def grid_samples(draw: st.DrawFn) -> GridSample:
    """Points of a small grid, labelled at random."""
    random = draw(st.randoms(use_true_random=True))
    grid = list(product(range(GridSample.values), repeat=2))
    rows = random.sample(grid, random.randint(4, 20))
    return GridSample(tuple(rows), tuple(int(random.random() < 0.6) for _ in rows))
