"""The only module that talks to PuLP and CBC. What it returns is a proposal, never a verdict."""

from __future__ import annotations

import os
import subprocess
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import compress
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from npn.data.table import Bits, Floats, Indices
from npn.deadline import check_time, seconds_to_wait
from npn.errors import InvalidInput
from npn.processes import scratch_folder
from npn.separability.rows import signed_points

SECONDS = 600
"""The longest that one run of CBC may take."""


@dataclass(frozen=True)
class Proposal:
    """A plane, with the least distance of a row from it. That is 0 if none separates the rows."""

    weights: Floats
    bias: float
    margin: float
    tight: Indices
    """The rows with a non-zero dual value: those that hold the margin down."""


class WholeProposal(NamedTuple):
    weights: list[int]
    thresholds: list[int]


class _Solution(NamedTuple):
    values: dict[str, float]
    """By the name of each variable."""
    duals: dict[str, float]
    """By the name of each constraint."""


def widest_margin(points: Floats, labels: Bits) -> Proposal | None:
    """Maximise the margin with every weight in [-1, 1]. `None` if CBC reached no optimum."""
    # Sorted and without repeats, so that the cache knows the same problem in another order.
    distinct, positions = np.unique(signed_points(points, labels), axis=0, return_index=True)
    found = _widest_margin(distinct.tobytes(), len(distinct), _chosen_program())
    return None if found is None else replace(found, tight=positions[found.tight])


@lru_cache(maxsize=128)  # small problems, such as the AND of two bits, come up again and again
def _widest_margin(signed_rows: bytes, count: int, program: str | None) -> Proposal | None:
    import pulp

    rows = np.frombuffer(signed_rows).reshape(count, -1)
    problem = pulp.LpProblem("margin", pulp.LpMinimize)
    weights = [problem.add_variable(f"w{k}", -1, 1) for k in range(rows.shape[1] - 1)]
    bias = problem.add_variable("bias")
    margin = problem.add_variable("margin", None, 1)
    problem += -margin
    for row, signed in enumerate(rows.tolist()):
        check_time()
        # (weights, bias) . signed - margin >= 0
        terms = [*zip([*weights, bias], signed, strict=True), (margin, -1)]
        problem += pulp.LpConstraint(terms, pulp.LpConstraintGE, f"r{row}", 0)
    solution = _solve(problem, program)
    if solution is None:
        return None
    return Proposal(
        weights=np.array([solution.values.get(weight.name, 0.0) for weight in weights]),
        bias=solution.values[bias.name],
        margin=solution.values[margin.name],
        tight=np.flatnonzero([solution.duals.get(f"r{row}", 0.0) for row in range(count)]),
    )


def smallest_whole_weights(
    points: Bits, tiers: Bits | Indices, most_nodes: int | None = None
) -> WholeProposal | None:
    """For a tier that rises with each of the bits: whole weights with the least sum.

    Labels are the tiers 0 and 1. A point is in tier k if its sum reaches just k of the thresholds.
    """
    import pulp

    problem = pulp.LpProblem("smallest", pulp.LpMinimize)
    size, top = points.shape[1], max(int(tiers.max()), 1)
    unknowns = [problem.add_variable(f"w{k}", 0, None, pulp.LpInteger) for k in range(size + top)]
    weights, thresholds = unknowns[:size], unknowns[size:]
    problem += pulp.lpSum(weights)
    for point, tier in zip(points, tiers.tolist(), strict=True):
        check_time()
        total = pulp.lpSum(compress(weights, point))
        if tier > 0:
            problem += total - thresholds[tier - 1] >= 0
        if tier < top:
            problem += total - thresholds[tier] <= -1
    limit = [] if most_nodes is None else ["-maxNodes", str(most_nodes)]
    solution = _solve(problem, _chosen_program(), limit)
    if solution is None:
        return None
    values = [round(solution.values[unknown.name]) for unknown in unknowns]
    return WholeProposal(values[:size], values[size:])


def _chosen_program() -> str | None:
    """The user's own CBC, for a machine on which the one that PuLP brings does not run."""
    program = os.environ.get("NPN_CBC")
    # CBC runs in another folder. A bare name is left to be looked up in PATH.
    return os.path.abspath(program) if program and os.path.dirname(program) else program


def _solve(problem: Any, program: str | None, options: Sequence[str] = ()) -> _Solution | None:
    """An optimal solution, if CBC reaches one.

    PuLP's own `problem.solve` cannot be used, since it splits the path of its files at spaces.
    """
    import pulp

    program = program or pulp.PULP_CBC_CMD.pulp_cbc_path
    action = "-solve" if problem.isMIP() else "-initialSolve"
    command = [program, "in.mps", *options, action, "-printingOptions", "all", "-solution", "out"]
    with scratch_folder() as folder:
        variables, variable_names, constraint_names, _ = problem.writeMPS(
            Path(folder, "in.mps"), rename=True
        )
        seconds = seconds_to_wait(SECONDS)
        try:
            subprocess.run(
                command, cwd=folder, stdin=subprocess.DEVNULL, capture_output=True, timeout=seconds
            )
        except subprocess.TimeoutExpired:
            check_time()
            return None
        except OSError as error:
            raise InvalidInput(
                f"cannot run CBC at {program}: {error.strerror}. "
                "Install CBC and set NPN_CBC to its path"
            ) from None
        if not Path(folder, "out").exists():
            return None
        reader = pulp.COIN_CMD(path=program, msg=False)
        _status, values, _reduced_costs, duals, _slacks, outcome = reader.readsol_MPS(
            Path(folder, "out"), problem, variables, variable_names, constraint_names
        )
    # The status says "optimal" even when a limit stopped CBC. The outcome does not.
    return _Solution(values, duals) if outcome == pulp.LpSolutionOptimal else None
