"""All the labellings that an architecture can give a fixed set of rows."""

from __future__ import annotations

from collections.abc import Iterable

import z3

from npn.data.table import Bits, Table
from npn.errors import Undecided
from npn.network.architecture import Architecture
from npn.network.model import Network, evaluate
from npn.smt import Session
from npn.training.encoding import OpenNet
from npn.training.trainer import polished


class Functions:
    def __init__(self, architecture: Architecture, table: Table) -> None:
        self._architecture, self._table, self._session = architecture, table, Session()
        self._net = OpenNet(architecture, self._session)
        outputs = [self._session.fresh() for _ in range(table.height)]
        self._session.require(*(y == self._net.output(table.row(k)) for k, y in enumerate(outputs)))
        self._literals = [(z3.Not(output), output) for output in outputs]
        self._excluded: set[bytes] = set()

    def include(self, labels: Bits) -> bool:
        if (model := self._session.model(*self._giving(labels))) is None:
            return False
        if (evaluate(self._net.network(model), self._table) != labels).any():
            raise Undecided("z3's net failed its exact check")
        return True

    def exclude(self, functions: Iterable[Bits]) -> None:
        for labels in functions:
            self._excluded.add(labels.tobytes())
            self._session.require(z3.Or(self._giving(~labels)))

    def any_other(self) -> Network | None:
        """A net whose labels have not been excluded."""
        if (model := self._session.model()) is None:
            return None
        if evaluate(network := self._net.network(model), self._table).tobytes() in self._excluded:
            raise Undecided("z3's net failed its exact check")
        return network

    def simplest(self, network: Network) -> Network:
        return polished(self._architecture, network, self._table, evaluate(network, self._table))

    def _giving(self, labels: Bits) -> list[z3.BoolRef]:
        return [both[label] for both, label in zip(self._literals, labels.tolist(), strict=True)]
