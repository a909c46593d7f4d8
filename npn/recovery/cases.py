"""One truth about the class, learned as a step tree, or else case by case."""

from __future__ import annotations

import math
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field

import numpy as np

from npn.data.codes import Codes, WideRows, row_keys
from npn.data.labels import is_one_class
from npn.data.table import Bits, Indices
from npn.deadline import check_time
from npn.learner.frugal.bisection import to_one_column
from npn.model.conditions import ALWAYS, NEVER, Condition, Elementary, Switch
from npn.recovery.answers import Answers, NotExact
from npn.recovery.ladders import Bands, ReadTwice, levels_of
from npn.recovery.step_tree import StepTree
from npn.recovery.truths import Truths
from npn.recovery.vocabulary import Vocabulary

MOST_CASES = 40
_MOST_CUTS_IN_CASES = 48
_PAIRS_AT_ONCE = 24
_EDGES = 128  # from which a split is chosen
_MOST_STALLS = 4

Region = Sequence[tuple[Elementary, bool]]
"""The rows of a case: those on which each of these conditions has this truth."""


@dataclass
class _Case:
    region: Region
    condition: Condition = NEVER
    split: tuple[Elementary, _Case, _Case] | None = None


@dataclass
class _View:
    """What is known, as one case sees it."""

    rows: WideRows
    labels: Bits
    bands: list[Bands]
    cells: Indices
    """For each row, its band of each factor."""
    contexts: list[WideRows] = field(default_factory=list)


class Cases:
    """Learns whether a row's class is among the `chosen`."""

    def __init__(
        self,
        answers: Answers,
        vocabulary: Vocabulary,
        chosen: Collection[int],
        random: np.random.Generator,
    ) -> None:
        self._answers, self._vocabulary, self._random = answers, vocabulary, random
        self._chosen = list(chosen)
        self._contexts: list[list[Codes]] = [[] for _ in answers.scales]
        """For each column, rows whose label turns on the factor that held it then."""
        self.start_again()

    def start_again(self) -> None:
        """Forget the splits. They were chosen when fewer conditions were known."""
        self._whole, self.count = _Case([]), 1

    def condition(self) -> Condition:
        """One that was right on every answer when its case was last looked at."""
        return self._solved(self._whole)

    def _ask(self, rows: WideRows) -> Bits:
        return np.isin(self._answers.ask(rows), self._chosen)

    def _solved(self, case: _Case) -> Condition:
        if case.split is not None and case.split[0] not in self._vocabulary.conditions:
            case.split = None  # its plane has been mended
        if case.split is None:
            try:
                case.condition = self._step_tree(case)
                return case.condition
            except ReadTwice:
                self._split(case)
        assert case.split is not None
        when, then, otherwise = case.split
        return Switch(when, self._solved(then), self._solved(otherwise))

    def _step_tree(self, case: _Case) -> Condition:
        """Refine the levels until no known rows that share them differ, and then learn a tree."""
        stalls, before = 0, None
        while True:
            check_time()
            if any(condition not in self._vocabulary.conditions for condition, _ in case.region):
                return case.condition  # a case above is out of date, and will be solved again
            view = self._view(case.region)
            if is_one_class(view.labels):
                return ALWAYS if view.labels.any() else NEVER
            if (Truths(self._answers.scales, view.rows)(case.condition) == view.labels).all():
                return case.condition
            levels = levels_of(view.bands, view.contexts, self._ask)
            cells = np.column_stack([each[view.cells[:, k]] for k, each in enumerate(levels)])
            progress = self._vocabulary.conditions, [each.tolist() for each in levels]
            stalls, before = (stalls + 1 if progress == before else 0), progress
            if stalls > _MOST_STALLS + self._answers.overruled:
                raise NotExact("some rows that meet the same conditions get different answers")
            pairs = self._conflicts(cells, view.labels)
            if pairs is not None:
                self._refine(view, *pairs)
                continue
            read = [k for k, each in enumerate(levels) if each.any()]
            tree = StepTree([(view.bands[k], levels[k]) for k in read], view.rows[0], self._ask)
            found = tree.fitted(cells[:, read].astype(np.uint16), view.labels, self._random)
            case.condition = found or case.condition

    def _view(self, region: Region) -> _View:
        rows, classes = self._answers.known()
        known = Truths(self._answers.scales, rows)
        is_inside = _is_in(region, known)
        bands, contexts = [], []
        for factor in self._vocabulary.factors():
            own = [each for each in region if each[0] in factor.conditions]
            bands.append(Bands(factor, known, _is_in(own, known)))
            found = [row for column in factor.columns for row in self._contexts[column]]
            candidates: Codes = np.array(found, rows.dtype).reshape(-1, rows.shape[1])
            others = [each for each in region if each not in own]
            contexts.append(candidates[_is_in(others, Truths(known.scales, candidates))])
        cells = np.column_stack([each.of_row[is_inside] for each in bands])
        labels = np.isin(classes[is_inside], self._chosen)
        return _View(rows[is_inside], labels, bands, cells, contexts)

    def _conflicts(self, cells: Indices, labels: Bits) -> tuple[Indices, Indices] | None:
        """Some pairs of rows that have the same levels and different labels."""
        keys = row_keys(cells.astype(np.uint16))
        order = self._random.permutation(len(keys)).tolist()
        negatives: dict[bytes, list[int]] = {}
        for row in order:
            if not labels[row]:
                negatives.setdefault(keys[row], []).append(row)
        positives = [row for row in order if labels[row] and keys[row] in negatives]
        if not positives:
            return None
        chosen = self._random.choice(positives, _PAIRS_AT_ONCE)
        partners = [negatives[keys[row]] for row in chosen]
        return chosen, np.array([each[self._random.integers(len(each))] for each in partners])

    def _refine(self, view: _View, positives: Indices, negatives: Indices) -> None:
        """Find in each pair a factor that matters, and keep the context in which it does."""
        ends, factors = self._edges(view.bands, view.rows[positives], view.rows[negatives])
        unexplained: list[tuple[Codes, Codes]] = []
        for k, pair in zip(*np.unique(factors, return_index=True), strict=True):
            bands, rows = view.bands[k], np.stack([end[pair] for end in ends])
            self._contexts[bands.columns[0]].append(rows[0])
            as_examples = bands.put_into(rows, view.cells[[positives[pair], negatives[pair]], k])
            differs = self._ask(as_examples) != self._ask(rows)
            unexplained += zip(rows[differs], as_examples[differs], strict=True)
        if unexplained:
            self._vocabulary.tell_apart(*map(np.stack, zip(*unexplained, strict=True)))

    def _edges(
        self, bands: Sequence[Bands], left: WideRows, right: WideRows
    ) -> tuple[list[WideRows], Indices]:
        """Each pair, moved together until it differs in one factor; and which that is."""
        factor_of = np.zeros(left.shape[1], np.intp)
        for k, each in enumerate(bands):
            factor_of[each.columns] = k
        # Each pair takes the factors in an order of its own, so that none is favoured.
        orders = self._random.random((len(left), len(bands))).argsort(axis=1)
        places = orders.argsort(axis=1)

        def mixed(takes_right: Codes) -> WideRows:
            by_factor = np.take_along_axis(takes_right, places, axis=1)
            return np.where(by_factor[:, factor_of], right, left)

        none: Codes = np.zeros(orders.shape, np.uint8)
        ends = to_one_column(lambda takes_right: self._ask(mixed(takes_right)), none, none + 1)
        place = np.argmax(ends[0] != ends[1], axis=1)
        return [mixed(end) for end in ends], orders[np.arange(len(left)), place]

    def _split(self, case: _Case) -> None:
        self.count += 1
        if self.count > MOST_CASES:
            raise NotExact(f"an exact rule would have more than {MOST_CASES} cases")
        if self._vocabulary.cut_count > _MOST_CUTS_IN_CASES:  # as in a forest
            raise NotExact("an exact rule would have many cases, and too many cut-offs")
        when = self._best_split(self._view(case.region))
        then, otherwise = (_Case([*case.region, (when, truth)]) for truth in (True, False))
        case.split = when, then, otherwise

    def _best_split(self, view: _View) -> Elementary:
        """The condition whose two sides differ most in what else matters there, and how."""
        pairs = []
        for label in (True, False):
            chosen = self._random.choice(np.flatnonzero(view.labels == label), _EDGES)
            rows = view.rows[chosen]
            for k, bands in enumerate(view.bands):  # examples recur, and then cost no query
                rows = bands.put_into(rows, view.cells[chosen, k])
            pairs.append(np.where((self._ask(rows) == label)[:, None], rows, view.rows[chosen]))
        (edges, _), factors = self._edges(view.bands, *pairs)
        effects: list[object] = [None] * len(edges)
        for k in np.unique(factors):
            own = np.flatnonzero(factors == k)
            profiles = self._ask(view.bands[k].each_in(edges[own])).reshape(len(own), -1)
            for edge, profile in zip(own, profiles, strict=True):
                effects[edge] = k, profile.tobytes()
        at_edges = Truths(self._answers.scales, edges)
        scores = {
            condition: _dependence(
                [effects[edge] for edge in np.flatnonzero(factors != k)],
                at_edges(condition)[factors != k],
            )
            for k, bands in enumerate(view.bands)
            for condition in bands.factor.conditions
            if not is_one_class(bands.examples(condition))
        }
        return max(scores, key=scores.__getitem__)


def _is_in(region: Region, truths: Truths) -> Bits:
    is_inside = np.ones(len(truths.rows), np.bool_)
    for condition, truth in region:
        is_inside &= truths(condition) == truth
    return is_inside


def _dependence(effects: Sequence[object], sides: Bits) -> float:
    """The log of the odds that each effect has its own share of the sides, and not all the same."""
    counts: dict[object, list[int]] = {}
    for effect, side in zip(effects, sides.tolist(), strict=True):
        counts.setdefault(effect, [0, 0])[side] += 1
    together = _log_chance(int((~sides).sum()), int(sides.sum()))
    return sum(_log_chance(*each) for each in counts.values()) - together


def _log_chance(off: int, on: int) -> float:
    """Of one sequence with these counts, from a coin whose bias has Jeffreys's prior."""
    beta = math.lgamma(off + 0.5) + math.lgamma(on + 0.5) - math.lgamma(off + on + 1)
    return beta - math.log(math.pi)
