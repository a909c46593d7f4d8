"""What holds where nothing else is said: of a class of tasks, of a trial and of a witness."""

from dataclasses import replace
from unittest.mock import Mock

import cloudpickle
import pytest
from hypothesis import strategies as st

from npn_proofs.cases.values import Unstorable
from npn_proofs.guard import idle_calls, runner
from npn_proofs.guard.idle_calls import idle_call
from npn_proofs.guard.trial import Trial, checks_on
from npn_proofs.strategies import every_task, tasks
from npn_proofs.witnesses import witness
from npn_proofs.witnesses.witness import Witness
from tests.proofs.cases.examples import claim_that
from tests.proofs.run.made_up import at, small

pytestmark = pytest.mark.trusted


def test_a_class_has_targets_with_one_input_and_with_negations():
    assert tasks().targets == tasks(monotone=False, min_inputs=1).targets
    assert len(every_task(max_inputs=1)) == 4  # two constants, the input and its negation


def test_a_skipped_case_has_no_checks_and_one_that_ran_is_not_skipped():
    assert Trial(is_skipped=True).checks == 0
    assert not checks_on(claim_that(bool, int), 1).is_skipped


def test_a_failure_is_an_accident_only_if_code_broke():
    assert not Witness(claim_that(bool, [0]), (), 0, observed=("it holds",)).is_accident
    assert not Witness(small, (), at(7).case).is_accident


def test_a_case_that_cannot_be_stored_still_refutes_by_what_was_observed():
    case = Unstorable("a lock")
    assert Witness(claim_that(bool, st.none()), (), case, observed=("it holds",)).refutes()


def test_witnesses_ship_with_the_package_each_under_the_longest_id_that_fits(monkeypatch):
    assert list(witness.STORED.glob("*.json"))
    claims = [replace(small, id=id) for id in ("a", "a.dual")]
    monkeypatch.setattr(witness.catalog, "built_in_claims", lambda: claims)
    assert witness._claim_of(witness.STORED / "a.dual.without-low.json") == "a.dual"


def test_a_worker_warms_up_before_any_case_is_timed(monkeypatch):
    for name, stand_in in {"os": Mock(), "_loaded": [], "_as_a_test": Mock()}.items():
        monkeypatch.setattr(runner, name, stand_in)
    runner._load(cloudpickle.dumps(claim_that(bool, int)))
    runner._as_a_test.assert_called_once()


def checks():
    yield


def plain_helper():
    checks()


def yielding_helper():
    yield checks
    checks()


def test_of_a_library_only_generators_are_searched_for_idle_calls(monkeypatch):
    def calls_a_function():
        yield plain_helper()

    def calls_a_generator():
        yield from yielding_helper()

    monkeypatch.setattr(idle_calls, "is_own", lambda *_: False)
    assert (idle_call(calls_a_function), idle_call(calls_a_generator)) == (None, "checks()")


def test_a_local_name_is_not_taken_for_the_generator_that_it_hides():
    def body(checks):
        checks()

    assert idle_call(body) is None
