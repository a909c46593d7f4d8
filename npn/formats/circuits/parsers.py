"""The combinational part of BLIF, PLA and BENCH, and truth tables of one output to a line."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from functools import cache
from typing import NamedTuple

from npn.errors import InvalidInput
from npn.files import located
from npn.formats.circuits.netlist import Gate, Netlist

MAX_SIGNALS = 100_000
MAX_TRUTH_INPUTS = 20

_BLIF_TIMING = re.compile(r"\.(area|delay|wire\w*|(default_)?(input|output)_\w+|cname|attr|param)")
_PLA_COUNTS = (".i", ".o", ".p")
_PLA_NAMES = (".ilb", ".ob")
_BENCH_LINE = re.compile(r"(?:(?P<name>[^=()]+)=)?(?P<kind>\w+)\((?P<sources>[^()]+)\)")
_QUOTED_CHARACTERS = 40


class _Line(NamedTuple):
    number: int
    words: list[str]

    @property
    def without_spaces(self) -> str:
        return "".join(self.words)


def _lines(text: str) -> Iterator[_Line]:
    """The lines that have words, without comments, and with a line that ends in \\ continued."""
    words: list[str] = []
    # The empty line at the end closes a last line that is continued.
    for number, line in enumerate([*text.split("\n"), ""], 1):
        content = line.partition("#")[0].rstrip()
        words += content.removesuffix("\\").split()
        if words and not content.endswith("\\"):
            yield _Line(number, words)
            words = []


def _unsupported(what: str) -> InvalidInput:
    return InvalidInput(f"{what} is not supported; only flat combinational logic is")


def _checked(cells: str, allowed: str, count: int) -> str:
    """The cells, which must be so many of the allowed characters."""
    if len(cells) != count or not set(cells) <= set(allowed):
        quoted = cells[:_QUOTED_CHARACTERS]
        raise InvalidInput(f"expected {count} of the characters {allowed}, not {quoted!r}")
    return cells


def read_blif(text: str) -> Netlist:
    """Each gate is a line `.names SOURCES OUTPUT`, and then a table with a row to each cube."""
    netlist = Netlist()
    open_gate: Gate | None = None  # the one whose table is being read
    has_ended = False
    for line in _lines(text):
        command, *arguments = line.words
        with located(f"line {line.number}"):
            if has_ended or (command == ".model" and netlist.outputs):
                raise _unsupported("a second model")
            if open_gate is not None and not command.startswith("."):
                _add_blif_row(open_gate, line.without_spaces)
                continue
            open_gate = None
            if command == ".inputs":
                netlist.inputs += arguments
            elif command == ".outputs":
                netlist.outputs |= {output: output for output in arguments}
            elif command == ".names" and arguments:
                *sources, name = arguments
                open_gate = Gate(sources, [], line=line.number)
                netlist.define(name, open_gate)
            elif command == ".end":
                has_ended = True
            elif command != ".model" and not _BLIF_TIMING.fullmatch(command):
                raise _unsupported(repr(command))
    return netlist


def _add_blif_row(gate: Gate, cells: str) -> None:
    """A row is a cube and an output. Rows that end in 0 list where the gate is off."""
    cube, output = cells[:-1], cells[-1]
    is_negated = _checked(output, "01", 1) == "0"
    if gate.cubes and is_negated != gate.is_negated:
        raise InvalidInput("the rows of one table must all end in 1, or all in 0")
    gate.cubes.append(_checked(cube, "01-", len(gate.sources)))
    gate.is_negated = is_negated


def read_pla(text: str) -> Netlist:
    """An output is 1 on the cubes that have a 1 for it, and 0 elsewhere, don't-cares included."""
    settings, rows = _pla_parts(text)
    inputs = _pla_names(settings, ".i", ".ilb", prefix="x")
    outputs = _pla_names(settings, ".o", ".ob", prefix="")
    if ".p" in settings and int(settings[".p"][0]) != len(rows):
        raise InvalidInput(f".p promises {settings['.p'][0]} cubes, but there are {len(rows)}")
    gates = [Gate(inputs, []) for _ in outputs]
    for row in rows:
        cells = row.without_spaces.replace("|", "")
        # The format also writes 2 for -, 3 for ~ and 4 for 1.
        with located(f"line {row.number}"):
            cube = _checked(cells[: len(inputs)].replace("2", "-"), "01-", len(inputs))
            marks = _checked(cells[len(inputs) :], "01-~234", len(outputs))
        for gate, mark in zip(gates, marks, strict=True):
            if mark in "14":
                gate.cubes.append(cube)
    netlist = Netlist(inputs)
    for position, (name, gate) in enumerate(zip(outputs, gates, strict=True)):
        netlist.outputs[name] = f"output {position}"
        netlist.define(netlist.outputs[name], gate)
    return netlist


def _pla_parts(text: str) -> tuple[dict[str, list[str]], list[_Line]]:
    """The arguments of each setting, and the rows of cubes."""
    settings, rows = {}, []
    for line in _lines(text):
        command, *arguments = line.words
        if command in (".e", ".end"):
            break
        with located(f"line {line.number}"):
            if command in _PLA_COUNTS and not re.fullmatch("[0-9]{1,9}", " ".join(arguments)):
                raise InvalidInput(f"{command} needs a number")
            # A type with an f lists where the outputs are 1, which is all that is read.
            lists_the_ones = command == ".type" and "f" in "".join(arguments)
            if not command.startswith("."):
                rows.append(line)
            elif command in _PLA_COUNTS or command in _PLA_NAMES:
                settings[command] = arguments
            elif not lists_the_ones:
                raise _unsupported(repr(" ".join(line.words)))
    return settings, rows


def _pla_names(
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


def read_bench(text: str) -> Netlist:
    """Each line is `INPUT(a)`, `OUTPUT(y)` or a gate such as `y = AND(a, b)`."""
    netlist = Netlist()
    for line in _lines(text):
        with located(f"line {line.number}"):
            parts = _BENCH_LINE.fullmatch(line.without_spaces)
            if parts is None:
                raise InvalidInput("expected INPUT(a), OUTPUT(y) or y = GATE(a, b)")
            name, kind, sources = parts["name"], parts["kind"].upper(), parts["sources"].split(",")
            if name is not None:
                netlist.define(name, _bench_gate(netlist, name, kind, sources, line.number))
            elif kind == "INPUT":
                netlist.inputs += sources
            elif kind == "OUTPUT":
                netlist.outputs |= {output: output for output in sources}
            else:
                raise _unsupported(f"{kind} of {len(sources)}")
    return netlist


def _bench_gate(netlist: Netlist, name: str, kind: str, sources: list[str], line: int) -> Gate:
    if kind in ("AND", "NAND") or (kind in ("BUF", "BUFF", "NOT") and len(sources) == 1):
        return Gate(sources, ["1" * len(sources)], is_negated=kind in ("NAND", "NOT"), line=line)
    if kind in ("OR", "NOR"):  # a NOR is the one cube of zeros
        return Gate(sources, ["0" * len(sources)], is_negated=kind == "OR", line=line)
    if kind in ("XOR", "XNOR"):  # a chain, since one gate would need exponentially many cubes
        parity, *others = sources
        for k, source in enumerate(others):
            netlist.define(f"{name} xor {k}", Gate([parity, source], ["01", "10"], line=line))
            parity = f"{name} xor {k}"
        return Gate([parity], ["1"], is_negated=kind == "XNOR", line=line)
    raise _unsupported(f"{kind} of {len(sources)}")


def read_truth(text: str) -> Netlist:
    """The last character of a line is the output at point 0, and x0 is a point's lowest bit."""
    lines = list(_lines(text))
    first_length = len(lines[0].without_spaces) if lines else 0
    inputs = max(_log2(first_length), 1)
    if inputs > MAX_TRUTH_INPUTS:
        raise InvalidInput(f"a truth table may have at most {MAX_TRUTH_INPUTS} inputs")
    netlist = Netlist([f"x{k}" for k in range(inputs)])

    @cache  # equal halves share their gates, as in a decision diagram
    def signal_for(bits: str) -> str:
        if len(bits) == 1:  # a constant: the empty AND is 1, and the empty OR is 0
            gate = Gate([], [""] if bits == "1" else [])
        else:
            half = len(bits) // 2
            if_set, if_clear = signal_for(bits[:half]), signal_for(bits[half:])
            if if_set == if_clear:
                return if_set
            gate = Gate([f"x{_log2(half)}", if_set, if_clear], ["11-", "0-1"])
        name = f"node {len(netlist.gates)}"
        netlist.define(name, gate)
        return name

    for position, line in enumerate(lines):
        with located(f"line {line.number}"):
            bits = _checked(line.without_spaces, "01", 2**inputs)
        netlist.outputs[str(position)] = signal_for(bits)
    return netlist


def _log2(number: int) -> int:
    """Rounded down."""
    return number.bit_length() - 1
