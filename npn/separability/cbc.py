"""The only module that talks to PuLP and CBC. What it returns is a proposal, never a verdict."""

from __future__ import annotations

import os
import subprocess
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import compress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
from numpy.typing import NDArray

from npn.deadline import check_time, seconds_to_wait
from npn.errors import InvalidInput

SECONDS = 600


@dataclass(frozen=True)
class Proposal:
    weights: NDArray[np.float64]
    bias: float
    margin: float
    tight: NDArray[np.intp]
    """The rows with a non-zero dual value: those that hold the margin down."""


def widest_margin(points: NDArray[np.float64], labels: NDArray[np.bool_]) -> Proposal | None:
    """Maximise the margin with every weight in [-1, 1]. `None` if CBC reached no optimum."""
    signed = np.where(labels, 1.0, -1.0)[:, None] * np.column_stack([points, np.ones(len(points))])
    distinct, first = np.unique(signed, axis=0, return_index=True)
    found = _widest_margin(distinct.tobytes(), len(distinct), os.environ.get("NPN_CBC"))
    return None if found is None else replace(found, tight=first[found.tight])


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
        terms = [*zip([*weights, bias], signed, strict=True), (margin, -1)]
        problem += pulp.LpConstraint(terms, pulp.LpConstraintGE, f"r{row}", 0)
    if (solution := _solve(problem, program)) is None:
        return None
    values, duals = solution
    return Proposal(
        weights=np.array([values.get(weight.name, 0.0) for weight in weights]),
        bias=values[bias.name],
        margin=values[margin.name],
        tight=np.flatnonzero([duals.get(f"r{row}", 0.0) for row in range(count)]),
    )


def smallest_whole_weights(
    points: NDArray[np.bool_], labels: NDArray[np.bool_]
) -> list[int] | None:
    """For a rising function of bits: whole weights with the least sum, and then the threshold."""
    import pulp

    problem = pulp.LpProblem("smallest", pulp.LpMinimize)
    *weights, threshold = unknowns = [
        problem.add_variable(f"w{k}", 0, None, pulp.LpInteger) for k in range(points.shape[1] + 1)
    ]
    problem += pulp.lpSum(weights)
    for point, label in zip(points, labels, strict=True):
        margin = pulp.lpSum(compress(weights, point)) - threshold
        problem += margin >= 0 if label else margin <= -1
    solution = _solve(problem, os.environ.get("NPN_CBC"))
    return solution and [round(solution[0][unknown.name]) for unknown in unknowns]


def _solve(problem: Any, program: str | None) -> tuple[dict[str, float], dict[str, float]] | None:
    """`problem.solve`, which cannot be used: it splits the path of its files at spaces."""
    import pulp

    program = program or pulp.PULP_CBC_CMD.pulp_cbc_path
    seconds = seconds_to_wait(SECONDS)
    action = "-solve" if problem.isMIP() else "-initialSolve"
    command = [program, "in.mps", action, "-printingOptions", "all", "-solution", "out"]
    with TemporaryDirectory() as folder:
        variables, *names, _ = problem.writeMPS(Path(folder, "in.mps"), rename=True)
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
        _, values, _, duals, _, outcome = reader.readsol_MPS(
            Path(folder, "out"), problem, variables, *names
        )
    # PuLP's other status says "optimal" even when a limit stopped CBC.
    return (values, duals) if outcome == pulp.LpSolutionOptimal else None
