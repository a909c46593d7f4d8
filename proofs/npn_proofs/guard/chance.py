"""The random numbers that a user's code meets: others on each case, and the same in a replay."""

from __future__ import annotations

import random
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any
from unittest.mock import patch

from hypothesis.internal.entropy import deterministic_PRNG
from numpy.random import Generator, RandomState, bit_generator

SEED_BITS = 32
"""numpy's global generator takes no longer seed."""


def seed_of_case(seed: int, number: int) -> int:
    """For the case at this position, in the audit with that `--seed`."""
    return random.Random(f"{seed} {number}").getrandbits(SEED_BITS)


@contextmanager
def seeded(seed: int) -> Iterator[None]:
    """Seed `random`, numpy's global generator, and each generator that is made without a seed."""
    entropy, plain_seed = random.Random(f"entropy {seed}").getrandbits, random.Random.seed

    def seed_or_draw(generator: random.Random, a: Any = None, version: int = 2) -> None:
        plain_seed(generator, entropy(SEED_BITS) if a is None else a, version)

    with (
        deterministic_PRNG(seed),
        patch.object(random.Random, "seed", seed_or_draw),
        patch.object(random, "seed", partial(seed_or_draw, vars(random)["_inst"])),
        patch.object(bit_generator, "randbits", entropy),  # numpy's one source of fresh seeds
    ):
        yield


def seed_generators_among(values: Iterable[object]) -> None:
    """Inside `seeded`, for those made on import. They would go on from where the last case left."""
    for value in values:
        if isinstance(value, random.Random | RandomState):
            value.seed(random.getrandbits(SEED_BITS))
        elif isinstance(value, Generator):
            bits = value.bit_generator
            bits.state = type(bits)(random.getrandbits(SEED_BITS)).state
