"""The `npn compare` command, and its outcome as text and in the `npn-compare-result` format."""

from __future__ import annotations

import json
import sys
from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import replace
from typing import Any

import click

from npn.cli.disagreements import disagreement_documents, disagreements_text
from npn.cli.exits import Exit
from npn.cli.options import TableOptions, table_options, taken, timeout_option, warn
from npn.cli.oracles import OracleOptions, oracle_options
from npn.cli.run import Run, counted, watched
from npn.data.table import Labels, Table, simple_name
from npn.data.table_file import TableFile
from npn.errors import InvalidInput, OracleError, Undecided
from npn.formats.circuits import is_circuit
from npn.formats.load import IsABlackBox, Loader
from npn.formats.python_code import OwnImports
from npn.learner.run import Limits
from npn.model.model import Model
from npn.oracles.binding import Binding
from npn.oracles.choice import NamedOracle, oracle_at
from npn.oracles.classes import TOLERANCE, Classes
from npn.recovery.comparison import Comparison, compare_bound


@click.command()
@click.argument("model_file", metavar="MODEL")
@click.argument("sample_file", metavar="SAMPLE.csv")
@oracle_options
@table_options
@click.option(
    "--max-queries",
    type=click.IntRange(1),
    metavar="N",
    help="The most for each black box. By default, 28,900 beyond the sample.",
)
@timeout_option
@click.option("--json", "as_json", is_flag=True, help="Print the outcome as one JSON object.")
def compare(
    model_file: str,
    sample_file: str,
    max_queries: int | None,
    timeout: float | None,
    as_json: bool,
    **options: Any,
) -> None:
    """Search for rows on which a model and an oracle differ.

    MODEL may be a black box too, such as FILE.py:FUNCTION before a change.
    Exits with 0 if it finds none, and with 1 if it finds some.
    """
    choice, run = taken(OracleOptions, options), Run(None, as_json)
    loader = Loader(choice.signal, choice.truth_digits, warn)
    limits = Limits(max_queries=max_queries)
    if is_circuit(model_file) and not is_circuit(choice.oracle or ""):
        choice = replace(choice, signal=None)  # it was meant for the model
    try:
        with run.supervisor.limit(timeout):
            sample = taken(TableOptions, options).read_sample(sample_file)
            first = _first_side(model_file, loader, sample, batch=choice.batch)
            classes = Classes(prefers_truths=isinstance(first, Model) and first.is_truth)
            imports = OwnImports()
            with ExitStack() as stack:
                with imports():
                    named = stack.enter_context(choice.opened(sample.names, classes))
                named = _as_a_side(named, choice.oracle or str(choice.oracle_command), imports)
                oracle = stack.enter_context(watched(named, run))
                if isinstance(first, Model):
                    result = compare_bound(
                        choice.bound(oracle, sample, beside=first), first, limits
                    )
                else:
                    binding, other = _bound_alike([oracle, counted(first, run)], choice, sample)
                    result = compare_bound(binding, other, limits)
    except Undecided as error:
        if as_json:
            run.say(_json("undecided", run.supervisor.notes.queries, reason=str(error)))
        raise
    run.say(_result_json(result) if as_json else _result_text(result))
    if result.differing:
        sys.exit(Exit.NO)


def _first_side(
    reference: str, loader: Loader, sample: TableFile, *, batch: bool
) -> Model | NamedOracle:
    imports = OwnImports()
    with imports():
        try:
            return loader.model(reference)
        except IsABlackBox:
            oracle = oracle_at(reference, sample.names, batch=batch, classes=Classes())
    return _as_a_side(oracle, reference, imports)


def _as_a_side(oracle: NamedOracle, name: str, imports: OwnImports) -> NamedOracle:
    """The same oracle, kept apart from the other side. Its errors say which of the two it is."""

    def ask(table: Table) -> Labels:
        try:
            with imports():
                return oracle.black_box(table)
        except OracleError as error:
            advice = "\n`npn-audit verify --answers` searches for rows that get no answer"
            error.args = (f"{name}: {error}{'' if '--answers' in str(error) else advice}",)
            raise

    return replace(oracle, black_box=ask)


def _bound_alike(
    sides: Sequence[NamedOracle], choice: OracleOptions, sample: TableFile
) -> list[Binding]:
    """Each side, bound to the columns that either reads."""
    reads = [set(map(simple_name, side.names)) for side in sides]
    own = []
    for side, read in zip(sides, reads, strict=True):
        only_the_others = set.union(*reads) - read
        give = [x for x in choice.give if simple_name(x.rpartition("=")[0]) not in only_the_others]
        own.append(replace(choice, give=tuple(give)).bound(side, sample))
    columns = own[0].columns | own[1].columns
    for name, column in own[0].columns.items():
        if column.is_text != columns[name].is_text:
            raise InvalidInput(
                f"one side reads the column {name!r} as numbers, and the other as categories"
            )
    in_order = {name: columns[name] for name in sample.names if name in columns} | columns
    return [replace(each, columns=in_order) for each in own]


def _result_text(result: Comparison) -> str:
    if not result.differing:
        lines = [
            f"No disagreement found on {result.tried:,} rows: {result.sample_tried:,} of the "
            f"sample, and {result.tried - result.sample_tried:,} made to find one."
        ]
        if result.has_tolerance:
            lines.append(f"Numbers count as equal within {TOLERANCE:g} of their size.")
        lines += [f"Not tested, since the sample lacks it: {each}" for each in result.untested]
        return "\n".join(lines)
    return (
        f"They differ on {result.differing:,} of {result.tried:,} rows tried, and on "
        f"{result.sample_differing:,} of the {result.sample_tried:,} from the sample. "
        f"Made as ordinary as they can be:\n\n{disagreements_text(result.shown, 'model')}"
    )


def _result_json(result: Comparison) -> str:
    return _json(
        "different" if result.differing else "none-found",
        result.queries,
        tried=result.tried,
        differing=result.differing,
        sample_tried=result.sample_tried,
        sample_differing=result.sample_differing,
        disagreements=disagreement_documents(result.shown),
        untested=result.untested,
    )


def _json(verdict: str, queries: int, **more: object) -> str:
    start = {"format": "npn-compare-result", "version": 1, "verdict": verdict, "queries": queries}
    return json.dumps(start | more)
