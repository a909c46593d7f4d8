"""OPTIMAL CONSISTENT NET: the fewest units that give every row its label."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import cache
from itertools import count

from npn.data.table import Bits, Table
from npn.deadline import OutOfTime
from npn.model.network.network import Network
from npn.model.units import Input, Unit, unit_names
from npn.separability.perceptron import fit_perceptron
from npn.training.boxes import BoxCover, boxes_network
from npn.training.trainer import Trainer, polished
from npn.training.wirings import fully_connected

_LOOK_AHEAD = 8  # sizes above the lower bound


def smaller_nets(
    inputs: Sequence[Input], table: Table, labels: Bits
) -> Iterator[tuple[Network, int]]:
    """The best net so far, with the number of units proved necessary, until the two meet.

    Where one unit does not fit, a union of boxes does, so the search starts with that. A fully
    connected architecture can do what any net of its size can, so each size that z3 rules out for
    one raises the bound.
    """
    for each in inputs:
        if each.type == "boolean" and (table.columns[each.name] == labels).all():
            yield Network(inputs, [], each.name), 0
            return
    try:
        unit = fit_perceptron(table, labels, next(unit_names(table.names)))
    except OutOfTime:
        yield _any_boxes(inputs, table, labels), 1
        raise
    if isinstance(unit, Unit):
        yield Network(inputs, [unit], unit.name), 1
        return

    @cache
    def trainer(size: int) -> Trainer:
        return Trainer(fully_connected(inputs, size), table, labels)

    best, bound = _any_boxes(inputs, table, labels), 2
    for turn in count():
        yield best, bound
        if bound == len(best.units):
            return
        found = trainer(bound).attempt()
        if trainer(bound).is_impossible:
            bound += 1
        elif found is None:
            # Try the larger sizes in turn, so that there is a good net if the time runs out.
            larger = range(bound + 1, min(len(best.units), bound + _LOOK_AHEAD))[::-1]
            if larger:
                found = trainer(larger[turn % len(larger)]).by_descent()
        if found is not None:
            yield found, bound  # at once, since the time may run out in polishing it
            best = polished(fully_connected(inputs, len(found.units)), found, table, labels)


def _any_boxes(inputs: Sequence[Input], table: Table, labels: Bits) -> Network:
    cover = BoxCover(table, labels)
    cover.add_any_boxes()
    return boxes_network(inputs, cover.boxes)
