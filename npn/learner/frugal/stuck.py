"""A problem that no unit fits and no guess splits: show that it is no network, or split it.

Either the guesses were unlucky, and the paper's search will find a split; or the target is no
nonoverlapping network. That search is dear on many variables, and its failure is nothing that a
user could check. So on a large problem, evidence against every network is looked for first.
"""

from __future__ import annotations

from collections.abc import Iterator
from itertools import combinations
from typing import NamedTuple

import numpy as np

from npn.data.codes import WideRows
from npn.data.table import first_true
from npn.errors import Undecided
from npn.learner.decomposition import Decomposition
from npn.learner.events import ignore
from npn.learner.evidence import MAX_BLOCK, needs_two_bits
from npn.learner.frugal.draft import Draft
from npn.learner.paper.candidates import find_decomposition, repaired_candidates
from npn.learner.problem import NarrowRows, Problem, at_ends, setting
from npn.learner.refusal import refuse, rounding_note
from npn.separability.certificate import Conflict
from npn.separability.perceptron import fit_perceptron

_CHEAP_TO_SEARCH = 7  # variables
_ROWS_TO_TURN = 128  # on so many of the latest examples, each variable is tried the other way
_SEARCHES_FOR_A_BLOCK = 3

# An attempt to shrink a block learns from its latest examples, and from new rows.
_LATEST_ROWS = 512
_SHUFFLED_ROWS = 128
# Shrinking ends after so many vain attempts in a row.
_FAILURES_PER_VARIABLE = 3
_MOST_FAILURES = 36


class _Block(NamedTuple):
    """A problem on which the learner is stuck."""

    problem: Problem
    justifying: NarrowRows


class _Stuck(Exception):
    """Ends the growth of a trial draft."""

    def __init__(self, block: _Block) -> None:
        self.block = block


def split_or_refuse(
    random: np.random.Generator, problem: Problem, justifying: NarrowRows
) -> Decomposition:
    """The draft's last resort.

    Raises `NotRepresentable` with evidence, or `Undecided` if there is neither that nor a split.
    """
    found = _search_if_cheap(problem, justifying)
    if found is not None:
        return found
    _refuse_if_an_input_turns(problem, justifying)
    for _ in range(_SEARCHES_FOR_A_BLOCK):
        evidence = _evidence_from(_shrunk(_Block(problem, justifying), random))
        if evidence is not None:
            refuse(problem.oracle, evidence, note=rounding_note(problem))
    found = find_decomposition(problem, justifying, repaired_candidates)
    if found is None:
        raise Undecided(
            f"{len(problem)} inputs neither split into smaller groups nor fit one unit, so the "
            "target is probably no nonoverlapping network; but no small proof of that was found"
        )
    return found


def _search_if_cheap(problem: Problem, justifying: NarrowRows) -> Decomposition | None:
    if len(problem) > _CHEAP_TO_SEARCH:
        return None
    return find_decomposition(problem, justifying, repaired_candidates)


def _refuse_if_an_input_turns(problem: Problem, justifying: NarrowRows) -> None:
    """Look for a row at which the label falls as a variable rises.

    It rises with each variable at the justifying row, so that input would push both ways.
    """
    rows, labels = problem.sample[-_ROWS_TO_TURN:], problem.labels[-_ROWS_TO_TURN:]
    off, on = at_ends(problem, justifying)
    for i in range(len(problem)):
        # Raising x_i in a positive row, or lowering it in a negative one, should change nothing.
        pushed = setting(rows, i, np.where(labels, problem.high[i], problem.low[i]))
        row = first_true(problem.f(pushed) != labels)
        if row is not None:
            refuse(problem.oracle, problem.widen(np.stack([off[i], on[i], rows[row], pushed[row]])))


def _shrunk(block: _Block, random: np.random.Generator) -> _Block:
    """Fix variables of the block for as long as what is left still gets the learner stuck.

    Each attempt fixes a random half of them, or fewer after failures, and grows a draft on the
    rest. If that gets stuck too, it does so on a smaller block.
    """
    failures = 0
    while failures < min(_FAILURES_PER_VARIABLE * len(block.problem), _MOST_FAILURES):
        problem = block.problem
        shuffled = problem.shuffled_rows(_SHUFFLED_ROWS, random)
        rows = np.concatenate([problem.sample[-_LATEST_ROWS:], shuffled])
        fixed_count = max(len(problem) // (2 + failures), 1)
        is_fixed = random.permutation(len(problem)) < fixed_count
        fixed_at = random.choice(block.justifying)  # on a boundary, so the rest may still matter
        trial_rows = problem.widen(np.where(is_fixed, fixed_at, rows))
        try:
            Draft(problem.oracle, ignore, trial_rows, random, last_resort=_split_or_give_up)
        except _Stuck as stuck:
            block, failures = stuck.block, 0
        else:
            failures += 1
    return block


def _split_or_give_up(problem: Problem, justifying: NarrowRows) -> Decomposition:
    """The last resort of a trial draft."""
    _refuse_if_an_input_turns(problem, justifying)
    found = _search_if_cheap(problem, justifying)
    if found is None:
        raise _Stuck(_Block(problem, justifying))
    return found


def _evidence_from(block: _Block) -> WideRows | None:
    """Rows that no one unit fits, and for each group of variables, rows that need two bits of it.

    Together they are the second kind of evidence that `check_evidence` accepts. `None` if the
    block is too large for that, or fits a unit or splits after all.
    """
    problem = block.problem
    if len(problem) > MAX_BLOCK:
        return None
    conflict = fit_perceptron(problem.values(problem.sample), problem.labels, "unit")
    if not isinstance(conflict, Conflict):
        return None
    rows = problem.sample[conflict.rows]
    for group in _proper_subsets(len(problem)):
        i = group[0]
        found = Decomposition(problem, i, block.justifying[i], problem.subset(*group))
        answers = list(zip(map(tuple, rows.tolist()), problem.f(rows).tolist(), strict=True))
        if found.is_trivial() or needs_two_bits(answers, group):
            continue
        violation = found.first_violation()
        if violation is None:
            return None
        rows = np.concatenate([rows, _rows_against(found, problem.sample[[violation]])])
    return problem.widen(rows)


def _proper_subsets(size: int) -> Iterator[tuple[int, ...]]:
    for count in range(1, size):
        yield from combinations(range(size), count)


def _rows_against(found: Decomposition, b: NarrowRows) -> NarrowRows:
    """All the rows that went into finding that equation (2) fails on the one row `b`."""
    problem, i, a = found.problem, found.i, found.justifying[None]
    collapsed = found.collapsed(b)
    shows_the_bit = found.inner_rows(b)
    a_low, a_high = setting(a, i, problem.low[i]), setting(a, i, problem.high[i])
    return np.concatenate([b, collapsed, shows_the_bit, a_low, a_high])
