"""The `npn` command."""

from __future__ import annotations

from typing import Any

import click

from npn.cli import compare, decide, diff, fit, learn, recover, show, use
from npn.cli.exits import Commands
from npn.cli.supervisor import Supervisor

_COMMANDS = (
    learn.learn,
    recover.recover,
    compare.compare,
    fit.fit,
    decide.decide,
    diff.diff,
    use.predict,
    show.show,
    show.export,
)


class _Supervised(Commands):
    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        """The installed command calls this without arguments. click's test runner never does."""
        supervisor = Supervisor(owns_process=not args and not kwargs)
        try:
            return self.main(*args, **{"obj": supervisor, **kwargs})
        except SystemExit as ending:
            supervisor.note_outcome(int(ending.code or 0))
            raise


@click.group(cls=_Supervised, commands=_COMMANDS)
@click.version_option(package_name="npn-audit")
def main() -> None:
    """Learn, fit, compare and run threshold networks and rules.

    Exit codes: 0 done, 1 a checked no, 2 bad input or a failure, 3 undecided.
    """
