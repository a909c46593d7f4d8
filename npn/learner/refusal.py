"""Saying no: only on rows that have been checked, shrunk and confirmed."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NoReturn

import numpy as np

from npn.data.codes import WideRows, distinct
from npn.data.table import Column, Table
from npn.errors import Evidence, InternalError, NotRepresentable
from npn.learner.evidence import Answers, pushes_both_ways, rules_out, varying_columns
from npn.learner.problem import Problem
from npn.oracles.membership import MembershipOracle
from npn.separability.certificate import Conflict
from npn.separability.perceptron import fit_perceptron

_NUDGE = 1e-6  # as a share of a value: more than rounding, and less than data would show
_EXACT_DENOMINATOR = 1024  # floats hold its fractions, such as halves, without rounding


def refuse(oracle: MembershipOracle, rows: WideRows, note: str = "") -> NoReturn:
    """Raise `NotRepresentable`, with as few of these rows as still rule out every network.

    The rows are checked as a user would check them, and put to the black box once more in case it
    is only erratic. `note` is added to the message.
    """
    rows = distinct(rows)
    table = oracle.codebook.decode(rows)
    answers = [(table.row_values(row), int(label)) for row, label in enumerate(oracle(rows))]
    if not rules_out(answers):
        raise InternalError("the evidence against every network failed its check")
    needed = _needed_rows(answers)
    oracle.confirm(rows[needed])
    answers = [answers[row] for row in needed]
    evidence = Evidence(
        names=table.names,
        rows=tuple(values for values, _ in answers),
        labels=tuple(label for _, label in answers),
    )
    raise NotRepresentable(_reason(answers, table.names) + note, evidence, oracle.queries)


def _needed_rows(answers: Answers) -> list[int]:
    """The positions that are left once each row has been dropped that the others can do without."""
    kept = list(range(len(answers)))
    for row in reversed(range(len(answers))):
        if rules_out([answers[other] for other in kept if other != row]):
            kept.remove(row)
    return kept


def _reason(answers: Answers, names: Sequence[str]) -> str:
    block = varying_columns(answers)
    for column in block:
        if pushes_both_ways(answers, column):
            return (
                f"{names[column]!r} pushes both ways: with all else fixed, raising it turns the "
                "label on in one pair of rows and off in another"
            )
    return (
        f"with all else fixed, {', '.join(repr(names[column]) for column in block)} form a block: "
        "no one unit over them fits these rows, and no group of them acts through a single bit"
    )


def rounding_note(problem: Problem) -> str:
    """A remark for a refusal that is probably due to the black box's floats; else nothing.

    In floats, 0.1 + 0.7 is below 0.8 and 0.4 + 0.4 is not, so `a + b >= 0.8` is no exact unit. The
    sign of it is that a unit fits once each row is nudged towards its own label, whichever one
    variable is nudged. If only some will do, the rows tie merely because they share a value.
    """
    table = problem.values(problem.sample)
    if any(column.dtype == object for column in table.columns.values()):
        return ""
    columns = {name: column.astype(np.float64) for name, column in table.columns.items()}
    if not any(map(_may_round, columns.values())):
        return ""
    for variable in problem.variables:
        column = columns[variable.source]
        towards_own_label = np.where(problem.labels == variable.is_rising, 1, -1)
        least_step = np.diff(np.unique(column)).min()
        moved = column + _NUDGE * np.maximum(np.abs(column), least_step) * towards_own_label
        nudged = Table(columns | {variable.source: moved}, table.height)
        if isinstance(fit_perceptron(nudged, problem.labels, "unit"), Conflict):
            return ""
    return (
        ". One unit fits all but rows that tie with its threshold, so the oracle probably "
        "rounds floats there; compare with a tolerance, or in whole numbers"
    )


def _may_round(column: Column) -> bool:
    """Whether the column is more than a bit, and has values that floats do not hold exactly."""
    return len(np.unique(column)) > 2 and bool((column * _EXACT_DENOMINATOR % 1).any())
