"""Commands that print a stored model, draw it, or write it for other tools."""

from __future__ import annotations

from typing import Any

import click

from npn.cli.options import file_option, warn
from npn.cli.use import model_options, read_model
from npn.formats import exports
from npn.formats.pictures import save_picture
from npn.network.picture import lay_out, svg_text


@click.command()
@click.argument("network_file", metavar="MODEL")
@model_options
@file_option("-o", "--output", metavar="PICTURE", help="Draw it to an .svg or .png file instead.")
def show(network_file: str, output: str | None, **options: Any) -> None:
    """Print a network or circuit as rules, one unit to a line."""
    network = read_model(network_file, options)
    if output is None:
        click.echo(str(network))
    elif output == "-":
        click.echo(svg_text(lay_out(network.units, network.output)).encode(), nl=False)
    else:
        save_picture(network, output)


@click.command()
@click.argument("network_file", metavar="MODEL")
@model_options
@file_option("-o", "--output", metavar="FILE", required=True, help=".py, .onnx, .smt2 or .dot.")
def export(network_file: str, output: str, **options: Any) -> None:
    """Write a network or circuit as Python, ONNX, SMT-LIB or DOT."""
    if output == "-":
        raise click.UsageError("-o needs a file here, since its ending chooses the format")
    for warning in exports.export(read_model(network_file, options), output):
        warn(warning)
