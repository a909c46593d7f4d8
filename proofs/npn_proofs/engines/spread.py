"""What the cases of a claim that runs code have covered."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple, Self

from npn_proofs.engines.drawing import Cases
from npn_proofs.engines.outcomes import Coverage, Vacuous, Verdict
from npn_spec import structure
from npn_spec.tasks import Task


class Measure(NamedTuple):
    """The size of one task."""

    inputs: int
    gates: int
    depth: int
    is_one_class: bool

    @classmethod
    def of(cls, task: Task) -> Measure:
        target = task.target
        gates, depth = len(structure.gates(target)), structure.depth(target)
        return cls(len(target.inputs), gates, depth, len(set(task.labels.tolist())) < 2)

    @property
    def is_lively(self) -> bool:
        return self.gates > 0 and not self.is_one_class


@dataclass(frozen=True)
class TaskCases(Cases):
    measures: Sequence[Measure] = ()

    @classmethod
    def of(cls, measures: Sequence[Measure]) -> Self:
        return cls(len(measures), sum(each.is_lively for each in measures), measures=measures)

    @property
    def text(self) -> str:
        inputs, gates, depths, one_class = zip(*self.measures, strict=True)
        spread = f"{_span(inputs)} inputs, {_span(gates)} gates, depth {_span(depths)}"
        return f"{self.count:,} cases ({spread}; {sum(one_class):,} with one class)"

    @property
    def counts(self) -> Mapping[str, int]:
        inputs, gates, depths, one_class = zip(*self.measures, strict=True)
        most = {"most_inputs": max(inputs), "most_gates": max(gates), "most_depth": max(depths)}
        return {**super().counts, **most, "one_class": sum(one_class)}


@dataclass(frozen=True)
class SomeTaskCases(TaskCases):
    """Those of one job. No other job has any of them, and only all together must be enough."""

    def plus(self, other: Self) -> Self:
        return type(self).of([*self.measures, *other.measures])

    @property
    def shortfall(self) -> str | None:
        judged = self.judged()
        return judged.reason if isinstance(judged, Vacuous) else None


def _span(numbers: Sequence[int]) -> str:
    return " to ".join(dict.fromkeys([str(min(numbers)), str(max(numbers))]))


@dataclass(frozen=True)
class EachSize(Coverage):
    verdict = Verdict.BOUNDED
    sizes: Sequence[int]

    @property
    def text(self) -> str:
        if len(self.sizes) == 1:
            return f"size {self.sizes[0]:,}"
        return f"{len(self.sizes)} sizes up to {max(self.sizes):,}"

    @property
    def counts(self) -> Mapping[str, int]:
        return {"sizes": len(self.sizes), "largest": max(self.sizes)}


@dataclass(frozen=True)
class EachCase(Coverage):
    """A part of a list of cases, or all of it."""

    verdict = Verdict.BOUNDED
    total: int
    """The length of the whole list."""
    checked: int
    unchecked: int
    """Those that were run, and were skipped or gave no check."""
    by_inputs: Counter[int]
    """Of a list of all functions, how many of each number of inputs were run."""
    functions: str = "functions"
    """What those are called, with their class."""

    @property
    def text(self) -> str:
        if self.checked + self.unchecked < self.total:
            return f"{self.checked:,} of {self.total:,} cases"
        if not self.by_inputs:
            return f"all {self.total:,} listed cases"
        counts = " + ".join(f"{self.by_inputs[n]:,}" for n in sorted(self.by_inputs))
        inputs = _span(list(self.by_inputs))
        return f"all {self.total:,} {self.functions} on {inputs} inputs ({counts})"

    @property
    def left_out(self) -> str | None:
        return f"{self.unchecked:,} that were skipped or gave no check" if self.unchecked else None

    @property
    def shortfall(self) -> str | None:
        return None if self.checked else "every case was skipped, or gave no check"

    @property
    def counts(self) -> Mapping[str, int]:
        return {"cases": self.checked, "unchecked": self.unchecked}

    def plus(self, other: Self) -> Self:
        return replace(
            self,
            checked=self.checked + other.checked,
            unchecked=self.unchecked + other.unchecked,
            by_inputs=self.by_inputs + other.by_inputs,
        )
