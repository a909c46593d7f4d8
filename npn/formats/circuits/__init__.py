"""Combinational circuits, read as overlapping networks."""

from __future__ import annotations

from pathlib import Path

from npn.errors import InvalidInput
from npn.files import FilePath, located, read_text
from npn.formats.circuits.parsers import read_bench, read_blif, read_pla, read_truth
from npn.network.model import Network

READERS = {".blif": read_blif, ".pla": read_pla, ".bench": read_bench, ".truth": read_truth}


def load_circuit(path: FilePath, signal: str | None = None) -> Network:
    """One output of the circuit: by name, or by 0-based position where there are no names."""
    if Path(path).suffix.lower() not in READERS:
        raise InvalidInput(f"{path}: a circuit's name must end in {', '.join(READERS)}")
    text = read_text(path)
    with located(path):
        return READERS[Path(path).suffix.lower()](text).network(signal)
