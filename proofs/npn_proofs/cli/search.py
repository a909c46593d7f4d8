"""The options of a search, and the workers that carry it out."""

from __future__ import annotations

import signal
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Executor
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from tempfile import mkdtemp
from typing import TYPE_CHECKING

import click

from npn.cli.exits import Seconds
from npn.cli.options import together
from npn.deadline import hard_time_limit
from npn.errors import InvalidInput
from npn.extras import optional
from npn_proofs.scope import LEAVES, MAX_LEAVES, MAX_REAL_LEAVES, REAL_LEAVES, Scope
from npn_proofs.solver import SolverSettings, save_query

if TYPE_CHECKING:
    from npn_proofs.audit import Progress

timeout_option = click.option(
    "--timeout", type=Seconds(), help="Stop the whole run after this long."
)
seed_option = click.option(
    "--seed", type=int, default=0, show_default=True, help="Seed for Hypothesis."
)
search_options = together(
    click.option(
        "--leaves",
        type=click.IntRange(1, MAX_LEAVES),
        default=LEAVES,
        show_default=True,
        metavar="N",
        help="Largest tree over boolean inputs.",
    ),
    click.option(
        "--real-leaves",
        type=click.IntRange(1, MAX_REAL_LEAVES),
        metavar="N",
        help=f"Largest tree over real inputs.  [default: {REAL_LEAVES}, or --leaves if less]",
    ),
    timeout_option,
    seed_option,
    click.option(
        "--jobs",
        type=click.IntRange(1, 256),
        metavar="N",
        help="Worker processes.  [default: one to a core]",
    ),
    click.option("--scheduler", metavar="ADDRESS", help="Run on this Dask cluster instead."),
    click.option("--cvc5", is_flag=True, help="Have cvc5 confirm every unsat of z3."),
    click.option(
        "--smt-dir",
        type=click.Path(file_okay=False, path_type=Path),
        help="Write every obligation to this folder as SMT-LIB.",
    ),
)


@dataclass(frozen=True)
class Search:
    leaves: int
    real_leaves: int | None
    timeout: float | None
    seed: int
    jobs: int | None
    scheduler: str | None
    cvc5: bool
    smt_dir: Path | None

    @property
    def scope(self) -> Scope:
        return Scope.of(self.leaves, self.real_leaves, self.seed)

    @cached_property
    def _deadline(self) -> float:
        return time.time() + (self.timeout or float("inf"))

    def loading(self) -> AbstractContextManager[None]:
        """Starts the clock, since a user's file of claims may never finish loading."""
        return hard_time_limit(self.timeout and max(self._deadline - time.time(), 1e-9))

    @contextmanager
    def started(self) -> Iterator[tuple[Scope, SolverSettings, Executor, Progress]]:
        from loky import cpu_count

        from npn_proofs.pool import cluster, local_pool

        if self.scheduler is not None and (self.jobs or self.smt_dir):
            raise click.UsageError("--jobs and --smt-dir are for local workers, not --scheduler")
        if self.cvc5:
            optional("cvc5")
        if self.smt_dir is not None:
            try:
                self.smt_dir.mkdir(parents=True, exist_ok=True)
            except OSError as error:
                raise InvalidInput(f"cannot make {self.smt_dir}: {error.strerror}") from None
        settings = SolverSettings(deadline=self._deadline, cvc5=self.cvc5, folder=self.smt_dir)
        pool = (
            local_pool(self.jobs or cpu_count())
            if self.scheduler is None
            else cluster(self.scheduler)
        )
        with pool as executor, progress_bar() as progress:
            yield self.scope, settings, executor, progress

    def save_undecided(self, queries: Sequence[tuple[str, str]]) -> None:
        if queries:
            folder = self.smt_dir or Path(mkdtemp(prefix="npn-audit-"))
            for id, query in queries:
                click.echo(f"Query saved: {save_query(folder, f'{id}.undecided', query)}", err=True)


@contextmanager
def progress_bar() -> Iterator[Progress]:
    from rich.console import Console
    from rich.progress import Progress as Bar

    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that the workers end too
    console = Console(stderr=True)
    with Bar(console=console, transient=True, disable=not console.is_terminal) as bar:

        def progress(total: int) -> Callable[[], None]:
            task = bar.add_task("Checking", total=total)
            return lambda: bar.advance(task)

        yield progress
