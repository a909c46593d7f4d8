"""The rounds of the default learner: find rows that the draft gets wrong, and mend it."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import TypeAlias

import numpy as np

from npn.data.codes import Codes
from npn.data.table import Bits, Table
from npn.learner.frugal import probes
from npn.learner.frugal.cut_offs import sharpen_cut_offs
from npn.learner.frugal.draft import Draft
from npn.learner.frugal.simplify import simplified
from npn.learner.frugal.stuck import split_or_refuse
from npn.learner.problem import Problem
from npn.network.model import Network
from npn.network.parts import Input
from npn.network.tidy import tidy
from npn.oracles.membership import MembershipOracle

ROUNDS_BEYOND_THE_SAMPLE = 24

Teacher: TypeAlias = Callable[[Network], Codes]
"""Gives rows on which a network is wrong, or none if it is right everywhere."""


@dataclass(frozen=True, kw_only=True)
class Frugal:
    """A method of learning."""

    refine: bool = False
    teacher: Teacher | None = None

    def __call__(self, first: Problem, inputs: Sequence[Input]) -> Network:
        random, oracle = np.random.default_rng(0), first.oracle
        after_sample, table = len(oracle), first.values(first.sample)
        batch = 32 + 2 * len(first)

        def some(rows: Codes) -> Codes:
            return rows[np.sort(random.permutation(len(rows))[:batch])]

        classes = [some(first.sample[first.labels == label])[: batch // 2] for label in (0, 1)]
        last_resort = partial(split_or_refuse, first, random)
        draft = Draft(
            first, np.concatenate(classes), random, last_resort, splits_early=bool(self.teacher)
        )
        if self.refine and not all(map(len, classes)):
            probes.ask_about_corners(first, random)
        rounds_left = ROUNDS_BEYOND_THE_SAMPLE
        pinned: set[frozenset[str]] = set()
        probed = None
        while True:
            wrong = first.sample[draft.predict(table) != first.labels]
            if not len(wrong) and rounds_left:
                if probed != (read := draft.root.leaves.tobytes()):
                    probes.ask_about_unread_inputs(draft, first, random, one_by_one=self.refine)
                    probed = read
                wrong = disagreements(draft.predict, oracle, after_sample, at_most=4 * batch)
                rounds_left -= bool(len(wrong))
                if not len(wrong) and probes.pin_boundaries(draft, pinned, random):
                    rounds_left -= 1
                    continue
            if not len(wrong):
                if self.refine:
                    sharpen_cut_offs(draft, table)
                network = tidy(inputs, draft.units())
                if self.teacher is None or not len(wrong := self.teacher(network)):
                    return simplified(network)
                rounds_left = ROUNDS_BEYOND_THE_SAMPLE
            draft.mend(some(wrong))


def disagreements(
    predict: Callable[[Table], Bits], oracle: MembershipOracle, start: int, at_most: float
) -> Codes:
    """Rows on which the oracle has answered otherwise, from its answer numbered `start` on."""
    found = [oracle.codebook.rows([])]
    for rows, labels in oracle.answers(start):
        found.append(rows[predict(oracle.codebook.decode(rows)) != labels])
        if sum(map(len, found)) >= at_most:
            break
    return np.concatenate(found)
