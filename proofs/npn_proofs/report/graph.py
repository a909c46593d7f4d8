"""What rests on what: a claim to a row, and below it a lane that those who use it join."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from graphlib import CycleError, TopologicalSorter

DOT_RADIUS = 5
_ROW, _LANE, _LETTER = 24, 14, 7.9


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
    arrows = [_arrow(places[id], places[other]) for id in edges for other in edges[id]]
    width = max(places[id][0] + _LANE + _LETTER * len(id) for id in order)
    return Graph(places, arrows, width, _ROW * len(order))


def _arrow(start: tuple[int, int], end: tuple[int, int]) -> str:
    """Left from one dot, and then up to the other."""
    return f"M{start[0] - DOT_RADIUS},{start[1]} H{end[0]} V{end[1] + DOT_RADIUS}"
