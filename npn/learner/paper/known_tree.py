"""Section 5: learning the weights of a tree that is known, one unit at a time from the bottom."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from npn.data.table import require_columns
from npn.errors import InvalidInput
from npn.learner.decomposition import Decomposition
from npn.learner.events import UnitFitted
from npn.learner.paper.preparation import prepare
from npn.learner.paper.recursion import Method
from npn.learner.problem import Problem
from npn.network.architecture import Architecture, OpenUnit, sources_of
from npn.network.model import Network
from npn.network.parts import Input, Unit
from npn.separability.perceptron import Conflict, fit_perceptron


def on_known_tree(tree: Architecture) -> Method:
    reads = Counter(source for unit in tree.units for source in sources_of(unit))
    for source, count in reads.items():
        if count > 1:
            raise InvalidInput(f"{source!r} feeds {count} units; the learner needs a tree")
    for unit in tree.units:
        if not isinstance(unit, OpenUnit):
            raise InvalidInput(f"unit {unit.name!r} has numbers; write null for those to learn")
        if (unit.name in reads) == (unit.name == tree.output):
            raise InvalidInput(f"unit {unit.name!r} does not lead to the output")
    if tree.output in tree.names:
        raise InvalidInput("the output is an input, so there is nothing to learn")
    return partial(_learn, tree)


def _learn(tree: Architecture, problem: Problem, inputs: Sequence[Input]) -> Network:
    require_columns([each.name for each in inputs], tree.names)
    if clash := {each.name for each in inputs} & {unit.name for unit in tree.units}:
        raise InvalidInput(f"{min(clash)!r} names both a column and a unit")
    fitted = {}
    for unit in tree.units:
        problem, justifying = prepare(problem)
        members = np.array([v.source in sources_of(unit) for v in problem.variables], np.bool_)
        if unit.name == tree.output:
            fitted[unit.name] = _fit(problem, unit)
        elif members.any():
            i = int(np.argmax(members))
            found = Decomposition(problem, i, justifying[i], members)
            if (row := found.first_violation()) is not None:  # Lemma 5
                b = problem.sample[[row]]
                a = np.where(members, np.concatenate([b, found.collapsed(b)]), found.justifying)
                raise problem.refusal(
                    f"the sources of {unit.name!r} do not act through one bit, as this tree needs",
                    np.concatenate([b, found.collapsed(b), a]),
                )
            fitted[unit.name] = _fit(found.inner(), unit)
            problem = found.outer(unit.name)
    return replace(tree, inputs=tuple(inputs)).filled(fitted)


def _fit(problem: Problem, unit: Unit | OpenUnit) -> Unit:
    table = problem.values(problem.sample)
    wired = table.select(name for name in table.names if name in sources_of(unit))
    fitted = fit_perceptron(wired, problem.labels, unit.name)
    if isinstance(fitted, Conflict):
        reason = f"no weights for {unit.name!r} fit in this tree"
        raise problem.refusal(reason, problem.sample[sorted(fitted.multipliers)])
    problem.observer(UnitFitted(problem, fitted))
    return fitted
