"""A network as rules that a person can read."""

from __future__ import annotations

import json
from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction

from npn.data.numbers import number_text
from npn.data.table import unused_name
from npn.model.units import Unit


def rules_text(units: Sequence[Unit], output: str) -> str:
    """A line to each unit, and one that names the output."""
    return "\n".join([*map(_rule_text, units), f"output: {name_text(output)}"])


def _rule_text(unit: Unit) -> str:
    return f"{name_text(unit.name)} = {condition_text(unit)}"


def condition_text(unit: Unit, *, strict: bool = False) -> str:
    """When the unit fires, as in `2*a - b >= 3`. With `strict`, its sum must pass the threshold."""
    if not unit.weights:
        fires = unit.threshold < 0 if strict else unit.threshold <= 0
        return "1" if fires else "0"
    weights, relation, threshold = as_shown(unit, strict=strict)
    return f"{sum_text(weights)} {relation} {number_text(threshold)}"


def as_shown(unit: Unit, *, strict: bool = False) -> tuple[Mapping[str, Fraction], str, Fraction]:
    """Its weights, relation and threshold for a reader: `pulse <= 60`, not `-pulse >= -60`."""
    if unit.weights and all(weight < 0 for weight in unit.weights.values()):
        weights = {source: -weight for source, weight in unit.weights.items()}
        return weights, "<" if strict else "<=", -unit.threshold
    return unit.weights, ">" if strict else ">=", unit.threshold


def sum_text(weights: Mapping[str, Fraction]) -> str:
    text = ""
    for source, weight in weights.items():
        if text:
            text += " - " if weight < 0 else " + "
        elif weight < 0:
            text += "-"
        if abs(weight) != 1:
            text += f"{number_text(abs(weight))}*"
        text += name_text(source)
    return text


def explanation_text(units: Sequence[Unit], values: Mapping[str, Fraction | int]) -> str:
    """For each unit: whether it fired on these values, and its sum less its threshold."""
    verdicts = [_verdict_text(unit, values) for unit in units]
    width = max(map(len, verdicts), default=0)
    return "\n".join(
        f"  {verdict:{width}}  {_rule_text(unit)}"
        for verdict, unit in zip(verdicts, units, strict=True)
    )


def _verdict_text(unit: Unit, values: Mapping[str, Fraction | int]) -> str:
    total = sum(weight * values[source] for source, weight in unit.weights.items())
    margin = total - unit.threshold
    return f"fires +{number_text(margin)}" if margin >= 0 else f"off   {number_text(margin)}"


def name_text(name: str) -> str:
    """The name, in quotes unless it is one word, so that it cannot pass for part of a rule."""
    return name if name.isidentifier() else json.dumps(name, ensure_ascii=not name.isprintable())


def caption_text(name: str) -> str:
    """The name for a box of its own, where it needs quotes only if it cannot be printed."""
    return name if name.isprintable() else name_text(name)


def rows_text(
    names: Sequence[str],
    rows: Iterable[Sequence[Fraction]],
    labels: Iterable[int],
    row_names: Sequence[str] = (),
) -> str:
    """Labelled rows in aligned columns, each after its entry of `row_names` if there are any."""
    lines = [[*map(name_text, names), unused_name("label", names)]]
    lines += [[*map(number_text, row), str(label)] for row, label in zip(rows, labels, strict=True)]
    if row_names:
        lines = [[name, *line] for name, line in zip(["", *row_names], lines, strict=True)]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    return "\n".join("  ".join(map(str.rjust, line, widths)) for line in lines)
