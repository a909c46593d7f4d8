"""A rule as a Python module. Names and categories are only ever strings in it."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from fractions import Fraction

from npn.data.numbers import number_text
from npn.model.conditions import (
    Compare,
    Condition,
    Count,
    Field,
    Flag,
    IsEmpty,
    Not,
    OneOf,
    Switch,
    children,
    columns_of,
    is_and,
    is_or,
    label_of,
)
from npn.model.rule.rule import Rule, used_fields

_MODULE = '''"""A decision rule, exported by npn. It needs nothing but Python, and is exact."""

from fractions import Fraction

INPUTS = {inputs}

# For each column that is read: its categories or its type, and whether a cell may be empty.
FIELDS = {{
{fields}}}


def predict(row):
    """The class, for a mapping from names to cells, or for cells in the order of INPUTS."""
    given = row if hasattr(row, "keys") else dict(zip(INPUTS, row, strict=True))
    cells = {{name: _cell(name, given[name]) for name in FIELDS}}
{cases}    return {otherwise}


def _cell(name, value):
    """None, NaN and "" are empty. A float means the decimal that it prints as."""
    kind, may_be_empty = FIELDS[name]
    if value is None or type(value).__name__ == "NAType" or value != value or value == "":
        if may_be_empty:
            return None
    elif isinstance(kind, list):
        if str(value) in kind:
            return str(value)
    elif value in (0, 1):
        return int(value)
    elif kind != "boolean":
        return Fraction(str(value))
    raise ValueError(f"column {{name!r}}: the rule knows no cell {{value!r}}")
'''
_INDENT = "    "
_LONGEST_LINE = 80


def python_rule_text(rule: Rule) -> str:
    fields = {field.name: field for field in used_fields(rule)}
    kinds = [
        f"{_INDENT}{name!r}: {(list(field.categories) or field.type, field.may_be_empty)!r},\n"
        for name, field in fields.items()
    ]
    cases = [
        _indented(f"if {_truth(condition, fields)}:\n{_INDENT}return {label_of(outcome)!r}") + "\n"
        for condition, outcome in rule.cases
    ]
    return _MODULE.format(
        inputs=list(rule.names),
        fields="".join(kinds),
        cases="".join(cases),
        otherwise=repr(label_of(rule.otherwise)),
    )


def _truth(condition: Condition, fields: Mapping[str, Field]) -> str:
    """An expression that can stand beside `and` without more brackets."""
    parts = [_truth(child, fields) for child in children(condition)]
    match condition:
        case Not():
            return f"not {parts[0]}"
        case Switch():
            return _bracketed([parts[1], f"if {parts[0]}", f"else {parts[2]}"])
        case Count(terms, least):
            if parts and (is_and(condition) or is_or(condition)):
                return _joined(parts, "and" if is_and(condition) else "or")
            pairs = zip(terms, parts, strict=True)
            points = [f"{each} * ({part})" for (each, _), part in pairs]
            return f"{_joined(points or ['0'], '+')} >= {least}"
        case IsEmpty(column):
            return f"{_cell(column)} is None"
        case OneOf(column, categories):
            return f"{_cell(column)} in {list(categories)!r}"
        case Flag(column):
            return f"{_cell(column)} == 1"
    nullable = [name for name in columns_of(condition) if fields[name].may_be_empty]
    present = [f"{_cell(name)} is not None" for name in nullable]
    return _joined([*present, _comparison(condition)], "and")


def _comparison(compare: Compare) -> str:
    terms = [
        _cell(name) if weight == 1 else f"{_number(weight)} * {_cell(name)}"
        for name, weight in compare.weights
    ]
    times = "" if compare.per is None else f" * {_cell(compare.per)}"
    return f"{_joined(terms, '+')} {compare.relation} {_number(compare.bound)}{times}"


def _cell(name: str) -> str:
    return f"cells[{name!r}]"


def _number(number: Fraction) -> str:
    return str(number) if number.denominator == 1 else f"Fraction({number_text(number)!r})"


def _joined(parts: Sequence[str], operator: str) -> str:
    first, *rest = parts
    return _bracketed([first, *(f"{operator} {part}" for part in rest)]) if rest else first


def _bracketed(pieces: Sequence[str]) -> str:
    line = " ".join(pieces)
    return f"({line})" if len(line) <= _LONGEST_LINE else "(\n" + _indented(*pieces) + "\n)"


def _indented(*pieces: str) -> str:
    return "\n".join(_INDENT + piece.replace("\n", f"\n{_INDENT}") for piece in pieces)
