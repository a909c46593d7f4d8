"""The `npn learn` command."""

from __future__ import annotations

import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import Any

import click

from npn.cli import outcomes
from npn.cli.every_signal import learn_every_signal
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
from npn.cli.progress import progress_bar
from npn.cli.run import Run
from npn.cli.supervisor import Supervisor
from npn.data.table import Bits, Table
from npn.data.table_file import TableFile
from npn.errors import InvalidInput, NotRepresentable, Undecided
from npn.files import located
from npn.formats.circuits import is_circuit
from npn.learner.events import UnitFitted
from npn.learner.exact import check_boolean, learn_by_enumeration, learn_model
from npn.learner.frugal.loop import Frugal
from npn.learner.method import Method
from npn.learner.paper.known_tree import on_known_tree
from npn.learner.paper.printed import printed
from npn.learner.problem import Event, Observer
from npn.learner.run import Limits, Result, learn_table
from npn.model.network.architecture import load_architecture
from npn.model.units import observed_inputs
from npn.oracles.binding import Binding
from npn.oracles.choice import NamedOracle
from npn.oracles.handover import Handover

_SHARE = click.FloatRange(0, 1, min_open=True, max_open=True)


@click.command()
@click.argument("sample_file", metavar="[SAMPLE.csv]", required=False)
@oracle_options
@click.option("--label", metavar="COLUMN", help="A column of the oracle's labels; saves queries.")
@table_options
@click.option("--refine", is_flag=True, help="Also ask between the values seen, to pin boundaries.")
@click.option("--exact", is_flag=True, help="Get a boolean target right on every row.")
@click.option("--every-signal", is_flag=True, help="With --exact, learn each output of a circuit.")
@click.option("--holdout", type=_SHARE, metavar="SHARE", help="Set rows aside to bound the error.")
@click.option("--confidence", type=_SHARE, default=0.95, show_default=True, help="Of that bound.")
@click.option("--architecture", metavar="ARCH.json", help="Learn the weights of this tree only.")
@click.option("--as-printed", is_flag=True, help="Run the paper's algorithm without its repairs.")
@click.option("--max-queries", type=click.IntRange(1), metavar="N", help="Give up beyond so many.")
@timeout_option
@file_option("--cache", metavar="FILE", help="Keep the oracle's answers here, to resume from.")
@file_option("-o", "--output", metavar="NET.json", help="Save the network here.")
@click.option("--json", "as_json", is_flag=True, help="Print the outcome as one JSON object.")
def learn(
    sample_file: str | None,
    label: str | None,
    timeout: float | None,
    output: str | None,
    as_json: bool,
    every_signal: bool,
    **options: Any,
) -> None:
    """Find a nonoverlapping network that agrees with an oracle."""
    plan = taken(_Plan, options)
    plan.check(has_sample=sample_file is not None)
    plan = replace(plan, cache=anchored(plan.cache), architecture=anchored(plan.architecture))
    if plan.exact and label is not None:
        warn("--exact asks the oracle itself, and does not read the labels")
    sample, labels = None, None
    oracle_choice = taken(OracleOptions, options)
    if oracle_choice.give and sample_file is None:
        raise click.UsageError("--give needs a sample")
    if every_signal:
        _check_every_signal(plan, oracle_choice, sample_file, output)
        learn_every_signal(
            str(oracle_choice.oracle),
            truth_digits=oracle_choice.truth_digits,
            max_queries=plan.max_queries,
            timeout=timeout,
            output=output,
            as_json=as_json,
        )
        return
    run = Run(output, as_json)
    progress = _Progress(run.supervisor)
    try:
        with run.supervisor.limit(timeout):
            if sample_file is not None:
                sample, labels = _read_sample(sample_file, taken(TableOptions, options), label)
            with (
                oracle_choice.opened(sample.names if sample else []) as named,
                progress.shown() as observer,
            ):
                oracle, binding = progress.counting(named), None
                if sample is not None:
                    warn_of_unread_columns(sample, oracle)
                    binding = oracle_choice.bound(oracle, sample, only_numbers=True)
                result = plan.run(oracle, binding, labels, observer)
    except NotRepresentable as no:
        run.say(outcomes.outcome_json(no, no.queries) if as_json else outcomes.refusal_text(no))
        sys.exit(Exit.NO)
    except Undecided as error:
        if as_json:
            run.say(outcomes.outcome_json(error, progress.queries))
        raise
    run.save(result.network)
    for warning in outcomes.warnings(result):
        warn(warning)
    text = outcomes.result_text(result, len(sample.lines) if sample else 0)
    run.say(outcomes.outcome_json(result, result.queries) if as_json else text)


def _check_every_signal(
    plan: _Plan, choice: OracleOptions, sample_file: str | None, output: str | None
) -> None:
    if not plan.exact or not is_circuit(choice.oracle or ""):
        raise click.UsageError("--every-signal needs --exact, and a circuit as the --oracle")
    _at_most_one(
        {
            "--every-signal": True,
            "a sample": sample_file,
            "--signal": choice.signal,
            "--oracle-command": choice.oracle_command,
            "--cache": plan.cache,
            "-o -": output == "-",
        }
    )


def _read_sample(
    path: str, options: TableOptions, label: str | None
) -> tuple[TableFile, Bits | None]:
    sample = options.read_sample(path)
    return (sample, None) if label is None else sample.labelled(label)


@dataclass(frozen=True)
class _Plan:
    """The options that say how to learn."""

    refine: bool
    exact: bool
    holdout: float | None
    confidence: float
    architecture: str | None
    as_printed: bool
    max_queries: int | None
    cache: str | None

    def check(self, *, has_sample: bool) -> None:
        """Refuse options that do not go together, before any work is done."""
        _at_most_one(
            {
                "--exact": self.exact,
                "--refine": self.refine,
                "--architecture": self.architecture,
                "--as-printed": self.as_printed,
            }
        )
        _at_most_one({"--exact": self.exact, "--holdout": self.holdout})
        if self.cache == "-":
            raise click.UsageError("--cache needs a file, not standard output")
        if not has_sample and not self.exact:
            raise click.UsageError("give a sample, or --exact for a boolean target")

    def run(
        self, oracle: NamedOracle, binding: Binding | None, labels: Bits | None, observer: Observer
    ) -> Result:
        """Only `--exact` can do without a sample, and so without a `binding`."""
        limits = Limits(max_queries=self.max_queries, cache=self.cache)
        if self.exact or binding is None:
            return _learn_exactly(oracle, binding, limits, observer)
        return learn_table(
            binding.table,
            binding.black_box,
            labels,
            identity=binding.identity,
            handover=binding.handover,
            method=self._method(),
            holdout=self.holdout or 0,
            confidence=self.confidence,
            limits=limits,
            observer=observer,
        )

    def _method(self) -> Method:
        if self.architecture is None:
            return printed if self.as_printed else Frugal(refine=self.refine)
        tree = load_architecture(self.architecture)
        with located(self.architecture):
            return on_known_tree(tree)


def _learn_exactly(
    oracle: NamedOracle, binding: Binding | None, limits: Limits, observer: Observer
) -> Result:
    model, identity = oracle.model, oracle.identity
    if model is not None and model.is_truth and model.schema.is_plain:
        return learn_model(model, limits, observer, identity)
    if binding is not None:
        check_boolean(observed_inputs(binding.table))
        names, black_box, handover = list(binding.columns), binding.black_box, binding.handover
    elif oracle.names:
        names, black_box, handover = list(oracle.names), oracle.black_box, Handover(warn=warn)
    else:
        raise InvalidInput("this oracle does not name its inputs; give a sample that does")
    return learn_by_enumeration(names, black_box, limits, observer, handover, identity)


def _at_most_one(options: Mapping[str, object]) -> None:
    given = [option for option, value in options.items() if value]
    if len(given) > 1:
        raise click.UsageError(f"{' and '.join(given)} exclude each other")


class _Progress:
    """What the learner's events have said so far. A run that gives up still has its count here."""

    def __init__(self, supervisor: Supervisor) -> None:
        self._notes = supervisor.notes  # they outlast a worker that is killed
        self._last: Event | None = None
        self._fits = 0

    @property
    def queries(self) -> int:
        self._note_queries()
        return int(self._notes.queries)

    def counting(self, oracle: NamedOracle) -> NamedOracle:
        """The same oracle, with the count noted before each call, which may be the last."""

        def ask(table: Table) -> Bits:
            self._note_queries()
            return oracle.black_box(table)

        return replace(oracle, black_box=ask)

    def _note_queries(self) -> None:
        if self._last is not None:
            self._notes.queries = self._last.problem.oracle.queries

    @contextmanager
    def shown(self) -> Iterator[Observer]:
        """An observer that feeds a progress bar, which shows if standard error is a terminal."""

        def observe(event: Event) -> None:
            self._last = event
            self._note_queries()
            if isinstance(event, UnitFitted):
                self._fits += 1

        with progress_bar(lambda: f"{self.queries:,} queries, {self._fits:,} units fitted"):
            yield observe
