"""Theorem 8's greedy union over any base class, and Theorem 6's sample size."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from numbers import Real

import numpy as np

from npn.data.table import Bits, Table
from npn.errors import InternalError, InvalidInput, NoFit
from npn.model.network.architecture import Architecture
from npn.model.network.network import Network, evaluate
from npn.model.network.tidy import renamed
from npn.model.units import Input, Unit, unit_names

_ROUNDING_ALLOWANCE = 1 + 1e-12  # floats must not make a sample size too small


def best_members(base: Architecture, table: Table, labels: Bits) -> Iterator[Network]:
    """Nets of `base` without a negative row, each with the most positive rows not yet covered."""
    import z3

    from npn.model.smt import Session
    from npn.training.encoding import OpenNet
    from npn.training.trainer import polished

    session = Session()
    net = OpenNet(base, session)
    outputs = [net.output(table.row(row)) for row in range(table.height)]
    session.require(*(z3.Not(outputs[row]) for row in np.flatnonzero(~labels)))

    def best_for(uncovered: Bits) -> Network | None:
        """Ask for one row more than the best net so far covers, until z3 finds no such net."""
        wanted = [outputs[row] for row in np.flatnonzero(uncovered)]
        best, gain = None, 0
        while gain < len(wanted):
            model = session.solve(session.switch_for(z3.AtLeast(*wanted, gain + 1)))
            if model is None:
                break
            best = net.network(model)
            covered = evaluate(best, table)
            new_gain = int((covered & uncovered).sum())
            if (covered & ~labels).any() or new_gain <= gain:
                raise InternalError("z3's net failed its exact check")
            gain = new_gain
        return best

    uncovered = labels.copy()
    while uncovered.any():
        best = best_for(uncovered)
        if best is None:
            rows = (int(np.argmax(uncovered)), *np.flatnonzero(~labels).tolist())
            reason = "z3 shows that no net of the base class has this positive row and no negative"
            raise NoFit(reason, rows)
        covered = evaluate(best, table)
        its_rows = np.flatnonzero(~labels | (covered & uncovered))
        yield polished(base, best, table.take(its_rows), labels[its_rows])
        uncovered &= ~covered


def union_network(inputs: Sequence[Input], members: Sequence[Network]) -> Network:
    """The members side by side, with their units numbered anew, and the OR of their outputs."""
    names = unit_names([each.name for each in inputs])
    units: list[Unit] = []
    outputs = []
    for member in members:
        new_names = {unit.name: next(names) for unit in member.units}
        units += [renamed(unit, new_names) for unit in member.units]
        outputs.append(new_names.get(member.output, member.output))
    union = Unit(next(names), dict.fromkeys(outputs, 1), 1)
    return Network(inputs, [*units, union], union.name)


def occam_sample_size(
    inputs: int, size: int, *, alpha: float, j: float, k: float, epsilon: float, delta: float
) -> int:
    """The number of random rows that Lin and Vitter's Theorem 6 asks for.

    It concerns an (alpha, j, k)-Occam net finder: one that, given m rows, finds a consistent net
    from a class whose VC dimension is at most `inputs**j * size**k * m**alpha`.

    Args:
        inputs: The number of inputs.
        size: The number of units of an optimal architecture for the class of targets.
        alpha: The exponent of the number of rows, from 0 to below 1.
        j: The exponent of `inputs`.
        k: The exponent of `size`.
        epsilon: The error that may be left, as a share of new rows.
        delta: The probability that the error is larger after all.

    Returns:
        So many rows that, with probability 1 - `delta`, the finder's net has an error of at most
        `epsilon`.

    Raises:
        InvalidInput: An argument is out of its range, or the result is too large for a float.
    """
    is_in_range = (
        all(isinstance(each, Real) for each in (inputs, size, alpha, j, k, epsilon, delta))
        and inputs >= 1
        and size >= 1
        and 0 <= alpha < 1
        and j >= 0
        and k >= 0
        and 0 < epsilon < 1
        and 0 < delta < 1
    )
    if not is_in_range:
        raise InvalidInput(
            "expected inputs, size >= 1; 0 <= alpha < 1; j, k >= 0; 0 < epsilon, delta < 1"
        )
    try:
        for_confidence = 4 / epsilon * math.log2(2 / delta)
        capacity = 8 * float(inputs) ** j * float(size) ** k / epsilon * math.log2(13 / epsilon)
        for_capacity = math.pow(capacity, 1 / (1 - alpha))
        return math.ceil(max(for_confidence, for_capacity) * _ROUNDING_ALLOWANCE)
    except OverflowError:
        raise InvalidInput("the sample size is beyond 10^308") from None
