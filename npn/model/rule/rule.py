"""The rule: an immutable list of conditions, of which the first that holds gives the class.

What the rest of the package needs of a rule, and users do not, is in the functions below the class.
"""

from __future__ import annotations

import dataclasses
import warnings
from collections.abc import Mapping, Sized
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from npn.data.containers import raw_cells
from npn.data.table import Indices, Table, first_true
from npn.files import FilePath, json_text, read_json, write_text
from npn.model.conditions import (
    Compare,
    Condition,
    Field,
    Not,
    Outcome,
    all_of,
    any_of,
    columns_of,
    parts_of,
    size_of,
)
from npn.model.gaps import columns_with_fractions
from npn.model.network.network import Network, check_gaps, evaluate
from npn.model.origin import Origin, origin_in
from npn.model.picture import svg_text
from npn.model.rule.checks import check_rule
from npn.model.rule.document import from_document, to_document
from npn.model.rule.phrases import Phrase, rule_phrase
from npn.model.rule.picture import phrase_layout
from npn.model.rule.text import WIDTH, phrase_text
from npn.model.schema import Encoding


@dataclass(frozen=True)
class Rule:
    """A decision rule over raw columns. It cannot be changed.

    `npn.recover` makes one, and `npn.load_rule` reads one. `print` shows it as its authors would
    write it, and in a notebook it draws itself.

    Attributes:
        fields: The columns, each with its `name`, `type`, `categories` and `may_be_empty`.
        cases: Conditions, each with its class. The first that holds gives a row's class.
        otherwise: The class of a row of which none holds.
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
    origin: Origin | None = dataclasses.field(default=None, compare=False, repr=False, kw_only=True)

    def __post_init__(self) -> None:
        object.__setattr__(self, "fields", tuple(self.fields))
        object.__setattr__(self, "cases", tuple(self.cases))
        check_rule(self.fields, self.cases, self.otherwise)

    @property
    def names(self) -> tuple[str, ...]:
        """The names of the fields, in the order in which an array's columns are read."""
        return tuple(field.name for field in self.fields)

    @property
    def size(self) -> int:
        """The number of its conditions and weights."""
        return size_of(*(condition for condition, _ in self.cases))

    def predict(self, rows: Sized) -> NDArray[Any]:
        """Give each row its class, in exact arithmetic. A float means the decimal it prints as.

        Args:
            rows: A pandas or polars frame or a list of dicts, whose columns are matched by name; or
                a 2-D array-like with a column to each field, in order. An empty cell is `None` or
                NaN. Columns that nothing reads are ignored.

        Returns:
            0 or 1 for a truth, and otherwise the class as the oracle gave it.

        Raises:
            InvalidInput: A column is missing, or a cell is a category that the rule has never seen,
                or is empty in a field that may not be. Or the rule was recovered on whole numbers,
                and a fraction lies at its cut-off. The message names the row and the column.
        """
        used = [field.name for field in used_fields(self)]
        cells = raw_cells(rows, self.names, used, category_names(self))
        table = encoded(self, cells, len(rows))
        for doubt in ratio_doubts(self, table):
            warnings.warn(doubt, stacklevel=2)
        return labels_of(self, table)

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
    def _encoding(self) -> Encoding:
        return Encoding(self.fields)

    @cached_property
    def _case_networks(self) -> tuple[Network, ...]:
        return tuple(self._encoding.network(condition) for condition, _ in self.cases)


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
    return to_document(rule.fields, rule.cases, rule.otherwise, rule.origin)


def rule_from(document: object) -> Rule:
    fields, cases, otherwise = from_document(document)
    origin = origin_in(document, [field.name for field in fields])
    return Rule(fields, cases, otherwise, origin=origin)


def phrase_of(rule: Rule) -> Phrase:
    return rule_phrase(rule.fields, rule.cases, rule.otherwise)


def encoding_of(rule: Rule) -> Encoding:
    return rule._encoding


def used_fields(rule: Rule) -> list[Field]:
    """The fields that some condition reads."""
    names = {name for condition, _ in rule.cases for name in columns_of(condition)}
    return [field for field in rule.fields if field.name in names]


def category_names(rule: Rule) -> list[str]:
    """The fields whose cells are text, whatever they look like."""
    return [field.name for field in rule.fields if field.type == "category"]


def outcomes_of(rule: Rule) -> list[Outcome]:
    """Its classes, each once, in the order in which they come."""
    return list(dict.fromkeys([*(outcome for _, outcome in rule.cases), rule.otherwise]))


def is_truth(rule: Rule) -> bool:
    """Whether its classes are `True` and `False`."""
    return all(isinstance(outcome, bool) for outcome in outcomes_of(rule))


def label_of(outcome: Outcome) -> int | float | str:
    """0 or 1 for a truth, and else the class as the oracle gave it."""
    return int(outcome) if isinstance(outcome, bool) else outcome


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


def class_network(rule: Rule, outcome: Outcome) -> Network:
    """The network over the inputs of `encoding_of(rule)` that gives 1 on the rows of this class."""
    return rule._encoding.network(class_condition(rule, outcome))


def encoded(rule: Rule, cells: Mapping[str, NDArray[Any]], height: int) -> Table:
    """The inputs of the fields that the rule reads. Other columns are not looked at."""
    used = {field.name: cells[field.name] for field in used_fields(rule)}
    return rule._encoding.table(used, height)


def deciding_cases(rule: Rule, table: Table) -> Indices:
    """For each `encoded` row, the first case that holds; or the number of cases, if none does."""
    holds = [evaluate(network, table) for network in rule._case_networks]
    return np.asarray(np.argmax([*holds, np.ones(table.height, np.bool_)], axis=0))


def ratio_doubts(rule: Rule, table: Table) -> list[str]:
    """A warning for each denominator that is not above 0 on some of the `encoded` rows."""
    parts = (part for condition, _ in rule.cases for part in parts_of(condition))
    doubts, marks = [], Encoding(rule.fields).marks
    for name in dict.fromkeys(x.per for x in parts if isinstance(x, Compare) and x.per):
        is_empty = table.columns[marks[name]] if name in marks else False
        row = first_true((table.columns[name] <= 0) & np.logical_not(is_empty))
        if row is not None:
            doubts.append(
                f"row {row + 1}, column {name!r}: a denominator is not above 0, so the ratio is "
                "multiplied out, and the class may not be what dividing would give"
            )
    return doubts


def labels_of(rule: Rule, table: Table) -> NDArray[Any]:
    """`Rule.predict` for `encoded` rows."""
    if rule.origin is not None and (names := columns_with_fractions(rule._encoding.inputs, table)):
        for outcome in outcomes_of(rule):
            check_gaps(class_network(rule, outcome), table, names)
    labels = [label_of(outcome) for _, outcome in rule.cases] + [label_of(rule.otherwise)]
    types = set(map(type, labels))
    is_native = types in ({int}, {float}) and np.array(labels).tolist() == labels
    return np.array(labels, None if is_native else object)[deciding_cases(rule, table)]
