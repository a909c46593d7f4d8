"""The leads of a way about sums of trees, from a search by boxes."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import cache
from math import inf

from npn.data.numbers import is_a_float
from npn.deadline import OutOfTime
from npn.inspection.boxes.bands import Box
from npn.inspection.boxes.pieces import Piece, Summand, pieces_of
from npn.inspection.boxes.search import Need, Search
from npn_proofs.engines.scores.axes import Axes
from npn_proofs.engines.scores.demands import Demand, ScoreOf, paired, unlike_rows
from npn_proofs.engines.scores.leads import Lead
from npn_proofs.engines.scores.plausible import BoxRows
from npn_proofs.engines.scores.ways import Asked, Way
from npn_proofs.smt.solver import Solver
from npn_proofs.smt.text import text
from npn_spec.language.meaning import Instance

_SPLITS_FOR_CLOSE_CALLS = 10_000


def leads_by_boxes(way: Way, demands: Sequence[Demand], solver: Solver) -> Iterator[Lead | None]:
    """With `None` at each split of the search."""
    asked = list(way.encoder.asked.values())
    axes = Axes(way, asked, solver)
    needs, only_close_calls = [], False
    for need, cancels in _needs(way, demands, axes):
        # Most true claims end at the first, before the pieces of whole scores are listed.
        if need.is_hopeless:
            return
        only_close_calls |= cancels and replace(need, slack=-need.slack).is_hopeless
        needs.append(need)
    search, rows = Search(axes.space, needs), BoxRows(way, axes, asked, solver)
    for case in rows.real_cases(search, demands):
        if way.is_met_by(case):
            yield Lead(case, is_typical=False, is_plausible=True)
    try:
        for box in search.steps(axes.box, _SPLITS_FOR_CLOSE_CALLS if only_close_calls else inf):
            if box is None:
                yield None
                continue
            query = f"{way.query}\n(assert {text(axes.holding(box))})"
            found = solver.solve(query, "that a box has no case", way.question.unknowns)
            if found is not None:
                # The case may clear the box, so the query keeps it there, whatever is wished.
                rounder = way.question.wished(solver, rows.wishes(box), query)
                case = rounder or way.question.instance(found)
                is_typical = all(_is_constant(x, axes, box) and _has_floats(x, case) for x in asked)
                yield Lead(case, is_typical, is_plausible=not rows.has_a_sample)
    except OutOfTime:
        raise OutOfTime(_reached(search, demands)) from None


def _needs(way: Way, demands: Sequence[Demand], axes: Axes) -> Iterator[tuple[Need, bool]]:
    """Each with whether its terms are differences, which may cancel."""

    @cache  # a class must beat each rival, so its score stands in many demands
    def pieces(*group: tuple[ScoreOf, Fraction]) -> list[list[Piece]]:
        return list(pieces_of(axes.space, axes.box, *(_summand(*each, axes) for each in group)))

    for demand in demands:
        factors, (pairs, single) = demand.scores, paired(demand)
        terms: list[list[Piece]] = []
        for group in [*pairs, *zip(single)]:
            terms += pieces(*((each, factors[each]) for each in group))
        slack = sum(
            (
                abs(factor) * x.asked.model.rounding(x.number).constant
                for x, factor in factors.items()
            ),
            Fraction(0),
        )
        yield (
            Need(terms, -demand.constant, demand.is_strict, slack, demand.gain is not None),
            not single,
        )
    for first, second in unlike_rows(way):
        sizes = []
        for number in range(len(first.scores)):
            one, other = ScoreOf(first, number), ScoreOf(second, number)
            for term in pieces((one, Fraction(1)), (other, Fraction(-1))):
                sizes.append([(path, abs(value)) for path, value in term])
        yield Need(sizes, Fraction(0), is_strict=True), True


def _summand(score: ScoreOf, factor: Fraction, axes: Axes) -> Summand:
    return Summand(factor, score.asked.model.scores[score.number], axes.conditions(score.asked))


def _is_constant(asked: Asked, axes: Axes, box: Box) -> bool:
    return all(
        len({value for _, value in term}) == 1
        for number in range(len(asked.scores))
        for term in pieces_of(axes.space, box, _summand(ScoreOf(asked, number), Fraction(1), axes))
    )


def _has_floats(asked: Asked, case: Instance) -> bool:
    """If not, the library would round a cell, and might answer for a row of another box."""
    cells = case.meaning()(asked.term.row)
    return all(is_a_float(cells[name]) for name in asked.model.schema_read.fields)


def _reached(search: Search, demands: Sequence[Demand]) -> str:
    """The bounds so far, on the first demand."""
    most = search.most(0)
    if most is None or not demands[0].scores:
        return "the time limit was reached"
    factors = list(demands[0].scores.values())
    if len(factors) == 1:
        bound = f"the score is at {'most' if factors[0] > 0 else 'least'}"
        most /= factors[0]
    else:
        bound = "the scores differ in that direction by at most"
    return f"the time limit was reached; in the rows not yet ruled out, {bound} {float(most):.6g}"
