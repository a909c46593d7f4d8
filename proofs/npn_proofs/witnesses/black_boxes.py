"""Opening the models that a question of `verify` names, any of which may be a black box."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import click

from npn.cli.oracles import OracleOptions
from npn.data.table_file import TableFile
from npn.errors import InvalidInput
from npn.formats.load import IsABlackBox, Loader
from npn.model.ranges import Bounds
from npn.oracles.choice import NamedOracle, oracle_at, program_oracle
from npn.oracles.classes import Classes
from npn.oracles.rows import RowOracle
from npn_spec.language.given import Given
from npn_spec.language.models import choosing, obstacle_in, read_model


@dataclass(frozen=True)
class Opener:
    loader: Loader
    sample: Callable[[], TableFile] | None
    """It reads the table of `--within`."""
    give: Sequence[str]
    batch: bool
    may_fail: bool
    """Whether a black box may raise even on the sample's first row."""

    def model(self, path: str) -> Given:
        try:
            return read_model(path, self.loader)
        except IsABlackBox as error:
            obstacle = obstacle_in(error)
            columns = self.columns(f"{path} ({obstacle})" if obstacle else path)
        oracle = oracle_at(path, columns, batch=self.batch, loader=self.loader, classes=Classes())
        return replace(self.black_box(oracle), obstacle=obstacle)

    def program(self, command: str, seconds_per_row: float) -> Given:
        """It runs until the command line's own command ends."""
        running = program_oracle(command, self.columns("a program"), seconds_per_row, Classes())
        return self.black_box(click.get_current_context().with_resource(running))

    def columns(self, name: str) -> list[str]:
        """Those that the black box of this name may read."""
        if self.sample is None:
            raise InvalidInput(f"{name} is a black box, so it needs real rows: --within SAMPLE.csv")
        return list(self.sample().others([]))

    def black_box(self, oracle: NamedOracle) -> Given:
        assert self.sample is not None
        options = OracleOptions(None, self.batch, None, None, tuple(self.give), None, 0)
        box = RowOracle(options.bound(oracle, self.sample()), may_fail=self.may_fail)
        return choosing(Given(oracle.identity.name, box, Bounds()), self.loader.signal)
