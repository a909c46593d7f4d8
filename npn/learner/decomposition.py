"""Section 6.1: a decomposition (x_i, a, W), and the two smaller problems that it leaves.

A decomposition says that the variables of W act on the label through one bit, as the inputs of a
subnetwork do. The oracle cannot be asked for that bit, but a row a that justifies some x_i of W
shows it: with everything outside W set as in a, the label *is* the bit. And with the rest of W set
as in a, the bit is x_i. So both the subnetwork and the network round it are projections of the
target, and can be learned apart.
"""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np

from npn.data.table import Bits
from npn.learner.problem import NarrowRow, NarrowRows, Problem, setting


@dataclass(frozen=True)
class Decomposition:
    """A candidate for a split of a problem. `is_valid` tests it."""

    problem: Problem
    i: int
    """The position of x_i, the variable that will stand in for W."""
    justifying: NarrowRow
    """The paper's a: a justifying assignment for x_i."""
    members: Bits
    """The paper's W, as a mask of the variables. It holds x_i."""

    @property
    def outer_variables(self) -> Bits:
        """Those that the outer problem keeps: x_i, and all outside W."""
        return ~self.members | self.problem.subset(self.i)

    def inner_rows(self, rows: NarrowRows) -> NarrowRows:
        """The rows with everything outside W set as in a."""
        return np.where(self.members, rows, self.justifying)

    def inner_labels(self, rows: NarrowRows) -> Bits:
        """The paper's f_p: by Lemma 4, what a subnetwork over W computes on each row."""
        return self.problem.f(self.inner_rows(rows))

    def collapsed(self, rows: NarrowRows) -> NarrowRows:
        """The rows with W set as in a, but for x_i, which carries the bit that W gave."""
        problem, i = self.problem, self.i
        carried = np.where(self.inner_labels(rows), problem.high[i], problem.low[i])
        return setting(np.where(self.members, self.justifying, rows), i, carried)

    def first_violation(self) -> int | None:
        """The first row of the sample whose label changes when it is collapsed.

        That it should not change is the paper's equation (2).
        """
        problem = self.problem
        return problem.first_row(lambda rows, labels: problem.f(self.collapsed(rows)) != labels)

    def is_valid(self) -> bool:
        """Whether W acts through one bit on every row of the sample."""
        return self.first_violation() is None

    def is_trivial(self) -> bool:
        """Whether one half would be the whole problem again.

        A lone number is worth a unit of its own, which turns it into a bit. A lone bit is not.
        """
        if self.members.sum() == 1 and self.problem.is_boolean(self.i):
            return True
        return bool(self.members.all())

    def inner(self) -> Problem:
        """Figure 4, step 3: the problem of learning f_p over W."""
        relabelled = replace(self.problem, labels=self.inner_labels(self.problem.sample))
        return relabelled.projected(self.members, self.justifying)

    def outer(self, source: str) -> Problem:
        """Figure 4, step 4: the problem of learning f_q, with x_i standing in for `source`."""
        problem = self.problem
        x_i = problem.variables[self.i]
        with_stand_in = problem.with_variable(self.i, x_i._replace(source=source, on=x_i.high))
        collapsed = replace(with_stand_in, sample=self.collapsed(problem.sample))
        return collapsed.projected(self.outer_variables, self.justifying)
