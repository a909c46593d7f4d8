"""One SELECT for SQLite, DuckDB and PostgreSQL."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from fractions import Fraction
from typing import NamedTuple

from npn.data.numbers import WHOLE_FLOAT_LIMIT
from npn.data.table import unused_name
from npn.formats.exports import sql_words as words
from npn.formats.exports.sql_words import first_of, indented, joined
from npn.formats.exports.writing import (
    Export,
    origin_comment,
    rounding_warnings,
    score_scale,
    unit_conditions,
    ways_through,
    whole_columns,
    whole_scale,
)
from npn.model.conditions import (
    Compare,
    Condition,
    Count,
    Flag,
    IsEmpty,
    Not,
    OneOf,
    columns_of,
    is_and,
    is_or,
)
from npn.model.model import Model
from npn.model.rule.words import as_cut, elementary_words
from npn.model.scores import Above, Amount, FirstThatHolds, Greatest, Score, names_read_by

_QUERY = """\
-- A model, exported by npn. It labels each row of a table or view called input_rows.
-- The label is NULL where a row has a cell that the model does not know.
{steps}{select}
-- This is an error if input_rows has such a column already, which would hide the new one.
WHERE NOT EXISTS (SELECT {name} FROM input_rows, (SELECT 1 AS {name}) AS added WHERE 1 = 0);
"""
# SQLite's parser gives up on deep brackets, and PostgreSQL has the fewest columns.
_DEEPEST = 6
_MOST_COLUMNS = 1664
_LONGEST_REPEATED = 500  # characters
_MILLION = 10**6


class _Signal(NamedTuple):
    truth: str
    depth: int
    """How deeply other signals are nested in it."""
    step: int
    """The last step whose columns it reads."""


def sql_query(model: Model) -> Export:
    query = _Query(model)
    text = query.text()
    return Export(origin_comment(model, "--") + text, query.warnings())


class _Query:
    """On a row that the model knows, no truth here is ever NULL, so `NOT` means what it says.

    One that is deep, or long and shared, becomes a column, in a step before those that read it.
    """

    def __init__(self, model: Model) -> None:
        self._model, self._fields = model, model.schema.fields
        self._spellings = Counter(name.lower() for name in model.names)
        self._label_name = "label"
        while self._label_name in self._spellings:
            self._label_name += "_"
        self._signals: dict[str, _Signal] = {}
        self._steps: dict[int, list[str]] = defaultdict(list)
        self._rounded: list[str] = []
        readers = Counter(name for unit in model.units for name in unit.weights)
        readers.update(x for score in model.scores for term in score for x in names_read_by(term))
        for name, test in model.tests.items():
            self._signals[name] = _Signal(self._truth(test), 0, 0)
        for name, condition in unit_conditions(model).items():
            truth, sources = self._truth(condition), columns_of(condition)
            depth = 1 + max(
                (self._signals[x].depth for x in sources if x in self._signals), default=0
            )
            signal = _Signal(truth, depth, self._last_step(sources))
            if depth >= _DEEPEST or (readers[name] > 1 and len(truth) > _LONGEST_REPEATED):
                added = self._added_column(first_of([(truth, "1")], "0"), signal.step + 1)
                signal = _Signal(f"{added} = 1", 0, signal.step + 1)
            self._signals[name] = signal

    def text(self) -> str:
        label, whole = self._label(), whole_columns(self._model)
        read = self._model.schema_read.fields
        checks = [words.is_known(field, must_be_whole=x in whole) for x, field in read.items()]
        if checks:
            label = f"CASE WHEN {joined(checks, 'AND')} THEN {label} END"
        table, steps = "input_rows", []
        for number, columns in sorted(self._steps.items()):
            steps.append(f"step_{number} AS MATERIALIZED (\n{indented(_select(columns, table))}\n)")
            table = f"step_{number}"
        return _QUERY.format(
            steps="WITH " + ",\n".join(steps) + "\n" if steps else "",
            select=_select([f"{label} AS {self._label_name}"], table),
            name=self._label_name,
        )

    def warnings(self) -> list[str]:
        warnings = rounding_warnings("SQL", self._rounded)
        if len(self._fields) + sum(map(len, self._steps.values())) >= _MOST_COLUMNS:
            warnings.append(f"the query has over {_MOST_COLUMNS:,} columns, which may be refused")
        alike = [repr(x) for x in self._model.schema_read.fields if self._spellings[x.lower()] > 1]
        if alike:
            warnings.append(
                f"SQLite and DuckDB ignore the letter case that sets {', '.join(alike)} apart"
            )
        if self._label_name != "label":
            warnings.append(f"the model has a column 'label', so the new one is {self._label_name}")
        return warnings

    def _last_step(self, names: Iterable[str]) -> int:
        return max((self._signals[x].step for x in names if x in self._signals), default=0)

    def _added_column(self, value: str, step: int) -> str:
        name = unused_name(f"npn {sum(map(len, self._steps.values())) + 1}", self._spellings)
        self._steps[step].append(f'{value} AS "{name}"')
        return words.column(name)

    # The read-out

    def _label(self) -> str:
        model = self._model
        labels = words.labels(model.read_out.classes)
        scale, is_exact = score_scale(model)
        scores = [self._score(score, scale) for score in model.scores]
        if not is_exact:
            self._rounded.append("the score")
        match model.read_out:
            case Amount():
                return f"CAST({scores[0]} AS DOUBLE PRECISION) / {scale}"
            case FirstThatHolds(signals):
                whens = [self._truth(Flag(name)) for name in signals]
            case Above(cut_off):
                limit = words.number(cut_off * scale, largest_sum=abs(cut_off * scale))
                whens = [f"{scores[0]} <= {limit}"]
            case Greatest():
                step = self._last_step(self._signals) + 1
                scores = [self._added_column(score, step) for score in scores]
                whens = [
                    joined([f"{score} >= {later}" for later in scores[k:]], "AND")
                    for k, score in enumerate(scores[:-1], 1)
                ]
        return first_of(list(zip(whens, labels, strict=False)), labels[-1])

    def _score(self, score: Score, scale: int) -> str:
        terms = [list(ways_through(term)) for term in score]
        leaves = [leaf for ways in terms for _, leaf in ways]
        size = scale * sum(abs(x.constant) + sum(abs(w) for _, w in x.weights) for x in leaves)
        parts = []
        for ways in terms:
            cases = []
            for signals, leaf in ways:
                products = self._products([(x, w * scale) for x, w in leaf.weights], size)
                constant = words.number(leaf.constant * scale, largest_sum=size)
                reached = joined([self._truth(Flag(name)) for name in signals], "AND")
                cases.append((reached, joined([constant, *products], "+")))
            parts.append(first_of(cases[:-1], cases[-1][1]))
        return joined(parts or ["0"], "+")

    # Conditions

    def _truth(self, condition: Condition) -> str:
        match condition:
            case Flag(name) if name in self._signals:
                return self._signals[name].truth
            case Not(inner):
                return f"NOT ({self._truth(inner)})"
            case Count():
                return self._count(condition)
            case IsEmpty(name):
                return words.is_empty(self._fields[name])
            case Flag(name):
                holds = words.is_bit(self._fields[name], 1)
            case OneOf(name, categories):
                holds = words.is_among(self._fields[name], categories)
            case Compare():
                holds = self._comparison(condition)
        nullable = [self._fields[x] for x in columns_of(condition) if x in self._model.schema.marks]
        return joined([*(f"NOT ({words.is_empty(field)})" for field in nullable), holds], "AND")

    def _count(self, count: Count) -> str:
        parts = [self._truth(term) for _, term in count.terms]
        if not parts:
            return "1 = 1" if count.least <= 0 else "1 = 0"
        if is_and(count) or is_or(count):
            return joined(parts, "AND" if is_and(count) else "OR")
        numbers = [*(points for points, _ in count.terms), count.least]
        if whole_scale(numbers) is None:
            self._rounded.append("a sum of very many points")
        scaled, size = _scaled(numbers)
        *points, least = (words.number(each, largest_sum=size) for each in scaled)
        terms = [first_of([case], "0") for case in zip(parts, points, strict=True)]
        return f"{joined(terms, '+')} >= {least}"

    def _comparison(self, compare: Compare) -> str:
        """All but cut-offs are multiplied out, since SQL drops the remainder of a division."""
        cut = as_cut(compare, self._fields)
        if cut is not None and not self._is_a_bit(cut.column) and words.is_a_double(cut.bound):
            return words.cut_off(self._fields[cut.column], cut.relation, cut.bound)
        weights, bound, per = dict(compare.weights), compare.bound, compare.per
        if per is not None:
            weights[per], bound = weights.get(per, 0) - bound, Fraction(0)
        numbers = [*weights.values(), bound]
        reads_reals = any(self._fields[x].type == "real" for x in weights if x in self._fields)
        if reads_reals or whole_scale(numbers) is None:
            self._rounded.append(elementary_words(compare, self._fields, holds=True))
        (*factors, limit), size = _scaled(numbers)
        total = self._total(dict(zip(weights, factors, strict=True)), size)
        if per is not None and not self._is_a_bit(per):  # below 0, it turns the comparison round
            total = f"{first_of([(f'{words.column(per)} < 0', '-1')], '1')} * {total}"
        return f"{total} {compare.relation} {words.number(limit, largest_sum=size)}"

    def _total(self, weights: dict[str, Fraction], size: Fraction) -> str:
        """In doubles 0.1 + 0.2 is above 0.3, so short decimals are added as whole millionths."""
        total = joined(self._products(weights.items(), size), "+")
        reals = {
            name: words.number_in(self._fields[name])
            for name in weights
            if name in self._fields and self._fields[name].type == "real"
        }
        if not reals:
            return total
        are_short = [f"ABS({x}) < 1e9 AND ROUND({x} * 1e6) / 1e6 = {x}" for x in reals.values()]
        others = [(x, weight * _MILLION) for x, weight in weights.items() if x not in reals]
        millionths = [
            *(f"{words.double(weights[name])} * ROUND({x} * 1e6)" for name, x in reals.items()),
            *self._products(others, size=WHOLE_FLOAT_LIMIT),
        ]
        return first_of([(joined(are_short, "AND"), f"{joined(millionths, '+')} / 1e6")], total)

    def _products(self, weights: Iterable[tuple[str, Fraction]], size: Fraction | int) -> list[str]:
        products = []
        for name, weight in weights:
            factor = words.number(weight, largest_sum=size)
            if self._is_a_bit(name):
                products.append(first_of([(self._truth(Flag(name)), factor)], "0"))
            else:
                products.append(f"{factor} * {words.number_in(self._fields[name])}")
        return products

    def _is_a_bit(self, name: str) -> bool:
        return name in self._signals or self._fields[name].type == "boolean"


def _scaled(numbers: Sequence[Fraction | int]) -> tuple[list[Fraction], Fraction]:
    """All made whole, or else so small that no double overflows; and the sum of their sizes."""
    size = Fraction(sum(abs(Fraction(x)) for x in numbers))
    scale = whole_scale(numbers) or 1 / size
    return [Fraction(number * scale) for number in numbers], size * scale


def _select(columns: Sequence[str], table: str) -> str:
    return "SELECT *,\n" + indented(",\n".join(columns)) + f"\nFROM {table} AS t"
