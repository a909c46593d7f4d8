"""Checking that labelled rows rule out every nonoverlapping network. No learner is involved."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from fractions import Fraction
from itertools import combinations
from typing import Any, TypeAlias

import numpy as np

from npn.data.containers import as_table
from npn.errors import Evidence
from npn.separability.perceptron import Conflict, fit_perceptron

MAX_BLOCK = 10

Row: TypeAlias = Sequence[Fraction | int]
Answers: TypeAlias = Sequence[tuple[Row, int]]


def check_evidence(evidence: Evidence) -> bool:
    """Whether these rows and labels show that no nonoverlapping network gives them all.

    They do if one input pushes both ways. They also do if, of the inputs that vary, no group acts
    through a single bit and no one unit fits: a network would have to offer one or the other.
    """
    return rules_out(list(zip(evidence.rows, evidence.labels, strict=True)))


def rules_out(answers: Answers) -> bool:
    block = varying_columns(answers)
    if any(pushes_both_ways(answers, column) for column in block):
        return True
    if not 0 < len(block) <= MAX_BLOCK:
        return False
    if not all(needs_two_bits(answers, group) for group in groups(answers)):
        return False
    table = as_table(np.array([[row[k] for k in block] for row, _ in answers], dtype=object))
    labels = np.array([label for _, label in answers], np.bool_)
    return isinstance(fit_perceptron(table, labels, "unit"), Conflict)


def varying_columns(answers: Answers) -> list[int]:
    columns = zip(*(row for row, _ in answers), strict=True)
    return [k for k, values in enumerate(columns) if len(set(values)) > 1]


def groups(answers: Answers) -> Iterator[tuple[int, ...]]:
    """Each set of inputs that a hidden unit could read. On two values, one input needs none."""
    block = varying_columns(answers)
    for size in range(1, len(block)):
        for group in combinations(block, size):
            if size > 1 or len({row[group[0]] for row, _ in answers}) > 2:
                yield group


def pushes_both_ways(answers: Answers, column: int) -> bool:
    contrasts = list(_contrasts(answers, [column]))
    rises = any(min(negative) < max(positive) for negative, positive in contrasts)
    return rises and any(max(negative) > min(positive) for negative, positive in contrasts)


def needs_two_bits(answers: Answers, group: Collection[int]) -> bool:
    """Whether some values of the group are the lower side in one context, the higher in another.

    The rest of a network moves one way with a hidden unit's output, so that unit would have to be
    both on and off at those values.
    """
    lower: set[Row] = set()
    higher: set[Row] = set()
    for negative, positive in _contrasts(answers, group):
        lower |= negative
        higher |= positive
    return not lower.isdisjoint(higher)


def _contrasts(answers: Answers, group: Collection[int]) -> Iterator[tuple[set[Any], set[Any]]]:
    """Wherever the group alone changes the label: its values in negative and in positive rows."""
    sides: dict[Row, tuple[set[Row], set[Row]]] = defaultdict(lambda: (set(), set()))
    for row, label in answers:
        context = tuple(value for k, value in enumerate(row) if k not in group)
        sides[context][label].add(tuple(row[k] for k in group))
    return (both for both in sides.values() if all(both))
