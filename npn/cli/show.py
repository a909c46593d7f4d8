"""Commands that print a stored model, draw it, or write it for other tools."""

from __future__ import annotations

from typing import Any

import click

from npn.cli.options import file_option, warn
from npn.cli.use import model_options, read_model
from npn.formats import exports
from npn.formats.pictures import save_picture
from npn.model.network.network import Network
from npn.model.origin import stand_in_notes
from npn.model.picture import Layout, lay_out, svg_text
from npn.model.rule.picture import phrase_layout
from npn.model.rule.plain import network_phrase, plain_text
from npn.model.rule.rule import Rule, phrase_of


@click.command()
@click.argument("network_file", metavar="MODEL")
@model_options
@file_option("-o", "--output", metavar="PICTURE", help="Draw it to an .svg or .png file instead.")
@click.option("--plain", is_flag=True, help="Say a network in and, or, counts and points.")
def show(network_file: str, output: str | None, plain: bool, **options: Any) -> None:
    """Print a rule as its authors would, and a network or circuit with one unit to a line."""
    model = read_model(network_file, options)
    if output is None:
        click.echo(_text(model, plain=plain))
    elif output == "-":
        click.echo(svg_text(_layout(model, plain=plain)).encode(), nl=False)
    else:
        save_picture(_layout(model, plain=plain), output)
    for note in stand_in_notes([(network_file, model.origin)]):
        click.echo(note, err=True)


def _text(model: Network | Rule, *, plain: bool) -> str:
    return plain_text(model) if isinstance(model, Network) and plain else str(model)


def _layout(model: Network | Rule, *, plain: bool) -> Layout:
    if isinstance(model, Rule):
        return phrase_layout(phrase_of(model))
    return phrase_layout(network_phrase(model)) if plain else lay_out(model.units, model.output)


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
