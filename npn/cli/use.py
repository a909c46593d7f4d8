"""Commands that use a stored network."""

from __future__ import annotations

from typing import Any

import click

from npn.cli.options import TableOptions, file_option, table_options, warn
from npn.files import located
from npn.formats import exports
from npn.formats.pictures import save_picture
from npn.network.model import Network, load, signals, used_inputs, used_units
from npn.network.picture import lay_out, svg_text
from npn.network.text import explanation_text


@click.command()
@click.argument("network_file", metavar="NET.json")
@click.argument("rows_file", metavar="ROWS.csv")
@table_options
@click.option("--explain", is_flag=True, help="Show which units fired, and by what margin.")
def predict(network_file: str, rows_file: str, explain: bool, **options: Any) -> None:
    """Print the label of each row, one to a line. Columns are matched by name."""
    network = load(network_file)
    file = TableOptions(**options).read(rows_file, names_are_known=True)
    if file.has_header:
        table = file.table([each.name for each in used_inputs(network)])
    else:  # the columns may go to the inputs in order, so every input needs one
        table = file.table(network.names)
        unread = file.others(network.names)
        if unread:
            warn(f"the columns are x0, x1, ..., and the network does not read {', '.join(unread)}")
    with located(rows_file):
        labels = network.predict(table).tolist()
    if not explain:
        click.echo("".join(f"{label}\n" for label in labels), nl=False)
        return
    used = Network(network.inputs, used_units(network), network.output)
    for row, label in enumerate(labels):
        click.echo(f"row {row + 1}: {label}")
        click.echo(explanation_text(used.units, signals(used, table.row(row))))


@click.command()
@click.argument("network_file", metavar="NET.json")
@file_option("-o", "--output", metavar="PICTURE", help="Draw it to an .svg or .png file instead.")
def show(network_file: str, output: str | None) -> None:
    """Print a network as rules, one unit to a line."""
    network = load(network_file)
    if output is None:
        click.echo(str(network))
    elif output == "-":
        click.echo(svg_text(lay_out(network.units, network.output)).encode(), nl=False)
    else:
        save_picture(network, output)


@click.command()
@click.argument("network_file", metavar="NET.json")
@file_option("-o", "--output", metavar="FILE", required=True, help=".py, .onnx, .smt2 or .dot.")
def export(network_file: str, output: str) -> None:
    """Write a network as Python, ONNX, SMT-LIB or DOT."""
    if output == "-":
        raise click.UsageError("-o needs a file here, since its ending chooses the format")
    for warning in exports.export(load(network_file), output):
        warn(warning)
