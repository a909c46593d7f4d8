"""The `npn decide` commands."""

from __future__ import annotations

import json
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from npn import decide as problems
from npn.cli.exits import Exit
from npn.cli.options import file_option, timeout_option, together
from npn.cli.oracles import load_network
from npn.data.numbers import number_json, number_text
from npn.errors import Undecided
from npn.files import located
from npn.formats.circuits import READERS
from npn.network.architecture import Architecture, load_architecture
from npn.network.document import evidence_document, to_document
from npn.network.model import Network
from npn.network.text import name_text, rows_text


@click.group()
def decide() -> None:
    """Answer a question about nets or architectures. Exit code 0: yes. 1: no.

    A NET is a network file or a circuit. An ARCH may also have open units.
    """


def _add(question: Callable[..., problems.Answer], help: str, *kinds: str, **extra: Any) -> None:
    @together(
        decide.command(question.__name__.replace("_", "-"), help=help),
        *(click.argument(f"file_{k}", metavar=kind) for k, kind in enumerate(kinds)),
        *(click.option(f"--{name}", **settings) for name, settings in extra.items()),
        click.option("--signal", metavar="NAME", help="The output of a circuit."),
        timeout_option,
        file_option("-o", "--output", metavar="NET.json", help="Save a net that is the witness."),
        click.option("--json", "as_json", is_flag=True, help="Print one JSON object."),
    )
    def command(signal: str | None, output: str | None, as_json: bool, **options: Any) -> None:
        paths = [options.pop(f"file_{k}") for k in range(len(kinds))]
        nets = [_load(path, kind, signal) for path, kind in zip(paths, kinds, strict=True)]
        try:
            with located(" and ".join(paths)):
                answer = question(*nets, **options)
        except Undecided as error:
            if as_json:
                click.echo(_json({"verdict": "undecided", "reason": str(error)}))
            raise
        if output is not None and answer.network is not None:
            answer.network.save(output)
        click.echo(_json(_fields(answer)) if as_json else _text(answer))
        sys.exit(Exit.YES if answer else Exit.NO)


def _load(path: str, kind: str, signal: str | None) -> Network | Architecture:
    is_fixed = kind == "NET" or Path(path).suffix.lower() in READERS
    return load_network(path, signal) if is_fixed else load_architecture(path)


def _text(answer: problems.Answer) -> str:
    parts = [f"{'Yes' if answer else 'No'}: {answer.reason}."]
    if answer.row:
        parts.append(", ".join(f"{name_text(x)}={number_text(v)}" for x, v in answer.row.items()))
    if answer.network is not None:
        parts.append(str(answer.network))
    if (evidence := answer.evidence) is not None:
        parts.append(rows_text(evidence.names, evidence.rows, evidence.labels))
    return "\n\n".join(parts)


def _fields(answer: problems.Answer) -> dict[str, object]:
    row, net = answer.row, answer.network
    return {
        "verdict": "yes" if answer else "no",
        "reason": answer.reason,
        "row": row and {name: number_json(value) for name, value in row.items()},
        "network": net and to_document(net.inputs, net.units, net.output),
        "evidence": answer.evidence and evidence_document(answer.evidence),
    }


def _json(fields: dict[str, object]) -> str:
    return json.dumps({"format": "npn-decide-result", "version": 1, **fields})


_add(problems.nonzero, "Does the net give 1 on some input?", "NET")
_add(problems.equivalent, "Do the nets agree on every input?", "NET", "NET")
_add(problems.member, "Can the architecture compute the net?", "NET", "ARCH")
_add(problems.contains, "Can the first compute all that the second can?", "ARCH", "ARCH")
_add(problems.same_power, "Do both compute the same functions?", "ARCH", "ARCH")
_add(
    problems.shrinkable,
    "Can K units do all that this does?",
    "NET_OR_ARCH",
    units={"type": click.IntRange(0), "required": True, "metavar": "K", "help": "The most units."},
)
