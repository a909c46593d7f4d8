"""A network or a rule in other people's languages. Names stay text in each of them."""

from __future__ import annotations

from pathlib import Path

from npn.errors import InvalidInput
from npn.files import FilePath, write_bytes, write_text
from npn.formats.exports.onnx_model import onnx_bytes
from npn.formats.exports.python_rule import python_rule_text
from npn.formats.exports.sql import sql_text
from npn.formats.exports.stand_ins import with_origin
from npn.formats.exports.texts import (
    dot_rule_text,
    dot_text,
    python_text,
    smtlib_rule_text,
    smtlib_text,
)
from npn.model.network.network import Network
from npn.model.rule.rule import Rule

_TEXTS = {".py": python_text, ".smt2": smtlib_text, ".dot": dot_text}
_RULE_TEXTS = {".py": python_rule_text, ".smt2": smtlib_rule_text, ".dot": dot_rule_text}


def export(network: Network | Rule, path: FilePath) -> list[str]:
    """Write a network or a rule for other tools to run, check or draw.

    Args:
        network: Any network, or a rule.
        path: The file, whose ending says what to write.

            - `.py`: a module with `predict(row)`, which is exact and needs only Python.
            - `.sql`: a `SELECT` that adds a `label` to each row of the table `input_rows`.
            - `.smt2`: the inputs as constants, and each unit and `output` as a `Bool`.
            - `.onnx`: a model in doubles. This needs the package `onnx`. It cannot hold a rule
              with categories, empty cells or several classes.
            - `.dot`: a graph for Graphviz.

    Returns:
        A warning for whatever is not exact, which only SQL and ONNX can have; usually none.

    Raises:
        InvalidInput: The ending is none of those, its format cannot hold the model, or the file
            cannot be written.

    Example:
        >>> import runpy, npn
        >>> adult = npn.Network([npn.Input("age")], [npn.Unit("u", {"age": 1}, 18)], "u")
        >>> npn.export(adult, "adult.py")
        []
        >>> runpy.run_path("adult.py")["predict"]({"age": 40})
        1
    """
    suffix = Path(path).suffix.lower()
    if suffix == ".onnx":
        content, warnings = onnx_bytes(network)
        write_bytes(path, content)
        return warnings
    if suffix == ".sql":
        text, warnings = sql_text(network)
        write_text(path, with_origin(text, network, suffix))
        return warnings
    if suffix not in _TEXTS:
        raise InvalidInput(f"{path}: the name must end in .py, .sql, .onnx, .smt2 or .dot")
    text = _RULE_TEXTS[suffix](network) if isinstance(network, Rule) else _TEXTS[suffix](network)
    write_text(path, with_origin(text, network, suffix))
    return []
