"""Combinational circuits, read as overlapping networks."""

from __future__ import annotations

import re
import warnings
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TypeVar, get_args

from npn.errors import InvalidInput
from npn.files import FilePath, located, read_json, read_text
from npn.formats.circuits.bench import read_bench
from npn.formats.circuits.blif import read_blif
from npn.formats.circuits.netlist import Netlist
from npn.formats.circuits.pla import read_pla
from npn.formats.circuits.truth import Digits, read_truth
from npn.model.network.network import Network, load
from npn.model.rule.rule import Rule
from npn.model.written import model_from

M = TypeVar("M")

READERS: Mapping[str, Callable[[str], Netlist]] = {
    ".blif": read_blif,
    ".pla": read_pla,
    ".bench": read_bench,
    ".truth": read_truth,
}
# The name of a file of code or of a fitted model, FILE.py:FUNCTION, or package.module:FUNCTION.
_BLACK_BOX = re.compile(r"(?is).+\.(py|onnx|pkl|pickle|joblib)|.+\.py:[\w.]*|[\w.]+:\w+")


def load_circuit(
    path: FilePath, signal: str | None = None, *, truth_digits: Digits | None = None
) -> Network:
    """Read one output of a combinational circuit as a network.

    Args:
        path: A `.blif`, `.pla`, `.bench` or `.truth` file.
        signal: The output's name; or, where the file has no names, its position from 0, as a
            string. It may be left out if there is only one output.
        truth_digits: `"binary"` or `"hex"`, for a `.truth` file. Without it, a file of only zeros
            and ones is read as binary, with a `UserWarning`.

    Returns:
        A network over all the circuit's inputs, which are boolean. It follows the circuit gate by
        gate, so it usually overlaps; `learn_exactly` looks for one that does not.

    Raises:
        InvalidInput: The file cannot be read, has latches, or lacks that output.

    Example:
        >>> import pathlib, npn
        >>> lines = ["INPUT(a)", "INPUT(b)", "OUTPUT(y)", "y = NAND(a, b)"]
        >>> _ = pathlib.Path("gate.bench").write_text("\\n".join(lines))
        >>> print(npn.load_circuit("gate.bench"))
        y = a + b <= 1
        output: y
    """
    if truth_digits not in (None, *get_args(Digits)):
        raise InvalidInput(f"truth_digits must be 'binary' or 'hex', not {truth_digits!r}")
    if not is_circuit(path):
        raise InvalidInput(f"{path}: a circuit's name must end in {', '.join(READERS)}")
    warn_the_caller = partial(warnings.warn, stacklevel=3)
    return Reading(signal, truth_digits, warn_the_caller).network(path)


def is_circuit(path: FilePath) -> bool:
    """Whether the file's name has the ending of a circuit."""
    return Path(path).suffix.lower() in READERS


@dataclass(frozen=True)
class Reading:
    """What a user has said of how to read circuits, and how to warn that user."""

    signal: str | None = None
    truth_digits: Digits | None = None
    warn: Callable[[str], None] = warnings.warn

    def model(self, path: FilePath) -> Network | Rule:
        """Read a circuit, an `npn-network` file or an `npn-rule` file."""
        if is_circuit(path):
            return self.network(path)
        return _load_saved(path, _load_model, "a network file, a rule file or a circuit")

    def network(self, path: FilePath) -> Network:
        """Read a circuit or an `npn-network` file, whichever its name says that it is."""
        if not is_circuit(path):
            return _load_saved(path, load, "a network file or a circuit")
        read = READERS[Path(path).suffix.lower()]
        text = read_text(path)
        with located(path):
            netlist = read_truth(text, self.truth_digits) if read is read_truth else read(text)
            network = netlist.network(self.signal)
        if netlist.doubt is not None:
            self.warn(f"{path}: {netlist.doubt}")
        return network


def _load_model(path: FilePath) -> Network | Rule:
    return read_json(path, model_from)


def _load_saved(path: FilePath, read: Callable[[FilePath], M], wanted: str) -> M:
    """A model may be saved under any name, so the name only explains why a file is none."""
    try:
        return read(path)
    except InvalidInput:
        if not _BLACK_BOX.fullmatch(str(path)):
            raise
    raise InvalidInput(
        f"{path} is a black box, and only {wanted} can serve here; "
        "`npn learn` makes a network of a black box"
    )
