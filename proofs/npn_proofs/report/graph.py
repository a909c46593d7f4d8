"""What rests on what: a claim to a row, and an arc from each to the claims that it uses."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from graphlib import CycleError, TopologicalSorter

_ROW, _LETTER, _WIDEST_ARC = 24, 7.9, 70


@dataclass(frozen=True)
class Graph:
    rows: Mapping[str, float]
    """The height of each claim."""
    arcs: Sequence[str]
    """As SVG paths."""
    left: float
    width: float
    height: float


def graphs(uses: Mapping[str, Sequence[str]]) -> list[Graph]:
    """One for each connected group of claims, the largest first."""
    groups: list[set[str]] = []
    for id, used in uses.items():
        if used:
            joined = {id, *used}.union(*(group for group in groups if group & {id, *used}))
            groups = [*(group for group in groups if not group & joined), joined]
    return [_graph(group, uses) for group in sorted(groups, key=len, reverse=True)]


def _graph(group: set[str], uses: Mapping[str, Sequence[str]]) -> Graph:
    edges = {id: used for id, used in uses.items() if id in group}
    order = sorted(group)
    with suppress(CycleError):  # the arrows still show it
        order = list(TopologicalSorter(edges).static_order())
    rows = {id: _ROW * (k + 0.5) for k, id in enumerate(order)}
    spans = [(rows[id], rows[other]) for id, used in edges.items() for other in used]
    bulges = [min(14 + abs(start - end) / 5, _WIDEST_ARC) for start, end in spans]
    left = max(bulges) + 8
    arcs = [
        f"M{left - 7:.0f},{start} C{x:.0f},{start} {x:.0f},{end} {left - 7:.0f},{end}"
        for (start, end), x in zip(spans, (left - 7 - 4 / 3 * b for b in bulges), strict=True)
    ]
    return Graph(rows, arcs, left, left + 16 + _LETTER * max(map(len, order)), _ROW * len(order))
