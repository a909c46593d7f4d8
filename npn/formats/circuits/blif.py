"""The combinational part of BLIF, with what ABC and Yosys add to it."""

from __future__ import annotations

import re
from collections.abc import Mapping

from npn.errors import InvalidInput
from npn.files import located
from npn.formats.circuits.hierarchy import Instance, Module, flattened
from npn.formats.circuits.lines import Line, checked, lines_of, quoted
from npn.formats.circuits.netlist import Gate, Netlist

# Timing, loads and attributes, which say nothing of the function.
_ANNOTATION = re.compile(
    r"\.(area|delay|wire\w*|(default_)?(max_)?(input|output)_\w+|and_gate_delay|cname|attr|param)"
)
_YOSYS_CONSTANTS = {"$false": False, "$true": True, "$undef": False}
_REFUSALS = {
    ".latch": "holds state; only combinational logic can be read",
    ".mlatch": "holds state; only combinational logic can be read",
    ".flop": "holds state; only combinational logic can be read",
    ".gate": "needs a library of cells; write the logic itself, as ABC does after unmap",
    ".blackbox": "hides the logic of a model that is needed",
}


def read_blif(text: str) -> Netlist:
    """The first model that no other uses, as in ABC. Those that it does not need are not read."""
    bodies = _bodies(text)
    top = _top(bodies)
    models: dict[str, Module] = {}
    waiting = [top]
    while waiting:
        name = waiting.pop()
        if name not in models:
            models[name] = _model(bodies[name], bodies)
            waiting += [instance.model for instance in models[name].instances]
    return flattened(models, top)


def _bodies(text: str) -> dict[str, list[Line]]:
    """The lines of each model by its name, without annotations and without its don't-cares."""
    bodies: dict[str, list[Line]] = {}
    unnamed: list[Line] = []  # the first model need not start with its name, or have one
    body: list[Line] | None = unnamed
    for line in lines_of(text):
        command, *arguments = line.words
        if command == ".model":
            name = " ".join(arguments)
            if name in bodies:
                raise InvalidInput(f"line {line.number}: a second model is named {quoted(name)}")
            body = bodies[name] = [] if bodies else unnamed
        elif body is None:
            raise InvalidInput(f"line {line.number}: after .end, expected .model")
        elif command == ".end":
            body = None
        elif command == ".exdc":
            body = []  # of no model, so that its lines are dropped
        elif not _ANNOTATION.fullmatch(command):
            body.append(line)
    return bodies or {"": unnamed}


def _top(bodies: Mapping[str, list[Line]]) -> str:
    passed_over = set()
    for name, body in bodies.items():
        for command, *arguments in (line.words for line in body):
            if command == ".subckt":
                passed_over.update(arguments[:1])
            elif command == ".blackbox":
                passed_over.add(name)
    # If none is left, reading the first will say why.
    return next((name for name in bodies if name not in passed_over), next(iter(bodies)))


def _model(body: list[Line], known_models: Mapping[str, object]) -> Module:
    """Each gate is a line `.names SOURCES OUTPUT`, and then a table with a row to each cube."""
    netlist, instances = Netlist(), []
    open_gate: Gate | None = None  # the one whose table is being read
    for line in body:
        with located(f"line {line.number}"):
            if open_gate is not None and not line.words[0].startswith("."):
                _add_row(open_gate, line.without_spaces)
                continue
            open_gate = None
            match line.words:
                case [".inputs", *names]:
                    netlist.inputs += names
                case [".outputs", *names]:
                    netlist.outputs |= {name: name for name in names}
                case [".names", *sources, name]:
                    open_gate = Gate(sources, [], line=line.number)
                    netlist.define(name, open_gate)
                case [".conn" | ".barbuf", source, name]:
                    netlist.define(name, Gate([source], ["1"], line=line.number))
                case [".subckt", model, *connections] if model in known_models:
                    instances.append(Instance(model, _signals_by_port(connections), line.number))
                case [".subckt", model, *_]:
                    hint = "; in Yosys, run synth first" if model.startswith("$") else ""
                    raise InvalidInput(f"the file has no model {quoted(model)}{hint}")
                case [command, *_] if command in _REFUSALS:
                    raise InvalidInput(f"{command} {_REFUSALS[command]}")
                case _:
                    raise InvalidInput(f"{quoted(' '.join(line.words))} is not supported")
    netlist.imply(_YOSYS_CONSTANTS)
    characters = sum(len(word) + 1 for line in body for word in line.words)
    return Module(netlist, instances, characters)


def _add_row(gate: Gate, cells: str) -> None:
    """A row is a cube and an output. Rows that end in 0 list where the gate is off."""
    cube, output = cells[:-1], cells[-1]
    is_negated = checked(output, "01", 1) == "0"
    if gate.cubes and is_negated != gate.is_negated:
        raise InvalidInput("the rows of one table must all end in 1, or all in 0")
    gate.cubes.append(checked(cube, "01-", len(gate.sources)))
    gate.is_negated = is_negated


def _signals_by_port(connections: list[str]) -> dict[str, str]:
    signals = {}
    for connection in connections:
        port, _, signal = connection.partition("=")
        if not port or not signal:
            raise InvalidInput(f"expected PORT=SIGNAL, not {quoted(connection)}")
        if port in signals:
            raise InvalidInput(f"the port {quoted(port)} is connected twice")
        signals[port] = signal
    return signals
