"""OPTIMAL CONSISTENT NET: the fewest units that give every row its label."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import cache
from itertools import count

from npn.data.table import Bits, Table
from npn.network.model import Network
from npn.network.parts import Input, Unit, unit_prefix
from npn.separability.perceptron import fit_perceptron
from npn.training.boxes import BoxCover, boxes_network
from npn.training.trainer import Trainer, polished
from npn.training.wirings import fully_connected

_LOOK_AHEAD = 8


def smaller_nets(
    inputs: Sequence[Input], table: Table, labels: Bits
) -> Iterator[tuple[Network, int]]:
    """The best net so far, with the number of units proved necessary, until the two meet."""
    for each in inputs:
        if each.type == "boolean" and (table.columns[each.name] == labels).all():
            yield Network(inputs, [], each.name), 0
            return
    cover = BoxCover(table, labels)
    cover.add_any_boxes()
    yield (best := boxes_network(inputs, cover.boxes)), 1
    unit = fit_perceptron(table, labels, f"{unit_prefix(table.names)}1")
    if isinstance(unit, Unit):
        yield Network(inputs, [unit], unit.name), 1
        return

    @cache
    def trainer(size: int) -> Trainer:
        return Trainer(fully_connected(inputs, size), table, labels)

    bound = 2
    for turn in count():
        yield best, bound
        if bound == len(best.units):
            return
        found = trainer(bound).attempt()
        # So that there is something to show if the time runs out.
        larger = range(bound + 1, min(len(best.units), bound + _LOOK_AHEAD))
        if trainer(bound).is_impossible:
            bound += 1
        elif found is None and larger:
            found = trainer(larger[-1 - turn % len(larger)]).by_descent()
        if found is not None:
            yield (best := found), bound
            best = polished(fully_connected(inputs, len(found.units)), found, table, labels)
