"""Testing a statement on generated cases. Only distinct cases whose premises held count."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass
from itertools import islice

from npn.cli.progress import progress_lines
from npn.deadline import check_time
from npn_proofs.cases.believable_rows import believable
from npn_proofs.cases.construction import instances
from npn_proofs.cases.every_row import every_row_instance
from npn_proofs.cases.random_rows import row_instances
from npn_proofs.engines.drawing import Cases, first_failure
from npn_proofs.engines.outcomes import MIN_CASES, Counterexample, Held, Outcome
from npn_proofs.engines.proposals import Refute, search_stages
from npn_spec.claims import Domain
from npn_spec.language.base import Term, subterms
from npn_spec.language.meaning import Instance, Meaning
from npn_spec.language.rows import Answer, RowSymbol
from npn_spec.language.statement import Statement

_BATCH = 250
_HOPELESS_AFTER = 200  # draws, if none has met the premises


def sample(statement: Statement, domain: Domain, seed: int, cases: int = MIN_CASES) -> Outcome:
    """For a statement about every network."""
    tally = Tally(statement)
    strategy = instances(statement, domain)
    found = first_failure(
        strategy, tally.holds, lambda: tally.count >= cases, seed, draws=5 * cases
    )
    if found is not None:
        return Counterexample(found)
    return Cases(tally.count, tally.lively, domain).judged()


@dataclass(frozen=True)
class RowCases(Cases):
    black_boxes: tuple[str, ...] = ()
    tried: tuple[tuple[str, int], ...] = ()
    """How many of the cases came from each stage of the search."""

    @property
    def text(self) -> str:
        stages = ", ".join(f"{count:,} {stage}" for stage, count in self.tried if count)
        return f"{super().text} ({stages})" if stages else super().text

    @property
    def reach(self) -> str:
        return f"in {self.text}"

    @property
    def left_out(self) -> str | None:
        names = " or ".join(self.black_boxes)
        return f"all other rows, since z3 cannot see inside {names}" if names else None


def sample_rows(
    statement: Statement, seed: int, refute: Refute | None = None, cases: int = MIN_CASES
) -> Outcome:
    """For a statement about given models. Of networks, z3 and not this says if it is vacuous.

    `refute` is a solver that may propose cases for a black box.
    """
    tally, every = Tally(statement), every_row_instance(statement)
    black_boxes = tuple(
        f"{model.name} ({model.obstacle})" if model.obstacle else model.name
        for model in statement.models
        if model.black_box
    )
    tried: dict[str, int] = {}
    with asking_shown(statement):
        if every is not None:
            found = tally.first_failure_among(every)
        elif black_boxes:
            found = _searched_failure(search_stages(statement, seed, refute, cases), tally, tried)
            if found is None and tally.lively < cases:  # the sample's precision allows few
                before = tally.lively
                found = _drawn_failure(statement, tally, cases, seed)
                tried["drawn in finer steps"] = tally.lively - before
        else:
            found = _drawn_failure(statement, tally, cases, seed)
        if found is not None:
            found = believable(statement, found)
            for answer in _asked_by(*statement.terms):
                answer.model.confirm(found.meaning()(answer.row))
            return Counterexample(found)
    covered = RowCases(tally.lively, black_boxes=black_boxes, tried=tuple(tried.items()))
    return covered.judged(MIN_CASES if every is None else 1) if black_boxes else Held(covered)


def asking_shown(statement: Statement) -> AbstractContextManager[None]:
    boxes = {model.black_box for model in statement.models if model.black_box}
    if not boxes:
        return nullcontext()
    return progress_lines(lambda: f"{sum(box.queries for box in boxes):,} rows asked")


def _searched_failure(
    stages: Iterable[tuple[str, Iterable[Instance]]], tally: Tally, tried: dict[str, int]
) -> Instance | None:
    """It notes in `tried` how many new lively cases each stage of the search has brought."""
    for stage, cases in stages:
        before = tally.lively
        if (found := tally.first_failure_among(cases)) is not None:
            return found
        tried[stage] = tally.lively - before
    return None


def _drawn_failure(statement: Statement, tally: Tally, more: int, seed: int) -> Instance | None:
    """Draw until the tally has so many `more` lively cases."""
    enough, hopeless = tally.lively + more, tally.tried + _HOPELESS_AFTER

    def is_enough() -> bool:
        return tally.lively >= enough or (not tally.count and tally.tried >= hopeless)

    strategy = row_instances(statement)
    return first_failure(strategy, tally.holds, is_enough, seed, draws=5 * more, shrinks=False)


class Tally:
    def __init__(self, statement: Statement) -> None:
        self._statement = statement
        self._rows = [each for each in statement.choices if isinstance(each, RowSymbol)]
        self._met: set[object] = set()
        self._lively: set[object] = set()
        self._premise, self._conclusion = statement.premise, statement.conclusion
        self._asked_first = _asked_by(self._premise)
        self._asked_then = _asked_by(self._conclusion, statement.lively)
        self.tried = 0

    def holds(self, instance: Instance) -> bool:
        return self.first_failure_among([instance]) is None

    def first_failure_among(self, cases: Iterable[Instance]) -> Instance | None:
        """A black box is asked about a batch of them at once."""
        cases = iter(cases)
        while batch := [(case, case.meaning()) for case in islice(cases, _BATCH)]:
            check_time()
            self.tried += len(batch)
            _ask_at_once(self._asked_first, [meaning for _, meaning in batch])
            batch = [(case, meaning) for case, meaning in batch if meaning(self._premise)]
            _ask_at_once(self._asked_then, [meaning for _, meaning in batch])
            for case, meaning in batch:
                self._met.add(key := self._key(case))
                if meaning(self._statement.lively):
                    self._lively.add(key)
                if not meaning(self._conclusion):
                    return case
        return None

    def _key(self, case: Instance) -> object:
        """Points that differ only behind an empty cell are one row."""
        rows = {x.name: x.of.schema.cells(case.choices[x.name]) for x in self._rows}
        return case.tree, _hashable({**case.choices, **rows})

    @property
    def count(self) -> int:
        return len(self._met)

    @property
    def lively(self) -> int:
        return len(self._lively)


def _asked_by(*terms: Term) -> list[Answer]:
    """One term for each row that a black box is asked about."""
    answers = (x for x in subterms(*terms) if isinstance(x, Answer) and x.model.black_box)
    return list({(each.model, id(each.row)): each for each in answers}.values())


def _ask_at_once(answers: Sequence[Answer], meanings: Sequence[Meaning]) -> None:
    for answer in answers:
        answer.model.ask_at_once([meaning(answer.row) for meaning in meanings])


def _hashable(value: object) -> object:
    if isinstance(value, dict):
        return frozenset((key, _hashable(inner)) for key, inner in value.items())
    return value
