"""Small labelled samples, for claims about training."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from hypothesis import strategies as st

from npn.data.numbers import exact
from npn.errors import InvalidInput
from npn.files import fields
from npn.model.text import rows_text
from npn_proofs.cases.kind import DrawnKind
from npn_proofs.cases.shrinking import smaller_samples
from npn_spec.samples import Sample


@dataclass(frozen=True)
class Samples(DrawnKind[Sample]):
    cls: type[Sample]
    draw: Callable[[], st.SearchStrategy[Sample]]

    def strategy(self) -> st.SearchStrategy[Sample]:
        return self.draw()

    def smaller(self, case: Sample) -> Iterator[Sample]:
        return smaller_samples(case)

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


def _whole_numbers(numbers: object, *, below: int) -> tuple[int, ...]:
    if not isinstance(numbers, list) or any(exact(each) not in range(below) for each in numbers):
        raise InvalidInput(f"expected a list of whole numbers from 0 to {below - 1}")
    return tuple(int(exact(each)) for each in numbers)
