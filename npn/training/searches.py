"""A search for each kind of net. It yields ever better nets, so that it can be cut short."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction

from npn.data.table import Bits, Table
from npn.errors import NoFit, Undecided
from npn.model.network.architecture import Architecture
from npn.model.network.network import Network
from npn.model.units import Input, Unit, unit_names
from npn.separability.perceptron import fit_perceptron
from npn.separability.rows import LabelledRows
from npn.training import wirings
from npn.training.boxes import BoxCover, boxes_network
from npn.training.unions import best_members, union_network

_USUAL_CASCADE = 2  # units


@dataclass(frozen=True, kw_only=True)
class Fit:
    """What `npn.fit` has found.

    Attributes:
        network: It gives every row its label.
        size: Its non-zero weights for `"sparse"`, its members for `"boxes"` and `"union"`, and else
            its units.
        lower_bound: For `"sparse"` and `"smallest"`: no net that fits has a smaller size than this.
        stopped: Why the search ended before its goal, if it did.
    """

    network: Network
    size: int
    lower_bound: int | None = None
    stopped: str | None = None


@dataclass(frozen=True)
class Request:
    """The arguments of `npn.fit`, checked, and with each row only once."""

    inputs: Sequence[Input]
    table: Table
    labels: Bits
    given_positions: Sequence[int]
    """Where each row stood among those that were given."""
    units: int | None
    architecture: Architecture | None

    def as_given(self, rows: Sequence[int]) -> tuple[int, ...]:
        """The positions by which the caller knows these rows, in order."""
        return tuple(self.given_positions[row] for row in sorted(rows))

    def network_of(self, unit: Unit) -> Network:
        return Network(self.inputs, [unit], unit.name)


def _perceptron(request: Request) -> Iterator[Fit]:
    yield Fit(network=request.network_of(_one_unit(request)), size=1)


def _sparse(request: Request) -> Iterator[Fit]:
    from npn.training.sparse import sparser_units

    unit = _one_unit(request)
    if not unit.weights:
        yield Fit(network=request.network_of(unit), size=0, lower_bound=0)
        return
    for best, bound in sparser_units(LabelledRows(request.table, request.labels), unit):
        yield Fit(network=request.network_of(best), size=len(best.weights), lower_bound=bound)


def _one_unit(request: Request) -> Unit:
    found = fit_perceptron(request.table, request.labels, next(unit_names(request.table.names)))
    if isinstance(found, Unit):
        return found
    weight_of_each_class = Fraction(sum(found.multipliers.values()), 2)
    raise NoFit(
        "no unit fits: a weighted mean of positive rows equals one of negative rows",
        request.as_given(found.rows),
        tuple(found.multipliers[row] / weight_of_each_class for row in found.rows),
    )


def _cascade(request: Request) -> Iterator[Fit]:
    size = request.units or _USUAL_CASCADE
    if size == 1:
        return _perceptron(request)
    return _trained(request, wirings.cascade(request.inputs, size), f"cascade of {size} units")


def _quadrant(request: Request) -> Iterator[Fit]:
    return _trained(request, wirings.quadrant(request.inputs), "intersection of two halfspaces")


def _architecture(request: Request) -> Iterator[Fit]:
    assert request.architecture is not None
    return _trained(request, request.architecture, "net of this architecture")


def _trained(request: Request, architecture: Architecture, kind: str) -> Iterator[Fit]:
    """Train an architecture. `kind` is what a refusal calls its nets."""
    from npn.training.trainer import Trainer, polished

    trainer = Trainer(architecture, request.table, request.labels)
    network = trainer.solve()
    if network is None:
        raise NoFit(f"z3 shows that no {kind} fits", request.as_given(trainer.shown))
    network = polished(architecture, network, request.table, request.labels)
    yield Fit(network=network, size=len(network.units))


def _smallest(request: Request) -> Iterator[Fit]:
    from npn.training.smallest import smaller_nets

    most = request.units or math.inf
    for network, bound in smaller_nets(request.inputs, request.table, request.labels):
        if bound > most:
            raise NoFit(f"no net of {most} units or fewer fits", tuple(request.given_positions))
        if len(network.units) <= most:
            yield Fit(network=network, size=len(network.units), lower_bound=bound)


def _boxes(request: Request) -> Iterator[Fit]:
    cover = BoxCover(request.table, request.labels)
    stopped = None
    try:
        cover.add_best_boxes()
    except Undecided as error:
        stopped = f"{error}, so only the first {len(cover.boxes)} boxes are best ones"
        cover.add_any_boxes()
    network = boxes_network(request.inputs, cover.boxes)
    yield Fit(network=network, size=len(cover.boxes), stopped=stopped)


def _union(request: Request) -> Iterator[Fit]:
    one_halfspace = wirings.cascade(request.inputs, 1)
    base = request.architecture or one_halfspace
    try:
        members = list(best_members(base, request.table, request.labels))
    except NoFit as error:
        raise NoFit(str(error), request.as_given(error.rows)) from None
    yield Fit(network=union_network(request.inputs, members), size=len(members))


SEARCHES: Mapping[str, Callable[[Request], Iterator[Fit]]] = {
    "perceptron": _perceptron,
    "sparse": _sparse,
    "cascade": _cascade,
    "quadrant": _quadrant,
    "smallest": _smallest,
    "boxes": _boxes,
    "union": _union,
    "architecture": _architecture,
}
