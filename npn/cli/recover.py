"""The `npn recover` command, and its outcome as text and in the `npn-recover-result` format."""

from __future__ import annotations

import json
import math
import sys
from typing import Any

import click

from npn.cli.disagreements import disagreement_documents, disagreements_text
from npn.cli.exits import Exit
from npn.cli.options import (
    TableOptions,
    anchored,
    file_option,
    table_options,
    taken,
    timeout_option,
    warn,
)
from npn.cli.oracles import OracleOptions, oracle_options, warn_of_unread_columns
from npn.cli.outcomes import cost_text, count_text, fidelity_document, fidelity_text
from npn.cli.run import Run, watched
from npn.errors import Undecided
from npn.learner.run import Limits
from npn.model.rule.rule import rule_document
from npn.model.text import name_text
from npn.model.written import model_of
from npn.oracles.classes import TOLERANCE, Classes
from npn.recovery.run import Recovery, recover_bound


@click.command()
@click.argument("sample_file", metavar="SAMPLE.csv")
@oracle_options
@click.option("--label", metavar="COLUMN", help="A column of the oracle's labels; saves queries.")
@table_options
@click.option(
    "--max-size", type=click.IntRange(1), metavar="N", help="The most conditions and weights."
)
@click.option(
    "--max-queries",
    type=click.IntRange(1),
    metavar="N",
    help="The most to spend. By default, 28,900 beyond the sample.",
)
@click.option(
    "--min-fidelity",
    type=click.FloatRange(0, 1),
    metavar="SHARE",
    help="Exit with 1 below it, on real rows or on mixed ones. 1 asks for `recovered`.",
)
@timeout_option
@file_option("--cache", metavar="FILE", help="Keep the oracle's answers here, to resume from.")
@file_option("-o", "--output", metavar="RULE.json", help="Save the rule here.")
@click.option("--json", "as_json", is_flag=True, help="Print the outcome as one JSON object.")
def recover(
    sample_file: str,
    label: str | None,
    max_size: int | None,
    max_queries: int | None,
    min_fidelity: float | None,
    timeout: float | None,
    cache: str | None,
    output: str | None,
    as_json: bool,
    **options: Any,
) -> None:
    """Find the rule that an oracle follows, or a small one near it."""
    if cache == "-":
        raise click.UsageError("--cache needs a file, not standard output")
    if min_fidelity is not None and math.isnan(min_fidelity):
        raise click.UsageError("--min-fidelity takes a share from 0 to 1, such as 0.95")
    limits = Limits(max_queries=max_queries, cache=anchored(cache))
    choice, classes, labels = taken(OracleOptions, options), Classes(), None
    run = Run(output, as_json)
    try:
        with run.supervisor.limit(timeout):
            sample = taken(TableOptions, options).read_sample(sample_file)
            if label is not None:
                labels = sample.column(label).cells.tolist()
                sample = sample.without([label])
            with choice.opened(sample.names, classes) as named, watched(named, run) as oracle:
                warn_of_unread_columns(sample, oracle, "; --ignore leaves one out quietly")
                result = recover_bound(choice.bound(oracle, sample), labels, max_size, limits)
    except Undecided as error:
        if as_json:
            run.say(_json("undecided", run.supervisor.notes.queries, reason=str(error)))
        raise
    run.save(result.rule)
    if not model_of(result.rule).schema_read.fields and result.verdict == "recovered":
        warn("the oracle gave every row the same class, so the sample shows little of it")
    run.say(_result_json(result) if as_json else _result_text(result))
    if min_fidelity and not _reaches(result, min_fidelity):
        warn(f"the rule falls short of --min-fidelity {min_fidelity:g}")
        sys.exit(Exit.NO)


def _reaches(result: Recovery, share: float) -> bool:
    """A fidelity that could not be measured reaches no share."""
    if share == 1:
        return result.verdict == "recovered"
    both = result.on_real_rows, result.on_mixed_rows
    return all(each is not None and each.right / each.rows >= share for each in both)


def _result_text(result: Recovery) -> str:
    is_held_out = result.measured_on == "held-out"
    fidelity = fidelity_text(result.on_real_rows, result.on_mixed_rows, is_held_out)
    lines = [str(result.rule), "", _verdict_text(result), fidelity]
    if result.rule.adds:
        lines.append(_errors_text(result))
    if unread := _unread(result):
        heading = "No effect seen" if result.doubt is None else "Not used"
        lines.append(f"{heading}: {', '.join(map(name_text, unread))}.")
    if result.failures:
        lines += ["", disagreements_text(result.failures, "rule")]
    return "\n".join(lines)


def _verdict_text(result: Recovery) -> str:
    cost = f"size {result.size}, {cost_text(result.queries, result.reused)}"
    answer = "number" if result.rule.adds else "class"
    known = f"{count_text(result.answers, 'row', 'rows')} whose {answer} is known"
    if result.doubt is None:
        return f"Recovered: right on all {known}; {cost}."
    wrong = f"Wrong on {result.errors:,} of the {known}"
    return f"Approximated: {result.doubt}.\n{wrong}; {cost}."


def _errors_text(result: Recovery) -> str:
    if result.doubt is None or result.typical_error is None:
        return f"Numbers count as equal within {TOLERANCE:g} of their size."
    return (
        f"The typical error is {result.typical_error:.3g} (the mean, on the real and mixed rows), "
        f"and the worst {result.worst_error:.3g} (on any row whose number is known)."
    )


def _unread(result: Recovery) -> list[str]:
    read = model_of(result.rule).schema_read.fields
    return [name for name in result.rule.names if name not in read]


def _result_json(result: Recovery) -> str:
    rule = result.rule
    return _json(
        result.verdict,
        result.queries,
        fidelity=result.fidelity,
        size=result.size,
        reason=result.doubt,
        measured_on=result.measured_on,
        measured_rows=result.measured_rows,
        **fidelity_document(result.on_real_rows, result.on_mixed_rows),
        reused=result.reused,
        answers=result.answers,
        errors=result.errors,
        typical_error=result.typical_error,
        worst_error=result.worst_error,
        failures=disagreement_documents(result.failures),
        unread=_unread(result),
        text=str(rule),
        rule=rule_document(rule),
    )


def _json(verdict: str, queries: int, **more: object) -> str:
    """Every outcome has the first seven keys, so that a script can read them without a test."""
    start = {"format": "npn-recover-result", "version": 1, "verdict": verdict}
    return json.dumps(
        start | {"fidelity": None, "queries": queries, "size": None, "reason": None} | more
    )
