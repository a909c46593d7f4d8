"""A small labelled sample, in a witness file and on the screen."""

from __future__ import annotations

from fractions import Fraction
from typing import Any, TypeVar

from npn.data.numbers import exact
from npn.errors import InvalidInput
from npn.files import fields
from npn.network.text import rows_text
from npn_spec.samples import Sample

S = TypeVar("S", bound=Sample)


def to_json(sample: Sample) -> dict[str, Any]:
    return {"rows": list(map(list, sample.rows)), "labels": list(sample.labels)}


def from_json(kind: type[S], document: object) -> S:
    rows, labels = fields(document, rows=list, labels=list)
    sample = kind(tuple(_whole(row, kind.values) for row in rows), _whole(labels, 2))
    widths = {len(row) for row in sample.rows}
    if len(widths) != 1 or not widths <= set(kind.widths):
        raise InvalidInput(
            f"expected rows of one length, from {kind.widths[0]} to {kind.widths[-1]}"
        )
    if not len(set(sample.rows)) == len(rows) == len(labels):
        raise InvalidInput("expected distinct rows, and a label for each")
    return sample


def _whole(numbers: object, limit: int) -> tuple[int, ...]:
    if not isinstance(numbers, list) or any(exact(each) not in range(limit) for each in numbers):
        raise InvalidInput(f"expected a list of whole numbers from 0 to {limit - 1}")
    return tuple(int(exact(each)) for each in numbers)


def text(sample: Sample) -> str:
    names = [f"x{k}" for k in range(len(sample.rows[0]))]
    return rows_text(names, [list(map(Fraction, row)) for row in sample.rows], sample.labels)
