"""The gadgets of Theorem 9. A formula is any net over boolean inputs."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Sequence

from npn.data.table import require_columns
from npn.errors import InvalidInput
from npn.network.architecture import Architecture, OpenUnit, as_architecture
from npn.network.model import Network
from npn.network.parts import Input, Unit
from npn.network.tidy import renamed

# A gadget's own names start with "@". Its other units are prefixed, to keep them apart.
_ONE = Unit("@one", {}, 0)
_CHOSEN = "@chosen "


def formula_net(clauses: Iterable[Iterable[int]], variables: int) -> Network:
    """Part 1: a net for clauses as in DIMACS, where -3 is "not x3". Its inputs are x1, x2, ...

    A row on which it gives 1 is a satisfying assignment.
    """
    units: list[Unit] = []
    for literals in map(set, clauses):
        if unknown := [k for k in literals if abs(k) not in range(1, variables + 1)]:
            raise InvalidInput(f"the literal {unknown[0]} is none of 1 to {variables}, or minus it")
        if not any(-literal in literals for literal in literals):
            weights = {f"x{abs(k)}": 1 if k > 0 else -1 for k in sorted(literals, key=abs)}
            units.append(Unit(f"clause{len(units) + 1}", weights, 1 - sum(k < 0 for k in literals)))
    everything = Unit("all", {unit.name: 1 for unit in units}, len(units))
    return Network(_bits(f"x{k + 1}" for k in range(variables)), [*units, everything], "all")


def shrinking_gadget(net: Network) -> Network:
    """Parts 3 and 7: `net` AND (u XOR v), which one unit computes just if `net` is zero.

    A row on which the gadget gives 1, without its last two bits, is one on which `net` does.
    """
    _check_names(net)
    units = [
        Unit("@both", {"@u": 1, "@v": 1}, 2),
        Unit("@output", {net.output: 1, "@u": 1, "@v": 1, "@both": -2}, 2),
    ]
    return Network([*net.inputs, *_bits(["@u", "@v"])], [*net.units, *units], "@output")


def membership_gadget(formula: Network, exists: Collection[str]) -> tuple[Network, Architecture]:
    """Part 4: the constant 1, and an architecture that can compute it just if some values of
    `exists` make the formula true for all values of the rest. `assignment_in` maps back.
    """
    rest = _others(formula, exists)
    units = [_ONE, *_constants(exists), *_reading_constants(formula, exists)]
    output = _CHOSEN + formula.output if formula.output in exists else formula.output
    return Network(rest, [_ONE], _ONE.name), Architecture(rest, units, output)


def noncontainment_gadget(
    formula: Network, exists: Collection[str], for_all: Collection[str]
) -> tuple[Architecture, Architecture]:
    """Part 5: the second lacks a function of the first just if, for some values of `exists` and all
    of `for_all`, some values of the rest make the formula true. `assignment_in` maps back.

    The first gives 1 where the inputs `exists` equal its constants; the second, where the formula
    is false as well.
    """
    require_columns(formula.names, exists)
    if both := set(exists) & set(for_all):
        raise InvalidInput(f"{min(both)!r} cannot be quantified twice")
    inputs, matching = _others(formula, for_all), list[Unit | OpenUnit]([_ONE, *_constants(exists)])
    bounds = [
        Unit(f"@{sign:+} {x}", {x: sign, _CHOSEN + x: -sign}, 0) for x in exists for sign in (1, -1)
    ]
    matching += [*bounds, Unit("@equal", {unit.name: 1 for unit in bounds}, len(bounds))]
    output = _CHOSEN + formula.output if formula.output in for_all else formula.output
    falsifying = [*_constants(for_all), *_reading_constants(formula, for_all)]
    falsifying.append(Unit("@output", {"@equal": 1, output: -1}, 1))
    first = Architecture(inputs, matching, "@equal")
    return first, Architecture(inputs, [*matching, *falsifying], "@output")


def union_gadget(first: Architecture | Network, second: Architecture | Network) -> Architecture:
    """Part 6: computes the functions of both, so it has the power of `second` just if that contains
    `first`. A function that only the union has is one of `first`.
    """
    if set(first.inputs) != set(second.inputs):
        raise InvalidInput("the architectures must have the same inputs")
    units: list[Unit | OpenUnit] = [_ONE, OpenUnit("@choice", [_ONE.name])]
    for tag, sign, part in (("@1", 1, as_architecture(first)), ("@2", -1, as_architecture(second))):
        names = {unit.name: f"{tag} {unit.name}" for unit in part.units}
        units += [
            renamed(unit, names)
            if isinstance(unit, Unit)
            else OpenUnit(names[unit.name], [names.get(s, s) for s in unit.sources])
            for unit in part.units
        ]
        units.append(
            Unit(tag, {names.get(part.output, part.output): 1, "@choice": sign}, 1 + (sign > 0))
        )
    return Architecture(first.inputs, [*units, Unit("@union", {"@1": 1, "@2": 1}, 1)], "@union")


def assignment_in(net: Network) -> dict[str, int]:
    """The values that the open constants of a gadget were given."""
    return {
        unit.name.removeprefix(_CHOSEN): int(unit.fires({_ONE.name: 1}))
        for unit in net.units
        if unit.name.startswith(_CHOSEN)
    }


def _bits(names: Iterable[str]) -> list[Input]:
    return [Input(name, "boolean") for name in names]


def _check_names(net: Network) -> None:
    for name in [*net.names, *(unit.name for unit in net.units)]:
        if name.startswith("@"):
            raise InvalidInput(
                f"names that start with @ are the gadget's own, but there is {name!r}"
            )


def _others(formula: Network, quantified: Collection[str]) -> list[Input]:
    _check_names(formula)
    require_columns(formula.names, quantified)
    if any(each.type != "boolean" for each in formula.inputs):
        raise InvalidInput("a formula's inputs are boolean")
    return [each for each in formula.inputs if each.name not in quantified]


def _constants(names: Iterable[str]) -> list[Unit | OpenUnit]:
    """Fed a raw input, they would be no constants (lv.theorem-9.4.raw)."""
    return [OpenUnit(_CHOSEN + name, [_ONE.name]) for name in names]


def _reading_constants(formula: Network, names: Collection[str]) -> Sequence[Unit]:
    return [renamed(unit, {name: _CHOSEN + name for name in names}) for unit in formula.units]
