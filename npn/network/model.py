"""The network: an immutable list of threshold units over named inputs."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from npn.data.containers import as_table
from npn.data.numbers import Number, exact
from npn.data.table import Bits, Table
from npn.errors import InvalidInput
from npn.files import FilePath, json_text, located, read_json, write_text
from npn.network.document import from_document, to_document
from npn.network.evaluation import FastUnit
from npn.network.parts import Input, Unit, check_wiring
from npn.network.picture import lay_out, svg_text
from npn.network.text import rules_text


@dataclass(frozen=True, init=False)
class Network:
    """Units stand in evaluation order. `output` names a unit or a boolean input."""

    inputs: tuple[Input, ...]
    units: tuple[Unit, ...]
    output: str

    def __init__(self, inputs: Iterable[Input], units: Iterable[Unit], output: str) -> None:
        object.__setattr__(self, "inputs", tuple(inputs))
        object.__setattr__(self, "units", tuple(units))
        object.__setattr__(self, "output", output)
        check_wiring(self.inputs, [(unit.name, unit.weights) for unit in self.units], output)

    @cached_property
    def names(self) -> tuple[str, ...]:
        """The names of the inputs, in the order in which an array's columns are read."""
        return tuple(each.name for each in self.inputs)

    @property
    def is_nonoverlapping(self) -> bool:
        """Whether every input and unit feeds at most one unit."""
        reads = Counter(source for unit in self.units for source in unit.weights)
        return all(count == 1 for count in reads.values())

    def predict(self, rows: object) -> NDArray[np.int64]:
        """The exact label of each row of a 2-D array-like or a data frame."""
        used = used_inputs(self)
        table = as_table(rows, self.names, only=[each.name for each in used])
        _check_bits(table.select(each.name for each in used if each.type == "boolean"))
        return evaluate(self, table).astype(np.int64)

    def project(self, fixed: Mapping[str, Number]) -> Network:
        """The network over the other inputs that is left when these inputs are fixed."""
        constants = {}
        for name, value in fixed.items():
            with located(f"cannot fix {name!r}"):
                if name not in self.names:
                    raise InvalidInput("it is not an input")
                constants[name] = exact(value)
        units = []
        for unit in self.units:
            free = {name: w for name, w in unit.weights.items() if name not in constants}
            taken = sum(w * constants[name] for name, w in unit.weights.items() if name not in free)
            if free:
                units.append(Unit(unit.name, free, unit.threshold - taken))
            else:
                constants[unit.name] = Fraction(taken >= unit.threshold)
        if self.output in constants:
            units = [Unit(self.output, {}, 0 if constants[self.output] else 1)]
        return Network((each for each in self.inputs if each.name not in fixed), units, self.output)

    def save(self, path: FilePath) -> None:
        write_text(path, json_text(to_document(self.inputs, self.units, self.output)) + "\n")

    def __str__(self) -> str:
        return rules_text(self.units, self.output)

    def _repr_svg_(self) -> str:
        return svg_text(lay_out(self.units, self.output))

    @cached_property
    def _reachable(self) -> frozenset[str]:
        names = {self.output}
        for unit in reversed(self.units):
            if unit.name in names:
                names.update(unit.weights)
        return frozenset(names)

    @cached_property
    def _fast_units(self) -> tuple[FastUnit, ...]:
        return tuple(FastUnit(unit) for unit in used_units(self))


def _check_bits(table: Table) -> None:
    for name, column in table.columns.items():
        if column.dtype != np.bool_ and np.count_nonzero(bad := column != column.astype(np.bool_)):
            row = int(np.argmax(bad))
            raise InvalidInput(
                f"row {row + 1}, column {name!r}: "
                f"the input is boolean, but its value is {column[row]}"
            )


def load(path: FilePath) -> Network:
    """Read an `npn-network` file."""
    return read_json(path, lambda document: Network(*from_document(document)))


def used_inputs(network: Network) -> list[Input]:
    """The inputs that are wired to the output."""
    return [each for each in network.inputs if each.name in network._reachable]


def used_units(network: Network) -> list[Unit]:
    """The units that are wired to the output."""
    return [unit for unit in network.units if unit.name in network._reachable]


def evaluate(network: Network, table: Table) -> Bits:
    """`Network.predict` for a table that is known to have the right columns."""
    values = dict(table.columns)
    for fast in network._fast_units:
        values[fast.unit.name] = fast.fires([values[s] for s in fast.unit.weights], table.height)
    return np.asarray(values[network.output] != 0)


def signals(network: Network, point: Mapping[str, Fraction | int]) -> dict[str, Fraction | int]:
    """The value of every input and unit at one point, straight from the definition."""
    values = dict(point)
    for unit in network.units:
        values[unit.name] = int(unit.fires(values))
    return values
