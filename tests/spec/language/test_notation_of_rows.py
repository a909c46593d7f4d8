"""A statement about given models is printed with names, and never with what encodes them."""

from dataclasses import replace

import pytest

import npn
from npn.model.conditions import Field
from npn.model.origin import Origin
from npn_spec.language.case import record
from npn_spec.language.meaning import Meaning
from npn_spec.language.notation import statement_text
from npn_spec.language.rows import ModelHandle, RowSymbol
from tests.refusals import refused_naming
from tests.spec.small_models import AGE, at, given, steps

pytestmark = pytest.mark.trusted

FIELDS = (
    AGE,
    Field("kind", "category", ("a", "b")),
    Field("dose", "real", may_be_empty=True),
    Field("sick", "boolean", may_be_empty=True),
)
RULE = npn.Rule(FIELDS, [], False)


def lines(source, say, **options):
    def body(case):
        model = case.model(source, **options)
        return say(model, case.row("p", of=model))

    return [x.strip() for x in statement_text(record(body), is_boolean=False).splitlines()[1:]]


@pytest.mark.parametrize(
    ("source", "say", "text"),
    [
        (RULE, lambda m, p: p["kind"] == "b", 'p["kind"] = "b"'),
        (RULE, lambda m, p: p["age"] >= p["age"] + 1, 'p["age"] >= p["age"] + 1'),
        (RULE, lambda m, p: m(p.setting("kind", "b")), 'rule(p["kind" := "b"])'),
        (RULE, lambda m, p: p["sick"] | p.is_empty("sick"), 'p["sick"] or p["sick"] is empty'),
        (steps("a", "b"), lambda m, p: m(p) == "a", 'rule(p) = "a"'),
        (steps(1, 2), lambda m, p: m(p) == 2, "rule(p) = 2"),
    ],
)
def test_cells_and_classes_go_by_their_names(source, say, text):
    assert f"then  {text}" in lines(source, say)


def test_the_bounds_and_the_chosen_class_are_stated():
    assert lines(steps("a", "b"), lambda m, p: m(p), within={"age": (0, 9)}, signal="b") == [
        "with  p in bounds(rule)",
        "then  rule(p)",
        'where rule is the class "b" of rule',
        "where bounds(rule) is 0 <= age <= 9",
    ]


def test_an_approximation_is_refused_unless_the_claim_takes_it_as_it_is():
    rough = replace(RULE, origin=Origin("approximated", "box"))
    assert lines(rough, lambda m, p: m(p), as_is=True)
    with refused_naming("as_is=True"):
        lines(rough, lambda m, p: m(p))


def test_an_empty_truth_is_false_whatever_its_bit_holds():
    sick = RowSymbol("p", given(RULE))["sick"]
    points = [{"sick": bit, "sick is empty": mark} for bit in (0, 1) for mark in (0, 1)]
    assert [Meaning(None, {"p": x})(sick) for x in points] == [False, False, True, False]


def test_a_class_that_is_a_number_has_that_value():
    model = given(steps(5, 7))
    tier = ModelHandle(model)(RowSymbol("p", model))
    assert [Meaning(None, {"p": at(age)})(tier) for age in (0, 1)] == [5, 7]


@pytest.mark.parametrize("choose", ["number", "integer", "bit"])
def test_a_number_or_a_truth_needs_no_network(choose):
    assert record(lambda case: (x := getattr(case, choose)("x")) == x).choices
