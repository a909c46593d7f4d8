"""What `within` means: it bounds the rows that a claim chooses, and not those that it derives.

Two kinds of label are unknown, and the verdict's line names both. A model says nothing of another
model's chosen row outside its own bounds, nor of any row with a category or an empty cell that it
refuses. A counterexample must need no such label: its premises are *surely* true, and a clause is
not even *possibly* true. So each part that reads one gets a guard, and the others lose no case.
"""

from __future__ import annotations

from collections.abc import Iterable

from npn.model.ranges import Bounds
from npn.model.schema import Cell
from npn_spec.language.base import Symbol, Term, subterms
from npn_spec.language.given import Given
from npn_spec.language.logic import And, Not, Or, Truth, all_of, any_of
from npn_spec.language.rows import Answer, Label, RowSymbol, Within, owner_of


def chosen_rows_within(choices: Iterable[Symbol]) -> Truth:
    rows = [each for each in choices if isinstance(each, RowSymbol)]
    return all_of(Within(row.of, row) for row in rows if row.of.bounds.ranges)


class Guards:
    """Puts the guards into the truths of one statement. A truth that needs none stays as it is."""

    def __init__(self) -> None:
        self._guards: dict[tuple[Given, int], Truth | None] = {}
        self._done: dict[tuple[int, bool], Truth] = {}

    @property
    def all(self) -> list[Truth]:
        """Those made so far. A claim is vacuous unless they can all hold."""
        return [each for each in self._guards.values() if each is not None]

    def surely(self, truth: Truth) -> Truth:
        return self._guarded(truth, if_unknown=False)

    def possibly(self, truth: Truth) -> Truth:
        return self._guarded(truth, if_unknown=True)

    def _guarded(self, truth: Truth, *, if_unknown: bool) -> Truth:
        if (id(truth), if_unknown) not in self._done:
            self._done[id(truth), if_unknown] = self._rebuilt(truth, if_unknown)
        return self._done[id(truth), if_unknown]

    def _rebuilt(self, truth: Truth, if_unknown: bool) -> Truth:
        needed = self._needed_by(truth)
        if not needed:
            return truth
        match truth:
            case And(parts) | Or(parts):
                return type(truth)(tuple(self._guarded(p, if_unknown=if_unknown) for p in parts))
            case Not(operand) if not isinstance(operand, Label):
                return Not(self._guarded(operand, if_unknown=not if_unknown))
        is_known = needed[0] if len(needed) == 1 else all_of(needed)
        return is_known.implies(truth) if if_unknown else is_known & truth

    def _needed_by(self, term: Term) -> list[Truth]:
        labels = (each for each in subterms(term) if isinstance(each, Answer))
        needed = {(label.model, id(label.row)): label for label in labels}
        for key, label in needed.items():
            if key not in self._guards:
                self._guards[key] = _is_known(label)
        return [guard for key in needed if (guard := self._guards[key]) is not None]


def _is_known(label: Answer) -> Truth | None:
    """`None` if it always is."""
    model, row = label.model, label.row
    if isinstance(row, RowSymbol):
        return Within(model, row) if row.of is not model and model.bounds.ranges else None
    cells = refused_cells(label)
    has_one = [row.is_empty(name) if cell is None else row[name] == cell for name, cell in cells]
    return ~any_of(has_one) if cells else None


def refused_cells(label: Answer) -> list[tuple[str, Cell]]:
    """The categories and empty cells that the row may have, and that its model does not take."""
    owner = owner_of(label.row)
    bounds = owner.bounds if isinstance(label.row, RowSymbol) else Bounds()
    return label.model.refuses(owner.schema, bounds)
