"""The kinds of case that run claims range over: how each is drawn, shrunk, stored and shown."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from hypothesis.strategies import SearchStrategy

from npn_proofs.sampled.tasks import smaller_tasks, tasks
from npn_proofs.witnesses import tasks as task_files
from npn_spec.tasks import Task

T = TypeVar("T")


@dataclass(frozen=True)
class Kind(Generic[T]):
    strategy: Callable[[], SearchStrategy[T]]
    smaller: Callable[[T], Iterable[T]]
    to_json: Callable[[T], dict[str, Any]]
    from_json: Callable[[object], T]
    text: Callable[[T], str]


KINDS: Mapping[object, Kind[Any]] = {
    Task: Kind(tasks, smaller_tasks, task_files.to_json, task_files.from_json, task_files.text),
}
