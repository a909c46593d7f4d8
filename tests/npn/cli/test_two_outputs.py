"""A dash names no file, so it clashes with no other argument."""

import click
import pytest

from npn.cli.options import file_option

pytestmark = [pytest.mark.trusted, pytest.mark.usefixtures("here")]


def test_two_outputs_may_both_go_to_standard_output():
    @click.command()
    @file_option("--first", metavar="FILE", help="")
    @file_option("--second", metavar="FILE", help="")
    def command(first, second):
        return first, second

    assert command.main(["--first", "-", "--second", "-"], standalone_mode=False) == ("-", "-")
