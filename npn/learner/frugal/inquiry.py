"""Searches that pause at each question, so that many can share a call of the oracle.

A call of a black box with many inputs costs far more than a few further rows do.
"""

from __future__ import annotations

from collections.abc import Callable, Generator, Iterable
from typing import TypeAlias, TypeVar

import numpy as np

from npn.data.codes import WideRows
from npn.data.table import Bits
from npn.learner.problem import NarrowRows, Problem, in_one_call
from npn.oracles.membership import MembershipOracle

_Found = TypeVar("_Found")
_Subject = TypeVar("_Subject")

Inquiry: TypeAlias = Generator[WideRows, None, _Found]
"""It yields rows whose labels it needs, and is resumed once the oracle knows them."""


def labels_of(
    problem: Problem, first: NarrowRows, second: NarrowRows
) -> Inquiry[tuple[Bits, Bits]]:
    """`in_one_call`, which first waits for the questions of other inquiries."""
    batches = problem.widen(first), problem.widen(second)
    yield np.concatenate(batches)
    return in_one_call(problem.oracle, *batches)


def alone(inquiry: Inquiry[_Found]) -> _Found:
    """What it finds without waiting for others. It then calls the oracle itself."""
    try:
        while True:
            next(inquiry)
    except StopIteration as end:
        found: _Found = end.value
        return found


def side_by_side(
    oracle: MembershipOracle,
    inquire: Callable[[_Subject], Inquiry[list[_Subject]]],
    subjects: Iterable[_Subject],
) -> None:
    """Inquire into all these subjects at once, and into those that each inquiry returns."""
    running = list(map(inquire, subjects))
    while running:
        paused, questions = [], []
        while running:
            inquiry = running.pop()
            try:
                questions.append(next(inquiry))
                paused.append(inquiry)
            except StopIteration as end:
                running += map(inquire, end.value)
        if questions:
            oracle(np.concatenate(questions))
        running = paused
