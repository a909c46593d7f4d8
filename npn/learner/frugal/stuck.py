"""A problem that no unit fits and no guess splits: show that it is no network, or split it."""

from __future__ import annotations

from dataclasses import replace
from itertools import combinations

import numpy as np

from npn.data.codes import Codes
from npn.errors import Undecided
from npn.learner.decomposition import Decomposition
from npn.learner.events import ignore
from npn.learner.evidence import MAX_BLOCK, needs_two_bits
from npn.learner.frugal.draft import Draft
from npn.learner.paper.candidates import find_decomposition, repaired_candidates
from npn.learner.problem import Problem, at_ends, setting
from npn.learner.refusal import refuse, rounding_note
from npn.separability.perceptron import Conflict, fit_perceptron

_SMALL = 7
_ROWS = 128
_TRIES = 3


class _Stuck(Exception):
    def __init__(self, problem: Problem, justifying: Codes) -> None:
        self.problem, self.justifying = problem, justifying


def split_or_refuse(
    first: Problem, random: np.random.Generator, problem: Problem, justifying: Codes
) -> Decomposition:
    found = None
    if len(problem) <= _SMALL:
        found = find_decomposition(problem, justifying, repaired_candidates)
    if found is None:
        _refuse_if_an_input_turns(problem, justifying)
        for _ in range(_TRIES):
            block = _smallest_block(replace(first, observer=ignore), random, problem, justifying)
            if len(block.problem) <= MAX_BLOCK and (rows := _case_against(block)) is not None:
                refuse(problem.oracle, rows, note=rounding_note(problem))
        found = find_decomposition(problem, justifying, repaired_candidates)
    if found is None:
        raise Undecided(
            f"{len(problem)} inputs neither split into smaller groups nor fit one unit, so the "
            "target is probably no nonoverlapping network; but no small proof of that was found"
        )
    return found


def _refuse_if_an_input_turns(problem: Problem, justifying: Codes) -> None:
    """Every variable rises at its justifying row, so one row at which it falls is enough."""
    rows, labels = problem.sample[-_ROWS:], problem.labels[-_ROWS:]
    for i, rising in enumerate(np.stack(at_ends(problem, justifying), axis=1)):
        moved = setting(rows, i, np.where(labels, problem.high[i], problem.low[i]))
        for row in np.flatnonzero(problem.f(moved) != labels)[:1]:
            refuse(problem.oracle, problem.widen(np.stack([*rising, rows[row], moved[row]])))


def _smallest_block(
    first: Problem, random: np.random.Generator, problem: Problem, justifying: Codes
) -> _Stuck:
    """Fix variables for as long as what is left still gets the learner stuck."""
    block, failures = _Stuck(problem, justifying), 0
    while failures < 3 * min(len(block.problem), 12):
        problem, size = block.problem, len(block.problem)
        picks = random.integers(len(problem.sample), size=(_ROWS, size))
        rows = np.concatenate(
            [problem.sample[-4 * _ROWS :], np.take_along_axis(problem.sample, picks, 0)]
        )
        is_fixed = random.permutation(size) < max(size // (2 + failures), 1)
        rows = problem.widen(np.where(is_fixed, random.choice(block.justifying), rows))
        try:
            Draft(first, rows, random, _give_up)
            failures += 1
        except _Stuck as smaller:
            block, failures = smaller, 0
    return block


def _give_up(problem: Problem, justifying: Codes) -> Decomposition:
    _refuse_if_an_input_turns(problem, justifying)
    is_small = len(problem) <= _SMALL
    if (
        not is_small
        or (found := find_decomposition(problem, justifying, repaired_candidates)) is None
    ):
        raise _Stuck(problem, justifying)
    return found


def _case_against(block: _Stuck) -> Codes | None:
    """Rows that no unit fits, and for each group rows on which equation (2) fails."""
    problem, positions = block.problem, range(len(block.problem))
    conflict = fit_perceptron(problem.values(problem.sample), problem.labels, "unit")
    if not isinstance(conflict, Conflict):
        return None
    rows = problem.sample[sorted(conflict.multipliers)]
    for group in (g for size in positions[1:] for g in combinations(positions, size)):
        a, members = block.justifying[group[0]], np.isin(positions, group)
        found = Decomposition(problem, group[0], a, members)
        answers = list(zip(rows.tolist(), problem.f(rows).tolist(), strict=True))
        if found.is_trivial() or needs_two_bits(answers, group):
            continue
        if (row := found.first_violation()) is None:
            return None
        b = problem.sample[[row]]
        ends = [setting(a[None], found.i, end[found.i]) for end in (problem.low, problem.high)]
        rows = np.concatenate([rows, b, found.collapsed(b), np.where(members, b, a), *ends])
    return problem.widen(rows)
