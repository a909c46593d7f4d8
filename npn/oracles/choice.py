"""From what a user names, such as a file or a command, to a black box."""

from __future__ import annotations

import inspect
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from npn.data.sample import Sample
from npn.data.table import Labels, Table, simple_name
from npn.deadline import OutOfTime
from npn.errors import InvalidInput, OracleError
from npn.formats.load import Loader, refuse_a_pickle
from npn.formats.python_code import load_object
from npn.model.model import Model
from npn.model.written import written_model
from npn.oracles.black_box import BlackBox, by_batch, by_row, checked
from npn.oracles.classes import Classes, wants_bits
from npn.oracles.fitted import Categories, FittedInputs, as_array, fitted_inputs, predictor
from npn.oracles.identity import UNNAMED, Identity, of_command, of_file, of_object
from npn.oracles.keywords import BATCH_ADVICE, keywords_for
from npn.oracles.onnx_model import OnnxModel
from npn.oracles.program import running


@dataclass(frozen=True)
class NamedOracle:
    """A black box, with what is known of its inputs."""

    black_box: BlackBox
    names: Sequence[str]
    """The columns that it reads, in its order and by its own names for them."""
    classes: Classes | None = None
    """Where it notes its classes; `None` if it gives bits."""
    model: Model | None = None
    """Its insides, if they can be seen."""
    types: Mapping[str, str] = field(default_factory=dict)
    """numpy's name for the type of each input that declares one; or `number` for any of numbers."""
    categories: Categories = field(default_factory=dict)
    tells_numbers_apart: bool = False
    """Whether it can see that a 1 is a truth, an integer or a float."""
    takes_own_rows: bool = False
    """Whether it gets batches of the same kind as the caller's rows."""
    identity: Identity = UNNAMED

    def with_inputs_called(self, names: Sequence[str]) -> NamedOracle:
        """The same oracle, for columns that stand in its order but have other names."""
        if len(names) != len(self.names):
            raise InvalidInput(
                f"the rows have {len(names)} columns, but there are {len(self.names)} inputs"
            )
        new = dict(zip(self.names, names, strict=True))

        def ask(table: Table) -> Labels:
            return self.black_box(
                Table({k: table.columns[v] for k, v in new.items()}, table.height)
            )

        types = {new[name]: kind for name, kind in self.types.items()}
        categories = {new[name]: known for name, known in self.categories.items()}
        return replace(
            self, black_box=ask, names=names, model=None, types=types, categories=categories
        )


def oracle_at(
    reference: str,
    columns: Sequence[str],
    *,
    batch: bool = False,
    loader: Loader | None = None,
    classes: Classes | None = None,
) -> NamedOracle:
    """Load an ONNX model, a saved model, a circuit or a Python object, by the look of `reference`.

    Args:
        reference: A path, `FILE.py:NAME` or `package.module:NAME`.
        columns: Those of the sample that may serve as inputs; none without a sample.
        batch: Whether a Python function takes one array of rows, and not a keyword to each column.
        loader: How to read a circuit.
        classes: Where to note the oracle's classes, if they need not be truths.
    """
    loader = loader or Loader()
    if reference.lower().endswith(".onnx"):
        model = OnnxModel(reference, loader.warn, classes)
        names = model.names(columns)
        return NamedOracle(
            model.black_box, names, classes, types=model.types(names), identity=of_file(reference)
        )
    refuse_a_pickle(reference)
    # The name of a file may have a colon too.
    if reference.endswith(".py") or (":" in reference and not Path(reference).exists()):
        found = load_object(reference)
        oracle = python_oracle(found, reference, columns, batch=batch, classes=classes)
    else:
        found = loader.model(reference)
        oracle = model_oracle(found, classes)
    return replace(oracle, identity=of_object(found, reference))


def model_oracle(model: Model, classes: Classes | None) -> NamedOracle:
    """It reads each cell as `Model.predict` does."""
    schema = model.schema_read

    def ask(table: Table) -> Labels:
        inputs = schema.table(table.select(schema.fields).columns, table.height)
        labels = model.labels(inputs)
        return checked(labels, table, classes)

    return NamedOracle(ask, model.names, classes, model)


@contextmanager
def program_oracle(
    command: str, columns: Sequence[str], seconds_per_row: float, classes: Classes | None = None
) -> Iterator[NamedOracle]:
    """A program that runs for as long as the context lasts, and is given all the columns."""
    with ExitStack() as stack:
        program: BlackBox | None = stack.enter_context(running(command, seconds_per_row, classes))

        def ask(table: Table) -> Labels:
            nonlocal program
            program = program or stack.enter_context(running(command, seconds_per_row, classes))
            try:
                return program(table)
            except (OracleError, OutOfTime):  # it has ended or is out of step, and starts anew
                program = None
                with suppress(OracleError):
                    stack.close()
                raise

        yield NamedOracle(ask, columns, classes, identity=of_command(command))


def python_oracle(
    found: Any,
    reference: str,
    columns: Sequence[str],
    *,
    batch: bool,
    classes: Classes | None = None,
) -> NamedOracle:
    """A function or a model, which an error calls `reference`."""
    if (model := written_model(found)) is not None:
        return model_oracle(model, classes)
    function = predictor(found, in_bits=wants_bits(classes))
    if (inputs := fitted_inputs(found)) is not None:
        return NamedOracle(
            by_batch(function, inputs.frame, classes),
            inputs.names,
            classes,
            types=_declared_types(inputs),
            categories=inputs.categories,
            tells_numbers_apart=True,
        )
    if batch or hasattr(found, "predict"):
        return NamedOracle(by_batch(function, as_array, classes), columns, classes)
    keywords = keywords_for(function, reference, columns)
    return NamedOracle(by_row(function, classes), keywords, classes, tells_numbers_apart=True)


def _declared_types(inputs: FittedInputs) -> dict[str, str]:
    types = {} if inputs.takes_text else dict.fromkeys(inputs.names, "number")
    texts = (name for name, known in inputs.categories.items() if isinstance(known[0], str))
    return types | dict.fromkeys(texts, "object")


def given_oracle(
    found: Any,
    called: str,
    sample: Sample,
    classes: Classes | None,
    *,
    is_frame: bool,
    prefers_batch: bool,
) -> NamedOracle:
    """`python_oracle` for a caller in Python, who does not say whether it takes a batch.

    Where it can, a batch is of the same kind as the caller's own rows.
    """
    batch = hasattr(found, "predict") or _takes_a_batch(found, sample.names, prefers_batch)
    try:
        oracle = python_oracle(found, called, sample.names, batch=batch, classes=classes)
    except InvalidInput as error:  # only the command line has that option
        raise InvalidInput(str(error).removesuffix(BATCH_ADVICE)) from None
    oracle = replace(oracle, identity=of_object(found))
    if not batch or oracle.model is not None or not _can_read(found, sample, is_frame):
        return oracle
    container = sample.container(oracle.names)
    if container is None:
        return oracle
    black_box = by_batch(predictor(found, in_bits=wants_bits(classes)), container, classes)
    return replace(oracle, black_box=black_box, types={}, takes_own_rows=True)


def _can_read(found: Any, sample: Sample, is_frame: bool) -> bool:
    """Whether the caller's rows are of the kind that it was fitted to, if it was fitted at all."""
    inputs = fitted_inputs(found)
    if inputs is None:  # scikit-learn warns of each frame, if it was fitted to an array
        return not hasattr(found, "n_features_in_")
    spellings = {*sample.names, *(name.replace(" ", "_") for name in sample.names)}  # LightGBM's
    return is_frame and set(inputs.names) <= spellings and not inputs.categories


def _takes_a_batch(function: Any, columns: Sequence[str], prefers_batch: bool) -> bool:
    """Whether it has just one parameter to fill, and that is not named for a column.

    With `prefers_batch`, it is enough that it can be called with one argument.
    """
    try:
        signature = inspect.signature(function)
    except (TypeError, ValueError):  # a built-in function may not tell
        return True
    if prefers_batch:
        with suppress(TypeError):
            signature.bind("a batch")
            return True
    parameters = signature.parameters.values()
    needed = [p for p in parameters if p.default is p.empty and p.kind != p.VAR_KEYWORD]
    return len(needed) == 1 and simple_name(needed[0].name) not in map(simple_name, columns)
