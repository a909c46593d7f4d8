"""Every tree shape of a size, once each, and the ways to point at parts of one."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import cache
from itertools import product
from typing import TypeAlias

from npn.network.model import Network
from npn.network.parts import Input, Unit
from npn_spec.claims import Domain
from npn_spec.language.base import Symbol
from npn_spec.language.networks import InputSymbol, UnitSymbol
from npn_spec.language.tree import Tree

Shape: TypeAlias = tuple["Shape", ...]
"""A unit, as the shapes of its sources. The empty tuple is an input."""

_INPUT: Shape = ()


def shapes(leaves: int, domain: Domain) -> list[Shape]:
    """The networks with this many inputs, up to the order of each unit's sources.

    A one-input unit is a copy, a negation or a constant unless it reads a real input, so only
    there does it make a new shape.
    """
    return [(_INPUT,)] if leaves == 1 else list(_subtrees(leaves, domain))


@cache
def _subtrees(leaves: int, domain: Domain) -> tuple[Shape, ...]:
    if leaves == 1:
        return (_INPUT,) if domain == "boolean" else (_INPUT, (_INPUT,))
    smaller = [(size, shape) for size in range(1, leaves) for shape in _subtrees(size, domain)]
    return tuple(_multisets(smaller, leaves, 0))


def _multisets(pool: Sequence[tuple[int, Shape]], leaves: int, start: int) -> Iterator[Shape]:
    if leaves == 0:
        yield ()
    for position in range(start, len(pool)):
        size, shape = pool[position]
        if size > leaves:
            return
        yield from ((shape, *rest) for rest in _multisets(pool, leaves - size, position))


@cache
def skeleton(shape: Shape) -> Tree:
    """A tree of this shape, with names. Its numbers mean nothing."""
    inputs: list[Input] = []
    units: list[Unit] = []

    def build(part: Shape) -> str:
        if part == _INPUT:
            inputs.append(Input(f"x{len(inputs)}"))
            return inputs[-1].name
        sources = [build(source) for source in part]
        units.append(Unit(f"u{len(units) + 1}", dict.fromkeys(sources, 1), 0))
        return units[-1].name

    output = build(shape)
    return Tree(Network(inputs, units, output))


def placements(tree: Tree, choices: Sequence[Symbol]) -> Iterator[dict[str, str]]:
    """The values of the chosen inputs and units, skipping any that mirrors an earlier one."""
    options: dict[str, Sequence[str]] = {
        symbol.name: tree.inputs if isinstance(symbol, InputSymbol) else list(tree.units)
        for symbol in choices
        if isinstance(symbol, InputSymbol | UnitSymbol)
    }
    seen = set()
    for places in product(*options.values()):
        if (key := _canonical(tree, tree.network.output, places)) not in seen:
            seen.add(key)
            yield dict(zip(options, places, strict=True))


def _canonical(tree: Tree, node: str, places: Sequence[str]) -> str:
    marks = [position for position, place in enumerate(places) if place == node]
    sources = tree.units[node].weights if node in tree.units else ()
    return f"{marks}({''.join(sorted(_canonical(tree, source, places) for source in sources))})"
