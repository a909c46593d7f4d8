"""Section 5: learning the weights of a tree that is known, one unit at a time from the bottom."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from npn.data.table import first_true, require_columns
from npn.errors import InvalidInput
from npn.learner.decomposition import Decomposition
from npn.learner.events import UnitFitted
from npn.learner.method import Method
from npn.learner.paper.preparation import prepare
from npn.learner.problem import Problem
from npn.model.network.architecture import Architecture, OpenUnit, open_units, sources_of
from npn.model.network.network import Network
from npn.model.units import Input, Unit
from npn.separability.certificate import Conflict
from npn.separability.perceptron import fit_perceptron


def on_known_tree(tree: Architecture) -> Method:
    """The method that fills in this architecture, which must be a tree of open units."""
    readers = Counter(source for unit in tree.units for source in sources_of(unit))
    for source, count in readers.items():
        if count > 1:
            raise InvalidInput(f"{source!r} feeds {count} units; the learner needs a tree")
    for unit in tree.units:
        if not isinstance(unit, OpenUnit):
            raise InvalidInput(f"unit {unit.name!r} has numbers; write null for those to learn")
        expected_readers = 0 if unit.name == tree.output else 1
        if readers[unit.name] != expected_readers:
            raise InvalidInput(f"unit {unit.name!r} does not lead to the output")
    if tree.output in tree.names:
        raise InvalidInput("the output is an input, so there is nothing to learn")
    return _KnownTree(tree)


@dataclass(frozen=True)
class _KnownTree(Method):
    """Figure 4 without its search: the tree says what W is, namely the sources of its next unit."""

    tree: Architecture

    def __call__(self, first: Problem, inputs: Sequence[Input]) -> Network:
        self._check_names([each.name for each in inputs])
        problem, fitted = first, {}
        for unit in open_units(self.tree):
            problem, justifying = prepare(problem)
            if unit.name == self.tree.output:
                fitted[unit.name] = _fit(problem, unit)
                continue
            members = np.array([each.source in unit.sources for each in problem.variables], bool)
            i = first_true(members)
            if i is None:  # the sample needs none of its sources, so it may stay constant
                continue
            found = Decomposition(problem, i, justifying[i], members)
            _refuse_if_invalid(found, unit)
            fitted[unit.name] = _fit(found.inner(), unit)
            problem = found.outer(unit.name)
        return replace(self.tree, inputs=tuple(inputs)).filled(fitted)

    def _check_names(self, columns: Sequence[str]) -> None:
        require_columns(columns, self.tree.names)
        clashes = set(columns) & {unit.name for unit in self.tree.units}
        if clashes:
            raise InvalidInput(f"{min(clashes)!r} names both a column and a unit")


def _refuse_if_invalid(found: Decomposition, unit: OpenUnit) -> None:
    """By Lemma 5 the sources of a true unit decompose the problem, so else the tree is wrong."""
    row = found.first_violation()
    if row is None:
        return
    b = found.problem.sample[[row]]
    differing = np.concatenate([b, found.collapsed(b)])
    # In these two rows W is seen to give the same bit, though the labels above differ.
    alike = found.inner_rows(differing)
    raise found.problem.refusal(
        f"the sources of {unit.name!r} do not act through one bit, as this tree needs",
        np.concatenate([differing, alike]),
    )


def _fit(problem: Problem, unit: OpenUnit) -> Unit:
    table = problem.values(problem.sample)
    wired = table.select(name for name in table.names if name in unit.sources)
    fitted = fit_perceptron(wired, problem.labels, unit.name)
    if isinstance(fitted, Conflict):
        reason = f"no weights for {unit.name!r} fit in this tree"
        raise problem.refusal(reason, problem.sample[fitted.rows])
    problem.observer(UnitFitted(problem, fitted))
    return fitted
