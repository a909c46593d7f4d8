"""The conditions of a region in words, about the user's own cells."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from fractions import Fraction
from typing import NamedTuple

from npn.data.numbers import common_denominator, number_text
from npn.inspection.inequalities import Among, Inequality, Terms, Types, is_whole, opposite_terms
from npn.model.cells import among_text
from npn.model.schema import Schema
from npn.model.text import name_text, sum_text


def condition_texts(
    conditions: Collection[Inequality | Among],
    schema: Schema,
    denominators: Collection[str] = (),
) -> list[str]:
    """A text to each sum, such as `50 <= age <= 54`, in the order of the inputs.

    What is said of a cell's value also says that it is not empty. `denominators` are above 0.
    """
    types = {each.name: each.type for each in schema.inputs}
    places = {name: place for place, name in enumerate(types)}
    marked = {mark: name for name, mark in schema.marks.items()}
    read = {name for condition in conditions for name, _ in condition.terms}
    texts: dict[Terms, str] = {}
    by_terms, ratios = {}, defaultdict(list)
    for condition in conditions:
        name, weight = condition.terms[0]
        if isinstance(condition, Among):
            categories = schema.fields[name].categories
            listed = [categories[position] for position in sorted(condition.positions)]
            texts[condition.terms] = among_text(name, listed)
        elif name in marked:
            if marked[name] not in read:
                is_or_not = "is" if weight > 0 else "is not"
                texts[condition.terms] = f"{name_text(marked[name])} {is_or_not} empty"
        elif ratio := _as_ratio(condition, types, denominators):
            ratios[(ratio.top, 0), (ratio.bottom, 0)].append(ratio)
        else:
            by_terms[condition.terms] = condition
    texts |= {key: _ratios_text(each) for key, each in ratios.items()}
    for terms in {_upright(terms, places) for terms in by_terms}:
        by_name = tuple(sorted(terms))
        low, high = by_terms.get(by_name), by_terms.get(opposite_terms(by_name))
        texts[terms] = _range_text(terms, low, high, types)
    return [
        texts[key] for key in sorted(texts, key=lambda terms: [(places[x], w) for x, w in terms])
    ]


class _Ratio(NamedTuple):
    top: str
    bottom: str
    relation: str
    bound: Fraction


def _ratios_text(ratios: Sequence[_Ratio]) -> str:
    """The bounds on one ratio, as in `0.43 < debt / income <= 0.5`."""
    ratio = f"{name_text(ratios[0].top)} / {name_text(ratios[0].bottom)}"
    ratios = sorted(ratios, key=lambda each: each.bound)
    texts = [f"{ratio} {each.relation} {number_text(each.bound)}" for each in ratios]
    if [each.relation[0] for each in ratios] == [">", "<"]:
        return f"{number_text(ratios[0].bound)} {ratios[0].relation.replace('>', '<')} {texts[1]}"
    return " and ".join(texts)


def _as_ratio(condition: Inequality, types: Types, denominators: Collection[str]) -> _Ratio | None:
    """`debt / income <= 0.43` for `43*income - 100*debt >= 0`."""
    is_just_above = condition.bound == 1 and is_whole(condition.terms, types)
    if len(condition.terms) != 2 or not (condition.bound == 0 or is_just_above):
        return None
    (top, weight), (bottom, other) = sorted(condition.terms, key=lambda t: t[0] in denominators)
    if bottom not in denominators:
        return None
    relation = (">" if weight > 0 else "<") + ("" if condition.is_strict or is_just_above else "=")
    return _Ratio(top, bottom, relation, Fraction(-other, weight))


def _upright(terms: Terms, places: Mapping[str, int]) -> Terms:
    """The sum or its negative, whichever starts with a plus when in the order of the inputs."""
    ordered = tuple(sorted(terms, key=lambda term: places[term[0]]))
    return ordered if ordered[0][1] > 0 else opposite_terms(ordered)


def _range_text(terms: Terms, low: Inequality | None, high: Inequality | None, types: Types) -> str:
    """`low` is a condition on the sum, and `high` one on its negative. At least one is given."""
    bounds = [each.bound for each in (low, high) if each is not None]
    # A sum has weights anyway, so larger ones are a small price for `>= 67` in place of `>= 67/9`.
    scale = 1 if len(terms) == 1 else common_denominator(b for b in bounds if "/" in number_text(b))
    total = sum_text({name: Fraction(weight * scale) for name, weight in terms})
    is_bit = len(terms) == 1 and types[terms[0][0]] == "boolean"
    if high is None:
        assert low is not None
        relation = "=" if is_bit else ">" if low.is_strict else ">="
        return f"{total} {relation} {number_text(low.bound * scale)}"
    most = number_text(-high.bound * scale)
    if is_bit or (low is not None and low.bound == -high.bound):
        return f"{total} = {most}"
    text = f"{total} {'<' if high.is_strict else '<='} {most}"
    if low is None:
        return text
    return f"{number_text(low.bound * scale)} {'<' if low.is_strict else '<='} {text}"
