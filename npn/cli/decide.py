"""The `npn decide` commands."""

from __future__ import annotations

import json
import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import click

from npn import decide as questions
from npn.cli.exits import Exit
from npn.cli.options import file_option, timeout_option, together, warn
from npn.cli.run import Run
from npn.cli.use import model_options, read_model
from npn.data.numbers import number_json
from npn.decide import Answer
from npn.errors import Undecided
from npn.files import located, read_json
from npn.formats.circuits import is_circuit
from npn.formats.circuits.truth import Digits
from npn.formats.load import Loader
from npn.model.cells import cells_text
from npn.model.model import Model
from npn.model.network.architecture import Architecture, architecture_from, open_units
from npn.model.network.document import evidence_document
from npn.model.network.network import Network, network_document, network_from
from npn.model.origin import origin_in, stand_in_notes
from npn.model.schema import Cell
from npn.model.text import rows_text

_common_options = together(
    model_options,
    timeout_option,
    file_option("-o", "--output", metavar="NET.json", help="Save a net that is the witness."),
    click.option("--json", "as_json", is_flag=True, help="Print one JSON object."),
)


@click.group()
def decide() -> None:
    """Answer a question about nets or architectures. Exit code 0: yes. 1: no.

    A NET is a network file or a circuit; for nonzero and equivalent, any model. An ARCH may also
    have open units.
    """


@decide.command()
@click.argument("net", metavar="NET")
@_common_options
def nonzero(net: str, **options: Any) -> None:
    """Does the net give 1 on some input?"""
    _Options(**options).answer(questions.nonzero, models=[net])


@decide.command()
@click.argument("first", metavar="NET")
@click.argument("second", metavar="NET")
@_common_options
def equivalent(first: str, second: str, **options: Any) -> None:
    """Do the nets agree on every input?"""
    _Options(**options).answer(questions.equivalent, models=[first, second])


@decide.command()
@click.argument("net", metavar="NET")
@click.argument("architecture", metavar="ARCH")
@_common_options
def member(net: str, architecture: str, **options: Any) -> None:
    """Can the architecture compute the net?"""
    _Options(**options).answer(questions.member, nets=[net], architectures=[architecture])


@decide.command()
@click.argument("first", metavar="ARCH")
@click.argument("second", metavar="ARCH")
@_common_options
def contains(first: str, second: str, **options: Any) -> None:
    """Can the first compute all that the second can?"""
    _Options(**options).answer(questions.contains, architectures=[first, second])


@decide.command()
@click.argument("first", metavar="ARCH")
@click.argument("second", metavar="ARCH")
@_common_options
def same_power(first: str, second: str, **options: Any) -> None:
    """Do both compute the same functions?"""
    _Options(**options).answer(questions.same_power, architectures=[first, second])


@decide.command()
@click.argument("net", metavar="NET_OR_ARCH")
@click.option("--units", type=click.IntRange(0), required=True, metavar="K", help="The most units.")
@_common_options
def shrinkable(net: str, units: int, **options: Any) -> None:
    """Can K units do all that this does?"""
    _Options(**options).answer(partial(questions.shrinkable, units=units), architectures=[net])


@dataclass(frozen=True)
class _Options:
    """The values of `_common_options`."""

    signal: str | None
    truth_digits: Digits | None
    timeout: float | None
    output: str | None
    as_json: bool

    def answer(
        self,
        question: Callable[..., Answer],
        models: Sequence[str] = (),
        nets: Sequence[str] = (),
        architectures: Sequence[str] = (),
    ) -> None:
        """Ask the question about these files, in that order; print the answer, and exit."""
        run, paths = Run(self.output, self.as_json), [*models, *nets, *architectures]
        try:
            with run.supervisor.limit(self.timeout):
                arguments: list[Model | Network | Architecture] = [
                    *(read_model(path, vars(self)) for path in models),
                    *(self._load_network(path) for path in nets),
                    *(self._load_architecture(path) for path in architectures),
                ]
                with located(" and ".join(paths)):
                    answer = question(*arguments)
        except Undecided as error:
            if self.as_json:
                run.say(_json({"verdict": "undecided", "reason": str(error)}))
            raise
        origins = [None if isinstance(each, Architecture) else each.origin for each in arguments]
        notes = stand_in_notes(zip(paths, origins, strict=True))
        if answer and answer.network is not None:  # it computes what the first net does
            answer = replace(answer, network=replace(answer.network, origin=origins[0]))
        if answer.network is not None:
            run.save(answer.network)
        about = {"about": " ".join(notes)} if notes else {}
        run.say(_json(_fields(answer) | about) if self.as_json else _text(answer, notes))
        sys.exit(Exit.YES if answer else Exit.NO)

    def _load_network(self, path: str) -> Network:
        return Loader(self.signal, self.truth_digits, warn).network(path)

    def _load_architecture(self, path: str) -> Architecture | Network:
        return (
            self._load_network(path)
            if is_circuit(path)
            else read_json(path, _architecture_or_stand_in)
        )


def _architecture_or_stand_in(document: object) -> Architecture | Network:
    architecture = architecture_from(document)
    origin = origin_in(document, [each.name for each in architecture.inputs])
    if origin is None or open_units(architecture):
        return architecture
    return network_from(document)


def _text(answer: Answer, notes: Sequence[str]) -> str:
    parts = ["\n".join([f"{'Yes' if answer else 'No'}: {answer.reason}.", *notes])]
    if answer.row:
        parts.append(cells_text(answer.row))
    if answer.network is not None:
        parts.append(str(answer.network))
    if answer.evidence is not None:
        parts.append(rows_text(answer.evidence.names, answer.evidence.rows, answer.evidence.labels))
    return "\n\n".join(parts)


def _fields(answer: Answer) -> dict[str, object]:
    row, net, evidence = answer.row, answer.network, answer.evidence
    return {
        "verdict": "yes" if answer else "no",
        "reason": answer.reason,
        "row": None if row is None else {name: _cell_json(cell) for name, cell in row.items()},
        "network": None if net is None else network_document(net),
        "evidence": None if evidence is None else evidence_document(evidence),
    }


def _cell_json(cell: Cell) -> object:
    return cell if cell is None or isinstance(cell, str) else number_json(cell)


def _json(fields: dict[str, object]) -> str:
    return json.dumps({"format": "npn-decide-result", "version": 1, **fields})
