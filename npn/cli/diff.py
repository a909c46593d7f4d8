"""The `npn diff` command."""

from __future__ import annotations

import sys
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import click

from npn.cli.exits import Exit
from npn.cli.options import TableOptions, table_options, taken, timeout_option
from npn.cli.run import Run
from npn.cli.use import cells_text, columns_for, model_options, read_model
from npn.decide.answer import check_same_inputs
from npn.explain.conditions import Condition, condition_texts
from npn.files import located, printable
from npn.network.ranges import Bounds, bounds_of_sample
from npn.network.text import condition_text, name_text

if TYPE_CHECKING:
    from npn.explain.differences import Difference, Differences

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

    A MODEL is a network file or a circuit.
    """
    from npn.explain.differences import find_differences, inputs_read

    run = Run(output=None, as_json=False)
    with run.supervisor.limit(timeout):
        old, new = read_model(first, options), read_model(second, options)
        with located(f"{first} and {second}"):
            check_same_inputs(old, new)
        bounds = Bounds()
        if within is not None:
            inputs = inputs_read(old, new)
            sample = columns_for(old, inputs, within, taken(TableOptions, options))
            bounds = bounds_of_sample(inputs, sample.select(x.name for x in inputs), within)
        found = find_differences(old, new, bounds, max_regions)
    if found.witness is None and found.stopped_by is not None:
        raise found.stopped_by
    run.say("\n\n".join(_Report(printable(first), printable(second), bounds, found).paragraphs()))
    sys.exit(Exit.YES if found.witness is None else Exit.NO)


@dataclass(frozen=True)
class _Report:
    """What was found, in words. `first` and `second` are the models' names."""

    first: str
    second: str
    bounds: Bounds
    found: Differences

    def paragraphs(self) -> Iterator[str]:
        found = self.found
        if found.witness is None:
            yield f"The same: they agree on every row {self._scope()}."
            return
        yield self._summary()
        if found.changes.edits:
            yield self._changes()
        for number, difference in enumerate(found.listed, 1):
            yield self._region(f"{number}. ", difference)
        if not found.listed:
            yield f"{self._labels(found.witness)} on {cells_text(found.witness.example)}"
        yield self._ending()

    def _scope(self) -> str:
        if self.bounds.sample is None:
            return "that the inputs' types allow"
        source = "the sample" if self.bounds.source == "-" else printable(self.bounds.source)
        return f"within the ranges of {source}"

    def _summary(self) -> str:
        found, sample = self.found, self.bounds.sample
        count = len(found.listed)
        text = "They differ"
        if found.is_complete:
            text += f" in {count} region{'' if count == 1 else 's'}"
        if sample is None:
            return f"{text}."
        rows = f"{found.sample_count:,} of its {sample.height:,} rows"
        return f"{text} {self._scope()}, and on {rows}."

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
            lines.append(f"{example}: {cells_text(difference.example)}")
        return number + ("\n" + " " * len(number)).join(lines)

    def _conjunction(self, conditions: Collection[Condition]) -> list[str]:
        """One line; or, if that would be long, a line to each condition."""
        first, *rest = condition_texts(conditions, self.found.types) or ["every row"]
        lines = [first, *(f"and {text}" for text in rest)]
        one_line = " ".join(lines)
        return [one_line] if len(one_line) <= _LONGEST_LINE else lines

    def _labels(self, difference: Difference) -> str:
        label = difference.region.first_label
        return f"{self.first} gives {label}, {self.second} gives {1 - label}"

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
