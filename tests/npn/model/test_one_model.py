"""One model means one thing: by its definition, on whole tables, and as a z3 formula."""

from fractions import Fraction
from random import Random

import pytest

from npn.data.numbers import exact
from npn.model.conditions import Field, label_of
from npn.model.formulas import Formulas
from npn.model.lowering import Lowering
from npn.model.model import Model
from npn.model.scores import Above, Amount, Branch, Greatest, Leaf
from npn.model.smt import Session
from npn.model.written import model_of
from tests.npn import random_rules
from tests.npn.random_rules import NUMBERS, random_condition, random_rows, random_rule

pytestmark = pytest.mark.trusted


def random_term(random, fields, depth):
    """As nested tuples, which `value_of` reads without any of the model's code."""
    if depth == 0 or random.random() < 0.2:
        numeric = [x.name for x in fields if x.type != "category" and not x.may_be_empty]
        names = random.sample(numeric, min(len(numeric), random.choice([0, 0, 1, 2])))
        return random.choice(NUMBERS), tuple((name, random.choice(NUMBERS)) for name in names)
    sides = [random_term(random, fields, depth - 1) for _ in range(2)]
    return random_condition(random, fields, 1, []), *sides


def value_of(term, row):
    if len(term) == 2:
        return term[0] + sum(weight * Fraction(row[name]) for name, weight in term[1])
    return value_of(term[1] if random_rules.holds(term[0], row) else term[2], row)


def lowered(term, parts):
    if len(term) == 2:
        return Leaf(*term)
    return Branch(parts.signal(term[0]), lowered(term[1], parts), lowered(term[2], parts))


def model_with_scores(random):
    """The model, some rows, and the answers that they must get."""
    fields = random_rule(random, 0).fields
    read_out = random.choice([Amount(), Above(Fraction(1), ("no", "yes")), Greatest((3, 1, 2))])
    written = [
        [random_term(random, fields, 2) for _ in range(random.randint(0, 3))]
        for _ in range(3 if isinstance(read_out, Greatest) else 1)
    ]
    parts = Lowering(fields)
    scores = tuple(tuple(lowered(term, parts) for term in score) for score in written)
    model = Model(fields, parts.tests, tuple(parts.units), read_out, scores)
    rows, answers = random_rows(random, model), []
    for row in rows:
        sums = [sum(value_of(term, row) for term in score) for score in written]
        if isinstance(read_out, Greatest):
            answers.append(read_out.classes[sums.index(max(sums))])
        else:
            answers.append(read_out.classes[sums[0] > 1] if read_out.classes else sums[0])
    return model, rows, answers


def model_of_a_rule(random):
    rule = random_rule(random)
    rows = random_rows(random, rule)
    return model_of(rule), rows, random_rules.classes(rule, rows)


def points_of(model, rows):
    table = model.schema.table_of(rows, model.names)
    return [{name: exact(x[k]) for name, x in table.columns.items()} for k in range(len(rows))]


@pytest.fixture(params=range(40))
def drawn(request):
    return (model_with_scores if request.param % 4 else model_of_a_rule)(Random(request.param))


def test_the_definition_and_the_evaluator_give_what_was_written(drawn):
    model, rows, answers = drawn
    assert [model.outcome_at(point) for point in points_of(model, rows)] == answers
    expected = list(map(label_of, answers)) if model.classes else pytest.approx(answers)
    assert model.predict(rows).tolist() == expected


def test_the_formula_allows_no_other_answer(drawn):
    model, rows, answers = drawn
    session = Session()
    inputs = {each.name: session.fresh(each.type) for each in model.schema.inputs}
    formulas = Formulas(session, model, inputs)
    for point, answer in list(zip(points_of(model, rows), answers, strict=True))[:5]:
        with session.supposing(
            *(session.total([(inputs[x], 1)]) == session.number(point[x]) for x in inputs)
        ):
            if not model.classes:
                assert session.solve(formulas.number != session.number(answer)) is None
            possible = [x for x in model.classes if session.solve(formulas.gives(x)) is not None]
            assert possible == ([answer] if model.classes else [])


def test_a_model_over_other_fields_gives_the_same(drawn):
    model, rows, answers = drawn
    wider = [
        Field(
            x.name,
            x.type,
            x.categories and ("other", *x.categories[::-1]),
            may_be_empty=x.may_be_empty,
        )
        for x in model.fields[::-1]
    ]
    namesakes = [Field(name, "boolean") for name in [*model.tests, *(x.name for x in model.units)]]
    other = model.over([*wider, *namesakes])
    rows = [row | {each.name: 1 for each in namesakes} for row in rows]
    assert [other.outcome_at(point) for point in points_of(other, rows)] == answers


def test_a_sum_that_floats_would_round_is_compared_exactly():
    tenths = (Leaf(Fraction(0), (("x", Fraction(1, 10)),)), Leaf(Fraction(2, 10)))
    model = Model((Field("x", "real"),), {}, (), Above(Fraction(3, 10), (0, 1)), (tenths,))
    assert model.predict([[1], [1.0000000000000002], [1e308], [-1e308]]).tolist() == [0, 1, 1, 0]
