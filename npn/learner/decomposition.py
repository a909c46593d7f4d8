"""Section 6.1: a decomposition (x_i, a, W), and the two smaller problems that it leaves."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np

from npn.data.codes import Codes
from npn.data.table import Bits
from npn.learner.problem import Problem, setting


@dataclass(frozen=True)
class Decomposition:
    problem: Problem
    i: int
    justifying: Codes
    """The paper's a: a justifying assignment for x_i."""
    members: Bits
    """The paper's W, which holds x_i."""

    def inner_labels(self, rows: Codes) -> Bits:
        """The paper's f_p: by Lemma 4, what a subnetwork over W computes."""
        return self.problem.f(np.where(self.members, rows, self.justifying))

    def collapsed(self, rows: Codes) -> Codes:
        """The rows with W set as in a, but for x_i, which carries f_p."""
        problem, i = self.problem, self.i
        carried = np.where(self.inner_labels(rows), problem.high[i], problem.low[i])
        return setting(np.where(self.members, self.justifying, rows), i, carried)

    def first_violation(self) -> int | None:
        """The first row of the sample that fails the paper's equation (2)."""
        problem = self.problem
        return problem.first_row(lambda rows, labels: problem.f(self.collapsed(rows)) != labels)

    def is_valid(self) -> bool:
        return self.first_violation() is None

    def is_trivial(self) -> bool:
        if self.members.sum() == 1 and self.problem.is_boolean(self.i):
            return True
        return bool(self.members.all())

    def inner(self) -> Problem:
        """Figure 4, step 3: learn f_p over W."""
        relabelled = replace(self.problem, labels=self.inner_labels(self.problem.sample))
        return relabelled.projected(self.members, self.justifying)

    def outer(self, source: str) -> Problem:
        """Figure 4, step 4: learn f_q, with x_i standing in for the subnetwork `source`."""
        problem, i = self.problem, self.i
        stand_in = problem.variables[i]._replace(source=source, on=problem.variables[i].high)
        collapsed = replace(
            problem.with_variable(i, stand_in), sample=self.collapsed(problem.sample)
        )
        return collapsed.projected(~self.members | (np.arange(len(problem)) == i), self.justifying)
