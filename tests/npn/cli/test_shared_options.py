"""The options that both commands share, on small commands of their own."""

import os
from pathlib import Path

import click
import pytest

from npn.cli.options import (
    TableOptions,
    anchored,
    file_option,
    table_options,
    taken,
    timeout_option,
    together,
)
from npn.cli.oracles import OracleOptions, oracle_options, warn_of_unread_columns
from npn.data.table_file import read_table
from npn.oracles.choice import NamedOracle
from tests.refusals import refused_naming

pytestmark = [pytest.mark.trusted, pytest.mark.usefixtures("here")]


def parsed(options, *arguments):
    command = click.command()(options(lambda **values: values))
    return command.main(list(arguments), standalone_mode=False)


def written(name, text):
    Path(name).write_text(text, encoding="utf-8")
    return name


FILES = together(
    click.argument("inputs", nargs=-1),
    file_option("-o", "--output", metavar="FILE", help=""),
    file_option("--log", metavar="FILE", help=""),
    click.option("--oracle"),
    click.option("--run", metavar="PROGRAM ARGS"),
    click.option("--column", metavar="COLUMN"),
    click.option("--name", metavar="NAME"),
    click.option("--drop", metavar="PREMISE"),
    click.option("--kind", type=click.Choice(["old"])),
)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["-o", "old", "a", "./old"], "-o would overwrite old, which is an input"),
        (["-o", "old", "--oracle", "old:f"], "which is --oracle"),
        (["-o", "old", "--run", "sh 'old' a"], "which is --run"),
        (["-o", "new", "--log", "./new"], "which is --log"),
        (["--log", "old", "old"], "--log would overwrite"),
        (["-o", "-", "--log", "old", "old"], "--log would overwrite"),
        (["-o", "gone/new"], "cannot write"),
    ],
)
def test_an_output_is_refused_before_any_work(arguments, cause):
    written("old", "")
    with pytest.raises(ValueError, match=rf"{cause}(?!\w)"):
        parsed(FILES, *arguments)


@pytest.mark.parametrize(
    "others",
    [
        *([option, "old"] for option in ("--column", "--name", "--drop", "--kind")),
        ["--oracle", "sh old"],
        ["--run", "sh 'unclosed"],
        ["a", "--oracle", "a"],
    ],
)
def test_a_word_that_names_no_file_does_not_hold_up_an_output(others):
    written("a", "")
    assert parsed(FILES, "-o", written("old", ""), *others)["output"] == "old"


def test_an_input_that_is_missing_cannot_be_overwritten():
    assert parsed(FILES, "-o", "new", "new")["output"] == "new"


@pytest.mark.parametrize("path", ["-", "/dev/stdout", "/dev/fd/1"])
def test_standard_output_is_a_dash_by_any_name(path):
    os.mkdir("-")
    assert parsed(FILES, "-o", path, "--log", "-")["output"] == "-"


def test_an_output_is_needed_only_if_the_command_says_so():
    assert parsed(FILES)["output"] is None
    with pytest.raises(click.MissingParameter):
        parsed(file_option("-o", metavar="FILE", help="", required=True))


def test_a_path_is_anchored_in_the_working_folder():
    assert list(map(anchored, [None, "-", "a"])) == [None, "-", os.path.abspath("a")]


def table(*arguments):
    return taken(TableOptions, parsed(together(table_options, timeout_option), *arguments))


def test_each_option_of_a_table_reaches_the_reader():
    assert table("--timeout", "5", "--encoding", "") == TableOptions((), False, None, None, None)
    Path("t").write_bytes("1;1,234;да;2\n".encode("cp1251"))
    options = "--no-header --ignore x0 --ignore x3 --encoding cp1251"
    for mark, number in [("--decimal-comma", 1.234), ("--decimal-point", 1234)]:
        file = table(*options.split(), mark).read_sample("t")
        assert [file.column(name).cells.tolist() for name in file.names] == [[number], ["да"]]
    with refused_naming("no .xlsx"):
        table("--sheet", "first").read("t")
    with pytest.raises(click.BadParameter):
        table("--encoding", "klingon")


def test_a_sample_needs_a_row():
    with refused_naming("t: ", "no rows"):
        table().read_sample(written("t", "a,b\n"))


def test_what_was_assumed_of_a_table_is_warned_of(capsys):
    written("t", "Patients\n,a,b\n0,1,2\n")
    table().read("t", names_are_known=True)
    out, title = capsys.readouterr()
    assert out == ""
    assert title.startswith("Warning: t: line 1 ")
    assert title.endswith("title.\n")
    table().read("t")
    assert "index" in capsys.readouterr().err.removeprefix(title)


def oracle(*arguments):
    return taken(OracleOptions, parsed(oracle_options, *arguments))


def test_an_option_that_a_command_lacks_keeps_its_default():
    assert taken(range_of := lambda low=0, high=9: (low, high), {"high": 5}) == range_of(0, 5)


def test_each_option_of_an_oracle_is_taken():
    assert oracle() == OracleOptions(None, False, None, None, (), None, 30)
    line = "--oracle a --batch --signal y --truth-digits hex --give b --give c --oracle-command d"
    assert oracle(*line.split(), "--oracle-timeout", "2") == OracleOptions(
        "a", True, "y", "hex", ("b", "c"), "d", 2
    )


def test_the_help_has_the_options_in_order_with_forms_and_defaults():
    command = click.command()(oracle_options(lambda: None))
    words = " ".join(command.get_help(click.Context(command)).split())
    assert words.index("--signal") < words.index("--batch")
    assert "text, bool" in words
    assert "default: 30" in words


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("", "either"),
        ("--oracle a.bench --oracle-command cat", "either"),
        ("--oracle a.json --signal y", "--signal"),
        ("--oracle-command cat --signal y", "--signal"),
    ],
)
def test_just_one_oracle_must_be_named(arguments, cause):
    with pytest.raises(click.UsageError, match=cause), oracle(*arguments.split()).opened(["a"]):
        pass


def test_a_circuit_or_a_program_may_be_the_oracle():
    rows = read_table(written("t", "a\n0\n1\n"))
    written("c.bench", "INPUT(a)\nOUTPUT(a, y)\ny = NOT(a)")
    for arguments, labels in [
        ("--oracle c.bench --signal y", [1, 0]),
        ("--oracle-command cat", [0, 1]),
    ]:
        with oracle(*arguments.split()).opened(["a"]) as named:
            assert named.black_box(rows.table()).tolist() == labels


def test_give_chooses_the_form_of_a_column():
    rows = read_table(written("t", "a=b,c,d\n1,red,\n2,blue,0\n"))
    named = NamedOracle(None, ["a=b", "c"])
    binding = oracle("--give", "A=B=percent").bound(named, rows)
    assert binding.handover.forms["a=b"].write(rows.column("a=b").values).tolist() == [100, 200]
    for bad in ("text", "c=colour"):
        with pytest.raises(click.UsageError, match="COLUMN=FORM"):
            oracle("--give", bad).bound(named, rows)


def test_a_model_takes_no_forms():
    rows = read_table(written("t", "a\n0\n1\n"))
    written("c.bench", "INPUT(a)\nOUTPUT(y)\ny = NOT(a)")
    with (plain := oracle("--oracle", "c.bench")).opened(["a"]) as named:
        assert list(plain.bound(named, rows).columns) == ["a"]
        with pytest.raises(click.UsageError, match="--give"):
            oracle("--give", "a=int").bound(named, rows)


def test_columns_that_the_oracle_does_not_read_are_warned_of(capsys):
    rows = read_table(written("t", "a,b,c\n0,1,2\n"))
    warn_of_unread_columns(rows, NamedOracle(None, ["a", "b", "c"]))
    assert capsys.readouterr().err == ""
    warn_of_unread_columns(rows, NamedOracle(None, ["b"]))
    assert capsys.readouterr().err.endswith(" 'a', 'c'.\n")
