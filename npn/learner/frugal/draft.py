"""A tree of nodes that is grown from a few rows, and mended where further rows show it wrong."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from itertools import count
from typing import TypeAlias

import numpy as np

from npn.data.codes import Codes, first_occurrences
from npn.data.table import Bits, Table, cube
from npn.learner.decomposition import Decomposition
from npn.learner.events import DecompositionAccepted, UnitFitted
from npn.learner.frugal.groups import guess_decomposition, lone_cut_off
from npn.learner.frugal.node import Node
from npn.learner.frugal.relevance import new_inputs
from npn.learner.problem import Problem, at_ends, wide_ends
from npn.learner.refusal import refuse
from npn.network.evaluation import FastUnit
from npn.network.parts import Unit, unit_prefix
from npn.separability.perceptron import WIDE, Conflict, fit_perceptron, quick_unit

LastResort: TypeAlias = Callable[[Problem, Codes], Decomposition]
"""Given a problem that no unit fits and no guess splits, finds a decomposition or raises."""

_WHOLE_TABLE = 6  # a node with so few bits asks about all their values
_SEARCH_FIRST = 10  # a piece of a tree with more variables is seldom one unit
_REFITS_BEFORE_SPLITTING = (3, 8, 20)
_RELAPSES = 4


class Draft:
    def __init__(
        self,
        first: Problem,
        rows: Codes,
        random: np.random.Generator,
        last_resort: LastResort,
        *,
        splits_early: bool = False,
    ) -> None:
        """`first` lends its oracle and observer. All rows here are wide.

        With `splits_early`, a wide unit over bits that keeps needing new weights is split if it can
        be. Steep weights take far more counterexamples than the tree that computes the same.
        """
        self._first, self._random, self._last_resort = first, random, last_resort
        self._splits_early = splits_early
        self._names = map(f"{unit_prefix(first.oracle.codebook.values)}{{}}".format, count(1))
        self._rising: dict[int, Codes] = {}
        """For each column that is read, two rows that show which way it pushes."""
        self._rows = rows
        """Every row that has been learned from, and the ends of each input's justifying row."""
        self._mistakes: dict[bytes, int] = {}
        self._rebuild()

    def units(self) -> list[Unit]:
        return [node.fast.unit for node in self.root.bottom_up()]

    def outputs(self, table: Table) -> dict[str, Bits]:
        values = dict(table.columns)
        for node in self.root.bottom_up():
            sources = [values[source] for source in node.fast.unit.weights]
            values[node.name] = node.fast.fires(sources, table.height)
        return values

    def predict(self, table: Table) -> Bits:
        return self.outputs(table)[self.root.name]

    def mend(self, rows: Codes) -> None:
        """Learn from rows that the draft gets wrong."""
        self._rows = np.concatenate([self._rows, rows])
        keys = self._first.oracle.codebook.keys(rows)
        self._mistakes |= {key: self._mistakes.get(key, 0) + 1 for key in keys}
        # Mending may undo earlier mending. A rebuild is right on every row so far, so this ends.
        if max(map(self._mistakes.__getitem__, keys)) > _RELAPSES:
            self._rebuild()
            return
        faults = self._faults(rows)
        for node, its_rows in reversed(faults.items()):
            node.absorb(its_rows)
        self._admit(faults[self.root])
        self.settle([node for node in self.root.bottom_up() if node in faults])

    def settle(self, nodes: list[Node], *, cut_offs_first: bool = False) -> None:
        """Give each node a unit that fits its examples, splitting it where none does."""
        waiting = [(node, False) for node in nodes]
        while waiting:
            node, is_piece = waiting.pop()
            if not self._is_justified(node):  # it took in a child from another context
                self._rebuild()
                return
            cut_off = cut_offs_first and lone_cut_off(node.problem, node.justifying)
            found = cut_off or self._unit_or_decomposition(node, is_piece)
            if isinstance(found, Unit):
                node.problem.observer(UnitFitted(node.problem, found))
                node.fast = FastUnit(found)
            else:
                node.problem.observer(DecompositionAccepted(node.problem, found))
                waiting += [(node, True), (node.split(found, next(self._names)), True)]

    def _is_justified(self, node: Node) -> bool:
        problem, ends = node.problem, at_ends(node.problem, node.justifying)
        off, on = map(problem.f, ends)
        for i in np.flatnonzero(off & ~on):
            falling = problem.widen(np.stack([rows[i] for rows in ends]))
            refuse(problem.oracle, np.concatenate([self._rising[problem.columns[i]], falling]))
        return bool((on & ~off).all())

    def _rebuild(self) -> None:
        rows = self._rows = self._rows[first_occurrences(self._rows)]
        nothing = np.zeros(rows.shape[1], np.bool_)
        problem = replace(self._first, context=rows[0], variables=(), sample=rows[:0, nothing])
        self.root = Node(
            next(self._names), problem.extended(rows[:1, nothing]), problem.sample, nothing
        )
        self._mistakes.clear()
        self._admit(rows)
        self.settle([self.root])

    def _admit(self, rows: Codes) -> None:
        """Add the inputs that these rows need, and make them examples of the root."""
        root = self.root
        variables, justifying = new_inputs(
            root.problem.oracle, rows, root.leaves, root.problem.context
        )
        if variables:
            ends = wide_ends(variables, justifying)
            self._rows = np.concatenate([self._rows, ends])
            self._rising |= {v.column: ends[k :: len(variables)] for k, v in enumerate(variables)}
            root.add_inputs(variables, justifying)
        root.absorb(rows)

    def _faults(self, rows: Codes) -> dict[Node, Codes]:
        """For each row, the nodes that are wrong though their children are right; parents first."""
        oracle = self._first.oracle
        outputs = self.outputs(oracle.codebook.decode(rows))
        needs_input = oracle(self.root.in_context(rows)) != oracle(rows)
        faults, waiting = {}, [(self.root, np.flatnonzero(~needs_input))]
        while waiting:
            node, wrong = waiting.pop()
            is_own = np.ones(len(wrong), np.bool_)
            for child, truth in node.true_outputs(node.children.values(), rows[wrong]):
                if (differs := truth != outputs[child.name][wrong]).any():
                    waiting.append((child, wrong[differs]))
                    is_own &= ~differs
            if node is self.root:
                faults[node] = np.concatenate([rows[wrong[is_own]], rows[needs_input]])
            elif is_own.any():
                faults[node] = rows[wrong[is_own]]
        return faults

    def _unit_or_decomposition(self, node: Node, is_piece: bool) -> Unit | Decomposition:
        size = len(node.problem)
        if node.problem.has_only_bits and size <= _WHOLE_TABLE:
            node.problem = node.problem.extended(
                np.where(cube(size), node.problem.high, node.problem.low)
            )
        problem = node.problem
        node.refits = 0 if is_piece else node.refits + 1

        def guess(attempts: int) -> Decomposition | None:
            return guess_decomposition(problem, node.justifying, self._random, attempts)

        is_stubborn = self._splits_early and node.refits in _REFITS_BEFORE_SPLITTING
        if (is_piece or is_stubborn) and size > _SEARCH_FIRST and (found := guess(8)):
            return found
        table = problem.values(problem.sample)
        if size > WIDE and (quick := quick_unit(table, problem.labels, node.name) or guess(16)):
            return quick
        fitted = fit_perceptron(table, problem.labels, node.name)
        if isinstance(fitted, Conflict):
            return guess(max(size, 12)) or self._last_resort(problem, node.justifying)
        return fitted
