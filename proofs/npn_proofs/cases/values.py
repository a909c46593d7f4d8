"""Whatever a user's own strategy or list gives, stored as JSON that a person can read.

`None`, truths, texts, lists and integers stand for themselves. Anything else is an object with one
key, which names its type. Nothing is pickled, and a witness cannot name code to import.
"""

from __future__ import annotations

import dataclasses
import json
from collections.abc import Callable, Iterator, Mapping
from datetime import date, datetime, time
from decimal import Decimal
from enum import Enum
from fractions import Fraction
from pprint import pformat
from types import ModuleType
from typing import Any

import numpy as np
from hypothesis import strategies as st

from npn.data.numbers import WHOLE_FLOAT_LIMIT
from npn.errors import InvalidInput
from npn.files import fields
from npn.model.network.network import Network, network_document, network_from
from npn_proofs.cases.kind import DrawnKind
from npn_proofs.cases.tasks import Tasks
from npn_spec.run_claims import RunClaim
from npn_spec.tasks import Task

_AS_TEXT: Mapping[type, tuple[Callable[[Any], str], Callable[[str], Any]]] = {
    int: (str, int),
    float: (repr, float),
    complex: (repr, complex),
    Fraction: (str, Fraction),
    Decimal: (str, Decimal),
    bytes: (bytes.hex, bytes.fromhex),
    date: (date.isoformat, date.fromisoformat),
    datetime: (datetime.isoformat, datetime.fromisoformat),
    time: (time.isoformat, time.fromisoformat),
}
_COLLECTIONS = (tuple, set, frozenset)
_LONGEST_TEXT = 10_000


@dataclasses.dataclass(frozen=True)
class Unstorable:
    """Stands for a case that has no JSON form."""

    text: str


class _NoForm(Exception):
    """A part of a case has no JSON form."""


class Values(DrawnKind[Any]):
    is_shrunk_by_hypothesis = True

    def __init__(self, claim: RunClaim) -> None:
        self._over: st.SearchStrategy[Any] = claim.over
        self._classes = {cls.__name__: cls for cls in _record_classes(claim.body)}

    def strategy(self) -> st.SearchStrategy[Any]:
        return self._over

    def smaller(self, case: Any) -> Iterator[Any]:
        return iter(())

    def key(self, case: Any) -> object:
        """Hypothesis does not repeat itself, so a case that cannot be compared counts as new."""
        document = self.to_json(case)
        return json.dumps(document) if "value" in document else object()

    def kept(self, case: Any) -> Any:
        document = self.to_json(case)
        return case if "value" in document else Unstorable(document["unstorable"])

    def to_json(self, case: Any) -> dict[str, Any]:
        if isinstance(case, Unstorable):
            return {"unstorable": case.text}
        try:
            return {"value": self._written(case)}
        except (_NoForm, ValueError, RecursionError):
            return {"unstorable": _shown(case)}

    def from_json(self, document: object) -> Any:
        if isinstance(document, dict) and "unstorable" in document:
            raise InvalidInput("its case could not be stored; check the claim with the same --seed")
        (stored,) = fields(document, value=object)
        try:
            return self._read(stored)
        except (ArithmeticError, AttributeError, KeyError, TypeError, ValueError) as error:
            raise InvalidInput(f"its case cannot be read: {error}") from None

    def text(self, case: Any) -> str:
        if isinstance(case, Unstorable):
            return f"{case.text}\n\nThis case cannot be stored as JSON, so it cannot be replayed."
        return Tasks().text(case) if isinstance(case, Task) else _shown(case)

    def _written(self, value: Any) -> object:
        kind, write = type(value), self._written
        if value is None or kind in (bool, str) or (kind is int and abs(value) < WHOLE_FLOAT_LIMIT):
            return value
        if kind is list:
            return list(map(write, value))
        if kind in _AS_TEXT and not _needs_a_time_zone(value):
            return {kind.__name__: _AS_TEXT[kind][0](value)}
        if kind in _COLLECTIONS:
            items = list(map(write, value))
            return {kind.__name__: items if kind is tuple else sorted(items, key=json.dumps)}
        if kind is dict:
            return {"dict": [[write(key), write(inner)] for key, inner in value.items()]}
        if kind is np.ndarray and value.dtype.kind in "biuf" and value.itemsize <= 8:
            return {"array": [value.dtype.name, list(value.shape), write(value.ravel().tolist())]}
        if kind is Network:
            return {"network": network_document(value)}
        if kind is Task:
            return {"task": Tasks().to_json(value)}
        if self._classes.get(kind.__name__) is kind:
            return {"record": [kind.__name__, {k: write(v) for k, v in _parts(value).items()}]}
        raise _NoForm

    def _read(self, stored: Any) -> object:
        if isinstance(stored, list):
            return list(map(self._read, stored))
        if isinstance(stored, Decimal):
            return int(str(stored))
        if not isinstance(stored, dict):
            return stored
        ((name, inner),) = stored.items()
        for kind, (_, parse) in _AS_TEXT.items():
            if name == kind.__name__:
                return parse(inner.strip())
        for collection in _COLLECTIONS:
            if name == collection.__name__:
                return collection(map(self._read, inner))
        match name, inner:
            case "dict", list():
                return {self._read(key): self._read(value) for key, value in inner}
            case "array", [str(dtype), list(shape), list(cells)] if np.dtype(dtype).kind in "biuf":
                return np.array(self._read(cells), dtype).reshape(list(map(int, shape)))
            case "network", _:
                return network_from(inner)
            case "task", _:
                return Tasks().from_json(inner)
            case "record", [str(cls), dict(parts)]:
                return self._classes[cls](**{k: self._read(v) for k, v in parts.items()})
        raise ValueError(f"{name!r} is no kind of value")


def _needs_a_time_zone(value: object) -> bool:
    """The text of a time tells neither its zone, nor which of a repeated hour's two it is in."""
    return isinstance(value, datetime | time) and (value.tzinfo is not None or value.fold == 1)


def _record_classes(body: object) -> Iterator[type]:
    """The dataclasses, named tuples and enums that the claim's file names, or its modules do."""
    named = list(getattr(body, "__globals__", {}).values())
    in_modules = [v for each in named if isinstance(each, ModuleType) for v in vars(each).values()]
    for value in [*in_modules, *named]:
        if isinstance(value, type) and (
            dataclasses.is_dataclass(value) or issubclass(value, Enum) or hasattr(value, "_asdict")
        ):
            yield value


def _parts(record: Any) -> dict[str, Any]:
    """The arguments from which its class makes it again."""
    if isinstance(record, Enum):
        return {"value": record.value}
    if not dataclasses.is_dataclass(record):
        return dict(record._asdict())
    parts = {each.name: getattr(record, each.name) for each in dataclasses.fields(record)}
    if not all(each.init for each in dataclasses.fields(record)):
        raise _NoForm
    return parts


def _shown(case: object) -> str:
    if type(case).__repr__ is object.__repr__ and hasattr(case, "__dict__"):
        return f"{type(case).__name__} with {_shown(vars(case))}"
    try:
        text = pformat(case, width=96, compact=True, sort_dicts=False)
    except Exception:  # a user's own __repr__, or a number with too many digits
        return f"a {type(case).__name__} that cannot be printed"
    return text if len(text) <= _LONGEST_TEXT else f"{text[:_LONGEST_TEXT]} ..."
