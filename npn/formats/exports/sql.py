"""One SELECT in standard SQL. Names stand only in double quotes, and categories in single ones."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction

from npn.data.numbers import WHOLE_FLOAT_LIMIT, common_denominator, exact, number_text
from npn.data.table import unused_name
from npn.errors import InvalidInput
from npn.formats.exports.rounding import rounding_warnings
from npn.model.conditions import (
    Compare,
    Condition,
    Count,
    Field,
    Flag,
    IsEmpty,
    Not,
    OneOf,
    Outcome,
    Switch,
    children,
    columns_of,
    is_and,
    is_or,
    label_of,
)
from npn.model.fast_units import nearest_float
from npn.model.network.network import Network
from npn.model.rule.plain import unfolded
from npn.model.rule.rule import Rule
from npn.model.rule.words import as_cut, elementary_words

_HEADER = """\
-- A model, exported by npn. It labels each row of a table or view called input_rows.
-- The label is NULL where a row has a cell that the model does not know.
"""
_LONGEST_LINE = 80
_QUOTED_OR_BREAK = re.compile(r"""("[^"]*"|'[^']*')|\n""")
# SQLite's parser gives up on deep brackets and long chains, and its tables have 2,000 columns.
_DEEPEST = 6
_LONGEST_CHAIN = 100
_MOST_COLUMNS = 2000


def sql_text(model: Network | Rule) -> tuple[str, list[str]]:
    """The query, and warnings of what may not be exact."""
    if isinstance(model, Rule):
        return _Query(model.fields).text(model.cases, model.otherwise)
    fields, definitions, output = unfolded(model)
    query = _Query(fields)
    for name, condition in definitions.items():
        query.define(name, condition)
    return query.text([(output, True)], False)


class _Query:
    """No condition here is ever NULL, so `NOT` means what it says.

    One that is shared or deep becomes a column of its own, in a step before those that read it.
    """

    def __init__(self, fields: Iterable[Field]) -> None:
        self._fields = {field.name: field for field in fields}
        self._taken = {name.lower() for name in self._fields}
        self._read: set[str] = set()
        self._defined: dict[str, str] = {}
        """The added column of each definition."""
        self._step_of: dict[str, int] = {}
        self._steps: dict[int, list[str]] = defaultdict(list)
        self._steps_read = 0
        """The last step that the expression at hand needs."""
        self._rounded: list[str] = []

    def define(self, name: str, condition: Condition) -> None:
        self._defined[name] = self._added_column(condition)

    def text(
        self, cases: Sequence[tuple[Condition, Outcome]], otherwise: Outcome
    ) -> tuple[str, list[str]]:
        label = _literal(otherwise)
        if cases:
            whens = [f"WHEN {self._truth(each, 0)} THEN {_literal(to)}" for each, to in cases]
            label = "\n".join(["CASE", *map(_indented, [*whens, f"ELSE {label}"]), "END"])
        checks = [_check(field) for name, field in self._fields.items() if name in self._read]
        if checks:
            label = f"CASE WHEN {_joined(checks, 'AND')} THEN {label} END"
        table, steps = "input_rows", []
        for number, columns in sorted(self._steps.items()):
            select = _indented(_select(columns, table))
            table = f"step_{number}"
            steps.append(f"{table} AS MATERIALIZED (\n{select}\n)")
        start = "WITH " + ",\n".join(steps) + "\n" if steps else ""
        return f"{_HEADER}{start}{_select([f'{label} AS label'], table)};\n", self._warnings()

    def _warnings(self) -> list[str]:
        warnings = rounding_warnings("SQL", self._rounded)
        if len(self._fields) - len(self._defined) + len(self._step_of) >= _MOST_COLUMNS:
            warnings.append(f"the query has over {_MOST_COLUMNS:,} columns, which SQLite refuses")
        spellings = Counter(name.lower() for name in self._fields if name not in self._defined)
        alike = [repr(name) for name in sorted(self._read) if spellings[name.lower()] > 1]
        if alike:
            warnings.append(f"SQLite ignores the letter case that sets {', '.join(alike)} apart")
        return warnings

    def _added_column(self, condition: Condition) -> str:
        outer, self._steps_read = self._steps_read, 0
        bit = f"CASE WHEN {self._truth(condition, 0)} THEN 1 ELSE 0 END"
        column = unused_name(f"npn {len(self._step_of) + 1}", self._taken)
        self._step_of[column] = self._steps_read + 1
        self._steps[self._steps_read + 1].append(f'{bit} AS "{column}"')
        self._steps_read = outer
        return column

    def _added(self, column: str) -> str:
        self._steps_read = max(self._steps_read, self._step_of[column])
        return _column(column)

    def _cell(self, name: str) -> str:
        if name in self._defined:
            return self._added(self._defined[name])
        self._read.add(name)
        return _column(name)

    def _truth(self, condition: Condition, depth: int) -> str:
        if depth >= _DEEPEST and children(condition):
            return f"{self._added(self._added_column(condition))} = 1"
        parts = [self._truth(child, depth + 1) for child in children(condition)]
        match condition:
            case Not():
                return f"NOT ({parts[0]})"
            case Switch():
                return "CASE WHEN {} THEN {} ELSE {} END".format(*parts)
            case Count():
                return self._count(condition, parts)
            case IsEmpty(column):
                return f"{self._cell(column)} IS NULL"
            case Flag(column):
                holds = f"{self._cell(column)} = 1"
            case OneOf(column, categories):
                holds = _among(self._cell(column), categories)
            case Compare():
                holds = self._comparison(condition)
        nullable = [name for name in columns_of(condition) if self._fields[name].may_be_empty]
        return _joined([*(f"{self._cell(name)} IS NOT NULL" for name in nullable), holds], "AND")

    def _count(self, count: Count, parts: Sequence[str]) -> str:
        if not parts:
            return "1 = 1" if count.least <= 0 else "1 = 0"
        if is_and(count) or is_or(count):
            return _joined(parts, "AND" if is_and(count) else "OR")
        (*points, least), is_exact = _numbers([*(each for each, _ in count.terms), count.least])
        if not is_exact:
            self._rounded.append("a sum of very many points")
        pairs = zip(parts, points, strict=True)
        terms = [f"CASE WHEN {part} THEN {each} ELSE 0 END" for part, each in pairs]
        return f"{_joined(terms, '+')} >= {least}"

    def _comparison(self, compare: Compare) -> str:
        """All but cut-offs are multiplied out, since SQL drops the remainder of a division."""
        cut = as_cut(compare, self._fields)
        if cut is not None and _is_a_double(cut.bound):
            return f"{self._cell(cut.column)} {cut.relation} {number_text(cut.bound)}"
        weights: Mapping[str, Fraction] = dict(compare.weights)
        bound = compare.bound
        if compare.per is not None:
            weights = {**weights, compare.per: weights.get(compare.per, 0) - bound}
            bound = Fraction(0)
        (*factors, limit), is_exact = _numbers([*weights.values(), bound])
        if not is_exact or any(self._fields[name].type == "real" for name in weights):
            self._rounded.append(elementary_words(compare, self._fields, holds=True))
        terms = [f"{k} * {self._cell(name)}" for name, k in zip(weights, factors, strict=True)]
        return f"{_joined(terms, '+')} {compare.relation} {limit}"


def _check(field: Field) -> str:
    """That the cell is one that the field may have."""
    cell = _column(field.name)
    if field.type == "category":
        known = _among(cell, field.categories)
    elif field.type == "boolean":
        known = f"{cell} IN (0, 1)"
    else:  # false of digits that SQLite holds as text, and would compare as text
        known = f"+{cell} = {cell} + 0"
    return f"({cell} IS NULL OR {known})" if field.may_be_empty else known


def _is_a_double(number: Fraction) -> bool:
    """Whether a double prints as this decimal, so that comparing doubles with it is exact."""
    is_moderate = abs(number) < WHOLE_FLOAT_LIMIT and "/" not in number_text(number)
    return is_moderate and exact(nearest_float(number)) == number


def _numbers(numbers: Sequence[Fraction | int]) -> tuple[list[str], bool]:
    """All scaled to be whole, and true; or if those would be huge, to doubles, and false."""
    scale = common_denominator(map(Fraction, numbers))
    whole = [int(number * scale) for number in numbers]
    total = sum(map(abs, whole))
    if total < WHOLE_FLOAT_LIMIT:
        return list(map(str, whole)), True
    return [repr(number / total) for number in whole], False


def _select(columns: Sequence[str], table: str) -> str:
    return "SELECT *,\n" + _indented(",\n".join(columns)) + f"\nFROM {table} AS t"


def _joined(parts: Sequence[str], operator: str) -> str:
    if len(parts) == 1:
        return parts[0]
    if len(parts) > _LONGEST_CHAIN:
        starts = range(0, len(parts), _LONGEST_CHAIN)
        return _joined([_joined(parts[k : k + _LONGEST_CHAIN], operator) for k in starts], operator)
    line = f" {operator} ".join(parts)
    if len(line) <= _LONGEST_LINE:
        return f"({line})"
    return "(\n" + _indented(f"\n{operator} ".join(parts)) + "\n)"


def _indented(sql: str) -> str:
    """A line break within quotes is a part of the text, and must stay as it is."""
    return "  " + _QUOTED_OR_BREAK.sub(lambda found: found[1] or "\n  ", sql)


def _among(cell: str, categories: Sequence[str]) -> str:
    return f"{cell} IN ({', '.join(map(_literal, categories))})" if categories else "1 = 0"


def _column(name: str) -> str:
    """Without the table before it, SQLite would take the name of a missing column for text."""
    return "t." + _quoted(name, '"')


def _literal(outcome: Outcome) -> str:
    return _quoted(outcome, "'") if isinstance(outcome, str) else repr(label_of(outcome))


def _quoted(text: str, quote: str) -> str:
    if "\0" in text:
        raise InvalidInput(f"SQL cannot spell {text!r}, since it has the character NUL")
    return quote + text.replace(quote, 2 * quote) + quote
