"""Rows on which a model and an oracle differ, as text and as JSON."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction

from npn.data.numbers import exact, number_json, number_text
from npn.data.table import unused_name
from npn.model.text import name_text
from npn.recovery.disagreements import Disagreement


def disagreements_text(found: Sequence[Disagreement], model_name: str) -> str:
    names = list(found[0].row)
    heading = [*map(name_text, names), *(unused_name(x, names) for x in ("oracle", model_name))]
    rows = [[*each.row.values(), each.oracle, each.model] for each in found]
    lines = [heading, *([*map(_cell_text, row)] for row in rows)]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    return "\n".join("  ".join(map(str.rjust, line, widths)) for line in lines)


def _cell_text(cell: object) -> str:
    if cell is None:
        return "(empty)"
    return name_text(cell) if isinstance(cell, str) else number_text(exact(cell))


def disagreement_documents(found: Sequence[Disagreement]) -> list[dict[str, object]]:
    return [
        {
            "row": {
                name: number_json(exact(cell)) if isinstance(cell, int | Fraction) else cell
                for name, cell in each.row.items()
            },
            "oracle": each.oracle,
            "model": each.model,
        }
        for each in found
    ]
