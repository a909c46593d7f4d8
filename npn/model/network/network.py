"""The network: an immutable list of threshold units over named inputs.

What the rest of the package needs of a network, and users do not, is in the functions below the
class, so that it stays out of the public surface.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from npn.data.numbers import Number, exact
from npn.data.table import Bits, Table
from npn.errors import InvalidInput
from npn.files import FilePath, json_text, located, read_json, write_text
from npn.model.model import Model
from npn.model.network.document import from_document, to_document
from npn.model.origin import Origin, origin_in
from npn.model.picture import lay_out, svg_text
from npn.model.schema import plain_fields
from npn.model.scores import FirstThatHolds
from npn.model.text import rules_text
from npn.model.units import Input, Unit, check_wiring, constant_unit


@dataclass(frozen=True, init=False)
class Network:
    """Threshold units over named inputs, with one output. It cannot be changed.

    `print` shows it as rules, and in a notebook it draws itself.

    Args:
        inputs: In the order in which an array's columns are read.
        units: In the order of evaluation: each reads only inputs, and units before it.
        output: The name of a unit, or of a boolean input.
        origin: The black box that it was learned from, if any. It takes no part in `==`.

    Raises:
        InvalidInput: A name is defined twice, or is read before it is defined.

    Example:
        >>> import npn
        >>> inputs = [npn.Input("pulse", "integer"), npn.Input("dizzy", "boolean")]
        >>> slow = npn.Unit("slow", {"pulse": -1}, -50)
        >>> alarm = npn.Unit("alarm", {"slow": 1, "dizzy": 1}, 2)
        >>> network = npn.Network(inputs, [slow, alarm], "alarm")
        >>> print(network)
        slow = pulse <= 50
        alarm = slow + dizzy >= 2
        output: alarm
        >>> network.predict([[45, 1], [70, 1]])
        array([1, 0])
    """

    inputs: tuple[Input, ...]
    units: tuple[Unit, ...]
    output: str
    origin: Origin | None = field(default=None, compare=False, repr=False, kw_only=True)

    def __init__(
        self,
        inputs: Iterable[Input],
        units: Iterable[Unit],
        output: str,
        *,
        origin: Origin | None = None,
    ) -> None:
        object.__setattr__(self, "inputs", tuple(inputs))
        object.__setattr__(self, "units", tuple(units))
        object.__setattr__(self, "output", output)
        object.__setattr__(self, "origin", origin)
        check_wiring(self.inputs, [(unit.name, unit.weights) for unit in self.units], output)

    @cached_property
    def names(self) -> tuple[str, ...]:
        """The names of the inputs, in the order in which an array's columns are read."""
        return tuple(each.name for each in self.inputs)

    @property
    def is_nonoverlapping(self) -> bool:
        """Whether every input and unit feeds at most one unit."""
        readers = Counter(source for unit in self.units for source in unit.weights)
        return all(count == 1 for count in readers.values())

    def predict(self, rows: object) -> NDArray[np.int64]:
        """Label rows, in exact arithmetic. A float means the decimal that it prints as.

        Args:
            rows: A 2-D array-like with a column to each input, in order; or a pandas or polars
                frame, whose columns are matched by name. Columns that nothing reads are ignored.

        Returns:
            0 or 1 for each row.

        Raises:
            InvalidInput: A column is missing, or a cell is no value of its input. Or the network
                was learned on whole numbers, and a fraction lies at its cut-off.
        """
        return self._model.predict(rows)

    def project(self, fixed: Mapping[str, Number]) -> Network:
        """Fix some inputs.

        Args:
            fixed: A value for each input to fix, by its name.

        Returns:
            The network over the other inputs. A unit whose sources are all fixed is left out.

        Raises:
            InvalidInput: A name is not that of an input, or a value is no number; or the network
                was learned on whole numbers, and the value is a fraction.

        Example:
            >>> import npn
            >>> unit = npn.Unit("u", {"a": 1, "b": 2}, 10)
            >>> print(npn.Network([npn.Input("a"), npn.Input("b")], [unit], "u").project({"b": 3}))
            u = a >= 4
            output: u
        """
        constants = {}
        for name, value in fixed.items():
            with located(f"cannot fix {name!r}"):
                if name not in self.names:
                    raise InvalidInput("it is not an input")
                constants[name] = exact(value)
                if self.origin and constants[name] % 1 and Input(name, "integer") in self.inputs:
                    raise InvalidInput("the oracle was asked only about whole numbers there")
        units = []
        for unit in self.units:
            free = {name: w for name, w in unit.weights.items() if name not in constants}
            known = sum(w * constants[name] for name, w in unit.weights.items() if name not in free)
            if free:
                units.append(Unit(unit.name, free, unit.threshold - known))
            else:
                constants[unit.name] = Fraction(known >= unit.threshold)
        if self.output in constants:
            units = [constant_unit(self.output, fires=constants[self.output] != 0)]
        inputs = [each for each in self.inputs if each.name not in fixed]
        return Network(inputs, units, self.output, origin=self.origin)

    def save(self, path: FilePath) -> None:
        """Write an `npn-network` file, which is JSON with exact numbers. `npn.load` reads it.

        Args:
            path: The file. One that exists is replaced whole or not at all.

        Raises:
            InvalidInput: The file cannot be written.

        Example:
            >>> import npn
            >>> network = npn.Network([npn.Input("a")], [npn.Unit("u", {"a": "1/3"}, 1)], "u")
            >>> network.save("third.json")
            >>> npn.load("third.json") == network
            True
        """
        write_text(path, json_text(network_document(self)) + "\n")

    def __str__(self) -> str:
        return rules_text(self.units, self.output)

    def _repr_svg_(self) -> str:
        """What a Jupyter notebook shows."""
        return svg_text(lay_out(self.units, self.output))

    @cached_property
    def _used_names(self) -> frozenset[str]:
        names = {self.output}
        for unit in reversed(self.units):
            if unit.name in names:
                names.update(unit.weights)
        return frozenset(names)

    @cached_property
    def _model(self) -> Model:
        fields, read_out = plain_fields(self.inputs), FirstThatHolds((self.output,), (True, False))
        return Model(
            fields, {}, tuple(used_units(self)), read_out, origin=self.origin, written=self
        )


def load(path: FilePath) -> Network:
    """Read a network that `Network.save`, or the `-o` of a command, has written.

    Args:
        path: An `npn-network` file.

    Raises:
        InvalidInput: The file cannot be read, or is no network. The message names the place.

    Example:
        >>> import npn
        >>> npn.fit([[1], [5]], [0, 1], names=["dose"]).network.save("dose.json")
        >>> npn.load("dose.json").predict([[0], [9]])
        array([0, 1])
    """
    return read_json(path, network_from)


def network_document(network: Network) -> dict[str, Any]:
    """The JSON object that its file holds."""
    return to_document(network.inputs, network.units, network.output, network.origin)


def network_from(document: object) -> Network:
    inputs, units, output = from_document(document)
    origin = origin_in(document, [each.name for each in inputs])
    return Network(inputs, units, output, origin=origin)


def used_inputs(network: Network) -> list[Input]:
    """The inputs that are wired to the output."""
    return [each for each in network.inputs if each.name in network._used_names]


def used_units(network: Network) -> list[Unit]:
    """The units that are wired to the output."""
    return [unit for unit in network.units if unit.name in network._used_names]


def evaluate(network: Network, table: Table) -> Bits:
    """`Network.predict` for a table that is known to have the right columns."""
    return np.asarray(network._model.evaluator.signals(table)[network.output] != 0)


def signals(network: Network, point: Mapping[str, Fraction | int]) -> dict[str, Fraction | int]:
    """The value of every input and unit at one point, straight from the definition."""
    values = dict(point)
    for unit in network.units:
        values[unit.name] = int(unit.fires(values))
    return values
