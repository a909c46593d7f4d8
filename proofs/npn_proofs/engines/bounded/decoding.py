"""From a solver's solution back to a network and choices."""

from __future__ import annotations

from fractions import Fraction
from typing import Any

from npn.model.network.network import Network
from npn.model.units import Input, Unit
from npn_proofs.engines.bounded.encoding import ONE, ShapeEncoder
from npn_proofs.smt.encoder import Contributions
from npn_proofs.smt.solver import Solution
from npn_proofs.smt.text import Formula
from npn_spec.language import networks
from npn_spec.language.base import Symbol
from npn_spec.language.meaning import Instance
from npn_spec.language.tree import Tree


def unknowns(encoder: ShapeEncoder) -> list[str]:
    """The terms whose values `decode` needs."""
    others = [
        encoder.other(x) for x in encoder.goal.choices if isinstance(x, networks.NetworkSymbol)
    ]
    numbers = [[each.weight, each.threshold, each.is_strict] for each in (encoder, *others)]
    chosen = [
        encoder(symbol) for symbol in encoder.goal.choices if symbol.name not in encoder.values
    ]
    return list(dict.fromkeys(_strings([*numbers, encoder.is_boolean, *chosen])))


def decode(encoder: ShapeEncoder, solution: Solution) -> Instance:
    """The case that the solution describes. It is only a proposal, until `Meaning` has agreed."""

    def value(formula: Formula) -> Any:
        return solution[formula] if isinstance(formula, str) else formula

    at_one = {x: 1 if term == ONE else value(term) for x, term in encoder.at_one.items()}

    def point(contributions: Contributions) -> dict[str, Fraction]:
        # An input of weight 0 contributes 0 whatever its value, which may as well be 0.
        return {x: value(c) / (at_one[x] or 1) for x, c in contributions.items()}

    def chosen(symbol: Symbol) -> object:
        match symbol:
            case networks.Place():
                return encoder(symbol)
            case networks.NetworkSymbol():
                return tree_of(encoder.other(symbol))
            case networks.InputsSymbol():
                return frozenset(x for x, has in encoder(symbol).items() if value(has))
            case networks.AssignmentSymbol():
                return point(encoder(symbol))
            case networks.FamilySymbol():
                return {x: point(each) for x, each in encoder(symbol).items()}
        return solution[str(encoder(symbol))]

    def tree_of(net: ShapeEncoder) -> Tree:
        inputs = [Input(x, "boolean" if value(b) else "real") for x, b in net.is_boolean.items()]
        units = [
            Unit(name, {s: value(net.weight[s]) for s in unit.weights}, value(net.threshold[name]))
            for name, unit in net.tree.units.items()
        ]
        strict = frozenset(name for name, flag in net.is_strict.items() if value(flag))
        return Tree(Network(inputs, units, net.tree.network.output), strict)

    tree = tree_of(encoder)
    return Instance(tree, {symbol.name: chosen(symbol) for symbol in encoder.goal.choices})


def _strings(nested: object) -> list[str]:
    if isinstance(nested, dict | list):
        parts = nested.values() if isinstance(nested, dict) else nested
        return [string for part in parts for string in _strings(part)]
    return [nested] if isinstance(nested, str) else []
