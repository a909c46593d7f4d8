"""The kinds of case that run claims range over: how each is drawn, shrunk, stored and shown."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any, Generic, TypeVar

from hypothesis.strategies import SearchStrategy

from npn_proofs.sampled.samples import bit_samples, grid_samples, smaller_samples
from npn_proofs.sampled.tasks import smaller_tasks, tasks
from npn_proofs.witnesses import samples as sample_files
from npn_proofs.witnesses import tasks as task_files
from npn_spec.samples import BitSample, GridSample, Sample
from npn_spec.tasks import Task

T = TypeVar("T")


@dataclass(frozen=True)
class Kind(Generic[T]):
    strategy: Callable[[], SearchStrategy[T]]
    smaller: Callable[[T], Iterable[T]]
    to_json: Callable[[T], dict[str, Any]]
    from_json: Callable[[object], T]
    text: Callable[[T], str]


def _samples(kind: type[Sample], strategy: Callable[[], SearchStrategy[Sample]]) -> Kind[Sample]:
    read = partial(sample_files.from_json, kind)
    return Kind(strategy, smaller_samples, sample_files.to_json, read, sample_files.text)


KINDS: Mapping[object, Kind[Any]] = {
    Task: Kind(tasks, smaller_tasks, task_files.to_json, task_files.from_json, task_files.text),
    BitSample: _samples(BitSample, bit_samples),
    GridSample: _samples(GridSample, grid_samples),
}
