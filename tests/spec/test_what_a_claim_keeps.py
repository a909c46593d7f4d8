"""What a witness keeps of its claim, and what a claim has where its author gave nothing."""

from dataclasses import fields, replace

import pytest

from npn_spec import claim, run_claim
from npn_spec.questions import limit_question
from npn_spec.robustness import Robustness
from npn_spec.targets import Targets
from tests.refusals import refused_naming
from tests.spec.small_models import amount, given

pytestmark = pytest.mark.trusted


def test_only_the_limits_of_a_learner_are_kept():
    runs = run_claim("c", over=[1])(lambda case: [])
    assert runs.kept == claim("c")(lambda case: True).kept == {}
    assert replace(runs, limits=(("queries", 9),)).kept == {"limits": {"queries": 9}}


def test_a_body_without_a_docstring_has_no_summary():
    assert not claim("c")(lambda case: True).summary


def test_only_a_claim_without_a_time_limit_is_ours():
    runs = run_claim("c", over=[1])(lambda case: [])
    assert (runs.is_ours, replace(runs, case_timeout=None).is_ours) == (False, True)


def test_a_plain_question_rests_on_no_order_and_offers_no_other():
    question = limit_question(given(amount(0, 1)), "at-most", "1", {})
    assert not question.order
    assert not question.if_too_close


def test_the_parts_of_a_question_are_given_by_name():
    assert all(each.kw_only for each in fields(Robustness))


def test_none_is_no_choice_of_gates():
    options = {"monotone": False, "min_inputs": 1, "max_inputs": 2, "sample": "table"}
    with refused_naming("no gates"):
        Targets.of(types=["boolean"], gates=None, **options)
