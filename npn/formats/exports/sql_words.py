"""Pieces of SQL that mean the same in SQLite, DuckDB and PostgreSQL, whatever a column's type.

Names stand only in double quotes, and categories in single ones.
"""

from __future__ import annotations

import re
import sys
from collections.abc import Sequence
from fractions import Fraction

import numpy as np

from npn.data.numbers import WHOLE_FLOAT_LIMIT, exact, number_text
from npn.errors import InvalidInput
from npn.model.conditions import Field, Outcome, label_of

_LONGEST_LINE = 80
_LONGEST_CHAIN = 100  # SQLite's parser gives up on long chains
_QUOTED_OR_BREAK = re.compile(r"""("[^"]*"|'[^']*')|\n""")
_IS_SQLITE = "CAST(0.9 AS INT) = 0"  # the others round
_INT_LIMIT = 2**31
_WHOLE_FLOAT4_LIMIT = 2**24


def is_known(field: Field, *, must_be_whole: bool) -> str:
    """That the cell is one that the field may have."""
    cell = column(field.name)
    if field.type == "category":
        known = is_among(field, field.categories)
    elif field.type == "boolean":
        known = f"({is_bit(field, 0)} OR {is_bit(field, 1)})"
    else:  # the first is false of text in SQLite, and the second of NaN and infinity
        known = (
            f"+{cell} = {cell} + 0 AND {cell} - {f'ROUND({cell})' if must_be_whole else cell} = 0"
        )
    return f"({is_empty(field)} OR {known})" if field.may_be_empty else known


def is_empty(field: Field) -> str:
    spellings = "''" if field.type == "category" else "'', 'nan', '-nan', 'NaN'"
    return f"COALESCE(CAST({column(field.name)} AS TEXT), '') IN ({spellings})"


def is_bit(field: Field, bit: int) -> str:
    """A quoted digit takes the type of the column, even BOOLEAN; but SQLite may have none."""
    cell = column(field.name)
    return f"({cell} = '{bit}' OR CAST({cell} AS TEXT) IN ('{bit}', '{bit}.0'))"


def is_among(field: Field, categories: Sequence[str]) -> str:
    """As text, since an enum may lack some of them.

    A column's collation may make IN blind to letter case, which REPLACE never is. That matters only
    in `is_known`, which lists all categories, and where two of them differ by no more.
    """
    if not categories:
        return "1 = 0"
    text = f"CAST({column(field.name)} AS TEXT)"
    listed = [quoted(each, "'") for each in categories]
    among = f"{text} IN ({', '.join(listed)})"
    if len(categories) < len(field.categories) == len(set(map(str.lower, field.categories))):
        return among
    is_spelled_so = joined([f"REPLACE({text}, {each}, '') = ''" for each in listed], "OR")
    return joined([among, is_spelled_so], "AND")


def number_in(field: Field) -> str:
    """The cell as the decimal that it prints as, in a type that is wide enough to add in.

    A 4-byte 38.1 is less than 38.1 if it is widened directly, so it goes by way of its text. Not so
    in SQLite, which has no such type, and prints too few digits.
    """
    cell = column(field.name)
    wide = "DOUBLE PRECISION" if field.type == "real" else "DECIMAL(38, 18)"
    return (
        f"CASE WHEN {_IS_SQLITE} THEN CAST({cell} AS {wide})\n"
        f"  WHEN {cell} - {cell} = 0 THEN CAST(CAST({cell} AS TEXT) AS {wide}) END"
    )


def is_a_double(bound: Fraction) -> bool:
    """Whether a double prints as this decimal, so that comparing doubles with it is exact."""
    return abs(bound) < WHOLE_FLOAT_LIMIT and exact(float(bound)) == bound


def cut_off(field: Field, relation: str, bound: Fraction) -> str:
    """The cell against a bound that `is_a_double`."""
    short = np.float32(float(bound))
    if abs(bound) < _WHOLE_FLOAT4_LIMIT and exact(short) == bound == Fraction(float(short)):
        return f"{column(field.name)} {relation} {number_text(bound)}"  # every type holds it
    is_decimal = field.type == "integer" and "/" not in number_text(bound)
    return f"{number_in(field)} {relation} {number_text(bound) if is_decimal else double(bound)}"


def number(value: Fraction | int, *, largest_sum: Fraction | int) -> str:
    """A constant of a type in which a sum of that size does not overflow."""
    if value.denominator != 1 or largest_sum >= WHOLE_FLOAT_LIMIT:
        return double(value)
    return str(value) if largest_sum < _INT_LIMIT else f"CAST({value} AS BIGINT)"


def double(value: Fraction | float) -> str:
    """Without an exponent, DuckDB would read a DECIMAL."""
    if not -sys.float_info.max <= value <= sys.float_info.max:
        raise InvalidInput("the model has a number that is too large for SQL; write .py or .smt2")
    text = repr(float(value))
    return text if "e" in text else f"{text}e0"


def labels(classes: Sequence[Outcome]) -> list[str]:
    """Constants of one type, as a column needs: text if any class is text."""
    has_text = any(isinstance(each, str) for each in classes)

    def constant(label: float | str) -> str:
        if isinstance(label, str):
            return quoted(label, "'")
        if isinstance(label, float):
            return f"'{label}'" if has_text else f"CAST({double(label)} AS DOUBLE PRECISION)"
        # SQLite can mix types, and takes any type for an integer that has INT in its spelling.
        return f"CAST({label} AS CHARACTER /* INT */ VARYING)" if has_text else str(label)

    return [constant(label_of(each)) for each in classes]


def first_of(cases: Sequence[tuple[str, str]], otherwise: str) -> str:
    if not cases:
        return otherwise
    lines = [*(f"WHEN {when} THEN {then}" for when, then in cases), f"ELSE {otherwise}"]
    line = f"CASE {' '.join(lines)} END"
    return line if len(line) <= _LONGEST_LINE else "\n".join(["CASE", *map(indented, lines), "END"])


def joined(parts: Sequence[str], operator: str) -> str:
    if len(parts) == 1:
        return parts[0]
    if len(parts) > _LONGEST_CHAIN:
        starts = range(0, len(parts), _LONGEST_CHAIN)
        return joined([joined(parts[k : k + _LONGEST_CHAIN], operator) for k in starts], operator)
    line = f" {operator} ".join(parts)
    if len(line) <= _LONGEST_LINE:
        return f"({line})"
    return "(\n" + indented(f"\n{operator} ".join(parts)) + "\n)"


def indented(sql: str) -> str:
    """A line break within quotes is a part of the text, and must stay as it is."""
    return "  " + _QUOTED_OR_BREAK.sub(lambda found: found[1] or "\n  ", sql)


def column(name: str) -> str:
    """Without the table before it, SQLite would take the name of a missing column for text."""
    return "t." + quoted(name, '"')


def quoted(text: str, quote: str) -> str:
    if "\0" in text:
        raise InvalidInput(f"SQL cannot spell {text!r}, since it has the character NUL")
    return quote + text.replace(quote, 2 * quote) + quote
