"""What a term means on one concrete network, in exact arithmetic and without a solver.

This is the definition. Each engine's encoding is tested against it, and each witness must pass it.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from npn_spec.language import logic, loops, networks, projections
from npn_spec.language.base import Interpreter
from npn_spec.language.projections import Projection
from npn_spec.language.representatives import representatives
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


class Meaning(Interpreter):
    """Inputs and units are names, sets are frozensets, and assignments are dicts."""

    tree: Tree

    def __init__(self, tree: Tree | None, values: Mapping[str, Any]) -> None:
        super().__init__(values)
        if tree is not None:
            self.tree = tree

    def And(self, term: logic.And) -> bool:
        return all(map(self, term.operands))

    def Or(self, term: logic.Or) -> bool:
        return any(map(self, term.operands))

    def Not(self, term: logic.Not) -> bool:
        return not self(term.operand)

    def Iff(self, term: logic.Iff | networks.Same) -> Any:
        return self(term.left) == self(term.right)

    Same = Iff

    def AtLeast(self, term: logic.AtLeast) -> Any:
        return self(term.left) >= self(term.right)

    def Literal(self, term: logic.Literal) -> Fraction:
        return term.value

    def Sum(self, term: logic.Sum) -> Any:
        return self(term.left) + self(term.right)

    def Product(self, term: logic.Product) -> Any:
        return self(term.left) * self(term.right)

    def Pick(self, term: logic.Pick) -> Any:
        return self(term.if_true if self(term.condition) else term.if_false)

    def Root(self, term: networks.Root) -> str:
        return self.tree.network.output

    def Parent(self, term: networks.Parent) -> str:
        return self.tree.parent[self(term.child)]

    def Weight(self, term: networks.Weight) -> Fraction:
        return self.tree.weight[self(term.x)]

    def Monotone(self, term: networks.Monotone) -> bool:
        return all(weight >= 0 for weight in self.tree.weight.values())

    def IsBoolean(self, term: networks.IsBoolean) -> bool:
        return self(term.x) in self.tree.booleans

    def Listed(self, term: networks.Listed) -> frozenset[str]:
        return frozenset(map(self, term.members))

    def Descendants(self, term: networks.Descendants) -> frozenset[str]:
        return self.tree.below[self(term.unit)]

    def Children(self, term: networks.Children) -> frozenset[str]:
        return frozenset(self.tree.inputs).intersection(self.tree.units[self(term.unit)].weights)

    def Where(self, term: networks.Where) -> frozenset[str]:
        name = term.x.name
        return frozenset(x for x in self.tree.inputs if self.bind({name: x})(term.condition))

    def Member(self, term: networks.Member) -> bool:
        return self(term.x) in self(term.inputs)

    def Subset(self, term: networks.Subset) -> Any:
        return self(term.smaller) <= self(term.larger)

    def Uniform(self, term: networks.Uniform) -> Point:
        return dict.fromkeys(self.tree.inputs, int(self(term.level)))

    def Mix(self, term: networks.Mix) -> Point:
        inside = self(term.inside)
        return {**self(term.outside), **{x: inside[x] for x in self(term.inputs)}}

    def Chosen(self, term: networks.Chosen) -> Any:
        return self(term.family)[self(term.x)]

    def Coincide(self, term: networks.Coincide) -> bool:
        left, right = self(term.left), self(term.right)
        return all(left[x] == right[x] for x in self(term.on) if self.tree.weight[x])

    def Fires(self, term: networks.Fires) -> bool:
        return self.tree.fires(self(term.unit), self(term.at))

    def Agree(self, term: projections.Agree) -> bool:
        free = self(term.left.onto)
        sides = [side for side in term.parts if isinstance(side, Projection)]
        views = [(self(side.unit), self(side.at)) for side in sides]
        fixed = {self(side) for side in term.parts if not isinstance(side, Projection)}

        def points() -> Iterator[Point]:
            yield from (dict.fromkeys(free, end) for end in (0, 1))  # these often settle it
            yield from representatives(self.tree, free, views)

        return all(
            len(fixed | {self.tree.fires(unit, {**at, **point}) for unit, at in views}) == 1
            for point in points()
        )

    def Completes(self, loop: loops.Completes) -> bool:
        p = self(loop.start)
        for k in self.tree.inputs:
            if k in self(loop.over):
                turn = self.bind({loop.p.name: p, loop.k.name: k})
                if turn(loop.stop):
                    return False
                p = turn(loop.step)
        return True
