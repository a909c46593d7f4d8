"""A network's picture as a file."""

from __future__ import annotations

import warnings
from io import BytesIO
from pathlib import Path

from npn.errors import InvalidInput
from npn.extras import optional
from npn.files import FilePath, write_bytes, write_text
from npn.network.model import Network
from npn.network.picture import FONT_SIZE, Layout, lay_out, svg_text

MAX_PIXELS = 100_000_000
_ZOOM = 2


def save_picture(network: Network, path: FilePath) -> None:
    suffix = Path(path).suffix.lower()
    if suffix not in (".svg", ".png"):
        raise InvalidInput(f"{path}: the name must end in .svg or .png")
    layout = lay_out(network.units, network.output)
    if suffix == ".svg":
        write_text(path, svg_text(layout))
    else:
        write_bytes(path, _png(layout))


def _png(layout: Layout) -> bytes:
    if layout.width * layout.height * _ZOOM**2 > MAX_PIXELS:
        raise InvalidInput("this network is too large for a PNG file; write .svg")
    figure = optional("matplotlib.figure").Figure(figsize=(layout.width / 72, layout.height / 72))
    axes = figure.add_axes((0, 0, 1, 1), xlim=(0, layout.width), ylim=(layout.height, 0))
    axes.set_axis_off()
    font = {"family": "monospace", "size": FONT_SIZE, "parse_math": False}
    for wire in layout.wires:
        (x, y), colour = wire.points[1], "#d1495b" if wire.is_negative else "#7a8794"
        axes.plot(*zip(*wire.points, strict=True), color=colour, linewidth=1)
        axes.text(x - 4, y - 4, wire.text, ha="right", **font)
    for box in layout.boxes:
        face, edge = ("#e4edf8", "#3d7dca") if box.is_unit else ("#eceef0", "#7a8794")
        frame = {"boxstyle": "round" if box.is_unit else "square", "fc": face, "ec": edge}
        axes.text(
            box.x + box.width / 2, box.y, box.text, ha="center", va="center", bbox=frame, **font
        )
    with warnings.catch_warnings():
        warnings.filterwarnings("error", "Glyph")
        try:
            figure.savefig(content := BytesIO(), format="png", dpi=72 * _ZOOM)
        except UserWarning:
            raise InvalidInput("the PNG's font lacks a letter of some name; write .svg") from None
    return content.getvalue()
