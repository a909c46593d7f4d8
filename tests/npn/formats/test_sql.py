"""The SQL export gives the labels of `predict` on each engine that the manual names."""

import sqlite3
from dataclasses import replace
from fractions import Fraction
from math import inf, nan, nextafter
from random import Random

import duckdb
import psycopg
import pytest

import npn
from npn.model.conditions import Compare, Field, Flag, IsEmpty, Not, OneOf, at_least, cut
from npn.model.origin import Origin
from tests.npn.formats.databases import ENGINES, by_sql
from tests.npn.model.test_one_model import model_of_a_rule, model_with_scores
from tests.support import cube, network

NUMBERS = ["REAL", "DOUBLE PRECISION", "NUMERIC(20, 6)"]
TYPES = {
    "real": NUMBERS,
    "integer": ["INT", "BIGINT", "SMALLINT", *NUMBERS],
    "boolean": ["BOOLEAN", "INT", *NUMBERS],
}
RATIO = Compare((("debt", Fraction(1)),), "<=", Fraction("0.43"), per="income")


def truth(condition, *fields):
    return npn.Rule(fields, ((condition, True),), False)


@pytest.fixture(params=ENGINES)
def engine(request):
    return request.param


@pytest.fixture
def labels(engine, tmp_path):
    def run(model, rows, *types, **options):
        columns = dict(zip(model.names, types, strict=True)) if types else options.pop("columns")
        return by_sql(model, rows, tmp_path, engine, columns, **options)

    return run


@pytest.mark.slow
@pytest.mark.parametrize("drawn", [model_of_a_rule, model_with_scores])
def test_random_models_on_columns_of_every_type(labels, engine, drawn):
    def type_of(field):
        enums = [] if engine == "sqlite" else [field.categories[::-1]]
        return random.choice(TYPES.get(field.type, ["TEXT", "VARCHAR(99)", *enums]))

    for seed in range(30):
        model, rows, _ = drawn(random := Random(seed))
        expected = model.predict(rows).tolist()
        found = labels(model, [list(row.values()) for row in rows], *map(type_of, model.fields))
        assert found == (expected if model.classes else pytest.approx(expected)), seed


def test_an_old_column_called_label_never_passes_for_the_new(labels):
    rule = truth(Flag("smoker"), Field("smoker", "boolean"))
    around = "SELECT label FROM ({}) AS labelled"
    assert labels(rule, [[1], [0]], "INT", around=around) == [1, 0]
    with pytest.raises((sqlite3.Error, duckdb.Error, psycopg.Error), match=r"(?i)ambiguous"):
        labels(rule, [[1, 0]], columns={"smoker": "INT", "label": "INT"}, around=around)
    reads_it = truth(Not(Flag("label")), Field("label", "boolean"))
    assert labels(reads_it, [[1], [0]], "INT", around="SELECT label_ FROM ({}) AS x") == [0, 1]


@pytest.mark.parametrize("kind", ["real", "integer"])
@pytest.mark.parametrize("column", ["REAL", "DOUBLE PRECISION"])
def test_nan_is_an_empty_cell_and_infinity_gets_no_label(labels, kind, column):
    rows, bmi = [[nan], [None], [31], [inf], [-inf]], Field("bmi", kind, may_be_empty=True)
    for bound in ("30", "30.1"):
        obese = cut("bmi", ">", Fraction(bound))
        assert labels(truth(obese, bmi), rows, column) == [0, 0, 1, None, None]
        assert labels(truth(obese, Field("bmi", kind)), rows, column) == [None, None, 1, None, None]
    assert labels(truth(IsEmpty("bmi"), bmi), rows[:3], column) == [1, 1, 0]


@pytest.mark.parametrize("kind", ["real", "integer"])
@pytest.mark.parametrize("column", NUMBERS)
def test_a_number_means_the_decimal_that_it_prints_as(labels, kind, column):
    for relation in (">=", ">"):
        for bound in ("38.1", "38.2", "38.100001", "38.5"):
            fever = truth(cut("temp", relation, Fraction(bound)), Field("temp", kind))
            rows = [[38.1], [38.2], [38.5], [38]]
            assert labels(fever, rows, column) == fever.predict(rows).tolist()


def test_neighbouring_doubles_are_told_apart(labels):
    for bound in (38.1, 0.1 + 0.2, 1e-7, 123456.78901234567):
        rule = truth(cut("x", ">=", Fraction(str(bound))), Field("x", "real"))
        assert labels(rule, [[nextafter(bound, 0)], [bound]], "DOUBLE PRECISION") == [0, 1]


@pytest.mark.parametrize("column", ["INT", "BIGINT", *NUMBERS])
def test_a_ratio_neither_overflows_nor_ignores_a_sign(labels, column):
    rule = truth(RATIO, Field("debt", "integer"), Field("income", "integer"))
    rows = [[22_000_000, 60_000_000], [43_000_000, 100_000_000], [44, 100], [1, -1], [-44, -100]]
    assert labels(rule, [*rows, [1, 0], [0, 0]], column, column) == [1, 1, 0, 1, 0, 0, 1]


@pytest.mark.parametrize("column", NUMBERS)
@pytest.mark.parametrize("relation", ["<=", "<"])
def test_decimals_exactly_at_the_threshold_of_a_sum_or_ratio(labels, column, relation):
    one, ratio = Fraction(1), replace(RATIO, relation=relation)
    total = Compare((("debt", one), ("income", one)), relation, Fraction("0.3"))
    whole_incomes = [[k * 43 / 100, k] for k in range(40)]
    rows = [[0.1, 0.2], [0.7, -0.4], [0.1, 0.200001], [0.1, 0.199999], [1e-7, 0.1], [1e12, 1]]
    rows += [[k * 43 / 1000, k / 10] for k in range(-40, 40)] + whole_incomes
    for condition in (total, ratio):
        rule = truth(condition, Field("debt", "real"), Field("income", "real"))
        assert labels(rule, rows, column, column) == rule.predict(rows).tolist()
    rule = truth(ratio, Field("debt", "real"), Field("income", "integer"))
    assert labels(rule, whole_incomes, column, "INT") == rule.predict(whole_incomes).tolist()


def test_sums_of_large_whole_numbers_are_exact(labels):
    late = network(("u", {"end": 1, "start": -1}, 1), end="integer", start="integer")
    assert labels(late, [[2**62 + 1, 2**62], [2**62, 2**62]], "BIGINT", "BIGINT") == [1, 0]
    heavy = network(("u", {"a": 2**31 - 1, "b": 2**31 - 2}, 2**31), a="boolean", b="boolean")
    assert labels(heavy, [[1, 1], [1, 0]], "BOOLEAN", "INT") == [1, 0]


def test_classes_of_several_types(labels, engine):
    cases = (cut("age", "<", Fraction(18)), "invalid"), (cut("age", ">=", Fraction(65)), True)
    rule, rows = npn.Rule((Field("age", "integer"),), cases, False), [[3], [70], [30]]
    expected = ["invalid", 1, 0] if engine == "sqlite" else ["invalid", "1", "0"]
    assert labels(rule, rows, "INT") == expected
    assert labels(npn.Rule(rule.fields, ((cases[0][0], 0.1),), 2), rows, "INT") == [0.1, 2, 2]


def test_letter_case_sets_categories_apart(labels, engine):
    rule = truth(OneOf("grade", ("AA",)), Field("grade", "category", ("AA", "Aa", "B")))
    lenient = ("aa", "AA", "Aa") if engine == "postgres" else "TEXT COLLATE NOCASE"
    for column in ("TEXT", lenient):
        assert labels(rule, [["AA"], ["Aa"], ["aa"]], column) == [1, 0, None]


def test_a_stand_in_guesses_no_label_for_a_fraction(labels):
    rule = truth(cut("glucose", ">=", Fraction(126)), Field("glucose", "integer"))
    stand_in, rows = replace(rule, origin=Origin("recovered", "box")), [[125], [125.5], [126]]
    for column in NUMBERS:
        assert labels(stand_in, rows, column) == [0, None, 1]
        assert labels(rule, rows, column) == [0, 0, 1]


def test_a_circuit_works_out_each_shared_gate_once(labels):
    names = [f"x{k}" for k in range(5)]
    units = [("p0", {"x0": 1}, 1)]
    for k in range(60):
        units.append((f"both{k}", {f"p{k}": 1, names[k % 4 + 1]: 1}, 2))
        units.append((f"p{k + 1}", {f"p{k}": 1, names[k % 4 + 1]: 1, f"both{k}": -2}, 1))
    net, rows = network(*units, **dict.fromkeys(names, "boolean")), cube(5).astype(int)
    assert labels(net, rows.tolist(), *["BOOLEAN"] * 5) == (rows.sum(axis=1) % 2).tolist()


def test_the_deepest_rule(labels):
    condition = Compare((("n", Fraction(2)), ("a", Fraction(1))), ">", Fraction(3), per="n")
    for level in range(29):
        step = cut("n", ">", level + Fraction("0.1"))
        condition = Not(at_least(2, step, Flag("a"), condition))
    rule = truth(condition, Field("a", "boolean"), Field("n", "integer", may_be_empty=True))
    rows = [[n % 2, n // 2 + 1] for n in range(62)]
    assert labels(rule, rows, "INT", "INT") == rule.predict(rows).tolist()
