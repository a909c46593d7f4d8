"""Combinational circuits, read as overlapping networks."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from pathlib import Path

from npn.errors import InvalidInput
from npn.files import FilePath, located, read_text
from npn.formats.circuits.bench import read_bench
from npn.formats.circuits.blif import read_blif
from npn.formats.circuits.netlist import Netlist
from npn.formats.circuits.pla import read_pla
from npn.formats.circuits.truth import Digits, read_truth
from npn.model.network.network import Network

READERS: Mapping[str, Callable[[str], Netlist]] = {
    ".blif": read_blif,
    ".pla": read_pla,
    ".bench": read_bench,
    ".truth": read_truth,
}


def is_circuit(path: FilePath) -> bool:
    """Whether the file's name has the ending of a circuit."""
    return Path(path).suffix.lower() in READERS


def read_circuit(
    path: FilePath, signal: str | None, truth_digits: Digits | None
) -> tuple[Network, str | None]:
    """One of its outputs; and what had to be guessed to read it, if anything."""
    netlist = _netlist(path, truth_digits)
    with located(path):
        return netlist.network(signal), netlist.doubt


def read_outputs(
    path: FilePath, truth_digits: Digits | None
) -> tuple[dict[str, Network], str | None]:
    """The same for all of its outputs, each by its name."""
    netlist = _netlist(path, truth_digits)
    with located(path):
        if not netlist.outputs:
            raise InvalidInput("the circuit has no output")
        return {signal: netlist.network(signal) for signal in netlist.outputs}, netlist.doubt


def _netlist(path: FilePath, truth_digits: Digits | None) -> Netlist:
    read = READERS[Path(path).suffix.lower()]
    text = read_text(path)
    with located(path):
        return read_truth(text, truth_digits) if read is read_truth else read(text)
