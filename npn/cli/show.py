"""Commands that print a stored model, draw it, or write it for other tools."""

from __future__ import annotations

from typing import Any

import click

from npn.cli.options import file_option, warn
from npn.cli.use import model_options, read_model
from npn.formats import exports
from npn.formats.pictures import save_picture
from npn.model.origin import stand_in_notes
from npn.model.picture import svg_text
from npn.model.written import model_layout, model_text


@click.command()
@click.argument("network_file", metavar="MODEL")
@model_options
@file_option("-o", "--output", metavar="PICTURE", help="Draw it to an .svg or .png file instead.")
@click.option("--plain", is_flag=True, help="Say a network in and, or, counts and points.")
def show(network_file: str, output: str | None, plain: bool, **options: Any) -> None:
    """Print a rule as its authors would, and a network or circuit with one unit to a line."""
    model = read_model(network_file, options)
    if output is None:
        click.echo(model_text(model, plain=plain))
    elif output == "-":
        click.echo(svg_text(model_layout(model, plain=plain)).encode(), nl=False)
    else:
        save_picture(model_layout(model, plain=plain), output)
    for note in stand_in_notes([(network_file, model.origin)]):
        click.echo(note, err=True)


@click.command()
@click.argument("network_file", metavar="MODEL")
@model_options
@file_option("-o", "--output", metavar="FILE", required=True, help=".py, .sql, .onnx, .smt2, .dot")
def export(network_file: str, output: str, **options: Any) -> None:
    """Write a model as Python, SQL, ONNX, SMT-LIB or DOT."""
    if output == "-":
        raise click.UsageError("-o needs a file here, since its ending chooses the format")
    for warning in exports.export(read_model(network_file, options), output):
        warn(warning)
