"""Training an architecture. z3 and a numerical search take turns, but only z3 can say no."""

from __future__ import annotations

import numpy as np

from npn.data.table import Bits, Indices, Table
from npn.errors import Undecided
from npn.network.architecture import Architecture, open_units
from npn.network.evaluation import FastUnit
from npn.network.model import Network, evaluate
from npn.network.parts import Unit
from npn.separability.perceptron import Conflict, fit_perceptron
from npn.smt import Session, Unfinished
from npn.training.descent import Descent
from npn.training.encoding import OpenNet

_EFFORT = 100_000
_CALLS = 6
_WIDE = 12  # over more sources, z3's exact pivots are slow
_DESCENT_ROWS = 1500


class Trainer:
    """z3 is shown a row only once a net has got it wrong, and keeps what it learns."""

    def __init__(self, architecture: Architecture, table: Table, labels: Bits) -> None:
        self._architecture, self.table, self.labels = architecture, table, labels
        self._session, self._random = Session(), np.random.default_rng(0)
        self._net = OpenNet(architecture, self._session)
        self._effort = _EFFORT
        self._hard = np.zeros(0, np.intp)
        self.shown: list[int] = []
        """The rows that z3 has seen. After a no, they alone rule out every net."""
        self.is_impossible = False

    def add(self, table: Table, labels: Bits) -> None:
        first, old = self.table.height, self.table.columns
        columns = {name: np.concatenate([old[name], table.columns[name]]) for name in old}
        self.table, self.labels = (
            Table(columns, first + table.height),
            np.append(self.labels, labels),
        )
        self._show(np.arange(first, self.table.height))

    def solve(self) -> Network | None:
        while (network := self.attempt()) is None and not self.is_impossible:
            pass
        return network

    def attempt(self) -> Network | None:
        """A bounded try at a net that is right on every row."""
        is_wide = any(len(unit.sources) > _WIDE for unit in open_units(self._architecture))
        turns = [self.by_descent] * 8 + [self._by_z3] if is_wide else [self._by_z3, self.by_descent]
        for turn in turns:
            if (network := turn()) is not None or self.is_impossible:
                break
        return network

    def by_descent(self) -> Network | None:
        rows = np.union1d(self._hard, self._random.permutation(self.table.height)[:_DESCENT_ROWS])
        descent = Descent(self._architecture, self.table.take(rows), self.labels[rows])
        if (network := descent.proposal(self._random)) is None:
            return None
        if len(mistakes := self._mistakes(network)) <= 3 + self.table.height // 100:
            network = polished(self._architecture, network, self.table, self.labels)
            self._hard = np.append(self._hard, mistakes)[-_DESCENT_ROWS:]
        return None if len(self._mistakes(network)) else network

    def _by_z3(self) -> Network | None:
        for _ in range(_CALLS):
            try:
                model = self._session.model(effort=self._effort)
            except Unfinished:
                self._effort += _EFFORT // 4
                break
            if model is None:
                self.is_impossible = True
                break
            if not len(mistakes := self._mistakes(network := self._net.network(model))):
                return network
            if np.isin(mistakes, self.shown).any():
                raise Undecided("z3's net failed its exact check")
            self._show(self._random.permutation(mistakes)[: 8 + len(self.shown) // 4])
        return None

    def _show(self, rows: Indices) -> None:
        for row in rows.tolist():
            self._session.require(self._net.output(self.table.row(row)) == bool(self.labels[row]))
            self.shown.append(row)

    def _mistakes(self, network: Network) -> Indices:
        return np.flatnonzero(evaluate(network, self.table) != self.labels)


def polished(architecture: Architecture, network: Network, table: Table, labels: Bits) -> Network:
    """Each open unit refitted to the rows that it decides: smaller weights, and no new mistake."""
    units = {unit.name: unit for unit in network.units}
    for open in open_units(architecture):
        off, on = (_signals({**units, open.name: Unit(open.name, {}, t)}, table) for t in (1, 0))
        decided = np.flatnonzero(off[network.output] != on[network.output])
        sources = Table({source: on[source][decided] for source in open.sources}, len(decided))
        fitted = fit_perceptron(sources, (on[network.output] == labels)[decided], open.name)
        if not isinstance(fitted, Conflict):
            units[open.name] = fitted
    return architecture.filled(units)


def _signals(units: dict[str, Unit], table: Table) -> dict[str, Bits]:
    values = dict(table.columns)
    for name, unit in units.items():
        values[name] = FastUnit(unit).fires([values[s] for s in unit.weights], table.height)
    return values
