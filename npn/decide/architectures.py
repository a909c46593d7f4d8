"""Questions about all that an architecture can compute."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise
from numbers import Integral

import numpy as np

from npn.data.table import Bits, Indices, cube, cube_table
from npn.deadline import check_time, time_limit
from npn.decide.answer import Answer, check_same_inputs
from npn.decide.nets import equivalent, member
from npn.errors import InvalidInput, Undecided
from npn.network.architecture import Architecture, as_architecture, open_units, sources_of
from npn.network.model import Network, evaluate, used_inputs, used_units
from npn.network.parts import Unit
from npn.training import wirings

MAX_INPUTS = 12
_MAX_ORBIT = 4000

Either = Architecture | Network


def contains(first: Either, second: Either, *, timeout: float | None = None) -> Answer:
    """NET ARCHITECTURE (NON)CONTAINMENT: can the first compute all that the second can?"""
    check_same_inputs(first, second)
    with time_limit(timeout):
        lacking = _lacking(as_architecture(first), as_architecture(second))
    if lacking is None:
        return Answer(True, "the first computes every function of the second")
    return replace(lacking, reason="the second computes this function, and the first cannot")


def same_power(first: Either, second: Either, *, timeout: float | None = None) -> Answer:
    """NET ARCHITECTURE (IN)EQUIVALENCE: do both compute the same functions?"""
    with time_limit(timeout):
        if not (answer := contains(first, second)):
            return answer
        if not (answer := contains(second, first)):
            return replace(answer, reason="the first computes this function, and the second cannot")
    return Answer(True, "each computes every function of the other")


def shrinkable(net: Either, units: int, *, timeout: float | None = None) -> Answer:
    """OPTIMAL EQUIVALENT NET, and OPTIMAL NET ARCHITECTURE: are this many units enough?"""
    check_same_inputs(net, net)
    if not isinstance(units, Integral) or units < 0:
        raise InvalidInput(f"the number of units must be 0 or more, not {units!r}")
    architecture = as_architecture(net)
    filled, is_open = architecture.filled({}), bool(open_units(architecture))
    if len(used := used_units(filled)) <= units:
        itself = None if is_open else Network(net.inputs, used, net.output)
        return Answer(True, f"it uses only {len(used)} units as it is", network=itself)
    if units > wirings.MAX_UNITS or (is_open and not units):
        raise InvalidInput(f"the number of units must be from 1 to {wirings.MAX_UNITS}")
    with time_limit(timeout):
        if not units:
            return _is_an_input(filled)
        if not is_open:
            return member(filled, wirings.fully_connected(net.inputs, units))
        lacking = _lacking(wirings.fully_connected(net.inputs, units), architecture)
    if lacking is None:
        return Answer(True, f"{units} fully connected units compute all its functions")
    return replace(lacking, reason=f"it computes this function, which needs over {units} units")


def _is_an_input(net: Network) -> Answer:
    for each in used_inputs(net):
        if each.type == "boolean" and equivalent(net, bare := Network(net.inputs, [], each.name)):
            return Answer(True, "the net equals one of its inputs", network=bare)
    return Answer(False, "the net equals none of its inputs")


def _lacking(larger: Architecture, smaller: Architecture) -> Answer | None:
    """Ask z3 for one new function of `smaller` after another, until `larger` lacks one."""
    if not open_units(smaller):
        answer = member(only := smaller.filled({}), larger)
        return None if answer else replace(answer, network=only)
    if _is_part_of(smaller, larger):
        return None
    _check_enumerable(smaller)
    from npn.training.functions import Functions

    table = cube_table(larger.names)
    ours, theirs = Functions(larger, table), Functions(smaller, table)
    moves = list(_symmetries(larger))
    while (network := theirs.any_other()) is not None:
        if not ours.include(function := evaluate(network, table)):
            network = theirs.simplest(network)
            if answer := member(network, larger):
                raise Undecided("two searches disagree about a function; this is a bug in npn")
            return replace(answer, network=network)
        theirs.exclude(_orbit(function, moves))
    return None


def _is_part_of(smaller: Architecture, larger: Architecture) -> bool:
    """Whether, unit by unit of the same name, `larger` has the same numbers or more freedom."""
    ours = {unit.name: unit for unit in larger.units}

    def has_room(name: str, sources: set[str]) -> bool:
        return (
            name in ours
            and not isinstance(ours[name], Unit)
            and sources <= {*sources_of(ours[name])}
        )

    return smaller.output == larger.output and all(
        ours.get(unit.name) == unit or has_room(unit.name, set(sources_of(unit)))
        for unit in smaller.units
    )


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
    """Reorderings of a truth table that keep it computable: open units absorb each of them."""
    size = len(architecture.inputs)
    rows, places = cube(size), 1 << np.arange(size)[::-1]
    open_names = {unit.name for unit in open_units(architecture)}
    alike: dict[frozenset[str], list[int]] = {}
    for k, name in enumerate(architecture.names):
        readers = frozenset(u.name for u in architecture.units if name in sources_of(u))
        if readers <= open_names and name != architecture.output:
            alike.setdefault(readers, []).append(k)
            yield np.arange(2**size) ^ places[k]
    for a, b in (pair for group in alike.values() for pair in pairwise(group)):
        swapped = places.copy()
        swapped[[a, b]] = places[[b, a]]
        yield rows @ swapped


def _orbit(function: Bits, moves: list[Indices]) -> list[Bits]:
    found, seen = [function], {function.tobytes()}
    for each in found:
        check_time()
        for moved in (each[move] for move in moves):
            if moved.tobytes() not in seen and len(found) < _MAX_ORBIT:
                seen.add(moved.tobytes())
                found.append(moved)
    return found
