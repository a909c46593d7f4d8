"""Random targets and samples for the learner's tests and benchmarks."""

from itertools import permutations, product

import numpy as np

import npn

KINDS = {"boolean": ["boolean"], "real": ["real"], "mixed": ["boolean", "integer", "real"]}


def draw_rows(inputs, count, random, *, skew=1):
    """Independent columns: uniform, or with `skew` above 1 crowded towards zero."""
    is_boolean = all(each.type == "boolean" for each in inputs)
    rows = np.empty((count, len(inputs)), np.int8 if is_boolean else np.float64)
    for position, each in enumerate(inputs):
        column = random.random(count) ** skew
        levels = {"boolean": 2, "integer": 10}.get(each.type)
        rows[:, position] = column if levels is None else np.floor(column * levels)
    return rows


def balanced(count, kind, random, fan_in=(2, 6)):
    """A tree with weights of either sign, each unit of which fires on about half of all rows."""
    inputs = [npn.Input(f"x{k}", str(random.choice(KINDS[kind]))) for k in range(count)]
    rows = draw_rows(inputs, 2000, random)
    loose = [(x.name, rows[:, k], 1 if x.type == "integer" else 9) for k, x in enumerate(inputs)]
    units = []
    while len(loose) > 1:
        size = random.integers(fan_in[0], fan_in[1] + 1)
        sources, loose = loose[:size], loose[size:]
        weights = [
            int(scale * random.integers(4, 10) * random.choice([-1, 1])) for *_, scale in sources
        ]
        if len(sources) == 2:  # with unequal weights, half of all rows would mean one input alone
            weights = [int(np.sign(w)) * s for w, (*_, s) in zip(weights, sources, strict=True)]
        sums = sum(
            w * values.astype(float) for w, (_, values, _) in zip(weights, sources, strict=True)
        )
        cuts = np.unique(np.ceil(sums))[1:]
        cut = int(cuts[np.argmin([abs((sums >= cut).mean() - 0.5) for cut in cuts])])
        named = {name: w for w, (name, *_) in zip(weights, sources, strict=True)}
        units.append(npn.Unit(f"u{len(units) + 1}", named, cut))
        loose.append((units[-1].name, sums >= cut, 9))
    return npn.Network(inputs, units, units[-1].name)


def chain(depth):
    """Majorities of three, each of two new inputs and the one before."""
    inputs = [npn.Input(f"x{k}", "boolean") for k in range(2 * depth + 1)]
    below = ["x0", *(f"u{k}" for k in range(1, depth))]
    units = [
        npn.Unit(f"u{k}", {below[k - 1]: 1, f"x{2 * k - 1}": 1, f"x{2 * k}": 1}, 2)
        for k in range(1, depth + 1)
    ]
    return npn.Network(inputs, units, units[-1].name)


def deep_rows(depth, count, random):
    """Rows for `chain` that reach down to a random level; uniform rows would reach only the top."""
    rows = random.integers(2, size=(count, 2 * depth + 1), dtype=np.int8)
    passes_through = np.arange(depth) >= random.integers(depth, size=(count, 1))
    rows[:, 2::2] = np.where(passes_through, 1 - rows[:, 1::2], rows[:, 2::2])
    return rows


def comparator(count):
    """a >= b for two numbers of count / 2 bits, as one unit with weights 2**i."""
    weights = {f"{n}{k}": s * 2**k for n, s in (("a", 1), ("b", -1)) for k in range(count // 2)}
    inputs = [npn.Input(name, "boolean") for name in weights]
    return npn.Network(inputs, [npn.Unit("u", weights, 0)], "u")


def priority_bit(count, bit):
    """One bit of the position of the highest input that is set, as a chain of gates."""
    inputs = [npn.Input(f"x{k}", "boolean") for k in range(count)]
    units = [npn.Unit("u0", {"x0": 1}, 2)]
    for k in range(1, count):
        units.append(npn.Unit(f"u{k}", {f"x{k}": 1 if k >> bit & 1 else -1, f"u{k - 1}": 1}, 1))
    return npn.Network(inputs, units, units[-1].name)


def correlated_unit(random):
    """500 rows of 30 correlated columns of unlike scales; a unit over them; and shuffled rows."""
    scales = 10 ** random.uniform(-2, 3, 30)
    rows = (random.normal(size=(500, 30)) + 2 * random.normal(size=(500, 1))) * scales
    weights = random.normal(size=30) / scales
    shuffled = random.permuted(np.tile(rows, (100, 1)), axis=0)
    return rows, lambda batch: batch @ weights > 0.3, shuffled


class Counted:
    """An oracle that counts its calls."""

    def __init__(self, predict):
        self._predict, self.calls = predict, 0

    def __call__(self, rows):
        self.calls += 1
        return self._predict(rows)


def symmetry_classes(inputs):
    """A function of each class under negating and reordering inputs, with the size of its class."""
    from tests.support import cube  # the release cannot import that, and runs this module too

    rows, places = cube(inputs), 1 << np.arange(inputs)[::-1]
    tables, digits = cube(2**inputs), 1 << np.arange(2**inputs)[::-1]
    least = tables @ digits
    for order, flips in product(permutations(range(inputs)), rows):
        least = np.minimum(least, tables[:, (rows[:, order] ^ flips) @ places] @ digits)
    numbers, sizes = np.unique(least, return_counts=True)
    return {tuple(tables[n].tolist()): int(size) for n, size in zip(numbers, sizes, strict=True)}


def planted_cascade(inputs, count, kind, random):
    """Rows, and the labels of a 2-cascade whose units each fire on about half of them."""
    shape = (count, inputs)
    rows = random.integers(2, size=shape) if kind == "boolean" else random.random(shape).round(2)
    first, second = random.integers(-9, 10, (2, inputs)) @ rows.T
    total = second + 2 * second.std() * (first >= np.median(first))
    return rows, (total >= np.median(total)).astype(int)
