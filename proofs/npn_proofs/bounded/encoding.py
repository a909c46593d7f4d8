"""A goal on one tree shape, with every weight, threshold and value left to the solver.

An assignment is encoded by each input's contribution, weight times value, which keeps the
arithmetic linear. A set is a formula for each input.
"""

from __future__ import annotations

from collections.abc import Callable, Collection, Mapping
from itertools import product
from typing import Any, TypeAlias

from npn_proofs.encoder import Encoder
from npn_proofs.goals import Goal
from npn_proofs.set_bounds import set_bounds
from npn_proofs.smtlib import (
    ZERO,
    Formula,
    and_,
    equal,
    implies,
    ite,
    not_,
    or_,
    share_of,
    text,
    total,
)
from npn_spec.claims import Domain
from npn_spec.language import loops, networks, projections
from npn_spec.language.projections import Projection
from npn_spec.language.tree import Tree

Contributions: TypeAlias = dict[str, str]
Members: TypeAlias = dict[str, Formula]


class ShapeEncoder(Encoder):
    def __init__(self, goal: Goal, tree: Tree, domain: Domain, places: Mapping[str, str]) -> None:
        super().__init__(goal, places)
        self.tree, self.domain = tree, domain
        declare = self.script.declare
        self.weight = {name: declare(f"w_{name}", "Real") for name in tree.parent}
        self.threshold = {name: declare(f"t_{name}", "Real") for name in tree.units}
        # Over boolean inputs a strict unit equals a plain one with a slightly higher threshold.
        self.is_strict: dict[str, Formula] = {
            name: domain == "real" and declare(f"strict_{name}", "Bool") for name in tree.units
        }
        self.is_boolean: dict[str, Formula] = {
            name: domain == "boolean" or declare(f"boolean_{name}", "Bool") for name in tree.inputs
        }
        self.points: list[Contributions] = []

    def Root(self, term: networks.Root) -> str:
        return self.tree.network.output

    def Parent(self, term: networks.Parent) -> str:
        return self.tree.parent[self(term.child)]

    def Same(self, term: networks.Same) -> bool:
        return bool(self(term.left) == self(term.right))

    def Weight(self, term: networks.Weight) -> str:
        return self.weight[self(term.x)]

    def Monotone(self, term: networks.Monotone) -> Formula:
        return and_(f"(>= {weight} 0.0)" for weight in self.weight.values())

    def IsBoolean(self, term: networks.IsBoolean) -> Formula:
        return self.is_boolean[self(term.x)]

    def InputsSymbol(self, symbol: networks.InputsSymbol) -> Members:
        """A member is left to the solver only where the goal does not settle it outright."""
        lower, upper = set_bounds(symbol, self.goal.truth, self.values.keys())
        members: Members = {}
        for x in self.tree.inputs:
            if any(self(bound)[x] is True for bound in lower):
                members[x] = True
            else:
                is_possible = all(self(bound)[x] is not False for bound in upper)
                members[x] = is_possible and self.script.declare(f"has_{x}", "Bool")
        return members

    def Listed(self, term: networks.Listed) -> Members:
        return self._exactly([self(member) for member in term.members])

    def Descendants(self, term: networks.Descendants) -> Members:
        return self._exactly(self.tree.below[self(term.unit)])

    def Children(self, term: networks.Children) -> Members:
        return self._exactly(self.tree.units[self(term.unit)].weights)

    def Where(self, term: networks.Where) -> Members:
        return {x: self.bind({term.x.name: x})(term.condition) for x in self.tree.inputs}

    def Member(self, term: networks.Member) -> Any:
        return self(term.inputs)[self(term.x)]

    def Subset(self, term: networks.Subset) -> Formula:
        smaller, larger = self(term.smaller), self(term.larger)
        return and_(implies(smaller[x], larger[x]) for x in smaller)

    def AssignmentSymbol(self, term: object = None) -> Contributions:
        point = {}
        for x in self.tree.inputs:
            if self.domain == "boolean":
                point[x] = ite(self.script.declare(x, "Bool"), self.weight[x], ZERO)
            else:
                point[x] = self.script.declare(x, "Real")
                self.script.require(share_of(point[x], self.weight[x], self.is_boolean[x]))
        self.points.append(point)
        return point

    def FamilySymbol(self, term: networks.FamilySymbol) -> dict[str, Contributions]:
        return {x: self.AssignmentSymbol() for x in self.tree.inputs}

    def Chosen(self, term: networks.Chosen) -> Any:
        return self(term.family)[self(term.x)]

    def Uniform(self, term: networks.Uniform) -> Contributions:
        return {x: ite(self(term.level), self.weight[x], ZERO) for x in self.tree.inputs}

    def Mix(self, term: networks.Mix) -> Contributions:
        return _mix(self(term.inputs), self(term.inside), self(term.outside))

    def Coincide(self, term: networks.Coincide) -> Formula:
        left, right = self(term.left), self(term.right)
        return and_(implies(has, equal(left[x], right[x])) for x, has in self(term.on).items())

    def Fires(self, term: networks.Fires) -> str:
        return self._fires(self(term.unit), self(term.at), self.script.named)

    def Agree(self, term: projections.Agree) -> Formula:
        onto = self(term.left.onto)

        def agree_at(point: Contributions, name: Callable[[str], str]) -> Formula:
            left, right = (
                self._fires(self(side.unit), _mix(onto, point, self(side.at)), name)
                if isinstance(side, Projection)
                else self(side)
                for side in term.parts
            )
            return equal(left, right)

        if self.goal.wanted[id(term)] == {False}:  # the solver may pick the point that fails
            return agree_at(self.AssignmentSymbol(), self.script.named)
        free = [x for x in self.tree.inputs if onto[x] is not False]
        if self.domain == "boolean" or not free:
            corners = product(*([ZERO, self.weight[x]] for x in free))
            return and_(
                agree_at(dict(zip(free, c, strict=True)), self.script.named) for c in corners
            )
        bound = {x: self.script.fresh(x) for x in free}
        in_range = and_(share_of(bound[x], self.weight[x], self.is_boolean[x]) for x in free)
        variables = " ".join(f"({name} Real)" for name in bound.values())
        return f"(forall ({variables}) {text(implies(in_range, agree_at(bound, str)))})"

    def Completes(self, loop: loops.Completes) -> Formula:
        p, stops = self(loop.start), []
        for k, is_visited in self(loop.over).items():
            if is_visited is not False:
                turn = self.bind({loop.p.name: p, loop.k.name: k})
                stops.append(and_([is_visited, turn(loop.stop)]))
                p = _mix(dict.fromkeys(p, is_visited), turn(loop.step), p)
        return not_(or_(stops))

    def _exactly(self, members: Collection[str]) -> Members:
        return {x: x in members for x in self.tree.inputs}

    def _fires(self, unit: str, point: Contributions, name: Callable[[str], str]) -> str:
        weighted_sum = total(
            point.get(source) or ite(self._fires(source, point, name), self.weight[source], ZERO)
            for source in self.tree.units[unit].weights
        )
        threshold = self.threshold[unit]
        comparison = ite(self.is_strict[unit], f"(> sum {threshold})", f"(>= sum {threshold})")
        return name(f"(let ((sum {weighted_sum})) {comparison})")


def _mix(members: Members, inside: Contributions, outside: Contributions) -> Contributions:
    taken = {x: ite(has, inside[x], outside[x]) for x, has in members.items() if has is not False}
    return outside | taken
