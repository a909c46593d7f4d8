"""Networks to test a statement on: mostly ordinary, and now and then odd in one way or several."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction

from npn.data.table import InputType
from npn.model.network.network import Network
from npn.model.network.tidy import renamed
from npn.model.units import Unit
from npn_proofs.cases.random_networks import Pick, build_network, rarely
from npn_spec.claims import Domain
from npn_spec.language.tree import Tree

MAX_LEAVES = 8

_TYPES: Mapping[Domain, Sequence[InputType]] = {
    "boolean": ["boolean"],
    "real": ["real", "real", "boolean"],
}
_LARGE_AND_TINY = [Fraction(10) ** power for power in (2, -2, 3, -3, 9, -9, 30, -30)]
_NUDGES = (Fraction(1), Fraction(1001, 1000), Fraction(999, 1000))


def odd_number(pick: Pick, landmarks: Sequence[Fraction]) -> Fraction:
    """A positive number that is large, tiny, or at or next to the size of a landmark."""
    sizes = [abs(number) for number in landmarks if number]
    if sizes and rarely(pick, 2):
        return pick(sizes) * pick(_NUDGES)
    return pick(_LARGE_AND_TINY)


def _as_a_gate(pick: Pick, unit: Unit) -> Unit:
    """An OR or an AND of the same sources, as far as they are bits."""
    weights = {source: abs(weight) for source, weight in unit.weights.items()}
    return Unit(unit.name, weights, pick((min(weights.values()), sum(weights.values()))))


@dataclass(frozen=True)
class RandomTrees:
    domain: Domain
    monotone: bool = False
    landmarks: Sequence[Fraction] = ()
    """The numbers that the statement mentions. It may well be false only at one of them."""
    likes_gates: bool = False
    """Whether many trees should have only ANDs and ORs. By chance, hardly a large one does."""
    most_leaves: int = MAX_LEAVES

    def build(self, pick: Pick) -> Tree:
        fewest = 1 if rarely(pick, 5) else self.most_leaves - 3
        count, types = pick(range(fewest, self.most_leaves + 1)), _TYPES[self.domain]
        network = build_network(
            pick, count, types, monotone=self.monotone, with_vote=rarely(pick, 3)
        )
        if self.likes_gates and not rarely(pick, 3):
            gates = [_as_a_gate(pick, unit) for unit in network.units]
            network = Network(network.inputs, gates, network.output)
        if rarely(pick, 6):
            network = self._with_one_input_units(pick, network)
        for oddity, one_in in ((self._rescaled, 4), (self._reweighted, 6), (self._shifted, 16)):
            if rarely(pick, one_in):
                units = list(network.units)
                position = pick(range(len(units)))
                units[position] = oddity(pick, units[position])
                network = Network(network.inputs, units, network.output)
        may_be_strict = network.units if self.domain == "real" else ()
        return Tree(network, frozenset(unit.name for unit in may_be_strict if rarely(pick, 8)))

    def _sign(self, pick: Pick) -> int:
        return 1 if self.monotone else pick((1, -1))

    def _with_one_input_units(self, pick: Pick, network: Network) -> Network:
        """With a stack of copies and negations on some input or unit, perhaps on the output."""
        units = list(network.units)
        below = pick([*(unit.name for unit in reversed(units)), *network.names])
        stack: list[Unit] = []
        top = below
        for _ in range(pick((1, 1, 2, 3, 5))):
            sign = self._sign(pick)
            stack.append(Unit(f"u{len(units) + len(stack) + 1}", {top: sign}, max(sign, 0)))
            top = stack[-1].name
        for position, unit in enumerate(units):
            if below in unit.weights:
                units[position : position + 1] = [*stack, renamed(unit, {below: top})]
                return Network(network.inputs, units, network.output)
        return Network(network.inputs, [*units, *stack], top)

    def _rescaled(self, pick: Pick, unit: Unit) -> Unit:
        """The same function, in which one weight has an odd size."""
        factor = odd_number(pick, self.landmarks) / abs(pick(list(unit.weights.values())))
        weights = {source: weight * factor for source, weight in unit.weights.items()}
        return Unit(unit.name, weights, unit.threshold * factor)

    def _reweighted(self, pick: Pick, unit: Unit) -> Unit:
        """With one weight zero, or out of all proportion to the others."""
        weight = 0 if rarely(pick, 2) else odd_number(pick, self.landmarks) * self._sign(pick)
        return Unit(unit.name, {**unit.weights, pick(list(unit.weights)): weight}, unit.threshold)

    def _shifted(self, pick: Pick, unit: Unit) -> Unit:
        """With a threshold that is likely to make it constant."""
        threshold = pick((0, 1, -1)) * odd_number(pick, self.landmarks)
        return Unit(unit.name, unit.weights, threshold)
