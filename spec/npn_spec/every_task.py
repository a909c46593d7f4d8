"""Every boolean function of a class, built from the bottom up. No learner has a part in this.

A function of the class is a constant, or a monotone formula that depends on each of its inputs,
with some of those negated. Such a formula is an input, or a gate over formulas on disjoint inputs.
A class that may overlap has every other truth table too, as an OR of ANDs.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import combinations, combinations_with_replacement, compress, permutations, product
from operator import le
from typing import Any, NamedTuple, TypeAlias

from npn.errors import InvalidInput
from npn.model.network.network import Network
from npn.model.units import Unit, boolean_inputs, constant_unit
from npn_spec.structure import Gate
from npn_spec.targets import Targets
from npn_spec.tasks import Task

MOST_INPUTS, MOST_INPUTS_OF_THRESHOLDS = 6, 5
MOST_INPUTS_OF_TABLES, MOST_INPUTS_OF_MONOTONE_TABLES = 4, 5
_LARGEST_WEIGHT = 5
"""No unit of up to five sources needs a larger one. The counts of OEIS A000609 confirm it."""


class _Rule(NamedTuple):
    weights: tuple[int, ...]
    threshold: int

    def fires(self, bits: Sequence[int]) -> bool:
        return sum(w * bit for w, bit in zip(self.weights, bits, strict=True)) >= self.threshold


_Formula: TypeAlias = "int | tuple[_Rule, tuple[_Formula, ...]]"
"""The position of an input, or a gate with its sources."""


class _Function(NamedTuple):
    width: int
    formula: _Formula | None
    """Over the inputs `read`, counted from 0. `None` is the constant that `negated` says."""
    read: tuple[int, ...]
    negated: tuple[bool, ...]


_Labels: TypeAlias = tuple[bool, ...]
"""A function, by its label on each row of the whole table."""


@dataclass(frozen=True)
class EveryTask(Sequence[Task]):
    """Each function with its whole table: fewest inputs first, and of those the simplest."""

    targets: Targets

    def __post_init__(self) -> None:
        has_thresholds = "threshold" in self.targets.gates
        most = MOST_INPUTS_OF_THRESHOLDS if has_thresholds else MOST_INPUTS
        if self.targets.may_overlap:
            is_monotone = self.targets.monotone
            most = MOST_INPUTS_OF_MONOTONE_TABLES if is_monotone else MOST_INPUTS_OF_TABLES
        if not self.targets.has_only_bits or self.targets.sample != "table":
            raise InvalidInput("an exhaustive audit is over boolean inputs, and whole tables")
        if self.targets.sizes[-1] > most:
            raise InvalidInput(
                f"there are too many functions of over {most} inputs to try them all"
            )

    @cached_property
    def _functions(self) -> list[_Function | _Labels]:
        targets = self.targets
        functions: list[_Function | _Labels] = []
        for width in targets.sizes:
            functions += _trees(width, targets.gates, targets.monotone)
            if targets.may_overlap:
                functions += _no_trees(width, targets.monotone)
        return functions

    def __len__(self) -> int:
        return len(self._functions)

    def __getitem__(self, index: Any) -> Any:
        if isinstance(index, slice):
            return [self[position] for position in range(len(self))[index]]
        function = self._functions[index]
        if isinstance(function, _Function):
            return _task(function)
        return _overlapping_task(function, self.targets.monotone)

    def __reduce__(self) -> tuple[type[EveryTask], tuple[Targets]]:
        return EveryTask, (self.targets,)


def _trees(width: int, gates: tuple[Gate, ...], monotone: bool) -> Iterator[_Function]:
    """Those that read the fewest inputs come first."""
    yield from (_Function(width, None, (), (fires,)) for fires in (False, True))
    signs = [False] if monotone else [False, True]
    for count in range(1, width + 1):
        for read, formula in product(combinations(range(width), count), _formulas(count, gates)):
            for negated in product(signs, repeat=count):
                yield _Function(width, formula, read, negated)


@cache
def _no_trees(width: int, monotone: bool) -> list[_Labels]:
    """The functions that no nonoverlapping network computes, those with the fewest ones first."""
    trees = set(map(_labels, _trees(width, ("threshold",), monotone)))
    return sorted((each for each in _truth_tables(width, monotone) if each not in trees), key=sum)


def _truth_tables(width: int, monotone: bool) -> list[_Labels]:
    """Each is two halves, with the first input off and on. A monotone one never falls between."""
    if width == 0:
        return [(False,), (True,)]
    halves = product(_truth_tables(width - 1, monotone), repeat=2)
    return [off + on for off, on in halves if not monotone or all(map(le, off, on))]


def _labels(function: _Function) -> _Labels:
    width, formula, read, negated = function
    if formula is None:
        return tuple(negated[0] for _ in whole_table(width))
    return tuple(
        _value(formula, [row[k] ^ flips for k, flips in zip(read, negated, strict=True)])
        for row in whole_table(width)
    )


@cache
def _formulas(count: int, gates: tuple[Gate, ...]) -> list[_Formula]:
    """One for each monotone function that depends on all of the inputs 0 to `count` - 1."""
    if count == 1:
        return [0]
    by_table: dict[tuple[bool, ...], _Formula] = {}
    # The most blocks first, so that an AND of three is one gate and not two.
    for blocks in sorted(_partitions(tuple(range(count))), key=len, reverse=True)[:-1]:
        choices = [[_moved(each, b) for each in _formulas(len(b), gates)] for b in blocks]
        for rule, sources in product(_rules(len(blocks), gates), product(*choices)):
            table = tuple(_value((rule, sources), row) for row in whole_table(count))
            by_table.setdefault(table, (rule, sources))
    return list(by_table.values())


@cache
def _rules(count: int, gates: tuple[Gate, ...]) -> list[_Rule]:
    """One for each monotone gate of these kinds that depends on all of its `count` sources."""
    if "threshold" not in gates:
        return [_Rule((1,) * count, count if gate == "and" else 1) for gate in gates]
    rows = whole_table(count)
    in_order: dict[tuple[bool, ...], _Rule] = {}
    for weights in sorted(
        combinations_with_replacement(range(1, _LARGEST_WEIGHT + 1), count), key=sum
    ):
        for rule in (_Rule(weights, threshold) for threshold in range(1, sum(weights) + 1)):
            # If the lightest source matters, so do all.
            if any(rule.fires(row) != rule.fires((0, *row[1:])) for row in rows):
                in_order.setdefault(tuple(map(rule.fires, rows)), rule)
    shuffled = (
        _Rule(weights, rule.threshold)
        for rule in in_order.values()
        for weights in dict.fromkeys(permutations(rule.weights))
    )
    return list({tuple(map(rule.fires, rows)): rule for rule in shuffled}.values())


def _partitions(items: tuple[int, ...]) -> Iterator[list[tuple[int, ...]]]:
    if not items:
        yield []
        return
    first, *rest = items
    for size in range(len(items)):
        for others in combinations(rest, size):
            left = tuple(item for item in rest if item not in others)
            yield from ([(first, *others), *blocks] for blocks in _partitions(left))


def _moved(formula: _Formula, inputs: Sequence[int]) -> _Formula:
    if isinstance(formula, int):
        return inputs[formula]
    return formula[0], tuple(_moved(source, inputs) for source in formula[1])


def _value(formula: _Formula, row: Sequence[int]) -> bool:
    if isinstance(formula, int):
        return bool(row[formula])
    return formula[0].fires([_value(source, row) for source in formula[1]])


@cache
def whole_table(width: int) -> tuple[tuple[int, ...], ...]:
    """Every row of so many bits, in counting order."""
    return tuple(product((0, 1), repeat=width))


def _task(function: _Function) -> Task:
    units: list[Unit] = []

    def add_unit(rule: _Rule, sources: Sequence[_Formula]) -> str:
        weights, threshold = {}, rule.threshold
        for weight, source in zip(rule.weights, sources, strict=True):
            if not isinstance(source, int):
                weights[add_unit(*source)] = weight
            elif function.negated[source]:  # w * (1 - x)
                weights[f"x{function.read[source]}"], threshold = -weight, threshold - weight
            else:
                weights[f"x{function.read[source]}"] = weight
        units.append(Unit(f"u{len(units) + 1}", weights, threshold))
        return units[-1].name

    if function.formula is None:
        units.append(constant_unit("u1", fires=function.negated[0]))
    elif isinstance(function.formula, int):
        add_unit(_Rule((1,), 1), [function.formula])
    else:
        add_unit(*function.formula)
    inputs = boolean_inputs(f"x{k}" for k in range(function.width))
    return Task(Network(inputs, units, units[-1].name), whole_table(function.width))


def _overlapping_task(labels: _Labels, monotone: bool) -> Task:
    """An OR with an AND to each positive row. A monotone one needs only the ones of the lowest."""
    width = len(labels).bit_length() - 1
    rows = list(compress(whole_table(width), labels))
    if monotone:
        rows = [row for row in rows if not any(x != row and all(map(le, x, row)) for x in rows)]
    ands = []
    for number, row in enumerate(rows, 1):
        weights = {f"x{k}": 1 if bit else -1 for k, bit in enumerate(row) if bit or not monotone}
        ands.append(Unit(f"u{number}", weights, sum(row)))
    top = Unit(f"u{len(ands) + 1}", {unit.name: 1 for unit in ands}, 1)
    inputs = boolean_inputs(f"x{k}" for k in range(width))
    return Task(Network(inputs, [*ands, top], top.name), whole_table(width))
