"""A user's code meets other random numbers on each case, and its witness replays them."""

import random

import numpy as np
import pytest
from hypothesis import strategies as st

from npn.errors import InvalidInput
from npn.files import read_json
from npn_proofs.engines import runs
from npn_proofs.guard.chance import seed_of_case, seeded
from npn_proofs.guard.runner import Runner
from npn_proofs.guard.trial import Trial, users_checks_on
from npn_proofs.run.audit import Audit
from npn_proofs.run.scope import Scope
from npn_proofs.witnesses.witness import from_json
from tests.proofs.cases.examples import claim_that
from tests.support import DATA

pytestmark = pytest.mark.trusted

SOURCES = {
    "random": lambda: random.random(),
    "reseeded": lambda: random.seed() or random.random(),
    "Random": lambda: random.Random().random(),
    "numpy": lambda: np.random.rand(),
    "default_rng": lambda: np.random.default_rng().random(),
    "RandomState": lambda: np.random.RandomState().rand(),
}


@pytest.fixture
def _here(monkeypatch):
    monkeypatch.setattr(Runner, "_process", lambda _: None)


def drawn(source, seed):
    with seeded(seed):
        return source(), source()


@pytest.mark.parametrize("source", SOURCES.values(), ids=SOURCES)
def test_the_numbers_depend_on_the_seed_alone(source):
    assert drawn(source, 1) == drawn(source, 1)
    assert len({*drawn(source, 1), *drawn(source, 2)}) == 4


def test_a_generator_with_its_own_seed_keeps_it_and_nothing_stays_seeded():
    state, own = random.getstate(), (random.Random(0).random(), np.random.default_rng(0).random())
    with seeded(1):
        assert (random.Random(0).random(), np.random.default_rng(0).random()) == own
    assert random.getstate() == state
    for source in (SOURCES["Random"], SOURCES["default_rng"]):
        assert len({drawn(int, 1) and source() for _ in range(2)}) == 2


def test_each_case_and_each_audit_has_its_own_seed():
    assert len({seed_of_case(seed, n) for seed in range(-12, 12) for n in range(12)}) == 24 * 12


def test_a_part_of_a_list_gets_the_seeds_of_its_positions(workers):
    runs.exhaust(claim_that(bool, range(5), case_timeout=9), range(5), range(3, 5), seed=7)
    assert workers.seeds == [seed_of_case(7, 3), seed_of_case(7, 4)]


def test_a_failure_is_shrunk_and_confirmed_with_its_own_seed(workers, numbers):
    workers.trial = lambda n: Trial(1, ("it holds",) * (n >= 4))
    (found,) = runs.sample([claim_that(bool, int, case_timeout=9)], [0, 5], 7)
    assert workers.seeds == [seed_of_case(7, 0)] + [seed_of_case(7, 1)] * 4
    assert (found.case, found.seed) == (4, seed_of_case(7, 1))


def coin(over):
    return claim_that(lambda _: random.random() > 0.1, over, case_timeout=60)


@pytest.mark.usefixtures("_here")
@pytest.mark.parametrize("over", [st.integers(), range(200)], ids=["drawn", "listed"])
def test_a_coin_is_refuted_and_its_witness_replays(over):
    claim = coin(over)
    first, other = (Audit(scope=Scope(seed=n)).check([claim])[0].witness.to_json() for n in (0, 1))
    assert first["seed"] != other["seed"]
    assert Audit().hunt(claim).witness.to_json() == first
    assert from_json(first, [claim]).refutes()
    assert not from_json(first | {"seed": 0}, [claim]).refutes()


FROZEN = read_json(DATA / "frozen" / "seeded-witness-1.json", dict)


@pytest.mark.usefixtures("_here")
def test_a_frozen_witness_meets_its_numbers_and_one_without_a_seed_those_of_zero():
    met = []
    claim = claim_that(lambda _: bool(met.append(random.random())), [0], case_timeout=60)
    unseeded = {key: value for key, value in FROZEN.items() if key != "seed"}
    assert [from_json(each, [claim]).to_json() for each in (FROZEN, unseeded)] == [FROZEN, unseeded]
    assert met == [random.Random(2**32 - 1).random(), random.Random(0).random()]


@pytest.mark.parametrize("seed", [-1, 2**32, 0.5, None, True, "x", [1]])
def test_a_seed_that_is_none_is_bad_input(seed):
    with pytest.raises(InvalidInput, match="seed"):
        from_json(FROZEN | {"seed": seed}, [coin([0])])


def test_every_seed_of_a_case_suits_numpy_and_a_release_keeps_them():
    assert max(seed_of_case(0, n) for n in range(64)) < 2**32
    assert seed_of_case(3, 4) == random.Random("3 4").getrandbits(32)


def test_a_generator_that_is_seeded_with_text_keeps_its_numbers():
    def reseeded():
        generator = random.Random()
        generator.seed("text")
        return generator.random()

    assert drawn(reseeded, 1)[0] == reseeded()


@pytest.mark.usefixtures("_here")
def test_the_seed_is_zero_unless_one_is_given():
    met = []
    claim = claim_that(lambda _: not met.append(random.random()), [0], case_timeout=60)
    Runner(claim)(0)
    users_checks_on(claim, 0)
    runs.exhaust(claim, [0])
    assert met == [random.Random(seed).random() for seed in (0, 0, seed_of_case(0, 0))]
