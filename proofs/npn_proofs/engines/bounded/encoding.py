"""A goal on one tree shape, with every weight, threshold and value left to the solver.

The shape is known, and so are the chosen inputs and units. So whatever depends on them alone is
worked out here, and only the numbers reach the solver.
"""

from __future__ import annotations

from collections.abc import Collection, Mapping
from itertools import product

from npn_proofs.smt.encoder import Contributions, Encoder, Members
from npn_proofs.smt.goals import Goal
from npn_proofs.smt.set_bounds import set_bounds
from npn_proofs.smt.text import (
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
from npn_spec.language import logic, loops, networks, projections, rows
from npn_spec.language.projections import Projection
from npn_spec.language.tree import Tree


class ShapeEncoder(Encoder):
    refuses = dict.fromkeys(rows.TERMS, "a search of trees cannot take a given model or an integer")

    def __init__(self, goal: Goal, tree: Tree, domain: Domain, places: Mapping[str, str]) -> None:
        """`places` gives the name of the input or unit that each such choice stands for."""
        super().__init__(places)
        self.goal, self.tree, self.domain = goal, tree, domain
        declare = self.script.declare
        self.weight = {name: declare(f"w_{name}", "Real") for name in tree.parent}
        self.threshold = {name: declare(f"t_{name}", "Real") for name in tree.units}
        # Over boolean inputs a strict unit equals a plain one with a slightly higher threshold.
        self.is_strict: dict[str, Formula] = dict.fromkeys(tree.units, False)
        self.is_boolean: dict[str, Formula] = dict.fromkeys(tree.inputs, True)
        if domain == "real":
            self.is_strict = {name: declare(f"strict_{name}", "Bool") for name in tree.units}
            self.is_boolean = {name: declare(f"boolean_{name}", "Bool") for name in tree.inputs}
        self.points: list[Contributions] = []
        """Every assignment that has been left to the solver."""

    # The parts of the network

    def Root(self, term: networks.Root) -> str:
        return self.tree.network.output

    def Parent(self, term: networks.Parent) -> str:
        return self.tree.parent[self(term.child)]

    def Same(self, term: networks.Same) -> Formula:
        return self(term.left) == self(term.right)

    def Weight(self, term: networks.Weight) -> str:
        return self.weight[self(term.x)]

    def Monotone(self, term: networks.Monotone) -> Formula:
        return and_(f"(>= {weight} 0.0)" for weight in self.weight.values())

    def IsBoolean(self, term: networks.IsBoolean) -> Formula:
        return self.is_boolean[self(term.x)]

    # Sets of inputs

    def InputsSymbol(self, symbol: networks.InputsSymbol) -> Members:
        """A member is left to the solver only where the goal does not settle it outright."""
        lower, upper = set_bounds(symbol, self.goal.truth, self.values.keys())
        members: Members = {}
        for x in self.tree.inputs:
            if any(self(bound)[x] is True for bound in lower):
                members[x] = True
            elif any(self(bound)[x] is False for bound in upper):
                members[x] = False
            else:
                members[x] = self.script.declare(f"has_{x}", "Bool")
        return members

    def Listed(self, term: networks.Listed) -> Members:
        return self._exactly([self(member) for member in term.members])

    def Descendants(self, term: networks.Descendants) -> Members:
        return self._exactly(self.tree.below[self(term.unit)])

    def Children(self, term: networks.Children) -> Members:
        return self._exactly(self.tree.units[self(term.unit)].weights)

    def Where(self, term: networks.Where) -> Members:
        return {x: self.bind({term.x.name: x})(term.condition) for x in self.tree.inputs}

    def Member(self, term: networks.Member) -> Formula:
        return self(term.inputs)[self(term.x)]

    def Subset(self, term: networks.Subset) -> Formula:
        smaller, larger = self(term.smaller), self(term.larger)
        return and_(implies(smaller[x], larger[x]) for x in smaller)

    def _exactly(self, members: Collection[str]) -> Members:
        return {x: x in members for x in self.tree.inputs}

    # Assignments, and what the network does with them

    def AssignmentSymbol(self, term: networks.AssignmentSymbol) -> Contributions:
        return self._any_point()

    def FamilySymbol(self, term: networks.FamilySymbol) -> dict[str, Contributions]:
        return {x: self._any_point() for x in self.tree.inputs}

    def _any_point(self) -> Contributions:
        point = {}
        for x in self.tree.inputs:
            if self.domain == "boolean":
                point[x] = ite(self.script.declare(x, "Bool"), self.weight[x], ZERO)
            else:
                point[x] = self.script.declare(x, "Real")
                self.script.require(share_of(point[x], self.weight[x], self.is_boolean[x]))
        self.points.append(point)
        return point

    def Chosen(self, term: networks.Chosen) -> Contributions:
        return self(term.family)[self(term.x)]

    def Uniform(self, term: networks.Uniform) -> Contributions:
        return {x: ite(self(term.level), self.weight[x], ZERO) for x in self.tree.inputs}

    def Mix(self, term: networks.Mix) -> Contributions:
        return _mix(self(term.inputs), self(term.inside), self(term.outside))

    def Coincide(self, term: networks.Coincide) -> Formula:
        left, right = self(term.left), self(term.right)
        return and_(implies(has, equal(left[x], right[x])) for x, has in self(term.on).items())

    def Fires(self, term: networks.Fires) -> Formula:
        return self._fires(self(term.unit), self(term.at))

    def Agree(self, term: projections.Agree) -> Formula:
        if not self.goal.can_help(term, True):
            return self._agree_at(term, self._any_point())
        free = [x for x, is_free in self(term.left.onto).items() if is_free is not False]
        if self.domain == "boolean" or not free:
            corners = product(*([ZERO, self.weight[x]] for x in free))
            return and_(self._agree_at(term, dict(zip(free, c, strict=True))) for c in corners)
        point = {x: self.script.fresh(x) for x in free}
        in_range = and_(share_of(point[x], self.weight[x], self.is_boolean[x]) for x in free)
        agree = self._agree_at(term, point, is_quantified=True)
        variables = " ".join(f"({name} Real)" for name in point.values())
        return f"(forall ({variables}) {text(implies(in_range, agree))})"

    def _agree_at(
        self, term: projections.Agree, point: Contributions, *, is_quantified: bool = False
    ) -> Formula:
        def output(side: Projection | logic.Truth) -> Formula:
            if isinstance(side, logic.Truth):
                return self(side)
            at = _mix(self(side.onto), point, self(side.at))
            return self._fires(self(side.unit), at, is_quantified=is_quantified)

        return equal(output(term.left), output(term.right))

    def Completes(self, loop: loops.Completes) -> Formula:
        """The loop unrolled in the order of the inputs."""
        p, stops = self(loop.start), []
        for k, is_visited in self(loop.over).items():
            if is_visited is not False:
                turn = self.bind({loop.p.name: p, loop.k.name: k})
                stops.append(and_([is_visited, turn(loop.stop)]))
                p = _mix(dict.fromkeys(p, is_visited), turn(loop.step), p)
        return not_(or_(stops))

    def _fires(self, unit: str, point: Contributions, *, is_quantified: bool = False) -> str:
        """To keep the query short it gets a name, unless `point` is under a quantifier."""
        terms = []
        for source in self.tree.units[unit].weights:
            if source in point:
                terms.append(point[source])
            else:
                fires = self._fires(source, point, is_quantified=is_quantified)
                terms.append(ite(fires, self.weight[source], ZERO))
        threshold = self.threshold[unit]
        comparison = ite(self.is_strict[unit], f"(> sum {threshold})", f"(>= sum {threshold})")
        formula = f"(let ((sum {total(terms)})) {comparison})"
        return formula if is_quantified else self.script.named(formula)


def _mix(members: Members, inside: Contributions, outside: Contributions) -> Contributions:
    taken = {x: ite(has, inside[x], outside[x]) for x, has in members.items() if has is not False}
    return outside | taken
