"""The smallest whole points that put some rows in their tiers."""

from __future__ import annotations

import numpy as np

from npn.data.codes import first_occurrences
from npn.data.table import Bits, Indices
from npn.separability.cbc import WholeProposal, smallest_whole_weights

_BATCH = 120
_MOST_ROUNDS = 12
_MOST_NODES = 3000  # of CBC's search. A limit on time would make the result depend on the machine


def smallest_points(terms: Bits, tiers: Indices, guess: Indices) -> WholeProposal | None:
    """Checked points for the columns of `terms`; `None` if there are none, or CBC gives up.

    CBC starts with the rows that come nearest to another tier under the points of the `guess`, and
    is given more for as long as it gets some wrong.
    """
    kept = first_occurrences(np.column_stack([terms, tiers]).astype(np.uint8))
    terms, tiers = terms[kept], tiers[kept]
    active = np.empty(0, np.intp)
    for tier in np.unique(tiers):
        members = np.flatnonzero(tiers == tier)
        by_total = members[np.argsort(terms[members] @ guess, kind="stable")]
        lowest = by_total[: _BATCH // 2] if tier > 0 else by_total[:0]
        highest = by_total[-_BATCH // 2 :] if tier < tiers.max() else by_total[:0]
        active = np.union1d(active, np.concatenate([lowest, highest]))
    for _ in range(_MOST_ROUNDS):
        found = smallest_whole_weights(terms[active], tiers[active], _MOST_NODES)
        if found is None:
            return None
        reached = ((terms @ found.weights)[:, None] >= found.thresholds).sum(axis=1)
        wrong = np.flatnonzero(reached != tiers)
        if not len(wrong):
            return found
        active = np.union1d(active, wrong[:: 1 + len(wrong) // _BATCH])
    return None
