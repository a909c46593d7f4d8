"""What an export says and does if its model only stands in for a black box."""

from __future__ import annotations

from npn.model.classifier import fields_read
from npn.model.network.network import Network
from npn.model.origin import origin_text
from npn.model.rule.rule import Rule

_COMMENT_MARKS = {".py": "#", ".sql": "--", ".smt2": ";", ".dot": "//"}

_GUARD = '''

# The oracle was asked only about whole numbers in these columns.
WHOLE = {whole}
_label = predict


def predict(row):
    """The label, unless it hangs on how a fraction in a column of WHOLE is rounded."""
    from itertools import product

    given = row if hasattr(row, "keys") else dict(zip(INPUTS, row, strict=True))
    given = {{name: given[name] for name in {read}}}
    label = _label(given)
    floors = {{name: floor for name in WHOLE if (floor := _floor(given[name])) is not None}}
    for count, cells in enumerate(product(*((x, x + 1) for x in floors.values()))):
        if count == {most_roundings} or _label(given | dict(zip(floors, cells))) != label:
            named = ", ".join(f"column {{name!r}}: {{given[name]}}" for name in floors)
            raise ValueError(f"{{named}}: the oracle was asked only about whole numbers; round it")
    return label


def _floor(cell):
    """None for a whole number, and for an empty cell."""
    try:
        number = Fraction(str(cell))
    except ValueError:
        return None
    return None if number.denominator == 1 else number // 1
'''
_MOST_ROUNDINGS = 2**12


def origin_lines(model: Network | Rule, suffix: str) -> list[str]:
    """What a reader of the export must know."""
    if model.origin is None:
        return []
    lines = [f"This is {origin_text(model.origin)}."]
    if _whole_columns(model) and suffix != ".py":
        lines.append("It was made on whole numbers: at a cut-off, a fraction's label is a guess.")
    return lines


def with_origin(text: str, model: Network | Rule, suffix: str) -> str:
    """The export with a comment. Python also refuses to guess, as `predict` does."""
    if suffix == ".py" and model.origin is not None and (whole := _whole_columns(model)):
        read = [field.name for field in fields_read(model)]
        text += _GUARD.format(whole=whole, read=read, most_roundings=_MOST_ROUNDINGS)
    comment = "".join(f"{_COMMENT_MARKS[suffix]} {line}\n" for line in origin_lines(model, suffix))
    if suffix != ".py":
        return comment + text
    # In its first two lines, Python would take a name such as "coding:x" for the file's encoding.
    first, second, rest = text.split("\n", 2)
    return f"{first}\n{second}\n{comment}{rest}"


def _whole_columns(model: Network | Rule) -> list[str]:
    return [field.name for field in fields_read(model) if field.type == "integer"]
