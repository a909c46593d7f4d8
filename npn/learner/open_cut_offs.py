"""How far the oracle's answers leave each cut-off of a network open."""

from __future__ import annotations

from fractions import Fraction
from typing import NamedTuple

from npn.data.numbers import exact
from npn.model.network.network import Network, used_units
from npn.oracles.membership import MembershipOracle
from npn.oracles.pins import network_boundaries


class OpenCutOff(NamedTuple):
    """The nearest values on either side of a cut-off, in rows whose label turns on it."""

    column: str
    below: Fraction
    above: Fraction


def open_cut_offs(network: Network, oracle: MembershipOracle) -> tuple[OpenCutOff, ...]:
    """In the order of the units. Between neighbouring whole numbers, nothing is open."""
    types = {each.name: each.type for each in network.inputs if each.type != "boolean"}
    column_of = {
        unit.name: column
        for unit in used_units(network)
        for column in unit.weights
        if len(unit.weights) == 1 and column in types
    }
    if not column_of:
        return ()
    table = oracle.codebook.decode(oracle.known_rows(since=0))
    found = {}
    for name, (matters, fires, _) in network_boundaries(network, table):
        if name in column_of:
            column = column_of[name]
            sides = [table.columns[column][matters & (fires == side)] for side in (False, True)]
            if all(map(len, sides)):
                low, high = sorted(sides, key=lambda values: values[0])
                below, above = exact(low.max()), exact(high.min())
                if types[column] == "real" or above - below > 1:
                    found[name] = OpenCutOff(column, below, above)
    return tuple(found[name] for name in column_of if name in found)
