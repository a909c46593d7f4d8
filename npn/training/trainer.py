"""Training an architecture. z3 and a numerical search take turns, but only z3 can say no."""

from __future__ import annotations

from collections.abc import Mapping

import numpy as np

from npn.data.table import Bits, Column, Indices, Table
from npn.deadline import check_time
from npn.errors import InternalError
from npn.model.fast_units import FastUnit, signal_columns
from npn.model.network.architecture import Architecture, open_units
from npn.model.network.network import Network, evaluate
from npn.model.smt import Session, Unfinished
from npn.model.units import Unit, constant_unit
from npn.separability.certificate import Conflict
from npn.separability.perceptron import fit_perceptron
from npn.training.descent import Descent
from npn.training.encoding import OpenNet

# A turn of z3's.
_CALLS = 6
_FIRST_EFFORT = 100_000
_MORE_EFFORT = 25_000  # after each call that did not finish
_LEAST_ROWS_SHOWN = 8  # after a call; and a quarter as many as it has seen so far

# Over many sources z3's exact pivots are slow, so the descent gets more turns.
_MANY_SOURCES = 12
_DESCENTS_OVER_MANY_SOURCES = 8

_DESCENT_ROWS = 1500
_FEW_MISTAKES = 3  # and one in a hundred rows: a proposal so close is worth polishing


class Trainer:
    """The search for a net of an architecture that gives each row its label.

    z3 is shown a row only once a net has got it wrong, and keeps what it learns from turn to turn.
    """

    def __init__(self, architecture: Architecture, table: Table, labels: Bits) -> None:
        self.table = table
        self.labels = labels
        self.shown: list[int] = []
        """The rows that z3 has seen. After a no, they alone rule out every net."""
        self.is_impossible = False
        """Whether z3 has said no."""
        self._architecture = architecture
        self._random = np.random.default_rng(0)
        self._session = Session()
        self._net = OpenNet(architecture, self._session)
        self._effort = _FIRST_EFFORT
        self._hard_rows = np.zeros(0, np.intp)
        """Those that close proposals got wrong. Every later descent is given them."""

    def add(self, table: Table, labels: Bits) -> None:
        """Take in further rows. They are counterexamples, so z3 is shown them at once."""
        old = self.table
        columns = {
            name: np.concatenate([column, table.columns[name]])
            for name, column in old.columns.items()
        }
        self.table = Table(columns, old.height + table.height)
        self.labels = np.append(self.labels, labels)
        self._show(np.arange(old.height, self.table.height))

    def solve(self) -> Network | None:
        """A net that is right on every row, or `None` if there is none."""
        while True:
            network = self.attempt()
            if network is not None or self.is_impossible:
                return network

    def attempt(self) -> Network | None:
        """A bounded try at such a net. After a `None`, `is_impossible` says if more may help."""
        if any(len(unit.sources) > _MANY_SOURCES for unit in open_units(self._architecture)):
            turns = [self.by_descent] * _DESCENTS_OVER_MANY_SOURCES + [self._by_z3]
        else:
            turns = [self._by_z3, self.by_descent]
        for turn in turns:
            network = turn()
            if network is not None or self.is_impossible:
                return network
        return None

    def by_descent(self) -> Network | None:
        """One turn of the numerical search, on some of the rows. `None` proves nothing."""
        some_rows = self._random.permutation(self.table.height)[:_DESCENT_ROWS]
        rows = np.union1d(self._hard_rows, some_rows)
        descent = Descent(self._architecture, self.table.take(rows), self.labels[rows])
        network = descent.proposal(self._random)
        if network is None:
            return None
        mistakes = self._mistakes(network)
        if len(mistakes) > _FEW_MISTAKES + self.table.height // 100:
            return None
        network = polished(self._architecture, network, self.table, self.labels)
        self._hard_rows = np.append(self._hard_rows, mistakes)[-_DESCENT_ROWS:]
        return None if len(self._mistakes(network)) else network

    def _by_z3(self) -> Network | None:
        """Ask for a net that fits the rows shown so far, and show some that it gets wrong."""
        for _ in range(_CALLS):
            try:
                model = self._session.solve(effort=self._effort)
            except Unfinished:
                self._effort += _MORE_EFFORT
                return None
            if model is None:
                self.is_impossible = True
                return None
            network = self._net.network(model)
            mistakes = self._mistakes(network)
            if not len(mistakes):
                return network
            if np.isin(mistakes, self.shown).any():
                raise InternalError("z3's net failed its exact check")
            count = _LEAST_ROWS_SHOWN + len(self.shown) // 4
            self._show(self._random.permutation(mistakes)[:count])
        return None

    def _show(self, rows: Indices) -> None:
        for row in rows.tolist():
            self._session.require(self._net.output(self.table.row(row)) == bool(self.labels[row]))
            self.shown.append(row)

    def _mistakes(self, network: Network) -> Indices:
        return np.flatnonzero(evaluate(network, self.table) != self.labels)


def polished(architecture: Architecture, network: Network, table: Table, labels: Bits) -> Network:
    """The net with each open unit refitted in turn: smaller weights, and no new mistake.

    A unit *decides* a row if the output depends on whether it fires there. On just those rows the
    label says what the unit must do. If no unit does that, it stays as it is.
    """
    units = {unit.name: unit for unit in network.units}
    for unit in open_units(architecture):
        check_time()
        if_off = _signals_with(constant_unit(unit.name, fires=False), units, table)
        if_on = _signals_with(constant_unit(unit.name, fires=True), units, table)
        decided = np.flatnonzero(if_off[network.output] != if_on[network.output])
        must_fire = if_on[network.output] == labels
        sources = Table(if_on, table.height).select(unit.sources)
        fitted = fit_perceptron(sources.take(decided), must_fire[decided], unit.name)
        if not isinstance(fitted, Conflict):
            units[unit.name] = fitted
    return architecture.filled(units)


def _signals_with(unit: Unit, units: Mapping[str, Unit], table: Table) -> dict[str, Column]:
    """All signals on the rows, with `unit` in the place of the one that has its name."""
    return signal_columns(map(FastUnit, {**units, unit.name: unit}.values()), table)
