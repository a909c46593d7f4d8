"""The one way from what a user names to a model."""

from __future__ import annotations

import re
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import get_args

from npn.errors import InvalidInput
from npn.files import FilePath, located
from npn.formats import circuits
from npn.formats.circuits.truth import Digits
from npn.formats.fitted.checking import check_against_library
from npn.formats.fitted.features import Unreadable
from npn.formats.fitted.lightgbm_model import read_lightgbm
from npn.formats.fitted.onnx_model import read_onnx
from npn.formats.fitted.sklearn import read_sklearn
from npn.formats.fitted.xgboost_model import read_xgboost
from npn.formats.python_code import load_object
from npn.formats.source import Reader, Source
from npn.model.garbage import without_collecting
from npn.model.model import Model
from npn.model.network.network import Network, load
from npn.model.written import model_from, model_of, written_model

# The name of a file of code or of a fitted model, FILE.py:FUNCTION, or package.module:FUNCTION.
_BLACK_BOX = re.compile(r"(?is).+\.(py|onnx|pkl|pickle|joblib)|.+\.py:[\w.]*|[\w.]+:\w+")
_ANY_MODEL = "a network, a rule, a circuit or a fitted model"
_PICKLES = (".pkl", ".pickle", ".joblib")
_PICKLE_START = re.compile(rb"\x80[\x02-\x05]")


class IsABlackBox(InvalidInput):
    """It can be asked about rows, but not seen into."""


def load_model(source: object) -> Model:
    """Read any model that can be seen into.

    Args:
        source: The path of a network, a rule, a circuit, an XGBoost JSON file, a LightGBM text file
            or an ONNX file; `FILE.py:NAME`; a `Network` or a `Rule`; or a model that scikit-learn,
            XGBoost or LightGBM has fitted. No pickle is ever loaded.

    Raises:
        InvalidInput: It is none of those, the file is damaged, or a part of the model cannot be
            read exactly. The message names the place or the part.
    """
    return Loader(warn=partial(warnings.warn, stacklevel=7)).model(source)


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
    if not circuits.is_circuit(path):
        raise InvalidInput(f"{path}: a circuit's name must end in {', '.join(circuits.READERS)}")
    warn_the_caller = partial(warnings.warn, stacklevel=4)
    return Loader(signal, truth_digits, warn_the_caller).network(path)


@dataclass(frozen=True)
class Loader:
    """What a user has said of how to read models, and how to warn that user."""

    signal: str | None = None
    truth_digits: Digits | None = None
    warn: Callable[[str], None] = warnings.warn

    def model(self, source: object) -> Model:
        """From a path, from `FILE.py:NAME`, or from a model that is in memory.

        Raises:
            IsABlackBox: It is a function, or a fitted model with a part that cannot be read.
        """
        named = self._source(source)
        place = "" if named.path is None else f"{named.path}: "
        if named.path is not None and _names_an_object(named.path):
            named = self._source(load_object(named.path))
        try:
            if (model := _read(named)) is not None:
                return model
        except Unreadable as error:
            raise IsABlackBox(f"{place}{error}") from None
        if callable(named.given) or hasattr(named.given, "predict"):
            name = getattr(named.given, "__name__", type(named.given).__name__)
            raise IsABlackBox(
                f"{place}{name} is a black box, and only a model that can be seen into can serve "
                "here; `npn learn` makes a network of a black box"
            )
        raise InvalidInput(f"expected a path or a model, not {type(source).__name__}")

    def network(self, path: FilePath) -> Network:
        """Read a circuit or an `npn-network` file, whichever its name says that it is."""
        if circuits.is_circuit(path):
            return _circuit_network(self._source(path), path)
        with _explaining_black_boxes(path, "a network file or a circuit"):
            return load(path)

    def _source(self, given: object) -> Source:
        return Source(given, self.signal, self.truth_digits, self.warn)


@without_collecting()
def _read(source: Source) -> Model | None:
    for read in READERS:
        if (model := read(source)) is not None:
            if model is not source.given:  # a `Model` was checked when it was loaded
                check_against_library(model)
            return model
    return None


def _names_an_object(path: str) -> bool:
    """The name of a file may have a colon too."""
    return ".py:" in path and not Path(path).exists()


def refuse_a_pickle(path: str, content: bytes = b"") -> None:
    """Loading one runs whatever code it holds, so that is left to the user."""
    if path.lower().endswith(_PICKLES) or _PICKLE_START.match(content):
        raise InvalidInput(
            f"{path} is a pickle, which can run any code as it loads. If you trust it, put these "
            "lines in FILE.py, and pass FILE.py:model\n"
            "    import joblib\n"
            f"    model = joblib.load({path!r})"
        )


def _pickle(source: Source) -> None:
    if source.path is not None:
        refuse_a_pickle(source.path)
        with _explaining_black_boxes(source.path, _ANY_MODEL):
            content = source.content
        refuse_a_pickle(source.path, content)


def _in_memory(source: Source) -> Model | None:
    return written_model(source.given)


def _circuit(source: Source) -> Model | None:
    if source.path is None or source.suffix not in circuits.READERS:
        return None
    return model_of(_circuit_network(source, source.path))


def _circuit_network(source: Source, path: FilePath) -> Network:
    network, doubt = circuits.read_circuit(path, source.signal, source.truth_digits)
    if doubt is not None:
        source.warn(f"{path}: {doubt}")
    return network


def _own_file(source: Source) -> Model | None:
    if source.path is None:
        return None
    with _explaining_black_boxes(source.path, _ANY_MODEL):
        document = source.document
        with located(source.path):
            return model_of(model_from(document))


READERS: tuple[Reader, ...] = (
    _in_memory,
    _circuit,
    _pickle,
    read_onnx,
    read_xgboost,
    read_lightgbm,
    read_sklearn,
    _own_file,  # the last, since it may have any name, and so takes every file
)
"""A new format is one module with a `Reader`, and one line here."""


@contextmanager
def _explaining_black_boxes(path: FilePath, wanted: str) -> Iterator[None]:
    """A model may be saved under any name, so the name only explains why a file is none."""
    try:
        yield
    except InvalidInput:
        if not _BLACK_BOX.fullmatch(str(path)):
            raise
        raise InvalidInput(
            f"{path} is a black box, and only {wanted} can serve here; "
            "`npn learn` makes a network of a black box"
        ) from None
