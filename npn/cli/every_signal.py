"""`npn learn --every-signal`: each output of a circuit, with the queries shared among them."""

from __future__ import annotations

import json
import sys
from collections.abc import Mapping
from pathlib import Path
from textwrap import indent
from typing import NamedTuple
from urllib.parse import quote

from npn.cli import outcomes
from npn.cli.exits import Exit
from npn.cli.options import warn
from npn.cli.progress import progress_bar, progress_lines
from npn.cli.run import Run
from npn.deadline import check_time
from npn.errors import NotRepresentable, Undecided
from npn.formats.circuits import read_outputs
from npn.formats.circuits.truth import Digits
from npn.learner.exact import learn_model
from npn.learner.run import Result
from npn.model.network.network import Network
from npn.model.text import name_text
from npn.model.written import model_of
from npn.oracles.identity import of_object
from npn.oracles.shared import SharedQueries


class _Signal(NamedTuple):
    outcome: Result | NotRepresentable | Undecided
    queries: int
    """Those that no earlier output had asked."""


def learn_every_signal(
    circuit: str,
    *,
    truth_digits: Digits | None,
    max_queries: int | None,
    timeout: float | None,
    output: str | None,
    as_json: bool,
) -> None:
    """What has been found when the time or the queries run out is still printed and saved."""
    run, shared = Run(None, as_json), SharedQueries(max_queries)
    signals: dict[str, _Signal] = {}
    shown = progress_bar if sys.stderr.isatty() else progress_lines
    with run.supervisor.limit(timeout):
        networks, doubt = read_outputs(circuit, truth_digits)
        if doubt is not None:
            warn(f"{circuit}: {doubt}")
        with shown(lambda: f"{len(signals):,} of {len(networks):,} outputs"):
            for name, network in networks.items():
                signals[name] = _learned(network, circuit, shared)
                if output is not None and isinstance(result := signals[name].outcome, Result):
                    result.network.save(_file_of(name, Path(output)))
    run.say((_json if as_json else _text)(signals, shared.queries))
    if _names(signals, NotRepresentable):
        sys.exit(Exit.NO)
    if _names(signals, Undecided):
        sys.exit(Exit.UNDECIDED)


def _learned(network: Network, circuit: str, shared: SharedQueries) -> _Signal:
    before = shared.queries
    try:
        check_time()
        model = model_of(network)
        result = learn_model(model, identity=of_object(model, circuit), shared=shared)
    except (NotRepresentable, Undecided) as error:
        return _Signal(error, shared.queries - before)
    return _Signal(result, shared.queries - before)


def _file_of(signal: str, output: Path) -> Path:
    """NET.SIGNAL.json, where a signal's name cannot lead to another folder."""
    return output.with_name(f"{output.stem}.{quote(signal, safe='()[]')}{output.suffix}")


def _names(signals: Mapping[str, _Signal], kind: type) -> list[str]:
    return [name_text(name) for name, each in signals.items() if isinstance(each.outcome, kind)]


def _text(signals: Mapping[str, _Signal], queries: int) -> str:
    lines = []
    for name, (outcome, _) in signals.items():
        if isinstance(outcome, Result):
            lines += [f"{name_text(name)} is a tree:", indent(str(outcome.network), "  "), ""]
        else:
            verdict = "undecided" if isinstance(outcome, Undecided) else "no tree"
            lines += [f"{name_text(name)} is {verdict}: {outcome}.", ""]
    learned = f"{len(_names(signals, Result)):,} of {len(signals):,} outputs"
    lines.append(f"Learned {learned}, on every row of bits; {outcomes.cost_text(queries, 0)}.")
    for heading, kind in (("No tree", NotRepresentable), ("Undecided", Undecided)):
        if names := _names(signals, kind):
            lines.append(f"{heading}: {', '.join(names)}.")
    return "\n".join(lines)


def _json(signals: Mapping[str, _Signal], queries: int) -> str:
    """The keys that every outcome has, for the whole circuit; and an outcome to each output."""
    document = outcomes.common_document(queries)
    if _names(signals, NotRepresentable):
        document["verdict"] = "not-representable"
    elif not _names(signals, Undecided):
        results = [each.outcome for each in signals.values() if isinstance(each.outcome, Result)]
        units = sum(len(result.network.units) for result in results)
        document |= {"verdict": "learned", "guarantee": "exact", "units": units}
    document["signals"] = {name: outcomes.outcome_document(*each) for name, each in signals.items()}
    return json.dumps(document)
