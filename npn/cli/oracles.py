"""The options that name an oracle."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass

import click

from npn.cli.exits import Seconds
from npn.cli.options import together, truth_digits_option, warn
from npn.data.table import column_positions
from npn.data.table_file import TableFile
from npn.formats.circuits import is_circuit
from npn.formats.circuits.truth import Digits
from npn.formats.load import Loader
from npn.model.model import Model
from npn.oracles.binding import Binding, bind
from npn.oracles.choice import NamedOracle, oracle_at, program_oracle
from npn.oracles.classes import Classes
from npn.oracles.file_forms import FORM_NAMES
from npn.oracles.program import SECONDS_TO_A_LINE

asking_options = together(
    click.option(
        "--batch", is_flag=True, help="Call the function with a 2-D array, not row by row."
    ),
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
        default=SECONDS_TO_A_LINE,
        show_default=True,
        help="For each of its lines.",
    ),
)
oracle_options = together(
    click.option(
        "--oracle",
        metavar="ORACLE",
        help="A network or rule file, FILE.py:FUNCTION, package.module:FUNCTION, an .onnx model, "
        "or a .blif, .pla, .bench or .truth circuit.",
    ),
    click.option("--signal", metavar="NAME", help="The circuit's output, by name or position."),
    truth_digits_option,
    asking_options,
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
    def opened(
        self, columns: Sequence[str], classes: Classes | None = None
    ) -> Iterator[NamedOracle]:
        """The oracle, for a sample with these columns. Without a sample, there are none."""
        if (self.oracle is None) == (self.oracle_command is None):
            raise click.UsageError("give either --oracle or --oracle-command")
        if self.signal is not None and not is_circuit(self.oracle or ""):
            raise click.UsageError("--signal chooses an output of a circuit")
        if self.oracle is not None:
            loader = Loader(self.signal, self.truth_digits, warn)
            yield oracle_at(self.oracle, columns, batch=self.batch, loader=loader, classes=classes)
        else:
            with program_oracle(
                str(self.oracle_command), columns, self.oracle_timeout, classes
            ) as oracle:
                yield oracle

    def bound(
        self,
        oracle: NamedOracle,
        sample: TableFile,
        *,
        beside: Model | None = None,
        only_numbers: bool = False,
    ) -> Binding:
        """The oracle, bound to the sample in the forms that `--give` names."""
        if self.give and oracle.model is not None:
            raise click.UsageError("--give needs an oracle that is no network or rule")
        kinds = dict(self._given(oracle.names))
        return bind(sample, oracle, warn, kinds=kinds, beside=beside, only_numbers=only_numbers)

    def _given(self, names: Sequence[str]) -> Iterator[tuple[str, str]]:
        for each in self.give:
            column, _, kind = each.rpartition("=")
            if not column or kind not in FORM_NAMES:
                raise click.UsageError(f"--give takes COLUMN=FORM, with {', '.join(FORM_NAMES)}")
            (position,) = column_positions(names, [column])
            yield names[position], kind


def warn_of_unread_columns(sample: TableFile, oracle: NamedOracle, advice: str = "") -> None:
    unread = sample.others(oracle.names)
    if unread:
        warn(f"the oracle has no input for the column {', '.join(map(repr, unread))}{advice}")
