"""Small targets with samples: the stored hard cases, and seeded random ones."""

from fractions import Fraction
from functools import cache
from random import Random

from npn.model.network.network import Network
from npn.model.units import Input, Unit
from npn_proofs.witnesses.hard_cases import CASES, stored_task
from npn_spec.tasks import Task

BITS = (0, 1)
COLUMNS = [BITS, BITS, BITS, (-3, 2), (0, 1, 2), (-2, Fraction(1, 2), 3)]
WEIGHTS = [-3, -2, -1, 1, 2, 3]


@cache
def hard_tasks():
    return [stored_task(name) for name in CASES]


@cache
def random_task(seed, inputs, rows):
    """Each threshold lies among the sums on the sample, so that few units are constant."""
    random = Random(seed)
    columns = [random.choice(COLUMNS) for _ in range(inputs)]
    sample = [tuple(Fraction(random.choice(each)) for each in columns) for _ in range(rows)]
    signals = {f"x{k}": [row[k] for row in sample] for k in range(inputs)}
    names, units = list(signals), []
    while len(signals) > 1 or not units:
        count = min(len(signals), random.choice([1, 2, 2, 2, 3, 3, 4]))
        weights = {each: random.choice(WEIGHTS) for each in random.sample(list(signals), count)}
        shares = [[weight * v for v in signals.pop(each)] for each, weight in weights.items()]
        sums = [sum(each) for each in zip(*shares, strict=True)]
        threshold = random.choice([each for each in sums if each > min(sums)] or sums)
        units.append(Unit(f"g{len(units)}", weights, threshold))
        signals[units[-1].name] = [int(each >= threshold) for each in sums]
    return Task(Network(map(Input, names), units, units[-1].name), tuple(sample))


def random_tasks(count, inputs, rows):
    return [random_task(seed, inputs, rows) for seed in range(count)]
