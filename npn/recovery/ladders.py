"""A factor's bands, put in order by what they do to the label.

Try each band in a few *contexts*: rows whose label is known to turn on this factor. Bands that get
the same labels everywhere are one *level*. If the factor is read once, then of two levels one is
at least as good in every context. The level is then an input that pushes one way, as the learner
needs, and it is the step function through which the rule reads these columns.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from npn.data.codes import WideRows
from npn.data.table import Bits, Indices
from npn.model.conditions import Compare, Condition, IsEmpty, Not, OneOf
from npn.model.rule.tidy import OPPOSITE, conjunction, disjunction
from npn.recovery.truths import Truths
from npn.recovery.vocabulary import Factor


class ReadTwice(Exception):
    """No tree that reads each factor once fits the case at hand."""


class Bands:
    """The bands of a factor that a case allows, each with the first known row that is in it."""

    def __init__(self, factor: Factor, known: Truths, is_allowed: Bits) -> None:
        self.factor, self.columns = factor, list(factor.columns)
        allowed = np.flatnonzero(is_allowed)
        signatures = known.signatures(factor.conditions)[allowed]
        _, first, bands = np.unique(signatures, return_index=True, return_inverse=True)
        self.examples = Truths(known.scales, known.rows[allowed[first]])
        self.of_row = np.zeros(len(known.rows), np.intp)
        """The band of each known row that is allowed."""
        self.of_row[allowed] = bands

    def __len__(self) -> int:
        return len(self.examples.rows)

    def put_into(self, rows: WideRows, bands: Indices) -> WideRows:
        """The rows, with this factor's cells from the examples of these bands."""
        changed = rows.copy()
        changed[:, self.columns] = self.examples.rows[bands][:, self.columns]
        return changed

    def each_in(self, contexts: WideRows) -> WideRows:
        """Every band in the first context, then in the second, and so on."""
        bands = np.tile(np.arange(len(self)), len(contexts))
        return self.put_into(np.repeat(contexts, len(self), axis=0), bands)

    def described(self, chosen: Bits) -> Condition:
        """A short condition that holds of just these bands."""
        holds, conditions = self.examples, self.factor.conditions
        if isinstance(conditions[0], OneOf):
            met = [each for each in conditions if holds(each)[chosen].any()]
            names = tuple(each.categories[0] for each in met if isinstance(each, OneOf))
            listed = [OneOf(conditions[0].column, names)] if names else []
            return disjunction(*listed, *(each for each in met if isinstance(each, IsEmpty)))
        literals = [literal for each in conditions for literal in (each, _opposite(each))]
        literals += [Not(each) for each in conditions if isinstance(each, Compare)]
        # To leave out the narrowest first leaves the widest interval.
        literals.sort(key=lambda each: (not isinstance(each, Not), int(holds(each).sum())))
        clauses: list[Condition] = []
        is_covered = ~chosen
        for band in np.argsort(holds.rows[:, self.columns[0]], kind="stable"):
            if not is_covered[band]:
                clauses.append(self._widest_clause([x for x in literals if holds(x)[band]], chosen))
                is_covered = is_covered | holds(clauses[-1])
        return disjunction(*clauses)

    def _widest_clause(self, literals: list[Condition], chosen: Bits) -> Condition:
        failures = np.array([~self.examples(literal)[~chosen] for literal in literals])
        is_kept = np.ones(len(literals), np.bool_)
        for position in range(len(literals)):
            is_kept[position] = False
            is_kept[position] = not failures[is_kept].any(axis=0).all()
        return conjunction(*(literals[position] for position in np.flatnonzero(is_kept)))


def _opposite(condition: Condition) -> Condition:
    """For a comparison, it too is false where a cell is empty."""
    if isinstance(condition, Compare):
        return replace(condition, relation=OPPOSITE[condition.relation])
    return Not(condition)


def levels_of(
    bands: Sequence[Bands], contexts: Sequence[WideRows], ask: Callable[[WideRows], Bits]
) -> list[Indices]:
    """For each factor, the level of each band. Raises `ReadTwice` if some are in no order."""
    queries = [each.each_in(rows) for each, rows in zip(bands, contexts, strict=True)]
    labels = np.split(ask(np.concatenate(queries)), np.cumsum([len(rows) for rows in queries]))
    levels = []
    for each, its_labels in zip(bands, labels, strict=False):
        profiles = its_labels.reshape(-1, len(each)).T
        wins = profiles.sum(axis=1)
        in_order = profiles[np.argsort(wins)]
        if (in_order[:-1] & ~in_order[1:]).any():
            raise ReadTwice
        levels.append(np.unique(wins, return_inverse=True)[1])
    return levels
