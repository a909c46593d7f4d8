"""Saying no: only on rows that have been checked, shrunk and confirmed."""

from __future__ import annotations

from typing import NoReturn

import numpy as np

from npn.data.codes import Codes, first_occurrences
from npn.data.table import Table
from npn.errors import Evidence, NotRepresentable, Undecided
from npn.learner.evidence import Answers, pushes_both_ways, rules_out, varying_columns
from npn.learner.problem import Problem
from npn.oracles.membership import MembershipOracle
from npn.separability.perceptron import Conflict, fit_perceptron

_NUDGE = 1e-6


def refuse(oracle: MembershipOracle, rows: Codes, note: str = "") -> NoReturn:
    rows = rows[first_occurrences(rows)]
    table = oracle.codebook.decode(rows)
    answers = [(tuple(table.row(k).values()), int(label)) for k, label in enumerate(oracle(rows))]
    if not rules_out(answers):
        raise Undecided("the evidence against every network failed its check; this is a bug in npn")
    kept = list(range(len(rows)))
    for row in reversed(range(len(rows))):
        if rules_out([answers[k] for k in kept if k != row]):
            kept.remove(row)
    oracle.confirm(rows[kept])
    values, labels = zip(*(answers[k] for k in kept), strict=True)
    reason = _reason([answers[k] for k in kept], table.names) + note
    raise NotRepresentable(
        reason, Evidence(names=table.names, rows=values, labels=labels), oracle.queries
    )


def _reason(answers: Answers, names: tuple[str, ...]) -> str:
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
    """A remark, if a unit would fit but for rows of decimals that lie on its boundary."""
    table, labels = problem.values(problem.sample), problem.labels
    if any(column.dtype == object for column in table.columns.values()):
        return ""
    points = np.array(list(table.columns.values()), np.float64)
    if (points * 1024 % 1 == 0).all():  # floats hold these without rounding
        return ""
    rises = [
        1 if v.on == v.high or (v.on is None and v.low < v.high) else -1 for v in problem.variables
    ]
    nudged = points + _NUDGE * np.abs(points) * np.outer(rises, np.where(labels, 1, -1))
    moved = Table(dict(zip(table.names, nudged, strict=True)), table.height)
    if isinstance(fit_perceptron(moved, labels, "unit"), Conflict):
        return ""
    return (
        ". One unit fits all but rows that tie with its threshold, so the oracle probably "
        "rounds floats there; compare with a tolerance, or in whole numbers"
    )
