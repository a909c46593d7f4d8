"""Commands that use a stored network."""

from __future__ import annotations

import click

from npn.files import located
from npn.formats.tables import read_table
from npn.network.model import load, used_inputs


@click.command()
@click.argument("network_file", metavar="NET.json")
@click.argument("rows_file", metavar="ROWS.csv")
def predict(network_file: str, rows_file: str) -> None:
    """Print the label of each row, one to a line. Columns are matched by name."""
    network = load(network_file)
    table = read_table(rows_file).table([each.name for each in used_inputs(network)])
    with located(rows_file):
        labels = network.predict(table)
    click.echo("".join(f"{label}\n" for label in labels.tolist()), nl=False)


@click.command()
@click.argument("network_file", metavar="NET.json")
def show(network_file: str) -> None:
    """Print a network as rules, one unit to a line."""
    click.echo(str(load(network_file)))
