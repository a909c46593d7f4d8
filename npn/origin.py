"""Where a model came from, so that a stand-in never passes for the black box that it imitates."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Literal


@dataclass(frozen=True)
class Agreement:
    """On how many of some rows a model gave the oracle's answer."""

    right: int
    rows: int


@dataclass(frozen=True)
class Origin:
    """What a learned network or a recovered rule knows of the black box that it stands for."""

    verdict: Literal["learned", "recovered", "approximated"]
    oracle: str
    """What the user called the black box."""
    on_real_rows: Agreement | None = None
    """On rows of the sample."""
    on_mixed_rows: Agreement | None = None
    """On new rows, whose cells were drawn from the sample's columns independently."""
    ranges: Mapping[str, tuple[Fraction, Fraction]] = field(default_factory=dict)
    """For each column of numbers, the least and the greatest value that was asked about."""
