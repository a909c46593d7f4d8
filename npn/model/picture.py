"""A model drawn from left to right: its layout, and that layout as SVG. Lengths are in pixels."""

from __future__ import annotations

from bisect import insort
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from html import escape
from typing import NamedTuple

from npn.data.numbers import number_text
from npn.model.text import as_shown, caption_text
from npn.model.units import Unit

FONT_SIZE = 13
GREY, RED, BLUE, AMBER = "#7a8794", "#d1495b", "#3d7dca", "#e9a820"

_SIGNS = {">=": "≥", "<=": "≤"}
_INK = "#1b1f24"
_LETTER_WIDTH = 7.9
_FIRST_WIDE_LETTER = "\u2e80"  # the East Asian scripts start here, and take two cells each
_PADDING = 6  # on either side of a text
_BOX_HEIGHT = 20
_BASELINE = 4.5  # below the middle of a box
_WEIGHT_OFFSET = 4  # from the corner of a wire, up and to the left
_ROW_HEIGHT = 26
_MARGIN = 12
_BEND = 22  # the room in which a wire turns towards its unit


class Link(NamedTuple):
    """A wire that is still to be placed."""

    source: str
    text: str
    is_negative: bool


class Node(NamedTuple):
    """A box that is still to be placed, with the wires that lead to it."""

    name: str
    text: str
    links: Sequence[Link]
    is_unit: bool


class Point(NamedTuple):
    x: float
    y: float


class Box(NamedTuple):
    """An input or a unit. `x` is its left edge, and `y` its middle."""

    name: str
    text: str
    x: float
    y: float
    is_unit: bool

    @property
    def width(self) -> float:
        return _padded_width(self.text)


class Wire(NamedTuple):
    """It runs level from its source, under the text of its weight, and then turns to its unit."""

    points: Sequence[Point]
    text: str
    is_negative: bool

    @property
    def text_end(self) -> Point:
        corner = self.points[1]
        return Point(corner.x - _WEIGHT_OFFSET, corner.y - _WEIGHT_OFFSET)

    @property
    def colour(self) -> str:
        return RED if self.is_negative else GREY


@dataclass(frozen=True)
class Layout:
    boxes: Sequence[Box]
    wires: Sequence[Wire]
    width: float
    height: float
    title: str


class _Column(NamedTuple):
    """Where the boxes of one depth end, and where the weights to their right end."""

    boxes_end: float
    weights_end: float


def lay_out(units: Sequence[Unit], output: str, strict: Collection[str] = ()) -> Layout:
    """Place all that the output depends on. The units named in `strict` show `>` for `≥`."""
    read = dict.fromkeys([*(source for unit in units for source in unit.weights), output])
    inputs = read.keys() - {unit.name for unit in units}
    nodes = [Node(name, caption_text(name), [], is_unit=False) for name in read if name in inputs]
    for unit in units:
        weights, relation, threshold = as_shown(unit, strict=unit.name in strict)
        text = (
            f"{caption_text(unit.name)} {_SIGNS.get(relation, relation)} {number_text(threshold)}"
        )
        links = [Link(source, number_text(w), w < 0) for source, w in weights.items()]
        nodes.append(Node(unit.name, text, links, is_unit=True))
    return place(nodes, output, "A threshold network")


def place(nodes: Sequence[Node], output: str, title: str) -> Layout:
    """Place the nodes that the output depends on. Each stands after its sources."""
    depths = _depths(nodes, output)
    shown = {node.name: node for node in nodes if node.name in depths}
    ys = _heights(shown, output, depths)
    columns = _columns(shown, depths)

    boxes = {}
    for name, depth in depths.items():
        node = shown[name]
        left = columns[depth].boxes_end - _padded_width(node.text)
        boxes[name] = Box(name, node.text, left, ys[name], node.is_unit)
    wires = []
    for name, node in shown.items():
        end = Point(boxes[name].x, boxes[name].y)
        for source, text, is_negative in node.links:
            start = Point(columns[depths[source]].boxes_end, ys[source])
            corner = Point(columns[depths[name] + 1].weights_end, start.y)
            turned = Point(corner.x + _BEND / 2, end.y)
            wires.append(Wire([start, corner, turned, end], text, is_negative))
    width = columns[0].boxes_end + _MARGIN
    height = max(ys.values()) + _ROW_HEIGHT / 2 + _MARGIN
    return Layout(list(boxes.values()), wires, width, height, title)


def _depths(nodes: Sequence[Node], output: str) -> dict[str, int]:
    """How many columns left of the output each node stands: one more than its deepest reader."""
    depths = {output: 0}
    for node in reversed(nodes):
        if node.name in depths:
            for link in node.links:
                depths[link.source] = max(depths.get(link.source, 0), depths[node.name] + 1)
    return depths


def _heights(shown: Mapping[str, Node], output: str, depths: Mapping[str, int]) -> dict[str, float]:
    """Each leaf gets a row of its own, and each unit stands midway between its sources."""
    leaves = _leaves(shown, output)
    ys = {name: _MARGIN + _ROW_HEIGHT * (row + 0.5) for row, name in enumerate(leaves)}
    taken_at: dict[int, list[float]] = defaultdict(list)
    for name, y in ys.items():
        taken_at[depths[name]].append(y)
    for name, node in shown.items():
        if not node.links:
            continue
        sources = [ys[link.source] for link in node.links]
        y = (min(sources) + max(sources)) / 2
        # Where sources are shared, two units could land on one spot.
        for taken in taken_at[depths[name]]:
            if abs(taken - y) < _ROW_HEIGHT:
                y = taken + _ROW_HEIGHT
        ys[name] = y
        insort(taken_at[depths[name]], y)
    return ys


def _leaves(shown: Mapping[str, Node], output: str) -> list[str]:
    """The nodes without sources, depth first, so that the wires of a tree do not cross."""
    leaves, seen, waiting = [], set(), [output]
    while waiting:
        name = waiting.pop()
        if name in seen:
            continue
        seen.add(name)
        if shown[name].links:
            waiting += [link.source for link in reversed(shown[name].links)]
        else:
            leaves.append(name)
    return leaves


def _columns(shown: Mapping[str, Node], depths: Mapping[str, int]) -> dict[int, _Column]:
    """The column of each depth, as wide as its widest box and its widest weight need."""
    box_widths: dict[int, float] = defaultdict(float)
    weight_widths: dict[int, float] = defaultdict(float)
    for name, node in shown.items():
        depth = depths[name]
        box_widths[depth] = max(box_widths[depth], _padded_width(node.text))
        for link in node.links:
            weight_widths[depth + 1] = max(weight_widths[depth + 1], _padded_width(link.text))
    columns, left = {}, float(_MARGIN)
    for depth in sorted(box_widths, reverse=True):
        boxes_end = left + box_widths[depth]
        columns[depth] = _Column(boxes_end, boxes_end + weight_widths[depth])
        left = columns[depth].weights_end + _BEND
    return columns


def _padded_width(text: str) -> float:
    cells = sum(2 if letter >= _FIRST_WIDE_LETTER else 1 for letter in text)
    return _LETTER_WIDTH * cells + 2 * _PADDING


def svg_text(layout: Layout, *, on: Collection[str] = (), paper: bool = True) -> str:
    """The picture, with the signals in `on` marked.

    With `paper` it is dark on white. Without, it takes the colours of the page round it.
    """
    size = f'width="{layout.width:.0f}" height="{layout.height:.0f}"'
    ink = f' color="{_INK}"' if paper else ""
    lines = [
        f'<svg xmlns="http://www.w3.org/2000/svg" {size} role="img" font-size="{FONT_SIZE}" '
        f'viewBox="0 0 {layout.width:.0f} {layout.height:.0f}" fill="currentColor" '
        f'font-family="DejaVu Sans Mono, Menlo, Consolas, monospace"{ink}>',
        f"<title>{layout.title}</title>",
    ]
    if paper:
        lines.append(f'<rect {size} fill="white"/>')
    lines += [_wire_svg(wire) for wire in layout.wires]
    lines += [_box_svg(box, is_on=box.name in on) for box in layout.boxes]
    return "\n".join([*lines, "</svg>\n"])


def _wire_svg(wire: Wire) -> str:
    points = " ".join(f"{x:.1f},{y:.1f}" for x, y in wire.points)
    x, y = wire.text_end
    return (
        f'<polyline points="{points}" fill="none" stroke="{wire.colour}"/>\n'
        f'<text x="{x:.1f}" y="{y:.1f}" text-anchor="end">{escape(wire.text)}</text>'
    )


def _box_svg(box: Box, *, is_on: bool) -> str:
    colour, radius = (BLUE, 9) if box.is_unit else (GREY, 2)
    opacity = 0.14
    if is_on:
        colour, opacity = AMBER, 0.45
    return (
        f'<rect x="{box.x:.1f}" y="{box.y - _BOX_HEIGHT / 2:.1f}" width="{box.width:.1f}" '
        f'height="{_BOX_HEIGHT}" rx="{radius}" fill="{colour}" '
        f'fill-opacity="{opacity}" stroke="{colour}"/>'
        f'<text x="{box.x + _PADDING:.1f}" y="{box.y + _BASELINE:.1f}">{escape(box.text)}</text>'
    )
