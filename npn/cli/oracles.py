"""The options that name an oracle."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass

import click

from npn.cli.exits import Seconds
from npn.cli.options import together, truth_digits_option, warn
from npn.data.forms import Form, form_of, machine_form
from npn.data.table import Table, column_positions
from npn.data.table_file import TableFile
from npn.errors import InvalidInput
from npn.formats.circuits import Reading, is_circuit
from npn.formats.circuits.truth import Digits
from npn.oracles.choice import NamedOracle, oracle_at, program_oracle
from npn.oracles.file_forms import FORM_NAMES, is_text, named_form, usual_and_other_forms
from npn.oracles.handover import AS_THEY_ARE, Handover

oracle_options = together(
    click.option(
        "--oracle",
        metavar="ORACLE",
        help="A network file, FILE.py:FUNCTION, package.module:FUNCTION, an .onnx model, "
        "or a .blif, .pla, .bench or .truth circuit.",
    ),
    click.option(
        "--batch", is_flag=True, help="Call the function with a 2-D array, not row by row."
    ),
    click.option("--signal", metavar="NAME", help="The circuit's output, by name or position."),
    truth_digits_option,
    click.option(
        "--give",
        multiple=True,
        metavar="COLUMN=FORM",
        help=f"How a function or a program takes a column: as {', '.join(FORM_NAMES)}.",
    ),
    click.option(
        "--oracle-command",
        metavar='"PROGRAM ARGS"',
        help="A program that reads a comma-separated row and writes a label on each line.",
    ),
    click.option(
        "--oracle-timeout",
        type=Seconds(),
        default=30,
        show_default=True,
        help="For each of its lines.",
    ),
)


@dataclass(frozen=True)
class OracleOptions:
    """The values of `oracle_options`."""

    oracle: str | None
    batch: bool
    signal: str | None
    truth_digits: Digits | None
    give: tuple[str, ...]
    oracle_command: str | None
    oracle_timeout: float

    @contextmanager
    def opened(self, columns: Sequence[str]) -> Iterator[NamedOracle]:
        """The oracle, for a sample with these columns. Without a sample, there are none."""
        if (self.oracle is None) == (self.oracle_command is None):
            raise click.UsageError("give either --oracle or --oracle-command")
        if self.signal is not None and not is_circuit(self.oracle or ""):
            raise click.UsageError("--signal chooses an output of a circuit")
        if self.oracle is not None:
            reading = Reading(self.signal, self.truth_digits, warn)
            yield oracle_at(self.oracle, columns, batch=self.batch, reading=reading)
        else:
            with program_oracle(str(self.oracle_command), columns, self.oracle_timeout) as oracle:
                yield oracle

    def handover(self, oracle: NamedOracle, sample: TableFile | None) -> Handover:
        """The forms in which the oracle is to get the sample's columns."""
        if self.give and (sample is None or oracle.network is not None):
            raise click.UsageError("--give needs a sample, and an oracle that is no network")
        if sample is None or oracle.network is not None:
            return AS_THEY_ARE
        table, originals = sample.table(oracle.names), sample.originals(oracle.names)
        given = {
            name: named_form(kind, name, originals[name], table.columns[name])
            for name, kind in self._given(table)
        }
        for name in sample.percentages(oracle.names):
            if name not in given:
                raise InvalidInput(
                    f"the column {name!r} holds percentages, and the oracle may take 53% as 0.53 "
                    f"or as 53; pass --give '{name}=float' or --give '{name}=percent'"
                )
        rest = {name: cells for name, cells in originals.items() if name not in given}
        if oracle.types is None:
            apart = oracle.tells_numbers_apart
            usual, others = usual_and_other_forms(table, rest, tells_numbers_apart=apart)
            return Handover(usual | given, others, warn)
        declared: dict[str, Form] = {}
        for name, cells in rest.items():
            if is_text(cells) and oracle.types[name] == "object":
                declared[name] = form_of(cells, table.columns[name])
            elif oracle.types[name].startswith("float"):
                declared[name] = machine_form(oracle.types[name])
        return Handover(declared | given)

    def _given(self, table: Table) -> Iterator[tuple[str, str]]:
        for each in self.give:
            column, _, kind = each.rpartition("=")
            if kind not in FORM_NAMES:
                raise click.UsageError(f"--give takes COLUMN=FORM, with {', '.join(FORM_NAMES)}")
            (position,) = column_positions(table.names, [column])
            yield table.names[position], kind
