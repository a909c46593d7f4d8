"""Combinational circuits, read as overlapping networks."""

from __future__ import annotations

from pathlib import Path

from npn.errors import InvalidInput
from npn.files import FilePath, located, read_text
from npn.formats.circuits.parsers import read_bench, read_blif, read_pla, read_truth
from npn.network.model import Network, load

READERS = {".blif": read_blif, ".pla": read_pla, ".bench": read_bench, ".truth": read_truth}


def load_circuit(path: FilePath, signal: str | None = None) -> Network:
    """Read one output of a flat combinational circuit as a network.

    Args:
        path: A `.blif`, `.pla`, `.bench` or `.truth` file.
        signal: The output's name; or, where the file has no names, its position from 0, as a
            string. It may be left out if there is only one output.

    Returns:
        A network over all the circuit's inputs, which are boolean. It follows the circuit gate by
        gate, so it usually overlaps; `learn_exactly` looks for one that does not.

    Raises:
        InvalidInput: The file cannot be read, has latches or subcircuits, or lacks that output.

    Example:
        >>> import pathlib, npn
        >>> lines = ["INPUT(a)", "INPUT(b)", "OUTPUT(y)", "y = NAND(a, b)"]
        >>> _ = pathlib.Path("gate.bench").write_text("\\n".join(lines))
        >>> print(npn.load_circuit("gate.bench"))
        y = a + b <= 1
        output: y
    """
    if not is_circuit(path):
        raise InvalidInput(f"{path}: a circuit's name must end in {', '.join(READERS)}")
    read = READERS[Path(path).suffix.lower()]
    text = read_text(path)
    with located(path):
        return read(text).network(signal)


def is_circuit(path: FilePath) -> bool:
    """Whether the file's name has the ending of a circuit."""
    return Path(path).suffix.lower() in READERS


def load_network(path: FilePath, signal: str | None = None) -> Network:
    """Read a circuit or an `npn-network` file, whichever its name says that it is."""
    return load_circuit(path, signal) if is_circuit(path) else load(path)
