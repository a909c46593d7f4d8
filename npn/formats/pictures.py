"""A model's picture as a file."""

from __future__ import annotations

import warnings
from io import BytesIO
from pathlib import Path

from npn.errors import InvalidInput
from npn.extras import optional
from npn.files import FilePath, write_bytes, write_text
from npn.model.picture import BLUE, FONT_SIZE, GREY, Layout, svg_text

MAX_PIXELS = 100_000_000
_ZOOM = 2
_POINTS_PER_INCH = 72  # so that a length of the layout is one point, as a font's size is
_PALE_BLUE, _PALE_GREY = "#e4edf8", "#eceef0"


def save_picture(layout: Layout, path: FilePath) -> None:
    """Draw it to an .svg or a .png file."""
    suffix = Path(path).suffix.lower()
    if suffix not in (".svg", ".png"):
        raise InvalidInput(f"{path}: the name must end in .svg or .png")
    if suffix == ".svg":
        write_text(path, svg_text(layout))
    else:
        write_bytes(path, _png(layout))


def _png(layout: Layout) -> bytes:
    """The same picture as the SVG, drawn by matplotlib."""
    if layout.width * layout.height * _ZOOM**2 > MAX_PIXELS:
        raise InvalidInput("this model is too large for a PNG file; write .svg")
    inches = layout.width / _POINTS_PER_INCH, layout.height / _POINTS_PER_INCH
    figure = optional("matplotlib.figure").Figure(figsize=inches)
    axes = figure.add_axes((0, 0, 1, 1), xlim=(0, layout.width), ylim=(layout.height, 0))
    axes.set_axis_off()
    font = {"family": "monospace", "size": FONT_SIZE, "parse_math": False}
    for wire in layout.wires:
        xs, ys = zip(*wire.points, strict=True)
        axes.plot(xs, ys, color=wire.colour, linewidth=1)
        axes.text(*wire.text_end, wire.text, ha="right", **font)
    for box in layout.boxes:
        face, edge = (_PALE_BLUE, BLUE) if box.is_unit else (_PALE_GREY, GREY)
        frame = {"boxstyle": "round" if box.is_unit else "square", "fc": face, "ec": edge}
        axes.text(
            box.x + box.width / 2, box.y, box.text, ha="center", va="center", bbox=frame, **font
        )
    content = BytesIO()
    with warnings.catch_warnings():
        warnings.filterwarnings("error", "Glyph")  # else it would draw an empty box
        try:
            figure.savefig(content, format="png", dpi=_POINTS_PER_INCH * _ZOOM)
        except UserWarning:
            raise InvalidInput("the PNG's font lacks a letter of some name; write .svg") from None
    return content.getvalue()
