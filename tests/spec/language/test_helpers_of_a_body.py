"""Less usual ways in which a body reaches a helper or a variable."""

from pathlib import Path

import pytest

from npn_spec import claim
from npn_spec.language import helpers
from npn_spec.language.case import record
from npn_spec.language.helpers import Reach, is_installed, is_own
from npn_spec.language.snapshots import Snapshot
from tests.refusals import refused_naming

pytestmark = pytest.mark.trusted


@pytest.mark.parametrize(
    ("reading", "is_reached"),
    [
        ("globals()", True),
        ("eval(text)", True),
        ("exec(text)", True),
        ("later()", True),
        ("len(text)", False),
    ],
)
def test_a_body_that_could_read_any_global_reaches_them_all(load, reading, is_reached):
    module = load(f"n, text = 1, ''\ndef body(): return {reading}")
    assert ((id(vars(module)), "n") in Reach(module.body).variables) == is_reached


def test_the_attribute_of_a_class_is_known_by_that_class(load):
    module = load("class C: a = 1\ndef body(): return C.a")
    assert (id(module.C), "a") in Reach(module.body).variables


@pytest.mark.parametrize("parameters", ["n=held", "*, n=held"])
def test_a_function_in_a_default_is_reached(load, parameters):
    module = load(f"def held(): pass\ndef body({parameters}): return n()")
    assert module.held in Reach(module.body).functions


def test_a_file_beside_our_packages_is_the_users():
    beside = str(Path(helpers.__file__).parents[2] / "mine.py")
    assert (is_own(beside, None), is_installed(beside)) == (True, False)


def test_a_value_of_ours_is_copied_if_it_can_be_fitted_anew():
    estimator = type("Estimator", (), {"__module__": "npn.estimator", "fit": None})()
    estimator.depth = 1
    snapshot = Snapshot(estimator)
    estimator.depth = 2
    assert snapshot.as_it_was().depth == 1


def test_a_name_that_only_a_library_sets_twice_may_get_its_value_below_the_claim(load):
    module = load("def body(case): return case.number('x') >= late")
    library = {"make": lambda: claim("c")(module.body)}
    exec("for late in (1, 2): made = make()", library)
    module.late = 3
    assert library["made"].formula.endswith(">= 3")


def test_a_method_without_arguments_may_be_called(load):
    module = load("def body(case): return [case.network(), case.input('i').is_boolean()][1]")
    assert record(module.body).has_network


@pytest.mark.parametrize("asking", ["callable(a)", "eval('a') is None", "exec('a')"])
def test_python_may_answer_what_is_not_about_the_value(load, asking):
    module = load(f"def body(case):\n a = case.bit('a')\n assert not ({asking})\n return a")
    assert record(module.body).choices


@pytest.mark.parametrize(
    "made",
    [
        "[lambda a: isinstance(a, bool) for k in [0]]",
        "{k: lambda a: isinstance(a, bool) for k in [0]}",
    ],
)
def test_a_lambda_from_a_comprehension_is_watched(load, made):
    module = load(f"tests = {made}\ndef body(case): return (a := case.bit('a')) | tests[0](a)")
    with refused_naming("Python itself decides"):
        record(module.body)
