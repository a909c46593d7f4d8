"""The `npn fit` command."""

from __future__ import annotations

import json
import sys
from fractions import Fraction
from typing import Any, get_args

import click

from npn.cli.exits import Exit
from npn.cli.options import TableOptions, file_option, table_options, timeout_option
from npn.cli.run import Run
from npn.data.numbers import number_json, number_text
from npn.data.table import Bits, Table
from npn.errors import NoFit, Undecided
from npn.files import located
from npn.model.network.architecture import load_architecture
from npn.model.network.document import to_document
from npn.model.text import rows_text
from npn.training import fit as training
from npn.training.searches import Fit

_MEASURES = {
    "sparse": ("non-zero weight", "non-zero weights"),
    "boxes": ("box", "boxes"),
    "union": ("member", "members"),
}
"""What a fit's size counts, in the singular and the plural, where that is not units."""
_MOST_ROWS_SHOWN = 64
_LARGEST_DENOMINATOR_SHOWN = 10**6
_HEAVIEST_ROWS_NAMED = 10


@click.command()
@click.argument("sample_file", metavar="SAMPLE.csv")
@click.option("--label", metavar="COLUMN", required=True, help="The column of labels.")
@click.option(
    "--model",
    type=click.Choice(get_args(training.Family)),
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
    model: training.Family | None,
    units: int | None,
    architecture: str | None,
    timeout: float | None,
    output: str | None,
    as_json: bool,
    **options: Any,
) -> None:
    """Fit a net to labelled rows, without an oracle."""
    run = Run(output, as_json)
    model = model or ("perceptron" if architecture is None else "architecture")
    try:
        with run.supervisor.limit(timeout):
            given = None if architecture is None else load_architecture(architecture)
            training.check_options(model, units, given)
            sample, labels = TableOptions(**options).read(sample_file).labelled(label)
            table = sample.table(sample.names if given is None else given.names)
            with located(sample_file):
                found = training.fit(table, labels, model, units=units, architecture=given)
    except NoFit as no:
        run.say(_json(no) if as_json else _refusal_text(no, table, labels))
        sys.exit(Exit.NO)
    except Undecided as error:
        if as_json:
            run.say(_json(error))
        raise
    run.save(found.network)
    run.say(_json(found) if as_json else _text(found, model, table.height))
    if found.stopped is not None:
        raise Undecided(found.stopped)


def _text(found: Fit, model: str, rows: int) -> str:
    singular, plural = _MEASURES.get(model, ("unit", "units"))
    size = f"{found.size:,} {singular if found.size == 1 else plural}"
    if found.lower_bound == found.size:
        size += ", which is the least possible"
    elif found.lower_bound is not None:
        size += f"; at least {found.lower_bound} are needed"
    return f"{found.network}\n\nRight on all {rows:,} rows with {size}."


def _refusal_text(error: NoFit, table: Table, labels: Bits) -> str:
    """The reason, and the rows in conflict if a reader could check them."""
    if len(error.rows) > _MOST_ROWS_SHOWN and not error.multipliers:
        return f"No: {error}."
    if len(error.rows) > _MOST_ROWS_SHOWN or any(map(_is_long, error.multipliers)):
        return f"No: {error}.\n\n{_certificate_summary(error, labels)}"
    places = [f"row {row + 1}" for row in error.rows]
    if error.multipliers:
        places = [
            f"{number_text(multiplier)} x {place}"
            for multiplier, place in zip(error.multipliers, places, strict=True)
        ]
    rows = [table.row_values(row) for row in error.rows]
    shown = rows_text(table.names, rows, [int(labels[row]) for row in error.rows], places)
    return f"No: {error}.\n\n{shown}"


def _is_long(multiplier: Fraction) -> bool:
    return multiplier.denominator > _LARGEST_DENOMINATOR_SHOWN


def _certificate_summary(error: NoFit, labels: Bits) -> str:
    by_weight = sorted(zip(error.multipliers, error.rows, strict=True), key=lambda pair: -pair[0])
    heaviest = ", ".join(str(row + 1) for _, row in by_weight[:_HEAVIEST_ROWS_NAMED])
    positives = int(labels[list(error.rows)].sum())
    return (
        f"The certificate has {len(error.rows):,} rows, {positives:,} of them positive, "
        "and was checked in fractions.\n"
        f"The rows that weigh most: {heaviest}.\n"
        "--json prints every row's number and its exact weight."
    )


def _json(outcome: Fit | NoFit | Undecided) -> str:
    """The `npn-fit-result` format."""
    document: dict[str, object] = {"format": "npn-fit-result", "version": 1}
    if isinstance(outcome, Fit):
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
