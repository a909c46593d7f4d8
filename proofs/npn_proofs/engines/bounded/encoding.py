"""A goal on one tree shape, with every weight, threshold and value left to the solver.

The shape is known, and so are the chosen inputs and units. So whatever depends on them alone is
worked out here, and only the numbers reach the solver.
"""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import product

from npn_proofs.engines.bounded.shapes import other_networks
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
from npn_spec.language import logic, loops, networks, projections, quantifiers, rows
from npn_spec.language.projections import Projection
from npn_spec.language.tree import Tree

ONE = "1.0"
_MOST_BITS_BY_CASES = 3


class ShapeEncoder(Encoder):
    refuses = dict.fromkeys(rows.TERMS, "a search of trees cannot take a given model or an integer")

    def __init__(self, goal: Goal, tree: Tree, domain: Domain, places: Mapping[str, str]) -> None:
        """`places` gives the name of each chosen input and unit, and another network's outline."""
        super().__init__(places)
        self.goal, self.tree, self.domain = goal, tree, domain
        self._declare_numbers()
        self.is_boolean: dict[str, Formula] = dict.fromkeys(tree.inputs, True)
        if domain == "real":
            self.is_boolean = {x: self.script.declare(f"boolean_{x}", "Bool") for x in tree.inputs}
        self.others: dict[tuple[str, str], ShapeEncoder] = {}
        """For each other network that has been met, by its name and outline."""
        self.points: list[Contributions] = []
        """Every assignment that has been left to the solver."""
        self._holds_values = domain == "boolean" or goal.reads_values
        self.has_products = domain == "real" and goal.reads_values
        """Whether weights are multiplied by real inputs."""
        self.at_one = {x: ONE if self._holds_values else self.weight[x] for x in tree.inputs}
        """What a point holds for an input at 1. Contributions keep a query about reals linear,
        but a few terms need the values themselves."""
        self._is_quantified = False
        """Under a quantifier, a formula cannot be given a name of its own."""

    def _declare_numbers(self) -> None:
        """Another network gets its own here, and so forgets all that was written with ours."""
        tree, declare = self.tree, self.script.declare
        self.weight = {name: declare(f"w_{name}", "Real") for name in tree.parent}
        self.threshold = {name: declare(f"t_{name}", "Real") for name in tree.units}
        self._picked: dict[int, Contributions] = {}
        """The results of `_point_picked_for`, by the id of the term."""
        self._outputs: dict[tuple[object, ...], str] = {}
        """The results of `_fires`, which hold only for these weights and thresholds."""
        # Over boolean inputs a strict unit equals a plain one with a slightly higher threshold.
        self.is_strict: dict[str, Formula] = dict.fromkeys(tree.units, False)
        if self.domain == "real":
            self.is_strict = {name: declare(f"strict_{name}", "Bool") for name in tree.units}

    def other(self, network: networks.NetworkSymbol) -> ShapeEncoder:
        """An encoder with the same inputs and script, but with that network's tree and numbers."""
        outline = self.values[network.name]
        key = network.name, outline
        if key not in self.others:
            other = self.others[key] = self.bind({})
            other.tree = other_networks(len(self.tree.inputs), self.domain)[outline]
            other._outer = None
            other._declare_numbers()
        return self.others[key]

    def And(self, term: logic.And) -> Formula:
        """Beside products an equation is written as one, so that a solver can substitute it."""
        if self.has_products:
            match term.operands:
                case (logic.AtLeast(a, b), logic.AtLeast(c, d)) if a is d and b is c:
                    return equal(self(a), self(b))
        return super().And(term)

    # The parts of the network

    def Root(self, term: networks.Root) -> str:
        return self.tree.network.output

    def Parent(self, term: networks.Parent) -> str:
        child = self(term.child)
        return self.tree.parent.get(child, child)

    def Meeting(self, term: networks.Meeting) -> str:
        both = {self(term.left), self(term.right)}
        return next(unit for unit in self.tree.units if both <= self.tree.below[unit])

    def Toward(self, term: networks.Toward) -> str:
        unit, x = self(term.unit), self(term.x)
        lower = (each for each in self.tree.units[unit].weights if each in self.tree.units)
        return next((each for each in lower if x in self.tree.below[each]), unit)

    def Holds(self, term: networks.Holds) -> Formula:
        return self(term.outer) in self.tree.upward(self(term.inner))

    def EveryUnit(self, term: networks.EveryUnit) -> Formula:
        held = (g for g in self.tree.units if self(term.top) in self.tree.upward(g))
        return and_(self.bind({term.g.name: g})(term.condition) for g in held)

    def Same(self, term: networks.Same) -> Formula:
        return self(term.left) == self(term.right)

    def Weight(self, term: networks.Weight) -> str:
        return self.weight.get(self(term.x), ONE)

    def Threshold(self, term: networks.Threshold) -> str:
        return self.threshold[self(term.unit)]

    def IsOr(self, term: networks.IsOr) -> Formula:
        unit = self(term.unit)
        alone = (self._passes(unit, self.weight[s]) for s in self.tree.units[unit].weights)
        return and_([self._reads_only_bits(unit), not_(self._passes(unit, ZERO)), *alone])

    def IsAnd(self, term: networks.IsAnd) -> Formula:
        unit = self(term.unit)
        weights = [self.weight[source] for source in self.tree.units[unit].weights]
        short = (self._passes(unit, f"(- {total(weights)} {each})") for each in weights)
        whole = self._passes(unit, total(weights))
        return and_([self._reads_only_bits(unit), whole, *map(not_, short)])

    def _reads_only_bits(self, unit: str) -> Formula:
        sources = self.tree.units[unit].weights
        return and_(self.is_boolean[x] for x in sources if x not in self.tree.units)

    def Monotone(self, term: networks.Monotone) -> Formula:
        return and_(f"(>= {weight} 0.0)" for weight in self.weight.values())

    def IsBoolean(self, term: networks.IsBoolean) -> Formula:
        return self.is_boolean[self(term.x)]

    # Sets of inputs

    def InputsSymbol(self, symbol: networks.InputsSymbol) -> Members:
        """A member is left to the solver only where the goal does not settle it outright."""
        lower, upper = set_bounds(symbol, self.goal.truth, self.values.keys())
        least, most = list(map(self, lower)), list(map(self, upper))
        members: Members = {}
        for x in self.tree.inputs:
            if any(bound[x] is True for bound in least):
                members[x] = True
            elif any(bound[x] is False for bound in most):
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
        return {x: self.condition_at(term, x) for x in self.tree.inputs}

    def Member(self, term: networks.Member) -> Formula:
        return self(term.inputs)[self(term.x)]

    def Subset(self, term: networks.Subset) -> Formula:
        possible = {x: has for x, has in self(term.smaller).items() if has is not False}
        return and_(implies(has, self._has(term.larger, x)) for x, has in possible.items())

    def _has(self, inputs: networks.Inputs, x: str) -> Formula:
        if isinstance(inputs, networks.Where):
            return self.condition_at(inputs, x)
        return self(inputs)[x]

    def Size(self, term: networks.Size) -> str:
        return total(ite(has, ONE, ZERO) for has in self(term.inputs).values())

    def SetWeight(self, term: networks.SetWeight) -> str:
        return total(ite(has, self.weight[x], ZERO) for x, has in self(term.inputs).items())

    def SomeSet(self, term: quantifiers.SomeSet) -> Formula:
        """The solver picks the set, if one set is all that the goal needs. Else each is tried."""
        inputs = self.tree.inputs
        sets: Iterable[Sequence[Formula]] = product([False, True], repeat=len(inputs))
        if not self.goal.can_help(term, False) and not self._is_quantified:
            sets = [[self.script.declare(f"has_{x}", "Bool") for x in inputs]]
        every = (dict(zip(inputs, each, strict=True)) for each in sets)
        return or_(self.bind({term.members.name: each})(term.condition) for each in every)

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
                point[x] = ite(self.script.declare(x, "Bool"), self.at_one[x], ZERO)
            else:
                point[x] = self.script.declare(x, "Real")
                self.script.require(share_of(point[x], self.at_one[x], self.is_boolean[x]))
        self.points.append(point)
        return point

    def _point_picked_for(self, term: logic.Truth) -> Contributions:
        """The point at which the solver shows that `term` has the value that helps the goal.

        Only one placement has to meet the goal, so all can share it. But a term with a bound
        variable stands several times in one placement, and each time needs its own.
        """
        if not term.free <= self.goal.fixed_names:
            return self._any_point()
        if id(term) not in self._picked:
            self._picked[id(term)] = self._any_point()
        return self._picked[id(term)]

    def Chosen(self, term: networks.Chosen) -> Contributions:
        return self(term.family)[self(term.x)]

    def Uniform(self, term: networks.Uniform) -> Contributions:
        return {x: ite(self(term.level), self.at_one[x], ZERO) for x in self.tree.inputs}

    def Mix(self, term: networks.Mix) -> Contributions:
        return _mix(self(term.inputs), self(term.inside), self(term.outside))

    def Opposite(self, term: networks.Opposite) -> Contributions:
        """A corner gives a corner, with the text that it has elsewhere, so formulas are shared."""

        def opposite(one: str, share: str) -> str:
            return {ZERO: one, one: ZERO}.get(share, f"(- {one} {share})")

        return {x: opposite(self.at_one[x], share) for x, share in self(term.of).items()}

    def Level(self, term: networks.Level) -> Contributions:
        number = self(term.number)
        bit = ite(f"(>= {number} 0.5)", ONE, ZERO)
        real = ite(f"(<= {number} 0.0)", ZERO, ite(f"(>= {number} 1.0)", ONE, number))
        return {x: ite(self.is_boolean[x], bit, real) for x in self.tree.inputs}

    def Value(self, term: networks.Value) -> str:
        return self(term.at)[self(term.x)]

    def Coincide(self, term: networks.Coincide) -> Formula:
        left, right = self(term.left), self(term.right)

        def is_alike(x: str) -> Formula:
            is_idle = self._holds_values and equal(self.weight[x], ZERO)
            return or_([is_idle, equal(left[x], right[x])])

        return and_(implies(has, is_alike(x)) for x, has in self(term.on).items())

    def Fires(self, term: networks.Fires) -> Formula:
        return self._fires(self(term.unit), self(term.at))

    def Total(self, term: networks.Total) -> str:
        bits, reals = self._sources(self(term.unit), self(term.at))
        return total([*reals, *(ite(bit, self.weight[s], ZERO) for s, bit in bits.items())])

    def FiresChanged(self, term: networks.FiresChanged) -> Formula:
        weights = zip(term.weighted, term.weights, strict=True)
        thresholds = zip(term.shifted, term.thresholds, strict=True)
        variant = self.bind({})
        variant._outputs = {}  # since its numbers differ
        variant.weight = self.weight | {self(place): self(new) for place, new in weights}
        variant.threshold = self.threshold | {self(unit): self(new) for unit, new in thresholds}
        return variant._fires(self(term.unit), self(term.at))

    def OtherFires(self, term: networks.OtherFires) -> Formula:
        other = self.other(term.network).bind({})
        other._is_quantified = self._is_quantified
        return other._fires(other.tree.network.output, self(term.at))

    def OfOther(self, term: networks.OfOther) -> Formula:
        return self.other(term.network)(term.truth)

    def Count(self, term: quantifiers.Count) -> str:
        at_each = (self.bind({term.p.name: p}) for p in self._corners(self.tree.inputs))
        return total(_one_if(encoder(term.condition)) for encoder in at_each)

    def _corners(self, free: Sequence[str]) -> Iterator[Contributions]:
        for corner in product(*([ZERO, self.at_one[x]] for x in free)):
            yield dict(zip(free, corner, strict=True))

    def SomeAssignment(self, term: quantifiers.SomeAssignment) -> Formula:
        def fails_at(encoder: ShapeEncoder, point: Contributions) -> Formula:
            return not_(encoder.bind({term.p.name: point})(term.condition))

        if not self.goal.can_help(term, False):
            return not_(fails_at(self, self._point_picked_for(term)))
        # The points at hand add nothing to the meaning, but they spare z3 the search for them.
        at_hand = [fails_at(self, point) for point in list(self.points)]
        return not_(and_([*at_hand, self._for_all(self.tree.inputs, fails_at)]))

    def Agree(self, term: projections.Agree) -> Formula:
        def agree_at(encoder: ShapeEncoder, point: Contributions) -> Formula:
            def output(side: Projection | logic.Truth) -> Formula:
                if isinstance(side, logic.Truth):
                    return self(side)
                return encoder._fires(self(side.unit), _mix(self(side.onto), point, self(side.at)))

            return equal(output(term.left), output(term.right))

        if not self.goal.can_help(term, True):
            return agree_at(self, self._point_picked_for(term))
        free = [x for x, is_free in self(term.left.onto).items() if is_free is not False]
        return self._for_all(free, agree_at)

    def _for_all(
        self, free: Sequence[str], holds_at: Callable[[ShapeEncoder, Contributions], Formula]
    ) -> Formula:
        """For all values of these inputs: at every corner, or over the reals by a quantifier."""
        if self.domain == "boolean" or not free:
            return and_(holds_at(self, corner) for corner in self._corners(free))
        point = {x: self.script.fresh(x) for x in free}
        in_range = and_(share_of(point[x], self.at_one[x], self.is_boolean[x]) for x in free)
        inside = self.bind({})
        inside._is_quantified = True
        variables = " ".join(f"({name} Real)" for name in point.values())
        return f"(forall ({variables}) {text(implies(in_range, holds_at(inside, point)))})"

    def Completes(self, loop: loops.Completes) -> Formula:
        """The loop unrolled in the order of the inputs."""
        p, stops = self(loop.start), []
        for k, is_visited in self(loop.over).items():
            if is_visited is not False:
                turn = self.bind({loop.p.name: p, loop.k.name: k})
                stops.append(and_([is_visited, turn(loop.stop)]))
                p = _mix(dict.fromkeys(p, is_visited), turn(loop.step), p)
        return not_(or_(stops))

    def _sources(self, unit: str, point: Contributions) -> tuple[dict[str, str], list[str]]:
        """Whether each of the unit's bits is on, and what each of its other sources adds."""
        bits, reals = {}, []
        for source in self.tree.units[unit].weights:
            if source in self.tree.units:
                bits[source] = self._fires(source, point)
            elif self.domain == "boolean":
                bits[source] = text(equal(point[source], ONE))
            elif self.has_products:
                reals.append(f"(* {self.weight[source]} {point[source]})")
            else:
                reals.append(point[source])
        return bits, reals

    def _fires(self, unit: str, point: Contributions) -> str:
        """Many points agree on the inputs below the unit, and it is written once for them all."""
        key = unit, self._is_quantified, *map(point.get, self.tree.below[unit])
        if key not in self._outputs:
            self._outputs[key] = self._new_output(unit, point)
        return self._outputs[key]

    def _new_output(self, unit: str, point: Contributions) -> str:
        """To keep the query short it gets a name, if it can."""
        bits, reals = self._sources(unit, point)
        weights = tuple(self.weight[source] for source in bits)
        given = " ".join(f"(bit{k} {bit})" for k, bit in enumerate(bits.values()))
        body = _comparison(self.threshold[unit], self.is_strict[unit], weights, "reals")
        formula = f"(let ((reals {total(reals)}) {given}) {body})"
        return formula if self._is_quantified else self.script.named(formula)

    def _passes(self, unit: str, sum: str) -> str:
        return _comparison(self.threshold[unit], self.is_strict[unit], (), sum)


@lru_cache(maxsize=1024)
def _comparison(threshold: str, is_strict: Formula, weights: tuple[str, ...], sum: str) -> str:
    """Whether `sum` reaches the threshold, once the k-th weight is added if `bit{k}` is true.

    A few bits are taken case by case. Then all points share the same comparisons, and z3 sees
    without arithmetic that like bits give like outputs.
    """
    if not weights:
        return ite(is_strict, f"(> {sum} {threshold})", f"(>= {sum} {threshold})")
    if len(weights) > _MOST_BITS_BY_CASES:
        terms = (ite(f"bit{k}", weight, ZERO) for k, weight in enumerate(weights))
        return _comparison(threshold, is_strict, (), total([sum, *terms]))
    on, off = (
        _comparison(threshold, is_strict, weights[:-1], each)
        for each in (total([sum, weights[-1]]), sum)
    )
    return ite(f"bit{len(weights) - 1}", on, off)


def _one_if(formula: Formula) -> str:
    """A negation is written as a difference, so that the two cancel with no search."""
    if isinstance(formula, str) and formula.startswith("(not "):
        return f"(- 1.0 {_one_if(formula.removeprefix('(not ').removesuffix(')'))})"
    return ite(formula, ONE, ZERO)


def _mix(members: Members, inside: Contributions, outside: Contributions) -> Contributions:
    taken = {x: ite(has, inside[x], outside[x]) for x, has in members.items() if has is not False}
    return outside | taken
