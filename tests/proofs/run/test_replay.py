"""A stored witness is replayed against the claim, the learner or the models that it is about."""

from dataclasses import replace
from pathlib import Path
from types import SimpleNamespace
from unittest.mock import Mock

import pytest

from npn_proofs.run import replay
from npn_proofs.run.replay import Sources, replayed
from npn_proofs.testing import failed_clauses
from npn_proofs.witnesses.witness import Witness
from tests.proofs.run.made_up import at, false_at_two, small
from tests.refusals import refused_naming

pytestmark = pytest.mark.trusted

OF_VERIFY = Witness(small, (), at(7).case).to_json() | {"question": "its question"}


@pytest.fixture
def asked_again(monkeypatch):
    asked = SimpleNamespace(claim=small, notes=["It has moved."], paths=["found.json"])
    monkeypatch.setattr(replay, "asked_again", again := Mock(return_value=asked))
    return again


def test_the_replay_is_done_by_the_time_the_witness_is_returned():
    witness, sources = replayed(Witness(false_at_two, (), 2).to_json(), Sources(), {}, "w.json")
    assert (vars(witness)["failed_clauses"], sources) == (["n is odd"], Sources())


def test_a_witness_of_verify_makes_its_claim_again_and_tells_what_it_used(asked_again):
    given = Sources(models=["moved.json"], folder=Path("there"))
    witness, sources = replayed(OF_VERIFY, given, {}, "w.json")
    asked_again.assert_called_once_with(OF_VERIFY, ["moved.json"], Path("there"), None)
    assert (witness.claim, witness.changes) == (small, ("It has moved.",))
    assert sources == replace(given, models=["found.json"])


def test_a_test_may_name_the_models(asked_again):
    assert failed_clauses(OF_VERIFY, models=[Path("moved.json")]) == ["small"]
    asked_again.assert_called_once_with(OF_VERIFY, ["moved.json"], Path(), None)


def test_no_other_witness_takes_a_model():
    with refused_naming("verify"):
        failed_clauses(Witness(false_at_two, (), 2).to_json(), models=["model.json"])
