"""The gadgets of Theorem 9. A formula is any net over boolean inputs.

A quantified variable becomes an *open constant*: an open unit that reads only the constant 1, so
that filling in the architecture chooses a value for it. A gadget's own names start with a
*mark*: "@", or as many of those as it takes to set them apart from the names that it is given.
"""

from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping

from npn.data.table import require_columns
from npn.errors import InvalidInput
from npn.model.network.architecture import Architecture, OpenUnit
from npn.model.network.network import Network
from npn.model.network.tidy import renamed
from npn.model.units import Input, Unit, boolean_inputs, constant_unit

_CHOSEN = "chosen "  # between the mark and a variable's name, in the name of its open constant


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
    """
    mark = _new_mark(net)
    u, v = f"{mark}u", f"{mark}v"
    both = Unit(f"{mark}both", {u: 1, v: 1}, 2)
    output = Unit(f"{mark}output", {net.output: 1, u: 1, v: 1, both.name: -2}, 2)
    return Network([*net.inputs, *boolean_inputs([u, v])], [*net.units, both, output], output.name)


def membership_gadget(formula: Network, exists: Collection[str]) -> tuple[Network, Architecture]:
    """Part 4: reduce "there exist x such that for all y" to `npn.decide.member`.

    Args:
        formula: A network over boolean inputs.
        exists: The names of the inputs x. The others are y.

    Returns:
        The constant 1, and an architecture that can compute it just if some values of x make the
        formula true for all values of y. `assignment_in` reads them off the answer's network.

    Raises:
        InvalidInput: An input is not boolean, or a name is unknown.

    Example:
        Is there an x1 such that, for all x2, (x1 OR x2) AND (x1 OR NOT x2)?

        >>> from npn import decide, reductions
        >>> formula = reductions.formula_net([[1, 2], [1, -2]], variables=2)
        >>> answer = decide.member(*reductions.membership_gadget(formula, ["x1"]))
        >>> answer.holds, reductions.assignment_in(answer.network)
        (True, {'x1': 1})
    """
    inputs = _inputs_but(formula, exists)
    mark = _new_mark(formula)
    one = _one(mark)
    units, output = _on_open_constants(formula, exists, mark)
    return Network(inputs, [one], one.name), Architecture(inputs, [one, *units], output)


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
        InvalidInput: An input is not boolean, or a name is unknown or repeated.
    """
    require_columns(formula.names, exists)
    twice = set(exists) & set(for_all)
    if twice:
        raise InvalidInput(f"{min(twice)!r} cannot be quantified twice")
    inputs = _inputs_but(formula, for_all)
    mark = _new_mark(formula)
    # An input equals its constant if it is both at least and at most that.
    bounds = [
        Unit(f"{mark}{sign:+} {x}", {x: sign, mark + _CHOSEN + x: -sign}, 0)
        for x in exists
        for sign in (1, -1)
    ]
    equal = _and_of(f"{mark}equal", bounds)
    matching: list[Unit | OpenUnit] = [_one(mark), *_open_constants(exists, mark), *bounds, equal]
    formula_units, formula_output = _on_open_constants(formula, for_all, mark)
    equal_and_false = Unit(f"{mark}output", {equal.name: 1, formula_output: -1}, 1)
    return (
        Architecture(inputs, matching, equal.name),
        Architecture(inputs, [*matching, *formula_units, equal_and_false], equal_and_false.name),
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
    mark = _new_mark(first)
    one, if_first, if_second = _one(mark), f"{mark}1", f"{mark}2"
    choice = OpenUnit(f"{mark}choice", [one.name])
    first_units, first_output = _tagged(first, if_first)
    second_units, second_output = _tagged(second, if_second)
    units: list[Unit | OpenUnit] = [
        one,
        choice,
        *first_units,
        Unit(if_first, {first_output: 1, choice.name: 1}, 2),
        *second_units,
        Unit(if_second, {second_output: 1, choice.name: -1}, 1),
        Unit(f"{mark}union", {if_first: 1, if_second: 1}, 1),
    ]
    return Architecture(first.inputs, units, units[-1].name)


def assignment_in(net: Network) -> dict[str, int]:
    """The way back for parts 4 and 5: the values that a gadget's open constants were given.

    Args:
        net: The `network` of an answer about a `membership_gadget` or a `noncontainment_gadget`.

    Returns:
        0 or 1 for each of the quantified variables, by its name.
    """
    mark = _longest_mark(net)
    return {
        unit.name.removeprefix(mark + _CHOSEN): int(unit.fires({_one(mark).name: 1}))
        for unit in net.units
        if unit.name.startswith(mark + _CHOSEN)
    }


def _and_of(name: str, units: Collection[Unit]) -> Unit:
    return Unit(name, {unit.name: 1 for unit in units}, len(units))


def _new_mark(net: Architecture | Network) -> str:
    """What a gadget's own names start with: more @ than any name of the net does."""
    return _longest_mark(net) + "@"


def _longest_mark(net: Architecture | Network) -> str:
    names = [*net.names, *(unit.name for unit in net.units)]
    return "@" * max(len(name) - len(name.lstrip("@")) for name in names)


def _one(mark: str) -> Unit:
    return constant_unit(f"{mark}one", fires=True)


def _inputs_but(formula: Network, quantified: Collection[str]) -> list[Input]:
    """The formula's other inputs, once it has been checked."""
    require_columns(formula.names, quantified)
    if any(each.type != "boolean" for each in formula.inputs):
        raise InvalidInput("a formula's inputs are boolean")
    return [each for each in formula.inputs if each.name not in quantified]


def _open_constants(variables: Iterable[str], mark: str) -> list[OpenUnit]:
    # Fed a raw input, they would be no constants (lv.theorem-9.4.raw).
    return [OpenUnit(mark + _CHOSEN + variable, [_one(mark).name]) for variable in variables]


def _on_open_constants(
    formula: Network, variables: Collection[str], mark: str
) -> tuple[list[Unit | OpenUnit], str]:
    """The formula's units and output, with open constants in the place of these variables."""
    names = {variable: mark + _CHOSEN + variable for variable in variables}
    units = [renamed(unit, names) for unit in formula.units]
    return [*_open_constants(variables, mark), *units], names.get(formula.output, formula.output)


def _tagged(net: Architecture | Network, tag: str) -> tuple[list[Unit | OpenUnit], str]:
    """The net's units and output, with a tag before each unit's name to keep two nets apart."""
    names = {unit.name: f"{tag} {unit.name}" for unit in net.units}
    return [_renamed(unit, names) for unit in net.units], names.get(net.output, net.output)


def _renamed(unit: Unit | OpenUnit, names: Mapping[str, str]) -> Unit | OpenUnit:
    if isinstance(unit, Unit):
        return renamed(unit, names)
    return OpenUnit(names[unit.name], [names.get(source, source) for source in unit.sources])
