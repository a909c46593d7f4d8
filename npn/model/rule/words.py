"""Elementary conditions in words, such as `temp > 38` and `home in {own, other}`."""

from __future__ import annotations

import json
from collections.abc import Mapping, Sequence
from fractions import Fraction
from typing import NamedTuple

from npn.data.numbers import number_text
from npn.model.conditions import (
    Compare,
    Condition,
    Elementary,
    Field,
    Flag,
    IsEmpty,
    Not,
    OneOf,
    Outcome,
    Relation,
    columns_of,
)
from npn.model.rule.tidy import OPPOSITE
from npn.model.text import name_text

_KEYWORDS = {
    *("and", "or", "not", "if", "then", "else", "otherwise", "where", "means"),
    *("at", "in", "is", "empty", "always", "never", "true", "false"),
}
_MIRRORED: Mapping[Relation, Relation] = {"<": ">", "<=": ">=", ">": "<", ">=": "<="}


class Cut(NamedTuple):
    """One cell against a cut-off."""

    column: str
    relation: Relation
    bound: Fraction

    @property
    def is_lower(self) -> bool:
        return self.relation in (">", ">=")

    def __str__(self) -> str:
        return f"{word(self.column)} {self.relation} {number_text(self.bound)}"


def word(text: str) -> str:
    """A name or a category, in quotes if it could pass for a part of the rule."""
    return json.dumps(text) if text in _KEYWORDS else name_text(text)


def outcome_words(outcome: Outcome) -> str:
    return word(outcome) if isinstance(outcome, str) else json.dumps(outcome)


def as_cut(condition: Condition, fields: Mapping[str, Field]) -> Cut | None:
    """The cut that says the same, if there is one."""
    match condition:
        case Compare(((column, weight),), relation, bound, None) if weight:
            return Cut(column, relation if weight > 0 else _MIRRORED[relation], bound / weight)
        case Not(Compare() as inner) if (opposite := _opposite(inner, fields)) is not None:
            return as_cut(opposite, fields)
    return None


def range_words(lower: Cut, upper: Cut) -> str:
    """Two cuts of one column, as in `50 <= age <= 80`."""
    if (lower.relation, upper.relation, lower.bound) == (">=", "<=", upper.bound):
        return f"{word(lower.column)} = {number_text(lower.bound)}"
    return f"{number_text(lower.bound)} {_MIRRORED[lower.relation]} {upper}"


def elementary_words(condition: Elementary, fields: Mapping[str, Field], *, holds: bool) -> str:
    """That the condition holds; or else, that it does not."""
    match condition:
        case Flag(column):
            return word(column) if holds else f"not {word(column)}"
        case IsEmpty(column):
            return f"{word(column)} is empty" if holds else f"{word(column)} is not empty"
        case OneOf(column, categories):
            return _category_words(fields[column], categories, holds)
    compare = condition if holds else _opposite(condition, fields)
    if compare is None:
        return f"not ({elementary_words(condition, fields, holds=True)})"
    cut = as_cut(compare, fields)
    return _comparison_words(compare) if cut is None else str(cut)


def _opposite(compare: Compare, fields: Mapping[str, Field]) -> Compare | None:
    """There is none where a cell may be empty, since every comparison is then false."""
    if any(fields[name].may_be_empty for name in columns_of(compare)):
        return None
    return Compare(compare.weights, OPPOSITE[compare.relation], compare.bound, compare.per)


def _category_words(field: Field, categories: Sequence[str], is_in: bool) -> str:
    listed = [each for each in field.categories if each in categories]
    others = [each for each in field.categories if each not in categories]
    # A reader would rather have one more category than a negation.
    others_are_plainer = len(others) + 1 < len(listed) if is_in else len(others) <= len(listed)
    if others and others_are_plainer and not field.may_be_empty:
        listed, is_in = others, not is_in
    if len(listed) == 1:
        return f"{word(field.name)} {'=' if is_in else '!='} {word(listed[0])}"
    return f"{word(field.name)} {'in' if is_in else 'not in'} {{{', '.join(map(word, listed))}}}"


def _comparison_words(compare: Compare) -> str:
    """Each term stands on the side where it is added, and a lone cell on the left."""
    weights, relation, bound = dict(compare.weights), compare.relation, compare.bound
    added = [weight for weight in weights.values() if weight >= 0]
    taken = [weight for weight in weights.values() if weight < 0]
    if not added or (taken == [-1] and added != [1] and compare.per is None):
        weights = {name: -weight for name, weight in weights.items()}
        relation, bound = _MIRRORED[relation], -bound
    if compare.per is not None:
        above = _sum_words(weights) if len(weights) == 1 else f"({_sum_words(weights)})"
        return f"{above} / {word(compare.per)} {relation} {number_text(bound)}"
    left = _sum_words({name: weight for name, weight in weights.items() if weight >= 0})
    right = _sum_words({name: -weight for name, weight in weights.items() if weight < 0})
    if not right:
        right = number_text(bound)
    elif bound:
        right += f" {'+' if bound > 0 else '-'} {number_text(abs(bound))}"
    return f"{left} {relation} {right}"


def _sum_words(weights: Mapping[str, Fraction]) -> str:
    text = ""
    for name, weight in sorted(weights.items(), key=lambda term: term[1] < 0):
        if text:
            text += " - " if weight < 0 else " + "
        text += word(name) if abs(weight) == 1 else f"{number_text(abs(weight))} * {word(name)}"
    return text
