"""All the labellings that an architecture can give a fixed set of rows."""

from __future__ import annotations

from collections.abc import Iterable

import z3

from npn.data.table import Bits, Table
from npn.errors import InternalError
from npn.model.network.architecture import Architecture
from npn.model.network.network import Network, evaluate
from npn.model.smt import Session
from npn.training.encoding import OpenNet
from npn.training.trainer import polished


class Functions:
    """The set of those labellings, which z3 searches and which is never listed."""

    def __init__(self, architecture: Architecture, table: Table) -> None:
        self._architecture = architecture
        self._table = table
        self._session = Session()
        self._net = OpenNet(architecture, self._session)
        self._is_on = [self._session.fresh() for _ in range(table.height)]
        self._session.require(
            *(is_on == self._net.output(table.row(row)) for row, is_on in enumerate(self._is_on))
        )
        self._is_off = [z3.Not(is_on) for is_on in self._is_on]
        self._excluded: set[bytes] = set()

    def __contains__(self, labels: Bits) -> bool:
        model = self._session.solve(*self._giving(labels))
        if model is None:
            return False
        if (evaluate(self._net.network(model), self._table) != labels).any():
            raise InternalError("z3's net failed its exact check")
        return True

    def exclude(self, functions: Iterable[Bits]) -> None:
        """Take these labellings out of the set: some row must get the other label."""
        for labels in functions:
            self._excluded.add(labels.tobytes())
            self._session.require(z3.Or(self._giving(~labels)))

    def any_other(self) -> Network | None:
        """A net whose labels have not been excluded, if one is left."""
        model = self._session.solve()
        if model is None:
            return None
        network = self._net.network(model)
        if evaluate(network, self._table).tobytes() in self._excluded:
            raise InternalError("z3's net failed its exact check")
        return network

    def simplest(self, network: Network) -> Network:
        """A net with the same labels and smaller weights."""
        return polished(self._architecture, network, self._table, evaluate(network, self._table))

    def _giving(self, labels: Bits) -> list[z3.BoolRef]:
        """For each row, the formula that it gets its label."""
        return [
            self._is_on[row] if label else self._is_off[row]
            for row, label in enumerate(labels.tolist())
        ]
