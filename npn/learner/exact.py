"""Learning a boolean target on all its rows: by z3's counterexamples, or by asking about each."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from npn.data.codes import Codes
from npn.data.table import Table, cube_table
from npn.deadline import time_limit
from npn.errors import InvalidInput, Undecided
from npn.learner.events import Observer, ignore
from npn.learner.frugal.loop import Frugal
from npn.learner.run import NO_LIMITS, Limits, Result, check_size, learn_table
from npn.network.model import Network, evaluate, used_inputs, used_units
from npn.oracles.black_box import BlackBox

MAX_ENUMERATED = 20
_FIRST_ROWS = 512


def learn_exactly(
    target: Network, *, max_queries: int | None = None, timeout: float | None = None
) -> Result:
    """A nonoverlapping network that z3 proves equal to `target`, whose inputs must be boolean."""
    return learn_network(target, Limits(max_queries=max_queries, timeout=timeout))


def learn_network(
    target: Network, limits: Limits = NO_LIMITS, observer: Observer = ignore
) -> Result:
    from npn.smt import Comparison

    for each in target.inputs:
        if each.type != "boolean":
            raise InvalidInput(
                f"exact learning needs boolean inputs, but {each.name!r} is {each.type}"
            )
    read = Network(used_inputs(target) or target.inputs[:1], used_units(target), target.output)
    check_size(_FIRST_ROWS, len(read.inputs))
    comparison = Comparison(read)

    def teacher(network: Network) -> Codes:
        row = comparison.difference(network)
        return np.array([] if row is None else [list(row.values())], np.uint8)

    # From nearly all zeros to nearly all ones, since wide gates are constant on uniform rows.
    densities = np.clip(np.linspace(-0.01, 1.01, _FIRST_ROWS), 0, 1)
    densities[1:-1:2] = 0.5
    bits = np.random.default_rng(0).random((len(read.inputs), _FIRST_ROWS)) < densities
    with time_limit(limits.timeout):
        result = learn_table(
            Table(dict(zip(read.names, bits, strict=True)), _FIRST_ROWS),
            lambda rows: evaluate(read, rows),
            method=Frugal(teacher=teacher),
            limits=limits,
            observer=observer,
        )
        if comparison.difference(result.network) is not None:
            raise Undecided("the simplified network failed its final check; this is a bug in npn")
    network = Network(target.inputs, result.network.units, result.network.output)
    return replace(result, network=network, guarantee="exact")


def learn_by_enumeration(
    names: Sequence[str], black_box: BlackBox, limits: Limits, observer: Observer
) -> Result:
    if len(names) > MAX_ENUMERATED:
        raise InvalidInput(
            f"queries alone can settle a black box of at most {MAX_ENUMERATED} boolean inputs, "
            f"not {len(names)}; give it as a network or a circuit"
        )
    result = learn_table(cube_table(names), black_box, limits=limits, observer=observer)
    return replace(result, guarantee="exact")
