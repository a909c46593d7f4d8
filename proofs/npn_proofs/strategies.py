"""Cases for claims that run code: tasks of a class, drawn or all; and networks and samples."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from hypothesis.strategies import SearchStrategy

from npn_proofs.cases.random_networks import networks, samples
from npn_proofs.cases.tasks import class_strategy
from npn_spec.every_task import EveryTask
from npn_spec.targets import Targets
from npn_spec.tasks import Task

__all__ = ["every_function", "every_task", "networks", "samples", "tasks"]


def tasks(
    *,
    types: Sequence[str] = ("boolean", "integer", "real"),
    gates: Sequence[str] = ("threshold",),
    monotone: bool = False,
    min_inputs: int = 1,
    max_inputs: int | None = None,
    sample: str = "random",
) -> SearchStrategy[Task]:
    """A Hypothesis strategy for nonoverlapping targets of one class, each with a sample.

    They are of every size, deep and wide. Each gate matters, and now and then an input is unread.

    Args:
        types: What each input may be: "boolean", "integer" or "real".
        gates: What each gate may be: "and", "or", or "threshold", which is any unit. Under an AND
            or an OR, a number has a cut-off of its own.
        monotone: Whether no input is negated, and no weight is negative.
        min_inputs: The fewest inputs.
        max_inputs: The most inputs; by default 16.
        sample: "random" rows, which mostly show that each input matters; or the whole "table".

    Raises:
        InvalidInput: The class has no member, or its tables would pass 65,536 rows.

    Example:
        >>> from hypothesis import given, settings
        >>> from npn_proofs.strategies import tasks
        >>> @settings(database=None, deadline=None, max_examples=5)
        ... @given(tasks(types=["boolean"], gates=["and", "or"], monotone=True))
        ... def test_ones_fire(task):
        ...     assert task.oracle([1] * len(task.target.inputs)) == 1
        >>> test_ones_fire()
    """
    return class_strategy(Targets.of(types, gates, monotone, min_inputs, max_inputs, sample))


def every_task(
    *,
    max_inputs: int,
    types: Sequence[str] = ("boolean",),
    gates: Sequence[str] = ("threshold",),
    monotone: bool = False,
    min_inputs: int = 1,
    sample: str = "table",
) -> Sequence[Task]:
    """Every boolean function of a class of trees, each once and with its whole table as the sample.

    Constants are among them, and so are functions that leave some inputs unread.

    Args:
        max_inputs: The most inputs: up to 5, or up to 6 for ANDs and ORs alone.
        types, sample: Only their defaults will do. They are here so that one class serves both.
        gates, monotone, min_inputs: As for `tasks`.

    Example:
        >>> from npn_proofs.strategies import every_task
        >>> len(every_task(min_inputs=4, max_inputs=4))
        1978
    """
    return EveryTask(Targets.of(types, gates, monotone, min_inputs, max_inputs, sample))


def every_function(*, max_inputs: int, monotone: bool = False) -> Sequence[Task]:
    """Every boolean function, tree or not, each once and with its whole table as the sample.

    A task's `target.is_nonoverlapping` says whether any nonoverlapping network computes it.

    Args:
        max_inputs: The most inputs: up to 4, or up to 5 for monotone functions.
        monotone: Whether to keep only those whose label never falls as an input rises.

    Example:
        >>> from npn_proofs.strategies import every_function
        >>> every = every_function(max_inputs=2)
        >>> [task.labels.tolist() for task in every if not task.target.is_nonoverlapping]
        [[0, 1, 1, 0], [1, 0, 0, 1]]
    """
    trees = Targets.of(["boolean"], ["threshold"], monotone, 1, max_inputs, "table")
    return EveryTask(replace(trees, may_overlap=True))
