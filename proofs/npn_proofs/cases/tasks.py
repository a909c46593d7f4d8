"""A target network with a sample, for claims about a learner."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from hypothesis import strategies as st

from npn.data.numbers import exact, number_json
from npn.errors import InvalidInput
from npn.files import fields, located
from npn.model.network.document import from_document, to_document
from npn.model.network.network import Network, used_inputs
from npn.model.picture import lay_out, svg_text
from npn.model.text import rows_text
from npn_proofs.cases.kind import Drawing, DrawnKind
from npn_proofs.cases.random_targets import tasks_of
from npn_proofs.cases.random_tasks import tasks
from npn_proofs.cases.shrinking import by_position, smaller_tasks
from npn_spec.every_task import whole_table
from npn_spec.targets import MAX_TABLE_ROWS, Targets
from npn_spec.tasks import Task

_WHOLE_TABLE = "table"
_LISTED_ROWS = 64


def class_strategy(targets: Targets) -> st.SearchStrategy[Task]:
    """The strategy bears its class, so that a failure can be shrunk and replayed within that."""
    strategy = tasks_of(targets)
    strategy.targets = targets  # type: ignore[attr-defined]
    return strategy


@dataclass(frozen=True)
class Tasks(DrawnKind[Task]):
    targets: Targets | None = None
    """Without a class, any task will do, and those that suit the paper's lemmas are drawn."""

    def strategy(self) -> st.SearchStrategy[Task]:
        return tasks() if self.targets is None else tasks_of(self.targets)

    def smaller(self, case: Task) -> Iterator[Task]:
        if self.targets is None:
            return smaller_tasks(case)
        simpler = smaller_tasks(case, keeps_a_table=self.targets.sample == "table")
        in_class = (each for each in simpler if self.targets.why_not(each) is None)
        return map(by_position, filter(_reads_no_idle_bit, in_class))

    def to_json(self, case: Task) -> dict[str, Any]:
        target = case.target
        network = to_document(target.inputs, target.units, target.output)
        if _is_a_long_table(case):
            return {"network": network, "sample": _WHOLE_TABLE}
        rows = [dict(zip(target.names, map(_json, row), strict=True)) for row in case.sample]
        return {"network": network, "sample": rows}

    def from_json(self, document: object) -> Task:
        network, sample = fields(document, network=dict, sample=object)
        with located("network"):
            target = Network(*from_document(network))
            may_overlap = self.targets is not None and self.targets.may_overlap
            if not ((target.is_nonoverlapping or may_overlap) and target.inputs):
                raise InvalidInput("the target must be nonoverlapping, and have inputs")
        task = Task(target, _sample(sample, target))
        if self.targets is not None and (why := self.targets.why_not(task)) is not None:
            raise InvalidInput(f"the task is outside the claim's class: {why}")
        return task

    def text(self, case: Task) -> str:
        if _is_a_long_table(case):
            return (
                f"{case.target}\n\nThe sample is the whole table of {len(case.sample[0])} inputs."
            )
        rows = [list(map(Fraction, row)) for row in case.sample[: 4 * _LISTED_ROWS]]
        table = rows_text(case.target.names, rows, case.labels[: len(rows)].tolist())
        left_out = len(case.sample) - len(rows)
        more = f"\nand {left_out:,} more rows" if left_out else ""
        return f"{case.target}\n\n{table}{more}"


def _reads_no_idle_bit(task: Task) -> bool:
    """Over bits, no target that is drawn does. A learner could not tell where such an input is."""
    target = task.target
    if any(each.type != "boolean" for each in target.inputs):
        return True
    return all(task.is_relevant(target.inputs.index(each)) for each in used_inputs(target))


def _is_a_long_table(task: Task) -> bool:
    width, rows = len(task.target.inputs), task.sample
    return _LISTED_ROWS < len(rows) == 2**width <= MAX_TABLE_ROWS and rows == whole_table(width)


def _json(value: Fraction | int) -> int | str:
    return number_json(Fraction(value))


def _sample(stored: object, target: Network) -> tuple[tuple[Fraction | int, ...], ...]:
    if stored == _WHOLE_TABLE and 2 ** len(target.inputs) <= MAX_TABLE_ROWS:
        return whole_table(len(target.inputs))
    if not isinstance(stored, list):
        raise InvalidInput("'sample' must be a list")
    if not stored:
        raise InvalidInput("the sample has no rows")
    rows = []
    for number, row in enumerate(stored, 1):
        with located(f"row {number} of the sample"):
            rows.append(_row(row, target))
    return tuple(rows)


def drawings(document: Mapping[str, Any]) -> list[Drawing]:
    """The target, if the stored case is a task."""
    if "sample" not in document:
        return []
    network, sample = fields(document, network=dict, sample=object)
    with located("network"):
        target = Network(*from_document(network))  # without its claim, it may be of any class
    _sample(sample, target)  # a damaged one is refused here too
    return [Drawing("The target", svg_text(lay_out(target.units, target.output), paper=False))]


def _row(document: object, target: Network) -> tuple[Fraction, ...]:
    row = tuple(map(exact, fields(document, **dict.fromkeys(target.names, object))))
    for column, each in enumerate(target.inputs):
        value = row[column]
        fits = {"boolean": value in (0, 1), "integer": value.denominator == 1, "real": True}
        if not fits[each.type]:
            raise InvalidInput(f"{each.name!r} is {each.type}, but its value is {value}")
    return row
