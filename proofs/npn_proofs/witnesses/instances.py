"""A network with a claim's choices, in a witness file and on the screen."""

from __future__ import annotations

from collections.abc import Collection, Mapping
from fractions import Fraction
from typing import Any

from npn.data.numbers import exact, number_json, number_text
from npn.errors import InvalidInput
from npn.files import fields, located
from npn.network.document import from_document, to_document
from npn.network.model import Network
from npn.network.text import condition_text, name_text, rows_text
from npn_spec.language import networks
from npn_spec.language.base import Symbol
from npn_spec.language.logic import TruthSymbol
from npn_spec.language.meaning import Instance
from npn_spec.language.statement import Statement
from npn_spec.language.tree import Point, Tree

MAX_INPUTS = 16  # deciding that two projections agree can take 2**inputs steps


def to_json(instance: Instance) -> dict[str, Any]:
    choices = {"choices": _plain(instance.choices)}
    if (tree := instance.tree) is None:
        return choices
    network = to_document(tree.network.inputs, tree.network.units, tree.network.output)
    return {"network": network, "strict": sorted(tree.strict), **choices}


def _plain(value: Any) -> object:
    if isinstance(value, Mapping):
        return {key: _plain(inner) for key, inner in value.items()}
    if isinstance(value, frozenset):
        return sorted(value)
    return value if isinstance(value, str | bool) else number_json(Fraction(value))


def from_json(document: object, statement: Statement) -> Instance:
    """Every value is checked to be one that the claim ranges over."""
    tree = None
    if statement.has_network:
        tree, choices = tree_and_choices(document)
    else:
        (choices,) = fields(document, choices=dict)
    with located("choices"):
        stored = fields(choices, **{symbol.name: object for symbol in statement.choices})
    values = {}
    for symbol, value in zip(statement.choices, stored, strict=True):
        with located(f"choice {symbol.name!r}"):
            values[symbol.name] = _choice(symbol, value, tree)
    return Instance(tree, values)


def tree_and_choices(document: object) -> tuple[Tree, dict[str, Any]]:
    network, strict, choices = fields(document, network=dict, strict=list, choices=dict)
    with located("network"):
        return _tree(Network(*from_document(network)), strict), choices


def _tree(network: Network, strict: list[object]) -> Tree:
    if len(network.inputs) > MAX_INPUTS:
        raise InvalidInput(f"a witness has at most {MAX_INPUTS} inputs")
    if any(each.type == "integer" for each in network.inputs):
        raise InvalidInput("a witness has boolean inputs, and real ones in [0, 1]")
    return Tree(
        network, frozenset(_one_of(name, [u.name for u in network.units]) for name in strict)
    )


def _choice(symbol: Symbol, value: object, tree: Tree | None) -> object:
    if tree is not None:
        match symbol:
            case networks.InputSymbol():
                return _one_of(value, tree.inputs)
            case networks.UnitSymbol():
                return _one_of(value, tree.units)
            case networks.InputsSymbol() if isinstance(value, list):
                return frozenset(_one_of(name, tree.inputs) for name in value)
            case networks.InputsSymbol():
                raise InvalidInput("expected a list of inputs")
            case networks.AssignmentSymbol():
                return point(value, tree)
            case networks.FamilySymbol():
                return {x: point(each, tree) for x, each in _by_input(value, tree).items()}
    if isinstance(symbol, TruthSymbol) and not isinstance(value, bool):
        raise InvalidInput("expected true or false")
    return value if isinstance(symbol, TruthSymbol) else exact(value)


def _one_of(name: object, names: Collection[str]) -> str:
    if not isinstance(name, str) or name not in names:
        raise InvalidInput(f"{name!r} is none of {', '.join(names)}")
    return name


def _by_input(document: object, tree: Tree) -> dict[str, object]:
    return dict(
        zip(tree.inputs, fields(document, **dict.fromkeys(tree.inputs, object)), strict=True)
    )


def point(document: object, tree: Tree) -> Point:
    values = {x: exact(value) for x, value in _by_input(document, tree).items()}
    for x, value in values.items():
        if not (value in (0, 1) if x in tree.booleans else 0 <= value <= 1):
            raise InvalidInput(f"{x!r} is {value}, which is outside its domain")
    return values


def text(instance: Instance) -> str:
    simple = []
    points: dict[str, Point] = {}
    for name, value in instance.choices.items():
        if not isinstance(value, Mapping):
            simple.append(f"{name} = {_value_text(value)}")
        elif all(isinstance(inner, Mapping) for inner in value.values()):
            points |= {f"{name}[{x}]": point for x, point in value.items()}
        else:
            points[name] = value
    sections = [", ".join(simple)]
    if (tree := instance.tree) is not None:
        sections.insert(0, _tree_text(tree))
        if points:
            rows = [[Fraction(point[x]) for x in tree.inputs] for point in points.values()]
            labels = [int(tree.fires(tree.network.output, point)) for point in points.values()]
            sections.append(rows_text(tree.inputs, rows, labels, row_names=list(points)))
    return "\n\n".join(filter(None, sections))


def _tree_text(tree: Tree) -> str:
    lines = [
        f"{name_text(name)} = {condition_text(unit, strict=name in tree.strict)}"
        for name, unit in tree.units.items()
    ]
    lines.append(f"output: {name_text(tree.network.output)}")
    if reals := [name_text(x) for x in tree.inputs if x not in tree.booleans]:
        lines.append(f"real in [0, 1]: {', '.join(reals)}")
    return "\n".join(lines)


def _value_text(value: Any) -> str:
    if isinstance(value, frozenset):
        return f"{{{', '.join(map(name_text, sorted(value)))}}}"
    if isinstance(value, bool):
        return str(value).lower()
    return name_text(value) if isinstance(value, str) else number_text(Fraction(value))
