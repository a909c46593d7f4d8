"""What a term means on one concrete case, in exact arithmetic and without a solver.

This is the definition. Each engine's encoding is tested against it, and each witness must pass it.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import partial
from itertools import product
from typing import Any

from npn.errors import InvalidInput
from npn.model.units import Unit
from npn_spec.language import logic, loops, networks, projections, quantifiers, rows
from npn_spec.language.interpreter import Interpreter
from npn_spec.language.projections import Projection
from npn_spec.language.regions import holds_somewhere
from npn_spec.language.representatives import View, representatives
from npn_spec.language.statement import Statement
from npn_spec.language.tree import Point, Tree


@dataclass(frozen=True)
class Instance:
    """A network, unless the claim has none, and a value for each of the claim's choices."""

    tree: Tree | None
    choices: Mapping[str, Any]

    def meaning(self) -> Meaning:
        return Meaning(self.tree, self.choices)

    def failed_premises(self, statement: Statement) -> list[str]:
        meaning = self.meaning()
        return [name for name, premise in statement.premises.items() if not meaning(premise)]

    def failed_clauses(self, statement: Statement) -> list[str]:
        meaning = self.meaning()
        return [name for name, clause in statement.clauses.items() if not meaning(clause)]


def _corners(names: Sequence[str]) -> Iterator[Point]:
    return (dict(zip(names, c, strict=True)) for c in product((0, 1), repeat=len(names)))


class Meaning(Interpreter[bool, Fraction, str, frozenset[str], Point]):
    """Inputs and units are names, sets are frozensets, and assignments and rows are dicts."""

    tree: Tree

    def __init__(self, tree: Tree | None, values: Mapping[str, Any]) -> None:
        super().__init__(values)
        if tree is not None:
            self.tree = tree

    # Truths and numbers

    def And(self, term: logic.And) -> bool:
        return all(self(operand) for operand in term.operands)

    def Or(self, term: logic.Or) -> bool:
        return any(self(operand) for operand in term.operands)

    def Not(self, term: logic.Not) -> bool:
        return not self(term.operand)

    def Iff(self, term: logic.Iff) -> bool:
        return self(term.left) == self(term.right)

    def AtLeast(self, term: logic.AtLeast) -> bool:
        return self(term.left) >= self(term.right)

    def Literal(self, term: logic.Literal) -> Fraction:
        return term.value

    def Sum(self, term: logic.Sum) -> Fraction:
        return self(term.left) + self(term.right)

    def Product(self, term: logic.Product) -> Fraction:
        return self(term.left) * self(term.right)

    def Pick(self, term: logic.Pick) -> Fraction:
        return self(term.if_true if self(term.condition) else term.if_false)

    # Given models and their rows. A cell that is a truth holds 0 or 1.

    def Setting(self, term: rows.Setting) -> dict[str, Fraction]:
        value: Any = self(term.value)
        return {**self(term.row), term.column: Fraction(value)}

    def Bit(self, term: rows.Bit) -> bool:
        return bool(self(term.row)[term.column] == 1)

    def NumericClass(self, term: rows.NumericClass) -> Fraction:
        return self(term.value)

    def BitOrEmpty(self, term: rows.BitOrEmpty) -> bool:
        return self(term.bit) and not self(term.is_empty)

    def Cell(self, term: rows.Cell) -> Fraction:
        return Fraction(self(term.row)[term.column])

    def Label(self, term: rows.Label) -> bool:
        return term.model.outcome(self(term.row)) == term.outcome

    def SameClass(self, term: rows.SameClass) -> bool:
        left, right = (each.model.outcome(self(each.row)) for each in (term.left, term.right))
        return left == right

    def Score(self, term: rows.Score) -> Fraction:
        return term.model.score(self(term.row), term.index)

    def Within(self, term: rows.Within) -> bool:
        return term.model.admits(self(term.row))

    # The parts of the network

    def Root(self, term: networks.Root) -> str:
        return self.tree.network.output

    def Parent(self, term: networks.Parent) -> str:
        child = self(term.child)
        return self.tree.parent.get(child, child)

    def Meeting(self, term: networks.Meeting) -> str:
        above = self.tree.upward(self(term.left))[1:]
        return next(unit for unit in above if self(term.right) in self.tree.below[unit])

    def Toward(self, term: networks.Toward) -> str:
        unit, above = self(term.unit), self.tree.upward(self(term.x))[1:]
        return next((each for each in above if self.tree.parent.get(each) == unit), unit)

    def Holds(self, term: networks.Holds) -> bool:
        return self(term.outer) in self.tree.upward(self(term.inner))

    def EveryUnit(self, term: networks.EveryUnit) -> bool:
        held = (g for g in self.tree.units if self(term.top) in self.tree.upward(g))
        return all(self.bind({term.g.name: g})(term.condition) for g in held)

    def Same(self, term: networks.Same) -> bool:
        return self(term.left) == self(term.right)

    def Weight(self, term: networks.Weight) -> Fraction:
        return self.tree.weight.get(self(term.x), Fraction(1))

    def Threshold(self, term: networks.Threshold) -> Fraction:
        return self.tree.units[self(term.unit)].threshold

    def IsOr(self, term: networks.IsOr) -> bool:
        unit, passes = self(term.unit), self.tree.passes
        weights = self.tree.units[unit].weights.values()
        is_or = not passes(unit, Fraction(0)) and all(passes(unit, each) for each in weights)
        return is_or and self._reads_only_bits(unit)

    def IsAnd(self, term: networks.IsAnd) -> bool:
        unit, passes = self(term.unit), self.tree.passes
        weights = self.tree.units[unit].weights.values()
        whole = Fraction(sum(weights))
        is_and = passes(unit, whole) and not any(passes(unit, whole - each) for each in weights)
        return is_and and self._reads_only_bits(unit)

    def _reads_only_bits(self, unit: str) -> bool:
        bits = self.tree.booleans.union(self.tree.units)
        return bits.issuperset(self.tree.units[unit].weights)

    def Monotone(self, term: networks.Monotone) -> bool:
        return all(weight >= 0 for weight in self.tree.weight.values())

    def IsBoolean(self, term: networks.IsBoolean) -> bool:
        return self(term.x) in self.tree.booleans

    # Sets of inputs

    def Listed(self, term: networks.Listed) -> frozenset[str]:
        return frozenset(self(member) for member in term.members)

    def Descendants(self, term: networks.Descendants) -> frozenset[str]:
        return self.tree.below[self(term.unit)]

    def Children(self, term: networks.Children) -> frozenset[str]:
        return frozenset(self.tree.inputs).intersection(self.tree.units[self(term.unit)].weights)

    def Where(self, term: networks.Where) -> frozenset[str]:
        return frozenset(x for x in self.tree.inputs if self.condition_at(term, x))

    def Member(self, term: networks.Member) -> bool:
        return self(term.x) in self(term.inputs)

    def Subset(self, term: networks.Subset) -> bool:
        if isinstance(term.larger, networks.Where):
            return all(self.condition_at(term.larger, x) for x in sorted(self(term.smaller)))
        return self(term.smaller) <= self(term.larger)

    def Size(self, term: networks.Size) -> Fraction:
        return Fraction(len(self(term.inputs)))

    def SetWeight(self, term: networks.SetWeight) -> Fraction:
        return sum((self.tree.weight[x] for x in self(term.inputs)), Fraction(0))

    def SomeSet(self, term: quantifiers.SomeSet) -> bool:
        every = (frozenset(x for x in c if c[x]) for c in _corners(self.tree.inputs))
        return any(self.bind({term.members.name: each})(term.condition) for each in every)

    # Assignments, and what the network does with them

    def Uniform(self, term: networks.Uniform) -> Point:
        return dict.fromkeys(self.tree.inputs, int(self(term.level)))

    def Level(self, term: networks.Level) -> Point:
        number = self(term.number)
        bit, real = Fraction(2 * number >= 1), min(max(number, Fraction(0)), Fraction(1))
        return {x: bit if x in self.tree.booleans else real for x in self.tree.inputs}

    def Value(self, term: networks.Value) -> Fraction:
        return self(term.at)[self(term.x)] * Fraction(1)

    def Mix(self, term: networks.Mix) -> Point:
        inside = self(term.inside)
        return {**self(term.outside), **{x: inside[x] for x in self(term.inputs)}}

    def Opposite(self, term: networks.Opposite) -> Point:
        return {x: -value + 1 for x, value in self(term.of).items()}

    def Chosen(self, term: networks.Chosen) -> Point:
        return self(term.family)[self(term.x)]

    def Coincide(self, term: networks.Coincide) -> bool:
        left, right = self(term.left), self(term.right)
        return all(left[x] == right[x] for x in self(term.on) if self.tree.weight[x] != 0)

    def Fires(self, term: networks.Fires) -> bool:
        return self.tree.fires(self(term.unit), self(term.at))

    def Total(self, term: networks.Total) -> Fraction:
        return self.tree.total(self(term.unit), self(term.at))

    def FiresChanged(self, term: networks.FiresChanged) -> bool:
        tree = self.tree
        for place, weight in zip(term.weighted, term.weights, strict=True):
            if self(place) in tree.parent:
                old = tree.units[tree.parent[self(place)]]
                weights = {**old.weights, self(place): self(weight)}
                tree = tree.with_unit(Unit(old.name, weights, old.threshold))
        for unit, threshold in zip(term.shifted, term.thresholds, strict=True):
            old = tree.units[self(unit)]
            tree = tree.with_unit(Unit(old.name, old.weights, self(threshold)))
        return tree.fires(self(term.unit), self(term.at))

    def OtherFires(self, term: networks.OtherFires) -> bool:
        other: Tree = self.values[term.network.name]
        return other.fires(other.network.output, self(term.at))

    def OfOther(self, term: networks.OfOther) -> bool:
        return Meaning(self.values[term.network.name], {})(term.truth)

    def Count(self, term: quantifiers.Count) -> Fraction:
        if len(self.tree.inputs) > (most := quantifiers.MAX_COUNTED_INPUTS):
            raise InvalidInput(f"count_assignments takes a network of at most {most} inputs")
        every = _corners(self.tree.inputs)
        return Fraction(sum(self.bind({term.p.name: p})(term.condition) for p in every))

    def SomeAssignment(self, term: quantifiers.SomeAssignment) -> bool:
        """Each corner first, which is quick. Then for each value of the bits, all real values."""

        def holds_at(fixed: Point, reals: Point) -> bool:
            return self.bind({term.p.name: {**fixed, **reals}})(term.condition)

        bits = [x for x in self.tree.inputs if x in self.tree.booleans]
        reals = [x for x in self.tree.inputs if x not in self.tree.booleans]
        if any(holds_at(corner, {}) for corner in _corners(self.tree.inputs)):
            return True
        return bool(reals) and any(
            holds_somewhere(reals, partial(holds_at, corner)) for corner in _corners(bits)
        )

    def Agree(self, term: projections.Agree) -> bool:
        def output(side: Projection | logic.Truth, point: Point) -> bool:
            if isinstance(side, Projection):
                return self.tree.fires(self(side.unit), {**self(side.at), **point})
            return self(side)

        points = self._points_that_decide(term)
        return all(output(term.left, point) == output(term.right, point) for point in points)

    def _points_that_decide(self, term: projections.Agree) -> Iterator[Point]:
        free = self(term.left.onto)
        yield from (dict.fromkeys(free, end) for end in (0, 1))  # quick, and they often differ
        sides = [side for side in (term.left, term.right) if isinstance(side, Projection)]
        views = [View(self(side.unit), self(side.at)) for side in sides]
        yield from representatives(self.tree, free, views)

    def Completes(self, loop: loops.Completes) -> bool:
        p = self(loop.start)
        for k in self.tree.inputs:
            if k in self(loop.over):
                turn = self.bind({loop.p.name: p, loop.k.name: k})
                if turn(loop.stop):
                    return False
                p = turn(loop.step)
        return True
