"""A run of the learner's code, and the choices that it made, in the terms of the model."""

from contextlib import suppress
from fractions import Fraction
from functools import cache, partial
from unittest.mock import patch

import numpy as np

from npn.data.codes import encode
from npn.data.containers import sample_of
from npn.errors import NotRepresentable
from npn.learner import events
from npn.learner.decomposition import Decomposition
from npn.learner.paper import recursion, sibling_growth
from npn.learner.problem import setting
from npn.learner.run import first_problem
from npn.model.network.network import evaluate
from npn.model.units import observed_inputs
from npn.oracles.membership import MembershipOracle
from tests.proofs.theorem_1.evaluator import name_of, plain
from tests.proofs.theorem_1.model import grid_of, unit_over

LEFT_OPEN = object()
"""Of a choice that the learner has no need to make."""


class Stage:
    """One of the learner's problems, with wide rows of values, and what the learner did to it."""

    def __init__(self, problem, grid):
        self.problem, self.grid = problem, grid
        self.columns = problem.columns.tolist()
        self.rows = [self.wide(row) for row in problem.sample]
        self.variables, self.sample = frozenset(self.columns), frozenset(self.rows)
        self.dropped = self.prepared = self.justifying = self.split = self.unit = None

    def wide(self, row):
        codes = self.problem.widen(row[None])[0]
        return tuple(values[code] for values, code in zip(self.grid, codes, strict=True))

    def inputs(self, members):
        return frozenset(self.problem.columns[members].tolist())

    def candidate(self, i, w):
        position, members = self.columns.index(i), np.isin(self.columns, list(w))
        return Decomposition(self.prepared, position, self.justifying[position], members)

    def resting(self):
        """A variable is tried at its only value, or else at the end that is low so far."""
        sample = self.problem.sample
        is_constant = (sample == sample[0]).all(axis=0)
        return self.wide(np.where(is_constant, sample[0], self.problem.low))

    def moves(self, i, w):
        """The variables that step 3c moves, in order, and last the sibling that it finds."""
        found, tries = self.candidate(i, w), {}

        def watched(mover, j, value):
            tries.pop(j, None)
            tries[j] = mover, value
            return setting(mover, j, value)

        with patch.object(sibling_growth, "setting", watched):
            last = sibling_growth.new_sibling(found, self.prepared.sample[found.first_violation()])
        made = [j for j, (mover, value) in tries.items() if mover[j] == value or j == last]
        return [self.columns[j] for j in made]

    def fitted(self, spare):
        """The learner's unit reads a stand-in as a bit, and the model's reads its column."""
        if self.unit is None:
            with suppress(NotRepresentable):
                recursion.fit_unit(self.prepared, "unit")  # the run hears of it
        if self.unit is None:
            return None
        weights, threshold = [0] * len(self.grid), self.unit.threshold
        for each in self.prepared.variables:
            weight = self.unit.weights.get(each.source, Fraction(0))
            if each.is_stand_in:
                values = self.grid[each.column]
                on, off = values[each.on], values[each.low + each.high - each.on]
                weight /= on - off
                threshold += weight * off
            weights[each.column] = plain(weight)
        return unit_over(self.columns or [spare], plain(threshold)), tuple(weights)


class Run:
    """The repaired learner on a task. Its `network` is `None` if it refused."""

    def __init__(self, task):
        self.task, self.grid = task, grid_of(task.sample)
        self.stages, self.network, self._by_problem = [], None, {}
        table = sample_of([list(row) for row in task.sample], list(task.target.names)).table()
        codebook, rows = encode(table)
        oracle = MembershipOracle(partial(evaluate, task.target), codebook)
        problem = first_problem(oracle, rows, self._observe)
        with suppress(NotRepresentable):
            self.network = recursion.repaired(problem, observed_inputs(table))
        self.prepared = [each for each in self.stages if each.prepared is not None]

    def _observe(self, event):
        match event:
            case events.VariableDropped(problem, i):
                self._begin(problem).dropped = int(problem.columns[i])
            case events.EliminationDone(problem):
                self._begin(problem)
            case events.Prepared(problem, justifying):
                self.stages[-1].prepared, self.stages[-1].justifying = problem, justifying
            case events.DecompositionAccepted(_, found):
                self.stages[-1].split = found
            case events.UnitFitted(problem, unit):
                next(each for each in self.stages if each.prepared is problem).unit = unit

    def _begin(self, problem):
        stage = Stage(problem, self.grid)
        # A choice of the model is a function of the problem, so no problem may come up twice.
        assert self._by_problem.setdefault((stage.variables, stage.sample), stage) is stage
        self.stages.append(stage)
        return stage

    def choose(self, evaluator, choice, given):
        """As the learner does. Where it finds nothing, the model must have nothing to find."""
        values = self._learners_choice(name_of(choice), given)
        if values is LEFT_OPEN:
            return next(evaluator.options(choice, given), None)
        if values is None and name_of(choice) != "one_unit":  # for that it has a certificate
            missed = next(evaluator.options(choice, given), None)
            assert missed is None, f"the learner has no {name_of(choice)}, the model {missed}"
        return values

    def _learners_choice(self, name, given):
        if name == "one_of":
            return (min(given["inputs"]),) if given["inputs"] else None
        if name == "partner":
            return LEFT_OPEN
        stage = self._stage_of({key.lstrip("_"): value for key, value in given.items()})
        match name:
            case "resting":
                return (stage.resting(),)
            case "idle":
                return None if stage.dropped is None else (stage.dropped,)
            case "justifying" if given["x"] not in stage.variables:
                return LEFT_OPEN
            case "justifying":
                return (stage.wide(stage.justifying[stage.columns.index(given["x"])]),)
            case "violation":
                row = stage.candidate(given["i"], given["w"]).first_violation()
                return None if row is None else (stage.rows[row],)
            case "movable":
                p, q = given["p"], given["q"]
                return next(
                    ((j,) for j in stage.moves(given["_i"], given["w"]) if p[j] != q[j]), None
                )
            case "decomposition":
                split = stage.split
                return split and (stage.columns[split.i], stage.inputs(split.members))
            case "one_unit":
                return stage.fitted(given["spare"])
        raise LookupError(f"the learner makes no choice of {name}")

    def _stage_of(self, given):
        """The variables of a prepared problem are the columns that vary, so its sample tells it."""
        stages = self.stages if "variables" in given else self.prepared
        for each in stages:
            if each.sample == given["sample"] and given.get("variables") in (None, each.variables):
                return each
        raise AssertionError("the model has come to a problem that the learner never had")


run_of = cache(Run)
