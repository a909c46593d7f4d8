"""Questions about all that an architecture can compute."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise
from numbers import Integral

import numpy as np

from npn.data.table import Bits, Indices, cube, cube_table, place_values
from npn.deadline import check_time, time_limit
from npn.decide.answer import Answer, check_is_net, check_same_inputs
from npn.decide.nets import equivalent, member
from npn.errors import InternalError, InvalidInput
from npn.model.network.architecture import (
    Architecture,
    OpenUnit,
    as_architecture,
    open_units,
    sources_of,
)
from npn.model.network.network import Network, evaluate, used_inputs, used_units
from npn.model.units import Unit
from npn.training import wirings

MAX_INPUTS = 12
_MAX_ORBIT = 4000


def contains(
    first: Architecture | Network, second: Architecture | Network, *, timeout: float | None = None
) -> Answer:
    """NET ARCHITECTURE (NON)CONTAINMENT: can the first compute all that the second can?

    Args:
        first: An architecture. A network counts as one without open units.
        second: Another, with the same inputs. If it has open units, those inputs must be boolean
            and at most 12, unless it is plainly a part of the first.
        timeout: The most seconds to spend.

    Returns:
        For a no, a net of the second that the first lacks is the answer's `network`, and rows that
        show this are its `evidence`.

    Raises:
        Undecided: The time ran out, or `member` gave up.
        InvalidInput: The inputs differ, or are past those limits.
    """
    check_same_inputs(first, second)
    with time_limit(timeout):
        lacking = _lacking(as_architecture(first), as_architecture(second))
    if lacking is None:
        return Answer(True, "the first computes every function of the second")
    return replace(lacking, reason="the second computes this function, and the first cannot")


def same_power(
    first: Architecture | Network, second: Architecture | Network, *, timeout: float | None = None
) -> Answer:
    """NET ARCHITECTURE (IN)EQUIVALENCE: do both compute the same functions?

    This is `contains` both ways round, and has its limits.

    Args:
        first: An architecture. A network counts as one without open units.
        second: Another, with the same inputs.
        timeout: The most seconds to spend.

    Returns:
        For a no, a net that one has and the other lacks is the answer's `network`.

    Raises:
        Undecided: The time ran out, or `member` gave up.
        InvalidInput: The inputs differ, or are past the limits.
    """
    with time_limit(timeout):
        forwards = contains(first, second)
        if not forwards:
            return forwards
        backwards = contains(second, first)
    if not backwards:
        return replace(backwards, reason="the first computes this function, and the second cannot")
    return Answer(True, "each computes every function of the other")


def shrinkable(net: Architecture | Network, units: int, *, timeout: float | None = None) -> Answer:
    """OPTIMAL EQUIVALENT NET, and OPTIMAL NET ARCHITECTURE: are this many units enough?

    Args:
        net: A network; or an architecture, all of whose functions must then be computed, within
            the limits of `contains`.
        units: The most units, which may be wired in any way. For a network it may be 0, which asks
            whether the net equals one of its inputs.
        timeout: The most seconds to spend.

    Returns:
        For a network, a yes has the smaller net as the answer's `network`. For an architecture, a
        no has a function that needs more units there.

    Raises:
        Undecided: The time ran out, or `member` gave up.
        InvalidInput: The number of units is out of range, or the inputs are past the limits.
    """
    check_is_net(net)
    if not isinstance(units, Integral) or units < 0:
        raise InvalidInput(f"the number of units must be 0 or more, not {units!r}")
    architecture = as_architecture(net)
    is_open = bool(open_units(architecture))
    filled = architecture.filled({})
    used = used_units(filled)
    if len(used) <= units:
        itself = None if is_open else Network(net.inputs, used, net.output)
        noun = "unit" if len(used) == 1 else "units"
        return Answer(True, f"it uses only {len(used)} {noun} as it is", network=itself)
    if units > wirings.MAX_UNITS or (is_open and units == 0):
        raise InvalidInput(f"the number of units must be from 1 to {wirings.MAX_UNITS}")
    with time_limit(timeout):
        if units == 0:
            return _is_an_input(filled)
        any_wiring = wirings.fully_connected(net.inputs, units)
        if not is_open:
            return member(filled, any_wiring)
        lacking = _lacking(any_wiring, architecture)
    if lacking is None:
        return Answer(True, f"{units} fully connected units compute all its functions")
    return replace(lacking, reason=f"it computes this function, which needs over {units} units")


def _is_an_input(net: Network) -> Answer:
    for each in used_inputs(net):
        if each.type == "boolean":
            bare = Network(net.inputs, [], each.name)
            if equivalent(net, bare):
                return Answer(True, "the net equals one of its inputs", network=bare)
    return Answer(False, "the net equals none of its inputs")


def _lacking(larger: Architecture, smaller: Architecture) -> Answer | None:
    """A no with a function of `smaller` that `larger` lacks, or `None` if it lacks none.

    z3 is asked for one new function of `smaller` after another. Each that `larger` has is excluded,
    together with its mirror images, which `larger` must have too.
    """
    if not open_units(smaller):
        only_net = smaller.filled({})
        answer = member(only_net, larger)
        return None if answer else replace(answer, network=only_net)
    if _is_part_of(smaller, larger):
        return None
    _check_enumerable(smaller)
    from npn.training.functions import Functions

    table = cube_table(larger.names)
    of_larger, of_smaller = Functions(larger, table), Functions(smaller, table)
    symmetries = list(_symmetries(larger))
    while (network := of_smaller.any_other()) is not None:
        truth_table = evaluate(network, table)
        if truth_table not in of_larger:
            network = of_smaller.simplest(network)
            answer = member(network, larger)  # for its evidence, and as a second opinion
            if answer:
                raise InternalError("two searches disagree about a function")
            return replace(answer, network=network)
        of_smaller.exclude(_orbit(truth_table, symmetries))
    return None


def _is_part_of(smaller: Architecture, larger: Architecture) -> bool:
    """Whether, unit by unit of the same name, `larger` has the same numbers or more freedom."""
    by_name = {unit.name: unit for unit in larger.units}

    def has_room_for(unit: Unit | OpenUnit) -> bool:
        place = by_name.get(unit.name)
        if isinstance(place, OpenUnit):
            return set(sources_of(unit)) <= set(place.sources)
        return place == unit

    return smaller.output == larger.output and all(map(has_room_for, smaller.units))


def _check_enumerable(architecture: Architecture) -> None:
    for each in architecture.inputs:
        if each.type != "boolean":
            raise InvalidInput(
                f"comparing open architectures is unsupported over {each.type} inputs, "
                f"such as {each.name!r}; they must be boolean"
            )
    if len(architecture.inputs) > MAX_INPUTS:
        raise InvalidInput(f"open architectures can be compared on at most {MAX_INPUTS} inputs")


def _symmetries(architecture: Architecture) -> Iterator[Indices]:
    """Reorderings of a truth table's rows that keep it a function of the architecture.

    An input that only open units read can be negated, since they can make up for that. And two such
    inputs with the same readers can be swapped.
    """
    size = len(architecture.inputs)
    rows, places = cube(size), place_values(size)
    open_names = {unit.name for unit in open_units(architecture)}
    with_readers: dict[frozenset[str], list[int]] = defaultdict(list)
    for k, name in enumerate(architecture.names):
        readers = frozenset(unit.name for unit in architecture.units if name in sources_of(unit))
        if readers <= open_names and name != architecture.output:
            with_readers[readers].append(k)
            yield np.arange(len(rows)) ^ places[k]
    for alike in with_readers.values():
        for j, k in pairwise(alike):
            swapped = places.copy()
            swapped[j], swapped[k] = places[k], places[j]
            yield rows @ swapped


def _orbit(truth_table: Bits, symmetries: Sequence[Indices]) -> list[Bits]:
    """The truth tables that the symmetries lead to from this one, or `_MAX_ORBIT` of them."""
    found, seen = [truth_table], {truth_table.tobytes()}
    for each in found:  # it grows meanwhile, which makes this a breadth-first search
        check_time()
        for symmetry in symmetries:
            image = each[symmetry]
            if image.tobytes() not in seen and len(found) < _MAX_ORBIT:
                seen.add(image.tobytes())
                found.append(image)
    return found
