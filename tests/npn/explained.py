"""Small random networks, overlapping ones among them, and all the rows that matter to them."""

import random
from fractions import Fraction
from itertools import product

import npn

GRIDS = {
    "boolean": [Fraction(0), Fraction(1)],
    "integer": [Fraction(k) for k in range(-4, 5)],
    "real": [Fraction(k, 2) for k in range(-8, 9)],
}


def random_inputs(draw: random.Random):
    types = ["boolean", "boolean", *draw.choices(list(GRIDS), k=2)]
    draw.shuffle(types)
    return [npn.Input(f"x{k}", type) for k, type in enumerate(types)]


def random_network(inputs, draw: random.Random, *, sums=False):
    """Without `sums` no unit reads two numbers, and `GRIDS` has a value for every case."""
    numbers = [each.name for each in inputs if each.type != "boolean"]
    bits = [each.name for each in inputs if each.type == "boolean"]
    units = []
    for k in range(draw.randint(2, 5)):
        if numbers and draw.random() < 0.7:
            read = numbers if sums else [draw.choice(numbers)]
            weights = {name: draw.choice([-1, 1, 2] if sums else [-1, 1]) for name in read}
            if draw.random() < 0.3:
                weights[draw.choice(bits)] = draw.choice([-1, 0, 1])
            threshold = draw.randint(-2, 2)
        else:
            weights = {name: draw.choice([-1, 1, 2]) for name in draw.sample(bits, 2)}
            threshold = draw.randint(0, 2)
        units.append(npn.Unit(f"u{k}", weights, threshold))
        bits.append(f"u{k}")
    top = {name: draw.choice([-2, -1, 1, 2]) for name in bits[-4:]}
    return npn.Network(inputs, [*units, npn.Unit("top", top, sum(top.values()) // 2 + 1)], "top")


def every_row(inputs):
    names = [each.name for each in inputs]
    cells = product(*(GRIDS[each.type] for each in inputs))
    return [dict(zip(names, row, strict=True)) for row in cells]


def labels_of(network, rows):
    return network.predict([[float(row[name]) for name in network.names] for row in rows]).tolist()
