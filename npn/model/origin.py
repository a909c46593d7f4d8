"""Where a model came from, so that a stand-in never passes for the black box that it imitates."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any, Literal, TypeAlias, get_args

from npn.data.numbers import exact, number_json
from npn.errors import InvalidInput
from npn.files import fields, located, printable

Making: TypeAlias = Literal["learned", "recovered", "approximated"]

_KEY = "origin"


@dataclass(frozen=True)
class Agreement:
    """On how many of some rows a model gave the oracle's answer."""

    right: int
    rows: int


@dataclass(frozen=True)
class Origin:
    """What a learned network or a recovered rule knows of the black box that it stands for."""

    verdict: Making
    oracle: str
    """What the user called the black box."""
    on_real_rows: Agreement | None = None
    """On rows of the sample."""
    on_mixed_rows: Agreement | None = None
    """On new rows, whose cells were drawn from the sample's columns independently."""
    ranges: Mapping[str, tuple[Fraction, Fraction]] = field(default_factory=dict)
    """For each column of numbers, the least and the greatest value that was asked about."""


def origin_text(origin: Origin) -> str:
    """Such as `a stand-in recovered from 'risk', not the oracle (fidelity 80/80 real rows)`.

    It is one line of printable text, whatever the oracle is called, so a comment can hold it.
    """
    measured = {"real": origin.on_real_rows, "mixed": origin.on_mixed_rows}
    counts = [f"{x.right:,}/{x.rows:,} {kind}" for kind, x in measured.items() if x and x.rows]
    fidelity = f" (fidelity {', '.join(counts)} rows)" if counts else ""
    return f"a stand-in {origin.verdict} from {origin.oracle!r}, not the oracle{fidelity}"


def stand_in_notes(origins: Iterable[tuple[str, Origin | None]]) -> list[str]:
    """A sentence for each stand-in among some models, which are given by name and origin."""
    notes = (f"{name} is {origin_text(origin)}." for name, origin in origins if origin)
    return list(dict.fromkeys(map(printable, notes)))


def origin_entry(origin: Origin | None, columns: Collection[str]) -> dict[str, Any]:
    """What it adds to the JSON object of a model with these columns."""
    if origin is None:
        return {}
    ranges = {name: ends for name, ends in origin.ranges.items() if name in columns}
    entry = {
        "verdict": origin.verdict,
        "oracle": origin.oracle,
        "on_real_rows": _agreement_json(origin.on_real_rows),
        "on_mixed_rows": _agreement_json(origin.on_mixed_rows),
        "ranges": {name: list(map(number_json, ends)) for name, ends in ranges.items()},
    }
    return {_KEY: entry}


def _agreement_json(agreement: Agreement | None) -> dict[str, int] | None:
    if agreement is None:
        return None
    return {"right": int(agreement.right), "rows": int(agreement.rows)}


def without_origin(document: Any) -> dict[str, Any]:
    """The rest of a model's JSON object."""
    return {key: value for key, value in document.items() if key != _KEY}


def origin_in(document: Any, columns: Collection[str]) -> Origin | None:
    """That of the JSON object of a model with these columns. `None` if it is unknown."""
    if _KEY not in document:
        return None
    with located(_KEY):
        verdict, oracle, real, mixed, pairs = fields(
            document[_KEY],
            verdict=str,
            oracle=str,
            on_real_rows=object,
            on_mixed_rows=object,
            ranges=dict,
        )
        if verdict not in get_args(Making):
            raise InvalidInput(f"the verdict {verdict!r} is none of {', '.join(get_args(Making))}")
        ranges = {name: _range(name, pair, columns) for name, pair in pairs.items()}
        agreements = _agreement("on_real_rows", real), _agreement("on_mixed_rows", mixed)
        return Origin(verdict, oracle, *agreements, ranges)


def _agreement(key: str, entry: object) -> Agreement | None:
    if entry is None:
        return None
    with located(key):
        right, rows = map(_number, fields(entry, right=object, rows=object))
        if right.denominator != 1 or rows.denominator != 1 or not 0 <= right <= rows:
            raise InvalidInput("'right' and 'rows' are whole numbers, with 0 <= right <= rows")
        return Agreement(int(right), int(rows))


def _range(name: str, pair: object, columns: Collection[str]) -> tuple[Fraction, Fraction]:
    with located(f"the range of {name!r}"):
        if name not in columns:
            raise InvalidInput("the model has no such column")
        ends = list(map(_number, pair)) if isinstance(pair, list) else []
        if len(ends) != 2 or ends[0] > ends[1]:
            raise InvalidInput("expected its least and its greatest value, as in [18, 99]")
        return ends[0], ends[1]


def _number(entry: object) -> Fraction:
    if isinstance(entry, bool):
        raise InvalidInput("expected a number, not true or false")
    return exact(entry)
