"""The ways to meet a goal: a class for each labelled row, and a truth for each comparison."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import lru_cache

from npn.data.numbers import real_text
from npn.errors import Undecided
from npn.model.library import TooClose
from npn.model.model import Model
from npn.model.scorecards import MOST_TERMS_FOR_Z3, as_scores
from npn_proofs.smt.models import Cells, ModelEncoder
from npn_proofs.smt.question import Question
from npn_proofs.smt.solver import Solver
from npn_proofs.smt.text import Formula, and_, equal, not_, or_, text
from npn_spec.language import logic, rows
from npn_spec.language.base import Term, subterms
from npn_spec.language.meaning import Instance


@lru_cache(maxsize=8)
def with_scores(model: Model | None) -> Model | None:
    """The model, if it has scores; or a long card, with one to each case: above 0 if that holds."""
    if model is None or model.scores:
        return model
    is_long = any(len(unit.weights) > MOST_TERMS_FOR_Z3 for unit in model.units)
    card = as_scores(model) if is_long else None
    return card and replace(card, read_out=model.read_out)


@dataclass(frozen=True, eq=False)
class Asked:
    """One model on one row, with the unknowns that stand for what it gives."""

    model: Model
    term: rows.Label | rows.Score
    """The first that asked it."""
    cells: Cells
    position: str
    """Of its class, among those of the read-out."""
    scores: tuple[str, ...]


class WayEncoder(ModelEncoder):
    """It leaves open what a model with scores gives, and notes where the goal depends on that."""

    def __init__(self) -> None:
        super().__init__({})
        self.asked: dict[tuple[Model, tuple[Formula, ...]], Asked] = {}
        self.labelled: dict[Asked, None] = {}
        self.comparisons: list[logic.AtLeast] = []
        """Those that read a score."""
        self.picks: list[logic.Truth] = []
        """The conditions by which those choose between two numbers."""

    def asked_by(self, term: rows.Label | rows.Score) -> Asked:
        """Rows that agree in all that the model reads are one row to it."""
        own = with_scores(term.model.model)
        assert own is not None
        model = next(filter(own.works_as, (each.model for each in self.asked.values())), own)
        cells = self(term.row)
        key = model, tuple(cells[each.name] for each in model.schema_read.inputs)
        if key not in self.asked:
            position = self.script.declare("class", "Real")
            scores = tuple(self.script.declare("score", "Real") for _ in model.scores)
            self.asked[key] = Asked(model, term, cells, position, scores)
        return self.asked[key]

    def Label(self, term: rows.Label) -> Formula:
        model = with_scores(term.model.model)
        if model is None:
            return super().Label(term)
        asked = self.asked_by(term)
        is_at = [f"(= {asked.position} {k}.0)" for k in range(len(model.read_out.classes))]
        if asked not in self.labelled:
            self.labelled[asked] = None
            self.script.require(or_(is_at))
        return or_(is_at[k] for k, x in enumerate(model.read_out.classes) if x == term.outcome)

    def Score(self, term: rows.Score) -> str:
        return self.asked_by(term).scores[term.index]

    def Setting(self, term: rows.Setting) -> Cells:
        if reads_a_score(term.value):
            raise Undecided("a score cannot be put into a cell")
        return super().Setting(term)

    def AtLeast(self, term: logic.AtLeast) -> Formula:
        if reads_a_score(term):
            self.comparisons.append(term)
            self.picks += [x.condition for x in subterms(term) if isinstance(x, logic.Pick)]
        return super().AtLeast(term)


def reads_a_score(term: Term) -> bool:
    return any(isinstance(each, rows.Score) for each in subterms(term))


@dataclass(frozen=True)
class Way:
    question: Question
    encoder: WayEncoder
    positions: Mapping[Asked, int]
    truths: Mapping[int, bool]
    """That of each comparison and each pick's condition, by the `id` of its term."""
    query: str
    """The goal in this way. It still says nothing of how a score follows from its row."""
    lines: int
    """How many of the encoder's lines the query has."""

    def is_met_by(self, case: Instance) -> bool:
        """Whether the case meets the goal, as far as the models' libraries are there to say."""
        with suppress(TooClose):
            return case.meaning()(self.question.goal.truth)
        return False

    def is_denied_by(self, case: Instance) -> bool:
        """Whether the models give the case another class or truth than this way has."""
        meaning = case.meaning()
        if any(meaning(each) != self.truths[id(each)] for each in self.encoder.comparisons):
            return True
        return any(
            asked.term.model.outcome(meaning(asked.term.row)) != asked.model.read_out.classes[k]
            for asked, k in self.positions.items()
        )


def ways_to_meet(question: Question, solver: Solver) -> Iterator[Way]:
    """All of them: the last query shows that there is no other."""
    encoder = question.encoder
    assert isinstance(encoder, WayEncoder)
    formulas = {id(each): text(encoder(each)) for each in [*encoder.picks, *encoder.comparisons]}
    unknowns = [*(each.position for each in encoder.labelled), *formulas.values()]
    goal = untried = str(encoder.script)
    lines = len(encoder.script.lines)
    while (found := solver.solve(untried, question.goal.about, unknowns)) is not None:
        positions = {each: int(found[each.position]) for each in encoder.labelled}
        truths = {key: bool(found[formula]) for key, formula in formulas.items()}
        is_so = and_(
            [
                *(f"(= {each.position} {real_text(k)})" for each, k in positions.items()),
                *(equal(formulas[key], truth) for key, truth in truths.items()),
            ]
        )
        yield Way(question, encoder, positions, truths, f"{goal}\n(assert {text(is_so)})", lines)
        untried += f"\n(assert {text(not_(is_so))})"
