"""The `npn-audit` command. The engines load only when a command needs them."""

from __future__ import annotations

import signal
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Executor
from contextlib import contextmanager
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path
from tempfile import mkdtemp
from typing import TYPE_CHECKING, Any

import click

from npn.cli.exits import Commands, Exit, Seconds
from npn.errors import InvalidInput, Undecided
from npn.files import check_writable, json_text, write_text
from npn_proofs.scope import LEAVES, MAX_LEAVES, MAX_REAL_LEAVES, REAL_LEAVES, Scope
from npn_proofs.solver import SolverSettings, save_query
from npn_spec import catalog

if TYPE_CHECKING:
    from npn_proofs.audit import Progress


@click.group(cls=Commands)
@click.version_option(package_name="npn-audit")
def main() -> None:
    """Check what two papers claim about threshold networks.

    Exit codes: 0 as expected, 1 a checked no, 2 bad input, 3 undecided.
    """


def _search_options(command: Callable[..., None]) -> Callable[..., None]:
    options = [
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
        click.option("--timeout", type=Seconds(), help="Stop the whole run after this long."),
        click.option("--seed", type=int, default=0, show_default=True, help="Seed for Hypothesis."),
        click.option(
            "--jobs",
            type=click.IntRange(1, 256),
            metavar="N",
            help="Worker processes.  [default: one to a core]",
        ),
        click.option("--cvc5", is_flag=True, help="Have cvc5 confirm every unsat of z3."),
        click.option(
            "--smt-dir",
            type=click.Path(file_okay=False, path_type=Path),
            help="Write every obligation to this folder as SMT-LIB.",
        ),
    ]
    for option in reversed(options):
        command = option(command)
    return command


@dataclass(frozen=True)
class _Search:
    leaves: int
    real_leaves: int | None
    timeout: float | None
    seed: int
    jobs: int | None
    cvc5: bool
    smt_dir: Path | None

    @property
    def scope(self) -> Scope:
        real_leaves = self.real_leaves or min(self.leaves, REAL_LEAVES)
        return Scope(leaves=self.leaves, real_leaves=real_leaves, seed=self.seed)

    @contextmanager
    def started(self) -> Iterator[tuple[Scope, SolverSettings, Executor, Progress]]:
        deadline = time.time() + (self.timeout or float("inf"))
        from loky import cpu_count
        from rich.console import Console
        from rich.progress import Progress as Bar

        from npn_proofs.pool import local_pool

        if self.cvc5 and find_spec("cvc5") is None:
            raise InvalidInput("--cvc5 needs the cvc5 package: pip install cvc5")
        if self.smt_dir is not None:
            try:
                self.smt_dir.mkdir(parents=True, exist_ok=True)
            except OSError as error:
                raise InvalidInput(f"cannot make {self.smt_dir}: {error.strerror}") from None
        settings = SolverSettings(deadline=deadline, cvc5=self.cvc5, folder=self.smt_dir)
        signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that the workers end too
        console = Console(stderr=True)
        bar = Bar(console=console, transient=True, disable=not console.is_terminal)

        def progress(total: int) -> Callable[[], None]:
            task = bar.add_task("Checking", total=total)
            return lambda: bar.advance(task)

        with local_pool(self.jobs or cpu_count()) as executor, bar:
            yield self.scope, settings, executor, progress

    def save_undecided(self, queries: Sequence[tuple[str, str]]) -> None:
        if queries:
            folder = self.smt_dir or Path(mkdtemp(prefix="npn-audit-"))
            for id, query in queries:
                click.echo(f"Query saved: {save_query(folder, f'{id}.undecided', query)}", err=True)


@main.command()
@click.argument("patterns", metavar="[CLAIM]...", nargs=-1)
@_search_options
@click.option("--json", "json_file", metavar="FILE", help="Write the report here; - is stdout.")
@click.option("--slow", is_flag=True, help="Include the claims that take minutes.")
def check(patterns: tuple[str, ...], slow: bool, json_file: str | None, **options: Any) -> None:
    """Check claims: all of them, or those with these ids or prefixes."""
    search = _Search(**options)
    claims = catalog.select(catalog.built_in_claims(), patterns)
    left_out = [each.id for each in claims if each.slow and not slow and each.id not in patterns]
    claims = [each for each in claims if each.id not in left_out]
    if left_out:
        click.echo(f"Left out without --slow: {', '.join(left_out)}", err=True)
    if json_file not in (None, "-"):
        check_writable(str(json_file))
    with search.started() as run:
        from npn_proofs import audit

        findings = audit.check(claims, *run)
    from npn_proofs.report.document import report_document
    from npn_proofs.report.terminal import print_findings

    if json_file != "-":
        print_findings(findings)
    if json_file is not None:
        _write_json(json_file, report_document(findings, search.scope))
    surprises = [finding for finding in findings if not finding.as_expected]
    search.save_undecided(
        [(f.claim.id, q) for f in surprises if f.verdict == "undecided" for q in f.queries[:1]]
    )
    if surprises:
        sys.exit(Exit.UNDECIDED if all(f.verdict == "undecided" for f in surprises) else Exit.NO)


def _write_json(destination: str, document: object) -> None:
    if destination == "-":
        click.echo(json_text(document))
    else:
        write_text(destination, json_text(document) + "\n")


@main.command("list")
@click.argument("patterns", metavar="[CLAIM]...", nargs=-1)
@click.option(
    "--json", "json_file", is_flag=False, flag_value="-", metavar="[FILE]", help="As JSON."
)
def list_claims(patterns: tuple[str, ...], json_file: str | None) -> None:
    """List the claims, with their statements and premises."""
    from npn_proofs.report.document import claims_document
    from npn_proofs.report.terminal import print_claims

    claims = catalog.select(catalog.built_in_claims(), patterns)
    if json_file is None:
        print_claims(claims)
    else:
        _write_json(json_file, claims_document(claims))


@main.command()
@click.argument("id", metavar="CLAIM")
@click.option("--drop", multiple=True, metavar="PREMISE", help="Leave out a premise; repeatable.")
@_search_options
@click.option("-o", "--output", metavar="WITNESS.json", help="Save the counterexample here.")
def hunt(id: str, drop: tuple[str, ...], output: str | None, **options: Any) -> None:
    """Search for a smallest counterexample. Exit code 1: found. 0: none up to the size."""
    from npn_proofs import audit
    from npn_proofs.report.wording import scope_text
    from npn_proofs.witnesses.witness import checked_premises

    search = _Search(**options)
    claim = catalog.find(catalog.built_in_claims(), id)
    dropped = checked_premises(claim, drop)
    if output is not None:
        check_writable(output)
    with search.started() as run:
        found = audit.hunt(claim, dropped, *run)
    if found.witness is not None:
        click.echo(f"Counterexample to {found.witness.title}:\n\n{found.witness}")
        if output is not None:
            found.witness.save(output)
        sys.exit(Exit.NO)
    if reason := found.undecided or found.vacuous:
        search.save_undecided([(id, found.query)] if found.query else [])
        raise Undecided(reason)
    click.echo(f"No counterexample: {scope_text(found)}.")


@main.command()
@click.argument("path", metavar="WITNESS.json")
def replay(path: str) -> None:
    """Recheck a witness in exact arithmetic, without z3. Exit code 1: it still refutes."""
    from npn_proofs.witnesses.witness import load_witness

    witness = load_witness(path, catalog.built_in_claims())
    if witness.refutes():
        click.echo(f"Refutes {witness.title}:\n\n{witness}")
        sys.exit(Exit.NO)
    unmet = ", ".join(witness.unmet_premises)
    why = f"it does not meet the premise {unmet}" if unmet else "every clause holds on it"
    click.echo(f"Does not refute {witness.title}: {why}.")
