"""The rule: an immutable list of conditions, of which the first that holds gives the class.

What the rest of the package needs of a rule, and users do not, is in the functions below the class.
"""

from __future__ import annotations

import dataclasses
from collections.abc import Sized
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import Any

from numpy.typing import NDArray

from npn.files import FilePath, json_text, read_json, write_text
from npn.model.conditions import (
    Condition,
    Count,
    Elementary,
    Field,
    Not,
    Outcome,
    all_of,
    any_of,
    children,
    parts_of,
    size_of,
    with_children,
)
from npn.model.lowering import Lowering
from npn.model.model import Model
from npn.model.origin import Origin, origin_in
from npn.model.picture import svg_text
from npn.model.rule.amounts import (
    NO_LIMITS,
    Limits,
    Part,
    amount_phrase,
    limited,
    lines_of,
    size_of_parts,
    term_of,
    with_conditions,
)
from npn.model.rule.checks import check_rule
from npn.model.rule.document import from_document, to_document
from npn.model.rule.phrases import Phrase, rule_phrase
from npn.model.rule.picture import phrase_layout
from npn.model.rule.text import WIDTH, phrase_text
from npn.model.scores import Amount, FirstThatHolds


@dataclass(frozen=True)
class Rule:
    """A decision rule over raw columns. It cannot be changed.

    `npn.recover` makes one, and `npn.load_rule` reads one. `print` shows it as its authors would
    write it, and in a notebook it draws itself.

    Attributes:
        fields: The columns, each with its `name`, `type`, `categories` and `may_be_empty`.
        cases: Conditions, each with its class. The first that holds gives a row's class.
        otherwise: The class of a row of which none holds.
        adds: If there are any, the rule gives an amount instead: the sum of these parts. It then
            has no cases, and `otherwise` is 0.
        limits: The `least` and the `most` that this sum is held to, if it has no rates.
        origin: The black box that it was recovered from, if any. It takes no part in `==`.

    Example:
        >>> import json, pathlib, npn
        >>> fields = [{"name": "age", "type": "integer"}]
        >>> cases = [{"class": "adult", "when": {"sum": {"age": 1}, "is": ">=", "bound": 18}}]
        >>> parts = {"fields": fields, "cases": cases, "otherwise": "minor"}
        >>> text = json.dumps({"format": "npn-rule", "version": 1, **parts})
        >>> _ = pathlib.Path("adult.json").write_text(text)
        >>> rule = npn.load_rule("adult.json")
        >>> print(rule)
        if age >= 18 then adult
        otherwise minor
        >>> rule.predict([{"age": 40}, {"age": 12}]).tolist()
        ['adult', 'minor']
    """

    fields: tuple[Field, ...]
    cases: tuple[tuple[Condition, Outcome], ...]
    otherwise: Outcome
    adds: tuple[Part, ...] = dataclasses.field(default=(), kw_only=True)
    limits: Limits = dataclasses.field(default=NO_LIMITS, kw_only=True)
    origin: Origin | None = dataclasses.field(default=None, compare=False, repr=False, kw_only=True)

    def __post_init__(self) -> None:
        object.__setattr__(self, "fields", tuple(self.fields))
        object.__setattr__(self, "cases", tuple(self.cases))
        object.__setattr__(self, "adds", tuple(self.adds))
        check_rule(self.fields, self.cases, self.otherwise, self.adds, self.limits)

    @property
    def names(self) -> tuple[str, ...]:
        """The names of the fields, in the order in which an array's columns are read."""
        return tuple(field.name for field in self.fields)

    @property
    def size(self) -> int:
        """The number of its conditions and weights."""
        limits = sum(each is not None for each in (self.limits.least, self.limits.most))
        return size_of(*(when for when, _ in self.cases)) + size_of_parts(self.adds) + limits

    def predict(self, rows: Sized) -> NDArray[Any]:
        """Give each row its class, in exact arithmetic. A float means the decimal it prints as.

        Args:
            rows: A pandas or polars frame or a list of dicts, whose columns are matched by name; or
                a 2-D array-like with a column to each field, in order. An empty cell is `None` or
                NaN. Columns that nothing reads are ignored.

        Returns:
            0 or 1 for a truth; the class as the oracle gave it; or the amount.

        Raises:
            InvalidInput: A column is missing, or a cell is a category that the rule has never seen,
                or is empty in a field that may not be. Or the rule was recovered on whole numbers,
                and a fraction lies at its cut-off. The message names the row and the column.
        """
        return self._model.predict(rows)

    def save(self, path: FilePath) -> None:
        """Write an `npn-rule` file, which is JSON with exact numbers. `npn.load_rule` reads it.

        Args:
            path: The file. One that exists is replaced whole or not at all.

        Raises:
            InvalidInput: The file cannot be written.
        """
        write_text(path, json_text(rule_document(self), width=WIDTH) + "\n")

    def __str__(self) -> str:
        return phrase_text(phrase_of(self), self.names)

    def _repr_svg_(self) -> str:
        """What a Jupyter notebook shows."""
        return svg_text(phrase_layout(phrase_of(self)))

    @cached_property
    def _model(self) -> Model:
        parts = Lowering(self.fields)
        if self.adds:
            by_name = {field.name: field for field in self.fields}
            score = tuple(term_of(part, parts, by_name) for part in self.adds)
            if self.limits != NO_LIMITS:
                score = limited(score, self.adds, self.limits, parts)
            units = tuple(parts.units)
            return Model(
                self.fields, parts.tests, units, Amount(), (score,), None, self.origin, self
            )
        signals = tuple(parts.signal(condition) for condition, _ in self.cases)
        read_out = FirstThatHolds(
            signals, (*(outcome for _, outcome in self.cases), self.otherwise)
        )
        # The search that recovers a rule puts its cases in whatever order is shortest.
        order = _tiers(self) if self.origin is None else None
        units = tuple(parts.units)
        return Model(self.fields, parts.tests, units, read_out, (), order, self.origin, self)


def _tiers(rule: Rule) -> tuple[Outcome, ...] | None:
    """The classes from the lowest score up, if they are tiers of one score."""
    if not len(outcomes_of(rule)) == len(rule.cases) + 1 > 2:
        return None
    for (higher, _), (lower, _) in pairwise(rule.cases):
        if not (isinstance(higher, Count) and isinstance(lower, Count)):
            return None
        if higher.terms != lower.terms or higher.least <= lower.least:
            return None
    return tuple(reversed(outcomes_of(rule)))


def load_rule(path: FilePath) -> Rule:
    """Read a rule that `Rule.save`, or the `-o` of `npn recover`, has written.

    Args:
        path: An `npn-rule` file.

    Raises:
        InvalidInput: The file cannot be read, or is no rule. The message names the place.
    """
    return read_json(path, rule_from)


def rule_document(rule: Rule) -> dict[str, Any]:
    """The JSON object that its file holds."""
    return to_document(rule.fields, rule.cases, rule.otherwise, rule.adds, rule.limits, rule.origin)


def rule_from(document: object) -> Rule:
    fields, cases, otherwise, adds, limits = from_document(document)
    origin = origin_in(document, [field.name for field in fields])
    return Rule(fields, cases, otherwise, adds=adds, limits=limits, origin=origin)


def phrase_of(rule: Rule) -> Phrase:
    if rule.adds:
        return amount_phrase(rule.fields, rule.adds, rule.limits)
    return rule_phrase(rule.fields, rule.cases, rule.otherwise)


def elementary_conditions_of(rule: Rule) -> list[Elementary]:
    """Each once, in the order in which they are written."""
    written = [*(when for when, _ in rule.cases), *(line.when for line in lines_of(rule.adds))]
    parts = (part for condition in written for part in parts_of(condition))
    return list(dict.fromkeys(part for part in parts if isinstance(part, Elementary)))


def with_replaced(rule: Rule, old: Condition, new: Condition) -> Rule:
    """The rule with one condition in place of another, wherever that stands."""

    def changed(part: Condition) -> Condition:
        return new if part == old else with_children(part, tuple(map(changed, children(part))))

    cases = tuple((changed(condition), outcome) for condition, outcome in rule.cases)
    return dataclasses.replace(rule, cases=cases, adds=with_conditions(rule.adds, changed))


def outcomes_of(rule: Rule) -> list[Outcome]:
    """Its classes, each once, in the order in which they come."""
    return list(dict.fromkeys([*(outcome for _, outcome in rule.cases), rule.otherwise]))


def class_condition(rule: Rule, outcome: Outcome) -> Condition:
    """The condition that a row's class is this one."""
    ways: list[Condition] = []
    others_fail: list[Condition] = []
    for condition, given in rule.cases:
        if given == outcome:
            ways.append(all_of(*others_fail, condition) if others_fail else condition)
        else:
            others_fail.append(Not(condition))
    if rule.otherwise == outcome:
        ways.append(others_fail[0] if len(others_fail) == 1 else all_of(*others_fail))
    return ways[0] if len(ways) == 1 else any_of(*ways)
