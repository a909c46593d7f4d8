"""From a subject to a rule: an exact one if that is found, and else the best small one.

- `exact` learns from what is known, challenges the result (`challenge`), and repeats.
- `cases` learns one truth: it refines the levels, learns a tree, or splits on a condition.
- `vocabulary` holds the conditions so far. `tracing` and `planes` find sums and ratios.
- `ladders` puts a column's bands in order, and `step_tree` runs the default learner on them.
- `simplify`, `points`, `sums` and `phrasing` write the result as its author would.
- `classes` makes one rule of several classes.
- `approximate` gives the rule of last resort.
"""

from __future__ import annotations

from contextlib import suppress
from dataclasses import dataclass

import numpy as np

from npn.data.codes import WideRows
from npn.deadline import no_time_limit, seconds_left, time_limit
from npn.errors import Undecided
from npn.recovery.answers import Answers, NotExact
from npn.recovery.approximate import grown_rules, refitted
from npn.recovery.classes import Listing, simplified
from npn.recovery.exact import ExactSearch
from npn.recovery.likeness import rows_like
from npn.recovery.subject import Subject
from npn.recovery.truths import Truths
from npn.rules.model import Rule
from npn.rules.parts import ALWAYS, NEVER

APPROXIMATE_SIZE = 40
"""The most that an approximation has, unless a size is given."""

_ROWS_TO_APPROXIMATE = 15_000
_MOST_SAMPLE_ROWS = 20_000  # that an approximation learns from
_EXACT_SHARE = 0.8  # of the queries and of the time
_EXACT_QUERIES = 100_000  # where the budget would allow more
_TO_CHOOSE_BY = 4  # one row in so many is kept for the choice among approximations
_WORTH_OF_A_CONDITION = 0.0001  # the share of the rows that each must put right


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
        with time_limit(max(_EXACT_SHARE * seconds_left(), 1e-9)):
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
    scales, limit = subject.scales, APPROXIMATE_SIZE if max_size is None else max_size
    rows = random.permutation(sample)[:_MOST_SAMPLE_ROWS]
    count = int(min(_ROWS_TO_APPROXIMATE, subject.queries_left))
    with suppress(Undecided):
        for part in np.array_split(rows_like(scales, sample, count, random), 12):
            subject.ask(part)
            rows = np.concatenate([rows, part])
    with no_time_limit():  # what follows is brief, and without it there would be no answer
        rows = random.permutation(rows)
        classes = subject.ask(rows)
        kept = len(rows) // _TO_CHOOSE_BY
        to_grow, everything = Truths(scales, rows[kept:]), Truths(scales, rows)
        to_choose = Truths(scales, rows[: kept or None])

        def cost(listing: Listing) -> float:
            errors = to_choose.first(*listing) != classes[: kept or None]
            return float(errors.mean()) + _WORTH_OF_A_CONDITION * listing.size

        candidates = [] if nearly_exact is None else [simplified(nearly_exact, everything)]
        for thrift in (np.inf, 0.4, 0):
            trees = grown_rules(to_grow, classes[kept:], limit, thrift)
            for tree in sorted(trees, key=cost):
                small = simplified(tree, everything)
                candidates.append(simplified(refitted(small, to_grow, classes[kept:]), everything))
                if candidates[-1].size <= limit:
                    break
        return min((each for each in candidates if each.size <= limit), key=cost)


def _rule(subject: Subject, listing: Listing) -> Rule:
    fields, outcomes = tuple(scale.field for scale in subject.scales), subject.outcomes
    if not listing.cases and list(outcomes) == [False, True]:
        listing = Listing(((ALWAYS if listing.otherwise else NEVER, 1),), 0)
    cases = tuple((condition, outcomes[number]) for condition, number in listing.cases)
    return Rule(fields, cases, outcomes[listing.otherwise])
