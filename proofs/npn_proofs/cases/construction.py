"""Constructing cases that meet a statement's premises.

Drawing a network and choices blindly would almost never meet them. Here Hypothesis draws the
network, and each choice in turn is tried until the premises that it completes hold.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from random import Random
from typing import NamedTuple, TypeVar

from hypothesis import reject
from hypothesis import strategies as st

from npn.model.network.network import Network
from npn.model.network.tidy import renamed
from npn.model.units import Unit
from npn_proofs.cases.random_networks import Pick, build_network, rarely
from npn_proofs.cases.random_trees import MAX_LEAVES, RandomTrees, odd_number
from npn_proofs.smt.set_bounds import set_bounds
from npn_spec.claims import Domain
from npn_spec.language import networks as terms
from npn_spec.language.base import NUMBERS, Symbol, subterms
from npn_spec.language.logic import Literal, Truth, TruthSymbol, all_of, conjuncts
from npn_spec.language.meaning import Instance, Meaning
from npn_spec.language.statement import Statement
from npn_spec.language.tree import Point, Tree

T = TypeVar("T")

_SOME_BYTES = st.binary(min_size=16, max_size=16)
_NETWORKS = 30
"""How many networks to try before giving up on a case."""
_RESTARTS = 3
"""How often to start the choices afresh on one network."""
_TRIES = 8
"""How many values to try for one set, assignment or number."""
_LEAVES_OF_A_COUNT = 5
"""Each count evaluates its condition at every corner, so its networks are kept smaller."""
_BETWEEN = [Fraction(n, 10) for n in (5, 5, 1, 2, 3, 7, 8, 9)]


class _Stage(NamedTuple):
    symbol: Symbol
    premise: Truth
    """The premises that can first be judged once this choice is made."""


def instances(statement: Statement, domain: Domain) -> st.SearchStrategy[Instance]:
    """Instances in which every premise holds, most of them lively."""
    lively = _Search(statement, domain, statement.premise & statement.lively)
    any_kind = _Search(statement, domain, statement.premise)

    @st.composite
    def drawn(draw: st.DrawFn) -> Instance:
        pick = _picking_by_bytes(draw)
        search = any_kind if rarely(pick, 8) else lively
        return search.instance(search.trees.build(pick), Random(draw(_SOME_BYTES))) or reject()

    return drawn()


def _picking_by_bytes(draw: st.DrawFn) -> Pick:
    """A tree takes some eighty picks, and a draw to each would cost more than the whole case.

    Among more than 256 options, it passes some over.
    """
    unused: list[int] = []

    def pick(options: Sequence[T], /) -> T:
        if not unused:
            unused.extend(reversed(draw(_SOME_BYTES)))
        return options[unused.pop() * len(options) // 256]

    return pick


class _Search:
    """For instances in which all that is `wanted` holds."""

    def __init__(self, statement: Statement, domain: Domain, wanted: Truth) -> None:
        self.trees = RandomTrees(
            domain,
            monotone=any(isinstance(part, terms.Monotone) for part in conjuncts(wanted)),
            landmarks=_constants_in(statement),
            most_leaves=_LEAVES_OF_A_COUNT if statement.has_a_count else MAX_LEAVES,
            likes_gates=any(isinstance(t, terms.IsAnd | terms.IsOr) for t in subterms(wanted)),
        )
        self._about_the_network, self._stages = _in_stages(statement.choices, wanted)

    def instance(self, tree: Tree, random: Random) -> Instance | None:
        """On this tree if it can; else on others."""
        for _ in range(_NETWORKS):
            meaning = Meaning(tree, {})
            for _ in range(_RESTARTS if meaning(self._about_the_network) else 0):
                construction = _Construction(tree, self.trees.landmarks, random)
                reached = construction.advance(meaning, self._stages)
                if len(reached) == len(self._stages):
                    return Instance(tree, reached[-1].values if reached else {})
                if not reached:  # not even the first choice can be made on this network
                    break
            tree = self.trees.build(random.choice)
        return None


def _constants_in(statement: Statement) -> list[Fraction]:
    every = subterms(statement.premise, statement.conclusion)
    return sorted({term.value for term in every if isinstance(term, Literal)})


def _in_stages(choices: Sequence[Symbol], wanted: Truth) -> tuple[Truth, list[_Stage]]:
    """The premises that need no choice; and the choices, with inputs and units first."""
    waiting, known = list(conjuncts(wanted)), {NUMBERS}

    def take_those_ready() -> Truth:
        ready = [part for part in waiting if part.free <= known]
        waiting[:] = [part for part in waiting if not part.free <= known]
        return all_of(sorted(ready, key=lambda part: len(list(subterms(part)))))  # quick ones first

    about_the_network, stages = take_those_ready(), []
    for symbol in sorted(choices, key=lambda symbol: not isinstance(symbol, terms.Place)):
        known.add(symbol.name)
        stages.append(_Stage(symbol, take_those_ready()))
    return about_the_network, stages


def _distinct(values: Iterable[T]) -> Iterator[T]:
    seen: list[T] = []  # no set, since an assignment has no hash
    for value in values:
        if value not in seen:
            seen.append(value)
            yield value


class _Construction:
    """One attempt to make all the choices on one network."""

    def __init__(self, tree: Tree, landmarks: Sequence[Fraction], random: Random) -> None:
        self._tree, self._landmarks, self._random = tree, landmarks, random
        self._earlier: list[Point] = []

    def advance(self, meaning: Meaning, stages: Sequence[_Stage]) -> list[Meaning]:
        """The choices after each stage, up to the first whose premises could not be met."""
        reached: list[Meaning] = []
        for symbol, premise in stages:
            for value in _distinct(self._candidates(symbol, premise, meaning)):
                trial = meaning.bind({symbol.name: value})
                if trial(premise):
                    break
            else:
                return reached
            meaning = trial
            reached.append(meaning)
            if isinstance(symbol, terms.AssignmentSymbol):
                self._earlier.append(meaning(symbol))
        return reached

    def _candidates(self, symbol: Symbol, premise: Truth, meaning: Meaning) -> Iterable[object]:
        match symbol:
            case terms.Place():
                return self._places(symbol, meaning)
            case terms.InputsSymbol():
                return self._sets(symbol, premise, meaning)
            case terms.AssignmentSymbol():
                copied = self._copied_values(symbol, premise, meaning)
                still_free = len(self._tree.inputs) - len(copied)
                return (self._point(copied) for _ in range(min(_TRIES, 4 * still_free + 1)))
            case terms.NetworkSymbol():
                return self._other_networks()
            case terms.FamilySymbol():
                return [self._family(symbol, premise, meaning)]
            case TruthSymbol():
                return self._random.sample([False, True], 2)
        return (self._number() for _ in range(_TRIES))

    def _places(self, symbol: terms.Place, meaning: Meaning) -> list[str]:
        """Every input or unit. Some premises hold only of siblings, so those often come first."""
        tree = self._tree
        names = tree.inputs if isinstance(symbol, terms.Input) else list(tree.units)
        shuffled = self._random.sample(names, len(names))
        if self._random.random() < 0.5:
            near = {tree.parent.get(v) for v in meaning.values.values() if isinstance(v, str)}
            shuffled.sort(key=lambda name: tree.parent.get(name) not in near)
        return shuffled

    def _sets(
        self, symbol: terms.InputsSymbol, premise: Truth, meaning: Meaning
    ) -> Iterator[frozenset[str]]:
        lower, upper = set_bounds(symbol, premise, {NUMBERS, *meaning.values})
        required = frozenset().union(*(meaning(bound) for bound in lower))
        allowed = [x for x in self._tree.inputs if all(x in meaning(bound) for bound in upper)]
        for _ in range(_TRIES):
            yield required | {x for x in allowed if self._random.random() < 0.5}

    def _other_networks(self) -> Iterator[Tree]:
        """Premises mostly say that it is much like the claim's own, so the later ones are."""
        random, own = self._random, self._tree.network

        def with_inputs_swapped(network: Network, strict: frozenset[str]) -> Tree:
            order = random.sample(own.names, len(own.names))
            names = dict(zip(network.names, order, strict=True))
            units = [renamed(unit, names) for unit in network.units]
            return Tree(Network(own.inputs, units, network.output), strict)

        for _ in range(2):
            is_monotone = random.random() < 0.5
            new = build_network(random.choice, len(own.inputs), ["boolean"], monotone=is_monotone)
            yield with_inputs_swapped(new, frozenset())
        for _ in range(2):
            yield with_inputs_swapped(own, self._tree.strict)
        for spread in (2, 1, 0):
            unit = random.choice(own.units)
            weights = {s: 3 * w + random.randint(-spread, spread) for s, w in unit.weights.items()}
            threshold = 3 * unit.threshold - random.randint(0, spread)
            yield self._tree.with_unit(Unit(unit.name, weights, threshold))
        yield self._tree

    def _number(self) -> Fraction:
        if rarely(self._random.choice, 4):
            return odd_number(self._random.choice, self._landmarks) * self._random.choice((1, -1))
        return Fraction(self._random.randint(-12, 12), 2)

    def _point(self, copied: Point) -> Point:
        """Mostly corners; often close to an earlier assignment, since premises relate them."""
        random, tree = self._random, self._tree
        high, free = random.uniform(0.2, 0.8), [x for x in tree.inputs if x not in copied]
        point: dict[str, Fraction | int] = {
            x: random.choice(_BETWEEN)
            if x not in tree.booleans and random.random() < 0.35
            else int(random.random() < high)
            for x in free
        }
        if self._earlier and random.random() < 0.5:
            near = random.choice(self._earlier)
            point |= {x: near[x] for x in free if random.random() < 0.6}
        return {x: copied[x] if x in copied else point[x] for x in tree.inputs}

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
        for _ in range(2 * _TRIES):
            point = self._point({})
            trial = meaning.bind({symbol.name: dict.fromkeys(inputs, point)})
            family = {x: point for x in inputs if all(x in trial(each) for each in sets)} | family
            if len(family) == len(inputs):
                break
        return {x: family.get(x, point) for x in inputs}
