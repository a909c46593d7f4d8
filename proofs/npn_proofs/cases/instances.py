"""A value for each of a claim's choices, with a network unless it is about numbers alone."""

from __future__ import annotations

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import partial
from typing import Any

from npn.data.numbers import exact, number_json, number_text
from npn.errors import InvalidInput
from npn.files import fields, located
from npn.model.network.document import from_document, to_document
from npn.model.network.network import Network
from npn.model.network.tidy import renamed
from npn.model.picture import lay_out, svg_text
from npn.model.text import condition_text, name_text, rows_text
from npn_proofs.cases.kind import Drawing, Kind
from npn_spec.claims import Domain
from npn_spec.language import networks
from npn_spec.language.base import Symbol
from npn_spec.language.logic import TruthSymbol
from npn_spec.language.meaning import Instance
from npn_spec.language.rows import IntegerSymbol
from npn_spec.language.statement import Statement
from npn_spec.language.tree import Point, Tree

MAX_INPUTS = 16  # deciding that two projections agree can take 2**inputs steps


@dataclass(frozen=True)
class Instances(Kind[Instance]):
    statement: Statement
    domains: Collection[Domain]

    def to_json(self, case: Instance) -> dict[str, Any]:
        choices = {"choices": plain(case.choices)}
        if case.tree is None:
            return choices
        return {**_tree_json(case.tree), **choices}

    def from_json(self, document: object) -> Instance:
        tree = None
        if self.statement.has_network:
            tree, choices = _tree_and_choices(document)
        else:
            (choices,) = fields(document, choices=dict)
        read = partial(_choice, tree=tree)
        values = choice_values(self.statement.choices, choices, read)
        trees = [each for each in (tree, *values.values()) if isinstance(each, Tree)]
        if "real" not in self.domains and any(t.strict or t.booleans != {*t.inputs} for t in trees):
            raise InvalidInput("the claim ranges over boolean inputs only, and no strict unit")
        return Instance(tree, values)

    def text(self, case: Instance) -> str:
        """The network's rules, the simple choices on one line, and a table of the assignments."""
        simple = {name: v for name, v in case.choices.items() if not isinstance(v, Mapping | Tree)}
        sections = [", ".join(f"{name} = {value_text(value)}" for name, value in simple.items())]
        if (tree := case.tree) is not None:
            others = {name: v for name, v in case.choices.items() if isinstance(v, Tree)}
            sections[:0] = [
                _tree_text(tree),
                *(f"The other network, {name}:\n{_tree_text(v)}" for name, v in others.items()),
            ]
            if points := _assignments(case.choices):
                rows = [[Fraction(each[x]) for x in tree.inputs] for each in points.values()]
                labels = [int(tree.fires(tree.network.output, each)) for each in points.values()]
                sections.append(rows_text(tree.inputs, rows, labels, row_names=list(points)))
        return "\n\n".join(filter(None, sections))


def drawings(document: Mapping[str, Any]) -> list[Drawing]:
    """If the stored case is a network with choices: that network under each of its assignments."""
    if not {"network", "choices"} <= document.keys():
        return []
    tree, choices = _tree_and_choices(document)
    points = {name: _point(stored, tree) for name, stored in _assignments(choices).items()}
    if not points:
        return [Drawing("The network", _svg(tree, {}))]
    return [Drawing(f"At {name}", _svg(tree, each)) for name, each in points.items()]


# Storing


def _tree_json(tree: Tree) -> dict[str, Any]:
    document = to_document(tree.network.inputs, tree.network.units, tree.network.output)
    return {"network": document, "strict": sorted(tree.strict)}


def plain(value: Any) -> object:
    if isinstance(value, Tree):
        return _tree_json(value)
    if isinstance(value, Mapping):
        return {key: plain(inner) for key, inner in value.items()}
    if isinstance(value, frozenset):
        return sorted(value)
    return value if isinstance(value, str | bool) else number_json(Fraction(value))


def choice_values(
    symbols: Sequence[Symbol], stored: Mapping[str, Any], read: Callable[[Symbol, Any], object]
) -> dict[str, object]:
    """A value for each symbol and for nothing else, as `read` makes it of what is stored."""
    with located("choices"):
        fields(stored, **{symbol.name: object for symbol in symbols})
    values = {}
    for symbol in symbols:
        with located(f"choice {symbol.name!r}"):
            values[symbol.name] = read(symbol, stored[symbol.name])
    return values


def _tree_and_choices(document: object) -> tuple[Tree, dict[str, Any]]:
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
                return _point(value, tree)
            case networks.NetworkSymbol():
                return _other_tree(value, tree)
            case networks.FamilySymbol():
                return {x: _point(each, tree) for x, each in _by_input(value, tree).items()}
    return plain_choice(symbol, value)


def _other_tree(document: object, own: Tree) -> Tree:
    network, strict = fields(document, network=dict, strict=list)
    other = _tree(Network(*from_document(network)), strict)
    if set(other.network.inputs) != set(own.network.inputs):
        raise InvalidInput("another network has the inputs of the claim's own, of the same types")
    return other


def plain_choice(symbol: Symbol, value: object) -> object:
    """A truth or a number."""
    if isinstance(symbol, TruthSymbol):
        if not isinstance(value, bool):
            raise InvalidInput("expected true or false")
        return value
    if isinstance(symbol, IntegerSymbol) and exact(value).denominator != 1:
        raise InvalidInput("expected a whole number")
    return exact(value)


def _one_of(name: object, names: Collection[str]) -> str:
    if not isinstance(name, str) or name not in names:
        raise InvalidInput(f"{name!r} is none of {', '.join(names)}")
    return name


def _by_input(document: Any, tree: Tree) -> dict[str, object]:
    fields(document, **dict.fromkeys(tree.inputs, object))
    return {x: document[x] for x in tree.inputs}


def _point(document: object, tree: Tree) -> Point:
    values = {x: exact(value) for x, value in _by_input(document, tree).items()}
    for x, value in values.items():
        if not (value in (0, 1) if x in tree.booleans else 0 <= value <= 1):
            raise InvalidInput(f"{x!r} is {value}, which is outside its domain")
    return values


# Showing


def _assignments(choices: Mapping[str, Any]) -> dict[str, Any]:
    """The choices that are assignments. Those of a family `a` are named a[x0], a[x1], ..."""
    found: dict[str, Any] = {}
    for name, value in choices.items():
        if not isinstance(value, Mapping) or isinstance(value.get("strict"), list):
            continue  # the latter is another network, as it is stored
        if all(isinstance(inner, Mapping) for inner in value.values()):
            found |= {f"{name}[{x}]": inner for x, inner in value.items()}
        else:
            found[name] = value
    return found


def _svg(tree: Tree, values: Point) -> str:
    fires = {unit: tree.fires(unit, values) for unit in tree.units if values}
    return network_svg(tree.network, values, fires, tree.strict)


def network_svg(
    network: Network, values: Point, fires: Mapping[str, object], strict: Collection[str] = ()
) -> str:
    """With the value of each input; the inputs that are not 0, and the units that fire, are on."""
    shown = {x: f"{name_text(x)} = {number_text(Fraction(value))}" for x, value in values.items()}
    on = [shown[x] for x, value in values.items() if value]
    on += [unit.name for unit in network.units if fires.get(unit.name)]
    units = [renamed(unit, shown) for unit in network.units]
    return svg_text(lay_out(units, network.output, strict), on=on, paper=False)


def _tree_text(tree: Tree) -> str:
    lines = [
        f"{name_text(name)} = {condition_text(unit, strict=name in tree.strict)}"
        for name, unit in tree.units.items()
    ]
    lines.append(f"output: {name_text(tree.network.output)}")
    if reals := [name_text(x) for x in tree.inputs if x not in tree.booleans]:
        lines.append(f"real in [0, 1]: {', '.join(reals)}")
    return "\n".join(lines)


def value_text(value: Any) -> str:
    if isinstance(value, frozenset):
        return f"{{{', '.join(map(name_text, sorted(value)))}}}"
    if isinstance(value, bool):
        return str(value).lower()
    return name_text(value) if isinstance(value, str) else number_text(Fraction(value))
