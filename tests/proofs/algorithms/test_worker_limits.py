"""Where a worker's prints go, and how long it is waited for."""

import pickle
from unittest.mock import Mock

import pytest

from npn_proofs.guard import runner
from npn_proofs.guard.runner import Runner
from tests.proofs.cases.examples import claim_that

pytestmark = pytest.mark.trusted


def test_a_worker_turns_its_output_into_errors_before_it_loads_any_code(monkeypatch):
    monkeypatch.setattr(runner, "os", system := Mock())
    with pytest.raises(pickle.UnpicklingError):
        runner._load(b"no claim")
    system.dup2.assert_called_once_with(2, 1)


def test_a_case_may_get_only_a_share_of_its_time(workers):
    Runner(claim_that(bool, int, case_timeout=8))(0, share_of_time=0.25)
    assert workers.waits[-1] == 2
