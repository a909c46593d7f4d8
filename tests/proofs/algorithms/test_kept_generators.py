"""A generator that is made outside a body follows the seed of the case too."""

import random

import numpy as np
import pytest

from npn_proofs.guard.trial import users_checks_on
from npn_spec import Check, run_claim

pytestmark = pytest.mark.trusted


@pytest.mark.parametrize("make", [random.Random, np.random.default_rng, np.random.RandomState])
def test_its_numbers_depend_on_the_seed_alone(make):
    generator = make(0)

    @run_claim("mine", over=[0])
    def shows_a_number(_):
        yield Check(False, str(generator.random()))

    first, other, again = (users_checks_on(shows_a_number, 0, seed).failed for seed in (1, 2, 1))
    assert first == again != other
