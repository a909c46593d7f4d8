"""No check is dropped, and code that breaks is not the refutation that a claim expects."""

import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import strategies as st

from npn.errors import InvalidInput
from npn_proofs import testing
from npn_proofs.guard.runner import Runner
from npn_proofs.guard.trial import DIED, HUNG, FaultyClaim, Trial
from npn_proofs.report.document import report_document
from npn_proofs.report.reading import read_report
from npn_proofs.run.audit import Audit
from npn_proofs.witnesses.witness import Witness, from_json
from npn_spec import Check, run_claim
from tests.proofs.cases.examples import claim_that

pytestmark = pytest.mark.trusted

HOLDS, FAILS = Check(True, "it runs"), Check(False, "made long ago")
this_module = sys.modules[__name__]


@pytest.fixture(autouse=True)
def _here(monkeypatch):
    monkeypatch.setattr(Runner, "_process", lambda _: None)


def claim_of(body, over=(0,), **more):
    return replace(claim_that(bool, over, case_timeout=60), body=body, **more)


def returning(value):
    def body(_):
        yield HOLDS
        return value

    return body


def making(make):
    def body(_):
        make()
        yield HOLDS

    return body


def in_a_thread():
    with ThreadPoolExecutor() as pool:
        pool.submit(Check, False, "lost")


def helper(_):
    yield FAILS


def forgets_yield_from(case):
    yield HOLDS
    helper(case)


def forgets_it_in_a_helper(case):
    yield from forgets_yield_from(case)


def prepares(case):
    helper(case)
    return case


def forgets_it_in_a_plain_helper(case):
    yield Check(prepares(case) == case, "it is prepared")


def forgets_it_in_an_inner_function(case):
    def inner():
        helper(case)

    inner()
    yield HOLDS


def forgets_it_for_a_module(case):
    yield HOLDS
    this_module.helper(case)


def forgets_it_for_its_own(_):
    def inner():
        yield from [FAILS]

    yield HOLDS
    inner()


def forgets_it_for_a_plain_yield(_):
    def inner():
        yield FAILS

    yield HOLDS
    inner()


@pytest.mark.parametrize(
    "body",
    [
        *map(returning, [FAILS, [FAILS], False, helper(0)]),
        making(lambda: Check(False, "lost")),
        making(lambda: Check(np.array([1, 2]) > 1, "lost")),
        making(lambda: Check("no truth", "lost")),
        making(in_a_thread),
        lambda _: [Check(all([Check(False, "a tuple is true")]), "nested")],
        forgets_yield_from,
        forgets_it_in_a_helper,
        forgets_it_in_a_plain_helper,
        forgets_it_in_an_inner_function,
        forgets_it_for_a_module,
        forgets_it_for_its_own,
        forgets_it_for_a_plain_yield,
    ],
)
def test_a_body_that_drops_a_check_is_refused(body):
    with pytest.raises(FaultyClaim, match="yield"):
        Runner(claim_of(body))(0)


def counts_down(n):
    def prepare():
        def unused():
            yield FAILS

    prepare()
    if n:
        yield from counts_down(n - 1)
    yield Check(True, "it ends")


def test_a_body_that_loses_no_false_check_is_run():
    assert Runner(claim_of(counts_down))(2) == Trial(3)
    assert Runner(claim_of(making(lambda: Check(np.True_, "spare"))))(0) == Trial(1)
    assert Runner(claim_of(lambda _: [Check(False, "kept")]))(0).failed == ("kept",)


@pytest.mark.parametrize("holds", [np.array([True, True]), None, "yes", iter([False]), 1])
def test_a_drawn_check_of_no_truth_is_named(holds):
    with pytest.raises(FaultyClaim, match="True or False"):
        Audit().check([claim_of(lambda _: [Check(holds, "it holds")], st.integers())])


def breaks(_):
    yield Check({}["missing"], "it holds")


@pytest.mark.parametrize("over", [[0], st.integers()], ids=["listed", "drawn"])
@pytest.mark.parametrize(
    ("body", "raises", "is_green"),
    [
        (breaks, (), False),
        (breaks, (OSError,), False),
        (breaks, (LookupError,), True),
        (helper, (), True),
    ],
)
def test_only_a_false_check_or_a_named_exception_is_as_expected(over, body, raises, is_green):
    audit, claim = Audit(), claim_of(body, over, expect="refuted", raises=raises)
    (entry,) = read_report(report_document(audit.check([claim]), audit.scope)).entries
    assert (entry.verdict, entry.as_expected) == ("refuted", is_green)
    assert ("raises=" in entry.headline) is not is_green
    assert "should be refuted" not in entry.headline
    assert from_json(entry.witness.document, [claim]).is_accident is not is_green


@pytest.mark.parametrize("cause", [HUNG, DIED])
def test_a_hang_or_a_death_is_an_accident(cause):
    assert Trial(1, ("it ends",), cause).is_accident


@pytest.mark.parametrize("expect", ["refuted", "tested"])
def test_a_witness_as_a_test_does_not_pass_on_an_accident(monkeypatch, expect):
    claim = claim_of(breaks, expect=expect)
    monkeypatch.setattr(testing.catalog, "claims_from", lambda _: [claim])
    witness = Audit().hunt(claim).witness.to_json()
    if expect == "tested":
        assert "KeyError" in testing.failed_clauses(witness)[0]
    else:
        with pytest.raises(pytest.fail.Exception, match="KeyError") as caught:
            testing.failed_clauses(witness)
        assert not caught.value.pytrace  # our own frames would only distract


@pytest.mark.parametrize("raises", [KeyError, (KeyError,)])
def test_a_claim_names_one_exception_or_several(raises):
    assert run_claim("r", over=[0], expect="refuted", raises=raises)(breaks).raises == (KeyError,)


@pytest.mark.parametrize(
    ("raises", "expect"), [("KeyError", "refuted"), (int, "refuted"), (KeyError, "tested")]
)
def test_raises_takes_exceptions_for_a_claim_that_should_be_refuted(raises, expect):
    with pytest.raises(InvalidInput, match="raises"):
        run_claim("r", over=[0], expect=expect, raises=raises)


def test_a_witness_as_a_test_gives_the_false_check_that_its_claim_expects(monkeypatch):
    claim = claim_of(helper, expect="refuted")
    monkeypatch.setattr(testing.catalog, "claims_from", lambda _: [claim])
    assert testing.failed_clauses(Audit().hunt(claim).witness.to_json()) == [FAILS.clause]


def test_an_accident_that_was_observed_stays_one_though_it_does_not_recur():
    claim = claim_of(lambda _: [HOLDS])
    assert Witness(claim, (), 0, observed=("it ends",), observed_an_accident=True).is_accident


def test_a_claim_that_should_be_refuted_and_holds_is_not_as_expected():
    (judgement,) = Audit().check([claim_of(lambda _: [HOLDS], expect="refuted")])
    assert (judgement.as_expected, judgement.reason) == (False, None)


def test_a_strategy_reads_its_names_as_they_were():
    sign = 1

    @run_claim("r", over=st.integers(min_value=1).map(lambda n: sign * n))
    def is_negative(n):
        yield Check(n < 0, "it is negative")

    sign = -1
    assert Audit().check([replace(is_negative, origin=None)])[0].verdict == "refuted"
