"""Small labelled samples: how they are drawn, and how a failing one is shrunk."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import product
from typing import TypeVar

from hypothesis import strategies as st

from npn_spec.samples import BitSample, GridSample, Sample

S = TypeVar("S", bound=Sample)


@st.composite
def bit_samples(draw: st.DrawFn) -> BitSample:
    """Mostly labelled by an OR, with other columns that tell the classes apart more cheaply."""
    random = draw(st.randoms(use_true_random=True))
    chosen, others = random.choice([(3, 2), (3, 2), (3, 2), (2, 3), (2, 2), (1, 3), (4, 1)])
    chances = [[random.choice([0, 0.5, 0.5, 1, 1]) for _ in range(others)] for _ in range(2)]
    labels = {}
    for one in [*range(chosen), *random.choices([None, None, *range(chosen)], k=5), None]:
        own = [one is not None and (k == one or random.random() < 0.05) for k in range(chosen)]
        rest = [random.random() < chance for chance in chances[any(own)]]
        labels[tuple(map(int, own + rest))] = int(any(own) != (random.random() < 0.01))
    return BitSample(tuple(labels), tuple(labels.values()))


@st.composite
def grid_samples(draw: st.DrawFn) -> GridSample:
    random = draw(st.randoms(use_true_random=True))
    grid = list(product(range(GridSample.values), repeat=2))
    rows = random.sample(grid, random.randint(4, 20))
    return GridSample(tuple(rows), tuple(int(random.random() < 0.6) for _ in rows))


def smaller_samples(sample: S) -> Iterator[S]:
    kind, rows, labels = type(sample), sample.rows, sample.labels
    changed = [(rows[:k] + rows[k + 1 :], labels[:k] + labels[k + 1 :]) for k in range(len(rows))]
    for column in range(len(rows[0])):
        changed.append((tuple(row[:column] + row[column + 1 :] for row in rows), labels))
        for k, row in enumerate(rows):
            if row[column]:
                lower = (*row[:column], row[column] - 1, *row[column + 1 :])
                changed.append(((*rows[:k], lower, *rows[k + 1 :]), labels))
    for new, new_labels in changed:
        if new and len(new[0]) in kind.widths and len(set(new)) == len(new):
            yield kind(new, new_labels)
