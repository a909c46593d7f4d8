"""One unit of the draft, with the projection of the target that it has to learn.

A node is handed wide rows, which set every input below it. Its unit sees a child only as a bit, so
a row becomes an example by being *collapsed*: each child's inputs are fixed, but for the stand-in,
which carries what that child should output. If the children are true subnetworks, this changes no
label. So each new example also tests the shape of the tree.
"""

from __future__ import annotations

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace
from itertools import compress

import numpy as np

from npn.data.codes import Codes, WideRow, WideRows
from npn.data.table import Bits
from npn.learner.decomposition import Decomposition
from npn.learner.problem import (
    NarrowRows,
    Observer,
    Problem,
    Variable,
    at_ends,
    at_wide_ends,
    in_one_call,
)
from npn.model.fast_units import FastUnit, signal_columns
from npn.oracles.membership import MembershipOracle

_LATEST_EXAMPLES = 16


@dataclass(eq=False)
class Node:
    """A place for one unit in the tree. Unlike a problem, it changes as the draft is mended."""

    name: str
    problem: Problem
    """Its variables are inputs and stand-ins for the children; its sample is the examples."""
    justifying: NarrowRows
    """A justifying row for each variable. Both ends of each are among the examples."""
    leaves: Bits
    """A mask of the oracle's columns: those that this node or one below it reads."""
    children: dict[str, Node] = field(default_factory=dict)
    fitted: FastUnit = field(init=False)
    """The unit, which the node gets when it is settled."""
    refits: int = 0
    """How often it has been settled since it was last split."""

    @classmethod
    def constant(
        cls, name: str, oracle: MembershipOracle, observer: Observer, context: WideRow
    ) -> Node:
        """A node that reads nothing. Its one example is the row without variables."""
        problem = Problem.of(oracle, observer, context, variables=())
        empty_row: Codes = np.empty((1, 0), context.dtype)
        no_leaves = np.zeros(len(context), np.bool_)
        return cls(name, problem.extended(empty_row), empty_row[:0], no_leaves)

    def bottom_up(self) -> list[Node]:
        """This node and all below it, each after its children."""
        top_down, waiting = [], [self]
        while waiting:
            node = waiting.pop()
            top_down.append(node)
            waiting += node.children.values()
        return top_down[::-1]

    def predict(self, rows: NarrowRows) -> Bits:
        """What the unit outputs on rows of its problem."""
        return signal_columns([self.fitted], self.problem.values(rows))[self.name]

    def in_context(self, rows: WideRows) -> WideRows:
        """The queries whose labels are what this node should output on these rows."""
        return np.where(self.leaves, rows, self.problem.context)

    def true_outputs(self, children: Collection[Node], rows: WideRows) -> dict[Node, Bits]:
        """What each of these children should output on the rows, from one call of the oracle."""
        if not children:
            return {}
        queries = np.concatenate([child.in_context(rows) for child in children])
        labels = self.problem.oracle(queries).reshape(len(children), len(rows))
        return dict(zip(children, labels, strict=True))

    def split(self, found: Decomposition, name: str) -> Node:
        """Figure 4, steps 3 and 4: hand the variables of W to a new child, and return that."""
        inside, kept = found.members, found.outer_variables
        leaves = self._mask_of(self.problem.columns[inside].tolist())
        grandchildren = {}
        for variable in compress(self.problem.variables, inside):
            if variable.is_stand_in:
                grandchild = self.children.pop(variable.source)
                grandchildren[grandchild.name] = grandchild
                leaves |= grandchild.leaves
        child = Node(name, found.inner(), self.justifying[inside][:, inside], leaves, grandchildren)
        self.justifying = found.collapsed(self.justifying[kept])[:, kept]
        self.problem = found.outer(name)
        self.children[name] = child
        return child

    def forget_old_examples(self) -> None:
        """Keep the ends of the justifying rows, and a few of the latest examples."""
        problem = self.problem
        latest = slice(-_LATEST_EXAMPLES, None)
        few = replace(problem, sample=problem.sample[latest], labels=problem.labels[latest])
        self.problem = few.extended(np.concatenate(at_ends(problem, self.justifying)))

    def add_inputs(self, variables: list[Variable], justifying: WideRows) -> None:
        """Read these inputs too, given a justifying row for each.

        The examples so far keep their labels, with the new inputs as the context had them.
        """
        old = self.problem
        self.leaves = self.leaves | self._mask_of([variable.column for variable in variables])
        self._set_variables(
            (*old.variables, *variables),
            sample=old.widen(old.sample),
            justifying=np.concatenate([old.widen(self.justifying), self._collapsed(justifying)]),
        )
        self.absorb(np.concatenate(at_wide_ends(variables, justifying)))
        # Absorbing may have dissolved children, so the new rows are collapsed once more.
        for variable, row in zip(variables, self._collapsed(justifying), strict=True):
            self.justifying[self.problem.variables.index(variable)] = row[self.problem.columns]

    def absorb(self, rows: WideRows) -> None:
        """Take the rows as examples, dissolving any child that they show to be no subnetwork."""
        while True:
            whole, collapsed = self.in_context(rows), self._collapsed(rows)
            labels, collapsed_labels = in_one_call(self.problem.oracle, whole, collapsed)
            changed = labels != collapsed_labels
            if not changed.any():
                self.problem = self.problem.extended(collapsed[:, self.problem.columns])
                return
            for child in self._to_blame(whole[changed], collapsed[changed], labels[changed]):
                self._dissolve(child)

    def _collapsed(self, rows: WideRows, children: Collection[Node] | None = None) -> WideRows:
        """The rows in this node's context, with these children collapsed; by default all."""
        if children is None:
            children = self.children.values()
        collapsed = self.in_context(rows)
        variable_of = {variable.source: variable for variable in self.problem.variables}
        for child, outputs in self.true_outputs(children, rows).items():
            stand_in = variable_of[child.name]
            collapsed[:, child.leaves] = self.problem.context[child.leaves]
            collapsed[:, stand_in.column] = np.where(outputs, stand_in.high, stand_in.low)
        return collapsed

    def _to_blame(self, whole: WideRows, collapsed: WideRows, labels: Bits) -> list[Node]:
        """For rows whose `labels` change when all children are collapsed, the children that do it.

        Collapsing none keeps a label, and collapsing all does not. Bisection finds for each row a
        k such that collapsing the first k keeps it, and the next child then changes it.
        """
        children = list(self.children.values())
        no_leaves = np.zeros_like(self.leaves)
        leaves_of_first = np.logical_or.accumulate([no_leaves, *(each.leaves for each in children)])
        keeping = np.zeros(len(whole), np.intp)
        changing = np.full(len(whole), len(children))
        while (changing - keeping > 1).any():
            middle = (keeping + changing) // 2
            partly_collapsed = np.where(leaves_of_first[middle], collapsed, whole)
            is_kept = self.problem.oracle(partly_collapsed) == labels
            keeping = np.where(is_kept, middle, keeping)
            changing = np.where(is_kept, changing, middle)
        return [children[k] for k in np.unique(keeping)]

    def _dissolve(self, child: Node) -> None:
        """Undo a split: read the child's variables directly, and keep the examples of both."""
        outer, inner = self.problem, child.problem
        stays = np.array([variable.source != child.name for variable in outer.variables])
        variables = (*compress(outer.variables, stays), *inner.variables)

        # The child's rows say nothing of this node's other variables. They get those of the row
        # that justified its stand-in, where the label follows the child.
        follows_child = outer.widen(self.justifying[~stays])
        its_sample = np.where(child.leaves, inner.widen(inner.sample), follows_child)
        its_justifying = np.where(child.leaves, inner.widen(child.justifying), follows_child)

        del self.children[child.name]
        self.children |= child.children
        context = np.where(child.leaves, inner.context, outer.context)
        self.problem = replace(outer, context=context, variables=variables)

        # This node's own rows have yet to be collapsed for the children that it has inherited.
        inherited = child.children.values()
        own_sample = self._collapsed(outer.widen(outer.sample), inherited)
        own_justifying = self._collapsed(outer.widen(self.justifying[stays]), inherited)

        self._set_variables(
            variables,
            sample=np.concatenate([own_sample, its_sample]),
            justifying=np.concatenate([own_justifying, its_justifying]),
        )
        self.problem = self.problem.extended(np.concatenate(at_ends(self.problem, self.justifying)))

    def _set_variables(
        self, variables: tuple[Variable, ...], *, sample: WideRows, justifying: WideRows
    ) -> None:
        """Make the problem anew. The rows come wide, since narrow ones go with the variables."""
        old = self.problem
        empty = Problem.of(old.oracle, old.observer, old.context, variables)
        self.problem = empty.extended(sample[:, empty.columns])
        self.justifying = justifying[:, empty.columns]

    def _mask_of(self, columns: Sequence[int]) -> Bits:
        return np.isin(np.arange(len(self.leaves)), columns)
