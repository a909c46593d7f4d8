"""Commands that use one stored model."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from contextlib import nullcontext
from fractions import Fraction
from typing import Any

import click

from npn.cli.options import (
    TableOptions,
    table_options,
    taken,
    timeout_option,
    together,
    truth_digits_option,
    warn,
)
from npn.cli.run import Run
from npn.data.numbers import number_text
from npn.data.table import Table, observed_type
from npn.deadline import check_time
from npn.errors import Undecided
from npn.files import located
from npn.formats.circuits import Reading
from npn.network.model import Network, signals, used_inputs, used_units
from npn.network.parts import Input
from npn.network.text import explanation_text, name_text

model_options = together(
    click.option("--signal", metavar="NAME", help="The output of a circuit."), truth_digits_option
)


def read_model(path: str, options: Mapping[str, Any]) -> Network:
    """A network file or a circuit, by the values of `model_options`."""
    return Reading(options["signal"], options["truth_digits"], warn).network(path)


def columns_for(network: Network, read: Iterable[Input], path: str, options: TableOptions) -> Table:
    """A table with a column for each of the network's inputs that is `read`."""
    file = options.read(path, names_are_known=True)
    if file.has_header:
        return file.table([each.name for each in read])
    table = file.table(
        network.names
    )  # the columns may go to the inputs in order, so each needs one
    unread = file.others(network.names)
    if unread:
        warn(f"the columns are x0, x1, ..., and the network does not read {', '.join(unread)}")
    return table


def cells_text(cells: Mapping[str, Fraction]) -> str:
    return ", ".join(f"{name_text(name)}={number_text(value)}" for name, value in cells.items())


@click.command()
@click.argument("network_file", metavar="MODEL")
@click.argument("rows_file", metavar="ROWS.csv")
@model_options
@table_options
@click.option("--explain", is_flag=True, help="Show which units fired, and by what margin.")
@click.option(
    "--why", is_flag=True, help="Show cells that force each label, and the fewest that flip it."
)
@timeout_option
def predict(
    network_file: str,
    rows_file: str,
    explain: bool,
    why: bool,
    timeout: float | None,
    **options: Any,
) -> None:
    """Print the label of each row, one to a line. Columns are matched by name.

    A MODEL is a network file or a circuit.
    """
    run = None if timeout is None else Run(output=None, as_json=False)
    say: Callable[[str], None] = click.echo if run is None else run.say
    with nullcontext() if run is None else run.supervisor.limit(timeout):
        network = read_model(network_file, options)
        table = columns_for(network, used_inputs(network), rows_file, taken(TableOptions, options))
        with located(rows_file):
            labels = network.predict(table).tolist()
        if explain or why:
            _explain_rows(network, table, labels, say, with_units=explain, with_reasons=why)
            return
    if labels:
        say("\n".join(map(str, labels)))


def _explain_rows(
    network: Network,
    table: Table,
    labels: list[int],
    say: Callable[[str], None],
    *,
    with_units: bool,
    with_reasons: bool,
) -> None:
    """Each row is printed as soon as it is done, so that a time limit loses none."""
    used = Network(used_inputs(network), used_units(network), network.output)
    reason_text = _reason_writer(used, table) if with_reasons else None
    for position, label in enumerate(labels):
        row = table.row(position)
        lines = [f"row {position + 1}: {label}"]
        try:
            check_time()
            if reason_text is not None:
                lines.append(reason_text(row))
        except Undecided as error:
            raise Undecided(f"{error}, after {position:,} of {len(labels):,} rows") from None
        if with_units:
            lines.append(explanation_text(used.units, signals(used, row)))
        say("\n".join(lines))


def _reason_writer(network: Network, table: Table) -> Callable[[Mapping[str, Fraction]], str]:
    from npn.explain.reasons import Reasons

    inputs = [_wide_enough(each, table) for each in network.inputs]
    reasons = Reasons(Network(inputs, network.units, network.output))

    def text(row: Mapping[str, Fraction]) -> str:
        reason = reasons.of(row)
        if reason.flip is None:
            return "  forced by: no cell, since every row has this label\n  flipped by: no change"
        forcing = cells_text({name: row[name] for name in reason.forcing})
        flip = ", ".join(
            f"{name_text(name)} {number_text(row[name])} -> {number_text(value)}"
            for name, value in reason.flip.items()
        )
        return f"  forced by: {forcing}\n  flipped by: {flip}"

    return text


def _wide_enough(input: Input, table: Table) -> Input:
    """`predict` labels a row that has 20.5 for an integer, so such a row needs a reason too."""
    if input.type != "integer" or observed_type(table.columns[input.name]) != "real":
        return input
    warn(f"the input {input.name!r} is integer, but its column is not; --why takes it to be real")
    return Input(input.name, "real")
