"""The learner's network so far: a tree that is grown from a few rows, and mended on further ones.

Each node keeps *examples*, which are rows with the output that it should give. To *settle* a node
is to find one unit that fits its examples, or else to split it in two and settle both halves. To
*mend* the tree is to give a row that it gets wrong to the nodes at fault, and settle those again.

Every split is tested on every example of its node, which is costly in a wide tree. So the first few
wide trees over bits may be *hasty*: their nodes forget old examples when they split. To make up for
that, they split at once into nodes so small that they can ask about their whole truth table.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable
from typing import TypeAlias

import numpy as np

from npn.data.codes import WideRows, distinct
from npn.data.table import Bits, Column, Table, cube, first_true
from npn.learner.decomposition import Decomposition
from npn.learner.events import DecompositionAccepted, UnitFitted
from npn.learner.frugal.groups import WIDE, guess_among_bits, guess_decomposition, is_wide
from npn.learner.frugal.inquiry import Inquiry, alone, labels_of, side_by_side
from npn.learner.frugal.node import Node
from npn.learner.frugal.relevance import new_inputs
from npn.learner.problem import NarrowRows, Observer, Problem, at_ends, at_wide_ends, in_one_call
from npn.learner.refusal import refuse
from npn.model.fast_units import FastUnit, signal_columns
from npn.model.units import Unit, unit_names
from npn.oracles.membership import MembershipOracle
from npn.separability.certificate import Conflict
from npn.separability.perceptron import MANY_COLUMNS, fit_perceptron, quick_unit

LastResort: TypeAlias = Callable[[Problem, NarrowRows], Decomposition]
"""Splits a problem that no unit fits and no guess splits, or raises. It is also given a justifying
row for each variable: one on which that variable alone changes the label."""

Preference: TypeAlias = Callable[[Problem, NarrowRows], Decomposition | None]
"""Takes the same arguments, and may find a split that is better than a unit which fits."""

_RELAPSES = 4  # if a row is wrong more often than this, the tree is rebuilt
_HASTY_TREES = 3  # after so many, a tree keeps all its examples
_WHOLE_TABLE = 6  # a node with so few bits asks about all their values
_SPLIT_FIRST_ABOVE = 10  # a half of a split with more variables is seldom one unit
_REFITS_BEFORE_SPLITTING = (3, 8, 20)

# How many guesses at a split are worth their queries: more, the more it costs to go without.
_GUESSES_BEFORE_FITTING = 8
_GUESSES_BEFORE_A_SLOW_FIT = 16
_LEAST_GUESSES_BEFORE_THE_LAST_RESORT = 12


class Draft:
    """A tree of nodes. A new one is right on all its rows, unless it is hasty.

    Args:
        oracle: The target.
        observer: It is told of each split and each unit.
        rows: Those to grow the tree from.
        random: For the guesses.
        last_resort: For a node that neither fits one unit nor splits by a guess.
        splits_early: Whether to try splitting a large unit that keeps needing new weights. A unit
            with steep weights takes far more counterexamples than a tree that computes the same.
            With many columns, the draft then also digs for all inputs, and splits before it fits.
        may_hurry: Whether the first trees may be hasty.
    """

    root: Node

    def __init__(
        self,
        oracle: MembershipOracle,
        observer: Observer,
        rows: WideRows,
        random: np.random.Generator,
        last_resort: LastResort,
        *,
        splits_early: bool = False,
        may_hurry: bool = False,
    ) -> None:
        self._oracle = oracle
        self._observer = observer
        self._random = random
        self._last_resort = last_resort
        self._splits_early = splits_early
        self._hasty_trees_left = _HASTY_TREES if may_hurry else 0
        self._is_hasty = False
        self._names = unit_names(oracle.codebook.names)
        self._rows = rows
        """What a rebuild starts from: all rows learned from, and those in `_rising_pairs`."""
        self._rising_pairs: dict[int, WideRows] = {}
        """For each column that is read, the two rows that first showed which way it pushes."""
        self._times_wrong: Counter[bytes] = Counter()
        """For each row, since the last rebuild."""
        self._rebuild()

    def units(self) -> list[Unit]:
        """The nodes' units, each after those that it reads."""
        return [node.fitted.unit for node in self.root.bottom_up()]

    def predict(self, table: Table) -> Bits:
        return self._signals(table)[self.root.name]

    def _signals(self, table: Table) -> dict[str, Column]:
        sources = self._oracle.codebook.as_sources(table)
        return signal_columns([node.fitted for node in self.root.bottom_up()], sources)

    def mend(self, rows: WideRows) -> None:
        """Learn from rows that the draft gets wrong, changing only the nodes that are at fault.

        Mending one node can undo the mending of another, and so go round in circles. So if a row
        keeps coming back, the whole tree is rebuilt from all the rows so far.

        That is why mending ends. Only a few trees are hasty. Every later one starts out right on
        all rows that it was ever given, and the sample has only so many rows.
        """
        self._rows = np.concatenate([self._rows, rows])
        keys = set(self._oracle.codebook.keys(rows))
        self._times_wrong.update(keys)
        if any(self._times_wrong[key] > _RELAPSES for key in keys):
            self._rebuild()
        else:
            self._mend_nodes(self._blame(rows))

    def _mend_nodes(self, faults: dict[Node, WideRows]) -> None:
        """Give each node at fault its rows as examples, and settle it again."""
        children_before = {node: set(node.children) for node in faults}
        # Children go first, since a parent that absorbs a row may dissolve them.
        for node, its_rows in reversed(faults.items()):
            node.absorb(its_rows)
        self._give_to_root(faults[self.root])
        nodes = [node for node in self.root.bottom_up() if node in faults]
        if self._is_hasty:
            lost_a_child = [node for node in nodes if children_before[node] - node.children.keys()]
            nodes += self._split_until_small(lost_a_child)
        self.settle(nodes)

    def _rebuild(self) -> None:
        """Grow a new tree from all rows so far, starting with one node that reads nothing."""
        self._rows = distinct(self._rows)
        self.root = Node.constant(next(self._names), self._oracle, self._observer, self._rows[0])
        self._times_wrong.clear()
        self._give_to_root(self._rows)
        self._is_hasty = self._hasty_trees_left > 0 and is_wide(self.root.problem)
        self._hasty_trees_left -= 1
        self.settle([self.root])

    def _give_to_root(self, rows: WideRows) -> None:
        """Give the root any further inputs that these rows need, and the rows as examples."""
        root = self.root
        digs = self._splits_early and len(root.leaves) > WIDE
        variables, justifying = new_inputs(
            self._oracle, rows, root.leaves, root.problem.context, digs=digs
        )
        if variables:
            off, on = at_wide_ends(variables, justifying)
            self._rows = np.concatenate([self._rows, off, on])
            for k, variable in enumerate(variables):
                self._rising_pairs[variable.column] = np.stack([off[k], on[k]])
            root.add_inputs(variables, justifying)
        root.absorb(rows)

    def _blame(self, rows: WideRows) -> dict[Node, WideRows]:
        """The nodes to blame for these wrong rows, each with its rows; parents before children.

        From the root down, a node passes a row on to each child that is wrong on it, and takes the
        blame itself if none is. The root is always listed, and also gets the rows whose label
        depends on an input that the draft does not read.
        """
        signals = self._signals(self._oracle.codebook.decode(rows))
        needs_new_input = self._oracle(self.root.in_context(rows)) != self._oracle(rows)
        faults: dict[Node, WideRows] = {}
        waiting = [(self.root, np.flatnonzero(~needs_new_input))]
        while waiting:
            node, wrong = waiting.pop()
            is_own_fault = np.ones(len(wrong), np.bool_)
            for child, truth in node.true_outputs(node.children.values(), rows[wrong]).items():
                child_is_wrong = signals[child.name][wrong] != truth
                if child_is_wrong.any():
                    waiting.append((child, wrong[child_is_wrong]))
                    is_own_fault &= ~child_is_wrong
            own_rows = rows[wrong[is_own_fault]]
            if node is self.root:
                faults[node] = np.concatenate([own_rows, rows[needs_new_input]])
            elif len(own_rows):
                faults[node] = own_rows
        return faults

    def settle(self, nodes: list[Node], *, prefer: Preference | None = None) -> None:
        """Give each node a unit that fits its examples; or split it, and settle both halves.

        A split that `prefer` finds is made even where one unit would fit. A weighted sum can
        imitate a cut-off or a gate on the examples, but not beyond.
        """
        waiting = list(nodes)
        halves: set[Node] = set()
        while waiting:
            node = waiting.pop()
            if not self._is_justified(node):
                self._rebuild()
                return
            found: Unit | Decomposition | None = None
            if prefer is not None:
                found = prefer(node.problem, node.justifying)
            if found is None:
                found = self._unit_or_decomposition(node, is_half=node in halves)
            if isinstance(found, Unit):
                self._observer(UnitFitted(node.problem, found))
                node.fitted = FastUnit(found)
            else:
                child = self._split(node, found)
                waiting += [node, child]
                if self._is_hasty:
                    waiting += self._split_until_small([node, child])
                else:
                    halves |= {node, child}

    def _split(self, node: Node, found: Decomposition) -> Node:
        self._observer(DecompositionAccepted(node.problem, found))
        child = node.split(found, next(self._names))
        for half in (node, child):
            if self._is_hasty and half.problem.has_only_bits:
                half.forget_old_examples()
        return child

    def _split_until_small(self, nodes: list[Node]) -> list[Node]:
        """Split these nodes over bits, and then their halves, and so on. Returns the new nodes.

        The nodes are worked on side by side, so that their questions share calls of the oracle.
        """
        new: list[Node] = []

        def halves_of(node: Node) -> Inquiry[list[Node]]:
            problem = node.problem
            if len(problem) <= _WHOLE_TABLE:
                yield problem.widen(_every_row(problem))  # asked now, for `settle` to use
                return []
            at_low, at_high = yield from labels_of(problem, *at_ends(problem, node.justifying))
            if at_low.any() or not at_high.all():  # not justified: `settle` will rebuild
                return []
            found = yield from guess_among_bits(
                problem, node.justifying, self._random, _GUESSES_BEFORE_FITTING
            )
            if found is None:
                return []
            new.append(self._split(node, found))
            return [node, new[-1]]

        side_by_side(self._oracle, halves_of, [n for n in nodes if n.problem.has_only_bits])
        return new

    def _is_justified(self, node: Node) -> bool:
        """Whether each variable of the node still turns the label on at its justifying row.

        That can fail after the node has dissolved a child, whose justifying rows were found while
        the other columns had other values. If a variable even turns the label off, then its input
        pushes both ways. No nonoverlapping network does that, so the target is refused.
        """
        problem = node.problem
        off, on = at_ends(problem, node.justifying)
        at_low, at_high = in_one_call(problem.f, off, on)
        i = first_true(at_low & ~at_high)
        if i is not None:
            rising = self._rising_pairs[problem.variables[i].column]
            falling = problem.widen(np.stack([off[i], on[i]]))
            refuse(self._oracle, np.concatenate([rising, falling]))
        return bool((~at_low & at_high).all())

    def _unit_or_decomposition(self, node: Node, *, is_half: bool) -> Unit | Decomposition:
        """One unit for the node's examples, or a way to split it. Cheap attempts come first.

        A fit costs no queries, so it comes before a guess, unless it is likely to be slow or in
        vain. `is_half` says that the node has just come out of a split.
        """
        size = len(node.problem)
        if node.problem.has_only_bits and size <= _WHOLE_TABLE:
            node.problem = node.problem.extended(_every_row(node.problem))
        problem = node.problem
        node.refits = 0 if is_half else node.refits + 1

        is_likely_to_split = is_half or self._seems_steep(node)
        if size > _SPLIT_FIRST_ABOVE and is_likely_to_split:
            split = self._guess_split(node, _GUESSES_BEFORE_FITTING)
            if split is not None:
                return split
        table = problem.values(problem.sample)
        if size > MANY_COLUMNS:  # where it is slow to show that no unit fits
            unit = quick_unit(table, problem.labels, node.name)
            found = unit or self._guess_split(node, _GUESSES_BEFORE_A_SLOW_FIT)
            if found is not None:
                return found
        fitted = fit_perceptron(table, problem.labels, node.name)
        if not isinstance(fitted, Conflict):
            return fitted
        split = self._guess_split(node, max(size, _LEAST_GUESSES_BEFORE_THE_LAST_RESORT))
        return split or self._last_resort(problem, node.justifying)

    def _seems_steep(self, node: Node) -> bool:
        """Whether one unit may need steep weights here: it keeps changing, or is new and wide."""
        if not self._splits_early:
            return False
        keeps_changing = node.refits in _REFITS_BEFORE_SPLITTING
        return keeps_changing or (node.refits == 1 and is_wide(node.problem))

    def _guess_split(self, node: Node, attempts: int) -> Decomposition | None:
        if self._is_hasty and node.problem.has_only_bits:
            return alone(guess_among_bits(node.problem, node.justifying, self._random, attempts))
        return guess_decomposition(node.problem, node.justifying, self._random, attempts)


def _every_row(problem: Problem) -> NarrowRows:
    return np.where(cube(len(problem)), problem.high, problem.low)
