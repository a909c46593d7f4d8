"""Membership queries, each asked at most once."""

from __future__ import annotations

import numpy as np

from npn.errors import InvalidInput, OracleError
from npn.network.table import Bits
from npn.oracles.black_box import BlackBox
from npn.oracles.domain import Codes, Domain, first_occurrences, row_keys

SPOT_CHECKS = 32


class MembershipOracle:
    """A black box over a domain, with a memory of its answers and a count of its work."""

    def __init__(self, black_box: BlackBox, domain: Domain) -> None:
        self.domain = domain
        self.queries = 0
        self.calls = 0
        self._black_box = black_box
        self._known: dict[bytes, bool] = {}

    def __call__(self, rows: Codes) -> Bits:
        known, keys = self._known, row_keys(rows)
        if new := {key: row for row, key in enumerate(keys) if key not in known}:
            known.update(zip(new, self._ask(rows[list(new.values())]).tolist(), strict=True))
        return np.fromiter(map(known.__getitem__, keys), np.bool_, len(keys))

    def trust(self, rows: Codes, labels: Bits) -> None:
        """Take supplied labels for answers, once they agree with each other and a spot check."""
        keys = row_keys(rows)
        for row, (key, label) in enumerate(zip(keys, labels.tolist(), strict=True)):
            if self._known.setdefault(key, label) != label:
                raise InvalidInput(
                    f"rows {keys.index(key) + 1} and {row + 1} of the sample are equal, "
                    "but their labels differ"
                )
        # Half from each class, so that a rare class is looked at too.
        distinct = np.random.default_rng(0).permutation(first_occurrences(rows))
        rank_in_class = np.where(
            labels[distinct], np.cumsum(labels[distinct]), np.cumsum(~labels[distinct])
        )
        checked = np.sort(distinct[np.argsort(rank_in_class, kind="stable")[:SPOT_CHECKS]])
        if len(wrong := checked[self._ask(rows[checked]) != labels[checked]]):
            row = int(wrong[0])
            raise OracleError(
                f"row {row + 1} of the sample has the label {int(labels[row])}, but the oracle "
                f"answers {int(not labels[row])} ({self.domain.decode(rows[[row]]).row_text(0)})"
            )

    def _ask(self, rows: Codes) -> Bits:
        self.queries += len(rows)
        self.calls += 1
        return self._black_box(self.domain.decode(rows))
