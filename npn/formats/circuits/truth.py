"""Truth tables, one output to a line, in binary or hexadecimal digits."""

from __future__ import annotations

from functools import cache
from typing import Literal, TypeAlias

from npn.errors import InvalidInput
from npn.files import located
from npn.formats.circuits.lines import Line, checked, lines_of
from npn.formats.circuits.netlist import MAX_TABLE_INPUTS, Gate, Netlist, constant_gate

Digits: TypeAlias = Literal["binary", "hex"]

_HEX_DIGITS = "0123456789abcdef"


def read_truth(text: str, digits: Digits | None = None) -> Netlist:
    """The last bit of a line is the output at point 0, and x0 is a point's lowest bit."""
    lines = list(lines_of(text))
    is_binary = digits == "binary" or (digits is None and _could_be_binary(lines))
    tables = [
        line.without_spaces if is_binary else line.without_spaces.lower().removeprefix("0x")
        for line in lines
    ]
    first_length = len(tables[0]) if tables else 0
    inputs = max(_log2(first_length), 1) if is_binary else max(_log2(first_length), 0) + 2
    if inputs > MAX_TABLE_INPUTS:
        raise InvalidInput(f"a truth table may have at most {MAX_TABLE_INPUTS} inputs")
    netlist = Netlist([f"x{k}" for k in range(inputs)])
    if is_binary and digits is None:
        netlist.doubt = (
            f"read as a binary table of {inputs} inputs, but it is also a hexadecimal one of "
            f"{inputs + 2}; say which with --truth-digits (truth_digits in Python): binary or hex"
        )

    @cache  # equal halves share their gates, as in a decision diagram
    def signal_for(bits: str) -> str:
        if len(bits) == 1:
            gate = constant_gate(bits == "1")
        else:
            half = len(bits) // 2
            if_set, if_clear = signal_for(bits[:half]), signal_for(bits[half:])
            if if_set == if_clear:
                return if_set
            gate = Gate([f"x{_log2(half)}", if_set, if_clear], ["11-", "0-1"])
        name = f"node {len(netlist.gates)}"
        netlist.define(name, gate)
        return name

    for position, (line, table) in enumerate(zip(lines, tables, strict=True)):
        with located(f"line {line.number}"):
            bits = checked(table, "01", 2**inputs) if is_binary else _bits_of_hex(table, 2**inputs)
        netlist.outputs[str(position)] = signal_for(bits)
    return netlist


def _could_be_binary(lines: list[Line]) -> bool:
    """A binary table has two digits or more, all 0 or 1."""
    tables = [line.without_spaces for line in lines]
    return all(len(table) > 1 and set(table) <= set("01") for table in tables)


def _bits_of_hex(table: str, count: int) -> str:
    return f"{int(checked(table, _HEX_DIGITS, count // 4), 16):0{count}b}"


def _log2(number: int) -> int:
    """Rounded down."""
    return number.bit_length() - 1
