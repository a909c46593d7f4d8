"""A network drawn from left to right: its layout, and that layout as SVG."""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from html import escape
from typing import NamedTuple

from npn.data.numbers import number_text
from npn.network.parts import Unit
from npn.network.text import name_text

FONT_SIZE, BOX_HEIGHT = 13, 20
_LETTER, _ROW, _MARGIN, _BEND = 7.9, 26, 12, 22


class Box(NamedTuple):
    """`x` is the left edge, and `y` the middle."""

    name: str
    text: str
    x: float
    y: float
    is_unit: bool

    @property
    def width(self) -> float:
        return _width(self.text) + 12


class Wire(NamedTuple):
    points: Sequence[tuple[float, float]]
    text: str
    """The weight, which ends just before the second point."""
    is_negative: bool


@dataclass(frozen=True)
class Layout:
    boxes: Sequence[Box]
    wires: Sequence[Wire]
    width: float
    height: float


def _width(text: str) -> float:
    return _LETTER * sum(2 if letter > "\u2e7f" else 1 for letter in text)


def lay_out(units: Sequence[Unit], output: str, strict: Collection[str] = ()) -> Layout:
    """Inputs get a row each, in the tree's order; a unit stands one column left of its reader."""
    by_name, depth = {unit.name: unit for unit in units}, {output: 0}
    for unit in reversed(units):
        for source in unit.weights if unit.name in depth else ():
            depth[source] = max(depth.get(source, 0), depth[unit.name] + 1)
    texts = {name: name if name.isprintable() else name_text(name) for name in depth}
    for name in depth.keys() & by_name.keys():
        texts[name] += f" {'>' if name in strict else '≥'} {number_text(by_name[name].threshold)}"
    shown = [unit for unit in units if unit.name in depth]
    ys = _heights(by_name, shown, output, depth)
    box_widths, weight_widths = ([0.0] * (max(depth.values()) + 1) for _ in range(2))
    for name, column in depth.items():
        box_widths[column] = max(box_widths[column], _width(texts[name]) + 12)
    for unit in shown:
        for weight in unit.weights.values():
            column = depth[unit.name] + 1
            weight_widths[column] = max(weight_widths[column], _width(number_text(weight)) + 12)
    rights, x = {}, float(_MARGIN)
    for column in reversed(range(len(box_widths))):
        rights[column] = x + box_widths[column]
        x = rights[column] + weight_widths[column] + _BEND
    boxes = {
        name: Box(
            name, texts[name], rights[column] - _width(texts[name]) - 12, ys[name], name in by_name
        )
        for name, column in depth.items()
    }
    wires = []
    for unit in shown:
        column, end = depth[unit.name] + 1, boxes[unit.name]
        corner = rights[column] + weight_widths[column]
        for source, weight in unit.weights.items():
            start = rights[depth[source]], ys[source]
            points = [start, (corner, start[1]), (corner + _BEND / 2, end.y), (end.x, end.y)]
            wires.append(Wire(points, number_text(weight), weight < 0))
    return Layout(
        list(boxes.values()), wires, rights[0] + _MARGIN, max(ys.values()) + _ROW / 2 + _MARGIN
    )


def _heights(
    by_name: Mapping[str, Unit], shown: Sequence[Unit], output: str, depth: Mapping[str, int]
) -> dict[str, float]:
    ys: dict[str, float] = {}
    seen, waiting = set(), [output]
    while waiting:
        if (name := waiting.pop()) not in seen:
            seen.add(name)
            sources = list(by_name[name].weights) if name in by_name else []
            waiting += reversed(sources)
            if not sources:
                ys[name] = _MARGIN + _ROW * (len(ys) + 0.5)
    for unit in (unit for unit in shown if unit.weights):
        heights = [ys[source] for source in unit.weights]
        y = (min(heights) + max(heights)) / 2
        # Where sources are shared, two units could land on one spot.
        for taken in sorted(at for name, at in ys.items() if depth[name] == depth[unit.name]):
            y = taken + _ROW if abs(taken - y) < _ROW else y
        ys[unit.name] = y
    return ys


def svg_text(layout: Layout, *, on: Collection[str] = (), paper: bool = True) -> str:
    """Signals in `on` are marked. Without `paper`, it takes the colours of the page round it."""
    size = f'width="{layout.width:.0f}" height="{layout.height:.0f}"'
    ink = ' color="#1b1f24"' * paper
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" {size} role="img" font-size="{FONT_SIZE}" '
        f'viewBox="0 0 {layout.width:.0f} {layout.height:.0f}" fill="currentColor" '
        f'font-family="DejaVu Sans Mono, Menlo, Consolas, monospace"{ink}>',
        "<title>A threshold network</title>",
        f'<rect {size} fill="white"/>' * paper,
    ]
    for wire in layout.wires:
        points, (x, y) = " ".join(f"{x:.1f},{y:.1f}" for x, y in wire.points), wire.points[1]
        colour = "#d1495b" if wire.is_negative else "#7a8794"
        parts.append(f'<polyline points="{points}" fill="none" stroke="{colour}"/>')
        parts.append(f'<text x="{x - 4:.1f}" y="{y - 4:.1f}" text-anchor="end">{wire.text}</text>')
    for box in layout.boxes:
        colour = "#e9a820" if box.name in on else "#3d7dca" if box.is_unit else "#7a8794"
        parts.append(
            f'<rect x="{box.x:.1f}" y="{box.y - BOX_HEIGHT / 2:.1f}" width="{box.width:.1f}" '
            f'height="{BOX_HEIGHT}" rx="{9 if box.is_unit else 2}" fill="{colour}" '
            f'fill-opacity="{0.45 if box.name in on else 0.14}" stroke="{colour}"/>'
            f'<text x="{box.x + 6:.1f}" y="{box.y + 4.5:.1f}">{escape(box.text)}</text>'
        )
    return "\n".join([*filter(None, parts), "</svg>\n"])
