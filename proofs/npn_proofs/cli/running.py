"""The options that say how far to look and where to run, and an audit that follows them."""

from __future__ import annotations

import signal
import sys
import time
from collections.abc import Iterator, Sequence
from concurrent.futures import Executor
from contextlib import AbstractContextManager, ExitStack, contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import mkdtemp
from typing import TYPE_CHECKING

import click

from npn.cli.exits import Seconds
from npn.cli.options import together
from npn.deadline import hard_time_limit
from npn.extras import optional
from npn_proofs.cli.reports import folder_option, write_json
from npn_proofs.engines.outcomes import MIN_CASES, Verdict
from npn_proofs.run import scope
from npn_proofs.run.scope import LEAVES, UNITS, Scope
from npn_proofs.smt.solver import SolverSettings, save_query

if TYPE_CHECKING:
    from npn_proofs.run.audit import Audit
    from npn_proofs.run.pool import Progress
    from npn_proofs.run.verdicts import Finding, Judgement

_SECONDS_BETWEEN_LINES = 5

timeout_option = click.option(
    "--timeout", type=Seconds(), help="Stop the whole run after this long."
)
seed_option = click.option(
    "--seed", type=int, default=0, show_default=True, help="Seed for the cases, and for your code."
)
cases_option = click.option(
    "--cases",
    type=click.IntRange(MIN_CASES, 1_000_000),
    metavar="N",
    help=f"How many cases to draw for a claim. `tested` needs {MIN_CASES}.",
)
solver_options = together(
    click.option("--cvc5", is_flag=True, help="Have cvc5 confirm every unsat of z3."),
    folder_option("--smt-dir", help="Write every obligation here as SMT-LIB, with a manifest."),
)
jobs_options = together(
    click.option(
        "--jobs",
        type=click.IntRange(1, 256),
        metavar="N",
        help="Worker processes.  [default: one to a core]",
    ),
    click.option("--scheduler", metavar="ADDRESS", help="Run on this Dask cluster instead."),
)
running_options = together(
    click.option(
        "--leaves",
        type=click.IntRange(1, scope.MAX_LEAVES),
        metavar="N",
        help=f"Largest tree over boolean inputs.  [default: {LEAVES}, or less after a proof]",
    ),
    click.option(
        "--real-leaves",
        type=click.IntRange(1, scope.MAX_REAL_LEAVES),
        metavar="N",
        help=f"Largest tree over real inputs.  [default: {scope.REAL_LEAVES}, or --leaves if less]",
    ),
    click.option(
        "--units",
        type=click.IntRange(1, scope.MAX_UNITS),
        metavar="N",
        help=f"Up to so many units, one-input units may stand anywhere.  [default: {UNITS}]",
    ),
    cases_option,
    timeout_option,
    seed_option,
    jobs_options,
    solver_options,
)


@dataclass(frozen=True)
class Running:
    leaves: int | None = None
    real_leaves: int | None = None
    units: int | None = None
    timeout: float | None = None
    seed: int = 0
    cases: int | None = None
    jobs: int | None = None
    scheduler: str | None = None
    cvc5: bool = False
    smt_dir: Path | None = None
    _start: float = field(default_factory=time.monotonic)

    @property
    def scope(self) -> Scope:
        return Scope.of(self.leaves, self.real_leaves, self.units, self.seed, self.cases)

    def loading(self) -> AbstractContextManager[None]:
        """The time limit holds here too, since a user's file of claims may never finish loading."""
        return hard_time_limit(self._seconds_left())

    @contextmanager
    def audit(self, *, likely_quick_jobs: int = 0, streams: bool = False) -> Iterator[Audit]:
        """If the work is just so many `likely_quick_jobs`, local workers start only when needed.

        If it `streams`, each verdict goes to standard error as soon as it is reached.
        """
        from loky import cpu_count

        from npn_proofs.guard.processes import local_pool
        from npn_proofs.run.audit import Audit
        from npn_proofs.run.executors import cluster
        from npn_proofs.run.sharing import HereAtFirst

        if self.scheduler is not None and (self.jobs or self.smt_dir):
            raise click.UsageError("--jobs and --smt-dir are for local workers, not --scheduler")
        if self.cvc5:
            optional("cvc5")
        cores = self.jobs or cpu_count()
        with progress_shown("jobs") as progress, ExitStack() as stack:

            def start_workers() -> Executor:
                if self.scheduler is None:
                    return stack.enter_context(local_pool(cores))
                return stack.enter_context(cluster(self.scheduler, say=_tell))

            executor: Executor
            if likely_quick_jobs and self.scheduler is None:
                more = start_workers if cores > 1 else None
                executor = HereAtFirst(likely_quick_jobs, more, progress)
            else:
                executor = start_workers()
            yield Audit(
                scope=self.scope,
                settings=SolverSettings(cvc5=self.cvc5, folder=self.smt_dir),
                executor=executor,
                seconds=self._seconds_left(),
                progress=progress,
                on_verdict=_tell_the_verdict if streams else lambda judgement: None,
            )

    def save_queries(self, judgements: Sequence[Judgement]) -> None:
        self.save_manifest([finding for each in judgements for finding in each.findings])
        undecided = [each for each in judgements if each.verdict is Verdict.UNDECIDED]
        self.save_open_queries([finding for each in undecided for finding in each.findings])

    def save_manifest(self, findings: Sequence[Finding]) -> None:
        from npn_proofs.report.document import obligations_document

        if self.smt_dir is not None:
            write_json(str(self.smt_dir / "manifest.json"), obligations_document(findings))

    def save_open_queries(self, findings: Sequence[Finding]) -> None:
        """For each claim, the first query on which a solver gave up."""
        queries: dict[str, str] = {}
        for finding in findings:
            if finding.query is not None:
                queries.setdefault(finding.inquiry.claim, finding.query)
        if queries:
            folder = self.smt_dir or Path(mkdtemp(prefix="npn-audit-"))
            for id, query in queries.items():
                _tell(f"Query saved: {save_query(folder, f'{id}.undecided', query)}")

    def _seconds_left(self) -> float | None:
        if self.timeout is None:
            return None
        return max(self.timeout - (time.monotonic() - self._start), 1e-9)


def _tell(message: str) -> None:
    click.echo(message, sys.stderr)  # as it is now: a progress bar puts itself in its place


def _tell_the_verdict(judgement: Judgement) -> None:
    surprise = "" if judgement.as_expected else ", NOT as expected"
    _tell(f"{judgement.verdict:<9} {judgement.claim.id}{surprise}")


@contextmanager
def progress_shown(things: str) -> Iterator[Progress]:
    """A bar on a terminal. In a log, where a bar cannot be redrawn, a line every few seconds."""
    from rich.console import Console
    from rich.progress import Progress as Bar

    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that the workers end too
    console = Console(stderr=True)
    start = last_line = time.monotonic()
    with Bar(console=console, transient=True, disable=not console.is_terminal) as bar:
        task = bar.add_task("Checking", total=None)

        def progress(done: int, planned: int) -> None:
            nonlocal last_line
            bar.update(task, completed=done, total=planned)
            if not console.is_terminal and time.monotonic() - last_line >= _SECONDS_BETWEEN_LINES:
                last_line = time.monotonic()
                _tell(f"Checking: {done:,} of {planned:,} {things} after {last_line - start:.0f} s")

        yield progress
