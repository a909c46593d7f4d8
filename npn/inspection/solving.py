"""What the searches for differences, regions and reasons all ask of z3."""

from __future__ import annotations

from collections.abc import Hashable, Mapping
from fractions import Fraction
from typing import Any, TypeVar

import z3

from npn.inspection.inequalities import Among, Inequality, Row, has_types
from npn.model.conditions import Outcome
from npn.model.formulas import Formulas, within
from npn.model.model import Model
from npn.model.ranges import Bounds
from npn.model.schema import Schema
from npn.model.scores import Above
from npn.model.smt import Session, value_in

K = TypeVar("K", bound=Hashable)


class RowSearch:
    """A z3 session with an unknown for each input, whose answers are rows within the bounds."""

    def __init__(self, schema: Schema, bounds: Bounds) -> None:
        self.session, self._bounds = Session(), bounds
        self.types = {each.name: each.type for each in schema.inputs}
        self.unknowns = {name: self.session.fresh(type) for name, type in self.types.items()}
        self.session.require(within(self.session, bounds, self.unknowns))

    def admits(self, row: Row) -> bool:
        """By exact evaluation: whether it is one of the rows that are searched."""
        return has_types(row, self.types) and self._bounds.admit(row)

    def formula(self, condition: Inequality | Among) -> Any:
        if isinstance(condition, Among):
            unknown = self.unknowns[condition.name]
            return z3.Or([unknown == position for position in sorted(condition.positions)])
        fires = self.session.fires(condition.unit, self.unknowns)
        return z3.Not(fires) if condition.is_strict else fires

    def formulas(self, model: Model) -> Formulas:
        return Formulas(self.session, model, self.unknowns)

    def classes(self, model: Model) -> dict[Outcome, Any]:
        """For each class, a truth that holds where the model gives it. It can be an assumption."""
        formulas, session = self.formulas(model), self.session
        gives = {each: session.fresh() for each in ([True] if model.is_truth else model.classes)}
        session.require(*(gives[each] == formulas.gives(each) for each in gives))
        return {False: z3.Not(gives[True]), **gives} if model.is_truth else gives

    def rounded_classes(self, model: Model) -> tuple[dict[Outcome, Any], dict[Outcome, Any]]:
        """As `classes`: where the library surely gives each, and where it may."""
        if model.library is None:
            classes = self.classes(model)
            return classes, classes
        ranges = self.score_ranges(model)
        if isinstance(model.read_out, Above):
            ranges.insert(0, (self.session.number(model.read_out.cut_off),) * 2)

        def gives(label: Outcome, end: int) -> Any:
            """Its score is at that end of its range, and every rival's at the other."""
            return z3.Or(
                [
                    z3.And(
                        *(own[end] > rival[1 - end] for rival in ranges[:k]),
                        *(own[end] >= rival[1 - end] for rival in ranges[k + 1 :]),
                    )
                    for k, own in enumerate(ranges)
                    if model.read_out.classes[k] == label
                ]
            )

        return {x: gives(x, 0) for x in model.classes}, {x: gives(x, 1) for x in model.classes}

    def score_ranges(self, model: Model) -> list[tuple[Any, Any]]:
        """For each score, the least and the most that its library can make of it."""
        ranges = []
        for number, score in enumerate(self.formulas(model).scores):
            rounding = model.rounding(number)
            cells = ((self.unknowns[name], weight) for name, weight in rounding.weights)
            sizes = [(x if z3.is_bool(x) else z3.Abs(x), weight) for x, weight in cells]
            error = self.session.number(rounding.constant) + self.session.total(sizes)
            ranges.append((score - error, score + error))
        return ranges

    def row(self, *assumptions: Any) -> dict[str, Fraction] | None:
        """A row that meets the assumptions, or `None` if z3 shows that there is none."""
        solution = self.session.solve(*assumptions)
        if solution is None:
            return None
        return {name: value_in(solution, unknown) for name, unknown in self.unknowns.items()}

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
