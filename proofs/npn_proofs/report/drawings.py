"""The network of a counterexample, drawn once under each of its assignments."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from fractions import Fraction
from typing import Any

from npn.data.numbers import number_text
from npn.network.picture import lay_out, svg_text
from npn.network.text import name_text
from npn.network.tidy import renamed
from npn_proofs.witnesses import instances, tasks
from npn_spec.language.tree import Point, Tree


def drawings(case: Mapping[str, Any]) -> list[tuple[str, str]]:
    """Captions and SVG. A case without a network has none."""
    if "sample" in case:
        target = tasks.from_json(case).target
        return [("The target", svg_text(lay_out(target.units, target.output), paper=False))]
    if "network" not in case:
        return []
    tree, choices = instances.tree_and_choices(case)
    points = {name: instances.point(value, tree) for name, value in _assignments(choices)}
    return [(f"At {name}", _svg(tree, point)) for name, point in points.items()] or [
        ("The network", _svg(tree, {}))
    ]


def _assignments(choices: Mapping[str, Any]) -> Iterator[tuple[str, object]]:
    for name, value in choices.items():
        if isinstance(value, dict) and all(isinstance(inner, dict) for inner in value.values()):
            yield from ((f"{name}[{x}]", inner) for x, inner in value.items())
        elif isinstance(value, dict):
            yield name, value


def _svg(tree: Tree, point: Point) -> str:
    shown = {x: f"{name_text(x)} = {number_text(Fraction(value))}" for x, value in point.items()}
    on = [shown[x] for x, value in point.items() if value]
    on += [unit for unit in tree.units if point and tree.fires(unit, point)]
    units = [renamed(unit, shown) for unit in tree.network.units]
    return svg_text(lay_out(units, tree.network.output, tree.strict), on=on, paper=False)
