"""A nonoverlapping network over levels, from the default learner's draft.

To the learner a factor is a column whose values are its levels. Only its units differ: they read a
bit for each level that is reached, and so give each band points of its own.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from npn.data.codes import Codebook, Codes, WideRow, WideRows, first_occurrences
from npn.data.table import Bits, Column, Indices, Table
from npn.errors import NotRepresentable
from npn.learner.decomposition import Decomposition
from npn.learner.events import ignore
from npn.learner.frugal.draft import Draft
from npn.learner.paper.candidates import find_decomposition, repaired_candidates
from npn.learner.problem import NarrowRows, Problem
from npn.model.conditions import Condition, Count
from npn.model.units import in_whole_numbers
from npn.oracles.membership import MembershipOracle
from npn.recovery.ladders import Bands, ReadTwice

_BATCH = 96
_CHEAP_TO_SEARCH = 8  # variables


@dataclass(frozen=True)
class _Levels(Codebook):
    def as_sources(self, table: Table) -> Table:
        sources: dict[str, Column] = {}
        for name, column in table.columns.items():
            if name in self.values:
                sources |= {
                    _source(name, level): column >= level for level in self.values[name][1:]
                }
            else:
                sources[name] = column
        return Table(sources, table.height)


def _source(name: str, level: int) -> str:
    return f"{name} at {level}"


class StepTree:
    """The factors that have several levels, in a context that has the others."""

    def __init__(
        self,
        factors: Sequence[tuple[Bands, Indices]],
        context: WideRow,
        ask: Callable[[WideRows], Bits],
    ) -> None:
        self._factors = {f"factor {k}": each for k, each in enumerate(factors)}
        self._context, self._ask = context, ask
        values = {name: np.unique(levels) for name, (_, levels) in self._factors.items()}
        self._codebook = _Levels(values)
        self._oracle = MembershipOracle(self._labels, self._codebook)

    def fitted(self, cells: Codes, labels: Bits, random: np.random.Generator) -> Condition | None:
        """A condition that gives these rows of levels their labels.

        `None` if some row has another label than the examples of its levels: then the levels are
        too coarse. Raises `ReadTwice` if the learner finds no tree.
        """
        kept = random.permutation(first_occurrences(cells))
        cells, labels = cells[kept].astype(self._codebook.dtype), labels[kept]
        table, draft = self._codebook.decode(cells), None
        batch = np.concatenate([np.flatnonzero(labels == each)[: _BATCH // 2] for each in (0, 1)])
        try:
            while len(batch):
                if (self._oracle(cells[batch]) != labels[batch]).any():
                    return None
                if draft is None:
                    draft = Draft(self._oracle, ignore, cells[batch], random, _search_or_give_up)
                else:
                    draft.mend(cells[batch])
                batch = np.flatnonzero(draft.predict(table) != labels)[:_BATCH]
                if not len(batch):
                    wrong = self._oracle.disagreements(draft.predict, since=0)
                    cells = np.concatenate([cells, wrong])
                    labels = np.concatenate([labels, self._oracle(wrong)])
                    table = self._codebook.decode(cells)
                    batch = np.arange(len(cells) - len(wrong), len(cells))[:_BATCH]
        except NotRepresentable:
            raise ReadTwice from None
        assert draft is not None
        return self._condition(draft)

    def _labels(self, table: Table) -> Bits:
        return self._ask(self._rows(np.column_stack(list(table.columns.values()))))

    def _rows(self, cells: Codes | Indices) -> WideRows:
        rows = np.repeat(self._context[None], len(cells), axis=0)
        for (bands, levels), column in zip(self._factors.values(), cells.T, strict=True):
            first_band = np.unique(levels, return_index=True)[1]
            rows = bands.put_into(rows, first_band[column])
        return rows

    def _condition(self, draft: Draft) -> Condition:
        meanings = {
            _source(name, level): bands.described(levels >= level)
            for name, (bands, levels) in self._factors.items()
            for level in range(1, levels.max() + 1)
        }
        for unit in draft.units():
            weights, threshold = in_whole_numbers(unit)
            terms = tuple((points, meanings[source]) for source, points in weights.items())
            meanings[unit.name] = Count(terms, threshold)
        return meanings[draft.root.name]


def _search_or_give_up(problem: Problem, justifying: NarrowRows) -> Decomposition:
    """No proof is needed that there is no tree, since the case can be split in any event."""
    found = None
    if len(problem) <= _CHEAP_TO_SEARCH:
        found = find_decomposition(problem, justifying, repaired_candidates)
    if found is None:
        raise ReadTwice
    return found
