"""`npn-audit learner`: the usual claim about a learner, with no claim to write."""

from __future__ import annotations

from typing import Any, get_args

import click

from npn.cli.exits import Seconds
from npn.cli.options import taken, together
from npn_proofs.cli.reports import Reports, report_options, witness_option
from npn_proofs.cli.running import Running, cases_option, jobs_options, seed_option, timeout_option
from npn_spec.run_claims import CASE_SECONDS
from npn_spec.targets import USUAL_INPUTS, SampleKind

learner_limits = together(
    click.option(
        "--max-queries", type=click.IntRange(0), metavar="N", help="The learner's budget on a case."
    ),
    click.option(
        "--case-timeout",
        type=Seconds(),
        help=f"After this long on one case, the learner has hung.  [default: {CASE_SECONDS}]",
    ),
)
_class_options = together(
    click.option("--types", metavar="NAME", help="Some of boolean,integer,real.  [default: all]"),
    click.option("--gates", metavar="NAME", help="Some of and,or,threshold.  [default: threshold]"),
    click.option("--monotone", is_flag=True, default=None, help="No weight is negative."),
    click.option("--min-inputs", type=int, metavar="N", help="[default: 1]"),
    click.option("--max-inputs", type=int, metavar="N", help=f"[default: {USUAL_INPUTS}]"),
    click.option("--sample", type=click.Choice(get_args(SampleKind)), help="[default: random]"),
    click.option(
        "--exhaustive",
        type=int,
        metavar="N",
        help="Try every function of the class with up to N boolean inputs.",
    ),
)


@click.command()
@click.argument("reference", metavar="FILE.py:FUNCTION")
@_class_options
@learner_limits
@cases_option
@timeout_option
@seed_option
@jobs_options
@witness_option
@report_options
def learner(
    reference: str, max_queries: int | None, case_timeout: float | None, **options: Any
) -> None:
    """Audit a function of (rows, oracle) that returns an npn.Network."""
    from npn_proofs.run.learner import learner_claim

    over, running = _over(**options), taken(Running, options)
    claim = learner_claim(reference, over, max_queries=max_queries, case_timeout=case_timeout)
    with running.audit() as audit:
        judgements = audit.check([claim])
    taken(Reports, options).finish_run(judgements, running.scope)


def _over(exhaustive: int | None, **options: Any) -> object:
    from npn_proofs.strategies import every_task, tasks

    names = ("types", "gates", "monotone", "min_inputs", "max_inputs", "sample")
    given = {name: options[name] for name in names if options[name] is not None}
    for name in {"types", "gates"} & given.keys():
        given[name] = given[name].lower().replace(",", " ").split()
    if exhaustive is None:
        return tasks(**given)
    if given.setdefault("max_inputs", exhaustive) < exhaustive:
        raise click.UsageError("--exhaustive asks for more inputs than --max-inputs allows")
    given["max_inputs"] = exhaustive
    return every_task(**given)
