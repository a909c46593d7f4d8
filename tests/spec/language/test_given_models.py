"""A claim about given models: what is recorded, what it means, and how it is printed."""

from functools import partial

import numpy as np
import pytest

from npn_spec.language.case import record
from npn_spec.language.meaning import Instance
from npn_spec.language.notation import statement_text
from npn_spec.language.rows import ModelHandle, RowSymbol, Within
from tests.proofs.models.examples import CIRCUIT, OLD, cells, given
from tests.spec.language.support import network, refused

pytestmark = pytest.mark.trusted

ADULTS = {"age": (18, 99)}


def text(body):
    return statement_text(record(body), is_boolean=False)


def test_premises_clauses_and_liveliness_are_each_guarded():
    def body(case):
        free, old = case.model(OLD), case.model(OLD, within=ADULTS)
        p, q, r = (case.row(name, of=free) for name in "pqr")
        case.given("mild", ~old(p))
        case.mostly(~old(q))
        return old(r)

    statement = record(body)
    for age, is_known in [(17, False), (18, True)]:
        rows = {name: cells(age=age) for name in "pqr"}
        meaning = Instance(None, rows).meaning()
        assert meaning(statement.premise) == meaning(statement.lively) == is_known
        assert meaning(statement.conclusion) != is_known


def test_a_cell_means_its_value_after_each_setting():
    p = RowSymbol("p", given())
    changed = p.setting("sick", ~p["sick"]).setting("dose", p["age"] + 1)
    meaning = Instance(None, {"p": cells(0, 70, 5)}).meaning()
    assert meaning(changed) == cells(1, 70, 71)
    assert [meaning(row["sick"]) for row in (p, changed)] == [False, True]
    assert [meaning(row["dose"]) for row in (p, changed)] == [5, 71]
    assert [meaning(ModelHandle(given())(row)) for row in (p, p.setting("age", 3))] == [True, False]


def test_the_models_of_a_statement_are_those_of_all_its_parts():
    models = [given(name) for name in ("chosen", "premise", "clause", "lively")]

    def body(case):
        chosen, premise, clause, lively = map(ModelHandle, models)
        p = case.row("p", of=chosen)
        case.mostly(lively(p))
        case.given("it", premise(p))
        return clause(p)

    assert record(body).models == models


def test_each_model_gets_a_name_that_nothing_else_has():
    names = ["a/p.json", "b/p.json", "my model.json", "not.json", "same"]

    def body(case):
        models = [ModelHandle(given(name)) for name in names]
        p = case.row("p", of=models[0])
        return {str(k): model(p) for k, model in enumerate(models)}

    assert text(body).splitlines()[1:] == [
        "  then  [0] p2(p)",
        "  then  [1] p3(p)",
        "  then  [2] model(p)",
        "  then  [3] model2(p)",
        "  then  [4] same(p)",
        "  where p2 is a/p.json",
        "  where p3 is b/p.json",
        "  where model is my model.json",
        "  where model2 is not.json",
    ]


def test_being_in_bounds_binds_as_a_relation():
    def body(case):
        p = case.row("p", of=ModelHandle(given()))
        return Within(p.of, p) == p["sick"]

    assert '  then  (p in bounds(old)) = p["sick"]' in text(body)


def test_a_black_box_and_every_range_are_stated():
    def high(x0, x1):
        return x0 > x1

    def body(case):
        box = case.model(high, within=np.array([[2, 3], [4, 5]]))
        return box(case.row("bounds", of=box))

    assert text(body).splitlines()[2:] == [
        "  then  high('bounds')",
        "  where high is a black box",
        "  where bounds(high) is 2 <= x0 <= 4, 3 <= x1 <= 5",
    ]


@pytest.mark.parametrize(("column", "shown"), [('é"', '"é\\""'), ("é\u202e", '"\\u00e9\\u202e"')])
def test_a_column_cannot_pass_for_a_part_of_the_statement(column, shown):
    def body(case):
        model = case.model(network(("u", {column: 1}, 1), **{column: "boolean"}))
        return case.row("p", of=model)[column]

    assert text(body).endswith(f"  then  p[{shown}]")


def test_a_path_starts_from_the_file_of_the_claim_or_from_here(load, tmp_path, monkeypatch):
    source = (
        "def body(case):\n"
        "    c = case.model('c.bench', signal='z')\n"
        "    return c(case.row('p', of=c))\n"
    )
    (tmp_path / "c.bench").write_text(CIRCUIT)
    (tmp_path / "mine.py").write_text(source)
    stated = '  where c is the output "z" of c.bench'
    assert text(load(source, str(tmp_path / "mine.py")).body).endswith(stated)
    monkeypatch.chdir(tmp_path)
    assert text(load(source).body).endswith(stated)
    assert text(partial(load(source).body)).endswith(stated)


@pytest.mark.parametrize(
    "choose", [lambda case: case.integer("n"), lambda case: case.row("p", of=case.model(OLD))]
)
def test_a_claim_about_every_network_has_no_rows_or_integers(choose):
    def body(case):
        choose(case)
        return case.network()(case.assignment("q"))

    with refused("a claim about every network can choose no row and no integer"):
        record(body)


def test_a_row_of_another_model_cannot_borrow_the_name_of_a_choice():
    def body(case):
        old = case.model(OLD)
        case.row("p", of=old)
        return old(RowSymbol("p", given()))

    with refused("it uses a value from another claim, or from inside .all() or .where()"):
        record(body)
