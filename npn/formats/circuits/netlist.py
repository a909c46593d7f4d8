"""What every circuit format comes down to: named signals, each a sum of products."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from graphlib import CycleError, TopologicalSorter

from npn.errors import InvalidInput
from npn.model.network.network import Network
from npn.model.units import Unit, boolean_inputs, negated

MAX_TABLE_INPUTS = 20
_LISTED_OUTPUTS = 40


@dataclass
class Gate:
    """An OR of ANDs, or its negation."""

    sources: Sequence[str]
    cubes: list[str]
    """The ANDs. Each has a character to a source: 1, 0, or - if it does not read that one."""
    is_negated: bool = False
    line: int = 1
    """Where an error says that it stands."""


def constant_gate(value: bool, line: int = 1) -> Gate:
    """The empty AND is 1, and the empty OR is 0."""
    return Gate([], [""] if value else [], line=line)


@dataclass
class Netlist:
    """What a parser fills in.

    A signal that a parser adds has a space in its name, which no format allows in its own.
    """

    inputs: list[str] = field(default_factory=list)
    outputs: dict[str, str] = field(default_factory=dict)
    """The signal of each output, by what a user calls it."""
    gates: dict[str, Gate] = field(default_factory=dict)
    """By the signal that each drives."""
    doubt: str | None = None
    """A warning, if the file can be read in another way too."""

    def define(self, name: str, gate: Gate) -> None:
        if name in self.gates:
            raise InvalidInput(f"{name!r} is already driven on line {self.gates[name].line}")
        self.gates[name] = gate

    def imply(self, constants: Mapping[str, bool]) -> None:
        """Give these signals their usual values, unless the file has its own use for a name."""
        for name, value in constants.items():
            if name not in self.gates and name not in self.inputs:
                self.gates[name] = constant_gate(value)

    def network(self, signal: str | None) -> Network:
        """The network of this output, or of the only one."""
        output = self._chosen(signal)
        for name in self.inputs:
            if name in self.gates:
                raise InvalidInput(f"line {self.gates[name].line}: {name!r} is an input")
        units = [unit for name in self._in_order(output) for unit in _units(name, self.gates[name])]
        return Network(boolean_inputs(self.inputs), units, output)

    def _chosen(self, signal: str | None) -> str:
        if signal is None and len(self.outputs) == 1:
            (signal,) = self.outputs
        if signal in self.outputs:
            return self.outputs[signal]
        fault = "which output?" if signal is None else f"no output {signal!r};"
        if not self.outputs:
            raise InvalidInput(f"{fault} it has none")
        listed = ", ".join(list(self.outputs)[:_LISTED_OUTPUTS])
        if len(self.outputs) > _LISTED_OUTPUTS:
            listed += ", ..."
        raise InvalidInput(f"{fault} choose one with --signal: {listed}")

    def _in_order(self, output: str) -> list[str]:
        """The gates that the output depends on, each after its sources."""
        inputs = set(self.inputs)
        gates_read_by: dict[str, list[str]] = {}
        waiting = [(output, "the list of outputs")]  # each signal with the place that reads it
        while waiting:
            name, place = waiting.pop()
            if name in inputs or name in gates_read_by:
                continue
            if name not in self.gates:
                raise InvalidInput(f"{place}: nothing drives {name!r}")
            gate = self.gates[name]
            gates_read_by[name] = [source for source in gate.sources if source not in inputs]
            waiting += [(source, f"line {gate.line}") for source in gates_read_by[name]]
        try:
            return list(TopologicalSorter(gates_read_by).static_order())
        except CycleError as error:
            _message, cycle = error.args
            raise InvalidInput(
                f"line {self.gates[cycle[0]].line}: {cycle[0]!r} depends on itself"
            ) from None


def _units(name: str, gate: Gate) -> list[Unit]:
    """A unit for each cube, and one for their OR. A lone cube needs no OR."""
    cubes = [_and_of(f"{name} cube {k}", gate.sources, cube) for k, cube in enumerate(gate.cubes)]
    ands = [unit for unit in cubes if unit is not None]
    if len(ands) == 1:
        only = ands.pop()
        top = Unit(name, only.weights, only.threshold)
    else:
        top = Unit(name, {unit.name: 1 for unit in ands}, 1)
    return [*ands, negated(top, step=1) if gate.is_negated else top]


def _and_of(name: str, sources: Sequence[str], cube: str) -> Unit | None:
    """The cube as a unit; `None` if it wants one source, which stands twice, both on and off."""
    on = {source for source, bit in zip(sources, cube, strict=True) if bit == "1"}
    off = {source for source, bit in zip(sources, cube, strict=True) if bit == "0"}
    if on & off:
        return None
    return Unit(name, {source: 1 if source in on else -1 for source in sorted(on | off)}, len(on))
