"""Small labelled samples, for claims about training."""

from __future__ import annotations

from dataclasses import dataclass
from typing import ClassVar


@dataclass(frozen=True)
class Sample:
    """Distinct rows of whole numbers below `values`, each with a label."""

    rows: tuple[tuple[int, ...], ...]
    labels: tuple[int, ...]

    values: ClassVar[int]
    widths: ClassVar[range]


class BitSample(Sample):
    values, widths = 2, range(1, 6)


class GridSample(Sample):
    values, widths = 5, range(2, 3)
