"""The gadgets of Theorem 9. A formula is any net over boolean inputs.

A quantified variable becomes an *open constant*: an open unit that reads only the constant 1, so
that filling in the architecture chooses a value for it. A gadget's own names start with "@", which
the names of a formula must therefore not.
"""

from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping

from npn.data.table import require_columns
from npn.errors import InvalidInput
from npn.network.architecture import Architecture, OpenUnit
from npn.network.model import Network
from npn.network.parts import Input, Unit, boolean_inputs, constant_unit
from npn.network.tidy import renamed

_ONE = constant_unit("@one", fires=True)
_CHOSEN = "@chosen "  # with a variable's name after it, the name of its open constant


def formula_net(clauses: Iterable[Iterable[int]], variables: int) -> Network:
    """Part 1: reduce satisfiability of clauses to `npn.decide.nonzero`.

    Args:
        clauses: Each is an OR of literals as in DIMACS, where 3 is x3 and -3 is its negation.
        variables: The number of inputs, which are x1, x2, ...

    Returns:
        A net that gives 1 on just the satisfying assignments.

    Raises:
        InvalidInput: A literal is 0, or beyond `variables`.

    Example:
        >>> import npn
        >>> net = npn.reductions.formula_net([[1, 2], [-1]], variables=2)
        >>> print(net)
        clause1 = x1 + x2 >= 1
        clause2 = x1 <= 0
        all = clause1 + clause2 >= 2
        output: all
        >>> npn.decide.nonzero(net).row
        {'x1': Fraction(0, 1), 'x2': Fraction(1, 1)}
    """
    units: list[Unit] = []
    for literals in map(set, clauses):
        for literal in literals:
            if abs(literal) not in range(1, variables + 1):
                raise InvalidInput(
                    f"the literal {literal} is none of 1 to {variables}, or minus it"
                )
        if any(-literal in literals for literal in literals):  # it always holds
            continue
        weights = {f"x{abs(k)}": 1 if k > 0 else -1 for k in sorted(literals, key=abs)}
        negations = sum(literal < 0 for literal in literals)
        units.append(Unit(f"clause{len(units) + 1}", weights, 1 - negations))
    inputs = boolean_inputs(f"x{k}" for k in range(1, variables + 1))
    return Network(inputs, [*units, _and_of("all", units)], "all")


def shrinking_gadget(net: Network) -> Network:
    """Parts 3 and 7: reduce NON-ZERO NET to `npn.decide.shrinkable` with one unit.

    Args:
        net: Any network.

    Returns:
        `net` AND (u XOR v), over two more bits. One unit computes that just if `net` is always 0.
        A row on which it gives 1 is, without those two bits, one on which `net` does.

    Raises:
        InvalidInput: A name in the net starts with "@".
    """
    _check_names(net)
    units = [
        Unit("@both", {"@u": 1, "@v": 1}, 2),
        Unit("@output", {net.output: 1, "@u": 1, "@v": 1, "@both": -2}, 2),
    ]
    return Network([*net.inputs, *boolean_inputs(["@u", "@v"])], [*net.units, *units], "@output")


def membership_gadget(formula: Network, exists: Collection[str]) -> tuple[Network, Architecture]:
    """Part 4: reduce "there exist x such that for all y" to `npn.decide.member`.

    Args:
        formula: A network over boolean inputs.
        exists: The names of the inputs x. The others are y.

    Returns:
        The constant 1, and an architecture that can compute it just if some values of x make the
        formula true for all values of y. `assignment_in` reads them off the answer's network.

    Raises:
        InvalidInput: An input is not boolean, or a name is unknown or starts with "@".

    Example:
        Is there an x1 such that, for all x2, (x1 OR x2) AND (x1 OR NOT x2)?

        >>> from npn import decide, reductions
        >>> formula = reductions.formula_net([[1, 2], [1, -2]], variables=2)
        >>> answer = decide.member(*reductions.membership_gadget(formula, ["x1"]))
        >>> answer.holds, reductions.assignment_in(answer.network)
        (True, {'x1': 1})
    """
    inputs = _inputs_but(formula, exists)
    units, output = _on_open_constants(formula, exists)
    return Network(inputs, [_ONE], _ONE.name), Architecture(inputs, [_ONE, *units], output)


def noncontainment_gadget(
    formula: Network, exists: Collection[str], for_all: Collection[str]
) -> tuple[Architecture, Architecture]:
    """Part 5: reduce "there exist x such that for all y there exist z" to `npn.decide.contains`.

    Args:
        formula: A network over boolean inputs.
        exists: The names of the inputs x.
        for_all: The names of the inputs y. The others are z.

    Returns:
        Two architectures. The first gives 1 where x equals its open constants. The second gives 1
        where, besides, the formula is false with its own constants for y. So the second lacks a
        function of the first just if the statement holds. `assignment_in` reads x off it.

    Raises:
        InvalidInput: An input is not boolean, or a name is unknown, repeated or starts with "@".
    """
    require_columns(formula.names, exists)
    twice = set(exists) & set(for_all)
    if twice:
        raise InvalidInput(f"{min(twice)!r} cannot be quantified twice")
    inputs = _inputs_but(formula, for_all)
    # An input equals its constant if it is both at least and at most that.
    bounds = [
        Unit(f"@{sign:+} {x}", {x: sign, _CHOSEN + x: -sign}, 0) for x in exists for sign in (1, -1)
    ]
    matching: list[Unit | OpenUnit]
    matching = [_ONE, *_open_constants(exists), *bounds, _and_of("@equal", bounds)]
    formula_units, formula_output = _on_open_constants(formula, for_all)
    equal_and_false = Unit("@output", {"@equal": 1, formula_output: -1}, 1)
    return (
        Architecture(inputs, matching, "@equal"),
        Architecture(inputs, [*matching, *formula_units, equal_and_false], "@output"),
    )


def union_gadget(first: Architecture | Network, second: Architecture | Network) -> Architecture:
    """Part 6: reduce `npn.decide.contains` to `npn.decide.same_power`.

    Args:
        first: An architecture. A network counts as one without open units.
        second: Another, with the same inputs.

    Returns:
        An architecture that computes the functions of both, with an open constant to choose between
        them. It has the same power as `second` just if that contains `first`. A function that only
        the union has is one of `first`.

    Raises:
        InvalidInput: The inputs differ.
    """
    if set(first.inputs) != set(second.inputs):
        raise InvalidInput("the architectures must have the same inputs")
    first_units, first_output = _tagged(first, "@1")
    second_units, second_output = _tagged(second, "@2")
    units: list[Unit | OpenUnit] = [
        _ONE,
        OpenUnit("@choice", [_ONE.name]),
        *first_units,
        Unit("@1", {first_output: 1, "@choice": 1}, 2),
        *second_units,
        Unit("@2", {second_output: 1, "@choice": -1}, 1),
        Unit("@union", {"@1": 1, "@2": 1}, 1),
    ]
    return Architecture(first.inputs, units, "@union")


def assignment_in(net: Network) -> dict[str, int]:
    """The way back for parts 4 and 5: the values that a gadget's open constants were given.

    Args:
        net: The `network` of an answer about a `membership_gadget` or a `noncontainment_gadget`.

    Returns:
        0 or 1 for each of the quantified variables, by its name.
    """
    return {
        unit.name.removeprefix(_CHOSEN): int(unit.fires({_ONE.name: 1}))
        for unit in net.units
        if unit.name.startswith(_CHOSEN)
    }


def _and_of(name: str, units: Collection[Unit]) -> Unit:
    return Unit(name, {unit.name: 1 for unit in units}, len(units))


def _check_names(net: Network) -> None:
    for name in [*net.names, *(unit.name for unit in net.units)]:
        if name.startswith("@"):
            raise InvalidInput(
                f"names that start with @ are the gadget's own, but there is {name!r}"
            )


def _inputs_but(formula: Network, quantified: Collection[str]) -> list[Input]:
    """The formula's other inputs, once it has been checked."""
    _check_names(formula)
    require_columns(formula.names, quantified)
    if any(each.type != "boolean" for each in formula.inputs):
        raise InvalidInput("a formula's inputs are boolean")
    return [each for each in formula.inputs if each.name not in quantified]


def _open_constants(variables: Iterable[str]) -> list[OpenUnit]:
    # Fed a raw input, they would be no constants (lv.theorem-9.4.raw).
    return [OpenUnit(_CHOSEN + variable, [_ONE.name]) for variable in variables]


def _on_open_constants(
    formula: Network, variables: Collection[str]
) -> tuple[list[Unit | OpenUnit], str]:
    """The formula's units and output, with open constants in the place of these variables."""
    names = {variable: _CHOSEN + variable for variable in variables}
    units = [renamed(unit, names) for unit in formula.units]
    return [*_open_constants(variables), *units], names.get(formula.output, formula.output)


def _tagged(net: Architecture | Network, tag: str) -> tuple[list[Unit | OpenUnit], str]:
    """The net's units and output, with a tag before each unit's name to keep two nets apart."""
    names = {unit.name: f"{tag} {unit.name}" for unit in net.units}
    return [_renamed(unit, names) for unit in net.units], names.get(net.output, net.output)


def _renamed(unit: Unit | OpenUnit, names: Mapping[str, str]) -> Unit | OpenUnit:
    if isinstance(unit, Unit):
        return renamed(unit, names)
    return OpenUnit(names[unit.name], [names.get(source, source) for source in unit.sources])
