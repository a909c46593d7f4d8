"""Every tree shape of a size, once each, and the ways to point at parts of one."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from enum import Enum, auto
from functools import cache
from itertools import permutations, product
from typing import NamedTuple, TypeAlias

from npn.model.network.network import Network
from npn.model.network.tidy import renamed
from npn.model.units import Input, Unit
from npn_spec.claims import Domain
from npn_spec.language.base import Symbol
from npn_spec.language.networks import InputSymbol, NetworkSymbol, UnitSymbol
from npn_spec.language.tree import Tree

Shape: TypeAlias = tuple["Shape", ...]
"""A unit, as the shapes of its sources. The empty tuple is an input."""

INPUT: Shape = ()


class Size(NamedTuple):
    """The networks with exactly this many inputs, as far as `shapes` lists them."""

    leaves: int
    domain: Domain
    units: int


class _OneInputUnits(Enum):
    ANYWHERE = auto()
    OVER_INPUTS = auto()
    NOWHERE = auto()


@cache
def shapes(size: Size) -> tuple[Shape, ...]:
    """The shapes of a size, up to the order of each unit's sources, those with fewer units first.

    Units of one input can be stacked without end, so they need a bound of their own: every tree of
    up to `size.units` units is listed. Of the trees with more, only those are listed in which no
    unit reads just one bit. Such a unit is a copy, a negation or a constant, so no function is
    lost.
    """
    sparing = _OneInputUnits.OVER_INPUTS if size.domain == "real" else _OneInputUnits.NOWHERE
    found: list[Shape] = []
    for units in range(1, size.units + 1):
        found += _trees(size.leaves, units, _OneInputUnits.ANYWHERE)
    for units in range(size.units + 1, 2 * size.leaves):
        found += _trees(size.leaves, units, sparing)
    return tuple(found)


class _Subtree(NamedTuple):
    leaves: int
    units: int
    shape: Shape


@cache
def _trees(leaves: int, units: int, allowed: _OneInputUnits) -> list[Shape]:
    """The trees with exactly these numbers of leaves and units."""
    if units == 0:
        return [INPUT] if leaves == 1 else []
    smaller = [
        _Subtree(its_leaves, its_units, shape)
        for its_leaves in range(1, leaves + 1)
        for its_units in range(units)
        for shape in _trees(its_leaves, its_units, allowed)
    ]
    return [
        sources
        for sources in _multisets(smaller, leaves, units - 1, start=0)
        if len(sources) > 1
        or allowed is _OneInputUnits.ANYWHERE
        or (allowed is _OneInputUnits.OVER_INPUTS and sources == (INPUT,))
    ]


def _multisets(pool: Sequence[_Subtree], leaves: int, units: int, start: int) -> Iterator[Shape]:
    """Each way to reach both totals with subtrees from `start` on. Smaller ones stand first."""
    if leaves == 0 and units == 0:
        yield ()
    for position in range(start, len(pool)):
        first = pool[position]
        if first.leaves > leaves:
            return
        if first.units <= units:
            for rest in _multisets(pool, leaves - first.leaves, units - first.units, position):
                yield first.shape, *rest


@cache
def skeleton(shape: Shape) -> Tree:
    """A tree of this shape, with names. Its numbers mean nothing."""
    inputs: list[Input] = []
    units: list[Unit] = []

    def build(part: Shape) -> str:
        if part == INPUT:
            inputs.append(Input(f"x{len(inputs)}"))
            return inputs[-1].name
        sources = [build(source) for source in part]
        units.append(Unit(f"u{len(units) + 1}", dict.fromkeys(sources, 1), 0))
        return units[-1].name

    output = build(shape)
    return Tree(Network(inputs, units, output))


@cache
def other_networks(leaves: int, domain: Domain) -> dict[str, Tree]:
    """By their outlines, the trees over a skeleton's inputs, with those at every place.

    Trees in which some unit reads just one bit are left out, which loses no function.
    """
    found: dict[str, Tree] = {}
    for shape in shapes(Size(leaves, domain, units=1)):
        bare = skeleton(shape).network
        for order in permutations(bare.names):
            units = [renamed(u, dict(zip(bare.names, order, strict=True))) for u in bare.units]
            tree = Tree(Network(bare.inputs, units, bare.output))
            found.setdefault(_labelled_outline(tree, bare.output), tree)
    return found


def _labelled_outline(tree: Tree, node: str) -> str:
    """Such as ((x0, x2), x1), whatever the order of each unit's sources."""
    if node not in tree.units:
        return node
    return f"({', '.join(sorted(_labelled_outline(tree, s) for s in tree.units[node].weights))})"


def placements(
    tree: Tree, choices: Sequence[Symbol], domain: Domain = "real"
) -> Iterator[dict[str, str]]:
    """The values of the chosen inputs and units, skipping any that mirrors an earlier one.

    Two placements mirror each other if reordering the sources of some units turns one into the
    other. Every weight is an unknown, so both would put the same question. Each comes with every
    outline that another network can have.
    """
    options: dict[str, Sequence[str]] = {}
    for symbol in choices:
        if isinstance(symbol, InputSymbol):
            options[symbol.name] = tree.inputs
        elif isinstance(symbol, UnitSymbol):
            options[symbol.name] = list(tree.units)
    others = [symbol.name for symbol in choices if isinstance(symbol, NetworkSymbol)]
    networks = [other_networks(len(tree.inputs), domain) for _ in others]
    for places in _unmirrored(tree, list(options.values()), _earlier_twins(tree), frozenset()):
        for outlines in product(*networks):
            yield dict(zip([*options, *others], [*places, *outlines], strict=True))


def _unmirrored(
    tree: Tree, options: Sequence[Sequence[str]], twins: Mapping[str, str], entered: frozenset[str]
) -> Iterator[tuple[str, ...]]:
    """One place from each list of `options`. Earlier places lie in the subtrees `entered`.

    Of twins that no place has entered yet, any is as good as another, so only the first is taken.
    """
    if not options:
        yield ()
        return
    for place in options[0]:
        way_up = tree.upward(place)
        if all(twins[node] in entered for node in way_up if node in twins):
            for rest in _unmirrored(tree, options[1:], twins, entered.union(way_up)):
                yield place, *rest


def _earlier_twins(tree: Tree) -> dict[str, str]:
    """For each input or unit, the nearest earlier source of its parent with the same shape."""
    shape_of = dict.fromkeys(tree.inputs, INPUT)
    twins = {}
    for name, unit in tree.units.items():
        shape_of[name] = tuple(sorted(shape_of[source] for source in unit.weights))
        latest: dict[Shape, str] = {}
        for source in unit.weights:
            if shape_of[source] in latest:
                twins[source] = latest[shape_of[source]]
            latest[shape_of[source]] = source
    return twins
