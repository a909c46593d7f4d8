"""What `within` means: a claim says nothing of the label of a row outside a model's bounds.

Chosen rows simply lie within them. A row made by `setting` may not, and its label is then unknown.
A counterexample must need no such label: its premises are *surely* true, and a clause is not even
*possibly* true. So each part that reads one gets a guard, and the other parts lose no case.
"""

from __future__ import annotations

from collections.abc import Iterable

from npn_spec.language.base import Symbol, Term, subterms
from npn_spec.language.given import Given
from npn_spec.language.logic import And, Not, Or, Truth, all_of
from npn_spec.language.rows import Label, RowSymbol, Within, owner_of


def chosen_rows_within(choices: Iterable[Symbol]) -> Truth:
    rows = [each for each in choices if isinstance(each, RowSymbol)]
    return all_of(Within(row.of, row) for row in rows if row.of.bounds.ranges)


class Guards:
    """Puts the guards into the truths of one statement. A truth that needs none stays as it is."""

    def __init__(self) -> None:
        self._guards: dict[tuple[Given, int], Within] = {}
        self._done: dict[tuple[int, bool], Truth] = {}

    @property
    def all(self) -> list[Truth]:
        """Those made so far. A claim is vacuous unless they can all hold."""
        return list(self._guards.values())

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
        """A labelled row must be within its own model's bounds, and those of the labelling one."""
        needed = {}
        for label in (each for each in subterms(term) if isinstance(each, Label)):
            for model in (owner_of(label.row), label.model):
                is_chosen_so = isinstance(label.row, RowSymbol) and label.row.of is model
                if model.bounds.ranges and not is_chosen_so:
                    key = (model, id(label.row))
                    needed[key] = self._guards.setdefault(key, Within(model, label.row))
        return list(needed.values())
