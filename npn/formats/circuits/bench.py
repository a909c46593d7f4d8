"""BENCH: the gates of the ISCAS suites, and the look-up tables and constants that ABC adds."""

from __future__ import annotations

import re

from npn.errors import InvalidInput
from npn.files import located
from npn.formats.circuits.lines import lines_of, quoted
from npn.formats.circuits.netlist import MAX_TABLE_INPUTS, Gate, Netlist, constant_gate

_PORT = re.compile(r"(?P<kind>INPUT|OUTPUT)\((?P<names>[^()]+)\)", re.IGNORECASE)
_GATE = re.compile(r"(?P<name>[^=()]+)=(?P<kind>\w+)(?:\((?P<sources>[^()]*)\))?")
_LUT = re.compile("LUT0X(?P<digits>[0-9A-F]+)")
_CONSTANTS = {"gnd": False, "vdd": True}


def read_bench(text: str) -> Netlist:
    """Each line is `INPUT(a)`, `OUTPUT(y)` or a gate such as `y = AND(a, b)`."""
    netlist = Netlist()
    for line in lines_of(text):
        with located(f"line {line.number}"):
            if port := _PORT.fullmatch(line.without_spaces):
                names = port["names"].split(",")
                if port["kind"].upper() == "INPUT":
                    netlist.inputs += names
                else:
                    netlist.outputs |= {name: name for name in names}
            elif parts := _GATE.fullmatch(line.without_spaces):
                sources = parts["sources"].split(",") if parts["sources"] else []
                gate = _gate(netlist, parts["name"], parts["kind"].upper(), sources, line.number)
                netlist.define(parts["name"], gate)
            else:
                raise InvalidInput("expected INPUT(a), OUTPUT(y) or y = GATE(a, b)")
    netlist.imply(_CONSTANTS)
    return netlist


def _gate(netlist: Netlist, name: str, kind: str, sources: list[str], line: int) -> Gate:
    if lut := _LUT.fullmatch(kind):
        return _look_up_table(int(lut["digits"], 16), sources, line)
    match kind, sources:
        case "GND" | "VDD", []:
            return constant_gate(kind == "VDD", line)
        case ("AND" | "NAND", [_, *_]) | ("BUF" | "BUFF" | "NOT", [_]):
            return Gate(sources, ["1" * len(sources)], kind in ("NAND", "NOT"), line)
        case "OR" | "NOR", [_, *_]:  # a NOR is the one cube of zeros
            return Gate(sources, ["0" * len(sources)], kind == "OR", line)
        case "MUX", [_selector, _if_set, _if_clear]:
            return Gate(sources, ["11-", "0-1"], line=line)
        case "XOR" | "XNOR" | "NXOR", [parity, *others]:
            # A chain, since one gate would need exponentially many cubes.
            for k, source in enumerate(others):
                netlist.define(f"{name} xor {k}", Gate([parity, source], ["01", "10"], line=line))
                parity = f"{name} xor {k}"
            return Gate([parity], ["1"], kind != "XOR", line)
        case "DFF" | "DFFRSE", _:
            raise InvalidInput(f"{kind} holds state; only combinational logic can be read")
    raise InvalidInput(f"there is no gate {quoted(kind)} of {len(sources)} inputs")


def _look_up_table(table: int, sources: list[str], line: int) -> Gate:
    """Bit k of the table is the output at point k, whose lowest bit is the first source."""
    if len(sources) > MAX_TABLE_INPUTS:
        raise InvalidInput(f"a LUT may have at most {MAX_TABLE_INPUTS} inputs")
    points = 2 ** len(sources)
    if table.bit_length() > points:
        raise InvalidInput(f"the table of a LUT of {len(sources)} inputs has only {points} bits")
    is_mostly_on = 2 * table.bit_count() > points  # then its zeros make the shorter list
    listed = table ^ (2**points - 1) if is_mostly_on else table
    cubes = [
        "".join(str(point >> k & 1) for k in range(len(sources)))
        for point, bit in enumerate(reversed(f"{listed:b}"))
        if bit == "1"
    ]
    return Gate(sources, cubes, is_mostly_on, line)
