"""Espresso's PLA: one table of cubes for all outputs."""

from __future__ import annotations

import re
from collections.abc import Mapping

from npn.errors import InvalidInput
from npn.files import located
from npn.formats.circuits.lines import Line, checked, lines_of, quoted
from npn.formats.circuits.netlist import Gate, Netlist

MAX_SIGNALS = 100_000

_COUNTS = (".i", ".o", ".p")
_NAMES = (".ilb", ".ob")


def read_pla(text: str) -> Netlist:
    """An output is 1 on the cubes that have a 1 for it, and 0 elsewhere, don't-cares included."""
    settings, rows = _parts(text)
    inputs = _names(settings, ".i", ".ilb", prefix="x")
    outputs = _names(settings, ".o", ".ob", prefix="")
    if ".p" in settings and int(settings[".p"][0]) != len(rows):
        raise InvalidInput(f".p promises {settings['.p'][0]} cubes, but there are {len(rows)}")
    gates = [Gate(inputs, []) for _ in outputs]
    for row in rows:
        cells = row.without_spaces.replace("|", "")
        # The format also writes 2 for -, 3 for ~ and 4 for 1.
        with located(f"line {row.number}"):
            cube = checked(cells[: len(inputs)].replace("2", "-"), "01-", len(inputs))
            marks = checked(cells[len(inputs) :], "01-~234", len(outputs))
        for gate, mark in zip(gates, marks, strict=True):
            if mark in "14":
                gate.cubes.append(cube)
    netlist = Netlist(inputs)
    for position, (name, gate) in enumerate(zip(outputs, gates, strict=True)):
        netlist.outputs[name] = f"output {position}"
        netlist.define(netlist.outputs[name], gate)
    return netlist


def _parts(text: str) -> tuple[dict[str, list[str]], list[Line]]:
    """The arguments of each setting, and the rows of cubes."""
    settings, rows = {}, []
    for line in lines_of(text):
        command, *arguments = line.words
        if command in (".e", ".end"):
            break
        with located(f"line {line.number}"):
            if command in _COUNTS and not re.fullmatch("[0-9]{1,9}", " ".join(arguments)):
                raise InvalidInput(f"{command} needs a number")
            # A type with an f lists where the outputs are 1, which is all that is read.
            lists_the_ones = command == ".type" and "f" in "".join(arguments)
            if not command.startswith("."):
                rows.append(line)
            elif command in _COUNTS or command in _NAMES:
                settings[command] = arguments
            elif not lists_the_ones:
                raise InvalidInput(f"{quoted(' '.join(line.words))} is not supported")
    return settings, rows


def _names(
    settings: Mapping[str, list[str]], count_setting: str, names_setting: str, prefix: str
) -> list[str]:
    """The names of the inputs or of the outputs. Those that the file does not name are numbered."""
    count = int(settings[count_setting][0]) if count_setting in settings else 0
    if not 0 < count <= MAX_SIGNALS:
        raise InvalidInput(
            f"expected a line {count_setting} with a number from 1 to {MAX_SIGNALS:,}"
        )
    names = settings.get(names_setting) or [f"{prefix}{k}" for k in range(count)]
    if len(set(names)) != count or len(names) != count:
        raise InvalidInput(f"{names_setting} needs {count} different names")
    return names
