"""The `npn fit` command."""

from __future__ import annotations

import json
import sys
from typing import Any, get_args

import click

from npn.cli.exits import Exit
from npn.cli.options import TableOptions, file_option, table_options, timeout_option
from npn.data.numbers import number_json, number_text
from npn.data.table import Bits, Table
from npn.errors import NoFit, Undecided
from npn.files import located
from npn.network.architecture import load_architecture
from npn.network.document import to_document
from npn.network.text import rows_text
from npn.training import fit as training

_MEASURES = {"sparse": "non-zero weight", "boxes": "box", "union": "member"}
_SHOWN_ROWS = 64


@click.command()
@click.argument("sample_file", metavar="SAMPLE.csv")
@click.option("--label", metavar="COLUMN", required=True, help="The column of labels.")
@click.option(
    "--model",
    type=click.Choice(get_args(training.Model)),
    help="The kind of net.  [default: perceptron, or architecture if one is given]",
)
@click.option("--units", type=int, metavar="K", help="Of a cascade; or the most for smallest.")
@click.option("--architecture", metavar="ARCH.json", help="To train, or as the base of a union.")
@table_options
@timeout_option
@file_option("-o", "--output", metavar="NET.json", help="Save the net here.")
@click.option("--json", "as_json", is_flag=True, help="Print the outcome as one JSON object.")
def fit(
    sample_file: str,
    label: str,
    model: training.Model | None,
    units: int | None,
    architecture: str | None,
    timeout: float | None,
    output: str | None,
    as_json: bool,
    **options: Any,
) -> None:
    """Fit a net to labelled rows, without an oracle."""
    given = None if architecture is None else load_architecture(architecture)
    model = model or ("perceptron" if given is None else "architecture")
    training.check_options(model, units, given)
    sample, labels = TableOptions(**options).read(sample_file).labelled(label)
    table = sample.table(sample.names if given is None else given.names)
    try:
        with located(sample_file):
            found = training.fit(
                table, labels, model, units=units, architecture=given, timeout=timeout
            )
    except (NoFit, Undecided) as error:
        if as_json:
            click.echo(_json(error))
        if not isinstance(error, NoFit):
            raise
        if not as_json:
            click.echo(_refusal_text(error, table, labels))
        sys.exit(Exit.NO)
    if output is not None:
        found.network.save(output)
    click.echo(_json(found) if as_json else _text(found, model, table.height))
    if found.stopped is not None:
        raise Undecided(found.stopped)


def _text(found: training.Fit, model: str, rows: int) -> str:
    measure = _MEASURES.get(model, "unit")
    size = f"{found.size:,} {measure}{('es' if measure == 'box' else 's') * (found.size != 1)}"
    if found.lower_bound == found.size:
        size += ", which is the least possible"
    elif found.lower_bound is not None:
        size += f"; at least {found.lower_bound} are needed"
    return f"{found.network}\n\nRight on all {rows:,} rows with {size}."


def _refusal_text(error: NoFit, table: Table, labels: Bits) -> str:
    if len(error.rows) > _SHOWN_ROWS and not error.multipliers:
        return f"No: {error}."
    places = [f"row {row + 1}" for row in error.rows]
    if error.multipliers:
        places = [f"{number_text(m)} x {p}" for m, p in zip(error.multipliers, places, strict=True)]
    rows = [list(table.row(row).values()) for row in error.rows]
    shown = rows_text(table.names, rows, [int(labels[row]) for row in error.rows], places)
    return f"No: {error}.\n\n{shown}"


def _json(outcome: training.Fit | NoFit | Undecided) -> str:
    document: dict[str, object] = {"format": "npn-fit-result", "version": 1}
    if isinstance(outcome, training.Fit):
        net = outcome.network
        document |= {
            "verdict": "undecided" if outcome.stopped else "fitted",
            "reason": outcome.stopped,
            "size": outcome.size,
            "lower_bound": outcome.lower_bound,
            "network": to_document(net.inputs, net.units, net.output),
        }
    elif isinstance(outcome, NoFit):
        document |= {
            "verdict": "no-fit",
            "reason": str(outcome),
            "rows": [row + 1 for row in outcome.rows],
            "multipliers": list(map(number_json, outcome.multipliers)),
        }
    else:
        document |= {"verdict": "undecided", "reason": str(outcome)}
    return json.dumps(document)
