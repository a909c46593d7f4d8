"""Questions about one fixed net."""

from __future__ import annotations

from collections.abc import Mapping
from fractions import Fraction
from itertools import count

import numpy as np

from npn.data.containers import as_table
from npn.data.table import Table, cube_table
from npn.deadline import time_limit
from npn.decide.answer import Answer, check_same_inputs
from npn.errors import Evidence, InvalidInput, Undecided
from npn.network.architecture import Architecture, as_architecture, open_units
from npn.network.model import Network, evaluate
from npn.network.parts import Unit, unit_prefix
from npn.network.tidy import renamed

MAX_OPEN_WEIGHTS = 100_000
_WHOLE_TABLE = 12
_ROUNDS_OVER_NUMBERS = 100


def nonzero(net: Network, *, timeout: float | None = None) -> Answer:
    """NON-ZERO NET: does the net give 1 on some input?"""
    check_same_inputs(net, net)
    never = Unit(f"{unit_prefix(net.names)}1", {}, 1)
    row = equivalent(net, Network(net.inputs, [never], never.name), timeout=timeout).row
    if row is None:
        return Answer(False, "z3 shows that the net gives 0 on every input")
    return Answer(True, "the net gives 1 on this input", row)


def equivalent(first: Network, second: Network, *, timeout: float | None = None) -> Answer:
    """NET EQUIVALENCE: do the nets agree on every input?"""
    from npn.smt import Comparison

    check_same_inputs(_fixed(first), _fixed(second))
    with time_limit(timeout):
        row = Comparison(first).difference(second)
    if row is None:
        return Answer(True, "z3 shows that the nets agree on every input")
    return Answer(False, "the nets differ on this input", row)


def member(
    net: Network, architecture: Architecture | Network, *, timeout: float | None = None
) -> Answer:
    """NET MEMBERSHIP: can the architecture compute what the net does?

    Over integer or real inputs the search need not end, and gives up after 100 counterexamples.
    """
    check_same_inputs(_fixed(net), architecture)
    architecture = as_architecture(architecture)
    if sum(len(unit.sources) for unit in open_units(architecture)) > MAX_OPEN_WEIGHTS:
        raise InvalidInput(f"an architecture may have at most {MAX_OPEN_WEIGHTS:,} open weights")
    with time_limit(timeout):
        return _member(net, architecture)


def _member(net: Network, architecture: Architecture) -> Answer:
    from npn.smt import Comparison
    from npn.training.trainer import Trainer, polished

    numbers = [each for each in net.inputs if each.type != "boolean"]
    table = _first_rows(net, is_boolean=not numbers)
    comparison, trainer = Comparison(net), Trainer(architecture, table, evaluate(net, table))
    candidate: Network | None = _with_own_numbers(net, architecture)
    for rounds in count():
        if candidate is None:
            break
        if (row := comparison.difference(candidate)) is None:
            return Answer(True, "these weights compute the net on every input", network=candidate)
        if numbers and rounds == _ROUNDS_OVER_NUMBERS:
            raise Undecided(
                f"{rounds} counterexamples did not settle it. Open weights over {numbers[0].type} "
                f"inputs, such as {numbers[0].name!r}, are supported only that far"
            )
        trainer.add(table := _as_table(row), evaluate(net, table))
        if (candidate := trainer.solve()) is not None:
            candidate = polished(architecture, candidate, trainer.table, trainer.labels)
    rows = dict.fromkeys(tuple(trainer.table.row(k).values()) for k in sorted(trainer.shown))
    labels = net.predict(np.array(list(rows), object).reshape(len(rows), len(net.names)))
    evidence = Evidence(names=net.names, rows=tuple(rows), labels=tuple(labels.tolist()))
    return Answer(False, "z3 shows that no weights give these rows their labels", evidence=evidence)


def _with_own_numbers(net: Network, architecture: Architecture) -> Network:
    """The first guess. Units are matched by name, or if none is shared, from the last down."""
    ours, theirs = ([unit.name for unit in each.units][::-1] for each in (net, architecture))
    names = {} if set(ours) & set(theirs) else dict(zip(ours, theirs, strict=False))
    units = [renamed(unit, names) for unit in net.units]
    return architecture.filled({unit.name: unit for unit in units})


def _first_rows(net: Network, *, is_boolean: bool) -> Table:
    if is_boolean and len(net.inputs) <= _WHOLE_TABLE:
        return cube_table(net.names)
    random = np.random.default_rng(0)
    rows = random.integers(2, size=(256, len(net.inputs)))
    # Counterexamples creep along a boundary, and would never get far from it.
    far = random.choice([-1, 1], rows.shape) * (10 ** random.uniform(0, 3, rows.shape)).astype(int)
    is_number = np.array([each.type != "boolean" for each in net.inputs], np.bool_)
    return as_table(np.where(is_number & (random.random(rows.shape) < 0.5), far, rows), net.names)


def _as_table(row: Mapping[str, Fraction]) -> Table:
    return as_table(np.array([list(row.values())], object), list(row))


def _fixed(net: Network) -> Network:
    if isinstance(net, Architecture):
        raise InvalidInput("expected a network with numbers, not an architecture")
    return net
