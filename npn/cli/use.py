"""Commands that use one stored model."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from contextlib import nullcontext
from typing import Any

import click

from npn.cli.explaining import Why
from npn.cli.options import (
    TableOptions,
    table_options,
    taken,
    timeout_option,
    together,
    truth_digits_option,
    warn,
)
from npn.cli.progress import progress_lines
from npn.cli.run import Run
from npn.data.table import Table
from npn.deadline import check_time
from npn.errors import InvalidInput, Undecided
from npn.files import located
from npn.formats.load import Loader
from npn.model.bounds import table_of
from npn.model.cells import class_text
from npn.model.model import Model
from npn.model.schema import Schema
from npn.model.written import with_signal, workings_text

model_options = together(
    click.option(
        "--signal", metavar="NAME", help="The output of a circuit, or one class of a model."
    ),
    truth_digits_option,
)


def read_model(path: str, options: Mapping[str, Any]) -> Model:
    """By the values of `model_options`."""
    model = Loader(options["signal"], options["truth_digits"], warn).model(path)
    with located(path):
        return with_signal(model, options["signal"])


def columns_for(names: Sequence[str], read: Schema, path: str, options: TableOptions) -> Table:
    """A table with the inputs of those fields that are `read`, out of all with these `names`."""
    file = options.read(path, names_are_known=True)
    if read.fields and read.marks.keys() == read.fields.keys() and file.first_blank:
        raise InvalidInput(
            f"{path}: line {file.first_blank} may be a row of empty cells, or only a gap; "
            "delete it, or add a column that numbers the rows"
        )
    if file.has_header or read.unnamed:
        return table_of(file, read)
    # The columns may go to the fields in order, so each needs one.
    table = table_of(file, read, among=names)
    unread = file.others(names)
    if unread:
        warn(f"the columns are x0, x1, ..., and the model does not read {', '.join(unread)}")
    return table


@click.command()
@click.argument("network_file", metavar="MODEL")
@click.argument("rows_file", metavar="ROWS.csv")
@model_options
@table_options
@click.option("--explain", is_flag=True, help="Show which units fired, or which conditions hold.")
@click.option(
    "--why", is_flag=True, help="Show cells that force each label, and the fewest that flip it."
)
@click.option("--score", is_flag=True, help="Print the score, or that of each class, instead.")
@timeout_option
def predict(
    network_file: str,
    rows_file: str,
    explain: bool,
    why: bool,
    score: bool,
    timeout: float | None,
    **options: Any,
) -> None:
    """Print the label of each row, one to a line. Columns are matched by name.

    A MODEL is a network file, a rule file, a circuit or a fitted model.
    """
    run = None if timeout is None else Run(output=None, as_json=False)
    say: Callable[[str], None] = click.echo if run is None else run.say
    with nullcontext() if run is None else run.supervisor.limit(timeout):
        model = read_model(network_file, options)
        read = model.schema_read
        table = columns_for(model.names, read, rows_file, taken(TableOptions, options))
        if score and not model.scores:
            raise InvalidInput(f"{network_file} has no score; leave out --score")
        with located(rows_file):
            labels = _score_texts(model, table) if score else _label_texts(model, table)
        for doubt in read.zeros_in(table, model.denominators):
            warn(f"{rows_file}: {doubt}")
        if explain or why:
            _explain_rows(model, table, labels, say, with_units=explain, with_reasons=why)
            return
    if labels:
        say("\n".join(labels))


def _label_texts(model: Model, table: Table) -> list[str]:
    labels = model.labels(table).tolist()
    texts = {label: class_text(label) for label in set(labels)}
    return [texts[label] for label in labels]


def _score_texts(model: Model, table: Table) -> list[str]:
    return [",".join(map(repr, row)) for row in model.scores_of(table).T.tolist()]


def _explain_rows(
    model: Model,
    table: Table,
    labels: list[str],
    say: Callable[[str], None],
    *,
    with_units: bool,
    with_reasons: bool,
) -> None:
    """Each row is printed as soon as it is done, so that a time limit loses none."""
    why = Why(model, table) if with_reasons else None
    position = 0
    with progress_lines(lambda: f"row {position + 1:,} of {len(labels):,}"):
        for position, label in enumerate(labels):
            row = table.row(position)
            lines = [f"row {position + 1}: {label}"]
            try:
                check_time()
                if why is not None:
                    lines.append(why.text(row))
            except Undecided as error:
                raise Undecided(f"{error}, after {position:,} of {len(labels):,} rows") from None
            if with_units and (model.classes or why is None):  # for an amount, both say the same
                lines.append(workings_text(model, row))
            say("\n".join(lines))
