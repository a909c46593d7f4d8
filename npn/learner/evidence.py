"""Checking that labelled rows rule out every nonoverlapping network. No learner is involved."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from fractions import Fraction
from itertools import combinations
from typing import NamedTuple, TypeAlias

import numpy as np

from npn.data.containers import sample_of
from npn.errors import Evidence
from npn.separability.certificate import Conflict
from npn.separability.perceptron import fit_perceptron

MAX_BLOCK = 10
"""The most inputs that may vary in evidence of the second kind, since every group is tried."""

Values: TypeAlias = tuple[Fraction | int, ...]
Answers: TypeAlias = Sequence[tuple[Values, int]]
"""Rows, each with its label."""


def check_evidence(evidence: Evidence) -> bool:
    """Check, without the learner, that no nonoverlapping network gives these rows their labels.

    Two kinds of evidence are accepted:

    1. An input pushes both ways: with all else fixed, raising it turns the label on in one pair of
       rows, and off in another.
    2. At most ten inputs vary; no one unit over them fits, and no group of them acts through a
       single bit. A network would have to offer one or the other.

    Args:
        evidence: The rows and labels, usually the `evidence` of a `NotRepresentable`. Whether they
            are a black box's true answers is not checked.

    Returns:
        True if they are evidence of either kind. False does not mean that a network exists.

    Example:
        >>> import npn
        >>> rows = ((0, 0), (0, 1), (1, 0), (1, 1))
        >>> npn.check_evidence(npn.Evidence(names=("a", "b"), rows=rows, labels=(0, 1, 1, 0)))
        True
        >>> npn.check_evidence(npn.Evidence(names=("a", "b"), rows=rows, labels=(0, 1, 1, 1)))
        False
    """
    return rules_out(list(zip(evidence.rows, evidence.labels, strict=True)))


def rules_out(answers: Answers) -> bool:
    """`check_evidence`, for rows without names."""
    block = varying_columns(answers)
    if any(pushes_both_ways(answers, column) for column in block):
        return True
    if not 0 < len(block) <= MAX_BLOCK:
        return False
    if not all(needs_two_bits(answers, group) for group in _groups(answers, block)):
        return False
    rows = np.array([[row[k] for k in block] for row, _ in answers], dtype=object)
    labels = np.array([bool(label) for _, label in answers])
    return isinstance(fit_perceptron(sample_of(rows).table(), labels, "unit"), Conflict)


def varying_columns(answers: Answers) -> list[int]:
    """The *block*: the columns in which the rows are not all the same."""
    columns = zip(*(row for row, _ in answers), strict=True)
    return [k for k, values in enumerate(columns) if len(set(values)) > 1]


def _groups(answers: Answers, block: Sequence[int]) -> Iterator[tuple[int, ...]]:
    """Each part of the block that a hidden unit could read.

    A lone input with two values is left out: a unit over it alone would only copy or negate it.
    """
    for size in range(1, len(block)):
        for group in combinations(block, size):
            is_lone_bit = size == 1 and len({row[group[0]] for row, _ in answers}) <= 2
            if not is_lone_bit:
                yield group


def pushes_both_ways(answers: Answers, column: int) -> bool:
    """Whether raising this column alone turns the label on somewhere, and off somewhere."""
    contrasts = _contrasts(answers, [column])
    rises = any(min(each.negative) < max(each.positive) for each in contrasts)
    falls = any(max(each.negative) > min(each.positive) for each in contrasts)
    return rises and falls


def needs_two_bits(answers: Answers, group: Collection[int]) -> bool:
    """Whether the rows show that no hidden unit reads just this group of columns.

    They do if some values of the group are on the negative side of one contrast, and on the
    positive side of another. The rest of a network moves one way with a hidden unit's output, so
    that unit would have to be both on and off at those values.
    """
    negative: set[Values] = set()
    positive: set[Values] = set()
    for contrast in _contrasts(answers, group):
        negative |= contrast.negative
        positive |= contrast.positive
    return not negative.isdisjoint(positive)


class _Contrast(NamedTuple):
    """Rows that agree outside a group of columns: the group's values in those of each label."""

    negative: set[Values]
    positive: set[Values]


def _contrasts(answers: Answers, group: Collection[int]) -> list[_Contrast]:
    """A contrast for each setting of the other columns at which the group changes the label."""
    by_rest: dict[Values, _Contrast] = defaultdict(lambda: _Contrast(set(), set()))
    for row, label in answers:
        rest = tuple(value for k, value in enumerate(row) if k not in group)
        side = by_rest[rest].positive if label else by_rest[rest].negative
        side.add(tuple(row[k] for k in group))
    return [each for each in by_rest.values() if each.negative and each.positive]
