"""Testing a statement on generated cases. Only distinct cases whose premises held count."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass

from npn.deadline import check_time
from npn_proofs.cases.believable_rows import believable
from npn_proofs.cases.construction import instances
from npn_proofs.cases.random_rows import every_row_instance, real_row_instances, row_instances
from npn_proofs.engines.drawing import Cases, first_failure
from npn_proofs.engines.outcomes import MIN_CASES, Counterexample, Held, Outcome
from npn_spec.claims import Domain
from npn_spec.language.meaning import Instance
from npn_spec.language.rows import RowSymbol
from npn_spec.language.statement import Statement

_CASES_OF_A_BLACK_BOX = 1000
_HOPELESS_AFTER = 200  # draws, if none has met the premises


def sample(statement: Statement, domain: Domain, seed: int) -> Outcome:
    """For a statement about every network."""
    tally = _Tally(statement)
    strategy = instances(statement, domain)
    found = first_failure(strategy, tally.holds, lambda: tally.count >= MIN_CASES, seed)
    if found is not None:
        return Counterexample(found)
    return Cases(tally.count, tally.lively, domain).judged()


@dataclass(frozen=True)
class RowCases(Cases):
    black_boxes: tuple[str, ...] = ()

    @property
    def reach(self) -> str:
        return f"in {self.text}"

    @property
    def left_out(self) -> str | None:
        names = " or ".join(self.black_boxes)
        return f"all other rows, since z3 cannot see inside {names}" if names else None


def sample_rows(statement: Statement, seed: int) -> Outcome:
    """For a statement about given models. Of networks, z3 and not this says if it is vacuous."""
    tally = _Tally(statement)
    black_boxes = tuple(
        f"{model.name} ({model.obstacle})" if model.obstacle else model.name
        for model in statement.models
        if model.black_box
    )
    every = every_row_instance(statement)
    if every is not None:
        found = tally.first_failure_among(every)
    elif black_boxes:
        for model in statement.models:
            if model.black_box is not None:
                model.black_box.ask_about_its_sample()
        found = tally.first_failure_among(real_row_instances(statement, seed))
        found = found or _drawn_failure(statement, tally, _CASES_OF_A_BLACK_BOX, seed)
    else:
        found = _drawn_failure(statement, tally, MIN_CASES, seed)
    if found is not None:
        return Counterexample(believable(statement, found))
    cases = RowCases(tally.lively, black_boxes=black_boxes)
    return cases.judged(MIN_CASES if every is None else 1) if black_boxes else Held(cases)


def _drawn_failure(statement: Statement, tally: _Tally, more: int, seed: int) -> Instance | None:
    """Draw until the tally has so many `more` lively cases."""
    enough, hopeless = tally.lively + more, tally.tried + _HOPELESS_AFTER

    def is_enough() -> bool:
        return tally.lively >= enough or (not tally.count and tally.tried >= hopeless)

    strategy = row_instances(statement)
    return first_failure(strategy, tally.holds, is_enough, seed, draws=3 * more, shrinks=False)


class _Tally:
    def __init__(self, statement: Statement) -> None:
        self._statement = statement
        self._rows = [each for each in statement.choices if isinstance(each, RowSymbol)]
        self._is_lively: dict[object, bool] = {}
        self.tried = 0

    def holds(self, instance: Instance) -> bool:
        check_time()
        self.tried += 1
        meaning = instance.meaning()
        if not meaning(self._statement.premise):
            return True
        # Points that differ only behind an empty cell are one row.
        rows = {x.name: x.of.schema.cells(instance.choices[x.name]) for x in self._rows}
        case = instance.tree, _hashable({**instance.choices, **rows})
        self._is_lively[case] = meaning(self._statement.lively)
        return meaning(self._statement.conclusion)

    def first_failure_among(self, cases: Iterable[Instance]) -> Instance | None:
        return next((case for case in cases if not self.holds(case)), None)

    @property
    def count(self) -> int:
        return len(self._is_lively)

    @property
    def lively(self) -> int:
        return sum(self._is_lively.values())


def _hashable(value: object) -> object:
    if isinstance(value, dict):
        return frozenset((key, _hashable(inner)) for key, inner in value.items())
    return value
