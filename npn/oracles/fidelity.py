"""What a result's `Origin` says of the rows on which it was tried."""

from __future__ import annotations

from fractions import Fraction

import numpy as np

from npn.data.codes import Codebook, WideRows
from npn.data.numbers import exact
from npn.data.table import Bits, observed_type
from npn.model.origin import Agreement


def independent_rows(sample: WideRows, count: int, seed: int) -> WideRows:
    """Mixed rows: each cell is drawn from its column of the sample, whatever the others are.

    Rows that repeat or are known already stay in, or the common ones would count for too little.
    """
    picks = np.random.default_rng([seed, count]).integers(len(sample), size=(count, len(sample.T)))
    return np.take_along_axis(sample, picks, axis=0)


def agreement(is_wrong: Bits) -> Agreement | None:
    return Agreement(int((~is_wrong).sum()), len(is_wrong)) if len(is_wrong) else None


def ranges_of(codebook: Codebook, rows: WideRows) -> dict[str, tuple[Fraction, Fraction]]:
    """The ends of each column of numbers in these rows. A flag with both its values needs none."""
    ranges = {}
    for (name, values), codes in zip(codebook.values.items(), rows.T, strict=True):
        filled = codes[codes < len(values)]
        if len(filled) and not isinstance(values[0], str):
            ends = exact(values[filled.min()]), exact(values[filled.max()])
            if ends != (Fraction(0), Fraction(1)) or observed_type(values) != "boolean":
                ranges[name] = ends
    return ranges
