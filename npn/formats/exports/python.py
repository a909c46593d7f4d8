"""A Python module that stands alone. Names and categories are only ever strings in it."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction
from textwrap import indent

from npn.data.numbers import number_text
from npn.formats.exports.writing import (
    Export,
    origin_comment,
    unit_conditions,
    ways_through,
    whole_columns,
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
    label_of,
)
from npn.model.model import Model
from npn.model.scores import Above, Amount, FirstThatHolds, Greatest, Term

# In the first two lines, Python would take an origin such as "coding:x" for the file's encoding.
_MODULE = '''"""A model, exported by npn. It needs nothing but Python, and is exact."""

{origin}from fractions import Fraction

INPUTS = {inputs}

# For each column that is read: its categories or its type, and whether a cell may be empty.
FIELDS = {{
{fields}}}


def predict(row):
    """The label, for a mapping from names to cells, or for cells in the order of INPUTS."""
    given = row if hasattr(row, "keys") else dict(zip(INPUTS, row, strict=True))
    return {entry}({{name: _cell(name, given[name]) for name in FIELDS}})


def _label(cells):
    x = dict(cells)
{body}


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
    elif value in ("0", "1") or (kind != "boolean" and str(value) not in ("inf", "-inf")):
        return Fraction(str(value))
    raise ValueError(f"column {{name!r}}: the model knows no cell {{value!r}}")
'''

_GUARD = '''

# The oracle was asked only about whole numbers in these columns.
WHOLE = {whole}


def _sure_label(cells):
    """The label, unless it hangs on how a fraction in a column of WHOLE is rounded."""
    from itertools import product

    label = _label(cells)
    floors = {{name: cells[name] // 1 for name in WHOLE if cells[name] and cells[name] % 1}}
    for count, rounded in enumerate(product(*((x, x + 1) for x in floors.values()))):
        if count == 2**12 or _label(cells | dict(zip(floors, rounded))) != label:
            named = ", ".join(f"column {{name!r}}: {{float(cells[name])}}" for name in floors)
            raise ValueError(f"{{named}}: the oracle was asked only about whole numbers; round it")
    return label
'''
_INDENT = "    "
_LONGEST_LINE = 80
_LONGEST_CHAIN = 100  # Python's compiler recurses on each `+`


def python_module(model: Model) -> Export:
    """It has a line to each signal and to each term."""
    fields = [
        f"{_INDENT}{name!r}: {(list(field.categories) or field.type, field.may_be_empty)!r},\n"
        for name, field in model.schema_read.fields.items()
    ]
    signals = {**model.tests, **unit_conditions(model)}
    lines = [f"{_value(name)} = {_truth(each, model)}" for name, each in signals.items()]
    if model.scores:
        lines.append(f"scores = [0] * {len(model.scores)}")
    for number, score in enumerate(model.scores):
        lines += [f"scores[{number}] += {_term(term)}" for term in score]
    whole = whole_columns(model)
    text = _MODULE.format(
        origin=origin_comment(model, "#"),
        inputs=list(model.names),
        fields="".join(fields),
        entry="_sure_label" if whole else "_label",
        body=indent("\n".join([*lines, _read_out(model)]), _INDENT),
    )
    return Export(text + _GUARD.format(whole=whole) if whole else text)


def _read_out(model: Model) -> str:
    labels = [label_of(each) for each in model.read_out.classes]
    match model.read_out:
        case FirstThatHolds(signals):
            pairs = zip(signals, labels, strict=False)
            cases = [f"if {_value(name)}:\n{_INDENT}return {label!r}\n" for name, label in pairs]
            return f"{''.join(cases)}return {labels[-1]!r}"
        case Above(cut_off):
            return f"return {labels[1]!r} if scores[0] > {_number(cut_off)} else {labels[0]!r}"
        case Greatest():
            return f"return {labels!r}[scores.index(max(scores))]"
        case Amount():
            return "return float(scores[0])"


def _term(term: Term) -> str:
    pieces = []
    for signals, leaf in ways_through(term):
        constant = [_number(leaf.constant)] if leaf.constant or not leaf.weights else []
        value = _sum([*constant, *(_times(weight, _value(name)) for name, weight in leaf.weights)])
        reached = " and ".join(map(_value, signals))
        pieces.append(f"{value} if {reached} else" if signals else value)
    return _bracketed(pieces)


def _truth(condition: Condition, model: Model) -> str:
    match condition:
        case Not(inner):
            return f"(not {_truth(inner, model)})"
        case Count(terms, least):
            parts = [_truth(term, model) for _, term in terms]
            if parts and (is_and(condition) or is_or(condition)):
                return _joined(parts, "and" if is_and(condition) else "or")
            pairs = zip(terms, parts, strict=True)
            return f"{_sum([_times(points, part) for (points, _), part in pairs])} >= {least}"
        case IsEmpty(column):
            return f"{_value(column)} is None"
        case OneOf(column, categories):
            return f"{_value(column)} in {list(categories)!r}"
        case Flag(column):
            return f"{_value(column)} == 1" if column in model.schema.marks else _value(column)
    assert isinstance(condition, Compare)
    nullable = [name for name in columns_of(condition) if name in model.schema.marks]
    return _joined([*(f"{_value(x)} is not None" for x in nullable), _comparison(condition)], "and")


def _comparison(compare: Compare) -> str:
    total = _sum([_times(weight, _value(name)) for name, weight in compare.weights])
    plain = f"{compare.relation} {_number(compare.bound)}"
    if compare.per is None:
        return f"{total} {plain}"
    per = _value(compare.per)
    return _bracketed(
        [f"Fraction({total}, {per}) {plain}", f"if {per} else {total} {compare.relation} 0"]
    )


def _value(name: str) -> str:
    return f"x[{name!r}]"


def _number(number: Fraction | int) -> str:
    is_whole = number.denominator == 1
    return str(number) if is_whole else f"Fraction({number_text(Fraction(number))!r})"


def _times(weight: Fraction | int, value: str) -> str:
    return value if weight == 1 else f"{_number(weight)} * {value}"


def _sum(parts: Sequence[str]) -> str:
    if len(parts) > _LONGEST_CHAIN:
        return f"sum({_bracketed([f'{part},' for part in parts])})"
    return _joined(parts or ["0"], "+")


def _joined(parts: Sequence[str], operator: str) -> str:
    return _bracketed([parts[0], *(f"{operator} {part}" for part in parts[1:])])


def _bracketed(pieces: Sequence[str]) -> str:
    line = " ".join(pieces)
    if len(pieces) == 1:
        return line
    if len(line) <= _LONGEST_LINE:
        return f"({line})"
    return "(\n" + indent("\n".join(pieces), _INDENT) + "\n)"
