"""Finding the inputs that matter by bisection, where Section 4 tries each on every row.

A row is *explained* by some inputs if its label stays the same when all other columns are set to
the context. If it is not, then the row and that copy of it have different labels, and differ only
in columns that are not read yet. Bisection between the two finds one such column that matters.
"""

from __future__ import annotations

import numpy as np

from npn.data.codes import WideRow, WideRows
from npn.data.table import Bits, first_true
from npn.learner.frugal.bisection import to_one_column
from npn.learner.problem import Variable, at_wide_ends, in_one_call, input_variables
from npn.learner.refusal import refuse
from npn.oracles.membership import MembershipOracle

# How many rows are bisected side by side. More of them save calls, but find a column twice.
_LEAST_AT_ONCE = 8
_UNREAD_COLUMNS_PER_ROW = 4

_DIGS_PER_ROW = 16


def new_inputs(
    oracle: MembershipOracle, rows: WideRows, read: Bits, context: WideRow, *, digs: bool
) -> tuple[list[Variable], WideRows]:
    """Inputs that, with the columns `read`, explain these rows; and a justifying row for each.

    The ends of the justifying rows will become examples, so they are explained too. If it `digs`,
    so are copies of them with other values in the unread columns. Few rows reach far down a long
    chain, but the row that justifies one link reaches the next.
    """
    read = read.copy()
    variables: list[Variable] = []
    justifying = rows[:0]
    random = np.random.default_rng(0)
    code_counts = [len(values) for values in oracle.codebook.values.values()]

    def unexplained(*batches: WideRows) -> WideRows:
        whole: WideRows = np.concatenate(batches)
        in_context: WideRows = np.where(read, whole, context)
        labels, labels_in_context = in_one_call(oracle, whole, in_context)
        return np.asarray(whole[labels != labels_in_context])

    def rows_from(inputs: list[Variable], their_rows: WideRows) -> list[WideRows]:
        ends = np.concatenate(at_wide_ends(inputs, their_rows))
        if not digs:
            return [ends]
        copies = np.tile(ends, (_DIGS_PER_ROW, 1))
        others = random.integers(code_counts, size=copies.shape, dtype=copies.dtype)
        return [np.where(read, copies, others), ends]

    suspects = unexplained(rows)
    while len(suspects):
        count = _LEAST_AT_ONCE + int((~read).sum()) // _UNREAD_COLUMNS_PER_ROW
        some = suspects[:count]
        found, their_rows = _inputs_between(oracle, some, np.where(read, some, context))
        variables += found
        justifying = np.concatenate([justifying, their_rows])
        read[[variable.column for variable in found]] = True
        suspects = unexplained(suspects, *rows_from(found, their_rows))
        if not len(suspects):  # a new input can spoil a row that was explained without it
            suspects = unexplained(rows, *rows_from(variables, justifying))
    return variables, justifying


def _inputs_between(
    oracle: MembershipOracle, left: WideRows, right: WideRows
) -> tuple[list[Variable], WideRows]:
    """Inputs that make the labels of these pairs differ, and a justifying row for each.

    Each input is turned so that the label rises with it.
    """
    left, right = to_one_column(oracle, left, right)
    column_of_pair = np.argmax(left != right, axis=1)
    columns, first_pairs = np.unique(column_of_pair, return_index=True)
    left, right = left[first_pairs], right[first_pairs]

    every_input = input_variables(oracle.codebook)
    variables = [every_input[column] for column in columns]
    least, greatest = at_wide_ends(variables, left)
    at_least, at_greatest = in_one_call(oracle, least, greatest)
    k = first_true(at_least == at_greatest)
    if k is not None:  # between the ends of its column, the label changes and changes back
        refuse(oracle, np.stack([left[k], right[k], least[k], greatest[k]]))
    oriented = [
        variable if rises else variable.turned()
        for variable, rises in zip(variables, at_greatest, strict=True)
    ]
    return oriented, left
