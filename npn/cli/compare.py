"""The `npn compare` command, and its outcome as text and in the `npn-compare-result` format."""

from __future__ import annotations

import json
import sys
from dataclasses import replace
from typing import Any

import click

from npn.cli.disagreements import disagreement_documents, disagreements_text
from npn.cli.exits import Exit
from npn.cli.options import TableOptions, table_options, taken, timeout_option, warn
from npn.cli.oracles import OracleOptions, oracle_options, watched
from npn.cli.run import Run
from npn.errors import Undecided
from npn.formats.circuits import is_circuit
from npn.formats.load import Loader
from npn.learner.run import Limits
from npn.oracles.classes import Classes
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
    help="The most to spend. By default, 28,900 beyond the sample.",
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

    Exits with 0 if it finds none, and with 1 if it finds some.
    """
    choice, run = taken(OracleOptions, options), Run(None, as_json)
    loader = Loader(choice.signal, choice.truth_digits, warn)
    if is_circuit(model_file) and not is_circuit(choice.oracle or ""):
        choice = replace(choice, signal=None)  # it was meant for the model
    try:
        with run.supervisor.limit(timeout):
            model = loader.model(model_file)
            sample = taken(TableOptions, options).read_sample(sample_file)
            classes = Classes(prefers_truths=model.is_truth)
            with choice.opened(sample.names, classes) as named, watched(named, run) as oracle:
                binding = choice.bound(oracle, sample, beside=model)
                result = compare_bound(binding, model, Limits(max_queries=max_queries))
    except Undecided as error:
        if as_json:
            run.say(_json("undecided", run.supervisor.notes.queries, reason=str(error)))
        raise
    run.say(_result_json(result) if as_json else _result_text(result))
    if result.differing:
        sys.exit(Exit.NO)


def _result_text(result: Comparison) -> str:
    if not result.differing:
        return (
            f"No disagreement found on {result.tried:,} rows: {result.sample_tried:,} of the "
            f"sample, and {result.tried - result.sample_tried:,} made to find one."
        ) + "".join(f"\nNot tested, since the sample lacks it: {each}" for each in result.untested)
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
