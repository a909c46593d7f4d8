"""Learning a boolean target on all its rows: by z3's counterexamples, or by asking about each."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np

from npn.data.codes import WideRows
from npn.data.table import Table, cube_table
from npn.deadline import time_limit
from npn.errors import InternalError, InvalidInput
from npn.learner.events import ignore
from npn.learner.frugal.loop import Frugal
from npn.learner.problem import Observer
from npn.learner.run import NO_LIMITS, Limits, Result, check_size, learn_table
from npn.model.model import Model
from npn.model.network.network import Network
from npn.model.network.tidy import numbered
from npn.model.units import Input
from npn.model.written import model_of
from npn.oracles.black_box import BlackBox
from npn.oracles.choice import model_oracle
from npn.oracles.handover import AS_THEY_ARE, Handover
from npn.oracles.identity import Identity, of_object
from npn.oracles.shared import SharedQueries

MAX_ENUMERATED = 20
_FIRST_ROWS = 512


def learn_exactly(
    target: Network, *, max_queries: int | None = None, timeout: float | None = None
) -> Result:
    """Find a nonoverlapping network that equals `target` on every row of bits.

    It needs no sample: z3 finds a row on which the two differ, until it shows that there is none.

    Args:
        target: Any network over boolean inputs, such as one from `load_circuit`. It may overlap.
        max_queries: The most rows on which the learner may evaluate the target.
        timeout: The most seconds to spend.

    Returns:
        A result with the guarantee `"exact"`.

    Raises:
        NotRepresentable: No nonoverlapping network equals the target.
        Undecided: The queries or the time ran out.
        InvalidInput: An input is not boolean.

    Example:
        A majority of three, written as an OR of ANDs, is one unit:

        >>> import npn
        >>> inputs = [npn.Input(name, "boolean") for name in "abc"]
        >>> ands = [npn.Unit(x + y, {x: 1, y: 1}, 2) for x, y in ("ab", "ac", "bc")]
        >>> either = npn.Unit("either", {"ab": 1, "ac": 1, "bc": 1}, 1)
        >>> result = npn.learn_exactly(npn.Network(inputs, [*ands, either], "either"))
        >>> print(result.network)
        u1 = a + b + c >= 2
        output: u1
    """
    limits = Limits(max_queries=max_queries, timeout=timeout)
    return learn_model(model_of(target), limits, identity=of_object(target))


def learn_model(
    target: Model,
    limits: Limits = NO_LIMITS,
    observer: Observer = ignore,
    identity: Identity | None = None,
    shared: SharedQueries | None = None,
) -> Result:
    """`learn_exactly` for any model that gives a truth, with a cache and an observer.

    One output of a circuit may ask through queries that are `shared` with the others.
    """
    from npn.inspection.equality import Equality

    check_boolean(target.schema.inputs)
    # One output of a circuit may read few of its inputs. A sample needs a column, though.
    trimmed = target.over(list(target.schema_read.fields.values()) or target.fields[:1])
    check_size(_FIRST_ROWS, len(trimmed.fields))
    equality = Equality(trimmed)

    def teacher(network: Network) -> WideRows | None:
        row = equality.difference(model_of(network))
        # Each column of the sample has both bits, so a bit is its own code.
        return None if row is None else np.array([list(row.values())], np.uint8)

    black_box = model_oracle(trimmed, None).black_box
    if shared is None:
        sample = _first_rows(trimmed.names)
    else:
        whole = _first_rows(target.names)
        sample, black_box = whole.select(trimmed.names), shared.of(black_box, trimmed.names, whole)
    with time_limit(limits.timeout):
        result = learn_table(
            sample,
            black_box,
            identity=identity,
            method=Frugal(teacher=teacher),
            limits=limits,
            observer=observer,
        )
        if equality.difference(model_of(result.network)) is not None:
            raise InternalError("the simplified network failed its final check")
    # An input that was left out may have the name of a new unit.
    network = numbered(target.schema.inputs, result.network.units, result.network.output)
    return replace(
        result, network=replace(network, origin=result.network.origin), guarantee="exact"
    )


def _first_rows(names: Sequence[str]) -> Table:
    """Random rows of bits, from all zeros to all ones, with every other one uniform.

    Uniform rows alone would not do, since a wide AND or OR is constant on nearly all of them.
    """
    share_of_ones = np.clip(np.linspace(-0.01, 1.01, _FIRST_ROWS), 0, 1)
    share_of_ones[1:-1:2] = 0.5
    columns = np.random.default_rng(0).random((len(names), _FIRST_ROWS)) < share_of_ones
    return Table(dict(zip(names, columns, strict=True)), _FIRST_ROWS)


def learn_by_enumeration(
    names: Sequence[str],
    black_box: BlackBox,
    limits: Limits,
    observer: Observer,
    handover: Handover = AS_THEY_ARE,
    identity: Identity | None = None,
) -> Result:
    """Learn a black box that z3 cannot look into, with every row of bits for the sample."""
    if len(names) > MAX_ENUMERATED:
        raise InvalidInput(
            f"queries alone can settle a black box of at most {MAX_ENUMERATED} boolean inputs, "
            f"not {len(names)}; give it as a network or a circuit"
        )
    handover = handover.for_other_rows()
    result = learn_table(
        cube_table(names),
        black_box,
        identity=identity,
        handover=handover,
        limits=limits,
        observer=observer,
    )
    return replace(result, guarantee="exact")


def check_boolean(inputs: Iterable[Input]) -> None:
    for each in inputs:
        if each.type != "boolean":
            raise InvalidInput(
                f"exact learning needs boolean inputs, but {each.name!r} is {each.type}"
            )
