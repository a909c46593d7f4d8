"""Constructing a task of a class: a target in which every gate matters, and rows that show it.

Uniform rows would seldom reach below the top gates of a deep tree. So each gate keeps, for each of
its sources, some values of the others under which that source decides. Following those down from
the output gives a row whose label turns on any one input.
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import pairwise, product
from random import Random

from hypothesis import strategies as st

from npn.data.table import InputType
from npn.model.network.network import Network
from npn.model.units import Input, Unit
from npn_proofs.cases.random_networks import VALUES
from npn_spec.structure import Gate, Value
from npn_spec.targets import MAX_TABLE_ROWS, VALUES_IN_A_TABLE, Targets
from npn_spec.tasks import Task

_SHAPES = ("deep", "binary", "wide", "any", "any")
_VOTES = ("vote",) * 3
"""One wide gate over inputs and a few small groups. Only a threshold gate makes that worthwhile."""
_WEIGHTS = (1, 1, 1, 2, 2, 3, 3, 4, 5, 9)
_CLOSE_WEIGHTS = ((1, 2), (2, 3), (2, 3), (2, 3, 4), (3, 4, 5))
"""With these, no source of a vote outweighs the others, and many sums lie near the threshold."""
_TRIES_FOR_A_VOTE = 3
_WALKS = 12
"""Tries to find values of a gate's other sources under which one source decides."""
_SMALL_TABLE = 10  # inputs


def tasks_of(targets: Targets) -> st.SearchStrategy[Task]:
    sizes = [size for size in targets.sizes for _ in range(_chances(size, targets))]
    size = _numbers(bits=12).map(lambda number: sizes[number * len(sizes) // 2**12])
    return st.builds(lambda n, seed: _Builder(targets, n, Random(seed)).task(), size, _numbers(32))


def _numbers(bits: int) -> st.SearchStrategy[int]:
    """Into its own integers Hypothesis mixes those of the source files that it finds installed.

    Drawn bit by bit, they are the same on every machine, and still shrink toward 0.
    """
    digits = st.tuples(*[st.booleans()] * bits)
    return digits.map(lambda each: sum(bit << place for place, bit in enumerate(reversed(each))))


def _chances(size: int, targets: Targets) -> int:
    """How often so many inputs are drawn. One input has no gate, and a long table is slow."""
    if size == 1:
        return 1
    if targets.sample == "table" and size > _SMALL_TABLE:
        return 2 if size == targets.sizes[-1] else 1
    return 5


@dataclass(eq=False)
class _Node:
    """An input, or a unit with its sources."""

    name: str
    values: Sequence[Value] = (0, 1)
    weights: dict[_Node, int] = field(default_factory=dict)
    threshold: Value = 0
    pivots: dict[_Node, list[dict[_Node, Value]]] = field(default_factory=dict)
    """For each source, some values of the others under which it decides."""

    @property
    def is_gate(self) -> bool:
        return len(self.weights) > 1

    def fires(self, values: dict[_Node, Value]) -> bool:
        return sum(w * values[source] for source, w in self.weights.items()) >= self.threshold

    def rising(self, source: _Node) -> list[Value]:
        """The source's values, from the one that adds the least."""
        return sorted(source.values, reverse=self.weights[source] < 0)


class _Builder:
    def __init__(self, targets: Targets, count: int, random: Random) -> None:
        self._targets, self._random = targets, random
        self._shape = random.choice(_SHAPES + _VOTES if "threshold" in targets.gates else _SHAPES)
        self._types = self._chosen_types(count)
        self._inputs = [_Node(f"x{k}", self._values(type)) for k, type in enumerate(self._types)]
        self._units: list[_Node] = []

    def task(self) -> Task:
        read = self._read_inputs()
        root = self._tree(read, under=None) if len(read) > 1 else self._cut_off(read[0])
        inputs = [Input(node.name, t) for node, t in zip(self._inputs, self._types, strict=True)]
        units = [
            Unit(node.name, {source.name: w for source, w in node.weights.items()}, node.threshold)
            for node in self._units
        ]
        is_table = self._targets.sample == "table"
        rows = product(*(node.values for node in self._inputs)) if is_table else self._rows(root)
        return Task(Network(inputs, units, root.name), tuple(rows))

    # The inputs

    def _chosen_types(self, count: int) -> list[InputType]:
        """Now and then all of one type. A whole table has room for only so many numbers."""
        known = self._targets.types
        mix = [self._random.choice(known)] if self._random.random() < 0.3 else known
        types = self._random.choices(mix, k=count)
        while self._targets.sample == "table" and _table_rows(types) > MAX_TABLE_ROWS:
            types[self._random.randrange(count)] = "boolean"
        return types

    def _read_inputs(self) -> list[_Node]:
        """In any order, and mostly all of them."""
        random = self._random
        read = random.sample(self._inputs, len(self._inputs))
        if len(read) <= 2:
            return read
        if self._targets.gates in (("and",), ("or",)) and random.random() < 0.7:
            # Such a target is one gate. Little else tells two of them apart.
            return read[:2] + [each for each in read[2:] if random.random() < 0.4]
        if random.random() < 0.1:
            return read[: -random.randint(1, 1 + len(read) // 8)]
        return read

    def _values(self, type: InputType) -> list[Value]:
        values = list(VALUES[type])
        if self._targets.sample == "table" and type != "boolean":
            values = self._random.sample(values, VALUES_IN_A_TABLE)
        return sorted(values)

    # The tree

    def _tree(self, inputs: list[_Node], under: Gate | None) -> _Node:
        if len(inputs) == 1:
            is_number = self._types[self._inputs.index(inputs[0])] != "boolean"
            needs_a_bit = under != "threshold" or self._random.random() < 0.3
            return self._cut_off(inputs[0]) if is_number and needs_a_bit else inputs[0]
        if self._shape == "vote" and len(inputs) > 3:
            return self._vote(inputs)
        gates = list(self._targets.gates)
        if "threshold" in gates:  # an AND and an OR are threshold gates too
            gates = ["threshold", "threshold", "threshold", "and", "or"]
        gate = self._random.choice([g for g in gates if g != under or g == "threshold"])
        blocks = [[x] for x in inputs] if gates == [gate] else self._split(inputs)
        return self._gate(gate, [self._tree(block, under=gate) for block in blocks])

    def _vote(self, inputs: list[_Node]) -> _Node:
        """Mostly, the groups get the lightest weights. Then the tree is close to being one unit."""
        random, blocks = self._random, [[x] for x in inputs]
        for _ in range(random.randint(1, len(inputs) // 4)):
            joining = blocks.pop()
            blocks[random.randrange(1 + len(inputs) // 6)] += joining
        sources = [self._tree(block, under="threshold") for block in blocks]
        unit = self._new_unit({})
        for _ in range(_TRIES_FOR_A_VOTE):
            sizes = random.choices(random.choice(_CLOSE_WEIGHTS), k=len(sources))
            if random.random() < 0.8:
                sizes.sort()
            unit.weights = {s: self._sign() * size for s, size in zip(sources, sizes, strict=True)}
            middle = sum(w * (s.values[0] + s.values[-1]) for s, w in unit.weights.items()) // 2
            unit.threshold = middle + random.randint(0, 1)
            if self._find_pivots(unit):
                return unit
        self._units.pop()
        return self._gate("threshold", sources)

    def _split(self, inputs: list[_Node]) -> list[list[_Node]]:
        count, random = len(inputs), self._random
        if self._shape == "deep":
            cuts = list(range(1, min(random.choice([2, 2, 3]), count)))
        elif self._shape == "binary":
            cuts = [count // 2]
        else:
            most = count if self._shape == "wide" else min(count, 5)
            fewest = max(most // 2, 2) if self._shape == "wide" else 2
            cuts = sorted(random.sample(range(1, count), random.randint(fewest, most) - 1))
        return [inputs[start:end] for start, end in pairwise([0, *cuts, count])]

    def _cut_off(self, input: _Node) -> _Node:
        unit = self._new_unit({input: self._sign()})
        unit.threshold = unit.weights[input] * self._random.choice(unit.rising(input)[1:])
        unit.pivots = {input: [{}]}
        return unit

    def _gate(self, gate: Gate, sources: list[_Node]) -> _Node:
        """A threshold gate has three tries to make each source matter, and is else an AND."""
        may_negate_gates = "threshold" in self._targets.gates
        signs = {s: self._sign() if may_negate_gates or not s.is_gate else 1 for s in sources}
        unit = self._new_unit(signs)
        for _ in range(3 if gate == "threshold" else 0):
            unit.weights = {s: sign * self._random.choice(_WEIGHTS) for s, sign in signs.items()}
            unit.threshold = sum(w * self._random.choice(s.values) for s, w in unit.weights.items())
            if self._find_pivots(unit):
                return unit
        # An OR fires unless all sources are at their lowest; an AND, if all are at their highest.
        unit.weights = signs
        terms = [[signs[s] * value for value in unit.rising(s)] for s in sources]
        if gate == "or":
            unit.threshold = sum(each[0] for each in terms) + 1
        else:
            unit.threshold = sum(each[-1] for each in terms)
        end = 0 if gate == "or" else -1
        unit.pivots = {s: [{other: unit.rising(other)[end] for other in sources}] for s in sources}
        return unit

    def _find_pivots(self, unit: _Node) -> bool:
        """Whether each source is seen to matter. Raise the others in turn, until it would fire."""
        rising = {source: unit.rising(source) for source in unit.weights}
        for source in unit.weights:
            unit.pivots[source] = []
            for _ in range(_WALKS):
                values = {each: rising[each][0] for each in rising} | {source: rising[source][-1]}
                others = [each for each in rising if each is not source]
                self._random.shuffle(others)
                while others and not unit.fires(values):
                    other = others.pop()
                    values[other] = self._random.choice([*rising[other][1:], rising[other][-1]])
                if unit.fires(values) and not unit.fires(values | {source: rising[source][0]}):
                    unit.pivots[source].append(values)
                if len(unit.pivots[source]) == 3:
                    break
            if not unit.pivots[source]:
                return False
        return True

    def _new_unit(self, weights: dict[_Node, int]) -> _Node:
        self._units.append(_Node(f"u{len(self._units) + 1}", weights=weights))
        return self._units[-1]

    def _sign(self) -> int:
        return 1 if self._targets.monotone else self._random.choice([1, -1])

    # The sample

    def _rows(self, root: _Node) -> list[tuple[Value, ...]]:
        """Mostly a pair of rows to each input that differ only there, and as many others."""
        random, rows = self._random, []
        for path in self._paths(root):
            row = self._deciding(path)
            rows += [row | {path[-1]: end} for end in (path[-1].values[0], path[-1].values[-1])]
            rows += [self._deciding(path) for _ in range(random.randint(0, 3))]
        rows += [self._any_row() for _ in range(random.randint(1, 8))]
        random.shuffle(rows)
        if random.random() < 0.12:  # a learner must also cope with a sample that shows little
            rows = rows[: random.choice([1, 2, 4, len(rows) // 3 + 1])]
        if self._targets.has_only_bits and any(len({r[x] for r in rows}) < 2 for x in self._inputs):
            rows.append({x: 1 - value for x, value in rows[0].items()})
        return [tuple(row[x] for x in self._inputs) for row in rows]

    def _paths(self, node: _Node) -> list[list[_Node]]:
        below = [[node, *path] for source in node.weights for path in self._paths(source)]
        return below or [[node]]

    def _any_row(self) -> dict[_Node, Value]:
        return {x: self._random.choice(x.values) for x in self._inputs}

    def _deciding(self, path: list[_Node]) -> dict[_Node, Value]:
        """A row whose label turns on the input at the end of the path."""
        row = self._any_row()
        for unit, source in pairwise(path):
            for other, value in self._random.choice(unit.pivots[source]).items():
                if other is not source:
                    self._set(other, value, row)
        return row

    def _set(self, node: _Node, value: Value, row: dict[_Node, Value]) -> None:
        """Change the inputs below the node, so that it has this value."""
        if not node.weights:
            row[node] = value
            return
        values = {source: self._random.choice(source.values) for source in node.weights}
        if node.fires(values) != value:
            source = self._random.choice(list(node.weights))
            end = node.rising(source)[-1 if value else 0]
            values = self._random.choice(node.pivots[source]) | {source: end}
        for source, own in values.items():
            self._set(source, own, row)


def _table_rows(types: Sequence[InputType]) -> int:
    return math.prod(2 if type == "boolean" else VALUES_IN_A_TABLE for type in types)
