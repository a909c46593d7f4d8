"""A network in other people's languages. Names stay text in each of them."""

from __future__ import annotations

from pathlib import Path

from npn.errors import InvalidInput
from npn.files import FilePath, write_bytes, write_text
from npn.formats.exports.onnx_model import onnx_bytes
from npn.formats.exports.texts import dot_text, python_text, smtlib_text
from npn.network.model import Network

_TEXTS = {".py": python_text, ".smt2": smtlib_text, ".dot": dot_text}


def export(network: Network, path: FilePath) -> list[str]:
    """Write a .py, .onnx, .smt2 or .dot file. Returns a warning for whatever is not exact."""
    suffix = Path(path).suffix.lower()
    if suffix == ".onnx":
        content, warnings = onnx_bytes(network)
        write_bytes(path, content)
        return warnings
    if suffix not in _TEXTS:
        raise InvalidInput(f"{path}: the name must end in .py, .onnx, .smt2 or .dot")
    write_text(path, _TEXTS[suffix](network))
    return []
