"""What every circuit format comes down to: named signals, each a sum of products."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from graphlib import CycleError, TopologicalSorter
from typing import NamedTuple

from npn.errors import InvalidInput
from npn.network.model import Network
from npn.network.parts import Input, Unit


class Gate(NamedTuple):
    sources: Sequence[str]
    cubes: list[str]
    """Each has 1, 0 or - for each source."""
    is_negated: bool
    line: int


@dataclass
class Netlist:
    """A helper signal has a space in its name, which no format allows in its own."""

    inputs: list[str] = field(default_factory=list)
    outputs: dict[str, str] = field(default_factory=dict)
    """The signal of each output, by what a user calls it."""
    gates: dict[str, Gate] = field(default_factory=dict)

    def define(self, name: str, gate: Gate) -> None:
        if name in self.gates:
            raise InvalidInput(f"{name!r} is already driven on line {self.gates[name].line}")
        self.gates[name] = gate

    def network(self, signal: str | None) -> Network:
        output = self._chosen(signal)
        for name in self.gates.keys() & set(self.inputs):
            raise InvalidInput(f"line {self.gates[name].line}: {name!r} is an input")
        units = [unit for name in self._in_order(output) for unit in _units(name, self.gates[name])]
        return Network([Input(name, "boolean") for name in self.inputs], units, output)

    def _chosen(self, signal: str | None) -> str:
        if signal is None and len(self.outputs) == 1:
            (signal,) = self.outputs
        if signal is None or signal not in self.outputs:
            listed = ", ".join(list(self.outputs)[:40]) + ", ..." * (len(self.outputs) > 40)
            choice = f"choose one with --signal: {listed}" if listed else "it has none"
            raise InvalidInput(
                f"{'which output?' if signal is None else f'no output {signal!r};'} {choice}"
            )
        return self.outputs[signal]

    def _in_order(self, output: str) -> list[str]:
        """The gates that the output depends on, each after its sources."""
        inputs, needed, waiting = set(self.inputs), {}, [(output, "the list of outputs")]
        while waiting:
            name, reader = waiting.pop()
            if name in inputs or name in needed:
                continue
            if (gate := self.gates.get(name)) is None:
                raise InvalidInput(f"{reader}: nothing drives {name!r}")
            needed[name] = [source for source in gate.sources if source not in inputs]
            waiting += [(source, f"line {gate.line}") for source in needed[name]]
        try:
            return list(TopologicalSorter(needed).static_order())
        except CycleError as error:
            name = error.args[1][0]
            raise InvalidInput(
                f"line {self.gates[name].line}: {name!r} depends on itself"
            ) from None


def _units(name: str, gate: Gate) -> list[Unit]:
    products = [
        {
            (source, 1 if bit == "1" else -1)
            for source, bit in zip(gate.sources, cube, strict=True)
            if bit != "-"
        }
        for cube in gate.cubes
    ]
    ands = [
        Unit(f"{name} cube {k}", dict(sorted(product)), sum(w > 0 for _, w in product))
        for k, product in enumerate(products)
        if len(dict(product)) == len(product)  # or it wants one source both on and off
    ]
    last = ands.pop() if len(ands) == 1 else Unit(name, {unit.name: 1 for unit in ands}, 1)
    if gate.is_negated:
        return [*ands, Unit(name, {s: -w for s, w in last.weights.items()}, 1 - last.threshold)]
    return [*ands, Unit(name, last.weights, last.threshold)]
