"""The `npn learn` command."""

from __future__ import annotations

import json
import sys
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout

import click

from npn.cli.exits import Exit
from npn.cli.oracles import open_oracle
from npn.errors import InvalidInput, NotRepresentable, Undecided
from npn.files import check_writable, located
from npn.formats.tables import read_table
from npn.learner.events import Event, Observer, UnitFitted
from npn.learner.known_tree import on_known_tree
from npn.learner.printed import printed
from npn.learner.recursion import Method, repaired
from npn.learner.run import Result, learn_table
from npn.network.architecture import load_architecture
from npn.network.document import to_document
from npn.network.model import used_inputs
from npn.network.numbers import number_json
from npn.network.text import name_text, rows_text
from npn.oracles.labels import as_labels

_REPORT = {"format": "npn-learn-result", "version": 1}


@click.command()
@click.argument("sample_file", metavar="SAMPLE.csv")
@click.option(
    "--oracle",
    required=True,
    metavar="ORACLE",
    help="A network file, FILE.py:FUNCTION or package.module:FUNCTION.",
)
@click.option("--batch", is_flag=True, help="Call the function with a 2-D array, not row by row.")
@click.option("--label", metavar="COLUMN", help="A column of known labels, which saves queries.")
@click.option("--architecture", metavar="ARCH.json", help="Learn the weights of this tree only.")
@click.option("--as-printed", is_flag=True, help="Run the paper's algorithm without its repairs.")
@click.option("-o", "--output", metavar="NET.json", help="Save the network here.")
@click.option("--json", "as_json", is_flag=True, help="Print the outcome as one JSON object.")
def learn(
    sample_file: str,
    oracle: str,
    batch: bool,
    label: str | None,
    architecture: str | None,
    as_printed: bool,
    output: str | None,
    as_json: bool,
) -> None:
    """Find a nonoverlapping network that agrees with an oracle on a sample."""
    if output is not None:
        check_writable(output)
    method = _method(architecture, as_printed)
    sample = read_table(sample_file)
    labels = None
    with located(sample_file):
        if not sample.records:
            raise InvalidInput("the sample has no rows")
        label = None if label is None else sample.find(label)
    if label is not None:
        column = sample.table([label]).columns[label]
        with located(f"{sample_file}, column {label!r}"):
            labels = as_labels(column, len(column), lambda row: f"row {row + 1}")
    try:
        # What the user's function prints must not mix with the result.
        with redirect_stdout(sys.stderr), _progress() as observer:
            named = open_oracle(oracle, sample, [n for n in sample.names if n != label], batch)
            result = learn_table(
                named.table, named.black_box, labels, method=method, observer=observer
            )
    except NotRepresentable as refusal:
        click.echo(_refusal_json(refusal) if as_json else _refusal_text(refusal))
        sys.exit(Exit.NO)
    except Undecided as error:
        if as_json:
            outcome = {"verdict": "undecided", "guarantee": None, "queries": None, "units": None}
            click.echo(json.dumps(_REPORT | outcome | {"reason": str(error)}))
        raise
    click.echo(_result_json(result) if as_json else _result_text(result, named.table.height))
    if output is not None:
        result.network.save(output)


def _method(architecture: str | None, as_printed: bool) -> Method:
    if architecture is None:
        return printed if as_printed else repaired
    if as_printed:
        raise click.UsageError("--architecture and --as-printed are different algorithms")
    tree = load_architecture(architecture)
    with located(architecture):
        return on_known_tree(tree)


@contextmanager
def _progress() -> Iterator[Observer]:
    from rich.console import Console

    with Console(stderr=True).status("Learning") as status:
        units = 0

        def observe(event: Event) -> None:
            nonlocal units
            units += isinstance(event, UnitFitted)
            status.update(f"Learning: {units} units, {event.problem.oracle.queries:,} queries")

        yield observe


def _result_text(result: Result, rows: int) -> str:
    network = result.network
    lines = [
        str(network),
        "",
        f"Right on all {rows:,} rows of the sample; {result.queries:,} queries.",
    ]
    if unused := [each.name for each in network.inputs if each not in used_inputs(network)]:
        lines.append(f"Not needed for this sample: {', '.join(map(name_text, unused))}.")
    return "\n".join(lines)


def _result_json(result: Result) -> str:
    network = result.network
    outcome = {
        "verdict": "learned",
        "guarantee": result.guarantee,
        "queries": result.queries,
        "units": len(network.units),
        "network": to_document(network.inputs, network.units, network.output),
    }
    return json.dumps(_REPORT | outcome)


def _refusal_text(refusal: NotRepresentable) -> str:
    evidence = refusal.evidence
    rows = rows_text(evidence.names, evidence.rows, evidence.labels)
    return f"Not representable: {refusal}.\n\n{rows}"


def _refusal_json(refusal: NotRepresentable) -> str:
    evidence = refusal.evidence
    outcome = {
        "verdict": "not-representable",
        "guarantee": None,
        "queries": refusal.queries,
        "units": None,
        "reason": str(refusal),
        "evidence": {
            "names": evidence.names,
            "rows": [list(map(number_json, row)) for row in evidence.rows],
            "labels": evidence.labels,
        },
    }
    return json.dumps(_REPORT | outcome)
