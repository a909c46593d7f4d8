"""A case of a claim about given models, for a reader: its rows side by side, and drawn."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from textwrap import fill, shorten
from typing import NamedTuple, TypeAlias

from npn.data.numbers import number_text
from npn.inspection.plausible import nearest_rows
from npn.model.cells import cell_text, class_text
from npn.model.conditions import Elementary, Flag, Outcome
from npn.model.model import Model
from npn.model.network.network import Network, signals
from npn.model.rule.words import elementary_words
from npn.model.schema import Cell
from npn.model.scores import Branch, Point, Term, term_at
from npn.model.text import caption_text, condition_text, name_text
from npn.model.written import named_units
from npn_proofs.cases.instances import network_svg, value_text
from npn_proofs.cases.kind import Drawing
from npn_proofs.cases.row_slots import Cells
from npn_spec.language import rows as terms
from npn_spec.language.base import subterms
from npn_spec.language.given import Given
from npn_spec.language.meaning import Instance
from npn_spec.language.notation import Notation
from npn_spec.language.rows import Answer, Row, RowSymbol, chosen_row
from npn_spec.language.statement import Statement

Line: TypeAlias = list[str]

_LISTED_CELLS = 24  # past so many, the cells that do not differ share a paragraph
_LISTED_UNITS = 20
_LISTED_SPLITS = 5
_SCORE_DIGITS = 6
_DRAWN_UNITS = 40
_LONGEST_RULE = 60
_WIDTH = 96


class Labelled(NamedTuple):
    name: str
    cells: Cells
    model: Given
    label: Outcome | None
    """`None` if the model gives amounts."""
    scores: Sequence[Fraction] = ()

    @property
    def own_cells(self) -> dict[str, Cell]:
        """With each category by its name, and `None` where it is empty."""
        cells = self.model.schema.cells(self.cells)
        return {name: cells[name] for name in self.cells if name in cells}


def labelled_rows(statement: Statement, case: Instance) -> list[Labelled]:
    """Each answer that the statement reads, if the model has one. Chosen rows come first.

    A row that `setting` made goes by its notation; or, if it is the only such, by "changed".
    """
    meaning, names = case.meaning(), Notation(statement)
    if meaning(statement.within):  # a black box is asked only what the claim itself asks
        _ = case.failed_premises(statement) or case.failed_clauses(statement)
    found = {}
    answers = (term for term in subterms(*statement.terms) if isinstance(term, Answer))
    for term in sorted(answers, key=lambda each: not isinstance(each.row, RowSymbol)):
        name, cells = names.of(term.row), meaning(term.row)
        if term.model.has_a_label_for(cells):
            found[name, term.model] = Labelled(name, cells, term.model, *term.model.answer(cells))
    changed = {name for name, _ in found} - {symbol.name for symbol in statement.choices}
    if len(changed) != 1 or "changed" in case.choices:
        return list(found.values())
    return [
        each._replace(name="changed") if each.name in changed else each for each in found.values()
    ]


def case_text(statement: Statement, case: Instance) -> str:
    """A table for the rows of each model, then the other choices, and where the rows come from."""
    labelled = labelled_rows(statement, case)
    chosen = [each for each in statement.choices if isinstance(each, RowSymbol)]
    rows = {each.name: each.of.schema.cells(case.choices[each.name]) for each in chosen}
    rows |= {each.name: each.own_cells for each in labelled}
    lent = _lent_cells(statement)
    borrowed = [f"{x}[{name_text(y)}] = {cell_text(rows[x][y])}" for x in lent for y in lent[x]]
    rows = {name: cells for name, cells in rows.items() if name not in lent}
    twins = _twins(rows, labelled)
    alike: dict[frozenset[str], dict[str, Mapping[str, Cell]]] = {}
    for name, cells in rows.items():
        if name not in twins:
            alike.setdefault(frozenset(cells), {})[name] = cells
    sections = [_table(each, labelled, _titles(statement)) for each in alike.values()]
    others = [each.name for each in statement.choices if not isinstance(each, Row)]
    notes = [", ".join([*(f"{x} = {value_text(case.choices[x])}" for x in others), *borrowed])]
    notes += [f"{name} is the same row as {twin}" for name, twin in twins.items()]
    notes += [_origin(x, case.choices[x.name]) for x in chosen if x.name in rows.keys() - twins]
    notes += map(_failure_text, labelled)
    return "\n\n".join(filter(None, [*sections, "\n".join(filter(None, notes))]))


def _failure_text(row: Labelled) -> str:
    box = row.model.black_box
    if box is None or not row.model.tells_if_it_answers or row.label:
        return ""
    return caption_text(str(box.failure(row.cells)).partition("\n")[0])


def _lent_cells(statement: Statement) -> dict[str, list[str]]:
    """The rows that no model is asked about, and that only lend a few cells; with those columns."""
    parts = list(subterms(*statement.terms))
    asked = {chosen_row(x.row).name for x in parts if isinstance(x, Answer)}
    if not any(each.model is not None and each.model.scores for each in statement.models):
        return {}
    read: dict[str, dict[str, None]] = {}
    for term in parts:
        if isinstance(term, terms.Bit | terms.Cell):
            row = chosen_row(term.row)
            marked = {mark: name for name, mark in row.of.schema.marks.items()}
            read.setdefault(row.name, {})[marked.get(term.column, term.column)] = None
    return {x: list(y) for x, y in read.items() if x not in asked and len(y) <= _LISTED_SPLITS}


def _twins(rows: Mapping[str, Mapping[str, Cell]], labelled: Sequence[Labelled]) -> dict[str, str]:
    """A row that has no label needs no column, if a labelled one has just its cells."""
    unlabelled = rows.keys() - {each.name for each in labelled}
    return {
        name: each.name
        for name in rows
        if name in unlabelled
        for each in labelled
        if rows[name] == each.own_cells
    }


def _titles(statement: Statement) -> Mapping[Given, str]:
    """Models go by their own names; or, if two share one, by those in the statement."""
    own = {model: caption_text(model.name) for model in statement.models}
    return own if len(set(own.values())) == len(own) else Notation(statement).models


def _table(
    rows: Mapping[str, Mapping[str, Cell]],
    labelled: Sequence[Labelled],
    titles: Mapping[Given, str],
) -> str:
    first = next(iter(rows.values()))
    differing = [x for x in first if any(row[x] != first[x] for row in rows.values())]
    listed = list(first) if len(first) <= _LISTED_CELLS else differing
    lines = [["", *rows, ""]]
    for column in listed:
        cells = [cell_text(row[column]) for row in rows.values()]
        lines.append([name_text(column), *cells, "differs" if column in differing else ""])
    models = list(dict.fromkeys(each.model for each in labelled if each.name in rows))
    for model in models:
        own = {each.name: each for each in labelled if each.model is model}
        whose = "" if len(models) == 1 else f"{titles[model]}: "
        lines += _model_lines(model, whose, [own.get(name) for name in rows], models)
    rest = [f"{name_text(x)}={cell_text(first[x])}" for x in first if x not in listed]
    same = [fill(f"Other cells: {', '.join(rest)}", _WIDTH, break_long_words=False)] if rest else []
    return "\n".join([*_aligned(lines), *same])


def _model_lines(
    model: Given, whose: str, rows: Sequence[Labelled | None], models: Sequence[Given]
) -> list[Line]:
    if model.model is not None and model.model.scores:
        signals, most, things = _split_lines(model.model, rows), _LISTED_SPLITS, "splits"
    else:
        signals, most, things = list(_signal_lines(model, rows, models)), _LISTED_UNITS, "units"
    lines = [[whose + rule, *rest] for rule, *rest in signals[:most]]
    if len(signals) > most:
        lines.append([f"and {len(signals) - most:,} more {things}", *[""] * (len(rows) + 1)])
    lines += ([whose + name, *rest] for name, *rest in _score_lines(model, rows))
    if not model.classes or model.tells_if_it_answers:
        return lines
    labels = ["" if row is None or row.label is None else class_text(row.label) for row in rows]
    return [*lines, [f"{whose}label", *labels, "flips" if len({*labels} - {""}) > 1 else ""]]


def _score_lines(given: Given, rows: Sequence[Labelled | None]) -> Iterator[Line]:
    if (model := given.model) is None:
        amounts = [number_text(row.scores[0]) if row and row.scores else "" for row in rows]
        if any(amounts):
            yield ["amount", *amounts, "differs" if len({*amounts} - {""}) > 1 else ""]
        return
    for k in range(len(model.scores)):
        name = "score" if model.classes else "amount"
        if len(model.scores) > 1 and given.signal is None:
            name = f"score of {class_text(model.read_out.classes[k])}"
        elif len(model.scores) > 1:
            name = f"score of {given.signal}" if model.read_out.classes[k] else "another score"
        scores = {float(row.scores[k]) for row in rows if row is not None}
        are_apart = len({f"{x:.{_SCORE_DIGITS}g}" for x in scores}) == len(scores)
        form = f".{_SCORE_DIGITS}g" if are_apart else ""
        texts = ["" if row is None else format(float(row.scores[k]), form) for row in rows]
        yield [name, *texts, "differs" if len(scores) > 1 else ""]


def _split_lines(model: Model, rows: Sequence[Labelled | None]) -> list[Line]:
    """The tests at which the rows part ways in some tree. Those that weigh most stand first."""
    values = [None if row is None else model.values_at(row.cells) for row in rows]
    first, *others = (each for each in values if each is not None)
    weights: dict[str, Fraction] = {}
    for term in (term for score in model.scores for term in score):
        for other in others:
            if (signal := _fork(term, first, other)) in model.tests:
                change = term_at(term, other) - term_at(term, first)
                weights[signal] = weights.get(signal, Fraction(0)) + change
    return [
        [
            shorten(
                elementary_words(model.tests[signal], model.schema.fields, holds=True),
                _LONGEST_RULE,
                placeholder=" ...",
            ),
            *("" if each is None else str(each[signal]) for each in values),
            "flips",
        ]
        for signal in sorted(filter(weights.get, weights), key=lambda x: -abs(weights[x]))
    ]


def _fork(term: Term, first: Point, second: Point) -> str:
    """The signal at which two rows part ways; or nothing, if they reach the same leaf."""
    while isinstance(term, Branch):
        if first[term.signal] != second[term.signal]:
            return term.signal
        term = term.then if first[term.signal] else term.otherwise
    return ""


def _signal_lines(
    given: Given, rows: Sequence[Labelled | None], models: Sequence[Given]
) -> Iterator[Line]:
    """The signals that flip between the rows; and the tests on cells that another model lacks."""
    if (model := given.model) is None:
        return
    values = [None if row is None else model.signals_at(row.cells) for row in rows]
    own = _tests_on_cells(model)
    of_each = [set(_tests_on_cells(x.model).values()) for x in models if x.model is not None]
    units = {x.name: f"{name_text(x.name)} = {condition_text(x)}" for x in named_units(model)}
    tests = _tests_of(model)
    for signal, words in ({x: own[x] for x in tests} | units).items():
        bits = ["" if each is None else str(each[signal]) for each in values]
        is_a_flag = isinstance(tests.get(signal), Flag)  # it would only repeat its cell
        flips = {"0", "1"} <= set(bits) and not is_a_flag
        if flips or (signal in own and not all(own[signal] in each for each in of_each)):
            short = shorten(words, _LONGEST_RULE, placeholder=" ...")
            yield [short, *bits, "flips" if flips else "only in this model"]


def _tests_of(model: Model) -> dict[str, Elementary]:
    """With the flags that are signals by themselves, unless named units already show those."""
    read = () if named_units(model) else model.schema_read.fields.values()
    flags = {x.name: Flag(x.name) for x in read if x.type == "boolean" and not x.may_be_empty}
    return {**flags, **model.tests}


def _tests_on_cells(model: Model) -> dict[str, str]:
    """The words for each signal that reads nothing but cells."""
    fields = model.schema.fields
    tests = {name: elementary_words(x, fields, holds=True) for name, x in _tests_of(model).items()}
    units = (unit for unit in named_units(model) if unit.weights.keys() <= fields.keys())
    return tests | {unit.name: condition_text(unit) for unit in units}


def _aligned(lines: Sequence[Line]) -> Iterator[str]:
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    for name, *cells, mark in lines:
        values = map(str.rjust, cells, widths[1:])
        yield "  ".join([name.ljust(widths[0]), *values, mark]).rstrip()


def _origin(symbol: RowSymbol, cells: Cells) -> str:
    """The row of the sample that has the most of these cells."""
    bounds = symbol.of.bounds
    if bounds.sample is None:
        return ""
    position = nearest_rows(bounds.sample, cells, 1, by_equal_cells=True)[0]
    own, real = map(symbol.of.schema.cells, (cells, bounds.sample.row(position)))
    changed = [name_text(x) for x in real if own[x] != real[x]]
    if len(changed) > max(len(own) // 2, 1):
        return ""
    but = f", but for {', '.join(changed)}" if changed else ""
    return f"{symbol.name} is row {position + 1} of {caption_text(bounds.source)}{but}"


def network_drawings(
    name: str, network: Network, rows: Sequence[tuple[str, Cells]]
) -> list[Drawing]:
    """The network under each of the named rows, unless it is too large to take in."""
    if len(network.units) > _DRAWN_UNITS:
        return []
    return [
        Drawing(f"{name} at {row}", network_svg(network, cells, signals(network, cells)))
        for row, cells in rows
    ]
