"""An architecture on concrete rows, with the numbers of its open units left to z3."""

from __future__ import annotations

from collections.abc import Mapping
from fractions import Fraction
from typing import Any

import z3

from npn.deadline import check_time
from npn.network.architecture import Architecture, OpenUnit, open_units, sources_of
from npn.network.model import Network
from npn.network.parts import Unit, in_whole_numbers
from npn.smt import Session, value_in


class OpenNet:
    """Sound for finitely many rows, on which the negation of a unit is a unit again."""

    def __init__(self, architecture: Architecture, session: Session) -> None:
        self._architecture, self._session = architecture, session
        units = open_units(architecture)
        self._bias = {unit.name: session.fresh("real") for unit in units}
        self._weight = {(u.name, s): session.fresh("real") for u in units for s in u.sources}
        # An open unit that only open units read can be negated, so one weight on it may be >= 0.
        self._rising = set()
        for unit in units:
            readers = [each for each in architecture.units if unit.name in sources_of(each)]
            if readers and all(isinstance(reader, OpenUnit) for reader in readers):
                self._rising.add(edge := (readers[0].name, unit.name))
                session.require(self._weight[edge] >= 0)

    def output(self, row: Mapping[str, Fraction | int]) -> Any:
        check_time()
        values: dict[str, Any] = dict(row)
        for unit in self._architecture.units:
            is_open = isinstance(unit, OpenUnit)
            values[unit.name] = (self._open if is_open else self._fixed)(unit, values)
        output = values[self._architecture.output]
        return output if z3.is_expr(output) else z3.BoolVal(bool(output), self._session.context)

    def network(self, model: Any) -> Network:
        def unit(open: OpenUnit) -> Unit:
            weights = {s: value_in(model, self._weight[open.name, s]) for s in open.sources}
            exact = Unit(open.name, weights, -value_in(model, self._bias[open.name]))
            return Unit(open.name, *in_whole_numbers(exact))

        return self._architecture.filled({u.name: unit(u) for u in open_units(self._architecture)})

    def _open(self, unit: Any, values: Mapping[str, Any]) -> Any:
        chained = [s for s in unit.sources if (unit.name, s) in self._rising][-1:]
        terms = [(values[s], self._weight[unit.name, s]) for s in unit.sources if s not in chained]
        total = self._session.total([(1, self._bias[unit.name]), *terms])
        for source in chained:  # two halfspaces in place of a product: z3 is far quicker on those
            with_source = total + self._weight[unit.name, source] >= 0
            return z3.Or(total >= 0, z3.And(values[source], with_source))
        return total >= 0

    def _fixed(self, unit: Any, values: Mapping[str, Any]) -> Any:
        unknown = {s: w for s, w in unit.weights.items() if z3.is_expr(values[s])}
        known = sum(w * values[s] for s, w in unit.weights.items() if s not in unknown)
        if not unknown:
            return int(known >= unit.threshold)
        return self._session.fires(Unit(unit.name, unknown, unit.threshold - known), values)
