"""Theorem 8's greedy union over any base class, and Theorem 6's sample size."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from numbers import Real

import numpy as np

from npn.data.table import Bits, Table
from npn.errors import InvalidInput, NoFit, Undecided
from npn.network.architecture import Architecture
from npn.network.model import Network, evaluate
from npn.network.parts import Input, Unit, unit_prefix
from npn.network.tidy import renamed


def best_members(base: Architecture, table: Table, labels: Bits) -> Iterator[Network]:
    """Nets of `base` without a negative row, each with the most positive rows not yet covered."""
    import z3

    from npn.smt import Session
    from npn.training.encoding import OpenNet
    from npn.training.trainer import polished

    session = Session()
    net = OpenNet(base, session)
    outputs = [net.output(table.row(row)) for row in range(table.height)]
    session.require(*(z3.Not(outputs[row]) for row in np.flatnonzero(~labels)))
    uncovered = labels.copy()
    while uncovered.any():
        best, gain = None, 0
        while gain < uncovered.sum():
            wanted = [outputs[row] for row in np.flatnonzero(uncovered)]
            session.require(z3.Implies(is_better := session.fresh(), z3.AtLeast(*wanted, gain + 1)))
            if (model := session.model(is_better)) is None:
                break
            covered = evaluate(best := net.network(model), table)
            if (covered & ~labels).any() or (covered & uncovered).sum() <= gain:
                raise Undecided("z3's net failed its exact check")
            gain = int((covered & uncovered).sum())
        if best is None:
            rows = [int(np.argmax(uncovered)), *np.flatnonzero(~labels).tolist()]
            reason = "z3 shows that no net of the base class has this positive row and no negative"
            raise NoFit(reason, tuple(rows))
        settled = np.flatnonzero(~labels | (covered & uncovered))
        yield polished(base, best, table.take(settled), labels[settled])
        uncovered &= ~covered


def union_network(inputs: Sequence[Input], members: Sequence[Network]) -> Network:
    prefix = unit_prefix([each.name for each in inputs])
    units: list[Unit] = []
    outputs = {}
    for member in members:
        names = {unit.name: f"{prefix}{k}" for k, unit in enumerate(member.units, len(units) + 1)}
        units += [renamed(unit, names) for unit in member.units]
        outputs[names.get(member.output, member.output)] = 1
    units.append(Unit(f"{prefix}{len(units) + 1}", outputs, 1))
    return Network(inputs, units, units[-1].name)


def occam_sample_size(
    inputs: int, size: int, *, alpha: float, j: float, k: float, epsilon: float, delta: float
) -> int:
    """Lin and Vitter's Theorem 6: rows enough for an (alpha, j, k)-Occam net finder.

    `size` is the number of units of an optimal architecture for the class.
    """
    numbers = (inputs, size, alpha, j, k, epsilon, delta)
    if not all(isinstance(number, Real) for number in numbers) or not (
        min(inputs, size) >= 1 > alpha >= 0 and j >= 0 <= k and 0 < epsilon < 1 and 0 < delta < 1
    ):
        raise InvalidInput(
            "expected inputs, size >= 1; 0 <= alpha < 1; j, k >= 0; 0 < epsilon, delta < 1"
        )
    try:
        capacity = 8 * float(inputs) ** j * float(size) ** k / epsilon * math.log2(13 / epsilon)
        rows = max(4 / epsilon * math.log2(2 / delta), capacity ** (1 / (1 - alpha)))
        return math.ceil(rows * (1 + 1e-12))  # rounding must not make it too few
    except OverflowError:
        raise InvalidInput("the sample size is beyond 10^308") from None
