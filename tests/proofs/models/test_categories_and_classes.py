"""Claims and questions about categories, empty cells and classes, and how they are printed."""

from dataclasses import replace
from fractions import Fraction
from itertools import product
from pathlib import Path

import pandas as pd
import pytest

from npn.model.conditions import Field, OneOf, all_of, at_least, cut
from npn.model.origin import Origin
from npn.model.rule.rule import Rule
from npn_proofs.engines.outcomes import Counterexample, Held
from npn_spec.language.base import subterms
from npn_spec.language.bounds import refused_cells
from npn_spec.language.case import record
from npn_spec.language.given import point_of
from npn_spec.language.logic import Truth
from npn_spec.language.meaning import Meaning
from npn_spec.language.models import given_model
from npn_spec.language.notation import statement_text
from npn_spec.language.rows import (
    TERMS,
    IntegerSymbol,
    Label,
    ModelHandle,
    RowSymbol,
    class_of,
    models_in,
)
from npn_spec.language.stand_ins import origin_of
from npn_spec.questions import effect_question, equality_question
from tests.proofs.models.examples import INPUTS, OLD, settled, unbounded
from tests.refusals import refused_naming
from tests.small_rules import AGE, HOME, ILL, PAO2, RISK, SEX, SIGNS, TIERS

pytestmark = pytest.mark.trusted

KIND = Field("kind", "category", ("a", "b"), may_be_empty=True)
IS_A = Rule((KIND, AGE, ILL, PAO2), ((OneOf("kind", ("a",)), True),), False)
OLD_AGE = cut("age", ">=", Fraction(65))
POINTS = Rule((AGE,), ((OLD_AGE, 2),), 5)
UNORDERED = Rule((SEX, AGE, HOME), ((SIGNS[0], "her"), (OLD_AGE, "old")), "other")


def given(source, within=None, signal=None):
    return given_model(source, within, signal, Path())


def holds(truth, model, **rows):
    return Meaning(None, {name: point_of(row, model.schema) for name, row in rows.items()})(truth)


def cells(**changed):
    return {"kind": "a", "age": Fraction(1), "ill": Fraction(0), "pao2": Fraction(0)} | changed


def printed(source, say, **options):
    def body(case):
        model = case.model(source, **options)
        return say(model, case.row("p", of=model))

    return statement_text(record(body), is_boolean=False)


def test_two_categories_are_equal_if_both_have_one_name_or_both_are_empty():
    model = given(IS_A)
    are_equal = RowSymbol("p", model)["kind"] == RowSymbol("q", model)["kind"]
    for one, other in product(["a", "b", None], repeat=2):
        assert holds(are_equal, model, p=cells(kind=one), q=cells(kind=other)) == (one == other)


def test_categories_that_can_never_be_equal_are_not_compared():
    row = RowSymbol("p", given(RISK))
    with refused_naming("'sex'", "'home'"):
        row["sex"].__eq__(row["home"])


def test_a_class_that_is_a_number_is_compared_with_a_cell_as_one():
    model = given(POINTS)
    row = RowSymbol("p", model)
    is_its_age = ModelHandle(model)(row) == row["age"]
    assert [holds(is_its_age, model, p={"age": Fraction(x)}) for x in (2, 5)] == [False, True]


def test_numeric_classes_that_can_never_be_equal_are_not_compared():
    model, other = given(POINTS), given(Rule((AGE,), ((OLD_AGE, 3),), 4))
    row = RowSymbol("p", model)
    with refused_naming("in common"):
        ModelHandle(model)(row).__eq__(ModelHandle(other)(row))


def test_a_model_is_among_those_of_a_term_even_if_it_has_one_class_or_only_bounds_a_row():
    owner, constant = given(POINTS), given(Rule((AGE,), ((all_of(), 2),), 2))
    row = RowSymbol("p", owner)
    assert constant in models_in(ModelHandle(constant)(row).value)
    assert constant in models_in(ModelHandle(constant).within(row))


def test_the_class_of_a_truth_is_true_or_false():
    model = given(IS_A)
    label = class_of(model, RowSymbol("p", model))
    for kind, truth in product("ab", (False, True)):
        assert holds(label.is_in([truth]), model, p=cells(kind=kind)) == (truth == (kind == "a"))


def test_a_model_reads_the_row_of_another_that_lists_its_categories_otherwise():
    owner = given(replace(IS_A, fields=(replace(KIND, categories=("b", "a")), AGE, ILL, PAO2)))
    label = ModelHandle(given(IS_A))(RowSymbol("p", owner))
    assert [holds(label, owner, p=cells(kind=kind)) for kind in "ab"] == [True, False]


def test_a_cell_that_a_model_does_not_read_is_never_refused():
    wider = given(replace(RISK, fields=(SEX, AGE, PAO2, replace(HOME, may_be_empty=True))))
    assert given(RISK).refuses(wider.schema, wider.bounds) == []


def test_bounds_keep_a_refused_cell_from_a_chosen_row_but_not_from_a_derived_one():
    wider = replace(IS_A, fields=(replace(KIND, categories=("a", "b", "c")), AGE, ILL, PAO2))
    owner = given(wider, {"kind": ["a", "b"]})
    model, row = given(IS_A).for_rows_of(owner), RowSymbol("p", owner)
    assert refused_cells(Label(model, row)) == []
    assert refused_cells(Label(model, row.setting("kind", "c"))) == [("kind", "c")]


def test_an_empty_cell_is_a_mark_beside_a_zero_and_only_where_it_may_be():
    schema = given(IS_A).schema
    point = point_of(cells(kind=None), schema)
    assert (point["kind"], point["kind is empty"]) == (0, 1)
    with refused_naming("'age'", "empty"):
        point_of(cells(age=None), schema)


def test_the_inputs_of_a_model_are_as_its_author_or_its_sample_gave_them():
    def inputs(source, within=None):
        return ModelHandle(given(source, within)).inputs

    assert (inputs(OLD), inputs(POINTS)) == (INPUTS, (AGE,))
    assert inputs(lambda age: age > 5, pd.DataFrame({"age": [3, 9]})) == INPUTS[1:2]
    assert inputs(lambda sex: sex == "F", pd.DataFrame({"sex": ["F", "M"]})) == (SEX,)


def test_a_black_box_gives_a_truth_has_no_signal_and_stands_in_for_nothing(here):
    (here / "ages.csv").write_text("age\n3\n9\n")
    box = given(lambda age: age > 5, Path("ages.csv"))
    assert (box.classes, origin_of(box), box.bounds.source) == ([False, True], None, "ages.csv")
    with refused_naming("signal"):
        given(lambda age: age > 5, "ages.csv", "y")


def test_an_approximation_is_refused_unless_it_is_asked_for():
    with pytest.raises(ValueError, match=r"\bas_is=True\b"):
        given(replace(POINTS, origin=Origin("approximated", "the-box")))


@pytest.mark.parametrize(
    ("source", "say", "text"),
    [
        (IS_A, lambda m, p: p["kind"] == "b", 'p["kind"] = "b"'),
        (IS_A, lambda m, p: m(p.setting("kind", "b")), 'p["kind" := "b"]'),
        (IS_A, lambda m, p: m(p.setting("age", 1)), 'p["age" := 1]'),
        (IS_A, lambda m, p: m(p.setting("pao2", None)), 'p["pao2" := empty]'),
        (IS_A, lambda m, p: p.is_empty("ill"), 'p["ill"] is empty'),
        (IS_A, lambda m, p: p["ill"].implies(m(p)), 'p["ill"] implies rule(p)'),
        (TIERS, lambda m, p: (m(p) == "high") | (p["age"] > 1), 'rule(p) = "high" or'),
        (POINTS, lambda m, p: m(p) < p["age"], 'rule(p) < p["age"]'),
    ],
)
def test_a_statement_prints_names_and_not_their_positions(source, say, text):
    assert text in printed(source, say)


def test_a_statement_says_which_class_was_chosen():
    assert 'class "high"' in printed(TIERS, lambda m, p: m(p), signal="high")


@pytest.mark.parametrize(
    ("column", "outcome"), [("home", Held), ("sex", Counterexample), ("age", Counterexample)]
)
def test_classes_without_an_order_may_ignore_a_column(column, outcome):
    assert settled(effect_question(given(UNORDERED), "ignores", column, {}).statement) is outcome


def test_classes_without_an_order_cannot_rise():
    with refused_naming("--order"):
        effect_question(given(UNORDERED), "rises", "age", {})


def test_a_changed_category_is_any_other():
    model = given(UNORDERED)
    changed = effect_question(model, "ignores", "home", {}).statement.premises["changed"]
    for old, new in product(HOME.categories, repeat=2):
        rows = [{"sex": "F", "age": Fraction(1), "home": home} for home in (old, new)]
        assert holds(changed, model, original=rows[0], other=rows[1]) == (old != new)


def test_a_cell_is_raised_within_the_bounds_and_never_lowered():
    model = given(Rule((AGE,), ((at_least(1, OLD_AGE), True),), False), {"age": (0, 99)})
    assert settled(effect_question(model, "rises", "age", {}).statement) is Held


def test_equality_rests_on_no_order():
    question = equality_question(given(TIERS), given(TIERS), unbounded, {})
    assert not question.order
    assert settled(question.statement) is Held


def test_the_engines_for_trees_refuse_every_term_about_a_given_model():
    model, row = ModelHandle(points := given(POINTS)), RowSymbol("p", points)
    terms = [
        model(row.setting("age", IntegerSymbol("n"))) > row["age"],
        model.within(row),
        RowSymbol("q", given(IS_A))["ill"],
    ]
    kinds = {type(x) for x in subterms(*terms) if type(x).__module__ != Truth.__module__}
    assert len(kinds) == 9
    assert kinds <= set(TERMS)
