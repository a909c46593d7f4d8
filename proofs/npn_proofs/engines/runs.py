"""Claims that run code. Ours share their cases, and so the learner's runs."""

from __future__ import annotations

import math
import time
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from contextlib import ExitStack, suppress
from dataclasses import replace
from itertools import count, islice
from typing import Any, NamedTuple, TypeVar

from hypothesis.errors import Flaky

from npn.deadline import OutOfTime
from npn_proofs.cases.kind import DrawnKind, Kind
from npn_proofs.cases.kinds import drawn_kind_of, kind_of
from npn_proofs.cases.random_tasks import tasks
from npn_proofs.cases.tasks import Tasks
from npn_proofs.cases.values import Unstorable
from npn_proofs.engines.drawing import Cases, draw_until, first_failure
from npn_proofs.engines.outcomes import MIN_CASES, Counterexample, GaveUp, Held, Outcome, Vacuous
from npn_proofs.engines.spread import EachCase, EachSize, Measure, SomeTaskCases, TaskCases
from npn_proofs.guard.chance import seed_of_case
from npn_proofs.guard.runner import Runner
from npn_proofs.guard.trial import HUNG, FaultyClaim, Trial, faulty
from npn_spec.every_task import EveryTask
from npn_spec.run_claims import RunClaim
from npn_spec.tasks import Task

T = TypeVar("T")

DRAWS_PER_CASE = 20
"""Many drawn cases repeat, or do not meet the premises."""
_SHRINK_SECONDS = 60
_SHARE_FOR_A_HANG = 0.1
"""Waiting out every hang would leave no time to shrink, so only the last gets all its time."""


class Share(NamedTuple):
    """One of several jobs that divide the drawn tasks among them."""

    number: int
    jobs: int

    def takes(self, rows: int) -> bool:
        """Tasks go by the length of their samples, so no two jobs can count the same one."""
        return rows % self.jobs == self.number


def exhaust(
    claim: RunClaim, cases: Sequence[Any], part: range | None = None, *, seed: int = 0
) -> Outcome:
    """Run the claim on a list, or on one part of it. The other parts are then other jobs."""
    part = range(len(cases)) if part is None else part
    by_inputs = Counter[int]()
    with Runner(claim) as runner:
        tally = _Tally(runner, kind_of(claim), seed, part.start)
        for case in map(cases.__getitem__, part):
            tally.run(case)
            if tally.has_stopped:
                break
            if isinstance(cases, EveryTask):
                by_inputs[len(case.target.inputs)] += 1
        if tally.failure is not None:
            return tally.counterexample()
    covered = EachCase(len(cases), tally.cases, tally.skipped + tally.silent, by_inputs)
    if isinstance(cases, EveryTask):
        covered = replace(covered, functions=cases.targets.name)
    if tally.gave_up is not None:
        return GaveUp(tally.gave_up, coverage=covered)
    if len(part) == len(cases):
        tally.refuse_silence()
    return Held(covered)


def exhaust_sizes(claim: RunClaim, sizes: Sequence[int]) -> Outcome:
    """For one of our own claims, to which every size has to give something to check."""
    tally = _Tally(Runner(claim), kind_of(claim), seed=0)
    for size in sizes:
        tally.run(size)
        if tally.has_stopped:
            return tally.counterexample() if tally.gave_up is None else GaveUp(tally.gave_up)
        if tally.silent:
            return Vacuous(f"the size {size} gave nothing to check")
    return Held(EachSize(sizes)) if sizes else Vacuous("there is no size to try")


def sample(
    claims: Sequence[RunClaim],
    first: Sequence[Any],
    seed: int,
    *,
    cases: int = MIN_CASES,
    share: Share | None = None,
) -> list[Outcome]:
    """Run the claims on the `first` cases and then on drawn ones, until each has had enough.

    With a `share`, this job takes only its own tasks, and its part of the number of `cases`.
    """
    kind = drawn_kind_of(claims[0])
    with ExitStack() as stack:
        tallies = [_Tally(stack.enter_context(Runner(claim)), kind, seed) for claim in claims]
        stack.enter_context(claims[0].as_it_was_made())  # a strategy may run the user's code too
        try:
            _draw(tallies, kind, first, seed, cases, share)
        except (FaultyClaim, OutOfTime):
            raise
        except Exception as error:  # a body's own errors never get this far
            raise faulty(
                claims[0], f"its strategy raised {type(error).__name__}: {error}"
            ) from None
        for tally in tallies:
            if tally.failure is not None:
                with suppress(OutOfTime):
                    shrink(tally.failure.case, kind.smaller, tally.still_fails)
        if share is not None:
            return [tally.outcome_of_a_share() for tally in tallies]
        return [tally.outcome(min(cases, MIN_CASES)) for tally in tallies]


def _draw(
    tallies: Sequence[_Tally],
    kind: DrawnKind[Any],
    first: Sequence[Any],
    seed: int,
    cases: int,
    share: Share | None,
) -> None:
    seen = set()
    wanted = cases if share is None else math.ceil(cases / share.jobs)

    def unfinished() -> list[_Tally]:
        return [tally for tally in tallies if not tally.has_stopped and tally.cases < wanted]

    def run_all(case: Any) -> None:
        is_taken = share is None or share.takes(len(case.sample))
        if is_taken and (key := kind.key(case)) not in seen:
            seen.add(key)
            for tally in unfinished():
                tally.run(case)

    def holds(case: object) -> bool:
        """For a kind that Hypothesis shrinks. Such a claim shares its cases with no other."""
        (tally,) = tallies
        if tally.failure is not None:
            return not tally.still_fails(case)
        run_all(case)
        return tally.failure is None

    for case in first:
        run_all(case)
    strategy, draws = kind.strategy(), DRAWS_PER_CASE * cases
    if share is not None:
        assert kind == Tasks()  # a class of targets has a strategy of its own
        strategy, seed = tasks(share.takes), seed_of_case(seed, share.number)
    if not kind.is_shrunk_by_hypothesis:
        draw_until(strategy, run_all, lambda: not unfinished(), seed, draws=draws)
        return
    try:
        first_failure(strategy, holds, lambda: not unfinished(), seed, draws=draws)
    except (OutOfTime, Flaky):
        if tallies[0].failure is None:
            raise


def shrink(case: T, smaller: Callable[[T], Iterable[T]], fails: Callable[[T], bool]) -> T:
    """Take steps to simpler cases that still fail, for as long as there is one.

    A step that has not helped seldom helps the next case. So the search goes on from where it was,
    and only then starts over.
    """
    start = 0
    while True:
        steps = islice(enumerate(smaller(case)), start, None)
        found = next((step for step in steps if fails(step[1])), None)
        if found is not None:
            start, case = found
        elif start:
            start = 0
        else:
            return case


class _Failure(NamedTuple):
    case: Any
    trial: Trial
    seed: int

    def proposed(self) -> Counterexample:
        return Counterexample(self.case, self.trial.failed, self.seed, self.trial.is_accident)


class _Tally:
    """What one claim has made of the cases so far."""

    def __init__(self, runner: Runner, kind: Kind[Any], seed: int, start: int = 0) -> None:
        """`start` is the position of its first case, where other jobs have those before it."""
        self._runner, self._kind = runner, kind
        self._seeds = (seed_of_case(seed, number) for number in count(start))
        self.cases = self.skipped = self.silent = 0
        self._measures: list[Measure] = []
        self.gave_up: str | None = None
        self.failure: _Failure | None = None
        self._smallest: _Failure | None = None
        self._shrinks_until = 0.0

    @property
    def has_stopped(self) -> bool:
        return self.failure is not None or self.gave_up is not None

    def run(self, case: object) -> None:
        seed = next(self._seeds)
        try:
            trial = self._runner(case, seed)
        except OutOfTime:
            self.gave_up = "the time ran out"
        except FaultyClaim:
            raise
        except Exception as error:  # only our own claims raise, and that refutes nothing
            self.gave_up = f"the claim's body raised {type(error).__name__}: {error}"
        else:
            self._count(case, trial, seed)

    def _count(self, case: object, trial: Trial, seed: int) -> None:
        if trial.failed:
            self.failure = self._smallest = _Failure(self._kind.kept(case), trial, seed)
            self._shrinks_until = time.monotonic() + _SHRINK_SECONDS
        elif trial.is_skipped:
            self.skipped += 1
        elif not trial.checks:
            self.silent += 1
        else:
            self.cases += 1
            if isinstance(case, Task):
                self._measures.append(Measure.of(case))

    def still_fails(self, case: object) -> bool:
        """Whether this case fails as the first did. If so, it is taken for the smallest so far."""
        assert self.failure is not None
        if time.monotonic() > self._shrinks_until:
            raise OutOfTime
        cause, seed = self.failure.trial.cause, self.failure.seed  # so chance stays as it was
        share = _SHARE_FOR_A_HANG if cause == HUNG else 1
        try:
            trial = self._runner(case, seed, share_of_time=share)
        except OutOfTime:
            raise
        except Exception:
            return False
        if trial.failed and trial.cause == cause:
            self._smallest = _Failure(self._kind.kept(case), trial, seed)
            return True
        return False

    def outcome(self, needed: int) -> Outcome:
        if self.failure is not None:
            return self.counterexample()
        has_only_tasks = self._measures and len(self._measures) == self.cases
        covered = TaskCases.of(self._measures) if has_only_tasks else Cases(self.cases)
        if self.gave_up is not None:
            return GaveUp(self.gave_up, coverage=covered if self.cases else None)
        self.refuse_silence()
        if self.cases >= needed or self.skipped or self.silent or self._runner.claim.is_ours:
            return covered.judged(needed)
        if not self.cases:
            raise faulty(self._runner.claim, "its strategy gives no case")
        few = f"its strategy gave {self.cases} distinct cases, fewer than {needed}"
        return Vacuous(f"{few}; if there are no more, give over a list of them", covered)

    def outcome_of_a_share(self) -> Outcome:
        if self.failure is not None:
            return self.counterexample()
        covered = SomeTaskCases.of(self._measures) if self._measures else None
        if self.gave_up is not None:
            return GaveUp(self.gave_up, coverage=covered)
        return (
            Vacuous("a job found no case that meets the premises")
            if covered is None
            else Held(covered)
        )

    def refuse_silence(self) -> None:
        if not self._runner.claim.is_ours and self.silent and not self.cases:
            raise faulty(self._runner.claim, f"its body yielded no check in {self.silent:,} cases")

    def counterexample(self) -> Counterexample:
        """Ours is replayed when it is judged. A user's is replayed here, in a new process."""
        assert self.failure is not None
        assert self._smallest is not None
        if self._runner.claim.is_ours:
            return Counterexample(self._smallest.case)
        if isinstance(self._smallest.case, Unstorable):
            return self._smallest.proposed()
        was_shrunk = self._smallest is not self.failure
        try:
            for each in [self._smallest, self.failure] if was_shrunk else [self.failure]:
                self._runner.start_afresh()
                stored = self._kind.from_json(self._kind.to_json(each.case))
                if (trial := self._runner(stored, each.seed)).failed:
                    return each._replace(trial=trial).proposed()
        except OutOfTime:
            return self.failure.proposed()
        doubt = " (not so in a new process: the code may keep state, or depend on chance or time)"
        first, *others = self.failure.trial.failed
        return replace(self.failure.proposed(), observed=(first + doubt, *others))
