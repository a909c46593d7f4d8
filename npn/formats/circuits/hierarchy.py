"""From models that use one another to one flat netlist."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from graphlib import CycleError, TopologicalSorter
from itertools import count
from typing import NamedTuple

from npn.errors import InvalidInput
from npn.files import located
from npn.formats.circuits.netlist import Gate, Netlist

MAX_COPIED_CHARACTERS = 5_000_000


class Instance(NamedTuple):
    """One use of a model inside another."""

    model: str
    signals: Mapping[str, str]
    """The outer signal on each port that is connected."""
    line: int


class Module(NamedTuple):
    """A part of a circuit: its own gates, the models that it uses, and the length of its text."""

    netlist: Netlist
    instances: list[Instance]
    characters: int


def flattened(models: Mapping[str, Module], top: str) -> Netlist:
    """The top model, with a copy of a model in the place of each instance."""
    _check_size(models)
    flat = Netlist(models[top].netlist.inputs, models[top].netlist.outputs)
    suffixes = (f" in copy {number}" for number in count(1))
    waiting = [(models[top], "")]  # each with what sets the names of its copy apart
    while waiting:
        model, suffix = waiting.pop()
        gates = [
            (name + suffix, replace(gate, sources=[source + suffix for source in gate.sources]))
            for name, gate in model.netlist.gates.items()
        ]
        for instance in model.instances:
            inner, inner_suffix = models[instance.model], next(suffixes)
            gates += _wires(instance, inner.netlist, suffix, inner_suffix)
            waiting.append((inner, inner_suffix))
        for name, gate in gates:
            with located(f"line {gate.line}"):
                flat.define(name, gate)
    return flat


def _wires(
    instance: Instance, inner: Netlist, outer_suffix: str, inner_suffix: str
) -> list[tuple[str, Gate]]:
    """A buffer through each connected port, with the signal that it drives."""
    inputs, wires = set(inner.inputs), []
    for port, signal in instance.signals.items():
        if port in inputs:
            source, driven = signal + outer_suffix, port + inner_suffix
        elif port in inner.outputs:
            source, driven = port + inner_suffix, signal + outer_suffix
        else:
            raise InvalidInput(f"line {instance.line}: {instance.model!r} has no port {port!r}")
        wires.append((driven, Gate([source], ["1"], line=instance.line)))
    return wires


def _check_size(models: Mapping[str, Module]) -> None:
    """Count before anything is copied, since each level can multiply the size."""
    uses = {name: [each.model for each in model.instances] for name, model in models.items()}
    try:
        inner_first = list(TopologicalSorter(uses).static_order())
    except CycleError as error:
        _message, cycle = error.args
        raise InvalidInput(f"the model {cycle[0]!r} contains itself") from None
    copied: dict[str, int] = {}
    for name in inner_first:
        copied[name] = sum(models[used].characters + copied[used] for used in uses[name])
        if copied[name] > MAX_COPIED_CHARACTERS:
            raise InvalidInput(
                f"the subcircuits of {name!r} expand to more than {MAX_COPIED_CHARACTERS:,} "
                "characters; flatten the circuit with ABC or Yosys"
            )
