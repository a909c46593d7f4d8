"""Asking again about the reused answers on which a result rests.

An answer from a cache or a column of labels may be out of date. If the oracle has changed, that
shows first on the rows that *pin* a condition: those whose class turns on it, next to its boundary.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

import numpy as np

from npn.data.codes import WideRows
from npn.data.table import Bits, Floats, Indices, Table
from npn.model.fast_units import as_floats
from npn.model.network.network import Network, used_units
from npn.model.units import in_whole_numbers
from npn.oracles.membership import MembershipOracle

MOST_ASKED_AGAIN = 1000
"""Unless a result has so many conditions that one row to each side of each is more."""
_SHARE_ASKED_AGAIN = 0.2
_ROWS_TO_A_SIDE = 4


class Boundary(NamedTuple):
    """How some rows lie to one condition of a model."""

    matters: Bits
    """Whether the row's class turns on the condition."""
    sides: Bits | Indices
    """The condition's truth, or the row's category."""
    distances: Floats | None = None
    """From the cut-off, if it has one."""


def confirm_pins(
    oracle: MembershipOracle, boundaries: Callable[[WideRows], Iterable[Boundary]]
) -> None:
    """Raise `Unreliable` if the oracle now denies a reused answer that pins a condition.

    The nearest row on each side of each boundary must be asked, or this raises `Undecided`. The
    next nearest follow as far as the queries go, and then random ones, for a clause that is new.
    """
    rows = np.random.default_rng(0).permutation(oracle.unconfirmed_rows())
    if not len(rows):
        return
    ranks = np.full(len(rows), _ROWS_TO_A_SIDE)
    for matters, sides, distances in boundaries(rows):
        for side in np.unique(sides[matters]):
            own = np.flatnonzero(matters & (sides == side))
            if distances is not None:
                own = own[np.argsort(distances[own], kind="stable")]
            own = own[:_ROWS_TO_A_SIDE]
            ranks[own] = np.minimum(ranks[own], np.arange(len(own)))
    oracle.release_queries_for_pins()
    wanted = min(_SHARE_ASKED_AGAIN * len(rows), MOST_ASKED_AGAIN, oracle.queries_left)
    count = max(int(wanted), int((ranks == 0).sum()))
    oracle.ask_again(rows[np.argsort(ranks, kind="stable")[:count]])


def network_boundaries(network: Network, table: Table) -> Iterator[tuple[str, Boundary]]:
    """One to each unit of a nonoverlapping network and each bit that it reads, with its name.

    Floats will do, since this only chooses rows.
    """
    signals = dict(table.columns)
    margins, weights = {}, {}
    for unit in used_units(network):
        whole = in_whole_numbers(unit)
        numbers = np.array([*whole.weights.values(), whole.threshold], object)
        *own, threshold = as_floats([numbers], len(numbers))[0]
        weights[unit.name] = dict(zip(whole.weights, own, strict=True))
        margins[unit.name] = np.full(table.height, -threshold)
        with np.errstate(all="ignore"):
            for source, weight in weights[unit.name].items():
                margins[unit.name] += weight * as_floats([signals[source]], table.height)[0]
        signals[unit.name] = margins[unit.name] >= 0

    bits = {each.name for each in network.inputs if each.type == "boolean"}
    waiting = [(network.output, np.ones(table.height, np.bool_))]
    while waiting:
        name, matters = waiting.pop()
        if name in bits:
            yield name, Boundary(matters, signals[name] == 1)
            continue
        yield name, Boundary(matters, signals[name] == 1, np.abs(margins[name]))
        for source, weight in weights[name].items():
            if source in bits or source in margins:
                flipped = margins[name] + np.where(signals[source] == 1, -weight, weight)
                waiting.append((source, matters & ((flipped >= 0) != signals[name])))
