"""The combinational part of BLIF, PLA and BENCH, and truth tables of one output to a line."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cache

from npn.errors import InvalidInput
from npn.files import located
from npn.formats.circuits.netlist import Gate, Netlist

MAX_SIGNALS = 100_000
MAX_TRUTH_INPUTS = 20
_BLIF_TIMING = re.compile(r"\.(area|delay|wire\w*|(default_)?(input|output)_\w+|cname|attr|param)")


def _lines(text: str) -> Iterator[tuple[int, list[str]]]:
    """The words of each line, without comments, and with a line that ends in \\ continued."""
    words: list[str] = []
    for number, line in enumerate([*text.split("\n"), ""], 1):
        content = line.partition("#")[0].rstrip()
        words += content.removesuffix("\\").split()
        if words and not content.endswith("\\"):
            yield number, words
            words = []


def _unsupported(word: str) -> InvalidInput:
    return InvalidInput(f"{word} is not supported; only flat combinational logic is")


def _checked(cells: str, allowed: str, count: int) -> str:
    if len(cells) != count or cells.strip(allowed):
        raise InvalidInput(f"expected {count} of the characters {allowed}, not {cells[:40]!r}")
    return cells


def read_blif(text: str) -> Netlist:
    netlist, name, has_ended = Netlist(), None, False
    for number, (word, *rest) in _lines(text):
        with located(f"line {number}"):
            if has_ended or (word == ".model" and netlist.outputs):
                raise _unsupported("a second model")
            if name is not None and not word.startswith("."):
                gate, cells = netlist.gates[name], "".join([word, *rest])
                is_negated = _checked(cells[-1], "01", 1) == "0"
                if gate.cubes and is_negated != gate.is_negated:
                    raise InvalidInput("the rows of one table must all end in 1, or all in 0")
                gate.cubes.append(_checked(cells[:-1], "01-", len(gate.sources)))
                netlist.gates[name] = gate._replace(is_negated=is_negated)
                continue
            name, has_ended = None, word == ".end"
            if word == ".inputs":
                netlist.inputs += rest
            elif word == ".outputs":
                netlist.outputs |= {output: output for output in rest}
            elif word == ".names" and rest:
                netlist.define(name := rest[-1], Gate(rest[:-1], [], False, number))
            elif word not in (".model", ".end") and not _BLIF_TIMING.fullmatch(word):
                raise _unsupported(repr(word))
    return netlist


def read_pla(text: str) -> Netlist:
    """An output is 1 on the cubes that have a 1 for it, and 0 elsewhere, don't-cares included."""
    settings: dict[str, list[str]] = {}
    cubes = []
    for number, (word, *rest) in _lines(text):
        with located(f"line {number}"):
            if word in (".e", ".end"):
                break
            if not word.startswith("."):
                cubes.append((number, "".join([word, *rest]).replace("|", "")))
            elif word in (".i", ".o", ".p") and not re.fullmatch("[0-9]{1,9}", " ".join(rest)):
                raise InvalidInput(f"{word} needs a number")
            elif word in (".i", ".o", ".p", ".ilb", ".ob") or (
                word == ".type" and "f" in "".join(rest)
            ):
                settings[word] = rest
            else:
                raise _unsupported(repr(" ".join([word, *rest])))
    inputs, outputs = _pla_names(settings, ".i", ".ilb", "x"), _pla_names(settings, ".o", ".ob", "")
    if int(settings.get(".p", [len(cubes)])[0]) != len(cubes):
        raise InvalidInput(f".p promises {settings['.p'][0]} cubes, but there are {len(cubes)}")
    netlist = Netlist(inputs, {name: f"output {k}" for k, name in enumerate(outputs)})
    gates = [Gate(inputs, [], False, 1) for _ in outputs]
    for number, cells in cubes:
        with located(f"line {number}"):
            cube = _checked(cells[: len(inputs)].replace("2", "-"), "01-", len(inputs))
            for gate, bit in zip(
                gates, _checked(cells[len(inputs) :], "01-~234", len(gates)), strict=True
            ):
                gate.cubes.extend([cube] * (bit in "14"))
    netlist.gates = {f"output {k}": gate for k, gate in enumerate(gates)}
    return netlist


def _pla_names(settings: dict[str, list[str]], size: str, names: str, prefix: str) -> list[str]:
    if not 0 < (count := int(settings.get(size, ["0"])[0])) <= MAX_SIGNALS:
        raise InvalidInput(f"expected a line {size} with a number from 1 to {MAX_SIGNALS:,}")
    found = settings.get(names) or [f"{prefix}{k}" for k in range(count)]
    if len(set(found)) != count or len(found) != count:
        raise InvalidInput(f"{names} needs {count} different names")
    return found


def read_bench(text: str) -> Netlist:
    netlist = Netlist()
    for number, words in _lines(text):
        with located(f"line {number}"):
            found = re.fullmatch(r"(?:([^=()]+)=)?(\w+)\(([^()]+)\)", "".join(words))
            if found is None:
                raise InvalidInput("expected INPUT(a), OUTPUT(y) or y = GATE(a, b)")
            name, kind, sources = found[1], found[2].upper(), found[3].split(",")
            if name is None and kind == "INPUT":
                netlist.inputs += sources
            elif name is None and kind == "OUTPUT":
                netlist.outputs |= {output: output for output in sources}
            else:
                netlist.define(name, _bench_gate(netlist, name, kind, sources, number))
    return netlist


def _bench_gate(
    netlist: Netlist, name: str | None, kind: str, sources: list[str], line: int
) -> Gate:
    if name and (kind in ("AND", "NAND") or (kind in ("BUF", "BUFF", "NOT") and len(sources) == 1)):
        return Gate(sources, ["1" * len(sources)], kind in ("NAND", "NOT"), line)
    if name and kind in ("OR", "NOR"):
        return Gate(sources, ["0" * len(sources)], kind == "OR", line)
    if name and kind in ("XOR", "XNOR"):
        parity, *others = sources
        for k, source in enumerate(others):
            netlist.define(f"{name} xor {k}", Gate([parity, source], ["01", "10"], False, line))
            parity = f"{name} xor {k}"
        return Gate([parity], ["1"], kind == "XNOR", line)
    raise _unsupported(f"{kind} of {len(sources)}")


def read_truth(text: str) -> Netlist:
    """The last character of a line is the output at point 0, and x0 is a point's lowest bit."""
    lines = [(number, "".join(words)) for number, words in _lines(text)]
    count = max(len(lines[0][1]).bit_length() - 1, 1) if lines else 1
    if count > MAX_TRUTH_INPUTS:
        raise InvalidInput(f"a truth table may have at most {MAX_TRUTH_INPUTS} inputs")
    netlist = Netlist([f"x{k}" for k in range(count)])

    @cache  # equal halves share their gates, as in a decision diagram
    def signal(bits: str) -> str:
        half = len(bits) // 2
        if not half:
            gate = Gate([], [""] * int(bits), False, 1)
        elif (high := signal(bits[:half])) == (low := signal(bits[half:])):
            return high
        else:
            gate = Gate([f"x{half.bit_length() - 1}", high, low], ["11-", "0-1"], False, 1)
        netlist.define(name := f"node {len(netlist.gates)}", gate)
        return name

    for position, (number, bits) in enumerate(lines):
        with located(f"line {number}"):
            netlist.outputs[str(position)] = signal(_checked(bits, "01", 2**count))
    return netlist
