"""What the searches for regions and for reasons both ask of z3."""

from __future__ import annotations

from collections.abc import Hashable, Iterator, Mapping
from fractions import Fraction
from typing import Any, TypeVar

import z3

from npn.inspection.conditions import Among, Condition, Row, Types, at_least
from npn.model.network.network import Network, signals
from npn.model.ranges import Bounds, Range
from npn.model.smt import Session, value_in

K = TypeVar("K", bound=Hashable)


def label_of(network: Network, row: Row) -> int:
    """By exact evaluation, straight from the definition."""
    return int(signals(network, row)[network.output])


class RowSearch:
    """A z3 session with an unknown for each input, whose answers are rows within the bounds."""

    def __init__(self, types: Types, bounds: Bounds) -> None:
        self.session = Session()
        self.unknowns = {name: self.session.fresh(type) for name, type in types.items()}
        for name, allowed in bounds.ranges.items():
            for formula in self._within(name, allowed, types):
                if name in bounds.marks:
                    self.session.require(z3.Or(self.unknowns[bounds.marks[name]], formula))
                else:
                    self.session.require(formula)

    def _within(self, name: str, allowed: Range, types: Types) -> Iterator[Any]:
        if allowed.low is not None:
            yield self.formula(at_least({name: 1}, allowed.low, types, strict=allowed.excludes_low))
        if allowed.high is not None:
            yield self.formula(at_least({name: -1}, -allowed.high, types))
        if allowed.gaps:
            yield z3.Not(self.formula(Among(name, allowed.gaps)))

    def formula(self, condition: Condition | Among) -> Any:
        if isinstance(condition, Among):
            unknown = self.unknowns[condition.name]
            return z3.Or([unknown == position for position in sorted(condition.positions)])
        fires = self.session.fires(condition.unit, self.unknowns)
        return z3.Not(fires) if condition.is_strict else fires

    def output(self, network: Network) -> Any:
        """An unknown that is true where the network gives 1. It can serve as an assumption."""
        output = self.session.fresh()
        self.session.require(output == self.session.output(network, self.unknowns))
        return output

    def row(self, *assumptions: Any) -> dict[str, Fraction] | None:
        """A row that meets the assumptions, or `None` if z3 shows that there is none."""
        model = self.session.solve(*assumptions)
        if model is None:
            return None
        return {name: value_in(model, unknown) for name, unknown in self.unknowns.items()}

    def needed(self, switches: Mapping[K, Any], goal: Any) -> dict[K, dict[str, Fraction]]:
        """A minimal set of the switches that rules out the goal, as all of them together do.

        They are left out one by one, in order. Each that has to stay comes with a row that meets
        the goal and all the others that stay.
        """
        kept = dict(switches)
        ids = {key: switch.get_id() for key, switch in switches.items()}
        in_last_proof = set(ids.values())
        rows = {}
        for key, switch in switches.items():
            del kept[key]
            if ids[key] not in in_last_proof:
                continue
            row = self.row(goal, *kept.values())
            if row is None:
                in_last_proof = {each.get_id() for each in self.session.solver.unsat_core()}
            else:
                kept[key], rows[key] = switch, row
        return rows
