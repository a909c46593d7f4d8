"""From an oracle that gives numbers to a sum of parts: an exact one, or the best small one."""

from __future__ import annotations

from contextlib import suppress

import numpy as np

from npn.data.codes import WideRows
from npn.data.table import Floats
from npn.errors import Undecided
from npn.model.rule.amounts import NO_LIMITS, Limits, Line, Part, lines_of
from npn.model.rule.rule import Rule
from npn.oracles.classes import MAX_CLASSES
from npn.recovery import budget
from npn.recovery.amounts.approximate import approximation
from npn.recovery.amounts.card import card_of
from npn.recovery.amounts.effects import Effect, GroupSearch, tidy
from npn.recovery.amounts.groups import joined_until_they_add_up
from npn.recovery.amounts.numbers import Group, Numbers, total_of
from npn.recovery.answers import NotExact
from npn.recovery.challenge import challenging_rows, mixed_rows
from npn.recovery.exact import LAST_CHALLENGE
from npn.recovery.questioning import Questioned
from npn.recovery.search import APPROXIMATE_SIZE, Found
from npn.recovery.truths import Truths

_FIRST_ROWS = 80  # on which the groups are sought before any is recovered
_CHALLENGES = (600, LAST_CHALLENGE)
_MOST_ROUNDS = 60
_WRONG_ROWS = 12  # that a round learns from
_MANY_NUMBERS = 200  # with fewer, a difference of one step is no mere rounding
_TANGLE = 4  # columns in one group
_FEWEST_WITH_LIMITS = 5  # numbers; fewer read well as cases
_EXACT_SHARE = 0.85  # of the queries


def search_amount(subject: Questioned, sample: WideRows, max_size: int | None) -> Found | None:
    """`None` if the numbers are better taken for classes: they are few, and nothing adds up."""
    random, fields = np.random.default_rng(0), tuple(scale.field for scale in subject.scales)
    step = _step_of(subject.amounts(sample))
    doubts: list[str] = []
    known: list[Line] = []
    # An oracle that rounds to cents follows no exact rule, but it is very close to one.
    for overlooked in dict.fromkeys([0, step]):
        numbers = Numbers(subject, sample, _EXACT_SHARE * subject.queries_left, overlooked)
        exact = _ExactSum(numbers, random)
        try:
            with budget.spending(subject, queries=np.inf, time_share=0.6):
                rule = _exact_card(exact, numbers, random)
                if rule is None:
                    return None
        except (NotExact, Undecided) as reason:
            doubts.append(str(reason))
        else:
            if max_size is None or rule.size <= max_size:
                return Found(rule, f"the oracle seems to round to {step:g}" if overlooked else None)
            doubts.append(f"the exact rule that was found has the size {rule.size}")
        known += lines_of(exact.parts)
        if len(subject.classes.found) <= _MANY_NUMBERS:
            break
    parts = approximation(subject, sample, known, max_size or APPROXIMATE_SIZE, random)
    return Found(Rule(fields, (), 0, adds=tuple(parts)), doubts[0])


def _exact_card(exact: _ExactSum, numbers: Numbers, random: np.random.Generator) -> Rule | None:
    """A floor or a cap on the total makes all columns act together, so then those are tried."""
    classes = numbers.subject.classes
    is_a_sum = exact.has_several_effects()
    if is_a_sum or exact.is_tangled:
        with suppress(_Tangled):
            return exact.run(stops_if_tangled=True)
        if len(classes.found) >= _FEWEST_WITH_LIMITS and (rule := _limited_card(numbers, random)):
            return rule
    return exact.run() if is_a_sum or len(classes.found) > MAX_CLASSES else None


def _limited_card(plain: Numbers, random: np.random.Generator) -> Rule | None:
    """No limit may hide an effect at the base. If one does, a row with a middle number may do."""
    middle = np.argmin(np.abs(plain(plain.sample) - np.mean(plain.ends)))
    for base in (plain.sample[middle], plain.base):
        numbers = Numbers(plain.subject, plain.sample, plain.queries_left, plain.step)
        numbers.base, numbers.may_be_limited = base, True
        exact = _ExactSum(numbers, random)
        with suppress(_Tangled, NotExact):
            exact.has_several_effects()
            return exact.run(stops_if_tangled=True)
    return None


class _Tangled(Exception):
    """Many columns act together."""


def _step_of(numbers: Floats) -> float:
    """The coarsest of 1, 0.1, ... of which all are multiples; 0 if there is none."""
    places = next((k for k in range(7) if (numbers.round(k) == numbers).all()), None)
    return 0 if places is None else 10.0**-places


class _ExactSum:
    def __init__(self, numbers: Numbers, random: np.random.Generator) -> None:
        self._numbers, self._random = numbers, random
        self._first = mixed_rows(numbers.scales, numbers.sample, _FIRST_ROWS, random)
        self._groups: list[Group] = [(column,) for column in range(len(numbers.scales))]
        self._searches: dict[Group, GroupSearch] = {}
        self._effects: dict[Group, Effect] = {}

    @property
    def parts(self) -> list[Part]:
        """The card of the effects that are known so far."""
        numbers = self._numbers
        effects = [self._effects[group] for group in self._groups if group in self._effects]
        fields = [scale.field for scale in numbers.scales]
        return card_of(effects, tidy(numbers.at_base, numbers), fields) if effects else []

    def has_several_effects(self) -> bool:
        """Or one that is a rate."""
        numbers = self._numbers
        rows = np.concatenate([self._first, numbers.sample[:_FIRST_ROWS]])
        self._groups = joined_until_they_add_up(self._groups, rows, numbers)
        acting = [x for x in self._groups if np.ptp(numbers(numbers.alone(x, rows)))]
        if len(acting) == 1 and len(acting[0]) <= 2:
            with suppress(NotExact):  # a few numbers on a curve are classes too
                effect = GroupSearch(acting[0], numbers, self._random).followed()
                return effect is not None and bool(effect.rates)
        return len(acting) > 1

    @property
    def is_tangled(self) -> bool:
        return max(map(len, self._groups)) >= _TANGLE

    def run(self, *, stops_if_tangled: bool = False) -> Rule:
        """A card that agrees with every answer, and has passed a challenge. Or `NotExact`."""
        for _ in range(_MOST_ROUNDS):
            if stops_if_tangled and self.is_tangled:
                raise _Tangled
            self._learn_new_groups()
            parts = self.parts
            wrong = self._wrong(parts, self._numbers.seen())
            for count in _CHALLENGES:
                wrong = wrong if len(wrong) else self._challenged(parts, count)
            if not len(wrong):
                return self._rule(parts)
            self._mend(self._random.permutation(wrong)[:_WRONG_ROWS])
        raise NotExact("new rows kept showing the rule wrong")

    def _rule(self, parts: list[Part]) -> Rule:
        """With those limits that some row's sum has passed."""
        numbers = self._numbers
        sums = total_of(parts, Truths(numbers.scales, numbers.seen()))
        ends = np.array([sums.min(), sums.max()])
        held = numbers.limited(ends)
        passed = zip(held, numbers.differ(ends, held), strict=True)
        limits = Limits(*(tidy(end, numbers) if is_passed else None for end, is_passed in passed))
        if limits != NO_LIMITS and any(line.per for line in lines_of(parts)):
            raise NotExact("a sum that has rates has a floor or a cap")
        fields = tuple(scale.field for scale in numbers.scales)
        return Rule(fields, (), 0, adds=tuple(parts), limits=limits)

    def _learn_new_groups(self) -> None:
        """All are tried before one's failure counts, since an approximation can use the others."""
        failures = []
        for group in sorted(set(self._groups) - self._effects.keys(), key=lambda x: (len(x), x)):
            try:
                self._learn(group, self._first[:0])
            except NotExact as failure:
                failures.append(failure)
        if failures:
            raise failures[0]

    def _learn(self, group: Group, wrong: WideRows) -> None:
        if group not in self._searches:
            self._searches[group] = GroupSearch(group, self._numbers, self._random)
        self._effects[group] = self._searches[group].effect(wrong)

    def _mend(self, wrong: WideRows) -> None:
        """On such a row, some groups act together, or the effect of one is wrong."""
        numbers, before = self._numbers, self._groups
        self._groups = joined_until_they_add_up(before, wrong, numbers)
        is_mended = self._groups != before
        for group in self._groups:
            own = numbers.alone(group, wrong)
            if group in self._effects:
                own = self._wrong(self._effects[group].parts, own)
            if len(own):
                self._learn(group, own)
                is_mended = True
        if not is_mended:
            raise NotExact("its numbers are too finely rounded to add up exactly")

    def _wrong(self, parts: list[Part], rows: WideRows) -> WideRows:
        return rows[self._numbers.differ(self._numbers(rows), self._total(parts, rows))]

    def _total(self, parts: list[Part], rows: WideRows) -> Floats:
        return self._numbers.limited(total_of(parts, Truths(self._numbers.scales, rows)))

    def _challenged(self, parts: list[Part], count: int) -> WideRows:
        """The first rows on which it is wrong, of some at its steps and some with rare cells."""
        numbers = self._numbers
        steps = [part for part in parts if part[0].per is None]
        count = int(max(min(count, numbers.queries_left), _FIRST_ROWS))
        rows = challenging_rows(
            numbers.scales, numbers.sample, lambda x: self._total(steps, x), count, self._random
        )
        for batch in np.array_split(rows, 1 + len(rows) // _CHALLENGES[0]):
            if len(wrong := self._wrong(parts, batch)):
                return wrong
        return rows[:0]
