"""One unit for labelled rows, or a certificate that there is none.

Floats propose a direction, which is rounded to small whole weights and checked exactly. If no
rounding fits, floats propose the rows of a certificate. Failing that too, exact arithmetic takes
over, and either finds a unit or shows that there is none.
"""

from __future__ import annotations

from fractions import Fraction

from npn.data.labels import is_one_class
from npn.data.table import Bits, Indices, Table
from npn.errors import InternalError
from npn.model.fast_units import FastUnit
from npn.model.units import Unit, constant_unit
from npn.separability.certificate import Conflict
from npn.separability.proposals import by_floats, by_newton, simplest_unit, worst_mistakes
from npn.separability.rows import LabelledRows
from npn.separability.simplex import GordanSystem

MANY_COLUMNS = 32
"""With more, CBC is asked only if Newton's method finds no unit."""


def fit_perceptron(table: Table, labels: Bits, name: str) -> Unit | Conflict:
    """A unit of this name that gives every row its label, or the rows that rule one out.

    Either answer has been checked exactly.
    """
    if is_one_class(labels):
        return constant_unit(name, fires=bool(labels.any()))
    rows = LabelledRows(table, labels)
    found = by_floats(rows, name, newton_first=rows.width > MANY_COLUMNS)
    result = found if isinstance(found, Unit | Conflict) else _decide_exactly(rows, name, found)
    if isinstance(result, Unit):
        return _checked(result, table, labels)
    if not result.holds(table, labels):
        raise InternalError("the certificate that no unit fits failed its exact check")
    return result


def quick_unit(table: Table, labels: Bits, name: str) -> Unit | None:
    """An exact unit for rows of both classes, if floats find one. `None` proves nothing."""
    _, unit = by_newton(LabelledRows(table, labels), name)
    return None if unit is None else _checked(unit, table, labels)


def _checked(unit: Unit, table: Table, labels: Bits) -> Unit:
    if (FastUnit(unit).fires(table.columns, table.height) != labels).any():
        raise InternalError("the fitted unit failed its exact check")
    return unit


def _decide_exactly(rows: LabelledRows, name: str, batch: Indices) -> Unit | Conflict:
    """Solve in integers for a few rows, and add those that the solution gets wrong, until none."""
    system = GordanSystem(rows.width + 1)
    added: list[int] = []
    scales: list[int] = []
    while True:
        vectors, their_scales = rows.signed_vectors(batch)
        system.add(vectors.tolist())
        added += batch.tolist()
        scales += their_scales.tolist()
        direction = system.direction()
        if direction is None:
            return Conflict({added[k]: m * scales[k] for k, m in system.multipliers().items()})
        *weights, threshold = direction
        unit = rows.unit(name, weights, threshold)
        mistakes = rows.mistakes(unit)
        if not len(mistakes):
            return simplest_unit(rows, name, list(map(Fraction, weights))) or unit
        batch = worst_mistakes(rows, mistakes, weights)
