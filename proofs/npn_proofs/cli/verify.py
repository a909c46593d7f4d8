"""`npn-audit verify`: the usual questions about one model, with no Python."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cache
from typing import TYPE_CHECKING, Any, get_args

import click

from npn.cli.options import F, TableOptions, table_options, taken, truth_digits_option, warn
from npn.data.table_file import TableFile
from npn.formats.circuits.truth import Digits
from npn.formats.load import Loader
from npn.model.bounds import sample_bounds, table_of
from npn.model.ranges import Bounds
from npn.model.schema import Schema
from npn_proofs.cli.reports import Reports, report_options, witness_option
from npn_proofs.cli.running import Running, solver_options, timeout_option
from npn_spec import catalog
from npn_spec.language.models import NO_SIGNAL, read_model
from npn_spec.language.stand_ins import refuse_an_approximation
from npn_spec.questions import Effect

if TYPE_CHECKING:
    from npn_spec.questions import Question


def _column_option(name: str, help: str) -> Callable[[F], F]:
    return click.option(name, multiple=True, metavar="COLUMN", help=help)


@click.command()
@click.argument("path", metavar="MODEL")
@_column_option("--rises", "Raising it, with all else fixed, never turns the label off.")
@_column_option("--falls", "Raising it never turns the label on.")
@_column_option("--ignores", "Changing it never changes the label.")
@click.option("--equals", multiple=True, metavar="MODEL", help="It gives every row the same label.")
@click.option("--within", metavar="SAMPLE.csv", help="Keep each input to its range in this table.")
@click.option("--signal", metavar="NAME", help="The output of a circuit, or one class of a rule.")
@click.option(
    "--order", metavar="A,B,C", help="The classes, from the lowest up. Numbers need none."
)
@click.option("--as-is", is_flag=True, help="Check an approximated rule as a model of its own.")
@truth_digits_option
@witness_option
@timeout_option
@solver_options
@report_options
@table_options
def verify(path: str, **options: Any) -> None:
    """Prove properties of a network, a rule or a circuit, for all rows. The questions repeat."""
    from npn_proofs.report.document import report_document

    if not any(options[name] for name in ("equals", *get_args(Effect))):
        raise click.UsageError("ask something: --rises, --falls, --ignores or --equals")
    running = taken(Running, options)
    with running.loading():
        claims = _questions(path, **options)
        catalog.record_all(claims)
    with running.audit(in_this_process=True) as audit:
        judgements = audit.settle(claims)
    running.save_queries(judgements)
    taken(Reports, options).finish(report_document(judgements, running.scope))


def _questions(
    path: str,
    equals: Sequence[str],
    within: str | None,
    signal: str | None,
    order: str | None,
    as_is: bool,
    truth_digits: Digits | None,
    **options: Any,
) -> list[Question]:
    from npn_proofs.witnesses.questions import questions

    loader = Loader(signal, truth_digits, warn)
    model, *others = (read_model(each, loader) for each in [path, *dict.fromkeys(equals)])
    if not as_is:
        for each in (model, *others):
            refuse_an_approximation(each, "--as-is")
    if signal is not None and all(each.signal is None for each in (model, *others)):
        raise click.UsageError(f"--{NO_SIGNAL}")
    table = taken(TableOptions, options)

    @cache
    def sample() -> TableFile:
        return table.read(str(within), names_are_known=True)

    def bounds(schema: Schema) -> Bounds:
        if within is None:
            return Bounds()
        return sample_bounds(schema, table_of(sample(), schema), within)

    asked = [(effect, column) for effect in get_args(Effect) for column in options[effect]]
    return questions(model, asked, others, bounds, loader, order)
