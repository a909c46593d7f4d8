"""A claim takes a model of any read-out, and a black box of any cells."""

import json
from fractions import Fraction

import pandas as pd
import pytest

import npn
from npn.model.conditions import Compare, Field, OneOf
from npn.model.scores import Above, Amount, Greatest, Leaf
from npn_proofs.cases.rows import Rows
from npn_proofs.engines import arithmetic, sampled
from npn_proofs.engines.outcomes import Counterexample, Held
from tests.proofs.models.examples import settled
from tests.proofs.models.test_derived_rows import about
from tests.proofs.solving.terms import solver

pytestmark = pytest.mark.trusted

AGE, FORTY = (Leaf(Fraction(0), (("age", Fraction(1)),)),), (Leaf(Fraction(40)),)
GREATEST = Greatest(("young", "old"))
JOBS = pd.DataFrame({"age": [30, 50, None, 45], "kind": ["x", "y", "y", "x"]})


def scored(read_out, *scores):
    return npn.Model((Field("age", "integer"),), {}, (), read_out, scores)


def stored_and_read(statement, case):
    """The case after a trip through JSON, which must find its models unchanged."""
    document = json.loads(json.dumps(Rows(statement).to_json(case)))
    assert Rows(statement).changes(document) == []
    return Rows(statement).from_json(document)


@pytest.mark.parametrize(("above", "outcome"), [(40, Held), (39, Counterexample)])
@pytest.mark.parametrize(
    ("model", "signal"),
    [
        (scored(Above(Fraction(40), (False, True)), AGE), None),
        (scored(GREATEST, FORTY, AGE), "old"),
    ],
)
def test_a_label_that_comes_from_scores(model, signal, above, outcome):
    statement = about(model, lambda _, m, p: m(p) == (p["age"] > above), signal=signal)
    assert settled(statement) is outcome


def test_a_model_without_a_file_is_stored_by_its_labels():
    def say(case, model, p):
        return (model(p) == "young") | (p["age"] > 41)

    statement = about(scored(GREATEST, FORTY, AGE), say)
    case = stored_and_read(statement, arithmetic.prove(statement, solver()).case)
    assert case.choices == {"p": {"age": 41}}
    other = about(scored(GREATEST, AGE, FORTY), say)
    assert Rows(other).changes(Rows(statement).to_json(case))


def test_an_amount_is_a_number_and_is_stored_with_its_row():
    def say(case, model, p):
        return model(p) <= 41

    statement = about(scored(Amount(), AGE), say)
    case = stored_and_read(statement, arithmetic.prove(statement, solver()).case)
    assert case.choices["p"]["age"] > 41
    assert Rows(about(scored(Amount(), FORTY), say)).changes(Rows(statement).to_json(case))
    with pytest.raises(npn.InvalidInput):
        about(scored(Amount(), AGE), lambda _, model, p: model(p))


def test_a_ratio_means_what_it_prints_for_a_negative_denominator():
    def say(case, model, p):
        case.given("negative", p["equity"] < 0)
        return ~model(p)

    ratio = Compare((("debt", Fraction(1)),), "<=", Fraction(2), "equity")
    rule = npn.Rule([Field("debt", "real"), Field("equity", "real")], [(ratio, True)], False)
    assert settled(about(rule, say, within=[[10, -50], [90, 40]])) is Counterexample


def job(age, kind):
    return not pd.isna(age) and age > 40 and kind == "x"


@pytest.mark.parametrize(("column", "cell", "shown"), [("kind", "y", "y"), ("age", None, "empty")])
def test_a_black_box_is_refuted_by_a_category_or_an_empty_cell(column, cell, shown):
    statement = about(job, lambda _, f, p: f(p) == f(p.setting(column, cell)), within=JOBS)
    case = stored_and_read(statement, sampled.sample_rows(statement, 0).case)
    assert case.failed_clauses(statement)
    assert [shown, "differs"] in [x.split()[-2:] for x in Rows(statement).text(case).splitlines()]


def test_rows_that_differ_only_behind_an_empty_cell_count_once():
    def say(case, model, p):
        case.given("unknown", p.is_empty("age"))
        return ~model(p)

    assert sampled.sample_rows(about(job, say, within=JOBS), 0).coverage.count == 2


@pytest.mark.parametrize(("kind", "outcome"), [("x", Held), ("y", Counterexample)])
def test_a_black_box_reads_the_categories_of_another_model_by_name(kind, outcome):
    def say(case, model, p):
        return model(p) == case.model(lambda kind: kind == "x", within=JOBS)(p)

    rule = npn.Rule(
        [Field("kind", "category", ("z", "y", "x"))], [(OneOf("kind", (kind,)), True)], False
    )
    assert type(sampled.sample_rows(about(rule, say), 0)) is outcome
