"""A rule as a reader meets it, with ranges, bands and cards of points.

The text and the picture are both made from these phrases, and so say the same.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple, TypeAlias

from npn.model.conditions import (
    Condition,
    Count,
    Elementary,
    Field,
    Flag,
    Not,
    Outcome,
    Switch,
    columns_of,
    is_and,
    is_or,
    is_plain,
    parts_of,
)
from npn.model.rule.bands import bands_of
from npn.model.rule.words import as_cut, elementary_words, outcome_words, range_words, word

Kind: TypeAlias = Literal[
    "words", "not", "and", "or", "count", "switch", "card", "total", "cases", "table", "if"
]
Terms: TypeAlias = tuple[tuple[int, Condition], ...]

_FLAGS_UNDER_ONE_NOT = 3


@dataclass(frozen=True, eq=False)
class Phrase:
    """What is said twice is one object, so that it can be named once, and drawn once."""

    kind: Kind
    text: str = ""
    """All of some `words`; "at least 2 of" for a `count`; ">= 5" for the `total` of a card."""
    parts: tuple[Phrase, ...] = ()
    """Those of `words` are the named phrases that they mention."""
    labels: tuple[str, ...] = ()
    """The points of each part of a `card` or `table`; the classes of `cases`, with one more."""
    name: str | None = None
    """That of the unit which it was."""


class _Card(NamedTuple):
    phrase: Phrase
    base: int
    """The points that every row gets, which the card leaves out."""


def rule_phrase(
    fields: Iterable[Field], cases: Sequence[tuple[Condition, Outcome]], otherwise: Outcome
) -> Phrase:
    conditions = [condition for condition, _ in cases]
    phrasing = Phrasing(fields, conditions)
    outcomes = [*(outcome for _, outcome in cases), otherwise]
    labels = tuple(map(outcome_words, outcomes))
    if labels == ("true", "false"):
        return phrasing.phrase(conditions[0])
    if not cases:
        always = {"true": "always", "false": "never"}.get(labels[0], f"always {labels[0]}")
        return Phrase("words", always)
    return Phrase("cases", parts=tuple(map(phrasing.phrase, conditions)), labels=labels)


class Phrasing:
    """The phrases for some conditions and their parts."""

    def __init__(self, fields: Iterable[Field], conditions: Iterable[Condition]) -> None:
        self._fields = {field.name: field for field in fields}
        self._tiered = _tiered_terms(conditions)
        self._phrases: dict[Condition, Phrase] = {}
        self._cards: dict[Terms, _Card] = {}
        self._defined: dict[str, Phrase] = {}

    def define(self, name: str, condition: Condition) -> None:
        """From now on, the boolean field of this name stands for the condition."""
        self._defined[name] = replace(self.phrase(condition), name=word(name))

    def phrase(self, condition: Condition) -> Phrase:
        if condition not in self._phrases:
            self._phrases[condition] = self._new_phrase(condition)
        return self._phrases[condition]

    def _new_phrase(self, condition: Condition) -> Phrase:
        match condition:
            case Switch(when, then, otherwise):
                return Phrase("switch", parts=tuple(map(self.phrase, (when, then, otherwise))))
            case Count():
                return self._count(condition)
            case Not(inner):
                return self._negation(inner)
            case Flag(column) if column in self._defined:
                return self._defined[column]
        return self._words(condition, holds=True)

    def _words(self, condition: Elementary, *, holds: bool) -> Phrase:
        mentioned = [self._defined[name] for name in columns_of(condition) if name in self._defined]
        text = elementary_words(condition, self._fields, holds=holds)
        return Phrase("words", text, tuple(mentioned))

    def _negation(self, inner: Condition) -> Phrase:
        if isinstance(inner, Not):
            return self.phrase(inner.condition)
        is_defined = isinstance(inner, Flag) and inner.column in self._defined
        if isinstance(inner, Elementary) and not is_defined:
            return self._words(inner, holds=False)
        phrase = self.phrase(inner)
        if phrase.kind == "total" and phrase.name is None:
            return replace(phrase, text=phrase.text.replace(">=", "<"))
        return Phrase("not", parts=(phrase,))

    def _count(self, count: Count) -> Phrase:
        terms = [term for _, term in count.terms]
        if not terms:
            return Phrase("words", "always" if count.least <= 0 else "never")
        if not is_plain(count) or count.terms in self._tiered:
            card = self._card(count.terms)
            return Phrase("total", f">= {count.least - card.base}", (card.phrase,))
        if is_and(count):
            parts = self._conjuncts(terms)
            return parts[0] if len(parts) == 1 else Phrase("and", parts=tuple(parts))
        if is_or(count):
            return Phrase("or", parts=tuple(map(self.phrase, terms)))
        return Phrase("count", f"at least {count.least} of", tuple(map(self.phrase, terms)))

    def _conjuncts(self, terms: Sequence[Condition]) -> list[Phrase]:
        """Two cuts of a column make a range, and several negated flags share one `not`."""
        parts = dict(enumerate(map(self.phrase, terms)))
        cuts = {k: cut for k, term in enumerate(terms) if (cut := as_cut(term, self._fields))}
        lower = {cut.column: k for k, cut in cuts.items() if cut.is_lower}
        upper = {cut.column: k for k, cut in cuts.items() if not cut.is_lower}
        for column in lower.keys() & upper.keys() - self._defined.keys():
            first, second = sorted([lower[column], upper[column]])
            parts[first] = Phrase("words", range_words(cuts[lower[column]], cuts[upper[column]]))
            del parts[second]
        flags = {
            k: self.phrase(term.condition)
            for k, term in enumerate(terms)
            if isinstance(term, Not) and isinstance(term.condition, Flag)
        }
        if len(flags) >= _FLAGS_UNDER_ONE_NOT:
            first, *others = flags
            parts[first] = Phrase("not", parts=(Phrase("or", parts=tuple(flags.values())),))
            for k in others:
                del parts[k]
        return list(parts.values())

    def _card(self, terms: Terms) -> _Card:
        """The terms that read one and the same column alone become its bands, from 0 points up."""
        if terms in self._cards:
            return self._cards[terms]
        lines: list[tuple[Phrase, int]] = []
        base = 0
        for column, group in _by_column(terms, self._defined).items():
            if isinstance(column, str) and len(group) > 1:
                bands = bands_of(self._fields[column], group)
                fewest = min(band.points for band in bands)
                lines += [(Phrase("words", band.words), band.points - fewest) for band in bands]
                base += fewest
            else:
                lines += [(self.phrase(term), points) for points, term in group]
        parts, labels = tuple(part for part, _ in lines), tuple(str(each) for _, each in lines)
        self._cards[terms] = _Card(Phrase("card", parts=parts, labels=labels), base)
        return self._cards[terms]


def _by_column(
    terms: Terms, defined: Mapping[str, Phrase]
) -> dict[str | int, list[tuple[int, Condition]]]:
    """Each term under the one column that it reads; or else alone, under its position."""
    groups: dict[str | int, list[tuple[int, Condition]]] = defaultdict(list)
    for position, (points, term) in enumerate(terms):
        columns = columns_of(term)
        reads_one = len(columns) == 1 and columns[0] not in defined
        groups[columns[0] if reads_one else position].append((points, term))
    return groups


def _tiered_terms(conditions: Iterable[Condition]) -> set[Terms]:
    """The terms that are counted against several cut-offs, and not just by `and` and `or`."""
    counts: dict[Terms, set[Count]] = defaultdict(set)
    for part in (part for condition in conditions for part in parts_of(condition)):
        if isinstance(part, Count):
            counts[part.terms].add(part)
    return {
        terms
        for terms, tiers in counts.items()
        if len(tiers) > 1 and not all(is_and(each) or is_or(each) for each in tiers)
    }


def in_order(root: Phrase) -> list[Phrase]:
    """The phrase and all within it, each once and after its parts. A circuit may be very deep."""
    order, seen, waiting = [], {root}, [(root, iter(root.parts))]
    while waiting:
        phrase, parts = waiting[-1]
        part = next((each for each in parts if each not in seen), None)
        if part is None:
            order.append(phrase)
            waiting.pop()
        else:
            seen.add(part)
            waiting.append((part, iter(part.parts)))
    return order
