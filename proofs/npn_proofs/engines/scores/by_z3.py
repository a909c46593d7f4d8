"""The leads of a way about any scores, such as a linear model's, from z3."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from fractions import Fraction

from npn.data.numbers import real_text
from npn_proofs.engines.scores.demands import Demand, ScoreOf, unlike_rows
from npn_proofs.engines.scores.leads import Lead
from npn_proofs.engines.scores.ways import Way
from npn_proofs.smt.models import rounding_function, term_functions
from npn_proofs.smt.solver import Solver
from npn_proofs.smt.text import Formula, and_, not_, or_, text, total


def leads_by_z3(way: Way, demands: Sequence[Demand], solver: Solver) -> Iterator[Lead]:
    """At most one: a case that surely meets the demands, if there is such; else one that may."""
    script = way.encoder.script
    changes = and_([*_gains(way, demands), *_differences(way)])
    maybe, surely = (and_(_is_met(each, way, sign) for each in demands) for sign in (1, -1))
    query = "\n".join([way.query, *script.lines[way.lines :], f"(assert {text(changes)})"])
    unknowns = way.question.unknowns
    found = solver.solve(f"{query}\n(assert {text(maybe)})", way.question.goal.about, unknowns)
    if found is not None:
        better = solver.propose(f"{query}\n(assert {text(surely)})", unknowns)
        yield Lead(way.question.instance(better or found), is_typical=False)


def _is_met(demand: Demand, way: Way, sign_of_slack: int) -> Formula:
    parts = [real_text(demand.constant)]
    parts += [_times(factor, unknown) for unknown, factor in demand.unknowns.items()]
    for score, factor in demand.scores.items():
        rounding = rounding_function(score.asked.model, score.number)
        slack = way.encoder.applied("rounding", rounding, score.asked.term.row)
        parts += [_times(factor, total(_terms(score, way)))]
        parts += [_times(sign_of_slack * abs(factor), slack)]
    return f"({'>' if demand.is_strict else '>='} {total(parts)} 0.0)"


def _gains(way: Way, demands: Sequence[Demand]) -> Iterator[Formula]:
    for upper, lower in filter(None, (each.gain for each in demands)):
        yield or_(f"(> {one} {other})" for one, other in _unlike_terms(upper, lower, way))


def _differences(way: Way) -> Iterator[Formula]:
    for first, second in unlike_rows(way):
        yield or_(
            not_(f"(= {one} {other})")
            for number in range(len(first.scores))
            for one, other in _unlike_terms(ScoreOf(first, number), ScoreOf(second, number), way)
        )


def _unlike_terms(first: ScoreOf, second: ScoreOf, way: Way) -> list[tuple[str, str]]:
    """A term that reads no cell in which the rows differ has one text for both, and cancels."""
    pairs = zip(_terms(first, way), _terms(second, way), strict=True)
    return [(one, other) for one, other in pairs if one != other]


def _terms(score: ScoreOf, way: Way) -> list[str]:
    functions = term_functions(score.asked.model, score.number)
    return [way.encoder.applied("term", each, score.asked.term.row) for each in functions]


def _times(factor: Fraction, number: str) -> str:
    return f"(* {real_text(factor)} {number})"
