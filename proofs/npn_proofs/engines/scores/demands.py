"""What a way demands of the scores, as sums that must be large enough.

A library rounds, so its score is only near the exact one: a demand has slack. But rounding is
monotone. If no term of a score is greater on one row than on another, neither is the library's sum,
and then its label is no higher. That proves what slack alone would always leave open.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from fractions import Fraction
from itertools import combinations
from typing import Literal, NamedTuple, TypeAlias

from npn.errors import Undecided
from npn.model.scores import Above, FirstThatHolds, Greatest, term_at
from npn_proofs.engines.scores.ways import Asked, Way, reads_a_score
from npn_spec.language import logic, rows
from npn_spec.language.meaning import Instance


class ScoreOf(NamedTuple):
    asked: Asked
    number: int
    """Which of the model's scores."""


Form: TypeAlias = dict[ScoreOf | str | None, Fraction]
"""A factor for each score, for the text of each other unknown number, and under `None` for 1."""


@dataclass(frozen=True)
class Demand:
    """That the form is at least 0; or above it, if it `is_strict`."""

    form: Mapping[ScoreOf | str | None, Fraction]
    is_strict: bool
    of: Literal["scores", "labels by a cut-off", "anything"]
    """Two of the first kind, or two of the second, are about the very same rounded numbers."""

    @property
    def scores(self) -> dict[ScoreOf, Fraction]:
        return {key: factor for key, factor in self.form.items() if isinstance(key, ScoreOf)}

    @property
    def constant(self) -> Fraction:
        return self.form.get(None, Fraction(0))

    @property
    def unknowns(self) -> dict[str, Fraction]:
        return {key: factor for key, factor in self.form.items() if isinstance(key, str)}

    @property
    def gain(self) -> tuple[ScoreOf, ScoreOf] | None:
        """One score on two rows, if it must be greater on the first. So must one of its terms."""
        if self.of == "anything" or self.unknowns or len(self.scores) != 2:
            return None
        (lower, down), (upper, up) = sorted(self.scores.items(), key=lambda pair: pair[1])
        is_one_score = upper.asked.model is lower.asked.model and upper.number == lower.number
        is_above = self.constant < 0 or (self.constant == 0 and self.is_strict)
        return (upper, lower) if is_one_score and up == -down and is_above else None

    def is_surely_met_by(self, case: Instance) -> bool:
        """Whether it is, however a library would round."""
        spare = self.constant
        for (asked, number), factor in self.scores.items():
            point = case.meaning()(asked.term.row)
            error = term_at(asked.model.rounding(number), {x: abs(v) for x, v in point.items()})
            spare += factor * asked.model.scores_at(point)[number] - abs(factor) * error
        return spare > 0 and not self.unknowns


def demands_of(way: Way) -> list[Demand]:
    """Those that follow by adding two stand first, since most of their terms cancel."""
    own = [*_of_labels(way), *_of_comparisons(way)]
    sums = [_sum(first, second) for first, second in combinations(own, 2)]
    return [each for each in sums if each.scores and not paired(each)[1]] + own


def unlike_rows(way: Way) -> list[tuple[Asked, Asked]]:
    """The rows to which one model gives two of several classes. Some term must tell them apart."""
    return [
        (first, second)
        for (first, one), (second, other) in combinations(way.positions.items(), 2)
        if first.model is second.model
        and isinstance(first.model.read_out, Greatest)
        and one != other
    ]


def paired(demand: Demand) -> tuple[list[tuple[ScoreOf, ScoreOf]], list[ScoreOf]]:
    """The scores whose terms may cancel one by one, in pairs; and the others."""
    factors, pairs = demand.scores, []
    single: list[ScoreOf] = []
    for score, factor in factors.items():
        partner = next((x for x in single if factors[x] == -factor and _are_alike(x, score)), None)
        if partner is None:
            single.append(score)
        else:
            single.remove(partner)
            pairs.append((partner, score))
    return pairs, single


def _are_alike(first: ScoreOf, second: ScoreOf) -> bool:
    one, other = (each.asked.model.outlines_of_terms[each.number] for each in (first, second))
    return first.number == second.number and one == other


def _of_labels(way: Way) -> Iterator[Demand]:
    one = Fraction(1)
    for asked, position in way.positions.items():
        read_out = asked.model.read_out
        if isinstance(read_out, FirstThatHolds):
            for case in range(min(position + 1, len(read_out.signals))):
                holds = case == position
                yield Demand({ScoreOf(asked, case): one if holds else -one}, holds, "anything")
            continue
        if isinstance(read_out, Above):
            sign = one if position else -one
            form: Form = {ScoreOf(asked, 0): sign, None: -sign * read_out.cut_off}
            yield Demand(form, position == 1, "labels by a cut-off")
            continue
        for rival in set(range(len(read_out.classes))) - {position}:
            form = {ScoreOf(asked, position): one, ScoreOf(asked, rival): -one}
            yield Demand(form, rival < position, "anything")


def _of_comparisons(way: Way) -> Iterator[Demand]:
    for each in way.encoder.comparisons:
        holds = way.truths[id(each)]
        more, less = (each.left, each.right) if holds else (each.right, each.left)
        yield Demand(_plus(_form(more, way), _form(less, way), Fraction(-1)), not holds, "scores")


def _form(number: logic.Number, way: Way) -> Form:
    match number:
        case logic.Literal(value):
            return {None: value}
        case rows.Score():
            return {ScoreOf(way.encoder.asked_by(number), number.index): Fraction(1)}
        case rows.NumericClass(value):
            return _form(value, way)
        case logic.Pick(condition, if_true, if_false):
            return _form(if_true if way.truths[id(condition)] else if_false, way)
        case logic.Sum(left, right):
            return _plus(_form(left, way), _form(right, way))
        case logic.Product(left, right):
            forms = _form(left, way), _form(right, way)
            for factor, other in (forms, forms[::-1]):
                if factor.keys() <= {None}:
                    return _plus({}, other, factor.get(None, Fraction(0)))
            if reads_a_score(number):
                raise Undecided("a score can be multiplied only by a number that is known")
    return {way.encoder(number): Fraction(1)}


def _plus(
    first: Mapping[ScoreOf | str | None, Fraction],
    second: Mapping[ScoreOf | str | None, Fraction],
    times: Fraction = Fraction(1),
) -> Form:
    total = dict(first)
    for key, factor in second.items():
        total[key] = total.get(key, Fraction(0)) + times * factor
    return {key: factor for key, factor in total.items() if factor}


def _sum(first: Demand, second: Demand) -> Demand:
    of = first.of if first.of == second.of else "anything"
    return Demand(_plus(first.form, second.form), first.is_strict or second.is_strict, of)
