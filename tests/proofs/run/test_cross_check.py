"""After a proof by induction the shapes only check the prover, and so are fewer."""

from dataclasses import replace

import pytest

from npn_proofs.engines.outcomes import GaveUp
from npn_proofs.report.document import report_document
from npn_proofs.run import plan, scope
from npn_proofs.run.audit import Audit
from npn_proofs.run.scope import Scope
from npn_spec import ONES, claim
from npn_spec.papers import MAIN_LEMMAS
from tests.proofs.run.made_up import PROVED, TESTED

pytestmark = pytest.mark.trusted


@claim("my.top", expect="proved", domains=["boolean"])
def itself(case):
    f = case.network()
    return f(ONES) | ~f(ONES)


@pytest.fixture
def searched(monkeypatch):
    """The leaves up to which a report says that a claim was searched."""
    monkeypatch.setattr(scope, "_CROSS_CHECK", (3, 1))
    monkeypatch.setattr(plan.sampled, "sample", lambda *_: TESTED)

    def searched(claim, **more):
        audit = Audit(scope=Scope(leaves=4, units=1, **more))
        (entry,) = report_document(audit.check([claim]), audit.scope)["claims"]
        (shapes,) = (each for each in entry["evidence"] if each["engine"] == "bounded")
        assert shapes["leaves"] == shapes[f"finished_{shapes['domain']}_leaves"]
        return shapes["leaves"]

    return searched


def test_a_proved_claim_is_searched_less_unless_the_sizes_were_asked_for(searched):
    assert (searched(itself), searched(itself, in_full=True)) == (3, 4)


def test_the_main_lemmas_and_a_claim_that_is_only_bounded_lose_nothing(searched):
    assert searched(replace(itself, id=MAIN_LEMMAS[0])) == 4
    assert searched(replace(itself, expect="bounded")) == 4


@pytest.mark.parametrize(
    ("domain", "fewest", "leaves"), [("boolean", 3, 3), ("boolean", 4, 4), ("real", 2, 2)]
)
def test_the_shapes_go_on_if_none_so_far_meets_the_premises(
    searched, monkeypatch, domain, fewest, leaves
):
    @claim("my.wide", expect="proved", domains=[domain])
    def wide(case):
        f = case.network()
        case.given("wide", f.inputs.size >= fewest)
        return f(ONES) | ~f(ONES)

    monkeypatch.setattr(plan.induction, "prove", lambda *_, **__: PROVED)
    assert searched(wide) == leaves


def test_the_full_sizes_run_if_the_induction_fails(searched, monkeypatch):
    monkeypatch.setattr(plan.induction, "prove", lambda *_, **__: GaveUp("open"))
    assert searched(itself) == 4


@pytest.mark.parametrize(
    ("sizes", "cross_check"),
    [
        ((None, None, None), (4, 3, 4)),
        ((6, None, None), (6, 4, 4)),
        ((None, 4, None), (6, 4, 4)),
        ((None, None, 2), (6, 4, 2)),
    ],
)
def test_any_size_that_is_given_is_searched_in_full(sizes, cross_check):
    smaller = Scope.of(*sizes, seed=0).cross_check
    assert (smaller.leaves, smaller.real_leaves, smaller.units) == cross_check


def test_a_cross_check_is_never_the_larger():
    assert Scope(leaves=2, real_leaves=1).cross_check == Scope(leaves=2, real_leaves=1)
