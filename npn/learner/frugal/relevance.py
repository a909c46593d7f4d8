"""Finding the inputs that matter by bisection, where Section 4 tries each on every row."""

from __future__ import annotations

import numpy as np

from npn.data.codes import Codes
from npn.data.table import Bits
from npn.learner.frugal.bisection import to_one_column
from npn.learner.problem import Variable, wide_ends
from npn.learner.refusal import refuse
from npn.oracles.membership import MembershipOracle


def new_inputs(
    oracle: MembershipOracle, rows: Codes, known: Bits, context: Codes
) -> tuple[list[Variable], Codes]:
    """More inputs, each with a justifying row, until fixing the rest at `context` changes no label.

    That then holds of the justifying rows too.
    """
    known = known.copy()
    variables: list[Variable] = []
    justifying = rows[:0]

    def unexplained(rows: Codes) -> Codes:
        labels = oracle(np.concatenate([rows, np.where(known, rows, context)])).reshape(2, -1)
        return np.asarray(rows[labels[0] != labels[1]])

    while len(suspects := unexplained(np.concatenate([rows, wide_ends(variables, justifying)]))):
        while len(suspects):
            some = suspects[: 8 + int((~known).sum()) // 4]
            left, right = to_one_column(oracle, some, np.where(known, some, context))
            columns, first = np.unique(np.argmax(left != right, axis=1), return_index=True)
            found = _oriented(oracle, columns.tolist(), left[first], right[first])
            variables, justifying = variables + found, np.concatenate([justifying, left[first]])
            known[columns] = True
            suspects = unexplained(np.concatenate([suspects, wide_ends(found, left[first])]))
    return variables, justifying


def _oriented(
    oracle: MembershipOracle, columns: list[int], left: Codes, right: Codes
) -> list[Variable]:
    domain = list(oracle.codebook.values.items())
    rising = [Variable(domain[k][0], k, low=0, high=len(domain[k][1]) - 1) for k in columns]
    ends = wide_ends(rising, left)
    at_least, at_most = oracle(ends).reshape(2, -1)
    for row in np.flatnonzero(at_least == at_most):  # the label changes, and changes back
        refuse(oracle, np.stack([left[row], right[row], *ends[row :: len(left)]]))
    return [
        variable if rises else variable._replace(low=variable.high, high=0)
        for variable, rises in zip(rising, at_most, strict=True)
    ]
