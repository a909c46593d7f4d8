"""Targets and samples on which a careless learner fails."""

from __future__ import annotations

from fractions import Fraction
from pathlib import Path
from random import Random

from npn.data.table_file import read_table
from npn.model.network.network import Network, load
from npn.model.units import Input, Unit
from npn_proofs.witnesses.witness import stored_witnesses
from npn_spec.tasks import Task

FOLDER = Path(__file__).with_name("hard")
CASES = sorted(path.stem for path in FOLDER.glob("*.json"))


def stored_task(name: str) -> Task:
    target = load(FOLDER / f"{name}.json")
    table = read_table(FOLDER / f"{name}.csv").table(target.names)
    return Task(target, tuple(tuple(table.row(k).values()) for k in range(table.height)))


def hard_cases() -> list[Task]:
    """Smallest first, from one input and two rows."""
    copy = Task(Network([Input("x0", "boolean")], [], "x0"), ((Fraction(0),), (Fraction(1),)))
    witnesses = [each.case for each in stored_witnesses([]) if isinstance(each.case, Task)]
    found = [copy, *map(stored_task, CASES), *witnesses]
    return [
        *sorted(found, key=lambda task: (len(task.target.inputs), len(task.sample))),
        _long_task(),
    ]


def _long_task() -> Task:
    """Generated samples have few rows, and few values to a column."""
    units = [
        Unit("u1", {"x0": 3, "x1": -7}, 11),
        Unit("u2", {"x2": -1}, "12.5"),
        Unit("u3", {"u1": 1, "u2": 1, "x3": "0.01"}, 1),
    ]
    random = Random(0)
    rows = [tuple(Fraction(random.randint(-9999, 9999), 100) for _ in range(4)) for _ in range(300)]
    return Task(Network([Input(f"x{k}") for k in range(4)], units, "u3"), tuple(rows))
