"""Terms about one nonoverlapping network whose inputs range over [0, 1], or over {0, 1}."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cached_property
from operator import add
from typing import NamedTuple, NoReturn, TypeAlias

from npn.errors import InvalidInput
from npn_spec.language.base import (
    NUMBERS,
    Symbol,
    Term,
    fresh_name,
    inside_a_quantifier,
    node,
    subterms,
)
from npn_spec.language.logic import (
    FALSE,
    TRUE,
    Literal,
    Number,
    Operand,
    Truth,
    as_number,
    as_truth,
)
from npn_spec.language.naming import named


class Place(Term):
    """An input or a unit."""

    def __eq__(self, other: Place) -> Truth:  # type: ignore[override]
        if not isinstance(other, Place) or isinstance(other, Input) != isinstance(self, Input):
            raise InvalidInput("an input compares only with an input, and a unit with a unit")
        return Same(self, other)

    def __ne__(self, other: Place) -> Truth:  # type: ignore[override]
        return ~(self == other)

    def __hash__(self) -> int:
        raise InvalidInput("write [x, y], not {x, y}: a Python set would take them to differ")


class Input(Place):
    """One input of the network. It is boolean, or ranges over [0, 1]."""

    @cached_property
    def parent(self) -> Unit:
        """The unit that reads this input."""
        return Parent(self)

    @property
    def weight(self) -> Number:
        """The input's weight in its parent. As inputs span [0, 1], this is also its influence."""
        return Weight(self)

    def is_boolean(self) -> Truth:
        """Whether it takes only the values 0 and 1."""
        return IsBoolean(self)

    @named
    def is_sibling_of(self, other: Input) -> Truth:
        """Whether `other` is a different input with the same parent."""
        return (self != other) & (self.parent == other.parent)

    def lowest_common_ancestor(self, other: Input) -> Unit:
        """The lowest unit with this input and the `other` below it."""
        return Meeting(self, other)

    @named
    def is_most_influential(self) -> Truth:
        """Whether no sibling has a larger weight. Signs count, so this suits monotone networks."""
        return self.parent.children.all(lambda other: self.weight >= other.weight)


class Circuit:
    """What turns an assignment into a bit: a unit, a derived network, or another network."""

    def __call__(self, at: Assignment) -> Truth:
        """Whether it fires when the inputs have the values `at`."""
        return self._fires(at, _Changes())

    def _fires(self, at: Assignment, changes: _Changes) -> Truth:
        raise NotImplementedError

    def fixing(self, x: Input, value: Truth | Operand) -> Variant:
        """This network with the input `x` held at `value`, whatever an assignment says."""
        return Variant(lambda at, changes: self._fires(at.setting(x, value), changes))

    def dual(self) -> Variant:
        """The network that fires at `p` just when this one does not at `1 - p`."""

        def fires(at: Assignment, changes: _Changes) -> Truth:
            if any(changes):
                raise InvalidInput(
                    "a dual has no weights or thresholds of its own to change; "
                    "change them first, as in f.with_weight(x, 2).dual()"
                )
            return ~self(Opposite(at))

        return Variant(fires)

    def with_weight(self, of: Place, weight: Operand) -> Variant:
        """This network with another `weight` for the input or the unit that it is `of`."""
        return self._with(_Changes(weighted=(of,), weights=(as_number(weight),)))

    def with_threshold(self, of: Unit, threshold: Operand) -> Variant:
        """This network with another `threshold` for the unit that it is `of`."""
        return self._with(_Changes(shifted=(of,), thresholds=(as_number(threshold),)))

    def _with(self, change: _Changes) -> Variant:
        return Variant(lambda at, later: self._fires(at, change.then(later)))

    @named
    def is_justified(self, x: Input, *, by: Assignment) -> Truth:
        """Whether its output differs between `x` at 0 and at 1, with the rest as in `by`."""
        return self(by.setting(x, 1)) != self(by.setting(x, 0))


class _Changes(NamedTuple):
    """New numbers, as `FiresChanged` holds them."""

    weighted: tuple[Place, ...] = ()
    weights: tuple[Number, ...] = ()
    shifted: tuple[Unit, ...] = ()
    thresholds: tuple[Number, ...] = ()

    def then(self, later: _Changes) -> _Changes:
        return _Changes(*map(add, self, later))


class Unit(Place, Circuit):
    """A unit, and the subnetwork rooted at it. The whole network is its output unit."""

    def _fires(self, at: Assignment, changes: _Changes) -> Truth:
        return FiresChanged(self, *changes, at) if any(changes) else Fires(self, at)

    def sum(self, at: Assignment) -> Number:
        """The weighted sum of its sources, inputs and units alike, at the assignment `at`."""
        return Total(self, at)

    @cached_property
    def inputs(self) -> Inputs:
        """The inputs that descend from this unit."""
        return Descendants(self)

    @cached_property
    def children(self) -> Inputs:
        """The inputs that feed this unit directly."""
        return Children(self)

    @cached_property
    def parent(self) -> Unit:
        """The unit that reads this one. The output unit counts as its own parent."""
        return Parent(self)

    @property
    def weight(self) -> Number:
        """The unit's weight in its parent. That of the output unit counts as 1."""
        return Weight(self)

    @property
    def threshold(self) -> Number:
        """What its sum must reach; or, in a strict unit over real inputs, must pass."""
        return Threshold(self)

    def holds(self, other: Unit) -> Truth:
        """Whether the unit `other` is this one, or lies below it."""
        return Holds(self, other)

    def toward(self, x: Input) -> Unit:
        """The unit that this one reads and that has `x` below it. Without one, this unit itself."""
        return Toward(self, x)

    def all_units(self, condition: Callable[[Unit], Truth]) -> Truth:
        """Whether `condition`, a function of one unit, is true of this one and of all below it."""
        g = UnitSymbol(fresh_name())
        with inside_a_quantifier():
            return EveryUnit(self, g, as_truth(condition(g)))

    def any_unit(self, condition: Callable[[Unit], Truth]) -> Truth:
        """Whether `condition`, a function of one unit, is true of this one or of any below it."""
        return ~self.all_units(lambda g: ~as_truth(condition(g)))

    def is_and(self) -> Truth:
        """Whether it reads only bits, and fires just when all of them are on."""
        return IsAnd(self)

    def is_or(self) -> Truth:
        """Whether it reads only bits, and fires just when some of them is on."""
        return IsOr(self)

    @named
    def is_bottom_level(self) -> Truth:
        """Whether it reads inputs only, and no unit."""
        return self.inputs <= self.children


class Variant(Circuit):
    """A derived network. Call it with an assignment, or derive a further one."""

    def __init__(self, fires: Callable[[Assignment, _Changes], Truth]) -> None:
        self._derived = fires

    def _fires(self, at: Assignment, changes: _Changes) -> Truth:
        return self._derived(at, changes)

    def __eq__(self, other: object) -> NoReturn:
        raise InvalidInput("compare two networks at an assignment, as in g(p) == h(p)")

    def __bool__(self) -> NoReturn:
        raise InvalidInput("a network is not true or false; call it with an assignment")


class Inputs(Term):
    """A set of inputs, with `|`, `&`, `-`, `<=` and `==`. `[i, j]` serves as an operand."""

    def has(self, x: Input) -> Truth:
        """Whether the input `x` is in the set."""
        return Member(x, self)

    def where(self, condition: Callable[[Input], Truth]) -> Inputs:
        """The members of which `condition`, a function of one input, is true."""
        return inputs_where(lambda x: self.has(x) & condition(x))

    def all(self, condition: Callable[[Input], Truth]) -> Truth:
        """Whether `condition`, a function of one input, is true of every member."""
        return self <= inputs_where(condition)

    def any(self, condition: Callable[[Input], Truth]) -> Truth:
        """Whether `condition`, a function of one input, is true of some member."""
        return ~self.all(lambda x: ~as_truth(condition(x)))

    @property
    def size(self) -> Number:
        """The number of its members."""
        return Size(self)

    @property
    def weight(self) -> Number:
        """The sum of its members' weights, each in its own parent."""
        return SetWeight(self)

    def __or__(self, other: SomeInputs) -> Inputs:
        """The inputs that are in either."""
        return inputs_where(lambda x: self.has(x) | as_inputs(other).has(x))

    def __and__(self, other: SomeInputs) -> Inputs:
        """The inputs that are in both."""
        return self.where(as_inputs(other).has)

    def __sub__(self, other: SomeInputs) -> Inputs:
        """The inputs of this set that are not in the other."""
        return self.where(lambda x: ~as_inputs(other).has(x))

    def __le__(self, other: SomeInputs) -> Truth:
        return Subset(self, as_inputs(other))

    def __ge__(self, other: SomeInputs) -> Truth:
        return Subset(as_inputs(other), self)

    def __eq__(self, other: SomeInputs) -> Truth:  # type: ignore[override]
        inputs = as_inputs(other)
        return (self <= inputs) & (self >= inputs)

    def __ne__(self, other: SomeInputs) -> Truth:  # type: ignore[override]
        return ~(self == other)


SomeInputs: TypeAlias = Inputs | Sequence[Input]


def inputs_where(condition: Callable[[Input], Truth]) -> Inputs:
    x = InputSymbol(fresh_name())
    with inside_a_quantifier():
        return Where(x, as_truth(condition(x)))


def as_inputs(inputs: SomeInputs) -> Inputs:
    return inputs if isinstance(inputs, Inputs) else Listed(tuple(inputs))


class Assignment(Term):
    """A value for every input. A partial assignment is one whose other values go unread."""

    def taking(self, inputs: SomeInputs, source: Assignment) -> Assignment:
        """This assignment, but with `inputs` set as in the assignment `source`."""
        return Mix(as_inputs(inputs), source, self)

    def __getitem__(self, x: Input) -> Number:
        """The value of the input `x`, from 0 to 1."""
        return Value(self, x)

    def setting(self, x: Input, value: Truth | Operand) -> Assignment:
        """This assignment, but with the input `x` at `value`: a truth, or a number from 0 to 1.

        For a number that the input cannot take, it gets the nearest that it can; for 1/2, 1.
        """
        if isinstance(value, Truth):
            return self.taking([x], Uniform(value))
        number = as_number(value)
        if not isinstance(number, Literal) or 0 < number.value < 1:
            return self.taking([x], Level(number))
        if number.value not in (0, 1):
            raise InvalidInput(f"an input lies between 0 and 1, and cannot be {number.value}")
        return self.taking([x], ONES if number.value else ZEROS)

    def when(self, condition: Truth, *, otherwise: Assignment) -> Assignment:
        """This assignment if `condition` is true, and the assignment `otherwise` if not."""
        return otherwise.taking(inputs_where(lambda _: condition), self)

    def coincides(self, other: Assignment, *, on: SomeInputs) -> Truth:
        """Whether `other` gives the same value to each input in `on` whose weight is not 0."""
        return Coincide(self, other, as_inputs(on))

    def __eq__(self, other: object) -> NoReturn:
        raise InvalidInput("compare assignments with a.coincides(b, on=inputs)")


class InputSymbol(Symbol, Input):
    """An input that a claim has chosen, or that a term binds."""


class UnitSymbol(Symbol, Unit):
    """A unit that a claim has chosen, or that a term binds."""


class InputsSymbol(Symbol, Inputs):
    """A set of inputs that a claim has chosen, or that a term binds."""


class AssignmentSymbol(Symbol, Assignment):
    """An assignment that a claim has chosen, or that a term binds."""


class NetworkSymbol(Symbol, Circuit):
    """Another network over the same inputs, as its output unit. Its parts cannot be chosen."""

    def _fires(self, at: Assignment, changes: _Changes) -> Truth:
        if any(changes):
            raise InvalidInput("only the claim's own network can get new weights or thresholds")
        return OtherFires(self, at)

    @property
    def inputs(self) -> Inputs:
        """All the inputs, which are those of the claim's own network."""
        return Root().inputs

    def is_bottom_level(self) -> Truth:
        """Whether it is one unit."""
        return self._is_such_that(Unit.is_bottom_level)

    def is_and(self) -> Truth:
        """Whether its output unit reads only bits, and fires just when all of them are on."""
        return self._is_such_that(Unit.is_and)

    def is_or(self) -> Truth:
        """Whether its output unit reads only bits, and fires just when some of them is on."""
        return self._is_such_that(Unit.is_or)

    def all_units(self, condition: Callable[[Unit], Truth]) -> Truth:
        """Whether `condition`, which speaks of one unit and of no choice, is true of each unit."""
        return self._is_such_that(lambda output: output.all_units(condition))

    def any_unit(self, condition: Callable[[Unit], Truth]) -> Truth:
        """Whether `condition`, which speaks of one unit and of no choice, is true of some unit."""
        return self._is_such_that(lambda output: output.any_unit(condition))

    def _is_such_that(self, condition: Callable[[Unit], Truth]) -> Truth:
        output = Root()
        truth = condition(output)
        roots = (term for term in subterms(truth) if isinstance(term, Root))
        if truth.free - {NUMBERS} or any(root is not output for root in roots):
            raise InvalidInput("a condition on another network's units can speak only of those")
        return OfOther(self, truth)


class FamilySymbol(Symbol):
    """An assignment for each input."""

    def __getitem__(self, x: Input) -> Assignment:
        """The assignment that belongs to the input `x`."""
        return Chosen(self, x)


@node
class Root(Unit):
    """The network's output unit."""


@node
class Parent(Unit):
    child: Place


@node
class Meeting(Unit):
    left: Input
    right: Input


@node
class Toward(Unit):
    unit: Unit
    x: Input


@node
class Listed(Inputs):
    members: tuple[Input, ...]


@node
class Descendants(Inputs):
    unit: Unit


@node
class Children(Inputs):
    unit: Unit


@node
class Where(Inputs):
    """Every input `x` of the network of which `condition` is true."""

    x: InputSymbol
    condition: Truth

    @property
    def binds(self) -> frozenset[str]:
        return self.x.free


@node
class Uniform(Assignment):
    """Every input at 1 (`ONES`), or at 0 (`ZEROS`). `level` is true for the first."""

    level: Truth


@node
class Level(Assignment):
    """Each input at the value nearest to `number` that it can take."""

    reads_numbers = True
    number: Number


@node
class Mix(Assignment):
    """`inside` on these inputs, and `outside` on all others."""

    inputs: Inputs
    inside: Assignment
    outside: Assignment


@node
class Opposite(Assignment):
    """Each input at 1 minus its value in `of`."""

    of: Assignment


@node
class Chosen(Assignment):
    family: FamilySymbol
    x: Input


@node
class Same(Truth):
    left: Place
    right: Place


@node
class Member(Truth):
    x: Input
    inputs: Inputs


@node
class Subset(Truth):
    smaller: Inputs
    larger: Inputs


@node
class Weight(Number):
    reads_numbers = True
    x: Place


@node
class Threshold(Number):
    reads_numbers = True
    unit: Unit


@node
class Value(Number):
    at: Assignment
    x: Input


@node
class Size(Number):
    inputs: Inputs


@node
class SetWeight(Number):
    reads_numbers = True
    inputs: Inputs


@node
class Total(Number):
    reads_numbers = True
    unit: Unit
    at: Assignment


@node
class Holds(Truth):
    outer: Unit
    inner: Unit


@node
class EveryUnit(Truth):
    """`condition` is true of each unit `g` that `top` holds."""

    top: Unit
    g: UnitSymbol
    condition: Truth

    @property
    def binds(self) -> frozenset[str]:
        return self.g.free


@node
class IsAnd(Truth):
    reads_numbers = True
    unit: Unit


@node
class IsOr(Truth):
    reads_numbers = True
    unit: Unit


@node
class Monotone(Truth):
    """No weight is negative."""

    reads_numbers = True


@node
class IsBoolean(Truth):
    reads_numbers = True
    x: Input


@node
class Fires(Truth):
    reads_numbers = True
    unit: Unit
    at: Assignment


@node
class FiresChanged(Truth):
    """With new numbers at these places. Of two for one place, the later counts."""

    reads_numbers = True
    unit: Unit
    weighted: tuple[Place, ...]
    weights: tuple[Number, ...]
    shifted: tuple[Unit, ...]
    thresholds: tuple[Number, ...]
    at: Assignment


@node
class OtherFires(Truth):
    network: NetworkSymbol
    at: Assignment


@node
class OfOther(Truth):
    """`truth`, which has no free symbol, read as one about this `network`."""

    network: NetworkSymbol
    truth: Truth


@node
class Coincide(Truth):
    reads_numbers = True
    left: Assignment
    right: Assignment
    on: Inputs


def reads_values(term: Term) -> bool:
    """Whether it needs an input's own value, and not just that times the input's weight."""
    if isinstance(term, FiresChanged):
        return bool(term.weighted)
    return isinstance(term, Value | Level | OtherFires | OfOther)


NO_INPUT = as_inputs(())
ZEROS, ONES = Uniform(FALSE), Uniform(TRUE)
