"""A stand-in and an order of classes reach the report, and nothing else claims to be one."""

import warnings

import pytest

from npn_proofs.report.document import claims_document
from npn_proofs.report.reading import read_report
from npn_proofs.testing import claim_tests
from npn_spec import claim
from npn_spec.questions import effect_question
from tests.proofs.models.test_orders import given
from tests.proofs.models.test_stand_ins import APPROXIMATED, RECOVERED, steps
from tests.proofs.run.made_up import stored_claim, stored_report, stored_surprise
from tests.support import run_audit

pytestmark = pytest.mark.trusted


def about(rule):
    question = effect_question(given(rule), "rises", "age", {})
    return claims_document([question])["claims"][0].get("about")


def test_the_order_comes_first_and_then_the_stand_in():
    assert about(steps(False, True, origin=None)) is None
    order, stand_in, *_ = about(steps(1, 2, origin=RECOVERED)).split("; ")
    assert order == about(steps(1, 2, origin=None))
    assert order.endswith("1 < 2")
    assert stand_in.startswith("rule ")
    assert RECOVERED.oracle in stand_in


def test_a_red_verdict_says_it_too():
    report = stored_report(stored_surprise("refuted", about="a stand-in"), stored_claim(id="b"))
    red, plain = read_report(report).entries
    assert red.headline.endswith(" a stand-in.")
    assert plain.about == ""


def test_a_pytest_item_about_no_stand_in_warns_of_nothing():
    plain = claim("my.plain", expect="proved")(lambda case: (b := case.bit("b")) | ~b)
    with warnings.catch_warnings(record=True) as caught:
        claim_tests(plain)(plain)
    assert not caught


@pytest.mark.usefixtures("here")
def test_the_refusal_of_an_approximation_names_an_option_that_lifts_it():
    steps(False, True, origin=APPROXIMATED).save("r.json")
    refusal = run_audit("verify", "r.json", "--rises=age")
    assert refusal.exit_code == 2
    option = refusal.stderr.split()[-1]
    assert run_audit("verify", "r.json", "--rises=age", option).exit_code == 0
