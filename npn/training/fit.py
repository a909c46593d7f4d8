"""One entry point for every training problem: check the rows, search, and recheck the net."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from numbers import Integral
from typing import Literal, TypeAlias

import numpy as np

from npn.data.codes import encode, first_occurrences, row_keys
from npn.data.containers import as_table
from npn.data.labels import as_labels
from npn.data.table import Bits, Indices, Table, observed_type
from npn.deadline import time_limit
from npn.errors import InvalidInput, NoFit, Undecided
from npn.network.architecture import Architecture, as_architecture
from npn.network.model import Network, evaluate
from npn.network.parts import Input, Unit, unit_prefix
from npn.separability.perceptron import fit_perceptron
from npn.separability.rows import LabelledRows
from npn.training import wirings
from npn.training.boxes import BoxCover, boxes_network
from npn.training.unions import best_members, union_network

Model: TypeAlias = Literal[
    "perceptron", "sparse", "cascade", "quadrant", "smallest", "boxes", "union", "architecture"
]

MAX_COLUMNS, MAX_ROWS, MAX_ROWS_OF_ONE_UNIT = 1000, 100_000, 5_000_000


@dataclass(frozen=True, kw_only=True)
class Fit:
    network: Network
    """It gives every row its label."""
    size: int
    """Its non-zero weights for `sparse`, its members for `boxes` and `union`, else its units."""
    lower_bound: int | None = None
    """For `sparse` and `smallest`: no net that fits has a smaller size than this."""
    stopped: str | None = None
    """Why the search ended before its goal, if it did."""


def fit(
    rows: object,
    labels: object,
    model: Model = "perceptron",
    *,
    names: Sequence[str] | None = None,
    units: int | None = None,
    architecture: Architecture | Network | None = None,
    timeout: float | None = None,
) -> Fit:
    """Find a net of one kind that gives each row its label, from these examples alone.

    `perceptron` is one unit, and `sparse` one with the fewest non-zero weights. `cascade` is a
    chain of `units` units, by default 2, that all read the inputs. `quadrant` is the intersection
    of two halfspaces. `smallest` has the fewest units, and at most `units` if that is given.
    `architecture` fills the open units of that argument. `boxes` is the greedy union of boxes, and
    `union` that of halfspaces, or of nets of `architecture`.

    Raises `NoFit` if there is no such net, and `Undecided` if the time ends before any is found.
    """
    check_options(model, units, architecture)
    wanted = None if architecture is None else architecture.names
    table = as_table(rows, wanted if names is None else names, only=wanted)
    _check_size(table, model)
    bits = as_labels(labels, table.height, lambda row: f"row {row + 1}")
    distinct = _distinct_rows(table, bits)
    inputs = [Input(name, observed_type(column)) for name, column in table.columns.items()]
    given = None if architecture is None else as_architecture(architecture)
    if given is not None:
        given.filled({}).predict(table)  # refuses a boolean input that is not 0 or 1
        inputs = list(given.inputs)
    task = _Task(inputs, table.take(distinct), bits[distinct], distinct.tolist(), units, given)
    best = None
    try:
        with time_limit(timeout):
            for best in _SEARCHES[model](task):  # noqa: B007
                pass
    except Undecided as error:
        if best is None:
            raise
        best = replace(best, stopped=str(error))
    if best is None or (evaluate(best.network, table) != bits).any():
        raise Undecided("the fitted net failed its final check; this is a bug in npn")
    if model == "architecture":
        return best
    kept = [_without_zeros(unit) for unit in best.network.units]
    return replace(best, network=Network(inputs, kept, best.network.output))


def _without_zeros(unit: Unit) -> Unit:
    return Unit(unit.name, {source: w for source, w in unit.weights.items() if w}, unit.threshold)


def check_options(model: str, units: object, architecture: object) -> None:
    if model not in _SEARCHES:
        raise InvalidInput(f"there is no model {model!r}; the models are {', '.join(_SEARCHES)}")
    if units is not None and model not in ("cascade", "smallest"):
        raise InvalidInput(f"a number of units goes with cascade or smallest, not with {model}")
    if units is not None and not (
        isinstance(units, Integral) and 0 < int(units) <= wirings.MAX_UNITS
    ):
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
    codes = encode(table)[1]
    first: dict[bytes, int] = {}
    for row, key in enumerate(row_keys(codes)):
        if labels[earlier := first.setdefault(key, row)] != labels[row]:
            raise InvalidInput(
                f"rows {earlier + 1} and {row + 1} of the sample are equal, but their labels differ"
            )
    return first_occurrences(codes)


@dataclass(frozen=True)
class _Task:
    inputs: Sequence[Input]
    table: Table
    labels: Bits
    row_numbers: Sequence[int]
    """Where each row stood among those that were given."""
    units: int | None
    architecture: Architecture | None

    def as_fit(self, unit: Unit, size: int, lower_bound: int | None = None) -> Fit:
        network = Network(self.inputs, [unit], unit.name)
        return Fit(network=network, size=size, lower_bound=lower_bound)

    def given_rows(self, rows: Sequence[int]) -> tuple[int, ...]:
        return tuple(self.row_numbers[row] for row in sorted(rows))

    def one_unit(self) -> Unit:
        found = fit_perceptron(self.table, self.labels, f"{unit_prefix(self.table.names)}1")
        if isinstance(found, Unit):
            return found
        rows, total = sorted(found.multipliers), Fraction(sum(found.multipliers.values()), 2)
        raise NoFit(
            "no unit fits: a weighted mean of positive rows equals one of negative rows",
            self.given_rows(rows),
            tuple(found.multipliers[row] / total for row in rows),
        )

    def trained(self, architecture: Architecture, kind: str) -> Iterator[Fit]:
        from npn.training.trainer import Trainer, polished

        trainer = Trainer(architecture, self.table, self.labels)
        if (network := trainer.solve()) is None:
            raise NoFit(f"z3 shows that no {kind} fits", self.given_rows(trainer.shown))
        network = polished(architecture, network, self.table, self.labels)
        yield Fit(network=network, size=len(network.units))


def _perceptron(task: _Task) -> Iterator[Fit]:
    yield task.as_fit(task.one_unit(), 1)


def _sparse(task: _Task) -> Iterator[Fit]:
    from npn.training.sparse import sparser_units

    if not (unit := task.one_unit()).weights:
        yield task.as_fit(unit, 0, 0)
        return
    for best, bound in sparser_units(LabelledRows(task.table, task.labels), unit):
        yield task.as_fit(best, len(best.weights), bound)


def _cascade(task: _Task) -> Iterator[Fit]:
    if (size := task.units or 2) == 1:
        return _perceptron(task)
    return task.trained(wirings.cascade(task.inputs, size), f"cascade of {size} units")


def _quadrant(task: _Task) -> Iterator[Fit]:
    return task.trained(wirings.quadrant(task.inputs), "intersection of two halfspaces")


def _architecture(task: _Task) -> Iterator[Fit]:
    assert task.architecture is not None
    return task.trained(task.architecture, "net of this architecture")


def _smallest(task: _Task) -> Iterator[Fit]:
    from npn.training.smallest import smaller_nets

    most = task.units or np.inf
    for network, bound in smaller_nets(task.inputs, task.table, task.labels):
        if bound > most:
            raise NoFit(f"no net of {most} units or fewer fits", tuple(task.row_numbers))
        if len(network.units) <= most:
            yield Fit(network=network, size=len(network.units), lower_bound=bound)


def _boxes(task: _Task) -> Iterator[Fit]:
    cover, stopped = BoxCover(task.table, task.labels), None
    try:
        cover.add_best_boxes()
    except Undecided as error:
        stopped = f"{error}, so only the first {len(cover.boxes)} boxes are best ones"
        cover.add_any_boxes()
    network = boxes_network(task.inputs, cover.boxes)
    yield Fit(network=network, size=len(cover.boxes), stopped=stopped)


def _union(task: _Task) -> Iterator[Fit]:
    base = task.architecture or wirings.cascade(task.inputs, 1)
    try:
        members = list(best_members(base, task.table, task.labels))
    except NoFit as error:
        raise NoFit(str(error), task.given_rows(error.rows)) from None
    yield Fit(network=union_network(task.inputs, members), size=len(members))


_SEARCHES: Mapping[str, Callable[[_Task], Iterator[Fit]]] = {
    "perceptron": _perceptron,
    "sparse": _sparse,
    "cascade": _cascade,
    "quadrant": _quadrant,
    "smallest": _smallest,
    "boxes": _boxes,
    "union": _union,
    "architecture": _architecture,
}
