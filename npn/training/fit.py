"""One entry point for every training problem: check the rows, search, and recheck the net."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from numbers import Integral
from typing import Literal, TypeAlias

from npn.data.codes import encode, first_occurrences, row_keys
from npn.data.containers import sample_of
from npn.data.labels import as_labels
from npn.data.table import Bits, Indices, Table
from npn.deadline import time_limit
from npn.errors import InternalError, InvalidInput, Undecided
from npn.model.network.architecture import Architecture, as_architecture
from npn.model.network.network import Network, evaluate
from npn.model.units import observed_inputs, without_zeros
from npn.training import wirings
from npn.training.searches import SEARCHES, Fit, Request

Family: TypeAlias = Literal[
    "perceptron", "sparse", "cascade", "quadrant", "smallest", "boxes", "union", "architecture"
]

MAX_COLUMNS = 1000
MAX_ROWS = 100_000
MAX_ROWS_OF_ONE_UNIT = 5_000_000


def fit(
    rows: object,
    labels: object,
    model: Family = "perceptron",
    *,
    names: Sequence[str] | None = None,
    units: int | None = None,
    architecture: Architecture | Network | None = None,
    timeout: float | None = None,
) -> Fit:
    """Find a net of one kind that gives each row its label, from these examples alone.

    There is no oracle, and the net may overlap. Lin and Vitter show most of these problems to be
    hard, so give a `timeout`.

    Args:
        rows: A 2-D array-like, or a pandas or polars frame.
        labels: 0 or 1 for each row.
        model: The kind of net.

            - `"perceptron"`: one unit.
            - `"sparse"`: one unit, with the fewest weights that are not zero.
            - `"cascade"`: a chain of units, each of which reads all inputs and the unit before.
            - `"quadrant"`: the intersection of two halfspaces.
            - `"smallest"`: any net, with the fewest units.
            - `"boxes"`: a union of axis-parallel boxes, with a best box taken at each step.
            - `"union"`: the same greedy union of halfspaces, or of nets of `architecture`.
            - `"architecture"`: `architecture`, with its open units filled in.
        names: The names of an array's columns, by default x0, x1, ... or the architecture's.
        units: The length of a cascade, by default 2; or the most units that `"smallest"` may have.
        architecture: The one to train, or to take the members of a union from.
        timeout: The most seconds to spend. `"sparse"`, `"smallest"` and `"boxes"` then return
            their best net so far, and say so in `stopped`.

    Returns:
        The net, which has been rechecked on every row, and its size.

    Raises:
        NoFit: There is no such net.
        Undecided: The time ran out before any was found.
        InvalidInput: The rows or an argument cannot be used, or equal rows have different labels.

    Example:
        No one unit computes XOR, but two do:

        >>> import npn
        >>> rows, xor = [[0, 0], [0, 1], [1, 0], [1, 1]], [0, 1, 1, 0]
        >>> npn.fit(rows, xor)
        Traceback (most recent call last):
        npn.errors.NoFit: no unit fits: a weighted mean of positive rows equals one of negative rows
        >>> found = npn.fit(rows, xor, "smallest")
        >>> found.size, found.lower_bound
        (2, 2)
        >>> found.network.predict(rows)
        array([0, 1, 1, 0])
    """
    check_options(model, units, architecture)
    wanted = None if architecture is None else architecture.names
    table = sample_of(rows, wanted if names is None else names).table(wanted)
    _check_size(table, model)
    bits = as_labels(labels, table.height)
    distinct = _distinct_rows(table, bits)
    inputs = observed_inputs(table)
    if architecture is not None:
        architecture = as_architecture(architecture)
        architecture.filled({}).predict(table)  # refuses a boolean input that is not 0 or 1
        inputs = list(architecture.inputs)
    request = Request(
        inputs, table.take(distinct), bits[distinct], distinct.tolist(), units, architecture
    )
    with time_limit(timeout):
        best = _best_found(model, request)
    if best is None or (evaluate(best.network, table) != bits).any():
        raise InternalError("the fitted net failed its final check")
    if model == "architecture":  # it keeps the wiring that it was given
        return best
    kept = [without_zeros(unit) for unit in best.network.units]
    return replace(best, network=Network(inputs, kept, best.network.output))


def _best_found(model: Family, request: Request) -> Fit | None:
    """The last net of the search. If that is cut short, the net says why."""
    best = None
    try:
        for better in SEARCHES[model](request):
            best = better
    except Undecided as error:
        if best is None:
            raise
        return replace(best, stopped=str(error))
    return best


def check_options(model: str, units: object, architecture: object) -> None:
    """Refuse arguments of `fit` that are wrong, or do not go together."""
    if model not in SEARCHES:
        raise InvalidInput(f"there is no model {model!r}; the models are {', '.join(SEARCHES)}")
    if units is not None:
        if model not in ("cascade", "smallest"):
            raise InvalidInput(f"a number of units goes with cascade or smallest, not with {model}")
        if not isinstance(units, Integral) or not 0 < int(units) <= wirings.MAX_UNITS:
            raise InvalidInput(f"the number of units must be from 1 to {wirings.MAX_UNITS}")
    if architecture is not None and model not in ("architecture", "union"):
        raise InvalidInput(f"an architecture goes with architecture or union, not with {model}")
    if model == "architecture" and architecture is None:
        raise InvalidInput("the model architecture needs an architecture to train")
    if not isinstance(architecture, Architecture | Network | None):
        raise InvalidInput("expected an npn.Architecture; npn.load_architecture reads one")


def _check_size(table: Table, model: str) -> None:
    if not table.height or not table.names:
        raise InvalidInput(f"the sample has no {'columns' if table.height else 'rows'}")
    most = MAX_ROWS_OF_ONE_UNIT if model == "perceptron" else MAX_ROWS
    if table.height > most or len(table.names) > MAX_COLUMNS:
        raise InvalidInput(
            f"a sample of {table.height:,} rows and {len(table.names):,} columns is past the limit "
            f"for {model}, of {most:,} rows and {MAX_COLUMNS:,} columns"
        )


def _distinct_rows(table: Table, labels: Bits) -> Indices:
    """Where each distinct row first stands. Its repeats must have its label."""
    _, codes = encode(table)
    first_position: dict[bytes, int] = {}
    for row, key in enumerate(row_keys(codes)):
        first = first_position.setdefault(key, row)
        if labels[first] != labels[row]:
            raise InvalidInput(
                f"rows {first + 1} and {row + 1} of the sample are equal, but their labels differ"
            )
    return first_occurrences(codes)
