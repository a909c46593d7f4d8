"""The phases of the default learner, each of which finds where the draft is wrong and mends it."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import TypeAlias

import numpy as np

from npn.data.codes import WideRows
from npn.data.labels import is_one_class
from npn.data.table import Bits
from npn.errors import OracleError, Undecided
from npn.learner.events import Challenge, Challenged
from npn.learner.frugal import probes
from npn.learner.frugal.cut_offs import sharpen_cut_offs
from npn.learner.frugal.draft import Draft
from npn.learner.frugal.simplify import simplified
from npn.learner.frugal.stuck import split_or_refuse
from npn.learner.method import Method
from npn.learner.problem import Problem
from npn.model.network.network import Network
from npn.model.network.tidy import tidy
from npn.model.units import Input
from npn.oracles.black_box import Unreliable

ROUNDS_BEYOND_THE_SAMPLE = 24
"""How often the draft may change for rows outside the sample. Each change brings new answers, which
may call for another, so without a limit this need not end."""

CHALLENGES = 2
"""How often a draft is challenged at most. One that passes is not challenged again."""

# How many rows the draft is given at a time.
_LEAST_BATCH = 32
_BATCH_PER_COLUMN = 2

_BATCHES_TO_CHOOSE_FROM = 4  # the search for disagreements stops once it has so many

Teacher: TypeAlias = Callable[[Network], WideRows | None]
"""Gives rows on which a network is wrong, or `None` if it is right everywhere."""


@dataclass(frozen=True, kw_only=True)
class Frugal(Method):
    """The default method. This package's docstring explains it."""

    refine: bool = False
    """Whether to pin boundaries between the values of the sample, too."""
    teacher: Teacher | None = None
    """With one, learning goes on until the network is right on every row."""

    @property
    def asks_between_values(self) -> bool:
        return self.refine

    def __call__(self, first: Problem, inputs: Sequence[Input]) -> Network:
        run = _Run(self, first)  # makes the first draft
        while True:
            run.improve(run.mend_disagreements, run.pin_boundaries)
            network = run.write_out(inputs)
            if not run.mend_counterexample(network):
                break
        network = simplified(network)
        return network if self.teacher else run.challenge(network)


class _Run:
    """The draft, and what the phases remember. A phase that returns True has changed the draft."""

    def __init__(self, method: Frugal, first: Problem) -> None:
        self._method = method
        self._first = first
        self._table = first.values(first.sample)
        self._after_sample = first.oracle.answer_count
        self._batch_size = _LEAST_BATCH + _BATCH_PER_COLUMN * len(first)
        self._random = np.random.default_rng(0)  # seeded, so that every run asks the same
        self._read_when_probed: Bits | None = None
        self._pinned: set[probes.Wiring] = set()
        self._challenge = Challenge(rows=0, errors=0)
        self._draft = self.first_draft()

    def first_draft(self) -> Draft:
        """Grow a draft from half a batch of each label, so that a rare one is seen at once."""
        first = self._first
        halves = [
            self._batch_of(first.sample[first.labels == label])[: self._batch_size // 2]
            for label in (False, True)
        ]
        draft = Draft(
            first.oracle,
            first.observer,
            np.concatenate(halves),
            self._random,
            last_resort=partial(split_or_refuse, self._random),
            splits_early=self._method.teacher is not None,
            may_hurry=True,
        )
        if self._method.refine and is_one_class(first.labels):
            probes.ask_about_corners(first, self._random)
        return draft

    def improve(self, *phases: Callable[[], bool]) -> bool:
        """Fit the sample and run the phases, and start again whenever one changes the draft."""
        rounds = 0
        self.fit_the_sample()
        while rounds < ROUNDS_BEYOND_THE_SAMPLE:
            self.probe_unread_inputs()
            if not any(phase() for phase in phases):
                break
            rounds += 1
            self.fit_the_sample()
        return rounds > 0

    def fit_the_sample(self) -> None:
        """Mend the draft until it gives every row of the sample its label."""
        while True:
            is_wrong = self._draft.predict(self._table) != self._first.labels
            if not is_wrong.any():
                return
            self._draft.mend(self._batch_of(self._first.sample[is_wrong]))

    def probe_unread_inputs(self) -> None:
        """Ask about the inputs that the draft ignores, once for each set of such inputs.

        This only asks. If an answer shows that one matters, the next phase finds that answer.
        """
        read = self._draft.root.leaves
        if self._read_when_probed is None or (read != self._read_when_probed).any():
            probes.ask_about_unread_inputs(
                self._draft, self._first, self._random, one_by_one=self._method.refine
            )
            self._read_when_probed = read.copy()

    def mend_disagreements(self) -> bool:
        """Test the draft on all answers outside the sample, which are paid for already."""
        wrong = self._first.oracle.disagreements(
            self._draft.predict,
            since=self._after_sample,
            enough=_BATCHES_TO_CHOOSE_FROM * self._batch_size,
        )
        if not len(wrong):
            return False
        self._draft.mend(self._batch_of(wrong))
        return True

    def pin_boundaries(self) -> bool:
        """Refit each unit over numbers to examples next to its boundary, once for each wiring."""
        return probes.pin_boundaries(self._draft, self._pinned, self._random)

    def write_out(self, inputs: Sequence[Input]) -> Network:
        """The draft as a network, with its cut-offs as sharp as the method may make them."""
        if self._method.refine:
            sharpen_cut_offs(self._draft, self._table)
        return tidy(inputs, self._draft.units())

    def mend_counterexample(self, network: Network) -> bool:
        """Show the network to the teacher, if there is one, and mend what that finds wrong."""
        teacher = self._method.teacher
        wrong = None if teacher is None else teacher(network)
        if wrong is None:
            return False
        self._draft.mend(self._batch_of(wrong))
        return True

    def challenge(self, network: Network) -> Network:
        """Try to show the finished network wrong, and learn from the rows that do.

        Those may lead to a refusal. But they never leave the run undecided: if the queries or the
        time run out, the oracle fails on those rows, or the draft gets stuck, `network` stands,
        and the observer is told why.
        """
        phases = self.split_off_gates, self.mend_disagreements, self.pin_boundaries
        try:
            has_changed = self.improve(*phases)
            for _ in range(CHALLENGES):
                if self.passes_a_challenge():
                    break
                has_changed |= self.improve(*phases)
            if has_changed:
                network = simplified(self.write_out(network.inputs))
        except Undecided as reason:
            self._challenge = replace(self._challenge, cut_short=str(reason))
        self._first.observer(Challenged(self._first, self._challenge))
        return network

    def split_off_gates(self) -> bool:
        """Give a unit of its own to each sum over numbers that a bit only switches on or off."""
        return probes.split_off_gates(self._draft)

    def passes_a_challenge(self) -> bool:
        """Ask about rows that are chosen to show the draft wrong. The oracle keeps the answers."""
        oracle, so_far = self._first.oracle, self._challenge
        known = oracle.answer_count
        try:
            oracle(probes.challenging_rows(self._draft, self._first, self._random))
        except Unreliable:
            raise
        except OracleError as error:  # these rows are odd, and nothing that is promised needs them
            raise Undecided(str(error)) from error
        errors = len(oracle.disagreements(self._draft.predict, since=known))
        self._challenge = Challenge(
            rows=so_far.rows + oracle.answer_count - known, errors=so_far.errors + errors
        )
        return not errors

    def _batch_of(self, rows: WideRows) -> WideRows:
        """A random few of the rows, in their order. Mending those often mends the others too."""
        chosen = self._random.permutation(len(rows))[: self._batch_size]
        return rows[np.sort(chosen)]
