"""What the writers share: a model's parts in the shapes that programs need, and their warnings."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import NamedTuple

from npn.data.numbers import WHOLE_FLOAT_LIMIT, common_denominator
from npn.model.conditions import Condition
from npn.model.model import Model
from npn.model.origin import origin_text
from npn.model.rule.plain import unit_condition
from npn.model.scores import Above, Branch, Leaf, Term, nodes_of
from npn.model.units import bit_names, without_zeros


class Export(NamedTuple):
    """What a writer gives."""

    content: str | bytes
    warnings: Sequence[str] = ()


def unit_conditions(model: Model) -> dict[str, Condition]:
    """When each unit fires. A `Flag` or a `Compare` in it may name a signal, as if a column."""
    bits = bit_names(model.schema.inputs, model.units) | set(model.tests)
    return {unit.name: unit_condition(without_zeros(unit), {}, bits) for unit in model.units}


def ways_through(term: Term) -> Iterator[tuple[tuple[str, ...], Leaf]]:
    """A term without nesting: its value is the first leaf whose signals are all 1.

    The last leaf has no signals.
    """
    waiting: list[tuple[tuple[str, ...], Term]] = [((), term)]
    while waiting:
        signals, node = waiting.pop()
        if isinstance(node, Branch):
            waiting += [(signals, node.otherwise), ((*signals, node.signal), node.then)]
        else:
            yield signals, node


def whole_scale(numbers: Sequence[Fraction | int]) -> int | None:
    """The factor that makes them whole, unless doubles could not then add them exactly."""
    scale = common_denominator(map(Fraction, numbers))
    return (
        scale
        if max(sum(abs(Fraction(x)) for x in numbers), 1) * scale < WHOLE_FLOAT_LIMIT
        else None
    )


def score_scale(model: Model) -> tuple[int, bool]:
    """The factor by which to multiply all scores, and whether they are then whole numbers."""
    terms = [term for score in model.scores for term in score]
    leaves = [node for term in terms for node in nodes_of(term) if isinstance(node, Leaf)]
    weights = [pair for leaf in leaves for pair in leaf.weights]
    numbers = [*(leaf.constant for leaf in leaves), *(weight for _, weight in weights)]
    if isinstance(model.read_out, Above):
        numbers.append(model.read_out.cut_off)
    scale = whole_scale(numbers)
    reads_reals = any(model.schema.fields[name].type == "real" for name, _ in weights)
    return scale or 1, scale is not None and not reads_reals


def whole_columns(model: Model) -> list[str]:
    """Those in which a stand-in knows only whole numbers, so that a fraction may get a guess."""
    if model.origin is None or not model.classes:
        return []
    return [name for name, field in model.schema_read.fields.items() if field.type == "integer"]


def origin_comment(model: Model, mark: str) -> str:
    """A line that says which black box it stands in for, if any."""
    return "" if model.origin is None else f"{mark} This is {origin_text(model.origin)}.\n"


def rounding_warnings(language: str, sums: Sequence[str]) -> list[str]:
    """One warning that names all the sums, if there are any."""
    if not sums:
        return []
    return [
        f"the export is not exact: {language} adds in floating point, so "
        f"{', '.join(map(repr, dict.fromkeys(sums)))} may differ on a row whose sum is within "
        "rounding of the threshold"
    ]
