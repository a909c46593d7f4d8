"""Constructing cases that meet a statement's premises.

Drawing a network and choices blindly would almost never meet them. Here Hypothesis draws the
network, and each choice in turn is tried until the premises that it completes hold.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from random import Random
from typing import Any, TypeAlias

from hypothesis import reject
from hypothesis import strategies as st

from npn.data.table import InputType
from npn.network.model import Network
from npn.network.parts import Unit
from npn.network.tidy import renamed
from npn_proofs.sampled.networks import Pick, build_network, picker, rarely
from npn_proofs.set_bounds import set_bounds
from npn_spec.claims import Domain
from npn_spec.language import networks as terms
from npn_spec.language.base import NUMBERS, Symbol
from npn_spec.language.logic import Truth, TruthSymbol, all_of, conjuncts
from npn_spec.language.meaning import Instance, Meaning
from npn_spec.language.statement import Statement
from npn_spec.language.tree import Point, Tree

Stage: TypeAlias = tuple[Symbol | None, Truth]

MAX_LEAVES = 8
_NETWORKS, _RESTARTS, _POINTS = 30, 3, 8
_TYPES: dict[Domain, Sequence[InputType]] = {
    "boolean": ["boolean"],
    "real": ["real", "real", "boolean"],
}
_BETWEEN = [Fraction(n, 10) for n in (5, 5, 1, 2, 3, 7, 8, 9)]


def build_tree(pick: Pick, domain: Domain, *, monotone: bool) -> Tree:
    """Now and then with a zero weight, or a unit that is constant, strict or a mere copy."""
    count = pick(range(1 if rarely(pick, 5) else 5, MAX_LEAVES + 1))
    network = build_network(
        pick, count, _TYPES[domain], monotone=monotone, with_vote=rarely(pick, 3)
    )
    units = list(network.units)
    if rarely(pick, 8):
        position = pick(range(len(units)))
        unit = units[position]
        idle = {next(iter(unit.weights)): 0} if rarely(pick, 2) else {}
        units[position] = Unit(unit.name, {**unit.weights, **idle}, unit.threshold if idle else 0)
    if rarely(pick, 10):  # the bounded engine's shapes leave these out
        position, copy = pick(range(len(units))), f"u{len(units) + 1}"
        source = pick(list(units[position].weights))
        sign = 1 if monotone else pick((1, -1))
        reader = renamed(units[position], {source: copy})
        units[position : position + 1] = [Unit(copy, {source: sign}, int(sign > 0)), reader]
    strict = frozenset(unit.name for unit in units if domain == "real" and rarely(pick, 8))
    return Tree(Network(network.inputs, units, network.output), strict)


@st.composite
def instances(draw: st.DrawFn, statement: Statement, domain: Domain) -> Instance:
    """Instances in which every premise holds, most of them lively."""
    pick = picker(draw)
    wanted = statement.premise if rarely(pick, 8) else statement.premise & statement.lively
    monotone = any(isinstance(part, terms.Monotone) for part in conjuncts(wanted))
    tree = build_tree(pick, domain, monotone=monotone)
    random = Random(f"{draw(st.integers())} {tree}")  # Hypothesis often repeats one of the two
    stages = _stages(statement.choices, wanted)
    for _ in range(_NETWORKS):
        meaning = Meaning(tree, {})
        for _ in range(_RESTARTS):
            reached = _Construction(tree, random).advance(meaning, stages)
            if len(reached) == len(stages):
                return Instance(tree, reached[-1].values)
            if len(reached) < 2:  # the network itself is at fault
                break
        tree = build_tree(random.choice, domain, monotone=monotone)
    return reject()


def _stages(choices: Sequence[Symbol], wanted: Truth) -> list[Stage]:
    """Each choice, places first, with the premises that can be judged once it is made."""
    ordered = sorted(choices, key=lambda symbol: not isinstance(symbol, terms.Place))
    waiting, known, stages = list(conjuncts(wanted)), {NUMBERS}, []
    for symbol in [None, *ordered]:
        known |= set() if symbol is None else symbol.free
        stages.append((symbol, all_of(part for part in waiting if part.free <= known)))
        waiting = [part for part in waiting if not part.free <= known]
    return stages


class _Construction:
    def __init__(self, tree: Tree, random: Random) -> None:
        self._tree, self._random = tree, random
        self._earlier: list[Point] = []

    def advance(self, meaning: Meaning, stages: Sequence[Stage]) -> list[Meaning]:
        """The choices after each stage, up to the first whose premises could not be met."""
        reached: list[Meaning] = []
        for symbol, premise in stages:
            trials = self._trials(symbol, premise, reached[-1] if reached else meaning)
            if (found := next((trial for trial in trials if trial(premise)), None)) is None:
                break
            reached.append(found)
            if isinstance(symbol, terms.AssignmentSymbol):
                self._earlier.append(found(symbol))
        return reached

    def _trials(self, symbol: Symbol | None, premise: Truth, meaning: Meaning) -> Iterable[Meaning]:
        if symbol is None:
            return [meaning]
        values = self._candidates(symbol, premise, meaning)
        return (meaning.bind({symbol.name: value}) for value in values)

    def _candidates(self, symbol: Symbol, premise: Truth, meaning: Meaning) -> Iterator[Any]:
        tree, random = self._tree, self._random
        match symbol:
            case terms.Place():
                names = tree.inputs if isinstance(symbol, terms.Input) else list(tree.units)
                names = random.sample(names, len(names))
                # Some premises hold only of siblings.
                if random.random() < 0.5:
                    near = {
                        tree.parent.get(v) for v in meaning.values.values() if isinstance(v, str)
                    }
                    names.sort(key=lambda name: tree.parent.get(name) not in near)
                yield from names
            case terms.InputsSymbol():
                lower, upper = set_bounds(symbol, premise, {NUMBERS, *meaning.values})
                required = frozenset().union(*map(meaning, lower))
                allowed = [x for x in tree.inputs if all(x in meaning(bound) for bound in upper)]
                for _ in range(_POINTS):
                    yield required | {x for x in allowed if random.random() < 0.5}
            case terms.AssignmentSymbol():
                copied = self._copied_values(symbol, premise, meaning)
                tries = min(_POINTS, 4 * (len(tree.inputs) - len(copied)) + 1)
                yield from ({**self._point(), **copied} for _ in range(tries))
            case terms.FamilySymbol():
                yield self._family(symbol, premise, meaning)
            case TruthSymbol():
                yield from random.sample([False, True], 2)
            case _:
                yield from (Fraction(random.randint(-12, 12), 2) for _ in range(_POINTS))

    def _point(self) -> Point:
        """Mostly corners; often close to an earlier assignment, since premises relate them."""
        random, tree = self._random, self._tree
        high = random.uniform(0.2, 0.8)
        point: dict[str, Fraction | int] = {
            x: random.choice(_BETWEEN)
            if x not in tree.booleans and random.random() < 0.35
            else int(random.random() < high)
            for x in tree.inputs
        }
        if self._earlier and random.random() < 0.5:
            near = random.choice(self._earlier)
            point |= {x: near[x] for x in tree.inputs if random.random() < 0.6}
        return point

    def _copied_values(self, symbol: Symbol, premise: Truth, meaning: Meaning) -> Point:
        """The values that a `coincides` premise dictates."""
        copied: dict[str, Fraction | int] = {}
        for part in conjuncts(premise):
            if isinstance(part, terms.Coincide):
                others = [side for side in (part.left, part.right) if symbol.name not in side.free]
                if len(others) == 1 and symbol.name not in part.on.free:
                    copied |= {x: meaning(others[0])[x] for x in meaning(part.on)}
        return copied

    def _family(self, symbol: Symbol, premise: Truth, meaning: Meaning) -> dict[str, Point]:
        """Each input keeps the first point with which it is in every set that it has to be in."""
        inputs = self._tree.inputs
        sets = [part.larger for part in conjuncts(premise) if isinstance(part, terms.Subset)]
        family: dict[str, Point] = {}
        for _ in range(2 * _POINTS):
            point = self._point()
            trial = meaning.bind({symbol.name: dict.fromkeys(inputs, point)})
            family = {x: point for x in inputs if all(x in trial(each) for each in sets)} | family
            if len(family) == len(inputs):
                break
        return {x: family.get(x, point) for x in inputs}
