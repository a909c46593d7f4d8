"""One unit of the draft, with the projection of the target that it has to learn."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace

import numpy as np

from npn.data.codes import Codes
from npn.data.table import Bits
from npn.learner.decomposition import Decomposition
from npn.learner.problem import Problem, Variable, at_ends, wide_ends
from npn.network.evaluation import FastUnit


@dataclass(eq=False)
class Node:
    """Rows that a method takes are wide: they have every column of the oracle."""

    name: str
    problem: Problem
    justifying: Codes
    """A row for each variable. Both of its ends are in the problem's sample."""
    leaves: Bits
    """The columns that this node or one below it reads."""
    children: dict[str, Node] = field(default_factory=dict)
    fast: FastUnit = field(init=False)
    refits: int = 0

    def bottom_up(self) -> list[Node]:
        nodes, waiting = [], [self]
        while waiting:
            nodes.append(waiting.pop())
            waiting += nodes[-1].children.values()
        return nodes[::-1]

    def in_context(self, rows: Codes) -> Codes:
        """The queries that tell what this node should give on these rows."""
        return np.where(self.leaves, rows, self.problem.context)

    def true_outputs(self, nodes: Iterable[Node], rows: Codes) -> Iterator[tuple[Node, Bits]]:
        nodes = list(nodes)
        queries = np.concatenate([rows[:0], *(node.in_context(rows) for node in nodes)])
        return zip(nodes, self.problem.oracle(queries).reshape(len(nodes), len(rows)), strict=True)

    def split(self, found: Decomposition, name: str) -> Node:
        """Figure 4, steps 3 and 4: hand W to a new child."""
        inside, problem = found.members, self.problem
        moved = [v.source for v, is_in in zip(problem.variables, inside, strict=True) if is_in]
        below = {source: self.children.pop(source) for source in moved if source in self.children}
        leaves = np.isin(range(len(self.leaves)), problem.columns[inside])
        leaves = np.logical_or.reduce([leaves, *(node.leaves for node in below.values())])
        child = Node(name, found.inner(), self.justifying[inside][:, inside], leaves, below)
        kept = ~inside | (np.arange(len(problem)) == found.i)
        self.justifying = found.collapsed(self.justifying[kept])[:, kept]
        self.problem, self.children[name] = found.outer(name), child
        return child

    def add_inputs(self, variables: list[Variable], justifying: Codes) -> None:
        old = self.problem
        self.leaves = self.leaves | np.isin(range(len(self.leaves)), [v.column for v in variables])
        so_far = np.concatenate([old.widen(self.justifying), self._collapsed(justifying)])
        self._reshape((*old.variables, *variables), old.widen(old.sample), so_far)
        self.absorb(wide_ends(variables, justifying))
        # Only now is it settled which children there are to collapse.
        for row, variable in zip(self._collapsed(justifying), variables, strict=True):
            self.justifying[self.problem.variables.index(variable)] = row[self.problem.columns]

    def absorb(self, rows: Codes) -> None:
        """Take the rows as examples. A child that one of them shows to be no subnetwork goes."""
        oracle = self.problem.oracle
        while True:
            whole, collapsed = self.in_context(rows), self._collapsed(rows)
            labels, simpler = oracle(np.concatenate([whole, collapsed])).reshape(2, -1)
            if not (changed := labels != simpler).any():
                self.problem = self.problem.extended(collapsed[:, self.problem.columns])
                return
            for child in self._to_blame(whole[changed], collapsed[changed], labels[changed]):
                self._dissolve(child)

    def _to_blame(self, whole: Codes, collapsed: Codes, labels: Bits) -> list[Node]:
        """Collapse one child after the other, and see which is the first to change a label."""
        children = list(self.children.values())
        left, right = np.zeros(len(whole), np.intp), np.full(len(whole), len(children))
        so_far = np.logical_or.accumulate(
            [np.zeros_like(self.leaves), *(c.leaves for c in children)]
        )
        while (right - left > 1).any():
            middle = (left + right) // 2
            is_kept = self.problem.oracle(np.where(so_far[middle], collapsed, whole)) == labels
            left, right = np.where(is_kept, middle, left), np.where(is_kept, right, middle)
        return [children[position] for position in np.unique(left)]

    def _collapsed(self, rows: Codes, children: Iterable[Node] | None = None) -> Codes:
        """The rows with each child's inputs fixed, but for the one that carries its true output."""
        collapsed, carriers = self.in_context(rows), {v.source: v for v in self.problem.variables}
        children = self.children.values() if children is None else children
        for child, outputs in self.true_outputs(children, rows):
            carrier = carriers[child.name]
            collapsed[:, child.leaves] = self.problem.context[child.leaves]
            collapsed[:, carrier.column] = np.where(outputs, carrier.high, carrier.low)
        return collapsed

    def _dissolve(self, child: Node) -> None:
        """Read the child's variables directly, and keep the examples of both."""
        outer, inner = self.problem, child.problem
        stays = np.array([variable.source != child.name for variable in outer.variables])
        sensitive = outer.widen(self.justifying[~stays])
        own = [outer.widen(outer.sample), outer.widen(self.justifying[stays])]
        lifted = [
            np.where(child.leaves, inner.widen(rows), sensitive)
            for rows in (inner.sample, child.justifying)
        ]
        variables = (*(v for v in outer.variables if v.source != child.name), *inner.variables)
        del self.children[child.name]
        self.children |= child.children
        context = np.where(child.leaves, inner.context, outer.context)
        self.problem = replace(outer, context=context, variables=variables)
        own = [self._collapsed(rows, child.children.values()) for rows in own]
        self._reshape(variables, *map(np.concatenate, zip(own, lifted, strict=True)))
        self.problem = self.problem.extended(np.concatenate(at_ends(self.problem, self.justifying)))

    def _reshape(self, variables: tuple[Variable, ...], sample: Codes, justifying: Codes) -> None:
        columns = [variable.column for variable in variables]
        empty = replace(self.problem, variables=variables, sample=sample[:0, columns])
        self.problem, self.justifying = empty.extended(sample[:, columns]), justifying[:, columns]
