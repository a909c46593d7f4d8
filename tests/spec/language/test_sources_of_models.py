"""A model and its sample may be named by a text or by a `Path`, and odd requests are refused."""

from dataclasses import replace
from fractions import Fraction
from pathlib import Path

import pytest

import npn
from npn.model.conditions import Field
from npn.model.origin import Origin
from npn_spec.language.stand_ins import origin_of
from npn_spec.questions import effect_question
from npn_spec.robustness import robustness
from tests.refusals import refused_naming
from tests.spec.small_models import at, case_of, given, steps

pytestmark = pytest.mark.trusted


@pytest.mark.parametrize("path", [str, Path])
def test_a_file_gives_a_model_whose_types_no_sample_changes(path, here):
    npn.Rule([Field("age", "real")], [], False).save("rule.json")
    (here / "ages.csv").write_text("age\n0\n1\n")
    model, box = (given(x, path("ages.csv")) for x in (path("rule.json"), lambda age: age > 0))
    assert (model.name, model.types) == ("rule.json", {"age": "real"})
    assert (box.bounds.source, origin_of(box)) == ("ages.csv", None)


@pytest.mark.parametrize(
    ("source", "signal", "word"),
    [
        (3, None, "a function"),
        (steps(False, True), "1", "signal"),
        (replace(steps(1, 2), origin=Origin("approximated", "box")), None, "as_is"),
    ],
)
def test_what_cannot_serve_as_it_is_asked_for_is_refused(source, signal, word):
    with refused_naming(word):
        given(source, signal=signal)


def test_a_category_cannot_rise():
    model = given(npn.Rule([Field("kind", "category", ("a", "b"))], [], False))
    with refused_naming("--ignores"):
        effect_question(model, "rises", "kind", {})


def test_the_numbers_of_a_black_box_may_be_its_labels():
    box = given(lambda age: 5 + age // 2)
    claim = robustness(box, [at(1)], "rows.csv", {"age": Fraction(1)}, {})
    flips = [claim.failed_clauses(case_of(box, original=at(1), moved=at(age))) for age in (0, 2)]
    assert flips == [[], ["conclusion"]]
