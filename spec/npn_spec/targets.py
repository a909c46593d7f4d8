"""A class of targets, with the kind of sample that goes with each."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, TypeAlias, get_args

from npn.data.table import InputType
from npn.errors import InvalidInput
from npn.model.network.network import Network, used_units
from npn.model.units import bit_names
from npn_spec.structure import Gate, kind_of_gate
from npn_spec.tasks import Task

SampleKind: TypeAlias = Literal["random", "table"]

USUAL_INPUTS, MAX_INPUTS = 16, 200
MAX_TABLE_ROWS = 2**16
VALUES_IN_A_TABLE = 3
"""The fewest that a whole table has of an input that is not boolean."""


@dataclass(frozen=True, kw_only=True)
class Targets:
    """Constant targets, and those that leave some inputs unread, are in every class."""

    types: tuple[InputType, ...]
    gates: tuple[Gate, ...]
    monotone: bool
    sizes: range
    """How many inputs a target may have."""
    sample: SampleKind
    may_overlap: bool = False
    """Whether functions that no nonoverlapping network computes are in the class too."""

    @classmethod
    def of(
        cls,
        types: Sequence[str],
        gates: Sequence[str],
        monotone: bool,
        min_inputs: int,
        max_inputs: int | None,
        sample: str,
    ) -> Targets:
        """From a user's options. Raises `InvalidInput` for a class without a member."""
        if sample not in get_args(SampleKind):
            raise InvalidInput(f"a sample is 'random' or 'table', not {sample!r}")
        types = _some_of(get_args(InputType), types, "types")
        most, why = MAX_INPUTS, ""
        if sample == "table":
            fewest_values = 2 if "boolean" in types else VALUES_IN_A_TABLE
            most, why = int(math.log(MAX_TABLE_ROWS + 1, fewest_values)), " for a whole table"
        for count in (min_inputs, 1 if max_inputs is None else max_inputs):
            if not isinstance(count, int) or not 1 <= count <= most:
                raise InvalidInput(f"a target has from 1 to {most} inputs{why}, not {count!r}")
        max_inputs = max_inputs or max(min(USUAL_INPUTS, most), min_inputs)
        if min_inputs > max_inputs:
            raise InvalidInput(
                f"no target has at least {min_inputs} inputs and at most {max_inputs}"
            )
        return cls(
            types=types,  # type: ignore[arg-type]
            gates=_some_of(get_args(Gate), gates, "gates"),  # type: ignore[arg-type]
            monotone=bool(monotone),
            sizes=range(min_inputs, max_inputs + 1),
            sample=sample,  # type: ignore[arg-type]
        )

    @property
    def has_only_bits(self) -> bool:
        return self.types == ("boolean",)

    @property
    def name(self) -> str:
        """What a report calls the functions of the class."""
        monotone = "monotone " if self.monotone else ""
        if self.may_overlap:
            return f"{monotone}boolean functions"
        if "threshold" in self.gates:
            return f"functions of {monotone}nonoverlapping networks"
        return f"functions of {monotone}{'/'.join(self.gates).upper()} trees"

    def why_not(self, task: Task) -> str | None:
        """What puts the task outside this class, if anything does."""
        target = task.target
        if len(target.inputs) not in self.sizes:
            return f"it has {len(target.inputs)} inputs"
        if other := next((each for each in target.inputs if each.type not in self.types), None):
            return f"{other.name} is {other.type}"
        if self.monotone and any(w < 0 for unit in target.units for w in unit.weights.values()):
            return "it has a negative weight"
        return self._wrong_gate(target) or self._wrong_sample(task)

    def _wrong_gate(self, target: Network) -> str | None:
        if "threshold" in self.gates:
            return None
        bits, has_a_gate = bit_names(target.inputs, target.units), set[str]()
        for unit in used_units(target):
            if len(unit.weights) > 1 and kind_of_gate(unit, bits) not in self.gates:
                return f"{unit.name} is no {' or '.join(map(str.upper, self.gates))}"
            if any(weight < 0 and source in has_a_gate for source, weight in unit.weights.items()):
                return f"{unit.name} negates a gate"
            if len(unit.weights) > 1 or not has_a_gate.isdisjoint(unit.weights):
                has_a_gate.add(unit.name)
        return None

    def _wrong_sample(self, task: Task) -> str | None:
        """Over bits alone both values always occur, so that a learner may ask about any row."""
        counts = [len(set(column)) for column in zip(*task.sample, strict=True)]
        if (self.has_only_bits or self.sample == "table") and min(counts) < 2:
            return "a column of its sample has only one value"
        is_table = len(task.sample) == len(set(task.sample)) == math.prod(counts)
        return "its sample is no whole table" if self.sample == "table" and not is_table else None


def _some_of(known: Sequence[str], given: Sequence[str], what: str) -> tuple[str, ...]:
    names = [given] if isinstance(given, str) else list(given or ())
    for name in names:
        if name not in known:
            raise InvalidInput(f"{name!r} is none of the {what} {', '.join(known)}")
    if not names:
        raise InvalidInput(f"no target has no {what}; choose among {', '.join(known)}")
    return tuple(name for name in known if name in names)
