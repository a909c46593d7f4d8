"""The `npn` command."""

from __future__ import annotations

import click

from npn.cli.decide import decide
from npn.cli.exits import Commands
from npn.cli.fit import fit
from npn.cli.learn import learn
from npn.cli.use import export, predict, show


@click.group(cls=Commands, commands=[learn, fit, decide, predict, show, export])
@click.version_option(package_name="npn-audit")
def main() -> None:
    """Learn, fit, compare and run threshold networks.

    Exit codes: 0 done, 1 a checked no, 2 bad input, 3 undecided.
    """
