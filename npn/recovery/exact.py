"""The search for an exact rule: learn from what is known, challenge the result, and repeat."""

from __future__ import annotations

from functools import partial

import numpy as np

from npn.data.codes import WideRows
from npn.model.conditions import Condition, Elementary, parts_of
from npn.recovery.answers import Answers, NotExact
from npn.recovery.cases import Cases
from npn.recovery.challenge import challenging_rows, mixed_rows
from npn.recovery.classes import Listing, from_the_top, order_of_classes, smallest_listing
from npn.recovery.sums import with_sums
from npn.recovery.truths import Truths
from npn.recovery.vocabulary import Vocabulary

LAST_CHALLENGE = 5000
"""A rule is taken for exact once it has passed a challenge of so many rows."""

_FIRST_CHALLENGE = 600
_LEAST_CHALLENGE = 100  # where the queries allow no more
_CHALLENGE_PART = 500  # the rest of a challenge is saved once a part has shown an error
_ROWS_TO_COMPARE = 20_000  # on which two forms of a rule are compared, without a query
_MOST_DIFFERENCES = 200
_MOST_ROUNDS = 60


class ExactSearch:
    def __init__(
        self,
        answers: Answers,
        sample: WideRows,
        random: np.random.Generator,
        last_challenge: int = LAST_CHALLENGE,
    ) -> None:
        self._last_challenge = last_challenge
        self._answers, self._sample, self._random = answers, sample, random
        self._vocabulary = Vocabulary(answers)
        self._order: list[int] = []
        self._truths: list[Cases] = []
        self.latest: Listing | None = None
        """The last rule that fitted all that was known then."""

    def run(self) -> Listing:
        """A rule that agrees with every answer, and has passed a challenge. Or `NotExact`."""
        has_started_again = False
        for _ in range(_MOST_ROUNDS):
            reaches = self._fitted()
            draft = self.latest = from_the_top(self._order, reaches)
            if not self._passes(draft, _FIRST_CHALLENGE):
                continue
            if not has_started_again and (
                len(reaches) > 1 or any(t.count > 1 for t in self._truths)
            ):
                has_started_again = True
                self._start_again()
                continue
            self.latest = self._smallest(reaches)
            if self._agrees_with(draft, self.latest) and self._passes(
                self.latest, self._last_challenge
            ):
                return self.latest
        raise NotExact("new rows kept showing the rule wrong")

    def _start_again(self) -> None:
        """With the conditions that are known by now, choose the order and the splits anew."""
        order = self._best_order()
        if order not in (self._order, self._order[::-1]):
            self._set_order(order)
        for truth in self._truths:
            if truth.count > 1:
                truth.start_again()

    def _best_order(self) -> list[int]:
        rows, classes = self._answers.known()
        known = Truths(self._answers.scales, rows)
        return order_of_classes(known, classes, self._vocabulary.conditions)

    def _set_order(self, order: list[int]) -> None:
        self._order = order
        self._truths = [
            Cases(self._answers, self._vocabulary, order[place:], self._random)
            for place in range(1, len(order))
        ]

    def _fitted(self) -> list[Condition]:
        """For each class but the first, that it is reached. They agree with every answer."""
        for _ in range(_MOST_ROUNDS):
            if len(np.unique(self._answers.known()[1])) != len(self._order):
                self._set_order(self._best_order())
            reaches = [truth.condition() for truth in self._truths]
            rows, classes = self._answers.known()
            known = Truths(self._answers.scales, rows)
            if np.isin(classes, self._order).all() and all(
                (known(condition) == np.isin(classes, self._order[place:])).all()
                for place, condition in enumerate(reaches, 1)
            ):
                return reaches
        raise NotExact("new rows kept showing the rule wrong")

    def _smallest(self, reaches: list[Condition]) -> Listing:
        """One row of each kind is enough to simplify by."""
        rows, _ = self._answers.known()
        everything, everywhere = Truths(self._answers.scales, rows), np.ones(len(rows), np.bool_)
        reaches = [with_sums(condition, everything, everywhere) for condition in reaches]
        parts = (part for condition in reaches for part in parts_of(condition))
        elementary = list(dict.fromkeys(part for part in parts if isinstance(part, Elementary)))
        kinds = everything.signatures(elementary)
        known = Truths(self._answers.scales, rows[np.unique(kinds, return_index=True)[1]])
        in_the_sample = np.bincount(self._answers.ask(self._sample), minlength=max(self._order) + 1)
        return smallest_listing(self._order, reaches, known, in_the_sample)

    def _agrees_with(self, draft: Listing, smaller: Listing) -> bool:
        """Ask about rows on which simplifying has changed the rule. Is the smaller one right?"""
        scales = self._answers.scales
        rows = mixed_rows(scales, self._sample, _ROWS_TO_COMPARE, self._random)
        changed = rows[draft.predict(scales, rows) != smaller.predict(scales, rows)]
        return self._is_right(smaller, changed[:_MOST_DIFFERENCES])

    def _passes(self, listing: Listing, count: int) -> bool:
        count = int(min(count, max(self._answers.rows_left, _LEAST_CHALLENGE)))
        scales = self._answers.scales
        predict = partial(listing.predict, scales)
        rows = challenging_rows(scales, self._sample, predict, count, self._random)
        parts = np.array_split(rows, 1 + len(rows) // _CHALLENGE_PART)
        return all(self._is_right(listing, part) for part in parts)

    def _is_right(self, listing: Listing, rows: WideRows) -> bool:
        return bool((self._answers.ask(rows) == listing.predict(self._answers.scales, rows)).all())
