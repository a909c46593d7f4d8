"""A model in other people's languages. Names stay text in each of them."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path

from npn.errors import InvalidInput
from npn.files import FilePath, write_bytes, write_text
from npn.formats.exports.dot import dot_graph
from npn.formats.exports.onnx_model import onnx_file
from npn.formats.exports.python import python_module
from npn.formats.exports.smtlib import smtlib_script
from npn.formats.exports.sql import sql_query
from npn.formats.exports.writing import Export
from npn.formats.load import load_model
from npn.model.model import Model
from npn.model.network.network import Network
from npn.model.rule.rule import Rule

WRITERS: dict[str, Callable[[Model], Export]] = {
    ".py": python_module,
    ".sql": sql_query,
    ".onnx": onnx_file,
    ".smt2": smtlib_script,
    ".dot": dot_graph,
}


def export(network: Model | Network | Rule, path: FilePath) -> list[str]:
    """Write a model for other tools to run, check or draw.

    Args:
        network: A network, a rule, or any other model.
        path: The file, whose ending says what to write.

            - `.py`: a module with `predict(row)`, which is exact and needs only Python.
            - `.sql`: a `SELECT` that adds a `label` to each row of the table `input_rows`.
            - `.smt2`: the inputs as constants, and a definition of each unit and of `output`.
            - `.onnx`: a model in doubles. This needs the package `onnx`. It cannot read categories.
            - `.dot`: a graph for Graphviz, of a network or a rule.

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
    writer = WRITERS.get(Path(path).suffix.lower())
    if writer is None:
        raise InvalidInput(f"{path}: the name must end in one of {', '.join(WRITERS)}")
    model = load_model(network)
    if model.library is not None:
        raise InvalidInput(
            f"an export would not round or take unseen categories as {model.library.name} does; "
            "export the model with that library"
        )
    content, warnings = writer(model)
    if isinstance(content, str):
        write_text(path, content)
    else:
        write_bytes(path, content)
    return list(warnings)
