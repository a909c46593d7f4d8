"""The options that name an oracle."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass

import click

from npn.cli.exits import Seconds
from npn.cli.options import together, truth_digits_option, warn
from npn.formats.circuits import Reading, is_circuit
from npn.formats.circuits.truth import Digits
from npn.oracles.choice import NamedOracle, oracle_at, program_oracle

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
