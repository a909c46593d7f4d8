"""The `npn-audit` command. The engines load only when a command needs them."""

from __future__ import annotations

import sys
from collections.abc import Sequence
from contextlib import redirect_stdout
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from npn.cli.exits import Commands, Exit
from npn.cli.options import file_option, taken
from npn.errors import Undecided
from npn.files import read_json
from npn_proofs.cli.learner import learner, learner_limits
from npn_proofs.cli.reports import (
    Reports,
    report_options,
    show,
    view_options,
    witness_option,
    write,
    write_json,
)
from npn_proofs.cli.running import Running, running_options
from npn_proofs.cli.verify import verify
from npn_proofs.engines.outcomes import Verdict
from npn_proofs.run.scope import LEAVES
from npn_spec import catalog
from npn_spec.claims import Claim

if TYPE_CHECKING:
    from npn_proofs.witnesses.witness import Witness

_patterns = click.argument("patterns", metavar="[CLAIM]...", nargs=-1)
_claims_option = click.option(
    "--claims", "files", multiple=True, metavar="FILE.py", help="Your own claims; repeatable."
)


@click.group(cls=Commands, commands=[verify, learner])
@click.version_option(package_name="npn-audit")
def main() -> None:
    """Check claims: about your model, your algorithm, or all threshold networks.

    Exit codes: 0 as expected, 1 a checked no, 2 bad input, 3 undecided.
    """


def _known(files: Sequence[str]) -> list[Claim]:
    return [*catalog.built_in_claims(), *_own(files)]


def _own(files: Sequence[str]) -> list[Claim]:
    with redirect_stdout(sys.stderr):  # what the user's file prints is no result
        return catalog.claims_from(files)


def _recorded(claims: list[Claim]) -> list[Claim]:
    with redirect_stdout(sys.stderr):
        catalog.record_all(claims)
    return claims


def _chosen(files: Sequence[str], patterns: Sequence[str]) -> list[Claim]:
    """Without patterns, the user's claims if there are any, and else the papers'."""
    return _own(files) if files and not patterns else catalog.select(_known(files), patterns)


@main.command()
@_patterns
@_claims_option
@click.option("--slow", is_flag=True, help="Include the claims that take minutes, and every size.")
@running_options
@report_options
def check(patterns: Sequence[str], files: Sequence[str], slow: bool, **options: Any) -> None:
    """Check claims: all of them, or those with these ids or prefixes."""
    running = taken(Running, options)
    if slow and running.leaves is None:
        running = replace(running, leaves=LEAVES)
    with running.loading():
        named = _without_the_slow(_chosen(files, patterns), slow, patterns)
        claims = _recorded(catalog.with_what_they_use(named))
    with running.audit(streams=len(claims) > 1) as audit:
        judgements = audit.check(claims)

    running.save_queries(judgements)
    taken(Reports, options).finish_run(judgements, running.scope)


def _without_the_slow(claims: Sequence[Claim], slow: bool, named: Sequence[str]) -> list[Claim]:
    left_out = [each.id for each in claims if each.slow and not slow and each.id not in named]
    if len(left_out) == len(claims):
        raise click.UsageError("all of these claims are slow; add --slow")
    if left_out:
        click.echo(f"Left out without --slow: {', '.join(left_out)}", err=True)
    return [each for each in claims if each.id not in left_out]


@main.command("list")
@_patterns
@_claims_option
@click.option("--json", is_flag=False, flag_value="-", metavar="[FILE]", help="As JSON.")
def list_claims(patterns: Sequence[str], files: Sequence[str], json: str | None) -> None:
    """List the claims, each with the statement that the engines check."""
    from npn_proofs.report.document import claims_document
    from npn_proofs.report.terminal import print_claims

    claims = _recorded(_chosen(files, patterns))
    if json is None:
        print_claims(claims, named=patterns)
    else:
        write_json(json, claims_document(claims))


@main.command()
@click.argument("id", metavar="CLAIM")
@click.option("--drop", multiple=True, metavar="PREMISE", help="Leave out a premise; repeatable.")
@_claims_option
@running_options
@witness_option
def hunt(
    id: str, drop: Sequence[str], files: Sequence[str], output: str | None, **options: Any
) -> None:
    """Search for a smallest counterexample. Exit code 1: found, or vacuous. 0: none that small."""
    from npn_proofs.witnesses.witness import checked_premises

    running = taken(Running, options)
    with running.loading():
        (claim,) = _recorded([catalog.find(_known(files), id)])
    dropped = checked_premises(claim, drop)
    with running.audit() as audit:
        found = audit.hunt(claim, dropped)
    running.save_manifest([found])
    if found.witness is not None:
        _show_witness("Counterexample to", found.witness)
        if output is not None:
            write_json(output, found.witness.to_json())
        sys.exit(Exit.NO)
    if found.verdict is Verdict.VACUOUS:
        show(f"Vacuous: {found.reason}.")
        sys.exit(Exit.NO)
    if found.verdict is Verdict.UNDECIDED or found.coverage is None:
        running.save_open_queries([found])
        so_far = f"; no counterexample so far: {found.coverage.reach}" if found.coverage else ""
        raise Undecided(f"{claim.location}: {found.reason}{so_far}")
    show(f"No counterexample: {found.coverage.reach}.")
    if found.coverage.left_out is not None:
        show(f"Left out: {found.coverage.left_out}.")


def _show_witness(heading: str, witness: Witness) -> None:
    show(f"{heading} {witness.title}:\n\n{witness}")
    if witness.claim.caveat:
        show(f"\n{witness.claim.caveat}.")


@main.command()
@click.argument("path", metavar="WITNESS.json")
@_claims_option
@click.option("--learner", "reference", metavar="FILE.py:FUNCTION", help="For a learner's witness.")
@learner_limits
@click.option(
    "--model",
    "models",
    multiple=True,
    metavar="MODEL",
    help="For a witness of verify, if it has moved or is a black box.",
)
@click.option("--oracle-command", metavar='"PROGRAM ARGS"', help="The same, for a program.")
@file_option("--pytest", "test_file", metavar="FILE.py", help="Also write it as a pytest test.")
def replay(
    path: str,
    files: Sequence[str],
    reference: str | None,
    models: Sequence[str],
    oracle_command: str | None,
    test_file: str | None,
    **limits: Any,
) -> None:
    """Recheck a witness in exact arithmetic, without z3. Exit code 1: it still refutes."""
    from npn_proofs.run.replay import Sources, replayed
    from npn_proofs.witnesses.export import pytest_text

    if oracle_command is not None and test_file is not None:
        raise click.UsageError("--pytest cannot start a program; call it from a function")
    sources = Sources(files, reference, models, Path(path).parent, oracle_command)
    given = {name: value for name, value in limits.items() if value is not None}
    with redirect_stdout(sys.stderr):
        document = read_json(path, lambda content: content)
        witness, sources = replayed(document, sources, given, place=path)
    if test_file is not None:
        folder = Path(test_file).parent
        write(test_file, pytest_text(witness, folder, files, reference, sources.models))
    for change in witness.changes:
        show(change)
    if witness.refutes():
        _show_witness("Still refutes" if witness.changes else "Refutes", witness)
        sys.exit(Exit.NO)
    unmet = ", ".join(witness.unmet_premises)
    why = f"it does not meet the premise {unmet}" if unmet else "every clause holds on it"
    show(f"Does not refute {witness.title}: {why}.")
    if witness.changes:
        show("The fault is mended for this case. Run the check again to see that it is for all.")


@main.command()
@click.argument("path", metavar="REPORT.json")
@view_options
def report(path: str, **options: Any) -> None:
    """Show a saved report again, with the exit code of its run. Nothing is rechecked."""
    read_json(path, Reports(**options).finish)
