"""`npn-audit verify`: the usual questions about one model, with no Python."""

from __future__ import annotations

import gc
from collections.abc import Callable, Mapping, Sequence
from dataclasses import fields, replace
from functools import cache, partial
from itertools import chain
from typing import TYPE_CHECKING, Any, get_args

import click

from npn.cli.options import F, TableOptions, table_options, taken, truth_digits_option, warn
from npn.cli.oracles import asking_options
from npn.data.table_file import TableFile
from npn.formats.circuits.truth import Digits
from npn.formats.load import Loader
from npn.model.bounds import sample_bounds, table_of
from npn.model.ranges import Bounds
from npn.model.schema import Schema
from npn_proofs.cli.reports import Reports, report_options, witness_option
from npn_proofs.cli.running import (
    Running,
    jobs_options,
    seed_option,
    solver_options,
    timeout_option,
)
from npn_spec import catalog
from npn_spec.language.models import NO_SIGNAL, with_names
from npn_spec.language.stand_ins import refuse_an_approximation
from npn_spec.questions import Effect, Limit

if TYPE_CHECKING:
    from npn_spec.language.given import Given
    from npn_spec.questions import Question

_ASKING = "give", "batch", *(each.name for each in fields(TableOptions))
_ASKED = {name.replace("-", "_"): name for name in (*get_args(Effect), *get_args(Limit))}
"""The questions about a column or a number, by the names of their options."""


def _column_option(name: str, help: str) -> Callable[[F], F]:
    return click.option(name, multiple=True, metavar="COLUMN", help=help)


@click.command()
@click.argument("path", metavar="MODEL", required=False)
@_column_option("--rises", "Raising it, with all else fixed, never lowers the answer.")
@_column_option("--falls", "Raising it never raises the answer.")
@_column_option("--ignores", "Changing it never changes the answer.")
@click.option(
    "--equals", multiple=True, metavar="MODEL", help="It gives every row the same answer."
)
@click.option("--at-least", multiple=True, metavar="X", help="Its number is never below this.")
@click.option("--at-most", multiple=True, metavar="X", help="Its number is never above this.")
@click.option("--robust", metavar="ROWS.csv", help="No row here changes its label within --radius.")
@click.option(
    "--radius", multiple=True, metavar="[COLUMN=]R", help="How far each number, or one, may move."
)
@click.option("--answers", is_flag=True, help="The black box raises on no row.")
@click.option("--score", is_flag=True, help="Ask about a classifier's score, and not its label.")
@click.option("--within", metavar="SAMPLE.csv", help="Keep each input to its range in this table.")
@click.option("--signal", metavar="NAME", help="The output of a circuit, or one class of a model.")
@click.option(
    "--order", metavar="A,B,C", help="The classes, from the lowest up. Numbers need none."
)
@click.option("--as-is", is_flag=True, help="Check an approximated rule as a model of its own.")
@asking_options
@truth_digits_option
@seed_option
@witness_option
@timeout_option
@jobs_options
@solver_options
@report_options
@table_options
def verify(path: str | None, **options: Any) -> None:
    """Prove properties of a network, a rule, a circuit or a fitted model, for all rows.

    A black box, such as FILE.py:FUNCTION, is tested instead, --within a sample.
    Its answer is its label, its amount, or with --score its score. The questions repeat.
    """
    from npn_proofs.run.plan import plan_settling

    if not any(options[name] for name in ("equals", "robust", "answers", *_ASKED)):
        raise click.UsageError(
            "ask something: --rises, --falls, --ignores, --equals, --at-least, --at-most, "
            "--robust or --answers"
        )
    if bool(options["robust"]) != bool(options["radius"]):
        raise click.UsageError("--robust and --radius go together")
    if (path is None) == (options["oracle_command"] is None):
        raise click.UsageError("give either a MODEL or --oracle-command")
    running = taken(Running, options)
    with running.loading():
        claims = _questions(path, **options)
        catalog.record_all(claims)
    gc.freeze()  # or each full collection would walk through a large model, and its library
    click.get_current_context().call_on_close(gc.unfreeze)
    with running.audit(likely_quick_jobs=len(plan_settling(claims))) as audit:
        judgements = audit.settle(claims)
    if all(each.witness is None for each in judgements):
        for model in (model for claim in claims for model in claim.statement.models):
            if model.black_box is not None and model.black_box.stopped_by is not None:
                raise model.black_box.stopped_by
    running.save_queries(judgements)
    taken(Reports, options).finish_run(judgements, running.scope)


def _questions(
    path: str | None,
    equals: Sequence[str],
    within: str | None,
    signal: str | None,
    order: str | None,
    robust: str | None,
    radius: Sequence[str],
    as_is: bool,
    truth_digits: Digits | None,
    **options: Any,
) -> list[Question]:
    from npn_proofs.witnesses.black_boxes import Opener
    from npn_proofs.witnesses.questions import kept_of, questions

    loader, table = Loader(signal, truth_digits, warn), taken(TableOptions, options)

    @cache
    def read(file: str) -> TableFile:
        return table.read(file, names_are_known=True)

    sample = None if within is None else partial(read, within)
    opener = Opener(loader, sample, options["give"], options["batch"], may_fail=options["answers"])
    if path is None:
        model = opener.program(options["oracle_command"], options["oracle_timeout"])
    else:
        model = opener.model(path)
    others = [opener.model(each) for each in dict.fromkeys(equals)]
    if (opener.give or opener.batch) and not any(each.black_box for each in (model, *others)):
        raise click.UsageError("--give and --batch are for a black box")
    # What a witness needs, to ask a black box in the same way again.
    asking = {name: options[name] for name in _ASKING if options[name]}
    if table.decimal_comma is False:  # a choice too, unlike a flag that is off
        asking["decimal_comma"] = False
    if not any(each.black_box for each in (model, *others)):
        asking = {}
    if not as_is:
        for each in (model, *others):
            refuse_an_approximation(each, "--as-is")
    if signal is not None and all(each.signal is None for each in (model, *others)):
        raise click.UsageError(f"--{NO_SIGNAL}")

    def bounds(schema: Schema) -> Bounds:
        if within is None:
            return Bounds()
        return sample_bounds(schema, table_of(read(within), schema), within)

    asked = [(asks, of) for option, asks in _ASKED.items() for of in options[option]]
    if not any(of in model.schema.unnamed for _, of in asked):
        named = (list(x.schema.fields) for x in (model, *others) if not x.schema.unnamed)
        headers = (read(x).names for x in (within, robust) if x and read(x).has_header)
        names = next(chain(named, headers), [])
        model, *others = (_with_names(each, names) for each in (model, *others))
    made = questions(
        model,
        asked,
        others,
        bounds,
        loader,
        order,
        score=options["score"],
        answers=options["answers"],
        asking=asking,
    )
    if robust is not None:
        kept = kept_of(loader) | asking | ({"sample": within} if model.black_box else {})
        made.append(_robustness(model, read(robust), robust, radius, kept))
    return made


def _with_names(model: Given, names: Sequence[str]) -> Given:
    named = with_names(model, names)
    if named is not model:
        warn(f"{model.name} names no columns; they are taken as {', '.join(named.schema.fields)}")
    return named


def _robustness(
    model: Given, file: TableFile, source: str, radius: Sequence[str], kept: Mapping[str, Any]
) -> Question:
    from npn_spec.robustness import radii_of, robustness

    pairs = [each.rpartition("=")[::2] for each in radius]
    named = {column and model.column(column): value for column, value in pairs}
    if len(named) < len(pairs):
        raise click.UsageError("--radius is given twice for the same columns")
    for_the_others = named.pop("", None)
    table = table_of(file, model.schema)
    # The rows are checked as a sample is, but they bound nothing: a cell may leave their range.
    model = model.within(replace(sample_bounds(model.schema, table, source), ranges={}))
    rows = [table.row(position) for position in range(table.height)]
    return robustness(model, rows, source, radii_of(model, named, for_the_others), kept)
