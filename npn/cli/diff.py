"""The `npn diff` command."""

from __future__ import annotations

import sys
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from decimal import ROUND_CEILING, ROUND_FLOOR
from typing import TYPE_CHECKING, Any

import click

from npn.cli.exits import Exit
from npn.cli.options import TableOptions, table_options, taken, timeout_option
from npn.cli.progress import progress_lines
from npn.cli.run import Run
from npn.cli.use import columns_for, model_options, read_model
from npn.files import located, printable
from npn.inspection.inequalities import Among, Inequality
from npn.model.bounds import positive_texts, sample_bounds
from npn.model.cells import cells_text, class_text, having_text
from npn.model.common_rows import common_fields, spellings
from npn.model.model import Model
from npn.model.origin import stand_in_notes
from npn.model.ranges import Bounds
from npn.model.rule.words import elementary_words
from npn.model.schema import Schema
from npn.model.summary import rounded_text
from npn.model.text import condition_text, name_text

if TYPE_CHECKING:
    from npn.inspection.differences import Difference, Differences

_LISTED_EDITS = 20
_LONGEST_LINE = 160


@click.command()
@click.argument("first", metavar="MODEL")
@click.argument("second", metavar="MODEL")
@click.option(
    "--within",
    metavar="SAMPLE.csv",
    help="Keep each input between its least and greatest value here, and take examples from it.",
)
@click.option(
    "--max-regions",
    type=click.IntRange(1),
    default=20,
    show_default=True,
    metavar="N",
    help="Cut the list short after so many.",
)
@model_options
@table_options
@timeout_option
def diff(
    first: str,
    second: str,
    within: str | None,
    max_regions: int,
    timeout: float | None,
    **options: Any,
) -> None:
    """List the regions in which two models disagree. Exit code 0: the same. 1: they differ.

    A MODEL is a network file, a rule file, a circuit or a fitted model.
    """
    from npn.inspection.differences import find_differences
    from npn.inspection.equality import schema_read_by, with_shared_names

    run = Run(output=None, as_json=False)
    with run.supervisor.limit(timeout):
        old, new = read_model(first, options), read_model(second, options)
        with located(f"{first} and {second}"):
            old, new = with_shared_names(old, new)
            names = [field.name for field in common_fields(old.fields, new.fields)]
            schema = schema_read_by(old, new)
        bounds = Bounds()
        if within is not None:
            sample = columns_for(names, schema, within, taken(TableOptions, options))
            bounds = sample_bounds(schema, sample, within)
        counts = [0]
        progress = progress_lines(lambda: f"{counts[-1]} of at most {max_regions} regions")
        with located(f"{first} and {second}"), progress:
            found = find_differences(old, new, bounds, max_regions, counts.append)
    if found.witness is None and found.stopped_by is not None:
        raise found.stopped_by
    verdict, *details = _Report(printable(first), printable(second), found).paragraphs()
    notes = [*_column_notes(first, old, schema), *_column_notes(second, new, schema)]
    notes += stand_in_notes([(first, old.origin), (second, new.origin)])
    run.say("\n\n".join(["\n".join([verdict, *notes]), *details]))
    sys.exit(Exit.YES if found.witness is None and not any(found.refused) else Exit.NO)


def _column_notes(path: str, model: Model, schema: Schema) -> Iterator[str]:
    """How the rows on which it is compared differ from the model's own."""
    spelled = spellings(schema.fields, among=model.names)
    for name, field in schema.fields.items():
        if name not in spelled:
            yield f"{printable(path)} has no column {name_text(name)}."
        elif (own := model.schema.fields[spelled[name]].type) == "integer" != field.type:
            yield f"{name_text(name)} is {own} in {printable(path)}, and is compared as real."
        elif own == "real" and field.refuses_fractions:
            yield f"{name_text(name)} is real in {printable(path)}, and is compared as integer."


@dataclass(frozen=True)
class _Report:
    """What was found, in words. `first` and `second` are the models' names."""

    first: str
    second: str
    found: Differences

    def paragraphs(self) -> Iterator[str]:
        found = self.found
        if found.witness is None:
            verdict = "They differ in the rows that they take" if any(found.refused) else "The same"
            yield f"{verdict}: they agree on every row {self._scope()}."
            yield from self._refusals()
            return
        yield self._summary()
        yield from self._refusals()
        if found.changes.edits:
            yield self._changes()
        if found.changes.moved:
            yield self._moved()
        for number, difference in enumerate(found.listed, 1):
            yield self._region(f"{number}. ", difference)
        if not found.listed:
            yield f"{self._labels(found.witness)} on {self._example(found.witness)}"
        yield self._ending()
        if found.has_rough_edges:
            yield "Where rounding decides, a row may differ or not, whatever the list says."

    def _scope(self) -> str:
        found, bounds = self.found, self.found.bounds
        if bounds.sample is None:
            scope = "that both take" if any(found.refused) else "that the inputs' types allow"
            positive = " and ".join(positive_texts(bounds))
            return f"{scope}, with {positive}" if positive else scope
        source = "the sample" if bounds.source == "-" else printable(bounds.source)
        return f"{'that both take, ' if any(found.refused) else ''}within the ranges of {source}"

    def _refusals(self) -> Iterator[str]:
        for name, cells in zip((self.second, self.first), self.found.refused, strict=True):
            if cells:
                listed = ", or ".join(having_text(*cell) for cell in cells)
                yield f"Only {name} takes rows where {listed}."

    def _example(self, difference: Difference) -> str:
        text = cells_text(self.found.schema.cells(difference.example))
        if difference.amounts:
            old, new = difference.amounts
            text += (
                f"; from {rounded_text(old)} to {rounded_text(new)}, by {rounded_text(new - old)}"
            )
        return text

    def _summary(self) -> str:
        found, sample = self.found, self.found.bounds.sample
        count = len(found.listed)
        text = "They differ"
        if found.is_complete and not found.has_rough_edges:
            text += f" in {count} region{'' if count == 1 else 's'}"
        if sample is None:
            return f"{text}."
        rows = f"{found.sample_count:,} of its {sample.height:,} rows"
        if found.sample_changes is not None:
            rows += ", by " + " to ".join(map(rounded_text, found.sample_changes))
        return f"{text} {self._scope()}, and on {rows}."

    def _moved(self) -> str:
        lines, fields = (
            [f"Cut-offs that moved from {self.first} to {self.second}:"],
            self.found.schema.fields,
        )
        for pair in self.found.changes.moved:
            lines.append(
                "  " + "  ->  ".join(elementary_words(x, fields, holds=True) for x in pair)
            )
        return "\n".join(lines)

    def _changes(self) -> str:
        changes = self.found.changes
        what = "The wiring differs, and these cut-offs moved" if changes.is_rewired else "Changed"
        lines = [f"{what} from {self.first} to {self.second}:"]
        lines += [
            f"  {name_text(old.name)}: {condition_text(old)}  ->  {condition_text(new)}"
            for old, new in changes.edits[:_LISTED_EDITS]
        ]
        if len(changes.edits) > _LISTED_EDITS:
            lines.append(f"  and {len(changes.edits) - _LISTED_EDITS:,} more")
        return "\n".join(lines)

    def _region(self, number: str, difference: Difference) -> str:
        labels, example = self._labels(difference), "example"
        if difference.real_row is not None:
            labels += f"; rows of the sample: {difference.sample_count:,}"
            near = "" if difference.sample_count else "near "
            example += f", {near}row {difference.real_row + 1}"
        lines = [*self._conjunction(difference.region.conditions), labels]
        if difference.example:
            lines.append(f"{example}: {self._example(difference)}")
        return number + ("\n" + " " * len(number)).join(lines)

    def _conjunction(self, conditions: Collection[Inequality | Among]) -> list[str]:
        """One line; or, if that would be long, a line to each condition."""
        first, *rest = self.found.texts(conditions) or ["every row"]
        lines = [first, *(f"and {text}" for text in rest)]
        one_line = " ".join(lines)
        return [one_line] if len(one_line) <= _LONGEST_LINE else lines

    def _labels(self, difference: Difference) -> str:
        one, other = map(class_text, difference.region.labels)
        if not difference.amounts:
            return f"{self.first} gives {one}, {self.second} gives {other}"
        text = f"{self.second} gives {difference.region.labels[1]} than {self.first}"
        if difference.region.size is None:
            return text
        least, most = difference.region.size
        if least == most:
            return f"{text}, by {rounded_text(least)}"
        end = "or more" if most is None else f"to {rounded_text(most, ROUND_CEILING)}"
        return f"{text}, by {rounded_text(least, ROUND_FLOOR)} {end}"

    def _ending(self) -> str:
        found = self.found
        if found.is_complete:
            return f"The list is complete: they agree on every other row {self._scope()}."
        if found.stopped_by is not None:
            return f"The list is cut short, and may lack regions: {found.stopped_by}."
        text = "The list is cut short: they also differ elsewhere. Raise --max-regions to see more."
        if found.shared:
            text += "\nEvery difference has " + "\n  ".join(self._conjunction(found.shared)) + "."
        return text
