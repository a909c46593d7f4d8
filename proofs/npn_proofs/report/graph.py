"""What rests on what: a claim to a row, and below it a lane that those who use it join."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from graphlib import CycleError, TopologicalSorter

_ROW, _LANE, _DOT, _LETTER = 24, 14, 5, 7.9


@dataclass(frozen=True)
class Graph:
    places: Mapping[str, tuple[int, int]]
    arrows: Sequence[str]
    """As SVG paths."""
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
    with suppress(CycleError):  # a user's claims may rest on each other
        order = list(TopologicalSorter(edges).static_order())
    used = {other for others in edges.values() for other in others}
    places, x = {}, _LANE // 2
    for row, id in enumerate(order):
        places[id] = x, _ROW * row + _ROW // 2
        x += _LANE if id in used else 0
    arrows = [
        f"M{places[id][0] - _DOT},{places[id][1]} H{places[other][0]} V{places[other][1] + _DOT}"
        for id, others in edges.items()
        for other in others
    ]
    width = max(places[id][0] + _LANE + _LETTER * len(id) for id in order)
    return Graph(places, arrows, width, _ROW * len(order))
