"""The `npn-network` file format."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any, TypeVar

from npn.data.numbers import number_json
from npn.errors import Evidence, InvalidInput
from npn.files import check_format, fields, located
from npn.model.origin import Origin, origin_entry, without_origin
from npn.model.units import Input, Unit

U = TypeVar("U")

FORMAT = "npn-network"
VERSION = 1
RULE_FORMAT = "npn-rule"


def to_document(
    inputs: Sequence[Input], units: Sequence[Unit], output: str, origin: Origin | None = None
) -> dict[str, Any]:
    """The parts of a network as the JSON object that its file holds."""
    return {
        "format": FORMAT,
        "version": VERSION,
        "inputs": [{"name": each.name, "type": each.type} for each in inputs],
        "units": [
            {
                "name": unit.name,
                "weights": {name: number_json(weight) for name, weight in unit.weights.items()},
                "threshold": number_json(unit.threshold),
            }
            for unit in units
        ],
        "output": output,
        **origin_entry(origin, [each.name for each in inputs]),
    }


def evidence_document(evidence: Evidence) -> dict[str, Any]:
    """Evidence as it stands in the JSON result of a command."""
    rows = [list(map(number_json, row)) for row in evidence.rows]
    return {"names": evidence.names, "rows": rows, "labels": evidence.labels}


def is_rule_document(document: object) -> bool:
    return isinstance(document, dict) and document.get("format") == RULE_FORMAT


def from_document(document: object) -> tuple[list[Input], list[Unit], str]:
    """The inputs, the units and the output of a network's JSON object."""
    return read_parts(document, fixed_unit)


def read_parts(
    document: object, read_unit: Callable[[str, dict[str, Any], Any], U]
) -> tuple[list[Input], list[U], str]:
    """`from_document`, with each unit made by `read_unit` from its name, weights and threshold."""
    if is_rule_document(document):
        raise InvalidInput(
            "this is a rule, and a network is needed here; in Python, `npn.load_rule` reads a rule"
        )
    check_format(document, FORMAT, VERSION)
    _format, _version, input_entries, unit_entries, output = fields(
        without_origin(document), format=str, version=object, inputs=list, units=list, output=str
    )
    inputs, units = [], []
    for position, entry in enumerate(input_entries, 1):
        with located(_place("input", position, entry)):
            inputs.append(Input(*fields(entry, name=str, type=str)))
    for position, entry in enumerate(unit_entries, 1):
        with located(_place("unit", position, entry)):
            units.append(read_unit(*fields(entry, name=str, weights=dict, threshold=object)))
    return inputs, units, output


def _place(kind: str, position: int, entry: object) -> str:
    """What an error calls an entry: by its name if it has one, and else by its position."""
    name = entry.get("name") if isinstance(entry, dict) else None
    return f"{kind} {name!r}" if isinstance(name, str) and name else f"{kind} {position}"


def fixed_unit(name: str, weights: dict[str, Any], threshold: Any) -> Unit:
    """The unit of an entry that must have all its numbers."""
    numbers = [*weights.values(), threshold]
    if None in numbers:
        raise InvalidInput("null marks an open unit of an architecture; a network needs numbers")
    if any(isinstance(number, bool) for number in numbers):
        raise InvalidInput("weights and thresholds are numbers, not true or false")
    return Unit(name, weights, threshold)
