"""The `npn` command."""

from __future__ import annotations

from typing import Any

import click

from npn.cli.compare import compare
from npn.cli.decide import decide
from npn.cli.diff import diff
from npn.cli.exits import Commands
from npn.cli.fit import fit
from npn.cli.learn import learn
from npn.cli.recover import recover
from npn.cli.show import export, show
from npn.cli.supervisor import Supervisor
from npn.cli.use import predict


class _Supervised(Commands):
    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        """The installed command calls this without arguments. click's test runner never does."""
        supervisor = Supervisor(owns_process=not args and not kwargs)
        try:
            return self.main(*args, **{"obj": supervisor, **kwargs})
        except SystemExit as ending:
            supervisor.note_outcome(int(ending.code or 0))
            raise


@click.group(
    cls=_Supervised, commands=[learn, recover, compare, fit, decide, diff, predict, show, export]
)
@click.version_option(package_name="npn-audit")
def main() -> None:
    """Learn, fit, compare and run threshold networks and rules.

    Exit codes: 0 done, 1 a checked no, 2 bad input or a failure, 3 undecided.
    """
