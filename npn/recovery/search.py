"""From a subject to a rule: an exact one if that is found, and else the best small one.

- `exact` learns from what is known, challenges the result (`challenge`), and repeats.
- `cases` learns one truth: it refines the levels, learns a tree, or splits on a condition.
- `vocabulary` holds the conditions so far. `tracing` and `planes` find sums and ratios.
- `ladders` puts a column's bands in order, and `step_tree` runs the default learner on them.
- `simplify`, `points`, `sums` and `phrasing` write the result as its author would.
- `classes` makes one rule of several classes.
- `approximate` grows rules of last resort, and `contest` chooses among them.
"""

from __future__ import annotations

from contextlib import suppress
from dataclasses import dataclass

import numpy as np

from npn.data.codes import WideRows
from npn.deadline import no_time_limit, seconds_left, time_limit
from npn.errors import Undecided
from npn.model.conditions import ALWAYS, NEVER
from npn.model.rule.rule import Rule
from npn.recovery.answers import Answers, NotExact
from npn.recovery.classes import Listing
from npn.recovery.contest import Contest
from npn.recovery.exact import ExactSearch
from npn.recovery.likeness import rows_like
from npn.recovery.subject import Subject

APPROXIMATE_SIZE = 40
"""The most that an approximation has, unless a size is given."""

_ROWS_TO_APPROXIMATE = 15_000
_MOST_SAMPLE_ROWS = 20_000  # that an approximation learns from
_EXACT_SHARE = 0.8  # of the queries
_EXACT_QUERIES = 100_000  # where the budget would allow more
_FEW_ROWS, _FEW_PARTS = 600, 12  # for the rule that is there even if the time is up
_THRIFTS = (np.inf, 0.4, 0)
_INSTANT = 1e-9  # seconds


@dataclass(frozen=True)
class Found:
    rule: Rule
    doubt: str | None
    """Why it is only approximate, if it is."""


def search(subject: Subject, sample: WideRows, max_size: int | None) -> Found:
    """Raises `Undecided` only if the sample itself cannot be labelled."""
    random = np.random.default_rng(0)  # seeded, so that every run asks the same
    subject.ask(sample)
    budget = min(_EXACT_SHARE * subject.queries_left, _EXACT_QUERIES)
    answers = Answers(subject, len(subject.known()[0]) + budget)
    exact = ExactSearch(answers, sample, random)
    try:
        with time_limit(_share_of_the_time(0.7)):
            listing = exact.run()
        if max_size is None or listing.size <= max_size:
            ties = "the oracle rounds floats on rows that tie with a bound"
            return Found(_rule(subject, listing), ties if answers.overruled else None)
        doubt = f"the exact rule that was found has the size {listing.size}"
    except (NotExact, Undecided) as reason:
        doubt = str(reason)
    listing = _approximation(subject, sample, max_size, exact.latest, random)
    return Found(_rule(subject, listing), doubt)


def _approximation(
    subject: Subject,
    sample: WideRows,
    max_size: int | None,
    nearly_exact: Listing | None,
    random: np.random.Generator,
) -> Listing:
    """The rule with the fewest errors for its size, on rows that it was not grown from."""
    limit = APPROXIMATE_SIZE if max_size is None else max_size
    rows = random.permutation(sample)[:_MOST_SAMPLE_ROWS]
    count = int(min(_ROWS_TO_APPROXIMATE, subject.queries_left))
    with suppress(Undecided), time_limit(_share_of_the_time(0.4)):
        for part in np.array_split(rows_like(subject.scales, sample, count, random), 24):
            subject.ask(part)
            rows = np.concatenate([rows, part])
    with no_time_limit():  # this much is brief, and without it there would be no answer
        rows = random.permutation(rows)
        classes = subject.ask(rows)
        few = Contest(subject.scales, rows[:_FEW_ROWS], classes[:_FEW_ROWS], min(limit, _FEW_PARTS))
        contest = Contest(subject.scales, rows, classes, limit)
        contest.enter(few.best_tree(np.inf))
        if nearly_exact is not None:
            contest.enter(nearly_exact)
    with suppress(Undecided):
        if nearly_exact is not None:
            contest.enter(contest.simplified(nearly_exact))
        for thrift in _THRIFTS:
            contest.enter(contest.best_tree(thrift))
    return contest.winner()


def _share_of_the_time(share: float) -> float:
    return max(share * seconds_left(), _INSTANT)


def _rule(subject: Subject, listing: Listing) -> Rule:
    fields, outcomes = tuple(scale.field for scale in subject.scales), subject.outcomes
    if not listing.cases and list(outcomes) == [False, True]:
        listing = Listing(((ALWAYS if listing.otherwise else NEVER, 1),), 0)
    cases = tuple((condition, outcomes[number]) for condition, number in listing.cases)
    return Rule(fields, cases, outcomes[listing.otherwise])
