"""An architecture on concrete rows, with the numbers of its open units left to z3."""

from __future__ import annotations

from collections.abc import Mapping
from fractions import Fraction
from typing import Any

import z3

from npn.deadline import check_time
from npn.model.network.architecture import Architecture, OpenUnit, open_units, sources_of
from npn.model.network.network import Network
from npn.model.smt import Session, value_in
from npn.model.units import Unit, in_whole_numbers


class OpenNet:
    """An unknown for each number of the open units. On a concrete row, every sum is linear in them.

    To spare z3 mirror images, some weights are required not to be negative. An open unit that only
    open units read can be negated, and its readers can make up for that. So one of them may as well
    rise with it. This loses no labelling of finitely many rows, on which the negation of a unit is
    a unit again.
    """

    def __init__(self, architecture: Architecture, session: Session) -> None:
        self._architecture = architecture
        self._session = session
        units = open_units(architecture)
        self._bias = {unit.name: session.fresh("real") for unit in units}
        self._weight: dict[tuple[str, str], Any] = {}
        for unit in units:
            check_time()
            self._weight |= {(unit.name, source): session.fresh("real") for source in unit.sources}
        self._rising: set[tuple[str, str]] = set()
        """The reader and the source of each weight that is not negative."""
        for unit in units:
            check_time()
            readers = [each for each in architecture.units if unit.name in sources_of(each)]
            if readers and all(isinstance(reader, OpenUnit) for reader in readers):
                edge = readers[0].name, unit.name
                self._rising.add(edge)
                session.require(self._weight[edge] >= 0)

    def output(self, row: Mapping[str, Fraction | int]) -> Any:
        """The formula that the net gives this row the label 1."""
        check_time()
        values: dict[str, Any] = dict(row)
        for unit in self._architecture.units:
            if isinstance(unit, OpenUnit):
                values[unit.name] = self._open_fires(unit, values)
            else:
                values[unit.name] = self._fixed_fires(unit, values)
        output = values[self._architecture.output]
        return output if z3.is_expr(output) else self._session.truth(bool(output))

    def network(self, model: Any) -> Network:
        """The net that a model of z3's stands for, in whole numbers."""
        units = {}
        for unit in open_units(self._architecture):
            check_time()
            weights = {
                source: value_in(model, self._weight[unit.name, source]) for source in unit.sources
            }
            in_fractions = Unit(unit.name, weights, -value_in(model, self._bias[unit.name]))
            units[unit.name] = Unit(unit.name, *in_whole_numbers(in_fractions))
        return self._architecture.filled(units)

    def _open_fires(self, unit: OpenUnit, values: Mapping[str, Any]) -> Any:
        rising = [source for source in unit.sources if (unit.name, source) in self._rising]
        set_apart = rising[-1] if rising else None
        terms = [
            (values[source], self._weight[unit.name, source])
            for source in unit.sources
            if source != set_apart
        ]
        total = self._session.total([(1, self._bias[unit.name]), *terms])
        if set_apart is None:
            return total >= 0
        # The unit fires without that source, or with it. z3 is far quicker on these two halfspaces
        # than on one sum with a case inside.
        fires_with_it = total + self._weight[unit.name, set_apart] >= 0
        return z3.Or(total >= 0, z3.And(values[set_apart], fires_with_it))

    def _fixed_fires(self, unit: Unit, values: Mapping[str, Any]) -> Any:
        """A formula; or 0 or 1, if no source depends on an open unit."""
        unknown = {source: w for source, w in unit.weights.items() if z3.is_expr(values[source])}
        known = sum(
            w * values[source] for source, w in unit.weights.items() if source not in unknown
        )
        if not unknown:
            return int(known >= unit.threshold)
        return self._session.fires(Unit(unit.name, unknown, unit.threshold - known), values)
