"""A model with scores in a few lines, since nobody can read its thousands of tests."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping
from decimal import ROUND_CEILING, ROUND_HALF_EVEN, Context
from fractions import Fraction

from npn.model.cells import cells_text, class_text
from npn.model.conditions import columns_of
from npn.model.model import Model
from npn.model.schema import Cell
from npn.model.scores import Above, Branch, Leaf, Point, Term, names_read_by, nodes_of, term_at
from npn.model.text import name_text

_DIGITS = 6
_LISTED_TERMS = 5
_LISTED_COLUMNS = 30


def rounded_text(number: Fraction, rounding: str = ROUND_HALF_EVEN) -> str:
    context = Context(_DIGITS, rounding)
    return f"{float(context.divide(number.numerator, number.denominator)):.{_DIGITS}g}"


def summary_text(model: Model) -> str:
    """What it adds up, how it answers, and which columns it reads most."""
    terms = [term for score in model.scores for term in score]
    leaves = sum(isinstance(node, Leaf) for term in terms for node in nodes_of(term))
    source = "A model" if model.library is None else f"A model of {model.library.name}"
    lines = [f"{source}: {len(terms):,} terms with {leaves:,} leaves.", _read_out_text(model)]
    if model.library is not None:
        roundings = model.library.rounding
        error = rounded_text(max(each.constant for each in roundings), ROUND_CEILING)
        more = ", and a share of each cell's size" if any(x.weights for x in roundings) else ""
        lines.append(f"Rounding moves a score by at most {error}{more}.")
    readers = Counter(name for term in terms for name in _columns_read_by(model, term))
    lines += ["", "Columns, by the terms that read them:"]
    for name, count in readers.most_common(_LISTED_COLUMNS):
        field = model.schema.fields[name]
        kind = f"{len(field.categories):,} categories" if field.categories else field.type
        lines.append(f"  {count:5,}  {name_text(name)}: {kind}{' or empty' * field.may_be_empty}")
    if len(readers) > _LISTED_COLUMNS:
        lines.append(f"  and {len(readers) - _LISTED_COLUMNS:,} more")
    if unread := [name_text(name) for name in model.names if name not in readers]:
        more = ", ..." if len(unread) > _LISTED_COLUMNS else ""
        lines.append(f"Not read: {', '.join(unread[:_LISTED_COLUMNS])}{more}")
    return "\n".join(lines)


def heaviest_terms_text(model: Model, point: Point) -> str:
    """Each score, and the largest terms of the greatest, with the cells that each rests on."""
    values, classes = model.values_at(point), model.read_out.classes
    terms = [[(term_at(term, values), term) for term in score] for score in model.scores]
    totals = [sum((value for value, _ in score), Fraction(0)) for score in terms]
    lines, cells = [], model.schema.cells(point)
    for number, total in enumerate(totals):
        whose = f" for {class_text(classes[number])}" if len(totals) > 1 else ""
        if isinstance(model.read_out, Above):
            whose = (
                f"; {class_text(classes[1])} needs more than {rounded_text(model.read_out.cut_off)}"
            )
        lines.append(f"  score {rounded_text(total)}{whose}")
        if number != totals.index(max(totals)):
            continue
        ranked = sorted(terms[number], key=lambda pair: -abs(pair[0]))
        for value, term in ranked[:_LISTED_TERMS]:
            lines.append(f"  {rounded_text(value):>12}  {_way_text(model, term, values, cells)}")
        if rest := [value for value, _ in ranked[_LISTED_TERMS:]]:
            lines.append(f"  {rounded_text(sum(rest, Fraction(0))):>12}  {len(rest):,} more terms")
    return "\n".join(lines)


def _read_out_text(model: Model) -> str:
    classes = [class_text(each) for each in model.read_out.classes]
    if isinstance(model.read_out, Above):
        cut_off = rounded_text(model.read_out.cut_off)
        return f"It gives {classes[1]} if their sum is above {cut_off}, and else {classes[0]}."
    if classes:
        return f"It gives the class whose sum is the greatest: {', '.join(classes)}."
    return "It gives their sum."


def _columns_read_by(model: Model, term: Term) -> list[str]:
    tests = model.tests
    names = (columns_of(tests[x]) if x in tests else (x,) for x in names_read_by(term))
    return list(dict.fromkeys(x for each in names for x in each if x in model.schema.fields))


def _way_text(model: Model, term: Term, values: Point, cells: Mapping[str, Cell]) -> str:
    """The cells that are tested on the row's way to a leaf, and those which that leaf weighs."""
    names: list[str] = []
    while isinstance(term, Branch):
        test = model.tests.get(term.signal)
        names += [term.signal] if test is None else columns_of(test)
        term = term.then if values[term.signal] else term.otherwise
    names += [name for name, _ in term.weights]
    return cells_text({name: cells[name] for name in names if name in cells}) or "on every row"
