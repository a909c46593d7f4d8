"""A network as rules that a person can read."""

from __future__ import annotations

import json
from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction

from npn.data.numbers import number_text
from npn.network.parts import Unit


def rules_text(units: Sequence[Unit], output: str) -> str:
    rules = [f"{name_text(unit.name)} = {condition_text(unit)}" for unit in units]
    return "\n".join([*rules, f"output: {name_text(output)}"])


def condition_text(unit: Unit, *, strict: bool = False) -> str:
    if not unit.weights:
        return str(int(unit.threshold < 0 if strict else unit.threshold <= 0))
    # `pulse <= 60` reads better than `-pulse >= -60`.
    sign, relation = (-1, "<") if max(unit.weights.values()) < 0 else (1, ">")
    total = ""
    for source, weight in unit.weights.items():
        factor = "" if abs(weight) == 1 else f"{number_text(abs(weight))}*"
        operator = (" - " if total else "-") if sign * weight < 0 else (" + " if total else "")
        total += f"{operator}{factor}{name_text(source)}"
    return f"{total} {relation}{'' if strict else '='} {number_text(sign * unit.threshold)}"


def explanation_text(units: Sequence[Unit], values: Mapping[str, Fraction | int]) -> str:
    """For each unit: whether it fired on these values, and its sum less its threshold."""
    lines = []
    for unit in units:
        margin = sum(w * values[source] for source, w in unit.weights.items()) - unit.threshold
        verdict = (
            f"{'fires' if margin >= 0 else 'off':5} {'+' * (margin >= 0)}{number_text(margin)}"
        )
        lines.append((verdict, f"{name_text(unit.name)} = {condition_text(unit)}"))
    width = max((len(verdict) for verdict, _ in lines), default=0)
    return "\n".join(f"  {verdict:{width}}  {rule}" for verdict, rule in lines)


def name_text(name: str) -> str:
    """The name, in quotes unless it is one word, so that it cannot pass for part of a rule."""
    return name if name.isidentifier() else json.dumps(name, ensure_ascii=not name.isprintable())


def rows_text(
    names: Sequence[str],
    rows: Iterable[Sequence[Fraction]],
    labels: Iterable[int],
    row_names: Sequence[str] = (),
) -> str:
    """Labelled rows in aligned columns."""
    lines = [[*map(name_text, names), "label"]]
    lines += [[*map(number_text, row), str(label)] for row, label in zip(rows, labels, strict=True)]
    if row_names:
        lines = [[name, *line] for name, line in zip(["", *row_names], lines, strict=True)]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    return "\n".join("  ".join(map(str.rjust, line, widths)) for line in lines)
