"""The `npn-audit` command. The engines load only when a command needs them."""

from __future__ import annotations

import sys
from collections.abc import Sequence
from contextlib import ExitStack, redirect_stdout
from pathlib import Path
from typing import Any

import click

from npn.cli.exits import Commands, Exit, Seconds
from npn.cli.options import file_option, taken, together
from npn.deadline import time_limit
from npn.errors import Undecided
from npn.files import json_text, read_json
from npn_proofs.cli.reports import Reports, report_options, view_options, write
from npn_proofs.cli.search import Search, progress_bar, search_options, seed_option, timeout_option
from npn_proofs.scope import CASE_SECONDS, MIN_CASES, Scope
from npn_spec import catalog
from npn_spec.claims import Claim

_patterns = click.argument("patterns", metavar="[CLAIM]...", nargs=-1)
_claims_option = click.option(
    "--claims", "files", multiple=True, metavar="FILE.py", help="Your own claims; repeatable."
)
_output_option = file_option(
    "-o", "--output", metavar="WITNESS.json", help="Save the counterexample here."
)
_learner_limits = together(
    click.option(
        "--max-queries", type=click.IntRange(0), metavar="N", help="The learner's budget on a case."
    ),
    click.option(
        "--case-timeout",
        type=Seconds(),
        help=f"After this long on one case, the learner has hung.  [default: {CASE_SECONDS}]",
    ),
)


@click.group(cls=Commands)
@click.version_option(package_name="npn-audit")
def main() -> None:
    """Check claims about threshold networks: those of two papers, or your own.

    Exit codes: 0 as expected, 1 a checked no, 2 bad input, 3 undecided.
    """


def _known(files: Sequence[str]) -> list[Claim]:
    return [*catalog.built_in_claims(), *_own(files)]


def _own(files: Sequence[str]) -> list[Claim]:
    with redirect_stdout(sys.stderr):  # what the user's file prints is no result
        return catalog.claims_from(files)


def _chosen(files: Sequence[str], patterns: Sequence[str]) -> list[Claim]:
    """Without patterns, the user's claims if there are any, and else the papers'."""
    return _own(files) if files and not patterns else catalog.select(_known(files), patterns)


@main.command()
@_patterns
@_claims_option
@click.option("--slow", is_flag=True, help="Include the claims that take minutes.")
@search_options
@report_options
def check(patterns: Sequence[str], files: Sequence[str], slow: bool, **options: Any) -> None:
    """Check claims: all of them, or those with these ids or prefixes."""
    with (search := taken(Search, options)).loading():
        claims = _chosen(files, patterns)
    left_out = [each.id for each in claims if each.slow and not slow and each.id not in patterns]
    if len(left_out) == len(claims):
        raise click.UsageError("all of these claims are slow; add --slow")
    if left_out:
        click.echo(f"Left out without --slow: {', '.join(left_out)}", err=True)
    with search.started() as run:
        from npn_proofs import audit

        findings = audit.check([each for each in claims if each.id not in left_out], *run)
    from npn_proofs.report.document import report_document

    search.save_undecided(
        [(f.claim.id, q) for f in findings if f.verdict == "undecided" for q in f.queries[:1]]
    )
    taken(Reports, options).finish(report_document(findings, search.scope))


@main.command("list")
@_patterns
@_claims_option
@click.option("--json", is_flag=False, flag_value="-", metavar="[FILE]", help="As JSON.")
def list_claims(patterns: Sequence[str], files: Sequence[str], json: str | None) -> None:
    """List the claims, with their statements and premises."""
    from npn_proofs.report.document import claims_document
    from npn_proofs.report.terminal import print_claims

    claims = _chosen(files, patterns)
    if json is None:
        print_claims(claims)
    else:
        write(json, json_text(claims_document(claims)) + "\n")


@main.command()
@click.argument("id", metavar="CLAIM")
@click.option("--drop", multiple=True, metavar="PREMISE", help="Leave out a premise; repeatable.")
@_claims_option
@search_options
@_output_option
def hunt(
    id: str, drop: Sequence[str], files: Sequence[str], output: str | None, **options: Any
) -> None:
    """Search for a smallest counterexample. Exit code 1: found, or vacuous. 0: none that small."""
    from npn_proofs import audit
    from npn_proofs.witnesses.witness import checked_premises

    with (search := taken(Search, options)).loading():
        claim = catalog.find(_known(files), id)
    dropped = checked_premises(claim, drop)
    with search.started() as run:
        found = audit.hunt(claim, dropped, *run)
    if found.witness is not None:
        click.echo(f"Counterexample to {found.witness.title}:\n\n{found.witness}")
        if output is not None:
            write(output, json_text(found.witness.to_json()) + "\n")
        sys.exit(Exit.NO)
    if reason := found.undecided:
        search.save_undecided([(id, found.query)] if found.query else [])
        raise Undecided(f"{claim.location}: {reason}")
    if found.vacuous:
        click.echo(f"Vacuous: {found.vacuous}.")
        sys.exit(Exit.NO)
    click.echo(f"No counterexample: {found.scope_text}.")


@main.command()
@click.argument("reference", metavar="FILE.py:FUNCTION")
@_learner_limits
@click.option(
    "--cases",
    type=click.IntRange(MIN_CASES, 1_000_000),
    default=MIN_CASES,
    show_default=True,
    metavar="N",
    help="How many targets to try.",
)
@timeout_option
@seed_option
@_output_option
@report_options
def learner(
    reference: str,
    max_queries: int | None,
    case_timeout: float | None,
    cases: int,
    timeout: float | None,
    seed: int,
    output: str | None,
    **options: Any,
) -> None:
    """Audit a function of (rows, oracle) that returns an npn.Network."""
    from npn_proofs.learners.audit import Learner
    from npn_proofs.report.document import report_document

    with (
        progress_bar() as progress,
        time_limit(timeout),
        Learner(reference, max_queries=max_queries, case_timeout=case_timeout) as audited,
    ):
        finding = audited.audit(cases, seed, progress(cases))
    if finding.witness is not None and output is not None:
        write(output, json_text(finding.witness.to_json()) + "\n")
    taken(Reports, options).finish(report_document([finding], Scope(seed=seed)))


@main.command()
@click.argument("path", metavar="WITNESS.json")
@_claims_option
@click.option("--learner", "reference", metavar="FILE.py:FUNCTION", help="For a learner's witness.")
@_learner_limits
@file_option("--pytest", "test_file", metavar="FILE.py", help="Also write it as a pytest test.")
def replay(
    path: str, files: Sequence[str], reference: str | None, test_file: str | None, **limits: Any
) -> None:
    """Recheck a witness in exact arithmetic, without z3. Exit code 1: it still refutes."""
    from npn_proofs.learners.audit import Learner
    from npn_proofs.witnesses.export import pytest_text
    from npn_proofs.witnesses.witness import load_witness, stored_limits

    known = _known(files)
    with ExitStack() as stack:
        if reference is not None:
            given = {name: value for name, value in limits.items() if value is not None}
            limits = read_json(path, stored_limits) | given
            known.append(stack.enter_context(Learner(reference, **limits)).claim)
        refutes = (witness := load_witness(path, known)).refutes()
    if test_file is not None:
        write(test_file, pytest_text(witness, Path(test_file).parent, files, reference))
    if refutes:
        click.echo(f"Refutes {witness.title}:\n\n{witness}")
        sys.exit(Exit.NO)
    unmet = ", ".join(witness.unmet_premises)
    why = f"it does not meet the premise {unmet}" if unmet else "every clause holds on it"
    click.echo(f"Does not refute {witness.title}: {why}.")


@main.command()
@click.argument("path", metavar="REPORT.json")
@view_options
def report(path: str, **options: Any) -> None:
    """Show a saved report again, with the exit code of its run. Nothing is rechecked."""
    read_json(path, Reports(**options).finish)
