"""Small labelled samples, for claims about training."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from itertools import product
from typing import Any, TypeAlias

from hypothesis import strategies as st

from npn.data.numbers import exact
from npn.errors import InvalidInput
from npn.files import fields
from npn.network.text import rows_text
from npn_proofs.cases.kind import DrawnKind
from npn_spec.samples import BitSample, GridSample, Sample

Rows: TypeAlias = tuple[tuple[int, ...], ...]


@dataclass(frozen=True)
class Samples(DrawnKind[Sample]):
    cls: type[Sample]
    draw: Callable[[], st.SearchStrategy[Sample]]

    def strategy(self) -> st.SearchStrategy[Sample]:
        return self.draw()

    def smaller(self, case: Sample) -> Iterator[Sample]:
        for rows, labels in _one_step_smaller(case.rows, case.labels):
            if rows and len(rows[0]) in self.cls.widths and len(set(rows)) == len(rows):
                yield self.cls(rows, labels)

    def to_json(self, case: Sample) -> dict[str, Any]:
        return {"rows": list(map(list, case.rows)), "labels": list(case.labels)}

    def from_json(self, document: object) -> Sample:
        stored_rows, stored_labels = fields(document, rows=list, labels=list)
        rows = tuple(_whole_numbers(row, below=self.cls.values) for row in stored_rows)
        labels = _whole_numbers(stored_labels, below=2)
        widths, allowed = {len(row) for row in rows}, self.cls.widths
        if len(widths) != 1 or not widths <= set(allowed):
            raise InvalidInput(f"expected rows of one length, from {allowed[0]} to {allowed[-1]}")
        if not len(set(rows)) == len(rows) == len(labels):
            raise InvalidInput("expected distinct rows, and a label for each")
        return self.cls(rows, labels)

    def text(self, case: Sample) -> str:
        names = [f"x{k}" for k in range(len(case.rows[0]))]
        return rows_text(names, [list(map(Fraction, row)) for row in case.rows], case.labels)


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


def _one_step_smaller(
    rows: Rows, labels: tuple[int, ...]
) -> Iterator[tuple[Rows, tuple[int, ...]]]:
    """Without a row, without a column, or with one value lower."""
    for k in range(len(rows)):
        yield rows[:k] + rows[k + 1 :], labels[:k] + labels[k + 1 :]
    for column in range(len(rows[0])):
        yield tuple(row[:column] + row[column + 1 :] for row in rows), labels
        for k, row in enumerate(rows):
            if row[column]:
                lower = (*row[:column], row[column] - 1, *row[column + 1 :])
                yield (*rows[:k], lower, *rows[k + 1 :]), labels


def _whole_numbers(numbers: object, *, below: int) -> tuple[int, ...]:
    if not isinstance(numbers, list) or any(exact(each) not in range(below) for each in numbers):
        raise InvalidInput(f"expected a list of whole numbers from 0 to {below - 1}")
    return tuple(int(exact(each)) for each in numbers)
